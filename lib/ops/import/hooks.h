/* Importing hooks. Each client's entries become groups of one hooks/hooks.json, in Claude Code's
 * form.
 */
#ifndef BNDL_OPS_IMPORT_HOOKS_H
#define BNDL_OPS_IMPORT_HOOKS_H

#include "ops/import/items.h"

/* Fills in the item of one entry, or sets its why_left. Faults are left in the report. */
void bndl__read_hook_item(bndl_report *report, bndl__import_item *item);
/* Marks each entry whose hooks an earlier provider has too, so that they are not doubled. */
void bndl__merge_hook_items(bndl__arena *arena, const bndl__import_items *items);
/* Puts the file that holds those groups. */
void bndl__put_hooks_file(bndl__buffer *out, const bndl__import_items *groups);
/* Warns once for each file whose scripts were written for another client than Claude Code. */
void bndl__warn_of_foreign_hooks(bndl_report *report, const bndl__import_items *items);

#endif
