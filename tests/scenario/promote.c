#include "support/sources.h"

#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define SOURCE ".aiwg/extensions/kit"
#define COPY "../up/agentic/code/addons/kit"
#define CONFIG ".aiwg/aiwg.config"
#define LOG ".aiwg/activity.log"

static void add_kit(const char *more)
{
	add_bundle("kit", more);
	add_to_bundle("kit", "rules/brief.md", "Be brief.\r\n");
	add_to_bundle("kit", "skills/s/SKILL.md", "---\nname: s\ndescription: d\n---\nGo.\n");
	add_to_bundle("kit", "skills/s/run.sh", "#!/bin/sh\n");
	write_bytes(SOURCE "/skills/s/blob", "\0\r\n\xff@.aiwg/", 11);
	sh("chmod 755 " SOURCE "/skills/s/run.sh && chmod 440 " SOURCE
	   "/skills/s/blob && mkdir -p ../up/agentic/code");
	write_file(CONFIG, "{ \"bundlelife\": { \"upstream\": \"../up\" } }\n");
	ctl(0, "allow ../up");
}

/* The project and what is around it, but for what a failure may write: the log and the cache. */
static const char *everything(void)
{
	return sh("cd .. && { find . -print; find . -type f -exec cksum {} +; } | "
		  "grep -v -e activity.log -e .gitattributes -e /cache -e /out -e /err | sort");
}

static bndl_plan *plan_promotion(bndl_context *context, const char *corpus)
{
	const bndl_promote_options options = { sizeof(options), "kit", corpus,
					       BNDL_PROMOTE_CLEANUP };
	bndl_plan *plan;

	ck_assert_int_eq(bndl_plan_promote(&plan, context, &options), BNDL_OK);
	return plan;
}

TEST(bytes_modes_and_empty_folders_arrive_and_each_hash_is_listed)
{
	add_kit(NULL);
	sh("mkdir -p " SOURCE "/docs/empty && : > " SOURCE "/docs/blank");
	ctl(0, "use");

	const char *before = snapshot(SOURCE, NULL);
	const char *json = ctl(0, "promote kit --cleanup --json").out;

	ck_assert_str_eq(snapshot(COPY, NULL), before);
	assert_absent(".aiwg/extensions");
	ck_assert_str_eq(json_at(json, "verified"), "true");
	ck_assert_str_eq(json_at(json, "files.6"), "(absent)");
	for (int i = 0; i < 6; i++)
		assert_contains(
			sh("sha256-of " COPY "/%s", json_at(json, text("files.%d.path", i))),
			json_at(json, text("files.%d.sha256", i)));
	ck_assert_str_eq(config_at("installed.kit.source"), "bundled");
	assert_lacks(read_file(CONFIG), "localPath");
	assert_contains(read_file(LOG), "/addons/kit (source cleaned up)\n");
	ctl(0, "use --check");
	sh("rm -r .claude && bundlectl use && test -x .claude/skills/s/run.sh && cmp .claude/skills/s/blob " COPY
	   "/skills/s/blob");
}

TEST(a_dry_run_writes_nothing_and_its_digest_covers_the_bytes)
{
	add_kit(NULL);

	const char *before = everything();
	const char *digest = json_at(ctl(0, "promote kit --dry-run --json").out, "digest");

	assert_contains(ctl(0, "promote kit --dry-run --cleanup").out, "Would promote " SOURCE);
	ck_assert_str_eq(everything(), before);
	assert_absent(LOG);
	ctl(1, "promote kit --cleanup --expect %s", digest);
	add_to_bundle("kit", "rules/brief.md", "Be brief.\n");
	ctl(1, "promote kit --expect %s", digest);
	add_to_bundle("kit", "rules/brief.md", "Be brief.\r\n");
	ctl(0, "promote kit --expect %s", digest);
}

TEST(a_bundle_that_was_never_deployed_is_only_copied)
{
	add_kit(NULL);

	const char *config = read_file(CONFIG);

	assert_contains(ctl(0, "promote kit").err, "still comes before the copy");
	assert_exists(SOURCE "/manifest.json");
	assert_file(CONFIG, config);
	assert_absent(".claude");
	assert_absent(".aiwg/receipts");
	assert_contains(ctl(1, "promote kit --force").err, "the destination exists");
}

TEST(a_new_corpus_is_made_and_recorded_once)
{
	add_kit(NULL);
	add_bundle("other", NULL);
	write_file(CONFIG, "{\"bundlelife\": {\"corpora\": [\"old/team\"]}}");
	sh("mkdir -p old/team");
	ctl(0, "use");
	ctl(0, "promote kit --to corpus team --cleanup");
	ctl(0, "use --check");
	ctl(0, "promote --to corpus ./team/ other --cleanup");
	ck_assert_str_eq(config_at("bundlelife.corpora"), "[\"old/team\",\"team\"]");
	ck_assert_str_eq(config_at("installed.kit.source"), "corpus");
	assert_contains(ctl(1, "promote kit").err, "upstream already, in team/kit");
}

TEST(links_are_copied_as_what_they_lead_to_and_then_removed)
{
	add_kit(NULL);
	sh("cd " SOURCE " && ln -s skills/s more && ln -s rules/brief.md README.md");
	ctl(0, "promote kit --cleanup");
	assert_file(COPY "/README.md", "Be brief.\r\n");
	assert_file(COPY "/more/run.sh", "#!/bin/sh\n");
	ck_assert_str_eq(sh("find " COPY " -type l"), "");
	assert_absent(SOURCE);
}

TEST(what_was_not_copied_is_not_deleted)
{
	add_kit(NULL);
	add_to_bundle("kit", ".git/HEAD", "mine");
	assert_contains(ctl(0, "promote kit --cleanup").err, "kept for what was not copied");
	ck_assert_str_eq(sh("cd " SOURCE " && find . -mindepth 1"), "./.git\n./.git/HEAD\n");
	assert_absent(COPY "/.git");
}

TEST(a_personal_bundle_becomes_the_teams)
{
	add_kit(NULL);
	sh("mkdir -p ../mine && mv .aiwg/extensions ../mine && export AIWG_PROJECT_LOCAL_PATHS=../mine && "
	   "bundlectl use && bundlectl promote kit --cleanup && bundlectl use --check");
	assert_exists(".aiwg/receipts/kit.json");
	assert_absent(".aiwg/.local/receipts/kit.json");
	assert_absent("../mine/extensions/kit");
	ck_assert_str_eq(config_at("installed.kit.source"), "bundled");
}

TEST_EACH(only_a_declared_shadow_is_sure_to_outlive_the_promotion, 3)
{
	add_kit(_i ? "\"overrides\": [\"brief\"]" : NULL);
	write_file("../up/agentic/code/addons/base/rules/brief.md",
		   _i == 2 ? "---\nsafety-critical: true\n---\nTheirs.\n" : "Theirs.\n");
	ctl(0, "use base");
	assert_holds(ctl(0, "promote kit --cleanup").err, "not sure to take the place", !_i);
	ctl(0, "use --check");
	ctl(0, "use");
	ctl(0, "use base");
	assert_file(".claude/rules/brief.md", _i ? "Be brief.\r\n" : "Theirs.\n");
}

static const struct {
	const char *setup;
	const char *arguments;
	int code;
	const char *message;
} refusals[] = {
	{ ":", "kot", 1, "did you mean" },
	{ "rm " CONFIG, "kit", 1, "no upstream to promote to" },
	{ ":", "kit --to corpus", 2, "needs the corpus's PATH" },
	{ ":", "kit --to elsewhere", 2, "--to takes" },
	{ ":", "kit team", 2, "unexpected argument" },
	{ ":", "kit --to corpus " SOURCE "/sub", 1, "inside the bundle kit" },
	{ "ln -s " SOURCE " alias", "kit --to corpus alias", 1, "inside the bundle kit" },
	{ ":", "kit --to corpus .", 1, "holds the project" },
	{ ":", "kit --to corpus .aiwg/addons", 1, "the project's own bundles" },
	{ ":", "kit --to corpus .git/x", 1, "records of git" },
	{ ":", "kit --to corpus .claude/skills", 1, "deployed to" },
	{ ":", "kit --to corpus './~'", 1, "cannot be kept" },
	{ ": > file", "kit --to corpus file/x", 1, "cannot promote to" },
	{ "mkdir team && ln -s gone team/kit", "kit --to corpus team", 1, "destination exists" },
	{ "mkdir -p ../up/agentic/code/frameworks/kit", "kit", 1, "has the id \"kit\" already" },
	{ "echo { > " SOURCE "/manifest.json", "kit", 1, "manifest.json" },
	{ "ln -s ../../aiwg.config " SOURCE "/note", "kit", 1, "leads out of the bundle" },
	{ "mkfifo " SOURCE "/pipe", "kit", 1, "not a regular file" },
	{ "d=../up/agentic/code/addons/base/rules; mkdir -p $d; printf -- '---\\nsafety-critical: true\\n---\\n' > $d/brief.md",
	  "kit --force", 1, "safety-critical" },
	{ "printf '\\n\\nsee @.aiwg/x' > " SOURCE "/notes.txt", "kit", 1, "notes.txt:3" },
	{ "printf '\\n%65532s@.aiwg/' '' > " SOURCE "/long", "kit", 1, "long:2" },
	{ "for i in a b c d e f g h i j k l; do echo @.aiwg/ > " SOURCE "/$i; done", "kit", 1,
	  "2 more files" },
};

TEST_EACH(a_refusal_changes_nothing, COUNT(refusals))
{
	add_kit(NULL);
	sh("%s", refusals[_i].setup);

	const char *before = everything();

	assert_contains(ctl(refusals[_i].code, "promote %s --cleanup", refusals[_i].arguments).err,
			refusals[_i].message);
	ck_assert_str_eq(everything(), before);
	assert_absent(LOG);
}

TEST(force_lets_a_reference_pass_with_a_warning)
{
	add_kit(NULL);
	add_to_bundle("kit", "rules/see.md", "See @.aiwg/plan.md\n");
	assert_contains(ctl(0, "promote kit --force").err, "warning: refers to @.aiwg/");
	assert_exists(COPY "/rules/see.md");
}

TEST(an_upstream_that_was_only_found_on_path_is_refused)
{
	add_kit(NULL);
	write_file("../up/bin/aiwg", "");
	sh("rm " CONFIG " && chmod +x ../up/bin/aiwg");
	assert_contains(sh_exits(1, "PATH=\"$PWD/../up/bin:$PATH\" bundlectl promote kit").err,
			"only found on PATH");
	assert_absent(COPY);
}

/* Runs a command once, when the last change is being staged or the first is about to be made. */
typedef struct meddler {
	bndl_phase phase;
	const char *command;
} meddler;

static void meddle(void *data, bndl_phase phase, size_t done, size_t total)
{
	meddler *self = data;

	if (phase != self->phase || !self->command ||
	    (phase == BNDL_PHASE_STAGE && done + 1 < total))
		return;
	sh("staged=$(find .aiwg/.local/staging -name brief.md); %s", self->command);
	self->command = NULL;
}

static bndl_status promote_despite(meddler *mischief)
{
	bndl_context *context = test_context();
	bndl_plan *plan = plan_promotion(context, NULL);

	bndl_context_set_progress(context, meddle, mischief);

	bndl_status status = bndl_plan_apply(plan);

	ck_assert_ptr_null(mischief->command);
	bndl_plan_free(plan);
	return status;
}

static const char *const corruptions[] = {
	"printf b | dd of=$staged conv=notrunc",
	"echo 'Be brief.' > $staged",
	"chmod +x $staged",
	"rm $staged",
	"cp $staged $staged.2",
	"mkdir $staged.d",
};

TEST_EACH(a_corrupted_copy_is_rolled_back, COUNT(corruptions))
{
	add_kit(NULL);
	ctl(0, "use");

	const char *before = everything();

	ck_assert_int_eq(promote_despite(&(meddler){ BNDL_PHASE_STAGE, corruptions[_i] }), BNDL_IO);
	ck_assert_str_eq(everything(), before);
	assert_contains(read_file(LOG),
			"promote | promote-failed: kit:extension | hash mismatch on ");
	ctl(0, "promote kit --cleanup");
}

TEST_EACH(an_edit_of_the_source_at_the_last_moment_is_kept, 2)
{
	add_kit(NULL);
	ctl(0, "use");
	sh("ln -s rules/brief.md " SOURCE "/README.md");

	const char *config = read_file(CONFIG);
	meddler editor = { _i ? BNDL_PHASE_COMMIT : BNDL_PHASE_STAGE,
			   "echo edited > " SOURCE "/rules/brief.md" };

	ck_assert_int_eq(promote_despite(&editor), BNDL_STALE);
	assert_file(SOURCE "/README.md", "edited\n");
	assert_exists(SOURCE "/manifest.json");
	assert_absent("../up/agentic/code/addons");
	assert_file(CONFIG, config);
}

static void die_in_time(void *data, bndl_phase phase, size_t done, size_t total)
{
	(void)done;
	(void)total;
	if (phase == BNDL_PHASE_COMMIT && !exists(data))
		_exit(0);
}

/* Before the link is taken, after it, and when the source is gone. */
static const char *const last_gone[] = { SOURCE "/manifest.json", SOURCE "/notes", SOURCE };

TEST_EACH(a_crash_during_the_cleanup_is_undone, COUNT(last_gone))
{
	bndl_context *context = test_context();
	bndl_report *report;
	int status;

	add_kit(NULL);
	sh("ln -s skills/s " SOURCE "/notes");
	ctl(0, "use");

	const char *before = everything();
	pid_t child = fork();

	if (child == 0) {
		bndl_context_set_progress(context, die_in_time, (void *)last_gone[_i]);
		bndl_plan_apply(plan_promotion(context, NULL));
		_exit(1);
	}
	ck_assert(waitpid(child, &status, 0) == child && status == 0);
	assert_exists(COPY "/manifest.json");
	ck_assert_int_eq(bndl_recover(&report, context), BNDL_OK);
	bndl_report_free(report);
	ck_assert_str_eq(everything(), before);
}

TEST(a_file_that_is_added_after_planning_makes_the_plan_stale)
{
	add_kit(NULL);

	bndl_plan *plan = plan_promotion(test_context(), NULL);
	const bndl_promotion *promotion = bndl_plan_promotion(plan);

	ck_assert_uint_eq(bndl_promotion_file_count(promotion), 5);
	ck_assert_str_eq(bndl_promotion_file_path(promotion, 1), "rules/brief.md");
	ck_assert_uint_eq(bndl_promotion_file_size(promotion, 1), 11);
	ck_assert_ptr_null(bndl_promotion_file_hash(promotion, 5));
	add_to_bundle("kit", "late.txt", "");
	ck_assert_int_eq(bndl_plan_apply(plan), BNDL_STALE);
	assert_absent(COPY);
	bndl_plan_free(plan);
}

TEST(a_destination_that_may_not_be_written_leaves_nothing_behind)
{
	add_kit(NULL);
	sh("chmod -R a+rwX . && chmod 555 ../up/agentic/code");

	const char *before = everything();
	bndl_plan *plan = plan_promotion(test_context(), NULL);

	obey_permissions(true);
	ck_assert_int_eq(bndl_plan_apply(plan), BNDL_IO);
	obey_permissions(false);
	bndl_plan_free(plan);
	ck_assert_str_eq(everything(), before);
	assert_contains(read_file(LOG), "promote-failed: kit:extension | copy failed: ");
}

TEST(the_corpus_may_be_on_another_file_system)
{
	const char *corpus =
		sh("printf %%s \"$(mktemp -d /dev/shm/corpus.XXXXXX || echo ~/corpus)\"");

	add_kit(NULL);
	ctl(0, "use");

	const char *before = snapshot(SOURCE, NULL);
	outcome promoted = run(
		"bundlectl promote kit --to corpus %s --cleanup && bundlectl use --check", corpus);
	const char *names = run("ls -A %s", corpus).out;
	const char *after = promoted.code ? "" : snapshot(text("%s/kit", corpus), NULL);

	sh("rm -rf %s", corpus);
	ck_assert_msg(promoted.code == 0, "%s", promoted.err);
	assert_contains(promoted.err, "absolute path");
	ck_assert_str_eq(names, "kit\n");
	ck_assert_str_eq(after, before);
}

TEST_EACH(a_readme_that_only_explains_local_references_is_promoted, 14)
{
	/* From 1 on, the mention lies across the end of the first chunk that is read. */
	const char *readme =
		text("%*sLink with `@.aiwg/...` here.\n", _i ? 65536 - 10 - _i : 0, "");

	add_bundle("tidy", NULL);
	add_to_bundle("tidy", "README.md", text("%sSee @.aiwg/notes.md\n", readme));
	assert_contains(ctl(1, "promote tidy --to corpus ../team").err,
			"README.md:2: error: refers to");
	add_to_bundle("tidy", "README.md", readme);
	ctl(0, "promote tidy --to corpus ../team");
	assert_exists("../team/tidy/README.md");
}
