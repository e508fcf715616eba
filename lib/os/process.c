#include "os/platform.h"

#include "os/process.h"

#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

extern char **environ; /* NOLINT(readability-redundant-declaration): only some systems declare it */

enum { STREAMS = 2, IDLE_MS = 100, CHUNK_SIZE = 64 * 1024 };

typedef struct child {
	const bndl__program *program;
	pid_t id;
	struct pollfd pipes[STREAMS]; /* a descriptor is negative once its stream has ended */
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

/* The host may block or ignore signals, which git and the programs that it starts rely on. */
static int set_attributes(posix_spawnattr_t *attributes, bool keeps_terminal)
{
	int flags = POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF;
	sigset_t signals;

	(void)sigemptyset(&signals);
	(void)posix_spawnattr_setsigmask(attributes, &signals);
	(void)sigaddset(&signals, SIGTERM);
	(void)sigaddset(&signals, SIGPIPE);
	(void)sigaddset(&signals, SIGCHLD);
	(void)posix_spawnattr_setsigdefault(attributes, &signals);
	return posix_spawnattr_setflags(
		attributes, (short)(keeps_terminal ? flags : flags | POSIX_SPAWN_SETSID));
}

static int spawn(child *self, char **arguments, char **environment, const int outputs[STREAMS])
{
	const char *input = self->program->input ? self->program->input : "/dev/null";
	posix_spawn_file_actions_t actions;
	posix_spawnattr_t attributes;
	int error = posix_spawnattr_init(&attributes);

	if (error)
		return error;
	error = posix_spawn_file_actions_init(&actions);
	if (!error) {
		error = set_attributes(&attributes, self->program->keeps_terminal);
		for (int i = 0; i < STREAMS && !error; i++)
			error = posix_spawn_file_actions_adddup2(&actions, outputs[i],
								 STDOUT_FILENO + i);
		if (!error)
			error = posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, input,
								 O_RDONLY, 0);
		if (!error)
			error = posix_spawnp(&self->id, arguments[0], &actions, &attributes,
					     arguments, environment);
		(void)posix_spawn_file_actions_destroy(&actions);
	}
	(void)posix_spawnattr_destroy(&attributes);
	return error;
}

static void close_end(int *fd)
{
	if (*fd >= 0)
		(void)close(*fd);
	*fd = -1;
}

static int open_pipe(int *reading, int *writing)
{
	int ends[2];

	if (pipe(ends) != 0)
		return bndl__last_error();
	(void)fcntl(ends[0], F_SETFD, FD_CLOEXEC);
	(void)fcntl(ends[1], F_SETFD, FD_CLOEXEC);
	*reading = ends[0];
	*writing = ends[1];
	return 0;
}

static int reap(child *self, int options)
{
	pid_t ended;
	int error;

	BNDL__RETRY(error, ended = waitpid(self->id, &self->status, options));
	self->has_exited = ended != 0;
	return error;
}

static int read_stream(child *self, bndl__stream stream, char *chunk)
{
	ssize_t count;
	int error;

	BNDL__RETRY(error, count = read(self->pipes[stream].fd, chunk, CHUNK_SIZE));
	if (count > 0)
		self->is_stopped = !self->program->on_output(self->program->data, stream, chunk,
							     (size_t)count);
	else
		close_end(&self->pipes[stream].fd);
	return error;
}

/* A daemon that the program starts, such as ssh's master, may keep a pipe open for hours. So the
 * output also ends when the program has exited and nothing is left to read. */
static int read_output(child *self, char *chunk)
{
	int error = 0;

	while (!error && !self->is_stopped && (self->pipes[0].fd >= 0 || self->pipes[1].fd >= 0)) {
		int ready = poll(self->pipes, STREAMS, self->has_exited ? 0 : IDLE_MS);

		if (ready < 0 && errno != EINTR)
			return bndl__last_error();
		if (!ready && self->has_exited)
			break;
		if (ready <= 0)
			self->is_stopped =
				!self->program->on_output(self->program->data, BNDL__STDOUT, "", 0);
		if (!ready)
			error = reap(self, WNOHANG);
		for (bndl__stream i = 0; ready > 0 && (int)i < STREAMS; i++)
			if (self->pipes[i].revents && !error && !self->is_stopped)
				error = read_stream(self, i, chunk);
	}
	return error;
}

int bndl__run_program(bndl__arena *arena, const bndl__program *program, bool *has_succeeded)
{
	child self = { program, .pipes = { { -1, POLLIN }, { -1, POLLIN } } };
	char **arguments = as_vector(arena, &program->arguments);
	char **environment = environment_with(arena, &program->variables);
	char *chunk = bndl__alloc_raw(arena, CHUNK_SIZE);
	int outputs[STREAMS] = { -1, -1 };
	int error = arguments && environment && chunk && !arena->failed ? 0 : ENOMEM;

	for (int i = 0; i < STREAMS && !error; i++)
		error = open_pipe(&self.pipes[i].fd, &outputs[i]);
	if (!error)
		error = spawn(&self, arguments, environment, outputs);

	bool is_started = !error;

	for (int i = 0; i < STREAMS; i++)
		close_end(&outputs[i]);
	if (is_started)
		error = read_output(&self, chunk);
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
