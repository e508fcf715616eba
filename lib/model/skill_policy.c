#include "model/skill_policy.h"

#include "base/str.h"
#include "format/lines.h"

#include <string.h>

/* What follows the comments and blank lines at the start of the text. */
static const char *past_comments(const char *text)
{
	for (const char *sign; *(sign = text + strspn(text, " \t\r\n"));) {
		if (*sign != '#')
			return text + bndl__blank_lines_length(text, (size_t)(sign - text));
		text = sign + strcspn(sign, "\n");
	}
	return text;
}

bndl__yaml bndl__read_skill_policy(bndl__arena *arena, const char *text, size_t length)
{
	size_t bom = bndl__bom_length(text, length);
	const char *yaml = past_comments(bndl__copy_bytes(
		arena, text + bom, bndl__utf8_valid_length(text + bom, length - bom)));
	/* Between fences it reads as frontmatter does. Its own document marker serves as the first.
	 */
	const char *fenced =
		bndl__concat(arena, bndl__starts_with(yaml, "---") ? "" : "---\n", yaml, "\n---\n");

	return bndl__frontmatter_read(arena, fenced, strlen(fenced), BNDL__READ_LENIENTLY).root;
}
