#include "source/catalog/pack.h"

#include "base/limits.h"
#include "base/name.h"
#include "base/path.h"
#include "base/str.h"
#include "format/json/js_value.h"
#include "format/shell.h"
#include "os/file.h"
#include "os/input.h"
#include "project/git/repository.h"
#include "project/project.h"
#include "source/catalog/validate.h"
#include "source/hooks.h"
#include "source/load.h"
#include "source/servers.h"
#include "source/walk.h"

#include <stdlib.h>
#include <string.h>

enum { LONGEST_NAME = 200 };

typedef struct bundle_packer {
	bndl__catalog *catalog;
	bndl_report *report;
	bndl_bundle *bundle;
	/* The folders that content may come from, free of links. */
	bndl__list local_trees;      /* for an entry of a local index */
	bndl__list remote_trees;     /* for one from GitHub */
	bndl__map trusted_indexes;   /* by location */
	bndl__map unusable;          /* by id: the references that were reported as such */
	bndl__walk walk;             /* it is confined anew for each entry; its counts add up */
	bndl__content_filter filter; /* the walk's; it is opened anew for each entry */
} bundle_packer;

/* Where content may come from. A catalog in a repository arrives by `git clone`, and must not be
 * able to copy the user's other files into outputs that get committed. */

static const char *real_path(bundle_packer *packer, const char *location)
{
	return bndl__existing_path(packer->report, packer->catalog->project, location);
}

static void add_trees(bundle_packer *packer, bndl__list *trees, const bndl__list *folders)
{
	BNDL__EACH (const char, folder, folders)
		bndl__list_add(&packer->report->arena, trees, real_path(packer, folder));
}

/* A catalog outside the project is one that the user chose, so its own folders count too. */
static void find_trusted_trees(bundle_packer *packer)
{
	bndl__arena *arena = &packer->report->arena;
	const bndl__catalog *catalog = packer->catalog;

	add_trees(packer, &packer->remote_trees, &catalog->context->allowed_roots);
	add_trees(packer, &packer->remote_trees, &catalog->clone_list);
	bndl__list_extend(arena, &packer->local_trees, &packer->remote_trees);
	bndl__list_add(arena, &packer->local_trees, catalog->project);
	if (!catalog->is_confined) {
		bndl__list_add(
			arena, &packer->local_trees,
			real_path(packer, bndl__path_parent(arena, catalog->config->location)));
		add_trees(packer, &packer->local_trees, &catalog->listed);
	}
}

/* The widest tree that holds a real path; or NULL, with an error. */
static const char *tree_of(bundle_packer *packer, bndl__field_position where, const char *real)
{
	bool is_remote = where.entry->index->source.clone;
	const char *widest = NULL;

	BNDL__EACH (const char, tree, is_remote ? &packer->remote_trees : &packer->local_trees)
		if (bndl__path_below(tree, real) && (!widest || strlen(tree) < strlen(widest)))
			widest = tree;

	/* A repository's own store may hold credentials. */
	bool in_store = bndl__lies_in_git(&packer->report->arena, real);

	if (widest && !in_store)
		return widest;

	bndl_diagnostic *error = bndl__entry_finding(
		where, BNDL_SEVERITY_ERROR, "outside-catalog", " comes from %s, %s", real,
		in_store ? "inside .git" : "outside the catalog's own folders");

	error->status = BNDL_REFUSED;
	if (in_store)
		error->hint = "correct the path";
	else
		bndl__suggest_allow(&packer->report->arena, packer->catalog->context, error, real);
	return NULL;
}

/* Whether the entry's index lies in a trusted tree. False after an error. */
static bool is_index_trusted(bundle_packer *packer, const bndl_catalog_entry *entry)
{
	const char *location = entry->index->file->location;
	size_t mark = packer->report->diagnostics.count;

	if (bndl__map_get(&packer->trusted_indexes, location))
		return true;

	const char *real = real_path(packer, location);

	if (!real && !bndl__failed_since(packer->report, mark))
		bndl__fail_os(packer->report, BNDL__OS_ABSENT,
			      entry->index->file->json.display_path, "cannot read");
	if (!real || !tree_of(packer, BNDL__AT_FIELD(entry, NULL, 0), real))
		return false;
	bndl__map_put(&packer->report->arena, &packer->trusted_indexes, location, real);
	return true;
}

static bool is_of_type(bundle_packer *packer, const char *real, bndl__found_type type)
{
	bndl__file_stat stat;
	int error = bndl__input_stat(packer->report, real, &stat);

	if (error)
		bndl__fail_os(packer->report, error,
			      bndl__catalog_display_path(packer->catalog, real), "cannot read");
	return type == BNDL__FOUND_FOLDER ? bndl__is_folder(&stat) : bndl__is_file(&stat);
}

/* The file or folder at the entry's path, ready for packer->walk, whose paths will start with
 * `path`. NULL after an error: it is missing, of the other type, or outside the trusted trees. */
static const bndl__found *find_trusted_path(bundle_packer *packer, const bndl_catalog_entry *entry,
					    bndl__found_type type, const char *path)
{
	const bndl__catalog *catalog = packer->catalog;
	const bndl__field_position where = BNDL__AT_FIELD(entry, "path", 0);
	size_t mark = packer->report->diagnostics.count;

	if (!entry->path) {
		bndl__entry_finding(where, BNDL_SEVERITY_ERROR, "field-missing",
				    " needs a \"path\" that is a string")
			->hint = "add one, relative to this index";
		return NULL;
	}

	const char *real = real_path(packer, entry->path);
	const char *tree = real ? tree_of(packer, where, real) : NULL;
	bool is_there = tree && is_of_type(packer, real, type);

	if (bndl__failed_since(packer->report, mark))
		return NULL;
	if (!is_there) {
		bndl__entry_finding(where, BNDL_SEVERITY_ERROR, "path-missing", " has no %s at %s",
				    type == BNDL__FOUND_FOLDER ? "folder" : "file",
				    bndl__catalog_display_path(catalog, entry->path))
			->hint = "create it, or correct \"path\", which is relative to this index";
		return NULL;
	}
	if (bndl__path_below(real, catalog->project)) {
		bndl__entry_finding(where, BNDL_SEVERITY_ERROR, "path-holds-project",
				    " would be copied into itself: its folder holds the project")
			->hint = "give it a folder of its own";
		return NULL;
	}
	packer->walk.fence = tree;
	packer->walk.display_path = bndl__catalog_display_path(catalog, tree);
	return bndl__clone(&packer->report->arena,
			   &(bndl__found){ .path = path, .location = real, .type = type },
			   sizeof(bndl__found));
}

/* The files of a skill or a hook. */

typedef struct file_collector {
	bundle_packer *packer;
	bndl__arena *arena;
	const bndl_catalog_entry *entry;
	const char *folder; /* in the bundle */
	bndl__map taken;    /* the bndl__file at each path, in lower case */
	bndl__list files;
} file_collector;

static void add_files(file_collector *self, const bndl__found *top)
{
	bndl__list files = { 0 };

	bndl__walk_files(self->packer->report, &self->packer->walk, top, &files);
	BNDL__EACH (const bndl__file, file, &files) {
		const bndl__file *earlier = bndl__map_claim(
			self->arena, &self->taken, bndl__name_key(self->arena, file->path), file);

		if (self->arena->failed)
			return;
		if (!earlier)
			bndl__list_add(self->arena, &self->files, file);
		else if (!bndl__equal(earlier->location, file->location))
			bndl__entry_finding(BNDL__AT_FIELD(self->entry, "references", 0),
					    BNDL_SEVERITY_ERROR, "duplicate-name",
					    " would get two files named %s",
					    bndl__display_path(self->folder, file->path))
				->hint = "rename one of the files";
	}
}

/* The reference's file, to be deployed below the folder. NULL after a diagnostic. */
static const bndl__found *find_reference(bundle_packer *packer, const bndl_catalog_entry *reference,
					 const char *folder)
{
	const bndl__field_position where = BNDL__AT_FIELD(reference, "path", 0);

	/* AIR skips such a reference, and published catalogs have them. */
	if (!json_object_get(reference->written, "path")) {
		bndl__entry_finding(where, BNDL_SEVERITY_WARNING, "reference-skipped",
				    " is not deployed: it has no \"path\"")
			->hint = json_object_get(reference->written, "file") ?
					 "rename its key \"file\" to \"path\"" :
					 "add one that names its file, relative to this index";
		return NULL;
	}

	const char *name = reference->path ? bndl__path_name(reference->path) : "";
	const char *path = bndl__concat(&packer->report->arena, folder, "/references/", name);
	const bndl__found *found = find_trusted_path(packer, reference, BNDL__FOUND_FILE, path);

	if (!found || bndl__is_clean_name(name))
		return found;
	bndl__entry_finding(where, BNDL_SEVERITY_ERROR, "bad-name",
			    " has a control character in its file's name")
		->hint = "rename the file";
	return NULL;
}

/* Many entries may list one reference, and what is wrong with it is reported for the first only. */
static void add_reference(file_collector *self, const bndl_catalog_entry *reference)
{
	bundle_packer *packer = self->packer;

	if (bndl__map_get(&packer->unusable, reference->id))
		return;

	const bndl__found *found = find_reference(packer, reference, self->folder);

	if (found)
		add_files(self, found);
	else
		bndl__map_put(self->arena, &packer->unusable, reference->id, reference);
}

/* The entry's folder is filtered as a bundle's is. */
static void add_folder(file_collector *self, const bndl__found *found)
{
	bundle_packer *packer = self->packer;
	const bndl__catalog *catalog = packer->catalog;
	bndl__git *git = packer->filter.git;
	bndl__found top = *found;

	git = git ? git : bndl__git_open(packer->report, catalog->context, catalog->project);
	bndl__filter_open(packer->report, &packer->filter, git, top.location);
	packer->walk.filter = &packer->filter;
	top.scope = packer->filter.scope;
	add_files(self, &top);
	bndl__warn_left_out(packer->report, &packer->filter,
			    bndl__path_parent(self->arena, catalog->config->location),
			    packer->bundle->identity.display_path);
}

/* The bndl__file of everything in the entry's folder, and of each of its references, which go into
 * references/. Their paths are below `folder`. */
static bndl__list entry_files(bundle_packer *packer, const bndl_catalog_entry *entry,
			      const char *folder)
{
	file_collector self = { packer, &packer->report->arena, entry, folder };
	const bndl__found *top = find_trusted_path(packer, entry, BNDL__FOUND_FOLDER, folder);

	if (top)
		add_folder(&self, top);
	BNDL__EACH (const bndl_catalog_entry, reference,
		    bndl__members(entry, BNDL_CATALOG_REFERENCES))
		add_reference(&self, reference);
	return self.files;
}

/* Skills. */

static void read_markdown(bundle_packer *packer, bndl_artifact *artifact)
{
	bndl__file *file = artifact->file;
	const bndl__found found = { .location = file->location, .type = BNDL__FOUND_FILE };
	const char *display_path = bndl__catalog_display_path(packer->catalog, file->location);
	bndl__buffer text = bndl__buffer_new(&packer->report->arena);

	if (bndl__walk_read(packer->report, &found, display_path, BNDL__MAX_MARKDOWN_SIZE, &text,
			    &file->stat))
		bndl__read_artifact(packer->report, artifact, display_path, text.data, text.length);
	bndl__buffer_free(&text);
}

static bool pack_skill(bundle_packer *packer, const bndl_catalog_entry *entry,
		       bndl_artifact *artifact)
{
	bndl__arena *arena = &packer->report->arena;
	size_t mark = packer->report->diagnostics.count;
	const char *folder = bndl__path_join(arena, "skills", entry->name);
	bndl__list files = entry_files(packer, entry, folder);

	BNDL__EACH (bndl__file, file, &files) {
		const bndl__support_file support = { bndl__path_below(folder, file->path), file };

		if (bndl__equal(support.path, BNDL__SKILL_NAME))
			artifact->file = file;
		else
			bndl__list_add(arena, &artifact->support,
				       bndl__clone(arena, &support, sizeof(support)));
	}
	if (artifact->file)
		read_markdown(packer, artifact);
	else if (!bndl__failed_since(packer->report, mark))
		bndl__report_missing_file(entry,
					  bndl__path_join(arena, entry->path, BNDL__SKILL_NAME));
	return !bndl__failed_since(packer->report, mark);
}

/* MCP servers, in the terms of .mcp.json. */

/* The URL's port, or 0 if it names none. */
static uint64_t port_of(const char *url)
{
	const char *host = url ? strstr(url, "//") : NULL;

	if (!host)
		return 0;
	host += strlen("//");

	const char *digits = host + strcspn(host, "/?#");

	while (digits > host && bndl__is_digit(digits[-1]))
		digits--;
	return digits[-1] == ':' ? strtoul(digits, NULL, 10) : 0;
}

static void copy_member(bndl__json_writer *json, const json_t *object, const char *key)
{
	json_t *value = json_object_get(object, key);

	if (value)
		bndl__json_js_value(json, key, value);
}

/* Claude Code takes a port where the catalog has a whole redirect URI. */
static const char *oauth_text(bndl__arena *arena, const json_t *oauth)
{
	uint64_t port = port_of(bndl__json_peek_string(oauth, "redirectUri"));
	bndl__buffer text = bndl__buffer_new(arena);
	bndl__json_writer json = { .out = &text };

	bndl__json_open_row(&json, NULL);
	copy_member(&json, oauth, "clientId");
	if (port)
		bndl__json_number(&json, "callbackPort", port);
	copy_member(&json, oauth, "scopes");
	copy_member(&json, oauth, "authServerMetadataUrl");
	copy_member(&json, oauth, "clientSecret");
	bndl__json_close_object(&json);
	return bndl__trim(arena, bndl__buffer_keep(&text));
}

static bool pack_server(bundle_packer *packer, const bndl_catalog_entry *entry,
			bndl_artifact *artifact)
{
	bndl__arena *arena = &packer->report->arena;
	bndl__catalog_file *index = entry->index->file;
	const json_t *oauth = json_object_get(entry->written, "oauth");
	bndl__server *server = bndl__read_server(
		&index->json, BNDL__MEMBER(NULL, bndl__entry_key_of(entry)), entry->written);

	if (!server)
		return false;
	/* The other keys describe the entry to the catalog, and mean nothing to a client. */
	server->extras = (bndl__list){ 0 };
	if (server->url && json_is_object(oauth))
		bndl__pair_add(arena, &server->extras, "oauth", oauth_text(arena, oauth));
	artifact->server = server;
	artifact->file = bndl__generated_file(arena, bndl__path_name(index->location), "");

	/* The entries that are made of it are as private as the index. */
	bndl__file_stat stat;
	int error = bndl__input_stat_target(packer->report, index->location, &stat);

	if (error)
		bndl__fail_os(packer->report, error,
			      bndl__catalog_display_path(packer->catalog, index->location),
			      "cannot read");
	if (artifact->file)
		artifact->file->stat = bndl__stat_of_text(0, &stat);
	return artifact->file && !error;
}

/* Hooks: their files, and what their HOOK.json runs. */

typedef struct hook_pack {
	bndl__arena *arena;
	const bndl_catalog_entry *entry;
	bndl__json_file *manifest;
	bndl__list files;
	bndl__map paths; /* of its files and folders in the bundle */
} hook_pack;

/* Claude Code's name for an event, or NULL. */
static const char *event_of(const char *written)
{
	static const char *const aliases[][2] = {
		{ "session_start", "SessionStart" },
		{ "session_end", "SessionEnd" },
		{ "pre_tool_call", "PreToolUse" },
		{ "post_tool_call", "PostToolUse" },
		{ "notification", "Notification" },
		{ "stop", "Stop" },
		{ "subagent_stop", "SubagentStop" },
		{ "pre_compact", "PreCompact" },
		{ "user_prompt_submit", "UserPromptSubmit" },
	};
	int known = bndl__index_of(bndl__hook_events, written);

	for (size_t i = 0; i < BNDL__COUNT(aliases); i++)
		if (bndl__equal(written, aliases[i][0]))
			return aliases[i][1];
	return known < 0 ? NULL : bndl__hook_events[known];
}

/* The word of `run` for a relative path that names something in the hook's folder, or NULL. */
static const char *own_file_word(hook_pack *hook, const char *path)
{
	const char *folder = bndl__concat(hook->arena, "/", hook->entry->name, "");
	const char *rooted = bndl__path_resolve(hook->arena, folder, path);

	if (!strchr(path, '/') || strchr("-/~", *path) || !*rooted ||
	    !bndl__map_get(&hook->paths, rooted + 1))
		return NULL;
	return bndl__concat(hook->arena, ".", rooted, "");
}

/* Words of `run` cannot hold shell text, nor a "./" that means the working folder. So these go into
 * a script, which gets whatever would need quotes as its arguments. */
static bndl__list through_shell(hook_pack *hook, const char *command, const bndl__list *args)
{
	bndl__arena *arena = hook->arena;
	const char *own_command =
		bndl__starts_with(command, BNDL__OWN_FILE) ? own_file_word(hook, command) : NULL;
	bndl__buffer script = bndl__buffer_new(arena);
	bndl__list passed = { 0 };
	bndl__list run = bndl__list_of(arena, (const char *const[]){ "sh", "-c", NULL });

	bndl__put(&script, own_command ? "\"$0\"" : command);
	bndl__list_add(arena, &passed, own_command ? own_command : "sh");
	BNDL__EACH (const char, arg, args) {
		const char *own = own_file_word(hook, arg);
		bool dotted = !own && bndl__starts_with(arg, BNDL__OWN_FILE);

		if (!own && bndl__is_plain_word(arg)) {
			bndl__put_format(&script, " %s", arg);
			continue;
		}
		bndl__put_format(&script, " %s\"${%zu}\"", dotted ? "." : "", passed.count);
		bndl__list_add(arena, &passed, own ? own : arg + dotted);
	}
	bndl__list_add(arena, &run, bndl__buffer_keep(&script));
	bndl__list_extend(arena, &run, &passed);
	return run;
}

/* The hook's command and arguments as the words of bndl__hook.run. Empty after an error. */
static bndl__list run_of(hook_pack *hook)
{
	const char *command = bndl__json_get_string(hook->arena, hook->manifest->root, "command");
	bndl__list args = bndl__json_get_strings(hook->arena, hook->manifest->root, "args");
	bool is_own = bndl__starts_with(command, BNDL__OWN_FILE);
	const char *program = is_own ? own_file_word(hook, command) : command;
	bool needs_shell = !is_own && !bndl__is_plain_word(command);
	bndl__list run = { 0 };

	if (!program) {
		bndl__json_finding(hook->manifest, BNDL__MEMBER(NULL, "command"),
				   BNDL_SEVERITY_ERROR, "hook-file-missing",
				   "%s is not in the hook's folder", command)
			->hint = "add the file; its arguments belong in \"args\"";
		return run;
	}
	bndl__list_add(hook->arena, &run, program);
	BNDL__EACH (const char, arg, &args) {
		const char *own = own_file_word(hook, arg);

		needs_shell |= !own && bndl__starts_with(arg, BNDL__OWN_FILE);
		bndl__list_add(hook->arena, &run, own ? own : arg);
	}
	return needs_shell ? through_shell(hook, command, &args) : run;
}

static void write_manifest_member(void *json, const char *key, json_t *value)
{
	if (json_is_object(value) || !bndl__equal(key, BNDL__X_CONFIG))
		bndl__json_js_value(json, key, value);
}

/* HOOK.json as the hook will read it: a copy, unless the entry has its own x-config. */
static bndl__file *deployed_manifest(hook_pack *hook, bndl__file *source)
{
	bndl__buffer text = bndl__buffer_new(hook->arena);
	bndl__json_writer json = { .out = &text };

	if (!json_object_get(hook->entry->written, BNDL__X_CONFIG))
		return source;
	bndl__json_open_object(&json, NULL);
	bndl__each_member(hook->arena, hook->manifest->root, write_manifest_member, &json);
	bndl__json_close_object(&json);

	bndl__file *file =
		bndl__generated_file(hook->arena, source->path, bndl__buffer_keep(&text));

	/* It is as private as its source. */
	if (file)
		file->stat = bndl__stat_of_text(file->stat.size, &source->stat);
	return file;
}

/* Returns the deployed HOOK.json; NULL after an error. */
static bndl__file *collect_hook_files(bundle_packer *packer, hook_pack *hook)
{
	const bndl_catalog_entry *entry = hook->entry;
	size_t mark = packer->report->diagnostics.count;
	const char *wanted = bndl__path_join(hook->arena, entry->name, BNDL__HOOK_FILE);
	bndl__file *deployed = NULL;

	hook->files = entry_files(packer, entry, entry->name);
	if (bndl__failed_since(packer->report, mark))
		return NULL;
	BNDL__EACH (bndl__file, file, &hook->files)
		if (hook->manifest && bndl__equal(file->path, wanted) &&
		    (deployed = deployed_manifest(hook, file)))
			hook->files.items[file_index] = deployed;
	if (!deployed)
		bndl__entry_finding(BNDL__AT_FIELD(entry, "path", 0), BNDL_SEVERITY_ERROR,
				    "path-missing", " has no usable " BNDL__HOOK_FILE)
			->hint = "give it one with an \"event\" and a \"command\"";
	BNDL__EACH (const bndl__file, file, &hook->files)
		bndl__note_path(hook->arena, &hook->paths, file->path, file);
	return deployed && bndl__validate_manifest(entry) ? deployed : NULL;
}

static void warn_of_losses(hook_pack *hook, const bndl__hook *made)
{
	const char *program = bndl__list_at(&made->run, 0);
	const bndl__file *script =
		bndl__starts_with(program, BNDL__OWN_FILE) ?
			bndl__map_get(&hook->paths, program + strlen(BNDL__OWN_FILE)) :
			NULL;

	if (script && !bndl__is_executable(&script->stat))
		bndl__json_finding(hook->manifest, BNDL__MEMBER(NULL, "command"),
				   BNDL_SEVERITY_WARNING, "hook-not-executable",
				   "the file is not executable, so the hook will fail")
			->hint = "run chmod +x on it";
	if (json_object_size(json_object_get(hook->manifest->root, "env")))
		bndl__json_finding(hook->manifest, BNDL__MEMBER(NULL, "env"), BNDL_SEVERITY_WARNING,
				   "hook-env", "is not passed to the hook")
			->hint = "have the script read it from HOOK.json, which is beside it";
}

static bool pack_hook(bundle_packer *packer, const bndl_catalog_entry *entry,
		      bndl_artifact *artifact)
{
	bndl__arena *arena = &packer->report->arena;
	hook_pack hook = { arena, entry, entry->manifest ? &entry->manifest->json : NULL };

	artifact->file = collect_hook_files(packer, &hook);
	if (!artifact->file || !hook.manifest)
		return false;

	const json_t *root = hook.manifest->root;
	const char *event = bndl__json_peek_string(root, "event");
	const bndl__hook made = {
		.event = event_of(event),
		.matcher = bndl__json_get_string(arena, root, "matcher"),
		.run = run_of(&hook),
		.timeout = json_number_value(json_object_get(root, "timeout_seconds")),
	};

	if (!made.event)
		bndl__json_finding(hook.manifest, BNDL__MEMBER(NULL, "event"),
				   BNDL_SEVERITY_WARNING, "hook-event",
				   "Hook \"%s\" is not deployed: no provider has %s", entry->name,
				   event)
			->hint = "use an event such as session_start or pre_tool_call";
	if (!made.event || !made.run.count)
		return false;
	warn_of_losses(&hook, &made);
	bndl__list_extend(arena, &packer->bundle->tree, &hook.files);
	artifact->hook = bndl__clone(arena, &made, sizeof(made));
	return artifact->hook;
}

/* Each function completes an artifact that has its kind, name, id and bundle. It returns false if
 * the artifact is left out, and a diagnostic says why. */
static const struct packing {
	bndl_catalog_type type;
	bndl_kind kind;
	bool (*pack)(bundle_packer *packer, const bndl_catalog_entry *entry,
		     bndl_artifact *artifact);
} packings[] = {
	{ BNDL_CATALOG_SKILLS, BNDL_KIND_SKILL, pack_skill },
	{ BNDL_CATALOG_HOOKS, BNDL_KIND_HOOK, pack_hook },
	{ BNDL_CATALOG_MCP, BNDL_KIND_SERVER, pack_server },
};

/* An entry is deployed under its name without its scope, so that must be unique and fit for a
 * folder. False after an error. */
static bool claim_name(bndl__arena *arena, bndl__map *names, const bndl_catalog_entry *entry)
{
	const char *name = entry->name;
	const bndl_catalog_entry *earlier =
		bndl__map_claim(arena, names, bndl__name_key(arena, name), entry);

	if (earlier)
		bndl__entry_finding(
			BNDL__AT_FIELD(entry, NULL, 0), BNDL_SEVERITY_ERROR, "duplicate-name",
			": %s and %s would be deployed under one name", earlier->id, entry->id)
			->hint = "select or exclude so that only one remains";
	else if (!*name || *name == '.' || strlen(name) > LONGEST_NAME ||
		 !bndl__is_clean_name(name))
		bndl__entry_finding(BNDL__AT_FIELD(entry, NULL, 0), BNDL_SEVERITY_ERROR, "bad-name",
				    " has a name that cannot be deployed")
			->hint = "use up to 200 letters, digits, _ and -";
	else
		return true;
	return false;
}

static void pack_all(bundle_packer *packer, const struct packing *packing,
		     const bndl__list *entries)
{
	bndl__arena *arena = &packer->report->arena;
	bndl__map names = { 0 };
	bndl__list packed = { 0 };

	BNDL__EACH (const bndl_catalog_entry, entry, entries) {
		bndl_artifact artifact = { packing->kind,
					   entry->name,
					   entry->name,
					   packer->bundle,
					   .owner = &packer->bundle->identity,
					   .description = entry->name };

		if (claim_name(arena, &names, entry) && is_index_trusted(packer, entry) &&
		    !bndl__walk_overflowed(&packer->walk) &&
		    packing->pack(packer, entry, &artifact))
			bndl__list_add(arena, &packed,
				       bndl__clone(arena, &artifact, sizeof(artifact)));
	}
	/* If the id in a skill's frontmatter is another entry's name or id, the skill goes by its
	 * name. */
	BNDL__EACH (bndl_artifact, artifact, &packed)
		if (!bndl__same_name(artifact->id, artifact->name) &&
		    bndl__map_claim(arena, &names, bndl__name_key(arena, artifact->id), artifact))
			artifact->id = artifact->name;
	if (packing->kind != BNDL_KIND_HOOK)
		bndl__sort_artifacts(&packed);
	bndl__list_extend(arena, &packer->bundle->artifacts, &packed);
}

void bndl__pack_entries(bndl__catalog *catalog, const bndl__list chosen[BNDL__CATALOG_TYPES],
			bndl_bundle *bundle)
{
	bundle_packer packer = { catalog, catalog->report, bundle };
	size_t mark = catalog->report->diagnostics.count;

	find_trusted_trees(&packer);
	if (bndl__failed_since(catalog->report, mark))
		return;
	for (size_t i = 0; i < BNDL__COUNT(packings); i++)
		pack_all(&packer, &packings[i], &chosen[packings[i].type]);
}
