#include "format/yaml/splice.h"

#include "base/str.h"
#include "format/lines.h"
#include "format/yaml/words.h"

#include <string.h>

bool bndl__same_yaml(const bndl__yaml *one, const bndl__yaml *other)
{
	if (!one || !other)
		return one == other;
	if (one->type != other->type || one->children.count != other->children.count ||
	    !bndl__equal(one->text, other->text))
		return false;
	BNDL__EACH (const bndl__yaml, child, &one->children)
		if (!bndl__same_yaml(child, one->type == BNDL__YAML_MAP ?
						    bndl__yaml_get(other, child->key) :
						    bndl__list_at(&other->children, child_index)))
			return false;
	return true;
}

static char first_sign(const bndl__line *line)
{
	return line->start[strspn(line->start, " \t")];
}

static bool starts_member(const bndl__line *line)
{
	return line->length && !strchr(" \t#-]}", *line->start);
}

/* What follows the colon, if the line starts the member of that key; else NULL. */
static const char *past_key(const bndl__line *line, const char *key)
{
	size_t quote = *line->start == '"' || *line->start == '\'';
	const char *at = line->start + quote;

	if (!starts_member(line) || !bndl__starts_with(at, key))
		return NULL;
	at += strlen(key);
	if (quote && *at++ != *line->start)
		return NULL;
	at += strspn(at, " \t");
	return *at == ':' ? at + 1 : NULL;
}

/* The comment at the end of a line, with the blanks before it; or "". */
static const char *trailing_comment(bndl__arena *arena, const bndl__line *line)
{
	size_t start = bndl__yaml_uncommented_length(line->start, line->length);

	return bndl__copy_bytes(arena, line->start + start, line->length - start);
}

/* Puts a member, or an item if it has no key, with a comment after its first line. */
static void put_value(bndl__buffer *out, const bndl__yaml *value, const char *comment,
		      const char *line_end)
{
	bndl__buffer text = bndl__buffer_new(out->arena);

	bndl__put_yaml_member(&text, value);

	size_t first = strcspn(text.data, "\n");

	bndl__put_bytes(out, text.data, first);
	bndl__put(out, comment);
	bndl__put_with_line_ends(out, text.data + first, line_end);
	bndl__buffer_free(&text);
}

static bool has_item(const bndl__yaml *list, const bndl__yaml *item)
{
	BNDL__EACH (const bndl__yaml, each, &list->children)
		if (bndl__same_yaml(each, item))
			return true;
	return false;
}

/* Whether the member's lines are those of a list that has one item on each. */
static bool is_block_list(const bndl__lines *lines, const bndl__yaml *old)
{
	size_t items = 0;

	for (size_t i = 1; i < lines->count; i++) {
		if (first_sign(&lines->items[i]) == '-')
			items++;
		else if (first_sign(&lines->items[i]) != '#' &&
			 !bndl__line_is_blank(&lines->items[i]))
			return false;
	}
	return old && old->type == BNDL__YAML_LIST && items && items == old->children.count;
}

/* Puts the next item of value from *next on that the old list lacks. False if none is left. */
static bool put_new_item(bndl__buffer *out, const bndl__yaml *old, const bndl__yaml *value,
			 size_t *next, const char *indent, const char *line_end)
{
	for (const bndl__yaml *item; (item = bndl__list_at(&value->children, (*next)++));)
		if (!has_item(old, item)) {
			bndl__put_bytes(out, indent, strspn(indent, " "));
			put_value(out, item, "", line_end);
			return true;
		}
	return false;
}

/* The items that stay keep their lines. New ones take the places of those that go, or go last. */
static void put_list(bndl__buffer *out, const bndl__lines *lines, const bndl__yaml *old,
		     const bndl__yaml *value, const char *line_end)
{
	const char *indent = "";
	size_t index = 0;
	size_t next = 0;

	for (size_t i = 0; i < lines->count; i++) {
		const bndl__line *line = &lines->items[i];
		bool is_item = i && first_sign(line) == '-';

		indent = is_item ? line->start : indent;
		if (!is_item || has_item(value, bndl__list_at(&old->children, index++)))
			bndl__put_bytes(out, line->start, line->size);
		else
			put_new_item(out, old, value, &next, indent, line_end);
	}
	while (put_new_item(out, old, value, &next, indent, line_end))
		continue;
}

/* Puts value, which may be NULL, in the place of a member's lines, and keeps their comments. */
static void put_replacement(bndl__buffer *out, const bndl__lines *lines, const bndl__yaml *old,
			    const bndl__yaml *value, const char *line_end)
{
	/* In a string that takes several lines, a line that starts with "#" is text. */
	bool has_comment_lines = !old || old->type != BNDL__YAML_STRING;

	if (value && value->type == BNDL__YAML_LIST && value->children.count &&
	    is_block_list(lines, old)) {
		put_list(out, lines, old, value, line_end);
		return;
	}
	if (value)
		put_value(out, value,
			  lines->count ? trailing_comment(out->arena, lines->items) : "", line_end);
	for (size_t i = 1; i < lines->count; i++)
		if (has_comment_lines && first_sign(&lines->items[i]) == '#')
			bndl__put_bytes(out, lines->items[i].start, lines->items[i].size);
}

/* The lines of the member among those of the frontmatter, whose first and last are its fences.
 * Without such a member, there are none, and they stand before the last fence. */
static bndl__lines find_member(const bndl__lines *head, const char *key)
{
	size_t fence = head->count - 1;
	size_t first = fence;

	for (size_t i = 1; i < fence; i++)
		if (past_key(&head->items[i], key))
			first = i;

	size_t end = first;

	for (size_t i = first; i < fence && (i == first || !starts_member(&head->items[i])); i++)
		if (*head->items[i].start != '#' && !bndl__line_is_blank(&head->items[i]))
			end = i + 1;
	return (bndl__lines){ head->items + first, end - first };
}

const char *bndl__splice_frontmatter(bndl__arena *arena, const char *text, const char *key,
				     const bndl__yaml *value)
{
	const bndl__frontmatter head =
		bndl__frontmatter_read(arena, text, strlen(text), BNDL__READ_LENIENTLY);
	const char *line_end = bndl__line_end_of(text);
	const char *fence = bndl__concat(arena, "---", line_end, "");
	const char *block = bndl__copy_bytes(arena, text, head.body_offset);
	const bndl__yaml *old = bndl__yaml_get(&head.root, key);
	bndl__yaml member = value ? *value : (bndl__yaml){ 0 };

	if (!value && !old)
		return text;
	if (head.state == BNDL__FRONTMATTER_ABSENT)
		block = bndl__concat(arena, block, fence, fence);

	const bndl__lines lines = bndl__split_lines(arena, block);

	if (lines.count < 2)
		return text;

	const bndl__lines replaced = find_member(&lines, key);
	bndl__buffer out = bndl__buffer_new(arena);

	member.key = key;
	bndl__put_bytes(&out, block, (size_t)(replaced.items->start - block));
	put_replacement(&out, &replaced, old, value ? &member : NULL, line_end);
	bndl__put(&out, replaced.items[replaced.count].start);
	bndl__put(&out, text + head.body_offset);
	return bndl__buffer_keep(&out);
}
