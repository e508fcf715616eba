/* The middle of the pipeline: gathers the facts that the resolver and the renderer cannot read for
 * themselves, resolves the request, and renders the resolution.
 */
#include "base/str.h"
#include "ops/deploy/quickref.h"
#include "plan/hook_files.h"
#include "plan/privacy.h"

static bool has_personal(const bndl__request *request)
{
	BNDL__FOR (bundle, &request->bundles)
		if ((bundle->source && bndl__origin_of(&bundle->source->identity)->is_private) ||
		    (bundle->recorded && bndl__origin_of(bundle->recorded->identity)->is_private))
			return true;
	return false;
}

/* A personal bundle cannot be kept out of git if git's files cannot be used. */
static void require_git(bndl__deployment *deployment, bndl__refusals *refusals)
{
	bndl__session *session = deployment->session;
	bndl__request *request = deployment->request;

	request->hides_personal = has_personal(request) && bndl__session_repository(session);
	BNDL__FOR (bundle, &request->bundles) {
		size_t mark = session->report->diagnostics.count;

		if (bundle->scope && !bundle->is_blocked && bndl__will_be_hidden(request, bundle) &&
		    !(bndl__require_exclude_file(session, bundle->refresh) &&
		      bndl__require_index(session)))
			bndl__refuse_bundle(session->report, refusals, bundle, mark);
	}
}

/* If one bundle whose setting changes cannot go ahead, refuses the others too. */
static void stop_together(bndl__deployment *deployment, bndl__refusals *refusals)
{
	bndl_report *report = deployment->report;
	const bndl__bundle_request *stopped = NULL;

	BNDL__FOR (change, &deployment->setting_changes)
		if (!stopped && !bndl__goes_ahead(change))
			stopped = change->bundle;
	BNDL__FOR (change, &deployment->setting_changes) {
		size_t mark = report->diagnostics.count;

		if (!stopped || !change->bundle || change->bundle->is_refused ||
		    bndl__is_stopped(refusals, change->bundle))
			continue;
		bndl__note(report, "held-back", NULL,
			   "%s stays as it is too, since %s cannot go ahead", change->bundle->id,
			   stopped->id);
		bndl__refuse_bundle(report, refusals, change->bundle, mark);
	}
}

static void add_artifact_files(bndl__arena *arena, bndl__list *files, const bndl_bundle *source)
{
	BNDL__EACH (const bndl_artifact, artifact, &source->artifacts)
		bndl__list_add(arena, files, artifact->file);
}

static void digest_sources(bndl__deployment *deployment, bndl__refusals *refusals)
{
	bndl__arena scratch = { 0 };
	bndl__list files = { 0 };

	BNDL__FOR (bundle, &deployment->request->bundles)
		if (bndl__refreshed(bundle))
			add_artifact_files(&scratch, &files, bundle->source);
	bndl__digest_files(deployment->session, &files);
	bndl__scratch_free(&scratch, &deployment->report->arena);
	BNDL__FOR (bundle, &deployment->request->bundles)
		if (bndl__refreshed(bundle))
			BNDL__EACH (const bndl_artifact, artifact, &bundle->source->artifacts)
				bndl__require_digest(deployment->session, refusals, bundle,
						     artifact->file);
}

/* Where a project's path leads in the session's scope; NULL if that has no place for it. */
static const bndl__path_node *find_in_scope(bndl__session *session, const char *path)
{
	path = bndl__session_path(session, NULL, path);
	return path ? bndl__workspace_find(&session->workspace, path) : NULL;
}

/* From each provider's folder that links lead elsewhere, to that path. */
static bndl__map find_real_folders(bndl__deployment *deployment)
{
	bndl__provider_set with_kind[BNDL__KIND_COUNT] = { 0 };
	bndl__map folders = { 0 };

	BNDL__FOR (bundle, &deployment->request->bundles) {
		if (bndl__refreshed(bundle))
			BNDL__EACH (const bndl_artifact, artifact, &bundle->source->artifacts)
				with_kind[artifact->kind] |= bundle->refresh;
		if (bundle->recorded)
			BNDL__EACH (const bndl__artifact_record, record,
				    &bundle->recorded->artifacts)
				with_kind[record->artifact->kind] |= record->providers;
	}
	for (size_t kind = 0; kind < BNDL__MARKDOWN_KINDS; kind++) {
		BNDL__EACH_PROVIDER (slot, deployment->request->slots, with_kind[kind]) {
			const char *folder =
				slot->provider ? slot->provider->kinds[kind].folder : NULL;
			const bndl__path_node *real = find_in_scope(deployment->session, folder);

			if (real && !bndl__equal(real->path, folder))
				bndl__map_put(&deployment->report->arena, &folders, folder,
					      real->path);
		}
	}
	return folders;
}

static void load_source(bndl__deployment *deployment, bndl__bundle_request *bundle)
{
	bndl_bundle *source = bndl__source_on_record(deployment, bundle);
	bndl__list files = { 0 };

	bundle->is_loaded = true;
	if (!source)
		return;
	bndl__deployment_load(deployment, BNDL__LIST_OF_ONE(source), BNDL__CONTENT);
	add_artifact_files(&deployment->report->arena, &files, source);
	bndl__digest_files(deployment->session, &files);
}

/* The source of a bundle that the call is not about is read only if the resolver asks for it. */
static bndl__resolution resolve(bndl__deployment *deployment)
{
	bndl_report *report = deployment->report;
	const bndl__map real_folders = find_real_folders(deployment);
	bndl__resolution resolution = { NULL };

	for (;;) {
		BNDL__FOR (bundle, &resolution.unloaded)
			load_source(deployment, bundle);

		size_t mark = report->diagnostics.count;

		resolution = bndl__resolve(report, deployment->request, &real_folders);
		if (!resolution.unloaded.count || bndl__halted(report))
			return resolution;
		report->diagnostics.count = mark;
	}
}

static bool exists(void *data, const char *path)
{
	bndl__session *session = data;
	const bndl__path_node *node = find_in_scope(session, path);

	if (node && node->error && node->error != BNDL__OS_LINK_LOOP)
		bndl__fail_os(session->report, node->error, path, "cannot examine");
	/* A folder that we made for hooks must not change what the next run renders. */
	if (node && bndl__is_folder(&node->stat) && bndl__is_hook_folder(path))
		return bndl__others_files(session, node->path).count > 0;
	return node && bndl__exists(&node->stat);
}

/* NULL if the file cannot be opened; the planner says what is wrong with one that we write. */
static bndl__document *open_markdown(bndl__session *session, const char *path)
{
	const bndl__path_node *node = find_in_scope(session, path);
	size_t mark = session->report->diagnostics.count;
	bndl__document *document = NULL;
	bndl__version version;

	if (node && bndl__is_file(&node->stat) && bndl__zone_of(node) == BNDL__ZONE_OPEN)
		document = bndl__open_document(session, node, BNDL__MARKDOWN_BLOCK, &version);
	bndl__report_divert(session->report, mark, NULL);
	return document;
}

static bool includes(void *data, const char *path, const char *other)
{
	bndl__session *session = data;
	bndl__arena *arena = &session->report->arena;

	if (find_in_scope(session, path) == find_in_scope(session, other))
		return true;

	const bndl__document *document = open_markdown(session, path);

	return document &&
	       (bndl__document_has_word(document, bndl__concat(arena, "@", other, "")) ||
		bndl__document_has_word(document, bndl__concat(arena, "@./", other, "")));
}

static size_t size_without(void *data, const char *path, const bndl__list *ids)
{
	bndl__document *document = open_markdown(data, path);

	return document ? bndl__document_size_without(document, ids) : 0;
}

static size_t size_of(void *data, const bndl__recipe *content)
{
	const bndl__session *session = data;
	bndl__version version = { 0 };

	bndl__produce(session->report, content, BNDL__NO_HANDLE, NULL, &version);
	return (size_t)version.size;
}

static bool stays_out_of_git(void *data, const char *path, bndl__entry_form form)
{
	path = bndl__session_path(data, NULL, path);
	return !path || bndl__stays_out_of_git(data, path, form);
}

static const char *older_hooks(void *data, const bndl__provider *provider, const char *event)
{
	return bndl__older_hooks_file(data, bndl__hook_dialect_of(provider), event);
}

bndl__outputs bndl__deployment_outputs(void *data)
{
	bndl__deployment *deployment = data;
	bndl__session *session = deployment->session;
	const bndl__project_view view = { &session->project.enabled_hooks,
					  exists,
					  includes,
					  size_without,
					  size_of,
					  stays_out_of_git,
					  older_hooks,
					  session,
					  session->project.context->user };
	bndl__outputs refused = { 0 };

	if (deployment->is_all_or_nothing)
		stop_together(deployment, &refused.refusals);
	require_git(deployment, &refused.refusals);
	bndl__quickref_update_request(deployment);
	digest_sources(deployment, &refused.refusals);
	if (refused.refusals.count || bndl__halted(session->report))
		return refused;
	deployment->resolution = resolve(deployment);
	refused.refusals = deployment->resolution.refusals;
	if (refused.refusals.count || bndl__halted(session->report) ||
	    deployment->stops_at_resolution)
		return refused;
	return bndl__render_resolution(session->report, &deployment->resolution, &view);
}
