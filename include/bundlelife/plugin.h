/* Claude Code plugins: checking any, and generating one from a bundle or a package.
 * bundlelife.h states the rules on ownership, errors and threads for every call.
 */
#ifndef BUNDLELIFE_PLUGIN_H
#define BUNDLELIFE_PLUGIN_H

#include <bundlelife/plan.h>

#ifdef __cplusplus
extern "C" {
#endif

/** The release of Claude Code whose rules these calls follow: as of these headers, and at run time.
 *  Static. */
#define BNDL_PLUGIN_CLIENT_VERSION "2.1.358"
BNDL_API const char *bndl_plugin_client_version(void);

enum {
	/** Warnings count as errors. */
	BNDL_PLUGIN_VALIDATE_STRICT = 1 << 0
};

typedef struct bndl_plugin_validate_options {
	size_t size;
	/** The folder that holds .claude-plugin. Default: the context's folder. */
	const char *folder;
	uint64_t flags; /**< BNDL_PLUGIN_VALIDATE_* */
} bndl_plugin_validate_options;

/** Checks a plugin or a marketplace. Errors and warnings are those that `claude plugin validate`
 *  gives, so the call fails when that would; what the client misses comes as notes. It needs no
 *  project. Free *out with bndl_report_free(). */
BNDL_API bndl_status bndl_plugin_validate(bndl_report **out, bndl_context *context,
					  const bndl_plugin_validate_options *options);

typedef struct bndl_plugin_build_options {
	size_t size;
	/** A bundle's id, or any folder that can be deployed: a bundle, a package, a plugin or
	 *  skills. Default: the context's folder, unless there are `sources`. */
	const char *source;
	/** The folder for a complete plugin; it need not exist. Only a single package can do
	 *  without: its own folder then gains what is generated. */
	const char *out;
	uint64_t flags; /**< BNDL_PLAN_* and BNDL_PLUGIN_BUILD_* */
	/** Further sources. With several in all, each plugin goes to plugins/<name> in `out`, and
	 *  one marketplace there lists them. Since 1.1. */
	const char *const *sources;
	size_t source_count;
	/** If the one source is a marketplace, the plugins to build from it. Since 1.1. */
	const char *const *plugins;
	size_t plugin_count;
	/** The name of the marketplace of several plugins. Default: the name that it has on record,
	 *  else that of `out`. Since 1.1. */
	const char *marketplace_name;
} bndl_plugin_build_options;

/** Plans to generate plugins. The paths of its steps are relative to the folder that is built,
 *  which holds the receipt; the project's own state is not touched. A source that cannot be a
 *  plugin gives a plan that does nothing. The plan borrows the context. */
BNDL_API bndl_status bndl_plan_plugin_build(bndl_plan **out, bndl_context *context,
					    const bndl_plugin_build_options *options);

#ifdef __cplusplus
}
#endif

#endif
