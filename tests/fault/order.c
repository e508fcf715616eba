/* A kill does not test a power cut, after which only what was synced is sure to be there. So this
 * follows which files and folders have unsynced changes, and checks each step against that.
 */
#include "fault/trial.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_UNSYNCED = 512 };

typedef enum stage { STAGING, JOURNALLED, PUBLISHING, COMMITTED } stage;

typedef struct unsynced {
	ino_t inode;
	char path[256];
} unsynced;

static struct trace {
	trial *trial;
	stage stage;
	bool fails_to_commit;
	unsynced changes[MOST_UNSYNCED];
	size_t count;
	ino_t removed;
} trace;

/* What the call names, or with holder the folder of that. The path is absolute. */
static unsynced identify(int fd, const char *path, bool holder)
{
	char base[PATH_MAX] = "";
	struct stat status = { 0 };
	unsynced found;

	if (!path || *path != '/')
		require(trace.trial, path_of_descriptor(fd, base), "no path");
	require(trace.trial,
		snprintf(found.path, sizeof(found.path), "%s%s%s", base, *base && path ? "/" : "",
			 path ? path : "") < (int)sizeof(found.path),
		"the path is too long");
	if (holder)
		*strrchr(found.path, '/') = '\0';
	(void)lstat(found.path, &status);
	found.inode = status.st_ino;
	return found;
}

static bool is_staged(const char *path)
{
	return strstr(path, "staging") != NULL;
}

static bool is_needless_to_sync(const char *path)
{
	return is_incidental(&(node){ (char *)path }) || strstr(path, "/.local/.gitignore");
}

static void add_change(unsynced change)
{
	for (size_t i = 0; i < trace.count; i++)
		if (trace.changes[i].inode == change.inode)
			return;
	require(trace.trial, trace.count < MOST_UNSYNCED, "too many changes to follow");
	trace.changes[trace.count++] = change;
}

/* With a path, forgets all that is on its file system. */
static void forget(ino_t inode, const char *path)
{
	size_t kept = 0;

	for (const unsynced *each = trace.changes; each < trace.changes + trace.count; each++)
		if (path ? !strstr(path, VOLUME) != !strstr(each->path, VOLUME) :
			   each->inode != inode)
			trace.changes[kept++] = *each;
	trace.count = kept;
}

static void require_synced(const call *made, bool staged, bool in_place)
{
	for (const unsynced *each = trace.changes; each < trace.changes + trace.count; each++)
		require(trace.trial, !(is_staged(each->path) ? staged : in_place),
			"%s %s comes before %s is synced", made->name, made->path, each->path);
}

static void check_change(const call *made)
{
	bool is_in_place = !is_staged(made->path) || (made->to && !is_staged(made->to));

	if (is_commit(made)) {
		require_synced(made, false, true);
	} else if (trace.stage == STAGING) {
		require(trace.trial, !made->to && strcmp(made->name, "unlinkat") != 0,
			"%s %s comes before the journal", made->name, made->path);
	} else if (trace.stage == JOURNALLED && is_in_place) {
		require_synced(made, true, true);
		trace.stage = PUBLISHING;
	} else if (trace.stage == COMMITTED && !is_in_place) {
		require_synced(made, true, false);
	} else if (trace.stage != COMMITTED) {
		require(trace.trial, is_in_place, "%s is changed while the journal counts",
			made->path);
	}
}

static int check_call(const call *made)
{
	if (!(made->traits & CHANGES) || !made->path)
		return 0;
	check_change(made);
	trace.removed = identify(made->fd, made->path, false).inode;
	if (!is_commit(made) || !trace.fails_to_commit)
		return 0;
	trace.fails_to_commit = false;
	return EIO;
}

static void follow_call(const call *made)
{
	if (!(made->traits & (CHANGES | SYNCS)))
		return;

	unsynced subject = identify(made->fd, made->path, false);

	if (made->traits & SYNCS) {
		forget(subject.inode,
		       strcmp(made->name, "sync_file_system") == 0 ? subject.path : NULL);
		return;
	}
	if (trace.stage == COMMITTED || is_needless_to_sync(subject.path))
		return;
	if (strcmp(made->name, "unlinkat") == 0)
		forget(trace.removed, NULL);
	add_change(made->path ? identify(made->fd, made->path, true) : subject);
	if (made->to)
		add_change(identify(made->fd, made->to, true));
	if (is_commit(made)) {
		/* Of the staging folders, only the journal's matters from here on. */
		trace.count = 0;
		add_change(identify(made->fd, made->path, true));
		trace.stage = COMMITTED;
	} else if (strstr(subject.path, "staging/journal")) {
		trace.stage = JOURNALLED;
	}
}

static const watcher tracer = { check_call, follow_call };

TEST_EACH(nothing_is_relied_on_before_it_is_synced, SCENARIO_COUNT)
{
	trial self;

	begin_trial(&self, _i);
	for (int fails = 0; fails <= 1 && !self.scenario->threads; fails++) {
		reach_point(&self, fails ? "a rollback" : "a commit");
		trace = (struct trace){ &self, STAGING, fails };
		require(&self, operate(&self, &tracer).is_applied != fails, "the wrong outcome");
		require(&self, trace.stage == COMMITTED, "the trace was not followed to its end");
		restore_tree(&self.old_tree);
	}
	reach_point(&self, "a recovery");
	crash_before_commit(&self);
	trace = (struct trace){ &self, PUBLISHING };
	require(&self, recover(&self, &tracer).status == BNDL_OK && trace.stage == COMMITTED,
		"the trace was not followed to its end");
	end_trial(&self, "order of syncs");
}
