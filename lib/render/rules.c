/* Rules as files of their own. */
#include "render/writer.h"

#include "base/str.h"
#include "format/json/writer.h"
#include "render/scope.h"
#include "render/user_scope.h"

#include <string.h>

/* Puts the sentence that states a scope which the provider cannot act on. */
static void put_scope_in_words(bndl__writer *writer, const bndl_artifact *rule,
			       const bndl__scope *scope)
{
	if (scope->mode == BNDL__ALWAYS)
		return;
	bndl__put_format(&writer->head, "%s%s\n\n", writer->head.length ? "\n" : "",
			 bndl__scope_in_words(writer->scratch, rule));
	if (scope->mode == BNDL__BY_GLOBS)
		bndl__lose(writer, rule, "the scope is only stated in words");
	else
		bndl__weaken_key(writer, rule, scope->key,
				 "is only stated in words, as a safety-critical rule stays a rule");
}

static bndl__recipe as_written(bndl__writer *writer, const bndl_artifact *rule,
			       const bndl__scope *scope)
{
	static const char *const replaced[] = { "paths", NULL };

	if (scope->mode == BNDL__ALWAYS || bndl__equal(scope->key, "paths"))
		return bndl__as_written(writer, rule, NULL, NULL);
	bndl__put(&writer->head, "---\n");
	bndl__put_members(writer, rule, replaced);
	if (scope->mode == BNDL__BY_GLOBS)
		bndl__put_yaml_strings(&writer->head, "paths", &scope->globs);
	bndl__put(&writer->head, "---\n");
	if (scope->mode != BNDL__BY_GLOBS)
		put_scope_in_words(writer, rule, scope);
	return bndl__head_and_body(writer, rule);
}

/* Puts the key of the mode with that value, if the provider has such a key, and then the globs,
 * which may be NULL. */
static void put_scope(bndl__buffer *head, const bndl__scope_syntax *syntax, const char *mode,
		      const char *globs)
{
	if (syntax->mode_key)
		bndl__put_format(head, "%s: %s\n", syntax->mode_key, mode);
	else if (!globs)
		globs = "**";
	if (globs && syntax->bare_globs)
		bndl__put_format(head, "%s: %s\n", syntax->globs_key, globs);
	else
		bndl__put_yaml_string(head, syntax->globs_key, globs);
}

static bndl__recipe as_markdown(bndl__writer *writer, const bndl_artifact *rule,
				const bndl__scope *scope)
{
	const bndl__scope_syntax *syntax = &writer->provider->scope;
	const char *globs = bndl__joined_globs(writer->scratch, scope);
	const char *mode = scope->mode == BNDL__ON_REQUEST ? syntax->on_request :
			   scope->mode == BNDL__MANUAL     ? syntax->manual :
							     NULL;
	bndl__buffer *head = &writer->head;

	bndl__put(head, "---\n");
	/* With a description, Cursor would let the model choose a manual rule. */
	if (scope->mode == BNDL__ON_REQUEST ||
	    (scope->mode != BNDL__MANUAL &&
	     bndl__yaml_text(&rule->frontmatter.root, "description")))
		bndl__put_text_member(writer, rule, "description",
				      bndl__short_description(writer->scratch, rule, 0));
	if (globs && *globs)
		put_scope(head, syntax, syntax->by_globs, globs);
	else
		put_scope(head, syntax, mode ? mode : syntax->always, NULL);
	bndl__put_kept_members(writer, rule);
	bndl__put(head, "---\n");
	if (!mode && !(globs && *globs))
		put_scope_in_words(writer, rule, scope);
	if (!globs)
		bndl__lose(writer, rule, "always loaded, as its globs expand to more than 256");
	bndl__lose_keys(writer, rule, bndl__scope_keys);
	bndl__lose_body(writer, rule);
	return bndl__head_and_body(writer, rule);
}

bndl__recipe bndl__rule_as_text(bndl__writer *writer, const bndl_artifact *rule)
{
	const bndl__scope scope = bndl__scope_of(writer->scratch, rule);

	put_scope_in_words(writer, rule, &scope);
	bndl__lose_keys(writer, rule, bndl__scope_keys);
	return bndl__head_and_body(writer, rule);
}

/* Adds the item that makes the provider load the folder of rules. Every bundle wants the same
 * item, and so they own it together. */
static void index_rules(bndl__writer *writer)
{
	const bndl__settings *index = &writer->provider->rule_index;
	const char *glob =
		bndl__placed(writer, bndl__artifact_destination(writer->arena, writer->provider,
								BNDL_KIND_RULE, "*"));

	if (!glob)
		return;
	bndl__put_json_string(&writer->head, glob, strlen(glob));

	const bndl__output output = {
		.path = bndl__settings_file(writer, index),
		.entry = { BNDL__JSON_ITEM, index->container, glob },
		.part = BNDL__PART_RULES,
		.content = { .text = bndl__take_head(writer) },
	};

	bndl__emit(writer, &output);
}

/* A skill has no key for a limit that the provider takes from a rule's frontmatter. */
static void render_as_skill(bndl__writer *writer, const bndl_artifact *rule,
			    const bndl__scope *scope)
{
	const char *const *key = writer->provider->kinds[BNDL_KIND_RULE].keys;

	while (key && *key && !bndl__yaml_get(&rule->frontmatter.root, *key))
		key++;
	if (key && *key)
		bndl__withhold(writer, rule,
			       bndl__concat(writer->arena,
					    "not deployed, as a skill has no counterpart of ", *key,
					    ""));
	else
		bndl__render_rule_skill(writer, rule, scope);
}

void bndl__render_rules(bndl__writer *writer)
{
	bndl__layout layout = writer->provider->kinds[BNDL_KIND_RULE].layout;
	bool any = writer->has_native_rules;

	BNDL__EACH (const bndl_artifact, rule, &writer->rendering->artifacts) {
		if (rule->kind != BNDL_KIND_RULE)
			continue;

		const bndl__scope scope = bndl__scope_of(writer->scratch, rule);

		if (bndl__rule_is_skill(writer->provider, rule, &scope)) {
			render_as_skill(writer, rule, &scope);
		} else if (layout != BNDL__AS_BLOCK) {
			bndl__emit_file(
				writer, rule,
				layout == BNDL__AS_WRITTEN  ? as_written(writer, rule, &scope) :
				layout == BNDL__AS_MARKDOWN ? as_markdown(writer, rule, &scope) :
							      bndl__rule_as_text(writer, rule));
			any = true;
		}
	}
	if (any && writer->provider->rule_index.file)
		index_rules(writer);
}
