/* The block in a repository's info/exclude that hides the files of personal bundles from git.
 *
 * Each project of each work tree has a block of its own there. The block is on no record: its lines
 * follow from the personal receipts, and its file from the repository, so no state can redirect it.
 */
#include "base/limits.h"
#include "base/path.h"
#include "base/str.h"
#include "plan/privacy.h"
#include "plan/step.h"
#include "project/git/config.h"

#include <string.h>

/* A block's first line if there was no file before ours, so that the file goes with the last. */
#define MADE_FILE "# This file was made for these blocks."
#define ELSEWHERE "exclude-elsewhere"

struct bndl__exclude {
	bndl__target_file target;
	bndl__shared_file file;
	bndl__output output;
	bndl__claim claim;
	bndl_step step;
};

/* Where a path that a git folder has on record leads; NULL if it has none. */
static const bndl__path_node *recorded_node(bndl__workspace *workspace, const char *git_dir,
					    const char *path)
{
	bndl__arena *arena = &workspace->report->arena;

	path = path ? bndl__trim(arena, path) : "";
	return *path ? bndl__workspace_find(workspace, bndl__path_resolve(arena, git_dir, path)) :
		       NULL;
}

/* A .git file can name any folder, so it is believed only if that folder names the work tree in
 * turn, as those of a linked work tree and of a submodule do. */
static bool owns_work_tree(bndl__workspace *workspace, const bndl__repository *repository)
{
	bndl__arena *arena = &workspace->report->arena;
	const bndl__path_node *dot_git =
		bndl__workspace_look(workspace, bndl__path_join(arena, repository->top, ".git"));
	const bndl__path_node *own = bndl__workspace_find(workspace, repository->git_dir);
	const bndl__path_node *store = bndl__workspace_find(workspace, repository->store);

	if (!dot_git || !own || !own->parent || !bndl__is_file(&dot_git->stat))
		return dot_git && bndl__is_folder(&dot_git->stat);
	if (own != store)
		return own->parent->parent == store &&
		       bndl__equal(bndl__path_name(own->parent->path), "worktrees") &&
		       dot_git == recorded_node(workspace, repository->git_dir,
						bndl__git_text(repository, repository->git_dir,
							       "gitdir", BNDL__MAX_IGNORE_SIZE));

	bndl__list settings =
		bndl__git_config_parse(arena, bndl__git_text(repository, repository->store,
							     "config", BNDL__MAX_JSON_SIZE));

	return dot_git->parent == recorded_node(workspace, repository->git_dir,
						bndl__git_setting(&settings, "core.worktree"));
}

static bool is_in_allowed_root(const bndl__workspace *workspace, const bndl__path_node *node)
{
	while (node && node->zone != BNDL__ZONE_OPEN)
		node = node->parent;
	return node && node != workspace->root;
}

/* NULL after an error. */
static bndl__path_node *find_file(bndl__workspace *workspace, const bndl__repository *repository)
{
	const char *path =
		bndl__path_join(&workspace->report->arena, repository->store, "info/exclude");
	const bndl__path_node *store = bndl__workspace_find(workspace, repository->store);
	bndl__path_node *node =
		workspace->report->arena.failed ? NULL : bndl__workspace_find(workspace, path);

	if (!store || !node)
		return NULL;
	if (node->error) {
		bndl__fail_os(workspace->report, node->error, path, "cannot examine");
		return NULL;
	}

	bool is_direct = node->parent && node->parent->parent == store &&
			 bndl__ends_with(node->path, "/info/exclude");

	if ((is_direct && owns_work_tree(workspace, repository)) ||
	    is_in_allowed_root(workspace, node))
		return node;
	bndl__error(
		workspace->report, BNDL_REFUSED, ELSEWHERE, NULL,
		"personal files would be listed in %s, which is not known to belong to this work tree",
		node->path)
		->hint =
		"if the work tree was moved, run `git worktree repair`; else allow the folder that holds the git folder with --allow-root";
	return NULL;
}

static const char *block_name(bndl__session *session, const bndl__repository *repository)
{
	bool is_linked = !bndl__equal(repository->git_dir, repository->store);

	return bndl__format(&session->report->arena, "personal:%s/%s",
			    is_linked ? bndl__path_name(repository->git_dir) : "",
			    bndl__path_below(repository->top, session->workspace.folder));
}

/* Reads the file, once for a plan in a repository. NULL if memory has run out. */
static struct bndl__exclude *open_exclude(bndl__session *session)
{
	bndl_report *report = session->report;
	size_t mark = report->diagnostics.count;

	if (session->exclude)
		return session->exclude;

	const bndl__repository *repository = bndl__session_repository(session);
	struct bndl__exclude *exclude = bndl__alloc(&report->arena, sizeof(*exclude));

	if (!exclude || !repository)
		return NULL;
	exclude->target = (bndl__target_file){ find_file(&session->workspace, repository),
					       .whole.session = session, .shared = &exclude->file };
	exclude->output.entry =
		(bndl__entry_key){ BNDL__IGNORE_BLOCK, "", block_name(session, repository) };
	if (exclude->target.node)
		exclude->file.document = bndl__open_document(
			session, exclude->target.node, BNDL__IGNORE_BLOCK, &exclude->file.version);
	bndl__report_divert(report, mark, &exclude->file.findings);
	if (exclude->file.document)
		BNDL__ADD(&report->arena, &session->targets, &exclude->target);
	session->exclude = exclude;
	return exclude;
}

bool bndl__require_exclude_file(bndl__session *session, bool adds_lines)
{
	const struct bndl__exclude *exclude = open_exclude(session);

	if (!exclude)
		return false;

	const bndl_diagnostic *cause = bndl__list_at(&exclude->file.findings, 0);

	if (cause && !adds_lines && bndl__equal(cause->code, ELSEWHERE))
		return true;
	bndl__report_include(session->report, &exclude->file.findings, false);
	return exclude->file.document;
}

/* A pattern for one path from the top. A byte that cannot stand in a line of text becomes "?". */
static void put_pattern(bndl__buffer *out, const char *path)
{
	bool is_text = bndl__utf8_valid_length(path, strlen(path)) == strlen(path);

	bndl__put_char(out, '/');
	for (; *path; path++) {
		unsigned char byte = (unsigned char)*path;

		if (strchr("\\*?[ ", byte))
			bndl__put_char(out, '\\');
		if (byte < ' ' || (byte > '~' && !is_text))
			bndl__put_char(out, '?');
		else
			bndl__put_char(out, *path);
	}
	bndl__put_char(out, '\n');
}

/* The repository's paths of the files that the bundles of one kind hold once the plan is applied,
 * but for those in seen, to which they are added. */
static bndl__list owned_paths(bndl__round *round, bool personal, bndl__map *seen)
{
	bndl__arena *arena = &round->report->arena;
	bndl__list paths = { 0 };

	BNDL__FOR (bundle, &round->bundles) {
		if (bndl__is_hidden(round->request, bundle->next.identity) != personal)
			continue;
		BNDL__EACH (const bndl__output_record, record, &bundle->next.outputs) {
			const bndl__path_node *node =
				bndl__workspace_find(&round->session->workspace, record->path);

			if (!node || !bndl__is_excludable(record->path, record->entry.form) ||
			    bndl__map_claim(arena, seen, node->path, node) || !personal)
				continue;
			if (bndl__is_ignore_file(record->path) && node->parent)
				node = node->parent;
			bndl__list_add(arena, &paths,
				       bndl__path_in_repository(round->session, node));
		}
	}
	return paths;
}

/* The block's lines, or NULL if it is to go. A file that the team has too is not hidden. */
static const char *wanted_lines(bndl__round *round, bool made_file)
{
	bndl__buffer lines = bndl__buffer_new(&round->report->arena);
	bndl__map seen = { 0 };

	owned_paths(round, false, &seen);

	bndl__list paths = owned_paths(round, true, &seen);

	if (!paths.count)
		return NULL;
	bndl__list_sort_strings(&paths);
	bndl__put(&lines, made_file ? MADE_FILE "\n" : "");
	BNDL__EACH (const char, path, &paths)
		put_pattern(&lines, path);
	return bndl__buffer_keep(&lines);
}

/* The personal bundle that the step is listed under, or NULL if there is none. */
static bndl__bundle_plan *primary_bundle(bndl__round *round)
{
	bndl__bundle_plan *primary = NULL;

	BNDL__FOR (bundle, &round->bundles) {
		bool is_private =
			bndl__is_hidden(round->request, bundle->next.identity) ||
			(bundle->request->recorded &&
			 bndl__is_hidden(round->request, bundle->request->recorded->identity));

		if (is_private && (!primary || (bundle->changes && !primary->changes)))
			primary = bundle;
	}
	return primary;
}

/* Fills in the step that takes the block from what is on disk to those lines. */
static void decide(bndl__session *session, struct bndl__exclude *exclude,
		   bndl__bundle_plan *primary, const char *lines)
{
	bndl__arena *arena = &session->report->arena;
	bndl__claim *claim = &exclude->claim;
	bndl_step *step = &exclude->step;

	exclude->output.content.text = lines;
	*claim = (bndl__claim){ NULL, primary, primary ? primary->request : NULL,
				exclude->target.node->path, .output = &exclude->output };
	*step = (bndl_step){ session, &exclude->target, exclude->output.entry, step,
			     .outcome = { claim, lines ? claim : NULL, claim } };
	if (lines)
		claim->version.digest = bndl__entry_digest(arena, BNDL__IGNORE_BLOCK, lines);
	if (bndl__document_find(exclude->file.document, &step->entry, &step->value) !=
	    BNDL__ENTRY_PRESENT) {
		step->outcome.action = lines ? BNDL_ACTION_CREATE : BNDL_ACTION_NONE;
		step->outcome.reason = BNDL_REASON_NEW;
		return;
	}
	step->seen = BNDL__SEEN_CONTENT;
	step->version.digest = bndl__entry_digest(arena, BNDL__IGNORE_BLOCK, step->value);
	if (bndl__digest_equal(&step->version.digest, &claim->version.digest))
		return;
	step->outcome.action = lines ? BNDL_ACTION_UPDATE : BNDL_ACTION_DELETE;
	step->outcome.reason = lines ? BNDL_REASON_CHANGED : BNDL_REASON_UNWANTED;
}

void bndl__plan_exclude_block(bndl__changeset *changeset)
{
	bndl__round *round = &changeset->round;
	bndl__session *session = changeset->session;
	bndl__bundle_plan *primary = primary_bundle(round);
	struct bndl__exclude *exclude = primary ? open_exclude(session) : session->exclude;

	if (!exclude || !exclude->file.document)
		return;

	bndl__shared_file *file = &exclude->file;
	bool made_file = !bndl__document_has(file->document, "") ||
			 bndl__document_has_line(file->document, MADE_FILE);
	const char *lines = primary ? wanted_lines(round, made_file) : NULL;

	decide(session, exclude, primary, lines);
	if (!primary || !bndl__step_writes(&exclude->step))
		return;

	bndl__buffer text = bndl__buffer_new(&session->report->arena);

	if (lines)
		bndl__document_set(file->document, &exclude->step.entry, lines);
	else
		bndl__document_remove(file->document, &exclude->step.entry);
	if (made_file)
		bndl__document_prune(file->document, "");
	if (bndl__document_render(file->document, &text) == BNDL__RENDERED_TEXT)
		file->text = bndl__buffer_keep(&text);
	bndl__buffer_free(&text);
	file->changes = true;
	changeset->exclude_step = &exclude->step;
}
