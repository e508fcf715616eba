/* Adding and removing are exact inverses, in any order and with nothing remembered, by three rules.
 *
 * - An entry goes after all else in its container, comments included, and owns the white space
 *   before it. The last child has a comma if the last child had one before.
 * - An empty container that starts a line gains one line end before its closing bracket with its
 *   first entry, and loses one with its last.
 * - The top level that is made in a blank file has a space before that line end, which tells it
 *   from a {} of the user's.
 */
#include "format/splice/json_splice.h"

#include "base/str.h"
#include "format/json/writer.h"

#include <string.h>

/* The edits are arranged as a tree that lies over the values. This is a value that is edited, or a
 * container on the way to one. */
typedef struct splice_node {
	bndl__json_span *span;  /* NULL if it is new */
	const char *key;        /* of a new member */
	const bndl__edit *edit; /* NULL for a container on the way */
	bool removed;
	bool prunable;
	const struct splice_node *hooks; /* of a group, which goes when this list does */

	struct splice_node **changed; /* by the index of the span's children; may be NULL */
	bndl__list added;
	bndl__map added_by_key;
	size_t kept;    /* how many of the span's children stay */
	bool commented; /* a comment will stand between them */
} splice_node;

/* What becomes of one of the span's children; NULL if it stays as it is. */
static splice_node *splice_of(const splice_node *parent, const bndl__json_span *child)
{
	return parent->changed ? parent->changed[child->index] : NULL;
}

typedef struct layout {
	bndl__document *document;
	bndl__buffer *out;
	const char *unit; /* one level of indent */
	/* While the output ends in a line comment: the white space that closed it. */
	size_t held_start;
	size_t held_end;
} layout;

/* Throughout, an indent of NULL means that a value goes on one line. */
static void put_node(layout *page, const splice_node *node, const char *indent);

/* The indent of a value that starts its line. */
static const char *indent_of(const layout *page, const bndl__json_span *span)
{
	size_t at = span->lead;

	while (at && (span->text[at - 1] == ' ' || span->text[at - 1] == '\t'))
		at--;
	if (!at || span->text[at - 1] != '\n')
		return NULL;
	return bndl__copy_bytes(page->out->arena, span->text + at, span->lead - at);
}

static const char *deeper(const layout *page, const char *indent)
{
	return indent ? bndl__concat(page->out->arena, indent, page->unit, "") : NULL;
}

static void break_line(layout *page, const char *indent)
{
	bndl__put(page->out, page->document->line_end);
	bndl__put(page->out, indent);
	page->held_end = 0;
}

static void copy(layout *page, size_t from, size_t to)
{
	const char *text = page->document->text;

	if (from == to)
		return;
	if (page->held_end && text[from] != '\n' && text[from] != '\r')
		bndl__put_bytes(page->out, text + page->held_start,
				page->held_end - page->held_start);
	page->held_end = 0;
	bndl__put_bytes(page->out, text + from, to - from);
}

/* Copies a gap up to the end of its last comment, and returns where its final white space starts.
 */
static size_t copy_comments(layout *page, size_t from, size_t to)
{
	bndl__cursor gap = { .text = page->document->text, .length = to, .at = from };
	size_t end = from;
	bool open = false;

	while (bndl__take_any(&gap, " \t\r\n") || gap.at < to) {
		bool line_comment = bndl__peek(&gap, 1) == '/';

		if (!bndl__json_take_comment(&gap))
			break;
		end = gap.at;
		open = line_comment;
	}
	copy(page, from, end);
	if (open) {
		page->held_start = end;
		page->held_end = to;
	}
	return end;
}

/* A comment is the user's even inside one of our entries, so it outlives the entry's text. */
static void rescue_comments(layout *page, size_t from, size_t to, const char *indent)
{
	bndl__cursor old = { .text = page->document->text, .length = to, .at = from };

	while (bndl__json_seek_comment(&old)) {
		size_t start = old.at;

		if (indent || page->held_end)
			break_line(page, indent ? indent : "");
		bndl__json_take_comment(&old);
		copy(page, start, old.at);
		if (old.text[start + 1] == '/') {
			page->held_start = old.at;
			bndl__take_any(&old, " \t\r\n");
			page->held_end = old.at;
		}
	}
}

/* Puts an edit's value, which has two-space indents, in the file's style. */
static void put_restyled(layout *page, const splice_node *node, const char *indent)
{
	const char *at = bndl__trim(page->out->arena, node->edit->value);

	if (node->span && (*at == '{' || *at == '[')) {
		bndl__put_char(page->out, *at++);
		rescue_comments(page, node->span->start, node->span->end, deeper(page, indent));
		if (page->held_end && (!indent || *at != '\n'))
			break_line(page, indent ? indent : "");
	}
	for (;;) {
		size_t length = strcspn(at, "\r\n");
		bool after_comma = length && at[length - 1] == ',';

		bndl__put_bytes(page->out, at, length);
		if (indent && bndl__starts_with(at + length, "\n\n"))
			break_line(page, "");
		at += length + strspn(at + length, "\r\n");
		if (!*at)
			return;

		size_t spaces = strspn(at, " ");

		if (indent)
			break_line(page, indent);
		else if (after_comma)
			bndl__put_char(page->out, ' ');
		for (size_t level = 0; indent && level < spaces / 2; level++)
			bndl__put(page->out, page->unit);
		at += spaces;
	}
}

static void put_added(layout *page, const splice_node *parent, const char *indent)
{
	BNDL__EACH (const splice_node, child, &parent->added) {
		if (child_index)
			bndl__put_char(page->out, ',');
		if (indent)
			break_line(page, indent);
		else if (child_index || parent->kept)
			bndl__put_char(page->out, ' ');
		if (child->key) {
			bndl__put_json_string(page->out, child->key, strlen(child->key));
			bndl__put(page->out, ": ");
		}
		put_node(page, child, indent);
	}
}

static void put_new_container(layout *page, const splice_node *node, const char *indent,
			      const char *mark)
{
	const splice_node *first = bndl__list_at(&node->added, 0);
	bool object = first && first->key;

	bndl__put(page->out, object ? "{" : "[");
	put_added(page, node, deeper(page, indent));
	bndl__put(page->out, mark);
	if (indent)
		break_line(page, indent);
	bndl__put(page->out, object ? "}" : "]");
}

/* Puts a child with its comma, or only the comments around it. Returns where the next gap starts.
 */
static size_t put_child(layout *page, size_t at, const bndl__json_span *child,
			const splice_node *change, bool wants_comma)
{
	if (change && change->removed) {
		copy_comments(page, at, child->lead);
		rescue_comments(page, child->lead, child->end, indent_of(page, child));
		if (child->comma)
			copy_comments(page, child->end, child->comma);
		return child->comma ? child->comma + 1 : child->end;
	}
	copy(page, at, change ? child->start : child->end);
	if (change)
		put_node(page, change, indent_of(page, child));
	if (child->comma)
		copy(page, child->end, child->comma);
	if (wants_comma)
		bndl__put_char(page->out, ',');
	return child->comma ? child->comma + 1 : child->end;
}

static bool has_line_end(const layout *page, size_t from, size_t to)
{
	return memchr(page->document->text + from, '\n', to - from);
}

/* Passes over the line end that the first entry brought to an empty container. */
static size_t skip_closing_break(const layout *page, size_t from, size_t to, const char *indent)
{
	bndl__cursor tail = { .text = page->document->text, .length = to, .at = from };

	if (bndl__take_line_end(&tail) && !has_line_end(page, tail.at, to))
		bndl__take(&tail, indent);
	return tail.at;
}

static void put_container(layout *page, const splice_node *node, const char *indent)
{
	const bndl__list *children = bndl__span_children(page->document->arena, node->span);
	const bndl__json_span *last = bndl__list_at(children, children->count - 1);
	bool trailing_comma = last && last->comma;
	size_t left = node->kept + node->added.count;
	size_t at = node->span->start + 1;
	size_t closer = node->span->end - 1;

	copy(page, node->span->start, at);
	BNDL__EACH (const bndl__json_span, child, children) {
		const splice_node *change = splice_of(node, child);

		left -= !change || !change->removed;
		at = put_child(page, at, child, change, left || trailing_comma);
	}
	at = copy_comments(page, at, closer);
	if (node->added.count) {
		const char *inner = last ? indent_of(page, last) : deeper(page, indent);

		if (!inner && page->held_end)
			inner = deeper(page, indent ? indent : "");
		put_added(page, node, inner);
		bndl__put(page->out, trailing_comma ? "," : "");
		if (indent && !last && !node->commented)
			break_line(page, has_line_end(page, at, closer) ? "" : indent);
	} else if (indent && last && !node->kept && !node->commented) {
		at = skip_closing_break(page, at, closer, indent);
	}
	copy(page, at, node->span->end);
}

static void put_node(layout *page, const splice_node *node, const char *indent)
{
	if (node->edit && node->edit->verbatim)
		bndl__put(page->out, node->edit->value);
	else if (node->edit)
		put_restyled(page, node, indent);
	else if (!node->span)
		put_new_container(page, node, indent, "");
	else if (node->changed || node->added.count)
		put_container(page, node, indent);
	else
		copy(page, node->span->start, node->span->end);
}

/* Where the blank file resumes, if we made its top level and that is now empty; else 0. */
static size_t end_of_emptied_root(bndl__document *document, const splice_node *root)
{
	const bndl__list *children = bndl__span_children(document->arena, root->span);
	const bndl__json_span *last = bndl__list_at(children, children->count - 1);

	if (!last || root->kept || root->added.count || root->commented ||
	    root->span->start != document->start)
		return 0;

	bndl__cursor rest = { .text = document->text, .length = document->length, .at = last->end };

	if (!bndl__take_char(&rest, ' ') || !bndl__take_line_end(&rest) ||
	    ++rest.at != root->span->end)
		return 0;
	bndl__take_line_end(&rest);
	return rest.at;
}

static const char *unit_of(const layout *page, bndl__json_span *root)
{
	const bndl__json_span *first =
		bndl__list_at(bndl__span_children(page->document->arena, root), 0);
	const char *unit = first ? indent_of(page, first) : NULL;

	return unit && *unit ? unit : page->unit;
}

/* Puts the whole text with the tree's changes. */
static void put_document(bndl__document *document, const splice_node *root, bndl__buffer *out)
{
	layout page = { document, out, "  " };
	size_t rest = root->span ? end_of_emptied_root(document, root) : document->start;

	copy(&page, 0, root->span ? root->span->start : document->start);
	if (root->span && !rest) {
		page.unit = unit_of(&page, root->span);
		put_node(&page, root, "");
		rest = root->span->end;
	} else if (root->added.count) {
		put_new_container(&page, root, "", document->exists ? " " : "");
		break_line(&page, "");
	}
	copy(&page, rest, document->length);
}

typedef struct splicer {
	bndl__document *document;
	bndl__arena *scratch;
	splice_node root;
} splicer;

static splice_node *existing_child(splicer *job, splice_node *parent, bndl__json_span *span)
{
	size_t count = bndl__span_children(job->document->arena, parent->span)->count;

	if (!parent->changed)
		parent->changed = bndl__alloc_array(job->scratch, count, sizeof(splice_node *));
	if (!parent->changed || span->index >= count)
		return NULL;

	splice_node **slot = &parent->changed[span->index];

	if (!*slot)
		*slot = bndl__clone(job->scratch, &(splice_node){ .span = span }, sizeof(**slot));
	return *slot;
}

/* key is NULL for an item. */
static splice_node *new_child(splicer *job, splice_node *parent, const char *key)
{
	splice_node *child = key ? bndl__map_get(&parent->added_by_key, key) : NULL;
	const splice_node *sibling = bndl__list_at(&parent->added, 0);

	if (child || (sibling && !sibling->key != !key))
		return child;
	child = bndl__list_add_new(job->scratch, &parent->added, sizeof(*child));
	if (child && key) {
		child->key = key;
		bndl__map_put(job->scratch, &parent->added_by_key, key, child);
	}
	return child;
}

/* The container at pointer. NULL if it is missing and is not to be made. */
static splice_node *container_at(splicer *job, const char *pointer, bool making)
{
	bndl__list keys = bndl__pointer_keys(job->scratch, pointer);
	splice_node *node = &job->root;

	BNDL__EACH (const char, key, &keys) {
		bndl__json_span *span =
			node->span ? bndl__span_member(job->document->arena, node->span, key) :
				     NULL;

		if (span)
			node = existing_child(job, node, span);
		else
			node = making ? new_child(job, node, key) : NULL;
		if (!node)
			break;
	}
	return node;
}

/* Removes a hook from the group that it shares. False if that is at odds with an earlier edit. */
static bool leave_group(splicer *job, splice_node *array, const bndl__grouped_hook *merged)
{
	static const bndl__edit removal;
	splice_node *group = existing_child(job, array, merged->group);
	splice_node *list = group ? existing_child(job, group, merged->list) : NULL;
	splice_node *hook = list ? existing_child(job, list, merged->hook) : NULL;

	if (!hook || group->edit)
		return false;
	group->hooks = list;
	list->prunable = true;
	hook->edit = &removal;
	hook->removed = true;
	return true;
}

/* False if the edit is at odds with an earlier one. */
static bool add_edit(splicer *job, const bndl__edit *edit)
{
	const bndl__entry_key *key = &edit->key;
	splice_node *parent = container_at(job, key->container, edit->value);
	bndl__json_span *span =
		parent && parent->span ? bndl__json_entry(job->document, parent->span, key) : NULL;
	const bndl__grouped_hook *merged =
		span ? bndl__json_merged_hook(job->document, parent->span, key) : NULL;
	splice_node *node = NULL;

	if (merged && !leave_group(job, parent, merged))
		return false;
	if (span && !merged)
		node = existing_child(job, parent, span);
	else if (!edit->value)
		return true;
	else if (parent)
		node = new_child(job, parent, key->form == BNDL__JSON_ITEM ? NULL : key->name);
	if (!node || (node->edit && (node->edit->value || edit->value)))
		return false;
	node->edit = edit;
	node->removed = !edit->value;
	return true;
}

static bool has_comment(const char *text, size_t from, size_t to)
{
	return bndl__json_seek_comment(&(bndl__cursor){ .text = text, .length = to, .at = from });
}

/* Works out, from the leaves up, what stays in each container and which of them go. */
static void decide_removals(bndl__document *document, splice_node *node)
{
	bndl__json_span *span = node->span;

	if (!span || node->edit)
		return;

	size_t at = span->start;

	BNDL__EACH (const bndl__json_span, child, bndl__span_children(document->arena, span)) {
		splice_node *change = splice_of(node, child);

		if (change)
			decide_removals(document, change);

		bool stays = !change || !change->removed;

		node->kept += stays;
		node->commented |= has_comment(span->text, at, stays ? child->lead : child->end);
		at = child->end;
	}
	node->commented |= has_comment(span->text, at, span->end);
	node->removed = node->prunable && !node->kept && !node->added.count && !node->commented;
	node->removed |= node->hooks && node->hooks->removed;
}

static void mark_prunable(splicer *job, const char *container)
{
	splice_node *node = container_at(job, container, false);

	if (node && node->span && strchr("{[", bndl__span_opener(node->span)))
		node->prunable = true;
}

static bool sets_below(bndl__document *document, const splice_node *node)
{
	if (node->added.count || !node->changed)
		return node->added.count;
	BNDL__EACH (const bndl__json_span, child,
		    bndl__span_children(document->arena, node->span)) {
		const splice_node *change = splice_of(node, child);

		if (change &&
		    ((change->edit && change->edit->value) || sets_below(document, change)))
			return true;
	}
	return false;
}

static bool reads_as_set(bndl__arena *scratch, const bndl__edit *edit, bndl__json_span *result)
{
	const char *text = bndl__copy_bytes(scratch, result->text + result->start,
					    result->end - result->start);

	return bndl__same_json(scratch, text, edit->value) &&
	       (edit->key.form != BNDL__JSON_ITEM || edit->verbatim ||
		bndl__json_item_is_named(scratch, result, edit->key.name));
}

static bool same_bytes(const bndl__json_span *left, const bndl__json_span *right)
{
	size_t length = left->end - left->lead;

	return length == right->end - right->lead &&
	       memcmp(left->text + left->lead, right->text + right->lead, length) == 0;
}

/* Whether result, from the new text, is what node was meant to become, with all else untouched. */
static bool matches_edits(splicer *job, const splice_node *node, bndl__json_span *result)
{
	static const bndl__list none;

	if (node->edit)
		return !sets_below(job->document, node) &&
		       reads_as_set(job->scratch, node->edit, result);

	const bndl__list *results = bndl__span_children(job->scratch, result);
	size_t next = 0;
	bool good = results->count == node->kept + node->added.count;

	BNDL__EACH (const bndl__json_span, child,
		    node->span ? bndl__span_children(job->document->arena, node->span) : &none) {
		const splice_node *change = splice_of(node, child);

		if (change && change->removed)
			good = good && !sets_below(job->document, change);
		else if (change)
			good = good && matches_edits(job, change, results->items[next++]);
		else
			good = good && same_bytes(child, results->items[next++]);
	}
	BNDL__EACH (const splice_node, added, &node->added) {
		bndl__json_span *found = bndl__list_at(results, next++);

		good = good && bndl__equal(added->key, found->key) &&
		       matches_edits(job, added, found);
	}
	return good;
}

/* Whether the file is not to be there afterwards. */
static bool leaves_nothing(const bndl__document *document, const splice_node *root)
{
	const bndl__json_span *span = root->span;

	if (root->added.count || (span && !root->removed))
		return false;
	if (!document->exists)
		return true;
	return bndl__list_has_string(&document->pruned, "") &&
	       !has_comment(document->text, 0, span ? span->start : 0) &&
	       !has_comment(document->text, span ? span->end : 0, document->length);
}

bndl__rendered bndl__json_splice(bndl__document *document, bndl_report *scratch, bndl__buffer *out)
{
	splicer job = { document, &scratch->arena, { .span = document->root } };

	BNDL__EACH (const bndl__edit, edit, &document->edits)
		if (!add_edit(&job, edit))
			return BNDL__RENDER_FAILED;
	BNDL__EACH (const char, container, &document->pruned)
		mark_prunable(&job, container);
	decide_removals(document, &job.root);
	if (document->arena->failed || scratch->arena.failed)
		return BNDL__RENDER_FAILED;
	if (leaves_nothing(document, &job.root))
		return BNDL__RENDERED_NOTHING;
	put_document(document, &job.root, out);

	const bndl__document *after = bndl__document_reopen(document, scratch, out);
	bool good = after && (after->root ? matches_edits(&job, &job.root, after->root) :
					    !job.root.kept && !job.root.added.count);

	return good ? BNDL__RENDERED_TEXT : BNDL__RENDER_FAILED;
}
