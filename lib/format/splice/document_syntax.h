/* The inside of a document, and what each of its syntaxes supplies. */
#ifndef BNDL_FORMAT_SPLICE_DOCUMENT_SYNTAX_H
#define BNDL_FORMAT_SPLICE_DOCUMENT_SYNTAX_H

#include "base/map.h"
#include "format/splice/document.h"

typedef struct bndl__edit {
	bndl__entry_key key;
	const char *value; /* NULL to remove */
	bool verbatim;
} bndl__edit;

/* Where an entry stands, or what is in its way. */
typedef struct bndl__entry_span {
	bndl__presence presence;
	size_t start; /* of its value, or of the obstacle */
	size_t end;
	const char *obstacle;
	const char *hint;
	/* Of bndl__toml_statement: those that add to a block's table from outside the block. */
	bndl__list outliers;
	const char *value; /* if it is not the text from start to end; else NULL */
} bndl__entry_span;

typedef struct bndl__syntax {
	/* False after an error. */
	bool (*parse)(bndl__document *document);
	bndl__entry_span (*locate)(bndl__document *document, const bndl__entry_key *key);
	/* Puts the edited text into the empty buffer, whose arena is scratch space, and checks it
	 * with bndl__document_reopen(). No edit is obstructed. */
	bndl__rendered (*render)(bndl__document *document, bndl_report *scratch, bndl__buffer *out);
} bndl__syntax;

extern const bndl__syntax bndl__json_syntax, bndl__markdown_syntax, bndl__toml_syntax;

struct bndl__document {
	bndl_report *report;
	bndl__arena *arena;
	const char *display_path;
	bndl__entry_form form;
	const bndl__syntax *syntax;
	const char *text;
	size_t length;
	size_t start; /* past the BOM */
	bool exists;
	const char *line_end;

	bndl__list edits; /* bndl__edit, one for each entry */
	bndl__map edits_by_key;
	bndl__list pruned; /* containers */

	struct bndl__json_span *root; /* NULL if the JSON is blank */
	bndl__map item_strings;       /* by container: the bndl__mentions of its items */
	bndl__map hook_strings;       /* the same, with each hook of a group as an item */
	bndl__map single_hooks;       /* the keys that stand for one hook */

	bndl__list blocks; /* bndl__block, in order */
	bndl__map blocks_by_name;
	struct bndl__toml *toml;
};

/* Opens rendered text in the scratch report. NULL if it does not parse. */
bndl__document *bndl__document_reopen(const bndl__document *document, bndl_report *scratch,
				      const bndl__buffer *rendered);

#endif
