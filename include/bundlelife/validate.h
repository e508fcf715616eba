/* Checking bundles and their files. bundlelife.h states the rules for every call. */
#ifndef BUNDLELIFE_VALIDATE_H
#define BUNDLELIFE_VALIDATE_H

#include <bundlelife/context.h>

#ifdef __cplusplus
extern "C" {
#endif

enum {
	/** Warnings become errors. */
	BNDL_VALIDATE_STRICT = 1 << 0
};

typedef struct bndl_validate_options {
	size_t size;
	/** Each is the folder of a bundle, package or skill, or a file that bndl_validate_text()
	 *  knows by its name. Default: all the project's own and personal bundles, and what is
	 *  chosen from the folders that were added. */
	const char *const *paths;
	size_t path_count;
	uint64_t flags; /**< BNDL_VALIDATE_* */
} bndl_validate_options;

/** Reports all that is wrong, in one pass, and writes nothing. It does not look at upstream, and
 *  only notes that a source from git is passed over. Fails with BNDL_INVALID, BNDL_LIMIT, or
 *  BNDL_NOT_FOUND for a path. Free *out with bndl_report_free(). */
BNDL_API bndl_status bndl_validate(bndl_report **out, bndl_context *context,
				   const bndl_validate_options *options);

/** The same for length bytes of unsaved text, with no context and no I/O, and so without the rules
 *  that concern other files. path names the text in diagnostics, and its last components say what
 *  it is; bundlelife-editors(3) lists the formats. One that says nothing gives BNDL_INVALID with
 *  the code "unknown-format". text needs no NUL.
 *  flags are BNDL_VALIDATE_*. */
BNDL_API bndl_status bndl_validate_text(bndl_report **out, const char *path, const char *text,
					size_t length, uint64_t flags);

#ifdef __cplusplus
}
#endif

#endif
