/* Setting, adding to and unsetting a key of aiwg.config. */
#include "aiwg/registry.h"
#include "base/limits.h"
#include "base/str.h"
#include "format/json/schema.h"
#include "ops/arguments.h"
#include "ops/grants.h"
#include "ops/settings/file.h"
#include "ops/settings/setting.h"

#include <bundlelife/config.h>
#include <string.h>

typedef struct setting_editor {
	bndl__session *session;
	bndl_report *report;
	bndl__arena *arena;
	bndl__setting setting;
	bndl__list faults;   /* the errors that the config had before */
	bndl__list items;    /* what the setting holds, if it is a list */
	bndl__list paths;    /* the folders that the user has named, absolute */
	bndl__registry file; /* only for its document */
	const char *text;    /* NULL if nothing changes */
} setting_editor;

static void set_value(setting_editor *editor, const char *json)
{
	bndl__document *document = bndl__registry_document(&editor->file);
	const char *old;

	if (!document)
		return;
	if (bndl__document_find(document, &editor->setting.entry, &old) == BNDL__ENTRY_PRESENT &&
	    bndl__same_json(editor->arena, old, json))
		return;
	bndl__document_set(document, &editor->setting.entry, json);
}

static void check_value(setting_editor *editor, const char *value)
{
	const bndl__known_setting *known = editor->setting.known;
	const bndl__project *project = &editor->session->project;

	if (known && known->holds_paths)
		bndl__list_add(
			editor->arena, &editor->paths,
			bndl__expand_path(editor->arena, project->context, project->folder, value));
	if (known && !*bndl__trim(editor->arena, value))
		bndl__error(editor->report, BNDL_INVALID, "bad-setting", NULL,
			    "%s cannot hold an empty value", known->key)
			->hint = bndl__concat(editor->arena, "to clear it: bundlectl config unset ",
					      known->key, "");
	else if (known && !bndl__list_has_string(&editor->items, value))
		known->check(editor->session, value);
}

/* The distinct items between the commas of a value. Without by_commas, or if there are none, the
 * value is the only item. */
static bndl__list items_in(setting_editor *editor, const char *value, bool by_commas)
{
	bndl__list pieces = bndl__split(editor->arena, by_commas ? value : "", ",");
	bndl__list items = { 0 };

	BNDL__EACH (const char, piece, &pieces)
		bndl__list_add_unique(editor->arena, &items, piece);
	if (!items.count)
		bndl__list_add(editor->arena, &items, value);
	return items;
}

static bndl__list items_of_array(setting_editor *editor, const char *value)
{
	bndl__json_file file = { 0 };
	bndl__list items = { 0 };

	if (bndl__json_parse(&file, editor->report, "the value", value, strlen(value),
			     BNDL__MAX_JSON_SIZE) &&
	    bndl__check_shape(&file, NULL, file.root, &bndl__strings_shape))
		items = bndl__setting_items(editor->arena, &(bndl__setting){ .value = file.root });
	bndl__json_close(&file);
	return items;
}

static bool is_json(setting_editor *editor, const char *value)
{
	size_t mark = editor->report->diagnostics.count;
	bndl__json_file file = { 0 };
	bool parsed = bndl__json_parse(&file, editor->report, "the value", value, strlen(value),
				       BNDL__MAX_JSON_SIZE);

	bndl__json_close(&file);
	bndl__report_divert(editor->report, mark, NULL);
	return parsed;
}

static void set(setting_editor *editor, const char *value)
{
	const bndl__setting *setting = &editor->setting;
	/* JSON may have been taken from a file, with what stands around it there. */
	const char *json = bndl__trim(editor->arena, bndl__past_bom(value));

	if (setting->known && setting->known->is_list) {
		bndl__list items = *json == '[' ? items_of_array(editor, value) :
						  items_in(editor, value, true);

		BNDL__EACH (const char, item, &items)
			check_value(editor, item);
		set_value(editor, bndl__json_list(editor->arena, &items));
	} else if (setting->known || json_is_string(setting->value) || !is_json(editor, value)) {
		check_value(editor, value);
		set_value(editor, bndl__json_quote(editor->arena, value));
	} else {
		set_value(editor, json);
	}
}

/* The items to add or take out; none, after an error, if the setting is no list. */
static bndl__list named_items(setting_editor *editor, const char *value)
{
	const bndl__setting *setting = &editor->setting;
	const bndl__known_setting *known = setting->known;

	if ((!known || known->is_list) && (!setting->value || json_is_array(setting->value)))
		return items_in(editor, value, known && !known->holds_paths);
	bndl__error(editor->report, BNDL_INVALID, "not-a-list", NULL, "%s is not a list",
		    setting->key)
		->hint = bndl__format(
		editor->arena, "change it whole: bundlectl config set %s VALUE", setting->key);
	return (bndl__list){ 0 };
}

static void add(setting_editor *editor, const char *value)
{
	bndl__list items = named_items(editor, value);
	size_t before = editor->items.count;
	bool is_empty = !json_array_size(editor->setting.value);

	BNDL__EACH (const char, item, &items) {
		check_value(editor, item);
		if (bndl__list_has_string(&editor->items, item))
			continue;
		bndl__list_add(editor->arena, &editor->items, item);
		if (!is_empty)
			bndl__config_append(editor->arena, bndl__registry_document(&editor->file),
					    editor->setting.pointer, item);
	}
	if (is_empty && editor->items.count > before)
		set_value(editor, bndl__json_list(editor->arena, &editor->items));
}

/* Removes the object around a known setting once it is empty, so that unset undoes set. */
static void prune_section(setting_editor *editor, bndl__document *document)
{
	if (editor->setting.known && *editor->setting.entry.container)
		bndl__document_prune(document, editor->setting.entry.container);
}

static void take_out(setting_editor *editor, bndl__document *document, const char *value)
{
	const bndl__setting *setting = &editor->setting;
	const char *fallback = setting->known ? setting->known->fallback : NULL;
	bndl__list items = named_items(editor, value);
	size_t left = editor->items.count;

	BNDL__EACH (const char, item, &items) {
		left -= bndl__config_take_out(editor->arena, document, setting->pointer, item);
		if (!bndl__list_has_string(&editor->items, item))
			bndl__warn(editor->report, "not-set", NULL, "%s does not hold \"%s\"",
				   setting->key, item)
				->hint =
				editor->items.count ?
					bndl__choice_hint(editor->arena, &editor->items, item) :
					NULL;
	}
	if (fallback && (!left || !json_array_size(setting->value)))
		bndl__warn(editor->report, "default-applies", NULL,
			   "with nothing in %s, the default applies: %s", setting->key, fallback);
	if (setting->known && !fallback && left < editor->items.count) {
		bndl__document_prune(document, setting->pointer);
		prune_section(editor, document);
	}
}

static void unset(setting_editor *editor, const char *value)
{
	bndl__document *document = bndl__registry_document(&editor->file);

	if (document && value) {
		take_out(editor, document, value);
	} else if (document && editor->setting.value) {
		bndl__document_remove(document, &editor->setting.entry);
		prune_section(editor, document);
	}
}

/* Refuses an edit that would leave the config invalid, unless it leaves fewer errors than there
 * were: a config with several wrong settings can only be mended one at a time. */
static void check_outcome(setting_editor *editor)
{
	bndl_report *report = editor->report;
	size_t mark = report->diagnostics.count;
	bndl__json_file file = { 0 };
	bndl__list findings = { 0 };
	size_t errors = 0;
	bool parsed = bndl__json_parse(&file, report, BNDL__REGISTRY_FILE, editor->text,
				       strlen(editor->text), BNDL__MAX_JSON_SIZE);

	if (parsed)
		bndl__check_config(&file);
	bndl__json_close(&file);
	bndl__report_divert(report, mark, &findings);
	BNDL__EACH (bndl_diagnostic, finding, &findings) {
		errors += finding->severity == BNDL_SEVERITY_ERROR;
		/* Their offsets are into a text that is not written yet. */
		finding->range.is_known = false;
		finding->fix.text = NULL;
		if (!finding->hint && finding->field)
			finding->hint =
				"mend this with bundlectl config set, or bundlectl config unset";
	}
	bndl__report_include(report, &findings, parsed && errors < editor->faults.count);
}

/* False after an error. */
static bool make_edit(setting_editor *editor, bndl_config_edit kind, const char *value)
{
	static void (*const edits[])(setting_editor *, const char *) = { set, add, unset };
	bndl__json_file *config = &editor->session->project.config;
	size_t mark = editor->report->diagnostics.count;

	editor->file = (bndl__registry){ editor->report, NULL, config };
	editor->items = bndl__setting_items(editor->arena, &editor->setting);
	edits[kind](editor, value);
	if (bndl__failed_since(editor->report, mark))
		return false;
	editor->text = bndl__registry_text(&editor->file);
	if (bndl__equal(editor->text, config->root ? config->text.data : BNDL__NEW_CONFIG) &&
	    (config->root || kind == BNDL_CONFIG_UNSET))
		editor->text = NULL;
	if (editor->text)
		check_outcome(editor);
	else
		bndl__report_include(editor->report, &editor->faults, true);
	return !bndl__failed_since(editor->report, mark);
}

static void fill_changeset(const setting_editor *editor, bndl__changeset *changeset)
{
	size_t mark = editor->report->diagnostics.count;
	bndl__file_edit *edit = bndl__write_config(changeset, editor->text);

	if (edit)
		edit->derived = false;
	bndl__add_grants(changeset, &editor->paths);
	if (!bndl__failed_since(editor->report, mark))
		bndl__changeset_seal(changeset);
}

static void plan_edit(setting_editor *editor, bndl__changeset *changeset,
		      const bndl_context *context, const bndl_config_options *options)
{
	bndl__project *project = &editor->session->project;
	const char *value = bndl__copy(editor->arena, options->value);

	if (!bndl__open_project(editor->session, context) ||
	    !bndl__read_settings(project, editor->report, &editor->faults) ||
	    !bndl__find_setting(&editor->setting, editor->report, project, options->key))
		return;
	if (options->edit != BNDL_CONFIG_UNSET &&
	    (!bndl__require(editor->report, value, "the value") ||
	     !bndl__may_be_set(editor->report, &editor->setting)))
		return;
	if ((!value || bndl__check_text(editor->report, "the value", value, strlen(value),
					BNDL__MAX_MANIFEST_SIZE)) &&
	    make_edit(editor, (bndl_config_edit)options->edit, value))
		fill_changeset(editor, changeset);
}

static void make(bndl_plan *plan, const bndl_context *context, const void *given)
{
	const bndl_config_options *options = given;
	setting_editor editor = { &plan->session, &plan->report, &plan->report.arena };

	if (options->edit > BNDL_CONFIG_UNSET)
		bndl__error(&plan->report, BNDL_MISUSE, "misuse", NULL,
			    "the edit is no bndl_config_edit");
	else
		plan_edit(&editor, &plan->changeset, context, options);
}

const bndl__operation bndl__config_operation = { .make = make };
