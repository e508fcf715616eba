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

enum { STREAMS = 3, CHUNK = 65536, SIGNALLED = 128 };

long read_more(int descriptor, bytes *into, size_t limit)
{
	if (into->capacity <= into->length + CHUNK) {
		size_t capacity = into->length * 2 + CHUNK + 1;
		char *data = realloc(into->data, capacity);

		if (!data)
			return -1;
		into->data = data;
		into->capacity = capacity;
	}

	ssize_t count = read(descriptor, into->data + into->length, CHUNK);

	into->length += count > 0 ? (size_t)count : 0;
	into->length = into->length < limit ? into->length : limit;
	into->data[into->length] = '\0';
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

/* Writes and reads by turns, lest both sides wait on a full pipe. Returns 0 or an error number. */
static int exchange(struct pollfd ends[STREAMS], const char *input, bytes *const into[STREAMS])
{
	size_t left = strlen(input);

	while (ends[0].fd >= 0 || ends[1].fd >= 0 || ends[2].fd >= 0) {
		if (poll(ends, STREAMS, -1) < 0) {
			if (errno == EINTR)
				continue;
			return errno;
		}
		for (int i = 0; i < STREAMS; i++) {
			if (!ends[i].revents)
				continue;

			long count = i ? read_more(ends[i].fd, into[i], BNDL_MAX_PAYLOAD_SIZE) :
					 write(ends[0].fd, input, left);

			if (count < 0 && (errno == EAGAIN || errno == EINTR))
				continue;
			if (count < 0 && i)
				return errno;
			if (count > 0 && !i) {
				input += count;
				left -= (size_t)count;
			}
			if (count <= 0 || (!i && !left))
				close_end(&ends[i].fd);
		}
	}
	return 0;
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
		error = exchange(ends, input, (bytes *const[]){ NULL, output, errors });
	for (int i = 0; i < STREAMS; i++)
		close_end(&ends[i].fd);
	while (has_started && !error && waitpid(child, &ending, 0) < 0)
		error = errno == EINTR ? 0 : errno;
	*status = WIFEXITED(ending) ? WEXITSTATUS(ending) : SIGNALLED + WTERMSIG(ending);
	errno = error;
	return !error;
}
