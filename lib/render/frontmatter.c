/* The frontmatter of outputs. */
#include "render/writer.h"

#include "base/str.h"
#include "format/yaml/edit.h"
#include "format/yaml/words.h"
#include "provider/reader.h"

#include <string.h>

static bool is_switch(const char *key)
{
	return bndl__equal(key, "disable-model-invocation") || bndl__equal(key, "user-invocable");
}

/* Copilot refuses a whole skill for a value of the wrong type, such as `argument-hint: [file]`,
 * which is a list to YAML. */
static bool is_mistyped(const bndl__yaml *member)
{
	if (bndl__equal(member->key, "argument-hint"))
		return member->type != BNDL__YAML_STRING;
	if (bndl__equal(member->key, "allowed-tools"))
		return member->type != BNDL__YAML_STRING && member->type != BNDL__YAML_LIST;
	return is_switch(member->key) &&
	       (member->type != BNDL__YAML_BOOLEAN || !strchr("tTfF", *member->text));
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

void bndl__put_member(bndl__writer *writer, const bndl__yaml *map, const bndl__yaml *member)
{
	bndl__buffer *head = &writer->head;

	if (!is_mistyped(member)) {
		bndl__put_yaml_member(head, member);
	} else if (member->type == BNDL__YAML_NULL) {
		return;
	} else if (is_switch(member->key)) {
		bndl__put_format(head, "%s: %s\n", member->key,
				 bndl__yaml_is_true(map, member->key) ? "true" : "false");
	} else if (bndl__equal(member->key, "allowed-tools")) {
		bndl__list tools = bndl__yaml_words(writer->scratch, member, ",");

		bndl__put_yaml_strings(head, member->key, &tools);
	} else {
		bndl__put_yaml_string(head, member->key, hint_text(writer->scratch, member));
	}
}

void bndl__put_members(bndl__writer *writer, const bndl_artifact *artifact,
		       const char *const *except)
{
	BNDL__EACH (const bndl__yaml, member, &artifact->frontmatter.root.children)
		if (bndl__index_of(except, member->key) < 0)
			bndl__put_member(writer, &artifact->frontmatter.root, member);
}

void bndl__put_kept_members(bndl__writer *writer, const bndl_artifact *artifact)
{
	const char *const *keys = writer->provider->kinds[artifact->kind].keys;

	BNDL__EACH (const bndl__yaml, member, &artifact->frontmatter.root.children)
		if (keys && bndl__index_of(keys, member->key) >= 0)
			bndl__put_member(writer, &artifact->frontmatter.root, member);
}

void bndl__set_member(bndl__arena *arena, bndl_artifact *copy, bndl__yaml member)
{
	bndl__yaml_set(arena, &copy->frontmatter.root, member);
	copy->frontmatter.state = BNDL__FRONTMATTER_REPAIRED;
}

static bool says(const bndl__yaml *root, const char *key, const char *wanted)
{
	const bndl__yaml *member = wanted ? bndl__yaml_get(root, key) : NULL;

	return !wanted ||
	       (member && member->type == BNDL__YAML_STRING && bndl__equal(member->text, wanted));
}

static bool loads_as_it_is(const bndl__frontmatter *source)
{
	BNDL__EACH (const bndl__yaml, member, &source->root.children)
		if (is_mistyped(member))
			return false;
	return source->state != BNDL__FRONTMATTER_REPAIRED;
}

bndl__recipe bndl__as_written(bndl__writer *writer, const bndl_artifact *artifact, const char *name,
			      const char *description)
{
	const bndl__frontmatter *source = &artifact->frontmatter;
	const char *except[3] = { NULL };
	size_t count = 0;

	if (loads_as_it_is(source) && says(&source->root, "name", name) &&
	    says(&source->root, "description", description))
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

/* The words of the text between single spaces, with a long dash for each run of three hyphens. */
static const char *on_one_line(bndl__arena *arena, const char *text)
{
	if (!bndl__has_control(text) && !strstr(text, "  ") && !strstr(text, "---"))
		return bndl__trim(arena, text);

	const bndl__list words = bndl__split(arena, text, " \t\r\n");
	bndl__buffer line = bndl__buffer_new(arena);
	const char *rest = bndl__join(arena, &words, " ");

	for (const char *fence; (fence = strstr(rest, "---")); rest = fence + strspn(fence, "-")) {
		bndl__put_bytes(&line, rest, (size_t)(fence - rest));
		bndl__put(&line, "\xe2\x80\x94");
	}
	bndl__put(&line, rest);
	return bndl__buffer_keep(&line);
}

/* A sentence, or a name such as code-reviewer: YAML takes neither for anything but a string. */
static bool is_plainly_text(const char *line)
{
	bool starts_as_number = *line >= '0' && *line <= '9';

	return bndl__is_alnum(*line) && strpbrk(line, starts_as_number ? " " : " -") &&
	       bndl__is_made_of(line, " ,.;'()/-");
}

/* Whether our own reader takes the line for that string too, so that an edit can be saved. */
static bool reads_back(bndl__arena *arena, const char *member, const char *key, const char *text)
{
	const char *file = bndl__concat(arena, "---\n", member, "---\n");
	bndl__frontmatter head =
		bndl__frontmatter_read(arena, file, strlen(file), BNDL__READ_LENIENTLY);

	bndl__read_bare_values(arena, file, &head);

	const bndl__yaml *value = bndl__yaml_get(&head.root, key);

	return value && value->type == BNDL__YAML_STRING && bndl__equal(value->text, text);
}

/* Cursor takes all that follows the colon as the value, and ends the frontmatter at any "---". */
void bndl__put_text_member(bndl__writer *writer, const bndl_artifact *artifact, const char *key,
			   const char *text)
{
	bndl__arena *scratch = writer->scratch;

	if (!writer->provider->kinds[artifact->kind].bare_values) {
		bndl__put_yaml_string(&writer->head, key, text);
		return;
	}

	const char *line = on_one_line(scratch, text);
	const char *member =
		bndl__concat(scratch, key, ": ", bndl__concat(scratch, line, "\n", ""));

	if (!bndl__equal(line, text))
		bndl__lose(writer, artifact,
			   bndl__concat(writer->arena, "the ", key,
					" is put on one line, without ---"));
	if (is_plainly_text(line) ||
	    (!bndl__has_control(line) && reads_back(scratch, member, key, line))) {
		bndl__put(&writer->head, member);
		return;
	}
	bndl__put_yaml_string(&writer->head, key, line);
	bndl__lose(writer, artifact,
		   bndl__concat(writer->arena, "the ", key, " is shown with quotes around it"));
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
