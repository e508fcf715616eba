/* What a place cannot take of an artifact's frontmatter and body. */
#include "target/writer.h"

#include "base/str.h"

/* The keys that Claude Code acts on. */
static const struct key {
	const char *name;
	const char *dropped;
	const char *ignored;
	bool restricts;
	const char *usual; /* the value that means the same as no key */
} keys[] = {
#define KEY(name) name, name " is dropped", name " has no effect"
	{ KEY("allowed-tools"), true },
	{ KEY("disallowed-tools"), true },
	{ KEY("tools"), true },
	{ KEY("disallowedTools"), true },
	{ KEY("permissionMode"), true, "default" },
	{ KEY("model"), false, "inherit" },
	{ KEY("disable-model-invocation"), false, "false" },
	{ KEY("user-invocable"), false, "true" },
	{ KEY("agent") },
	{ KEY("argument-hint") },
	{ KEY("arguments") },
	{ KEY("background") },
	{ KEY("color") },
	{ KEY("context") },
	{ KEY("effort") },
	{ KEY("hooks") },
	{ KEY("isolation") },
	{ KEY("maxTurns") },
	{ KEY("mcpServers") },
	{ KEY("memory") },
	{ KEY("paths") },
	{ KEY("shell") },
	{ KEY("skills") },
	{ KEY("when_to_use") },
#undef KEY
};

static const struct key *find_key(const char *name)
{
	for (size_t i = 0; i < BNDL__COUNT(keys); i++)
		if (bndl__equal(keys[i].name, name))
			return &keys[i];
	return NULL;
}

static bool is_among(const char *const *names, const char *name)
{
	return names && bndl__index_of(names, name) >= 0;
}

void bndl__lose_keys(bndl__writer *writer, const bndl_artifact *artifact,
		     const char *const *handled)
{
	static const char *const ours[] = { "name", "description", "id", "safety-critical", NULL };
	const bndl__kind_place *place = &writer->provider->places[artifact->kind];
	bool kept = place->layout == BNDL__AS_SKILL;
	bool others = false;

	BNDL__EACH (const bndl__yaml, member, &artifact->frontmatter.root.children) {
		if (member->type == BNDL__YAML_NULL || is_among(ours, member->key) ||
		    is_among(handled, member->key) || is_among(place->keys, member->key))
			continue;

		const struct key *key = find_key(member->key);

		others = others || !key;
		if (key && !(key->usual && bndl__equal_nocase(key->usual, member->text)))
			(key->restricts ? bndl__weaken : bndl__lose)(
				writer, artifact, kept ? key->ignored : key->dropped);
	}
	if (others && !kept)
		bndl__lose(writer, artifact, "keys that the provider does not know are dropped");
}

void bndl__lose_body(bndl__writer *writer, const bndl_artifact *artifact)
{
	const bndl__kind_place *place = &writer->provider->places[artifact->kind];
	bool takes_arguments =
		artifact->kind == BNDL_KIND_COMMAND || artifact->kind == BNDL_KIND_SKILL;
	unsigned traits = takes_arguments ? artifact->body_traits : 0;

	if (place->body_limit && artifact->body_length > place->body_limit)
		bndl__lose(writer, artifact,
			   "the text is longer than the provider is sure to read");
	if ((traits & BNDL__BODY_SHELL) && !place->runs_shell)
		bndl__lose(writer, artifact, "!`command` is not run, and stays text");
	if ((traits & BNDL__BODY_ARGUMENTS) && place->placeholders == BNDL__NO_PLACEHOLDERS)
		bndl__lose(writer, artifact, "$ARGUMENTS is not filled in");
	if (!(traits & BNDL__BODY_POSITIONAL) || place->placeholders == BNDL__COUNTED_FROM_ZERO)
		return;
	bndl__lose(writer, artifact,
		   place->placeholders == BNDL__COUNTED_FROM_ONE ?
			   "numbered arguments are renumbered, $0 as $1" :
			   "numbered arguments are not filled in");
}
