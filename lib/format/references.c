#include "format/references.h"

#include "base/path.h"
#include "base/str.h"

#include <string.h>

/* How far the end of ${NAME:-default} is looked for. The bound keeps the scan linear. */
#define MAX_DEFAULT_LENGTH 200
#define BLOCK_LENGTH 32

/* The byte at an offset, or NUL outside the text. An offset of -1 is outside, too. */
static char byte_at(const bndl__reference_scan *scan, size_t at)
{
	return (char)(at < scan->length ? scan->text[at] : '\0');
}

/* The offset after word if the text has it at that offset, else 0. */
static size_t skip_word(const bndl__reference_scan *scan, size_t at, const char *word)
{
	size_t length = strlen(word);

	return at <= scan->length && length <= scan->length - at &&
			       !memcmp(scan->text + at, word, length) ?
		       at + length :
		       0;
}

static bool is_name_byte(char byte)
{
	return bndl__is_alnum(byte) || byte == '_' || byte == '-';
}

static bool is_path_byte(char byte)
{
	return is_name_byte(byte) || byte == '.' || byte == '/' || byte == '+' ||
	       (unsigned char)byte >= 0x80;
}

/* Where the path that starts at an offset ends. The full stop of a sentence is no part of it. */
static size_t skip_path(const bndl__reference_scan *scan, size_t start)
{
	size_t end = start;

	while (is_path_byte(byte_at(scan, end)))
		end++;

	size_t dots = end;

	while (dots > start && scan->text[dots - 1] == '.')
		dots--;
	return end - dots == 2 && (dots == start || scan->text[dots - 1] == '/') ? end : dots;
}

/* The offset after $NAME, ${NAME} or ${NAME:-default}, if one of them starts there; else 0. */
static size_t skip_variable(const bndl__reference_scan *scan, size_t start, const char *name)
{
	bool braced = byte_at(scan, start + 1) == '{';
	size_t at = skip_word(scan, start + 1 + braced, name);

	if (!at || bndl__is_alnum(byte_at(scan, at)) || byte_at(scan, at) == '_')
		return 0;
	if (!braced)
		return at;
	if (byte_at(scan, at) != '}' && !skip_word(scan, at, ":-"))
		return 0;
	for (size_t open = 1, limit = at + MAX_DEFAULT_LENGTH; at < limit; at++) {
		char byte = byte_at(scan, at);

		if (!byte || byte == '\n')
			break;
		open += byte == '{';
		if (byte == '}' && !--open)
			return at + 1;
	}
	return 0;
}

/* The matchers below are called at the byte that gives a kind away. Each fills found if it
 * returns true. */

/* target is the offset after ".claude/", or 0 if the text has something else. */
static bool match_home(const bndl__reference_scan *scan, size_t start, size_t target,
		       bndl__reference *found)
{
	if (!target || !is_name_byte(byte_at(scan, target)))
		return false;
	*found = (bndl__reference){ .kind = BNDL__REFERENCE_HOME,
				    .start = start,
				    .target = target,
				    .end = skip_path(scan, target) };
	return true;
}

static bool match_variable(const bndl__reference_scan *scan, size_t start, bndl__reference *found)
{
	static const char *const names[] = { [BNDL__REFERENCE_ROOT] = "CLAUDE_PLUGIN_ROOT",
					     [BNDL__REFERENCE_DATA] = "CLAUDE_PLUGIN_DATA",
					     [BNDL__REFERENCE_SKILL] = "CLAUDE_SKILL_DIR" };
	size_t after;

	if ((after = skip_variable(scan, start, "HOME")))
		return match_home(scan, start, skip_word(scan, after, "/.claude/"), found);
	if ((after = skip_variable(scan, start, "CLAUDE_CONFIG_DIR")))
		return match_home(scan, start, skip_word(scan, after, "/"), found);
	for (size_t kind = 0; kind < BNDL__COUNT(names); kind++) {
		if (!(after = skip_variable(scan, start, names[kind])))
			continue;

		bool has_path = byte_at(scan, after) == '/';

		*found = (bndl__reference){ .kind = (bndl__reference_kind)kind,
					    .start = start,
					    .target = after + has_path,
					    .end = has_path ? skip_path(scan, after + 1) : after };
		return true;
	}
	return false;
}

static bool match_relative(size_t start, size_t end, bndl__reference *found)
{
	*found = (bndl__reference){
		.kind = BNDL__REFERENCE_RELATIVE, .start = start, .target = start, .end = end
	};
	return end > start;
}

static bool match_parent(const bndl__reference_scan *scan, size_t start, bndl__reference *found)
{
	return !is_path_byte(byte_at(scan, start - 1)) &&
	       (skip_word(scan, start, "../") || skip_word(scan, start, "./../")) &&
	       match_relative(start, skip_path(scan, start), found);
}

/* An address with a scheme is told by the colon at which its path ends. */
static bool match_link(const bndl__reference_scan *scan, size_t bracket, bndl__reference *found)
{
	size_t start = skip_word(scan, bracket, "](");

	if (!start || byte_at(scan, start) == '/')
		return false;

	size_t end = skip_path(scan, start);
	char after = byte_at(scan, end);

	return (after == ')' || after == '#' || after == ' ') && match_relative(start, end, found);
}

static bool match_name(const bndl__reference_scan *scan, size_t colon, bndl__reference *found)
{
	size_t length = scan->plugin ? strlen(scan->plugin) : 0;
	size_t start = colon - length;
	size_t end = colon;

	if (!length || length > colon - scan->next || !skip_word(scan, start, scan->plugin) ||
	    is_name_byte(byte_at(scan, start - 1)))
		return false;
	while (byte_at(scan, end) == ':' && is_name_byte(byte_at(scan, end + 1)))
		for (end++; is_name_byte(byte_at(scan, end));)
			end++;
	*found = (bndl__reference){
		.kind = BNDL__REFERENCE_NAME, .start = start, .target = colon + 1, .end = end
	};
	return end > colon;
}

static bool match(const bndl__reference_scan *scan, size_t at, bndl__reference *found)
{
	switch (scan->text[at]) {
	case '$':
		return match_variable(scan, at, found);
	case '~':
		return match_home(scan, at, skip_word(scan, at, "~/.claude/"), found);
	case '.':
		return byte_at(scan, at + 1) != ' ' && match_parent(scan, at, found);
	case ']':
		return match_link(scan, at, found);
	case ':':
		return match_name(scan, at, found);
	default:
		return false;
	}
}

/* Whether match() could succeed anywhere in a block, which has one more byte after it. The loop has
 * no branch, so that compilers turn it into vector instructions. */
static bool may_match(const char *block, bool has_plugin)
{
	const char colon = has_plugin ? ':' : '$';
	unsigned char any = 0;

	for (size_t i = 0; i < BLOCK_LENGTH; i++) {
		const char byte = block[i];
		const char next = block[i + 1];

		any |= (unsigned char)((byte == '$') | (byte == '~') | (byte == ']') |
				       (byte == colon) |
				       ((byte == '.') & ((next == '.') | (next == '/'))));
	}
	return any != 0;
}

/* The first offset from `at` on that is not in a block without references. */
static size_t skip_blocks(const bndl__reference_scan *scan, size_t at)
{
	while (scan->length - at > BLOCK_LENGTH &&
	       !may_match(scan->text + at, scan->plugin != NULL))
		at += BLOCK_LENGTH;
	return at;
}

bool bndl__next_reference(bndl__reference_scan *scan, bndl__reference *found)
{
	static const bool is_telling[256] = {
		['$'] = true, ['~'] = true, ['.'] = true, [']'] = true, [':'] = true
	};

	for (size_t at = scan->next; at < scan->length; at++) {
		if (at % BLOCK_LENGTH == 0)
			at = skip_blocks(scan, at);
		if (!is_telling[(unsigned char)scan->text[at]] || !match(scan, at, found))
			continue;
		found->is_link = found->start >= 2 && skip_word(scan, found->start - 2, "](");
		found->is_include = byte_at(scan, found->start - 1) == '@';
		found->is_partial =
			byte_at(scan, found->end) && strchr("$*?{<[%@", byte_at(scan, found->end));
		scan->next = found->end;
		return true;
	}
	scan->next = scan->length;
	return false;
}

const char *bndl__reference_path(bndl__arena *arena, const char *text,
				 const bndl__reference *reference, const char *folder)
{
	bndl__reference_kind kind = reference->kind;

	if (kind == BNDL__REFERENCE_DATA || kind == BNDL__REFERENCE_NAME)
		return NULL;

	/* No target can spell this root, so a path that climbs out of it never comes back in. */
	static const char root[] = "/ ";
	bool is_relative = kind == BNDL__REFERENCE_RELATIVE || kind == BNDL__REFERENCE_SKILL;
	const char *target = bndl__copy_bytes(arena, text + reference->target,
					      reference->end - reference->target);
	const char *base = bndl__path_join(arena, root, is_relative ? folder : "");

	return bndl__path_below(
		root, bndl__path_resolve(arena, base, bndl__concat(arena, "./", target, "")));
}
