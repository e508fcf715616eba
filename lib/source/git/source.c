#include "source/git/source.h"

#include "base/path.h"
#include "base/str.h"
#include "source/discover.h"
#include "source/findings.h"
#include "source/git/consent.h"
#include "source/layout.h"
#include "source/marketplace.h"
#include "state/pins.h"
#include "state/receipt.h"

#include <bundlelife/plan.h>

/* One source that is being opened. */
typedef struct opening {
	bndl__git_store *store;
	bndl_report *report;
	const char *id; /* NULL while it is being added for the first time */
	bndl__pin_policy policy;
	bndl__pins recorded;
	bndl__pins pins;
} opening;

static bool applies_to(const bndl__git_request *request, const char *id)
{
	return !request->ids.count || bndl__list_has_string(&request->ids, id);
}

const bndl__pins *bndl__recorded_pins(const bndl__git_sources *sources, const char *id)
{
	BNDL__EACH (const bndl__receipt, receipt, sources->receipts)
		if (bndl__equal(receipt->identity->id, id))
			return receipt->identity->pins;
	return NULL;
}

static bool pins_location(const bndl__pin *pin, const bndl__git_location *location)
{
	return pin && bndl__same_location(&pin->location, location);
}

/* Of a receipt with a merge conflict, the side that the merged settings name, or else ours. */
static const bndl__pins *wanted_side(const bndl__pins *pins, const bndl__added_source *source)
{
	return pins->theirs && source && !pins_location(pins->source, &source->git) &&
			       pins_location(pins->theirs->source, &source->git) ?
		       pins->theirs :
		       pins;
}

static const char *update_hint(const opening *self)
{
	return bndl__concat(&self->report->arena, "to pin what is named now: bundlectl update ",
			    self->id, "");
}

/* A reviewer reads the settings, so a pin must not bring files from anywhere else. */
static bool check_pin(const opening *self, const bndl__git_location *location, const bndl__pin *pin)
{
	bndl_diagnostic *finding = NULL;

	if (!pin)
		finding = bndl__error(self->report, BNDL_DRIFT, "not-pinned", NULL,
				      "%s comes from %s, but no receipt pins a commit of that",
				      self->id, location->url);
	else if (!bndl__equal(pin->location.url, location->url) ||
		 !bndl__equal(pin->location.path, location->path))
		finding = bndl__error(
			self->report, BNDL_DRIFT, "pin-outdated", NULL,
			"%s comes from %s, but its pin is for another repository or path", self->id,
			location->url);
	else if (!bndl__equal(pin->location.ref, location->ref))
		finding = bndl__warn(
			self->report, "pin-outdated", NULL,
			"%s is to follow %s, but stays at the commit that was pinned for %s",
			self->id, location->ref ? location->ref : "the default branch",
			pin->location.ref ? pin->location.ref : "the default branch");
	if (finding)
		finding->hint = update_hint(self);
	return !finding || finding->severity != BNDL_SEVERITY_ERROR;
}

/* The checkout of a checked address, whose pin on record is `old`; or NULL. */
static const bndl__checkout *check_out(const opening *self, const bndl__git_address *address,
				       const bndl__pin *old)
{
	if (self->policy == BNDL__MOVE_PINS ||
	    (self->policy == BNDL__PIN_IF_NEW && !pins_location(old, &address->location)))
		return bndl__checkout_newest(self->store, address, old);
	return check_pin(self, &address->location, old) ?
		       bndl__checkout_pin(self->store, address, old) :
		       NULL;
}

/* An entry's `sha` comes before its `ref`. False, without an error, if it names no repository. */
static bool read_entry_address(bndl__arena *arena, const json_t *entry, bndl__git_address *address)
{
	const json_t *source = json_object_get(entry, "source");
	const char *kind = bndl__json_peek_string(source, "source");
	const char *url =
		bndl__json_get_string(arena, source, bndl__equal(kind, "github") ? "repo" : "url");
	const char *sha = bndl__json_get_string(arena, source, "sha");
	const char *ref = sha ? sha : bndl__json_get_string(arena, source, "ref");

	if (!url || !(bndl__equal(kind, "github") || bndl__equal(kind, "url") ||
		      bndl__equal(kind, "git-subdir")))
		return false;
	*address = bndl__parse_git_address(arena, url, false);
	if (ref && *ref)
		address->location.ref = ref;
	if (json_object_get(source, "path"))
		address->location.path = bndl__json_get_string(arena, source, "path");
	return true;
}

/* No grant makes it right, and the user scope would need none for the home folder. */
static bool check_entry_address(const opening *self, const char *name, bndl__git_address *address)
{
	bndl__arena *arena = &self->report->arena;
	const bndl__pin *market = self->pins.source;

	if (!bndl__check_git_address(self->report, address))
		return false;
	if (!market || bndl__local_repository(arena, market->location.url) ||
	    !bndl__local_repository(arena, address->location.url))
		return true;
	bndl__error(self->report, BNDL_REFUSED, "repository-unsafe", NULL,
		    "%s would take the plugin \"%s\" from this machine, at %s",
		    market->location.url, name, address->location.url)
		->hint = "if you want that folder, add it by its own path";
	return false;
}

static bndl_bundle *open_plugin(opening *self, bndl__marketplace *market, const char *name)
{
	bndl__git_address address;

	if (!read_entry_address(&self->report->arena, bndl__marketplace_find(market, name),
				&address))
		return bndl__marketplace_plugin(market, name);

	const bndl__checkout *checkout = check_entry_address(self, name, &address) ?
						 check_out(self, &address, self->recorded.plugin) :
						 NULL;

	market->fetched = checkout ? bndl__blank_plugin(&self->report->arena, self->store->project,
							checkout->folder) :
				     NULL;
	if (!market->fetched)
		return NULL;
	self->pins.plugin = &checkout->pin;
	return bndl__marketplace_plugin(market, name);
}

static bndl_bundle *open_folder(opening *self, const char *folder, const char *plugin)
{
	const bndl__project *project = self->store->project;
	const bndl_bundle *blank =
		plugin ? bndl__blank_plugin(&self->report->arena, project, folder) : NULL;
	bndl__marketplace market = { 0 };
	bndl_bundle *bundle = NULL;

	if (blank && bndl__marketplace_open(&market, self->report, blank))
		bundle = open_plugin(self, &market, plugin);
	bndl__marketplace_close(&market);
	return market.origin ? bundle : bndl__source_at(self->report, project, folder, plugin);
}

static bndl_diagnostic *warn_of_submodule(bndl_report *report, const char *display_path)
{
	bndl_diagnostic *warning =
		bndl__warn(report, "submodule-missing", display_path,
			   "this is a git submodule, so what it holds is not in the repository");

	warning->hint = "add the submodule's own repository";
	return warning;
}

static bndl_bundle *open_repository(opening *self, bndl__added_source *source,
				    const bndl__git_address *address)
{
	const bndl__checkout *checkout = check_out(self, address, self->recorded.source);

	if (!checkout)
		return NULL;
	if (self->policy != BNDL__KEEP_PINS)
		source->git = checkout->pin.location;
	self->pins.source = &checkout->pin;

	bndl_bundle *bundle = open_folder(self, checkout->folder, source->plugin);

	if (!bundle && !source->plugin)
		BNDL__EACH (const char, path, &checkout->submodules)
			warn_of_submodule(self->report, path);
	return bundle;
}

static void take_record(opening *self, const bndl__pins *recorded, const bndl__added_source *source)
{
	const bndl__pins *wanted = wanted_side(recorded, source);
	const bndl__pin *ours = bndl__content_pin(recorded);
	const bndl__pin *theirs = bndl__content_pin(recorded->theirs);

	self->recorded = *wanted;
	if (theirs && self->policy == BNDL__KEEP_PINS &&
	    !bndl__equal(ours->commit, theirs->commit) &&
	    (!recorded->source ||
	     pins_location(recorded->theirs->source, &recorded->source->location)))
		bndl__warn(self->report, "pins-differ", NULL,
			   "the two sides of a merge pin %s to %s and to %s; the first is kept",
			   self->id, ours->commit, theirs->commit)
			->hint = update_hint(self);
}

bndl_bundle *bndl__open_added(bndl__git_sources *sources, bndl__added_source *source,
			      const char *folder, const bndl__git_address *typed)
{
	bndl__git_store *store = &sources->store;
	const bndl__git_request *request = &sources->request;
	const bndl__pins *recorded = bndl__recorded_pins(sources, source->id);
	bool is_wanted = applies_to(request, source->id);
	opening self = { store, store->report, source->id,
			 is_wanted ? request->policy : BNDL__KEEP_PINS };
	bndl__git_address address = typed ? *typed : (bndl__git_address){ source->git };

	store->may_fetch = is_wanted && (request->flags & BNDL_GIT_FETCH);
	store->may_prompt = (request->flags & BNDL_GIT_PROMPT) != 0;
	if (is_wanted && request->ref)
		address.location.ref = request->ref;
	if (!folder && !bndl__check_git_address(self.report, &address))
		return NULL;
	if (!folder)
		source->git = address.location;
	if (recorded)
		take_record(&self, recorded, source);

	bndl_bundle *bundle = folder ? open_folder(&self, folder, source->plugin) :
				       open_repository(&self, source, &address);

	if (bundle && bndl__content_pin(&self.pins)) {
		bundle->identity.pins =
			bndl__clone(&self.report->arena, &self.pins, sizeof(self.pins));
		bundle->identity.recorded_path = NULL; /* even if the cache lies in the project */
	}
	return bundle;
}

static void take_submodules(bndl_report *report, bndl_bundle *bundle,
			    const bndl__checkout *checkout)
{
	bndl__arena *arena = &report->arena;

	BNDL__EACH (const char, submodule, &checkout->submodules) {
		const char *path = bndl__path_below(
			bundle->content, bndl__path_join(arena, checkout->folder, submodule));

		if (!path)
			continue;

		const char *display_path =
			bndl__path_join(arena, bundle->identity.display_path, submodule);
		bndl_diagnostic *warning = warn_of_submodule(report, display_path);
		bndl__list others = { 0 };

		if (!*path) {
			warning->severity = BNDL_SEVERITY_ERROR;
			warning->status = BNDL_NOT_FOUND;
		}
		bndl__list_add(arena, &bundle->unreachable, path);
		/* Loading took it for an empty folder. */
		BNDL__EACH (const bndl_diagnostic, finding, &bundle->findings)
			if (!bndl__equal(finding->file, display_path))
				bndl__list_add(arena, &others, finding);
		bundle->findings = others;
	}
}

static bool refuse_lfs_pointer(bndl_report *report, const bndl_bundle *bundle,
			       const bndl__checkout *checkout, const bndl__file *file,
			       const bndl_artifact *artifact)
{
	const bndl__file_facts *facts = bndl__checkout_file(report, checkout, file->location);
	bndl__arena *arena = &report->arena;

	if (!facts || !(facts->traits & BNDL__IS_LFS_POINTER))
		return false;
	bndl__warn(
		report, "lfs-pointer",
		bndl__path_join(arena, bundle->identity.display_path,
				bndl__path_below(checkout->folder, file->location)),
		"this is a Git LFS pointer, and the file itself is not fetched, so %s is left out",
		artifact ? bndl__part_of(arena, artifact) : "it")
		->hint = "clone the repository with git-lfs, and add that folder";
	return true;
}

static void withhold_lfs_pointers(bndl_report *report, bndl_bundle *bundle,
				  const bndl__checkout *checkout)
{
	bndl__arena *arena = &report->arena;
	bndl__list artifacts = { 0 };
	bndl__list tree = { 0 };
	bndl__list files = { 0 };

	BNDL__EACH (const bndl_artifact, artifact, &bundle->artifacts) {
		bool is_whole = true;

		files.count = 0;
		bndl__add_artifact_files(arena, &files, artifact);
		BNDL__EACH (const bndl__file, file, &files)
			is_whole = is_whole &&
				   !refuse_lfs_pointer(report, bundle, checkout, file, artifact);
		bndl__list_add(arena, is_whole ? &artifacts : &bundle->withheld, artifact);
	}
	BNDL__EACH (const bndl__file, file, &bundle->tree)
		if (!refuse_lfs_pointer(report, bundle, checkout, file, NULL))
			bndl__list_add(arena, &tree, file);
	bundle->artifacts = artifacts;
	bundle->tree = tree;
}

static bndl__consent consent_for(const bndl__git_sources *sources, const bndl__identity *identity)
{
	const char *id = identity->id;
	const bndl__pins *recorded = bndl__recorded_pins(sources, id);
	bndl__consent consent = { .approves = (sources->request.flags & BNDL_GIT_ALLOW_RUN) &&
					      applies_to(&sources->request, id) };

	if (!recorded)
		return consent;

	const bndl__pins *wanted =
		wanted_side(recorded, bndl__find_added(&sources->store.project->choices, id));
	const bndl__pins *other = wanted == recorded ? recorded->theirs : recorded;

	consent.recorded = wanted->approval;
	consent.merged = other ? other->approval : NULL;
	return consent;
}

void bndl__vet_git_bundle(bndl__git_sources *sources, bndl_bundle *bundle)
{
	bndl_report *report = sources->store.report;
	size_t mark = report->diagnostics.count;
	const bndl__checkout *checkout = NULL;

	if (!bundle->identity.pins || bundle->invalid)
		return;
	BNDL__FOR (each, &sources->store.checkouts)
		if (&each->pin == bndl__content_pin(bundle->identity.pins))
			checkout = each;
	if (!checkout)
		return; /* memory has run out */

	bndl__pins pins = *bundle->identity.pins;
	bndl__consent consent = consent_for(sources, &bundle->identity);
	bndl__list unapproved = { 0 };

	consent.unapproved = &unapproved;
	take_submodules(report, bundle, checkout);
	withhold_lfs_pointers(report, bundle, checkout);
	pins.approval = bndl__require_consent(report, bundle, checkout, consent);
	bndl__map_put(&report->arena, &sources->unapproved, bundle->identity.id,
		      bndl__clone(&report->arena, &unapproved, sizeof(unapproved)));
	bundle->identity.pins = bndl__clone(&report->arena, &pins, sizeof(pins));
	bundle->invalid = bndl__failed_since(report, mark);
	bndl__divert_findings(report, mark, bundle, &bundle->findings);
}

bndl__list bndl__unapproved_artifacts(const bndl__git_sources *sources, const bndl_bundle *bundle)
{
	const bndl__list *found = bndl__map_get(&sources->unapproved, bundle->identity.id);

	return found && bundle->identity.pins ? *found : (bndl__list){ 0 };
}
