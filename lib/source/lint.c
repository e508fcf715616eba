#include "source/lint.h"

#include "base/str.h"
#include "source/findings.h"

typedef struct value_kind {
	bool (*accepts)(const bndl__yaml *value);
	const char *expected;
} value_kind;

static bool is_among(const bndl__yaml *value, const char *const *words)
{
	for (; *words; words++)
		if (bndl__equal_nocase(value->text, *words))
			return true;
	return false;
}

static bool is_scalar(const bndl__yaml *value)
{
	return value->text != NULL;
}

static bool is_strings(const bndl__yaml *value)
{
	BNDL__EACH (const bndl__yaml, item, &value->children)
		if (item->type != BNDL__YAML_STRING)
			return false;
	return value->type == BNDL__YAML_STRING || value->type == BNDL__YAML_LIST;
}

/* opencode writes tools as a map of switches. */
static bool is_tools(const bndl__yaml *value)
{
	return value->type == BNDL__YAML_MAP || is_strings(value);
}

static bool is_switch(const bndl__yaml *value)
{
	return is_among(value, (const char *const[]){ "true", "false", "yes", "no", "on", "off",
						      "1", "0", NULL });
}

static bool is_trigger(const bndl__yaml *value)
{
	return is_among(value, (const char *const[]){ "always_on", "glob", "model_decision",
						      "manual", NULL });
}

static const value_kind text = { is_scalar, "text" };
static const value_kind globs = { is_strings, "a glob or a list of globs" };
static const value_kind tools = { is_tools, "a list of tools" };
static const value_kind flag = { is_switch, "true or false" };
static const value_kind trigger = { is_trigger, "always_on, glob, model_decision or manual" };

static const struct {
	const char *key;
	const value_kind *kind;
	bool is_for_rules; /* in other artifacts, the key is free for any use */
} known_keys[] = {
	{ "name", &text },
	{ "id", &text },
	{ "description", &text },
	{ "paths", &globs },
	{ "globs", &globs },
	{ "applyTo", &globs },
	{ "alwaysApply", &flag },
	{ "trigger", &trigger, true },
	{ "tools", &tools },
	{ "allowed-tools", &tools },
	{ "disallowedTools", &tools },
	{ "disable-model-invocation", &flag },
	{ "user-invocable", &flag },
	{ "readonly", &flag },
	{ "safety-critical", &flag },
};

static void check_values(bndl_report *report, const bndl_artifact *artifact,
			 const char *display_path)
{
	for (size_t i = 0; i < BNDL__COUNT(known_keys); i++) {
		const char *key = known_keys[i].key;
		const value_kind *kind = known_keys[i].kind;
		const bndl__yaml *value = bndl__yaml_get(&artifact->frontmatter.root, key);

		if (!value || value->type == BNDL__YAML_NULL || kind->accepts(value) ||
		    (known_keys[i].is_for_rules && artifact->kind != BNDL_KIND_RULE))
			continue;

		bndl_diagnostic *warning = bndl__warn(report, "frontmatter-value", display_path,
						      "should be %s", kind->expected);

		warning->field = key;
		warning->hint =
			"correct the value; text that looks like a number or a list needs quotes";
		/* The lines of a translation are not those of the file. */
		if (!artifact->native || !artifact->native->translation)
			warning->position = (bndl__position){ value->line, 1 };
	}
}

void bndl__lint_artifact(bndl_report *report, const bndl_artifact *artifact,
			 const char *display_path)
{
	bool is_described = bndl__yaml_text(&artifact->frontmatter.root, "description");

	if ((artifact->body_traits & BNDL__BODY_BLANK) && !is_described)
		bndl__warn(report, "artifact-empty", display_path, "it has no text")->hint =
			"write its instructions, or delete it";
	else if (artifact->kind == BNDL_KIND_SKILL && !is_described)
		bndl__warn(report, "description-missing", display_path,
			   "it has no description, by which a model chooses a skill")
			->hint =
			"start the file with frontmatter that has a name and a description";
	check_values(report, artifact, display_path);
}

void bndl__lint_bundle(bndl_report *report, bndl_bundle *bundle)
{
	bndl__arena *arena = &report->arena;
	size_t mark = report->diagnostics.count;

	BNDL__EACH (const bndl_artifact, artifact, &bundle->artifacts) {
		if (artifact->hook || artifact->server)
			continue;
		bndl__lint_artifact(report, artifact, bndl__artifact_display_path(arena, artifact));
		BNDL__EACH (const bndl_artifact, variant, &artifact->variants)
			bndl__lint_artifact(report, variant,
					    bndl__artifact_display_path(arena, variant));
	}
	bndl__blame_bundle(report, mark, bundle);
}
