/* For tests of finding and loading bundles. */
#ifndef TESTS_SOURCES_H
#define TESTS_SOURCES_H

#include "source/discover.h"
#include "source/load.h"
#include "support/harness.h"

typedef struct sources {
	bndl_report *report;
	bndl__project project;
	bndl__list local;
	bndl__upstream upstream;
} sources;

/* Opens the project, finds its local and upstream bundles and loads them to that depth. context may
 * be NULL for the test's own. Each call ends the life of the last one's result. */
sources *load_sources(bndl_context *context, bndl__depth depth);
/* The local or else upstream bundle of that id, which must exist. */
bndl_bundle *bundle_in(const sources *found, const char *id);
/* Each diagnostic as "code:file name", with a space between. */
const char *codes_of(const bndl__list *diagnostics);
/* Each artifact as "kind:name", then "=id" if that differs and "!" if it is safety-critical. */
const char *names_of(const bndl__list *artifacts);
/* Writes a valid manifest into any folder. `more` is NULL or further members, with ' for ". */
void write_manifest(const char *folder, const char *id, const char *type, const char *more);
/* The SHA-256 in hex. */
const char *hash_of(const char *content);
/* Makes permissions count, or stop counting, when the tests run as root. */
void obey_permissions(bool obey);

#endif
