#include "base/name.h"

#include "base/buffer.h"
#include "base/str.h"

#include <string.h>
#include <utf8proc.h>

/* File systems allow 255 characters in a name, and one character decomposes into 4 at most. */
enum { MOST_CODE_POINTS = 1024 };

/* One name of a path, folded. */
typedef struct folded {
	utf8proc_int32_t code_points[MOST_CODE_POINTS + 1];
	const char *text;
	size_t length;
} folded;

static bool is_ascii(const char *text)
{
	while (*text && !(*text & 0x80))
		text++;
	return !*text;
}

/* The joiners and direction marks that HFS+ passes over when it compares names. */
static bool is_ignorable(utf8proc_int32_t c)
{
	return (c >= 0x200c && c <= 0x200f) || (c >= 0x202a && c <= 0x202e) ||
	       (c >= 0x206a && c <= 0x206f) || c == 0xfeff;
}

/* False, with no change to the text, if it is not UTF-8 or too long to be a file's name. */
static bool decompose(folded *out, const char *text, size_t length, utf8proc_option_t options)
{
	utf8proc_ssize_t count =
		utf8proc_decompose((const utf8proc_uint8_t *)text, (utf8proc_ssize_t)length,
				   out->code_points, MOST_CODE_POINTS, options);
	utf8proc_ssize_t kept = 0;

	if (count < 0 || count > MOST_CODE_POINTS)
		return false;
	for (utf8proc_ssize_t i = 0; i < count; i++)
		if (!is_ignorable(out->code_points[i]))
			out->code_points[kept++] = out->code_points[i];
	out->text = (const char *)out->code_points;
	out->length = (size_t)utf8proc_reencode(out->code_points, kept, UTF8PROC_STABLE);
	return true;
}

/* Folds the path's first name as Unicode's canonical caseless match does, which orders the accents
 * before it folds the case. A name that cannot be folded stays as it is. Returns the rest of the
 * path, from its slash on. */
static const char *fold_first(folded *out, const char *path)
{
	size_t length = strcspn(path, "/");
	folded ordered;

	out->text = path;
	out->length = length;
	if (decompose(&ordered, path, length, UTF8PROC_DECOMPOSE))
		decompose(out, ordered.text, ordered.length,
			  UTF8PROC_DECOMPOSE | UTF8PROC_CASEFOLD);
	return path + length;
}

const char *bndl__name_key(bndl__arena *arena, const char *name)
{
	if (is_ascii(name))
		return bndl__lower(arena, name);

	bndl__buffer key = bndl__buffer_new(arena);
	folded part;

	while (*name) {
		name = fold_first(&part, name);
		for (size_t i = 0; i < part.length; i++)
			bndl__put_char(&key, bndl__to_lower(part.text[i]));
		if (*name)
			bndl__put_char(&key, *name++);
	}
	return bndl__buffer_keep(&key);
}

static bool are_equal(const folded *one, const folded *other)
{
	size_t i = 0;

	while (i < one->length && i < other->length &&
	       bndl__to_lower(one->text[i]) == bndl__to_lower(other->text[i]))
		i++;
	return i == one->length && i == other->length;
}

bool bndl__same_name(const char *left, const char *right)
{
	if (!left || !right || (is_ascii(left) && is_ascii(right)))
		return bndl__equal_nocase(left, right);
	for (;; left++, right++) {
		folded one;
		folded other;

		left = fold_first(&one, left);
		right = fold_first(&other, right);
		if (!are_equal(&one, &other) || *left != *right)
			return false;
		if (!*left)
			return true;
	}
}
