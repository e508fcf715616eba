/* Carrying edits of text back: of an artifact in any provider's form, of a file that goes with one,
 * and of a block of rules. An output and its edited version are both read into the form of the
 * sources, and only what differs between the two is changed in the source.
 */
#include "base/path.h"
#include "base/str.h"
#include "format/lines.h"
#include "format/yaml/splice.h"
#include "format/yaml/words.h"
#include "ops/import/secrets.h"
#include "ops/save/save.h"
#include "plan/step.h"
#include "provider/reader.h"
#include "render/scope.h"
#include "source/load.h"

#include <string.h>

static bndl__form form_of(bndl__arena *arena, const bndl__edit *edit)
{
	const bndl_artifact *artifact = edit->output->artifact;
	const bndl__native_path place = bndl__identify_output(
		arena, edit->provider,
		bndl__project_path(edit->step->session, edit->provider, edit->path));
	bndl_kind kind = artifact ? artifact->kind : BNDL_KIND_RULE;

	if (!place.form.provider || edit->output->entry.form)
		return (bndl__form){ edit->provider, kind, &edit->provider->kinds[kind], false };
	return (bndl__form){ edit->provider, kind, place.form.spec, place.form.is_old };
}

static bool read_output(bndl_report *report, const bndl__edit *edit, const char *text,
			bndl__neutral *neutral)
{
	const bndl__form form = form_of(&report->arena, edit);

	return bndl__read_form(report, &form, edit->path, text, strlen(text), neutral);
}

static bool differs(const bndl__neutral *one, const bndl__neutral *other, const char *key)
{
	return !bndl__same_yaml(bndl__yaml_get(&one->frontmatter, key),
				bndl__yaml_get(&other->frontmatter, key));
}

/* The keys that the edit adds, changes or removes. */
static bndl__list changed_keys(bndl__arena *arena, const bndl__neutral *written,
			       const bndl__neutral *edited)
{
	bndl__list keys = { 0 };

	BNDL__EACH (const bndl__yaml, member, &edited->frontmatter.children)
		if (differs(written, edited, member->key))
			bndl__list_add(arena, &keys, member->key);
	BNDL__EACH (const bndl__yaml, member, &written->frontmatter.children)
		if (!bndl__yaml_get(&edited->frontmatter, member->key))
			bndl__list_add(arena, &keys, member->key);
	return keys;
}

/* Whether the key's value is a set of words, of which a provider may see only some. */
static bool is_set(const char *key)
{
	static const char *const keys[] = { "tools", "disallowedTools", "allowed-tools", "paths",
					    NULL };

	return bndl__index_of(keys, key) >= 0;
}

/* The first string of the list that the other lacks, or NULL. */
static const char *first_missing(const bndl__list *strings, const bndl__list *from)
{
	BNDL__EACH (const char, string, strings)
		if (!bndl__list_has_string(from, string))
			return string;
	return NULL;
}

static bndl__yaml *new_string(bndl__arena *arena, const char *text)
{
	return bndl__clone(arena, &(bndl__yaml){ BNDL__YAML_STRING, .text = text },
			   sizeof(bndl__yaml));
}

/* The source's words, less those that the edit removes, and with those that it adds in their
 * places. So a tool that the provider has no name for stays, and one that is limited by a pattern
 * is not widened. */
static const bndl__yaml *merge_set(bndl__arena *arena, const bndl__yaml *source,
				   const bndl__yaml *written, const bndl__yaml *edited)
{
	const bndl__list own = bndl__yaml_words(arena, source, ",");
	const bndl__list before = bndl__yaml_words(arena, written, ",");
	const bndl__list after = bndl__yaml_words(arena, edited, ",");
	bndl__yaml merged = { BNDL__YAML_LIST };
	bndl__list words = { 0 };
	bndl__list added = { 0 };
	size_t placed = 0;

	/* A provider sees every glob, though with its braces expanded. */
	if (bndl__equal(source->key, "paths") && first_missing(&before, &own) &&
	    first_missing(&before, &after))
		return edited;
	BNDL__EACH (const char, word, &after)
		if (!bndl__list_has_string(&before, word) && !bndl__list_has_string(&own, word))
			bndl__list_add_unique(arena, &added, word);
	BNDL__EACH (const char, word, &own) {
		const char *name = bndl__copy_bytes(arena, word, strcspn(word, "("));
		const char *seen = bndl__list_has_string(&before, word) ? word : name;

		if (!bndl__list_has_string(&before, seen) || bndl__list_has_string(&after, seen))
			bndl__list_add(arena, &words, word);
		else
			bndl__list_add(arena, &words, bndl__list_at(&added, placed++));
	}
	while (placed < added.count)
		bndl__list_add(arena, &words, added.items[placed++]);
	if (source->type == BNDL__YAML_STRING && words.count)
		return new_string(arena, bndl__join(arena, &words, ", "));
	BNDL__EACH (const char, word, &words)
		bndl__list_add(arena, &merged.children, new_string(arena, word));
	return bndl__clone(arena, &merged, sizeof(merged));
}

static const char *edit_key(bndl__arena *arena, const char *source, const char *key,
			    const bndl__neutral *written, const bndl__neutral *edited)
{
	const bndl__frontmatter head =
		bndl__frontmatter_read(arena, source, strlen(source), BNDL__READ_LENIENTLY);
	const bndl__yaml *own = bndl__yaml_get(&head.root, key);
	const bndl__yaml *before = bndl__yaml_get(&written->frontmatter, key);
	const bndl__yaml *after = bndl__yaml_get(&edited->frontmatter, key);

	if (own && own->type != BNDL__YAML_MAP && before && after && is_set(key))
		after = merge_set(arena, own, before, after);
	return bndl__splice_frontmatter(arena, source, key, after);
}

/* A source may say when a rule applies in another provider's keys, which would contradict the new
 * ones. */
static const char *drop_old_scope(bndl__arena *arena, const char *source,
				  const bndl__neutral *edited)
{
	for (const char *const *key = bndl__scope_keys; *key; key++)
		if (!bndl__yaml_get(&edited->frontmatter, *key))
			source = bndl__splice_frontmatter(arena, source, *key, NULL);
	return source;
}

static bool is_in_provider_form(bndl__arena *arena, const char *path)
{
	const bndl__provider *provider =
		bndl__path_below(BNDL__NATIVE_FOLDER, path) ?
			bndl__identify_native_source(arena, path).form.provider :
			bndl__identify_by_suffix(arena, bndl__path_name(path)).form.provider;

	return provider && provider != BNDL__CLAUDE;
}

/* Whether the file has references, and its edit goes to another bundle, where only their deployed
 * form leads anywhere. */
static bool keeps_deployed_references(const bndl__saver *saver, const bndl__edit *edit,
				      const char *path)
{
	for (const bndl__recipe *piece = &edit->output->content; piece; piece = piece->next)
		if (piece->file && bndl__equal(piece->file->path, path))
			return saver->into && piece->file->has_references;
	return false;
}

/* The source's text with the edit, or NULL after an error. */
static const char *edit_markdown(bndl__saver *saver, const bndl__edit *edit, const char *path,
				 const char *source, const char *const texts[2])
{
	bndl__arena *arena = &saver->report->arena;
	bndl__neutral written;
	bndl__neutral edited;

	if (!read_output(saver->report, edit, texts[0], &written) ||
	    !read_output(saver->report, edit, texts[1], &edited))
		return NULL;

	const bndl__list keys = changed_keys(arena, &written, &edited);
	const char *own = first_missing(&edited.dropped_keys, &written.dropped_keys);

	own = own ? own : first_missing(&edited.dropped_tools, &written.dropped_tools);
	if (own) {
		bndl__refuse_edit(saver, edit,
				  bndl__format(arena, "\"%s\" means something to %s alone", own,
					       edit->provider->title));
		return NULL;
	}
	if (bndl__ends_with(path, ".toml")) {
		bndl__refuse_edit(saver, edit, "the source is in another provider's form");
		return NULL;
	}
	BNDL__EACH (const char, key, &keys) {
		if (is_in_provider_form(arena, path) && !bndl__equal(key, "description")) {
			bndl__refuse_edit(
				saver, edit,
				bndl__format(arena,
					     "the source says \"%s\" in another provider's form",
					     key));
			return NULL;
		}
		if (form_of(arena, edit).kind == BNDL_KIND_RULE &&
		    bndl__index_of(bndl__scope_keys, key) >= 0)
			source = drop_old_scope(arena, source, &edited);
		source = edit_key(arena, source, key, &written, &edited);
	}

	size_t head = bndl__frontmatter_read(arena, source, strlen(source), BNDL__READ_LENIENTLY)
			      .body_offset;
	bndl__buffer out = bndl__buffer_new(arena);

	bndl__put_bytes(&out, source, head);
	if (keeps_deployed_references(saver, edit, path))
		bndl__put(&out, edited.body);
	else
		bndl__put_with_edit(&out, source + head, written.body, edited.body);
	return bndl__buffer_keep(&out);
}

static bool says_the_same(bndl__arena *arena, const bndl__neutral *one, const bndl__neutral *other,
			  const char *key)
{
	const bndl__yaml *a = bndl__yaml_get(&one->frontmatter, key);
	const bndl__yaml *b = bndl__yaml_get(&other->frontmatter, key);

	if (!a || !b || !is_set(key))
		return !differs(one, other, key);

	const bndl__list words = bndl__yaml_words(arena, a, ",");
	const bndl__list other_words = bndl__yaml_words(arena, b, ",");

	return !first_missing(&words, &other_words) && !first_missing(&other_words, &words);
}

static const char *find_loss_in_text(bndl_report *report, const bndl__edit *edit, const char *now)
{
	return bndl__same_lines(&report->arena, bndl__past_bom(edit->edited), bndl__past_bom(now)) ?
		       NULL :
		       "the text";
}

/* An output has blank lines above its text or not, as its source has frontmatter or not. */
static const char *text_of(const bndl__neutral *neutral)
{
	return neutral->body + bndl__blank_lines_length(neutral->body, neutral->body_length);
}

static const char *find_loss_in_artifact(bndl_report *report, const bndl__edit *edit,
					 const char *now)
{
	bndl__arena *arena = &report->arena;
	bndl__neutral written;
	bndl__neutral edited;
	bndl__neutral result;

	if (!find_loss_in_text(report, edit, now) ||
	    !read_output(report, edit, edit->written, &written) ||
	    !read_output(report, edit, edit->edited, &edited) ||
	    !read_output(report, edit, now, &result))
		return NULL;

	const bndl__list keys = changed_keys(arena, &written, &edited);

	BNDL__EACH (const char, key, &keys)
		if (!says_the_same(arena, &edited, &result, key))
			return bndl__format(arena, "\"%s\"", key);
	if (bndl__same_lines(arena, written.body, edited.body) ||
	    bndl__same_lines(arena, text_of(&edited), text_of(&result)))
		return NULL;
	return "the text";
}

/* Whether the output is the artifact's own file, and not one that goes with it. */
static bool is_main_file(const bndl__output *output)
{
	if (output->artifact && output->artifact->kind == BNDL_KIND_SKILL)
		return bndl__equal(bndl__path_name(output->source), BNDL__SKILL_NAME) &&
		       bndl__equal(bndl__path_name(output->path), BNDL__SKILL_NAME);
	if (output->artifact)
		return output->artifact->kind < BNDL__MARKDOWN_KINDS && output->content.file;
	return bndl__equal(output->part, BNDL__PART_RULES);
}

static const bndl_artifact *artifact_at(const bndl_bundle *bundle, const char *path)
{
	BNDL__EACH (const bndl_artifact, artifact, &bundle->artifacts)
		if (bndl__equal(artifact->file->path, path))
			return artifact;
	return NULL;
}

static const char *edit_plain_text(bndl__arena *arena, const char *source, const bndl__edit *edit)
{
	bndl__buffer out = bndl__buffer_new(arena);

	bndl__put_bytes(&out, source, bndl__bom_length(source, strlen(source)));
	bndl__put_with_edit(&out, bndl__past_bom(source), bndl__past_bom(edit->written),
			    bndl__past_bom(edit->edited));
	return bndl__buffer_keep(&out);
}

/* The source file as it stands, or NULL after an error. */
static const bndl__source_file *read_source(bndl__saver *saver, const bndl__edit *edit,
					    const char *path)
{
	const bndl__source_file *source = bndl__open_source(saver, edit->bundle->source, path);

	if (source && !source->before)
		bndl__fail_stale(saver->report, source->node->path);
	return source && source->before ? source : NULL;
}

/* A secret that the new text of a file has, and its present one lacks; or NULL. */
static const char *added_secret(bndl__arena *arena, const bndl__source_file *file, const char *text,
				size_t length)
{
	const char *name = bndl__path_name(file->node->path);
	const char *present = file->text ? file->text : "";
	const bndl__frontmatter before =
		bndl__frontmatter_read(arena, present, strlen(present), BNDL__READ_LENIENTLY);
	const bndl__frontmatter after =
		bndl__frontmatter_read(arena, text, length, BNDL__READ_LENIENTLY);
	const char *secret =
		bndl__secret_in_file("", present) ? NULL : bndl__secret_in_file(name, text);

	BNDL__EACH (const bndl__yaml, member, &after.root.children)
		if (!secret && !bndl__same_yaml(member, bndl__yaml_get(&before.root, member->key)))
			secret = bndl__secret_in_yaml(arena, member);
	return secret;
}

static void store(bndl__saver *saver, const bndl__edit *edit, const char *path, const char *text,
		  size_t length)
{
	const bndl_artifact *artifact = edit->output->artifact ?
						edit->output->artifact :
						artifact_at(edit->bundle->source, path);
	bndl__source_file *file = bndl__source_for_edit(saver, edit, artifact, path);

	if (file && bndl__may_carry(saver, edit, file,
				    added_secret(&saver->report->arena, file, text, length)))
		bndl__set_source(saver, file, edit, text, length);
}

void bndl__save_file(bndl__saver *saver, bndl__edit *edit)
{
	const char *path = edit->output->source;
	const bndl__source_file *source = read_source(saver, edit, path);
	const char *text;

	if (!source)
		return;

	bool is_binary = strlen(edit->edited) < edit->edited_length ||
			 strlen(source->before) < source->before_length;

	if (is_binary && edit->written_length == source->before_length &&
	    memcmp(edit->written, source->before, edit->written_length) == 0) {
		store(saver, edit, path, edit->edited, edit->edited_length);
		return;
	}
	if (is_binary) {
		bndl__refuse_edit(saver, edit, "it is not UTF-8 text any more");
		return;
	}

	bool is_copy = bndl__equal(bndl__past_bom(edit->written), bndl__past_bom(source->before));

	edit->find_loss = is_main_file(edit->output) ? find_loss_in_artifact : find_loss_in_text;
	if (!is_main_file(edit->output) && keeps_deployed_references(saver, edit, path))
		text = edit->edited;
	else if (is_copy || !is_main_file(edit->output))
		text = edit_plain_text(&saver->report->arena, source->before, edit);
	else
		text = edit_markdown(saver, edit, path, source->before,
				     (const char *const[]){ edit->written, edit->edited });
	if (bndl__equal(text, source->before))
		bndl__refuse_edit(saver, edit, "the edit changes nothing that its source says");
	else if (text)
		store(saver, edit, path, text, strlen(text));
}

/* A block of rules as it was written and as it is now, each cut at the headings that we wrote. */
typedef struct block_sides {
	bndl__lines lines[2];
	const size_t *match; /* from the first to the second */
} block_sides;

/* Gives the texts of a run of written lines, and of what stands in its place now. The run follows a
 * line that has a match, or starts the block, and so does the line at its end. */
static void cut_section(bndl__arena *arena, const block_sides *block, size_t first, size_t end,
			const char *texts[2])
{
	const bndl__lines written = bndl__trim_lines(&block->lines[0], first, end);
	const bndl__lines edited = bndl__trim_lines(
		&block->lines[1], first ? block->match[first - 1] + 1 : 0,
		end < block->lines[0].count ? block->match[end] : block->lines[1].count);

	texts[0] = bndl__join_lines(arena, &written);
	texts[1] = bndl__join_lines(arena, &edited);
}

/* Adds the index of the first line of each piece of the block that is not blank: a rule's heading,
 * or the start of the list of further rules. False if the edit has touched one of those lines. */
static bool find_headings(bndl__saver *saver, const bndl__edit *edit, const block_sides *block,
			  size_t *headings)
{
	bndl__buffer text = bndl__buffer_new(&saver->report->arena);
	size_t line = 0;
	bool are_intact = true;

	for (const bndl__recipe *piece = &edit->output->content; piece && are_intact;
	     piece = piece->next) {
		bndl__recipe alone = *piece;

		alone.next = NULL;
		bndl__buffer_resize(&text, 0);
		*headings = line + (piece->text ? strspn(piece->text, "\n") : 0);
		are_intact = bndl__assemble(saver->report, &alone, &text) &&
			     *headings < block->lines[0].count &&
			     block->match[*headings] != BNDL__NO_LINE;
		for (const char *at = text.data; (at = strchr(at, '\n')); at++)
			line++;
		headings++;
	}
	*headings = block->lines[0].count;
	bndl__buffer_free(&text);
	return are_intact;
}

static void save_rule(bndl__saver *saver, const bndl__edit *edit, const char *path,
		      const char *const texts[2])
{
	const bndl__source_file *source = read_source(saver, edit, path);
	const char *text = source ? edit_markdown(saver, edit, path, source->before, texts) : NULL;

	if (text)
		store(saver, edit, path, text, strlen(text));
}

void bndl__save_block(bndl__saver *saver, bndl__edit *edit)
{
	bndl__arena *arena = &saver->report->arena;
	block_sides block = { { bndl__split_lines(arena, edit->written),
				bndl__split_lines(arena, edit->edited) } };
	size_t count = 0;
	size_t saved = 0;
	const char *texts[2];

	for (const bndl__recipe *piece = &edit->output->content; piece; piece = piece->next)
		count++;

	size_t *headings = bndl__alloc_array(arena, count + 1, sizeof(*headings));

	block.match = bndl__match_lines(arena, &block.lines[0], &block.lines[1]);
	if (!headings || !block.match || arena->failed)
		return;

	bool is_inside = find_headings(saver, edit, &block, headings);

	if (is_inside) {
		cut_section(arena, &block, 0, *headings, texts);
		is_inside = !*texts[1];
	}
	for (const bndl__recipe *piece = &edit->output->content; piece && is_inside;
	     piece = piece->next, headings++) {
		cut_section(arena, &block, headings[0] + 1, headings[1], texts);
		if (bndl__same_lines(arena, texts[0], texts[1]))
			continue;
		is_inside = piece->file != NULL;
		if (piece->file)
			save_rule(saver, edit, piece->file->path, texts);
		saved++;
	}
	if (!is_inside || !saved)
		bndl__refuse_edit(saver, edit,
				  "the edit is in a heading, or in other text that is generated");
}
