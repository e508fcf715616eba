#include "ops/plugin/existing.h"

#include "base/limits.h"
#include "base/path.h"
#include "base/str.h"
#include "format/json/js_value.h"
#include "format/json/span.h"
#include "render/plugin_manifest.h"

#include <string.h>

bool bndl__load_existing(bndl__json_file *file, bndl__session *session, const char *path)
{
	bndl_report *report = session->report;
	const bndl__path_node *node = bndl__workspace_find(&session->workspace, path);
	size_t mark = report->diagnostics.count;

	*file = (bndl__json_file){ 0 };
	if (!node || !bndl__is_file(&node->stat) || bndl__zone_of(node) != BNDL__ZONE_OPEN)
		return false;
	bndl__json_load(
		file, report, bndl__node_location(&report->arena, &session->workspace, node),
		bndl__path_join(&report->arena, session->display_path, path), BNDL__MAX_JSON_SIZE);
	bndl__report_divert(report, mark, NULL);
	return json_is_object(file->root);
}

const bndl__output_record *bndl__whole_file_record(const bndl__generated *folder, const char *path)
{
	const bndl__receipt *recorded = folder->bundle->recorded;

	if (!recorded)
		return NULL;
	BNDL__EACH (const bndl__output_record, record, &recorded->outputs)
		if (record->entry.form == BNDL__WHOLE_FILE && bndl__equal(record->path, path))
			return record;
	return NULL;
}

/* Has the planner treat those bytes at the output's path as ones that we wrote: it may replace
 * them, and deletes the output once it is no longer wanted. A folder of generated files keeps no
 * ledger, so this goes into one that exists only in memory. */
static void claim(bndl__generated *folder, const bndl__output *output, bndl__version version)
{
	bndl__arena *arena = &folder->driver.session->report->arena;
	const bndl__output_record record = { output->path, output->entry, .version = version,
					     .providers = folder->bundle->refresh };

	bndl__list_add_copy(arena, &folder->claimed.outputs, &record, sizeof(record));
	folder->bundle->written = &folder->claimed;
}

/* The file is on record either whole or by its keys. This forgets the records of the other form,
 * which the planner would take for outputs to delete. */
static void keep_records_of_form(bndl__generated *folder, const char *path, bndl__entry_form form)
{
	bndl__arena *arena = &folder->driver.session->report->arena;
	const bndl__receipt *recorded = folder->bundle->recorded;
	bndl__receipt *rest = recorded ? bndl__clone(arena, recorded, sizeof(*recorded)) : NULL;

	if (!rest)
		return;
	rest->outputs = (bndl__list){ 0 };
	BNDL__EACH (const bndl__output_record, record, &recorded->outputs)
		if (record->entry.form == form || !bndl__equal(record->path, path))
			bndl__list_add(arena, &rest->outputs, record);
	folder->bundle->recorded = rest;
}

static const char *json_text(bndl__arena *arena, json_t *value)
{
	bndl__buffer text = bndl__buffer_new(arena);

	bndl__json_js_value(&(bndl__json_writer){ .out = &text }, NULL, value);
	return bndl__trim(arena, bndl__buffer_keep(&text));
}

/* found is the key's value in the file on disk, or NULL. */
static void add_manifest_key(bndl__generated *folder, const char *path, const char *key,
			     json_t *derived, json_t *found)
{
	bndl__arena *arena = &folder->driver.session->report->arena;
	const bndl__receipt *recorded = folder->bundle->recorded;
	const bndl__output output = { path,
				      { BNDL__JSON_MEMBER, "", bndl__copy(arena, key) },
				      .content.text = json_text(arena, derived) };
	bool is_last_version = recorded && json_is_string(found) && bndl__equal(key, "version") &&
			       bndl__equal(json_string_value(found), recorded->identity->version);

	bndl__list_add_copy(arena, &folder->outputs, &output, sizeof(output));
	/* A key that says what we derive is ours. So is the version of the last build, which
	 * matters when a key was added by hand to a file that is on record as a whole. */
	if (is_last_version || json_equal(derived, found))
		claim(folder, &output,
		      (bndl__version){ bndl__entry_digest(arena, BNDL__JSON_MEMBER,
							  json_text(arena, found)) });
}

static bool is_as_we_wrote_it(const bndl__generated *folder, const char *path,
			      const bndl__json_file *existing)
{
	const bndl__output_record *record = bndl__whole_file_record(folder, path);
	bndl__version version = bndl__version_of(existing->text.data, existing->text.length);

	return record && bndl__digest_equal(&record->version.digest, &version.digest);
}

void bndl__add_manifest(bndl__generated *folder, const bndl__output *manifest,
			const bndl__json_file *existing)
{
	bndl_report *report = folder->driver.session->report;
	const char *text = manifest->content.text ? manifest->content.text : "{}";
	bndl__json_file derived = { 0 };
	const char *key;
	json_t *value;

	if (!existing || is_as_we_wrote_it(folder, manifest->path, existing)) {
		keep_records_of_form(folder, manifest->path, BNDL__WHOLE_FILE);
		bndl__list_add(&report->arena, &folder->outputs, manifest);
		return;
	}
	keep_records_of_form(folder, manifest->path, BNDL__JSON_MEMBER);
	bndl__json_parse(&derived, report, manifest->path, text, strlen(text), BNDL__MAX_JSON_SIZE);
	json_object_foreach (derived.root, key, value)
		add_manifest_key(folder, manifest->path, key, value,
				 json_object_get(existing->root, key));
	bndl__json_close(&derived);
}

/* Whether the skill's file holds what the output would. If so, it is claimed. */
static bool claim_if_equal(bndl__generated *folder, const bndl__output *output,
			   const bndl_artifact *skill)
{
	bndl_report *report = folder->driver.session->report;
	const bndl__recipe copy = { .file = skill->file };
	bndl__version wanted;
	bndl__version found;

	if (!bndl__produce(report, &output->content, BNDL__NO_HANDLE, output->path, &wanted) ||
	    !bndl__produce(report, &copy, BNDL__NO_HANDLE, output->path, &found) ||
	    !bndl__digest_equal(&wanted.digest, &found.digest))
		return false;
	claim(folder, output, wanted);
	return true;
}

static void warn_of_hand_written(bndl__session *session, const bndl__output *first, size_t count)
{
	bndl__arena *arena = &session->report->arena;

	bndl__warn(session->report, "plugin-skill-hand-written",
		   bndl__path_join(arena, session->display_path, first->path),
		   "differs from the skill that %s would become, so it counts as hand-written and "
		   "does not follow that command%s",
		   first->source,
		   count > 1 ? bndl__format(arena, "; the same holds for %zu more", count - 1) : "")
		->hint =
		"if another tool generated it, use --force, which replaces it and saves a backup";
}

void bndl__adopt_skills(bndl__generated *folder, bndl__plugin *plugin)
{
	bndl__session *session = folder->driver.session;
	bndl__arena *arena = &session->report->arena;
	bndl__rendering rendered = plugin->rendering;
	const bndl__output *first = NULL;
	bndl__map skills = { 0 };        /* by the path of their SKILL.md */
	bndl__map without_skill = { 0 }; /* the commands that get none, by the path of their file */

	BNDL__EACH (const bndl_artifact, skill, &plugin->bundle->artifacts)
		if (skill->kind == BNDL_KIND_SKILL)
			bndl__map_put(arena, &skills, skill->file->path, skill);
	plugin->rendering.outputs = plugin->rendering.losses = (bndl__list){ 0 };
	BNDL__EACH (const bndl__output, output, &rendered.outputs) {
		const bndl_artifact *skill = bndl__map_get(&skills, output->path);

		if (!skill || claim_if_equal(folder, output, skill) || session->forces) {
			bndl__list_add(arena, &plugin->rendering.outputs, output);
			continue;
		}
		first = first ? first : output;
		bndl__map_put(arena, &without_skill, output->source, output);
	}
	BNDL__EACH (const bndl__loss, loss, &rendered.losses)
		if (!bndl__map_get(&without_skill, loss->artifact->file->path))
			bndl__list_add(arena, &plugin->rendering.losses, loss);
	if (first)
		warn_of_hand_written(session, first, without_skill.count);
}

/* The plugin whose folder the entry gives as its source, or NULL. */
static const bndl__plugin *listed_plugin(bndl__arena *arena, const json_t *entry,
					 const bndl__plugins *plugins)
{
	const char *source = bndl__json_peek_string(entry, "source");
	/* Below a made-up folder, so that a source that starts with "../" matches nothing. */
	const char *folder =
		source ? bndl__path_below("/m", bndl__path_resolve(arena, "/m", source)) : NULL;

	BNDL__FOR (plugin, plugins)
		if (bndl__equal(folder, plugin->folder))
			return plugin;
	return NULL;
}

/* The file's text with the new versions. The spans come in the order of the text. */
static const char *with_new_versions(bndl__json_file *file, const bndl__plugins *plugins)
{
	bndl__arena *arena = &file->report->arena;
	const json_t *entries = json_object_get(file->root, "plugins");
	bndl__json_span *top = bndl__json_outline(file);
	bndl__json_span *list = top ? bndl__span_member(arena, top, "plugins") : NULL;
	bndl__buffer text = bndl__buffer_new(arena);
	size_t copied = 0;

	for (size_t i = 0; list && i < json_array_size(entries); i++) {
		const json_t *entry = json_array_get(entries, i);
		const bndl__plugin *plugin = listed_plugin(arena, entry, plugins);
		const char *wanted = plugin ? plugin->bundle->identity.version : NULL;
		const char *old = bndl__json_peek_string(entry, "version");

		if (!wanted || !old || bndl__equal(old, wanted))
			continue;

		bndl__json_span *item = bndl__list_at(bndl__span_children(arena, list), i);
		const bndl__json_span *span =
			item ? bndl__span_member(arena, item, "version") : NULL;

		if (!span)
			break;
		bndl__put_bytes(&text, file->text.data + copied, span->start - copied);
		bndl__put_json_string(&text, wanted, strlen(wanted));
		copied = span->end;
		bndl__json_finding(
			file,
			BNDL__MEMBER(BNDL__ELEMENT(BNDL__MEMBER(NULL, "plugins"), i), "version"),
			BNDL_SEVERITY_NOTE, "plugin-version", "changes from %s to %s", old, wanted);
	}
	bndl__put_bytes(&text, file->text.data + copied, file->text.length - copied);
	return bndl__buffer_keep(&text);
}

/* An entry with the plugin's name counts too, as a marketplace may list a name only once. */
static bool is_listed(bndl__json_file *file, const bndl__plugins *plugins,
		      const bndl__plugin *plugin)
{
	bndl__arena *arena = &file->report->arena;
	const json_t *entries = json_object_get(file->root, "plugins");
	const char *name = bndl__plugin_name(arena, plugin->bundle);
	size_t named = json_array_size(entries);

	for (size_t i = 0; i < json_array_size(entries); i++) {
		const json_t *entry = json_array_get(entries, i);

		if (listed_plugin(arena, entry, plugins) == plugin)
			return true;
		if (bndl__equal(bndl__json_peek_string(entry, "name"), name))
			named = i;
	}
	if (named == json_array_size(entries))
		return false;
	bndl__json_finding(file, BNDL__ELEMENT(BNDL__MEMBER(NULL, "plugins"), named),
			   BNDL_SEVERITY_WARNING, "plugin-listed-elsewhere",
			   "lists %s with another source, so the plugin in ./%s is not added", name,
			   plugin->folder)
		->hint = "change that entry's \"source\", or delete the entry";
	return true;
}

static const char *with_new_entries(bndl__json_file *file, const bndl__plugins *plugins,
				    const char *text)
{
	bndl__arena *arena = &file->report->arena;
	bndl__document *document = bndl__document_open(file->report, file->display_path,
						       BNDL__JSON_ITEM, text, strlen(text));

	if (!document)
		return text;
	BNDL__FOR (plugin, plugins) {
		bndl__entry_key key = { BNDL__JSON_ITEM, "/plugins",
					bndl__plugin_name(arena, plugin->bundle) };
		const char *found;

		if (is_listed(file, plugins, plugin))
			continue;
		/* Step past the entries that only mention the name, which must not be replaced. */
		while (bndl__document_find(document, &key, &found) == BNDL__ENTRY_PRESENT)
			key.ordinal++;
		bndl__document_set(
			document, &key,
			bndl__marketplace_entry(
				arena, &(bndl__listed_plugin){ plugin->bundle, plugin->folder }));
	}

	bndl__buffer edited = bndl__buffer_new(arena);

	bndl__document_render(document, &edited);
	return bndl__buffer_keep(&edited);
}

bndl__marketplace_edit bndl__splice_marketplace(bndl__json_file *file, const bndl__plugins *plugins,
						bool adds)
{
	const char *text = with_new_versions(file, plugins);

	if (adds)
		text = with_new_entries(file, plugins, text);
	return (bndl__marketplace_edit){ bndl__equal(text, file->text.data) ? NULL : text,
					 bndl__version_of(file->text.data, file->text.length) };
}
