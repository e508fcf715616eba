#include "source/git/command.h"

#include "base/limits.h"
#include "base/str.h"
#include "os/process.h"

#include <stdlib.h>

enum { LONGEST_COMPLAINT = 2000 };

static const char *const safe_options[] = {
	"--no-replace-objects",
	"--literal-pathspecs",
	"-c",
	"core.hooksPath=/dev/null",
	"-c",
	"core.fsync=none", /* the scratch repository is deleted in a moment */
	"-c",
	"core.logAllRefUpdates=false",
	"-c",
	"fetch.fsckObjects=true",
	"-c",
	"fetch.writeCommitGraph=false",
	NULL
};

/* What points git at a repository, as it is set while one of git's own hooks runs us. The
 * GIT_CONFIG_* variables stay, since they may carry authentication. */
static const char *const repository_variables[] = { "GIT_ALTERNATE_OBJECT_DIRECTORIES",
						    "GIT_COMMON_DIR",
						    "GIT_CONFIG",
						    "GIT_DIR",
						    "GIT_GRAFT_FILE",
						    "GIT_IMPLICIT_WORK_TREE",
						    "GIT_INDEX_FILE",
						    "GIT_INTERNAL_SUPER_PREFIX",
						    "GIT_NAMESPACE",
						    "GIT_NO_REPLACE_OBJECTS",
						    "GIT_OBJECT_DIRECTORY",
						    "GIT_PREFIX",
						    "GIT_QUARANTINE_PATH",
						    "GIT_REPLACE_REF_BASE",
						    "GIT_SHALLOW_FILE",
						    "GIT_WORK_TREE",
						    NULL };

typedef struct git_run {
	bndl__remote *remote;
	const bndl__git_call *call;
	bndl__buffer line; /* of stderr, so far */
	bndl__buffer complaint;
	size_t done; /* as last passed on */
	size_t total;
} git_run;

void bndl__refuse_large_repository(const bndl__remote *remote, const char *what)
{
	bndl__error(remote->report, BNDL_LIMIT, "repository-too-large", NULL,
		    "%s is past the limit of %s", remote->address->location.url, what)
		->hint = "name a smaller folder of it, or clone it yourself and add that";
}

/* Passes on a line such as "Receiving objects:  45% (450/1000), 1.20 MiB | 2.00 MiB/s". */
static bool take_progress(git_run *self, const char *line)
{
	bndl__remote *remote = self->remote;
	const char *counts = strstr(line, "% (");
	char *slash;

	if (strstr(line, " GiB |")) {
		bndl__refuse_large_repository(remote, "1 GiB");
		return false;
	}
	if (!counts)
		return true;

	size_t done = strtoul(counts + strlen("% ("), &slash, 10);
	size_t total = *slash == '/' ? strtoul(slash + 1, NULL, 10) : 0;

	/* Git repeats a count whenever its speed changes, which would pass for a new stage. */
	if (done == self->done && total == self->total)
		return true;
	self->done = done;
	self->total = total;
	return bndl__progress(remote->report, &remote->context->run_options, BNDL_PHASE_FETCH, done,
			      total);
}

static bool end_line(git_run *self)
{
	const char *line = self->line.data;
	bool is_progress = strstr(line, "% (") || strstr(line, " objects: ") ||
			   bndl__starts_with(line, "remote: Total ");
	bool goes_on = !is_progress || take_progress(self, line);

	if (!is_progress && *line && self->complaint.length < LONGEST_COMPLAINT)
		bndl__put_format(&self->complaint, "%s%s", self->complaint.length ? " " : "", line);
	bndl__buffer_resize(&self->line, 0);
	return goes_on;
}

static bool take_stderr(git_run *self, const char *bytes, size_t length)
{
	for (size_t i = 0; i < length; i++) {
		if (bytes[i] != '\n' && bytes[i] != '\r') {
			if (self->line.length < LONGEST_COMPLAINT)
				bndl__put_char(&self->line, bytes[i]);
		} else if (!end_line(self)) {
			return false;
		}
	}
	return true;
}

static bool make_input(void *data, const char **text)
{
	const bndl__git_call *call = ((git_run *)data)->call;

	return !call->produce || call->produce(call->data, text);
}

static bool on_output(void *data, bndl__stream stream, const char *bytes, size_t length)
{
	git_run *self = data;
	const bndl__git_call *call = self->call;

	/* Silence brings no progress: git may be asking for a password, which that would overwrite.
	 */
	if (bndl__is_cancelled(self->remote->report, &self->remote->context->run_options))
		return false;
	if (stream == BNDL__STDERR)
		return take_stderr(self, bytes, length);
	if (call->consume)
		return call->consume(call->data, bytes, length);
	if (call->output && call->output->length > BNDL__MAX_JSON_SIZE) {
		bndl__refuse_large_repository(self->remote, "64 MiB of names");
		return false;
	}
	if (call->output)
		bndl__put_bytes(call->output, bytes, length);
	return !self->remote->report->arena.failed;
}

/* The list holds after insteadOf and redirects too. A URL that came with a clone cannot be led to a
 * local repository, unless it is one and so has been allowed. */
static const char *allowed_protocols(bndl__arena *arena, const bndl__remote *remote)
{
	const char *chosen = bndl__getenv(arena, remote->context, "GIT_ALLOW_PROTOCOL");

	return chosen ? chosen :
			bndl__concat(arena, "https:ssh:", bndl__git_protocol(arena, remote->url),
				     remote->address->is_typed ? ":file" : "");
}

static bndl__list variables_for(bndl__arena *arena, const bndl__remote *remote)
{
	bndl__list variables = bndl__list_of(arena, repository_variables);

	bndl__list_add(arena, &variables, "LC_ALL=C"); /* its messages are read */
	bndl__list_add(
		arena, &variables,
		bndl__concat(arena, "GIT_ALLOW_PROTOCOL=", allowed_protocols(arena, remote), ""));
	if (!remote->may_prompt) {
		bndl__list_add(arena, &variables, "GIT_TERMINAL_PROMPT=0");
		bndl__list_add(arena, &variables, "GCM_INTERACTIVE=never");
	}
	return variables;
}

bndl__git_outcome bndl__run_git(bndl__remote *remote, bndl__git_call call)
{
	bndl_report *report = remote->report;
	bndl__arena *arena = &report->arena;
	size_t mark = report->diagnostics.count;
	git_run self = { remote, &call, bndl__buffer_new(arena), bndl__buffer_new(arena) };
	bndl__program program = { bndl__list_of(arena, BNDL__ARGUMENTS("git", "--git-dir",
								       remote->git_dir)),
				  variables_for(arena, remote),
				  remote->may_prompt,
				  make_input,
				  on_output,
				  &self };
	const bndl__list options = bndl__list_of(arena, safe_options);
	const bndl__list arguments = bndl__list_of(arena, call.arguments);
	bool has_succeeded;

	bndl__list_extend(arena, &program.arguments, &options);
	bndl__list_extend(arena, &program.arguments, &arguments);

	int error = bndl__run_program(arena, &program, &has_succeeded);

	if (error == BNDL__OS_ABSENT)
		bndl__error(report, BNDL_NOT_FOUND, "git-missing", NULL,
			    "git is needed to fetch %s, and is not on the PATH",
			    remote->address->location.url)
			->hint = "install git";
	else if (error)
		bndl__fail_os(report, error, NULL, "cannot run git");
	/* Ctrl-C may have ended git before we saw it. */
	if (!has_succeeded && !bndl__failed_since(report, mark))
		on_output(&self, BNDL__STDERR, "\n", 1);
	bndl__buffer_free(&self.line);
	remote->complaint = bndl__without_credentials(arena, bndl__buffer_keep(&self.complaint));
	if (bndl__failed_since(report, mark))
		return BNDL__GIT_ABORTED;
	return has_succeeded ? BNDL__GIT_SUCCEEDED : BNDL__GIT_COMPLAINED;
}

bool bndl__git_succeeded(bndl__remote *remote, bndl__git_outcome outcome)
{
	const char *url = remote->address->location.url;

	if (outcome != BNDL__GIT_COMPLAINED)
		return outcome == BNDL__GIT_SUCCEEDED;
	if (strstr(remote->complaint, "fsck error"))
		bndl__error(remote->report, BNDL_REFUSED, "repository-unsafe", NULL,
			    "git finds %s malformed: %s", url, remote->complaint);
	else
		bndl__error(remote->report, BNDL_NOT_FOUND, "fetch-failed", NULL,
			    "cannot fetch %s: %s", url,
			    *remote->complaint ? remote->complaint : "git failed without a message")
			->hint = "see whether `git ls-remote` works with that URL; "
				 "a private repository needs a credential helper or an SSH key";
	return false;
}
