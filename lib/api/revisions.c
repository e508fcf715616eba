#include "api/revisions.h"

#include "base/heap.h"
#include "base/str.h"
#include "plan/step.h"

#include <string.h>

/* What the host gets for a step that will go with its revision, such as the copy of a conflict.
 * Each revision that lists a step for the same output uses it again. */
typedef struct step_proxy {
	bndl_step step;
	bndl_step unlisted; /* what it is while no revision lists it */
	bool is_listed;
} step_proxy;

/* A loss, with as much of its artifact as the accessors read. */
typedef struct retained_loss {
	bndl_loss loss;
	bndl_artifact artifact;
	bndl__identity owner;
} retained_loss;

typedef struct noted_decision {
	bndl_step *step;
	bndl_decision decision;
} noted_decision;

typedef struct bndl__revisions {
	bool can_rewind;
	bndl__checkpoint checkpoint;
	bndl_plan before;                        /* the plan itself at the checkpoint */
	BNDL__LIST_OF(noted_decision) decisions; /* one for each step that was known then */

	bndl__arena retained; /* what the host may have borrowed */
	bndl__map strings;
	bndl__map values; /* labels, losses, diagnostics and proxies, by what tells them apart */
	BNDL__LIST_OF(step_proxy) proxies;
	bndl__arena scratch; /* for keys */
} revisions;

/* Once memory has run out, no revision is taken back, so the functions that retain a value may then
 * return the one that they were given. */
static const char *retain_string(revisions *self, const char *string)
{
	const char *kept = string ? bndl__map_get(&self->strings, string) : NULL;

	if (kept || !string)
		return kept;
	kept = bndl__copy(&self->retained, string);
	if (self->retained.failed)
		return string;
	bndl__map_put(&self->retained, &self->strings, kept, kept);
	return kept;
}

/* Retains a string in place, and adds it to a key. Its address is enough, as equal ones share it.
 */
static void add_string(revisions *self, bndl__buffer *key, const char **string)
{
	*string = retain_string(self, *string);
	bndl__put_format(key, " %p", (const void *)*string);
}

/* Ends the key, and returns the value that has it. If that is new, it is a copy of `value`. NULL if
 * memory has run out. */
static void *retain_value(revisions *self, bndl__buffer *key, const void *value, size_t size,
			  bool *is_new)
{
	void *kept = self->scratch.failed ? NULL : bndl__map_get(&self->values, key->data);

	*is_new = !kept && !self->scratch.failed &&
		  (kept = bndl__clone(&self->retained, value, size)) != NULL;
	if (*is_new)
		bndl__map_put(&self->retained, &self->values,
			      bndl__copy(&self->retained, key->data), kept);
	bndl__buffer_free(key);
	return kept;
}

static void retain_list(revisions *self, bndl__list *list)
{
	const bndl__list items = *list;

	*list = (bndl__list){ 0 };
	bndl__list_extend(&self->retained, list, &items);
}

static void retain_label(revisions *self, bndl_step *step)
{
	if (!step->outcome.label)
		return;

	bndl__step_label label = *step->outcome.label;
	const char **strings[] = { &label.path,    &label.entry,     &label.bundle,   &label.backup,
				   &label.command, &label.hashes[0], &label.hashes[1] };
	bndl__buffer key = bndl__buffer_new(&self->scratch);
	bool is_new;

	bndl__put(&key, "label");
	for (size_t i = 0; i < BNDL__COUNT(strings); i++)
		add_string(self, &key, strings[i]);
	BNDL__EACH (const char, name, &label.providers) {
		add_string(self, &key, &name);
		label.providers.items[name_index] = (void *)name;
	}

	bndl__step_label *kept = retain_value(self, &key, &label, sizeof(label), &is_new);

	if (is_new)
		retain_list(self, &kept->providers);
	step->outcome.label = kept ? kept : step->outcome.label;
}

static bndl_loss *retain_loss(revisions *self, bndl_loss *loss)
{
	const bndl_artifact *artifact = loss->loss.artifact;
	retained_loss copy = { *loss,
			       { .kind = artifact->kind, .name = artifact->name },
			       { .id = artifact->owner->id } };
	const char **strings[] = { &copy.loss.provider, &copy.loss.loss.what, &copy.artifact.name,
				   &copy.owner.id };
	bndl__buffer key = bndl__buffer_new(&self->scratch);
	bool is_new;

	bndl__put_format(&key, "loss %d %d", artifact->kind, loss->loss.weakens);
	for (size_t i = 0; i < BNDL__COUNT(strings); i++)
		add_string(self, &key, strings[i]);

	retained_loss *kept = retain_value(self, &key, &copy, sizeof(copy), &is_new);

	if (!kept)
		return loss;
	kept->artifact.owner = &kept->owner;
	kept->loss.loss.artifact = &kept->artifact;
	return &kept->loss;
}

/* The strings of the given one are retained too, as the host may have it from an earlier call. */
static bndl_diagnostic *retain_diagnostic(revisions *self, bndl_diagnostic *each)
{
	const char **strings[] = {
		&each->code,   &each->message, &each->file,     &each->field,
		&each->bundle, &each->hint,    &each->to_allow, &each->fix.text
	};
	bndl__buffer key = bndl__buffer_new(&self->scratch);
	bool is_new;

	bndl__put_format(&key, "diagnostic %d %d %zu %zu %d %zu %zu %zu %zu", each->severity,
			 each->status, (size_t)each->position.line, (size_t)each->position.column,
			 each->range.is_known, each->range.start, each->range.end, each->fix.start,
			 each->fix.end);
	for (size_t i = 0; i < BNDL__COUNT(strings); i++)
		add_string(self, &key, strings[i]);
	BNDL__EACH (bndl_diagnostic, related, &each->related) {
		each->related.items[related_index] = retain_diagnostic(self, related);
		bndl__put_format(&key, " %p", each->related.items[related_index]);
	}

	bndl_diagnostic *kept = retain_value(self, &key, each, sizeof(*each), &is_new);

	if (is_new)
		retain_list(self, &kept->related);
	return kept ? kept : each;
}

/* Whether the step is still there, at the same address, once the revision is taken back. */
static bool outlasts_revision(const bndl_step *step)
{
	return step->original == step && step->is_in_checkpoint;
}

/* The first proxy for the step's output that is not in use, or NULL. */
static step_proxy *take_proxy(revisions *self, const bndl_step *step)
{
	const char *entry = step->outcome.label->entry;
	step_proxy *proxy = NULL;

	for (size_t i = 0; !proxy || proxy->is_listed; i++) {
		bndl__buffer key = bndl__buffer_new(&self->scratch);
		bool is_new;

		bndl__put_format(&key, "step %zu %zu %s%s", i, strlen(step->target->node->path),
				 step->target->node->path, entry ? entry : "");
		proxy = retain_value(self, &key, &(step_proxy){ 0 }, sizeof(*proxy), &is_new);
		if (!proxy)
			return NULL;
		if (is_new)
			BNDL__ADD(&self->retained, &self->proxies, proxy);
	}
	proxy->is_listed = true;
	return proxy;
}

static bndl_step *retain_step(revisions *self, bndl_step *step)
{
	retain_label(self, step);

	step_proxy *proxy = outlasts_revision(step) ? NULL : take_proxy(self, step);
	const struct bndl__outcome *outcome = &step->outcome;

	if (!proxy)
		return step;
	proxy->step = *step;
	/* Without a target it has no bytes, but it can still be read and decided on. */
	if (!proxy->unlisted.target)
		proxy->unlisted =
			(bndl_step){ step->session,
				     .original = outcome->decidable ? step->original : NULL,
				     .outcome = { .decidable = outcome->decidable,
						  .action = outcome->action,
						  .reason = outcome->reason,
						  .label = outcome->label } };
	return &proxy->step;
}

static void pass_on_failure(bndl_plan *plan)
{
	bndl__scratch_free(&plan->revisions->scratch, &plan->report.arena);
	plan->report.arena.failed |= plan->revisions->retained.failed;
}

static void unlist_proxies(revisions *self)
{
	BNDL__FOR (proxy, &self->proxies) {
		proxy->step = proxy->unlisted;
		proxy->is_listed = false;
	}
}

static void note_step(revisions *self, bndl_step *step)
{
	/* One that is yet to be read may be found with other bytes each time. */
	step->is_in_checkpoint = step->observed;
	if (step->observed)
		BNDL__ADD_COPY(&self->retained, &self->decisions, step);
}

static void set_checkpoint(bndl_plan *plan)
{
	revisions *self = plan->revisions;
	bndl__arena *arena = &plan->report.arena;

	self->decisions.count = 0;
	BNDL__FOR (target, &plan->session.targets) {
		note_step(self, &target->whole);
		if (target->shared)
			BNDL__FOR (step, &target->shared->steps)
				note_step(self, step);
	}
	/* All that the listed steps point to stays now, so a proxy can fall back on them. */
	BNDL__FOR (proxy, &self->proxies)
		proxy->is_listed = false;
	BNDL__FOR (step, &plan->steps) {
		step_proxy *proxy = outlasts_revision(step) ? NULL : take_proxy(self, step);

		if (proxy)
			proxy->unlisted = *step;
	}
	pass_on_failure(plan);
	self->can_rewind = !arena->failed && bndl__arena_checkpoint(arena, &self->checkpoint);
	self->before = *plan;
}

static void rewind_plan(bndl_plan *plan)
{
	revisions *self = plan->revisions;
	/* The cache has memory of its own, and the host has seen the progress. */
	bndl__cache cache = plan->session.state.cache;

	memcpy(self->before.report.progress, plan->report.progress, sizeof(plan->report.progress));
	BNDL__FOR (noted, &self->decisions)
		noted->decision = noted->step->decision;
	bndl__arena_rewind(&plan->report.arena, &self->checkpoint);
	plan->report = self->before.report;
	plan->session = self->before.session;
	plan->changeset = self->before.changeset;
	plan->steps = self->before.steps;
	BNDL__FOR (noted, &self->decisions)
		noted->step->decision = noted->decision;
	bndl__buffer_resize(&cache.fresh, plan->session.state.cache.fresh.length);
	cache.worth = plan->session.state.cache.worth;
	plan->session.state.cache = cache;
}

bool bndl__begin_revision(bndl_plan *plan)
{
	if (!plan->revisions)
		plan->revisions = bndl__calloc(1, sizeof(*plan->revisions));
	plan->report.arena.failed |= !plan->revisions;
	if (!plan->revisions || plan->report.arena.failed)
		return false;
	if (plan->revisions->can_rewind)
		rewind_plan(plan);
	else
		set_checkpoint(plan);
	unlist_proxies(plan->revisions);
	return !plan->report.arena.failed;
}

void bndl__end_revision(bndl_plan *plan)
{
	revisions *self = plan->revisions;
	bndl__changeset *changeset = &plan->changeset;
	bndl__steps steps = { 0 };
	bool must_stay = false;

	if (!changeset->is_sealed)
		return;
	BNDL__FOR (step, &plan->steps) {
		/* A decision must find its step, with the bytes that the host was shown. */
		must_stay |= step->outcome.decidable && !outlasts_revision(step->original);
		BNDL__ADD(&plan->report.arena, &steps, retain_step(self, step));
	}
	plan->steps = steps;
	BNDL__FOR (edit, &changeset->edits)
		edit->node->path = retain_string(self, edit->node->path);
	BNDL__EACH (const char, path, &changeset->appended)
		changeset->appended.items[path_index] = (void *)retain_string(self, path);
	BNDL__FOR (loss, &changeset->round.losses)
		changeset->round.losses.any.items[loss_index] = retain_loss(self, loss);
	changeset->digest = retain_string(self, changeset->digest);
	pass_on_failure(plan);
	if (must_stay)
		bndl__keep_revision(plan);
}

void bndl__retain_diagnostics(bndl_plan *plan)
{
	bndl__list *diagnostics = &plan->report.diagnostics;

	if (!plan->revisions)
		return;
	BNDL__EACH (bndl_diagnostic, each, diagnostics)
		diagnostics->items[each_index] = retain_diagnostic(plan->revisions, each);
	pass_on_failure(plan);
}

void bndl__keep_revision(bndl_plan *plan)
{
	if (!plan->revisions || !plan->revisions->can_rewind)
		return;
	bndl__arena_drop_checkpoint(&plan->report.arena, &plan->revisions->checkpoint);
	plan->revisions->can_rewind = false;
}

void bndl__free_revisions(bndl_plan *plan)
{
	bndl__keep_revision(plan);
	if (plan->revisions)
		bndl__arena_free(&plan->revisions->retained);
	bndl__free(plan->revisions);
}
