/* The resolver on bundles and receipts that exist only in memory. */
#include "resolve/resolve.h"

#include "base/str.h"
#include "resolve/effect.h"
#include "resolve/precedence.h"
#include "support/harness.h"

#include <string.h>

typedef struct world {
	bndl_report report;
	bndl__provider_slots slots;
	bndl__provider_set claude;
	bndl__provider_set cursor;
	bndl__list bundles;
	bndl__list receipts;
	bndl__request request;
} world;

static void begin(world *w)
{
	*w = (world){ 0 };
	bndl__slots_init(&w->slots);
	w->claude = bndl__slots_add(&w->slots, &w->report, "claude", NULL);
	w->cursor = bndl__slots_add(&w->slots, &w->report, "cursor", NULL);
}

static void end(world *w)
{
	bndl__arena_free(&w->report.arena);
}

/* A bundle with one rule, whose content is unlike any other's. A "!" before the rule's name marks
 * it safety-critical. */
static bndl_bundle *new_bundle(world *w, const char *id, bndl_origin origin, const char *rule)
{
	bndl__arena *arena = &w->report.arena;
	bndl_bundle *bundle = bndl__list_add_new(arena, &w->bundles, sizeof(*bundle));
	bndl_artifact *artifact = bndl__list_add_new(arena, &bundle->artifacts, sizeof(*artifact));
	const char *name = rule + (*rule == '!');

	bundle->identity = (bndl__identity){ .id = id, .origin = origin, .display_path = id };
	bundle->depth = BNDL__CONTENT;
	*artifact =
		(bndl_artifact){ .kind = BNDL_KIND_RULE,
				 .name = name,
				 .id = name,
				 .bundle = bundle,
				 .file = bndl__generated_file(arena, text("rules/%s.md", name), id),
				 .safety_critical = *rule == '!',
				 .owner = &bundle->identity };
	memcpy(&artifact->file->digest, id, strlen(id));
	artifact->file->digested = true;
	return bundle;
}

static void declare_override(world *w, bndl_bundle *bundle, const char *id)
{
	bndl__list_add(&w->report.arena, &bundle->identity.overrides, id);
}

/* Puts the bundle on record as deployed for Claude Code, or as giving way there. */
static void record(world *w, const bndl_bundle *bundle, bool yielded)
{
	bndl__arena *arena = &w->report.arena;
	bndl__receipt *receipt = bndl__list_add_new(arena, &w->receipts, sizeof(*receipt));
	const bndl__artifact_record entry = { bundle->artifacts.items[0], w->claude,
					      yielded ? w->claude : 0 };

	receipt->identity = &bundle->identity;
	receipt->providers = w->claude;
	bndl__list_add_copy(arena, &receipt->artifacts, &entry, sizeof(entry));
}

static bndl__bundle_request *request_for(world *w, const char *id)
{
	static const bndl__ledger no_ledger;

	if (!w->request.slots)
		w->request =
			bndl__request_from(&w->report.arena, &w->slots, &w->receipts, &no_ledger);
	return bndl__request_bundle(&w->report.arena, &w->request, id);
}

static bndl__bundle_request *use(world *w, bndl_bundle *bundle, bndl__provider_set providers)
{
	bndl__bundle_request *request = request_for(w, bundle->identity.id);

	request->source = bundle;
	request->is_loaded = true;
	request->refresh = request->scope = providers;
	return request;
}

static bndl__resolution resolve(world *w)
{
	return bndl__resolve(&w->report, &w->request, &(bndl__map){ 0 });
}

/* The ids of the bundles whose rule is deployed for the provider. */
static const char *deployed(world *w, const bndl__resolution *resolution, bndl__provider_set set)
{
	bndl__list ids = { 0 };

	ck_assert_uint_eq(resolution->refusals.count + resolution->unloaded.count, 0);
	BNDL__FOR (bundle, &resolution->bundles)
		BNDL__FOR (candidate, &bundle->candidates)
			if (candidate->record.providers & ~candidate->record.yielded & set)
				bndl__list_add(&w->report.arena, &ids, bundle->request->id);
	bndl__list_sort_strings(&ids);
	return bndl__join(&w->report.arena, &ids, " ");
}

/* "<bundle> <code>" of the one refusal. */
static const char *refusal(const bndl__resolution *resolution)
{
	ck_assert_uint_eq(resolution->refusals.count, 1);

	const bndl__refusal *only = resolution->refusals.any.items[0];

	return text("%s %s", only->bundle->id, bndl_diagnostic_code(only->reasons.items[0]));
}

/* Judges the bundles that are not upstream against those that are. */
static bndl__judgements judge(world *w)
{
	bndl__arena *arena = &w->report.arena;
	bndl__subjects subjects = { 0 };
	bndl__list upstream = { 0 };

	BNDL__EACH (const bndl_bundle, bundle, &w->bundles) {
		if (bndl__is_upstream(&bundle->identity))
			bndl__list_add(arena, &upstream, bundle);
		else
			BNDL__ADD_COPY(arena, &subjects, bundle);
	}

	const bndl__originals originals = bndl__list_originals(arena, &upstream, &w->receipts);

	return bndl__judge(arena, &subjects, &originals, true);
}

static const char *rulings(world *w, const bndl__judgements *judgements, const bndl_bundle *bundle)
{
	bndl__list names = { 0 };

	BNDL__FOR (verdict, &bndl__judgement_of(judgements, bundle)->verdicts)
		bndl__list_add(&w->report.arena, &names, bndl_ruling_name(verdict->ruling));
	return bndl__join(&w->report.arena, &names, " ");
}

static const struct {
	const char *original; /* the upstream rule */
	const char *local;
	const char *override; /* or NULL */
	int ruling;           /* or -1 for none */
	bool is_admitted;
	const char *in_effect; /* the bundles whose rule is active, or could be used */
} shadows[] = {
	{ "style", "other", NULL, -1, true, "mine core" },
	{ "style", "style", NULL, BNDL_RULING_SHADOWS, true, "mine core" },
	{ "style", "STYLE", NULL, BNDL_RULING_SHADOWS, true, "mine core" },
	{ "no-push", "no_push", NULL, -1, true, "mine core" },
	{ "!no-push", "no-push", NULL, BNDL_RULING_UNSAFE, false, "core" },
	{ "!no-push", "no_push", NULL, BNDL_RULING_UNSAFE, false, "core" },
	{ "!no-push", "no-push", "no-push", BNDL_RULING_ACKNOWLEDGED, true, "mine" },
	{ "style", "other", "missing", BNDL_RULING_PHANTOM, false, "core" },
};

TEST_EACH(one_verdict_decides_both_the_deploy_and_the_look_up, COUNT(shadows))
{
	world w;

	begin(&w);

	bndl_bundle *mine = new_bundle(&w, "mine", BNDL_ORIGIN_LOCAL, shadows[_i].local);

	new_bundle(&w, "core", BNDL_ORIGIN_UPSTREAM, shadows[_i].original);
	declare_override(&w, mine, shadows[_i].override);

	const bndl__judgements judgements = judge(&w);
	bndl__bundle_request *request = use(&w, mine, w.claude);
	bndl__list owners = { 0 };

	ck_assert_str_eq(
		rulings(&w, &judgements, mine),
		shadows[_i].ruling < 0 ? "" : bndl_ruling_name((bndl_ruling)shadows[_i].ruling));
	ck_assert(bndl__admit_bundle(&w.report, &w.request, request,
				     bndl__judgement_of(&judgements, mine)) ==
		  shadows[_i].is_admitted);
	ck_assert(bndl__refreshed(request) == (shadows[_i].is_admitted ? w.claude : 0));

	const bndl__resolution resolution = resolve(&w);
	const bndl__effects effects =
		bndl__list_effects(&w.report.arena, &resolution, &judgements, &w.bundles, w.claude);

	BNDL__FOR (each, &effects)
		if (each->effect == BNDL_EFFECT_ACTIVE || each->effect == BNDL_EFFECT_UNUSED)
			bndl__list_add(&w.report.arena, &owners, each->artifact->owner->id);
	ck_assert_str_eq(bndl__join(&w.report.arena, &owners, " "), shadows[_i].in_effect);
	end(&w);
}

TEST(a_personal_twin_does_not_hold_up_the_team_but_a_local_one_does)
{
	world w;

	begin(&w);

	bndl_bundle *team = new_bundle(&w, "team", BNDL_ORIGIN_LOCAL, "style");
	bndl_bundle *twin = new_bundle(&w, "twin", BNDL_ORIGIN_PERSONAL, "style");
	bndl__judgements judgements = judge(&w);

	ck_assert_str_eq(rulings(&w, &judgements, team), "");
	twin->identity.origin = BNDL_ORIGIN_LOCAL;
	judgements = judge(&w);
	ck_assert_str_eq(rulings(&w, &judgements, team), bndl_ruling_name(BNDL_RULING_DUPLICATE));
	ck_assert_str_eq(rulings(&w, &judgements, twin), bndl_ruling_name(BNDL_RULING_DUPLICATE));
	end(&w);
}

static const struct {
	bndl_origin origins[2];
	const char *rules[2];
	const char *winner;
} contests[] = {
	{ { BNDL_ORIGIN_UPSTREAM, BNDL_ORIGIN_LOCAL }, { "r", "r" }, "b" },
	{ { BNDL_ORIGIN_PERSONAL, BNDL_ORIGIN_LOCAL }, { "r", "r" }, "b" },
	{ { BNDL_ORIGIN_PERSONAL, BNDL_ORIGIN_UPSTREAM }, { "r", "r" }, "b" },
	{ { BNDL_ORIGIN_UPSTREAM, BNDL_ORIGIN_CACHE }, { "r", "r" }, "b" },
	{ { BNDL_ORIGIN_CACHE, BNDL_ORIGIN_CORPUS }, { "r", "r" }, "b" },
	{ { BNDL_ORIGIN_UPSTREAM, BNDL_ORIGIN_UPSTREAM }, { "r", "r" }, "a" },
	{ { BNDL_ORIGIN_CORPUS, BNDL_ORIGIN_UPSTREAM }, { "r", "!r" }, "b" },
	{ { BNDL_ORIGIN_CORPUS, BNDL_ORIGIN_UPSTREAM }, { "!r", "!r" }, "b" },
	{ { BNDL_ORIGIN_LOCAL, BNDL_ORIGIN_LOCAL }, { "r", "s" }, "a b" },
};

TEST_EACH(precedence_does_not_depend_on_the_order_of_the_request, 2 * COUNT(contests))
{
	const size_t row = (size_t)_i / 2;
	const size_t first = (size_t)_i % 2;
	world w;

	begin(&w);

	bndl_bundle *pair[] = {
		new_bundle(&w, "a", contests[row].origins[0], contests[row].rules[0]),
		new_bundle(&w, "b", contests[row].origins[1], contests[row].rules[1]),
	};

	use(&w, pair[first], w.claude);
	use(&w, pair[!first], w.claude);

	const bndl__resolution resolution = resolve(&w);

	ck_assert_str_eq(deployed(&w, &resolution, w.claude), contests[row].winner);
	end(&w);
}

TEST(an_original_gives_way_only_where_its_shadow_is_deployed)
{
	world w;

	begin(&w);
	use(&w, new_bundle(&w, "core", BNDL_ORIGIN_UPSTREAM, "style"), w.claude | w.cursor);
	use(&w, new_bundle(&w, "mine", BNDL_ORIGIN_LOCAL, "style"), w.cursor);

	const bndl__resolution resolution = resolve(&w);

	ck_assert_str_eq(deployed(&w, &resolution, w.claude), "core");
	ck_assert_str_eq(deployed(&w, &resolution, w.cursor), "mine");
	end(&w);
}

TEST(a_newcomer_cannot_take_what_a_local_bundle_has_on_record)
{
	world w;

	begin(&w);
	record(&w, new_bundle(&w, "old", BNDL_ORIGIN_LOCAL, "style"), false);

	bndl__bundle_request *newcomer =
		use(&w, new_bundle(&w, "new", BNDL_ORIGIN_LOCAL, "style"), w.claude);
	bndl__resolution resolution = resolve(&w);

	ck_assert_str_eq(refusal(&resolution), "new refuse-duplicate");
	newcomer->is_blocked = true;
	resolution = resolve(&w);
	ck_assert_str_eq(deployed(&w, &resolution, w.claude), "old");
	end(&w);
}

/* The shadow "mine" is removed, while the receipt of "core" says that its rule gave way. */
static bndl_bundle *remove_shadow(world *w, const char *rule)
{
	bndl_bundle *core = new_bundle(w, "core", BNDL_ORIGIN_UPSTREAM, rule);
	bndl_bundle *mine = new_bundle(w, "mine", BNDL_ORIGIN_LOCAL, "guard");

	declare_override(w, mine, "guard");
	record(w, core, true);
	record(w, mine, false);
	request_for(w, "mine")->drop = w->claude;
	return core;
}

TEST(the_source_of_an_uncovered_original_is_asked_for_and_brings_it_back)
{
	world w;

	begin(&w);

	bndl_bundle *core = remove_shadow(&w, "!guard");
	bndl__resolution resolution = resolve(&w);

	ck_assert_uint_eq(resolution.unloaded.count, 1);
	ck_assert_ptr_eq(resolution.unloaded.any.items[0], request_for(&w, "core"));
	use(&w, core, 0);
	resolution = resolve(&w);
	ck_assert_str_eq(deployed(&w, &resolution, w.claude), "core");
	end(&w);
}

TEST_EACH(a_shadow_stays_only_if_its_unreachable_original_is_safety_critical, 2)
{
	world w;

	begin(&w);
	remove_shadow(&w, _i ? "!guard" : "guard");
	request_for(&w, "core")->is_loaded = true;

	const bndl__resolution resolution = resolve(&w);

	if (_i)
		ck_assert_str_eq(refusal(&resolution), "mine original-unavailable");
	else
		ck_assert_str_eq(deployed(&w, &resolution, w.claude), "");
	end(&w);
}

TEST(an_invalid_source_keeps_what_is_on_record)
{
	world w;

	begin(&w);

	bndl_bundle *mine = new_bundle(&w, "mine", BNDL_ORIGIN_LOCAL, "style");

	record(&w, mine, false);
	mine->invalid = true;
	mine->artifacts.count = 0;

	bndl__bundle_request *request = use(&w, mine, w.claude);

	ck_assert(!bndl__admit_bundle(&w.report, &w.request, request, NULL));

	const bndl__resolution resolution = resolve(&w);

	ck_assert_str_eq(deployed(&w, &resolution, w.claude), "mine");
	end(&w);
}

TEST(two_local_bundles_never_settle_one_output_between_them)
{
	const bndl__identity a = { .id = "a", .origin = BNDL_ORIGIN_LOCAL };
	const bndl__identity b = { .id = "b", .origin = BNDL_ORIGIN_LOCAL };
	const bndl__identity core = { .id = "core", .origin = BNDL_ORIGIN_UPSTREAM };

	ck_assert_int_eq(bndl__share_output(&a, &b, true), BNDL__NEITHER_WINS);
	ck_assert_int_eq(bndl__share_output(&a, &core, true), BNDL__WRITER_WINS);
	ck_assert_int_eq(bndl__share_output(&core, &a, true), BNDL__RIVAL_STAYS);
}
