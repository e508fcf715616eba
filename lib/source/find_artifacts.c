/* The first step of loading a bundle: which of its files and folders are artifacts. */
#include "source/loader.h"

#include "base/limits.h"
#include "base/path.h"
#include "base/str.h"
#include "os/input.h"
#include "source/findings.h"
#include "source/hooks.h"
#include "source/load.h"
#include "source/manifest.h"
#include "source/misnamed.h"
#include "source/natives.h"
#include "source/package.h"
#include "source/plugin/identity.h"
#include "source/plugin_hooks.h"
#include "source/servers.h"
#include "source/skills.h"

#include <string.h>

#define MARKDOWN ".md"

void bndl__warn_skipped(bndl_report *report, const bndl__loader *loader, const bndl__found *found,
			const char *why, const char *hint)
{
	bndl__warn(report, "skipped",
		   bndl__walk_display_path(&report->arena, &loader->walk, found->location),
		   "skipped: %s", why)
		->hint = hint;
}

bool bndl__is_markdown(const char *name)
{
	size_t length = strlen(name);

	return length > strlen(MARKDOWN) &&
	       bndl__equal_nocase(name + length - strlen(MARKDOWN), MARKDOWN);
}

/* Whether a file only describes its folder, or was left there by an editor or the system. */
static bool is_incidental_file(const char *name)
{
	static const char *const names[] = {
		"README.md",   "INDEX.md", "RULES-INDEX.md", BNDL__MANIFEST_NAME, "Thumbs.db",
		"desktop.ini", NULL
	};

	return bndl__index_of(names, name) >= 0 || bndl__ends_with(name, "~") ||
	       bndl__starts_with(name, "._") || (*name == '.' && !bndl__is_markdown(name));
}

/* Whether a name that is not quite README.md may still mean that. A command may well be called
 * "readme". */
static bool resembles_readme(const char *name, bndl_kind kind)
{
	return bndl__equal_nocase(name, "README.md") &&
	       !(kind == BNDL_KIND_COMMAND && bndl__equal(name, "readme.md"));
}

static bool is_reserved_by_aiwg(const char *name)
{
	static const char *const names[] = { "manifest.md",
					     "agent-template.md",
					     "openai-compat.md",
					     "factory-compat.md",
					     "windsurf-compat.md",
					     "DEVELOPMENT_GUIDE.md",
					     NULL };

	return bndl__index_of(names, name) >= 0 || bndl__ends_with(name, ".soul.md") ||
	       bndl__ends_with(name, ".core.md");
}

bool bndl__is_reserved_name(const char *name)
{
	return is_incidental_file(name) || resembles_readme(name, BNDL_KIND_RULE) ||
	       is_reserved_by_aiwg(name);
}

/* Whether an artifact was found before by another way. A plugin may name a file that its usual
 * folder holds too, and a collection may link to one skill from the folders of several providers.
 */
static bool is_taken(bndl_report *report, bndl__loader *loader, const bndl__found *found,
		     bndl_kind kind, const char *name)
{
	if (!loader->bundle->components)
		return false;

	const char *key =
		kind == BNDL_KIND_SKILL ?
			bndl__concat(&report->arena, found->location, "//", name) :
			bndl__concat(&report->arena, bndl__kind_plural(kind), "//", found->path);

	return bndl__map_claim(&report->arena, &loader->taken, key, key) != NULL;
}

/* Returns the candidate's artifact, or NULL if none was added. */
static bndl_artifact *add_candidate(bndl_report *report, bndl__loader *loader,
				    const bndl__found *found, bndl_kind kind, const char *name)
{
	const bndl__map *only = loader->bundle->only_names;

	if ((only && !bndl__map_get(only, name)) || is_taken(report, loader, found, kind, name))
		return NULL;

	bndl__found_artifact *candidate =
		bndl__list_add_new(&report->arena, &loader->candidates, sizeof(*candidate));

	if (!candidate)
		return NULL;
	candidate->loader = loader;
	candidate->found = found;
	candidate->artifact.kind = kind;
	candidate->artifact.name = candidate->artifact.id = candidate->artifact.description = name;
	candidate->artifact.bundle = loader->bundle;
	candidate->artifact.owner = &loader->bundle->identity;
	return &candidate->artifact;
}

static void add_native(bndl_report *report, bndl__loader *loader, const bndl__found *found,
		       const bndl__native_path *native)
{
	bndl_artifact *artifact =
		add_candidate(report, loader, found, native->form.kind, native->name);

	if (artifact)
		bndl__mark_native(&report->arena, artifact, native);
}

static bool is_hidden(const char *path)
{
	return *path == '.' || strstr(path, "/.");
}

/* Records that something which may hold artifacts cannot be read. */
static void note_refused(bndl_report *report, bndl__loader *loader, const bndl__found *found)
{
	loader->is_incomplete = true;
	bndl__list_add(&report->arena, &loader->bundle->unreachable, found->path);
}

/* Makes a file of agents/, commands/ or rules/ a candidate, or says why it is none. `below` is its
 * path in that folder. */
static void consider_file(bndl_report *report, bndl__loader *loader, const bndl__found *found,
			  bndl_kind kind, const char *below)
{
	const char *name = bndl__path_name(below);

	if (is_incidental_file(name))
		return;

	const bndl__native_path native = bndl__identify_by_suffix(&report->arena, below);

	if (native.form.provider && native.form.kind == kind && !is_hidden(below))
		add_native(report, loader, found, &native);
	else if (!bndl__is_markdown(name) && found->type == BNDL__FOUND_REFUSED)
		note_refused(report, loader, found);
	else if (!bndl__is_markdown(name))
		bndl__warn_skipped(report, loader, found, "only .md files are read here",
				   "rename it to end in .md, or move it out of this folder");
	else if (is_hidden(below))
		bndl__warn_skipped(report, loader, found, "it is hidden",
				   "remove the leading dot if it is to be deployed");
	else if (resembles_readme(name, kind))
		bndl__warn_skipped(report, loader, found, "it is taken for the folder's README",
				   "name it README.md if it is one, and otherwise something else");
	else if (!loader->bundle->components && is_reserved_by_aiwg(name))
		bndl__warn_skipped(report, loader, found,
				   "AIWG keeps this name for supporting text",
				   "rename it if it is to be deployed");
	else
		add_candidate(
			report, loader, found, kind,
			bndl__copy_bytes(&report->arena, below, strlen(below) - strlen(MARKDOWN)));
}

/* Adds the skills of a category. False if the folder is a skill itself, or has none below it. */
static bool add_category(bndl_report *report, bndl__loader *loader, const bndl__found *folder)
{
	const bndl__components *components = loader->bundle->components;
	size_t mark = report->diagnostics.count;

	if (!components || !components->has_categories || folder->type != BNDL__FOUND_FOLDER)
		return false;

	bndl__list skills = bndl__skills_in_category(report, &loader->walk, folder);

	if (!skills.count && !bndl__walk_overflowed(&loader->walk))
		bndl__drop_findings(report, mark, loader->bundle);
	BNDL__EACH (const bndl__component, skill, &skills) {
		const bndl__found *found =
			bndl__walk_find(report, &loader->walk, &loader->content, skill->path);

		if (found)
			add_candidate(report, loader, found, BNDL_KIND_SKILL, skill->name);
	}
	return skills.count > 0;
}

static void consider_skill(bndl_report *report, bndl__loader *loader, const bndl__found *found,
			   const char *name)
{
	if (add_category(report, loader, found))
		return;
	if (*name == '.' && found->type == BNDL__FOUND_FOLDER)
		bndl__warn_skipped(report, loader, found, "it is hidden",
				   "remove the leading dot if it is to be deployed");
	else if (found->type != BNDL__FOUND_FILE)
		add_candidate(report, loader, found, BNDL_KIND_SKILL, name);
	else if (bndl__is_markdown(name) && !is_incidental_file(name) &&
		 !resembles_readme(name, BNDL_KIND_SKILL))
		bndl__warn_skipped(report, loader, found, "a skill is a folder, not a file",
				   "move it to a folder of its own, as SKILL.md");
}

static void find_in_folder(bndl_report *report, bndl__loader *loader, const bndl__found *folder,
			   bndl_kind kind)
{
	bndl__list found = { 0 };

	if (kind == BNDL_KIND_SKILL)
		found = bndl__walk_list(report, &loader->walk, folder);
	else
		bndl__walk_leaves(report, &loader->walk, folder, &found);
	BNDL__EACH (const bndl__found, each, &found) {
		const char *below = bndl__path_in(folder, each->path);

		if (!below || !bndl__is_clean_name(below))
			continue;
		if (kind == BNDL_KIND_SKILL)
			consider_skill(report, loader, each, below);
		else
			consider_file(report, loader, each, kind, below);
	}
}

/* Whether reading the folders so far has covered this one. Only skills are not read in depth. */
static bool is_covered(const bndl__list *read, const bndl__found *folder, bndl_kind kind)
{
	BNDL__EACH (const bndl__found, earlier, read) {
		const char *below = bndl__path_below(earlier->location, folder->location);

		if (below && (!*below || kind != BNDL_KIND_SKILL))
			return true;
	}
	return false;
}

/* Where a kind's artifacts may be: its usual folder or file, then what the bundle declares. */
static bndl__list components_of(bndl__arena *arena, const bndl__loader *loader, bndl_kind kind,
				const char *usual)
{
	const bndl_bundle *bundle = loader->bundle;
	const bndl__components *declared = bundle->components;
	bndl__components all = { 0 };

	if (bndl__list_has_string(&loader->top,
				  bndl__copy_bytes(arena, usual, strcspn(usual, "/"))) &&
	    !(declared && declared->is_replaced[kind]))
		bndl__add_component(arena, &all, (bndl__component){ kind, usual });
	BNDL__EACH (const bndl__pair, entry, &bundle->entry_folders)
		if (bndl__equal(entry->name, bndl__kind_plural(kind)))
			bndl__add_component(arena, &all, (bndl__component){ kind, entry->value });
	for (size_t i = 0; declared && i < declared->paths.count; i++) {
		const bndl__component *component = declared->paths.items[i];

		if (component->kind == kind)
			bndl__list_add(arena, &all.paths, component);
	}
	return all.paths;
}

static const bndl__found *find_path(bndl_report *report, bndl__loader *loader, const char *path)
{
	const bndl__found *found =
		*path ? bndl__walk_find(report, &loader->walk, &loader->content, path) :
			&loader->content;

	return found && !bndl__map_get(&loader->bundle->generated, found->location) ? found : NULL;
}

static void find_kind(bndl_report *report, bndl__loader *loader, bndl_kind kind)
{
	bndl__list components =
		components_of(&report->arena, loader, kind, bndl__kind_plural(kind));
	bndl__list read = { 0 };

	BNDL__EACH (const bndl__component, component, &components) {
		const bndl__found *found = find_path(report, loader, component->path);

		if (!found)
			continue;
		if (found->type == BNDL__FOUND_REFUSED) {
			note_refused(report, loader, found);
		} else if (component->name) {
			add_candidate(report, loader, found, kind, component->name);
		} else if (found->type == BNDL__FOUND_FOLDER && !is_covered(&read, found, kind)) {
			bndl__list_add(&report->arena, &read, found);
			find_in_folder(report, loader, found, kind);
		} else if (found->type == BNDL__FOUND_FILE && loader->bundle->components) {
			bndl__warn_skipped(
				report, loader, found, "it is neither a folder nor an artifact",
				"name a folder, or a .md file that is a command or an agent");
		}
	}
}

/* Copilot's names for folders of rules and commands. Only files with a provider's suffix count
 * there, as bundles have long kept other text in such folders. */
static void find_by_suffix(bndl_report *report, bndl__loader *loader, const char *name)
{
	const bndl__found *folder =
		bndl__list_has_string(&loader->top, name) ? find_path(report, loader, name) : NULL;
	bndl__list leaves = { 0 };

	if (!folder || folder->type != BNDL__FOUND_FOLDER)
		return;
	bndl__walk_leaves(report, &loader->walk, folder, &leaves);
	BNDL__EACH (const bndl__found, leaf, &leaves) {
		const char *below = bndl__path_in(folder, leaf->path);

		if (!below || !bndl__is_clean_name(below) || is_hidden(below))
			continue;

		const bndl__native_path native = bndl__identify_by_suffix(&report->arena, below);

		if (native.form.provider)
			add_native(report, loader, leaf, &native);
	}
}

/* Looks at or below a provider's folder in native/. The walk bounds the depth. */
static void find_natives_in(bndl_report *report, bndl__loader *loader, const bndl__found *found)
{
	if (!bndl__is_clean_name(found->path) || is_incidental_file(bndl__path_name(found->path)))
		return;

	const bndl__native_path native = bndl__identify_native_source(&report->arena, found->path);
	bool is_folder = found->type == BNDL__FOUND_FOLDER;

	if (found->type == BNDL__FOUND_REFUSED) {
		note_refused(report, loader, found);
	} else if (native.form.provider && is_folder == (native.form.kind == BNDL_KIND_SKILL)) {
		add_native(report, loader, found, &native);
	} else if (is_folder) {
		const bndl__list children = bndl__walk_list(report, &loader->walk, found);

		BNDL__EACH (const bndl__found, child, &children)
			find_natives_in(report, loader, child);
	} else {
		bndl__warn_skipped(
			report, loader, found, "the provider loads no such file",
			"put it in agents/, commands/, rules/ or skills/ there, with the provider's suffix");
	}
}

/* A package may have a folder of that name for other things, so only providers' names count. */
static void find_natives(bndl_report *report, bndl__loader *loader)
{
	bndl__arena *arena = &report->arena;
	const bndl__found *top = bndl__list_has_string(&loader->top, BNDL__NATIVE_FOLDER) ?
					 find_path(report, loader, BNDL__NATIVE_FOLDER) :
					 NULL;

	if (!top || top->type != BNDL__FOUND_FOLDER)
		return;

	const bndl__list children = bndl__walk_list(report, &loader->walk, top);
	const bndl__list ids = bndl__provider_ids(arena, false);

	BNDL__EACH (const bndl__found, child, &children) {
		const char *name = bndl__path_name(child->path);

		if (bndl__provider_find(name))
			find_natives_in(report, loader, child);
		else if (bndl__closest(&ids, name))
			bndl__warn_skipped(report, loader, child, "no provider has this name",
					   bndl__choice_hint(arena, &ids, name));
	}
}

static void add_declared(bndl_report *report, bndl__loader *loader, const bndl_artifact *declared,
			 bndl__file *file)
{
	bndl_artifact *artifact =
		bndl__list_add_copy(&report->arena, &loader->declared, declared, sizeof(*declared));

	if (!artifact)
		return;
	artifact->bundle = loader->bundle;
	artifact->owner = &loader->bundle->identity;
	artifact->file = file;
}

/* A policy's hooks count only if all the files that they need are there. */
static bndl__list read_policy(bndl__loader *loader, bndl__json_file *json)
{
	size_t mark = json->report->diagnostics.count;
	bndl__list hooks = bndl__read_policy(json);

	if (!bndl__failed_since(json->report, mark) &&
	    !bndl__gather_hook_files(json, &loader->walk, &loader->content, &loader->bundle->tree))
		hooks.count = loader->bundle->tree.count = 0;
	return hooks;
}

static bndl__list read_hooks_file(bndl__loader *loader, bndl__json_file *json)
{
	bndl__list *unsupported = &loader->bundle->unsupported;

	if (json_array_size(json_object_get(json->root, "modules")) &&
	    !bndl__pair_find(unsupported, "modules"))
		bndl__pair_add(&json->report->arena, unsupported, "modules", "hook modules");
	return bndl__read_hooks_file(json);
}

static bndl__list read_servers_file(bndl__loader *loader, bndl__json_file *json)
{
	(void)loader;
	return bndl__read_servers(json);
}

typedef bndl__list json_reader(bndl__loader *loader, bndl__json_file *json);

/* Adds the hooks or servers that the file at path declares. False if there is no such file. */
static bool read_declared(bndl_report *report, bndl__loader *loader, const char *path,
			  bndl__json_dialect dialect, json_reader *read)
{
	size_t mark = report->diagnostics.count;
	const bndl__found *found = find_path(report, loader, path);
	bndl__file *file = found ? bndl__alloc(&report->arena, sizeof(*file)) : NULL;
	bndl__json_file json = { 0 };
	bndl__list artifacts = { 0 };

	if (!file || bndl__map_claim(&report->arena, &loader->taken, found->location, found))
		return file != NULL;
	*file = bndl__found_file(found);
	file->path = path;
	if (bndl__load_found_json_as(dialect, &json, report, &loader->walk, found,
				     BNDL__MAX_JSON_SIZE, &file->stat))
		artifacts = read(loader, &json);
	bndl__json_close(&json);
	if (bndl__failed_since(report, mark))
		bndl__list_add(&report->arena, &loader->bundle->unreachable, path);
	BNDL__EACH (const bndl_artifact, artifact, &artifacts)
		add_declared(report, loader, artifact, file);
	return true;
}

/* Adds the hooks or servers of the usual file, of the files that a plugin names, and of its own
 * declarations. */
static void read_all_declared(bndl_report *report, bndl__loader *loader, bndl_kind kind,
			      const char *usual, bndl__json_dialect dialect, json_reader *read)
{
	const bndl__components *components = loader->bundle->components;
	bndl__list files = components_of(&report->arena, loader, kind, usual);

	BNDL__EACH (const bndl__component, file, &files)
		read_declared(report, loader, file->path, dialect, read);
	for (size_t i = 0; components && i < components->declared.count; i++) {
		const bndl_artifact *artifact = components->declared.items[i];

		if (artifact->kind == kind)
			add_declared(report, loader, artifact, artifact->file);
	}
}

/* Warns of those names in another letter case, in a folder at the top of the bundle. */
static void check_letter_case(bndl_report *report, bndl__loader *loader, const char *name,
			      const char *const *names)
{
	const bndl__found *folder =
		bndl__list_has_string(&loader->top, name) ? find_path(report, loader, name) : NULL;

	if (folder && folder->type == BNDL__FOUND_FOLDER)
		bndl__warn_of_letter_case(
			report, folder->location,
			bndl__walk_display_path(&report->arena, &loader->walk, folder->location),
			names);
}

/* A policy takes the place of all hooks in Claude Code's own form. */
static void read_hooks(bndl_report *report, bndl__loader *loader)
{
	bool has_folder = components_of(&report->arena, loader, BNDL_KIND_HOOK, "hooks").count &&
			  bndl__list_has_string(&loader->top, "hooks");

	if (has_folder &&
	    read_declared(report, loader, BNDL__POLICY_PATH, BNDL__PLAIN_JSON, read_policy))
		return;
	if (has_folder)
		check_letter_case(report, loader, "hooks",
				  (const char *const[]){ "policy.json", "hooks.json", NULL });
	read_all_declared(report, loader, BNDL_KIND_HOOK, BNDL__WIRING_PATH, BNDL__PLAIN_JSON,
			  read_hooks_file);
	bndl__name_hooks(&report->arena, &loader->declared);
	if (has_folder && !loader->declared.count && loader->walk.filter)
		bndl__filter_note_empty(
			&report->arena, loader->walk.filter,
			bndl__path_join(&report->arena, loader->content.location, "hooks"));
}

/* Of two servers with one name, the later one counts, as it does in Claude Code. */
static void read_servers(bndl_report *report, bndl__loader *loader)
{
	size_t first = loader->declared.count;
	bndl__map last = { 0 };
	size_t kept = first;

	read_all_declared(report, loader, BNDL_KIND_SERVER, BNDL__SERVERS_NAME, BNDL__LOOSE_JSON,
			  read_servers_file);
	BNDL__EACH (const bndl_artifact, server, &loader->declared)
		if (server_index >= first)
			bndl__map_put(&report->arena, &last, server->name, server);
	BNDL__EACH (bndl_artifact, server, &loader->declared)
		if (server_index >= first && bndl__map_get(&last, server->name) == server)
			loader->declared.items[kept++] = server;
	loader->declared.count = kept;
}

/* If a name at the top of a bundle is a near miss for one that is read, that name; else NULL. */
static const char *intended_name(const char *name)
{
	static const bndl__pair misspellings[] = {
		{ "agent", "agents" },
		{ "agents", "agents" },
		{ "command", "commands" },
		{ "commands", "commands" },
		{ "skill", "skills" },
		{ "skills", "skills" },
		{ "rule", "rules" },
		{ "rules", "rules" },
		{ "hooks", "hooks" },
		{ "skill.md", "skills/<name>/SKILL.md" },
		{ "mcp.json", ".mcp.json" },
		{ ".mcp.json", ".mcp.json" },
		{ "instructions", "instructions" },
		{ "prompts", "prompts" },
		{ BNDL__NATIVE_FOLDER, BNDL__NATIVE_FOLDER },
		{ BNDL__PLUGIN_FOLDER, BNDL__PLUGIN_FOLDER },
		{ BNDL__PACKAGE_FILE, BNDL__PACKAGE_FILE },
		{ BNDL__MANIFEST_NAME, BNDL__MANIFEST_NAME },
	};

	for (size_t i = 0; i < BNDL__COUNT(misspellings); i++)
		if (bndl__equal_nocase(name, misspellings[i].name) &&
		    !bndl__equal(name, misspellings[i].value))
			return misspellings[i].value;
	return NULL;
}

/* Whether the bundle says itself that artifacts are read at or below a name at its top. */
static bool is_declared(const bndl_bundle *bundle, const char *name)
{
	BNDL__EACH (const bndl__pair, entry, &bundle->entry_folders)
		if (bndl__path_below(name, entry->value))
			return true;
	for (size_t i = 0; bundle->components && i < bundle->components->paths.count; i++) {
		const bndl__component *component = bundle->components->paths.items[i];

		if (!*component->path || bndl__path_below(name, component->path))
			return true;
	}
	return false;
}

/* Notes the names at the top of the bundle. They are not walked: most may be no concern of ours. */
static void list_top(bndl_report *report, bndl__loader *loader)
{
	bndl__arena *arena = &report->arena;
	const char *display_path =
		bndl__walk_display_path(arena, &loader->walk, loader->content.location);
	bndl__list dirents;
	int error = bndl__input_list(report, arena, loader->content.location, &dirents);

	if (error)
		bndl__fail_os(report, error, display_path, "cannot read");
	BNDL__EACH (const bndl__dirent, dirent, &dirents) {
		const char *meant = intended_name(dirent->name);

		bndl__list_add(arena, &loader->top, dirent->name);
		if (loader->bundle->identity.origin == BNDL_ORIGIN_PACKAGE &&
		    dirent->type == BNDL__FOLDER && *dirent->name != '.')
			bndl__list_add(arena, &loader->bundle->top_folders, dirent->name);
		if (meant && !is_declared(loader->bundle, dirent->name))
			bndl__warn(report, "skipped",
				   bndl__path_join(arena, display_path, dirent->name),
				   "skipped: nothing is read under this name")
				->hint = bndl__format(arena, "did you mean \"%s\"?", meant);
	}
}

static void warn_outside_payload(bndl_report *report, bndl__loader *loader)
{
	const bndl__found top = bndl__walk_start(loader->bundle->folder);

	for (bndl_kind kind = BNDL_KIND_AGENT; kind <= BNDL_KIND_HOOK; kind++) {
		const bndl__found *stray =
			bndl__walk_find(report, &loader->walk, &top, bndl__kind_plural(kind));

		if (stray && !bndl__path_below(stray->location, loader->content.location) &&
		    !stray->linked)
			bndl__warn_skipped(report, loader, stray,
					   "a plugin's artifacts are read from its payload",
					   "move it into the payload");
	}
}

/* An entry of `files` as a plain path, or NULL. Of npm's patterns, only those that stand for all of
 * a folder name anything. */
static const char *listed_path(bndl__arena *arena, const char *entry)
{
	size_t length = strlen(entry += *entry == '/');
	const char *stars = strstr(entry, "/*");

	if (stars && !stars[strspn(stars, "/*")])
		length = (size_t)(stars - entry);
	return bndl__named_path(arena, bndl__copy_bytes(arena, entry, length));
}

/* Brings back what the `files` of a JSON file names. The file's faults are reported where it is
 * read for its own sake, if it is. */
static void bring_back_listed(bndl_report *report, bndl__loader *loader, const char *path)
{
	bndl__arena *arena = &report->arena;
	size_t mark = report->diagnostics.count;
	const bndl__found top = bndl__walk_start(loader->content.location);
	const bndl__found *found = bndl__walk_find(report, &loader->walk, &top, path);
	bndl__json_file json = { 0 };
	bndl__list entries = { 0 };

	if (found &&
	    bndl__load_found_json(&json, report, &loader->walk, found, BNDL__MAX_JSON_SIZE, NULL))
		entries = bndl__json_get_strings(arena, json.root, "files");
	bndl__json_close(&json);
	bndl__drop_findings(report, mark, loader->bundle);
	BNDL__EACH (const char, entry, &entries) {
		const char *plain = listed_path(arena, entry);

		if (plain)
			bndl__list_add(arena, &loader->bundle->named_files,
				       bndl__path_join(arena, top.location, plain));
	}
}

/* Tells the filter which ignored files the bundle names as content, and turns it on for the rest of
 * the walk. The manifest names a plugin's payload, so the payload is content too. */
static void start_filtering(bndl_report *report, bndl__loader *loader)
{
	bndl_bundle *bundle = loader->bundle;
	const bndl__list *top = &loader->top;

	if (bndl__list_has_string(top, "hooks"))
		bring_back_listed(report, loader, BNDL__POLICY_PATH);
	if (bndl__list_has_string(top, BNDL__PACKAGE_FILE))
		bring_back_listed(report, loader, BNDL__PACKAGE_FILE);
	if (!bndl__equal(bundle->content, bundle->folder))
		bndl__list_add(&report->arena, &bundle->named_files, bundle->content);
	BNDL__EACH (const char, location, &bundle->named_files)
		bndl__filter_bring_back(&report->arena, &loader->filter, location);
	loader->walk.filter = &loader->filter;
	loader->content.scope =
		bndl__filter_admit_path(report, &loader->filter, bundle->content, true);
}

void bndl__find_artifacts(bndl_report *report, bndl__loader *loader)
{
	const bndl__components *components = loader->bundle->components;

	list_top(report, loader);
	if (components) {
		bndl__report_include(report, &components->findings, false);
		check_letter_case(report, loader, BNDL__PLUGIN_FOLDER,
				  (const char *const[]){ "plugin.json", "marketplace.json", NULL });
	}
	if (loader->filter.scope)
		start_filtering(report, loader);
	for (bndl_kind kind = BNDL_KIND_AGENT; kind <= BNDL_KIND_RULE; kind++)
		find_kind(report, loader, kind);
	find_by_suffix(report, loader, "instructions");
	find_by_suffix(report, loader, "prompts");
	find_natives(report, loader);
	read_hooks(report, loader);
	read_servers(report, loader);
	if (!components && !bndl__equal(loader->bundle->folder, loader->content.location))
		warn_outside_payload(report, loader);
	if (loader->bundle->identity.type != BNDL_TYPE_PROVIDER ||
	    loader->candidates.count + loader->declared.count == 0)
		return;
	bndl__warn_skipped(report, loader, &loader->content,
			   "a provider bundle's artifacts are not deployed",
			   "move them to an extension");
	loader->candidates.count = loader->declared.count = loader->bundle->tree.count = 0;
}
