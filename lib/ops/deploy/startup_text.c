/* How much text a provider loads at every start: its instruction files, the rules that always
 * apply, and the names and descriptions by which its model chooses skills and agents. It also loads
 * what was written for another provider in a place that it reads, so one text may count twice.
 */
#include "base/limits.h"
#include "base/path.h"
#include "base/str.h"
#include "format/text_file.h"
#include "ops/deploy/overview.h"
#include "plan/step.h"
#include "render/scope.h"
#include "source/load.h"

#include <string.h>

typedef struct tally {
	bndl__session *session;
	bndl__arena *arena;
	const bndl__provider *provider;
	bndl__startup_text text;
	bndl__map counted[BNDL__KIND_COUNT]; /* the names of artifacts */
	bndl__map instructions; /* the paths of the instruction files that were counted */
} tally;

static bool lies_in(const tally *self, const char *place, const char *path)
{
	place = bndl__session_path(self->session, self->provider, place);
	return place && bndl__path_below(place, path);
}

static bool is_also_read(const tally *self, const char *path)
{
	for (const char *const *place = self->provider->also_reads; place && *place; place++)
		if (lies_in(self, *place, path))
			return true;
	return false;
}

static void count(tally *self, const bndl_artifact *artifact, uint64_t bytes)
{
	self->text.bytes += bytes;
	if (bndl__map_claim(self->arena, &self->counted[artifact->kind], artifact->name, self))
		self->text.repeated += bytes;
}

/* A rule that a provider gets as a skill is loaded as a skill is. */
static void count_artifact(tally *self, const bndl_artifact *artifact, const char *path)
{
	bool is_skill = bndl__equal(bndl__path_name(path), BNDL__SKILL_NAME);
	bool is_offered = artifact->kind == BNDL_KIND_AGENT || artifact->kind == BNDL_KIND_SKILL;

	if (artifact->kind == BNDL_KIND_RULE) {
		bndl__scope_mode mode = bndl__scope_of(self->arena, artifact).mode;
		bool is_plain_text = self->provider->kinds[BNDL_KIND_RULE].layout == BNDL__AS_TEXT;

		if (!is_skill && (mode == BNDL__ALWAYS || is_plain_text)) {
			count(self, artifact, artifact->body_length);
			return;
		}
		is_offered = mode == BNDL__ON_REQUEST;
	}
	if (is_offered && !bndl__limits_of(artifact).keys[BNDL__LIMIT_MANUAL])
		count(self, artifact, strlen(artifact->name) + strlen(artifact->description));
}

/* The rules in a block are loaded whatever their scope. */
static void count_block(tally *self, const bndl__claim *claim)
{
	uint64_t rest = strlen(claim->value);

	BNDL__EACH (const bndl_artifact, rule, &claim->request->source->artifacts)
		for (const bndl__recipe *piece = &claim->output->content; piece;
		     piece = piece->next)
			if (piece->file == rule->file) {
				uint64_t bytes =
					rule->body_length < rest ? rule->body_length : rest;

				count(self, rule, bytes);
				rest -= bytes;
			}
	self->text.bytes += rest;
}

/* Counts a file that no source in reach describes, by reading it as an artifact of that kind. */
static void count_file(tally *self, bndl_kind kind, const char *name, const char *path)
{
	bndl_report *report = self->session->report;
	bndl__workspace *workspace = &self->session->workspace;
	const bndl__path_node *node = bndl__workspace_find(workspace, path);
	bndl_artifact artifact = { .kind = kind, .name = name };
	bndl__buffer text = bndl__buffer_new(self->arena);
	size_t mark = report->diagnostics.count;

	if (node && bndl__is_file(&node->stat) && bndl__zone_of(node) == BNDL__ZONE_OPEN &&
	    bndl__read_text(report, bndl__node_location(self->arena, workspace, node), path,
			    BNDL__MAX_MARKDOWN_SIZE, &text, NULL) == BNDL__READ_OK &&
	    bndl__read_artifact(report, &artifact, path, text.data, text.length))
		count_artifact(self, &artifact, path);
	bndl__report_divert(report, mark, NULL);
	bndl__buffer_free(&text);
}

/* An output whose source is out of reach is known by its record and by what is on disk. */
static void count_kept(tally *self, const bndl_step *step, const bndl__output_record *record)
{
	if (step->entry.form == BNDL__MARKDOWN_BLOCK && step->value)
		self->text.bytes += strlen(step->value);
	for (bndl_kind kind = 0; kind < BNDL__MARKDOWN_KINDS && record->part; kind++) {
		const char *name = bndl__path_below(bndl_kind_name(kind), record->part);
		bool is_main = !strstr(record->path, "/skills/") ||
			       bndl__equal(bndl__path_name(record->path), BNDL__SKILL_NAME);

		if (name && is_main && !bndl__is_entry(step))
			count_file(self, kind, name, record->path);
	}
}

static void count_step(tally *self, const bndl_step *step, bndl__provider_set bit)
{
	const bndl__claim *claim = step->outcome.primary;
	bndl__provider_set readers = 0;

	for (const bndl__claim *each = step->outcome.claims; each; each = each->next)
		readers |= each->wanted | each->kept;
	if (!claim || !readers || !((readers & bit) || is_also_read(self, claim->path)))
		return;

	const bndl__output *output = claim->output;

	if (!output && claim->recorded)
		count_kept(self, step, claim->recorded);
	else if (output && output->entry.form == BNDL__MARKDOWN_BLOCK)
		count_block(self, claim);
	else if (output && output->artifact && !output->entry.form &&
		 output->content.file == output->artifact->file)
		count_artifact(self, output->artifact, output->path);
}

/* Counts the user's own text in an instruction file, which is what lies outside our blocks. */
static void count_instructions(tally *self, const bndl__round *round, const char *path)
{
	bndl__session *session = self->session;
	const char *placed = bndl__session_path(session, self->provider, path);
	const bndl__path_node *node =
		placed ? bndl__workspace_find(&session->workspace, placed) : NULL;
	size_t mark = session->report->diagnostics.count;
	bndl__list ids = { 0 };
	bndl__version version;

	if (!node || !bndl__is_file(&node->stat) || bndl__zone_of(node) != BNDL__ZONE_OPEN ||
	    bndl__map_claim(self->arena, &self->instructions, node->path, node))
		return;
	BNDL__FOR (bundle, &round->bundles)
		bndl__list_add(self->arena, &ids, bundle->request->id);

	bndl__document *document =
		bndl__open_document(session, node, BNDL__MARKDOWN_BLOCK, &version);

	bndl__report_divert(session->report, mark, NULL);
	self->text.bytes +=
		document ? bndl__document_size_without(document, &ids) : node->stat.size;
}

static void count_unowned(tally *self, const bndl__unowned *item)
{
	const char *own =
		item->kind < BNDL__MARKDOWN_KINDS ? self->provider->kinds[item->kind].folder : NULL;

	if (!own || item->entry.form ||
	    !(lies_in(self, own, item->path) || is_also_read(self, item->path)) ||
	    bndl__map_get(&self->instructions, item->node->path))
		return;
	count_file(self, item->kind, item->name,
		   item->kind == BNDL_KIND_SKILL ?
			   bndl__path_join(self->arena, item->path, BNDL__SKILL_NAME) :
			   item->path);
}

bndl__startup_text bndl__measure_startup_text(const bndl__round *round,
					      const bndl__provider_slot *slot,
					      const bndl__unowned_list *unowned)
{
	const bndl__provider *provider = slot->provider;
	tally self = { round->session, &round->report->arena, provider, { slot->name } };

	count_instructions(&self, round, provider->kinds[BNDL_KIND_RULE].file);
	for (const char *const *path = provider->instructions; path && *path; path++)
		count_instructions(&self, round, *path);
	for (const char *const *path = provider->also_reads; path && *path; path++)
		if (bndl__is_markdown(*path))
			count_instructions(&self, round, *path);
	BNDL__FOR (step, &round->steps)
		count_step(&self, step, slot->bit);
	BNDL__FOR (item, unowned)
		count_unowned(&self, item);
	return self.text;
}
