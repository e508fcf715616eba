/* A file that we share with the user. Our entries are spliced in and out; every other byte stays,
 * and removing what was added restores the file exactly.
 *
 * Edits are gathered against the text as it was opened, and made together when it is rendered.
 */
#ifndef BNDL_FORMAT_SPLICE_DOCUMENT_H
#define BNDL_FORMAT_SPLICE_DOCUMENT_H

#include "base/buffer.h"
#include "base/digest.h"
#include "base/report.h"

typedef enum bndl__entry_form {
	BNDL__WHOLE_FILE,  /* not an entry */
	BNDL__JSON_MEMBER, /* JSON, with comments and trailing commas */
	BNDL__JSON_ITEM,
	BNDL__MARKDOWN_BLOCK,
	BNDL__TOML_BLOCK,
	BNDL__IGNORE_BLOCK /* in git's info/exclude; never on record */
} bndl__entry_form;

/* Starts a name that we write into an item, which then answers to no other. */
#define BNDL__ITEM_LABEL "bundlelife:"

/* How an entry is known again after the user has edited it. */
typedef struct bndl__entry_key {
	bndl__entry_form form;
	/* JSON: a JSON Pointer to the object or array, "" for the top level. TOML: the parent
	 * table, such as "mcp_servers"; the block holds the table <container>.<name>. Markdown: "".
	 */
	const char *container;
	/* A member's key, or a block's name. For an item, text that one of its strings, at any
	 * depth, holds with no character of a file name directly before or after it. What stands
	 * before a label in a string does not count. */
	const char *name;
	unsigned ordinal; /* which of several such items, from 0 */
} bndl__entry_key;

/* The JSON Pointer to a member of the object at container. */
const char *bndl__pointer_to(bndl__arena *arena, const char *container, const char *name);

typedef enum bndl__presence {
	BNDL__ENTRY_ABSENT,
	/* In TOML, also the user's own table of that name, outside any block. */
	BNDL__ENTRY_PRESENT,
	/* It cannot be spliced: a container has the wrong type, or TOML defines it inline or mixes
	 * it with other keys. */
	BNDL__ENTRY_OBSTRUCTED
} bndl__presence;

typedef struct bndl__document bndl__document;

/* Opens UTF-8 text, which must outlive the document, in the syntax that form belongs to; NULL text
 * is a file that does not exist yet. All lives in the report's arena. Returns NULL, with an error
 * that gives the position, if the text does not parse or a block's markers do not pair up. */
bndl__document *bndl__document_open(bndl_report *report, const char *display_path,
				    bndl__entry_form form, const char *text, size_t length);

/* If the entry is present, *value is its text: JSON as it stands, or the lines between markers.
 * In TOML, the tables below the block's own follow, from anywhere in the file; an edit of the entry
 * takes those away. */
bndl__presence bndl__document_find(bndl__document *document, const bndl__entry_key *key,
				   const char **value);
/* Adds the error that says where and why an entry is obstructed, as rendering an edit of it does.
 */
void bndl__document_explain(bndl__document *document, const bndl__entry_key *key);
/* What two values share if they mean the same: JSON's spacing, key order and comments do not count,
 * nor do a block's line ends, or the blank lines next to Markdown's markers. */
bndl__digest bndl__entry_digest(bndl__arena *arena, bndl__entry_form form, const char *value);
/* Whether two JSON texts mean the same. */
bool bndl__same_json(bndl__arena *arena, const char *one, const char *other);

/* Adds or replaces an entry, making the containers that it needs. value is JSON with two-space
 * indents, or a block's lines; it takes on the file's indent and line ends. Both are borrowed. New
 * entries go last. Of several edits of one entry, the last counts. */
void bndl__document_set(bndl__document *document, const bndl__entry_key *key, const char *value);
/* Puts back, byte for byte, a value that bndl__document_find() gave before the entry was set. The
 * user's own TOML table comes back without markers. */
void bndl__document_restore(bndl__document *document, const bndl__entry_key *key,
			    const char *value);
void bndl__document_remove(bndl__document *document, const bndl__entry_key *key);

/* Whether the text as opened has that JSON container. "" stands for the file, in any syntax. */
bool bndl__document_has(bndl__document *document, const char *container);
/* Whether the text as opened has that line, which is given without its line end. */
bool bndl__document_has_line(const bndl__document *document, const char *line);
bool bndl__document_has_word(const bndl__document *document, const char *word);
/* Drops a container that we made if the edits leave nothing in it, not even a comment. */
void bndl__document_prune(bndl__document *document, const char *container);
/* Forgets the edits so far. */
void bndl__document_reset(bndl__document *document);

typedef enum bndl__rendered {
	BNDL__RENDERED_TEXT,
	BNDL__RENDERED_NOTHING, /* "" was pruned and is empty: the file should go */
	BNDL__RENDER_FAILED     /* an error is in the report */
} bndl__rendered;

/* Appends the edited text to out, then parses it again and checks that each edit took effect. */
bndl__rendered bndl__document_render(bndl__document *document, bndl__buffer *out);

/* Puts Markdown so that no line of it reads as a marker, which rendering would refuse. */
void bndl__put_without_markers(bndl__buffer *out, const char *text, size_t length);
/* The bytes that a Markdown block adds to its lines, in a file with LF line ends. */
size_t bndl__block_overhead(const char *name);
/* The size in bytes that a Markdown document would have without the blocks of those names. CRLF
 * counts as one, so that every checkout has the same size. */
size_t bndl__document_size_without(bndl__document *document, const bndl__list *names);

#endif
