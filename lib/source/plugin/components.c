/* The frontmatter of a plugin's commands, agents and skills. */
#include "base/limits.h"
#include "base/path.h"
#include "base/str.h"
#include "os/input.h"
#include "source/load.h"
#include "source/plugin/check.h"

static bool is_text(const bndl__yaml *value)
{
	return value->type == BNDL__YAML_STRING;
}

static bool is_scalar(const bndl__yaml *value)
{
	return value->text;
}

static bool is_map(const bndl__yaml *value)
{
	return value->type == BNDL__YAML_MAP;
}

static bool is_tool_list(const bndl__yaml *value)
{
	BNDL__EACH (const bndl__yaml, tool, &value->children)
		if (!is_text(tool))
			return false;
	return is_text(value) || value->type == BNDL__YAML_LIST;
}

static bool is_shell(const bndl__yaml *value)
{
	return value->text && (bndl__equal_nocase(value->text, "bash") ||
			       bndl__equal_nocase(value->text, "powershell"));
}

/* What the frontmatter's keys must hold. A null value passes every rule. */
static const struct {
	const char *key;
	bool (*accepts)(const bndl__yaml *value);
	const char *form;
	const char *hint;
	bndl_severity severity;
	bool spares_agents;
} field_rules[] = {
	{ "name", is_text, "text", "put it in quotes" },
	{ "description", is_scalar, "text", "put it in quotes" },
	{ "allowed-tools", is_tool_list, "text or a list of texts", "write it as: Read, Grep" },
	{ "shell", is_shell, "bash or powershell", "name one of them, or remove it",
	  .spares_agents = true },
	{ "metadata", is_map, "a map", "put indented \"key: value\" lines below it",
	  BNDL_SEVERITY_WARNING, true },
};

static void point(bndl_diagnostic *finding, size_t line, const char *field, const char *hint)
{
	finding->position.line = line;
	finding->field = field;
	finding->hint = hint;
}

/* The client honours YAML 1.1's merge key. */
static const bndl__yaml *member_of(const bndl__yaml *root, const char *key)
{
	const bndl__yaml *own = bndl__yaml_get(root, key);

	return own ? own : bndl__yaml_get(bndl__yaml_get(root, "<<"), key);
}

static void check_fields(bndl_report *report, const char *display_path, bndl_kind kind,
			 const bndl__yaml *root)
{
	if (!member_of(root, "description"))
		point(bndl__warn(report, "plugin-incomplete", display_path,
				 "the %s has no description", bndl_kind_name(kind)),
		      1, "description", "say in the frontmatter when to use it");
	for (size_t i = 0; i < BNDL__COUNT(field_rules); i++) {
		const bndl__yaml *value = member_of(root, field_rules[i].key);
		size_t mark = report->diagnostics.count;

		if (!value || value->type == BNDL__YAML_NULL || field_rules[i].accepts(value) ||
		    (field_rules[i].spares_agents && kind == BNDL_KIND_AGENT))
			continue;
		point(bndl__error(report, BNDL_INVALID, "field-type", display_path, "must be %s",
				  field_rules[i].form),
		      value->line, field_rules[i].key, field_rules[i].hint);
		bndl__soften(report, mark, NULL, field_rules[i].severity);
	}
	for (const char *const *key = bndl__inert_agent_keys; kind == BNDL_KIND_AGENT && *key;
	     key++) {
		const bndl__yaml *value = member_of(root, *key);

		if (value)
			point(bndl__note(report, "plugin-inert-key", display_path,
					 "has no effect in a plugin's agent"),
			      value->line, *key, "remove it, or deploy the agent as a file");
	}
}

static void check_markdown(bndl_report *report, const char *display_path, bndl_kind kind,
			   const bndl__buffer *text)
{
	bndl__arena scratch = { 0 };
	bndl__frontmatter head = bndl__frontmatter_read(&scratch, text->data, text->length,
							BNDL__READ_AS_CLAUDE_CODE);

	if (head.state == BNDL__FRONTMATTER_ABSENT)
		point(bndl__warn(report, "frontmatter-absent", display_path,
				 "the %s has no frontmatter", bndl_kind_name(kind)),
		      1, NULL, "start the file with a description between two lines of \"---\"");
	else if (head.state == BNDL__FRONTMATTER_BROKEN)
		point(bndl__error(report, head.past_limit ? BNDL_LIMIT : BNDL_INVALID,
				  "frontmatter-broken", display_path,
				  "the frontmatter cannot be read, so all of it is dropped: %s",
				  head.problem),
		      head.position.line, NULL,
		      "put the value in double quotes, with \\\" for a quote and no \"---\"");
	else
		check_fields(report, display_path, kind, &head.root);
	bndl__scratch_free(&scratch, &report->arena);
}

static void check_file(bndl__inspection *plugin, bndl_kind kind, const char *path)
{
	bndl_report *report = plugin->report;
	const char *location = bndl__inspected_location(plugin, path);
	const char *display_path = bndl__display_path(plugin->base, location);
	bndl__buffer text = bndl__buffer_new(&report->arena);
	size_t mark = report->diagnostics.count;

	if (!bndl__first_visit(plugin, path))
		return;
	bndl__read_text(report, location, display_path, BNDL__MAX_MARKDOWN_SIZE, &text, NULL);
	bndl__soften(report, mark, "not-utf8", BNDL_SEVERITY_NOTE);
	if (!bndl__failed_since(report, mark))
		check_markdown(report, display_path, kind, &text);
	bndl__buffer_free(&text);
}

static void check_skill(bndl__inspection *plugin, const char *folder)
{
	const char *path = bndl__path_join(&plugin->report->arena, folder, BNDL__SKILL_NAME);
	bndl__file_stat stat = bndl__inspected_stat(plugin, path, false);

	if (bndl__is_file(&stat))
		check_file(plugin, BNDL_KIND_SKILL, path);
	else if (bndl__exists(&stat))
		bndl__warn_unread(plugin, path);
}

/* NOLINTNEXTLINE(misc-no-recursion): bounded by BNDL__MAX_FOLDER_DEPTH */
static void check_folder(bndl__inspection *plugin, bndl_kind kind, const char *folder, size_t depth)
{
	bndl_report *report = plugin->report;
	bndl__list dirents = { 0 };
	int error = 0;

	if (depth > BNDL__MAX_FOLDER_DEPTH)
		bndl__error(report, BNDL_LIMIT, "too-deep",
			    bndl__inspected_display_path(plugin, folder),
			    "nested past the limit of %d folders", BNDL__MAX_FOLDER_DEPTH)
			->hint = "move the files up";
	else if (bndl__first_visit(plugin, folder))
		error = bndl__input_list(report, &report->arena,
					 bndl__inspected_location(plugin, folder), &dirents);
	if (error)
		bndl__fail_os(report, error, bndl__inspected_display_path(plugin, folder),
			      "cannot list");
	BNDL__EACH (const bndl__dirent, dirent, &dirents) {
		const char *path = bndl__path_join(&report->arena, folder, dirent->name);

		if (kind == BNDL_KIND_SKILL && dirent->type == BNDL__LINK)
			bndl__warn_unread(plugin, path);
		else if (kind == BNDL_KIND_SKILL && dirent->type == BNDL__FOLDER)
			check_skill(plugin, path);
		else if (dirent->type == BNDL__FOLDER)
			check_folder(plugin, kind, path, depth + 1);
		else if (kind != BNDL_KIND_SKILL && dirent->type == BNDL__REGULAR_FILE &&
			 bndl__is_markdown(dirent->name))
			check_file(plugin, kind, path);
	}
}

void bndl__check_components(bndl__inspection *plugin, bndl_kind kind, const char *path)
{
	bndl__file_stat stat = bndl__inspected_stat(plugin, path, false);

	if (bndl__is_link(&stat) && bndl__first_visit(plugin, path))
		bndl__warn_unread(plugin, path);
	else if (bndl__is_folder(&stat))
		check_folder(plugin, kind, path, 1);
	else if (bndl__is_file(&stat) && bndl__is_markdown(path))
		check_file(plugin, kind, path);
}
