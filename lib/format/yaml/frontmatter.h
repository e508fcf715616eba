/* YAML frontmatter, read as leniently as people write it and written so that every tool loads it.
 */
#ifndef BNDL_FORMAT_YAML_FRONTMATTER_H
#define BNDL_FORMAT_YAML_FRONTMATTER_H

#include "base/buffer.h"
#include "base/report.h"

typedef enum bndl__yaml_type {
	BNDL__YAML_NULL,
	BNDL__YAML_BOOLEAN,
	BNDL__YAML_NUMBER,
	BNDL__YAML_STRING,
	BNDL__YAML_LIST,
	BNDL__YAML_MAP
} bndl__yaml_type;

/* A value, with aliases expanded. */
typedef struct bndl__yaml {
	bndl__yaml_type type;
	unsigned line;       /* in the file, from 1 */
	const char *key;     /* if it is a member of a map */
	const char *text;    /* of a scalar, unquoted; NULL for null, a list or a map */
	bndl__list children; /* of bndl__yaml, in order; a repeated key keeps its last value */
} bndl__yaml;

typedef enum bndl__frontmatter_state {
	BNDL__FRONTMATTER_ABSENT,
	BNDL__FRONTMATTER_CLEAN,    /* YAML that any reader takes */
	BNDL__FRONTMATTER_REPAIRED, /* readable after quoting values, or dropping a repeated key */
	BNDL__FRONTMATTER_BROKEN    /* unreadable, not a map, or past a limit */
} bndl__frontmatter_state;

typedef struct bndl__frontmatter {
	bndl__frontmatter_state state;
	bndl__yaml root;    /* a map; empty unless clean or repaired */
	size_t body_offset; /* past the closing fence's line end, or else past the BOM */
	bool has_bom;
	/* For a repaired or broken block: what was wrong, and where. */
	const char *problem;
	bndl__position position;
	bool past_limit;
	bool only_bare_globs; /* all that it needed was quotes around globs, which Cursor leaves out
			       */
} bndl__frontmatter;

typedef enum bndl__frontmatter_rules {
	/* Ours: fences are whole lines, and the repair also mends quotes inside quotes. */
	BNDL__READ_LENIENTLY,
	/* Exactly what Claude Code accepts, for its validator's verdicts. A repair keeps the
	 * values' types, but not all of their characters. */
	BNDL__READ_AS_CLAUDE_CODE
} bndl__frontmatter_rules;

/* Reads the head of UTF-8 text. It reports nothing: the caller knows how much a problem weighs. */
bndl__frontmatter bndl__frontmatter_read(bndl__arena *arena, const char *text, size_t length,
					 bndl__frontmatter_rules rules);
/* The body_offset of a lenient reading, without the parsing. */
size_t bndl__body_offset(const char *text, size_t length);

/* A member of a map, or NULL. Accepts any value and NULL. */
const bndl__yaml *bndl__yaml_get(const bndl__yaml *map, const char *key);
/* The member's text if it is a scalar and not blank, else NULL. */
const char *bndl__yaml_text(const bndl__yaml *map, const char *key);
/* Whether the member is true in any spelling: true, yes, on or 1, in any case, quoted or not. */
bool bndl__yaml_is_true(const bndl__yaml *map, const char *key);

/* Each puts one member of a top-level map, with LF, quoted unless it is a plain word, so that it
 * reads back the same in YAML 1.1 and 1.2 and never holds "---". A NULL value puts nothing. */
void bndl__put_yaml_string(bndl__buffer *out, const char *key, const char *value);
void bndl__put_yaml_strings(bndl__buffer *out, const char *key, const bndl__list *values);
void bndl__put_yaml_member(bndl__buffer *out, const bndl__yaml *member);

#endif
