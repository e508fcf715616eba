#include "source/artifact.h"

#include "base/str.h"
#include "format/conflict.h"
#include "format/text_file.h"
#include "format/yaml/fixes.h"

#include <string.h>

enum { LONGEST_DESCRIPTION = 1024, WIDEST_CHARACTER = 4 };

typedef struct line {
	const char *start;
	size_t length; /* without white space at the end */
} line;

/* Takes the line at *rest, and moves *rest past it. */
static line next_line(const char **rest, const char *end)
{
	const char *stop = memchr(*rest, '\n', (size_t)(end - *rest));
	line taken = { *rest, (size_t)((stop ? stop : end) - *rest) };

	*rest = stop ? stop + 1 : end;
	while (taken.length && bndl__is_space(taken.start[taken.length - 1]))
		taken.length--;
	return taken;
}

static line without_leading(line text, const char *set)
{
	while (text.length && strchr(set, *text.start))
		text = (line){ text.start + 1, text.length - 1 };
	return text;
}

static bool opens_with(line text, const char *prefix)
{
	return text.length >= strlen(prefix) && memcmp(text.start, prefix, strlen(prefix)) == 0;
}

bool bndl__is_safety_key(const char *key, size_t length)
{
	const char *wanted = "safetycritical";

	for (size_t i = 0; i < length; i++) {
		if (*wanted && bndl__to_lower(key[i]) == *wanted)
			wanted++;
		else if (bndl__is_alnum(key[i]))
			return false;
	}
	return !*wanted;
}

/* The skills format wants extra keys under `metadata`, so the flag counts there too. */
static bool says_safety_critical(const bndl__yaml *map)
{
	BNDL__EACH (const bndl__yaml, member, &map->children) {
		if (!member->key)
			return false;
		if (bndl__is_safety_key(member->key, strlen(member->key)) ?
			    bndl__yaml_is_true(map, member->key) :
			    bndl__equal_nocase(member->key, "metadata") &&
				    says_safety_critical(member))
			return true;
	}
	return false;
}

static void choose_id(bndl_artifact *artifact, const char *id, const char *name)
{
	bool name_first = artifact->kind == BNDL_KIND_SKILL;

	if (name && (name_first || !id))
		artifact->id = name;
	else
		artifact->id = id ? id : artifact->name;
	if (id && name)
		artifact->declared_name = name_first ? id : name;
}

/* Whether the text opens with a spelling of false. */
static bool denies(line value)
{
	return value.length && (strchr("fFnN0", *value.start) || opens_with(value, "off") ||
				opens_with(value, "Off"));
}

/* Reads "key: value" lines where YAML has failed, erring on the side of protection. */
static void salvage(bndl__arena *arena, bndl_artifact *artifact, const char *text, size_t length)
{
	const char *id = NULL;
	const char *name = NULL;

	for (const char *rest = text; rest < text + length;) {
		line each = next_line(&rest, text + length);
		const char *colon = memchr(each.start, ':', each.length);

		if (!colon || *without_leading(each, " \t").start == '#')
			continue;

		size_t key = (size_t)(colon - each.start);
		line value = without_leading((line){ colon + 1, each.length - key - 1 }, " \t\"'");

		value.length -= value.length && strchr("\"'", value.start[value.length - 1]);
		if (bndl__is_safety_key(each.start, key))
			artifact->safety_critical |= !denies(value);
		else if (!id && value.length && opens_with(each, "id:"))
			id = bndl__copy_bytes(arena, value.start, value.length);
		else if (!name && value.length && opens_with(each, "name:"))
			name = bndl__copy_bytes(arena, value.start, value.length);
	}
	choose_id(artifact, id, name);
}

/* No tool reads a block below blank lines as frontmatter, but its author meant it to be. */
static void check_displaced(bndl_report *report, bndl_artifact *artifact, const char *display_path,
			    line body)
{
	line rest = without_leading(body, " \t\r\n");

	if (rest.length == body.length || !opens_with(rest, "---"))
		return;

	bndl__frontmatter meant = bndl__frontmatter_read(&report->arena, rest.start, rest.length,
							 BNDL__READ_LENIENTLY);

	if (!meant.root.children.count)
		return;

	bndl_diagnostic *warning =
		bndl__warn(report, "frontmatter-displaced", display_path,
			   "the frontmatter does not start the file, so it is read as text");

	warning->position = bndl__position_of(body.start, body.length - rest.length);
	warning->hint = "remove the blank lines and spaces before the first ---";
	if (meant.state == BNDL__FRONTMATTER_CLEAN) {
		size_t start = artifact->frontmatter.body_offset;

		warning->fix = (bndl__fix){ start, start + body.length - rest.length, "" };
	}
	artifact->safety_critical |= says_safety_critical(&meant.root);
}

/* A blank line, a heading, a rule, a table, or a tag or comment on a line of its own. */
static bool is_markup(line text)
{
	return !without_leading(text, "-=*_ ").length || strchr("#|", *text.start) ||
	       (*text.start == '<' && text.start[text.length - 1] == '>');
}

/* The first paragraph of prose on one line, or NULL. */
static const char *first_paragraph(bndl__arena *arena, const char *rest, const char *end)
{
	const size_t enough = (size_t)(LONGEST_DESCRIPTION + 1) * WIDEST_CHARACTER;
	bndl__buffer out = bndl__buffer_new(arena);
	bool in_code = false;

	while (rest < end && out.length < enough) {
		line text = without_leading(next_line(&rest, end), " \t>");
		bool is_fence = opens_with(text, "```") || opens_with(text, "~~~");

		in_code ^= is_fence;
		if (in_code || is_fence || is_markup(text)) {
			if (out.length)
				break;
			continue;
		}
		bndl__put(&out, out.length ? " " : "");
		bndl__put_bytes(&out, text.start, text.length < enough ? text.length : enough);
	}
	bndl__buffer_resize(&out, bndl__utf16_prefix(out.data, LONGEST_DESCRIPTION));

	const char *paragraph = bndl__buffer_keep(&out);

	return *paragraph ? paragraph : NULL;
}

static void report_frontmatter(bndl_report *report, const bndl__frontmatter *head,
			       const char *display_path, const char *text)
{
	bndl_diagnostic *finding;

	if (head->state == BNDL__FRONTMATTER_REPAIRED && !head->only_bare_globs)
		finding = bndl__warn(report, "frontmatter-repaired", display_path,
				     "the frontmatter had to be repaired: %s", head->problem);
	else if (head->state == BNDL__FRONTMATTER_BROKEN)
		finding = bndl__error(report, head->past_limit ? BNDL_LIMIT : BNDL_INVALID,
				      "frontmatter-broken", display_path,
				      "the frontmatter cannot be read: %s", head->problem);
	else
		return;
	finding->position = head->position;
	if (head->state == BNDL__FRONTMATTER_REPAIRED)
		bndl__fix_frontmatter(&report->arena, finding, head, text);
	finding->hint = head->past_limit ?
				"move the long text into the body" :
				"write each key once, as key: value, and quote values with : or #";
}

/* No provider finds frontmatter in a file whose lines end in CR alone. */
static bool check_line_ends(bndl_report *report, const char *display_path, const char *text,
			    size_t length)
{
	size_t bom = bndl__bom_length(text, length);
	const line start = { text + bom, length - bom };
	bool ends_in_return = opens_with(start, "---\r") && !opens_with(start, "---\r\n");

	if (ends_in_return)
		bndl__error(report, BNDL_INVALID, "frontmatter-broken", display_path,
			    "the frontmatter cannot be read: its lines end in CR alone")
			->hint = "save the file with LF or CRLF line ends";
	return !ends_in_return;
}

bool bndl__read_artifact_keys(bndl_artifact *artifact)
{
	const bndl__yaml *root = &artifact->frontmatter.root;

	choose_id(artifact, bndl__yaml_text(root, "id"), bndl__yaml_text(root, "name"));
	artifact->safety_critical |= says_safety_critical(root);
	artifact->description = bndl__yaml_text(root, "description");
	return artifact->description != NULL;
}

bool bndl__read_artifact_head(bndl_report *report, bndl_artifact *artifact,
			      const char *display_path, const char *text, size_t length)
{
	bndl__arena *arena = &report->arena;
	const bndl__frontmatter *head = &artifact->frontmatter;

	artifact->id = artifact->description = artifact->name;
	if (!bndl__check_no_nul(report, display_path, text, length) ||
	    !check_line_ends(report, display_path, text, length)) {
		artifact->safety_critical = true;
		return false;
	}
	artifact->frontmatter = bndl__frontmatter_read(arena, text, length, BNDL__READ_LENIENTLY);
	if (!bndl__check_merged(report, display_path, text, length)) {
		salvage(arena, artifact, text, length);
		return false;
	}
	report_frontmatter(report, head, display_path, text);
	if (head->state == BNDL__FRONTMATTER_BROKEN) {
		salvage(arena, artifact, text, length);
		return false;
	}
	/* A repair may have dropped the key, or quoted a comment into its value. */
	if (head->state == BNDL__FRONTMATTER_REPAIRED)
		salvage(arena, artifact, text, head->body_offset);
	if (head->state == BNDL__FRONTMATTER_ABSENT)
		check_displaced(report, artifact, display_path,
				(line){ text + head->body_offset, length - head->body_offset });
	if (!bndl__read_artifact_keys(artifact)) {
		const char *paragraph =
			first_paragraph(arena, text + head->body_offset, text + length);

		artifact->description = paragraph ? paragraph : artifact->name;
	}
	return !arena->failed;
}

/* The next occurrence of a byte after `at`, or the first if `at` is NULL. */
static const char *next_byte(line body, const char *at, char byte)
{
	const char *from = at ? at + 1 : body.start;

	return memchr(from, byte, body.length - (size_t)(from - body.start));
}

static unsigned placeholder_trait(line after_dollar, bool is_escaped)
{
	if (after_dollar.length && bndl__is_digit(*after_dollar.start))
		return is_escaped ? BNDL__BODY_ESCAPED_NUMBER : BNDL__BODY_POSITIONAL;
	if (opens_with(after_dollar, "{"))
		return BNDL__BODY_TEMPLATE;
	if (opens_with(after_dollar, "ARGUMENTS["))
		return BNDL__BODY_POSITIONAL | BNDL__BODY_ARGUMENTS;
	return opens_with(after_dollar, "ARGUMENTS") ? BNDL__BODY_ARGUMENTS : 0;
}

static unsigned shell_trait(line body, const char *mark)
{
	size_t at = (size_t)(mark - body.start);

	if (at >= 3 && memcmp(mark - 3, "```", 3) == 0)
		return BNDL__BODY_SHELL | BNDL__BODY_SHELL_BLOCK;
	if (at + 1 == body.length || mark[1] != '`')
		return 0;
	if (!at || bndl__is_space(mark[-1]))
		return BNDL__BODY_SHELL;
	return memchr(mark + 2, '`', body.length - at - 2) ? BNDL__BODY_STRAY_SHELL : 0;
}

static void measure_body(bndl_artifact *artifact, line body)
{
	const char *end = body.start + body.length;
	unsigned traits = 0;

	if (!without_leading(body, " \t\r\n").length)
		traits |= BNDL__BODY_BLANK;
	for (const char *at = NULL; (at = next_byte(body, at, '$'));)
		traits |= placeholder_trait((line){ at + 1, (size_t)(end - at - 1) },
					    at > body.start && at[-1] == '\\');
	for (const char *at = NULL; (at = next_byte(body, at, '{'));)
		if ((at > body.start && (at[-1] == '!' || at[-1] == '@')) ||
		    opens_with((line){ at, (size_t)(end - at) }, "{{args}}"))
			traits |= BNDL__BODY_INJECTION;
	for (const char *at = NULL; (at = next_byte(body, at, '!'));)
		traits |= shell_trait(body, at);
	artifact->body_traits = traits;
	artifact->body_length = body.length;
	for (const char *at = NULL; (at = next_byte(body, at, '\r'));)
		artifact->body_length -= at + 1 < end && at[1] == '\n';
}

bool bndl__read_artifact(bndl_report *report, bndl_artifact *artifact, const char *display_path,
			 const char *text, size_t length)
{
	if (!bndl__read_artifact_head(report, artifact, display_path, text, length))
		return false;

	size_t offset = artifact->frontmatter.body_offset;

	measure_body(artifact, (line){ text + offset, length - offset });
	return true;
}
