/* Promoting: what is refused, what the receipt says afterwards, and the result. */
#include "ops/promote/promote.h"

#include "aiwg/log.h"
#include "base/path.h"
#include "base/str.h"
#include "ops/arguments.h"
#include "os/input.h"
#include "resolve/precedence.h"
#include "source/load.h"

enum { MOST_REFERENCES_NAMED = 10 };

static bndl_bundle *find_bundle(bndl__deployment *deployment, const char *id)
{
	bndl_report *report = deployment->report;
	bndl_bundle *bundle = bndl__bundle_find(&deployment->sources.local, id);
	const bndl_bundle *promoted = bndl__bundle_find(&deployment->sources.upstream.bundles, id);
	const char *hint = "make one with: bundlectl new-bundle NAME";
	bndl__list ids = { 0 };

	if (bundle)
		return bundle;
	BNDL__EACH (const bndl_bundle, each, &deployment->sources.local)
		bndl__list_add(&report->arena, &ids, each->identity.id);
	if (promoted)
		hint = bndl__concat(&report->arena, "it is upstream already, in ",
				    promoted->identity.display_path, "");
	else if (ids.count)
		hint = bndl__choice_hint(&report->arena, &ids, id);
	bndl__error(report, BNDL_NOT_FOUND, "bundle-not-found", NULL,
		    "no local bundle has the id \"%s\"", id)
		->hint = hint;
	return NULL;
}

static void report_verdicts(bndl_promotion *promotion)
{
	bndl_report *report = promotion->deployment.report;
	const bndl__judgement *judgement =
		bndl__judgement_of(&promotion->deployment.judgements, promotion->bundle);

	if (!judgement)
		return;
	BNDL__FOR (verdict, &judgement->verdicts) {
		if (bndl__verdict_blocks(verdict))
			bndl__report_verdict(report, verdict);
		else if (!bndl__overrides(&promotion->bundle->identity, verdict->other))
			bndl__warn(
				report, "shadow-ends",
				bndl__artifact_display_path(&report->arena, verdict->artifact),
				"once it is upstream too, it is not sure to take the place of the %s \"%s\" of %s",
				bndl_kind_name(verdict->kind), verdict->other->id,
				verdict->other->owner->id)
				->hint =
				"to keep it in that place, name the other in \"overrides\" in the manifest";
	}
}

static void report_references(bndl_promotion *promotion, bool allowed)
{
	bndl_report *report = promotion->deployment.report;
	bndl_diagnostic *last = NULL;
	size_t count = 0;

	BNDL__EACH (const bndl__item, item, &promotion->copy.snapshot.files) {
		if (!item->reference_line || ++count > MOST_REFERENCES_NAMED)
			continue;
		last = bndl__error(
			report, BNDL_REFUSED, "project-local-references",
			bndl__path_join(&report->arena, promotion->bundle->identity.display_path,
					item->file.path),
			"refers to " BNDL__LOCAL_REFERENCE ", which other projects do not have");
		last->position.line = item->reference_line;
		if (allowed)
			last->severity = BNDL_SEVERITY_WARNING;
		else
			last->hint =
				"move what it refers to into the bundle, or promote with --force";
	}
	if (last && count > MOST_REFERENCES_NAMED)
		last->message = bndl__format(&report->arena, "%s (and %zu more files do)",
					     last->message, count - MOST_REFERENCES_NAMED);
}

/* The receipt with its artifacts as those of another bundle; NULL if memory has run out. */
static const bndl__receipt *reassigned(bndl__arena *arena, const bndl__receipt *receipt,
				       const bndl__identity *owner)
{
	bndl__receipt copy = *receipt;

	copy.artifacts = (bndl__list){ 0 };
	BNDL__EACH (const bndl__artifact_record, old, &receipt->artifacts) {
		bndl_artifact artifact = *old->artifact;
		bndl__artifact_record record = *old;

		artifact.owner = owner;
		record.artifact = bndl__clone(arena, &artifact, sizeof(artifact));
		bndl__list_add(arena, &copy.artifacts, bndl__clone(arena, &record, sizeof(record)));
	}
	return bndl__clone(arena, &copy, sizeof(copy));
}

/* A personal bundle that stays is still the one in use, and must stay out of what git would commit.
 */
static bool stays_personal(const bndl_promotion *promotion)
{
	return bndl__origin_of(&promotion->bundle->identity)->is_private &&
	       !promotion->copy.deletes_source;
}

/* The receipt goes on describing what was deployed; only where that comes from changes. Once the
 * local bundle is gone, its artifacts also rank as upstream ones do. */
static void move_receipt(bndl_promotion *promotion)
{
	bndl__deployment *deployment = &promotion->deployment;
	bndl__bundle_request *request =
		bndl__find_bundle(deployment->request, promotion->bundle->identity.id);

	if (!request || !request->recorded || !bndl__is_scanned(request->recorded->identity))
		return;

	bndl__identity identity = *request->recorded->identity;

	identity.origin = promotion->origin;
	identity.recorded_path = NULL;
	request->new_identity =
		bndl__clone(&deployment->report->arena, &identity, sizeof(identity));
	if (promotion->copy.deletes_source)
		request->recorded = reassigned(&deployment->report->arena, request->recorded,
					       request->new_identity);
}

/* Loads, judges and hashes the bundle. */
static void examine(bndl_promotion *promotion, bool allows_references)
{
	bndl__deployment *deployment = &promotion->deployment;
	bndl_report *report = deployment->report;
	bndl_bundle *bundle = promotion->bundle;

	bndl__load_bundles(report, deployment->session->project.context, BNDL__LIST_OF_ONE(bundle),
			   BNDL__CONTENT);
	bndl__report_include(report, &bundle->findings, false);
	deployment->judges_all = true;
	if (bundle->invalid || !bndl__deployment_judge(deployment))
		return;
	report_verdicts(promotion);
	if (bndl__snapshot_bundle(&promotion->copy.snapshot, report,
				  deployment->session->project.context, bundle) &&
	    bndl__snapshot_hash(&promotion->copy.snapshot, report,
				deployment->session->project.context))
		report_references(promotion, allows_references);
}

static void revise(bndl_plan *plan)
{
	bndl_promotion *promotion = plan->data;

	bndl__deployment_plan(&promotion->deployment, &plan->changeset);
}

static void plan_promotion(bndl_plan *plan, const bndl_promote_options *options)
{
	bndl_promotion *promotion = plan->data;
	size_t mark = plan->report.diagnostics.count;

	promotion->copy.deletes_source = (options->flags & BNDL_PROMOTE_CLEANUP) != 0;
	promotion->bundle = find_bundle(&promotion->deployment, options->bundle);
	if (!promotion->bundle)
		return;
	bndl__choose_destination(promotion, options->corpus);
	examine(promotion, (options->flags & BNDL_PROMOTE_ALLOW_REFERENCES) != 0);
	if (bndl__failed_since(&plan->report, mark))
		return;
	if (!promotion->copy.deletes_source)
		bndl__note(&plan->report, "source-stays", promotion->bundle->identity.display_path,
			   "stays, and still comes before the copy%s",
			   stays_personal(promotion) ? "" :
						       ": the next `use` records it as local again")
			->hint = "delete it when you want the copy to be used; --cleanup does that";
	if (!stays_personal(promotion))
		move_receipt(promotion);
	promotion->copy.session = &plan->session;
	promotion->copy.bundle = promotion->bundle;
	promotion->deployment.copy = &promotion->copy;
	revise(plan);
}

static void log_failure(bndl__log *log, const bndl_promotion *promotion)
{
	const bndl__list *diagnostics = &promotion->deployment.report->diagnostics;
	const bndl_bundle *bundle = promotion->bundle;
	const char *cause = "out of memory";

	BNDL__EACH (const bndl_diagnostic, diagnostic, diagnostics)
		if (diagnostic->severity == BNDL_SEVERITY_ERROR)
			cause = diagnostic->message;
	if (promotion->copy.mismatch)
		bndl__log_add(log, BNDL__EVENT_PROMOTE_FAILED, bundle->identity.id,
			      bundle->identity.type, "hash mismatch on %s \u2014 rolled back",
			      promotion->copy.mismatch);
	else
		bndl__log_add(log, BNDL__EVENT_PROMOTE_FAILED, bundle->identity.id,
			      bundle->identity.type, "copy failed: %s", cause);
}

static void applied(bndl_plan *plan, bool succeeded)
{
	const bndl_promotion *promotion = plan->data;
	const bndl_bundle *bundle = promotion->bundle;
	bndl__log log = { 0 };
	bndl__file_stat stat;

	if (succeeded && promotion->copy.deletes_source &&
	    bndl__input_stat(&plan->report, bundle->folder, &stat) == 0)
		bndl__warn_os(&plan->report, BNDL__OS_NOT_EMPTY, bundle->identity.display_path,
			      "kept for what was not copied, such as .git or a new file");
	if (succeeded && !stays_personal(promotion))
		bndl__log_add(&log, BNDL__EVENT_PROMOTE, bundle->identity.id, bundle->identity.type,
			      "%s%s", promotion->location,
			      promotion->copy.deletes_source ? " (source cleaned up)" : "");
	else if (!succeeded && bndl__origin_of(&bundle->identity)->is_shared)
		log_failure(&log, promotion);
	bndl__log_write(&log, &plan->session.workspace,
			promotion->deployment.logs ? plan->session.project.root : NULL);
}

static void write_json(bndl__json_writer *json, const bndl_plan *plan)
{
	const bndl_promotion *promotion = plan->data;

	bndl__json_string(json, "bundle", promotion->bundle->identity.id);
	bndl__json_string(json, "source", promotion->bundle->identity.display_path);
	bndl__json_string(json, "destination", promotion->copy.destination->path);
	bndl__json_string(json, "origin", bndl_origin_name(promotion->origin));
	bndl__json_bool(json, "cleanup", promotion->copy.deletes_source);
	bndl__json_bool(json, "verified", plan->is_applied);
	bndl__json_open_array(json, "files");
	BNDL__EACH (const bndl__item, item, &promotion->copy.snapshot.files) {
		bndl__json_open_row(json, NULL);
		bndl__json_string(json, "path", item->file.path);
		bndl__json_number(json, "size", item->file.stat.size);
		bndl__json_string(json, "sha256", item->hash);
		bndl__json_close_object(json);
	}
	bndl__json_close_array(json);
}

static void make(bndl_plan *plan, const bndl_context *context, const void *given)
{
	const bndl_promote_options *options = given;
	bndl_promotion *promotion = plan->data;

	promotion->deployment.writes_named_folder = true;
	if (options->corpus)
		promotion->deployment.named_folder = bndl__expand_path(
			&plan->report.arena, context, context->folder, options->corpus);
	if (bndl__require(&plan->report, options->bundle, "the bundle's id") &&
	    bndl__deployment_open(&promotion->deployment, &plan->session, context))
		plan_promotion(plan, options);
}

const bndl__operation bndl__promote_operation = { sizeof(bndl_promotion), make, revise, applied,
						  write_json };
