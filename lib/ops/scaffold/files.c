#include "ops/scaffold/files.h"

#include "base/str.h"
#include "format/json/writer.h"
#include "provider/names.h"
#include "source/load.h"
#include "source/manifest.h"

#include <string.h>

#define PAYLOAD "payload/"
#define FRAMEWORK_SOURCES "src/"
#define SKILL_SUFFIX "-skill"

const char *const bndl__starter_names[] = { "skill", "rule", "agent", "minimal", NULL };

static const struct starter {
	const char *folder;
	const char *suffix;
	const char *body;
} starters[] = {
	[BNDL__STARTER_SKILL] = { "skills", "/SKILL.md",
				  "The assistant picks a skill by its description, so say there when this one applies.\n\n"
				  "## Steps\n\n1. Replace this list with what the assistant is to do.\n"
				  "2. Keep scripts and reference files beside this one, and link to them.\n" },
	[BNDL__STARTER_RULE] = { "rules", ".md",
				 "Replace this with what the assistant must always do, or never do, and say why.\n" },
	[BNDL__STARTER_AGENT] = { "agents", ".md",
				  "Replace this with the agent's role, how it goes about its work, and what it reports.\n" },
	[BNDL__STARTER_MINIMAL] = { NULL },
};

/* A skill's name has stricter rules than an id: it has no "--". */
static const char *starter_name(bndl__arena *arena, const bndl__blueprint *blueprint)
{
	if (blueprint->starter != BNDL__STARTER_SKILL)
		return bndl__is_reserved_name(bndl__concat(arena, blueprint->id, ".md", "")) ?
			       bndl__concat(arena, blueprint->id, "-",
					    bndl__starter_names[blueprint->starter]) :
			       blueprint->id;
	return bndl__slug(arena, bndl__format(arena, "%.*s" SKILL_SUFFIX,
					      (int)(BNDL__MAX_SKILL_NAME - strlen(SKILL_SUFFIX)),
					      blueprint->id));
}

static void write_addon(bndl__json_writer *json, const bndl__blueprint *blueprint)
{
	bndl__arena *arena = json->out->arena;
	const char *folder = starters[blueprint->starter].folder;

	bndl__json_bool(json, "core", false);
	bndl__json_bool(json, "autoInstall", false);
	if (folder) {
		bndl__json_open_array(json, folder);
		bndl__json_string(json, NULL, starter_name(arena, blueprint));
		bndl__json_close_array(json);
	}
	bndl__json_open_object(json, bndl__config_block(BNDL_TYPE_ADDON));
	bndl__json_open_object(json, "entry");
	if (folder)
		bndl__json_string(json, folder, bndl__concat(arena, folder, "/", ""));
	bndl__json_close_object(json);
	bndl__json_close_object(json);
}

static void write_block(bndl__json_writer *json, const bndl__blueprint *blueprint, bndl_type type)
{
	bndl__json_open_object(json, bndl__config_block(type));
	if (type == BNDL_TYPE_FRAMEWORK) {
		bndl__json_string(json, "path", FRAMEWORK_SOURCES);
	} else if (type == BNDL_TYPE_PLUGIN) {
		bndl__json_string(json, "payloadType", bndl_type_name(BNDL_TYPE_ADDON));
		bndl__json_string(json, "payloadPath", PAYLOAD);
	} else {
		bndl__json_string(json, "extends", blueprint->extends);
		bndl__json_string(json, "displayName", blueprint->id);
	}
	bndl__json_close_object(json);
}

static const char *manifest_text(bndl__arena *arena, const bndl__blueprint *blueprint,
				 bndl_type type)
{
	bndl__buffer text = bndl__buffer_new(arena);
	bndl__json_writer json = { .out = &text };

	bndl__json_open_object(&json, NULL);
	bndl__json_string(&json, "id", blueprint->id);
	bndl__json_string(&json, "type", bndl_type_name(type));
	bndl__json_string(&json, "name", blueprint->id);
	bndl__json_string(&json, "version", blueprint->version);
	bndl__json_string(&json, "description", blueprint->description);
	bndl__json_string(&json, "manifestVersion", "1");
	bndl__json_open_object(&json, "platforms");
	bndl__json_string(&json, "claude", "full");
	bndl__json_close_object(&json);
	bndl__json_open_array(&json, "keywords");
	bndl__json_string(&json, NULL, bndl_type_name(type));
	bndl__json_string(&json, NULL, "project-local");
	bndl__json_close_array(&json);
	bndl__json_open_object(&json, "deployment");
	bndl__json_string(&json, "pathTemplate", ".{platform}/skills/{id}.md");
	bndl__json_close_object(&json);
	if (type == BNDL_TYPE_ADDON)
		write_addon(&json, blueprint);
	else if (type != BNDL_TYPE_EXTENSION)
		write_block(&json, blueprint, type);
	bndl__json_close_object(&json);
	return bndl__buffer_keep(&text);
}

static const char *starter_text(bndl__arena *arena, const bndl__blueprint *blueprint)
{
	const char *name = starter_name(arena, blueprint);
	bndl__buffer text = bndl__buffer_new(arena);

	bndl__put(&text, "---\n");
	if (blueprint->starter == BNDL__STARTER_RULE)
		bndl__put_yaml_string(&text, "id", bndl__concat(arena, name, "-rule", ""));
	else
		bndl__put_yaml_string(&text, "name", name);
	bndl__put_yaml_string(&text, "description", blueprint->description);
	if (blueprint->starter == BNDL__STARTER_AGENT)
		bndl__put(&text, "tools: Read, Glob, Grep\n");
	bndl__put_format(&text, "---\n\n# %s\n\n%s", name, starters[blueprint->starter].body);
	return bndl__buffer_keep(&text);
}

/* Puts text as one paragraph in which nothing is markup. */
static void put_paragraph(bndl__buffer *out, const char *text)
{
	bool could_be_list = true;

	for (text = bndl__trim(out->arena, text); *text; text++) {
		if (strchr("\\`*_[]<>&~|#", *text) || (could_be_list && strchr("-+.)", *text)))
			bndl__put_char(out, '\\');
		bndl__put_bytes(out, (unsigned char)*text < ' ' ? " " : text, 1);
		could_be_list &= bndl__is_digit(*text);
	}
	bndl__put(out, "\n\n");
}

static const char *readme_text(bndl__arena *arena, const bndl__blueprint *blueprint)
{
	bndl__buffer text = bndl__buffer_new(arena);
	bool is_provider = blueprint->type == BNDL_TYPE_PROVIDER;

	bndl__put_format(&text, "# %s\n\n", blueprint->id);
	put_paragraph(&text, blueprint->description);
	if (is_provider)
		bndl__put_format(
			&text,
			"This provider writes the files that %s does. Give it aliases and\n"
			"capabilities under `providerConfig` in `manifest.json`.\n\n",
			blueprint->extends);
	else
		bndl__put_format(
			&text,
			"Artifacts go in `skills/<name>/SKILL.md`, `rules/`, `agents/` and `commands/`%s.\n"
			"Edit them here, not where they are deployed.\n\n",
			blueprint->type == BNDL_TYPE_PLUGIN ? ",\nall below `" PAYLOAD "`" : "");
	bndl__put_format(&text,
			 "- Check it: `bundlectl validate`\n- %s%s`\n"
			 "- Share it: `bundlectl promote %s --to corpus PATH`\n",
			 is_provider ? "Deploy to it: `bundlectl use --provider " :
				       "Deploy it: `bundlectl use ",
			 blueprint->id, blueprint->id);
	return bndl__buffer_keep(&text);
}

bndl__list bndl__scaffold(bndl__arena *arena, const bndl__blueprint *blueprint)
{
	const struct starter *starter = &starters[blueprint->starter];
	bool is_plugin = blueprint->type == BNDL_TYPE_PLUGIN;
	bndl__list files = { 0 };

	bndl__pair_add(arena, &files, BNDL__MANIFEST_NAME,
		       manifest_text(arena, blueprint, blueprint->type));
	bndl__pair_add(arena, &files, "README.md", readme_text(arena, blueprint));
	if (is_plugin)
		bndl__pair_add(arena, &files, PAYLOAD BNDL__MANIFEST_NAME,
			       manifest_text(arena, blueprint, BNDL_TYPE_ADDON));
	if (blueprint->type == BNDL_TYPE_FRAMEWORK)
		bndl__pair_add(arena, &files, FRAMEWORK_SOURCES ".gitkeep", "");
	/* A framework's starter goes at the top too, as AIWG does not look in its src/. */
	if (starter->folder)
		bndl__pair_add(arena, &files,
			       bndl__format(arena, "%s%s/%s%s", is_plugin ? PAYLOAD : "",
					    starter->folder, starter_name(arena, blueprint),
					    starter->suffix),
			       starter_text(arena, blueprint));
	return files;
}
