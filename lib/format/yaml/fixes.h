/* An edit for frontmatter that had to be repaired. */
#ifndef BNDL_FORMAT_YAML_FIXES_H
#define BNDL_FORMAT_YAML_FIXES_H

#include "format/yaml/frontmatter.h"

/* Offers to quote the value on the finding's line as the repair has read it, if the frontmatter is
 * then clean. head was read from text. */
void bndl__fix_frontmatter(bndl__arena *arena, bndl_diagnostic *finding,
			   const bndl__frontmatter *head, const char *text);

#endif
