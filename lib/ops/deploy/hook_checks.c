#include "ops/deploy/hook_checks.h"

#include "base/limits.h"
#include "base/path.h"
#include "base/str.h"
#include "os/input.h"
#include "plan/hook_files.h"
#include "project/programs.h"

#include <string.h>

typedef struct checker {
	bndl__session *session;
	bndl_report *report;
	bndl__arena *arena;
	bndl__map hooks;    /* those that were checked, by BUNDLE/NAME */
	bndl__map dialects; /* those whose translation was checked, by provider */
	bndl__map imported; /* the bundles whose imported hooks were checked, by id */
	bndl__map programs; /* by name: what is wrong with it, or "" */
} checker;

/* What is wrong with a program that is named without a folder, or by an absolute path; or "". */
static const char *check_program(checker *self, const char *name)
{
	const char *problem = bndl__map_get(&self->programs, name);
	bndl__file_stat stat;

	if (problem)
		return problem;
	if (*name == '/')
		problem = bndl__is_absent(bndl__input_stat_target(self->report, name, &stat)) ?
				  bndl__concat(self->arena, name, " does not exist", "") :
				  "";
	else if (!strchr(name, '/') &&
		 !bndl__find_program(self->report, self->session->workspace.context, name))
		problem = bndl__concat(self->arena, name, " is not on the PATH", "");
	else
		problem = "";
	bndl__map_put(self->arena, &self->programs, name, problem);
	return problem;
}

static const char *check_interpreter(checker *self, const char *location)
{
	bndl__buffer text = bndl__buffer_new(self->arena);
	int error = bndl__input_read(self->report, location, BNDL__MAX_MARKDOWN_SIZE, &text, NULL);
	const char *line = !error && bndl__starts_with(text.data, "#!") ? text.data + 2 : "";
	const bndl__list words = bndl__split(
		self->arena, bndl__copy_bytes(self->arena, line, strcspn(line, "\n")), " \t");

	bndl__buffer_free(&text);
	if (error && error != BNDL__OS_TOO_LARGE && error != BNDL__OS_DENIED)
		bndl__fail_os(self->report, error, location, "cannot read");
	BNDL__EACH (const char, word, &words)
		if (!bndl__equal(bndl__path_name(word), "env") && *word != '-' &&
		    !strchr(word, '='))
			return check_program(self, word);
	return "";
}

/* The same for a script, whose path is relative to the project, or NULL if it has no place. */
static const char *check_script(checker *self, const char *path)
{
	bndl__workspace *workspace = &self->session->workspace;
	const bndl__path_node *node =
		path && bndl__path_is_plain(path) ? bndl__workspace_find(workspace, path) : NULL;

	if (!node || node->error || bndl__zone_of(node) != BNDL__ZONE_OPEN)
		return "";
	if (!bndl__is_file(&node->stat))
		return bndl__concat(self->arena, path, " does not exist", "");
	if (!bndl__is_executable(&node->stat))
		return bndl__concat(self->arena, path, " is not executable", "");
	return check_interpreter(self, bndl__node_location(self->arena, workspace, node));
}

/* The first word of shell text, without its quotes and braces. */
static const char *first_word(bndl__arena *arena, const char *text)
{
	bndl__buffer word = bndl__buffer_new(arena);
	bool is_quoted = false;

	for (text += strspn(text, " \t\n"); *text && (is_quoted || !strchr(" \t\n;|&<>", *text));
	     text++) {
		if (*text == '"' || *text == '\'')
			is_quoted = !is_quoted;
		else if (*text != '{' && *text != '}')
			bndl__put_char(&word, *text);
	}
	return bndl__buffer_keep(&word);
}

/* Whether a first word is the shell's own, or means something else once it is expanded. */
static bool is_shell_syntax(const char *word)
{
	static const char *const own[] = { ".",      "case",  "cd",     "command", "echo",
					   "eval",   "exec",  "exit",   "export",  "false",
					   "for",    "if",    "printf", "read",    "set",
					   "source", "test",  "trap",   "true",    "type",
					   "umask",  "unset", "until",  "while",   NULL };

	return !*word || !bndl__is_made_of(word, "/._-+@ ") || bndl__index_of(own, word) >= 0;
}

static const char *check_hook(checker *self, const bndl_artifact *artifact)
{
	const bndl__hook *hook = artifact->hook;
	const char *word = hook->run.count ? hook->run.items[0] :
			   hook->command   ? first_word(self->arena, hook->command) :
					     "";
	const char *in_tree = bndl__path_below(hook->run.count ? "." : "$CLAUDE_PLUGIN_ROOT", word);
	const char *in_project = bndl__path_below("$CLAUDE_PROJECT_DIR", word);
	const char *tree = bndl__path_join(self->arena, BNDL__TREES_FOLDER, artifact->owner->id);

	if (in_tree)
		return check_script(
			self, bndl__session_path(self->session, NULL,
						 bndl__path_join(self->arena, tree, in_tree)));
	if (is_shell_syntax(in_project ? in_project : word))
		return "";
	if (*word == '/' || !strchr(word, '/'))
		return check_program(self, word);
	/* In the user scope, any folder may be the project. */
	if (self->session->workspace.home)
		return "";
	return check_script(self, in_project ? in_project :
					       word + (bndl__starts_with(word, "./") ? 2 : 0));
}

static void report_hook(checker *self, const bndl_artifact *artifact)
{
	const char *name = bndl__path_join(self->arena, artifact->owner->id, artifact->name);

	if (bndl__map_claim(self->arena, &self->hooks, name, artifact))
		return;

	const char *problem = check_hook(self, artifact);

	if (*problem)
		bndl__warn(self->report, "hook-cannot-start", NULL, "the hook %s cannot start: %s",
			   name, problem)
			->bundle = artifact->owner->id;
}

/* An imported entry holds several hooks, and its step names only the first. */
static void report_imported_hooks(checker *self, const bndl_bundle *bundle,
				  const bndl__choices *choices)
{
	if (bndl__map_claim(self->arena, &self->imported, bundle->identity.id, bundle))
		return;
	BNDL__EACH (const bndl_artifact, each, &bundle->artifacts)
		if (each->hook && !each->hook->opt_in && !bndl__is_disabled(choices, each))
			report_hook(self, each);
}

static void report_translator(checker *self, const bndl__hook_dialect *dialect)
{
	if (dialect != BNDL__CLAUDE_HOOKS &&
	    !bndl__map_claim(self->arena, &self->dialects, dialect->provider, dialect) &&
	    *check_program(self, "bundlectl"))
		bndl__warn(self->report, "hook-untranslated", NULL,
			   "bundlectl is not on the PATH, so %s runs hooks untranslated, and a "
			   "safety-critical guard blocks all that it is asked about",
			   bndl__provider_find(dialect->provider)->title)
			->hint = "install bundlectl 1.1 or later where the client finds it";
}

void bndl__check_wired_hooks(const bndl__round *round)
{
	checker self = { round->session, round->report, &round->report->arena };

	/* A host that gives no PATH has not said what this machine has. */
	if (!bndl__getenv(self.arena, self.session->workspace.context, "PATH"))
		return;
	BNDL__FOR (step, &round->steps) {
		const bndl__claim *winner = step->outcome.winner;
		const bndl_artifact *artifact = winner ? winner->output->artifact : NULL;
		const bndl__hook_dialect *dialect =
			artifact && artifact->hook && step->seen == BNDL__SEEN_CONTENT ?
				bndl__hook_dialect_of_step(step) :
				NULL;

		if (!dialect)
			continue;
		report_hook(&self, artifact);
		if (winner->recorded && winner->recorded->imported)
			report_imported_hooks(&self, artifact->bundle, round->request->choices);
		else
			report_translator(&self, dialect);
	}
}
