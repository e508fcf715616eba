/* Writes a bundle's content in the working folder. Equal arguments give equal bytes. A skill has
 * three files, and each file has 4 to 8 KB.
 *
 *     generate bundle|rulesync NAME SKILLS OTHERS
 *
 * "rulesync" writes the same artifacts in that tool's layout.
 */
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))

typedef struct workload {
	const char *name;
	bool for_rulesync;
	uint64_t seed;
} workload;

static size_t below(workload *load, size_t bound)
{
	load->seed = load->seed * 6364136223846793005U + 1442695040888963407U;
	return (size_t)(load->seed >> 33) % bound;
}

static size_t put_words(workload *load, FILE *file, size_t count)
{
	static const char *const words[] = {
		"review", "the",     "change", "before", "commit",  "test",    "each",  "branch",
		"report", "failure", "with",   "input",  "read",    "callers", "of",    "a",
		"schema", "migrate", "deploy", "cache",  "latency", "budget",  "owner", "release",
	};
	size_t length = 0;

	for (size_t i = 0; i < count; i++)
		length += (size_t)fprintf(file, "%s%s", i ? " " : "",
					  words[below(load, COUNT(words))]);
	return length;
}

static FILE *create(char *path)
{
	for (char *slash = strchr(path, '/'); slash; slash = strchr(slash + 1, '/')) {
		*slash = '\0';
		(void)mkdir(path, 0777);
		*slash = '/';
	}

	FILE *file = fopen(path, "w");

	if (!file) {
		perror(path);
		exit(EXIT_FAILURE);
	}
	return file;
}

/* keys is the rest of the frontmatter, or NULL for a file with none. */
static void write_file(workload *load, const char *folder, size_t number, const char *suffix,
		       const char *keys)
{
	char path[256];

	(void)snprintf(path, sizeof(path), "%s/%s-%c%zu%s", folder, load->name, *folder, number,
		       suffix);

	FILE *file = create(path);

	if (keys) {
		(void)fputs("---\n", file);
		if (strstr(folder, "agents") || strstr(folder, "skills"))
			(void)fprintf(file, "name: %s-%c%zu\n", load->name, *folder, number);
		(void)fputs("description: ", file);
		put_words(load, file, 14);
		(void)fprintf(file, "\n%s%s---\n\n", load->for_rulesync ? "targets: [\"*\"]\n" : "",
			      keys);
	}
	for (size_t size = 4000 + below(load, 4000), used = 0; used < size; used += 2) {
		used += put_words(load, file, 12);
		(void)fputs(".\n", file);
	}
	if (fclose(file) != 0)
		exit(EXIT_FAILURE);
}

static void write_manifest(const workload *load)
{
	char path[] = "manifest.json";
	FILE *file = create(path);

	(void)fprintf(
		file,
		"{\"id\": \"%s\", \"type\": \"extension\", \"name\": \"Benchmark\", \"version\": \"1.0.0\",\n"
		" \"description\": \"Generated\", \"author\": \"Nobody\", \"manifestVersion\": \"1\",\n"
		" \"platforms\": {\"claude\": \"full\"}, \"keywords\": [\"benchmark\"],\n"
		" \"deployment\": {\"pathTemplate\": \".{platform}/skills/{id}.md\"}}\n",
		load->name);
	if (fclose(file) != 0)
		exit(EXIT_FAILURE);
}

int main(int argc, char **argv)
{
	if (argc != 5) {
		(void)fputs("usage: generate bundle|rulesync NAME SKILLS OTHERS\n", stderr);
		return 2;
	}

	workload load = { argv[2], strcmp(argv[1], "rulesync") == 0, 1 };
	bool theirs = load.for_rulesync;

	for (size_t i = 0; i < strtoul(argv[3], NULL, 10); i++) {
		write_file(&load, "skills", i, "/SKILL.md", "");
		write_file(&load, "skills", i, "/reference.md", NULL);
		write_file(&load, "skills", i, "/examples.md", NULL);
	}
	for (size_t i = 0; i < strtoul(argv[4], NULL, 10); i++) {
		write_file(&load, theirs ? "subagents" : "agents", i, ".md",
			   theirs ? "claudecode:\n  tools: Read, Grep, Glob\n" :
				    "tools: Read, Grep, Glob\n");
		write_file(&load, "commands", i, ".md", "");
		write_file(&load, "rules", i, ".md",
			   theirs ? "globs: [\"src/**/*.c\"]\n" : "paths: [\"src/**/*.c\"]\n");
	}
	if (!theirs)
		write_manifest(&load);
	return EXIT_SUCCESS;
}
