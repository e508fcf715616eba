#include "ops/host/details.h"

#include "base/limits.h"
#include "base/path.h"
#include "base/str.h"
#include "format/json/span.h"
#include "format/text_file.h"
#include "render/hooks.h"
#include "render/writer.h"

#include <string.h>

/* Adds a copy of the value to a list or a map, and returns it or NULL. Accepts NULL. */
static bndl__yaml *add_value(bndl__arena *arena, bndl__yaml *container, bndl__yaml value)
{
	return container ? bndl__list_add_copy(arena, &container->children, &value, sizeof(value)) :
			   NULL;
}

/* Adds nothing for NULL text. */
static void add_string(bndl__arena *arena, bndl__yaml *container, const char *key, const char *text)
{
	if (text)
		add_value(arena, container,
			  (bndl__yaml){ BNDL__YAML_STRING, .key = key, .text = text });
}

static bndl__yaml *new_value(bndl__arena *arena, bndl__yaml_type type)
{
	return bndl__clone(arena, &(bndl__yaml){ type }, sizeof(bndl__yaml));
}

static void add_strings(bndl__arena *arena, bndl__yaml *list, const bndl__list *strings)
{
	BNDL__EACH (const char, text, strings)
		add_string(arena, list, NULL, text);
}

static void add_pairs(bndl__arena *arena, bndl__yaml *map, const char *key, const bndl__list *pairs)
{
	bndl__yaml *member = add_value(arena, map, (bndl__yaml){ BNDL__YAML_MAP, .key = key });

	BNDL__EACH (const bndl__pair, pair, pairs)
		add_string(arena, member, pair->name, pair->value);
}

static bndl__yaml_type type_of_span(const bndl__json_span *span)
{
	switch (bndl__span_opener(span)) {
	case '{':
		return BNDL__YAML_MAP;
	case '[':
		return BNDL__YAML_LIST;
	case '"':
		return BNDL__YAML_STRING;
	case 'n':
		return BNDL__YAML_NULL;
	case 't':
	case 'f':
		return BNDL__YAML_BOOLEAN;
	default:
		return BNDL__YAML_NUMBER;
	}
}

/* The scanner has bounded the depth. */
static void add_span(bndl__arena *arena, bndl__yaml *container, const char *key,
		     bndl__json_span *span)
{
	bndl__yaml value = { type_of_span(span), .key = key };

	if (value.type == BNDL__YAML_STRING)
		value.text = bndl__span_string(arena, span);
	else if (value.type == BNDL__YAML_BOOLEAN || value.type == BNDL__YAML_NUMBER)
		value.text = bndl__span_text(arena, span);
	BNDL__EACH (bndl__json_span, child, bndl__span_children(arena, span))
		add_span(arena, &value, child->key, child);
	add_value(arena, container, value);
}

/* extras are pairs with JSON text as their values. */
static void add_extras(bndl__arena *arena, bndl__yaml *map, const bndl__list *extras)
{
	BNDL__EACH (const bndl__pair, extra, extras) {
		bndl__json_span *span = bndl__json_scan_string(arena, extra->value);

		if (span && !bndl__yaml_get(map, extra->name))
			add_span(arena, map, extra->name, span);
	}
}

/* The handler's keys are those that a plugin would have for it. */
static const bndl__yaml *hook_fields(bndl__arena *arena, const bndl__hook *hook)
{
	bndl__yaml *fields = new_value(arena, BNDL__YAML_MAP);
	bndl__buffer text = bndl__buffer_new(arena);
	bndl__json_writer json = { .out = &text };

	add_string(arena, fields, "event", hook->event);
	add_string(arena, fields, "matcher", hook->matcher);
	bndl__write_hook(&json, hook, bndl__hook_command(arena, hook, "${CLAUDE_PLUGIN_ROOT}"));

	bndl__json_span *handler = bndl__json_scan_string(arena, bndl__buffer_keep(&text));

	if (handler)
		BNDL__EACH (bndl__json_span, member, bndl__span_children(arena, handler))
			add_span(arena, fields, member->key, member);
	add_extras(arena, fields, &hook->group_extras);
	return fields;
}

static const bndl__yaml *server_fields(bndl__arena *arena, const bndl__server *server)
{
	bndl__yaml *fields = new_value(arena, BNDL__YAML_MAP);

	add_string(arena, fields, "type", server->transport);
	if (server->command) {
		add_string(arena, fields, "command", server->command);
		add_strings(
			arena,
			add_value(arena, fields, (bndl__yaml){ BNDL__YAML_LIST, .key = "args" }),
			&server->args);
		add_pairs(arena, fields, "env", &server->env);
	} else {
		add_string(arena, fields, "url", server->url);
		add_pairs(arena, fields, "headers", &server->headers);
	}
	add_extras(arena, fields, &server->extras);
	return fields;
}

static const bndl__yaml *tool_list(bndl__arena *arena, const bndl__tool_set *set)
{
	bndl__yaml *list = new_value(arena, BNDL__YAML_LIST);

	for (unsigned tool = 0; tool < BNDL__TOOL_COUNT; tool++)
		if (set->tools & BNDL__TOOL_BIT(tool))
			add_string(arena, list, NULL, BNDL__CLAUDE->tools.names[tool]);
	add_strings(arena, list, &set->scoped);
	add_strings(arena, list, &set->others);
	return list;
}

static void describe_invocable(bndl__arena *arena, bndl__details *details,
			       const bndl_artifact *artifact)
{
	const bndl__limits limits = bndl__limits_of(artifact);
	bndl__tool_access access = bndl__tool_access_of(arena, artifact);

	details->is_turned_off = limits.keys[BNDL__LIMIT_OFF] != NULL;
	details->activation = limits.keys[BNDL__LIMIT_MANUAL] ? BNDL_ACTIVATION_MANUAL :
								BNDL_ACTIVATION_ON_REQUEST;
	if (access.read_only)
		access.denied.tools |= BNDL__WRITING_TOOLS;
	access.granted.tools &= ~access.denied.tools;
	if (access.granted.key)
		details->tools = tool_list(arena, &access.granted);
	if (access.denied.key || access.read_only)
		details->denied_tools = tool_list(arena, &access.denied);
}

static void describe_rule(bndl__arena *arena, bndl__details *details, const bndl_artifact *rule)
{
	static const bndl_activation activations[] = {
		[BNDL__ALWAYS] = BNDL_ACTIVATION_ALWAYS,
		[BNDL__BY_GLOBS] = BNDL_ACTIVATION_BY_GLOBS,
		[BNDL__ON_REQUEST] = BNDL_ACTIVATION_ON_REQUEST,
		[BNDL__MANUAL] = BNDL_ACTIVATION_MANUAL,
	};
	const bndl__scope scope = bndl__scope_of(arena, rule);
	bndl__yaml *globs = scope.globs.count ? new_value(arena, BNDL__YAML_LIST) : NULL;

	add_strings(arena, globs, &scope.globs);
	details->activation = activations[scope.mode];
	details->globs = globs;
}

bndl__details *bndl__details_of(bndl__arena *arena, const bndl_artifact *artifact)
{
	bndl__details *details = bndl__alloc(arena, sizeof(*details));

	if (!details)
		return NULL;
	details->fields = &artifact->frontmatter.root;
	details->files.type = BNDL__YAML_MAP;
	add_string(arena, &details->files, bndl__path_name(artifact->file->path),
		   artifact->file->location);
	BNDL__EACH (const bndl__support_file, support, &artifact->support)
		add_string(arena, &details->files, support->path, support->file->location);
	if (artifact->hook) {
		details->fields = hook_fields(arena, artifact->hook);
	} else if (artifact->server) {
		details->fields = server_fields(arena, artifact->server);
		details->is_turned_off =
			bndl__server_access_of(arena, artifact->server).off != NULL;
	} else if (artifact->kind == BNDL_KIND_RULE) {
		describe_rule(arena, details, artifact);
	} else if (artifact->kind < BNDL__MARKDOWN_KINDS) {
		describe_invocable(arena, details, artifact);
	}
	return details;
}

static bool load_text(bndl_report *report, const bndl_artifact *artifact, bndl__file *file)
{
	bndl__arena *arena = &report->arena;
	const char *display_path = bndl__artifact_display_path(arena, artifact);
	bndl__buffer text = bndl__buffer_new(arena);
	bndl__file_stat stat;
	bndl__reading reading = bndl__read_text(report, file->location, display_path,
						BNDL__MAX_JSON_SIZE, &text, &stat);

	if (reading == BNDL__READ_OK && bndl__stat_equal(&stat, &file->stat) &&
	    text.length == stat.size) {
		const char *kept = bndl__buffer_keep(&text);

		file->text = arena->failed ? NULL : kept;
		return file->text != NULL;
	}
	if (reading != BNDL__READ_FAILED)
		bndl__error(report, BNDL_STALE, "stale", display_path, "changed while it was read")
			->hint = "try again";
	bndl__buffer_free(&text);
	return false;
}

const char *bndl__read_body(bndl_report *report, const bndl_artifact *artifact)
{
	const bndl__native *native = artifact->native;
	bndl__file *file = native && native->translation ? native->translation : artifact->file;

	if (!file->text && !load_text(report, artifact, file))
		return NULL;

	const char *body = bndl__past_bom(file->text + artifact->frontmatter.body_offset);

	body += strspn(body, "\r\n");
	if (!strchr(body, '\r'))
		return body;

	bndl__buffer folded = bndl__buffer_new(&report->arena);

	bndl__put_folded(&folded, body, strlen(body));
	return bndl__buffer_keep(&folded);
}
