/* What the project's quickref says: from quickref.json, or from bundles and quickref.config.json.
 */
#ifndef BNDL_SOURCE_QUICKREF_H
#define BNDL_SOURCE_QUICKREF_H

#include "model/bundle.h"
#include "project/project.h"

#define BNDL__QUICKREF_FILE "quickref.json"
#define BNDL__QUICKREF_CONFIG "quickref.config.json"
/* The skill is named as AIWG names it, with the project's id between these. */
#define BNDL__QUICKREF_PREFIX "aiwg-project-"
#define BNDL__QUICKREF_SUFFIX "-quickref"

typedef struct bndl__topic {
	const char *title;
	const char *summary; /* or NULL */
	bndl__list phrases;  /* to search for */
	bndl__list assets;   /* of bndl__pair: a type, such as "skill", and a name */
	bool has_more;       /* assets than are listed */
} bndl__topic;

typedef struct bndl__quickref {
	const char *id; /* of the project, as are name and description */
	const char *name;
	const char *description; /* or NULL */
	const char *precedence;
	bndl__list topics;

	bool is_handwritten; /* quickref.json is the whole of it */
	bool lists_bundles;
	bndl__map excluded;    /* ids in lower case */
	bndl__map adjustments; /* by bundle id */
} bndl__quickref;

/* A project's name as an id that is short enough for the skill's name. */
const char *bndl__quickref_id(bndl__arena *arena, const char *name);

/* Checks a quickref.json or a quickref.config.json, whichever the file is named. */
void bndl__check_quickref(bndl__json_file *file);
/* Reads what the user wrote. Where that and package.json give no project id, it is recorded_id,
 * or if that is NULL, made from the folder's name. False after an error. */
bool bndl__quickref_read(bndl__quickref *quickref, bndl_report *report,
			 const bndl__project *project, const char *recorded_id);

/* Puts a topic for each bundle before the user's own. Of a bundle it reads only the id, type, name,
 * description, keywords, and its artifacts' kinds and names. */
void bndl__quickref_add_bundles(bndl__quickref *quickref, bndl_report *report,
				const bndl__list *bundles);

#endif
