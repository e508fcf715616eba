/* What happens only with a person present: colour, progress, questions and Ctrl-C. */
#include "cli.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

/* Work that ends sooner than this shows no progress at all. */
enum { FIRST_PROGRESS_MS = 400, NEXT_PROGRESS_MS = 100 };

static volatile sig_atomic_t interrupted;
static long long next_progress;
static bool progress_shown;

bool is_terminal(FILE *stream)
{
	const char *term = getenv("TERM");

	return term && strcmp(term, "dumb") != 0 && isatty(fileno(stream));
}

bool uses_colour(FILE *stream)
{
	const char *refusal = getenv("NO_COLOR");

	return (!refusal || !*refusal) && is_terminal(stream);
}

static long long milliseconds(void)
{
	struct timespec now = { 0 };

	(void)clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * 1000LL + now.tv_nsec / 1000000;
}

static void show_progress(void *data, bndl_phase phase, size_t done, size_t total)
{
	static const char *const verbs[] = { "Reading", "Comparing", "Writing", "Committing",
					     "Fetching" };

	(void)data;
	if (milliseconds() < next_progress || phase > BNDL_PHASE_FETCH)
		return;
	next_progress = milliseconds() + NEXT_PROGRESS_MS;
	progress_shown = true;
	(void)fprintf(stderr, "\r%s %zu of %zu\033[K", verbs[phase], done, total);
	(void)fflush(stderr);
}

void clear_progress(void)
{
	if (progress_shown) {
		(void)fputs("\r\033[K", stderr);
		(void)fflush(stderr);
	}
	progress_shown = false;
}

static void note_signal(int number)
{
	interrupted = number;
}

bool is_interrupted(void)
{
	return interrupted;
}

static int was_interrupted(void *data)
{
	(void)data;
	return interrupted;
}

void watch_terminal(const invocation *call)
{
	static const int signals[] = { SIGINT, SIGTERM, SIGHUP };
	/* A second signal kills; the journal then brings the project back. */
	struct sigaction action = { .sa_handler = note_signal, .sa_flags = (int)SA_RESETHAND };

	for (size_t i = 0; i < sizeof(signals) / sizeof(*signals); i++) {
		struct sigaction before;

		if (sigaction(signals[i], NULL, &before) == 0 && before.sa_handler != SIG_IGN)
			(void)sigaction(signals[i], &action, NULL);
	}
	bndl_context_set_cancel(call->context, was_interrupted, NULL);
	next_progress = milliseconds() + FIRST_PROGRESS_MS;
	if (speaks(call) && is_terminal(stderr))
		bndl_context_set_progress(call->context, show_progress, NULL);
}

void reraise_interrupt(void)
{
	if (interrupted)
		(void)raise(interrupted);
}

bool can_ask(const invocation *call)
{
	return !call->json && isatty(STDIN_FILENO) && isatty(STDERR_FILENO);
}

bool confirm(const char *question, const char *subject)
{
	char *answer = NULL;
	size_t size = 0;

	if (interrupted)
		return false;
	clear_progress();
	put_text(stderr, subject);
	(void)fprintf(stderr, ": %s [y/N] ", question);
	(void)fflush(stderr);

	bool is_answered = getline(&answer, &size, stdin) > 0;
	bool agreed = is_answered && (*answer == 'y' || *answer == 'Y');

	if (!is_answered)
		(void)fputc('\n', stderr);
	free(answer);
	return agreed;
}
