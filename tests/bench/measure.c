/* Runs commands one after the other, without a shell and with their output dropped, and prints the
 * microseconds that they took together and the largest resident size among them, in KiB.
 *
 *     measure COMMAND [ARGUMENT...] [--then COMMAND [ARGUMENT...]]...
 */
#include <fcntl.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

extern char **environ;

static long long microseconds(void)
{
	struct timespec now;

	(void)clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * 1000000LL + now.tv_nsec / 1000;
}

static void run(char **argv, const posix_spawn_file_actions_t *silence)
{
	pid_t child;
	int status = -1;

	if (!argv[0] || posix_spawnp(&child, argv[0], silence, NULL, argv, environ) != 0 ||
	    waitpid(child, &status, 0) < 0 || status != 0) {
		(void)fprintf(stderr, "measure: %s failed (status %d)\n",
			      argv[0] ? argv[0] : "nothing", status);
		exit(EXIT_FAILURE);
	}
}

int main(int argc, char **argv)
{
	posix_spawn_file_actions_t silence;
	struct rusage usage;

	if (argc < 2 || posix_spawn_file_actions_init(&silence) != 0 ||
	    posix_spawn_file_actions_addopen(&silence, STDOUT_FILENO, "/dev/null", O_WRONLY, 0) !=
		    0 ||
	    posix_spawn_file_actions_adddup2(&silence, STDOUT_FILENO, STDERR_FILENO) != 0)
		return EXIT_FAILURE;

	long long start = microseconds();

	for (int first = 1, end = 1; first < argc; first = ++end) {
		while (end < argc && strcmp(argv[end], "--then") != 0)
			end++;
		argv[end] = NULL;
		run(argv + first, &silence);
	}

	long long elapsed = microseconds() - start;

	(void)getrusage(RUSAGE_CHILDREN, &usage);
	printf("%lld %ld\n", elapsed, usage.ru_maxrss);
	return EXIT_SUCCESS;
}
