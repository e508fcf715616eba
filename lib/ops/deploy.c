/* Opening a deployment, and keeping AIWG's registry in step with it. */
#include "ops/deploy.h"

#include "base/path.h"
#include "base/str.h"
#include "ops/call.h"
#include "store/registry.h"

void bndl__deployment_release(bndl_report *report)
{
	bndl__project_close(&((bndl__deployment *)report)->project);
	bndl__plan_release(report);
}

const bndl__result_type bndl__deployment_type = { sizeof(bndl__deployment), bndl__plan_write_json,
						  bndl__deployment_release };
const bndl__planner bndl__deployment_planner = { bndl__deployment_compose,
						 bndl__deployment_conclude, bndl__deployment_log };

bool bndl__is_deployed_place(const char *path, bndl__entry_form form)
{
	return bndl__is_provider_place(path, form);
}

bool bndl__deployment_open(bndl__deployment *deployment, const bndl_context *context,
			   uint64_t flags)
{
	bndl_plan *plan = &deployment->plan;
	bndl_report *report = &plan->report;
	const char *folder = bndl__project_find(report, context);

	plan->flags = flags;
	plan->partial = true;
	if (!plan->planner)
		plan->planner = &bndl__deployment_planner;
	if (!folder ||
	    !bndl__plan_open(plan, context, folder, BNDL__LOCAL_FOLDER, bndl__is_deployed_place) ||
	    !bndl__project_open(&deployment->project, report, context, folder) ||
	    !bndl__plan_read_state(plan))
		return false;
	/* Looked at, so that a change to either makes the plan stale. */
	bndl__site_find(&plan->site, ".aiwg-location");
	bndl__site_find(&plan->site, deployment->project.config_location);
	deployment->local = bndl__discover_local(report, &deployment->project);
	return bndl__discover_upstream(&deployment->upstream, report, &deployment->project) &&
	       !bndl__halted(report);
}

bndl_status bndl__plan_deployment(bndl_plan **out, bndl_context *context,
				  const bndl_plan_options *options, uint64_t known_flags,
				  void (*select)(bndl__deployment *, const bndl_plan_options *))
{
	bndl_plan_options chosen;

	if (out)
		*out = NULL;
	if (!out || !context || !bndl__read_options(&chosen, sizeof(chosen), options) ||
	    (chosen.flags & ~known_flags))
		return BNDL_MISUSE;

	bndl__deployment *deployment = bndl__result_new(&bndl__deployment_type);

	if (!deployment)
		return BNDL_NO_MEMORY;
	*out = &deployment->plan;
	if (bndl__deployment_open(deployment, context, chosen.flags) &&
	    bndl__deployment_choose(deployment, chosen.providers, chosen.provider_count))
		select(deployment, &chosen);
	return bndl__plan_hand_over(*out);
}

void bndl__deployment_settle(bndl__deployment *deployment)
{
	if (bndl__deployment_judge(deployment))
		bndl__plan_settle(&deployment->plan);
}

static bool is_registered(const bndl_bundle *bundle)
{
	return bundle && bundle->origin != BNDL_ORIGIN_PERSONAL &&
	       bundle->origin != BNDL_ORIGIN_GENERATED;
}

static bndl__record *add_config(bndl__deployment *deployment, bndl__place *place, const char *text)
{
	const bndl__buffer *old = &deployment->project.config.text;
	bndl__record *record = bndl__plan_add_record(&deployment->plan, place, text);

	if (!record)
		return NULL;
	record->precious = record->derived = true;
	if (place == bndl__site_find(&deployment->plan.site, deployment->project.config_location)) {
		const bndl__version read = {
			bndl__digest_of(BNDL__HASH_CONTENT, old->data, old->length), old->length
		};

		record->before = bndl__clone(&deployment->plan.report.arena, &read, sizeof(read));
	}
	return record;
}

/* A relocated root gets the same bytes. If its copy had gone its own way, that is saved first. */
static void add_mirror(bndl__deployment *deployment, const bndl__record *primary)
{
	bndl__site *site = &deployment->plan.site;
	const char *path = bndl__path_join(&site->report->arena, deployment->project.root,
					   bndl__path_name(BNDL__REGISTRY_FILE));
	bndl__place *mirror = bndl__site_name(site, path);
	bndl__version held;
	bndl__stamp stamp;

	if (!mirror || bndl__site_follow(site, mirror) == primary->place)
		return;
	if (mirror->error || (mirror->stamp.mode && !S_ISREG(mirror->stamp.mode))) {
		bndl__fail_os(site->report, mirror->error ? mirror->error : ENXIO, path,
			      "cannot mirror the registry");
		return;
	}

	bndl__record *record = S_ISDIR(mirror->parent->stamp.mode) ?
				       add_config(deployment, mirror, primary->text) :
				       NULL;

	if (record && mirror->stamp.mode && !record->before)
		record->backed_up = !primary->before ||
				    bndl__read_version(site->fd, mirror->path, BNDL__HASH_CONTENT,
						       &held, &stamp) != 0 ||
				    !bndl__digest_equal(&held.digest, &primary->before->digest);
}

void bndl__deployment_conclude(bndl_plan *plan)
{
	bndl__deployment *deployment = (bndl__deployment *)plan;
	bndl__registry registry = { &plan->report, &plan->state.roster,
				    &deployment->project.config };

	if (deployment->keeps_registry || plan->inspecting)
		return;
	BNDL__EACH (const bndl__party, party, &plan->parties) {
		if (!party->changes && !bndl__refreshed(party))
			continue;
		if (is_registered(party->next.bundle))
			bndl__registry_update(&registry, party->id, &party->next);
		else if (party->recorded && is_registered(party->recorded->bundle))
			bndl__registry_update(&registry, party->id, NULL);
	}

	const char *text = bndl__registry_text(&registry);
	const bndl__record *primary =
		text ? add_config(deployment, bndl__site_reach(&plan->site, BNDL__REGISTRY_FILE),
				  text) :
		       NULL;

	if (primary)
		add_mirror(deployment, primary);
}
