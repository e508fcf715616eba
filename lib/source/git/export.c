#include "source/git/export.h"

#include "base/limits.h"
#include "base/name.h"
#include "base/path.h"
#include "base/str.h"
#include "os/folder.h"
#include "source/git/remote.h"

#include <stdlib.h>

enum { LONGEST_LINK = 1000 };

/* A file or a link in the commit. */
typedef struct blob {
	const char *path;
	uint64_t size;
	bool is_executable;
	bool is_link;
	const char *target; /* of a link, once it is read */
} blob;

typedef struct exporter {
	bndl__remote *remote;
	bndl_report *report;
	const bndl__pin *pin;
	bndl__checkout *checkout;
	bndl__handle folder;
	BNDL__LIST_OF(blob) blobs;
	bndl__buffer ids; /* of the blobs, a line each */
	size_t folder_count;
	uint64_t total_size;
	bool lacks_modes; /* a file that was made does not show the mode that it was given */

	/* Where the output of `git cat-file` has got to. */
	size_t next; /* the blob that is being read */
	bool is_in_content;
	uint64_t left;     /* of its content */
	bndl__buffer text; /* its header, and then its content unless that is large */
	bndl__handle file;
} exporter;

static bool refuse_path(exporter *self, const char *path, const char *why)
{
	bndl__error(self->report, BNDL_REFUSED, "repository-unsafe", NULL,
		    "%s has the path \"%s\", which %s", self->remote->address->location.url, path,
		    why);
	return false;
}

/* Whether the call that made the path has worked. */
static bool check_made(exporter *self, int error, const char *path)
{
	if (error == BNDL__OS_EXISTS)
		return refuse_path(self, path, "this file system takes for another of its paths");
	if (error == BNDL__OS_NAME_TOO_LONG)
		return refuse_path(self, path, "is too long");
	if (error)
		bndl__fail_os(self->report, error, path, "cannot write it into the cache");
	return !error;
}

/* Git's own check refuses these too, but the user's settings can turn that off. Each folder has a
 * line of its own before what is in it, so the last name is the only new one. */
static bool is_safe_path(const char *path)
{
	const char *name = bndl__path_name(path);

	return *path != '/' && *name && !bndl__equal(name, ".") && !bndl__equal(name, "..") &&
	       !bndl__same_name(name, ".git") && !strstr(path, "/../") &&
	       !bndl__starts_with(path, "../");
}

static bool is_within_limits(exporter *self, const char *path)
{
	const char *limit = NULL;

	if (self->blobs.count > BNDL__MAX_BUNDLE_FILES ||
	    self->folder_count > BNDL__MAX_BUNDLE_FILES)
		limit = bndl__format(&self->report->arena, "%d files", BNDL__MAX_BUNDLE_FILES);
	else if (self->total_size > BNDL__MAX_GIT_SOURCE_SIZE)
		limit = "1 GiB";
	else if (bndl__path_depth(path) >= BNDL__DEEPEST_CHECKOUT)
		limit = bndl__format(&self->report->arena, "%d nested folders",
				     BNDL__DEEPEST_CHECKOUT);
	if (limit)
		bndl__refuse_large_repository(self->remote, limit);
	return !limit;
}

/* Takes a line of the form "<mode> <type> <id> <size>\t<path>". */
static bool take_entry(exporter *self, const char *line, bndl__list *folders)
{
	const char *tab = strchr(line, '\t');
	const char *path = tab ? tab + 1 : "";
	const char *type = line + strcspn(line, " ");

	if (!is_safe_path(path))
		return refuse_path(self, path, "leads elsewhere");
	if (!bndl__starts_with(type, " blob ")) {
		bndl__list_add(&self->report->arena, folders, path);
		self->folder_count++;
		return is_within_limits(self, path);
	}

	const char *id = type + strlen(" blob ");
	size_t id_length = strcspn(id, " ");
	const blob entry = { path, strtoull(id + id_length, NULL, 10),
			     bndl__starts_with(line, "100755"), bndl__starts_with(line, "120000") };

	if (entry.is_link && (!entry.size || entry.size > LONGEST_LINK))
		return refuse_path(self, path, "is a link without a usable target");
	BNDL__ADD(&self->report->arena, &self->blobs,
		  bndl__clone(&self->report->arena, &entry, sizeof(entry)));
	bndl__put_bytes(&self->ids, id, id_length);
	bndl__put_char(&self->ids, '\n');
	self->total_size += entry.size;
	return is_within_limits(self, path);
}

/* Lists the ids of the blobs, and makes the folders once all is known to be within the limits. */
static bool list_tree(void *data, const char **ids)
{
	exporter *self = data;
	const bndl__pin *pin = self->pin;
	bndl__arena *arena = &self->report->arena;
	const char *path = pin->location.path;
	const char *tree = bndl__concat(arena, pin->commit, ":", path ? path : "");
	bndl__buffer output = bndl__buffer_new(arena);
	bndl__git_outcome outcome = bndl__run_git(
		self->remote, (bndl__git_call){ BNDL__ARGUMENTS("ls-tree", "-r", "-t", "-z", "-l",
								"--full-tree", tree),
						.output = &output });
	size_t length = output.length;
	const char *lines = bndl__buffer_keep(&output);
	bndl__list folders = { 0 };

	if (outcome == BNDL__GIT_COMPLAINED && path) {
		bndl__error(self->report, BNDL_NOT_FOUND, "not-found", NULL,
			    "%s has no folder \"%s\" at the commit %s", pin->location.url, path,
			    pin->commit)
			->hint = "correct the path; for a submodule, add its own repository";
		return false;
	}
	if (!bndl__git_succeeded(self->remote, outcome) || arena->failed)
		return false;
	for (size_t at = 0; at < length; at += strlen(lines + at) + 1)
		if (!take_entry(self, lines + at, &folders))
			return false;
	BNDL__EACH (const char, folder, &folders)
		if (!check_made(self, bndl__make_folder(self->folder, folder), folder))
			return false;
	*ids = self->ids.data;
	return !arena->failed;
}

static int create_file(exporter *self, const blob *entry)
{
	bndl__file_stat stat;
	int error = bndl__create_file(self->folder, entry->path,
				      bndl__usual_permissions(entry->is_executable), &self->file);

	if (!error)
		error = bndl__stat_open(self->file, &stat);
	if (!error && bndl__is_executable(&stat) != entry->is_executable)
		self->lacks_modes = true;
	return error;
}

/* The header is "<id> blob <size>", or "<id> missing". */
static bool begin_blob(exporter *self, const blob *entry)
{
	const char *size = strstr(self->text.data, " blob ");

	if (!size || strtoull(size + strlen(" blob "), NULL, 10) != entry->size)
		return check_made(self, BNDL__OS_FAILED, entry->path);
	self->is_in_content = true;
	self->left = entry->size;
	bndl__buffer_resize(&self->text, 0);
	return entry->is_link || check_made(self, create_file(self, entry), entry->path);
}

static bool end_blob(exporter *self, blob *entry)
{
	const bndl__run_options *run_options = &self->remote->context->run_options;
	bndl__arena *arena = &self->report->arena;
	int error = entry->is_link ? 0 : bndl__close_written(self->file, 0);

	if (entry->is_link) {
		entry->target = bndl__copy(arena, self->text.data);
	} else if (self->text.length == entry->size) {
		const bndl__file_facts facts = bndl__facts_of(
			self->report, self->text.data, self->text.length, entry->is_executable);

		bndl__map_put(arena, &self->checkout->files, entry->path,
			      bndl__clone(arena, &facts, sizeof(facts)));
	}
	self->file = BNDL__NO_HANDLE;
	self->is_in_content = false;
	bndl__buffer_resize(&self->text, 0);
	return check_made(self, error, entry->path) &&
	       bndl__progress(self->report, run_options, BNDL_PHASE_FETCH, ++self->next,
			      self->blobs.count);
}

/* Each blob comes as a line of header, its content and a newline. */
static bool take_output(void *data, const char *bytes, size_t length)
{
	exporter *self = data;
	bool goes_on = true;
	blob *entry;

	while (goes_on && length && (entry = bndl__list_at(&self->blobs.any, self->next))) {
		size_t size = 1;

		if (!self->is_in_content) {
			const char *end = memchr(bytes, '\n', length);

			size = end ? (size_t)(end - bytes) + 1 : length;
			bndl__put_bytes(&self->text, bytes, size);
			goes_on = !end || begin_blob(self, entry);
		} else if (self->left) {
			size = self->left < length ? (size_t)self->left : length;
			self->left -= size;
			if (entry->size <= BNDL__MAX_MARKDOWN_SIZE)
				bndl__put_bytes(&self->text, bytes, size);
			if (!entry->is_link)
				goes_on = check_made(self, bndl__write(self->file, bytes, size),
						     entry->path);
		} else {
			goes_on = end_blob(self, entry);
		}
		bytes += size;
		length -= size;
	}
	return goes_on && !self->report->arena.failed;
}

/* The tree is listed while `git cat-file` starts up. Links are made last, so that nothing is
 * written through one. */
static bool write_blobs(exporter *self)
{
	const bndl__git_call call = { BNDL__ARGUMENTS("cat-file", "--batch", "--buffer"),
				      .consume = take_output, .produce = list_tree, .data = self };

	if (!bndl__git_succeeded(self->remote, bndl__run_git(self->remote, call)))
		return false;
	if (self->next < self->blobs.count)
		return check_made(self, BNDL__OS_FAILED, self->remote->address->location.url);
	BNDL__FOR (entry, &self->blobs)
		if (entry->is_link &&
		    !check_made(self, bndl__make_link(self->folder, entry->path, entry->target),
				entry->path))
			return false;
	return true;
}

static bool list_executables(exporter *self)
{
	bndl__arena *arena = &self->report->arena;
	const char *path = bndl__executables_path(arena, self->checkout->folder);
	bndl__list paths = { 0 };

	BNDL__FOR (entry, &self->blobs)
		if (entry->is_executable)
			bndl__list_add(arena, &paths, entry->path);

	const char *text = bndl__join(arena, &paths, "\n");

	return !arena->failed &&
	       check_made(self,
			  bndl__write_new_file(BNDL__NO_DIR, path, bndl__usual_permissions(false),
					       text),
			  path);
}

bool bndl__export_commit(bndl__remote *remote, const bndl__pin *pin, bndl__checkout *checkout)
{
	const char *folder = checkout->folder;
	bndl__arena *arena = &remote->report->arena;
	exporter self = { remote,
			  remote->report,
			  pin,
			  checkout,
			  BNDL__NO_HANDLE,
			  .ids = bndl__buffer_new(arena),
			  .text = bndl__buffer_new(arena),
			  .file = BNDL__NO_HANDLE };
	bool is_done =
		check_made(&self, bndl__make_folder(BNDL__NO_DIR, folder), folder) &&
		check_made(&self, bndl__open_folder(BNDL__NO_DIR, folder, &self.folder), folder) &&
		write_blobs(&self) && (!self.lacks_modes || list_executables(&self));

	bndl__close(self.file);
	bndl__close(self.folder);
	bndl__buffer_free(&self.ids);
	bndl__buffer_free(&self.text);
	return is_done;
}
