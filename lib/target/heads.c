/* The frontmatter of outputs, and what of the source's is lost. */
#include "target/writer.h"

#include "base/str.h"

#include <string.h>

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
	const bndl__place *place = &writer->provider->places[artifact->kind];
	bool kept = place->layout == BNDL__AS_SKILL;
	bool others = false;

	BNDL__EACH (const bndl__yaml, member, &artifact->frontmatter.root.children) {
		if (member->type == BNDL__YAML_NULL || is_among(ours, member->key) ||
		    is_among(handled, member->key) || is_among(place->keys, member->key))
			continue;

		const struct key *key = find_key(member->key);

		if (!key)
			others = true;
		else if (key->restricts && !(key->usual && bndl__equal(key->usual, member->text)))
			bndl__weaken(writer, artifact, kept ? key->ignored : key->dropped);
		else if (!key->usual || !bndl__equal(key->usual, member->text))
			bndl__lose(writer, artifact, kept ? key->ignored : key->dropped);
	}
	if (others && !kept)
		bndl__lose(writer, artifact, "keys that the provider does not know are dropped");
}

void bndl__lose_body(bndl__writer *writer, const bndl_artifact *artifact)
{
	const bndl__place *place = &writer->provider->places[artifact->kind];
	bool takes_arguments =
		artifact->kind == BNDL_KIND_COMMAND || artifact->kind == BNDL_KIND_SKILL;
	unsigned traits = takes_arguments ? artifact->body_traits : 0;

	if (place->body_limit && artifact->body_length > place->body_limit)
		bndl__lose(writer, artifact,
			   "the text is longer than the provider is sure to read");
	if ((traits & BNDL__BODY_ARGUMENTS) && place->placeholders == BNDL__NO_PLACEHOLDERS)
		bndl__lose(writer, artifact, "$ARGUMENTS is not filled in");
	if (!(traits & BNDL__BODY_POSITIONAL) || place->placeholders == BNDL__COUNTED_FROM_ZERO)
		return;
	bndl__lose(writer, artifact,
		   place->placeholders == BNDL__COUNTED_FROM_ONE ?
			   "numbered arguments are renumbered, $0 as $1" :
			   "numbered arguments are not filled in");
}

/* `argument-hint: [file]` is a list to YAML, and Copilot then refuses the whole skill. */
static bool is_misread_hint(const bndl__yaml *member)
{
	return member && member->type != BNDL__YAML_STRING &&
	       bndl__equal(member->key, "argument-hint");
}

/* The text that the author of a hint wrote, as near as its parsed form tells. */
static const char *hint_text(bndl__arena *arena, const bndl__yaml *hint)
{
	bool is_list = hint->type == BNDL__YAML_LIST;
	bndl__list words = { 0 };

	if (!is_list && hint->type != BNDL__YAML_MAP)
		return hint->text;
	BNDL__EACH (const bndl__yaml, child, &hint->children) {
		const bndl__yaml *word = child->children.count ? child->children.items[0] : child;

		bndl__list_add(arena, &words,
			       word->key && word->text ?
				       bndl__concat(arena, word->key, ": ", word->text) :
			       word->key ? word->key :
					   word->text);
	}
	return bndl__concat(arena, is_list ? "[" : "{", bndl__join(arena, &words, ", "),
			    is_list ? "]" : "}");
}

void bndl__put_member(bndl__writer *writer, const bndl__yaml *member)
{
	if (is_misread_hint(member))
		bndl__put_yaml_string(&writer->head, member->key,
				      hint_text(writer->scratch, member));
	else if (member)
		bndl__put_yaml_member(&writer->head, member);
}

void bndl__put_members(bndl__writer *writer, const bndl_artifact *artifact,
		       const char *const *except)
{
	BNDL__EACH (const bndl__yaml, member, &artifact->frontmatter.root.children)
		if (!is_among(except, member->key))
			bndl__put_member(writer, member);
}

static bool says(const bndl__yaml *root, const char *key, const char *wanted)
{
	const bndl__yaml *member = wanted ? bndl__yaml_get(root, key) : NULL;

	return !wanted ||
	       (member && member->type == BNDL__YAML_STRING && bndl__equal(member->text, wanted));
}

bndl__recipe bndl__as_written(bndl__writer *writer, const bndl_artifact *artifact, const char *name,
			      const char *description)
{
	const bndl__frontmatter *source = &artifact->frontmatter;
	const char *except[3] = { NULL };
	size_t count = 0;

	if (source->state != BNDL__FRONTMATTER_REPAIRED && says(&source->root, "name", name) &&
	    says(&source->root, "description", description) &&
	    !is_misread_hint(bndl__yaml_get(&source->root, "argument-hint")))
		return (bndl__recipe){ .file = artifact->file,
				       .offset = source->has_bom ? sizeof("\xef\xbb\xbf") - 1 : 0 };
	if (name)
		except[count++] = "name";
	if (description)
		except[count] = "description";
	bndl__put(&writer->head, "---\n");
	bndl__put_yaml_string(&writer->head, "name", name);
	bndl__put_yaml_string(&writer->head, "description", description);
	bndl__put_members(writer, artifact, except);
	bndl__put(&writer->head, "---\n");
	return bndl__head_and_body(writer, artifact);
}

const char *bndl__short_description(bndl__arena *arena, const bndl_artifact *artifact, size_t limit)
{
	bndl__list lines = bndl__split(arena, artifact->description, "\r\n");
	const char *text = lines.count == 1 ? lines.items[0] : bndl__join(arena, &lines, " ");

	if (!limit || bndl__utf16_length(text) <= limit)
		return text;
	return bndl__concat(arena,
			    bndl__copy_bytes(arena, text, bndl__utf16_prefix(text, limit - 3)),
			    "...", "");
}

static void add_words(bndl__arena *arena, bndl__list *words, const char *text,
		      const char *separators)
{
	while (text && *text) {
		size_t length = 0;

		for (size_t depth = 0; text[length] && (depth || !strchr(separators, text[length]));
		     length++) {
			if (strchr("({", text[length]))
				depth++;
			else if (depth && strchr(")}", text[length]))
				depth--;
		}

		const char *word = bndl__trim(arena, bndl__copy_bytes(arena, text, length));

		if (*word)
			bndl__list_add(arena, words, word);
		text += length + (text[length] != '\0');
	}
}

bndl__list bndl__words_of(bndl__arena *arena, const bndl__yaml *value, const char *separators)
{
	bndl__list words = { 0 };

	if (!value)
		return words;
	add_words(arena, &words, value->text, separators);
	BNDL__EACH (const bndl__yaml, child, &value->children) {
		if (!child->key)
			add_words(arena, &words, child->text, separators);
		else if (bndl__equal_nocase(child->text, "true"))
			add_words(arena, &words, child->key, separators);
	}
	return words;
}
