/* Loading has three steps: find each bundle's candidate artifacts, read each candidate, and then
 * finish each bundle. The first two run in parallel over all the bundles, so a job writes only to
 * its own loader or candidate.
 */
#include "source/load.h"

#include "base/limits.h"
#include "base/map.h"
#include "base/name.h"
#include "base/path.h"
#include "base/str.h"
#include "project/project.h"
#include "source/artifact_cache.h"
#include "source/findings.h"
#include "source/loader.h"
#include "source/natives.h"
#include "source/plugin/identity.h"
#include "source/skill_policy.h"

static void find_job(bndl_report *worker, size_t index, void *loaders)
{
	bndl__loader *loader = bndl__list_at(loaders, index);

	bndl__find_artifacts(worker, loader);
	bndl__divert_findings(worker, 0, loader->bundle, &loader->findings);
}

static void read_file(bndl_report *report, bndl__found_artifact *candidate,
		      const bndl__found *found, bndl__referrer *referrer)
{
	bndl__file *file = referrer->file;
	bndl__loader *loader = candidate->loader;
	bndl_artifact *artifact = &candidate->artifact;
	size_t mark = report->diagnostics.count;
	bndl__arena scratch = { 0 };
	const char *display_path =
		bndl__walk_display_path(&scratch, &loader->walk, found->location);
	bndl__buffer text = bndl__buffer_new(&report->arena);
	bool is_read = bndl__walk_read(report, found, display_path, BNDL__MAX_MARKDOWN_SIZE, &text,
				       &file->stat);

	if (!is_read)
		artifact->safety_critical = true; /* for all that we can tell */
	else if (bndl__needs_translation(artifact))
		bndl__read_translated(report, artifact, file, display_path, &text);
	else if (loader->bundle->depth == BNDL__CONTENT)
		bndl__read_artifact(report, artifact, display_path, text.data, text.length);
	else
		bndl__read_artifact_head(report, artifact, display_path, text.data, text.length);
	if (is_read && loader->bundle->depth == BNDL__CONTENT) {
		bndl__scan_read_file(&report->arena, loader, referrer, &text);
		artifact->body_traits |= referrer->length ? BNDL__BODY_REFERENCES : 0;
	} else if (is_read && loader->cache->is_read_only && !bndl__is_upstream(artifact->owner)) {
		/* A look-up resolves these bundles from their heads and their hashes. */
		bndl__digest_read_file(loader, file, &text);
	}
	if (is_read && report->diagnostics.count == mark && !bndl__needs_translation(artifact))
		bndl__cache_artifact(&report->arena, loader->cache, artifact, file);
	bndl__walk_count_text(report, &loader->walk, found, text.length);
	bndl__buffer_free(&text);
	bndl__scratch_free(&scratch, &report->arena);
}

/* The references of a file under native/ start from where its provider has it, and stay. */
static void add_referrer(bndl__arena *arena, bndl__found_artifact *candidate,
			 const bndl__referrer *referrer)
{
	if (referrer->length && !bndl__path_below(BNDL__NATIVE_FOLDER, referrer->file->path))
		bndl__list_add_copy(arena, &candidate->referrers, referrer, sizeof(*referrer));
}

/* The cache keeps BNDL__BODY_REFERENCES for any text that has references. Whether they are to be
 * rewritten depends on the rest of the bundle, so that is decided again on every load. */
static void read_markdown(bndl_report *report, bndl__found_artifact *candidate,
			  const bndl__found *found)
{
	bndl__loader *loader = candidate->loader;
	bndl_artifact *artifact = &candidate->artifact;
	bndl__file *file = bndl__alloc(&report->arena, sizeof(*file));
	bndl__referrer referrer = { file, artifact };

	if (!file)
		return;
	*file = bndl__found_file(found);
	if (bndl__walk_overflowed(&loader->walk)) {
		artifact->safety_critical = true;
	} else if (found->type == BNDL__FOUND_FILE && !bndl__needs_translation(artifact) &&
		   bndl__load_cached_artifact(report, loader->cache, artifact, file)) {
		bndl__walk_count_text(report, &loader->walk, found, (size_t)file->stat.size);
		if (artifact->body_traits & BNDL__BODY_REFERENCES)
			bndl__scan_file(report, loader, &referrer);
	} else {
		read_file(report, candidate, found, &referrer);
	}
	artifact->body_traits &= ~(unsigned)BNDL__BODY_REFERENCES;
	artifact->file = file;
	bndl__check_provider_choice(report, artifact);
	add_referrer(&report->arena, candidate, &referrer);
}

static void read_support(bndl_report *report, bndl__found_artifact *candidate,
			 const bndl__found *top)
{
	bndl__list files = { 0 };

	bndl__walk_files(report, &candidate->loader->walk, top, &files);
	BNDL__EACH (bndl__file, file, &files) {
		const bndl__support_file support = { bndl__path_in(candidate->found, file->path),
						     file };
		bndl__referrer referrer = { file, &candidate->artifact };

		if (!support.path)
			continue;
		bndl__list_add_copy(&report->arena, &candidate->artifact.support, &support,
				    sizeof(support));
		bndl__scan_file(report, candidate->loader, &referrer);
		add_referrer(&report->arena, candidate, &referrer);
	}
}

/* A skill at the top of a plugin goes without the plugin's own files: Claude Code would load a
 * skill's folder that has them as a second copy of the plugin. */
static bool is_support(const bndl__found_artifact *skill, const bndl__found *child)
{
	return *skill->found->path || (!bndl__equal(child->path, BNDL__PLUGIN_FOLDER) &&
				       !bndl__is_project_state(skill->loader, child->path));
}

static const bndl__found *child_named(const bndl__list *children, const char *name)
{
	BNDL__EACH (const bndl__found, child, children)
		if (bndl__equal(bndl__path_name(child->path), name))
			return child;
	return NULL;
}

static void read_skill(bndl_report *report, bndl__found_artifact *candidate)
{
	bndl__loader *loader = candidate->loader;
	const bndl__found *main_file;
	bndl__list children = { 0 };

	if (loader->bundle->depth == BNDL__CONTENT) {
		children = bndl__walk_list(report, &loader->walk, candidate->found);
		main_file = child_named(&children, BNDL__SKILL_NAME);
	} else {
		main_file =
			bndl__walk_find(report, &loader->walk, candidate->found, BNDL__SKILL_NAME);
	}
	if (!main_file) {
		if (!bndl__failed_since(report, 0) && !bndl__walk_overflowed(&loader->walk))
			bndl__warn_skipped(report, loader, candidate->found,
					   "it has no " BNDL__SKILL_NAME,
					   "add one, named in exactly that case");
		return;
	}
	read_markdown(report, candidate, main_file);
	BNDL__EACH (const bndl__found, child, &children)
		if (child != main_file && is_support(candidate, child))
			read_support(report, candidate, child);
	bndl__apply_skill_policy(report, &candidate->artifact);
}

static void read_job(bndl_report *worker, size_t index, void *candidates)
{
	bndl__found_artifact *candidate = bndl__list_at(candidates, index);

	if (candidate->found->type == BNDL__FOUND_FOLDER)
		read_skill(worker, candidate);
	else
		read_markdown(worker, candidate, candidate->found);
	bndl__divert_findings(worker, 0, candidate->loader->bundle, &candidate->findings);
}

/* Two folders of one kind can hold the same name. False, with an error, if name is taken. */
static bool claim_name(bndl_report *report, bndl__map *names, const bndl_artifact *artifact,
		       bndl__arena *scratch)
{
	bndl__arena *arena = &report->arena;
	const bndl_artifact *earlier =
		bndl__map_claim(scratch, names, bndl__name_key(scratch, artifact->name), artifact);

	if (earlier) {
		bndl_diagnostic *finding =
			bndl__error(report, BNDL_INVALID, "duplicate-name",
				    bndl__artifact_display_path(arena, artifact),
				    "would be deployed under the same name as %s",
				    bndl__artifact_display_path(arena, earlier));

		finding->hint = "rename or remove one of them";
		bndl__relate(report, finding, bndl__artifact_display_path(arena, earlier),
			     "this has the name already");
	}
	return !earlier;
}

/* How closely the artifact is named like its id: wholly, but for its folders, or not at all. */
static int name_likeness(const bndl_artifact *artifact)
{
	if (bndl__same_name(artifact->id, artifact->name))
		return 2;
	return bndl__same_name(artifact->id, bndl__path_name(artifact->name)) ? 1 : 0;
}

/* Of two artifacts with one id, the one named like it keeps it, or else the first. The other goes
 * by its name, which may in turn displace a third; names are unique, so this ends. */
static void claim_id(bndl_report *report, bndl__map *ids, bndl_artifact *artifact,
		     bndl__arena *scratch)
{
	bndl__arena *arena = &report->arena;

	while (!scratch->failed) {
		const char *key = bndl__name_key(scratch, artifact->id);
		bndl_artifact *earlier = bndl__map_claim(scratch, ids, key, artifact);

		if (!earlier || scratch->failed)
			return;

		bool displaces = name_likeness(artifact) > name_likeness(earlier);
		bndl_artifact *winner = displaces ? artifact : earlier;

		artifact = displaces ? earlier : artifact;
		bndl__map_put(scratch, ids, key, winner);
		bndl__warn(report, "duplicate-id", bndl__artifact_display_path(arena, artifact),
			   "the id %s is also that of %s, so this %s goes by %s", artifact->id,
			   winner->file->path, bndl_kind_name(artifact->kind), artifact->name)
			->hint = "give it an id or name of its own in the frontmatter";
		if (bndl__is_upstream(artifact->owner))
			winner->safety_critical |= artifact->safety_critical;
		if (!artifact->declared_name)
			artifact->declared_name = artifact->id;
		artifact->id = artifact->name;
	}
}

/* Whether it is the empty folder of a submodule, which has a warning of its own. */
static bool is_unreachable(const bndl__found_artifact *candidate)
{
	return candidate->found->type == BNDL__FOUND_FOLDER &&
	       bndl__list_has_string(&candidate->loader->bundle->unreachable,
				     candidate->found->path);
}

static void finish_bundle(bndl_report *report, const bndl_context *context, bndl__loader *loader)
{
	bndl__arena *arena = &report->arena;
	bndl_bundle *bundle = loader->bundle;
	size_t mark = report->diagnostics.count;
	bndl__arena scratch = { 0 };
	bndl__map names[BNDL__KIND_COUNT] = { 0 };
	bndl__map ids[BNDL__KIND_COUNT] = { 0 };
	bndl__list referrers = { 0 };
	bndl__list natives = { 0 };

	bundle->first_load_finding = bundle->findings.count;
	bndl__accept_findings(arena, bundle, &loader->findings);
	bndl__find_unreachable(report, loader);
	if (bndl__walk_overflowed(&loader->walk))
		bndl__list_add(arena, &bundle->unreachable, "");
	BNDL__EACH (bndl__found_artifact, candidate, &loader->candidates) {
		if (is_unreachable(candidate))
			continue;

		bndl_artifact *artifact = &candidate->artifact;
		bool faulty = bndl__accept_findings(arena, bundle, &candidate->findings) ||
			      candidate->found->type == BNDL__FOUND_REFUSED ||
			      bndl__walk_overflowed(&loader->walk);

		if (!artifact->file)
			continue;
		artifact->safety_critical |= bundle->safety_critical;
		if (!faulty && (artifact->native ||
				claim_name(report, &names[artifact->kind], artifact, &scratch))) {
			bndl__list_add(arena, artifact->native ? &natives : &bundle->artifacts,
				       artifact);
			bndl__list_extend(arena, &referrers, &candidate->referrers);
		} else if (bndl__withholds_faults(bundle)) {
			bndl__list_add(arena, &bundle->withheld, artifact);
		}
	}
	bndl__join_natives(report, bundle, &natives);
	bndl__sort_artifacts(&bundle->artifacts);
	BNDL__EACH (bndl_artifact, artifact, &bundle->artifacts)
		claim_id(report, &ids[artifact->kind], artifact, &scratch);
	BNDL__EACH (bndl_artifact, artifact, &loader->declared) {
		artifact->safety_critical = bundle->safety_critical;
		bndl__list_add(arena, &bundle->artifacts, artifact);
	}
	if (bundle->depth == BNDL__CONTENT && !bndl__walk_overflowed(&loader->walk))
		bndl__follow_references(report, context, loader, &referrers);
	bndl__warn_left_out(report, &loader->filter, bundle->folder, bundle->identity.display_path);
	bndl__blame_bundle(report, mark, bundle);
	bundle->load_finding_count = bundle->findings.count - bundle->first_load_finding;
	bndl__scratch_free(&scratch, arena);
}

/* An upstream bundle that is not wholly known cannot be wholly protected. That concerns every local
 * bundle, so the warning goes to the report and not to this bundle's findings. */
static void warn_if_unprotected(bndl_report *report, const bndl__loader *loader)
{
	const bndl_bundle *bundle = loader->bundle;

	if (loader->is_first && bndl__is_upstream(&bundle->identity) &&
	    (loader->is_incomplete || bndl__walk_overflowed(&loader->walk)))
		bndl__warn(
			report, "upstream-incomplete", bundle->identity.display_path,
			"part of this bundle cannot be read, and is not protected from shadowing")
			->hint = "look for a link that leaves it, or for folders past the limits";
}

/* Forgets what a shallower load gave. The old lists stay whole for whoever still holds them. */
static void reset(bndl__arena *arena, bndl_bundle *bundle)
{
	bndl__list kept = { 0 };

	BNDL__EACH (const bndl_diagnostic, finding, &bundle->findings)
		if (finding_index < bundle->first_load_finding ||
		    finding_index >= bundle->first_load_finding + bundle->load_finding_count)
			bndl__list_add(arena, &kept, finding);
	bundle->findings = kept;
	bundle->artifacts = bundle->withheld = bundle->tree = (bndl__list){ 0 };
	bundle->unreachable = bundle->named_files = bundle->top_folders = (bndl__list){ 0 };
}

/* An ignore rule must not be a way past a safety-critical artifact. So the heads of an upstream
 * bundle, which verdicts are made from, are read whether they are ignored or not. A commit has only
 * files that git tracks, so none of those is ignored either. */
static bool is_filtered(const bndl_bundle *bundle)
{
	return !bundle->identity.pins &&
	       (bundle->depth == BNDL__CONTENT || !bndl__is_upstream(&bundle->identity));
}

/* Adds to an upstream bundle's withheld artifacts the safety-critical ones that the filter left
 * out, so that they stay protected. */
static void withhold_ignored(bndl_report *report, const bndl_context *context,
			     const bndl__loader *loader)
{
	bndl_bundle *bundle = loader->bundle;
	bndl_bundle unfiltered = *bundle;

	if (!bndl__is_upstream(&bundle->identity) || !loader->filter.left_out.count)
		return;
	unfiltered.depth = BNDL__MANIFEST_ONLY;
	bndl__load_bundles(report, context, BNDL__LIST_OF_ONE(&unfiltered), BNDL__HEADS);
	bndl__list_extend(&report->arena, &unfiltered.artifacts, &unfiltered.withheld);
	BNDL__EACH (bndl_artifact, artifact, &unfiltered.artifacts) {
		artifact->bundle = bundle;
		artifact->owner = &bundle->identity;
		if (artifact->safety_critical &&
		    bndl__filter_left_out(&loader->filter, artifact->file->location))
			bndl__list_add(&report->arena, &bundle->withheld, artifact);
	}
}

static void start_loader(bndl__arena *arena, bndl__loader *loader, bndl_bundle *bundle,
			 bndl__depth depth)
{
	loader->bundle = bundle;
	loader->walk.fence = bundle->folder;
	loader->walk.display_path = bundle->identity.display_path;
	loader->walk.hidden = &bundle->generated;
	loader->content = bndl__walk_start(bundle->content);
	loader->is_first = bundle->depth == BNDL__MANIFEST_ONLY;
	bundle->depth = depth;
	reset(arena, bundle);
}

/* A skill's size is unknown until it is walked, but even a few can be worth a thread. */
static uint64_t bytes_to_expect(const bndl__list *candidates)
{
	enum { USUAL_SKILL_SIZE = 32 * BNDL__KIB };
	uint64_t bytes = 0;

	BNDL__EACH (const bndl__found_artifact, candidate, candidates)
		if (candidate->found->type == BNDL__FOUND_FOLDER &&
		    candidate->loader->bundle->depth == BNDL__CONTENT)
			bytes += USUAL_SKILL_SIZE;
	return bytes;
}

void bndl__load_bundles_with(bndl_report *report, const bndl_context *context,
			     const bndl__list *bundles, bndl__depth depth, bndl__cache *cache)
{
	bndl__arena *arena = &report->arena;
	bndl__list loaders = { 0 };
	bndl__list candidates = { 0 };
	bndl__git *git = NULL;
	const char *project = NULL;

	BNDL__EACH (bndl_bundle, bundle, bundles) {
		bool wanted = !bundle->invalid && bundle->content && bundle->depth < depth;
		bndl__loader *loader =
			wanted ? bndl__list_add_new(arena, &loaders, sizeof(*loader)) : NULL;

		if (!loader)
			continue;
		if (bundle->components && !project)
			project = bndl__project_find(report, context);
		loader->cache = cache;
		loader->project = project;
		start_loader(arena, loader, bundle, depth);
		if (!is_filtered(bundle))
			continue;
		git = git ? git : bndl__git_open(report, context, context->folder);
		bndl__filter_open(report, &loader->filter, git, bundle->folder);
	}
	bndl__parallel(report, &context->run_options,
		       (bndl__batch){ BNDL_PHASE_READ, loaders.count, find_job, &loaders,
				      .label = "finding artifacts" });
	BNDL__EACH (const bndl__loader, loader, &loaders)
		bndl__list_extend(arena, &candidates, &loader->candidates);
	bndl__parallel(report, &context->run_options,
		       (bndl__batch){ BNDL_PHASE_READ, candidates.count, read_job, &candidates,
				      bytes_to_expect(&candidates), .label = "reading artifacts" });
	if (bndl__halted(report))
		return;
	BNDL__EACH (bndl__loader, loader, &loaders) {
		finish_bundle(report, context, loader);
		warn_if_unprotected(report, loader);
		withhold_ignored(report, context, loader);
	}
}

void bndl__load_bundles(bndl_report *report, const bndl_context *context, const bndl__list *bundles,
			bndl__depth depth)
{
	bndl__load_bundles_with(report, context, bundles, depth, &(bndl__cache){ 0 });
}
