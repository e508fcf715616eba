#include "render/personal.h"

#include "base/str.h"
#include "provider/provider.h"
#include "render/hooks.h"

typedef struct screening {
	const bndl__project_view *view;
	bndl__arena *arena;
	const bndl__map *team_entries;
	bndl__map withheld; /* from the name of a unit to the text of its loss */
} screening;

static void add_entry(bndl__arena *arena, bndl__map *entries, const char *path,
		      const bndl__entry_key *entry)
{
	if (entry->form != BNDL__WHOLE_FILE)
		bndl__map_put(arena, entries, bndl__output_key(arena, path, entry), entry);
}

bndl__map bndl__team_entries(bndl__arena *arena, const bndl__request *request,
			     const bndl__outputs *outputs)
{
	bndl__map entries = { 0 };

	BNDL__FOR (bundle, &outputs->bundles) {
		const bndl__receipt *recorded = bundle->request->recorded;
		bndl__provider_set open =
			bndl__refreshed(bundle->request) | bndl__dropped(bundle->request);

		if (bndl__will_be_hidden(request, bundle->request))
			continue;
		BNDL__FOR (wanted, &bundle->wanted)
			add_entry(arena, &entries, wanted->output->path, &wanted->output->entry);
		if (!recorded)
			continue;
		BNDL__EACH (const bndl__output_record, record, &recorded->outputs)
			if (record->providers & ~open)
				add_entry(arena, &entries, record->path, &record->entry);
	}
	return entries;
}

static const char *shared_with_team(bndl__arena *arena, const char *path)
{
	return bndl__format(
		arena,
		"not deployed, as %s is shared with the team: the place for it is your own set-up, with bundlectl --user",
		path);
}

static void lose(bndl__arena *arena, const bndl__project_view *view, bndl__list *losses,
		 const bndl_artifact *artifact, const char *what)
{
	bool weakens = artifact->safety_critical ||
		       bndl__is_active_guard(arena, artifact, view->enabled_hooks);
	const bndl__loss loss = { artifact, what, weakens };

	bndl__list_add(arena, losses, bndl__clone(arena, &loss, sizeof(loss)));
}

void bndl__withhold_shared_rules(bndl__arena *arena, const bndl__project_view *view,
				 bndl__rendering *rendering)
{
	const char *file = rendering->provider->kinds[BNDL_KIND_RULE].file;
	bndl__list others = { 0 };

	if (!file || view->stays_out_of_git(view->data, file, BNDL__MARKDOWN_BLOCK))
		return;
	BNDL__EACH (const bndl_artifact, artifact, &rendering->artifacts) {
		if (artifact->kind == BNDL_KIND_RULE)
			lose(arena, view, &rendering->losses, artifact,
			     shared_with_team(arena, file));
		else
			bndl__list_add(arena, &others, artifact);
	}
	rendering->artifacts = others;
}

/* A unit is what is withheld together: an artifact, or one of BNDL__PART_*. A bundle's hooks
 * are one unit. */
static const char *unit_of_artifact(bndl__arena *arena, const bndl_artifact *artifact)
{
	return artifact->kind == BNDL_KIND_HOOK ? bndl_kind_name(BNDL_KIND_HOOK) :
						  bndl__part_of(arena, artifact);
}

/* Why the artifact is withheld, or NULL. A rule also goes with the entry that makes it load, and a
 * hook with the files that it runs. */
static const char *loss_of(const screening *work, const bndl_artifact *artifact)
{
	const char *what = bndl__map_get(&work->withheld, unit_of_artifact(work->arena, artifact));

	if (!what && artifact->kind == BNDL_KIND_RULE)
		what = bndl__map_get(&work->withheld, BNDL__PART_RULES);
	if (!what && artifact->kind == BNDL_KIND_HOOK)
		what = bndl__map_get(&work->withheld, BNDL__PART_TREE);
	return what;
}

static const bndl__output *in_local_settings(const screening *work, const bndl__output *output)
{
	bndl__output moved = *output;

	moved.path = bndl__local_settings_for(output->path);
	if (!moved.path ||
	    !work->view->stays_out_of_git(work->view->data, moved.path, moved.entry.form))
		return output;
	return bndl__clone(work->arena, &moved, sizeof(moved));
}

/* Whether making the file would move the team's servers out of the file that stands in for it. */
static bool hides_alternative(const bndl__project_view *view, const char *path)
{
	for (size_t i = 0; i < bndl__provider_count; i++) {
		const bndl__settings *settings = &bndl__providers[i].servers[0].settings;

		if (settings->alternative && bndl__equal(settings->file, path) &&
		    view->exists(view->data, settings->alternative) &&
		    !view->exists(view->data, path))
			return true;
	}
	return false;
}

static bool is_teams_entry(const screening *work, const bndl__output *output)
{
	return output->entry.form != BNDL__WHOLE_FILE &&
	       bndl__map_get(work->team_entries,
			     bndl__output_key(work->arena, output->path, &output->entry));
}

/* Whether the output may be written. If not, what depends on it is marked, or its loss is added. */
static bool screen(screening *work, const bndl__output *output, bndl__list *losses)
{
	const bndl_artifact *artifact = output->artifact;
	bool is_teams = is_teams_entry(work, output);
	bool is_hidden =
		work->view->stays_out_of_git(work->view->data, output->path, output->entry.form) &&
		!hides_alternative(work->view, output->path);

	/* The item that makes a provider load rule files is the same for every bundle. */
	if (is_teams && !artifact)
		return is_hidden;
	if (is_hidden && !is_teams)
		return true;

	const char *what = is_hidden ?
				   "not deployed, as the team has one of that name" :
			   output->entry.form != BNDL__WHOLE_FILE ?
				   shared_with_team(work->arena, output->path) :
				   bndl__format(work->arena, "not deployed, as git would commit %s",
						output->path);

	/* A server's entries are for separate programs, so each stands alone. */
	if (artifact && artifact->kind == BNDL_KIND_SERVER)
		lose(work->arena, work->view, losses, artifact, what);
	else
		bndl__map_claim(work->arena, &work->withheld,
				artifact ? unit_of_artifact(work->arena, artifact) : output->part,
				what);
	return false;
}

void bndl__withhold_shared_outputs(bndl__arena *arena, const bndl__project_view *view,
				   const bndl__map *team_entries, bndl__rendering *rendering)
{
	screening work = { view, arena, team_entries };
	bndl__list passed = { 0 };
	bndl__list losses = { 0 };

	BNDL__EACH (const bndl__output, rendered, &rendering->outputs) {
		const bndl__output *output = in_local_settings(&work, rendered);

		if (output && screen(&work, output, &losses))
			bndl__list_add(work.arena, &passed, output);
	}

	const char *hooks_loss = bndl__map_get(&work.withheld, bndl_kind_name(BNDL_KIND_HOOK));

	if (hooks_loss && !rendering->others_need_tree)
		bndl__map_claim(arena, &work.withheld, BNDL__PART_TREE, hooks_loss);
	rendering->outputs = (bndl__list){ 0 };
	BNDL__EACH (const bndl__output, output, &passed)
		if (output->artifact ? !loss_of(&work, output->artifact) :
				       !bndl__map_get(&work.withheld, output->part))
			bndl__list_add(work.arena, &rendering->outputs, output);
	/* What is withheld has that one loss, and none about how it would have been written. */
	BNDL__EACH (const bndl__loss, loss, &rendering->losses)
		if (!loss_of(&work, loss->artifact))
			bndl__list_add(work.arena, &losses, loss);
	BNDL__EACH (const bndl_artifact, artifact, &rendering->artifacts) {
		const char *what = loss_of(&work, artifact);

		if (what)
			lose(work.arena, view, &losses, artifact, what);
	}
	rendering->losses = losses;
}
