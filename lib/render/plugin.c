#include "render/plugin.h"

#include "base/path.h"
#include "base/str.h"
#include "format/json/rewrite.h"
#include "render/natives.h"
#include "render/plugin_hooks.h"
#include "render/plugin_manifest.h"
#include "render/plugin_skills.h"
#include "render/servers.h"
#include "render/tree.h"
#include "source/hooks.h"
#include "source/load.h"
#include "source/plugin/identity.h"
#include "source/servers.h"

#include <string.h>

/* A plugin is laid out as a project's .claude folder is. */
static const bndl__provider plugin_layout = {
	"plugin",
	"a Claude Code plugin",
	.kinds = {
		[BNDL_KIND_AGENT] = { BNDL__AS_WRITTEN, "agents", ".md" },
		[BNDL_KIND_COMMAND] = { BNDL__AS_WRITTEN, "commands", ".md" },
		[BNDL_KIND_SKILL] = { BNDL__AS_WRITTEN, "skills", NULL, BNDL__FLAT },
	},
};

/* The least readable of the artifacts' files; NULL if there are none. */
static const bndl__file *most_private(const bndl__list *artifacts)
{
	const bndl__file *found = NULL;

	BNDL__EACH (const bndl_artifact, artifact, artifacts)
		if (!found || bndl__access_denied_by(&artifact->file->stat) >
				      bndl__access_denied_by(&found->stat))
			found = artifact->file;
	return found;
}

/* original is a file that the text was made from, and which it must not be more readable than; or
 * NULL. */
static void emit_head(bndl__writer *writer, const char *path, const bndl__file *original)
{
	const char *text = bndl__json_formatted(writer->arena, bndl__take_head(writer));

	bndl__emit(writer,
		   &(bndl__output){ .path = path, .content.text = text, .original = original });
}

static bndl__list of_kind(const bndl__writer *writer, bndl_kind kind)
{
	bndl__list found = { 0 };

	BNDL__EACH (const bndl_artifact, artifact, &writer->rendering->artifacts)
		if (artifact->kind == kind)
			bndl__list_add(writer->scratch, &found, artifact);
	return found;
}

/* The outputs' paths, and the folders above them. */
static bndl__map paths_of(const bndl__writer *writer)
{
	bndl__map paths = { 0 };

	BNDL__EACH (const bndl__output, output, &writer->rendering->outputs)
		for (const char *path = output->path;
		     *path && !bndl__map_claim(writer->scratch, &paths, path, output);)
			path = bndl__path_parent(writer->scratch, path);
	return paths;
}

/* Whether Claude Code would read the file as a part of the plugin's definition. All such files are
 * rendered from the bundle, so one of the tree would load what the bundle does not have. */
static bool defines_plugin(const char *path)
{
	static const char *const files[] = { BNDL__PLUGIN_MANIFEST, BNDL__PLUGIN_MARKETPLACE,
					     BNDL__WIRING_PATH, BNDL__SERVERS_NAME, NULL };
	const char *skill = bndl__path_below("skills", path);

	if (skill)
		return bndl__equal(strchr(skill, '/'), "/" BNDL__SKILL_NAME);
	if (bndl__path_below("commands", path) || bndl__path_below("agents", path))
		return bndl__ends_with(path, ".md");
	return bndl__index_of(files, path) >= 0 ||
	       bndl__path_below(BNDL__PLUGIN_LOCAL_FOLDER, path);
}

/* A file of the tree may be in the plugin already, such as a skill's script. */
static void copy_tree(bndl__writer *writer)
{
	bndl__map present = paths_of(writer);

	BNDL__EACH (bndl__file, file, &writer->rendering->bundle->tree) {
		if (bndl__is_context_file(file->path))
			bndl__note(
				writer->report, "plugin-context-file",
				bndl__path_join(writer->scratch,
						writer->rendering->bundle->identity.display_path,
						file->path),
				"left out, as Claude Code never loads it from a plugin, and warns of it");
		else if (!bndl__map_get(&present, file->path) && !defines_plugin(file->path))
			bndl__emit_tree_file(writer, "", file);
	}
}

static void write_server(bndl__writer *writer, bndl__json_writer *json,
			 const bndl_artifact *artifact)
{
	bndl__server server = *artifact->server;

	server.command = bndl__home_as_plugin_root(writer, server.command, false);
	server.args = bndl__words_in_plugin(writer, &server.args);
	bndl__write_server(json, artifact->name, &server);
}

static void render_servers(bndl__writer *writer)
{
	bndl__list servers = of_kind(writer, BNDL_KIND_SERVER);
	bndl__json_writer json = { .out = &writer->head };

	if (!servers.count)
		return;
	bndl__json_open_object(&json, NULL);
	bndl__json_open_object(&json, "mcpServers");
	BNDL__EACH (const bndl_artifact, artifact, &servers)
		if (bndl__admit_plugin_server(writer, artifact))
			write_server(writer, &json, artifact);
	bndl__json_close_object(&json);
	bndl__json_close_object(&json);
	emit_head(writer, BNDL__SERVERS_NAME, most_private(&servers));
}

/* Agents, skills and commands are written as for a project's .claude folder, except that every
 * command gets a description, which a strict validation requires. */
static void copy_markdown(bndl__writer *writer)
{
	BNDL__EACH (const bndl_artifact, artifact, &writer->rendering->artifacts) {
		if (artifact->kind == BNDL_KIND_AGENT)
			bndl__render_agent(writer, artifact);
		else if (artifact->kind == BNDL_KIND_SKILL)
			bndl__render_skill(writer, artifact);
		else if (artifact->kind == BNDL_KIND_COMMAND)
			bndl__emit_file(
				writer, artifact,
				bndl__as_written(writer, artifact, NULL, artifact->description));
	}
}

/* In a plugin, the tools of its server S are mcp__plugin_<name>_S__*, not mcp__S__*. */
static bool matches_own_server(const bndl__writer *writer, const bndl__map *servers,
			       const char *matcher)
{
	for (const char *name = matcher; name && (name = strstr(name, BNDL__MCP_PREFIX));) {
		name += strlen(BNDL__MCP_PREFIX);

		const char *end = strstr(name, "__");

		if (end && bndl__map_get(servers, bndl__copy_bytes(writer->scratch, name,
								   (size_t)(end - name))))
			return true;
	}
	return false;
}

static void report_inert_keys(bndl__writer *writer, const bndl_artifact *agent)
{
	for (const char *const *key = bndl__inert_agent_keys; *key; key++)
		if (bndl__yaml_get(&agent->frontmatter.root, *key))
			bndl__weaken_key(writer, agent, *key, "has no effect in a plugin");
}

static void report_losses(bndl__writer *writer)
{
	bndl__map servers = { 0 };

	BNDL__EACH (const bndl_artifact, artifact, &writer->rendering->artifacts)
		if (artifact->server)
			bndl__map_put(writer->scratch, &servers, artifact->name, artifact);
	BNDL__EACH (const bndl_artifact, artifact, &writer->rendering->artifacts) {
		if (artifact->hook && bndl__is_plugin_hook(artifact->hook) &&
		    matches_own_server(writer, &servers, artifact->hook->matcher) &&
		    !strstr(artifact->hook->matcher, BNDL__MCP_PREFIX "plugin_"))
			bndl__weaken(
				writer, artifact,
				"the matcher misses the plugin's own tools, which are named " BNDL__MCP_PREFIX
				"plugin_<plugin>_<server>__<tool>");
		if (artifact->kind == BNDL_KIND_RULE)
			(artifact->safety_critical ? bndl__weaken : bndl__lose)(
				writer, artifact, "left out, as a plugin cannot carry rules");
		else if (!bndl__is_for_provider(writer, artifact))
			bndl__weaken_key(writer, artifact, BNDL__OUR_KEY ".only",
					 "has no effect in a plugin that is built in place");
		if (artifact->kind == BNDL_KIND_AGENT)
			report_inert_keys(writer, artifact);
	}
}

/* The file is written even if no hook is wired, so that one added by hand is drift. In place it is
 * generated only from a policy: hooks that a package declares in Claude Code's own files load as
 * they are. */
static void render_hooks(bndl__writer *writer, bool in_place)
{
	bndl__list hooks = of_kind(writer, BNDL_KIND_HOOK);
	const bndl_artifact *first = bndl__list_at(&hooks, 0);

	if (!first || (in_place && !bndl__equal(first->file->path, BNDL__POLICY_PATH)))
		return;
	bndl__put_plugin_hooks(writer, &hooks);
	emit_head(writer, BNDL__WIRING_PATH, most_private(&hooks));
}

static void render(bndl__writer *writer, const bndl__plugin_form *form)
{
	bool has_skills = of_kind(writer, BNDL_KIND_SKILL).count;

	report_losses(writer);
	if (writer->rendering->bundle->command_skills &&
	    bndl__render_command_skills(writer, form->in_place))
		has_skills = true;
	bndl__put_plugin_manifest(writer, has_skills, form->original);
	emit_head(writer, BNDL__PLUGIN_MANIFEST, NULL);
	render_hooks(writer, form->in_place);
	if (form->in_place)
		return;
	copy_markdown(writer);
	render_servers(writer);
	copy_tree(writer);
}

void bndl__render_plugin(bndl_report *report, bndl__rendering *rendering,
			 const bndl__plugin_form *form)
{
	bndl__arena scratch = { 0 };
	bndl__writer writer = {
		.report = report,
		.arena = &report->arena,
		.rendering = rendering,
		.provider = &plugin_layout,
		.in_plugin = true,
		.head = bndl__buffer_new(&report->arena),
		.scratch = &scratch,
	};

	rendering->provider = &plugin_layout;
	rendering->artifacts = rendering->bundle->artifacts;
	if (!form->in_place)
		rendering->artifacts = bndl__render_natives(&writer);
	render(&writer, form);
	bndl__scratch_free(&scratch, &report->arena);
	bndl__buffer_free(&writer.head);
}
