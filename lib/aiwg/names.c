#include "aiwg/names.h"

#include "base/limits.h"
#include "base/path.h"
#include "base/str.h"
#include "format/json/json.h"
#include "source/manifest.h"

/* The first word for an id is the usual one. */
static const bndl__pair words[] = {
	{ "sdlc", "sdlc-complete" },
	{ "marketing", "media-marketing-kit" },
	{ "research", "research-complete" },
	{ "forensics", "forensics-complete" },
	{ "dfir", "forensics-complete" },
	{ "ops", "ops-complete" },
	{ "validation", "validation-complete" },
	{ "ring", "ring-methodology" },
};

/* The faults of a manifest were noted when its bundle was discovered. Close the file. */
static void load_manifest(bndl__json_file *file, bndl_report *report, const bndl_bundle *bundle)
{
	size_t mark = report->diagnostics.count;

	*file = (bndl__json_file){ 0 };
	if (bundle->identity.origin == BNDL_ORIGIN_UPSTREAM && bundle->identity.manifest_digest)
		bndl__json_load(
			file, report,
			bndl__path_join(&report->arena, bundle->folder, BNDL__MANIFEST_NAME),
			bundle->identity.display_path, BNDL__MAX_MANIFEST_SIZE);
	bndl__report_divert(report, mark, NULL);
}

static bool answers_to(bndl_report *report, const bndl_bundle *bundle, const char *word)
{
	bndl__json_file file;

	load_manifest(&file, report, bundle);

	bndl__list aliases = bndl__json_get_strings(&report->arena, file.root, "modeAliases");

	bndl__list_add(&report->arena, &aliases,
		       bndl__json_get_string(&report->arena, file.root, "id"));
	bndl__json_close(&file);
	return bndl__list_has_string(&aliases, word);
}

const char *bndl__aiwg_bundle_id(bndl_report *report, const bndl__list *upstream, const char *word)
{
	if (bndl__bundle_find(upstream, word))
		return word;
	for (size_t i = 0; i < BNDL__COUNT(words); i++)
		if (bndl__equal(words[i].name, word))
			return words[i].value;
	BNDL__EACH (const bndl_bundle, bundle, upstream)
		if (answers_to(report, bundle, word))
			return bundle->identity.id;
	return word;
}

const char *bndl__aiwg_word(const char *id)
{
	for (size_t i = 0; i < BNDL__COUNT(words); i++)
		if (bndl__equal(words[i].value, id))
			return words[i].name;
	return id;
}

bool bndl__is_in_all(bndl_report *report, const bndl_bundle *bundle)
{
	const bndl__identity *identity = &bundle->identity;
	bndl__json_file file;

	/* aiwg-dev holds the tools of AIWG's contributors. */
	if (identity->origin != BNDL_ORIGIN_UPSTREAM || identity->type == BNDL_TYPE_PROVIDER ||
	    bndl__equal(identity->id, "aiwg-dev"))
		return false;
	load_manifest(&file, report, bundle);

	bool is_left_out = json_is_true(json_object_get(file.root, "devOnly")) ||
			   json_is_true(json_object_get(file.root, "explicitInstall"));

	bndl__json_close(&file);
	return !is_left_out;
}
