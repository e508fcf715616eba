/* Collecting the claims that bundles have on each output. Ownership goes by real path, so claims
 * that reach one file through different links land on one step.
 */
#include "base/str.h"
#include "plan/step.h"

#include <string.h>

/* One reference to an output: a bundle wants it, or has it in its receipt, the ledger or both. */
typedef struct output_ref {
	bndl__bundle_plan *bundle;
	const char *path;
	const bndl__entry_key *entry;
	const bndl__wanted_output *wanted;
	const bndl__output_record *recorded;
	const bndl__output_record *written;
	bndl__look *look; /* for the recorded one, or NULL */
} output_ref;

typedef struct claim_collector {
	bndl__round *round;
	bndl__arena scratch;
	BNDL__LIST_OF(bndl__path_node) nodes; /* the path node of each output_ref, in their order */
	size_t attached;
	BNDL__LIST_OF(bndl__path_node) unexamined;
} claim_collector;

const bndl__output_record *bndl__shared_record(const bndl__claim *claim)
{
	return claim->recorded ? claim->recorded : claim->written;
}

const bndl__output_record *bndl__local_record(const bndl__claim *claim)
{
	return claim->written ? claim->written : claim->recorded;
}

static bool has_digest(const bndl__output_record *record, const bndl__digest *digest)
{
	return record && bndl__digest_equal(&record->version.digest, digest);
}

bool bndl__is_wanted(const bndl_step *step)
{
	for (const bndl__claim *claim = step->outcome.claims; claim; claim = claim->next)
		if (claim->wanted)
			return true;
	return false;
}

bool bndl__is_as_wanted(const bndl_step *step, const bndl__digest *digest)
{
	for (const bndl__claim *claim = step->outcome.claims; claim; claim = claim->next)
		if (claim->wanted && bndl__digest_equal(&claim->version.digest, digest))
			return true;
	return false;
}

bool bndl__is_as_recorded(const bndl_step *step, const bndl__digest *digest)
{
	for (const bndl__claim *claim = step->outcome.claims; claim; claim = claim->next)
		if (has_digest(claim->recorded, digest) || has_digest(claim->written, digest))
			return true;
	return false;
}

/* The user's own TOML table comes between markers when it is updated, so there only an entry that
 * is not on record yet can be judged. A block's lines end with a line end, and a bare table's do
 * not. */
bool bndl__is_in_own_place(const bndl_step *step)
{
	const bndl__claim *claim = step->outcome.claims;
	const bndl__entry_key *entry = &step->entry;

	if (claim->request->adopts || (claim->recorded && claim->recorded->imported))
		return false;
	if (entry->form == BNDL__TOML_BLOCK && !bndl__local_record(claim) && step->value &&
	    bndl__ends_with(step->value, "\n"))
		return true;
	if (bndl__is_entry(step))
		return entry->form == BNDL__MARKDOWN_BLOCK ||
		       bndl__starts_with(entry->name, BNDL__ITEM_LABEL) ||
		       (bndl__names_a_tree(step) && entry->form == BNDL__JSON_ITEM);
	return strstr(claim->path, BNDL__TREES_FOLDER "/") ||
	       bndl__equal(claim->request->id, BNDL__QUICKREF_ID);
}

/* A receipt says "adopted" if the file was there first in the checkout that wrote the receipt. In
 * another checkout, the ledger may know that we created the file.
 */
bool bndl__is_adopted(const bndl_step *step)
{
	for (const bndl__claim *claim = step->outcome.claims; claim; claim = claim->next) {
		const bndl__output_record *written = claim->written;

		if (written && written->adopted)
			return !bndl__is_in_own_place(step);
		if (claim->recorded && claim->recorded->adopted &&
		    !has_digest(written, &step->version.digest))
			return !bndl__is_in_own_place(step);
	}
	return false;
}

typedef void (*ref_visitor)(claim_collector *, const output_ref *);

/* Which of the two comes first in a receipt. NULL, the end of a list, comes last. */
static int compare_records(const bndl__output_record *left, const bndl__output_record *right)
{
	if (left == right || !left || !right)
		return !left - !right;

	int order = strcmp(left->path, right->path);

	return order ? order : bndl__compare_entries(&left->entry, &right->entry);
}

/* The receipt and the ledger list nearly the same outputs in the same order. Going through them
 * side by side makes one reference of two, and so saves looking each path up twice. */
static void each_record(claim_collector *collector, bndl__bundle_plan *bundle, ref_visitor visit)
{
	static const bndl__list none;
	const bndl__bundle_request *request = bundle->request;
	const bndl__list *receipt = request->recorded ? &request->recorded->outputs : &none;
	const bndl__list *ledger = request->written ? &request->written->outputs : &none;
	bndl__look *looks = bndl__looks_for(collector->round->session, request);

	for (size_t in_receipt = 0, in_ledger = 0;;) {
		const bndl__output_record *recorded = bndl__list_at(receipt, in_receipt);
		const bndl__output_record *written = bndl__list_at(ledger, in_ledger);
		int order = compare_records(recorded, written);
		const bndl__output_record *first = order <= 0 ? recorded : written;

		if (!first)
			return;
		visit(collector,
		      &(output_ref){ bundle, first->path, &first->entry,
				     .recorded = order <= 0 ? recorded : NULL,
				     .written = order >= 0 ? written : NULL,
				     .look = looks && order <= 0 ? &looks[in_receipt] : NULL });
		in_receipt += order <= 0;
		in_ledger += order >= 0;
	}
}

static void each_output_ref(claim_collector *collector, ref_visitor visit)
{
	BNDL__FOR (bundle, &collector->round->bundles) {
		BNDL__FOR (each, &bundle->outputs->wanted)
			visit(collector, &(output_ref){ bundle, each->output->path,
							&each->output->entry, .wanted = each });
		each_record(collector, bundle, visit);
	}
}

static void find_node(claim_collector *collector, const output_ref *each)
{
	bndl__workspace *workspace = &collector->round->session->workspace;
	size_t known = workspace->all.count;
	bndl__path_node *node = bndl__workspace_name(workspace, each->path);

	if (node && workspace->all.count > known)
		BNDL__ADD(&collector->scratch, &collector->unexamined, node);
	if (each->look)
		each->look->node = node;
	BNDL__ADD(&collector->scratch, &collector->nodes, node);
}

static void examine(bndl_report *worker, size_t index, void *data)
{
	const claim_collector *collector = data;

	(void)worker;
	bndl__workspace_examine(&collector->round->session->workspace,
				collector->unexamined.any.items[index]);
}

static void examine_nodes(claim_collector *collector)
{
	bndl__session *session = collector->round->session;
	size_t count = 0;

	bndl__finish_lookahead(session);
	BNDL__FOR (node, &collector->unexamined)
		if (!node->examined)
			collector->unexamined.any.items[count++] = node;
	collector->unexamined.count = count;
	bndl__parallel(session->report, &session->workspace.context->run_options,
		       (bndl__batch){ BNDL_PHASE_COMPARE, count, examine, collector });
}

static bndl__target_file *target_at(bndl__session *session, bndl__path_node *node)
{
	if (node && !node->target_file) {
		bndl__target_file *target =
			BNDL__ADD_COPY(&session->report->arena, &session->targets, node);

		if (target)
			target->whole = (bndl_step){ session, target, .original = &target->whole };
		node->target_file = target;
	}
	return node ? node->target_file : NULL;
}

static bndl_step *entry_step(bndl__session *session, bndl__target_file *target,
			     const bndl__entry_key *entry)
{
	bndl__arena *arena = &session->report->arena;
	const char *key = bndl__format(arena, "%d %zu %s%s", entry->form, strlen(entry->container),
				       entry->container, entry->name);

	if (!target->shared)
		target->shared = bndl__clone(arena, &(bndl__shared_file){ .form = entry->form },
					     sizeof(bndl__shared_file));
	if (!target->shared)
		return NULL;

	bndl_step *step = bndl__map_get(&target->shared->by_key, key);

	if (!step && (step = BNDL__ADD_COPY(arena, &target->shared->steps, session, target,
					    *entry)) != NULL) {
		step->original = step;
		bndl__map_put(arena, &target->shared->by_key, key, step);
	}
	return step;
}

static bndl__claim *claim_on(bndl__round *round, bndl_step *step, const output_ref *each)
{
	bndl__claim **end = &step->outcome.claims;

	for (; *end; end = &(*end)->next)
		if ((*end)->bundle == each->bundle && strcmp((*end)->path, each->path) == 0)
			return *end;
	*end = bndl__clone(&round->report->arena,
			   &(bndl__claim){ NULL, each->bundle, each->bundle->request, each->path },
			   sizeof(**end));
	if (*end && end == &step->outcome.claims)
		BNDL__ADD(&round->report->arena, &round->steps, step);
	return *end;
}

static void attach(claim_collector *collector, const output_ref *each)
{
	bndl__session *session = collector->round->session;
	bndl__path_node *node = bndl__list_at(&collector->nodes.any, collector->attached++);
	bndl__target_file *target =
		target_at(session, bndl__workspace_follow(&session->workspace, node));
	bndl_step *step = NULL;

	if (target)
		step = each->entry->form == BNDL__WHOLE_FILE ?
			       &target->whole :
			       entry_step(session, target, each->entry);

	bndl__claim *claim = step ? claim_on(collector->round, step, each) : NULL;

	if (!claim)
		return;
	if (each->wanted && !claim->output)
		claim->output = each->wanted->output;
	claim->wanted |= each->wanted ? each->wanted->providers : 0;
	claim->recorded = each->recorded ? each->recorded : claim->recorded;
	claim->written = each->written ? each->written : claim->written;
}

/* The recorded providers whose claim is decided afresh. */
static bndl__provider_set open_providers(const bndl__claim *claim)
{
	const bndl__bundle_request *request = claim->request;
	const char *part = claim->recorded->part;
	bndl__provider_set open = bndl__part_providers(&claim->bundle->outputs->reopened, part);

	if (!request->is_blocked)
		open |= (request->refresh & ~bndl__part_providers(&request->retained, part)) |
			request->drop | (request->scope & ~request->recorded->providers);
	return open;
}

static void classify_claim(bndl_step *step, bndl__claim *claim)
{
	bndl__provider_set scope = claim->request->is_blocked ? 0 : claim->request->scope;

	if (claim->recorded) {
		claim->kept = claim->recorded->providers & ~open_providers(claim);
		claim->gives_up = (claim->recorded->providers & ~claim->kept & ~claim->wanted) != 0;
	} else if (claim->written) {
		claim->gives_up = !claim->wanted && !(claim->written->providers & ~scope);
	}
	step->outcome.in_scope |= claim->wanted || claim->gives_up || (claim->kept & scope);
}

static void reserve_nodes(bndl__round *round)
{
	size_t count = 0;

	BNDL__FOR (bundle, &round->bundles)
		count += bundle->request->recorded ? bundle->request->recorded->outputs.count :
						     bundle->outputs->wanted.count / 2;
	bndl__map_reserve(&round->report->arena, &round->session->workspace.nodes, count);
}

static void gather(bndl__round *round)
{
	claim_collector collector = { round };

	BNDL__FOR (step, &round->steps)
		step->outcome = (struct bndl__outcome){ 0 };
	round->steps = (bndl__steps){ 0 };
	reserve_nodes(round);
	each_output_ref(&collector, find_node);
	round->report->arena.failed |= collector.scratch.failed;
	examine_nodes(&collector);
	if (!round->report->arena.failed)
		each_output_ref(&collector, attach);
	bndl__arena_free(&collector.scratch);
	BNDL__FOR (step, &round->steps)
		for (bndl__claim *claim = step->outcome.claims; claim; claim = claim->next)
			classify_claim(step, claim);
}

void bndl__gather_claims(bndl__round *round)
{
	do
		gather(round);
	while (bndl__merge_spellings(round));
}
