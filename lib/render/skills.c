/* Skills, and commands and rules as skills. Their bytes never depend on the provider: several read
 * one folder of skills, and some read both folders and pick either copy.
 */
#include "render/writer.h"

#include "base/path.h"
#include "base/str.h"
#include "model/skill_policy.h"
#include "render/inert.h"
#include "render/scope.h"

#define MANUAL_KEY "disable-model-invocation"

/* The SKILL.md of a command or a rule. */
static bndl__recipe made_skill(bndl__writer *writer, const bndl_artifact *artifact,
			       const bndl__deployed_name *deployed, const char *description)
{
	static const char *const replaced[] = { "name", "description", MANUAL_KEY, NULL };

	bndl__put(&writer->head, "---\n");
	bndl__put_yaml_string(&writer->head, "name", deployed->name);
	bndl__put_yaml_string(&writer->head, "description", description);
	bndl__put(&writer->head, deployed->manual ? MANUAL_KEY ": true\n" : "");
	if (artifact->kind == BNDL_KIND_COMMAND)
		bndl__put_members(writer, artifact, replaced);
	bndl__put(&writer->head, "---\n");

	bndl__recipe recipe = bndl__head_and_body(writer, artifact);

	if (artifact->kind == BNDL_KIND_RULE && (artifact->body_traits & BNDL__BODY_SHELL))
		recipe.filter = bndl__put_without_shell;
	return recipe;
}

static bndl__recipe skill_file(bndl__writer *writer, const bndl_artifact *artifact,
			       bndl__deployed_name *deployed, const bndl__limits *limits)
{
	const bndl__output *made = bndl__list_at(&deployed->outputs, 0);
	const char *description = artifact->description;

	if (made)
		return made->content;
	deployed->shortened = bndl__utf16_length(description) > BNDL__MAX_SKILL_DESCRIPTION;
	if (deployed->shortened)
		description = bndl__short_description(writer->scratch, artifact,
						      BNDL__MAX_SKILL_DESCRIPTION);
	if (artifact->kind != BNDL_KIND_SKILL)
		return made_skill(writer, artifact, deployed, description);

	const bndl_artifact limited = bndl__copy_for_claude(writer, artifact, limits);

	return bndl__as_written(writer, &limited, deployed->name, description);
}

static const char *folder_of(bndl__writer *writer, const bndl_artifact *artifact,
			     const bndl__deployed_name *deployed)
{
	if (artifact->kind == BNDL_KIND_RULE)
		return bndl__artifact_destination(writer->scratch, writer->provider,
						  BNDL_KIND_SKILL, deployed->name);
	return bndl__artifact_destination(writer->scratch, writer->provider, artifact->kind,
					  artifact->name);
}

static void make_outputs(bndl__writer *writer, const bndl_artifact *artifact,
			 bndl__deployed_name *deployed, const bndl__limits *limits)
{
	bndl__arena *arena = writer->arena;
	const char *folder = folder_of(writer, artifact, deployed);
	bool needs_policy = deployed->manual &&
			    writer->provider->kinds[BNDL_KIND_SKILL].layout == BNDL__AS_SKILL;
	bndl__output output = {
		.path = bndl__path_join(arena, folder, "SKILL.md"),
		.artifact = artifact,
		.source = artifact->file->path,
		.content = skill_file(writer, artifact, deployed, limits),
	};

	deployed->outputs.count = 0;
	bndl__list_add(writer->scratch, &deployed->outputs, bndl__emit(writer, &output));
	BNDL__EACH (const bndl__support_file, support, &artifact->support) {
		output.path = bndl__path_join(arena, folder, support->path);
		output.source = support->file->path;
		output.content = (bndl__recipe){ .file = support->file };
		output.executable = bndl__is_executable(&support->file->stat);
		if (deployed->manual && bndl__equal_nocase(support->path, BNDL__POLICY_FILE)) {
			output.path = bndl__path_join(arena, folder, BNDL__POLICY_FILE);
			output.content = bndl__manual_policy(support->file);
			needs_policy = false;
		}
		bndl__list_add(writer->scratch, &deployed->outputs, bndl__emit(writer, &output));
	}
	if (!needs_policy)
		return;
	output = (bndl__output){ .path = bndl__path_join(arena, folder, BNDL__POLICY_FILE),
				 .artifact = artifact,
				 .source = artifact->file->path,
				 .content = bndl__manual_policy(NULL) };
	bndl__list_add(writer->scratch, &deployed->outputs, bndl__emit(writer, &output));
}

/* Deploys the artifact as a skill, and returns its name; or NULL if it is withheld. */
static const bndl__deployed_name *emit_skill(bndl__writer *writer, const bndl_artifact *artifact,
					     const bndl__limits *limits)
{
	bndl_kind as = artifact->kind == BNDL_KIND_RULE ? BNDL_KIND_SKILL : artifact->kind;
	const char *skills = writer->provider->kinds[as].folder;
	bndl__deployed_name *deployed = bndl__deployed_name_of(writer, artifact);

	if (!deployed)
		return NULL;

	bndl__hide_manual_skill(writer, artifact, limits);
	if (!bndl__admit(writer, artifact, as, limits))
		return NULL;
	deployed->manual = limits->keys[BNDL__LIMIT_MANUAL] || as == BNDL_KIND_COMMAND;
	if (bndl__equal(deployed->folder, skills))
		bndl__list_extend(writer->arena, &writer->rendering->outputs, &deployed->outputs);
	else
		make_outputs(writer, artifact, deployed, limits);
	deployed->folder = skills;
	if (deployed->shortened)
		bndl__lose(writer, artifact, "the description is shortened");
	return deployed;
}

void bndl__render_skill(bndl__writer *writer, const bndl_artifact *artifact)
{
	const bndl__kind_spec *spec = &writer->provider->kinds[artifact->kind];
	const char *declared = bndl__declared_name(writer->scratch, artifact);
	const bndl__limits limits = bndl__limits_of(artifact);
	const bndl__deployed_name *deployed = emit_skill(writer, artifact, &limits);

	if (!deployed)
		return;
	if (artifact->kind == BNDL_KIND_COMMAND)
		bndl__lose(writer, artifact,
			   spec->limits[BNDL__LIMIT_MANUAL].key ?
				   "deployed as a skill that only the user starts" :
				   "deployed as a skill, which the model may start too");
	else if (declared && !bndl__equal(declared, deployed->name))
		bndl__lose(writer, artifact, "renamed, as the name is taken or would not load");
	bndl__lose_keys(writer, artifact, NULL);
	if (spec->layout != BNDL__AS_WRITTEN)
		bndl__lose_body(writer, artifact);
}

void bndl__render_rule_skill(bndl__writer *writer, const bndl_artifact *rule,
			     const bndl__scope *scope)
{
	const bndl__limits limits = bndl__limits_of_rule(scope);

	if (!emit_skill(writer, rule, &limits))
		return;
	bndl__lose(writer, rule,
		   scope->mode == BNDL__MANUAL ? "deployed as a skill that only the user starts" :
						 "deployed as a skill, to stay on request");
	if (rule->body_traits & BNDL__BODY_SHELL)
		bndl__lose(writer, rule, "!`command` gets a space, so that it stays text");

	const bndl__kind_spec *skills = &writer->provider->kinds[BNDL_KIND_SKILL];

	if ((rule->body_traits & (BNDL__BODY_ARGUMENTS | BNDL__BODY_POSITIONAL)) &&
	    (skills->layout == BNDL__AS_WRITTEN || skills->placeholders))
		bndl__lose(writer, rule, "$ARGUMENTS and $1 are placeholders in a skill");
}
