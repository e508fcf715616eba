#include "ops/import/items.h"

#include "base/limits.h"
#include "base/path.h"
#include "base/str.h"
#include "ops/import/hooks.h"
#include "ops/import/secrets.h"
#include "os/input.h"
#include "plan/privacy.h"
#include "provider/server_reader.h"
#include "render/servers.h"
#include "source/load.h"
#include "source/servers.h"
#include "source/walk.h"

#include <string.h>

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

static const char *secret_in(bndl__arena *arena, const char *path, const char *bytes, size_t length,
			     bool has_head)
{
	const char *secret = bndl__secret_in_file(bndl__path_name(path), bytes);

	if (secret || !has_head)
		return secret;

	const bndl__frontmatter head =
		bndl__frontmatter_read(arena, bytes, length, BNDL__READ_LENIENTLY);

	return bndl__secret_in_yaml(arena, &head.root);
}

static void add_file(bndl__session *session, bndl__import_item *item, const char *below,
		     bndl__file *file)
{
	bndl_report *report = session->report;
	bndl__arena *arena = &report->arena;
	bndl__buffer content = bndl__buffer_new(arena);
	int error = bndl__input_read(report, file->location, BNDL__MAX_JSON_SIZE, &content,
				     &file->stat);
	size_t length = content.length;
	const char *bytes = bndl__buffer_keep(&content);

	if (error == BNDL__OS_TOO_LARGE)
		item->why_left = bndl__format(arena, "%s is larger than the limit of %zu MiB",
					      below, BNDL__MAX_JSON_SIZE / BNDL__MIB);
	else if (error)
		bndl__fail_os(report, error,
			      bndl__display_path(session->workspace.folder, file->location),
			      *below ? bndl__concat(arena, "cannot read ", below, "") :
				       "cannot read");
	if (error || arena->failed)
		return;
	file->digest = bndl__digest_of(BNDL__HASH_CONTENT, bytes, length);
	BNDL__ADD_COPY(arena, &item->files, below, file, bytes, length);

	bool has_head = (!*below || bndl__equal(below, BNDL__SKILL_NAME)) &&
			bndl__read_form(report, &item->native.form, item->found->path, bytes,
					length, &item->neutral);

	if (!is_committed(session, file->location))
		leave_for_secret(arena, item, below,
				 secret_in(arena, below, bytes, length, has_head));
}

/* A skill's files are found as a bundle's are: no link may leave its folder, and what git ignores
 * in it stays out. */
static void add_skill_files(bndl__session *session, bndl__import_item *item)
{
	bndl_report *report = session->report;
	const char *folder =
		bndl__node_location(&report->arena, &session->workspace, item->found->node);
	bndl__content_filter filter = { 0 };
	bndl__walk walk = { .fence = folder, .display_path = item->found->path, .filter = &filter };
	bndl__found top = bndl__walk_start(folder);
	bndl__list files = { 0 };

	if (!bndl__session_git(session))
		return;
	bndl__filter_open(report, &filter, bndl__session_git(session), folder);
	top.scope = filter.scope;
	bndl__walk_files(report, &walk, &top, &files);
	BNDL__EACH (bndl__file, file, &files)
		add_file(session, item, file->path, file);
	item->ignored = filter.left_out;
}

static void read_markdown(bndl__session *session, bndl__import_item *item)
{
	bndl_report *report = session->report;
	const bndl__unowned *found = item->found;
	bndl__file *file = bndl__node_file(&session->workspace, found->node);

	item->native =
		bndl__identify_output(&report->arena, found->provider,
				      bndl__project_path(session, found->provider, found->path));
	if (!file || !item->native.form.provider)
		return;
	if (found->kind == BNDL_KIND_SKILL)
		add_skill_files(session, item);
	else
		add_file(session, item, "", file);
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

void bndl__read_import_item(bndl__session *session, bndl__import_item *item)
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
		read_markdown(session, item);

	/* An entry was read from a text of our making, whose lines mean nothing to the user. */
	for (size_t i = mark; item->found->value && i < session->report->diagnostics.count; i++)
		((bndl_diagnostic *)session->report->diagnostics.items[i])->position.line = 0;

	const char *fault = bndl__take_fault(session->report, mark);

	if (fault)
		item->why_left = fault;
}
