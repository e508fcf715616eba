/* Rules for providers without rule files: one block for each bundle in a file that they all read.
 * Codex drops what lies past a limit, so rules that do not fit become files that the block lists.
 */
#include "render/writer.h"

#include "base/limits.h"
#include "base/str.h"
#include "format/lines.h"
#include "render/inert.h"
#include "render/scope.h"
#include "render/user_scope.h"

#include <string.h>

#define POINTER "\nFurther rules are in `%s/`. Read them before you start, and follow them.\n"

/* Room for a checkout with CRLF, if lines have at least 15 bytes on average. */
#define MARGIN (2 * BNDL__KIB)

typedef struct block_rule {
	const bndl_artifact *artifact;
	const char *heading; /* above its body, if that is in the block */
	const char *line;    /* in the list, if it is not */
	bool is_scoped;      /* it does not always apply */
	bool inlined;
} block_rule;

typedef struct rule_block {
	const bndl_bundle *bundle;
	bndl__list renderings;
	bndl__list rules;
	bndl__map known; /* the rules by name */
	bool lists;      /* there is room to name each rule that is a file */
} rule_block;

/* The blocks of one file. */
typedef struct rule_file {
	bndl__writer *writer;
	const bndl__provider *provider; /* any that reads it */
	const bndl__kind_spec *spec;
	bndl__list blocks;
	size_t room;
} rule_file;

/* A project's path as the block names it: in the user scope, where that file is put. */
static const char *path_in_block(const rule_file *file, const char *path)
{
	const char *placed = bndl__path_in_scope(
		file->writer->scratch, bndl__user_scope_of(file->writer), file->provider, path);

	return placed ? placed : path;
}

static int by_name(const void *left, const void *right)
{
	const block_rule *first = BNDL__ITEM(left);
	const block_rule *second = BNDL__ITEM(right);

	return strcmp(first->artifact->name, second->artifact->name);
}

/* The name as it stands in a heading: as code, if Markdown could take some of it for emphasis. */
static const char *heading_name(bndl__arena *arena, const char *name)
{
	for (const char *at = name; (at = strpbrk(at, "*_")); at++)
		if (*at == '*' || at == name || !bndl__is_alnum(at[-1]) || !bndl__is_alnum(at[1]))
			return bndl__concat(arena, "`", name, "`");
	return name;
}

static void add_rule(rule_file *file, rule_block *block, const bndl_artifact *artifact)
{
	bndl__arena *scratch = file->writer->scratch;

	if (bndl__map_claim(scratch, &block->known, artifact->name, artifact))
		return;

	const char *scope = bndl__scope_in_words(scratch, artifact);
	const char *path =
		bndl__artifact_destination(scratch, file->provider, BNDL_KIND_RULE, artifact->name);
	const block_rule added = {
		artifact,
		bndl__format(file->writer->arena, "\n" BNDL__RULE_HEADING "%s\n%s%s%s%s",
			     heading_name(scratch, artifact->name), *scope ? "\n" : "", scope,
			     *scope ? "\n" : "",
			     artifact->body_traits & BNDL__BODY_BLANK ? "" : "\n"),
		bndl__format(scratch, "- `%s`%s%s\n", path_in_block(file, path), *scope ? ": " : "",
			     scope),
		*scope != '\0',
	};

	bndl__list_add(scratch, &block->rules, bndl__clone(scratch, &added, sizeof(added)));
}

static bool is_for_block(bndl__arena *arena, const bndl__provider *provider,
			 const bndl_artifact *artifact)
{
	if (artifact->kind != BNDL_KIND_RULE)
		return false;

	const bndl__scope scope = bndl__scope_of(arena, artifact);

	return !bndl__rule_is_skill(provider, artifact, &scope);
}

/* A block holds the rules that any of its readers is to have, so that all want the same bytes. */
static void collect_blocks(rule_file *file)
{
	bndl__arena *scratch = file->writer->scratch;
	rule_block *last = NULL;

	BNDL__EACH (bndl__rendering, rendering, file->writer->renderings) {
		if (!bndl__equal(rendering->provider->kinds[BNDL_KIND_RULE].file, file->spec->file))
			continue;

		bool joined = false;

		BNDL__EACH (const bndl_artifact, artifact, &rendering->artifacts) {
			if (!is_for_block(scratch, rendering->provider, artifact))
				continue;
			if (!last || last->bundle != rendering->bundle)
				last = bndl__list_add_new(scratch, &file->blocks, sizeof(*last));
			if (!last)
				return;
			last->bundle = rendering->bundle;
			if (!joined)
				bndl__list_add(scratch, &last->renderings, rendering);
			joined = true;
			add_rule(file, last, artifact);
		}
	}
	BNDL__EACH (rule_block, each, &file->blocks)
		bndl__list_sort(&each->rules, by_name);
}

static size_t inline_size(const block_rule *rule)
{
	return strlen(rule->heading) + rule->artifact->body_length + 1;
}

static bool reserve(size_t *room, size_t size)
{
	if (size > *room)
		return false;
	*room -= size;
	return true;
}

static bool reserve_markers(rule_file *file, size_t pointer_size)
{
	size_t size = 0;

	BNDL__EACH (const rule_block, each, &file->blocks)
		size += bndl__block_overhead(each->bundle->identity.id) + strlen("\n") +
			pointer_size;
	if (reserve(&file->room, size))
		return true;
	file->room = 0;
	return false;
}

typedef enum rank { CRITICAL, LOCAL, UPSTREAM, LOCAL_SCOPED, ANY } rank;

static rank rank_of(const rule_block *block, const block_rule *rule)
{
	if (rule->artifact->safety_critical)
		return CRITICAL;
	if (bndl__is_upstream(&block->bundle->identity))
		return rule->is_scoped ? ANY : UPSTREAM;
	return rule->is_scoped ? LOCAL_SCOPED : LOCAL;
}

/* Puts into their blocks the rules that fit, of that rank or a more important one. True if all did.
 */
static bool inline_rules(rule_file *file, rank wanted)
{
	bool all = true;

	BNDL__EACH (rule_block, each, &file->blocks)
		BNDL__EACH (block_rule, candidate, &each->rules) {
			size_t freed = each->lists ? strlen(candidate->line) : 0;

			if (candidate->inlined || rank_of(each, candidate) > wanted)
				continue;
			file->room += freed;
			candidate->inlined = reserve(&file->room, inline_size(candidate));
			file->room -= candidate->inlined ? 0 : freed;
			all = all && candidate->inlined;
		}
	return all;
}

/* Decides which rules stand in their blocks. If not all fit, the room goes to safety-critical
 * rules, then to the lists of the others, then to rules that always apply, and last to scoped ones;
 * in each of these, local before upstream. */
static void divide_room(rule_file *file, size_t room)
{
	file->room = room;
	if (reserve_markers(file, 0) && inline_rules(file, ANY))
		return;
	BNDL__EACH (rule_block, each, &file->blocks)
		BNDL__EACH (block_rule, candidate, &each->rules)
			candidate->inlined = false;
	file->room = room;
	if (!reserve_markers(file, sizeof(POINTER "\n") +
					   strlen(path_in_block(file, file->spec->folder))))
		bndl__warn(file->writer->report, "instructions-too-long",
			   path_in_block(file, file->spec->file),
			   "no room is left for rules: Codex drops the text past 32 KiB")
			->hint = "shorten the text that is outside the bundles' blocks";
	inline_rules(file, CRITICAL);
	BNDL__EACH (rule_block, each, &file->blocks) {
		size_t size = 0;

		BNDL__EACH (const block_rule, candidate, &each->rules)
			size += candidate->inlined ? 0 : strlen(candidate->line);
		each->lists = reserve(&file->room, size);
	}
	for (rank next = LOCAL; next <= ANY; next++)
		inline_rules(file, next);
}

typedef struct body_style {
	bool ends_block;
	bool escapes_imports;
} body_style;

/* The body without blank lines around it, with LF whatever the source has. */
static void put_body(bndl__buffer *out, const char *body, size_t length, const void *data)
{
	const body_style style = data ? *(const body_style *)data : (body_style){ 0 };
	bndl__buffer folded = bndl__buffer_new(out->arena);
	bndl__buffer escaped = bndl__buffer_new(out->arena);
	const bndl__buffer *text = style.escapes_imports ? &escaped : &folded;

	while (length && bndl__is_space(body[length - 1]))
		length--;

	size_t start = bndl__blank_lines_length(body, length);

	bndl__put_folded(&folded, body + start, length - start);
	if (style.escapes_imports)
		bndl__put_without_imports(&escaped, folded.data, folded.length);
	bndl__put_without_markers(out, text->data, text->length);
	bndl__buffer_free(&folded);
	bndl__buffer_free(&escaped);
	bndl__put(out, length ? "\n" : "");
	bndl__put(out, style.ends_block ? "\n" : "");
}

/* What the block says of the rules that are not in it, or NULL. */
static const char *ending_of(rule_file *file, const rule_block *block)
{
	bndl__buffer *text = &file->writer->head;

	BNDL__EACH (const block_rule, each, &block->rules) {
		if (!each->inlined && !text->length) {
			bndl__put_format(text, POINTER, path_in_block(file, file->spec->folder));
			bndl__put(text, block->lists ? "\n" : "");
		}
		if (!each->inlined && block->lists)
			bndl__put(text, each->line);
	}
	bndl__put(text, text->length ? "\n" : "");
	return bndl__take_head(file->writer);
}

/* A blank line stands next to each marker, as formatters such as Prettier would put one there. */
static bndl__recipe content_of(rule_file *file, const rule_block *block)
{
	bndl__recipe content = { .text = ending_of(file, block) };

	for (size_t i = block->rules.count; i; i--) {
		const block_rule *each = block->rules.items[i - 1];
		const body_style style = { !content.text, file->spec->imports_files };

		if (each->inlined)
			content = (bndl__recipe){
				.text = each->heading,
				.file = each->artifact->file,
				.offset = each->artifact->frontmatter.body_offset,
				.filter = put_body,
				.filter_data =
					bndl__clone(file->writer->arena, &style, sizeof(style)),
				.next = content.text ? bndl__clone(file->writer->arena, &content,
								   sizeof(content)) :
						       NULL,
			};
	}
	return content;
}

static void emit_rule(bndl__writer *writer, const block_rule *rule)
{
	const bndl_artifact *artifact = rule->artifact;
	bndl__recipe text = bndl__rule_as_text(writer, artifact);

	if (rule->inlined)
		return;

	const bndl__output output = {
		.path = bndl__artifact_destination(writer->arena, writer->provider, BNDL_KIND_RULE,
						   artifact->name),
		.part = BNDL__PART_RULES,
		.source = artifact->file->path,
		.content = text,
	};

	bndl__emit(writer, &output);
	if (artifact->safety_critical)
		bndl__weaken(writer, artifact,
			     "safety-critical, but there is only room to point to it");
	else
		bndl__lose(writer, artifact,
			   "past the size limit, so a file that the block points to");
}

static void emit_block(rule_file *file, const rule_block *block)
{
	bndl__writer *writer = file->writer;
	const bndl__output output = {
		.path = file->spec->file,
		.entry = { BNDL__MARKDOWN_BLOCK, "", block->bundle->identity.id },
		.part = BNDL__PART_RULES,
		.content = content_of(file, block),
	};

	BNDL__EACH (bndl__rendering, rendering, &block->renderings) {
		writer->rendering = rendering;
		writer->provider = rendering->provider;
		bndl__emit(writer, &output);
		BNDL__EACH (const block_rule, each, &block->rules)
			emit_rule(writer, each);
	}
}

static void render_rule_file(bndl__writer *writer, const bndl__provider *provider)
{
	const bndl__project_facts *facts = writer->facts;
	rule_file file = { writer, provider, &provider->kinds[BNDL_KIND_RULE] };
	size_t room = file.spec->body_limit;

	collect_blocks(&file);
	if (!file.blocks.count)
		return;
	if (!room)
		room = SIZE_MAX;
	else if (!reserve(&room, MARGIN + facts->foreign_size(facts->data, file.spec->file)))
		room = 0;
	divide_room(&file, room);
	BNDL__EACH (const rule_block, each, &file.blocks)
		emit_block(&file, each);
}

void bndl__render_rule_blocks(bndl__writer *writer)
{
	bndl__list done = { 0 };

	for (size_t i = 0; i < bndl__provider_count && !writer->scratch->failed; i++) {
		const char *file = bndl__providers[i].kinds[BNDL_KIND_RULE].file;

		if (file && !bndl__list_has_string(&done, file))
			render_rule_file(writer, &bndl__providers[i]);
		bndl__list_add(writer->scratch, &done, file);
	}
}
