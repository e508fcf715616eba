#include "ops/deploy/unowned.h"

#include "base/limits.h"
#include "base/path.h"
#include "base/str.h"
#include "format/splice/json_entry.h"
#include "ops/deploy/other_tools.h"
#include "os/input.h"
#include "plan/hook_files.h"
#include "plan/privacy.h"
#include "project/git/ignore.h"
#include "provider/forms.h"
#include "provider/hook_reader.h"
#include "provider/server_reader.h"
#include "source/load.h"
#include "source/walk.h"

#include <string.h>

/* An artifact of which only the text can tell whether it is ours to take. */
typedef struct unread {
	bndl__unowned *item;
	const bndl__path_node *file;
	const char *generator; /* the tool that the text says has made it, or NULL */
} unread;

typedef struct project_scan {
	bndl__session *session;
	bndl__workspace *workspace;
	bndl__arena *arena;
	bndl__other_tools tools;
	bndl__map paths; /* of the outputs on record */
	bool has_ledger_paths;
	bndl__map entries; /* by path: the list of the bndl__output_record of its entries */
	bndl__map owners[BNDL__KIND_COUNT]; /* by an artifact's name: the id of its bundle */
	bndl__map scanned; /* by folder or file: the list of what was found there */
	bndl__unowned_list found;
	bndl__unowned_list *here; /* the list of the folder or file that is being scanned */
	BNDL__LIST_OF(unread) unread;
} project_scan;

static void index_paths(project_scan *scan, const bndl__list *records)
{
	bndl__map_reserve(scan->arena, &scan->paths, records->count);
	BNDL__EACH (const bndl__output_record, record, records)
		bndl__map_put(scan->arena, &scan->paths, record->path, record);
}

static void index_entries(project_scan *scan, const bndl__list *records)
{
	BNDL__EACH (const bndl__output_record, record, records) {
		if (record->entry.form == BNDL__WHOLE_FILE)
			continue;

		bndl__list *list =
			bndl__map_obtain(scan->arena, &scan->entries, record->path, sizeof(*list));

		if (list)
			bndl__list_add(scan->arena, list, record);
	}
}

static void index_state(project_scan *scan)
{
	BNDL__EACH (const bndl__receipt, receipt, &scan->session->state.receipts) {
		index_paths(scan, &receipt->outputs);
		index_entries(scan, &receipt->outputs);
		BNDL__EACH (const bndl__artifact_record, record, &receipt->artifacts)
			bndl__map_put(scan->arena, &scan->owners[record->artifact->kind],
				      record->artifact->name, receipt->identity->id);
	}
	BNDL__EACH (const bndl__ledger_entry, entry, &scan->session->state.ledger.entries)
		index_entries(scan, &entry->outputs);
}

/* The ledger mostly repeats the receipts, so it is indexed only for a path that they lack. */
static bool is_on_record(project_scan *scan, const char *path)
{
	if (bndl__map_get(&scan->paths, path))
		return true;
	if (scan->has_ledger_paths)
		return false;
	scan->has_ledger_paths = true;
	BNDL__EACH (const bndl__ledger_entry, entry, &scan->session->state.ledger.entries)
		index_paths(scan, &entry->outputs);
	return bndl__map_get(&scan->paths, path) != NULL;
}

/* Why nothing at or below the node may be read, or NULL. Even a folder that this user has allowed
 * stays out, since importing from it would carry private files into the project's history. */
static const char *why_out_of_bounds(const project_scan *scan, const bndl__path_node *node)
{
	if (node->error) {
		size_t mark = scan->session->report->diagnostics.count;

		bndl__fail_os(scan->session->report, node->error, node->path, "cannot examine");
		return bndl__take_fault(scan->session->report, mark);
	}
	if ((*node->path == '/' && !scan->workspace->home) ||
	    bndl__zone_of(node) == BNDL__ZONE_OUTSIDE)
		return "a link takes it out of the project";
	if (bndl__zone_of(node) != BNDL__ZONE_OPEN || bndl__path_below(".aiwg", node->path))
		return "a link takes it into a source, or state, or git's own files";
	return NULL;
}

static bndl__unowned *add(project_scan *scan, bndl__unowned item, const char *why_left)
{
	item.why_left = why_left;

	bndl__unowned *copy = bndl__clone(scan->arena, &item, sizeof(item));

	BNDL__ADD(scan->arena, &scan->found, copy);
	BNDL__ADD(scan->arena, scan->here, copy);
	return copy;
}

/* A repository of dotfiles may ignore all that it does not track. If that goes for the user's
 * bundles too, a copy among them is as private as its original. */
static bool is_kept_from_git(project_scan *scan, const bndl__path_node *file)
{
	bndl__git *git = bndl__session_git(scan->session);

	return bndl__git_is_ignored(git, bndl__node_location(scan->arena, scan->workspace, file)) &&
	       !(scan->workspace->home &&
		 bndl__git_is_ignored(
			 git, bndl__path_join(scan->arena, scan->session->project.root, "-")));
}

/* Why an artifact that can be read is not ours to take, or NULL. file is the one that holds it. */
static const char *why_not_ours(project_scan *scan, const bndl__unowned *item,
				const bndl__path_node *file, const char *generator)
{
	const char *owner = item->kind == BNDL_KIND_HOOK ?
				    NULL :
				    bndl__map_get(&scan->owners[item->kind], item->name);
	const char *tool = generator ? generator : bndl__managing_tool(&scan->tools, item);

	if (is_kept_from_git(scan, file))
		return "git ignores it";
	if (tool)
		return bndl__concat(scan->arena, tool, " manages it", "");
	return owner ? bndl__format(scan->arena, "the bundle %s has a %s of that name", owner,
				    bndl_kind_name(item->kind)) :
		       NULL;
}

static void read_job(bndl_report *worker, size_t index, void *data)
{
	const project_scan *scan = data;
	unread *each = bndl__list_at(&scan->unread.any, index);
	bndl__buffer text = bndl__buffer_new(&worker->arena);
	bndl__reading reading = bndl__read_text(
		worker, bndl__node_location(&worker->arena, scan->workspace, each->file),
		each->file->path, BNDL__MAX_MARKDOWN_SIZE, &text, NULL);

	each->item->why_left = reading == BNDL__READ_ABSENT ? "the link leads nowhere" :
							      bndl__take_fault(worker, 0);
	each->generator = bndl__generating_tool(&worker->arena, text.data, text.length);
	bndl__buffer_free(&text);
}

/* Whether the name is a link to something that is no provider's, such as AGENTS.md or a page of the
 * project's documentation. A bundle would come to own that. */
static bool links_elsewhere(project_scan *scan, const bndl__unowned *item,
			    const bndl__path_node *file)
{
	const bndl__path_node *name = bndl__workspace_name(scan->workspace, item->path);

	return name && bndl__is_link(&name->stat) &&
	       !(scan->workspace->home ? bndl__is_user_path :
					 bndl__is_provider_path)(file->path, BNDL__WHOLE_FILE);
}

/* Adds the file or the skill at path, unless a bundle owns it. */
static void consider_artifact(project_scan *scan, bndl__unowned item, const char *path)
{
	const char *main_path = item.kind == BNDL_KIND_SKILL ?
					bndl__path_join(scan->arena, path, BNDL__SKILL_NAME) :
					path;
	const bndl__path_node *file = is_on_record(scan, main_path) ?
					      NULL :
					      bndl__workspace_find(scan->workspace, main_path);

	item.path = path;
	item.node = file ? bndl__workspace_find(scan->workspace, path) : NULL;
	if (!file || !item.node || is_on_record(scan, file->path) ||
	    (item.kind == BNDL_KIND_SKILL && !file->error && !bndl__exists(&file->stat)))
		return;

	const bndl__native_path native =
		bndl__identify_output(scan->arena, item.provider,
				      bndl__project_path(scan->session, item.provider, main_path));
	const char *why = why_out_of_bounds(scan, file);

	item.name = native.form.provider ? native.name : bndl__path_name(path);
	if (!native.form.provider)
		why = bndl__concat(scan->arena, item.provider->title,
				   " loads no file of such a name", "");

	bndl__unowned *added = add(scan, item, why);

	if (added && !why)
		BNDL__ADD_COPY(scan->arena, &scan->unread, added, file);
}

static void read_artifacts(project_scan *scan)
{
	bndl__parallel(scan->session->report, &scan->workspace->context->run_options,
		       (bndl__batch){ BNDL_PHASE_READ, scan->unread.count, read_job, scan,
				      .label = "reading files that no bundle owns" });
	BNDL__FOR (each, &scan->unread) {
		bndl__unowned *item = each->item;

		if (item->why_left || bndl__halted(scan->session->report))
			continue;
		item->why_left = links_elsewhere(scan, item, each->file) ?
					 bndl__concat(scan->arena, "it is a link to ",
						      item->node->path, "") :
					 why_not_ours(scan, item, each->file, each->generator);
	}
}

static void scan_folder(project_scan *scan, bndl__unowned item, const char *path)
{
	bndl_report *report = scan->session->report;
	size_t mark = report->diagnostics.count;
	bndl__list dirents = { 0 };

	item.path = item.name = path;
	item.node = bndl__workspace_find(scan->workspace, path);
	if (!item.node || (!item.node->error && !bndl__is_folder(&item.node->stat)))
		return;

	const char *why = why_out_of_bounds(scan, item.node);
	int error =
		why ? 0 :
		      bndl__input_list(report, scan->arena,
				       bndl__node_location(scan->arena, scan->workspace, item.node),
				       &dirents);

	if (error)
		bndl__fail_os(report, error, path, "cannot list");
	if (why || error)
		add(scan, item, why ? why : bndl__take_fault(report, mark));
	BNDL__EACH (const bndl__dirent, dirent, &dirents) {
		const char *below = bndl__path_join(scan->arena, path, dirent->name);

		if (*dirent->name == '.' || bndl__equal_nocase(dirent->name, "README.md") ||
		    (item.kind == BNDL_KIND_SKILL && dirent->type == BNDL__REGULAR_FILE))
			continue;
		if (item.kind != BNDL_KIND_SKILL && dirent->type == BNDL__FOLDER &&
		    bndl__path_depth(below) < BNDL__MAX_FOLDER_DEPTH)
			scan_folder(scan, item, below);
		else
			consider_artifact(scan, item, below);
	}
}

/* Starts on a folder or file for the provider, and gives what all its items have in common. False
 * if the scope has no place for it, or if it was scanned for another provider that shares it. */
static bool enter(project_scan *scan, bndl__unowned *item, const bndl__provider *provider,
		  bndl_kind kind, const char *path)
{
	path = bndl__session_path(scan->session, provider, path);
	if (!path)
		return false;

	/* Gemini has its hooks and its servers in one file. */
	const char *key =
		kind == BNDL_KIND_HOOK ? bndl__concat(scan->arena, path, "\nhooks", "") : path;
	bool is_new = !bndl__map_get(&scan->scanned, key);

	*item = (bndl__unowned){ provider,
				 bndl__slots_add(&scan->session->state.slots, scan->session->report,
						 provider->id, NULL),
				 kind, path, path };
	scan->here = bndl__map_obtain(scan->arena, &scan->scanned, key, sizeof(*scan->here));
	if (!scan->here)
		return false;
	BNDL__FOR (earlier, scan->here)
		earlier->providers |= item->providers;
	return is_new;
}

static void scan_form(project_scan *scan, const bndl__form *form)
{
	const bndl__kind_spec *spec = form->spec;
	bndl__unowned item;

	if (!enter(scan, &item, form->provider, form->kind,
		   spec->folder ? spec->folder : spec->file))
		return;
	if (spec->folder) {
		scan_folder(scan, item, item.path);
		return;
	}

	const bndl__path_node *node = bndl__workspace_find(scan->workspace, item.path);

	if (node && (node->error || bndl__exists(&node->stat)))
		consider_artifact(scan, item, item.path);
}

/* The item's settings file; NULL if there is none, or if it is listed as one that cannot be read.
 */
static bndl__document *open_settings(project_scan *scan, bndl__unowned *item, bndl__entry_form form)
{
	bndl_report *report = scan->session->report;
	size_t mark = report->diagnostics.count;
	bndl__version version;

	item->node = bndl__workspace_find(scan->workspace, item->path);
	if (!item->node || (!item->node->error && !bndl__exists(&item->node->stat)))
		return NULL;

	const char *why = why_out_of_bounds(scan, item->node);
	bndl__document *document =
		why ? NULL : bndl__open_document(scan->session, item->node, form, &version);

	if (!document)
		add(scan, *item, why ? why : bndl__take_fault(report, mark));
	return document;
}

/* The records of entries in that container, under either path of the item's file. */
static bndl__list records_in(project_scan *scan, const bndl__unowned *item, const char *container)
{
	const char *const paths[] = { item->path, item->node->path };
	bndl__list records = { 0 };

	for (size_t i = 0; i < BNDL__COUNT(paths); i++) {
		const bndl__list *all = bndl__map_get(&scan->entries, paths[i]);

		if (all)
			BNDL__EACH (const bndl__output_record, record, all)
				if (bndl__equal(record->entry.container, container))
					bndl__list_add(scan->arena, &records, record);
	}
	return records;
}

static void add_servers(project_scan *scan, bndl__unowned item, bndl__document *document,
			const bndl__list *servers)
{
	bndl__list records = records_in(scan, &item, item.entry.container);
	bndl__map owned = { 0 };

	BNDL__EACH (const bndl__output_record, record, &records)
		bndl__map_put(scan->arena, &owned, record->entry.name, record);
	BNDL__EACH (const bndl__named_server, server, servers) {
		if (bndl__map_claim(scan->arena, &owned, server->name, server))
			continue;
		item.name = item.entry.name = server->name;
		if (!server->server)
			add(scan, item, bndl__concat(scan->arena, "it ", server->problem, ""));
		else if (!*server->name || !bndl__is_clean_name(server->name))
			add(scan, item, "its name is empty or holds a control character");
		else if (bndl__document_find(document, &item.entry, &item.value) !=
			 BNDL__ENTRY_PRESENT)
			add(scan, item, "it is not a table of its own");
		else
			add(scan, item, why_not_ours(scan, &item, item.node, NULL));
	}
}

static void scan_servers(project_scan *scan, const bndl__provider *provider,
			 const bndl__server_spec *spec, const char *path)
{
	bndl_report *report = scan->session->report;
	bndl__entry_form form = bndl__server_form(spec);
	bndl__unowned item;
	bndl__document *document = path && enter(scan, &item, provider, BNDL_KIND_SERVER, path) ?
					   open_settings(scan, &item, form) :
					   NULL;
	size_t mark = report->diagnostics.count;
	bndl__list servers = { 0 };

	if (!document)
		return;
	if (!bndl__read_server_settings(report, spec, item.path, document->text, document->length,
					&servers)) {
		add(scan, item, bndl__take_fault(report, mark));
		return;
	}
	bndl__take_fault(report, mark);
	item.entry = (bndl__entry_key){ form, spec->settings.container };
	add_servers(scan, item, document, &servers);
}

/* The group that a record stands for: the one with its digest, or else the first of its name. */
static const bndl__json_span *group_on_record(bndl__arena *arena, const bndl__list *groups,
					      const bndl__output_record *record)
{
	const bndl__json_span *named = NULL;

	BNDL__EACH (bndl__json_span, group, groups) {
		if (!bndl__json_item_is_named(arena, group, record->entry.name))
			continue;

		bndl__digest digest =
			bndl__entry_digest(arena, BNDL__JSON_ITEM, bndl__span_text(arena, group));

		if (bndl__digest_equal(&digest, &record->version.digest))
			return group;
		named = named ? named : group;
	}
	return named;
}

/* Another client's entry is best known by what its command would keep if it were written anew. */
static const char *name_of_group(bndl__arena *arena, const bndl__unowned *item,
				 const bndl__list *groups, bndl__json_span *group)
{
	const char *core =
		item->provider == BNDL__CLAUDE ? NULL : bndl__hook_entry_core(arena, item->value);

	return core && *core && bndl__json_names_only(arena, groups, group, core) ?
		       core :
		       bndl__json_item_name(arena, groups, group);
}

static void add_hook_groups(project_scan *scan, bndl__unowned item, const bndl__list *groups)
{
	bndl__arena *arena = scan->arena;
	bndl__list records = records_in(scan, &item, item.entry.container);
	bool *is_owned = bndl__alloc_array(arena, groups->count + 1, sizeof(*is_owned));

	if (!is_owned)
		return;
	BNDL__EACH (const bndl__output_record, record, &records) {
		const bndl__json_span *group = group_on_record(arena, groups, record);

		if (group)
			is_owned[group->index] = true;
	}
	BNDL__EACH (bndl__json_span, group, groups) {
		if (is_owned[group_index])
			continue;
		item.value = bndl__span_text(arena, group);
		if (strstr(item.value, BNDL__VACANT_LABEL))
			continue;
		item.entry.name = name_of_group(arena, &item, groups, group);
		if (strstr(item.value, BNDL__ITEM_LABEL))
			add(scan, item, "it was wired for a bundle");
		else
			add(scan, item,
			    item.why_left ? item.why_left :
					    why_not_ours(scan, &item, item.node, NULL));
	}
}

static void scan_hook_file(project_scan *scan, const bndl__provider *provider, const char *path)
{
	const bndl__user_scope *user = scan->session->workspace.context->user;
	const bndl__place *place = user ? bndl__place_of(user, provider, path) : NULL;
	const char *container = place && place->container ?
					place->container :
					bndl__hook_dialect_of(provider)->settings.container;
	bndl__unowned item;
	bndl__document *document = enter(scan, &item, provider, BNDL_KIND_HOOK, path) ?
					   open_settings(scan, &item, BNDL__JSON_ITEM) :
					   NULL;
	bndl__json_span *events = document ? bndl__json_container(document, container) : NULL;

	if (!events || bndl__span_opener(events) != '{')
		return;
	item.why_left = bndl__why_hooks_are_off(scan->session, provider, item.node->path);
	BNDL__EACH (bndl__json_span, event, bndl__span_children(scan->arena, events)) {
		if (bndl__span_opener(event) != '[' ||
		    event != bndl__span_member(scan->arena, events, event->key))
			continue;
		item.name = event->key;
		item.entry =
			(bndl__entry_key){ BNDL__JSON_ITEM,
					   bndl__pointer_to(scan->arena, container, event->key) };
		add_hook_groups(scan, item, bndl__span_children(scan->arena, event));
	}
}

static void scan_hooks(project_scan *scan, const bndl__provider *provider)
{
	const bndl__hook_dialect *dialect = bndl__hook_dialect_of(provider);

	if (!dialect || dialect->shape == BNDL__HOOK_MODULE)
		return;
	if (!dialect->folder) {
		scan_hook_file(scan, provider, dialect->settings.file);
		return;
	}

	const char *folder = bndl__session_path(scan->session, provider, dialect->folder);
	const bndl__list names =
		folder ? bndl__others_files(scan->session, folder) : (bndl__list){ 0 };

	BNDL__EACH (const char, name, &names)
		if (bndl__ends_with(name, dialect->suffix))
			scan_hook_file(scan, provider,
				       bndl__path_join(scan->arena, dialect->folder, name));
}

bndl__unowned_list bndl__find_unowned(bndl__session *session)
{
	bndl__arena *arena = &session->report->arena;
	project_scan scan = { session, &session->workspace, arena, { &session->workspace } };
	bndl__list forms = bndl__all_forms(arena);
	const bndl__provider *provider;

	index_state(&scan);
	for (size_t i = 0; (provider = bndl__provider_at(i)) && !bndl__halted(session->report);
	     i++) {
		BNDL__EACH (const bndl__form, form, &forms)
			if (form->provider == provider)
				scan_form(&scan, form);
		scan_hooks(&scan, provider);
		for (size_t k = 0; k < BNDL__COUNT(provider->servers); k++) {
			const bndl__server_spec *spec = &provider->servers[k];

			scan_servers(&scan, provider, spec, spec->settings.file);
			scan_servers(&scan, provider, spec, spec->settings.alternative);
		}
	}
	read_artifacts(&scan);
	return bndl__halted(session->report) ? (bndl__unowned_list){ 0 } : scan.found;
}

void bndl__point_to_import(bndl__session *session)
{
	const bndl__unowned_list unowned = bndl__find_unowned(session);
	size_t count = 0;

	BNDL__FOR (item, &unowned)
		count += !item->why_left;
	if (count)
		bndl__note(session->report, "unowned", NULL,
			   "no bundle owns %zu of the providers' files and entries", count)
			->hint =
			"bundlectl import NAME makes a bundle of them; bundlectl status lists them";
}
