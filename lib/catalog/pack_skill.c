/* A catalog's skill: its folder, and each of its references under references/. */
#include "catalog/pack.h"

#include "base/limits.h"
#include "base/path.h"
#include "base/str.h"
#include "catalog/resolve.h"
#include "source/load.h"

#define SKILL_FILE "SKILL.md"

typedef struct skill_pack {
	bndl__packer *packer;
	bndl__arena *arena;
	const bndl_catalog_entry *entry;
	bndl_artifact *artifact;
	const char *folder; /* in the bundle */
	bndl__map taken;    /* the bndl__file at each path in the folder, in lower case */
} skill_pack;

static void add_files(skill_pack *skill, const bndl__found *top)
{
	bndl__list files = { 0 };

	bndl__walk_files(skill->packer->report, &skill->packer->walk, top, &files);
	BNDL__EACH (bndl__file, file, &files) {
		const bndl__support_file support = { bndl__path_below(skill->folder, file->path),
						     file };

		if (skill->arena->failed)
			return;

		const bndl__file *earlier = bndl__map_claim(
			skill->arena, &skill->taken, bndl__lower(skill->arena, support.path), file);

		if (earlier && !bndl__equal(earlier->location, file->location))
			bndl__entry_finding(BNDL__SPOT(skill->entry, "references", 0),
					    BNDL_SEVERITY_ERROR, "duplicate-name",
					    " would get two files named %s", support.path)
				->hint = "rename one of the files";
		else if (bndl__equal(support.path, SKILL_FILE))
			skill->artifact->file = file;
		else if (!earlier)
			bndl__list_add(skill->arena, &skill->artifact->support,
				       bndl__clone(skill->arena, &support, sizeof(support)));
	}
}

static void add_reference(skill_pack *skill, const bndl_catalog_entry *reference)
{
	const char *name = reference->path ? bndl__path_name(reference->path) : "";
	const char *path = bndl__concat(skill->arena, skill->folder, "/references/", name);
	const bndl__found *found =
		bndl__trust_path(skill->packer, reference, BNDL__FOUND_FILE, path);

	if (found && !bndl__is_clean_name(name))
		bndl__entry_finding(BNDL__SPOT(reference, "path", 0), BNDL_SEVERITY_ERROR,
				    "bad-name", " has a control character in its file's name")
			->hint = "rename the file";
	else if (found)
		add_files(skill, found);
}

static void read_markdown(bndl__packer *packer, bndl_artifact *artifact)
{
	bndl__file *file = artifact->file;
	const bndl__found found = { .location = file->location, .type = BNDL__FOUND_FILE };
	const char *shown = bndl__catalog_shown(packer->catalog, file->location);
	bndl__buffer text = bndl__buffer_new(&packer->report->arena);

	if (bndl__walk_read(packer->report, &found, shown, BNDL__MAX_MARKDOWN_SIZE, &text,
			    &file->stamp))
		bndl__read_artifact(packer->report, artifact, shown, text.data, text.length);
	bndl__buffer_free(&text);
}

bool bndl__pack_skill(bndl__packer *packer, const bndl_catalog_entry *entry,
		      bndl_artifact *artifact)
{
	bndl__arena *arena = &packer->report->arena;
	size_t mark = packer->report->diagnostics.count;
	skill_pack skill = { packer, arena, entry, artifact,
			     bndl__path_join(arena, "skills", entry->name) };
	const bndl__found *top = bndl__trust_path(packer, entry, BNDL__FOUND_FOLDER, skill.folder);

	if (top)
		add_files(&skill, top);
	if (artifact->file)
		read_markdown(packer, artifact);
	else if (!bndl__failed_since(packer->report, mark))
		bndl__report_missing_file(entry, bndl__path_join(arena, entry->path, SKILL_FILE));
	BNDL__EACH (const bndl_catalog_entry, reference,
		    bndl__members(entry, BNDL_CATALOG_REFERENCES))
		add_reference(&skill, reference);
	return !bndl__failed_since(packer->report, mark);
}
