/* A plan as a unified diff. The system's diff finds the hunks. */
#include "commands.h"
#include "fetch.h"
#include "plan_view.h"

#include <errno.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

extern char **environ;

typedef struct side {
	char *bytes;
	size_t length;
} side;

static void print_string(const char *text)
{
	print_text(text, strlen(text));
}

static void print_head(const bndl_step *step, const char *lead, const side *content)
{
	const char *entry = content->bytes ? bndl_step_entry(step) : NULL;

	print_string(lead);
	print_string(content->bytes ? (*lead == '-' ? "a/" : "b/") : "");
	print_string(content->bytes ? bndl_step_path(step) : "/dev/null");
	print_string(entry ? "\t" : "");
	print_string(entry ? entry : "");
	print_string("\n");
}

/* A file that comes or goes whole needs no comparison. */
static void print_whole(const side *content, const char *sign)
{
	const char *end = content->bytes + content->length;
	size_t lines = 0;

	for (const char *byte = content->bytes; byte < end; byte++)
		lines += *byte == '\n' || byte + 1 == end;
	if (lines)
		printf(*sign == '+' ? "@@ -0,0 +1,%zu @@\n" : "@@ -1,%zu +0,0 @@\n", lines);
	for (const char *line = content->bytes; line < end;) {
		size_t length = strcspn(line, "\n");

		print_string(sign);
		print_text(line, length + (line + length < end));
		print_string(line + length < end ? "" : "\n\\ No newline at end of file\n");
		line += length + 1;
	}
}

static FILE *spool(const side *content)
{
	FILE *file = tmpfile();

	if (file && (fwrite(content->bytes, 1, content->length, file) != content->length ||
		     fseek(file, 0, SEEK_SET) != 0)) {
		(void)fclose(file);
		return NULL;
	}
	return file;
}

/* Returns 0 or an errno value. */
static int run_diff_tool(FILE *const files[3])
{
	static const char *const argv[] = { "diff", "-u", "/dev/fd/100", "/dev/fd/101", NULL };
	static const int targets[] = { 100, 101, STDOUT_FILENO };
	posix_spawn_file_actions_t actions;
	pid_t child;
	int status = 0;
	int error = posix_spawn_file_actions_init(&actions);

	if (error)
		return error;
	for (size_t i = 0; i < 3 && !error; i++)
		error = posix_spawn_file_actions_adddup2(&actions, fileno(files[i]), targets[i]);
	if (!error)
		error = posix_spawnp(&child, argv[0], &actions, NULL, (char *const *)argv, environ);
	(void)posix_spawn_file_actions_destroy(&actions);
	if (!error && waitpid(child, &status, 0) < 0)
		error = errno;
	return error || (WIFEXITED(status) && WEXITSTATUS(status) <= 1) ? error : EIO;
}

static int print_hunks(const side *before, const side *after)
{
	FILE *files[] = { spool(before), spool(after), tmpfile() };
	int error = files[0] && files[1] && files[2] ? run_diff_tool(files) : EIO;
	char *line = NULL;
	size_t size = 0;
	ssize_t length;

	if (!error && fseek(files[2], 0, SEEK_SET) != 0)
		error = errno;
	/* Its first two lines name the temporary files. */
	for (size_t number = 0; !error && (length = getline(&line, &size, files[2])) > 0; number++)
		if (number >= 2)
			print_text(line, (size_t)length);
	free(line);
	for (size_t i = 0; i < 3; i++)
		if (files[i])
			(void)fclose(files[i]);
	return error;
}

static bool is_binary(const side *content)
{
	return content->bytes && memchr(content->bytes, '\0', content->length);
}

static int print_change(const bndl_step *step, const side *before, const side *after,
			bndl_status status)
{
	if (status != BNDL_OK || is_binary(before) || is_binary(after)) {
		print_string(status == BNDL_LIMIT   ? "Large file " :
			     status == BNDL_REFUSED ? "Private file " :
						      "Binary file ");
		print_string(bndl_step_path(step));
		print_string(bndl_step_entry(step) ? " differs in " : " differs");
		print_lines(bndl_step_entry(step) ? bndl_step_entry(step) : "\n");
		return 0;
	}
	print_head(step, "--- ", before);
	print_head(step, "+++ ", after);
	if (before->bytes && after->bytes)
		return print_hunks(before, after);
	print_whole(before->bytes ? before : after, before->bytes ? "-" : "+");
	return 0;
}

static bool shows_change(const bndl_step *step)
{
	bndl_action action = bndl_step_action(step);

	if (action >= BNDL_ACTION_KEEP)
		return bndl_step_hash(step, BNDL_SIDE_BEFORE) &&
		       bndl_step_hash(step, BNDL_SIDE_AFTER);
	return action <= BNDL_ACTION_RESTORE && bndl_step_reason(step) != BNDL_REASON_MODE;
}

/* Returns 0, or the exit code after saying what went wrong. */
static int print_step(const invocation *call, const bndl_step *step, bndl_side from, bndl_side to)
{
	side before;
	side after = { 0 };
	bndl_status status = bndl_step_bytes(&before.bytes, &before.length, step, from);
	int error = 0;

	if (status == BNDL_OK)
		status = bndl_step_bytes(&after.bytes, &after.length, step, to);

	bool is_unread = status == BNDL_LIMIT || status == BNDL_REFUSED;

	if (is_unread || (status == BNDL_OK && (before.bytes || after.bytes)))
		error = print_change(step, &before, &after, status);
	bndl_string_free(before.bytes);
	bndl_string_free(after.bytes);
	if (error)
		return fail(call, BNDL_IO,
			    "diff must be on PATH, and the temporary folder writable",
			    "cannot compare %s: %s", bndl_step_path(step), strerror(error));
	if (status != BNDL_OK && !is_unread)
		return fail(call, status, "run the command again",
			    "cannot read %s as it was planned", bndl_step_path(step));
	return 0;
}

int print_diff(const invocation *call, const bndl_plan *plan)
{
	int code = 0;

	for (size_t i = 0; speaks(call) && !code && i < bndl_plan_count(plan); i++)
		if (shows_change(bndl_plan_step(plan, i)))
			code = print_step(call, bndl_plan_step(plan, i), BNDL_SIDE_BEFORE,
					  BNDL_SIDE_AFTER);
	return code;
}

void print_both_changes(const invocation *call, const bndl_step *step)
{
	side base;

	if (!speaks(call) || !shows_change(step))
		return;
	(void)bndl_step_bytes(&base.bytes, &base.length, step, BNDL_SIDE_BASE);
	if (base.bytes) {
		say(call, "Your edit:");
		(void)print_step(call, step, BNDL_SIDE_BASE, BNDL_SIDE_BEFORE);
		say(call, "The change of its source:");
		(void)print_step(call, step, BNDL_SIDE_BASE, BNDL_SIDE_AFTER);
	} else {
		say(call,
		    "Lines with - are only in your edited file, and lines with + only in its source.");
		(void)print_step(call, step, BNDL_SIDE_BEFORE, BNDL_SIDE_AFTER);
	}
	bndl_string_free(base.bytes);
}

static int run_diff(const invocation *call)
{
	bndl_deploy_options options = plan_options(call);
	bndl_plan *plan;

	options.flags = has_option(call, "no-project-local") ? BNDL_USE_NO_PROJECT_LOCAL : 0;

	if (has_option(call, "ref") && !has_option(call, "update"))
		return fail_usage(call, NULL, "--ref needs --update");
	if (has_option(call, "update") && (options.flags || options.provider_count))
		return fail_usage(
			call, NULL,
			"--update is for all of a bundle's providers, and for no local bundle");

	/* The plan is never applied, and changed code is what most needs to be read. */
	bndl_status status =
		has_option(call, "update") ?
			plan_update(&plan, call, fetch_flags(call) | BNDL_GIT_ALLOW_RUN) :
			bndl_plan_use(&plan, call->context, &options);
	int code = print_diff(call, plan);

	if (!code)
		code = finish_plan(call, status, plan);
	bndl_plan_free(plan);
	return code;
}

static const option_spec diff_options[] = {
	PROVIDER_OPTION,
	NO_PROJECT_LOCAL_OPTION,
	{ "update", NULL, "compare with what update would write, new code included" },
	{ "ref", "REF", "with --update: compare with this branch, tag or commit" },
	{ NULL },
};

const command diff_command = {
	.name = "diff",
	.operands = "[NAME|DIR]...",
	.summary = "Show how the files differ from what use would write",
	.examples = "bundlectl diff\n"
		    "bundlectl diff tidy --provider claude\n"
		    "bundlectl diff --update knots\n",
	.options = diff_options,
	.most_operands = SIZE_MAX,
	.run = run_diff,
};
