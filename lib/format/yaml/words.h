/* The words in values of frontmatter, which people write as a list or as one string. */
#ifndef BNDL_FORMAT_YAML_WORDS_H
#define BNDL_FORMAT_YAML_WORDS_H

#include "format/yaml/frontmatter.h"

/* The words of a list, or of a string cut at separators that stand outside brackets, or the keys of
 * a map that are true. Accepts NULL. */
bndl__list bndl__yaml_words(bndl__arena *arena, const bndl__yaml *value, const char *separators);
/* The length of a line without the comment that follows its value, and the blanks before that. */
size_t bndl__yaml_uncommented_length(const char *line, size_t length);

#endif
