#include "text/shell.h"

#include "base/str.h"

#include <string.h>

/* Unquoted, these would be syntax as the first word of a command. */
static const char *const reserved_words[] = { "case",  "coproc", "do",     "done", "elif",
					      "else",  "esac",   "fi",     "for",  "function",
					      "if",    "in",     "select", "then", "time",
					      "until", "while",  NULL };

void bndl__put_shell_word(bndl__buffer *out, const char *word)
{
	bool plain = *word && bndl__index_of(reserved_words, word) < 0;

	for (const char *at = word; *at; at++)
		plain = plain && (bndl__is_alnum(*at) || strchr("-_./:@,+", *at));
	if (plain) {
		bndl__put(out, word);
		return;
	}
	bndl__put_char(out, '\'');
	for (; *word; word++)
		if (*word == '\'')
			bndl__put(out, "'\\''");
		else
			bndl__put_char(out, *word);
	bndl__put_char(out, '\'');
}
