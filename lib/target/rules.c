/* Rules as files of their own. */
#include "target/writer.h"

#include "base/str.h"
#include "target/scope.h"
#include "text/json_writer.h"

#include <string.h>

static bndl__recipe as_written(bndl__writer *writer, const bndl_artifact *rule)
{
	static const char *const replaced[] = { "paths", NULL };
	bndl__scope scope = bndl__scope_of(writer->scratch, rule);

	if (scope.on_request)
		bndl__lose(writer, rule, "always applied, not on request");
	if (scope.from_paths || !scope.globs.count)
		return bndl__as_written(writer, rule, NULL, NULL);
	bndl__put(&writer->head, "---\n");
	bndl__put_members(writer, rule, replaced);
	bndl__put_yaml_strings(&writer->head, "paths", &scope.globs);
	bndl__put(&writer->head, "---\n");
	return bndl__head_and_body(writer, rule);
}

static void put_globs(bndl__buffer *head, const bndl__scope_syntax *syntax, const char *globs)
{
	bndl__put(head, syntax->by_globs);
	if (syntax->bare_globs)
		bndl__put_format(head, "%s: %s\n", syntax->globs_key, globs);
	else
		bndl__put_yaml_string(head, syntax->globs_key, globs);
}

static bndl__recipe as_markdown(bndl__writer *writer, const bndl_artifact *rule)
{
	const bndl__scope_syntax *syntax = &writer->provider->scope;
	bndl__scope scope = bndl__scope_of(writer->scratch, rule);
	const char *globs = bndl__joined_globs(writer->scratch, &scope);
	bndl__buffer *head = &writer->head;

	bndl__put(head, "---\n");
	if (scope.on_request || bndl__yaml_text(&rule->frontmatter.root, "description"))
		bndl__put_yaml_string(head, "description",
				      bndl__short_description(writer->scratch, rule, 0));
	if (globs && *globs)
		put_globs(head, syntax, globs);
	else
		bndl__put(head, scope.on_request && syntax->on_request ? syntax->on_request :
									 syntax->always);
	bndl__put(head, "---\n");
	if (!globs)
		bndl__lose(writer, rule, "always applied, as its globs expand to more than 256");
	if (scope.on_request && !syntax->on_request)
		bndl__lose(writer, rule, "always applied, not on request");
	bndl__lose_keys(writer, rule, bndl__scope_keys);
	bndl__lose_body(writer, rule);
	return bndl__head_and_body(writer, rule);
}

bndl__recipe bndl__rule_as_text(bndl__writer *writer, const bndl_artifact *rule)
{
	const char *scope = bndl__scope_in_words(writer->scratch, rule);

	if (*scope) {
		bndl__put_format(&writer->head, "%s\n\n", scope);
		bndl__lose(writer, rule, "the scope is only stated in words");
	}
	bndl__lose_keys(writer, rule, bndl__scope_keys);
	return bndl__head_and_body(writer, rule);
}

/* Every bundle wants the same item, and so they own it together. */
static void index_rules(bndl__writer *writer)
{
	const bndl__settings *index = &writer->provider->rule_index;
	const char *glob = bndl__landing(writer->arena, writer->provider, BNDL_KIND_RULE, "*");

	bndl__put_json_string(&writer->head, glob, strlen(glob));

	const bndl__output output = {
		.path = bndl__settings_file(writer, index),
		.entry = { BNDL__JSON_ITEM, index->container, glob },
		.part = BNDL__PART_RULES,
		.content = { .text = bndl__take_head(writer) },
	};

	bndl__emit(writer, &output);
}

void bndl__render_rules(bndl__writer *writer)
{
	bndl__layout layout = writer->provider->places[BNDL_KIND_RULE].layout;
	bool any = false;

	if (layout == BNDL__AS_BLOCK)
		return;
	BNDL__EACH (const bndl_artifact, rule, &writer->rendering->artifacts) {
		if (rule->kind != BNDL_KIND_RULE)
			continue;
		bndl__emit_file(writer, rule,
				layout == BNDL__AS_WRITTEN  ? as_written(writer, rule) :
				layout == BNDL__AS_MARKDOWN ? as_markdown(writer, rule) :
							      bndl__rule_as_text(writer, rule));
		any = true;
	}
	if (any && writer->provider->rule_index.file)
		index_rules(writer);
}
