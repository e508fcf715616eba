#include "source/skills.h"

#include "base/limits.h"
#include "base/path.h"
#include "base/str.h"
#include "source/components.h"
#include "source/findings.h"
#include "source/load.h"
#include "source/manifest.h"
#include "source/servers.h"

/* How many folders of categories may stand between a skill and skills/, or the top folder. */
enum { CATEGORY_LEVELS = 2, TOP_CATEGORY_LEVELS = 1 };

typedef struct search {
	bndl_report *report;
	bndl__walk *walk;
	bndl__components *components;
} search;

const char *bndl__top_skill_name(bndl_report *report, const bndl_bundle *bundle)
{
	bndl__walk walk = { .fence = bundle->folder,
			    .display_path = bundle->identity.display_path };
	const bndl__found top = bndl__walk_start(bundle->content);
	size_t mark = report->diagnostics.count;
	const bndl__found *found = bndl__walk_find(report, &walk, &top, BNDL__SKILL_NAME);
	bndl__buffer text = bndl__buffer_new(&report->arena);
	bndl_artifact skill = { BNDL_KIND_SKILL, "", "" };

	if (found && found->type == BNDL__FOUND_FILE &&
	    bndl__walk_read(report, found, BNDL__SKILL_NAME, BNDL__MAX_MARKDOWN_SIZE, &text, NULL))
		bndl__read_artifact_head(report, &skill, BNDL__SKILL_NAME, text.data, text.length);
	bndl__buffer_free(&text);
	bndl__drop_findings(report, mark, bundle);
	return bndl__is_bundle_id(skill.id) ?
		       skill.id :
		       bndl__id_from(&report->arena, bndl__path_name(bundle->content));
}

/* Such a folder has nothing but skills: agents/ in a skill holds its settings for Codex. */
static bndl__components *start_bundle(bndl__arena *arena, bndl_bundle *bundle, const char *id)
{
	bndl__components *components = bndl__alloc(arena, sizeof(*components));

	for (bndl_kind kind = 0; components && kind < BNDL__KIND_COUNT; kind++)
		components->is_replaced[kind] = true;
	bundle->identity.id = bundle->plugin_name = id;
	bundle->identity.origin = BNDL_ORIGIN_SKILLS;
	bundle->components = components;
	return components;
}

void bndl__read_single_skill(bndl_report *report, bndl_bundle *bundle)
{
	const char *name = bndl__top_skill_name(report, bundle);
	bndl__components *components = start_bundle(&report->arena, bundle, name);

	if (components)
		bndl__add_component(&report->arena, components,
				    (bndl__component){ BNDL_KIND_SKILL, "", name });
}

static void add_skill(search *self, const bndl__found *folder)
{
	bndl__add_component(
		&self->report->arena, self->components,
		(bndl__component){ BNDL_KIND_SKILL, folder->path, bndl__path_name(folder->path) });
}

/* Adds the skills in a folder and in its categories, and returns whether there were any. With
 * holds_only_skills, a folder that has none is added all the same, so that loading says why it is
 * no skill. */
/* NOLINTNEXTLINE(misc-no-recursion): bounded by levels */
static bool add_skills_in(search *self, const bndl__found *folder, unsigned levels,
			  bool holds_only_skills)
{
	bndl__list children = bndl__walk_list(self->report, self->walk, folder);
	bool has_skills = false;

	BNDL__EACH (const bndl__found, child, &children) {
		const char *name = bndl__path_name(child->path);

		if (child->type == BNDL__FOUND_FILE || !bndl__is_clean_name(name) ||
		    bndl__equal(name, "node_modules") || (*name == '.' && !*folder->path))
			continue;

		bool is_folder = child->type == BNDL__FOUND_FOLDER;
		bool is_skill = is_folder && *name != '.' &&
				bndl__walk_find(self->report, self->walk, child, BNDL__SKILL_NAME);
		bool is_category = is_folder && !is_skill && levels &&
				   add_skills_in(self, child, levels - 1, false);

		if (is_skill || (holds_only_skills && !is_category && *name != '.'))
			add_skill(self, child);
		has_skills |= is_skill || is_category;
	}
	return has_skills;
}

bndl__list bndl__skills_in_category(bndl_report *report, bndl__walk *walk,
				    const bndl__found *folder)
{
	bndl__components found = { .extent = BNDL__TREE_REFERRED };

	if (!bndl__walk_find(report, walk, folder, BNDL__SKILL_NAME))
		add_skills_in(&(search){ report, walk, &found }, folder, CATEGORY_LEVELS - 1,
			      false);
	return found.paths;
}

bool bndl__read_collection(bndl_report *report, bndl_bundle *bundle, bool is_project)
{
	static const char *const roots[] = { "skills", ".agents/skills", ".claude/skills" };
	const bndl__found top = bndl__walk_start(bundle->folder);
	size_t mark = report->diagnostics.count;
	bndl__walk walk = { .fence = bundle->folder,
			    .display_path = bundle->identity.display_path };
	search self = { report, &walk,
			start_bundle(
				&report->arena, bundle,
				bndl__id_from(&report->arena, bndl__path_name(bundle->folder))) };
	bool has_skills = false;

	for (size_t i = 0; self.components && i < (is_project ? 1 : BNDL__COUNT(roots)); i++) {
		const bndl__found *root = bndl__walk_find(report, &walk, &top, roots[i]);

		if (root && root->type == BNDL__FOUND_FOLDER)
			has_skills |= add_skills_in(&self, root, CATEGORY_LEVELS, true);
	}
	if (self.components && !has_skills)
		has_skills = add_skills_in(&self, &top, TOP_CATEGORY_LEVELS, false);
	if (!bndl__walk_overflowed(&walk))
		bndl__drop_findings(report, mark, bundle);
	if (has_skills && bndl__find_quietly(report, bundle, &walk, &top, BNDL__SERVERS_NAME))
		bndl__note(
			report, "skipped",
			bndl__path_join(&report->arena, walk.display_path, BNDL__SERVERS_NAME),
			"skipped: beside a collection of skills, these servers are taken for its developers' own");
	bndl__blame_identity(report, mark, bundle);
	return has_skills;
}
