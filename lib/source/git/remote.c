#include "source/git/remote.h"

#include "base/limits.h"
#include "base/map.h"
#include "base/path.h"
#include "base/str.h"
#include "os/folder.h"
#include "state/pins.h"

/* Git lets a branch hold nothing but a commit, so a tag's or a tree's id cannot pass for one. */
#define FETCHED_REF "refs/heads/fetched"
/* With --keep, git stores one pack, and starts to index it while the remote is still packing. */
#define FETCH                                                                                      \
	"fetch", "--keep", "--progress", "--no-tags", "--no-recurse-submodules",                   \
		"--no-write-fetch-head", "--no-auto-gc"

/* What a remote offers. */
typedef struct ref_list {
	bndl__map commits;      /* by the whole name of a ref */
	bndl__list short_names; /* of its branches and tags */
} ref_list;

static bool write_scratch_file(bndl__remote *remote, const char *name, const char *text)
{
	const char *path = bndl__path_join(&remote->report->arena, remote->git_dir, name);
	int error = remote->report->arena.failed ?
			    BNDL__OS_NO_MEMORY :
			    bndl__write_new_file(BNDL__NO_DIR, path, bndl__usual_permissions(false),
						 text);

	if (error)
		bndl__fail_os(remote->report, error, path, "cannot write");
	return !error;
}

/* This is the least that gitrepository-layout(5) asks for. `git init` would cost a process, and
 * would copy the user's templates. */
bool bndl__start_remote(bndl__remote *remote)
{
	static const char *const folders[] = { "", "objects", "refs" };
	bndl__arena *arena = &remote->report->arena;

	for (size_t i = 0; i < BNDL__COUNT(folders); i++) {
		const char *path = bndl__path_join(arena, remote->git_dir, folders[i]);
		int error =
			arena->failed ? BNDL__OS_NO_MEMORY : bndl__make_folder(BNDL__NO_DIR, path);

		if (error) {
			bndl__fail_os(remote->report, error, path, "cannot create");
			return false;
		}
	}
	return write_scratch_file(remote, "HEAD", "ref: refs/heads/unborn\n");
}

/* An annotated tag has a second line, which ends in ^{} and has its commit. */
static void add_ref(bndl__arena *arena, ref_list *refs, char *line)
{
	char *name = strchr(line, '\t');

	if (!name)
		return;
	*name++ = '\0';
	name[strcspn(name, "^")] = '\0';
	if (!bndl__is_commit_id(line))
		return;
	bndl__map_put(arena, &refs->commits, name, line);
	bndl__list_add(arena, &refs->short_names, bndl__path_below("refs/heads", name));
	bndl__list_add(arena, &refs->short_names, bndl__path_below("refs/tags", name));
}

static bool is_whole_name(const char *ref)
{
	return bndl__equal(ref, "HEAD") || bndl__starts_with(ref, "refs/");
}

/* Unless the ref needs them, the others are not asked for: a host may have one for each pull
 * request. */
static bool list_refs(bndl__remote *remote, const char *ref, ref_list *refs)
{
	bndl__arena *arena = &remote->report->arena;
	bndl__buffer output = bndl__buffer_new(arena);
	const char *const *all = BNDL__ARGUMENTS("ls-remote", "--", remote->url);
	const char *const *some =
		BNDL__ARGUMENTS("ls-remote", "--heads", "--tags", "--", remote->url);
	bool is_listed = bndl__git_succeeded(
		remote, bndl__run_git(remote, (bndl__git_call){ is_whole_name(ref) ? all : some,
								.output = &output }));
	const bndl__list lines = bndl__split(arena, bndl__buffer_keep(&output), "\n");

	if (!is_listed || arena->failed)
		return false;
	BNDL__EACH (char, line, &lines)
		add_ref(arena, refs, line);
	return !arena->failed;
}

static const char *find_ref(bndl__arena *arena, const ref_list *refs, const char *folder,
			    const char *ref)
{
	return bndl__map_get(&refs->commits, bndl__concat(arena, folder, ref, ""));
}

/* The ref is the longest start of the text that the remote has, or else its first name. */
static void split_ref_and_path(bndl__arena *arena, const ref_list *refs, const char *text,
			       bndl__git_location *location)
{
	const char *ref = text;

	while (strchr(ref, '/') && !bndl__list_has_string(&refs->short_names, ref) &&
	       !bndl__map_get(&refs->commits, ref))
		ref = bndl__path_parent(arena, ref);

	const char *path = bndl__path_below(ref, text);

	location->ref = ref;
	if (path && *path)
		location->path = bndl__path_join(arena, path, location->path ? location->path : "");
}

static void refuse_unknown_ref(bndl__remote *remote, const ref_list *refs, const char *ref)
{
	bndl__error(remote->report, BNDL_NOT_FOUND, "unknown-ref", NULL,
		    "%s has no branch or tag \"%s\"", remote->address->location.url, ref)
		->hint = bndl__suggest(&remote->report->arena, &refs->short_names, ref,
				       "name a branch, a tag, or a commit by its whole id");
}

const char *bndl__resolve_ref(bndl__remote *remote, bndl__git_location *location)
{
	bndl__arena *arena = &remote->report->arena;
	const char *ref_and_path = remote->address->ref_and_path;
	const char *ref = location->ref ? location->ref : "HEAD";
	ref_list refs = { 0 };

	if (!bndl__is_commit_id(ref) && !list_refs(remote, ref, &refs))
		return NULL;
	if (ref_and_path) {
		split_ref_and_path(arena, &refs, ref_and_path, location);
		ref = location->ref;
	}
	if (bndl__is_commit_id(ref))
		return ref;

	const char *branch = find_ref(arena, &refs, is_whole_name(ref) ? "" : "refs/heads/", ref);
	const char *tag = find_ref(arena, &refs, "refs/tags/", ref);

	if (branch && tag) {
		bndl__error(remote->report, BNDL_NOT_FOUND, "ambiguous-ref", NULL,
			    "%s has both a branch and a tag \"%s\"", location->url, ref)
			->hint =
			bndl__format(arena, "name refs/heads/%s or refs/tags/%s", ref, ref);
		return NULL;
	}
	if (!branch && !tag)
		refuse_unknown_ref(remote, &refs, ref);
	return branch ? branch : tag;
}

static bool complains_of(const bndl__remote *remote, bndl__git_outcome outcome, const char *words)
{
	return outcome == BNDL__GIT_COMPLAINED && strstr(remote->complaint, words);
}

static bool use_sha256(bndl__remote *remote)
{
	return write_scratch_file(remote, "config",
				  "[core]\nrepositoryformatversion = 1\n"
				  "[extensions]\nobjectformat = sha256\n");
}

/* Without a commit's id to tell, which hash a remote uses shows only when it is asked. */
static bndl__git_outcome run_fetch(bndl__remote *remote, const char *const *arguments)
{
	bndl__git_outcome outcome = bndl__run_git(remote, (bndl__git_call){ arguments });

	if (!complains_of(remote, outcome, "mismatched algorithms"))
		return outcome;
	return use_sha256(remote) ? bndl__run_git(remote, (bndl__git_call){ arguments }) :
				    BNDL__GIT_ABORTED;
}

/* For a server that gives no commit by its id, or none without its history. */
static bndl__git_outcome fetch_history(bndl__remote *remote, const char *commit)
{
	bndl__git_outcome outcome = bndl__run_git(
		remote, (bndl__git_call){ BNDL__ARGUMENTS(FETCH, "--update-shallow", "--",
							  remote->url, "+HEAD:refs/all/HEAD",
							  "+refs/heads/*:refs/all/heads/*",
							  "+refs/tags/*:refs/all/tags/*") });

	if (outcome != BNDL__GIT_SUCCEEDED)
		return outcome;
	return bndl__run_git(
		remote, (bndl__git_call){ BNDL__ARGUMENTS("update-ref", FETCHED_REF,
							  commit ? commit : "refs/all/HEAD") });
}

static const char *fetched_commit(bndl__remote *remote)
{
	bndl__arena *arena = &remote->report->arena;
	const char *path = bndl__path_join(arena, remote->git_dir, FETCHED_REF);
	bndl__buffer text = bndl__buffer_new(arena);
	int error = bndl__read_file(BNDL__NO_DIR, path, BNDL__KIB, &text, NULL);
	const char *commit = bndl__trim(arena, bndl__buffer_keep(&text));

	if (!error && bndl__is_commit_id(commit))
		return commit;
	bndl__fail_os(remote->report, error ? error : BNDL__OS_FAILED, path, "cannot read");
	return NULL;
}

const char *bndl__fetch_commit(bndl__remote *remote, const char *commit)
{
	const char *refspec = bndl__concat(&remote->report->arena, "+", commit ? commit : "HEAD",
					   ":" FETCHED_REF);

	if (commit && strlen(commit) == BNDL__HEX_SIZE - 1 && !use_sha256(remote))
		return NULL;

	bndl__git_outcome outcome =
		run_fetch(remote, BNDL__ARGUMENTS(FETCH, "--depth=1", "--", remote->url, refspec));

	if (complains_of(remote, outcome, "unadvertised object") ||
	    complains_of(remote, outcome, "does not support shallow"))
		outcome = fetch_history(remote, commit);
	if (commit && (complains_of(remote, outcome, "not our ref") ||
		       complains_of(remote, outcome, "nonexistent object") ||
		       complains_of(remote, outcome, "non-commit object"))) {
		bndl__error(remote->report, BNDL_NOT_FOUND, "commit-gone", NULL,
			    "%s does not have the commit %s", remote->address->location.url, commit)
			->hint =
			"its history may have been rewritten; name another ref, or move the pin with bundlectl update";
		return NULL;
	}
	return bndl__git_succeeded(remote, outcome) ? fetched_commit(remote) : NULL;
}
