#include "ops/host/effects.h"

#include "base/path.h"
#include "base/str.h"
#include "resolve/effect.h"

static bool is_among(const bndl__list *bundles, const bndl_bundle *bundle)
{
	BNDL__EACH (const bndl_bundle, each, bundles)
		if (each == bundle)
			return true;
	return false;
}

static bndl__list list_bundles(const bndl__deployment *deployment)
{
	bndl__arena *arena = &deployment->report->arena;
	const bndl__list *upstream = &deployment->sources.upstream.bundles;
	bndl__list bundles = { 0 };

	bndl__list_extend(arena, &bundles, &deployment->sources.local);
	bndl__list_extend(arena, &bundles, &deployment->added);
	BNDL__FOR (request, &deployment->request->bundles)
		if (request->source && !is_among(&bundles, request->source) &&
		    !is_among(upstream, request->source))
			bndl__list_add(arena, &bundles, request->source);
	BNDL__EACH (const bndl_bundle, bundle, upstream) {
		const bndl__bundle_request *request =
			bndl__find_bundle(deployment->request, bundle->identity.id);

		if (deployment->judges_upstream || (request && request->source == bundle))
			bndl__list_add(arena, &bundles, bundle);
	}
	return bundles;
}

/* Makes the artifact that a host sees for a deployed copy that is kept. It belongs to a stand-in
 * for its bundle, which has only the identity. An artifact that was read from a receipt is changed
 * in place. One that was read from a source has an effect of its own, and so is copied. */
static bndl_artifact *as_kept(bndl__arena *arena, bndl__map *stand_ins, const bndl_artifact *given)
{
	bndl_artifact *kept =
		given->bundle ? bndl__alloc(arena, sizeof(*kept)) : (bndl_artifact *)given;
	bndl_bundle *bundle = bndl__map_obtain(arena, stand_ins, given->owner->id, sizeof(*bundle));
	bndl__file *file = bndl__clone(
		arena, &(bndl__file){ given->file->path, .digest = given->file->digest },
		sizeof(*file));

	if (!kept || !bundle || !file)
		return NULL;
	*kept = (bndl_artifact){ given->kind,
				 given->name,
				 given->id,
				 bundle,
				 file,
				 given->safety_critical,
				 .owner = given->owner,
				 .frontmatter.root.type = BNDL__YAML_MAP,
				 .description = given->name };
	bundle->identity = *kept->owner;
	bndl__list_add(arena, &bundle->artifacts, kept);
	return kept;
}

static const char *key_of(bndl__arena *arena, const char *bundle, const bndl_artifact *artifact)
{
	return bndl__concat(arena, bundle, "/", bndl__part_of(arena, artifact));
}

/* The artifacts that the provider gets. A rule in a block has no output of its own, and a skill
 * that is withheld may have an entry in the settings. */
static bndl__map find_rendered(bndl__arena *arena, const bndl__outputs *outputs,
			       bndl__provider_set provider)
{
	bndl__map rendered = { 0 };

	BNDL__FOR (bundle, &outputs->bundles) {
		const char *id = bundle->request->id;

		BNDL__FOR (wanted, &bundle->wanted) {
			const bndl_artifact *artifact = wanted->output->artifact;

			if (artifact && (wanted->providers & provider) &&
			    (artifact->kind >= BNDL__MARKDOWN_KINDS ||
			     wanted->output->entry.form == BNDL__WHOLE_FILE))
				bndl__map_put(arena, &rendered, key_of(arena, id, artifact), id);
		}
		BNDL__EACH (const bndl__artifact_record, record, &bundle->artifacts)
			if (record->artifact->kind == BNDL_KIND_RULE &&
			    !(record->withheld & provider))
				bndl__map_put(arena, &rendered, key_of(arena, id, record->artifact),
					      id);
	}
	return rendered;
}

static bool awaits_opt_in(bndl__deployment *deployment, const bndl_artifact *artifact)
{
	return artifact->hook && artifact->hook->opt_in &&
	       !bndl__list_has_string(&deployment->session->project.enabled_hooks,
				      bndl__path_join(&deployment->report->arena,
						      artifact->owner->id, artifact->name));
}

/* The effect of a candidate that gives way to none. rendered is NULL if no provider is chosen. */
static bndl_effect effect_of_active(bndl__deployment *deployment, const bndl__map *rendered,
				    const bndl_artifact *artifact)
{
	if (artifact->details->is_turned_off || awaits_opt_in(deployment, artifact))
		return BNDL_EFFECT_DISABLED;

	bool is_deployable = !artifact->hook || artifact->hook->route != BNDL__PLUGIN_ONLY;

	if (rendered)
		is_deployable =
			bndl__map_get(rendered, key_of(&deployment->report->arena,
						       artifact->owner->id, artifact)) != NULL;
	return is_deployable ? BNDL_EFFECT_ACTIVE : BNDL_EFFECT_WITHHELD;
}

static bndl__artifacts attach_effects(bndl__deployment *deployment, const bndl__effects *effects,
				      const bndl__map *rendered)
{
	bndl__arena *arena = &deployment->report->arena;
	bndl__artifacts artifacts = { 0 };
	bndl__map stand_ins = { 0 };

	BNDL__FOR (each, effects) {
		bndl_artifact *artifact = each->effect == BNDL_EFFECT_KEPT ?
						  as_kept(arena, &stand_ins, each->artifact) :
						  (bndl_artifact *)each->artifact;

		if (!artifact || !(artifact->details = bndl__details_of(arena, artifact)))
			break;
		each->artifact = artifact;
		if (each->effect == BNDL_EFFECT_ACTIVE)
			each->effect = effect_of_active(deployment, rendered, artifact);
	}
	if (arena->failed)
		return artifacts;
	bndl__shadow_sharers(arena, effects);
	BNDL__FOR (each, effects) {
		each->artifact->details->effect = each->effect;
		each->artifact->details->shadowed_by = each->winner;
		BNDL__ADD(arena, &artifacts, each->artifact);
	}
	return artifacts;
}

static bndl__artifacts list_unapproved(bndl__deployment *deployment)
{
	bndl__effects effects = { 0 };

	BNDL__EACH (const bndl_bundle, bundle, &deployment->added) {
		const bndl__list unapproved = bndl__unapproved_artifacts(&deployment->git, bundle);

		BNDL__EACH (const bndl_artifact, artifact, &unapproved)
			BNDL__ADD_COPY(&deployment->report->arena, &effects, artifact,
				       BNDL_EFFECT_WITHHELD);
	}
	return attach_effects(deployment, &effects, NULL);
}

/* The stages before the planner take a path that cannot be examined for an absent one, and leave it
 * to the planner to report. What is denied, or a loop of links, hides nothing from a provider. */
static void report_unexamined_paths(const bndl__workspace *workspace)
{
	BNDL__EACH (const bndl__path_node, node, &workspace->all)
		if (node->error && node->error != BNDL__OS_DENIED &&
		    node->error != BNDL__OS_LINK_LOOP && node->error != BNDL__OS_NAME_TOO_LONG &&
		    !bndl__halted(workspace->report))
			bndl__fail_os(workspace->report, node->error, node->path, "cannot examine");
}

bndl__project_effects bndl__find_effects(bndl__deployment *deployment)
{
	bndl_report *report = deployment->report;
	bndl__arena *arena = &report->arena;
	bndl__provider_set chosen = deployment->chosen;
	size_t mark = report->diagnostics.count;
	bndl__project_effects found = { 0 };
	bndl__outputs outputs = { 0 };

	deployment->stops_at_resolution = !chosen;
	bndl__deployment_use_all(deployment, true);
	if (bndl__deployment_judge(deployment))
		outputs = bndl__drive_to_outputs(&deployment->driver);
	BNDL__FOR (request, &deployment->request->bundles)
		bndl__report_include(report, &request->reasons, false);
	report_unexamined_paths(&deployment->session->workspace);
	bndl__report_divert(report, mark, &found.findings);
	if (bndl__halted(report))
		return found;
	found.bundles = list_bundles(deployment);
	found.losses = outputs.losses;

	const bndl__map rendered = find_rendered(arena, &outputs, chosen);
	const bndl__effects effects =
		bndl__list_effects(arena, &deployment->resolution, &deployment->judgements,
				   &found.bundles, chosen ? chosen : BNDL__ALL_PROVIDERS);

	found.artifacts = attach_effects(deployment, &effects, chosen ? &rendered : NULL);
	found.unapproved = list_unapproved(deployment);
	return bndl__halted(report) ? (bndl__project_effects){ 0 } : found;
}

void bndl__describe_bundles(bndl__arena *arena, const bndl__list *bundles)
{
	BNDL__EACH (const bndl_bundle, bundle, bundles)
		BNDL__EACH (bndl_artifact, artifact, &bundle->artifacts)
			if (!artifact->details)
				artifact->details = bndl__details_of(arena, artifact);
}
