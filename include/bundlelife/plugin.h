/* Claude Code plugins: checking any, and generating one from a bundle or a package.
 * bundlelife.h states the rules on ownership, errors and threads for every call.
 */
#ifndef BUNDLELIFE_PLUGIN_H
#define BUNDLELIFE_PLUGIN_H

#include <bundlelife/context.h>

#ifdef __cplusplus
extern "C" {
#endif

/** The release of Claude Code whose rules these calls follow. */
#define BNDL_PLUGIN_CLIENT_VERSION "2.1.358"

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

#ifdef __cplusplus
}
#endif

#endif
