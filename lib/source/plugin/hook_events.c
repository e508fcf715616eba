#include "source/plugin/hook_events.h"

#include "base/str.h"
#include "source/hooks.h"
#include "source/plugin/check.h"

/* How far the client looks for a misplaced guard: from an event, down to its handlers' keys. */
enum { STRAY_DEPTH = 3 };

#define COMMAND_OPTIONS                                                                            \
	{ "async", &bndl__boolean_shape }, { "asyncRewake", &bndl__boolean_shape },                \
	{                                                                                          \
		"shell", BNDL__ONE_OF("bash", "powershell")                                        \
	}
#define HANDLER(...)                                                                               \
	BNDL__OPEN_OBJECT(__VA_ARGS__, { "timeout", &bndl__positive_shape },                       \
			  { "if", &bndl__string_shape }, { "once", &bndl__boolean_shape },         \
			  { "statusMessage", &bndl__string_shape })

static const bndl__shape group_shape = BNDL__OPEN_OBJECT({ "matcher", &bndl__string_shape },
							 { "hooks", &bndl__array_shape, true });
static const bndl__shape file_shape =
	BNDL__OPEN_OBJECT({ "hooks", &bndl__object_shape }, { "modules", &bndl__strings_shape },
			  { "description", &bndl__string_shape });

const bndl__shape bndl__command_options_shape = HANDLER(COMMAND_OPTIONS);

static const char *const handler_types[] = {
	"command", "prompt", "agent", "http", "mcp_tool", NULL
};
static const bndl__shape handler_shapes[] = {
	HANDLER({ "command", &bndl__string_shape, true }, { "args", &bndl__strings_shape },
		COMMAND_OPTIONS),
	HANDLER({ "prompt", &bndl__string_shape, true }, { "model", &bndl__string_shape }),
	HANDLER({ "prompt", &bndl__string_shape, true }, { "model", &bndl__string_shape }),
	HANDLER({ "url", &bndl__url_shape, true }, { "headers", &bndl__string_map_shape },
		{ "allowedEnvVars", &bndl__strings_shape }),
	HANDLER({ "server", &bndl__string_shape, true }, { "tool", &bndl__string_shape, true },
		{ "input", &bndl__object_shape }),
};

bool bndl__check_handler(bndl__json_file *file, const bndl__json_path *at, json_t *handler)
{
	const bndl__shape *shape =
		bndl__shape_by_tag(file, at, handler, "type", handler_types, handler_shapes);

	return shape && bndl__check_shape(file, at, handler, shape);
}

/* `group` has all but the handler's own value, and its path is that of the group. */
static void visit_group(bndl__handler group, bndl__handler_visitor *visit, void *data)
{
	const json_t *handlers = json_object_get(group.group, "hooks");

	group.is_group_sound = bndl__check_shape(group.file, group.at, group.group, &group_shape);
	for (size_t i = 0; i < json_array_size(handlers); i++) {
		bndl__handler handler = group;

		handler.at = BNDL__ELEMENT(BNDL__MEMBER(group.at, "hooks"), i);
		handler.value = json_array_get(handlers, i);
		if (bndl__check_handler(group.file, handler.at, handler.value) && visit)
			visit(data, &handler);
	}
}

/* These hooks may be all that stands before a tool, so the client loads no plugin without them. */
static bool is_guard(const char *event)
{
	return bndl__equal(event, "PreToolUse") || bndl__equal(event, "PermissionRequest");
}

/* NOLINTNEXTLINE(misc-no-recursion): bounded by depth */
static void refuse_guards_in(bndl__json_file *file, const bndl__json_path *at, json_t *container,
			     size_t depth)
{
	const char *key;
	json_t *value;

	for (size_t i = 0; depth && i < json_array_size(container); i++)
		refuse_guards_in(file, BNDL__ELEMENT(at, i), json_array_get(container, i),
				 depth - 1);
	json_object_foreach (container, key, value) {
		bool is_empty =
			json_is_null(value) || (json_is_array(value) && !json_array_size(value));

		if (is_guard(key) && !is_empty)
			BNDL__JSON_ERROR(
				file, BNDL__MEMBER(at, key), "plugin-hook-misplaced",
				"these hooks are not where the client looks, so it refuses the plugin")
				->hint = "put each event directly under one \"hooks\" key";
		else if (depth)
			refuse_guards_in(file, BNDL__MEMBER(at, key), value, depth - 1);
	}
}

void bndl__refuse_stray_guards(bndl__json_file *file, const bndl__member *known)
{
	const char *key;
	json_t *value;

	refuse_guards_in(file, NULL, file->root, 0);
	json_object_foreach (file->root, key, value)
		if (!bndl__find_member(known, key))
			refuse_guards_in(file, BNDL__MEMBER(NULL, key), value, STRAY_DEPTH);
}

static void warn_unknown_event(bndl__json_file *file, const bndl__json_path *at)
{
	bndl__arena *arena = &file->report->arena;
	bndl__list events = bndl__list_of(arena, bndl__hook_events);
	bndl_diagnostic *warning =
		bndl__json_at_key(file, at,
				  BNDL__JSON_WARN(file, at, "plugin-hook-event",
						  "not a hook event, so it is ignored"));

	warning->hint =
		bndl__suggest(arena, &events, at->key, "name an event, such as \"PreToolUse\"");
}

void bndl__each_handler(bndl__json_file *file, const bndl__json_path *at, json_t *events,
			bndl__handler_visitor *visit, void *data)
{
	const char *event;
	json_t *groups;

	json_object_foreach (events, event, groups) {
		const bndl__json_path *here = BNDL__MEMBER(at, event);

		refuse_guards_in(file, here, groups, STRAY_DEPTH);

		size_t mark = file->report->diagnostics.count;

		if (bndl__index_of(bndl__hook_events, event) < 0) {
			warn_unknown_event(file, here);
			continue;
		}
		bndl__check_shape(file, here, groups, &bndl__array_shape);
		for (size_t i = 0; i < json_array_size(groups); i++)
			visit_group((bndl__handler){ file, BNDL__ELEMENT(here, i), event,
						     json_array_get(groups, i) },
				    visit, data);
		if (!is_guard(event) || json_is_null(groups))
			bndl__soften(file->report, mark, NULL, BNDL_SEVERITY_WARNING);
	}
}

void bndl__each_handler_in_file(bndl__json_file *file, bndl__handler_visitor *visit, void *data)
{
	json_t *events = json_object_get(file->root, "hooks");

	bndl__check_shape(file, NULL, file->root, &file_shape);
	if (json_is_object(file->root) && !events &&
	    !json_array_size(json_object_get(file->root, "modules")))
		BNDL__JSON_ERROR(file, NULL, "field-missing",
				 "the required key \"hooks\" is missing")
			->hint = "wrap the events: { \"hooks\": { \"<Event>\": [ ... ] } }";
	bndl__refuse_stray_guards(file, file_shape.members);
	bndl__each_handler(file, BNDL__MEMBER(NULL, "hooks"), events, visit, data);
}
