/* Checks TOML 1.1, and tells which line defines what. Values are checked but not kept. */
#ifndef BNDL_FORMAT_TOML_SCAN_H
#define BNDL_FORMAT_TOML_SCAN_H

#include "base/buffer.h"
#include "base/map.h"
#include "format/syntax.h"

typedef enum bndl__toml_kind {
	BNDL__TOML_IMPLIED, /* a table that only a longer header names */
	BNDL__TOML_HEADED,
	BNDL__TOML_DOTTED,
	BNDL__TOML_TABLES, /* an array of tables; the children are its last table's */
	BNDL__TOML_VALUE   /* inline tables too */
} bndl__toml_kind;

typedef struct bndl__toml_node {
	bndl__toml_kind kind;
	const char *key;
	struct bndl__toml_node *parent;
	bndl__map children;
	size_t depth;
	/* The statements that define it or something in it: how many, and the outer indexes. */
	size_t statements;
	size_t first;
	size_t last;
} bndl__toml_node;

/* A header, or a key with its value. */
typedef struct bndl__toml_statement {
	const bndl__toml_node *node;
	size_t start; /* of its first line */
	size_t end;   /* of its last line, before the line end */
} bndl__toml_statement;

typedef struct bndl__toml {
	bndl__toml_node root;
	bndl__list statements;
	bndl__list comments; /* where, in the text, each line with only a comment starts */
} bndl__toml;

/* NULL if the cursor has a fault or memory ran out. */
bndl__toml *bndl__toml_scan(bndl__arena *arena, bndl__cursor *cursor);

/* The tokens. Each is false if it rejects the text. */
bool bndl__toml_take_comment(bndl__cursor *cursor); /* true if there is none */
/* A string of any of the four kinds. With key, only a one-line string, whose value is put there. */
bool bndl__toml_take_string(bndl__cursor *cursor, bndl__buffer *key);
/* What stands between the dots of a key, bare or quoted. Its value is put into key. */
bool bndl__toml_take_key_part(bndl__cursor *cursor, bndl__buffer *key);
/* A boolean, a number, a date or a time. */
bool bndl__toml_take_scalar(bndl__cursor *cursor);

#endif
