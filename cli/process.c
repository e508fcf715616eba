#include "process.h"

#include <bundlelife.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

extern char **environ;

enum { STREAMS = 3, CHUNK = 65536, SIGNALLED = 128, QUIET_MILLISECONDS = 50 };

long read_more(int descriptor, bytes *into, size_t limit)
{
	char chunk[CHUNK];
	ssize_t count = read(descriptor, chunk, sizeof(chunk));
	size_t room = limit - into->length;

	if (count <= 0)
		return count;

	size_t kept = (size_t)count < room ? (size_t)count : room;
	size_t length = into->length + kept;
	size_t capacity = length < into->capacity ? into->capacity : 2 * length + 1;
	char *data = realloc(into->data, capacity);

	if (!data)
		return -1;
	memcpy(data + into->length, chunk, kept);
	data[length] = '\0';
	*into = (bytes){ data, length, capacity };
	return count;
}

static void close_end(int *descriptor)
{
	if (*descriptor >= 0)
		(void)close(*descriptor);
	*descriptor = -1;
}

/* Gives the child a pipe for each standard stream. Returns 0 or an error number. */
static int spawn(pid_t *child, const char *text, struct pollfd ours[STREAMS])
{
	char *const arguments[] = { (char *)"sh", (char *)"-c", (char *)text, NULL };
	int theirs[STREAMS] = { -1, -1, -1 };
	posix_spawn_file_actions_t actions;
	int error = posix_spawn_file_actions_init(&actions);

	if (error)
		return error;
	for (int i = 0; i < STREAMS && !error; i++) {
		int ends[2];

		if (pipe(ends) != 0) {
			error = errno;
			break;
		}
		ours[i] = (struct pollfd){ ends[i == 0], i == 0 ? POLLOUT : POLLIN };
		theirs[i] = ends[i != 0];
		(void)fcntl(ends[0], F_SETFD, FD_CLOEXEC);
		(void)fcntl(ends[1], F_SETFD, FD_CLOEXEC);
		(void)fcntl(ours[i].fd, F_SETFL, O_NONBLOCK);
		error = posix_spawn_file_actions_adddup2(&actions, theirs[i], i);
	}
	if (!error)
		error = posix_spawn(child, "/bin/sh", &actions, NULL, arguments, environ);
	for (int i = 0; i < STREAMS; i++)
		close_end(&theirs[i]);
	(void)posix_spawn_file_actions_destroy(&actions);
	return error;
}

static bool has_ended(pid_t child)
{
	siginfo_t ending = { 0 };

	return waitid(P_PID, (id_t)child, &ending, WEXITED | WNOHANG | WNOWAIT) == 0 &&
	       ending.si_pid;
}

/* Each moves what a pipe is ready for, and closes it at its end. This one returns 0 or an error
 * number. */
static int drain(int *end, bytes *into)
{
	long count = read_more(*end, into, BNDL_MAX_PAYLOAD_SIZE);

	if (!count)
		close_end(end);
	return count < 0 && errno != EAGAIN && errno != EINTR ? errno : 0;
}

static void feed(int *end, const char **input, size_t *left)
{
	ssize_t count = write(*end, *input, *left);

	if (count > 0) {
		*input += count;
		*left -= (size_t)count;
	}
	if (!*left || (count < 0 && errno != EAGAIN && errno != EINTR))
		close_end(end);
}

/* Writes and reads by turns, lest both sides wait on a full pipe. What the child has left running
 * may keep the pipes open, and is not waited for. Returns 0 or an error number. */
static int exchange(pid_t child, struct pollfd ends[STREAMS], const char *input, bytes *output,
		    bytes *errors)
{
	size_t left = strlen(input);
	bool is_over = false;
	int error = 0;

	while (!error && (ends[0].fd >= 0 || ends[1].fd >= 0 || ends[2].fd >= 0)) {
		int ready = poll(ends, STREAMS, is_over ? 0 : QUIET_MILLISECONDS);

		if (ready < 0 && errno != EINTR)
			return errno;
		if (!ready && is_over)
			break;
		if (ready > 0 && ends[0].revents)
			feed(&ends[0].fd, &input, &left);
		if (ready > 0 && ends[1].revents)
			error = drain(&ends[1].fd, output);
		if (ready > 0 && ends[2].revents && !error)
			error = drain(&ends[2].fd, errors);
		is_over = is_over || has_ended(child);
	}
	return error;
}

static void do_nothing(int signal_number)
{
	(void)signal_number;
}

bool run_shell(const char *text, const char *input, bytes *output, bytes *errors, int *status)
{
	struct pollfd ends[STREAMS] = { { -1 }, { -1 }, { -1 } };
	pid_t child = 0;
	int ending = 0;

	/* A child need not read its input. Unlike an ignored signal, a handler is not inherited. */
	(void)sigaction(SIGPIPE, &(struct sigaction){ .sa_handler = do_nothing }, NULL);

	int error = spawn(&child, text, ends);
	bool has_started = !error;

	if (has_started)
		error = exchange(child, ends, input, output, errors);
	for (int i = 0; i < STREAMS; i++)
		close_end(&ends[i].fd);
	while (has_started && !error && waitpid(child, &ending, 0) < 0)
		error = errno == EINTR ? 0 : errno;
	*status = WIFEXITED(ending) ? WEXITSTATUS(ending) : SIGNALLED + WTERMSIG(ending);
	errno = error;
	return !error;
}
