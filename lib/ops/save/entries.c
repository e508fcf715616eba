/* Carrying edits of entries in settings files back: those of MCP servers and of hooks. Both
 * versions of an entry are read into a flat list of fields, and the fields that differ are spliced
 * into the source's JSON, whose other bytes stay.
 */
#include "base/path.h"
#include "base/str.h"
#include "format/json/span.h"
#include "ops/import/secrets.h"
#include "ops/save/save.h"
#include "plan/hook_files.h"
#include "plan/step.h"
#include "provider/server_reader.h"
#include "source/servers.h"

#include <string.h>

#define HANDLER "/handler"

typedef struct field {
	const char *container; /* a JSON Pointer: "", "/env", "/headers" or HANDLER */
	const char *key;
	const char *json; /* NULL in a list of changes for one that is removed */
	const char *text; /* if it is a string */
} field;

typedef BNDL__LIST_OF(field) fields;

static const field *find_field(const fields *all, const field *like)
{
	BNDL__FOR (each, all)
		if (bndl__equal(each->container, like->container) &&
		    bndl__equal(each->key, like->key))
			return each;
	return NULL;
}

/* Whether the list has the field with that value; or lacks it, if it is one that is removed. */
static bool agrees_with(bndl__arena *arena, const fields *all, const field *wanted)
{
	const field *found = find_field(all, wanted);

	return found && wanted->json ? bndl__same_json(arena, found->json, wanted->json) :
				       !found && !wanted->json;
}

static fields changed_fields(bndl__arena *arena, const fields *written, const fields *edited)
{
	fields changes = { 0 };

	BNDL__FOR (each, edited)
		if (!agrees_with(arena, written, each))
			BNDL__ADD(arena, &changes, each);
	BNDL__FOR (each, written)
		if (!find_field(edited, each))
			BNDL__ADD_COPY(arena, &changes, each->container, each->key);
	return changes;
}

/* The JSON text with one member set, or removed for a NULL value; NULL after an error. */
static const char *splice(bndl_report *report, const char *display_path, const char *text,
			  const field *change)
{
	const bndl__entry_key key = { BNDL__JSON_MEMBER, change->container, change->key };
	bndl__document *document =
		bndl__document_open(report, display_path, key.form, text, text ? strlen(text) : 0);
	bndl__buffer out = bndl__buffer_new(&report->arena);

	if (document && change->json)
		bndl__document_set(document, &key, change->json);
	else if (document)
		bndl__document_remove(document, &key);

	bool is_done = document && bndl__document_render(document, &out) == BNDL__RENDERED_TEXT;
	const char *result = bndl__buffer_keep(&out);

	return is_done && !report->arena.failed ? result : NULL;
}

/* The text of a span's file, with changes made in that object; NULL after an error. */
static const char *change_object(bndl_report *report, const char *display_path,
				 const bndl__json_span *object, const fields *changes)
{
	bndl__arena *arena = &report->arena;
	const char *text = bndl__span_text(arena, object);

	BNDL__FOR (change, changes)
		text = text ? splice(report, display_path, text, change) : NULL;
	return text ? bndl__concat(arena, bndl__copy_bytes(arena, object->text, object->start),
				   text, object->text + object->end) :
		      NULL;
}

/* Several entries may come from one file, so each edit builds on the one before. */
static void store(bndl__saver *saver, bndl__source_file *file, const char *text)
{
	if (file && text)
		bndl__set_source(saver, file, NULL, text, strlen(text));
}

static void add_string(bndl__arena *arena, fields *all, const char *container, const char *key,
		       const char *text)
{
	if (text)
		BNDL__ADD_COPY(arena, all, container, key, bndl__json_quote(arena, text), text);
}

/* The arguments as JSON. One that is as it was written gets the source's spelling, which may have a
 * reference to the bundle's folder. written and source may be NULL. */
static const char *arguments_json(bndl__arena *arena, const bndl__server *server,
				  const bndl__server *written, const bndl__server *source)
{
	bool has_spellings = written && source && written->args.count == source->args.count;
	bndl__list words = { 0 };

	BNDL__EACH (const char, word, &server->args) {
		const char *spelling = word;

		for (size_t i = 0; has_spellings && i < source->args.count; i++)
			if (bndl__equal(word, written->args.items[i]))
				spelling = source->args.items[i];
		bndl__list_add(arena, &words, bndl__json_quote(arena, spelling));
	}
	return bndl__concat(arena, "[", bndl__join(arena, &words, ", "), "]");
}

static fields fields_of_server(bndl__arena *arena, const bndl__server *server)
{
	fields all = { 0 };

	add_string(arena, &all, "", "type", server->transport);
	add_string(arena, &all, "", "command", server->command);
	add_string(arena, &all, "", "url", server->url);
	if (server->args.count)
		BNDL__ADD_COPY(arena, &all, "", "args", arguments_json(arena, server, NULL, NULL));
	BNDL__EACH (const bndl__pair, pair, &server->env)
		add_string(arena, &all, "/env", pair->name, pair->value);
	BNDL__EACH (const bndl__pair, pair, &server->headers)
		add_string(arena, &all, "/headers", pair->name, pair->value);
	BNDL__EACH (const bndl__pair, pair, &server->extras)
		BNDL__ADD_COPY(arena, &all, "", pair->name, pair->value);
	return all;
}

static bndl__named_server read_server(bndl_report *report, const bndl__edit *edit, const char *text)
{
	const bndl__server_spec *spec = bndl__server_spec_at(
		edit->provider,
		bndl__project_path(edit->step->session, edit->provider, edit->path));

	if (!spec)
		return (bndl__named_server){ .problem = "is in a file that cannot be read back" };
	return bndl__read_server_entry(report, spec, edit->path, edit->step->entry.name, text,
				       strlen(text));
}

static void add_members(bndl__arena *arena, fields *all, const char *container,
			bndl__json_span *object)
{
	BNDL__EACH (const bndl__json_span, member, bndl__span_children(arena, object))
		if (member->key && (*container || !bndl__equal(member->key, "hooks")))
			BNDL__ADD_COPY(arena, all, container, member->key,
				       bndl__span_text(arena, member),
				       bndl__span_opener(member) == '"' ?
					       bndl__span_string(arena, member) :
					       NULL);
}

static const bndl__list *children_of(bndl__arena *arena, bndl__json_span *object, const char *key)
{
	static const bndl__list none;
	bndl__json_span *member = object ? bndl__span_member(arena, object, key) : NULL;

	return member ? bndl__span_children(arena, member) : &none;
}

/* A hook is written as a group with one handler. There are no fields if the text is not that. */
static fields fields_of_hook(bndl__arena *arena, const char *text)
{
	bndl__json_span *group = bndl__json_scan_string(arena, text);
	const bndl__list *handlers = children_of(arena, group, "hooks");
	fields all = { 0 };

	if (handlers->count == 1) {
		add_members(arena, &all, "", group);
		add_members(arena, &all, HANDLER, handlers->items[0]);
	}
	return all;
}

static fields fields_of(bndl_report *report, const bndl__edit *edit, const char *text)
{
	if (edit->output->artifact->hook)
		return fields_of_hook(&report->arena, text);

	const bndl__server *server = read_server(report, edit, text).server;

	return server ? fields_of_server(&report->arena, server) : (fields){ 0 };
}

static fields changes_of(bndl_report *report, const bndl__edit *edit)
{
	const fields written = fields_of(report, edit, edit->written);
	const fields edited = fields_of(report, edit, edit->edited);

	return edited.count ? changed_fields(&report->arena, &written, &edited) : edited;
}

static const char *find_loss(bndl_report *report, const bndl__edit *edit, const char *now)
{
	const fields changes = changes_of(report, edit);
	const fields result = fields_of(report, edit, now);

	BNDL__FOR (change, &changes)
		if (!agrees_with(&report->arena, &result, change))
			return bndl__format(&report->arena, "\"%s\"", change->key);
	return NULL;
}

/* False, with an error, if the changes hold what may be a secret, and must not reach the file. */
static bool keeps_secrets(bndl__saver *saver, const bndl__edit *edit, const fields *changes,
			  const bndl__source_file *file)
{
	const char *added = "{}";

	BNDL__FOR (change, changes)
		if (added && change->json)
			added = splice(saver->report, edit->path, added, change);
	return added && bndl__may_carry(saver, edit, file,
					bndl__secret_in_json(&saver->report->arena, added));
}

/* The server's object in the text of its source, wrapped or not; or NULL. */
static bndl__json_span *find_server(bndl__arena *arena, const char *text,
				    const bndl_artifact *server)
{
	bndl__json_span *root = text ? bndl__json_scan_string(arena, text) : NULL;
	bndl__json_span *wrapper = root ? bndl__span_member(arena, root, "mcpServers") : NULL;

	return root ? bndl__span_member(arena, wrapper ? wrapper : root,
					server->source_name ? server->source_name : server->name) :
		      NULL;
}

/* Puts a changed copy of a server into the bundle that overrides it. */
static void override_server(bndl__saver *saver, const bndl__edit *edit, bndl__source_file *file,
			    const bndl__json_span *original, const fields *changes)
{
	bndl__arena *arena = &saver->report->arena;
	const bndl__json_span *copy =
		bndl__json_scan_string(arena, bndl__span_text(arena, original));
	bndl__json_span *root = file->text ? bndl__json_scan_string(arena, file->text) : NULL;
	bool is_bare = root && !bndl__span_member(arena, root, "mcpServers");
	const field entry = {
		is_bare ? "" : "/mcpServers",
		edit->output->artifact->name,
		copy ? change_object(saver->report, file->node->path, copy, changes) : NULL,
	};

	if (entry.json && bndl__give_way(saver, edit, edit->output->artifact))
		store(saver, file, splice(saver->report, file->node->path, file->text, &entry));
}

void bndl__save_server(bndl__saver *saver, bndl__edit *edit)
{
	bndl__arena *arena = &saver->report->arena;
	const bndl_artifact *artifact = edit->output->artifact;
	const bndl__named_server edited = read_server(saver->report, edit, edit->edited);
	const fields changes = changes_of(saver->report, edit);
	bndl__source_file *source =
		bndl__open_source(saver, edit->bundle->source, artifact->file->path);
	bndl__source_file *file =
		saver->into ? bndl__open_source(saver, saver->into, BNDL__SERVERS_NAME) : source;
	const bndl__json_span *object = source ? find_server(arena, source->text, artifact) : NULL;

	if (!source || !file)
		return;
	if (!edited.server || !object || !changes.count) {
		bndl__refuse_edit(saver, edit,
				  edited.problem ?
					  bndl__concat(arena, "the server ", edited.problem, "") :
					  "the edit changes nothing that its source says");
		return;
	}
	if (!keeps_secrets(saver, edit, &changes, file))
		return;
	BNDL__FOR (change, &changes)
		if (change->json && !*change->container && bndl__equal(change->key, "args"))
			change->json = arguments_json(
				arena, edited.server,
				read_server(saver->report, edit, edit->written).server,
				artifact->server);
	edit->find_loss = find_loss;
	if (saver->into)
		override_server(saver, edit, file, object, &changes);
	else
		store(saver, file,
		      change_object(saver->report, file->node->path, object, &changes));
}

/* Where a hook stands in its source. In a policy, one object is both its group and its handler. */
typedef struct hook_place {
	bndl__json_span *group;
	bndl__json_span *handler;
	bool is_shared; /* its group has other handlers */
} hook_place;

static hook_place find_hook(bndl__arena *arena, const char *text, const bndl_artifact *artifact)
{
	bndl__json_span *root = bndl__json_scan_string(arena, text);
	bndl__json_span *hooks = root ? bndl__span_member(arena, root, "hooks") : NULL;
	size_t earlier = 0;

	if (hooks && bndl__span_opener(hooks) == '[') {
		BNDL__EACH (bndl__json_span, item, bndl__span_children(arena, hooks)) {
			const bndl__json_span *id = bndl__span_member(arena, item, "id");

			if (id && bndl__equal(bndl__span_string(arena, id), artifact->name))
				return (hook_place){ item, item };
		}
		return (hook_place){ 0 };
	}
	/* In Claude Code's form a hook has no id, so it is known by its place in its event. */
	BNDL__EACH (const bndl_artifact, other, &artifact->bundle->artifacts) {
		if (other->hook == artifact->hook)
			break;
		earlier += other->hook && bndl__equal(other->file->path, artifact->file->path) &&
			   bndl__equal(other->hook->event, artifact->hook->event);
	}
	BNDL__EACH (bndl__json_span, group, children_of(arena, hooks, artifact->hook->event)) {
		const bndl__list *handlers = children_of(arena, group, "hooks");

		if (earlier < handlers->count)
			return (hook_place){ group, handlers->items[earlier], handlers->count > 1 };
		earlier -= handlers->count;
	}
	return (hook_place){ 0 };
}

/* The source's shell text after the edit, without what was written around it; or NULL if the edit
 * is not in that text alone. */
static const char *edited_command(bndl__arena *arena, const bndl__edit *edit, const field *change)
{
	const char *source = edit->output->artifact->hook->command;
	const fields fields_written = fields_of_hook(arena, edit->written);
	const field *written = find_field(&fields_written, change);
	const char *at = source && written && written->text ? strstr(written->text, source) : NULL;

	if (!at || !change->text)
		return NULL;

	size_t before = (size_t)(at - written->text);
	const char *after = at + strlen(source);

	if (strncmp(change->text, written->text, before) != 0 ||
	    !bndl__ends_with(change->text + before, after))
		return NULL;
	return bndl__json_quote(arena,
				bndl__copy_bytes(arena, change->text + before,
						 strlen(change->text + before) - strlen(after)));
}

/* The source's text with one change of a hook; NULL after an error. */
static const char *change_hook(bndl__saver *saver, const bndl__edit *edit,
			       const bndl__source_file *file, const char *text, field change)
{
	bndl__arena *arena = &saver->report->arena;
	const hook_place place = find_hook(arena, text, edit->output->artifact);
	bool is_of_handler = *change.container;
	bool is_command = is_of_handler && bndl__equal(change.key, "command");
	fields changes = { 0 };

	if (is_command)
		change.json = edited_command(arena, edit, &change);
	if (!place.group || (is_command && !change.json) || (place.is_shared && !is_of_handler)) {
		bndl__refuse_edit(
			saver, edit,
			bndl__format(arena, "its source says \"%s\" in another way", change.key));
		return NULL;
	}
	if (place.group != place.handler || bndl__equal(change.key, "matcher") ||
	    (bndl__equal(change.key, "timeout") && bndl__span_member(arena, place.group, "run")))
		change.container = "";
	else if (!is_of_handler)
		change.container = "/group";
	BNDL__ADD(arena, &changes, &change);
	return change_object(saver->report, file->node->path,
			     is_of_handler ? place.handler : place.group, &changes);
}

void bndl__save_hook(bndl__saver *saver, bndl__edit *edit)
{
	if (bndl__hook_dialect_of_step(edit->step) != BNDL__CLAUDE_HOOKS) {
		bndl__refuse_edit(saver, edit, "it is a translation of Claude Code's form");
		return;
	}

	const bndl_artifact *artifact = edit->output->artifact;
	const fields changes = changes_of(saver->report, edit);
	bndl__source_file *file =
		bndl__source_for_edit(saver, edit, artifact, artifact->file->path);

	if (!file || !keeps_secrets(saver, edit, &changes, file))
		return;
	if (!changes.count || !file->text) {
		bndl__refuse_edit(saver, edit, "it is no longer a group with one handler");
		return;
	}

	const char *text = file->text;

	BNDL__FOR (change, &changes)
		text = text ? change_hook(saver, edit, file, text, *change) : NULL;
	edit->find_loss = find_loss;
	store(saver, file, text);
}
