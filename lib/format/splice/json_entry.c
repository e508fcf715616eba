#include "format/splice/json_entry.h"

#include "base/path.h"
#include "base/str.h"
#include "format/mentions.h"
#include "format/splice/json_splice.h"

#include <string.h>

const char *bndl__pointer_to(bndl__arena *arena, const char *container, const char *name)
{
	bndl__buffer pointer = bndl__buffer_new(arena);

	bndl__put_format(&pointer, "%s/", container);
	for (; *name; name++) {
		if (*name == '~' || *name == '/')
			bndl__put(&pointer, *name == '~' ? "~0" : "~1");
		else
			bndl__put_char(&pointer, *name);
	}
	return bndl__buffer_keep(&pointer);
}

bndl__list bndl__pointer_keys(bndl__arena *arena, const char *pointer)
{
	bndl__list keys = { 0 };

	while (*pointer) {
		bndl__buffer key = bndl__buffer_new(arena);

		for (pointer += *pointer == '/'; *pointer && *pointer != '/'; pointer++) {
			if (*pointer == '~' && (pointer[1] == '0' || pointer[1] == '1'))
				bndl__put(&key, *++pointer == '0' ? "~" : "/");
			else
				bndl__put_char(&key, *pointer);
		}
		bndl__list_add(arena, &keys, bndl__buffer_keep(&key));
	}
	return keys;
}

/* Follows a pointer as far as it leads. *missing is the number of keys that are left. */
static bndl__json_span *descend(bndl__document *document, const char *pointer, size_t *missing)
{
	bndl__list keys = bndl__pointer_keys(document->arena, pointer);
	bndl__json_span *span = document->root;

	*missing = keys.count;
	BNDL__EACH (const char, key, &keys) {
		bndl__json_span *member =
			span ? bndl__span_member(document->arena, span, key) : NULL;

		if (!member)
			break;
		span = member;
		--*missing;
	}
	return span;
}

bndl__json_span *bndl__json_container(bndl__document *document, const char *pointer)
{
	size_t missing;
	bndl__json_span *span = descend(document, pointer, &missing);

	return missing ? NULL : span;
}

static void put_strings(bndl__buffer *out, bndl__json_span *span)
{
	if (bndl__span_opener(span) == '"') {
		const char *string = bndl__span_string(out->arena, span);
		const char *label = strstr(string, BNDL__ITEM_LABEL);
		const char *end = bndl__starts_with(string, BNDL__STAND_DOWN_START) ?
					  strstr(string, BNDL__STAND_DOWN_END) :
					  NULL;

		bndl__put(out, label ? label : end ? end + strlen(BNDL__STAND_DOWN_END) : string);
		bndl__put_char(out, '\n');
	}
	BNDL__EACH (bndl__json_span, child, bndl__span_children(out->arena, span))
		put_strings(out, child);
}

/* Every string in a value, each on a line. */
static const char *strings_of(bndl__arena *arena, bndl__json_span *span)
{
	bndl__buffer strings = bndl__buffer_new(arena);

	put_strings(&strings, span);
	return bndl__buffer_keep(&strings);
}

bool bndl__json_item_is_named(bndl__arena *arena, bndl__json_span *item, const char *name)
{
	return bndl__text_mentions(strings_of(arena, item), name);
}

bool bndl__json_names_only(bndl__arena *arena, const bndl__list *items, const bndl__json_span *item,
			   const char *name)
{
	BNDL__EACH (bndl__json_span, each, items)
		if (bndl__json_item_is_named(arena, each, name) != (each == item))
			return false;
	return true;
}

const char *bndl__json_item_name(bndl__arena *arena, const bndl__list *items, bndl__json_span *item)
{
	const char *strings = strings_of(arena, item);
	bndl__list words = bndl__split(arena, strings, " \t\r\n\"';|&<>(){}");
	bndl__list lines = bndl__split(arena, strings, "\r\n");

	BNDL__EACH (const char, word, &words)
		if (strchr(word, '/') && strchr(bndl__path_name(word), '.') &&
		    bndl__json_names_only(arena, items, item, word += *word == '/'))
			return word;
	BNDL__EACH (const char, line, &lines)
		if (strchr(line, ' ') && bndl__json_names_only(arena, items, item, line))
			return line;
	return bndl__trim(arena, strings);
}

static bndl__json_span *find_item(bndl__document *document, bndl__json_span *array,
				  const bndl__entry_key *key)
{
	bndl__arena *arena = document->arena;
	bndl__mentions *known = bndl__map_get(&document->item_strings, key->container);

	if (!known) {
		known = bndl__alloc(arena, sizeof(*known));
		if (!known)
			return NULL;
		BNDL__EACH (bndl__json_span, item, bndl__span_children(arena, array))
			bndl__mentions_add(arena, known, strings_of(arena, item), item);
		bndl__map_put(arena, &document->item_strings, bndl__copy(arena, key->container),
			      known);
	}
	return bndl__mentions_find(arena, known, key->name, key->ordinal);
}

static const char *hook_id(bndl__arena *arena, const bndl__entry_key *key)
{
	return bndl__concat(arena, key->container, "\n", key->name);
}

void bndl__json_expect_single_hook(bndl__document *document, const bndl__entry_key *key)
{
	bndl__map_put(document->arena, &document->single_hooks, hook_id(document->arena, key), "");
}

/* Adds each hook of a group that has several, or else the item as a whole, without a hook. */
static void index_hooks(bndl__arena *arena, bndl__mentions *known, bndl__json_span *item)
{
	bndl__json_span *list =
		bndl__span_opener(item) == '{' ? bndl__span_member(arena, item, "hooks") : NULL;
	bndl__grouped_hook found = { item, list };

	if (!list || bndl__span_opener(list) != '[' ||
	    bndl__span_children(arena, list)->count < 2) {
		bndl__mentions_add(arena, known, strings_of(arena, item),
				   bndl__clone(arena, &found, sizeof(found)));
		return;
	}
	BNDL__EACH (bndl__json_span, hook, bndl__span_children(arena, list)) {
		found.hook = hook;
		bndl__mentions_add(arena, known, strings_of(arena, hook),
				   bndl__clone(arena, &found, sizeof(found)));
	}
}

static bool is_single_hook(bndl__document *document, const bndl__entry_key *key)
{
	return key->form == BNDL__JSON_ITEM && document->single_hooks.count &&
	       bndl__map_get(&document->single_hooks, hook_id(document->arena, key));
}

static const bndl__grouped_hook *find_hook(bndl__document *document, bndl__json_span *array,
					   const bndl__entry_key *key)
{
	bndl__arena *arena = document->arena;
	bndl__mentions *known = bndl__map_get(&document->hook_strings, key->container);

	if (!known) {
		known = bndl__alloc(arena, sizeof(*known));
		if (!known)
			return NULL;
		BNDL__EACH (bndl__json_span, item, bndl__span_children(arena, array))
			index_hooks(arena, known, item);
		bndl__map_put(arena, &document->hook_strings, bndl__copy(arena, key->container),
			      known);
	}
	return bndl__mentions_find(arena, known, key->name, key->ordinal);
}

const bndl__grouped_hook *bndl__json_merged_hook(bndl__document *document, bndl__json_span *array,
						 const bndl__entry_key *key)
{
	const bndl__grouped_hook *found =
		is_single_hook(document, key) ? find_hook(document, array, key) : NULL;

	return found && found->hook ? found : NULL;
}

/* The text of the group, as if the hook were its only one. */
static const char *group_of_one(bndl__arena *arena, const bndl__grouped_hook *merged)
{
	const bndl__list *hooks = bndl__span_children(arena, merged->list);
	const bndl__json_span *first = bndl__list_at(hooks, 0);
	const bndl__json_span *last = bndl__list_at(hooks, hooks->count - 1);
	const char *text = merged->group->text;

	if (!first || !last)
		return "";
	return bndl__format(arena, "%.*s%.*s%.*s", (int)(first->start - merged->group->start),
			    text + merged->group->start,
			    (int)(merged->hook->end - merged->hook->start),
			    text + merged->hook->start, (int)(merged->group->end - last->end),
			    text + last->end);
}

bndl__json_span *bndl__json_entry(bndl__document *document, bndl__json_span *container,
				  const bndl__entry_key *key)
{
	if (is_single_hook(document, key)) {
		const bndl__grouped_hook *found = find_hook(document, container, key);

		return found ? found->group : NULL;
	}
	return key->form == BNDL__JSON_ITEM ?
		       find_item(document, container, key) :
		       bndl__span_member(document->arena, container, key->name);
}

static bndl__entry_span locate(bndl__document *document, const bndl__entry_key *key)
{
	size_t missing;
	bndl__json_span *span = descend(document, key->container, &missing);
	bool array = !missing && key->form == BNDL__JSON_ITEM;

	if (missing >= BNDL__MAX_NESTING)
		return (bndl__entry_span){ BNDL__ENTRY_OBSTRUCTED, .obstacle = "it lies too deep",
					   .hint = "use a shorter key" };
	if (span && bndl__span_opener(span) != (array ? '[' : '{'))
		return (bndl__entry_span){ BNDL__ENTRY_OBSTRUCTED, span->start,
					   .obstacle = array ? "this value is not an array" :
							       "this value is not an object",
					   .hint = "correct the value, or delete it" };

	const bndl__json_span *entry =
		span && !missing ? bndl__json_entry(document, span, key) : NULL;

	if (!entry)
		return (bndl__entry_span){ BNDL__ENTRY_ABSENT };

	const bndl__grouped_hook *merged = bndl__json_merged_hook(document, span, key);

	return (bndl__entry_span){ BNDL__ENTRY_PRESENT, entry->start, entry->end,
				   .value = merged ? group_of_one(document->arena, merged) : NULL };
}

static bool parse(bndl__document *document)
{
	bndl__cursor cursor = bndl__cursor_new(document->text, document->length);
	bndl__cursor blank = cursor;

	if (bndl__json_is_blank(&blank))
		return true;
	document->root = bndl__json_scan(document->arena, &cursor, BNDL__LOOSE_JSON);
	if (cursor.fault)
		bndl__report_syntax(document->report, document->display_path, "json-syntax", "JSON",
				    &cursor);
	return document->root;
}

const bndl__syntax bndl__json_syntax = { parse, locate, bndl__json_splice };

static int compare_keys(const void *left, const void *right)
{
	const bndl__json_span *first = BNDL__ITEM(left);
	const bndl__json_span *second = BNDL__ITEM(right);

	return strcmp(first->key, second->key);
}

static void put_counted(bndl__buffer *out, const char *string)
{
	bndl__put_format(out, "\"%zu:", strlen(string));
	bndl__put(out, string);
}

static void put_canonical(bndl__buffer *out, bndl__json_span *span)
{
	char opener = bndl__span_opener(span);
	bndl__list children = { 0 };

	if (opener == '"') {
		put_counted(out, bndl__span_string(out->arena, span));
		return;
	}
	BNDL__EACH (bndl__json_span, child, bndl__span_children(out->arena, span))
		if (!child->key || bndl__span_member(out->arena, span, child->key) == child)
			bndl__list_add(out->arena, &children, child);
	if (opener == '{')
		bndl__list_sort(&children, compare_keys);
	bndl__put_bytes(out, span->text + span->start,
			opener == '{' || opener == '[' ? 1 : span->end - span->start);
	BNDL__EACH (bndl__json_span, child, &children) {
		if (child->key)
			put_counted(out, child->key);
		put_canonical(out, child);
	}
	bndl__put_char(out, ';');
}

void bndl__put_canonical_json(bndl__buffer *out, const char *text, size_t length)
{
	bndl__cursor cursor = bndl__cursor_new(text, length);
	bndl__json_span *span = bndl__json_scan(out->arena, &cursor, BNDL__LOOSE_JSON);

	if (span) {
		put_canonical(out, span);
	} else {
		bndl__put_char(out, '?');
		bndl__put_bytes(out, text, length);
	}
}
