/* Reading what is on disk for each step. Each file is read once, and later rounds see it as the
 * first one did. */
#include "base/limits.h"
#include "base/path.h"
#include "base/str.h"
#include "format/conflict.h"
#include "format/splice/json_entry.h"
#include "format/splice/toml_markers.h"
#include "format/text_file.h"
#include "os/folder.h"
#include "plan/hook_files.h"
#include "plan/step.h"

#include <string.h>

/* How many JSON items of one name are looked at. Each search starts at the first, so the cost is
 * quadratic. */
enum { MOST_NAMESAKES = 64 };

typedef struct read_batch {
	bndl__session *session;
	bndl__steps files;
	uint64_t bytes;
} read_batch;

/* What can be told from the path node, without reading the file. */
static bndl__disk_state classify(bndl__session *session, const bndl__path_node *node)
{
	if (node->error == BNDL__OS_DENIED)
		return BNDL__SEEN_DENIED;
	if (node->error && node->error != BNDL__OS_LINK_LOOP &&
	    node->error != BNDL__OS_NAME_TOO_LONG)
		bndl__fail_os(session->report, node->error, node->path, "cannot examine");
	if (node->error || bndl__zone_of(node) != BNDL__ZONE_OPEN)
		return BNDL__SEEN_OBSTACLE;
	if (!bndl__exists(&node->stat))
		return BNDL__SEEN_NOTHING;
	return bndl__is_file(&node->stat) ? BNDL__SEEN_CONTENT : BNDL__SEEN_OBSTACLE;
}

/* An imported file is the source of its own output, and was hashed as that. */
static bool is_own_source(const bndl_step *step)
{
	const bndl__output *output = step->outcome.claims->output;

	return output && step->outcome.claims->request->adopts && output->content.file &&
	       output->content.file->digested &&
	       bndl__stat_equal(&output->content.file->stat, &step->target->node->stat);
}

static void read_file(bndl_report *worker, size_t index, void *data)
{
	const read_batch *batch = data;
	bndl__session *session = batch->session;
	bndl_step *step = bndl__list_at(&batch->files.any, index);
	bndl__target_file *target = step->target;
	bndl__file_stat stat;
	bndl__cache_key key = bndl__file_key(&target->node->stat, session->workspace.opened);
	const bndl__overlaid *overlaid = bndl__node_overlaid(&session->workspace, target->node);

	if (overlaid) {
		step->version = bndl__version_of(overlaid->text, (size_t)overlaid->stat.size);
		return;
	}
	if (is_own_source(step)) {
		step->version = (bndl__version){ step->outcome.claims->output->content.file->digest,
						 target->node->stat.size };
		return;
	}
	if (!session->rehashes && bndl__cache_find(&session->state.cache, key, &step->version))
		return;

	int error = bndl__read_version(session->workspace.handle, target->node->path,
				       BNDL__HASH_CONTENT, &step->version, &stat);

	if (!error && !session->rehashes && bndl__stat_equal(&stat, &target->node->stat))
		bndl__cache_add(&session->state.cache, key, step->version);
	if (error == BNDL__OS_DENIED)
		step->seen = BNDL__SEEN_DENIED;
	else if (error)
		bndl__fail_os(worker, error, target->node->path, "cannot read");
}

/* The text of the file at a node, which exists. NULL after an error. */
static const char *read_shared(bndl__session *session, const bndl__path_node *node,
			       bndl__entry_form form, bndl__version *version)
{
	bndl_report *report = session->report;
	bndl__buffer read = bndl__buffer_new(&report->arena);
	bndl__reading reading = bndl__read_text(
		report, bndl__node_location(&session->report->arena, &session->workspace, node),
		node->path, BNDL__MAX_JSON_SIZE, &read, NULL);
	size_t length = read.length;
	const char *text = bndl__buffer_keep(&read);

	if (reading == BNDL__READ_ABSENT)
		bndl__fail_stale(report, node->path);
	if (reading != BNDL__READ_OK || report->arena.failed)
		return NULL;
	*version = bndl__version_of(text, length);
	if (!bndl__check_no_nul(report, node->path, text, length))
		return NULL;
	if (form == BNDL__TOML_BLOCK)
		return bndl__mend_toml_markers(&report->arena, text);
	return text;
}

/* Markdown parses even with conflicts, but would then count both sides. So only our side is read.
 */
bndl__document *bndl__open_document(bndl__session *session, const bndl__path_node *node,
				    bndl__entry_form form, bndl__version *version)
{
	bndl_report *report = session->report;

	if (!bndl__exists(&node->stat))
		return bndl__document_open(report, node->path, form, NULL, 0);

	const char *text = read_shared(session, node, form, version);

	if (text && form == BNDL__MARKDOWN_BLOCK) {
		const bndl__conflicts conflicts =
			bndl__list_conflicts(&report->arena, text, strlen(text));

		if (conflicts.count)
			text = bndl__side_of(&report->arena, text, &conflicts, BNDL__OURS);
	}
	return text ? bndl__document_open(report, node->path, form, text, strlen(text)) : NULL;
}

static void open_shared(bndl__session *session, bndl__target_file *target)
{
	bndl__shared_file *shared = target->shared;
	size_t mark = session->report->diagnostics.count;

	shared->opened = true;
	if (bndl__exists(&target->node->stat)) {
		const char *text =
			read_shared(session, target->node, shared->form, &shared->version);

		text = text ? bndl__heal_shared_file(session, target, text) : NULL;
		if (text)
			shared->document = bndl__document_open(session->report, target->node->path,
							       shared->form, text, strlen(text));
	} else {
		shared->document =
			bndl__open_document(session, target->node, shared->form, &shared->version);
	}
	bndl__report_divert(session->report, mark, &shared->findings);
}

/* Whether some claim on the step wrote, recorded or wants those bytes. */
static bool is_claimed(const bndl_step *step, const bndl__digest *digest)
{
	return bndl__is_as_wanted(step, digest) || bndl__is_as_recorded(step, digest);
}

/* The user may add a hook of their own that names our script, ahead of our item. So the first item
 * of that name counts as our edited item only if no later one has bytes that we know. */
static void pass_over_namesakes(bndl__session *session, bndl_step *step)
{
	bndl__document *document = step->target->shared->document;
	bndl__entry_key key = step->entry;
	const char *value;

	while (!is_claimed(step, &step->version.digest) && ++key.ordinal < MOST_NAMESAKES &&
	       bndl__document_find(document, &key, &value) == BNDL__ENTRY_PRESENT) {
		bndl__digest digest = bndl__entry_digest(&session->report->arena, key.form, value);

		if (!is_claimed(step, &digest))
			continue;
		step->ordinal = key.ordinal;
		step->value = value;
		step->version.digest = digest;
	}
}

static void observe_entry(bndl__session *session, bndl_step *step)
{
	bndl__shared_file *shared = step->target->shared;
	bool same_syntax =
		step->entry.form == shared->form ||
		(bndl__is_json_form(step->entry.form) && bndl__is_json_form(shared->form));
	bndl__presence presence = BNDL__ENTRY_OBSTRUCTED;

	if (!shared->opened)
		open_shared(session, step->target);
	if (shared->document && bndl__is_single_hook(step))
		bndl__json_expect_single_hook(shared->document, &step->entry);
	/* Links can make one file of two that need different syntax, or that one owns whole. */
	if (shared->document && same_syntax && !step->target->whole.outcome.claims)
		presence = bndl__document_find(shared->document, &step->entry, &step->value);
	if (presence == BNDL__ENTRY_PRESENT) {
		step->seen = BNDL__SEEN_CONTENT;
		step->version.digest =
			bndl__entry_digest(&session->report->arena, step->entry.form, step->value);
		if (step->entry.form == BNDL__JSON_ITEM)
			pass_over_namesakes(session, step);
	} else {
		step->seen =
			presence == BNDL__ENTRY_ABSENT ? BNDL__SEEN_NOTHING : BNDL__SEEN_OBSTACLE;
	}
}

void bndl__observe(bndl__round *round)
{
	read_batch batch = { round->session };

	BNDL__FOR (step, &round->steps) {
		if (!step->outcome.in_scope || step->observed)
			continue;
		step->observed = true;
		step->seen = classify(round->session, step->target->node);
		if (bndl__is_entry(step) && step->seen <= BNDL__SEEN_CONTENT) {
			observe_entry(round->session, step);
		} else if (step->seen == BNDL__SEEN_CONTENT) {
			BNDL__ADD(&round->report->arena, &batch.files, step);
			batch.bytes += step->target->node->stat.size;
		}
	}
	bndl__parallel(round->report, &round->session->workspace.context->run_options,
		       (bndl__batch){ BNDL_PHASE_COMPARE, batch.files.count, read_file, &batch,
				      batch.bytes });
}

/* Whether the plan's deletions leave nothing of a file or folder. */
static bool is_cleared(bndl__session *session, const bndl__path_node *node, unsigned depth)
{
	bndl__arena *arena = &session->report->arena;
	bndl__list dirents = { 0 };

	if (!node || !bndl__is_folder(&node->stat))
		return node && node->target_file &&
		       node->target_file->whole.outcome.action == BNDL_ACTION_DELETE;
	if (depth > BNDL__MAX_FOLDER_DEPTH ||
	    bndl__list_has_string(&session->state.ledger.users_folders, node->path) ||
	    bndl__list_folder(arena, session->workspace.handle, node->path, &dirents) != 0)
		return false;
	BNDL__EACH (const bndl__dirent, dirent, &dirents) {
		const char *path = bndl__path_join(arena, node->path, dirent->name);

		if (dirent->type == BNDL__LINK ||
		    !is_cleared(session, bndl__workspace_find(&session->workspace, path),
				depth + 1))
			return false;
	}
	return dirents.count > 0;
}

const bndl__path_node *bndl__obstacle_of(bndl__session *session, const bndl_step *step)
{
	const bndl__path_node *node = step->target->node;

	if (step->seen == BNDL__SEEN_OBSTACLE) {
		bool is_own_folder = !bndl__is_entry(step) && bndl__is_folder(&node->stat) &&
				     bndl__zone_of(node) == BNDL__ZONE_OPEN;

		return is_own_folder && is_cleared(session, node, 0) ? NULL : node;
	}
	if (bndl__exists(&node->stat))
		return NULL;
	while (!bndl__exists(&node->stat) && node->parent)
		node = node->parent;
	return bndl__is_folder(&node->stat) || is_cleared(session, node, 0) ? NULL : node;
}
