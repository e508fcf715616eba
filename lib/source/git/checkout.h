/* A checkout: a folder that holds the files of one commit, and the digest that a pin holds it to.
 *
 * The digest is the SHA-256 of one record for each file, link and empty folder, depth first, with
 * the names of a folder in byte order. A record is a letter ("f", or "x" if it is executable; "l";
 * "s" for the empty folder of a submodule), a space, the SHA-256 in hex of the file's bytes, of the
 * link's target or of nothing, a space, the path and a NUL. So it depends on the files alone, and
 * checking it needs no git.
 *
 * Where the file system cannot show which files are executable, a list beside the folder says so.
 */
#ifndef BNDL_SOURCE_GIT_CHECKOUT_H
#define BNDL_SOURCE_GIT_CHECKOUT_H

#include "base/map.h"
#include "model/context.h"
#include "model/pin.h"
#include "state/cache.h"

#define BNDL__DEEPEST_CHECKOUT 64 /* folders */

/* What was noticed of a file while it was hashed. */
enum {
	BNDL__IS_EXECUTABLE = 1 << 0,
	BNDL__IS_LFS_POINTER = 1 << 1,
	BNDL__HAS_HIDDEN_TEXT = 1 << 2,
	BNDL__HAS_SHELL_BLOCK = 1 << 3, /* of either kind that Claude Code runs */
	BNDL__HAS_SHELL_SIGN =
		1 << 4 /* "!`" or "!{", which some providers run wherever it stands */
};

typedef struct bndl__file_facts {
	bndl__digest digest; /* of its exact bytes */
	uint32_t traits;
} bndl__file_facts;

typedef struct bndl__checkout {
	const char *folder; /* absolute and free of links */
	bndl__pin pin;
	bndl__map files;       /* from the path of each regular file to its bndl__file_facts */
	bndl__list submodules; /* of paths */
} bndl__checkout;

/* The path of that list for a checkout's folder. It has a line for each executable file. */
const char *bndl__executables_path(bndl__arena *arena, const char *folder);
/* Hashes the checkout's folder, and sets the rest of it but for the location and the commit of its
 * pin. A file is not read if `files` has it already, or if the cache knows it. False if the folder
 * is absent or cannot be a checkout, and after a failure of the system, which alone is reported. */
bool bndl__read_checkout(bndl__checkout *checkout, bndl_report *report, const bndl_context *context,
			 bndl__cache *cache);
/* The facts of a whole file in memory, which a NUL follows. */
bndl__file_facts bndl__facts_of(bndl_report *report, const char *bytes, size_t length,
				bool is_executable);
/* The facts of the file at an absolute location, or NULL if it is not in the checkout. */
const bndl__file_facts *bndl__checkout_file(bndl_report *report, const bndl__checkout *checkout,
					    const char *location);

#endif
