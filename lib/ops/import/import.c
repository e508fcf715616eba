/* Importing: making a bundle of what no bundle owns, and adopting the originals.
 *
 * The bundle is laid out in the overlay, and is then loaded and rendered like any other. An item
 * that its provider would not get back from it becomes a native source, or else is left, and the
 * bundle is laid out again. The plan wants only the outputs that exist already, and so writes none.
 */
#include "base/path.h"
#include "base/str.h"
#include "ops/deploy/deployment.h"
#include "ops/import/hooks.h"
#include "ops/import/layout.h"
#include "ops/import/leftovers.h"
#include "ops/scaffold/scaffold.h"
#include "os/input.h"
#include "plan/privacy.h"
#include "plan/step.h"
#include "project/git/ignore.h"
#include "provider/reader.h"
#include "render/imported_hooks.h"
#include "source/discover.h"
#include "source/load.h"
#include "source/manifest.h"

#include <bundlelife/import.h>
#include <string.h>

typedef struct import {
	bndl__deployment deployment; /* first, as the plan's data must be a deployment */
	bndl__session *session;
	bndl__arena *arena;
	bndl__blueprint blueprint;
	bndl__path_node *folder;
	bndl__import_items items;

	/* Made anew with each layout. */
	bndl__new_files files;
	bndl__bundle_request *request;
	bndl__map adopted; /* the keys of the outputs that exist already */

	void (*add_registry)(void *data, bndl__changeset *changeset); /* the deployment's own */
} import;

/* The keys of the outputs that an item is. */
static bndl__list keys_of(bndl__arena *arena, const bndl__import_item *item)
{
	const bndl__unowned *found = item->found;
	bndl__list keys = { 0 };

	if (found->kind != BNDL_KIND_SKILL)
		bndl__list_add(arena, &keys, bndl__output_key(arena, found->path, &found->entry));
	else
		BNDL__FOR (file, &item->files)
			bndl__list_add(arena, &keys,
				       bndl__path_join(arena, found->path, file->below));
	return keys;
}

/* A place that several providers share does not tell which of them is in use. Unless another place
 * has told, it counts for the first of them, or for the stand-in if that is among them. */
static bndl__provider_set providers_found(const import *self)
{
	const bndl__provider_slots *slots = &self->session->state.slots;
	bndl__provider_set from =
		self->deployment.chosen ? self->deployment.chosen : BNDL__ALL_PROVIDERS;
	bndl__provider_set set = 0;

	BNDL__FOR (item, &self->items) {
		bndl__provider_set sharers = item->found->providers & from;

		if (!item->why_left && !(sharers & (sharers - 1)))
			set |= sharers;
	}
	BNDL__FOR (item, &self->items) {
		bndl__provider_set taken = 0;

		if (item->why_left || (item->found->providers & set))
			continue;
		BNDL__EACH_PROVIDER (slot, slots, item->found->providers & from)
			if (!taken || slot->provider->is_stand_in)
				taken = slot->bit;
		set |= taken;
	}
	return set;
}

static void put_in_overlay(bndl_report *report, const char *path, const bndl__file *file)
{
	if (file->text)
		bndl__overlay_put(report, path, file->text, (size_t)file->stat.size, &file->stat);
	else
		bndl__overlay_copy(report, path, file->location, &file->stat, &file->digest);
}

/* The bundle as it will be on disk, loaded; NULL if memory has run out. */
static bndl_bundle *load_bundle(import *self)
{
	const char *folder =
		bndl__node_location(self->arena, &self->session->workspace, self->folder);
	bndl_bundle *bundle =
		bndl__new_bundle(self->arena, &self->session->project, folder, folder);
	const bndl__list scaffold = bndl__scaffold(self->arena, &self->blueprint);
	const bndl__new_files sources = bndl__lay_out_import(self->session, folder, &self->items);

	self->files = (bndl__new_files){ 0 };
	BNDL__EACH (const bndl__pair, file, &scaffold)
		bndl__add_new_text(self->arena, &self->files, file->name, file->value, NULL);
	bndl__list_extend(self->arena, &self->files.any, &sources.any);
	if (!bundle || self->arena->failed)
		return NULL;
	bundle->identity.recorded_path =
		bndl__format(self->arena, ".aiwg/%s/%s/", bndl__type_plural(self->blueprint.type),
			     self->blueprint.id);
	bndl__start_overlay(self->session->report, self->session->project.context);
	BNDL__FOR (file, &self->files)
		put_in_overlay(self->session->report,
			       bndl__path_join(self->arena, folder, file->path), file->content);
	bndl__read_manifest(self->session->report, bundle, false);
	bndl__deployment_load(&self->deployment, BNDL__LIST_OF_ONE(bundle), BNDL__CONTENT);
	return bundle;
}

/* Leaves the items that make the bundle invalid. False if no item is to blame. */
static bool leave_faulty(import *self, const bndl_bundle *bundle)
{
	bndl__map faults = { 0 }; /* by the path of a file or a folder */
	bool has_left = false;

	BNDL__EACH (const bndl_diagnostic, finding, &bundle->findings) {
		const char *path =
			finding->severity == BNDL_SEVERITY_ERROR && finding->file ?
				bndl__path_below(bundle->identity.display_path, finding->file) :
				NULL;

		if (path)
			bndl__map_claim(self->arena, &faults, path, finding->message);
	}
	BNDL__FOR (file, &self->files) {
		for (const char *path = file->path; *path && file->item && !file->item->why_left;
		     path = bndl__path_parent(self->arena, path)) {
			file->item->why_left = bndl__map_get(&faults, path);
			has_left |= file->item->why_left != NULL;
		}
	}
	return has_left;
}

/* Renders the new bundle alone: every other one is blocked, and so keeps all that it has. Sets *own
 * to the new bundle's part of the result, or to NULL if it is refused. */
static bndl__outputs render(import *self, bndl__bundle_outputs **own)
{
	bndl__list groups = { 0 };
	size_t most_hooks = 1;

	BNDL__FOR (request, &self->deployment.request->bundles)
		request->is_blocked |= request != self->request;
	BNDL__FOR (item, &self->items) {
		if (item->why_left || item->found->kind != BNDL_KIND_HOOK)
			continue;
		bndl__list_add(self->arena, &groups, &item->group);
		most_hooks = item->group_size > most_hooks ? item->group_size : most_hooks;
	}

	bndl__outputs outputs = bndl__deployment_outputs(&self->deployment);

	*own = NULL;
	BNDL__FOR (bundle, &outputs.bundles)
		if (bundle->request == self->request)
			*own = bundle;
	if (*own)
		bndl__keep_imported_hooks(self->arena, &self->session->state.slots, *own, &groups,
					  most_hooks);
	return outputs;
}

static const char *meaning_of(bndl__arena *arena, bndl__neutral neutral)
{
	bndl__buffer text = bndl__buffer_new(arena);
	bndl__buffer body = bndl__buffer_new(arena);
	bndl__list members = { 0 };

	BNDL__EACH (const bndl__yaml, member, &neutral.frontmatter.children) {
		bndl__buffer one = bndl__buffer_new(arena);

		bndl__put_yaml_member(&one, member);
		bndl__list_add(arena, &members, bndl__buffer_keep(&one));
	}
	bndl__list_sort_strings(&members);
	for (const char *at = bndl__trim(arena, neutral.body); *at; at++)
		if (*at != '\r')
			bndl__put_char(&body, *at);
	bndl__put_format(&text, "%s---\n%s", bndl__join(arena, &members, ""), body.data);
	bndl__buffer_free(&body);
	return bndl__buffer_keep(&text);
}

/* Whether the text says to the item's provider all that the item's file does, and nothing else. */
static bool means_the_same(bndl_report *report, const bndl__import_item *item, bndl__file *file,
			   const bndl__buffer *text)
{
	const bndl__form *form = &item->native.form;
	bndl__buffer original = bndl__buffer_new(&report->arena);
	bndl__neutral has;
	bndl__neutral gets;
	bool is_same =
		bndl__assemble(report, &(bndl__recipe){ .file = file }, &original) &&
		bndl__read_form(report, form, file->path, original.data, original.length, &has) &&
		!has.dropped_keys.count && !has.dropped_tools.count &&
		bndl__read_form(report, form, file->path, text->data, text->length, &gets) &&
		bndl__equal(meaning_of(&report->arena, gets), meaning_of(&report->arena, has));

	bndl__buffer_free(&original);
	return is_same;
}

/* The same for an output, whose bytes may well be those of the file. */
static bool says_the_same(import *self, const bndl__import_item *item, const bndl__output *output)
{
	bndl_report *report = self->session->report;
	const bndl__import_file *file = bndl__list_at(&item->files.any, 0);
	bndl__buffer text = bndl__buffer_new(self->arena);
	size_t mark = report->diagnostics.count;
	bool is_same = false;

	if (file && bndl__assemble(report, &output->content, &text)) {
		bndl__digest digest = bndl__digest_of(BNDL__HASH_CONTENT, text.data, text.length);

		is_same = bndl__digest_equal(&digest, &file->file->digest) ||
			  means_the_same(report, item, file->file, &text);
	}
	/* Text that does not parse only differs, but a failed read must stop the import. */
	bndl__report_divert(report, mark, NULL);
	bndl__buffer_free(&text);
	return is_same;
}

/* Whether the bundle has the item's own artifact for each place that the item takes up. */
static bool comes_back(import *self, const bndl__import_item *item, const bndl__map *wanted)
{
	const bndl__unowned *found = item->found;
	const bndl__list keys = keys_of(self->arena, item);

	BNDL__EACH (const char, key, &keys) {
		const bndl__output *output = bndl__map_get(wanted, key);
		const bndl__import_file *file = bndl__list_at(&item->files.any, key_index);

		if (!output || !output->artifact || output->artifact->kind != found->kind)
			return false;
		if (file && item->placement != BNDL__MERGED &&
		    !bndl__equal(output->source, file->source))
			return false;
		if (file && item->placement == BNDL__MERGED && found->kind != BNDL_KIND_SKILL &&
		    !says_the_same(self, item, output))
			return false;
	}
	return true;
}

/* Checks each item against the outputs. False if one had to be placed otherwise, or left. */
static bool check_items(import *self, const bndl__bundle_outputs *outputs)
{
	bndl__map wanted = { 0 };
	bool is_final = true;

	self->adopted = (bndl__map){ 0 };
	BNDL__FOR (each, &outputs->wanted)
		bndl__map_claim(
			self->arena, &wanted,
			bndl__output_key(self->arena, each->output->path, &each->output->entry),
			each->output);
	BNDL__FOR (item, &self->items) {
		const bndl__list keys = keys_of(self->arena, item);

		if (item->why_left)
			continue;
		if (keys.count && bndl__map_get(&self->adopted, keys.items[0]))
			item->why_left = "an earlier entry is the same";
		else if (comes_back(self, item, &wanted)) {
			BNDL__EACH (const char, key, &keys)
				bndl__map_put(self->arena, &self->adopted, key, item);
			continue;
		} else if (item->found->value || item->placement == BNDL__NATIVE)
			item->why_left =
				"it is turned off, or its name is reserved or taken, so no bundle could deploy it there";
		item->needs_native = true;
		is_final = false;
	}
	return is_final;
}

/* Lays the bundle out until every item in it comes back. Items only ever move from a shared source
 * to a native one and from there out of the bundle, so this ends. False after an error. */
static bool find_layout(import *self)
{
	bndl_report *report = self->session->report;

	while (!bndl__halted(report)) {
		bndl_bundle *bundle = load_bundle(self);
		size_t mark = report->diagnostics.count;
		bndl__bundle_outputs *own;

		if (!bundle || bndl__halted(report))
			return false;
		if (bundle->invalid && leave_faulty(self, bundle))
			continue;
		if (bundle->invalid) {
			bndl__report_include(report, &bundle->findings, false);
			return false;
		}
		self->request->source = bundle;
		self->request->refresh = self->request->scope = providers_found(self);

		const bndl__outputs outputs = render(self, &own);

		if (!own) {
			BNDL__FOR (refusal, &outputs.refusals)
				bndl__report_include(report, &refusal->reasons, false);
			return false;
		}
		bndl__report_divert(report, mark, NULL);
		if (check_items(self, own))
			return !bndl__halted(report);
	}
	return false;
}

/* The driver's make_outputs. What the providers do not have yet, with its losses and other
 * findings, is left for the next `use`. */
static bndl__outputs make_outputs(void *data)
{
	import *self = data;
	size_t mark = self->session->report->diagnostics.count;
	bndl__bundle_outputs *own;
	bndl__outputs outputs = render(self, &own);
	size_t count = 0;

	if (!own)
		return outputs;
	bndl__report_divert(self->session->report, mark, NULL);
	outputs.losses = (bndl__losses){ 0 };
	BNDL__FOR (each, &own->wanted)
		if (bndl__map_get(&self->adopted, bndl__output_key(self->arena, each->output->path,
								   &each->output->entry)))
			own->wanted.any.items[count++] = each;
	own->wanted.count = count;
	return outputs;
}

static void add_edits(void *data, bndl__changeset *changeset)
{
	import *self = data;

	BNDL__FOR (file, &self->files) {
		const char *path = bndl__path_join(self->arena, self->folder->path, file->path);

		bndl__changeset_copy(changeset,
				     bndl__workspace_look(&self->session->workspace, path),
				     file->content);
	}
	self->add_registry(data, changeset);
}

/* Adds the providers that were found to the configured ones. The default of a project that has no
 * settings yet is no choice of anybody's, and gives way. */
static void record_providers(import *self)
{
	const bndl__project *project = &self->session->project;
	bndl__buffer json = bndl__buffer_new(self->arena);
	bndl__list names = { 0 };
	bndl__list known = { 0 };

	if (project->config.root)
		bndl__list_extend(self->arena, &names, &project->providers);
	BNDL__EACH (const char, name, &names)
		if (bndl__provider_find(name))
			bndl__list_add(self->arena, &known, bndl__provider_find(name)->id);

	size_t configured = names.count;

	BNDL__EACH_PROVIDER (slot, &self->session->state.slots, self->request->refresh)
		if (!bndl__list_has_string(&known, slot->name))
			bndl__list_add(self->arena, &names, slot->name);
	bndl__json_strings(&(bndl__json_writer){ .out = &json }, NULL, &names);

	const char *value = bndl__trim(self->arena, bndl__buffer_keep(&json));

	if (names.count > configured)
		bndl__change_setting(
			&self->deployment,
			(bndl__setting_change){ BNDL_CONFIG_SET, "", "providers", .json = value });
}

/* Whether the user's operands take in the artifact: by its path, or by a file of the skill. */
static bool is_named(import *self, const bndl__operands *operands, const bndl__unowned *found)
{
	bool is_match = bndl__match_operands(self->session, operands, found->path);

	if (found->kind == BNDL_KIND_SKILL)
		is_match |= bndl__match_operands(
			self->session, operands,
			bndl__path_join(self->arena, found->path, BNDL__SKILL_NAME));
	return is_match;
}

/* Reads the items that the user asks for. False after an error. */
static bool read_items(import *self, const bndl__operands *operands)
{
	bndl_report *report = self->session->report;
	bndl__provider_set from =
		self->deployment.chosen ? self->deployment.chosen : BNDL__ALL_PROVIDERS;
	const bndl__unowned_list unowned = bndl__find_unowned(self->session);
	size_t mark = report->diagnostics.count;

	BNDL__FOR (found, &unowned)
		if ((found->providers & from) &&
		    (!operands->count || is_named(self, operands, found)))
			BNDL__ADD_COPY(self->arena, &self->items, found);
	bndl__read_import_items(self->session, &self->items);
	bndl__merge_hook_items(self->arena, &self->items);
	bndl__name_left_files(self->session, from, operands);
	BNDL__FOR (operand, operands)
		if (!operand->is_matched && !bndl__halted(report))
			bndl__error(report, BNDL_NOT_FOUND, "nothing-to-import", operand->given,
				    "holds nothing of a provider's that no bundle owns")
				->hint = "see bundlectl status";
	return !bndl__halted(report) && !bndl__failed_since(report, mark);
}

static bool claim_id(import *self)
{
	const char *id = self->blueprint.id;

	self->folder = bndl__find_new_folder(self->session, &self->blueprint);
	self->request = bndl__request_bundle(self->arena, self->deployment.request, id);
	if (!self->folder || !self->request)
		return false;
	if (self->request->recorded) {
		bndl__error(self->session->report, BNDL_CONFLICT, "id-taken", NULL,
			    "the id \"%s\" is taken by a bundle that is deployed", id)
			->hint = "choose another name";
		return false;
	}
	self->request->is_sought = self->request->is_loaded = self->request->adopts = true;
	return true;
}

static void plan_import(import *self, bndl__changeset *changeset)
{
	bndl_report *report = self->session->report;
	bndl__driver *driver = &self->deployment.driver;
	const char *manifest =
		bndl__path_join(self->arena, self->folder->path, BNDL__MANIFEST_NAME);

	bndl__name_left_items(self->session, &self->items);
	bndl__warn_of_foreign_hooks(report, &self->items);
	if (!self->request->refresh) {
		bndl__error(report, BNDL_NOT_FOUND, "nothing-to-import", NULL,
			    "found nothing to import")
			->hint = "start an empty bundle with bundlectl new-bundle";
		return;
	}
	if (bndl__git_is_ignored(
		    bndl__session_git(self->session),
		    bndl__path_resolve(self->arena, self->session->workspace.folder, manifest)))
		bndl__warn_ignored(report, manifest);

	size_t mark = report->diagnostics.count;

	record_providers(self);
	self->add_registry = driver->add_edits;
	driver->add_edits = add_edits;
	driver->make_outputs = make_outputs;
	bndl__deployment_plan(&self->deployment, changeset);

	/* Anything but an adoption means that an original has changed since it was read. */
	BNDL__FOR (step, &changeset->steps)
		if (bndl__step_writes(step) && !bndl__failed_since(report, mark))
			bndl__fail_stale(report, step->target->node->path);
	if (bndl__failed_since(report, mark))
		*changeset = (bndl__changeset){ self->session };
}

static void make(bndl_plan *plan, const bndl_context *context, const void *given)
{
	const bndl_import_options *options = given;
	const bndl_scaffold_options scaffold = {
		.id = options->id,
		.starter = bndl__starter_names[BNDL__STARTER_MINIMAL],
		.description =
			context->flags & BNDL_CONTEXT_USER ?
				"My own agents, commands, skills, rules, hooks and servers" :
				"The project's own agents, commands, skills, rules, hooks and servers",
	};
	import *self = plan->data;

	self->session = &plan->session;
	self->arena = &plan->report.arena;
	if (!bndl__read_blueprint(&plan->report, &self->blueprint, &scaffold) ||
	    !bndl__open_for_providers(plan, context, options->providers, options->provider_count) ||
	    !claim_id(self))
		return;
	BNDL__EACH (const bndl_bundle, bundle, &self->deployment.sources.local)
		bndl__workspace_guard(&self->session->workspace, bundle->folder);

	size_t mark = plan->report.diagnostics.count;
	const bndl__operands operands =
		bndl__read_operands(self->session, options->paths, options->path_count);

	if (!bndl__failed_since(&plan->report, mark) && read_items(self, &operands) &&
	    find_layout(self))
		plan_import(self, &plan->changeset);
}

static void write_json(bndl__json_writer *json, const bndl_plan *plan)
{
	const import *self = plan->data;
	void *storage[BNDL__MOST_PROVIDERS];
	const bndl__list names =
		bndl__provider_names(&self->session->state.slots, self->request->refresh, storage);

	bndl__json_string(json, "bundle", self->blueprint.id);
	bndl__json_string(json, "path", self->folder->path);
	bndl__json_strings(json, "providers", &names);
}

const bndl__operation bndl__import_operation = { sizeof(import), make, NULL,
						 bndl__deployment_applied, write_json };
