/* Puts the end markers of TOML blocks back where they belong, after Codex has rewritten the file.
 *
 * Its editor takes a comment for part of the table below it. So a table that it adds last goes in
 * front of our final end marker, and a table that it removes takes the end marker above it along.
 * A begin marker stays with its table, and so tells what is ours.
 */
#ifndef BNDL_FORMAT_SPLICE_TOML_MARKERS_H
#define BNDL_FORMAT_SPLICE_TOML_MARKERS_H

#include "base/arena.h"

/* The text with each block ending right after its own table, and without end markers that end
 * nothing. Only such markers differ. Text that does not parse is returned as it is. */
const char *bndl__mend_toml_markers(bndl__arena *arena, const char *text);

#endif
