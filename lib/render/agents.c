/* Subagents. */
#include "render/writer.h"

#include "base/str.h"
#include "format/toml/toml.h"

#include <string.h>

static void put_instructions(bndl__buffer *out, const char *body, size_t length, const void *unused)
{
	bndl__buffer folded = bndl__buffer_new(out->arena);

	(void)unused;
	bndl__put_folded(&folded, body, length);
	bndl__put_toml_lines(out, folded.data, folded.length);
	bndl__buffer_free(&folded);
}

/* Codex and Factory refuse an agent without instructions, so its description stands in. */
static bool is_blank(const bndl_artifact *agent)
{
	return agent->body_traits & BNDL__BODY_BLANK;
}

static bndl__recipe as_toml(bndl__writer *writer, const bndl_artifact *agent, const char *name)
{
	bndl__buffer *head = &writer->head;

	bndl__put(head, "name = ");
	bndl__put_toml_string(head, name);
	bndl__put(head, "\ndescription = ");
	bndl__put_toml_string(head, agent->description);
	bndl__put_char(head, '\n');
	bndl__put_tools(writer, agent);
	bndl__put(head, "developer_instructions = ");
	if (!is_blank(agent))
		return bndl__head_and_toml(writer, agent, put_instructions);
	bndl__put_toml_string(head, agent->description);
	bndl__put_char(head, '\n');
	return (bndl__recipe){ .text = bndl__take_head(writer) };
}

/* Gemini fails on a ${name} that is not one of its inputs. A backslash before the brace stops that,
 * and means nothing to Markdown. */
static void escape_templates(bndl__buffer *out, const char *body, size_t length, const void *unused)
{
	const char *end = body + length;

	(void)unused;
	for (const char *at; (at = memchr(body, '$', (size_t)(end - body))); body = at + 1) {
		bndl__put_bytes(out, body, (size_t)(at - body) + 1);
		if (at + 1 < end && at[1] == '{')
			bndl__put_char(out, '\\');
	}
	bndl__put_bytes(out, body, (size_t)(end - body));
}

static bndl__recipe with_body(bndl__writer *writer, const bndl_artifact *agent)
{
	bool escapes = writer->provider->kinds[BNDL_KIND_AGENT].fills_templates;
	const char *stand_in = agent->description;

	bndl__put(&writer->head, is_blank(agent) ? "\n" : "");
	if (is_blank(agent) && escapes)
		escape_templates(&writer->head, stand_in, strlen(stand_in), NULL);
	else if (is_blank(agent))
		bndl__put(&writer->head, stand_in);
	bndl__put(&writer->head, is_blank(agent) ? "\n" : "");

	bndl__recipe recipe = bndl__head_and_body(writer, agent);

	if (escapes && (agent->body_traits & BNDL__BODY_TEMPLATE)) {
		recipe.filter = escape_templates;
		recipe.filter_key = "templates";
		bndl__lose(writer, agent, "${ is escaped, so that it stays text");
	}
	return recipe;
}

static bndl__recipe as_markdown(bndl__writer *writer, const bndl_artifact *agent, const char *name,
				const bndl__limits *limits)
{
	const bndl__kind_spec *spec = &writer->provider->kinds[BNDL_KIND_AGENT];
	const char *description = agent->description;
	bndl__buffer *head = &writer->head;

	if (spec->description_limit && bndl__utf16_length(description) > spec->description_limit) {
		description =
			bndl__short_description(writer->scratch, agent, spec->description_limit);
		bndl__lose(writer, agent, "the description is shortened");
	}
	bndl__put(head, "---\n");
	bndl__put_text_member(writer, agent, "name", name);
	bndl__put_text_member(writer, agent, "description", description);
	bndl__put_limits(writer, limits);
	bndl__put_kept_members(writer, agent);
	bndl__put_tools(writer, agent);
	bndl__put(head, "---\n");
	return with_body(writer, agent);
}

static bndl__recipe as_written(bndl__writer *writer, const bndl_artifact *agent, const char *name,
			       const bndl__limits *limits)
{
	bndl_artifact copy = bndl__copy_for_claude(writer, agent, limits);

	bndl__set_claude_tools(writer, agent, &copy);
	return bndl__as_written(writer, &copy, name, agent->description);
}

void bndl__render_agent(bndl__writer *writer, const bndl_artifact *agent)
{
	const bndl__kind_spec *spec = &writer->provider->kinds[BNDL_KIND_AGENT];

	if (spec->layout == BNDL__UNSUPPORTED) {
		bndl__lose(writer, agent, "not deployed, as the provider has no subagents");
		return;
	}

	const bndl__deployed_name *deployed = bndl__deployed_name_of(writer, agent);
	const bndl__limits limits = bndl__limits_of(agent);

	if (!deployed || !bndl__admit(writer, agent, BNDL_KIND_AGENT, &limits))
		return;

	const char *declared = bndl__declared_name(writer->scratch, agent);
	const char *name = spec->naming == BNDL__SLUG ? deployed->slug : deployed->name;

	if (declared && !bndl__equal(declared, name))
		bndl__lose(writer, agent, "renamed, as the name is taken or would not load");
	name = bndl__unreserved_name(writer, agent, name);
	bndl__emit_file(writer, agent,
			spec->layout == BNDL__AS_WRITTEN ?
				as_written(writer, agent, name, &limits) :
			spec->layout == BNDL__AS_TOML ? as_toml(writer, agent, name) :
							as_markdown(writer, agent, name, &limits));
	bndl__lose_keys(writer, agent,
			(const char *const[]){ writer->provider->tools.servers_key, NULL });
	bndl__lose_body(writer, agent);
}
