/* A project's roots and settings. */
#ifndef BNDL_PROJECT_PROJECT_H
#define BNDL_PROJECT_PROJECT_H

#include "project/choices.h"
#include "project/trust.h"

typedef struct bndl__search_root {
	const char *folder;
	bool personal;
} bndl__search_root;

/* Every path is absolute. */
typedef struct bndl__project {
	const bndl_context *context; /* the trust's */
	const char *folder;          /* free of links */
	const char *root;            /* the artifact root: <folder>/.aiwg unless it is relocated */
	bndl__trust trust;
	bool root_is_refused;   /* it is not allowed, so nothing there is read or written */
	bool config_is_refused; /* likewise; the project then has no settings */

	/* aiwg.config from <folder>/.aiwg, else from the root. Its root is NULL if neither has one,
	 * and otherwise an object, in which "installed" is empty: that can be large, and is read
	 * from the outline. */
	bndl__json_file config;
	/* The text on disk if it has conflicts, which config is without; else NULL. */
	const char *conflicted_config;
	const char *config_location; /* in <folder>/.aiwg if there is none yet */

	bndl__list search_roots;  /* of bndl__search_root, the artifact root first */
	bndl__list providers;     /* the configured names as written; "claude" if there are none */
	bndl__list enabled_hooks; /* of "<bundle>/<hook id>" */
	bndl__choices choices;
	bndl__list corpora;
	const char *upstream; /* as the user named it, or NULL; it may not exist */
} bndl__project;

/* The project's folder alone, or NULL after an error. */
const char *bndl__project_find(bndl_report *report, const bndl_context *context);
/* Sets root and root_is_refused, in a project that has been begun. It may report errors. */
void bndl__find_artifact_root(bndl_report *report, bndl__project *project);
/* The absolute path for one that the user gave in a variable, which is allowed for this call. */
const char *bndl__variable_path(bndl_report *report, bndl__project *project, const char *value);

/* Reads the roots and settings of the project in that folder. False after an error, such as a
 * config that does not parse. Close the project whatever the outcome; a zeroed one may be closed.
 * A NULL folder, as bndl__project_find() gives after an error, fails without a further one. */
bool bndl__project_open(bndl__project *project, bndl_report *report, const bndl_context *context,
			const char *folder);
/* The same in two steps, for a caller that takes the lock between them. The first sets only the
 * context, the folder and the trust. */
bool bndl__project_begin(bndl__project *project, bndl_report *report, const bndl_context *context,
			 const char *folder);
bool bndl__project_read(bndl__project *project, bndl_report *report);
void bndl__project_close(bndl__project *project);

extern const bndl__shape bndl__config_shape;

/* Reports each setting of a parsed aiwg.config that has the wrong form. */
void bndl__check_config(bndl__json_file *config);
/* The same, and all else that reading the settings would report of the file by itself. */
void bndl__check_config_text(bndl__json_file *config);
/* The key as that object of the config spells it: older files have some in snake case. */
const char *bndl__config_spelling(const json_t *object, const char *key);

/* An absolute path, made free of links. NULL if nothing is there, or after an error, which shows it
 * as seen from the project's folder. */
const char *bndl__existing_path(bndl_report *report, const char *project, const char *path);

#endif
