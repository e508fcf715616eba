/* Opening a deployment, and keeping AIWG's registry in step with it. */
#include "ops/deploy/deployment.h"

#include "base/str.h"
#include "format/conflict.h"
#include "ops/deploy/quickref.h"
#include "ops/deploy/takeover.h"
#include "ops/grants.h"
#include "source/choice.h"
#include "source/load.h"

void bndl__deployment_load(bndl__deployment *deployment, const bndl__list *bundles,
			   bndl__depth depth)
{
	bndl__load_bundles_with(deployment->report, deployment->session->project.context, bundles,
				depth, &deployment->session->state.cache);
}

void bndl__deployment_load_sources(bndl__deployment *deployment, const bndl__list *bundles)
{
	bndl__deployment_load(deployment, bundles,
			      deployment->needs_heads_only ? BNDL__HEADS : BNDL__CONTENT);
}

static void load_local(bndl__deployment *deployment)
{
	bndl__list deployable = { 0 };

	BNDL__EACH (const bndl_bundle, bundle, &deployment->sources.local)
		if (bundle->identity.type != BNDL_TYPE_PROVIDER)
			bndl__list_add(&deployment->report->arena, &deployable, bundle);
	bndl__deployment_load_sources(deployment, &deployable);
}

/* This runs while the receipts are read. */
static bool discover_local(void *data)
{
	bndl__deployment *deployment = data;
	bndl__project *project = &deployment->session->project;
	bndl_report *report = deployment->report;
	const char *named = deployment->named_folder;

	project->trust.is_lenient = deployment->needs_no_grant;
	if (named && !(deployment->writes_named_folder && bndl__path_below(project->folder, named)))
		bndl__trust_add(&project->trust, report, named);
	if (!bndl__project_read(project, report))
		return false;

	size_t mark = report->diagnostics.count;

	deployment->sources.local = bndl__discover_local(report, project);
	if (!bndl__needs_pins(&project->choices))
		deployment->added = bndl__load_added(&deployment->git, &deployment->sources.local);
	/* Bundles that may not be read must not pass for bundles that are gone. */
	if (bndl__lacks_grant(report, mark))
		return false;
	if (deployment->needs_all_local && !bndl__halted(report))
		load_local(deployment);
	deployment->has_sources = !bndl__failed_since(report, mark);
	return true;
}

/* Sources that may come from git have had to wait for the receipts, which hold their pins. */
static bool load_pinned(bndl__deployment *deployment)
{
	size_t mark = deployment->report->diagnostics.count;

	if (bndl__needs_pins(&deployment->session->project.choices))
		deployment->added = bndl__load_added(&deployment->git, &deployment->sources.local);
	deployment->has_sources &= !bndl__failed_since(deployment->report, mark);
	return !bndl__lacks_grant(deployment->report, mark) && !bndl__halted(deployment->report);
}

void bndl__change_setting(bndl__deployment *deployment, bndl__setting_change change)
{
	bndl__list_add_copy(&deployment->report->arena, &deployment->setting_changes.any, &change,
			    sizeof(change));
}

/* Returns text that stands for the changes that were made, or NULL if there are none. */
static const char *change_settings(const bndl__deployment *deployment, bndl__registry *registry)
{
	bndl__arena *arena = &deployment->report->arena;
	bndl__buffer summary = bndl__buffer_new(arena);

	BNDL__FOR (change, &deployment->setting_changes) {
		if (!bndl__goes_ahead(change))
			continue;
		bndl__apply_setting_change(arena, bndl__registry_document(registry), change);
		bndl__put_format(&summary, "%d %s %s %s\n", change->edit, change->setting,
				 bndl__json_quote(arena, change->name),
				 change->json ? change->json : "");
	}
	return summary.length ? bndl__buffer_keep(&summary) : NULL;
}

/* The folder that the user named is not granted if all that it was named for is left out. */
static bool uses_named_folder(const bndl__deployment *deployment)
{
	BNDL__FOR (change, &deployment->setting_changes)
		if (bndl__goes_ahead(change))
			return true;
	return !deployment->setting_changes.count;
}

static void update_registry(const bndl__deployment *deployment, bndl__changeset *changeset)
{
	bndl__session *session = deployment->session;
	bndl__registry registry = { session->report, &session->state.slots,
				    &session->project.config };

	bndl__update_registry(deployment, changeset, &registry);
	changeset->settings = change_settings(deployment, &registry);

	const char *text = bndl__registry_text(&registry);

	if (session->project.conflicted_config)
		bndl__write_config(changeset, text ? text : session->project.config.text.data);
	else if (!changeset->settings || !bndl__equal(text, session->project.config.text.data))
		bndl__write_config(changeset, text);
}

static void add_edits(void *data, bndl__changeset *changeset)
{
	const bndl__deployment *deployment = data;
	bndl__session *session = deployment->session;
	const bndl__project *project = &session->project;

	if (project->conflicted_config)
		BNDL__ADD_COPY(&session->report->arena, &changeset->conflicted,
			       project->config.display_path,
			       bndl__conflict_position(project->conflicted_config),
			       !deployment->keeps_registry);
	if (!deployment->keeps_registry && !session->project.config_is_refused &&
	    !session->is_inspection)
		update_registry(deployment, changeset);
	if (deployment->named_folder && uses_named_folder(deployment))
		bndl__add_grants(changeset, BNDL__LIST_OF_ONE(deployment->named_folder));
}

static void request_added(bndl__deployment *deployment)
{
	deployment->request->choices = &deployment->session->project.choices;
	BNDL__EACH (const bndl_bundle, bundle, &deployment->added) {
		const char *id = bundle->identity.id;
		bndl__bundle_request *request =
			bndl__request_bundle(&deployment->report->arena, deployment->request, id);

		if (request)
			request->is_added = !bndl__bundle_find(&deployment->sources.local, id);
	}
}

bool bndl__deployment_open(bndl__deployment *deployment, bndl__session *session,
			   const bndl_context *context)
{
	deployment->report = session->report;
	deployment->session = session;
	deployment->sources = (bndl__sources){ &session->project, &session->workspace };
	deployment->driver = (bndl__driver){ session, .make_outputs = bndl__deployment_outputs,
					     .add_edits = add_edits, .data = deployment };
	deployment->request = &deployment->driver.request;
	deployment->git.store = (bndl__git_store){ session->report, &session->project,
						   &session->state.cache, &session->cleanup };
	deployment->git.receipts = &session->state.receipts;
	session->is_partial = true;
	if (!bndl__open_project(session, context) ||
	    !bndl__driver_read_state(&deployment->driver, discover_local) ||
	    !load_pinned(deployment) ||
	    !bndl__discover_upstream(&deployment->sources.upstream, session->report,
				     &session->project) ||
	    !bndl__deployment_take_over(deployment) || !bndl__quickref_open(deployment))
		return false;
	request_added(deployment);
	/* Looked at, so that a change to it makes the plan stale. */
	bndl__workspace_find(&session->workspace, session->project.config_location);
	return !bndl__halted(session->report);
}

void bndl__deployment_plan(bndl__deployment *deployment, bndl__changeset *changeset)
{
	if (!bndl__drive(&deployment->driver, changeset))
		return;
	changeset->copy = deployment->copy;
	bndl__explain_takeover(deployment, changeset);
	bndl__deployment_list_log(deployment, changeset);
	bndl__changeset_seal(changeset);
}

void bndl__deployment_revise(bndl_plan *plan)
{
	bndl__deployment_plan(plan->data, &plan->changeset);
}

void bndl__deployment_applied(bndl_plan *plan, bool succeeded)
{
	bndl__deployment_log(plan->data, &plan->changeset, succeeded);
}

bool bndl__open_for_providers(bndl_plan *plan, const bndl_context *context,
			      const char *const *providers, size_t count)
{
	return bndl__deployment_open(plan->data, &plan->session, context) &&
	       bndl__deployment_choose(plan->data, providers, count);
}

void bndl__judge_and_plan(bndl_plan *plan)
{
	bndl__deployment *deployment = plan->data;

	bndl__start_lookahead(&plan->session, deployment->request);
	bndl__deployment_judge(deployment);
	bndl__deployment_plan(deployment, &plan->changeset);
}
