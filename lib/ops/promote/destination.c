/* Choosing the folder that a bundle is promoted to, and refusing unsuitable ones. */
#include "base/path.h"
#include "base/str.h"
#include "ops/promote/promote.h"
#include "ops/settings/file.h"
#include "provider/places.h"
#include "resolve/precedence.h"
#include "source/manifest.h"

/* Where the absolute path leads, whether or not anything is there. */
static const char *real_location(bndl__workspace *workspace, const char *path)
{
	const bndl__path_node *node = bndl__workspace_find(workspace, path);

	return node ? bndl__node_location(&workspace->report->arena, workspace, node) : "";
}

static const char *upstream_type_folder(bndl_promotion *promotion)
{
	const bndl__deployment *deployment = &promotion->deployment;
	bndl_report *report = promotion->deployment.report;
	const char *found = deployment->sources.upstream.installation;
	bndl_type type = promotion->bundle->identity.type;

	if (type != BNDL_TYPE_FRAMEWORK && type != BNDL_TYPE_PROVIDER)
		type = BNDL_TYPE_ADDON;
	if (deployment->session->project.upstream)
		return bndl__path_join(&report->arena, deployment->session->project.upstream,
				       bndl__concat(&report->arena, BNDL__CODE_FOLDER, "/",
						    bndl__type_plural(type)));
	bndl__error(
		report, BNDL_REFUSED, "destination-required", found, "%s",
		found ? "this upstream was only found on PATH, and its next update would erase the bundle" :
			"there is no upstream to promote to")
		->hint =
		"name a checkout of AIWG with --upstream DIR, or promote with --to corpus PATH";
	return NULL;
}

static bool is_listed_corpus(bndl__deployment *deployment, const char *parent)
{
	BNDL__EACH (const char, corpus, &deployment->session->project.corpora)
		if (bndl__equal(real_location(&deployment->session->workspace, corpus), parent))
			return true;
	return false;
}

static bool is_in_search_root(bndl__deployment *deployment, const char *parent)
{
	bndl__workspace *workspace = &deployment->session->workspace;

	BNDL__EACH (const bndl__search_root, root, &deployment->session->project.search_roots)
		for (bndl_type type = 0; type < BNDL__TYPE_COUNT; type++)
			if (bndl__path_below(
				    real_location(workspace,
						  bndl__path_join(&workspace->report->arena,
								  root->folder,
								  bndl__type_plural(type))),
				    parent))
				return true;
	return false;
}

static const bndl_bundle *bundle_around(const bndl__list *bundles, const char *parent)
{
	BNDL__EACH (const bndl_bundle, bundle, bundles)
		if (bndl__path_below(bundle->folder, parent))
			return bundle;
	return NULL;
}

static bool is_deployed_to(bndl__workspace *workspace, const bndl__path_node *folder)
{
	const bndl__user_scope *user = workspace->context->user;

	if (!user)
		return *folder->path != '/' &&
		       workspace->trusts(bndl__path_join(&workspace->report->arena, folder->path,
							 BNDL__MANIFEST_NAME),
					 BNDL__WHOLE_FILE);
	BNDL__FOR (place, &user->places)
		if (bndl__node_lies_in(folder, bndl__workspace_find(workspace, place->for_user)))
			return true;
	return false;
}

/* Why the copy may not go into that folder, or NULL. */
static const char *objection_to(bndl_promotion *promotion, const char *parent)
{
	bndl__deployment *deployment = &promotion->deployment;
	bndl__arena *arena = &deployment->report->arena;
	const char *display_path = promotion->copy.destination->path;
	const bndl_bundle *around = bundle_around(&deployment->sources.local, parent);

	around = around ? around : bundle_around(&deployment->sources.upstream.bundles, parent);
	if (around)
		return bndl__concat(arena, "it lies inside the bundle ", around->identity.id, "");
	if (bndl__path_below(parent, deployment->session->project.folder))
		return "that corpus holds the project, and each folder in a corpus counts as a bundle";
	if (is_in_search_root(deployment, parent))
		return "it lies among the project's own bundles";
	if (bndl__zone_of(promotion->copy.destination) == BNDL__ZONE_GUARDED ||
	    bndl__path_below(BNDL__LOCAL_FOLDER, display_path) ||
	    bndl__path_below(BNDL__RECEIPTS_FOLDER, display_path))
		return "it lies among the records of git or of bundlectl";
	if (is_deployed_to(&deployment->session->workspace, promotion->copy.destination))
		return "it lies where bundles are deployed to";
	return NULL;
}

/* Of two upstream bundles with one id only the first is ever used. */
static void refuse_if_hidden(bndl_promotion *promotion)
{
	bndl_report *report = promotion->deployment.report;
	const bndl__identity copy = { .id = promotion->bundle->identity.id,
				      .origin = promotion->origin };
	const bndl_bundle *namesake =
		bndl__bundle_find(&promotion->deployment.sources.upstream.bundles, copy.id);

	if (namesake && !bndl__bundle_outranks(&copy, &namesake->identity))
		bndl__error(report, BNDL_CONFLICT, "id-taken", namesake->identity.display_path,
			    "has the id \"%s\" already, so the copy might never be used", copy.id)
			->hint = "give the bundle another id, or move that one away";
}

static void check_destination(bndl_promotion *promotion, const char *parent)
{
	bndl_report *report = promotion->deployment.report;
	const bndl__path_node *node = promotion->copy.destination;
	const bndl__path_node *above = node->parent;
	const char *objection = objection_to(promotion, parent);

	while (above->parent && !bndl__exists(&above->stat))
		above = above->parent;
	if (node->error || !bndl__is_folder(&above->stat))
		bndl__fail_os(report, node->error ? node->error : BNDL__OS_NOT_FOLDER, node->path,
			      "cannot promote to");
	else if (objection)
		bndl__error(report, BNDL_REFUSED, "destination-refused", node->path,
			    "cannot be the destination: %s", objection)
			->hint = "name a folder that is only for bundles, such as ../team-bundles";
	else if (bndl__exists(&node->stat))
		bndl__error(report, BNDL_CONFLICT, "destination-exists", node->path,
			    "the destination exists, and is never overwritten")
			->hint = "move it away first, or give the bundle another id";
	else
		refuse_if_hidden(promotion);
}

static void add_corpus(bndl_promotion *promotion, const char *typed, const char *parent)
{
	bndl__deployment *deployment = &promotion->deployment;
	const char *setting = bndl__folder_setting(deployment->session, "corpora", typed, parent);

	if (setting)
		bndl__change_setting(deployment,
				     (bndl__setting_change){ BNDL_CONFIG_ADD, "corpora", setting });
}

void bndl__choose_destination(bndl_promotion *promotion, const char *corpus)
{
	bndl__deployment *deployment = &promotion->deployment;
	bndl__workspace *workspace = &deployment->session->workspace;
	bndl__arena *arena = &workspace->report->arena;
	size_t mark = workspace->report->diagnostics.count;
	const char *parent = corpus ? deployment->named_folder : upstream_type_folder(promotion);

	if (!parent || !bndl__may_write(workspace->report, &deployment->session->project.trust,
					parent, "a link"))
		return;
	parent = real_location(workspace, parent);
	promotion->location = bndl__path_join(arena, parent, promotion->bundle->identity.id);
	promotion->copy.destination =
		arena->failed ? NULL : bndl__workspace_name(workspace, promotion->location);
	if (!promotion->copy.destination)
		return;
	bndl__workspace_examine(workspace, promotion->copy.destination);

	bool is_listed = is_listed_corpus(deployment, parent);

	promotion->origin = corpus || is_listed ? BNDL_ORIGIN_CORPUS : BNDL_ORIGIN_UPSTREAM;
	check_destination(promotion, parent);
	if (corpus && !is_listed && !bndl__failed_since(workspace->report, mark))
		add_corpus(promotion, corpus, parent);
}
