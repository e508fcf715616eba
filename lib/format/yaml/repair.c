#include "format/yaml/repair.h"

#include "base/str.h"
#include "format/yaml/words.h"

#include <string.h>

#define BLANKS " \t"
#define WORD "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz_-"

static const char *next_line(const char *line)
{
	line += strcspn(line, "\n");
	return line + (*line == '\n');
}

static bool is_quote(char byte)
{
	return byte == '"' || byte == '\'';
}

/* Puts the line, with spaces for the tabs that indent it. */
static void put_untabbed(bndl__buffer *out, const char *line)
{
	for (; *line == '\t'; line++)
		bndl__put(out, "  ");
	bndl__put_bytes(out, line, (size_t)(next_line(line) - line));
}

static bndl__yaml *read_and_free(bndl__yaml_reader *reader, bndl__buffer *text, size_t line)
{
	bndl__yaml *root = bndl__yaml_read(reader, text->data, text->length, line);

	bndl__buffer_free(text);
	return root;
}

/* Claude Code's repair. */

static bool is_flow_list(bndl__arena *arena, const char *value, size_t length)
{
	bndl__yaml_reader reader = { .arena = arena };

	while (length > 1 && value[length - 1] == ' ')
		length--;
	if (value[0] != '[' || value[length - 1] != ']')
		return false;

	const bndl__yaml *list = bndl__yaml_read(&reader, value, length, 1);

	return list && list->type == BNDL__YAML_LIST;
}

static bool looks_dangerous(bndl__arena *arena, const char *value, size_t length)
{
	if ((is_quote(value[0]) && value[length - 1] == value[0]) ||
	    is_flow_list(arena, value, length))
		return false;
	if (value[0] == ',') /* its parser, unlike ours, takes that unquoted */
		return true;
	for (size_t i = 0; i < length; i++)
		if (strchr("{}[]*&#!|>%@`", value[i]) || (value[i] == ':' && value[i + 1] == ' '))
			return true;
	return false;
}

static void put_requoted(bndl__buffer *out, const char *line)
{
	size_t key = strspn(line, WORD);
	size_t gap = key && line[key] == ':' ? strspn(line + key + 1, BLANKS) : 0;
	const char *value = gap ? line + key + 1 + gap : "";
	size_t length = strcspn(value, "\r\n");

	if (!length || !looks_dangerous(out->arena, value, length)) {
		put_untabbed(out, line);
		return;
	}
	bndl__put_bytes(out, line, key);
	bndl__put(out, ": \"");
	for (size_t i = 0; i < length; i++) {
		if (value[i] == '"' || value[i] == '\\')
			bndl__put_char(out, '\\');
		bndl__put_char(out, value[i]);
	}
	bndl__put(out, "\"\n");
}

/* Claude Code's parser takes any character but NUL, and escaped surrogates. A verdict does not
 * depend on which they are, so they give way to something that libyaml takes. */
static void mask_unreadable(char *text, size_t length)
{
	for (size_t i = 0; i < length; i++) {
		if ((unsigned char)text[i] > '~' || (text[i] < ' ' && !strchr("\t\r\n", text[i])))
			text[i] = 'x';
		else if (text[i] == '\\' && text[i + 1] == 'u' &&
			 bndl__to_lower(text[i + 2]) == 'd')
			text[i + 2] = '1';
	}
}

bndl__yaml *bndl__yaml_read_requoted(bndl__yaml_reader *reader, const char *block, size_t length)
{
	bndl__buffer text = bndl__buffer_new(reader->arena);

	for (const char *line = bndl__copy_bytes(reader->arena, block, length); *line;
	     line = next_line(line))
		put_requoted(&text, line);
	mask_unreadable(text.data, text.length);
	return read_and_free(reader, &text, BNDL__FIRST_YAML_LINE);
}

/* Our own repair. The block is cut before each key, and the pieces are read one by one. */

/* The length of the key at line with its quotes, if any; 0 if there is none. */
static size_t key_length(const char *line)
{
	size_t quoted = is_quote(*line);
	size_t length = *line == '-' ? 0 : strspn(line + quoted, WORD "0123456789.");

	if (!length || (quoted && line[length + 1] != *line))
		return 0;
	length += 2 * quoted;
	if (line[length] != ':')
		return 0;
	return !line[length + 1] || bndl__is_space(line[length + 1]) ? length : 0;
}

bool bndl__starts_with_yaml_key(const char *text)
{
	return key_length(text) > 0;
}

static void put_trimmed_line(bndl__buffer *out, const char *line)
{
	const char *start = line + strspn(line, BLANKS);
	const char *end = next_line(start);

	while (end > start && bndl__is_space(end[-1]))
		end--;
	if (out->length && end > start)
		bndl__put_char(out, ' ');
	bndl__put_bytes(out, start, (size_t)(end - start));
}

/* Folds a value's lines into one. False if a line could be a misplaced key, which must not vanish
 * into another's text. */
static bool fold(bndl__buffer *out, const char *value, const char *end)
{
	put_trimmed_line(out, value);
	for (const char *line = next_line(value); line < end; line = next_line(line)) {
		const char *content = line + strspn(line, BLANKS);

		if (*content == '#' || !*content || bndl__is_space(*content))
			continue;
		if (content == line || key_length(content))
			return false;
		put_trimmed_line(out, content);
	}
	return true;
}

/* Whether the first and last quote belong together: in "a "b" c" they do, in "a" or "b" not. */
static bool is_wrapped(const char *value, size_t length)
{
	if (length < 2 || !is_quote(value[0]) || value[length - 1] != value[0])
		return false;

	const char *inner = strchr(value + 1, value[0]);

	return inner && (inner[1] != ' ' || inner[-1] == ' ' || inner[-1] == '\\');
}

static void unwrap(bndl__buffer *value)
{
	char quote = value->data[0];
	char escape = quote == '"' ? '\\' : '\'';
	size_t last = value->length - 1;
	size_t length = 0;

	for (size_t i = 1; i < last; i++) {
		if (value->data[i] == escape && value->data[i + 1] == quote && i + 1 < last)
			i++;
		value->data[length++] = value->data[i];
	}
	bndl__buffer_resize(value, length);
}

/* Whether the value stands on the following lines, as a list, a map or a block scalar. */
static bool is_below(const char *value)
{
	value += strspn(value, BLANKS);
	if (*value == '|' || *value == '>')
		value += 1 + strspn(value + 1, "+-123456789");
	value += strspn(value, BLANKS "\r");
	return !*value || *value == '\n' || *value == '#';
}

static bool add_as_text(bndl__arena *arena, bndl__yaml *root, const char *piece, const char *end,
			size_t line)
{
	size_t key = key_length(piece);
	size_t quoted = is_quote(*piece);
	bndl__buffer value = bndl__buffer_new(arena);
	bool folded = fold(&value, piece + key + 1, end);

	if (is_wrapped(value.data, value.length))
		unwrap(&value);

	bndl__yaml member = { BNDL__YAML_STRING, (unsigned)line,
			      bndl__copy_bytes(arena, piece + quoted, key - 2 * quoted),
			      bndl__buffer_keep(&value) };

	bndl__list_add(arena, &root->children, bndl__clone(arena, &member, sizeof(member)));
	return folded;
}

static bool is_glob_key(const char *piece)
{
	return bndl__starts_with(piece, "globs:") || bndl__starts_with(piece, "paths:") ||
	       bndl__starts_with(piece, "applyTo:");
}

/* Whether the bracket that opens the text closes at its end, unlike in the glob "[ab]*.[ch]". */
static bool is_bracketed(const char *text)
{
	size_t depth = 0;

	do {
		depth += *text == '[';
		depth -= depth && *text == ']';
		text += *text != '\0';
	} while (depth && *text);
	return !depth && !*text;
}

static void add_glob(bndl__arena *arena, bndl__yaml *list, const char *text)
{
	bndl__buffer glob = bndl__buffer_new(arena);

	put_trimmed_line(&glob, text);
	if (is_wrapped(glob.data, glob.length))
		unwrap(&glob);

	const bndl__yaml item = { BNDL__YAML_STRING, list->line, .text = bndl__buffer_keep(&glob) };

	bndl__list_add_copy(arena, &list->children, &item, sizeof(item));
}

/* A glob that starts with a star is an alias to YAML, so a list of them without quotes does not
 * read, in brackets or one to a line. False if the piece is no such list. */
static bool add_as_globs(bndl__arena *arena, bndl__yaml *root, const char *piece, const char *end,
			 size_t line)
{
	size_t key = key_length(piece);
	bndl__yaml list = { BNDL__YAML_LIST, (unsigned)line, bndl__copy_bytes(arena, piece, key) };
	const char *value = piece + key + 1;
	const char *text = bndl__trim(arena, bndl__copy_bytes(arena, value, (size_t)(end - value)));

	if (*text == '[' && is_bracketed(text)) {
		const bndl__yaml inside = { .text = bndl__copy_bytes(arena, text + 1,
								     strlen(text) - 2) };
		const bndl__list globs = bndl__yaml_words(arena, &inside, ",\n");

		BNDL__EACH (const char, glob, &globs)
			add_glob(arena, &list, glob);
	} else if (is_below(value)) {
		const bndl__list lines = bndl__split(arena, text, "\n");

		BNDL__EACH (const char, item, &lines) {
			if (bndl__starts_with(item, "- "))
				add_glob(arena, &list, item + 1);
			else if (*item != '#')
				return false;
		}
	}
	if (list.children.count)
		bndl__list_add_copy(arena, &root->children, &list, sizeof(list));
	return list.children.count;
}

static const char *without_comments(bndl__arena *arena, const char *piece, const char *end)
{
	bndl__buffer text = bndl__buffer_new(arena);

	for (const char *line = piece; line < end; line = next_line(line)) {
		bndl__put_bytes(&text, line,
				bndl__yaml_uncommented_length(line, strcspn(line, "\n")));
		bndl__put_char(&text, '\n');
	}
	return bndl__buffer_keep(&text);
}

static bool add_piece(bndl__yaml_reader *reader, bndl__yaml *root, const char *piece,
		      const char *end, size_t line)
{
	size_t key = key_length(piece);
	const bndl__yaml *part = bndl__yaml_read(reader, piece, (size_t)(end - piece), line);

	if (!part && reader->past_limit)
		return false;
	reader->has_other_faults |= part ? reader->problem != NULL : !is_glob_key(piece);
	if (!part && is_glob_key(piece)) {
		reader->has_bare_globs = true;
		piece = without_comments(reader->arena, piece, end);
		end = piece + strlen(piece);
		if (reader->arena->failed)
			return false;
		if (add_as_globs(reader->arena, root, piece, end, line))
			return true;
	}
	if (!part && key && !is_below(piece + key + 1))
		return add_as_text(reader->arena, root, piece, end, line);
	if (!part) {
		bndl__buffer text = bndl__buffer_new(reader->arena);

		for (const char *at = piece; at < end; at = next_line(at))
			put_untabbed(&text, at);
		part = read_and_free(reader, &text, line);
	}
	if (!part || (part->type != BNDL__YAML_MAP && part->type != BNDL__YAML_NULL))
		return false;
	bndl__list_extend(reader->arena, &root->children, &part->children);
	return true;
}

bndl__yaml *bndl__yaml_read_mended(bndl__yaml_reader *reader, const char *block, size_t length)
{
	bndl__yaml root = { BNDL__YAML_MAP, BNDL__FIRST_YAML_LINE };
	const char *piece = bndl__copy_bytes(reader->arena, block, length);

	for (size_t line = BNDL__FIRST_YAML_LINE; *piece;) {
		const char *end = next_line(piece);
		size_t lines = 1;

		for (; *end && !key_length(end); lines++)
			end = next_line(end);
		if (!add_piece(reader, &root, piece, end, line))
			return NULL;
		piece = end;
		line += lines;
	}
	reader->has_other_faults |= bndl__yaml_drop_repeats(reader->arena, &root) != NULL;
	return bndl__clone(reader->arena, &root, sizeof(root));
}
