#include "format/splice/document.h"

#include "base/limits.h"
#include "base/str.h"
#include "format/lines.h"
#include "format/splice/block.h"
#include "format/splice/json_entry.h"
#include "format/text_file.h"
#include "format/toml/scan.h"

#include <string.h>

static const bndl__syntax *syntax_of(bndl__entry_form form)
{
	if (form == BNDL__MARKDOWN_BLOCK || form == BNDL__IGNORE_BLOCK)
		return &bndl__markdown_syntax;
	return form == BNDL__TOML_BLOCK ? &bndl__toml_syntax : &bndl__json_syntax;
}

bndl__document *bndl__document_open(bndl_report *report, const char *display_path,
				    bndl__entry_form form, const char *text, size_t length)
{
	bndl__document *document = bndl__alloc(&report->arena, sizeof(*document));

	if (!document)
		return NULL;
	*document = (bndl__document){
		.report = report,
		.arena = &report->arena,
		.display_path = display_path,
		.form = form,
		.syntax = syntax_of(form),
		.text = text ? text : "",
		.length = text ? length : 0,
		.exists = text != NULL,
	};
	document->start = bndl__bom_length(document->text, document->length);
	document->line_end = bndl__line_end_in(document->text, document->length);
	if (!bndl__check_text(report, display_path, document->text, document->length,
			      BNDL__MAX_JSON_SIZE))
		return NULL;
	return document->syntax->parse(document) && !report->arena.failed ? document : NULL;
}

bndl__document *bndl__document_reopen(const bndl__document *document, bndl_report *scratch,
				      const bndl__buffer *rendered)
{
	return bndl__document_open(scratch, document->display_path, document->form, rendered->data,
				   rendered->length);
}

/* Keys come from receipts too, so one of another syntax must do no harm. */
static bndl__entry_span locate(bndl__document *document, const bndl__entry_key *key)
{
	if (syntax_of(key->form) == document->syntax)
		return document->syntax->locate(document, key);
	return (bndl__entry_span){ BNDL__ENTRY_OBSTRUCTED,
				   .obstacle = "the file has another syntax",
				   .hint = "correct the receipt that names it" };
}

static const char *value_at(const bndl__document *document, const bndl__entry_span *span)
{
	const char *text = document->text;

	if (span->value)
		return span->value;
	if (!span->outliers.count)
		return bndl__copy_bytes(document->arena, text + span->start,
					span->end - span->start);

	bndl__buffer value = bndl__buffer_new(document->arena);

	bndl__put_bytes(&value, text + span->start, span->end - span->start);
	BNDL__EACH (const bndl__toml_statement, outlier, &span->outliers) {
		bndl__put_bytes(&value, text + outlier->start, outlier->end - outlier->start);
		bndl__put(&value, document->line_end);
	}
	return bndl__buffer_keep(&value);
}

bndl__presence bndl__document_find(bndl__document *document, const bndl__entry_key *key,
				   const char **value)
{
	bndl__entry_span span = locate(document, key);

	if (value && span.presence == BNDL__ENTRY_PRESENT)
		*value = value_at(document, &span);
	return span.presence;
}

void bndl__document_explain(bndl__document *document, const bndl__entry_key *key)
{
	bndl__entry_span span = locate(document, key);

	if (span.presence != BNDL__ENTRY_OBSTRUCTED)
		return;

	bndl_diagnostic *error = bndl__error(
		document->report, BNDL_INVALID, "entry-obstructed", document->display_path,
		"cannot change the entry \"%s\": %s", key->name, span.obstacle);

	error->position = bndl__position_of(document->text, span.start);
	error->hint = span.hint;
}

static void put_trimmed_lines(bndl__buffer *out, const char *value)
{
	const char *start = value + bndl__blank_lines_length(value, strlen(value));

	bndl__put_lines(out, start, strlen(start), "\n");
	while (out->length > 1 && strcmp(out->data + out->length - 2, "\n\n") == 0)
		bndl__buffer_resize(out, out->length - 1);
}

bndl__digest bndl__entry_digest(bndl__arena *arena, bndl__entry_form form, const char *value)
{
	bndl__arena scratch = { 0 };
	bndl__buffer plain = bndl__buffer_new(&scratch);

	if (syntax_of(form) == &bndl__json_syntax)
		bndl__put_canonical_json(&plain, value, strlen(value));
	else if (form == BNDL__MARKDOWN_BLOCK)
		put_trimmed_lines(&plain, value);
	else
		bndl__put_lines(&plain, value, strlen(value), "\n");

	bndl__digest digest = bndl__digest_of(BNDL__HASH_EXACT, plain.data, plain.length);

	bndl__buffer_free(&plain);
	bndl__scratch_free(&scratch, arena);
	return digest;
}

/* No string holds a line end, so indents are only layout. */
static bool have_same_lines(const char *one, const char *other)
{
	while (*one) {
		size_t length = strcspn(one, "\r\n");

		if (length != strcspn(other, "\r\n") || memcmp(one, other, length) != 0)
			return false;
		one += length + strspn(one + length, " \t\r\n");
		other += length + strspn(other + length, " \t\r\n");
	}
	return !*other;
}

bool bndl__same_json(bndl__arena *arena, const char *one, const char *other)
{
	if (have_same_lines(one, other))
		return true;

	const bndl__digest digests[] = { bndl__entry_digest(arena, BNDL__JSON_MEMBER, one),
					 bndl__entry_digest(arena, BNDL__JSON_MEMBER, other) };

	return bndl__digest_equal(&digests[0], &digests[1]);
}

static void add_edit(bndl__document *document, const bndl__entry_key *key, const char *value,
		     bool verbatim)
{
	const char *id = bndl__format(document->arena, "%d %u %zu %s%s", (int)key->form,
				      key->ordinal, strlen(key->name), key->name, key->container);
	bndl__edit *edit = bndl__map_get(&document->edits_by_key, id);

	if (!edit)
		edit = bndl__list_add_new(document->arena, &document->edits, sizeof(*edit));
	if (edit) {
		*edit = (bndl__edit){ *key, value, verbatim };
		bndl__map_put(document->arena, &document->edits_by_key, id, edit);
	}
}

void bndl__document_set(bndl__document *document, const bndl__entry_key *key, const char *value)
{
	add_edit(document, key, value, false);
}

void bndl__document_restore(bndl__document *document, const bndl__entry_key *key, const char *value)
{
	add_edit(document, key, value, true);
}

void bndl__document_remove(bndl__document *document, const bndl__entry_key *key)
{
	add_edit(document, key, NULL, false);
}

bool bndl__document_has(bndl__document *document, const char *container)
{
	if (!*container || document->syntax != &bndl__json_syntax)
		return document->exists;
	return bndl__json_container(document, container);
}

static bool has_piece(const bndl__document *document, const char *separators, const char *piece)
{
	const char *text = bndl__copy_bytes(document->arena, document->text + document->start,
					    document->length - document->start);
	const bndl__list pieces = bndl__split(document->arena, text, separators);

	return bndl__list_has_string(&pieces, piece);
}

bool bndl__document_has_line(const bndl__document *document, const char *line)
{
	return has_piece(document, "\n", line);
}

bool bndl__document_has_word(const bndl__document *document, const char *word)
{
	return has_piece(document, " \t\n", word);
}

void bndl__document_prune(bndl__document *document, const char *container)
{
	bndl__list_add(document->arena, &document->pruned, bndl__copy(document->arena, container));
}

void bndl__document_reset(bndl__document *document)
{
	document->edits = document->pruned = (bndl__list){ 0 };
	document->edits_by_key = (bndl__map){ 0 };
}

static void report_failure(bndl__document *document, const bndl_report *scratch)
{
	const bndl_diagnostic *cause = bndl__list_at(&scratch->diagnostics, 0);

	bndl__error(document->report, cause ? cause->status : BNDL_INVALID, "splice-failed",
		    document->display_path, "left alone, as the edited file would be wrong: %s",
		    cause ? cause->message : "an entry would not read back as it was written")
		->hint = "check what the bundle adds to this file against what the file holds";
}

/* Reports what obstructs the edits, once for a run of them. False if nothing does. */
static bool report_obstacles(bndl__document *document)
{
	bndl__entry_span last = { BNDL__ENTRY_ABSENT };

	BNDL__EACH (const bndl__edit, edit, &document->edits) {
		bndl__entry_span span = locate(document, &edit->key);

		if (span.obstacle && (!last.obstacle || span.start != last.start)) {
			bndl__document_explain(document, &edit->key);
			last = span;
		}
	}
	return last.obstacle;
}

bndl__rendered bndl__document_render(bndl__document *document, bndl__buffer *out)
{
	if (report_obstacles(document) || document->arena->failed)
		return BNDL__RENDER_FAILED;

	bndl_report scratch = { 0 };
	bndl__buffer text = bndl__buffer_new(&scratch.arena);
	bndl__rendered rendered = document->syntax->render(document, &scratch, &text);

	if (rendered == BNDL__RENDERED_TEXT)
		bndl__buffer_move(out, &text);
	document->arena->failed |= scratch.arena.failed || out->arena->failed;
	if (rendered == BNDL__RENDER_FAILED && !document->arena->failed)
		report_failure(document, &scratch);
	bndl__buffer_free(&text);
	bndl__arena_free(&scratch.arena);
	return document->arena->failed ? BNDL__RENDER_FAILED : rendered;
}
