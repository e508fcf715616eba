#include "render/server_variables.h"

#include "base/str.h"

#include <string.h>

static bool is_editor_variable(const char *text)
{
	for (const char *const *variable = bndl__editor_variables; *variable; variable++)
		if (bndl__starts_with(text, *variable))
			return true;
	return false;
}

bndl__variable bndl__find_variable(const char *text)
{
	for (const char *start; text && (start = strstr(text, "${")); text = start + 2) {
		const char *name = start + 2;
		size_t length = 0;

		while (bndl__is_alnum(name[length]) || name[length] == '_')
			length++;
		if (!length || is_editor_variable(start))
			continue;

		bool has_default = bndl__starts_with(name + length, ":-");
		const char *close = has_default ? strchr(name, '}') : name + length;

		if (!close)
			break;
		if (*close == '}')
			return (bndl__variable){ start, name, length, close + 1, has_default };
	}
	return (bndl__variable){ NULL };
}

static bool loses_default(const bndl__server_spec *spec, bndl__variable variable)
{
	bool is_empty = bndl__starts_with(variable.name + variable.name_length, ":-}");

	return variable.has_default && !spec->takes_defaults && !(is_empty && spec->unset_is_empty);
}

static const char *misfit_in(const bndl__server_spec *spec, const char *text, bool is_in_map)
{
	if (spec->shape == BNDL__SERVER_OPENCODE &&
	    (strstr(text, "{file:") || strstr(text, "{env:")))
		return "the text {file: or {env: would be filled in";
	for (const char *const *variable = bndl__editor_variables; *variable; variable++)
		if (strstr(text, *variable) &&
		    !(spec->editor_variables &&
		      bndl__index_of(spec->editor_variables, *variable) >= 0))
			return "an editor's own variable is not filled in";
	for (bndl__variable found; (found = bndl__find_variable(text)).start; text = found.end) {
		if (spec->variables_only_in_maps && !is_in_map)
			return "a variable is filled in only in env and headers";
		if (loses_default(spec, found))
			return "a variable cannot have a default";
	}
	return NULL;
}

const char *bndl__variable_misfit(bndl__arena *arena, const bndl__server_spec *spec,
				  const bndl__server *server)
{
	bndl__list words = { 0 };
	bndl__list pairs = { 0 };
	const char *misfit = NULL;

	bndl__list_add(arena, &words, server->command);
	bndl__list_extend(arena, &words, &server->args);
	bndl__list_add(arena, &words, server->url);
	bndl__list_extend(arena, &pairs, &server->env);
	bndl__list_extend(arena, &pairs, &server->headers);
	BNDL__EACH (const char, word, &words)
		misfit = misfit ? misfit : misfit_in(spec, word, false);
	BNDL__EACH (const bndl__pair, pair, &pairs)
		misfit = misfit ? misfit : misfit_in(spec, pair->value, true);
	return misfit;
}

bool bndl__fills_in_text(const bndl__server_spec *spec, const char *text)
{
	for (; spec->takes_bare_variables && (text = strchr(text, '$')); text++)
		if ((bndl__is_alnum(text[1]) && !bndl__is_digit(text[1])) || text[1] == '_')
			return true;
	return false;
}
