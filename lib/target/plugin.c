#include "base/str.h"
#include "plugin/identity.h"
#include "source/hooks.h"
#include "source/servers.h"
#include "target/hooks.h"
#include "target/plugin_parts.h"
#include "target/servers.h"

/* A plugin is laid out as a project's .claude folder is. */
static const bndl__provider plugin_layout = {
	"plugin",
	"a Claude Code plugin",
	.places = {
		[BNDL_KIND_AGENT] = { BNDL__AS_WRITTEN, "agents", ".md" },
		[BNDL_KIND_COMMAND] = { BNDL__AS_WRITTEN, "commands", ".md" },
		[BNDL_KIND_SKILL] = { BNDL__AS_WRITTEN, "skills", NULL, BNDL__FLAT },
	},
};

bool bndl__is_plugin_hook(const bndl__hook *hook)
{
	return !hook->opt_in && hook->route != BNDL__COPY_ONLY;
}

static void emit_head(bndl__writer *writer, const char *path)
{
	bndl__emit(writer,
		   &(bndl__output){ .path = path, .content.text = bndl__take_head(writer) });
}

static bndl__list of_kind(const bndl__writer *writer, bndl_kind kind)
{
	bndl__list found = { 0 };

	BNDL__EACH (const bndl_artifact, artifact, &writer->rendering->bundle->artifacts)
		if (artifact->kind == kind)
			bndl__list_add(writer->scratch, &found, artifact);
	return found;
}

/* Writes the hooks of one event. Neighbours with one matcher are a group.
 */
static void write_event(bndl__writer *writer, bndl__json_writer *json, const bndl__list *wired,
			const char *event)
{
	const bndl__hook *last = NULL;

	bndl__json_open_array(json, event);
	BNDL__EACH (const bndl__hook, hook, wired) {
		if (!bndl__equal(hook->event, event))
			continue;
		if (last && !bndl__equal(last->matcher, hook->matcher))
			bndl__close_hook_group(json);
		if (!last || !bndl__equal(last->matcher, hook->matcher))
			bndl__open_hook_group(json, hook->matcher);
		bndl__write_hook(json, hook,
				 bndl__hook_command(writer->scratch, hook, BNDL__PLUGIN_ROOT));
		last = hook;
	}
	bndl__close_hook_group(json);
	bndl__json_close_array(json);
}

/* The file is written even with no hook in it, so that one added by hand is drift. Returns whether
 * any is wired. */
static bool render_wiring(bndl__writer *writer)
{
	bndl__list declared = of_kind(writer, BNDL_KIND_HOOK);
	bndl__json_writer json = { .out = &writer->head };
	bndl__list wired = { 0 };
	bndl__map events = { 0 };

	if (!declared.count)
		return false;
	BNDL__EACH (const bndl_artifact, artifact, &declared) {
		if (bndl__is_plugin_hook(artifact->hook))
			bndl__list_add(writer->scratch, &wired, artifact->hook);
		else
			bndl__lose(writer, artifact,
				   artifact->hook->opt_in ?
					   "not wired, being opt-in" :
					   "not wired, being for file copies only");
	}
	bndl__json_open_object(&json, NULL);
	bndl__json_open_object(&json, "hooks");
	BNDL__EACH (const bndl__hook, hook, &wired)
		if (!bndl__map_claim(writer->scratch, &events, hook->event, hook))
			write_event(writer, &json, &wired, hook->event);
	bndl__json_close_object(&json);
	bndl__json_close_object(&json);
	emit_head(writer, BNDL__WIRING_PATH);
	return wired.count;
}

/* "files" may name what is in the plugin for another reason, such as a skill's script. */
static void copy_hook_files(bndl__writer *writer)
{
	bndl__map present = { 0 };

	BNDL__EACH (const bndl__output, output, &writer->rendering->outputs)
		bndl__map_put(writer->scratch, &present, output->path, output);
	BNDL__EACH (bndl__file, file, &writer->rendering->bundle->hook_files)
		if (!bndl__map_get(&present, file->path))
			bndl__emit(writer, &(bndl__output){
						   .path = file->path,
						   .part = BNDL__PART_HOOKS,
						   .source = file->path,
						   .content.file = file,
						   .executable = bndl__is_executable(&file->stamp),
					   });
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
		bndl__write_server(&json, artifact->name, artifact->server);
	bndl__json_close_object(&json);
	bndl__json_close_object(&json);
	emit_head(writer, BNDL__SERVERS_NAME);
}

/* As a file copy has them, but that a strict validation wants a description of every command. */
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

static void lose_what_plugins_lack(bndl__writer *writer)
{
	BNDL__EACH (const bndl_artifact, artifact, &writer->rendering->artifacts) {
		if (artifact->kind == BNDL_KIND_RULE)
			(artifact->safety_critical ? bndl__weaken : bndl__lose)(
				writer, artifact, "left out, as a plugin cannot carry rules");
		for (const char *const *key = bndl__inert_agent_keys; *key; key++)
			if (artifact->kind == BNDL_KIND_AGENT &&
			    bndl__yaml_get(&artifact->frontmatter.root, *key))
				bndl__weaken(writer, artifact,
					     bndl__concat(writer->arena, *key,
							  " has no effect in a plugin", ""));
	}
}

static void render(bndl__writer *writer, const bndl__plugin_form *form)
{
	bool has_skills = of_kind(writer, BNDL_KIND_SKILL).count;

	lose_what_plugins_lack(writer);
	if (writer->rendering->bundle->command_skills && bndl__render_command_skills(writer))
		has_skills = true;
	bndl__put_plugin_manifest(writer, has_skills);
	emit_head(writer, BNDL__PLUGIN_MANIFEST);
	if (form->marketplace) {
		bndl__put_plugin_marketplace(writer);
		emit_head(writer, BNDL__PLUGIN_MARKETPLACE);
	}

	bool has_hooks = render_wiring(writer);

	if (form->in_place)
		return;
	copy_markdown(writer);
	render_servers(writer);
	if (has_hooks)
		copy_hook_files(writer);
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
		.head = bndl__buffer_new(&report->arena),
		.scratch = &scratch,
	};

	rendering->provider = &plugin_layout;
	rendering->artifacts = rendering->bundle->artifacts;
	render(&writer, form);
	report->arena.failed |= scratch.failed;
	bndl__arena_free(&scratch);
	bndl__buffer_free(&writer.head);
}
