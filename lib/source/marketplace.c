#include "source/marketplace.h"

#include "base/limits.h"
#include "base/path.h"
#include "base/str.h"
#include "source/git/address.h"
#include "source/layout.h"
#include "source/manifest.h"
#include "source/plugin/check.h"
#include "source/plugin/marketplace.h"
#include "source/plugin/read.h"

static const bndl__shape shape = BNDL__OPEN_OBJECT({ "plugins", &bndl__array_shape, true });

bool bndl__marketplace_open(bndl__marketplace *market, bndl_report *report,
			    const bndl_bundle *blank)
{
	const bndl__found top = bndl__walk_start(blank->folder);

	*market = (bndl__marketplace){ report,
				       blank,
				       { .fence = blank->folder,
					 .display_path = blank->identity.display_path } };

	const bndl__found *found =
		bndl__walk_find(report, &market->walk, &top, BNDL__PLUGIN_MARKETPLACE);
	bndl__file *origin = found ? bndl__alloc(&report->arena, sizeof(*origin)) : NULL;

	if (!origin)
		return false;
	*origin = (bndl__file){ BNDL__PLUGIN_MARKETPLACE, found->location };
	market->origin = origin;
	if (bndl__load_found_json(&market->file, report, &market->walk, found, BNDL__MAX_JSON_SIZE,
				  &origin->stat) &&
	    bndl__check_shape(&market->file, NULL, market->file.root, &shape))
		market->entries = bndl__marketplace_entries(&market->file);
	return market->entries != NULL;
}

void bndl__marketplace_close(bndl__marketplace *market)
{
	bndl__json_close(&market->file);
}

static const char *name_of(const json_t *entry)
{
	return bndl__json_peek_string(entry, "name");
}

static bool is_local(const json_t *entry)
{
	return name_of(entry) && json_is_string(json_object_get(entry, "source"));
}

static bndl__list names_of(const bndl__marketplace *market, bool are_local)
{
	bndl__arena *arena = &market->report->arena;
	bndl__list names = { 0 };

	for (size_t i = 0; i < json_array_size(market->entries); i++) {
		const json_t *entry = json_array_get(market->entries, i);

		if (is_local(entry) == are_local)
			bndl__list_add(arena, &names, bndl__copy(arena, name_of(entry)));
	}
	return names;
}

bndl__list bndl__marketplace_names(const bndl__marketplace *market)
{
	return names_of(market, true);
}

const char *bndl__marketplace_hint(const bndl__marketplace *market, const char *name)
{
	bndl__arena *arena = &market->report->arena;
	const bndl__list local = names_of(market, true);
	const bndl__list remote = names_of(market, false);
	const char *closest =
		name ? bndl__json_peek_string(json_object_get(market->file.root, "renames"), name) :
		       NULL;
	bndl__buffer hint = bndl__buffer_new(arena);

	if (name && !closest)
		closest = bndl__closest(&local, name);
	if (name && !closest)
		closest = bndl__closest(&remote, name);
	if (closest && !bndl__equal(closest, name))
		bndl__put_format(&hint, "did you mean \"%s\"? ", closest);
	if (local.count)
		bndl__put_format(&hint, "the plugins in this folder are %s",
				 bndl__some_names(arena, &local));
	else
		bndl__put(&hint, "none of its plugins lies in this folder");
	if (remote.count)
		bndl__put_format(&hint, "; those from elsewhere are %s",
				 bndl__some_names(arena, &remote));
	return bndl__buffer_keep(&hint);
}

const json_t *bndl__marketplace_find(const bndl__marketplace *market, const char *name)
{
	for (size_t i = 0; i < json_array_size(market->entries); i++)
		if (bndl__equal(name_of(json_array_get(market->entries, i)), name))
			return json_array_get(market->entries, i);
	return NULL;
}

static void refuse_remote(bndl__marketplace *market, const bndl__json_path *at, const json_t *entry)
{
	static const char *const keys[] = { "repo", "url", "package" };
	const json_t *source = json_object_get(entry, "source");
	const char *where = NULL;

	for (size_t i = 0; !where && i < BNDL__COUNT(keys); i++)
		where = bndl__json_peek_string(source, keys[i]);

	bndl_diagnostic *error = BNDL__JSON_ERROR(
		&market->file, at, "plugin-remote",
		"the plugin \"%s\" does not lie in this folder, but comes from %s", name_of(entry),
		where ? bndl__without_credentials(&market->report->arena, where) : "elsewhere");

	error->status = BNDL_NOT_FOUND;
	error->hint = bndl__concat(
		&market->report->arena,
		"bundlectl add fetches only from git, so get it and name its own folder; ",
		bndl__marketplace_hint(market, NULL), "");
}

/* The folder of a local entry's plugin; NULL after an error. */
static const char *folder_of(bndl__marketplace *market, const bndl__json_path *at,
			     const json_t *entry)
{
	bndl_report *report = market->report;
	const char *written = bndl__entry_folder(&market->file, entry);
	const char *path = bndl__component_path(&report->arena, written);
	const bndl__found top = bndl__walk_start(market->blank->folder);
	const bndl__found *found =
		path && *path ? bndl__walk_find(report, &market->walk, &top, path) : NULL;

	if (path && !*path)
		return top.location;
	if (found && found->type == BNDL__FOUND_FOLDER)
		return found->location;
	BNDL__JSON_ERROR(&market->file, at, "plugin-path",
			 path ? "there is no folder \"%s\" in the marketplace" :
				"\"%s\" leaves the marketplace",
			 written)
		->hint = "correct the path";
	return NULL;
}

static bndl_bundle *read_entry(bndl__marketplace *market, size_t index)
{
	bndl__arena *arena = &market->report->arena;
	const bndl__plugin_entry entry = { &market->file, market->origin, index,
					   json_array_get(market->entries, index) };
	const bndl__json_path *at =
		BNDL__MEMBER(BNDL__ELEMENT(BNDL__MEMBER(NULL, "plugins"), index), "source");

	if (!is_local(entry.value) && !market->fetched) {
		refuse_remote(market, at, entry.value);
		return NULL;
	}

	const bndl_bundle *blank = market->fetched ? market->fetched : market->blank;
	const char *content = market->fetched ? blank->folder : folder_of(market, at, entry.value);
	bndl_bundle *bundle = content ? bndl__clone(arena, blank, sizeof(*bundle)) : NULL;

	if (!bundle)
		return NULL;
	bundle->content = content;
	bndl__list_add(arena, &bundle->identity.selection,
		       bndl__concat(arena, BNDL__PLUGIN_SELECTION, name_of(entry.value), ""));
	bndl__read_plugin(market->report, bundle, &entry);
	return bundle;
}

bndl_bundle *bndl__marketplace_plugin(bndl__marketplace *market, const char *name)
{
	bndl_report *report = market->report;

	for (size_t i = 0; i < json_array_size(market->entries); i++) {
		if (!bndl__equal(name_of(json_array_get(market->entries, i)), name))
			continue;

		size_t mark = report->diagnostics.count;
		bndl_bundle *bundle = read_entry(market, i);
		bndl_diagnostic *error =
			bndl__list_at(&report->diagnostics, report->diagnostics.count - 1);

		if (!bundle && report->diagnostics.count > mark &&
		    bndl__equal(error->code, "plugin-path"))
			error->hint = bndl__marketplace_hint(market, NULL);
		return bundle;
	}
	bndl__error(report, BNDL_NOT_FOUND, "unknown-plugin", market->blank->identity.display_path,
		    "the marketplace has no plugin \"%s\"", name)
		->hint = bndl__marketplace_hint(market, name);
	return NULL;
}

bndl__list bndl__marketplace_plugins(bndl__marketplace *market)
{
	bndl__list bundles = { 0 };

	for (size_t i = 0; i < json_array_size(market->entries) && !bndl__halted(market->report);
	     i++)
		if (is_local(json_array_get(market->entries, i)))
			bndl__list_add(&market->report->arena, &bundles, read_entry(market, i));
	return bundles;
}
