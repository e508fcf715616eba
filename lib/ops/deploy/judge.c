/* Loading a deployment's bundles and running the shadow check on them. The check does no I/O, so
 * everything that it needs from the disk is read here. */
#include "base/path.h"
#include "base/str.h"
#include "ops/deploy/deployment.h"
#include "source/manifest.h"

static bool is_in_scope(const bndl__deployment *deployment, const bndl_bundle *bundle)
{
	const bndl__bundle_request *request =
		bndl__find_bundle(deployment->request, bundle->identity.id);

	return request && request->source == bundle && request->scope;
}

/* Whether the bundle needs verdicts although it is neither local nor added. */
static bool is_further_subject(const bndl__deployment *deployment, const bndl_bundle *bundle)
{
	return !bndl__origin_of(&bundle->identity)->is_exempt &&
	       bndl__bundle_find(&deployment->sources.local, bundle->identity.id) != bundle &&
	       bndl__bundle_find(&deployment->added, bundle->identity.id) != bundle;
}

/* Loads the bundles that are to be deployed, and adds to `further` those that lie outside the
 * search roots. Returns whether any needs verdicts. */
static bool load_sources(bndl__deployment *deployment, bndl__list *further)
{
	bndl__arena *arena = &deployment->report->arena;
	bndl__list sources = { 0 };
	bool needs_verdicts = deployment->judges_all;

	BNDL__FOR (request, &deployment->request->bundles) {
		if (!request->source || !(request->refresh | request->drop))
			continue;
		bndl__list_add(arena, &sources, request->source);
		needs_verdicts |= !bndl__origin_of(&request->source->identity)->is_exempt;
		if (is_further_subject(deployment, request->source))
			bndl__list_add(arena, further, request->source);
	}
	bndl__deployment_load_sources(deployment, &sources);
	return needs_verdicts;
}

static void add_files(bndl__arena *arena, bndl__list *files, const bndl_bundle *bundle)
{
	BNDL__EACH (const bndl_artifact, artifact, &bundle->artifacts)
		bndl__add_artifact_files(arena, files, artifact);
	bndl__list_extend(arena, files, &bundle->tree);
}

/* Loads and hashes a bundle and the upstream bundle of its id, to be compared file by file. */
static void load_both(bndl__deployment *deployment, const bndl_bundle *bundle,
		      const bndl__original *namesake)
{
	bndl__arena *arena = &deployment->report->arena;
	bndl__list pair = { 0 };
	bndl__list files = { 0 };

	bndl__list_add(arena, &pair, bundle);
	bndl__list_add(arena, &pair, namesake->source);
	bndl__deployment_load(deployment, &pair, BNDL__CONTENT);
	BNDL__EACH (const bndl_bundle, each, &pair)
		add_files(arena, &files, each);
	bndl__digest_files(deployment->session, &files);
}

static void add_subjects(bndl__deployment *deployment, bndl__subjects *subjects,
			 const bndl__list *bundles, const bndl__originals *originals)
{
	bndl__arena *arena = &deployment->report->arena;

	BNDL__EACH (const bndl_bundle, bundle, bundles) {
		if (bundle->invalid)
			continue;

		const bndl__bundle_request *request =
			bndl__find_bundle(deployment->request, bundle->identity.id);
		const bndl__original *namesake = bndl__find_namesake(arena, originals, bundle);

		if (namesake && bndl__has_critical(arena, namesake))
			load_both(deployment, bundle, namesake);
		BNDL__ADD_COPY(arena, subjects, bundle, request ? request->recorded : NULL,
			       namesake, request && request->source == bundle && request->drop,
			       .choices = deployment->request->choices);
	}
}

static void judge(bndl__deployment *deployment, const bndl__list *further)
{
	bndl__arena *arena = &deployment->report->arena;
	const bndl__sources *sources = &deployment->sources;
	const bndl__originals originals = bndl__list_originals(
		arena, &sources->upstream.bundles, &deployment->session->state.receipts);
	bndl__subjects subjects = { 0 };

	bndl__deployment_load(deployment, &sources->upstream.bundles, BNDL__HEADS);
	bndl__deployment_load(deployment, &sources->local, BNDL__HEADS);
	add_subjects(deployment, &subjects, &sources->local, &originals);
	add_subjects(deployment, &subjects, &deployment->added, &originals);
	add_subjects(deployment, &subjects, further, &originals);
	bndl__find_protected_files(deployment, &subjects);
	if (!bndl__halted(deployment->report))
		deployment->judgements = bndl__judge(arena, &subjects, &originals,
						     sources->upstream.installation != NULL);
}

static void add_unrequested(bndl__deployment *deployment, bndl__list *further)
{
	BNDL__EACH (const bndl_bundle, bundle, &deployment->sources.upstream.bundles)
		if (!is_in_scope(deployment, bundle) && is_further_subject(deployment, bundle))
			bndl__list_add(&deployment->report->arena, further, bundle);
}

/* An inspection reports the verdicts itself, and still compares a refused bundle with the disk. */
static void admit(bndl__deployment *deployment, bndl__bundle_request *request)
{
	const bndl__judgement *judgement =
		bndl__judgement_of(&deployment->judgements, request->source);
	bool is_inspection = deployment->session->is_inspection;

	if (judgement && !is_inspection)
		BNDL__FOR (verdict, &judgement->verdicts)
			bndl__report_verdict(deployment->report, verdict);
	if (!bndl__admit_bundle(deployment->report, deployment->request, request, judgement) &&
	    !is_inspection)
		request->scope = 0;
}

static void report_findings(bndl__deployment *deployment)
{
	bndl_report *report = deployment->report;

	BNDL__EACH (const bndl_bundle, bundle, &deployment->sources.local) {
		bool is_provider = bundle->identity.type == BNDL_TYPE_PROVIDER;

		if (is_provider && deployment->concerns_all_local)
			bndl__report_include(report, &bundle->findings, false);
		else if (bundle->invalid && !deployment->concerns_all_local &&
			 !is_in_scope(deployment, bundle))
			bndl__warn(report, "invalid-bundle", bundle->identity.display_path,
				   "not a valid bundle")
				->hint = "see bundlectl validate";
	}
	BNDL__FOR (request, &deployment->request->bundles) {
		if (!request->source || !request->scope)
			continue;
		/* A bundle whose id has changed since it was deployed is in the request under both
		 * ids, and its findings are reported only under the new one. */
		if (bndl__equal(request->source->identity.id, request->id) ||
		    !is_in_scope(deployment, request->source))
			bndl__report_include(report, &request->source->findings, false);
		admit(deployment, request);
	}
}

/* A package or a catalog may be the project itself, so its files are guarded one by one. */
static void guard_files(bndl__workspace *workspace, const bndl_bundle *bundle)
{
	bndl__list files = { 0 };

	add_files(&workspace->report->arena, &files, bundle);
	BNDL__EACH (const bndl__file, file, &files)
		if (file->location)
			bndl__workspace_guard(workspace, file->location);
}

static void guard_folders(bndl__workspace *workspace, const bndl__list *bundles)
{
	BNDL__EACH (const bndl_bundle, bundle, bundles)
		if (bundle->folder && !bndl__origin_of(&bundle->identity)->folder_is_not_its_own &&
		    (workspace->reaches_out || bndl__path_below(workspace->folder, bundle->folder)))
			bndl__workspace_guard(workspace, bundle->folder);
}

void bndl__deployment_guard(bndl__deployment *deployment, const bndl__list *further)
{
	bndl__workspace *workspace = &deployment->session->workspace;

	bndl__workspace_guard(workspace, ".aiwg");
	bndl__workspace_guard(workspace, deployment->session->project.root);
	guard_folders(workspace, &deployment->sources.local);
	guard_folders(workspace, &deployment->sources.upstream.bundles);
	guard_folders(workspace, &deployment->added);
	guard_folders(workspace, further);
	BNDL__EACH (const bndl_bundle, bundle, further)
		if (!bndl__is_upstream(&bundle->identity))
			guard_files(workspace, bundle);
	/* Looked at, so that a change to one makes the plan stale. */
	BNDL__FOR (request, &deployment->request->bundles)
		if (request->refresh && request->source->folder && !workspace->exclusive)
			bndl__workspace_find(workspace, bndl__path_join(&workspace->report->arena,
									request->source->folder,
									BNDL__MANIFEST_NAME));
}

bool bndl__deployment_judge(bndl__deployment *deployment)
{
	bndl__list further = { 0 };
	bool needs_verdicts = load_sources(deployment, &further);

	bndl__deployment_guard(deployment, &further);
	if (deployment->judges_upstream)
		add_unrequested(deployment, &further);
	if ((needs_verdicts || deployment->judges_upstream) && !bndl__halted(deployment->report))
		judge(deployment, &further);
	if (!bndl__halted(deployment->report))
		report_findings(deployment);
	return !bndl__halted(deployment->report);
}
