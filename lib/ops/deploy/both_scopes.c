#include "ops/deploy/both_scopes.h"

#include "base/limits.h"
#include "base/path.h"
#include "base/str.h"
#include "format/text_file.h"
#include "plan/step.h"
#include "provider/places.h"
#include "source/load.h"

/* What a provider does with two artifacts of one name, unless it simply prefers the project's. */
typedef struct clash_rule {
	const char *provider; /* NULL for all */
	bndl_kind kind;
	const char *code;
	const char *effect;
} clash_rule;

static const clash_rule clash_rules[] = {
	{ "claude", BNDL_KIND_SKILL, "hidden-by-user", "loads yours in its place" },
	{ "claude", BNDL_KIND_COMMAND, "hidden-by-user", "loads yours in its place" },
	{ "codex", BNDL_KIND_SKILL, "doubled-by-user", "loads both" },
	{ "codex", BNDL_KIND_SERVER, "merged-with-user", "merges the two key by key" },
	{ "opencode", BNDL_KIND_SKILL, "hidden-by-user", "may load yours in its place" },
	{ "opencode", BNDL_KIND_SERVER, "merged-with-user", "merges the two key by key" },
	{ "warp", BNDL_KIND_SKILL, "doubled-by-user", "loads both" },
	{ NULL, BNDL_KIND_RULE, "doubled-by-user", "loads both" },
	{ NULL, BNDL_KIND_HOOK, "doubled-by-user", "runs both" },
};

typedef struct comparison {
	bndl__session *session;
	bndl_report *report;
	bndl__arena *arena;
	const bndl__user_scope *user;
	bndl__map documents;      /* of user_file, by location */
	const bndl__place *place; /* the last that was looked at */
	bool place_exists;
} comparison;

typedef struct user_file {
	bool is_read;
	bndl__document *document; /* NULL if it does not parse */
} user_file;

/* The kind that a provider takes the output for, if it is the one file or entry that stands for an
 * artifact; else -1. */
static int kind_of(const bndl__output *output)
{
	const bndl_artifact *artifact = output->artifact;

	if (output->entry.form == BNDL__MARKDOWN_BLOCK)
		return BNDL_KIND_RULE;
	if (!artifact)
		return -1;
	if (artifact->kind >= BNDL__MARKDOWN_KINDS)
		return (int)artifact->kind;
	if (output->entry.form || !bndl__equal(output->source, artifact->file->path))
		return -1;
	return bndl__equal(bndl__path_name(output->path), BNDL__SKILL_NAME) ? BNDL_KIND_SKILL :
									      (int)artifact->kind;
}

static const clash_rule *find_clash_rule(const bndl__provider *provider, int kind)
{
	for (size_t i = 0; i < BNDL__COUNT(clash_rules); i++)
		if ((int)clash_rules[i].kind == kind &&
		    (!clash_rules[i].provider ||
		     bndl__equal(clash_rules[i].provider, provider->id)))
			return &clash_rules[i];
	return NULL;
}

static bool has_entry(comparison *self, const char *location, const bndl__entry_key *entry)
{
	user_file *file = bndl__map_obtain(self->arena, &self->documents, location, sizeof(*file));

	if (file && !file->is_read) {
		bndl__buffer text = bndl__buffer_new(self->arena);
		bndl__reading reading = bndl__read_text(self->report, location, location,
							BNDL__MAX_JSON_SIZE, &text, NULL);
		size_t length = text.length;
		const char *kept = bndl__buffer_keep(&text);

		file->is_read = true;
		if (reading == BNDL__READ_OK && !self->arena->failed)
			file->document = bndl__document_open(self->report, location, entry->form,
							     kept, length);
	}
	return file && file->document &&
	       bndl__document_find(file->document, entry, NULL) != BNDL__ENTRY_ABSENT;
}

/* Asked first, as each path that is looked up below a place costs memory. */
static bool is_in_use(comparison *self, const bndl__place *place)
{
	if (place != self->place) {
		const char *location =
			bndl__without_tilde(self->arena, self->user->home, place->for_user);
		const bndl__path_node *node =
			bndl__workspace_find(&self->session->workspace, location);

		self->place = place;
		self->place_exists = node && bndl__exists(&node->stat);
	}
	return self->place_exists;
}

/* Where the user scope has the output's namesake, or NULL. A file of the user's that cannot be read
 * is no fault of the project's. */
static const char *find_namesake(comparison *self, const bndl_step *step,
				 const bndl__provider *provider)
{
	const bndl__output *output = step->outcome.winner->output;
	const bndl__place *place = bndl__place_of(self->user, provider, output->path);
	const char *path =
		place && is_in_use(self, place) ?
			bndl__path_in_scope(self->arena, self->user, provider, output->path) :
			NULL;

	if (!path || self->arena->failed)
		return NULL;

	const char *location = bndl__without_tilde(self->arena, self->user->home, path);
	const bndl__path_node *node = bndl__workspace_find(&self->session->workspace, location);
	size_t mark = self->report->diagnostics.count;
	bndl__entry_key entry = output->entry;

	if (!node || node == step->target->node || !bndl__is_file(&node->stat))
		return NULL;
	if (place->container && entry.container)
		entry.container = bndl__concat(self->arena, place->container, entry.container, "");

	bool is_there = !entry.form || has_entry(self, location, &entry);

	bndl__take_fault(self->report, mark);
	return is_there ? path : NULL;
}

static void compare_step(comparison *self, const bndl_step *step)
{
	const bndl__claim *claim = step->outcome.winner;
	const bndl_artifact *artifact = claim->output->artifact;
	int kind = kind_of(claim->output);

	BNDL__EACH_PROVIDER (slot, &self->session->state.slots, kind < 0 ? 0 : claim->wanted) {
		const clash_rule *rule =
			slot->provider ? find_clash_rule(slot->provider, kind) : NULL;
		const char *path = rule ? find_namesake(self, step, slot->provider) : NULL;

		if (!path)
			continue;

		bndl_diagnostic *warning = bndl__warn(
			self->report, rule->code, claim->path, "%s has the %s %s too, and %s %s",
			path, artifact ? bndl_kind_name(artifact->kind) : "rules of",
			artifact ? artifact->name : claim->request->id, slot->name, rule->effect);

		warning->bundle = claim->request->id;
		warning->hint =
			"keep it in one scope; bundlectl --user status tells where yours is from";
	}
}

void bndl__compare_with_user_scope(const bndl__round *round)
{
	const bndl_context *context = round->session->project.context;
	comparison self = { round->session, round->report, &round->report->arena };
	size_t mark = round->report->diagnostics.count;

	if (context->user)
		return;
	self.user = bndl__user_scope_new(round->report, context);
	bndl__take_fault(round->report, mark);
	BNDL__FOR (step, &round->steps)
		if (self.user && step->outcome.winner && !bndl__halted(round->report))
			compare_step(&self, step);
}
