/* What a provider cannot take of an artifact's frontmatter and body. */
#include "render/writer.h"

#include "base/str.h"

#define AGENTS (1U << BNDL_KIND_AGENT)
#define PROMPTS (1U << BNDL_KIND_COMMAND | 1U << BNDL_KIND_SKILL)
#define ANY (AGENTS | PROMPTS)

/* The keys that Claude Code acts on, and those with which other providers limit tools. */
static const struct key {
	const char *name;
	const char *dropped;
	const char *ignored;
	unsigned restricts; /* the kinds in which it is a limit */
	unsigned foreign;   /* those of them in which Claude Code does not act on it */
	const char *usual;  /* the value that means the same as no key */
} keys[] = {
#define KEY(name) name, name " is dropped", name " has no effect"
	{ KEY("allowed-tools"), ANY },
	{ KEY("disallowed-tools"), ANY },
	{ KEY("tools"), ANY, PROMPTS },
	{ KEY("disallowedTools"), ANY, PROMPTS },
	{ KEY("permissionMode"), ANY, PROMPTS, "default" },
	{ KEY("permission"), ANY, ANY },
	{ KEY("permissions"), ANY, ANY },
	{ KEY("readonly"), ANY, ANY, "false" },
	{ KEY("sandbox_mode"), ANY, ANY, "danger-full-access" },
	{ KEY("approval_policy"), ANY, ANY, "never" },
	{ KEY("agents"), AGENTS, AGENTS },
	{ KEY("agent"), PROMPTS, .usual = "agent" },
	{ KEY("mode"), 1U << BNDL_KIND_COMMAND, 1U << BNDL_KIND_COMMAND, "agent" },
	{ KEY("hooks"), ANY },
	{ KEY("isolation"), AGENTS },
	{ KEY("maxTurns"), AGENTS },
	{ KEY("mcpServers"), AGENTS },
	{ KEY("paths"), PROMPTS },
	{ KEY("model"), .usual = "inherit" },
	{ KEY("disable-model-invocation"), .usual = "false" },
	{ KEY("user-invocable"), .usual = "true" },
	{ KEY("argument-hint") },
	{ KEY("arguments") },
	{ KEY("background") },
	{ KEY("color") },
	{ KEY("context") },
	{ KEY("effort") },
	{ KEY("memory") },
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

/* Whether the member is read into the artifact's restrictions, which report their own losses. */
static bool is_translated(const bndl_artifact *artifact, const bndl__yaml *member)
{
	return bndl__sets_limit(artifact, member) ||
	       (artifact->kind == BNDL_KIND_AGENT && bndl__sets_tool_access(member));
}

/* Whether the member is a limit that Claude Code does not act on. It has two keys that others use
 * as limits too: an agent counts only for a fork, and servers are only ever added. */
static bool is_foreign(const bndl_artifact *artifact, const bndl__yaml *member,
		       const struct key *key)
{
	unsigned kind = 1U << artifact->kind;

	if (!(key->restricts & kind))
		return false;
	if (bndl__equal(key->name, "agent"))
		return !bndl__yaml_get(&artifact->frontmatter.root, "context");
	if (bndl__equal(key->name, "mcpServers"))
		return member->type == BNDL__YAML_LIST && !member->children.count;
	return key->foreign & kind;
}

void bndl__lose_keys(bndl__writer *writer, const bndl_artifact *artifact,
		     const char *const *handled)
{
	static const char *const ours[] = { "name",        "description", "id", "safety-critical",
					    BNDL__OUR_KEY, NULL };
	const bndl__kind_spec *spec = &writer->provider->kinds[artifact->kind];
	bool is_claude = spec->layout == BNDL__AS_WRITTEN;
	bool kept = is_claude || spec->layout == BNDL__AS_SKILL;
	bool others = false;

	BNDL__EACH (const bndl__yaml, member, &artifact->frontmatter.root.children) {
		if (member->type == BNDL__YAML_NULL || is_among(ours, member->key) ||
		    is_among(handled, member->key) || is_among(spec->keys, member->key) ||
		    is_translated(artifact, member))
			continue;

		const struct key *key = find_key(member->key);

		others = others || !key;
		if (!key || (key->usual && bndl__equal_nocase(key->usual, member->text)) ||
		    (is_claude && !is_foreign(artifact, member, key)))
			continue;
		(key->restricts & 1U << artifact->kind ? bndl__weaken : bndl__lose)(
			writer, artifact, kept ? key->ignored : key->dropped);
	}
	if (others && !kept)
		bndl__lose(writer, artifact, "keys that the provider does not know are dropped");
}

void bndl__lose_body(bndl__writer *writer, const bndl_artifact *artifact)
{
	const bndl__kind_spec *spec = &writer->provider->kinds[artifact->kind];
	bool takes_arguments =
		artifact->kind == BNDL_KIND_COMMAND || artifact->kind == BNDL_KIND_SKILL;
	unsigned traits = takes_arguments ? artifact->body_traits : 0;

	if (spec->body_limit && artifact->body_length > spec->body_limit)
		bndl__lose(writer, artifact,
			   "the text is longer than the provider is sure to read");
	if ((traits & BNDL__BODY_SHELL) && !spec->runs_shell)
		bndl__lose(writer, artifact, "!`command` is not run, and stays text");
	else if (traits & BNDL__BODY_SHELL_BLOCK)
		bndl__lose(writer, artifact, "a ```! block is not run, and stays text");
	if ((traits & BNDL__BODY_ARGUMENTS) && spec->placeholders == BNDL__NO_PLACEHOLDERS)
		bndl__lose(writer, artifact, "$ARGUMENTS is not filled in");
	if ((traits & BNDL__BODY_ESCAPED_NUMBER) && spec->placeholders == BNDL__COUNTED_FROM_ONE)
		bndl__lose(writer, artifact, "a backslash does not keep $1 from being filled in");
	if (!(traits & BNDL__BODY_POSITIONAL) || spec->placeholders == BNDL__COUNTED_FROM_ZERO)
		return;
	bndl__lose(writer, artifact,
		   spec->placeholders == BNDL__COUNTED_FROM_ONE ?
			   "numbered arguments are renumbered, $0 as $1" :
			   "numbered arguments are not filled in");
}
