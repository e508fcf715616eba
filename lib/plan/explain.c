/* Listing the steps, and saying what is wrong with those that cannot go ahead. */
#include "base/path.h"
#include "base/str.h"
#include "format/shell.h"
#include "plan/step.h"

#include <string.h>

const bndl__version *bndl__step_version(const bndl_step *step, bndl_side side)
{
	if (side == BNDL_SIDE_BEFORE)
		return step->seen == BNDL__SEEN_CONTENT ? &step->version : NULL;
	if (step->outcome.action == BNDL_ACTION_RESTORE)
		return &step->outcome.restored->version;
	return step->outcome.winner ? &step->outcome.winner->version : NULL;
}

const char *bndl__entry_name(bndl__arena *arena, const bndl__entry_key *entry)
{
	bndl__list parts = bndl__split(arena, entry->container, "/");

	if (entry->form == BNDL__JSON_ITEM)
		return bndl__format(arena, "%s[%s]", bndl__join(arena, &parts, "."), entry->name);
	bndl__list_add(arena, &parts, entry->name);
	return bndl__join(arena, &parts, ".");
}

static const char *source_path(bndl__arena *arena, const bndl__bundle_request *request,
			       const char *path)
{
	const bndl_bundle *bundle = request->source;

	if (!bundle || !bundle->content) {
		const char *folder =
			request->recorded ? request->recorded->identity->recorded_path : NULL;

		return folder && bndl__ends_with(folder, "/") ?
			       bndl__concat(arena, folder, path, "") :
			       path;
	}

	bndl__file file = { path, bndl__path_join(arena, bundle->content, path) };

	return bndl__artifact_display_path(
		arena,
		&(bndl_artifact){ .bundle = bundle, .owner = &bundle->identity, .file = &file });
}

bndl__list bndl__sources_of(bndl__arena *arena, const bndl__claim *claim)
{
	const bndl__output *output = claim->output;
	const char *source = output          ? output->source :
			     claim->recorded ? claim->recorded->source :
					       NULL;
	bndl__list sources = { 0 };

	if (bndl__equal(claim->request->id, BNDL__QUICKREF_ID))
		return sources;
	if (source)
		bndl__list_add(arena, &sources, source_path(arena, claim->request, source));
	for (const bndl__recipe *piece = output && !source ? &output->content : NULL; piece;
	     piece = piece->next)
		if (piece->file)
			bndl__list_add(arena, &sources,
				       source_path(arena, claim->request, piece->file->path));
	return sources;
}

static bndl__provider_set providers_of(const bndl_step *step)
{
	bndl__provider_set providers = 0;

	for (const bndl__claim *claim = step->outcome.claims; claim; claim = claim->next) {
		const bndl__output_record *record = bndl__shared_record(claim);

		if (claim->request != step->outcome.primary->request)
			continue;
		if (step->outcome.winner)
			providers |= claim->wanted;
		else if (record)
			providers |= record->providers & ~(claim->gives_up ? claim->kept : 0);
	}
	return providers;
}

/* A copy of the names, or else those of the step before, which are mostly the same. */
static bndl__list keep_names(const bndl__changeset *changeset, const bndl__list *names)
{
	const bndl_step *last = bndl__list_at(&changeset->steps.any, changeset->steps.count - 1);
	const bndl__list *known = last ? &last->outcome.label->providers : NULL;
	bndl__list copy = { 0 };

	if (known && known->count && known->count == names->count &&
	    memcmp(known->items, names->items, names->count * sizeof(void *)) == 0)
		return *known;
	bndl__list_extend(&changeset->session->report->arena, &copy, names);
	return copy;
}

void bndl__list_step(bndl__changeset *changeset, bndl_step *step)
{
	bndl__arena *arena = &step->session->report->arena;
	bndl__step_label *label = bndl__alloc(arena, sizeof(*label));
	void *storage[BNDL__MOST_PROVIDERS];
	bndl__list names =
		bndl__provider_names(&step->session->state.slots, providers_of(step), storage);

	if (!label)
		return;
	for (bndl_side side = BNDL_SIDE_BEFORE; side <= BNDL_SIDE_AFTER; side++) {
		const bndl__version *version = bndl__step_version(step, side);
		char hex[BNDL__HEX_SIZE];

		if (version)
			label->hashes[side] =
				bndl__copy(arena, bndl__digest_hex(&version->digest, hex));
	}
	label->path = step->outcome.primary->path;
	label->entry = bndl__is_entry(step) ? bndl__entry_name(arena, &step->entry) : NULL;
	label->bundle = step->outcome.primary->request->id;
	label->backup = step->outcome.overwrites ? step->target->backup : NULL;
	label->command = step->outcome.winner ? step->outcome.winner->output->command_line : NULL;
	label->providers = keep_names(changeset, &names);
	step->outcome.label = label;
	BNDL__ADD(arena, &changeset->steps, step);
}

static bndl_diagnostic *explain_obstacle(bndl__session *session, const bndl_step *step,
					 const char *path)
{
	const bndl__path_node *node = step->target->node;
	const bndl__path_node *obstacle = bndl__obstacle_of(session, step);
	const bndl__shared_file *shared = step->target->shared;
	const char *hint = "move it out of the way";
	bndl_report *report = session->report;
	bndl_diagnostic *error;

	if (node->error)
		return bndl__error(report, BNDL_REFUSED, "obstructed", path,
				   "the path is too long, or its links form a loop");
	if (bndl__zone_of(node) == BNDL__ZONE_OUTSIDE)
		return bndl__refuse_outside(&session->workspace, path, node);
	if (bndl__zone_of(node) == BNDL__ZONE_GUARDED) {
		error = bndl__error(report, BNDL_REFUSED, "into-source", path,
				    "this is %s, which is a source, or state, or git's own",
				    node->path);
		hint = "deployed files need a place of their own: remove the link, or move the source";
	} else if (obstacle && (obstacle != node ||
				(bndl__exists(&node->stat) && !bndl__is_file(&node->stat)))) {
		error = bndl__error(report, BNDL_CONFLICT, "obstructed", path,
				    "%s is in the way, and is not a %s", obstacle->path,
				    obstacle == node ? "regular file" : "folder");
	} else {
		if (shared && shared->document && step->entry.form == shared->form)
			bndl__document_explain(shared->document, &step->entry);
		error = bndl__error(
			report, BNDL_CONFLICT, "obstructed", path,
			"cannot be changed as the file stands, so the file is left alone");
		hint = "correct the file";
	}
	error->hint = hint;
	return error;
}

bool bndl__is_editable(const bndl__bundle_request *bundle)
{
	return bundle->source && bndl__is_scanned(&bundle->source->identity) && !bundle->is_added;
}

const char *bndl__hint_for_edit(bndl__arena *arena, const bndl_step *step)
{
	const bndl__claim *claim = step->outcome.primary;
	const bndl__list sources = bndl__sources_of(arena, claim);
	const char *source = sources.count == 1 ? sources.items[0] : "the bundle's rules";
	bool is_ours = bndl__is_editable(claim->request);
	bndl__buffer hint = bndl__buffer_new(arena);

	if (!sources.count)
		return "it is generated: bundlectl use --force drops the edit, and saves a backup";
	if (step->outcome.action == BNDL_ACTION_CONFLICT)
		return bndl__format(
			arena,
			"see bundlectl diff; merge the edit into %s, then use --force, which saves a backup",
			is_ours ? source : "a local bundle");
	bndl__put(&hint, "bundlectl save ");
	bndl__put_shell_word(&hint, claim->path);
	bndl__put_format(&hint, "%s %s; use --force drops it, and saves a backup",
			 is_ours ? " carries the edit to" :
				   " --into NAME keeps the edit, in place of",
			 source);
	return bndl__buffer_keep(&hint);
}

static bndl_diagnostic *explain_edit(bndl_report *report, const bndl_step *step, const char *path)
{
	const struct bndl__outcome *outcome = &step->outcome;
	bool blocks = outcome->action == BNDL_ACTION_CONFLICT;
	const char *what = "edited here, so it is kept";

	if (outcome->reason == BNDL_REASON_FOREIGN)
		what = "is yours, and the bundle has something else for this place";
	else if (blocks)
		what = "edited here, and changed in the bundle too";
	else if (!outcome->winner && outcome->primary->gives_up)
		what = "no longer wanted, but edited here, so it is kept";

	bndl_diagnostic *error = bndl__error(report, blocks ? BNDL_CONFLICT : BNDL_DRIFT,
					     blocks ? "conflict" : "edited", path, "%s", what);

	if (!outcome->decidable)
		error->hint =
			"restore it from version control, or deploy it again where its source is in reach";
	else if (step->session->state.sole_receipt && outcome->reason == BNDL_REASON_FOREIGN)
		error->hint = "move it away, or use --force, which saves a backup";
	else if (step->session->state.sole_receipt && outcome->winner)
		error->hint =
			"it is generated: make the change in its source, then use --force, which saves a backup";
	else if (outcome->reason == BNDL_REASON_FOREIGN)
		error->hint =
			"bundlectl import NAME makes a bundle of your files; or move it away, or use --force, which saves a backup and puts it back on remove";
	else if (outcome->winner)
		error->hint = bndl__hint_for_edit(&report->arena, step);
	else
		error->hint = "delete it yourself, or use --force, which saves a backup";
	/* The host chose this; or no receipt knows the file, which may be another branch's own. */
	if (outcome->winner ? step->decision == BNDL_DECISION_KEEP : !outcome->primary->recorded)
		error->severity = BNDL_SEVERITY_WARNING;
	return error;
}

static bndl_diagnostic *explain_reason(bndl__session *session, const bndl_step *step,
				       const char *path)
{
	bndl_report *report = session->report;
	bndl_diagnostic *error;

	switch (step->outcome.reason) {
	case BNDL_REASON_OBSTRUCTED:
		return explain_obstacle(session, step, path);
	case BNDL_REASON_EDITED:
	case BNDL_REASON_FOREIGN:
		return explain_edit(report, step, path);
	case BNDL_REASON_PERMISSION:
		error = bndl__error(report, BNDL_REFUSED, "permission-denied", path,
				    "permission denied, so it stays as it is");
		error->hint = "mend the permissions, and run the command again";
		return error;
	case BNDL_REASON_OTHER_OWNER:
		error = bndl__error(report, BNDL_CONFLICT, "other-owner", path,
				    "belongs to the bundle %s", step->outcome.rival->request->id);
		error->hint = "rename it in one of the bundles and use both, or remove the other";
		return error;
	default:
		error = bndl__error(report, BNDL_DRIFT, "unavailable", path,
				    "%s, and its source is out of reach",
				    step->seen == BNDL__SEEN_NOTHING ? "missing" :
								       "not as its receipt says");
		error->hint =
			"bring the source within reach (for an upstream bundle, with --upstream), or remove the bundle";
		return error;
	}
}

void bndl__explain_step(bndl__session *session, const bndl_step *step,
			const bndl__target_file **last)
{
	if (step->target->shared && step->target != *last)
		bndl__report_include(session->report, &step->target->shared->findings, false);
	*last = step->target;

	bndl_diagnostic *finding = explain_reason(session, step, step->outcome.primary->path);

	finding->bundle = step->outcome.primary->request->id;
	finding->field = step->outcome.label->entry;
}

static void warn_of_rival(bndl__session *session, const bndl_step *step)
{
	const bndl__claim *winner = step->outcome.winner;
	const bndl__claim *rival = step->outcome.rival;
	bool defers = step->outcome.action == BNDL_ACTION_NONE &&
		      step->outcome.reason == BNDL_REASON_OTHER_OWNER;

	if (rival->request == winner->request)
		bndl__warn(session->report, "paths-meet", rival->path,
			   "is the same file as %s, and gets the form that is written for that",
			   winner->path);
	else
		bndl__warn(session->report, "collision", winner->path,
			   "%s and %s differ here, and %s wins", winner->request->id,
			   rival->request->id, (defers ? rival : winner)->request->id);
}

/* A bundle that was never deployed in this checkout, and cannot be, is not at fault file by file.
 */
static bool is_undeployed(const bndl__changeset *changeset, const bndl__bundle_request *bundle)
{
	size_t absent = 0;

	BNDL__FOR (step, &changeset->steps)
		absent += step->outcome.primary->request == bundle &&
			  step->seen == BNDL__SEEN_NOTHING &&
			  step->outcome.reason == BNDL_REASON_UNAVAILABLE;
	return absent && absent == bundle->recorded->outputs.count;
}

void bndl__report_out_of_reach(bndl_report *report, const bndl__bundle_request *bundle,
			       const char *what)
{
	const char *message = bndl__format(
		&report->arena, "%s is %s, and its source is out of reach", bundle->id, what);
	/* Unlike a folder, a pinned commit is within every checkout's reach. */
	bool is_pinned = bundle->is_added && bundle->recorded->identity->pins;
	bndl_diagnostic *finding =
		bundle->is_named || is_pinned ?
			bndl__error(report, BNDL_REFUSED, "undeployed", NULL, "%s", message) :
			bndl__warn(report, "undeployed", NULL, "%s", message);

	finding->bundle = bundle->id;
	finding->hint = bndl__is_upstream(bundle->recorded->identity) ?
				"name the installation that holds it with --upstream or AIWG_ROOT" :
				"bring its source back, or remove the bundle";
	if (is_pinned)
		finding->hint = "bundlectl use fetches it";
}

static void explain_bundle(const bndl__changeset *changeset, const bndl__bundle_request *bundle,
			   bndl__map *undeployed)
{
	bndl_report *report = changeset->session->report;

	bndl__report_include(report, &bundle->reasons, false);
	if (changeset->session->is_inspection || !bundle->recorded || bundle->source ||
	    !bundle->scope || !is_undeployed(changeset, bundle))
		return;
	bndl__map_put(&report->arena, undeployed, bundle->id, bundle);
	bndl__report_out_of_reach(report, bundle, "on record but not deployed here");
}

static int compare_steps(const void *left, const void *right)
{
	const bndl_step *a = BNDL__ITEM(left);
	const bndl_step *b = BNDL__ITEM(right);
	int order = strcmp(a->outcome.primary->path, b->outcome.primary->path);

	order = order ? order : bndl__compare_entries(&a->entry, &b->entry);
	return order ? order : (int)b->outcome.action - (int)a->outcome.action;
}

void bndl__sort_steps(bndl__steps *steps)
{
	bndl__list_sort(&steps->any, compare_steps);
}

static void list_steps(bndl__changeset *changeset, const bndl__steps *conflicts)
{
	BNDL__FOR (step, conflicts)
		bndl__list_step(changeset, step);
	BNDL__FOR (step, &changeset->round.steps) {
		if (step->outcome.action != BNDL_ACTION_NONE)
			bndl__list_step(changeset, step);
		else if (step->outcome.in_scope && step->seen == BNDL__SEEN_CONTENT)
			changeset->unchanged++;
		if (step->outcome.rival && step->outcome.action != BNDL_ACTION_CONFLICT)
			warn_of_rival(changeset->session, step);
	}
	if (changeset->exclude_step)
		bndl__list_step(changeset, changeset->exclude_step);
	bndl__sort_steps(&changeset->steps);
}

void bndl__explain(bndl__changeset *changeset, const bndl__steps *conflicts)
{
	bndl__map undeployed = { 0 };
	const bndl__target_file *last = NULL;

	list_steps(changeset, conflicts);
	BNDL__FOR (bundle, &changeset->round.request->bundles)
		explain_bundle(changeset, bundle, &undeployed);
	BNDL__FOR (step, &changeset->steps)
		if (!changeset->session->is_inspection &&
		    step->outcome.action >= BNDL_ACTION_KEEP &&
		    !bndl__map_get(&undeployed, step->outcome.primary->request->id))
			bndl__explain_step(changeset->session, step, &last);
	bndl__explain_merges(changeset);
}
