/* Skills, and commands as skills. Their bytes never depend on the provider: several read one tree,
 * and some read both and pick either copy.
 */
#include "target/writer.h"

#include "base/path.h"
#include "base/str.h"

#define MANUAL_KEY "disable-model-invocation"
/* Where Codex looks for what the key says. */
#define POLICY_FILE "agents/openai.yaml"
#define MANUAL_POLICY "policy:\n  allow_implicit_invocation: false\n"

static bndl__recipe manual_skill(bndl__writer *writer, const bndl_artifact *command,
				 const char *name, const char *description)
{
	static const char *const replaced[] = { "name", "description", MANUAL_KEY, NULL };

	bndl__put(&writer->head, "---\n");
	bndl__put_yaml_string(&writer->head, "name", name);
	bndl__put_yaml_string(&writer->head, "description", description);
	bndl__put(&writer->head, MANUAL_KEY ": true\n");
	bndl__put_members(writer, command, replaced);
	bndl__put(&writer->head, "---\n");
	return bndl__head_and_body(writer, command);
}

static bndl__recipe skill_file(bndl__writer *writer, const bndl_artifact *artifact,
			       bndl__identity *identity)
{
	const bndl__output *made = bndl__list_at(&identity->outputs, 0);
	const char *description = artifact->description;

	if (made)
		return made->content;
	identity->shortened = bndl__utf16_length(description) > BNDL__MAX_SKILL_DESCRIPTION;
	if (identity->shortened)
		description = bndl__short_description(writer->scratch, artifact,
						      BNDL__MAX_SKILL_DESCRIPTION);
	if (artifact->kind == BNDL_KIND_COMMAND)
		return manual_skill(writer, artifact, identity->name, description);
	return bndl__as_written(writer, artifact, identity->name, description);
}

static void make_outputs(bndl__writer *writer, const bndl_artifact *artifact,
			 bndl__identity *identity)
{
	bndl__arena *arena = writer->arena;
	const char *folder =
		bndl__landing(writer->scratch, writer->provider, artifact->kind, artifact->name);
	bndl__output output = {
		.path = bndl__path_join(arena, folder, "SKILL.md"),
		.artifact = artifact,
		.source = artifact->file->path,
		.content = skill_file(writer, artifact, identity),
	};

	identity->outputs.count = 0;
	bndl__list_add(writer->scratch, &identity->outputs, bndl__emit(writer, &output));
	if (artifact->kind == BNDL_KIND_COMMAND) {
		output.path = bndl__path_join(arena, folder, POLICY_FILE);
		output.content = (bndl__recipe){ .text = MANUAL_POLICY };
		bndl__list_add(writer->scratch, &identity->outputs, bndl__emit(writer, &output));
	}
	BNDL__EACH (const bndl__support_file, support, &artifact->support) {
		output.path = bndl__path_join(arena, folder, support->path);
		output.source = support->file->path;
		output.content = (bndl__recipe){ .file = support->file };
		output.executable = support->file->stamp.mode & S_IXUSR;
		bndl__list_add(writer->scratch, &identity->outputs, bndl__emit(writer, &output));
	}
}

static void lose_as_command(bndl__writer *writer, const bndl_artifact *command)
{
	static const char *const handled[] = { MANUAL_KEY, NULL };
	const char *const *keys = writer->provider->places[BNDL_KIND_COMMAND].keys;

	bndl__lose(writer, command,
		   keys && bndl__index_of(keys, MANUAL_KEY) >= 0 ?
			   "deployed as a skill that only the user starts" :
			   "deployed as a skill, which the model may start too");
	bndl__lose_keys(writer, command, handled);
}

void bndl__render_skill(bndl__writer *writer, const bndl_artifact *artifact)
{
	const bndl__kind_place *place = &writer->provider->places[artifact->kind];
	const char *declared = bndl__yaml_text(&artifact->frontmatter.root, "name");
	bndl__identity *identity = bndl__identity_of(writer, artifact);

	if (!identity)
		return;
	if (bndl__equal(identity->tree, place->folder))
		bndl__list_extend(writer->arena, &writer->rendering->outputs, &identity->outputs);
	else
		make_outputs(writer, artifact, identity);
	identity->tree = place->folder;

	if (identity->shortened)
		bndl__lose(writer, artifact, "the description is shortened");
	if (artifact->kind == BNDL_KIND_SKILL && declared && !bndl__equal(declared, identity->name))
		bndl__lose(writer, artifact, "renamed, as the name is taken or would not load");
	if (place->layout == BNDL__AS_WRITTEN)
		return;
	if (artifact->kind == BNDL_KIND_COMMAND)
		lose_as_command(writer, artifact);
	else
		bndl__lose_keys(writer, artifact, NULL);
	bndl__lose_body(writer, artifact);
}
