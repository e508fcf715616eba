#include "format/splice/merge.h"

#include "base/path.h"
#include "base/str.h"
#include "format/json/span.h"
#include "format/splice/block.h"
#include "format/splice/json_entry.h"

#include <string.h>

/* How many conflicts are tried, one by one, to find the one that is about the user's text. */
enum { MOST_TRIED = 32 };

static bool is_json(const bndl__merge *merge)
{
	return merge->form == BNDL__JSON_MEMBER || merge->form == BNDL__JSON_ITEM;
}

/* NULL if the text does not parse. Its positions are not the file's, so nothing is reported. */
static bndl__document *open_quietly(const bndl__merge *merge, const char *text)
{
	size_t mark = merge->report->diagnostics.count;
	bndl__document *document = bndl__document_open(merge->report, merge->display_path,
						       merge->form, text, strlen(text));

	merge->report->diagnostics.count = mark;
	if (document)
		BNDL__EACH (const bndl__entry_key, key, &merge->single_hooks)
			bndl__json_expect_single_hook(document, key);
	return document;
}

static const char *render_quietly(const bndl__merge *merge, bndl__document *document)
{
	size_t mark = merge->report->diagnostics.count;
	bndl__buffer out = bndl__buffer_new(&merge->report->arena);
	bndl__rendered rendered = bndl__document_render(document, &out);
	const char *text = bndl__buffer_keep(&out);

	bndl__document_reset(document);
	merge->report->diagnostics.count = mark;
	return rendered == BNDL__RENDER_FAILED ? NULL : text;
}

static bndl__document *open_side(const bndl__merge *merge, const bndl__conflicts *conflicts,
				 bndl__merge_side side)
{
	return open_quietly(merge,
			    bndl__side_of(&merge->report->arena, merge->text, conflicts, side));
}

static bool has_base(const bndl__merge *merge)
{
	BNDL__FOR (conflict, &merge->conflicts)
		if (!conflict->sides[BNDL__BASE].start)
			return false;
	return true;
}

static void refuse(const bndl__merge *merge, size_t index)
{
	const bndl__conflict *conflict = bndl__list_at(&merge->conflicts.any, index);
	bndl_diagnostic *error = bndl__fail_conflict(merge->report, merge->display_path,
						     merge->text, conflict ? conflict->start : 0);

	error->hint =
		has_base(merge) ?
			"resolve this conflict, which is in your own text; those in generated text are then healed" :
			"resolve this conflict; or, if only one side changed your own text, run `git checkout --conflict=diff3` on the file, and deploy again";
}

static bndl__document *open_repaired(bndl__merge *merge, bndl__merge_side side)
{
	bndl__arena *arena = &merge->report->arena;
	bndl__buffer text = bndl__buffer_new(arena);

	bndl__put_paired_blocks(&text, merge->form,
				bndl__side_of(arena, merge->text, &merge->conflicts, side));
	merge->is_repaired = true;
	return open_quietly(merge, bndl__buffer_keep(&text));
}

bool bndl__merge_open(bndl__merge *merge)
{
	for (bndl__merge_side side = BNDL__OURS; side <= BNDL__THEIRS; side++) {
		merge->sides[side] = open_side(merge, &merge->conflicts, side);
		if (!merge->sides[side] && !is_json(merge))
			merge->sides[side] = open_repaired(merge, side);
		if (!merge->sides[side]) {
			refuse(merge, 0);
			return false;
		}
	}
	return true;
}

void bndl__merge_expect_single_hook(bndl__merge *merge, const bndl__entry_key *key)
{
	bndl__list_add(&merge->report->arena, &merge->single_hooks, key);
	for (bndl__merge_side side = BNDL__OURS; side <= BNDL__THEIRS; side++)
		bndl__json_expect_single_hook(merge->sides[side], key);
}

const char *bndl__merge_value(const bndl__merge *merge, bndl__merge_side side,
			      const bndl__entry_key *key)
{
	const char *value = NULL;

	bndl__document_find(merge->sides[side], key, &value);
	return value;
}

static void add_key(bndl__arena *arena, bndl__list *keys, bndl__entry_key key)
{
	bndl__list_add_copy(arena, keys, &key, sizeof(key));
}

/* The recursion is bounded by the scanner's limit on nesting. */
static void add_labelled(bndl__arena *arena, bndl__list *keys, const char *pointer,
			 bndl__json_span *container)
{
	BNDL__EACH (bndl__json_span, child, bndl__span_children(arena, container)) {
		if (child->key) {
			add_labelled(arena, keys, bndl__pointer_to(arena, pointer, child->key),
				     child);
			continue;
		}

		const char *label = strstr(bndl__copy_bytes(arena, child->text + child->start,
							    child->end - child->start),
					   BNDL__ITEM_LABEL);

		if (label)
			add_key(arena, keys,
				(bndl__entry_key){
					BNDL__JSON_ITEM, pointer,
					bndl__copy_bytes(arena, label, strcspn(label, " \"'\\")) });
	}
}

bndl__list bndl__merge_marked_entries(const bndl__merge *merge, bndl__merge_side side)
{
	bndl__document *document = merge->sides[side];
	const bndl__entry_key *known = bndl__list_at(&merge->owned, 0);
	bndl__list keys = { 0 };

	if (document->root)
		add_labelled(document->arena, &keys, "", document->root);
	/* All the blocks of a file have one container. */
	BNDL__EACH (const bndl__block, block, &document->blocks)
		add_key(document->arena, &keys,
			(bndl__entry_key){ merge->form, known ? known->container : "",
					   block->name });
	return keys;
}

static void take_out(const bndl__merge *merge, bndl__document *document, const bndl__list *keys)
{
	BNDL__EACH (const bndl__entry_key, key, keys) {
		bndl__document_remove(document, key);
		for (const char *pointer = key->container; is_json(merge) && strlen(pointer) > 1;
		     pointer = bndl__path_parent(document->arena, pointer))
			bndl__document_prune(document, pointer);
	}
}

/* A list can hold several items of ours whose label names no bundle. They only keep a place. */
static void take_out_placeholders(bndl__document *document)
{
	bndl__list labelled = { 0 };

	add_labelled(document->arena, &labelled, "", document->root);
	BNDL__EACH (bndl__entry_key, key, &labelled)
		if (bndl__starts_with(key->name, BNDL__ITEM_LABEL ":"))
			for (; bndl__document_find(document, key, NULL) == BNDL__ENTRY_PRESENT;
			     key->ordinal++)
				bndl__document_remove(document, key);
}

/* What is left without our entries. NULL if that cannot be told; the document may be NULL. */
static const char *users_text(const bndl__merge *merge, bndl__document *document)
{
	if (!document)
		return NULL;
	if (document->root)
		take_out_placeholders(document);
	take_out(merge, document, &merge->owned);
	take_out(merge, document, &merge->disowned);
	bndl__document_prune(document, "");
	return render_quietly(merge, document);
}

/* Entries come and go with blank lines, and in JSON with commas and indents. */
static bool is_same_text(const bndl__merge *merge, const char *one, const char *other)
{
	const char *layout = is_json(merge) ? " \t\r\n," : "\r\n";

	if (!one || !other ||
	    (is_json(merge) && !bndl__same_json(&merge->report->arena, one, other)))
		return false;
	for (;;) {
		one += strspn(one, layout);
		other += strspn(other, layout);

		size_t length = is_json(merge) ? *one != '\0' : strcspn(one, layout);

		if (!length || strncmp(one, other, length) != 0)
			return !*one && !*other;
		one += length;
		other += length;
		if (!is_json(merge) && !strchr(layout, *other))
			return false;
	}
}

/* The first conflict whose other side alone changes the user's text. */
static size_t find_users_conflict(const bndl__merge *merge, const char *ours)
{
	BNDL__FOR (conflict, &merge->conflicts) {
		if (conflict_index == MOST_TRIED)
			break;

		const bndl__conflict whole = *conflict;

		conflict->sides[BNDL__OURS] = whole.sides[BNDL__THEIRS];

		const char *flipped =
			users_text(merge, open_side(merge, &merge->conflicts, BNDL__OURS));

		*conflict = whole;
		if (flipped && !is_same_text(merge, ours, flipped))
			return conflict_index;
	}
	return 0;
}

/* Whether a side has changed one of the entries since the base. */
static bool changes_entries(const bndl__merge *merge, bndl__document *base, const bndl__list *keys)
{
	BNDL__EACH (const bndl__entry_key, key, keys) {
		const char *before = NULL;

		bndl__document_find(base, key, &before);
		for (bndl__merge_side side = BNDL__OURS; side <= BNDL__THEIRS; side++) {
			const char *now = bndl__merge_value(merge, side, key);

			if (!bndl__equal(now, before))
				return true;
		}
	}
	return false;
}

/* Finds the side that has all of the user's changes. False, with an error, if neither does, or if
 * the markers are about the user's text alone, and so may not even be git's. */
static bool choose_side(const bndl__merge *merge, bndl__merge_side *side)
{
	const char *ours = users_text(merge, merge->sides[BNDL__OURS]);
	const char *theirs = users_text(merge, merge->sides[BNDL__THEIRS]);
	bndl__document *before =
		has_base(merge) ? open_side(merge, &merge->conflicts, BNDL__BASE) : NULL;
	const char *base = ours && theirs ? users_text(merge, before) : NULL;
	bool ours_is_base = is_same_text(merge, base, ours);
	bool theirs_is_base = is_same_text(merge, base, theirs);
	bool is_users_alone = base && !(ours_is_base && theirs_is_base) &&
			      !changes_entries(merge, before, &merge->owned) &&
			      !changes_entries(merge, before, &merge->disowned);

	*side = ours_is_base && !theirs_is_base ? BNDL__THEIRS : BNDL__OURS;
	if (!is_users_alone &&
	    (ours_is_base || theirs_is_base || is_same_text(merge, ours, theirs)))
		return true;
	refuse(merge, find_users_conflict(merge, ours));
	return false;
}

const char *bndl__merge_heal(bndl__merge *merge)
{
	bndl__merge_side kept;

	if (!choose_side(merge, &kept))
		return NULL;

	bndl__merge_side other = kept == BNDL__OURS ? BNDL__THEIRS : BNDL__OURS;
	bndl__document *document = merge->sides[kept];

	BNDL__EACH (const bndl__entry_key, key, &merge->disowned)
		if (!bndl__merge_value(merge, other, key))
			bndl__document_remove(document, key);
	BNDL__EACH (const bndl__entry_key, key, &merge->owned) {
		const char *value = bndl__merge_value(merge, other, key);

		if (value && !bndl__merge_value(merge, kept, key))
			bndl__document_restore(document, key, value);
	}
	BNDL__EACH (const bndl__entry_key, key, &merge->damaged[kept]) {
		const char *value = bndl__merge_value(merge, other, key);

		if (value)
			bndl__document_restore(document, key, value);
		else
			bndl__document_remove(document, key);
	}

	const char *text = render_quietly(merge, document);

	if (!text)
		refuse(merge, 0);
	return text;
}
