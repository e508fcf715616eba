/* What a deployment writes to the activity log. A run that had nothing to do writes nothing. Nor
 * does one that only brings a checkout up to its receipts: a changed log would stop the next git
 * pull.
 */
#include "aiwg/log.h"
#include "base/path.h"
#include "base/str.h"
#include "ops/deploy/deployment.h"
#include "os/input.h"
#include "plan/step.h"

/* What happened to one bundle's outputs. The arrays are indexed by provider slot. */
typedef struct output_counts {
	size_t reverted[BNDL__MOST_PROVIDERS];
	size_t skipped[BNDL__MOST_PROVIDERS];
	bool wrote;
	bool overwrote; /* bytes of the user's */
} output_counts;

typedef struct log_writer {
	const bndl__deployment *deployment;
	const bndl__provider_slots *slots;
	bndl__log log;
	bndl__map counts_by_bundle;
} log_writer;

static void log_verdict(log_writer *writer, const bndl_verdict *verdict)
{
	static const bndl__event_kind events[] = { BNDL__EVENT_CONFLICT,
						   BNDL__EVENT_SHADOW_ACKNOWLEDGED };
	const bndl__identity *owner =
		verdict->ruling <= BNDL_RULING_UNSAFE ? verdict->other->owner : NULL;

	bndl__log_add(&writer->log,
		      bndl__verdict_blocks(verdict) ? BNDL__EVENT_SHADOW_REFUSED :
						      events[verdict->ruling],
		      verdict->bundle->identity.id, verdict->bundle->identity.type, "%s: %s/%s%s%s",
		      bndl_ruling_name(verdict->ruling), bndl_kind_name(verdict->kind), verdict->id,
		      owner ? " overrides " : "", owner ? bndl_origin_name(owner->origin) : "");
}

static void log_deployed(log_writer *writer, const bndl__bundle_plan *bundle,
			 const bndl__provider_slot *slot)
{
	size_t counts[BNDL__KIND_COUNT] = { 0 };

	BNDL__EACH (const bndl__artifact_record, record, &bundle->next.artifacts)
		counts[record->artifact->kind] +=
			bndl__is_deployed(record, slot->provider, slot->bit);
	bndl__log_add(&writer->log, BNDL__EVENT_DEPLOY, bundle->request->id,
		      bundle->request->source->identity.type,
		      "%s: agents=%zu commands=%zu skills=%zu rules=%zu", slot->name,
		      counts[BNDL_KIND_AGENT], counts[BNDL_KIND_COMMAND], counts[BNDL_KIND_SKILL],
		      counts[BNDL_KIND_RULE]);
}

static void log_use(log_writer *writer, const bndl__bundle_plan *planned,
		    const output_counts *outcome, bool succeeded)
{
	const bndl__bundle_request *request = planned->request;
	const bndl_bundle *bundle = request->source;
	const bndl__judgement *judgement =
		bndl__judgement_of(&writer->deployment->judgements, bundle);
	bool has_work = request->refresh &&
			(request->is_blocked || planned->changes ||
			 (outcome && (succeeded ? outcome->overwrote : outcome->wrote)));

	if (!has_work && !request->is_refused)
		return;
	if (bundle->identity.origin == BNDL_ORIGIN_LOCAL)
		bndl__log_add(&writer->log, BNDL__EVENT_DISCOVER, request->id,
			      bundle->identity.type, "manifest discovered");
	if (judgement)
		BNDL__FOR (verdict, &judgement->verdicts)
			log_verdict(writer, verdict);
	BNDL__EACH_PROVIDER (slot, writer->slots, request->refresh) {
		if (succeeded && !request->is_blocked)
			log_deployed(writer, planned, slot);
		else
			bndl__log_add(&writer->log, BNDL__EVENT_DEPLOY_FAILED, request->id,
				      bundle->identity.type, "%s: exit %d", slot->name,
				      succeeded ? 1 : 3);
	}
}

static void log_removal(log_writer *writer, const bndl__bundle_request *request,
			const output_counts *outcome)
{
	bool forced = writer->deployment->session->forces;
	bndl__buffer summary = bndl__buffer_new(&writer->log.arena);

	BNDL__EACH_PROVIDER (slot, writer->slots, request->drop) {
		size_t index = (size_t)(slot - writer->slots->items);

		bndl__put_format(&summary, "%s%s=%zu reverted", summary.length ? ", " : "",
				 slot->name, outcome ? outcome->reverted[index] : 0);
		if (outcome && outcome->skipped[index])
			bndl__put_format(&summary, ", %zu skipped", outcome->skipped[index]);
	}
	bndl__log_add(&writer->log, forced ? BNDL__EVENT_REMOVE_FORCE : BNDL__EVENT_REMOVE,
		      request->id, request->recorded->identity->type, "%s", summary.data);
	bndl__buffer_free(&summary);
}

static bool is_logged(const bndl__identity *bundle)
{
	return bndl__origin_of(bundle)->is_shared;
}

/* The bundle that keeps a file which another gives up, unless it is only coming back. */
static const bndl__bundle_request *other_owner(const bndl_step *step, const bndl__claim *leaving)
{
	for (const bndl__claim *claim = step->outcome.claims; claim; claim = claim->next)
		if (claim->request != leaving->request && claim->recorded &&
		    !bndl__origin_of(claim->request->recorded->identity)->is_private &&
		    (claim->kept || claim->wanted))
			return claim->request;
	return NULL;
}

static void count_removal(log_writer *writer, output_counts *outcome, const bndl_step *step,
			  const bndl__claim *claim)
{
	const bndl__bundle_request *request = claim->request;
	const bndl__identity *bundle = request->recorded->identity;
	const bndl__bundle_request *owner = other_owner(step, claim);
	const char *key = claim->recorded->source ? claim->recorded->source : claim->path;
	bool stays = step->outcome.action == BNDL_ACTION_KEEP;

	BNDL__EACH_PROVIDER (slot, writer->slots,
			     claim->recorded->providers & bndl__dropped(request)) {
		size_t index = (size_t)(slot - writer->slots->items);

		outcome->reverted[index] += bndl__step_writes(step);
		outcome->skipped[index] += stays || owner;
		if (owner)
			bndl__log_add(&writer->log, BNDL__EVENT_REMOVE_CONFLICT, request->id,
				      bundle->type, "%s:%s owned by %s", slot->name, key,
				      owner->id);
		else if (stays && step->outcome.reason == BNDL_REASON_EDITED)
			bndl__log_add(&writer->log, BNDL__EVENT_REMOVE_MUTATED, request->id,
				      bundle->type, "%s:%s skipped", slot->name, key);
	}
}

static void count_step(log_writer *writer, const bndl_step *step, bool succeeded)
{
	for (const bndl__claim *claim = step->outcome.claims; claim; claim = claim->next) {
		const bndl__bundle_request *request = claim->request;
		output_counts *outcome =
			bndl__map_obtain(&writer->log.arena, &writer->counts_by_bundle, request->id,
					 sizeof(*outcome));

		if (!outcome)
			return;
		outcome->wrote |= bndl__step_writes(step);
		outcome->overwrote |= step->outcome.overwrites;
		if (succeeded && claim->recorded && is_logged(request->recorded->identity))
			count_removal(writer, outcome, step, claim);
	}
}

void bndl__deployment_log(const bndl__deployment *deployment, const bndl__changeset *changeset,
			  bool succeeded)
{
	bndl__session *session = deployment->session;
	log_writer writer = { deployment, &session->state.slots };

	if (!deployment->logs || (!succeeded && bndl_report_status(session->report) != BNDL_IO))
		return;
	BNDL__FOR (step, &changeset->steps)
		count_step(&writer, step, succeeded);
	BNDL__FOR (bundle, &changeset->round.bundles) {
		const bndl__bundle_request *request = bundle->request;
		const output_counts *outcome = bndl__map_get(&writer.counts_by_bundle, request->id);

		if (request->source && is_logged(&request->source->identity) &&
		    (request->refresh || request->is_refused))
			log_use(&writer, bundle, outcome, succeeded);
		if (succeeded && bndl__dropped(request) && is_logged(request->recorded->identity))
			log_removal(&writer, request, outcome);
	}

	/* A first command that fails leaves no folder behind, not even for a log. */
	const char *root = session->project.root;
	bndl__file_stat stat;

	if (root && writer.log.events.count &&
	    bndl__input_stat(session->report, root, &stat) == BNDL__OS_ABSENT)
		root = NULL;
	bndl__log_write(&writer.log, &session->workspace, root);
}

static bool has_anything_to_log(const bndl__changeset *changeset)
{
	BNDL__FOR (request, &changeset->round.request->bundles)
		if (request->is_refused || request->is_blocked ||
		    (request->source && request->source->invalid))
			return true;
	return changeset->steps.count || changeset->edits.count || changeset->copy;
}

void bndl__deployment_list_log(bndl__deployment *deployment, bndl__changeset *changeset)
{
	const bndl__project *project = &deployment->session->project;
	bndl_report *report = deployment->report;
	bndl__trust lenient = project->trust;

	deployment->logs = false;
	if (project->root_is_refused || deployment->session->is_inspection ||
	    bndl__log_is_off(&report->arena, project->context))
		return;

	const char *root = bndl__destination_of(report, &project->trust, project->root);
	bool is_outside = root && !bndl__path_below(project->folder, root);

	lenient.is_lenient = true;
	deployment->logs =
		root && (!is_outside || has_anything_to_log(changeset)) &&
		bndl__may_use(report, &lenient, project->root, root, "the activity log's folder");
	if (deployment->logs && is_outside)
		changeset->appended = bndl__log_files(&report->arena, root);
}
