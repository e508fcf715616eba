/* What the validator says of a plugin's hooks, beyond the faults that reading them finds. */
#include "base/path.h"
#include "base/str.h"
#include "source/plugin/check.h"
#include "source/plugin/hook_events.h"

#include <string.h>

#define ROOT_VARIABLE "CLAUDE_PLUGIN_ROOT"

/* The length of $name or ${name} at text, or 0. */
static size_t variable_length(const char *text, const char *name)
{
	size_t length = strlen(name);
	size_t brace = text[0] == '$' && text[1] == '{';

	if (text[0] != '$' || strncmp(text + 1 + brace, name, length) != 0)
		return 0;

	char next = text[1 + brace + length];

	if (brace ? next != '}' : bndl__is_alnum(next) || next == '_')
		return 0;
	return 1 + length + 2 * brace;
}

/* Splits a shell command into words without their quotes. Returns the first path variable that
 * stands outside quotes, or NULL. */
static const char *split_command(bndl__arena *arena, const char *command, bndl__list *words)
{
	static const char *const paths[] = { ROOT_VARIABLE, "CLAUDE_PLUGIN_DATA",
					     "CLAUDE_PROJECT_DIR" };
	bndl__buffer word = bndl__buffer_new(arena);
	const char *unquoted = NULL;
	char quote = 0;

	for (const char *at = command; *at; at++) {
		for (size_t i = 0; !quote && !unquoted && i < BNDL__COUNT(paths); i++)
			unquoted = variable_length(at, paths[i]) ? paths[i] : NULL;
		if (*at == '\\' && quote != '\'' && at[1]) {
			bndl__put_char(&word, *++at);
		} else if (quote ? *at == quote : *at == '"' || *at == '\'') {
			quote = (char)(quote ? 0 : *at);
		} else if (quote || !strchr(" \t\n;&|<>()", *at)) {
			bndl__put_char(&word, *at);
		} else if (word.length) {
			bndl__list_add(arena, words, bndl__copy(arena, word.data));
			bndl__buffer_resize(&word, 0);
		}
	}
	bndl__list_add(arena, words, bndl__buffer_keep(&word));
	return unquoted;
}

static void note_script(const bndl__inspection *plugin, bndl__json_file *file,
			const bndl__json_path *at, const char *word, bool is_program)
{
	size_t length = variable_length(word, ROOT_VARIABLE);

	if (!length || word[length] != '/' || strpbrk(word + length, "$*?`"))
		return;

	const char *path = word + length + strspn(word + length, "/");
	bndl__file_stat stat = bndl__inspected_stat(plugin, path, true);

	if (!bndl__exists(&stat))
		BNDL__JSON_NOTE(file, at, "plugin-script-missing", "%s is not in the plugin", path)
			->hint = "add the file, or correct the path";
	else if (is_program && !bndl__is_executable(&stat))
		BNDL__JSON_NOTE(file, at, "plugin-script-mode", "%s is not executable", path)
			->hint = "run chmod +x on it, or name its interpreter first";
}

static void check_command(const bndl__inspection *plugin, bndl__json_file *file,
			  const bndl__json_path *at, const json_t *handler)
{
	bndl__arena *arena = &file->report->arena;
	const char *command = bndl__json_peek_string(handler, "command");
	const char *shell = bndl__json_peek_string(handler, "shell");
	bndl__list args = bndl__json_get_strings(arena, handler, "args");
	const char *unquoted = NULL;
	bndl__list words = { 0 };

	if (json_object_get(handler, "args"))
		bndl__list_add(arena, &words, command);
	else if (!bndl__equal(shell, "powershell"))
		unquoted = split_command(arena, command, &words);
	if (unquoted)
		BNDL__JSON_WARN(file, at, "plugin-unquoted",
				"${%s} is not quoted, so a space in the path breaks the hook",
				unquoted)
			->hint = "put the path in double quotes";
	bndl__list_extend(arena, &words, &args);
	BNDL__EACH (const char, word, &words)
		note_script(plugin, file, at, word, word_index == 0);
}

static void check_handler(void *plugin, const bndl__handler *handler)
{
	if (bndl__equal(bndl__json_peek_string(handler->value, "type"), "command"))
		check_command(plugin, handler->file, BNDL__MEMBER(handler->at, "command"),
			      handler->value);
}

static void check_modules(const bndl__inspection *plugin, bndl__json_file *file, const char *path)
{
	bndl__arena *arena = &file->report->arena;
	bndl__list modules = bndl__json_get_strings(arena, file->root, "modules");
	const char *folder = bndl__path_parent(arena, path);

	BNDL__EACH (const char, module, &modules)
		if (!bndl__inspected_exists(plugin, bndl__path_join(arena, folder, module)))
			BNDL__JSON_ERROR(file,
					 BNDL__ELEMENT(BNDL__MEMBER(NULL, "modules"), module_index),
					 "plugin-path", "\"%s\" does not exist", module)
				->hint = "correct the path, or remove it";
}

void bndl__check_hooks_file(bndl__inspection *plugin, const char *path)
{
	bndl__json_file file;

	if (bndl__open_component(&file, plugin, path)) {
		bndl__each_handler_in_file(&file, check_handler, plugin);
		check_modules(plugin, &file, path);
	}
	bndl__json_close(&file);
}
