#include "os/platform.h"

#include "os/process.h"

#include "os/file.h"
#include "os/system.h"

#include <limits.h>
#include <signal.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

extern char **environ; /* NOLINT(readability-redundant-declaration): only some systems declare it */

enum { STREAMS = 3, IDLE_MS = 100, CHUNK_SIZE = 64 * 1024 };

typedef struct child {
	const bndl__program *program;
	pid_t id;
	struct pollfd pipes[STREAMS]; /* a descriptor is negative once its stream has ended */
	const char *input;            /* what it has not been given yet */
	bool has_exited;
	bool is_stopped;
	int status;
} child;

/* The strings with a NULL after them; NULL if memory has run out. */
static char **as_vector(bndl__arena *arena, const bndl__list *strings)
{
	char **vector = bndl__alloc_array(arena, strings->count + 1, sizeof(*vector));

	for (size_t i = 0; vector && i < strings->count; i++)
		vector[i] = strings->items[i];
	return vector;
}

static bool is_changed(const bndl__list *changes, const char *variable)
{
	size_t length = strcspn(variable, "=");

	BNDL__EACH (const char, change, changes)
		if (strcspn(change, "=") == length && strncmp(change, variable, length) == 0)
			return true;
	return false;
}

static char **environment_with(bndl__arena *arena, const bndl__list *changes)
{
	bndl__list variables = { 0 };

	for (char **variable = environ; variable && *variable; variable++)
		if (!is_changed(changes, *variable))
			bndl__list_add(arena, &variables, *variable);
	BNDL__EACH (const char, change, changes)
		if (strchr(change, '='))
			bndl__list_add(arena, &variables, change);
	return as_vector(arena, &variables);
}

static void close_end(int *fd)
{
	bndl__close(*fd);
	*fd = -1;
}

static int open_pipe(int *reading, int *writing)
{
	int ends[2] = { -1, -1 };
	int error;

	BNDL__RETRY(error, bndl__system->pipe(ends));
	*reading = ends[0];
	*writing = ends[1];
	return error;
}

static int reap(child *self, int options)
{
	pid_t ended;
	int error;

	BNDL__RETRY(error, ended = bndl__system->waitpid(self->id, &self->status, options));
	self->has_exited = ended != 0;
	return error;
}

static int read_stream(child *self, bndl__stream stream, char *chunk)
{
	ssize_t count;
	int error;

	BNDL__RETRY(error, count = bndl__system->read(self->pipes[stream].fd, chunk, CHUNK_SIZE));
	if (count > 0)
		self->is_stopped = !self->program->on_output(self->program->data, stream, chunk,
							     (size_t)count);
	else
		close_end(&self->pipes[stream].fd);
	return error;
}

/* A pipe that is ready takes this much without blocking. */
static int write_input(child *self)
{
	size_t length = strnlen(self->input, PIPE_BUF);
	ssize_t count;
	int error;

	BNDL__RETRY(error,
		    count = bndl__system->write(self->pipes[BNDL__STDIN].fd, self->input, length));
	self->input += error ? 0 : count;
	if (!*self->input)
		close_end(&self->pipes[BNDL__STDIN].fd);
	return error;
}

static int serve_pipes(child *self, char *chunk)
{
	int error = self->pipes[BNDL__STDIN].revents ? write_input(self) : 0;

	for (bndl__stream i = BNDL__STDOUT; i <= BNDL__STDERR; i++)
		if (self->pipes[i].revents && !error && !self->is_stopped)
			error = read_stream(self, i, chunk);
	return error;
}

static bool has_output(const child *self)
{
	return self->pipes[BNDL__STDOUT].fd >= 0 || self->pipes[BNDL__STDERR].fd >= 0;
}

/* A daemon that the program starts, such as ssh's master, may keep a pipe open for hours. So the
 * output also ends when the program has exited and nothing is left to read. */
static int exchange(child *self, char *chunk)
{
	int error = 0;

	self->is_stopped = !self->program->make_input(self->program->data, &self->input);
	if (!*self->input)
		close_end(&self->pipes[BNDL__STDIN].fd);
	while (!error && !self->is_stopped && has_output(self)) {
		int ready =
			bndl__system->poll(self->pipes, STREAMS, self->has_exited ? 0 : IDLE_MS);

		if (ready < 0 && errno != EINTR)
			return bndl__last_error();
		if (!ready && self->has_exited)
			break;
		if (ready <= 0)
			self->is_stopped =
				!self->program->on_output(self->program->data, BNDL__STDOUT, "", 0);
		if (!ready)
			error = reap(self, WNOHANG);
		if (ready > 0)
			error = serve_pipes(self, chunk);
	}
	return error;
}

int bndl__run_program(bndl__arena *arena, const bndl__program *program, bool *has_succeeded)
{
	child self = { program, .pipes = { { -1, POLLOUT }, { -1, POLLIN }, { -1, POLLIN } },
		       .input = "" };
	bndl__spawning how = { as_vector(arena, &program->arguments),
			       environment_with(arena, &program->variables),
			       { -1, -1, -1 },
			       !program->keeps_terminal };
	char *chunk = bndl__alloc_raw(arena, CHUNK_SIZE);
	int error = how.arguments && how.environment && chunk && !arena->failed ? 0 : ENOMEM;

	if (!error)
		error = open_pipe(&how.streams[BNDL__STDIN], &self.pipes[BNDL__STDIN].fd);
	for (int i = BNDL__STDOUT; i < STREAMS && !error; i++)
		error = open_pipe(&self.pipes[i].fd, &how.streams[i]);
	if (!error)
		BNDL__RETRY(error, self.id = bndl__system->spawn(&how));

	bool is_started = !error;

	for (int i = BNDL__STDOUT; i < STREAMS; i++)
		close_end(&how.streams[i]);
	if (is_started)
		error = exchange(&self, chunk);
	/* This stayed open so that a program which ends early brings no SIGPIPE upon the host. */
	close_end(&how.streams[BNDL__STDIN]);
	if (is_started && !self.has_exited && (error || self.is_stopped))
		(void)kill(program->keeps_terminal ? self.id : -self.id, SIGTERM);
	for (int i = 0; i < STREAMS; i++)
		close_end(&self.pipes[i].fd);

	int late_error = is_started && !self.has_exited ? reap(&self, 0) : 0;

	error = error ? error : late_error;
	*has_succeeded = !error && !self.is_stopped && WIFEXITED(self.status) &&
			 WEXITSTATUS(self.status) == 0;
	return error;
}
