/* Check records each passing assertion in a file, which is too slow here; so this aborts. */
#include "fault/tree.h"

#include <dirent.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static void must(bool succeeded, const char *path)
{
	if (!succeeded) {
		perror(path);
		abort();
	}
}

static node read_node(const char *path)
{
	struct stat status;

	must(lstat(path, &status) == 0, path);

	size_t size = S_ISDIR(status.st_mode) ? 0 : (size_t)status.st_size;
	node found = { strdup(path), status.st_mode, calloc(1, size + 1), size };

	must(found.path && found.content, path);
	if (S_ISLNK(found.mode)) {
		must(readlink(path, found.content, size) == (ssize_t)size, path);
	} else if (size) {
		int fd = open(path, O_RDONLY);

		must(read(fd, found.content, size) == (ssize_t)size && close(fd) == 0, path);
	}
	return found;
}

static void read_folder(tree *files, const char *folder)
{
	DIR *stream = opendir(folder);

	must(stream, folder);
	for (const struct dirent *entry; (entry = readdir(stream));) {
		char path[PATH_MAX];

		if (strcmp(entry->d_name, ".") == 0 || strcmp(entry->d_name, "..") == 0)
			continue;
		(void)snprintf(path, sizeof(path), "%s/%s", folder, entry->d_name);
		if (files->count % 256 == 0) {
			node *more = realloc(files->nodes, (files->count + 256) * sizeof(node));

			must(more, path);
			files->nodes = more;
		}
		files->nodes[files->count] = read_node(path);
		if (S_ISDIR(files->nodes[files->count++].mode))
			read_folder(files, path);
	}
	(void)closedir(stream);
}

static int by_path(const void *left, const void *right)
{
	return strcmp(((const node *)left)->path, ((const node *)right)->path);
}

tree read_tree(void)
{
	tree files = { 0 };

	read_folder(&files, "..");
	must(files.nodes, "..");
	qsort(files.nodes, files.count, sizeof(node), by_path);
	return files;
}

void free_tree(tree *files)
{
	for (size_t i = 0; i < files->count; i++) {
		free(files->nodes[i].path);
		free(files->nodes[i].content);
	}
	free(files->nodes);
	*files = (tree){ 0 };
}

const node *find_node(const tree *files, const char *path)
{
	const node key = { (char *)path };

	return bsearch(&key, files->nodes, files->count, sizeof(node), by_path);
}

bool is_same_node(const node *one, const node *other)
{
	return one && other && one->mode == other->mode && one->size == other->size &&
	       memcmp(one->content, other->content, one->size) == 0;
}

static bool has_equal(const tree *files, const node *each)
{
	return is_same_node(find_node(files, each->path), each);
}

static void write_node(const node *each)
{
	if (S_ISLNK(each->mode)) {
		must(symlink(each->content, each->path) == 0, each->path);
		return;
	}
	if (S_ISDIR(each->mode)) {
		(void)mkdir(each->path, 0700);
	} else {
		FILE *file = fopen(each->path, "wbx");

		must(file && fwrite(each->content, 1, each->size, file) == each->size &&
			     fclose(file) == 0,
		     each->path);
	}
	must(chmod(each->path, each->mode & 07777) == 0, each->path);
}

void restore_tree(const tree *wanted)
{
	tree now = read_tree();

	/* A folder that differs only in its mode cannot be removed, and need not be. */
	for (size_t i = now.count; i > 0; i--)
		if (!has_equal(wanted, &now.nodes[i - 1]))
			(void)remove(now.nodes[i - 1].path);
	for (size_t i = 0; i < wanted->count; i++)
		if (!has_equal(&now, &wanted->nodes[i]))
			write_node(&wanted->nodes[i]);
	free_tree(&now);
}

static const char *first_missing(const tree *from, const tree *in, bool (*skips)(const node *each))
{
	for (const node *each = from->nodes; each < from->nodes + from->count; each++)
		if (!has_equal(in, each) && !(skips && skips(each)))
			return each->path;
	return NULL;
}

const char *tree_difference(const tree *one, const tree *other, bool (*skips)(const node *each))
{
	const char *path = first_missing(one, other, skips);

	return path ? path : first_missing(other, one, skips);
}

bool tree_holds(const tree *files, const char *needle)
{
	for (size_t i = 0; i < files->count; i++)
		if (strstr(files->nodes[i].content, needle))
			return true;
	return false;
}
