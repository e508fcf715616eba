#include "provider/reader.h"

#include "base/limits.h"
#include "base/str.h"
#include "format/lines.h"
#include "format/text_file.h"
#include "format/toml/decode.h"
#include "format/yaml/edit.h"
#include "format/yaml/words.h"
#include "provider/placeholders.h"
#include "provider/tool_reader.h"

#include <string.h>

#define MANUAL_KEY "disable-model-invocation"

/* How the neutral form says each limit. */
static const bndl__yaml neutral_limits[BNDL__LIMIT_COUNT] = {
	[BNDL__LIMIT_OFF] = { BNDL__YAML_BOOLEAN, .key = "disabled", .text = "true" },
	[BNDL__LIMIT_MANUAL] = { BNDL__YAML_BOOLEAN, .key = MANUAL_KEY, .text = "true" },
	[BNDL__LIMIT_HIDDEN] = { BNDL__YAML_BOOLEAN, .key = "user-invocable", .text = "false" },
	[BNDL__LIMIT_TURNS] = { BNDL__YAML_NUMBER, .key = "maxTurns" },
	[BNDL__LIMIT_MINUTES] = { BNDL__YAML_NUMBER, .key = "timeout_mins" },
};

static void set_body(bndl__neutral *neutral, const char *body)
{
	neutral->body = body;
	neutral->body_length = strlen(body);
}

static void drop_key(bndl__arena *arena, bndl__neutral *neutral, const char *key)
{
	if (bndl__yaml_take(arena, &neutral->frontmatter, key))
		bndl__list_add(arena, &neutral->dropped_keys, key);
}

/* When a rule applies. */

static bool is_mode(const bndl__yaml *mode, const char *value)
{
	return mode && value && bndl__equal_nocase(mode->text, value);
}

static void set_trigger(bndl__arena *arena, bndl__yaml *map, bool is_on_request)
{
	bndl__yaml_set_string(arena, map, "trigger", is_on_request ? "model_decision" : "manual");
}

/* Devin has a word for each mode, and a rule without one always applies. Cursor and Copilot tell
 * the modes apart by which keys a rule has, and leave one without any to the user. */
static void read_scope(bndl__arena *arena, const bndl__scope_syntax *syntax, bndl__yaml *map)
{
	bool names_modes = !bndl__equal(syntax->manual, syntax->by_globs);
	const bndl__yaml *mode = bndl__yaml_take(arena, map, syntax->mode_key);
	const bndl__list globs =
		bndl__yaml_words(arena, bndl__yaml_take(arena, map, syntax->globs_key), ",\n");

	for (const char *const *key = bndl__scope_keys; *key; key++)
		bndl__yaml_take(arena, map, *key);
	if (is_mode(mode, syntax->always))
		return;
	if (names_modes && (is_mode(mode, syntax->manual) || is_mode(mode, syntax->on_request)))
		set_trigger(arena, map, is_mode(mode, syntax->on_request));
	else if (globs.count && !bndl__list_has_string(&globs, "**"))
		bndl__yaml_set_strings(arena, map, "paths", &globs);
	else if (!globs.count && (!names_modes || is_mode(mode, syntax->by_globs)))
		set_trigger(arena, map, !names_modes && bndl__yaml_text(map, "description"));
}

/* What stands between the two in a line that has nothing else; or NULL. */
static const char *between(bndl__arena *arena, const char *line, const char *start, const char *end)
{
	size_t around = strlen(start) + strlen(end);

	if (strlen(line) < around || !bndl__starts_with(line, start) || !bndl__ends_with(line, end))
		return NULL;
	return bndl__copy_bytes(arena, line + strlen(start), strlen(line) - around);
}

/* Takes back the paragraph that states a rule's scope for a provider which cannot act on it. */
static void read_scope_in_words(bndl__arena *arena, bndl__neutral *rule)
{
	size_t length = strcspn(rule->body, "\r\n");
	bndl__cursor rest = { rule->body, rule->body_length, length };

	for (int line_ends = 0; line_ends < 2; line_ends++)
		if (!bndl__take_line_end(&rest))
			return;

	const char *line = bndl__copy_bytes(arena, rule->body, length);
	const char *quoted = between(arena, line, "Applies only to files that match `", "`.");
	const char *description = between(arena, line, "Applies only where this fits: ", "");

	if (quoted) {
		const bndl__list pieces = bndl__split(arena, quoted, "`");
		bndl__list globs = { 0 };

		BNDL__EACH (const char, piece, &pieces)
			bndl__list_add(arena, &globs, bndl__equal(piece, ",") ? NULL : piece);
		bndl__yaml_set_strings(arena, &rule->frontmatter, "paths", &globs);
	} else if (description) {
		bndl__yaml_set_string(arena, &rule->frontmatter, "description", description);
		set_trigger(arena, &rule->frontmatter, true);
	} else if (bndl__equal(line, "Applies only when the user asks for this rule.")) {
		set_trigger(arena, &rule->frontmatter, false);
	} else {
		return;
	}
	set_body(rule, rule->body + rest.at);
}

/* Who may start an agent, and for how long. */

static void read_limits(bndl__arena *arena, const bndl__limit_syntax *limits, bndl__yaml *map)
{
	for (bndl__limit limit = 0; limit < BNDL__LIMIT_COUNT; limit++) {
		const bndl__limit_syntax *syntax = &limits[limit];
		bndl__yaml neutral = neutral_limits[limit];

		if (!syntax->key || bndl__equal(syntax->key, neutral.key))
			continue;

		bool is_true = bndl__yaml_is_true(map, syntax->key);
		const bndl__yaml *member = bndl__yaml_take(arena, map, syntax->key);

		if (member && !syntax->value) {
			neutral.type = member->text ? member->type : BNDL__YAML_NULL;
			neutral.text = member->text;
			bndl__yaml_set(arena, map, neutral);
		} else if (is_mode(member, syntax->value) ||
			   (is_true && bndl__equal(syntax->value, "true"))) {
			bndl__yaml_set(arena, map, neutral);
		}
	}
}

/* A command's placeholders. */

static void replace_in_body(bndl__arena *arena, bndl__neutral *neutral, const char *old,
			    const char *replacement)
{
	bndl__buffer body = bndl__buffer_new(arena);
	const char *rest = neutral->body;

	for (const char *found; (found = strstr(rest, old)); rest = found + strlen(old)) {
		bndl__put_bytes(&body, rest, (size_t)(found - rest));
		bndl__put(&body, replacement);
	}
	bndl__put(&body, rest);
	set_body(neutral, bndl__buffer_keep(&body));
}

static void count_from_zero(bndl__arena *arena, bndl__neutral *command)
{
	bndl__buffer body = bndl__buffer_new(arena);

	bndl__put_counted_from_zero(&body, command->body, command->body_length);
	set_body(command, bndl__buffer_keep(&body));
}

/* The two kinds of file. */

static void read_toml_member(bndl__arena *arena, const bndl__form *form, const char *key,
			     const char *text, bndl__neutral *neutral)
{
	const bndl__limit_syntax *read_only = &form->provider->tools.read_only;

	if (text && (bndl__equal(key, "name") || bndl__equal(key, "description")))
		bndl__yaml_set_string(arena, &neutral->frontmatter, key, text);
	else if (bndl__equal(key, read_only->key) && bndl__equal(text, read_only->value))
		bndl__yaml_set(
			arena, &neutral->frontmatter,
			(bndl__yaml){ BNDL__YAML_BOOLEAN, .key = "readonly", .text = "true" });
	else
		bndl__list_add(arena, &neutral->dropped_keys, key);
}

static bool read_toml(bndl_report *report, const bndl__form *form, const char *display_path,
		      bndl__cursor cursor, bndl__neutral *neutral)
{
	bndl__arena *arena = &report->arena;
	const char *body_key = form->kind == BNDL_KIND_AGENT ? "developer_instructions" : "prompt";
	json_t *root = bndl__toml_decode(arena, &cursor);
	bool has_body = json_is_string(json_object_get(root, body_key));
	bool has_nul = false;
	const char *key;
	json_t *value;

	json_object_foreach (root, key, value) {
		const char *text = bndl__copy(arena, json_string_value(value));

		has_nul |= text && bndl__utf8_valid_length(text, strlen(text)) < strlen(text);
		if (text && bndl__equal(key, body_key))
			set_body(neutral, text);
		else
			read_toml_member(arena, form, bndl__copy(arena, key), text, neutral);
	}
	if (cursor.fault)
		bndl__report_syntax(report, display_path, "toml-syntax", "TOML", &cursor);
	else if (root && !has_body)
		bndl__error(report, BNDL_INVALID, "field-missing", display_path,
			    "it has no string called %s", body_key);
	else if (has_nul)
		bndl__error(report, BNDL_INVALID, "not-utf8", display_path,
			    "a string holds the character U+0000");
	json_decref(root);
	if (form->kind == BNDL_KIND_COMMAND) {
		replace_in_body(arena, neutral, "{{args}}", "$ARGUMENTS");
		replace_in_body(arena, neutral, "{\\{args}}", "{{args}}");
		replace_in_body(arena, neutral, "!\\{", "!{");
		replace_in_body(arena, neutral, "@\\{", "@{");
	}
	return has_body && !has_nul;
}

static bool is_plain_text(const bndl__kind_spec *spec)
{
	return spec->layout == BNDL__AS_TEXT || spec->layout == BNDL__AS_BLOCK;
}

/* YAML would make a list of "[draft]", and end a text at " #". What is quoted, or goes on in
 * further lines, was written for YAML and is left to it. */
static void read_bare_value(bndl__arena *arena, const char *head, bndl__yaml *map, const char *key)
{
	const bndl__yaml *member = bndl__yaml_get(map, key);
	const char *label = bndl__concat(arena, "\n", key, ": ");
	const char *start =
		member && member->type != BNDL__YAML_BOOLEAN ? strstr(head, label) : NULL;

	if (!start)
		return;
	start += strlen(label);

	size_t length = strcspn(start, "\n");
	const char *text = bndl__trim(arena, bndl__copy_bytes(arena, start, length));

	if (!strchr("\"'|>", *text) && start[length] && start[length + 1] != ' ' &&
	    !(member->type == BNDL__YAML_STRING && bndl__equal(member->text, text)))
		bndl__yaml_set_string(arena, map, key, text);
}

void bndl__read_bare_values(bndl__arena *arena, const char *text, bndl__frontmatter *head)
{
	const char *lines = bndl__copy_bytes(arena, text, head->body_offset);

	read_bare_value(arena, lines, &head->root, "name");
	read_bare_value(arena, lines, &head->root, "description");
}

static bool read_markdown(bndl_report *report, const bndl__form *form, const char *display_path,
			  const char *text, size_t length, bndl__neutral *neutral)
{
	bndl__frontmatter head =
		bndl__frontmatter_read(&report->arena, text, length, BNDL__READ_LENIENTLY);
	size_t offset = head.body_offset;

	/* People give such files frontmatter too, but dashes around anything else are text. */
	if (is_plain_text(form->spec) && !head.root.children.count) {
		offset = bndl__bom_length(text, length);
	} else if (head.state == BNDL__FRONTMATTER_BROKEN) {
		bndl__error(report, head.past_limit ? BNDL_LIMIT : BNDL_INVALID,
			    "frontmatter-broken", display_path,
			    "the frontmatter cannot be read: %s", head.problem)
			->position = head.position;
		return false;
	}
	if (form->spec->bare_values)
		bndl__read_bare_values(&report->arena, text, &head);
	neutral->frontmatter = head.root;
	set_body(neutral, bndl__copy_bytes(&report->arena, text + offset, length - offset));
	return true;
}

/* Takes away what a command or a rule gained when it became a skill. */
static void read_made_skill(bndl__arena *arena, bndl_kind kind, bndl__yaml *map)
{
	bool is_manual = bndl__yaml_is_true(map, MANUAL_KEY);

	bndl__yaml_take(arena, map, "name");
	bndl__yaml_take(arena, map, MANUAL_KEY);
	if (kind == BNDL_KIND_RULE)
		set_trigger(arena, map, !is_manual);
}

/* Claude Code would act on these keys, but not as the provider does: it has other models, colours
 * and hooks, and takes the last two as leave to act without asking. */
static void drop_false_friends(bndl__arena *arena, bndl_kind kind, bndl__neutral *neutral)
{
	drop_key(arena, neutral, "model");
	drop_key(arena, neutral, "color");
	drop_key(arena, neutral, "hooks");
	if (!bndl__equal_nocase(bndl__yaml_text(&neutral->frontmatter, "permissionMode"), "plan"))
		drop_key(arena, neutral, "permissionMode");
	if (kind == BNDL_KIND_COMMAND)
		drop_key(arena, neutral, "allowed-tools");
}

static void translate_markdown(bndl__arena *arena, const bndl__form *form, bndl__neutral *neutral)
{
	const bndl__kind_spec *spec = form->spec;

	if (!spec->suffix && spec->folder) {
		read_made_skill(arena, form->kind, &neutral->frontmatter);
		return;
	}
	drop_false_friends(arena, form->kind, neutral);
	if (form->kind == BNDL_KIND_AGENT) {
		read_limits(arena, spec->limits, &neutral->frontmatter);
		bndl__read_tools(arena, &form->provider->tools, neutral);
		if (spec->fills_templates)
			replace_in_body(arena, neutral, "$\\{", "${");
	} else if (form->kind == BNDL_KIND_COMMAND) {
		if (spec->placeholders == BNDL__COUNTED_FROM_ONE)
			count_from_zero(arena, neutral);
	} else if (is_plain_text(spec)) {
		read_scope_in_words(arena, neutral);
	} else {
		read_scope(arena, &form->provider->scope, &neutral->frontmatter);
	}
}

bool bndl__is_neutral_form(const bndl__form *form)
{
	return form->kind == BNDL_KIND_SKILL ||
	       (form->spec->layout == BNDL__AS_WRITTEN && form->spec->suffix);
}

bool bndl__read_form(bndl_report *report, const bndl__form *form, const char *display_path,
		     const char *text, size_t length, bndl__neutral *neutral)
{
	*neutral = (bndl__neutral){ .frontmatter.type = BNDL__YAML_MAP,
				    .body = "",
				    .is_verbatim = bndl__is_neutral_form(form) };
	if (!bndl__check_text(report, display_path, text, length, BNDL__MAX_MARKDOWN_SIZE) ||
	    !bndl__check_no_nul(report, display_path, text, length))
		return false;
	if (form->spec->layout == BNDL__AS_TOML)
		return read_toml(report, form, display_path, bndl__cursor_new(text, length),
				 neutral) &&
		       !report->arena.failed;
	if (!read_markdown(report, form, display_path, text, length, neutral))
		return false;
	if (!neutral->is_verbatim)
		translate_markdown(&report->arena, form, neutral);
	return !report->arena.failed;
}

void bndl__put_neutral(bndl__buffer *out, const bndl__neutral *neutral)
{
	const bndl__list *members = &neutral->frontmatter.children;
	const char *text =
		neutral->body + bndl__blank_lines_length(neutral->body, neutral->body_length);

	/* Without fences of its own, the start of such a body would be read as part of the head. */
	if (members->count || bndl__starts_with(text, "---") ||
	    bndl__bom_length(text, strlen(text))) {
		bndl__put(out, "---\n");
		BNDL__EACH (const bndl__yaml, member, members)
			bndl__put_yaml_member(out, member);
		bndl__put(out, "---\n");
		text = neutral->body;
	}
	bndl__put(out, text);
}
