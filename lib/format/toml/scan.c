#include "format/toml/scan.h"

#include "base/str.h"

#define BLANKS " \t"

typedef struct scanner {
	bndl__arena *arena;
	bndl__cursor *cursor;
	bndl__toml *toml;
	bndl__toml_node *table; /* of the last header */
} scanner;

static bool scan_value(scanner *scan, size_t depth);

/* One part of a key, with the blanks around it; or NULL. */
static const char *scan_key_part(scanner *scan)
{
	bndl__cursor *cursor = scan->cursor;
	bndl__buffer key = bndl__buffer_new(scan->arena);

	bndl__take_any(cursor, BLANKS);

	bool good = bndl__toml_take_key_part(cursor, &key);
	const char *part = bndl__buffer_keep(&key);

	if (!good || scan->arena->failed)
		return NULL;
	bndl__take_any(cursor, BLANKS);
	return part;
}

/* The child of that key, which is only implied if it is new; or NULL. */
static bndl__toml_node *child_of(scanner *scan, bndl__toml_node *parent, const char *key)
{
	bndl__toml_node *child = bndl__map_get(&parent->children, key);

	if (child || !bndl__may_nest(scan->cursor, parent->depth))
		return child;
	child = bndl__alloc(scan->arena, sizeof(*child));
	if (child) {
		*child = (bndl__toml_node){ .key = key,
					    .parent = parent,
					    .depth = parent->depth + 1 };
		bndl__map_put(scan->arena, &parent->children, key, child);
	}
	return child;
}

static bndl__toml_node *reject_repeat(scanner *scan, size_t key_start)
{
	scan->cursor->at = key_start;
	scan->cursor->hint = "keep one of the two definitions";
	bndl__reject(scan->cursor, "this key or table is defined twice");
	return NULL;
}

/* The node that a header's or a value's key names, below table; or NULL. */
static bndl__toml_node *scan_key(scanner *scan, bndl__toml_node *table, bool in_header)
{
	size_t start = scan->cursor->at;

	for (bndl__toml_node *node = table;;) {
		const char *part = scan_key_part(scan);

		node = part ? child_of(scan, node, part) : NULL;
		if (!node || !bndl__take_char(scan->cursor, '.'))
			return node;
		if (!in_header && node->kind == BNDL__TOML_IMPLIED)
			node->kind = BNDL__TOML_DOTTED;
		if (in_header ? node->kind == BNDL__TOML_VALUE : node->kind != BNDL__TOML_DOTTED)
			return reject_repeat(scan, start);
	}
}

static bndl__toml_node *scan_pair(scanner *scan, bndl__toml_node *table, size_t depth)
{
	size_t start = scan->cursor->at;
	bndl__toml_node *node = scan_key(scan, table, false);

	if (!node)
		return NULL;
	if (node->kind != BNDL__TOML_IMPLIED || node->children.count)
		return reject_repeat(scan, start);
	node->kind = BNDL__TOML_VALUE;
	if (!bndl__take_char(scan->cursor, '=')) {
		bndl__reject(scan->cursor, "expected '=' after the key");
		return NULL;
	}
	bndl__take_any(scan->cursor, BLANKS);
	return scan_value(scan, depth) ? node : NULL;
}

static bool skip_blank_lines(bndl__cursor *cursor)
{
	do {
		bndl__take_any(cursor, BLANKS);
		if (!bndl__toml_take_comment(cursor))
			return false;
	} while (bndl__take_line_end(cursor));
	return true;
}

/* An array, or an inline table, whose keys nothing outside it can add to. */
static bool scan_brackets(scanner *scan, size_t depth, char closer)
{
	bndl__cursor *cursor = scan->cursor;
	bndl__toml_node table = { 0 };

	if (!bndl__may_nest(cursor, depth))
		return false;
	cursor->at++;
	while (skip_blank_lines(cursor)) {
		if (bndl__take_char(cursor, closer))
			return true;
		if (closer == '}' ? !scan_pair(scan, &table, depth + 1) :
				    !scan_value(scan, depth + 1))
			return false;
		if (skip_blank_lines(cursor) && !bndl__take_char(cursor, ',') &&
		    bndl__peek(cursor, 0) != closer)
			return bndl__reject(cursor, closer == '}' ? "expected ',' or '}'" :
								    "expected ',' or ']'");
		if (cursor->fault)
			break;
	}
	return false;
}

static bool scan_value(scanner *scan, size_t depth)
{
	int byte = bndl__peek(scan->cursor, 0);

	if (byte == '[' || byte == '{')
		return scan_brackets(scan, depth, byte == '[' ? ']' : '}');
	if (byte == '"' || byte == '\'')
		return bndl__toml_take_string(scan->cursor, NULL);
	return bndl__toml_take_scalar(scan->cursor);
}

/* The first bracket is taken. */
static bndl__toml_node *scan_header(scanner *scan)
{
	bool many = bndl__take_char(scan->cursor, '[');
	size_t start = scan->cursor->at;
	bndl__toml_node *node = scan_key(scan, &scan->toml->root, true);

	if (!node)
		return NULL;
	if (many && node->kind == BNDL__TOML_TABLES)
		node->children = (bndl__map){ 0 };
	else if (node->kind != BNDL__TOML_IMPLIED || (many && node->children.count))
		return reject_repeat(scan, start);
	node->kind = many ? BNDL__TOML_TABLES : BNDL__TOML_HEADED;
	scan->table = node;
	if (bndl__take(scan->cursor, many ? "]]" : "]"))
		return node;
	bndl__reject(scan->cursor, "the table's header is not closed");
	return NULL;
}

static void add_statement(scanner *scan, bndl__toml_node *node, size_t start)
{
	const bndl__toml_statement statement = { node, start, scan->cursor->at };
	bndl__list *statements = &scan->toml->statements;

	for (; node; node = node->parent) {
		if (!node->statements++)
			node->first = statements->count;
		node->last = statements->count;
	}
	bndl__list_add(scan->arena, statements,
		       bndl__clone(scan->arena, &statement, sizeof(statement)));
}

static bool scan_line(scanner *scan)
{
	bndl__cursor *cursor = scan->cursor;
	size_t start = cursor->at;
	bndl__toml_node *node = NULL;

	bndl__take_any(cursor, BLANKS);

	int byte = bndl__peek(cursor, 0);

	if (byte == '#') {
		bndl__list_add(scan->arena, &scan->toml->comments, cursor->text + start);
	} else if (byte != -1 && byte != '\n' && byte != '\r') {
		node = bndl__take_char(cursor, '[') ? scan_header(scan) :
						      scan_pair(scan, scan->table, 0);
		if (!node)
			return false;
	}
	bndl__take_any(cursor, BLANKS);
	if (!bndl__toml_take_comment(cursor))
		return false;
	if (node)
		add_statement(scan, node, start);
	return bndl__take_line_end(cursor) || cursor->at == cursor->length ||
	       bndl__reject(cursor, "expected the end of the line");
}

bndl__toml *bndl__toml_scan(bndl__arena *arena, bndl__cursor *cursor)
{
	bndl__toml *toml = bndl__alloc(arena, sizeof(*toml));

	if (!toml)
		return NULL;

	scanner scan = { arena, cursor, toml, &toml->root };

	while (cursor->at < cursor->length)
		if (!scan_line(&scan))
			return NULL;
	return arena->failed ? NULL : toml;
}
