/* Connects a client to a hook that was written for Claude Code. The library translates both ways.
 */
#include "commands.h"
#include "process.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

/* Release 1.0.0 takes this command for a usage error, and says so on stderr with status 2. A wired
 * entry tells it from this release by --wired, which moves stderr and a refusal out of its way. */
enum { WIRED_STDERR = 3, WIRED_REFUSAL = 4, REFUSAL = 2 };

typedef struct runs {
	size_t count;
	int *statuses;
	char **outputs;
	char **errors;
} runs;

static double now(void)
{
	struct timespec time = { 0 };

	(void)clock_gettime(CLOCK_MONOTONIC, &time);
	return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

/* A client that loses patience lets the action through, so no run starts that might end too late.
 */
static void run_each(const invocation *call, const bndl_event *event, runs *done)
{
	const char *timeout = option_value(call, "timeout");
	double deadline = timeout ? now() + 0.8 * strtod(timeout, NULL) : 0;
	double longest = 0;

	for (const char *payload; (payload = bndl_event_payload_at(event, done->count));) {
		double start = now();
		bytes output = { 0 };
		bytes errors = { 0 };

		if (timeout && done->count && start + longest > deadline)
			return;

		bool has_run = run_shell(call->operands.items[2], payload, &output, &errors,
					 &done->statuses[done->count]);

		done->outputs[done->count] = output.data;
		done->errors[done->count] = errors.data;
		if (!has_run) {
			perror("bundlectl: error: cannot run the hook");
			return;
		}
		done->count++;
		longest = now() - start > longest ? now() - start : longest;
	}
}

static int answer_event(const invocation *call, const bndl_event *event)
{
	size_t count = bndl_event_payload_count(event);
	runs done = { 0, calloc(count + 1, sizeof(int)), calloc(count + 1, sizeof(char *)),
		      calloc(count + 1, sizeof(char *)) };
	bndl_answer *answer;

	if (done.statuses && done.outputs && done.errors)
		run_each(call, event, &done);

	const bndl_answer_options options = { sizeof(options), done.count, done.statuses,
					      (const char *const *)done.outputs,
					      (const char *const *)done.errors };
	int code = REFUSAL;

	if (bndl_translate_answer(&answer, event, &options) == BNDL_OK) {
		code = bndl_answer_exit_status(answer);
		(void)fputs(bndl_answer_output(answer), stdout);
		(void)fputs(bndl_answer_errors(answer), stderr);
	} else {
		(void)fputs("bundlectl: error: out of memory\n", stderr);
	}
	for (size_t i = 0; done.outputs && done.errors && i < count; i++) {
		free(done.outputs[i]);
		free(done.errors[i]);
	}
	free(done.statuses);
	free(done.outputs);
	free(done.errors);
	bndl_answer_free(answer);
	return code == REFUSAL && has_option(call, "wired") ? WIRED_REFUSAL : code;
}

static int run_hook(const invocation *call)
{
	bytes payload = { 0 };
	bndl_event *event;
	long count;

	if (has_option(call, "wired") && dup2(WIRED_STDERR, STDERR_FILENO) >= 0)
		(void)close(WIRED_STDERR);
	/* One byte more than the limit shows the library that it is passed. */
	do
		count = read_more(STDIN_FILENO, &payload, BNDL_MAX_PAYLOAD_SIZE + 1);
	while (count > 0 || (count < 0 && errno == EINTR));

	const bndl_event_options options = { sizeof(options),
					     call->operands.items[0],
					     call->operands.items[1],
					     option_value(call, "matcher"),
					     payload.data,
					     payload.length };
	bndl_status status = bndl_translate_event(&event, &options);
	int code = status == BNDL_MISUSE ? finish(call, status, bndl_event_report(event)) :
					   answer_event(call, event);

	bndl_event_free(event);
	free(payload.data);
	return code;
}

static const option_spec options[] = {
	{ "matcher", "TEXT", "the hook's matcher, as Claude Code takes it" },
	{ "timeout", "SECONDS", "how long the client waits for all files of a patch" },
	{ "wired", NULL, "take descriptor 3 for stderr, and exit 4 in place of 2" },
	{ 0 },
};

const command hook_command = {
	.name = "hook",
	.heading = "For the entries that use writes",
	.operands = "PROVIDER EVENT COMMAND",
	.summary = "Run a Claude Code hook on another client's payload",
	.examples = "bundlectl hook codex PreToolUse --matcher Write ./guard.sh <payload.json\n",
	.options = options,
	.least_operands = 3,
	.most_operands = 3,
	.needs_no_project = true,
	.run = run_hook,
};
