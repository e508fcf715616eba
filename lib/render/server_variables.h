/* The variables in an MCP server's strings, and whether a provider would fill them in. */
#ifndef BNDL_RENDER_SERVER_VARIABLES_H
#define BNDL_RENDER_SERVER_VARIABLES_H

#include "provider/provider.h"

/* A ${NAME} or ${NAME:-default} in a string. */
typedef struct bndl__variable {
	const char *start; /* NULL if there is none */
	const char *name;
	size_t name_length;
	const char *end; /* past the brace */
	bool has_default;
} bndl__variable;

/* The first variable of the environment; an editor's own are passed over. Accepts NULL. */
bndl__variable bndl__find_variable(const char *text);

/* Why the server would get other values from that file than its source means; or NULL. */
const char *bndl__variable_misfit(bndl__arena *arena, const bndl__server_spec *spec,
				  const bndl__server *server);
/* Whether the text has a $NAME without braces, and the file's reader takes that for a variable. */
bool bndl__fills_in_text(const bndl__server_spec *spec, const char *text);

#endif
