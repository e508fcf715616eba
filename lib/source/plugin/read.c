#include "source/plugin/read.h"

#include "base/limits.h"
#include "base/path.h"
#include "base/str.h"
#include "source/findings.h"
#include "source/hooks.h"
#include "source/load.h"
#include "source/manifest.h"
#include "source/package.h"
#include "source/plugin/check.h"
#include "source/plugin/component_keys.h"
#include "source/plugin_hooks.h"
#include "source/servers.h"
#include "source/skills.h"

#include <string.h>

typedef struct reader {
	bndl_report *report;
	bndl__arena *arena;
	bndl_bundle *bundle;
	bndl__components *components;
	bndl__walk walk;
	bndl__found top;          /* the plugin's folder */
	const bndl__file *origin; /* the file whose fields are being read */
	bool has_skills_key;
	bndl__list refusals; /* the diagnostics that make the whole plugin invalid */
} reader;

/* What Claude Code takes from a plugin and from no project: the key of plugin.json that declares
 * it, where it lies without that key, and what users call it. */
static const struct {
	const char *key;
	const char *path;
	const char *words;
} plugin_only[] = {
	{ "lspServers", ".lsp.json", "language servers" },
	{ "outputStyles", "output-styles", "output styles" },
	{ "themes", "themes", "themes" },
	{ "monitors", "monitors/monitors.json", "background monitors" },
	{ "workflows", "workflows", "workflows" },
	{ "settings", "settings.json", "default settings" },
	{ "bin", "bin", "programs for the PATH" },
	{ "userConfig", NULL, "user configuration" },
	{ "dependencies", NULL, "dependencies on other plugins" },
	{ "channels", NULL, "message channels" },
};

const char *bndl__component_path(bndl__arena *arena, const char *path)
{
	bndl__list names = bndl__split(arena, path, "/");
	bndl__list kept = { 0 };

	BNDL__EACH (const char, name, &names)
		if (!bndl__equal(name, "."))
			bndl__list_add(arena, &kept, name);

	const char *plain = bndl__join(arena, &kept, "/");

	return *path != '/' && (!*plain || bndl__path_is_plain(plain)) ? plain : NULL;
}

static void add_unsupported(reader *self, const char *key, const char *words)
{
	if (!bndl__pair_find(&self->bundle->unsupported, key))
		bndl__pair_add(self->arena, &self->bundle->unsupported, key, words);
}

/* What is at a plain path in the plugin, or NULL. Loading reports what is wrong with it. */
static const bndl__found *peek(reader *self, const char *path)
{
	return bndl__find_quietly(self->report, self->bundle, &self->walk, &self->top, path);
}

static bool is_filled(const json_t *value)
{
	return json_string_length(value) || json_array_size(value) || json_object_size(value);
}

static void note_unsupported_keys(reader *self, const json_t *fields)
{
	for (size_t i = 0; i < BNDL__COUNT(plugin_only); i++)
		if (is_filled(json_object_get(fields, plugin_only[i].key)) ||
		    is_filled(json_object_get(json_object_get(fields, "experimental"),
					      plugin_only[i].key)))
			add_unsupported(self, plugin_only[i].key, plugin_only[i].words);
}

static void note_unsupported_files(reader *self)
{
	for (size_t i = 0; i < BNDL__COUNT(plugin_only); i++)
		if (plugin_only[i].path && peek(self, plugin_only[i].path))
			add_unsupported(self, plugin_only[i].key, plugin_only[i].words);
}

static void refuse_path(reader *self, const bndl__component_item *item)
{
	size_t mark = self->report->diagnostics.count;
	const char *names = bndl__folder_summary(self->report, self->top.location);

	BNDL__JSON_ERROR(item->file, item->at, "plugin-path", "\"%s\" leaves the plugin",
			 json_string_value(item->value))
		->hint =
		bndl__format(self->arena, "name a path inside the plugin, which has %s", names);
	bndl__report_divert(self->report, mark, &self->refusals);
}

/* The name of the one artifact at a path, or NULL if the path may hold several. */
static const char *name_at(reader *self, bndl_kind kind, const bndl__found *found)
{
	const char *name = bndl__path_name(found->path);

	if (kind == BNDL_KIND_SKILL &&
	    !peek(self, bndl__path_join(self->arena, found->path, BNDL__SKILL_NAME)))
		return NULL;
	if (kind == BNDL_KIND_SKILL)
		return *name ? name : bndl__top_skill_name(self->report, self->bundle);
	if (kind > BNDL_KIND_RULE || found->type == BNDL__FOUND_FOLDER || !bndl__is_markdown(name))
		return NULL;
	return bndl__copy_bytes(self->arena, name, strlen(name) - strlen(".md"));
}

/* name is the one that the plugin gives the artifact, or NULL. */
static void add_path(reader *self, const bndl__component_item *item, bndl_kind kind,
		     const char *name)
{
	if (!bndl__check_shape(item->file, item->at, item->value, &bndl__string_shape))
		return;

	const char *written = json_string_value(item->value);
	const char *path = bndl__component_path(self->arena, written);
	const bndl__found *found = path ? peek(self, path) : NULL;

	if (kind == BNDL_KIND_SERVER && bndl__is_server_archive(written)) {
		add_unsupported(self, "mcpServers", "MCP servers in archives");
		return;
	}
	if (!path) {
		refuse_path(self, item);
		return;
	}
	if (!found) {
		BNDL__JSON_ERROR(item->file, item->at, "plugin-path", "\"%s\" does not exist",
				 written)
			->hint = "correct the path, or remove it";
		return;
	}
	if (kind == BNDL_KIND_SKILL && found->type == BNDL__FOUND_FILE &&
	    bndl__equal(bndl__path_name(path), BNDL__SKILL_NAME))
		found = found->parent;

	const char *own = name_at(self, kind, found);

	bndl__add_component(self->arena, self->components,
			    (bndl__component){ kind, found->path, own && name ? name : own });
}

/* A map gives each command a name, and either a file or its text. */
static void add_command_map(reader *self, const bndl__component_item *map)
{
	const char *name;
	json_t *command;

	json_object_foreach (map->value, name, command) {
		const bndl__json_path *at = BNDL__MEMBER(map->at, name);
		json_t *source = json_object_get(command, "source");

		if (!source || json_object_size(command) > 1)
			add_unsupported(
				self, "commands",
				"the text and settings of commands that stand in plugin.json");
		if (source && bndl__path_is_plain(name))
			add_path(self,
				 &(bndl__component_item){ map->file, BNDL__MEMBER(at, "source"),
							  source },
				 BNDL_KIND_COMMAND, bndl__copy(self->arena, name));
		else if (source)
			BNDL__JSON_ERROR(map->file, at, "field-value",
					 "cannot be the name of a command's file")
				->hint = "use letters, digits and hyphens";
	}
}

static void add_inline(reader *self, const bndl__component_item *item, bndl_kind kind)
{
	bndl__list artifacts = { 0 };

	if (kind == BNDL_KIND_COMMAND)
		add_command_map(self, item);
	else if (kind == BNDL_KIND_HOOK)
		artifacts = bndl__read_hook_events(item->file, item->at, item->value);
	else
		artifacts = bndl__read_server_map(item->file, item->at, item->value);
	BNDL__EACH (bndl_artifact, artifact, &artifacts)
		artifact->file = (bndl__file *)self->origin;
	bndl__list_extend(self->arena, &self->components->declared, &artifacts);
}

static void add_item(void *data, const bndl__component_item *item)
{
	static const char *const keys[] = { [BNDL_KIND_AGENT] = "agents",
					    [BNDL_KIND_COMMAND] = "commands",
					    [BNDL_KIND_SKILL] = "skills",
					    [BNDL_KIND_HOOK] = "hooks",
					    [BNDL_KIND_SERVER] = "mcpServers" };

	for (bndl_kind kind = 0; kind < BNDL__KIND_COUNT; kind++) {
		if (!bndl__equal(keys[kind], item->key))
			continue;
		if (item->is_inline)
			add_inline(data, item, kind);
		else
			add_path(data, item, kind, NULL);
	}
}

/* Takes the components that plugin.json or an entry declares. With `replaces`, its commands and
 * agents take the place of the usual folders. A fault here costs only its own component. */
static void take_components(reader *self, bndl__json_file *file, const bndl__json_path *at,
			    json_t *fields, bool replaces)
{
	size_t mark = self->report->diagnostics.count;

	for (bndl_kind kind = BNDL_KIND_AGENT; replaces && kind <= BNDL_KIND_COMMAND; kind++)
		self->components->is_replaced[kind] =
			json_object_get(fields, bndl__kind_plural(kind)) != NULL;
	self->has_skills_key |= json_object_get(fields, "skills") != NULL;
	note_unsupported_keys(self, fields);
	bndl__each_component(file, at, fields, add_item, self);
	bndl__divert_findings(self->report, mark, self->bundle, &self->components->findings);
}

/* Parses plugin.json, and makes it the file whose fields are read. False if the plugin has none, or
 * after an error. Close the file whatever the outcome. */
static bool open_manifest(reader *self, bndl__json_file *file)
{
	const bndl__found *found =
		bndl__walk_find(self->report, &self->walk, &self->top, BNDL__PLUGIN_MANIFEST);
	bndl__file *origin = found ? bndl__alloc(self->arena, sizeof(*origin)) : NULL;

	if (!origin)
		return false;
	*origin = (bndl__file){ BNDL__PLUGIN_MANIFEST, found->location };
	self->origin = origin;
	return bndl__load_found_json(file, self->report, &self->walk, found, BNDL__MAX_JSON_SIZE,
				     &origin->stat) &&
	       bndl__check_shape(file, NULL, file->root, &bndl__object_shape);
}

static void take_identity(reader *self, const json_t *fields)
{
	bndl_bundle *bundle = self->bundle;
	const char *name = bndl__json_get_string(self->arena, fields, "name");

	bndl__take_npm_fields(self->arena, bundle, fields);
	if (!bundle->identity.name)
		bundle->identity.name = bndl__json_get_string(self->arena, fields, "displayName");
	if (!bundle->plugin_name && name && *name)
		bundle->plugin_name = name;
}

/* An entry adds to plugin.json, and is the whole definition where there is none. */
static void take_entry(reader *self, const bndl__plugin_entry *entry, bool is_whole)
{
	self->origin = entry->origin;
	take_identity(self, entry->value);
	take_components(self, entry->file,
			BNDL__ELEMENT(BNDL__MEMBER(NULL, "plugins"), entry->index), entry->value,
			is_whole);

	/* Plugins that share the marketplace's own folder share its skills/ too. */
	if (json_object_get(entry->value, "skills") &&
	    bndl__equal(self->bundle->content, self->bundle->folder))
		self->components->is_replaced[BNDL_KIND_SKILL] = true;
}

static void start_reader(reader *self, bndl_report *report, bndl_bundle *bundle,
			 bndl__components *components)
{
	*self = (reader){ report,
			  &report->arena,
			  bundle,
			  components,
			  { .fence = bundle->folder,
			    .display_path = bundle->identity.display_path },
			  bndl__walk_start(bundle->content) };
}

void bndl__read_plugin(bndl_report *report, bndl_bundle *bundle, const bndl__plugin_entry *entry)
{
	bndl__components *components = bndl__alloc(&report->arena, sizeof(*components));
	size_t mark = report->diagnostics.count;
	bndl__json_file file = { 0 };
	reader self;

	if (!components)
		return;
	start_reader(&self, report, bundle, components);

	bool has_manifest = !(entry && json_is_false(json_object_get(entry->value, "strict"))) &&
			    open_manifest(&self, &file);

	if (has_manifest) {
		take_identity(&self, file.root);
		take_components(&self, &file, NULL, file.root, true);
	}
	bndl__json_close(&file);
	if (entry)
		take_entry(&self, entry, !has_manifest);
	if (!bundle->plugin_name)
		bundle->plugin_name = bndl__path_name(bundle->content);
	bundle->identity.id =
		bndl__id_from(self.arena, entry ? bndl__json_peek_string(entry->value, "name") :
						  bundle->plugin_name);
	if (!self.has_skills_key && peek(&self, BNDL__SKILL_NAME) && !peek(&self, "skills"))
		bndl__add_component(self.arena, components,
				    (bndl__component){ BNDL_KIND_SKILL, "",
						       bndl__top_skill_name(report, bundle) });
	note_unsupported_files(&self);

	/* Claude Code loads no rules from a plugin, so there they are data for its own scripts. */
	components->is_replaced[BNDL_KIND_RULE] = has_manifest || entry;
	components->has_categories = !has_manifest && !entry;
	components->extent = BNDL__TREE_WHOLE;
	bundle->components = components;
	bndl__list_extend(self.arena, &report->diagnostics, &self.refusals);
	bndl__blame_identity(report, mark, bundle);
}

void bndl__read_package_plugin(bndl_report *report, bndl_bundle *bundle,
			       bndl__components *components)
{
	size_t mark = report->diagnostics.count;
	bndl__json_file file = { 0 };
	reader self;

	start_reader(&self, report, bundle, components);
	if (open_manifest(&self, &file)) {
		const char *name = bndl__json_get_string(self.arena, file.root, "name");

		bundle->plugin_name = name && *name ? name : bundle->plugin_name;
		take_components(&self, &file, NULL, file.root, false);
	}
	bndl__json_close(&file);

	/* A package is whole without the file, and a plugin build may be about to replace it. */
	bndl__list_extend(self.arena, &report->diagnostics, &self.refusals);
	bndl__divert_findings(report, mark, bundle, &components->findings);
	BNDL__EACH (bndl_diagnostic, finding, &components->findings)
		finding->severity = BNDL_SEVERITY_WARNING;
}
