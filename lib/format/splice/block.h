/* Blocks of lines between two markers, which are comments in Markdown, TOML or an ignore file. */
#ifndef BNDL_FORMAT_SPLICE_BLOCK_H
#define BNDL_FORMAT_SPLICE_BLOCK_H

#include "format/splice/document_syntax.h"

typedef struct bndl__block {
	const char *name; /* as its markers spell it */
	size_t start;     /* of the begin marker's line */
	size_t lines_start;
	size_t lines_end;
	size_t end; /* of the end marker's line, before the line end */
} bndl__block;

/* Takes note of the line at start if it is a marker; give each line that may be one, in order. Both
 * are false after an error. */
bool bndl__blocks_add_line(bndl__document *document, size_t start);
bool bndl__blocks_finish(bndl__document *document);

const bndl__block *bndl__block_named(bndl__document *document, const char *name);
/* Puts a marker's line for a block, without a line end. word is "begin" or "end". */
void bndl__put_marker(bndl__buffer *out, bndl__entry_form form, const char *word, const char *name);
/* Puts each line of text with that line end. */
void bndl__put_lines(bndl__buffer *out, const char *text, size_t length, const char *line_end);

/* Puts text in which git has mixed up the lines of two blocks, so that its markers pair up: each
 * block ends under the name that it began with, and one that is there twice is left out. */
void bndl__put_paired_blocks(bndl__buffer *out, bndl__entry_form form, const char *text);

/* Renders for either syntax. An entry that is present without a block is a run of bare lines. */
bndl__rendered bndl__block_splice(bndl__document *document, bndl_report *scratch,
				  bndl__buffer *out);

#endif
