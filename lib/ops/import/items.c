#include "ops/import/items.h"

#include "base/limits.h"
#include "base/path.h"
#include "base/str.h"
#include "ops/import/hooks.h"
#include "ops/import/secrets.h"
#include "os/input.h"
#include "plan/privacy.h"
#include "provider/reader.h"
#include "provider/server_reader.h"
#include "render/servers.h"
#include "source/load.h"
#include "source/servers.h"
#include "source/walk.h"

#include <string.h>

typedef struct file_batch {
	const bndl__workspace *workspace;
	BNDL__LIST_OF(bndl__import_file) files;
} file_batch;

/* Whether git has the file already, so that a copy of it shows nobody anything new. An index that
 * cannot be read proves nothing. */
static bool is_committed(bndl__session *session, const char *location)
{
	size_t mark = session->report->diagnostics.count;
	bool is_known = bndl__require_index(session);

	bndl__take_fault(session->report, mark);
	return is_known && bndl__git_tracks(bndl__session_git(session), location);
}

static void leave_for_secret(bndl__arena *arena, bndl__import_item *item, const char *file,
			     const char *secret)
{
	if (secret && !item->why_left)
		item->why_left = bndl__format(arena, "git does not track %s, which has %s",
					      *file ? file : "its file", secret);
}

/* Reads the file that has the artifact's frontmatter as its provider does. Nothing of that is kept,
 * so it has a report of its own. */
static void check_form(bndl__arena *arena, bndl__import_file *file, const bndl__buffer *text)
{
	bndl_report scratch = { 0 };
	bndl__neutral neutral;
	const char *secret = NULL;

	if (bndl__read_form(&scratch, &file->item->native.form, file->item->found->path, text->data,
			    text->length, &neutral)) {
		/* A translation lacks keys that the file has. */
		const bndl__yaml head =
			neutral.is_verbatim ?
				neutral.frontmatter :
				bndl__frontmatter_read(&scratch.arena, text->data, text->length,
						       BNDL__READ_LENIENTLY)
					.root;

		secret = bndl__secret_in_yaml(&scratch.arena, &head);
	}

	const char *fault = bndl__take_fault(&scratch, 0);

	if (fault)
		file->fault = bndl__copy(arena, fault);
	if (secret && !file->secret)
		file->secret = bndl__copy(arena, secret);
	bndl__scratch_free(&scratch.arena, arena);
}

static void check_text(bndl__arena *arena, bndl__import_file *file, const bndl__buffer *text)
{
	file->file->digest = bndl__digest_of(BNDL__HASH_CONTENT, text->data, text->length);
	file->secret = bndl__secret_in_file(bndl__path_name(file->below), text->data);
	if (!*file->below || bndl__equal(file->below, BNDL__SKILL_NAME))
		check_form(arena, file, text);
}

static void read_job(bndl_report *worker, size_t index, void *data)
{
	const file_batch *batch = data;
	bndl__import_file *file = bndl__list_at(&batch->files.any, index);
	const char *location = file->file->location;
	bndl__arena *arena = &worker->arena;
	bndl__buffer text = bndl__buffer_new(arena);
	int error =
		bndl__input_read(worker, location, BNDL__MAX_JSON_SIZE, &text, &file->file->stat);

	if (error == BNDL__OS_TOO_LARGE) {
		file->fault = bndl__format(arena, "%s is larger than the limit of %zu MiB",
					   file->below, BNDL__MAX_JSON_SIZE / BNDL__MIB);
	} else if (error) {
		bndl__fail_os(worker, error, bndl__display_path(batch->workspace->folder, location),
			      *file->below ? bndl__concat(arena, "cannot read ", file->below, "") :
					     "cannot read");
		file->fault = bndl__take_fault(worker, 0);
	} else if (!arena->failed) {
		check_text(arena, file, &text);
	}
	bndl__buffer_free(&text);
}

/* A skill's files are found as a bundle's are: no link may leave its folder, and what git ignores
 * in it stays out. */
static void list_job(bndl_report *worker, size_t index, void *skills)
{
	bndl__import_item *item = bndl__list_at(skills, index);
	bndl__walk walk = { item->filter->root, item->found->path, .filter = item->filter };
	bndl__found top = bndl__walk_start(walk.fence);
	bndl__list files = { 0 };

	top.scope = item->filter->scope;
	bndl__walk_files(worker, &walk, &top, &files);
	BNDL__EACH (bndl__file, file, &files)
		BNDL__ADD_COPY(&worker->arena, &item->files, file->path, file, .item = item);
	item->why_left = bndl__take_fault(worker, 0);
}

/* Does the part that needs the workspace and git, which are for this thread only. */
static void find_markdown(bndl__session *session, bndl__import_item *item)
{
	bndl_report *report = session->report;
	const bndl__unowned *found = item->found;
	bndl__file *file = bndl__node_file(&session->workspace, found->node);

	item->native =
		bndl__identify_output(&report->arena, found->provider,
				      bndl__project_path(session, found->provider, found->path));
	if (!file || !item->native.form.provider)
		return;
	if (found->kind != BNDL_KIND_SKILL)
		BNDL__ADD_COPY(&report->arena, &item->files, "", file, .item = item);
	else if ((item->filter = bndl__alloc(&report->arena, sizeof(*item->filter))) != NULL)
		bndl__filter_open(report, item->filter, bndl__session_git(session), file->location);
}

/* A fault comes before a secret, which counts only in a file that git does not have yet. */
static void judge_files(bndl__session *session, bndl__import_item *item)
{
	BNDL__FOR (file, &item->files)
		if (!item->why_left)
			item->why_left = file->fault;
	BNDL__FOR (file, &item->files)
		if (file->secret && !item->why_left && !is_committed(session, file->file->location))
			leave_for_secret(&session->report->arena, item, file->below, file->secret);
}

static void read_files(bndl__session *session, const bndl__import_items *items)
{
	const bndl__run_options *run_options = &session->workspace.context->run_options;
	bndl_report *report = session->report;
	file_batch batch = { &session->workspace };
	bndl__import_items skills = { 0 };
	uint64_t bytes = 0;

	BNDL__FOR (item, items)
		if (item->filter && !item->why_left)
			BNDL__ADD(&report->arena, &skills, item);
	bndl__parallel(report, run_options,
		       (bndl__batch){ BNDL_PHASE_READ, skills.count, list_job, &skills.any,
				      .label = "finding files to import" });
	BNDL__FOR (item, items)
		if (!item->why_left)
			bndl__list_extend(&report->arena, &batch.files.any, &item->files.any);
	BNDL__FOR (file, &batch.files)
		bytes += file->file->stat.size;
	bndl__parallel(report, run_options,
		       (bndl__batch){ BNDL_PHASE_READ, batch.files.count, read_job, &batch, bytes,
				      .label = "reading files to import" });
	BNDL__FOR (item, items)
		judge_files(session, item);
}

static void check_entry(bndl__session *session, bndl__import_item *item, const char *json)
{
	bndl__arena *arena = &session->report->arena;
	const char *secret = bndl__secret_in_json(arena, json);

	if (secret && !is_committed(session, bndl__node_location(arena, &session->workspace,
								 item->found->node)))
		leave_for_secret(arena, item, "", secret);
	else if (strstr(json, "CLAUDE_PLUGIN_"))
		item->why_left = "it names a plugin's folder, which in a bundle would be another";
	else if (strstr(json, "${input:") || strstr(json, "${workspaceFolder") ||
		 strstr(json, "${userHome}"))
		item->why_left = "it has a variable that only its editor fills in";
}

static const char *server_json(bndl__arena *arena, const bndl__server *server)
{
	bndl__buffer text = bndl__buffer_new(arena);

	bndl__write_server(&(bndl__json_writer){ .out = &text }, NULL, server);
	return bndl__buffer_keep(&text);
}

static const char *endpoint_of(bndl__arena *arena, bndl__server server)
{
	const bndl__server_access access = bndl__server_access_of(arena, &server);

	if (access.off || access.sandbox || access.asks || access.allowed.key || access.denied.key)
		return NULL;
	server.extras = (bndl__list){ 0 };
	return server_json(arena, &server);
}

static void read_server(bndl__session *session, bndl__import_item *item)
{
	bndl_report *report = session->report;
	const bndl__unowned *found = item->found;
	const bndl__named_server read = bndl__read_server_entry(
		report,
		bndl__server_spec_at(found->provider,
				     bndl__project_path(session, found->provider, found->path)),
		found->path, found->name, found->value, strlen(found->value));
	bndl__json_file source = { 0 };

	if (!read.server) {
		item->why_left = bndl__concat(&report->arena, "it ", read.problem, "");
		return;
	}
	item->server = server_json(&report->arena, read.server);
	item->endpoint = endpoint_of(&report->arena, *read.server);
	/* What a provider takes, a bundle may still refuse. */
	if (bndl__json_parse(&source, report, found->path, item->server, strlen(item->server),
			     BNDL__MAX_JSON_SIZE) &&
	    bndl__read_server(&source, NULL, source.root))
		check_entry(session, item, item->server);
	bndl__json_close(&source);
}

static void read_hooks(bndl__session *session, bndl__import_item *item)
{
	bndl__read_hook_item(session->report, item);
	if (!item->why_left)
		check_entry(session, item, item->found->value);
}

static void read_item(bndl__session *session, bndl__import_item *item)
{
	size_t mark = session->report->diagnostics.count;

	item->why_left = item->found->why_left;
	if (item->why_left)
		return;
	if (item->found->kind == BNDL_KIND_HOOK)
		read_hooks(session, item);
	else if (item->found->kind == BNDL_KIND_SERVER)
		read_server(session, item);
	else
		find_markdown(session, item);

	/* An entry was read from a text of our making, whose lines mean nothing to the user. */
	for (size_t i = mark; item->found->value && i < session->report->diagnostics.count; i++)
		((bndl_diagnostic *)session->report->diagnostics.items[i])->position.line = 0;

	const char *fault = bndl__take_fault(session->report, mark);

	if (fault)
		item->why_left = fault;
}

void bndl__read_import_items(bndl__session *session, const bndl__import_items *items)
{
	BNDL__FOR (item, items)
		if (!bndl__halted(session->report))
			read_item(session, item);
	read_files(session, items);
}
