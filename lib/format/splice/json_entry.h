/* Finding and comparing the entries of a JSON document. */
#ifndef BNDL_FORMAT_SPLICE_JSON_ENTRY_H
#define BNDL_FORMAT_SPLICE_JSON_ENTRY_H

#include "format/json/span.h"
#include "format/splice/document_syntax.h"

/* With variables between them, these start a command of Claude Code's that does nothing in the
 * clients which set those. JSON escapes none of it, so it is also found in a file's text. It does
 * not count for an item's name. */
#define BNDL__STAND_DOWN_START "case x"
#define BNDL__STAND_DOWN_END " in x?*) exit 0;; esac; "

/* The keys that a JSON Pointer names, in order. */
bndl__list bndl__pointer_keys(bndl__arena *arena, const char *pointer);
/* The value at a pointer that passes through objects only, or NULL. */
bndl__json_span *bndl__json_container(bndl__document *document, const char *pointer);
/* The member or item of container that key stands for, or NULL. */
bndl__json_span *bndl__json_entry(bndl__document *document, bndl__json_span *container,
				  const bndl__entry_key *key);

/* A hook in the list of a group that holds others too. */
typedef struct bndl__grouped_hook {
	bndl__json_span *group;
	bndl__json_span *list;
	bndl__json_span *hook;
} bndl__grouped_hook;

/* Says that the items of the key's name are groups of one hook each. People merge groups that have
 * the same matcher, so such an entry is then also found in a larger group: its value is that group
 * without the other hooks, and an edit takes it out of the group. */
void bndl__json_expect_single_hook(bndl__document *document, const bndl__entry_key *key);
/* Where the entry stands if it was merged so; else NULL. */
const bndl__grouped_hook *bndl__json_merged_hook(bndl__document *document, bndl__json_span *array,
						 const bndl__entry_key *key);

/* Whether an item would be known by that name. */
bool bndl__json_item_is_named(bndl__arena *arena, bndl__json_span *item, const char *name);
/* Whether that holds for the item, and for no other of the list. */
bool bndl__json_names_only(bndl__arena *arena, const bndl__list *items, const bndl__json_span *item,
			   const char *name);
/* A name to know an item of that list by: a path in it or else one of its lines, if no other item
 * has that; otherwise all its strings. */
const char *bndl__json_item_name(bndl__arena *arena, const bndl__list *items,
				 bndl__json_span *item);

/* Puts one spelling for all texts of the same value. Text that is not JSON is put as it is. */
void bndl__put_canonical_json(bndl__buffer *out, const char *text, size_t length);

#endif
