/* The state of loading one bundle, which load.c shares with the files that do its steps. */
#ifndef BNDL_SOURCE_LOADER_H
#define BNDL_SOURCE_LOADER_H

#include "format/references.h"
#include "model/context.h"
#include "source/components.h"
#include "source/walk.h"

typedef struct bndl__loader {
	bndl_bundle *bundle;
	struct bndl__cache *cache;
	bndl__walk walk;
	bndl__content_filter filter;
	bndl__found content; /* the bundle's content folder */
	bndl__list
		candidates;  /* of bndl__found_artifact: the Markdown artifacts, still to be read */
	bndl__list declared; /* the artifacts that JSON files declare: hooks, then servers */
	bndl__list top;      /* the names in the content folder */
	bndl__map taken;     /* what has been found, so that nothing counts twice */
	const char *project; /* the project's folder; set at least if the bundle has components */
	bndl__list findings; /* those that concern no single candidate */
	bool is_incomplete;  /* a folder that may hold artifacts could not be read */
	bool is_first;       /* the bundle was not loaded before */
} bndl__loader;

/* A Markdown file, or a folder that may be a skill. */
typedef struct bndl__found_artifact {
	bndl__loader *loader;
	const bndl__found *found;
	bndl_artifact artifact; /* its file stays NULL if it proves to be none */
	bndl__list findings;
	bndl__list referrers; /* of bndl__referrer: those of its files that have references */
} bndl__found_artifact;

/* find_artifacts.c */

/* Fills in the candidates and the declared artifacts, and the files that the hooks need. */
void bndl__find_artifacts(bndl_report *report, bndl__loader *loader);

/* Warns that something which looks like an artifact is left out. */
void bndl__warn_skipped(bndl_report *report, const bndl__loader *loader, const bndl__found *found,
			const char *why, const char *hint);

/* reference_cache.c */

/* A text with references, as far as the text alone tells; what they lead to is not known yet. */
typedef struct bndl__referrer {
	bndl__file *file;
	bndl_artifact *artifact; /* whose file or support file it is; NULL for a file of the tree */
	const char *packed;      /* its references, in the form that the cache keeps */
	size_t length;
} bndl__referrer;

/* One of those references. */
typedef struct bndl__stored_reference {
	bndl__reference_kind kind;
	const char *target; /* as written, after the variable or the like */
	uint32_t line;
	bool is_link;    /* a Markdown link or an @ include, outside any block of code */
	bool is_partial; /* a variable or a wildcard completes the target */
} bndl__stored_reference;

/* Finds the references in a text that is in memory. */
void bndl__scan_text(bndl__arena *arena, const bndl__loader *loader, bndl__referrer *referrer,
		     const char *text, size_t length);
/* The same for the text of the referrer's file, which the cache then remembers. With an open
 * cache, the file is hashed too. */
void bndl__scan_read_file(bndl__arena *arena, const bndl__loader *loader, bndl__referrer *referrer,
			  const bndl__buffer *text);
/* The same for a file that has not been read, and is not read if the cache knows it. What is binary
 * or too large has no references. These three may run on any thread. */
void bndl__scan_file(bndl_report *report, const bndl__loader *loader, bndl__referrer *referrer);
/* Hashes a file while its text is in memory. Only a deployment has an open cache, and it would
 * otherwise open the file again to hash it. */
void bndl__digest_read_file(const bndl__loader *loader, bndl__file *file, const bndl__buffer *text);
/* Whether the name says that the file is a shell script. */
bool bndl__has_shell_suffix(const char *path);
/* Takes the next reference off the front of the referrer. False if none is left. */
bool bndl__take_reference(bndl__referrer *referrer, bndl__stored_reference *reference);

/* follow_references.c */

/* Looks up where the references of a loaded bundle lead. This marks the files that have references
 * to rewrite, completes the bundle's tree, and warns of each file with a reference to nothing.
 * referrers are those of the bundle's Markdown artifacts. */
void bndl__follow_references(bndl_report *report, const bndl_context *context, bndl__loader *loader,
			     const bndl__list *referrers);

/* tree.c */

/* The files of a bundle's tree so far. Start it as { .loader = ... }. */
typedef struct bndl__tree {
	bndl__loader *loader;
	bndl__walk walk;
	bndl__map paths; /* of its files and their folders */
	bndl__map taken; /* the names at the top of the bundle that have been walked */
	bool is_started;
} bndl__tree;

/* Adds to the bundle's tree what a reference to the plain path calls for; "" is the whole bundle.
 * With NULL, it adds only what every tree of such a bundle has. */
void bndl__grow_tree(bndl_report *report, bndl__tree *tree, const char *path);
/* Whether a name at the top of the bundle belongs to a project that lies in the bundle's folder, or
 * is that folder. To take it in would copy each deployment into the next. */
bool bndl__is_project_state(const bndl__loader *loader, const char *name);

/* submodules.c */

/* Adds the git submodules that are not initialised to the bundle's unreachable folders, with a
 * warning for each. The bundle must have been walked. */
void bndl__find_unreachable(bndl_report *report, bndl__loader *loader);

#endif
