#include "format/yaml/words.h"

#include "base/str.h"

#include <string.h>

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

bndl__list bndl__yaml_words(bndl__arena *arena, const bndl__yaml *value, const char *separators)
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

size_t bndl__yaml_uncommented_length(const char *line, size_t length)
{
	char quote = 0;

	for (size_t at = 1; at < length; at++) {
		if (quote) {
			if ((quote == '"' && line[at] == '\\') ||
			    (line[at] == '\'' && line[at + 1] == '\''))
				at++;
			else if (line[at] == quote)
				quote = 0;
		} else if (strchr("\"'", line[at]) && strchr(" [,", line[at - 1])) {
			quote = line[at];
		} else if (line[at] == '#' && bndl__is_space(line[at - 1])) {
			while (at && bndl__is_space(line[at - 1]))
				at--;
			return at;
		}
	}
	return length;
}
