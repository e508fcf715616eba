/* Planning a new bundle: what is asked for, whether its id is free, and where it goes. */
#include "ops/scaffold/scaffold.h"

#include "base/limits.h"
#include "base/path.h"
#include "base/str.h"
#include "ops/arguments.h"
#include "ops/plan.h"
#include "os/sync.h"
#include "project/git/ignore.h"
#include "provider/provider.h"
#include "source/discover.h"
#include "source/manifest.h"

#include <bundlelife/scaffold.h>
#include <string.h>
#include <time.h>

enum { LONGEST_DESCRIPTION = 1024 };

typedef struct new_bundle {
	bndl__session *session;
	bndl__blueprint blueprint;
	bndl__path_node *folder;
} new_bundle;

static void choose_type(bndl_report *report, bndl__blueprint *blueprint, const char *name)
{
	bndl__list names = { 0 };

	for (bndl_type type = 0; type < BNDL__TYPE_COUNT; type++)
		bndl__list_add(&report->arena, &names, bndl_type_name(type));
	if (name && bndl__check_choice(report, "type", name, &names))
		bndl__type_parse(&blueprint->type, name);
}

static void choose_starter(bndl_report *report, bndl__blueprint *blueprint, const char *name)
{
	bndl__list names = bndl__list_of(&report->arena, bndl__starter_names);

	blueprint->starter =
		blueprint->type <= BNDL_TYPE_ADDON ? BNDL__STARTER_SKILL : BNDL__STARTER_MINIMAL;
	if (!name || !bndl__check_choice(report, "starter", name, &names))
		return;
	if (blueprint->type != BNDL_TYPE_PROVIDER)
		blueprint->starter = (bndl__starter)bndl__index_of(bndl__starter_names, name);
	else if (!bndl__equal(name, bndl__starter_names[BNDL__STARTER_MINIMAL]))
		bndl__warn(report, "starter-left-out", NULL,
			   "a provider bundle deploys nothing, so it gets no %s", name);
}

static void choose_base(bndl_report *report, bndl__blueprint *blueprint, const char *name)
{
	bndl__list names = bndl__manifest_providers(&report->arena, true);
	const bndl__provider *base = bndl__provider_find(name ? name : "claude");

	blueprint->extends = base ? base->id : bndl__copy(&report->arena, name);
	if (name && blueprint->type != BNDL_TYPE_PROVIDER) {
		bndl__error(report, BNDL_MISUSE, "usage", NULL,
			    "only a provider bundle extends a provider");
		return;
	}
	if (!bndl__check_choice(report, "provider to extend", blueprint->extends, &names))
		return;
	if (!base)
		bndl__warn(report, "no-writer", NULL,
			   "it extends %s, so only AIWG can deploy to this provider", name);
	else if (bndl__equal(base->id, "gemini"))
		bndl__warn(report, "unknown-to-aiwg", NULL,
			   "AIWG does not know gemini, and will reject this manifest");
}

static void check_id(bndl_report *report, const char *id)
{
	const char *slug = bndl__slug(&report->arena, id);

	if (!bndl__is_bundle_id(id))
		bndl__error(
			report, BNDL_INVALID, "bad-name", NULL,
			"\"%s\" is not an id: that has 1 to 64 lower-case letters, digits and inner hyphens",
			id)
			->hint = bndl__is_bundle_id(slug) ?
					 bndl__concat(&report->arena, "try ", slug, "") :
					 "try one like team-rules";
}

static void choose_description(bndl_report *report, bndl__blueprint *blueprint, const char *text)
{
	bndl__arena *arena = &report->arena;

	if (!text)
		blueprint->description =
			bndl__format(arena, "Project-local %s '%s'",
				     bndl_type_name(blueprint->type), blueprint->id);
	else if (bndl__utf8_valid_length(text, strlen(text)) < strlen(text) ||
		 !*bndl__trim(arena, text) || bndl__utf16_length(text) > LONGEST_DESCRIPTION)
		bndl__error(report, BNDL_INVALID, "bad-description", NULL,
			    "the description must be UTF-8 text of 1 to %d characters",
			    LONGEST_DESCRIPTION)
			->hint = "say in a sentence what the bundle is for, or leave it out";
	else
		blueprint->description = bndl__copy(arena, text);
}

bool bndl__read_blueprint(bndl_report *report, bndl__blueprint *blueprint,
			  const bndl_scaffold_options *options)
{
	struct tm today = bndl__utc(bndl__now());

	if (!bndl__require(report, options->id, "the bundle's id"))
		return false;
	blueprint->id = bndl__copy(&report->arena, options->id);
	blueprint->version =
		bndl__format(&report->arena, "%d.%d.0", today.tm_year + 1900, today.tm_mon + 1);
	choose_type(report, blueprint, options->type);
	choose_starter(report, blueprint, options->starter);
	choose_base(report, blueprint, options->extends);
	check_id(report, blueprint->id);
	choose_description(report, blueprint, options->description);
	return !bndl__failed_since(report, 0);
}

/* What has the id already, or NULL. */
static const char *owner_of_id(const new_bundle *scaffold, const bndl__list *bundles)
{
	const char *id = scaffold->blueprint.id;
	const bndl_bundle *aliased = bndl__provider_bundle(bundles, id);

	if (bndl__exists(&scaffold->folder->stat))
		return scaffold->folder->path;
	BNDL__EACH (const bndl_bundle, bundle, bundles)
		if (bndl__equal_nocase(bundle->identity.id, id))
			return bundle->identity.display_path;
	if (scaffold->blueprint.type != BNDL_TYPE_PROVIDER)
		return NULL;
	if (bndl__provider_find(id))
		return "a built-in provider";
	return aliased ? aliased->identity.display_path : NULL;
}

static void check_id_and_limit(new_bundle *scaffold)
{
	bndl_report *report = scaffold->session->report;
	bndl__list bundles =
		bndl__discover_quietly(scaffold->session->report, &scaffold->session->project);
	const char *owner = owner_of_id(scaffold, &bundles);
	size_t local = 0;

	BNDL__EACH (const bndl_bundle, bundle, &bundles)
		local += !bndl__is_upstream(&bundle->identity);
	if (owner)
		bndl__error(report, BNDL_CONFLICT, "id-taken", NULL, "the id \"%s\" is taken by %s",
			    scaffold->blueprint.id, owner)
			->hint = "choose another name";
	else if (local >= BNDL__MAX_LOCAL_BUNDLES)
		bndl__error(report, BNDL_LIMIT, "too-many-bundles", NULL,
			    "the project is at the limit of %d project-local bundles",
			    BNDL__MAX_LOCAL_BUNDLES)
			->hint = "merge bundles, or promote some to a corpus";
}

/* Outside the project, the root needs a grant even if it is still to be made. */
static bndl__path_node *find_folder(new_bundle *scaffold)
{
	bndl__workspace *workspace = &scaffold->session->workspace;
	bndl__arena *arena = &workspace->report->arena;
	const char *path = bndl__path_join(arena, scaffold->session->project.root,
					   bndl__type_plural(scaffold->blueprint.type));
	const bndl__project *project = &scaffold->session->project;

	if (!bndl__may_write(workspace->report, &project->trust, project->root,
			     "the artifact root") ||
	    !bndl__may_write(workspace->report, &project->trust, path, "a link"))
		return NULL;

	const char *inside = bndl__path_below(workspace->folder, path);
	const bndl__path_node *type_folder = inside ? bndl__workspace_reach(workspace, inside) :
						      bndl__workspace_find(workspace, path);

	return type_folder ?
		       bndl__workspace_look(workspace, bndl__path_join(arena, type_folder->path,
								       scaffold->blueprint.id)) :
		       NULL;
}

bndl__path_node *bndl__find_new_folder(bndl__session *session, const bndl__blueprint *blueprint)
{
	new_bundle scaffold = { session, *blueprint };
	size_t mark = session->report->diagnostics.count;

	scaffold.folder = find_folder(&scaffold);
	if (scaffold.folder)
		check_id_and_limit(&scaffold);
	if (scaffold.folder && session->workspace.home &&
	    !bndl__failed_since(session->report, mark))
		bndl__note(session->report, "user-bundle", NULL, "the bundle's folder is %s",
			   bndl__node_location(&session->report->arena, &session->workspace,
					       scaffold.folder));
	return bndl__failed_since(session->report, mark) ? NULL : scaffold.folder;
}

static void add_files(const new_bundle *scaffold, bndl__changeset *changeset)
{
	bndl_report *report = scaffold->session->report;
	bndl__workspace *workspace = &scaffold->session->workspace;
	bndl__arena *arena = &report->arena;
	bndl__list files = bndl__scaffold(arena, &scaffold->blueprint);
	const char *ignored = NULL;

	BNDL__EACH (const bndl__pair, file, &files) {
		bndl__path_node *node = bndl__workspace_look(
			workspace, bndl__path_join(arena, scaffold->folder->path, file->name));

		if (!bndl__changeset_edit(changeset, node, file->value))
			return;
		if (!ignored && bndl__git_ignores(report, workspace->folder,
						  bndl__node_location(arena, workspace, node)))
			ignored = node->path;
	}
	if (ignored)
		bndl__warn_ignored(report, ignored);
}

static void plan_scaffold(bndl_plan *plan, const bndl_context *context)
{
	new_bundle *scaffold = plan->data;
	bndl_report *report = &plan->report;

	scaffold->session = &plan->session;
	if (!bndl__open_project(scaffold->session, context) ||
	    !bndl__project_read(&scaffold->session->project, report))
		return;

	size_t mark = report->diagnostics.count;

	scaffold->folder = bndl__find_new_folder(scaffold->session, &scaffold->blueprint);
	if (scaffold->folder)
		add_files(scaffold, &plan->changeset);
	if (scaffold->folder && !bndl__failed_since(report, mark))
		bndl__changeset_seal(&plan->changeset);
}

static void write_json(bndl__json_writer *json, const bndl_plan *plan)
{
	const new_bundle *scaffold = plan->data;

	bndl__json_string(json, "bundle", scaffold->blueprint.id);
	bndl__json_string(json, "type", bndl_type_name(scaffold->blueprint.type));
	bndl__json_string(json, "path", scaffold->folder->path);
}

static void make(bndl_plan *plan, const bndl_context *context, const void *given)
{
	const bndl_scaffold_options *options = given;
	new_bundle *scaffold = plan->data;

	if (bndl__read_blueprint(&plan->report, &scaffold->blueprint, options))
		plan_scaffold(plan, context);
}

const bndl__operation bndl__scaffold_operation = { sizeof(new_bundle), make,
						   .write_json = write_json };
