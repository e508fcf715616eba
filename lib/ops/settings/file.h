/* Writing aiwg.config, which the registry and the settings share. */
#ifndef BNDL_OPS_SETTINGS_FILE_H
#define BNDL_OPS_SETTINGS_FILE_H

#include "plan/changeset.h"
#include "project/project.h"

#include <bundlelife/config.h>

/* A change to one of our own settings, which a deployment makes along with its outputs. */
typedef struct bndl__setting_change {
	/* Sets a member of an object, adds an item to a list, or removes either. */
	bndl_config_edit edit;
	/* The key of that object or list in "bundlelife", or "" for the top level of the file. */
	const char *setting;
	const char *name; /* the member's key, or the item */
	/* The change is left out if this bundle does not go ahead. It may be NULL. */
	bndl__bundle_request *bundle;
	const char *json; /* the value of a member that is set */
	bool is_member;   /* for a removal */
} bndl__setting_change;

static inline bool bndl__goes_ahead(const bndl__setting_change *change)
{
	const bndl__bundle_request *bundle = change->bundle;

	return !bundle || !(bundle->is_blocked || bundle->is_refused);
}

/* Adds the project's config with that text, and its mirror in a relocated root that is allowed.
 * Returns the first; NULL after an error, or if text is NULL. */
bndl__file_edit *bndl__write_config(bndl__changeset *changeset, const char *text);

/* Adds a string at the end of the list at a JSON Pointer. Accepts a NULL document. */
void bndl__config_append(bndl__arena *arena, bndl__document *document, const char *pointer,
			 const char *item);
/* Removes each item of that list which is the string, and returns how many there were. */
size_t bndl__config_take_out(bndl__arena *arena, bndl__document *document, const char *pointer,
			     const char *item);
/* A list or object that a removal leaves empty goes too. Accepts a NULL document. */
void bndl__apply_setting_change(bndl__arena *arena, bndl__document *document,
				const bndl__setting_change *change);
/* A folder as the user typed it, in the form for bundlelife.<key>, so that it also holds in a
 * teammate's clone: a path that was relative to the working folder is made relative to the project.
 * real is where it leads. NULL after an error. */
const char *bndl__folder_setting(bndl__session *session, const char *key, const char *typed,
				 const char *real);

#endif
