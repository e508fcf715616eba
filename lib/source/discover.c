/* The project's own bundles. */
#include "source/discover.h"

#include "base/limits.h"
#include "base/map.h"
#include "base/name.h"
#include "base/path.h"
#include "base/str.h"
#include "os/input.h"
#include "source/findings.h"
#include "source/manifest.h"
#include "source/misnamed.h"

/* The folder of a search root that holds the bundles of one type, such as .aiwg/addons. */
typedef struct type_folder {
	const bndl__search_root *root;
	bndl_type type;
	const char *path;
	const char *real;
} type_folder;

/* The type folders that exist and are allowed, in scan order. One that is reached twice counts
 * once. */
static bndl__list find_type_folders(bndl_report *report, const bndl__project *project)
{
	bndl__arena *arena = &report->arena;
	bndl__list type_folders = { 0 };
	bndl__map seen = { 0 };

	BNDL__EACH (const bndl__search_root, root, &project->search_roots) {
		if (!bndl__may_read(report, &project->trust, root->folder, "the search path"))
			continue;
		for (bndl_type type = 0; type < BNDL__TYPE_COUNT; type++) {
			type_folder each = { root, type,
					     bndl__path_join(arena, root->folder,
							     bndl__type_plural(type)) };
			int error = bndl__input_real_path(report, each.path, &each.real);

			if (error && !bndl__is_absent(error))
				bndl__fail_os(report, error,
					      bndl__display_path(project->folder, each.path),
					      "cannot look for bundles");
			else if (!error && !bndl__map_claim(arena, &seen, each.real, each.real) &&
				 bndl__may_use(report, &project->trust, each.path, each.real,
					       "a link"))
				bndl__list_add(arena, &type_folders,
					       bndl__clone(arena, &each, sizeof(each)));
		}
	}
	return type_folders;
}

bndl_bundle *bndl__new_bundle(bndl__arena *arena, const bndl__project *project, const char *folder,
			      const char *path)
{
	const char *name = bndl__path_name(folder);
	const char *inside = bndl__path_below(project->folder, path);
	const bndl_bundle bundle = {
		.identity.id = *name && bndl__is_clean_name(name) ? name : "unnamed",
		.identity.origin = BNDL_ORIGIN_LOCAL,
		.folder = folder,
		.identity.display_path =
			bndl__as_utf8(arena, bndl__display_path(project->folder, path)),
		.identity.recorded_path =
			inside ? bndl__concat(arena, *inside ? inside : ".", "/", "") : NULL,
	};

	return bndl__clone(arena, &bundle, sizeof(bundle));
}

static bndl_bundle *new_bundle_in(bndl__arena *arena, const bndl__project *project,
				  const type_folder *within, const char *name)
{
	bndl_bundle *bundle =
		bndl__new_bundle(arena, project, bndl__path_join(arena, within->real, name),
				 bndl__path_join(arena, within->path, name));

	if (!bundle)
		return NULL;
	bundle->identity.type = within->type;
	if (within->root->personal) {
		bundle->identity.origin = BNDL_ORIGIN_PERSONAL;
		bundle->identity.recorded_path = NULL;
	} else if (bndl__equal(within->root->folder, project->root)) {
		bundle->identity.recorded_path =
			bndl__format(arena, ".aiwg/%s/%s/", bndl__type_plural(within->type), name);
	}
	return bundle;
}

/* A folder without a manifest is usually a framework's workspace, which is no mistake. */
static void warn_if_meant_as_bundle(bndl_report *report, const bndl_bundle *bundle)
{
	static const char *const signs[] = {
		BNDL__MANIFEST_NAME, "agents", "commands", "skills", "rules", NULL
	};
	bndl__list dirents;
	int error = bndl__input_list(report, &report->arena, bundle->folder, &dirents);

	if (error && error != BNDL__OS_DENIED)
		bndl__fail_os(report, error, bundle->identity.display_path, "cannot read");
	BNDL__EACH (const bndl__dirent, dirent, &dirents) {
		if (bndl__index_of(signs, bndl__lower(&report->arena, dirent->name)) < 0)
			continue;
		bndl__warn(report, "manifest-missing", bundle->identity.display_path,
			   "skipped: it has %s, but no manifest.json", dirent->name)
			->hint = "add a manifest.json, named in lower case, to make it a bundle";
		return;
	}
}

/* The bundle at one name in a type folder, or NULL if there is none. */
static bndl_bundle *read_entry(bndl_report *report, const bndl__project *project,
			       const type_folder *within, const bndl__dirent *dirent)
{
	bool is_link = dirent->type == BNDL__LINK;
	bndl_bundle *bundle = is_link || dirent->type == BNDL__FOLDER ?
				      new_bundle_in(&report->arena, project, within, dirent->name) :
				      NULL;

	if (!bundle)
		return NULL;
	if (!is_link && !bndl__read_manifest(report, bundle, true)) {
		warn_if_meant_as_bundle(report, bundle);
		return NULL;
	}

	size_t mark = report->diagnostics.count;

	if (is_link)
		bndl__error(report, BNDL_INVALID, "bundle-is-link", bundle->identity.display_path,
			    "a bundle must be a real folder, not a link")
			->hint =
			"move the bundle here, or add its root to projectLocal.searchPaths";
	else if (!bndl__is_clean_name(dirent->name))
		bndl__error(report, BNDL_INVALID, "bad-name", bundle->identity.display_path,
			    "the name has a control character or is not UTF-8")
			->hint = "rename it";
	bndl__blame_bundle(report, mark, bundle);
	return bundle;
}

/* False if the scan must end. */
static bool scan_type_folder(bndl_report *report, const bndl__project *project,
			     const type_folder *within, bndl__list *bundles)
{
	bndl__list dirents;
	int error = bndl__input_list(report, &report->arena, within->real, &dirents);

	if (error && error != BNDL__OS_NOT_FOLDER)
		bndl__fail_os(report, error, bndl__display_path(project->folder, within->path),
			      "cannot look for bundles");
	BNDL__EACH (const bndl__dirent, dirent, &dirents) {
		const bndl_bundle *bundle = read_entry(report, project, within, dirent);

		if (bundle && bundles->count == BNDL__MAX_LOCAL_BUNDLES) {
			bndl__error(report, BNDL_LIMIT, "too-many-bundles",
				    bundle->identity.display_path,
				    "past the limit of %d project-local bundles; "
				    "this and later ones are not read",
				    BNDL__MAX_LOCAL_BUNDLES)
				->hint = "merge bundles, or promote some to a corpus";
			return false;
		}
		bndl__list_add(&report->arena, bundles, bundle);
	}
	return !bndl__halted(report);
}

static void refuse_id(bndl_report *report, bndl_bundle *bundle, const bndl_bundle *other)
{
	size_t mark = report->diagnostics.count;
	bndl_diagnostic *error = bndl__error(
		report, BNDL_INVALID, "duplicate-bundle",
		bndl__path_join(&report->arena, bundle->identity.display_path, BNDL__MANIFEST_NAME),
		"%s is also the id of %s", bundle->identity.id, other->identity.display_path);

	error->field = "id";
	error->hint = "give each bundle an id that differs in more than case";
	bndl__relate(
		report, error,
		bndl__path_join(&report->arena, other->identity.display_path, BNDL__MANIFEST_NAME),
		"this has the id too")
		->field = "id";
	bndl__blame_bundle(report, mark, bundle);
}

/* Within a type, neither of two bundles can be told to be the right one. Across types the first
 * stands, since receipts and the registry know a bundle by its id alone. */
static void refuse_equal_ids(bndl_report *report, const bndl__list *bundles)
{
	bndl__map first_by_id = { 0 };

	BNDL__EACH (bndl_bundle, bundle, bundles) {
		bndl_bundle *first = bndl__map_claim(
			&report->arena, &first_by_id,
			bndl__name_key(&report->arena, bundle->identity.id), bundle);

		if (first && first->identity.type == bundle->identity.type)
			refuse_id(report, first, bundle);
		if (first)
			refuse_id(report, bundle, first);
	}
}

static void check_letter_case(bndl_report *report, const bndl__project *project)
{
	const char *names[BNDL__TYPE_COUNT + 3] = { "aiwg.config", "quickref.json" };

	for (bndl_type type = 0; type < BNDL__TYPE_COUNT; type++)
		names[2 + type] = bndl__type_plural(type);
	bndl__warn_of_letter_case(report, project->root,
				  bndl__display_path(project->folder, project->root), names);
}

bndl__list bndl__discover_local(bndl_report *report, const bndl__project *project)
{
	bndl__list type_folders = find_type_folders(report, project);
	bndl__list bundles = { 0 };

	check_letter_case(report, project);
	BNDL__EACH (const type_folder, each, &type_folders)
		if (!scan_type_folder(report, project, each, &bundles))
			break;
	refuse_equal_ids(report, &bundles);
	return bundles;
}

bndl_bundle *bndl__bundle_at(bndl_report *report, const bndl__project *project, const char *folder)
{
	bndl__arena *arena = &report->arena;
	const char *real = bndl__existing_path(report, project->folder, folder);

	if (!real)
		return NULL;

	const char *parent = bndl__path_parent(arena, real);
	size_t mark = report->diagnostics.count;
	bndl__list type_folders = find_type_folders(report, project);
	bndl__list reported_elsewhere = { 0 };
	const type_folder *within = NULL;

	bndl__report_divert(report, mark, &reported_elsewhere);
	BNDL__EACH (const type_folder, each, &type_folders)
		if (bndl__equal(each->real, parent))
			within = each;

	bndl_bundle *bundle = within ?
				      new_bundle_in(arena, project, within, bndl__path_name(real)) :
				      bndl__new_bundle(arena, project, real, real);

	return bundle && bndl__read_manifest(report, bundle, within != NULL) ? bundle : NULL;
}

bndl__list bndl__discover_quietly(bndl_report *report, const bndl__project *project)
{
	size_t mark = report->diagnostics.count;
	bndl__list bundles = bndl__discover_local(report, project);
	bndl__upstream upstream;

	bndl__discover_upstream(&upstream, report, project);
	bndl__list_extend(&report->arena, &bundles, &upstream.bundles);
	bndl__report_divert(report, mark, NULL);
	return bundles;
}
