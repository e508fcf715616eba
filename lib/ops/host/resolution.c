#include "ops/host/resolution.h"

#include "ops/arguments.h"
#include "ops/host/watch.h"
#include "os/sync.h"

static bool has_content(const bndl_artifact *artifact)
{
	return artifact->details->effect != BNDL_EFFECT_INVALID &&
	       artifact->details->effect != BNDL_EFFECT_KEPT;
}

static void read_job(bndl_report *worker, size_t index, void *artifacts)
{
	const bndl_artifact *artifact = ((const bndl__list *)artifacts)->items[index];

	artifact->details->body = bndl__read_body(worker, artifact);
}

static void read_content(bndl__session *session, const bndl__artifacts *artifacts)
{
	bndl_report *report = session->report;
	bndl__list unread = { 0 };
	bndl__list files = { 0 };

	BNDL__FOR (artifact, artifacts) {
		artifact->details->can_render = has_content(artifact);
		if (!has_content(artifact) || artifact->kind >= BNDL__MARKDOWN_KINDS)
			continue;
		bndl__list_add(&report->arena, &files, artifact->file);
		if (artifact->file->text)
			artifact->details->body = bndl__read_body(report, artifact);
		else
			bndl__list_add(&report->arena, &unread, artifact);
	}
	/* The resolver has had most of them hashed. These hashes go into the digest. */
	bndl__digest_files(session, &files);
	bndl__parallel(report, &session->project.context->run_options,
		       (bndl__batch){ BNDL_PHASE_READ, unread.count, read_job, &unread });
}

static bool choose_provider(bndl__deployment *deployment, const char *name)
{
	if (!bndl__deployment_choose(deployment, &name, name != NULL))
		return false;
	if (!(deployment->chosen & (deployment->chosen - 1)))
		return true;
	bndl__error(deployment->report, BNDL_MISUSE, "several-providers", NULL,
		    "a resolution is for one provider, and \"%s\" names several", name);
	return false;
}

static bool use_named(bndl__deployment *deployment, const bndl_resolve_options *options)
{
	bndl_report *report = deployment->report;
	size_t mark = report->diagnostics.count;
	const bndl__list names =
		bndl__read_strings(report, options->bundles, options->bundle_count);
	bool names_upstream = false;
	bndl__list findings = { 0 };

	if (bndl__failed_since(report, mark) ||
	    !bndl__deployment_use_named(deployment, &names, &names_upstream))
		return false;
	bndl__report_divert(report, mark, &findings);
	bndl__report_include(report, &findings, true);
	return true;
}

/* A source that changed while it was hashed is no finding about its bundle: the outcome is void. */
static void report_findings(bndl_report *report, const bndl__list *findings)
{
	BNDL__EACH (bndl_diagnostic, finding, findings)
		bndl__report_include(report, BNDL__LIST_OF_ONE(finding),
				     finding->status != BNDL_STALE);
}

static void resolve(bndl_resolution *resolution, bndl__deployment *deployment)
{
	bndl_report *report = &resolution->report;
	const bndl__project_effects found = bndl__find_effects(deployment);

	report_findings(report, &found.findings);
	read_content(deployment->session, &found.artifacts);
	if (bndl__failed_since(report, 0))
		return;
	resolution->artifacts = found.artifacts;
	bndl__list_extend(&report->arena, &resolution->artifacts.any, &found.unapproved.any);
	resolution->losses = found.losses;
}

void bndl__run_resolution(bndl_resolution *resolution, const bndl_context *context,
			  const bndl_resolve_options *options)
{
	bndl_report *report = &resolution->report;
	bndl__session session = { report, BNDL__NO_LOCK,
				  .state.cache = { .is_read_only = true, .keeps_text = true } };
	bndl__deployment deployment = { .needs_all_local = true };

	resolution->begun = bndl__now();
	report->recording = BNDL__RECORD_ALL;
	if (bndl__deployment_open(&deployment, &session, context) &&
	    choose_provider(&deployment, options->provider) && use_named(&deployment, options))
		resolve(resolution, &deployment);
	resolution->project_folder = session.project.folder;
	resolution->artifact_root = session.project.root;
	resolution->upstream = deployment.sources.upstream.installation;
	resolution->paths = bndl__paths_to_watch(report, &session.workspace);
	bndl__session_close(&session);
}
