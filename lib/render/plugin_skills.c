#include "render/plugin_skills.h"

#include "base/name.h"
#include "base/str.h"
#include "render/plugin_manifest.h"

#include <string.h>

enum { LONGEST_REFERENCE = 2 * BNDL__MAX_SKILL_NAME };

/* What the client acts on in a skill, besides its name and description. */
static const char *const skill_keys[] = {
	"when_to_use",
	"argument-hint",
	"arguments",
	"disable-model-invocation",
	"user-invocable",
	"allowed-tools",
	"disallowed-tools",
	"model",
	"effort",
	"context",
	"agent",
	"background",
	"hooks",
	"paths",
	"shell",
	"metadata",
	"license",
	"compatibility",
	NULL,
};

static const char *word_end(const char *at, const char *end)
{
	while (at < end && (bndl__is_alnum(*at) || *at == '-' || *at == '_'))
		at++;
	return at;
}

/* Puts the body with each "P:stem" that is a key of `skills` as that skill's name. */
static void rename_references(bndl__buffer *out, const char *body, size_t length,
			      const void *skills)
{
	const char *end = body + length;
	char reference[LONGEST_REFERENCE + 1];

	for (const char *at = body; at < end; at++) {
		const char *start = at;

		at = word_end(start, end);
		if (at == end)
			break;
		if (at == start || *at != ':')
			continue;

		const char *past = word_end(at + 1, end);
		size_t size = past - start <= LONGEST_REFERENCE ? (size_t)(past - start) : 0;

		memcpy(reference, start, size);
		reference[size] = '\0';

		const char *name = bndl__map_get(skills, reference);

		if (name) {
			bndl__put_bytes(out, body, (size_t)(start - body));
			bndl__put(out, name);
			body = past;
			at = past - 1;
		}
	}
	bndl__put_bytes(out, body, (size_t)(end - body));
}

static void put_keys(bndl__writer *writer, const bndl_artifact *command)
{
	const bndl__yaml *root = &command->frontmatter.root;
	bool drops = false;

	BNDL__EACH (const bndl__yaml, member, &root->children) {
		bool is_extreme =
			bndl__equal(member->text, "max") || bndl__equal(member->text, "xhigh");

		if (bndl__equal(member->key, "argument-hint") && bndl__equal(member->text, ""))
			continue;
		if (bndl__equal(member->key, "effort") && is_extreme) {
			/* The model's API can refuse these when thinking is off. */
			bndl__put_yaml_string(&writer->head, "effort", "high");
			bndl__lose(writer, command, "its skill's effort is lowered to high");
		} else if (bndl__index_of(skill_keys, member->key) >= 0) {
			bndl__put_member(writer, root, member);
		} else if (!bndl__equal(member->key, "name") &&
			   !bndl__equal(member->key, "description")) {
			drops = true;
		}
	}
	if (drops)
		bndl__lose(writer, command, "its skill omits keys that Claude Code does not read");
}

static void emit_skill(bndl__writer *writer, const bndl_artifact *command, const char *name,
		       const bndl__map *references, bool in_place)
{
	bool is_long = bndl__utf16_length(command->description) > BNDL__MAX_SKILL_DESCRIPTION;

	if (is_long)
		bndl__lose(writer, command, "its skill's description is shortened");
	bndl__put(&writer->head, "---\n");
	bndl__put_yaml_string(&writer->head, "name", name);
	bndl__put_yaml_string(&writer->head, "description",
			      is_long ? bndl__short_description(writer->scratch, command,
								BNDL__MAX_SKILL_DESCRIPTION) :
					command->description);
	put_keys(writer, command);
	bndl__put(&writer->head, "---\n\n");

	bndl__output output = {
		.path = bndl__concat(writer->arena, "skills/", name, "/SKILL.md"),
		.artifact = command,
		.source = command->file->path,
		.content = bndl__head_and_body(writer, command),
	};

	output.content.filter = rename_references;
	output.content.filter_data = references;
	/* In place the commands cannot be rewritten, and their skills keep the same references. */
	if (in_place)
		bndl__list_add_copy(writer->arena, &writer->rendering->outputs, &output,
				    sizeof(output));
	else
		bndl__emit(writer, &output);
}

/* How bodies refer to a command: with colons for its folders, or else after the plugin's name. */
static const char *reference_to(bndl__arena *arena, const bndl_artifact *command)
{
	bndl__list parts = bndl__split(arena, command->name, "/");

	if (parts.count > 1)
		return bndl__join(arena, &parts, ":");
	return bndl__concat(arena, bndl__plugin_name(arena, command->bundle), ":", command->name);
}

/* Whether another generator may have made the skill of that name: a generated one has one file. */
static bool may_be_generated(const bndl_artifact *artifact, const char *name)
{
	return artifact->kind == BNDL_KIND_SKILL && !artifact->support.count &&
	       bndl__equal(artifact->name, name);
}

bool bndl__render_command_skills(bndl__writer *writer, bool in_place)
{
	const bndl__list *artifacts = &writer->rendering->artifacts;
	bndl__map *references = bndl__alloc(writer->arena, sizeof(*references));
	bndl__map taken = { 0 };

	BNDL__EACH (const bndl_artifact, skill, artifacts)
		if (skill->kind == BNDL_KIND_SKILL)
			bndl__map_put(writer->scratch, &taken,
				      bndl__name_key(writer->scratch, skill->name), skill);
	BNDL__EACH (const bndl_artifact, command, artifacts) {
		if (command->kind != BNDL_KIND_COMMAND || !references)
			continue;

		const char *reference = reference_to(writer->arena, command);
		const char *name = bndl__slug(writer->arena, reference);

		if (!*name || strlen(name) > BNDL__MAX_SKILL_NAME) {
			bndl__lose(writer, command, "no skill is made, as its name would not load");
			continue;
		}

		const bndl_artifact *earlier = bndl__map_get(&taken, name);

		if (earlier && !(in_place && may_be_generated(earlier, name)))
			bndl__lose(writer, command, "no skill is made, as its name is taken");
		else
			emit_skill(writer, command, name, references, in_place);
		bndl__map_put(writer->scratch, &taken, name, command);
		if (!earlier || earlier->kind == BNDL_KIND_SKILL)
			bndl__map_put(writer->arena, references, reference, name);
	}
	return references && references->count;
}
