/* What artifacts are called. Providers know an agent or a skill by the name in its frontmatter, so
 * of two with one name, the second would displace the first.
 */
#include "render/writer.h"

#include "base/path.h"
#include "base/str.h"

#include <string.h>

#define SLUG_CHARACTERS "abcdefghijklmnopqrstuvwxyz0123456789-_"

static bool is_slug(const char *name)
{
	return !name[strspn(name, SLUG_CHARACTERS)];
}

const char *bndl__declared_name(bndl__arena *arena, const bndl_artifact *artifact)
{
	const char *name = bndl__yaml_text(&artifact->frontmatter.root, "name");
	const char *prefix = artifact->bundle->prefix;

	return name && prefix ? bndl__concat(arena, prefix, name, "") : name;
}

/* The name that the artifact declares, if every reader takes it. */
static const char *usable_name(bndl__arena *arena, const bndl_artifact *artifact)
{
	const char *name = bndl__declared_name(arena, artifact);

	if (!name || bndl__has_control(name))
		return NULL;
	if (artifact->kind == BNDL_KIND_AGENT)
		return name;
	if (strlen(name) > BNDL__MAX_SKILL_NAME || !bndl__is_alnum(*name) ||
	    name[strspn(name, SLUG_CHARACTERS "ABCDEFGHIJKLMNOPQRSTUVWXYZ.: ")])
		return NULL;
	return name;
}

/* Gives the artifact that name, unless another has it. */
static bool claim(bndl__writer *writer, const bndl_artifact *artifact, const char *name)
{
	bndl__arena *scratch = writer->scratch;
	const bndl__deployed_name deployed = { name, is_slug(name) ?
							     name :
							     bndl__safe_slug(scratch, name) };

	if (bndl__map_claim(scratch, &writer->taken[artifact->kind], deployed.slug, artifact))
		return false;
	bndl__map_put(scratch, &writer->names[artifact->kind], artifact->name,
		      bndl__clone(scratch, &deployed, sizeof(deployed)));
	return true;
}

/* Names are given out in rounds: first declared names that agree with the file's name, then other
 * declared names, and last the names of files. */
typedef enum claim_round { AGREED, DECLARED, FROM_FILE, ROUNDS } claim_round;

static void try_name(bndl__writer *writer, const bndl_artifact *artifact, claim_round round)
{
	bndl__arena *scratch = writer->scratch;
	const char *name = round == FROM_FILE ? bndl__safe_slug(scratch, artifact->name) :
						usable_name(scratch, artifact);

	if (!name || (round == AGREED && !bndl__equal(name, bndl__path_name(artifact->name))))
		return;
	if (claim(writer, artifact, name) || round != FROM_FILE)
		return;
	for (size_t number = 2; !scratch->failed; number++) {
		const char *numbered = bndl__format(scratch, "%s-%zu", artifact->name, number);

		if (claim(writer, artifact, bndl__safe_slug(scratch, numbered)))
			return;
	}
}

/* Goes over the whole bundle, so that no name depends on what else is deployed. */
static void name_agents_and_skills(bndl__writer *writer, const bndl_bundle *bundle)
{
	writer->named_bundle = bundle;
	for (claim_round round = AGREED; round < ROUNDS; round++)
		BNDL__EACH (const bndl_artifact, artifact, &bundle->artifacts)
			if ((artifact->kind == BNDL_KIND_AGENT ||
			     artifact->kind == BNDL_KIND_SKILL) &&
			    !bndl__map_get(&writer->names[artifact->kind], artifact->name))
				try_name(writer, artifact, round);
}

/* Names the skills that rules can become. Each takes a folder and a name that no skill, command or
 * other rule of the bundle has, and its ending keeps it apart from those of other bundles. */
static void name_rule_skills(bndl__writer *writer, const bndl_bundle *bundle)
{
	bndl__arena *scratch = writer->scratch;
	bndl__map *taken = &writer->taken[BNDL_KIND_RULE];

	/* Commands and skills come before rules. */
	BNDL__EACH (const bndl_artifact, artifact, &bundle->artifacts) {
		if (artifact->kind == BNDL_KIND_COMMAND || artifact->kind == BNDL_KIND_SKILL)
			bndl__map_put(scratch, taken, bndl__safe_slug(scratch, artifact->name),
				      artifact);
		if (artifact->kind != BNDL_KIND_RULE)
			continue;

		const char *name = bndl__concat(scratch, artifact->name, "-rule", "");

		for (size_t number = 2; !scratch->failed; number++) {
			const char *slug = bndl__safe_slug(scratch, name);

			if (!bndl__map_get(&writer->taken[BNDL_KIND_SKILL], slug) &&
			    claim(writer, artifact, slug))
				break;
			name = bndl__format(scratch, "%s-rule-%zu", artifact->name, number);
		}
	}
}

bndl__deployed_name *bndl__deployed_name_of(bndl__writer *writer, const bndl_artifact *artifact)
{
	bndl__map *names = &writer->names[artifact->kind];

	if (!writer->named_bundle)
		name_agents_and_skills(writer, artifact->bundle);
	if (artifact->kind == BNDL_KIND_RULE && !names->count)
		name_rule_skills(writer, artifact->bundle);
	if (artifact->kind == BNDL_KIND_COMMAND && !bndl__map_get(names, artifact->name)) {
		bndl__arena *scratch = writer->scratch;
		const char *name = bndl__safe_slug(scratch, artifact->name);

		if (bndl__map_get(&writer->taken[BNDL_KIND_SKILL], name))
			name = bndl__safe_slug(scratch,
					       bndl__concat(scratch, name, "-command", ""));
		bndl__map_put(scratch, names, artifact->name,
			      bndl__clone(scratch, &(bndl__deployed_name){ name, name },
					  sizeof(bndl__deployed_name)));
	}
	return bndl__map_get(names, artifact->name);
}

const char *bndl__unreserved_name(bndl__writer *writer, const bndl_artifact *artifact,
				  const char *name)
{
	bndl__arena *scratch = writer->scratch;
	const char *const *reserved = writer->provider->kinds[artifact->kind].reserved_names;
	bool is_agent = artifact->kind == BNDL_KIND_AGENT;

	if (!reserved || bndl__index_of(reserved, is_agent ? name : bndl__lower(scratch, name)) < 0)
		return name;
	bndl__lose(writer, artifact,
		   is_agent ? "named after its bundle, as a built-in agent has its name" :
			      "named after its bundle, as a built-in command has its name");
	return bndl__concat(scratch, bndl__safe_slug(scratch, artifact->owner->id), "-", name);
}
