#include "source/plugin/component_keys.h"

#include "base/str.h"
#include "source/hooks.h"
#include "source/plugin/check.h"
#include "source/plugin/hook_events.h"

#include <string.h>

/* The value that is being checked. */
typedef struct cursor {
	bndl__inspection *plugin; /* NULL if the files are elsewhere */
	bndl__json_file *file;
	const bndl__json_path *at;
} cursor;

typedef void path_visitor(const cursor *here, const char *path, const bndl__file_stat *stat);

/* Where an object may stand in place of a path. */
enum { ALONE = 1, IN_LIST = 2 };

/* The rules for one key. All but the key may be zero. */
typedef struct component_key {
	const char *key;
	const char *suffix;  /* that a path must have */
	path_visitor *visit; /* checks what a path leads to */
	void (*check_object)(const cursor *here, json_t *value);
	unsigned takes_object; /* ALONE, IN_LIST or both */
	bool takes_archive;    /* of a server, by a path or a URL */
	bool takes_root;       /* "." is a path too */
	bool single;           /* it cannot be a list */
} component_key;

static const bndl__shape command_shape = BNDL__OPEN_OBJECT(
	{ "content", &bndl__string_shape }, { "description", &bndl__string_shape },
	{ "argumentHint", &bndl__string_shape }, { "model", &bndl__string_shape },
	{ "allowedTools", &bndl__strings_shape });
static const bndl__shape language_server_shape =
	BNDL__OPEN_OBJECT({ "command", &bndl__string_shape, true },
			  { "extensionToLanguage", &bndl__string_map_shape, true });
static const bndl__shape monitor_shape = BNDL__OPEN_OBJECT(
	{ "name", &bndl__string_shape, true }, { "command", &bndl__string_shape, true });

static void check_path(const cursor *here, json_t *value, const component_key *rules);

/* The client's validator reads only the default folders, though a session loads these too. */
static void note_components(const cursor *here, bndl_kind kind, const char *path)
{
	size_t mark = here->file->report->diagnostics.count;

	bndl__check_components(here->plugin, kind, path);
	bndl__soften(here->file->report, mark, NULL, BNDL_SEVERITY_NOTE);
}

static void visit_commands(const cursor *here, const char *path, const bndl__file_stat *stat)
{
	if (bndl__is_folder(stat) || bndl__ends_with(path, ".md"))
		note_components(here, BNDL_KIND_COMMAND, path);
	else
		BNDL__JSON_WARN(here->file, here->at, "plugin-path", "\"%s\" is ignored", path)
			->hint = "name a folder, or a file that ends in \".md\"";
}

static void visit_agent(const cursor *here, const char *path, const bndl__file_stat *stat)
{
	(void)stat;
	note_components(here, BNDL_KIND_AGENT, path);
}

static void visit_skills(const cursor *here, const char *path, const bndl__file_stat *stat)
{
	if (bndl__is_folder(stat))
		note_components(here, BNDL_KIND_SKILL, path);
	else
		BNDL__JSON_ERROR(here->file, here->at, "plugin-path", "\"%s\" is not a folder",
				 path)
			->hint = "name the folder that holds SKILL.md";
}

static void visit_hooks(const cursor *here, const char *path, const bndl__file_stat *stat)
{
	const char *location = bndl__inspected_location(here->plugin, path);

	(void)stat;
	if (bndl__equal(location, bndl__inspected_location(here->plugin, BNDL__WIRING_PATH)))
		BNDL__JSON_NOTE(here->file, here->at, "plugin-hooks-named",
				"naming " BNDL__WIRING_PATH
				" stops clients before 2.1.280 from loading the plugin")
			->hint = "remove it; that file always loads";
	else if (bndl__map_get(&here->plugin->seen, location))
		BNDL__JSON_NOTE(here->file, here->at, "plugin-hooks-named",
				"\"%s\" is named twice, so the plugin loads only partly", path)
			->hint = "name it once";
	bndl__check_hooks_file(here->plugin, path);
}

static void visit_servers(const cursor *here, const char *path, const bndl__file_stat *stat)
{
	(void)stat;
	if (bndl__ends_with(path, ".json"))
		bndl__check_servers_file(here->plugin, path);
}

static void check_command_map(const cursor *here, json_t *commands)
{
	static const component_key source_rules = { "source" };
	const char *name;
	json_t *command;

	json_object_foreach (commands, name, command) {
		const bndl__json_path *at = BNDL__MEMBER(here->at, name);
		json_t *source = json_object_get(command, "source");

		if (!bndl__check_shape(here->file, at, command, &command_shape))
			continue;
		if (!source == !json_object_get(command, "content"))
			BNDL__JSON_ERROR(here->file, at, "field-value",
					 "must have exactly one of \"source\" and \"content\"")
				->hint = "give the command's file, or its text";
		else if (source)
			check_path(
				&(cursor){ here->plugin, here->file, BNDL__MEMBER(at, "source") },
				source, &source_rules);
	}
}

static void check_inline_hooks(const cursor *here, json_t *events)
{
	bndl__each_handler(here->file, here->at, events, NULL, NULL);
}

static void check_inline_servers(const cursor *here, json_t *servers)
{
	bndl__check_server_map(here->plugin, here->file, here->at, servers);
}

static void check_language_servers(const cursor *here, json_t *servers)
{
	static const bndl__shape shape = { BNDL__OBJECT, .items = &language_server_shape };

	bndl__check_shape(here->file, here->at, servers, &shape);
}

static void check_monitor(const cursor *here, json_t *monitor)
{
	bndl__check_shape(here->file, here->at, monitor, &monitor_shape);
}

/* The first EXPERIMENTAL of them may also stand under "experimental". */
enum { EXPERIMENTAL = 2 };

static const component_key component_keys[] = {
	{ "themes" },
	{ "monitors", ".json", NULL, check_monitor, IN_LIST },
	{ "commands", NULL, visit_commands, check_command_map, ALONE },
	{ "agents", ".md", visit_agent },
	{ "skills", NULL, visit_skills, .takes_root = true },
	{ "hooks", ".json", visit_hooks, check_inline_hooks, ALONE | IN_LIST },
	{ "mcpServers", ".json", visit_servers, check_inline_servers, ALONE | IN_LIST,
	  .takes_archive = true },
	{ "lspServers", ".json", NULL, check_language_servers, ALONE | IN_LIST },
	{ "outputStyles" },
	{ "workflows" },
	{ "types", ".d.ts", .single = true },
};

static void check_path(const cursor *here, json_t *value, const component_key *rules)
{
	if (!bndl__check_shape(here->file, here->at, value, &bndl__string_shape))
		return;

	const char *path = json_string_value(value);
	bool is_archive = rules->takes_archive && bndl__is_server_archive(path);
	bool is_root = rules->takes_root && bndl__equal(path, ".");

	if ((is_archive && bndl__is_url(path)) ||
	    (!is_root && !bndl__check_relative(here->file, here->at, path)))
		return;
	if (rules->suffix && !is_archive && !bndl__ends_with(path, rules->suffix)) {
		BNDL__JSON_ERROR(here->file, here->at, "plugin-path", "\"%s\" must end in \"%s\"",
				 path, rules->suffix)
			->hint = "name each file, not its folder";
		return;
	}
	if (!here->plugin)
		return;

	bndl__file_stat stat = bndl__inspected_stat(here->plugin, path, true);

	if (!bndl__exists(&stat) || (bndl__ends_with(path, "/") && !bndl__is_folder(&stat)))
		BNDL__JSON_ERROR(here->file, here->at, "plugin-path", "\"%s\" does not exist", path)
			->hint = "correct the path, or remove it";
	else if (rules->visit)
		rules->visit(here, path, &stat);
}

static void visit_keys(bndl__component_item parent, size_t count, bndl__component_visitor *visit,
		       void *data)
{
	for (const component_key *rules = component_keys; rules < component_keys + count; rules++) {
		const bndl__json_path *at = BNDL__MEMBER(parent.at, rules->key);
		json_t *value = json_object_get(parent.value, rules->key);
		bool in_list = json_is_array(value) && !rules->single;
		bool takes_object = rules->takes_object & (in_list ? IN_LIST : ALONE);

		for (size_t i = 0; i < (in_list ? json_array_size(value) : value != NULL); i++) {
			json_t *item = in_list ? json_array_get(value, i) : value;

			visit(data, &(bndl__component_item){
					    parent.file, in_list ? BNDL__ELEMENT(at, i) : at, item,
					    rules->key, takes_object && json_is_object(item) });
		}
	}
}

void bndl__each_component(bndl__json_file *file, const bndl__json_path *at, json_t *fields,
			  bndl__component_visitor *visit, void *data)
{
	visit_keys((bndl__component_item){ file, at, fields }, BNDL__COUNT(component_keys), visit,
		   data);
	visit_keys((bndl__component_item){ file, BNDL__MEMBER(at, "experimental"),
					   json_object_get(fields, "experimental") },
		   EXPERIMENTAL, visit, data);
}

static void check_item(void *plugin, const bndl__component_item *item)
{
	const cursor here = { plugin, item->file, item->at };
	const component_key *rules = component_keys;

	while (!bndl__equal(rules->key, item->key))
		rules++;
	if (item->is_inline)
		rules->check_object(&here, item->value);
	else
		check_path(&here, item->value, rules);
}

void bndl__check_component_keys(bndl__inspection *plugin, bndl__json_file *file,
				const bndl__json_path *at, json_t *fields)
{
	bndl__each_component(file, at, fields, check_item, plugin);
}
