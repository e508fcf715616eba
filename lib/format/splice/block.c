/* A new block goes before the file's final line end, if it has one, behind two line ends of its
 * own; in an empty file it has one after it instead. Removing takes those away again, so the two
 * are exact inverses in any order, with or without a final newline.
 */
#include "format/splice/block.h"

#include "base/str.h"
#include "format/lines.h"
#include "format/syntax.h"
#include "format/text_file.h"
#include "format/toml/scan.h"
#include "format/toml/toml.h"

#include <string.h>

#define PREFIX "bundlelife:"
/* Any other byte of a name is spelled %XX, so that no name can end a comment or a line. */
#define PLAIN_NAME BNDL__TOML_BARE_KEY ".@/:+"

typedef struct marker {
	bool begins;
	size_t word; /* where "begin" or "end" starts */
	size_t name;
	size_t name_length;
	size_t end;
	size_t next_line;
} marker;

static const char *opener_of(bndl__entry_form form)
{
	return form == BNDL__MARKDOWN_BLOCK ? "<!-- " PREFIX : "# " PREFIX;
}

static const char *closer_of(bndl__entry_form form)
{
	return form == BNDL__MARKDOWN_BLOCK ? " -->" : "";
}

static void put_name(bndl__buffer *out, const char *name)
{
	for (; *name; name++) {
		if (strchr(PLAIN_NAME, *name))
			bndl__put_char(out, *name);
		else
			bndl__put_format(out, "%%%02X", (unsigned char)*name);
	}
}

void bndl__put_marker(bndl__buffer *out, bndl__entry_form form, const char *word, const char *name)
{
	bndl__put_format(out, "%s%s ", opener_of(form), word);
	put_name(out, name);
	bndl__put(out, closer_of(form));
}

/* Reads the line at the cursor as far as a marker's word. */
static bool take_opener(bndl__cursor *line, bndl__entry_form form, marker *found)
{
	bndl__take_any(line, " \t");
	if (!bndl__take(line, opener_of(form)))
		return false;
	found->word = line->at;
	found->begins = bndl__take(line, "begin ");
	return found->begins || bndl__take(line, "end ");
}

static bool read_marker(const bndl__document *document, size_t start, marker *found)
{
	bndl__cursor line = { .text = document->text, .length = document->length, .at = start };

	if (!take_opener(&line, document->form, found))
		return false;
	found->name = line.at;
	found->name_length = bndl__take_any(&line, PLAIN_NAME "%");
	if (!found->name_length || !bndl__take(&line, closer_of(document->form)))
		return false;
	/* A stray CR is a blank, or a line end put after it would make a marker of other text. */
	bndl__take_any(&line, " \t\r");
	line.at -= bndl__peek(&line, 0) == '\n' && line.text[line.at - 1] == '\r';
	found->end = line.at;
	if (!bndl__take_line_end(&line) && line.at < line.length)
		return false;
	found->next_line = line.at;
	return true;
}

static bool refuse(bndl__document *document, size_t at, const char *name, const char *fault)
{
	bndl_diagnostic *error =
		bndl__error(document->report, BNDL_INVALID, "block-markers", document->display_path,
			    "the block \"%s\" %s", name, fault);

	error->position = bndl__position_of(document->text, at);
	error->hint = "give the block one begin marker and one end marker, or delete it whole";
	return false;
}

static bndl__block *open_block(const bndl__document *document)
{
	bndl__block *last = bndl__list_at(&document->blocks, document->blocks.count - 1);

	return last && !last->end ? last : NULL;
}

bool bndl__blocks_finish(bndl__document *document)
{
	const bndl__block *block = open_block(document);

	return !block || refuse(document, block->start, block->name, "has no end marker");
}

static bool begin_block(bndl__document *document, const bndl__block *begun)
{
	if (!bndl__blocks_finish(document))
		return false;

	bndl__block *block = bndl__clone(document->arena, begun, sizeof(*block));

	bndl__list_add(document->arena, &document->blocks, block);
	return !bndl__map_claim(document->arena, &document->blocks_by_name, begun->name, block) ||
	       refuse(document, begun->start, begun->name, "is there twice");
}

bool bndl__blocks_add_line(bndl__document *document, size_t start)
{
	marker found;

	if (!read_marker(document, start, &found))
		return true;

	const char *name =
		bndl__copy_bytes(document->arena, document->text + found.name, found.name_length);
	bndl__block *block = open_block(document);

	if (document->arena->failed)
		return false;
	if (found.begins)
		return begin_block(document, &(bndl__block){ name, start, found.next_line });
	if (!block || !bndl__equal(block->name, name))
		return refuse(document, start, name, "has no begin marker");
	block->lines_end = start;
	block->end = found.end;
	return true;
}

const bndl__block *bndl__block_named(bndl__document *document, const char *name)
{
	bndl__buffer spelled = bndl__buffer_new(document->arena);

	put_name(&spelled, name);

	const bndl__block *block = bndl__map_get(&document->blocks_by_name, spelled.data);

	bndl__buffer_free(&spelled);
	return block;
}

void bndl__put_lines(bndl__buffer *out, const char *text, size_t length, const char *line_end)
{
	for (size_t at = 0, next; at < length; at = next) {
		size_t end = next = bndl__next_line(text, length, at);

		while (end > at && (text[end - 1] == '\n' || text[end - 1] == '\r'))
			end--;
		bndl__put_bytes(out, text + at, end - at);
		bndl__put(out, line_end);
	}
}

void bndl__put_without_markers(bndl__buffer *out, const char *text, size_t length)
{
	size_t copied = 0;

	for (size_t at = 0; at < length; at = bndl__next_line(text, length, at)) {
		bndl__cursor line = { .text = text, .length = length, .at = at };
		marker found;

		if (!take_opener(&line, BNDL__MARKDOWN_BLOCK, &found))
			continue;
		bndl__put_bytes(out, text + copied, found.word - copied);
		bndl__put_char(out, ' ');
		copied = found.word;
	}
	bndl__put_bytes(out, text + copied, length - copied);
}

void bndl__put_paired_blocks(bndl__buffer *out, bndl__entry_form form, const char *text)
{
	const bndl__document lines = { .form = form, .text = text, .length = strlen(text) };
	const char *open = NULL;
	bool is_repeated = false;
	bndl__map seen = { 0 };

	for (size_t at = 0, next; at < lines.length; at = next) {
		marker found;
		bool is_marker = read_marker(&lines, at, &found);

		next = bndl__next_line(text, lines.length, at);
		if (is_marker && found.begins && !open) {
			open = bndl__copy_bytes(out->arena, text + found.name, found.name_length);
			is_repeated = bndl__map_claim(out->arena, &seen, open, open);
		}
		if (is_marker && !found.begins && open) {
			if (!is_repeated) {
				bndl__put_bytes(out, text + at, found.name - at);
				bndl__put(out, open);
				at = found.name + found.name_length;
				bndl__put_bytes(out, text + at, next - at);
			}
			open = NULL;
		} else if (!open || !is_repeated) {
			bndl__put_bytes(out, text + at, next - at);
		}
	}
}

size_t bndl__block_overhead(const char *name)
{
	size_t each =
		strlen(opener_of(BNDL__MARKDOWN_BLOCK)) + strlen(closer_of(BNDL__MARKDOWN_BLOCK));

	for (; *name; name++)
		each += strchr(PLAIN_NAME, *name) ? 1 : strlen("%XX");
	return 2 * each + strlen("\n\nbegin \nend ");
}

static bool parse_markdown(bndl__document *document)
{
	if (!bndl__check_no_nul(document->report, document->display_path, document->text,
				document->length))
		return false;
	for (size_t at = document->start; at < document->length;
	     at = bndl__next_line(document->text, document->length, at))
		if (!bndl__blocks_add_line(document, at))
			return false;
	return bndl__blocks_finish(document);
}

static bndl__entry_span locate_markdown(bndl__document *document, const bndl__entry_key *key)
{
	const bndl__block *block = bndl__block_named(document, key->name);

	return block ? (bndl__entry_span){ BNDL__ENTRY_PRESENT, block->lines_start,
					   block->lines_end } :
		       (bndl__entry_span){ BNDL__ENTRY_ABSENT };
}

const bndl__syntax bndl__markdown_syntax = { parse_markdown, locate_markdown, bndl__block_splice };

/* An edit of an entry that is there. */
typedef struct change {
	const bndl__edit *edit;
	const bndl__block *block; /* NULL for bare lines */
	size_t start;
	size_t end;
} change;

/* A block's lines come with their last line end, and bare lines without, which is how a saved value
 * tells which it was. */
static bool restores_bare_lines(const bndl__edit *edit)
{
	return edit->key.form == BNDL__TOML_BLOCK && edit->verbatim && *edit->value &&
	       !bndl__ends_with(edit->value, "\n");
}

static void put_value(const bndl__document *document, const bndl__edit *edit, bndl__buffer *out)
{
	if (edit->verbatim && bndl__ends_with(edit->value, "\n"))
		bndl__put(out, edit->value);
	else
		bndl__put_lines(out, edit->value, strlen(edit->value), document->line_end);
}

static void put_entry(const bndl__document *document, const bndl__edit *edit, bndl__buffer *out)
{
	if (restores_bare_lines(edit)) {
		bndl__put(out, edit->value);
		return;
	}
	bndl__put_marker(out, document->form, "begin", edit->key.name);
	bndl__put(out, document->line_end);
	put_value(document, edit, out);
	bndl__put_marker(out, document->form, "end", edit->key.name);
}

/* Takes line_end off the end of out, if it is there. */
static bool drop(bndl__buffer *out, const char *line_end)
{
	size_t length = strlen(line_end);
	bool found =
		out->length >= length && strcmp(out->data + out->length - length, line_end) == 0;

	if (found)
		bndl__buffer_resize(out, out->length - length);
	return found;
}

/* Drops the line ends that came with an entry, and returns where the text resumes. */
static size_t close_gap(const bndl__document *document, const change *removal, bndl__buffer *out)
{
	bndl__cursor rest = { .text = document->text,
			      .length = document->length,
			      .at = removal->end };
	bool first = out->length == document->start;
	/* Behind a block that was written with LF, a CR is the user's. */
	bool crlf = !removal->block || document->text[removal->block->lines_start - 2] == '\r';

	for (int i = 0; i < 2; i++) {
		if (first)
			bndl__take_line_end(&rest);
		else if (!crlf || !drop(out, "\r\n"))
			drop(out, "\n");
	}
	return rest.at;
}

static int compare_changes(const void *left, const void *right)
{
	const change *first = BNDL__ITEM(left);
	const change *second = BNDL__ITEM(right);

	return (first->start > second->start) - (first->start < second->start);
}

static void remove_outliers(bndl__arena *arena, bndl__list *changes, const bndl__entry_span *span)
{
	static const bndl__edit removal;

	BNDL__EACH (const bndl__toml_statement, outlier, &span->outliers) {
		const change found = { &removal, NULL, outlier->start, outlier->end };

		bndl__list_add(arena, changes, bndl__clone(arena, &found, sizeof(found)));
	}
}

/* Puts the text with the edits of what is there, and lists the edits that add an entry. */
static void put_changed(bndl__document *document, const bndl__list *edits, bndl__list *additions,
			bndl__buffer *out)
{
	bndl__list changes = { 0 };
	size_t at = 0;

	BNDL__EACH (const bndl__edit, edit, edits) {
		bndl__entry_span span = document->syntax->locate(document, &edit->key);
		change found = { edit, bndl__block_named(document, edit->key.name), span.start,
				 span.end };

		if (found.block && (!edit->value || restores_bare_lines(edit))) {
			found.start = found.block->start;
			found.end = found.block->end;
		}
		if (span.presence == BNDL__ENTRY_PRESENT)
			bndl__list_add(out->arena, &changes,
				       bndl__clone(out->arena, &found, sizeof(found)));
		else if (edit->value)
			bndl__list_add(out->arena, additions, edit);
		remove_outliers(out->arena, &changes, &span);
	}
	bndl__list_sort(&changes, compare_changes);
	BNDL__EACH (const change, next, &changes) {
		if (next->start < at)
			continue; /* a second edit of the same entry: the final check decides
				     whether both hold */
		bndl__put_bytes(out, document->text + at, next->start - at);
		at = next->end;
		if (!next->edit->value)
			at = close_gap(document, next, out);
		else if (next->block && !restores_bare_lines(next->edit))
			put_value(document, next->edit, out);
		else
			put_entry(document, next->edit, out);
	}
	bndl__put_bytes(out, document->text + at, document->length - at);
}

static void append(const bndl__document *document, const bndl__edit *edit, bndl__buffer *out)
{
	const char *final = "";

	if (out->length == document->start) {
		final = document->line_end;
	} else {
		if (drop(out, "\n"))
			final = drop(out, "\r") ? "\r\n" : "\n";
		bndl__put(out, document->line_end);
		bndl__put(out, document->line_end);
	}
	put_entry(document, edit, out);
	bndl__put(out, final);
}

static bool took_effect(bndl__document *after, const bndl__edit *edit)
{
	const char *value;

	if (!edit->value)
		return !bndl__block_named(after, edit->key.name);
	if (bndl__document_find(after, &edit->key, &value) != BNDL__ENTRY_PRESENT)
		return false;

	bndl__digest found = bndl__entry_digest(after->arena, after->form, value);
	bndl__digest wanted = bndl__entry_digest(after->arena, after->form, edit->value);

	return bndl__digest_equal(&found, &wanted);
}

bndl__rendered bndl__block_splice(bndl__document *document, bndl_report *scratch, bndl__buffer *out)
{
	bndl__list additions = { 0 };

	put_changed(document, &document->edits, &additions, out);
	BNDL__EACH (const bndl__edit, edit, &additions)
		append(document, edit, out);
	if (strspn(out->data, " \t\r\n") == out->length &&
	    (!document->exists || bndl__list_has_string(&document->pruned, "")))
		return BNDL__RENDERED_NOTHING;

	bndl__document *after = bndl__document_reopen(document, scratch, out);
	bool good = after;

	BNDL__EACH (const bndl__edit, edit, &document->edits)
		good = good && took_effect(after, edit);
	return good ? BNDL__RENDERED_TEXT : BNDL__RENDER_FAILED;
}

size_t bndl__document_size_without(bndl__document *document, const bndl__list *names)
{
	bndl__buffer rest = bndl__buffer_new(document->arena);
	bndl__list removals = { 0 };
	bndl__list additions = { 0 };

	BNDL__EACH (const char, name, names) {
		const bndl__edit removal = { { document->form, "", name } };

		bndl__list_add(document->arena, &removals,
			       bndl__clone(document->arena, &removal, sizeof(removal)));
	}
	put_changed(document, &removals, &additions, &rest);

	size_t size = rest.length;

	for (const char *at = rest.data; (at = strstr(at, "\r\n")); at++)
		size--;
	bndl__buffer_free(&rest);
	return size;
}
