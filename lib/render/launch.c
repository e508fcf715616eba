#include "render/launch.h"

#include "base/str.h"
#include "format/json/edit.h"
#include "format/shell.h"
#include "render/user_scope.h"

#include <string.h>

/* Claude Code refuses a hook in its settings that has a plugin's variable in braces, and providers
 * fill in what has braces in a server, so no variable below has any. */
#define DATA "\"$CLAUDE_PLUGIN_DATA\""

const char *bndl__hook_root(const bndl__writer *writer)
{
	return bndl__user_scope_of(writer) ? "$HOME" : "$CLAUDE_PROJECT_DIR";
}

bool bndl__names_bundle_folder(bndl__writer *writer, const char *text)
{
	if (!text || strstr(text, "CLAUDE_PLUGIN_"))
		return text != NULL;

	bndl__reference_scan scan = { .text = text, .length = strlen(text) };
	bndl__folder_reference found;

	return writer->rendering->bundle->top_folders.count &&
	       bndl__next_folder_reference(writer->scratch, bndl__index_bundle(writer), &scan,
					   &found);
}

/* Puts a folder of the project as it is written between double quotes. */
static void put_folder(bndl__buffer *out, const char *project, const char *folder)
{
	bndl__put_format(out, "%s/", project);
	bndl__put_double_quoted(out, folder);
}

/* The data folder is made at run time, since a clone has the hooks but nothing that git ignores.
 * For the same reason it brings its own ignore file. */
static void put_environment(bndl__buffer *out, const bndl__bundle_index *index, const char *project)
{
	bndl__put(out, "export CLAUDE_PLUGIN_ROOT=\"");
	put_folder(out, project, index->tree_folder);
	bndl__put(out, "\" CLAUDE_PLUGIN_DATA=\"");
	put_folder(out, project, index->data_folder);
	bndl__put(out, "\"; [ -d " DATA " ] || { mkdir -p " DATA " && echo '*' >" DATA
		       "/../.gitignore; }; ");
}

const char *bndl__hook_in_project(bndl__writer *writer, const char *text)
{
	const bndl__bundle_index *index = bndl__index_bundle(writer);
	bndl__reference_scan scan = { .text = text, .length = strlen(text) };
	bndl__shell_reader shell = { .text = text };
	bndl__buffer out = bndl__buffer_new(writer->arena);
	size_t done = 0;

	if (index)
		put_environment(&out, index, bndl__hook_root(writer));
	for (bndl__folder_reference found;
	     bndl__next_folder_reference(writer->scratch, index, &scan, &found);) {
		char quote = bndl__shell_quote_at(&shell, found.start);
		bool is_literal = quote == '\'' || quote == '\\';

		/* An inner shell expands such a variable, from the environment. */
		if (is_literal && !found.is_placeholder)
			continue;
		bndl__put_bytes(&out, text + done, found.start - done);
		if (quote == '\\') {
			bndl__put_char(&out, '$');
			bndl__put_bytes(&out, text + found.start + 2, found.end - found.start - 3);
		} else {
			bndl__put(&out, quote == '"' ? "" : quote ? "'\"" : "\"");
			put_folder(&out, bndl__hook_root(writer), found.folder);
			bndl__put(&out, quote == '"' ? "" : quote ? "\"'" : "\"");
		}
		done = found.end;
	}
	bndl__put(&out, text + done);
	return bndl__buffer_keep(&out);
}

/* A copy of the value with its commands resolved. The parser bounds the depth. */
static bndl__yaml resolve_commands(bndl__writer *writer, const bndl__yaml *value, bool *changed)
{
	bndl__yaml copy = *value;

	if (bndl__equal(value->key, "command") && bndl__names_bundle_folder(writer, value->text)) {
		copy.text = bndl__hook_in_project(writer, value->text);
		*changed = true;
	}
	copy.children = (bndl__list){ 0 };
	BNDL__EACH (const bndl__yaml, child, &value->children) {
		/* With "args" no shell runs, and a path from the project has to do. */
		const bndl__yaml resolved = bndl__yaml_get(child, "args") ?
						    *child :
						    resolve_commands(writer, child, changed);

		bndl__list_add_copy(writer->scratch, &copy.children, &resolved, sizeof(resolved));
	}
	return copy;
}

void bndl__resolve_frontmatter_hooks(bndl__writer *writer, bndl_artifact *copy)
{
	const bndl__yaml *hooks = copy->file->has_references && !writer->in_plugin ?
					  bndl__yaml_get(&copy->frontmatter.root, "hooks") :
					  NULL;
	bool changed = false;

	if (!hooks)
		return;

	const bndl__yaml resolved = resolve_commands(writer, hooks, &changed);

	if (changed)
		bndl__set_member(writer->scratch, copy, resolved);
}

/* The shell that starts a server. */
typedef struct launcher {
	bndl__arena *arena;
	const bndl__bundle_index *index;
	bndl__buffer commands; /* what follows the setting of the variables */
	/* Text that the provider may fill variables into. It reaches the shell as arguments, so
	 * that no value is ever read as shell text. */
	bndl__list arguments;
} launcher;

static void put_literal(launcher *shell, const char *text, size_t length)
{
	const char *literal = bndl__copy_bytes(shell->arena, text, length);

	if (strpbrk(literal, "${")) {
		bndl__list_add(shell->arena, &shell->arguments, literal);
		bndl__put_format(&shell->commands, "\"$arg%zu\"", shell->arguments.count);
	} else if (length) {
		bndl__put_shell_word(&shell->commands, literal);
	}
}

/* Puts a space and one word. */
static void put_word(launcher *shell, const char *word)
{
	bndl__reference_scan scan = { .text = word, .length = strlen(word) };
	size_t done = 0;

	bndl__put(&shell->commands, *word ? " " : " ''");
	for (bndl__folder_reference found;
	     bndl__next_folder_reference(shell->arena, shell->index, &scan, &found);
	     done = found.end) {
		put_literal(shell, word + done, found.start - done);
		bndl__put(&shell->commands, found.folder == shell->index->data_folder ?
						    DATA :
						    "\"$CLAUDE_PLUGIN_ROOT\"");
	}
	put_literal(shell, word + done, scan.length - done);
}

static void put_command(launcher *shell, const char *command, const char *operand)
{
	bndl__put(&shell->commands, command);
	put_word(shell, operand);
	bndl__put(&shell->commands, " && ");
}

/* The string that a JSON text holds, or NULL. */
static const char *string_in(bndl__arena *arena, const char *json)
{
	json_t *value = bndl__json_from_text(arena, json);
	const char *string = bndl__copy(arena, json_string_value(value));

	json_decref(value);
	return string;
}

/* Providers start a server in the project or in a folder below it, and few say where the project
 * is. So the shell climbs until it finds the tree, or our own folder if there is no tree. */
static void put_search(bndl__buffer *script, const bndl__bundle_index *index)
{
	bndl__put(script, "project=$(CDPATH= cd \"$0\" && pwd) || exit; until [ -d \"");
	put_folder(script, "$project", index->tree.count ? index->tree_folder : ".aiwg");
	bndl__put(script,
		  "\" ]; do [ \"$project\" != / ] || { echo 'not started in its project' >&2; "
		  "exit 1; }; project=$(dirname \"$project\"); done; ");
}

static const char *script_of(launcher *shell)
{
	bndl__buffer script = bndl__buffer_new(shell->arena);

	for (size_t i = 1; i <= shell->arguments.count; i++)
		bndl__put_format(&script, "arg%zu=$1; shift; ", i);
	if (shell->index->user)
		bndl__put(&script, "project=~; ");
	else
		put_search(&script, shell->index);
	put_environment(&script, shell->index, "$project");
	bndl__put(&script, shell->commands.data);
	return bndl__buffer_keep(&script);
}

bndl__server bndl__server_in_project(bndl__writer *writer, const bndl__server *server,
				     const char *start)
{
	bndl__arena *arena = writer->scratch;
	launcher shell = { arena, bndl__index_bundle(writer), bndl__buffer_new(arena) };
	bndl__server made = { .transport = server->transport, .command = "sh" };

	if (!shell.index)
		return *server;
	BNDL__EACH (const bndl__pair, pair, &server->env) {
		if (bndl__names_bundle_folder(writer, pair->value))
			put_command(&shell, "export",
				    bndl__concat(arena, pair->name, "=", pair->value));
		else
			bndl__list_add(arena, &made.env, pair);
	}
	BNDL__EACH (const bndl__pair, extra, &server->extras) {
		const char *folder =
			bndl__equal(extra->name, "cwd") ? string_in(arena, extra->value) : NULL;

		if (bndl__names_bundle_folder(writer, folder))
			put_command(&shell, "cd", folder);
		else
			bndl__list_add(arena, &made.extras, extra);
	}
	bndl__put(&shell.commands, "exec");
	put_word(&shell, server->command);
	BNDL__EACH (const char, word, &server->args)
		put_word(&shell, word);
	bndl__list_add(arena, &made.args, "-c");
	bndl__list_add(arena, &made.args, script_of(&shell));
	bndl__list_add(arena, &made.args, start);
	bndl__list_extend(arena, &made.args, &shell.arguments);
	bndl__buffer_free(&shell.commands);
	return made;
}
