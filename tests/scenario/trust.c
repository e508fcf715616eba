/* Paths that arrive with a project, and the grants that let them leave it. */
#include "support/projects.h"
#include "support/sources.h"

#include <stdlib.h>
#include <string.h>

/* Every file outside the project holds this, and no file's name does. */
#define SECRET "S3CRET"
#define CANARY "../canary"

#define SETTING(json) "echo '" json "' >>../settings"
#define SEARCHING(path) SETTING("\"projectLocal\": {\"searchPaths\": [\"" path "\"]}")
#define CORPUS(path) SETTING("\"bundlelife\": {\"corpora\": [\"" path "\"]}")
#define ADDED(path) SETTING("\"bundlelife\": {\"sources\": {\"team\": {\"folder\": \"" path "\"}}}")
#define UPSTREAM(path) SETTING("\"bundlelife\": {\"upstream\": \"" path "\"}")
/* A link into the canary, from anywhere in the project. */
#define LINK(target, name)                                                                         \
	"mkdir -p \"$(dirname " name ")\" && ln -s \"$(dirname \"$(pwd -P)\")/canary/" target      \
	"\" " name
#define RECEIPT(id) "mkdir -p .aiwg/receipts && cp ../receipts/" id ".json .aiwg/receipts"
#define AIR(members) "echo '{\"name\": \"menu\", " members "}' >air.json"
#define HAS_SECRET(path) "grep -q " SECRET " " path
#define THEN " && "

#define QUICKREF ".claude/skills/*quickref*/SKILL.md"
#define LOCAL_RULE ".claude/rules/private.md"
#define TEAM_RULE ".claude/rules/team.md"
#define STOCK_RULE ".claude/rules/stock.md"
#define SKILL ".claude/skills/dish/SKILL.md"
#define CATALOG_USE "catalog use --skill dish"

/* Two routes that use the same setting or file cannot be in one project. */
typedef enum slot { SEARCH, SHARED, ROOT, CONFIG, NAMING, CATALOG, LOG, OUTPUT, SLOTS } slot;

/* Each way in which a path can come from a project's files. */
static const struct route {
	slot slot;
	const char *setup;
	const char *command; /* one that needs the path */
	const char *proof;   /* that the command has used it */
} routes[] = {
	{ SEARCH, SEARCHING(CANARY "/root"), "use", HAS_SECRET(LOCAL_RULE) },
	{ SEARCH, SEARCHING("~/../canary/root"), "use", HAS_SECRET(LOCAL_RULE) },
	{ SEARCH, SEARCHING("'\"$(realpath " CANARY ")\"'/root"), "use", HAS_SECRET(LOCAL_RULE) },
	{ SEARCH, SETTING("\"project_local\": {\"search_paths\": [\"" CANARY "/root\"]}"), "use",
	  HAS_SECRET(LOCAL_RULE) },
	{ SEARCH, SEARCHING("vendor") THEN LINK("root", "vendor"), "use", HAS_SECRET(LOCAL_RULE) },
	{ SEARCH, SEARCHING("vendor") THEN LINK("root/addons", "vendor/addons"), "use",
	  HAS_SECRET(LOCAL_RULE) },
	{ SEARCH, LINK("root/addons", ".aiwg/addons"), "use", HAS_SECRET(LOCAL_RULE) },

	{ SHARED, CORPUS(CANARY "/corpus") THEN RECEIPT("team"), "use", HAS_SECRET(TEAM_RULE) },
	{ SHARED, CORPUS("c") THEN LINK("corpus", "c") THEN RECEIPT("team"), "use",
	  HAS_SECRET(TEAM_RULE) },
	{ SHARED, CORPUS("c") THEN LINK("corpus/team", "c/team") THEN RECEIPT("team"), "use",
	  HAS_SECRET(TEAM_RULE) },
	{ SHARED, ADDED(CANARY "/corpus/team"), "use", HAS_SECRET(TEAM_RULE) },
	{ SHARED, ADDED("t") THEN LINK("corpus/team", "t"), "use", HAS_SECRET(TEAM_RULE) },
	{ SHARED, UPSTREAM(CANARY "/aiwg"), "use stock", HAS_SECRET(STOCK_RULE) },
	{ SHARED, UPSTREAM("u") THEN LINK("aiwg", "u"), "use stock", HAS_SECRET(STOCK_RULE) },
	{ SHARED, UPSTREAM("u") THEN LINK("aiwg/agentic", "u/agentic"), "use stock",
	  HAS_SECRET(STOCK_RULE) },
	{ SHARED, UPSTREAM("u") THEN LINK("aiwg/agentic/code/addons", "u/agentic/code/addons"),
	  "use stock", HAS_SECRET(STOCK_RULE) },
	{ SHARED,
	  UPSTREAM("u") THEN LINK("aiwg/agentic/code/addons/stock", "u/agentic/code/addons/stock"),
	  "use stock", HAS_SECRET(STOCK_RULE) },
	{ SHARED, UPSTREAM("u") THEN LINK("new", "u/agentic/code/addons"), "promote tidy",
	  "test -f " CANARY "/new/tidy/manifest.json" },

	{ ROOT, "echo " CANARY "/root >.aiwg-location", "use",
	  HAS_SECRET(LOCAL_RULE) THEN "cmp .aiwg/aiwg.config " CANARY "/root/aiwg.config" },
	{ ROOT, "echo notes >.aiwg-location" THEN LINK("root", "notes"), "use",
	  HAS_SECRET(LOCAL_RULE) },
	{ ROOT, LINK("location", ".aiwg-location"), "new-bundle fresh",
	  "test -d " SECRET "/extensions/fresh" },
	{ ROOT, "echo " CANARY "/new >.aiwg-location", "new-bundle fresh",
	  "test -d " CANARY "/new/extensions/fresh" },
	{ ROOT, "echo notes >.aiwg-location" THEN LINK("new", "notes"), "new-bundle fresh",
	  "test -d " CANARY "/new/extensions/fresh" },
	{ ROOT, LINK("new", ".aiwg/plugins"), "new-bundle fresh --type plugin",
	  "test -d " CANARY "/new/fresh" },
	{ ROOT, "rm -r .aiwg" THEN LINK("root", ".aiwg"), "use", HAS_SECRET(LOCAL_RULE) },
	{ CONFIG, LINK("root/aiwg.config", ".aiwg/aiwg.config"), "config get note",
	  "bundlectl config get note | " HAS_SECRET("") },

	{ NAMING, LINK("package.json", "package.json"), "use", HAS_SECRET(QUICKREF) },
	{ NAMING, LINK("quickref.json", ".aiwg/quickref.json"), "use", HAS_SECRET(QUICKREF) },
	{ NAMING, LINK("quickref.config.json", ".aiwg/quickref.config.json"), "use",
	  HAS_SECRET(QUICKREF) },
	{ LOG, LINK("root/activity.log", ".aiwg/activity.log"), "activity-log",
	  "bundlectl activity-log | " HAS_SECRET("") },

	{ CATALOG, AIR("\"catalogs\": [\"" CANARY "/air\"]"), CATALOG_USE, HAS_SECRET(SKILL) },
	{ CATALOG, AIR("\"skills\": [\"" CANARY "/air/skills.json\"]"), "catalog resolve",
	  "bundlectl catalog resolve | " HAS_SECRET("") },
	{ CATALOG, AIR("\"catalogs\": [\"menu\"]") THEN LINK("air", "menu"), CATALOG_USE,
	  HAS_SECRET(SKILL) },
	{ CATALOG,
	  AIR("\"skills\": [\"skills.json\"]") THEN
	  "echo '{\"dish\": {\"description\": \"d\", \"path\": \"" CANARY
	  "/air/dish\"}}' >skills.json",
	  CATALOG_USE, HAS_SECRET(SKILL) },
	{ CATALOG, LINK("air/air.json", "air.json"), "catalog validate",
	  "bundlectl catalog validate" },
	{ CATALOG, LINK("air", "menu"), CATALOG_USE " --config menu/air.json", HAS_SECRET(SKILL) },
	{ CATALOG, "ln -s ../canary/air ~/.air" THEN RECEIPT("menu"), "use", HAS_SECRET(SKILL) },
};

/* These are never followed, whatever is allowed: a receipt and the registry name only folders in
 * the project, and a bundle is a real folder whose links stay in it. */
static const struct route dead_ends[] = {
	{ SEARCH, RECEIPT("private") " && rewrite 's|vendor/private|" CANARY
				     "/root/addons/private|' .aiwg/receipts/private.json" },
	{ SEARCH, RECEIPT("private") THEN LINK("root/addons/private", "vendor/private") },
	{ SEARCH, SETTING("\"installed\": {\"private\": {\"source\": \"project-local\","
			  " \"localPath\": \"" CANARY "/root/addons/private/\"}}") },
	{ SEARCH, LINK("root/addons/private", ".aiwg/addons/private") },
	{ SEARCH,
	  LINK("root/addons/private/rules/private.md", ".aiwg/extensions/tidy/rules/x.md") },
	{ LOG, LINK("root/activity.log", ".aiwg/.gitattributes") },
	{ LOG, LINK("root", ".aiwg/generated") },
	{ LOG, LINK("root", ".aiwg/.local") },
};

/* The planner refuses these, and tests/scenario/destinations.c has more. */
static const struct route outputs[] = {
	{ OUTPUT, LINK("root/addons/private", ".claude") },
	{ OUTPUT, LINK("root/addons/private/rules/private.md", RULE) },
	{ OUTPUT, LINK("root/addons/private/rules/private.md", "AGENTS.md") },
	{ OUTPUT, LINK("air", ".aiwg/receipts") },
};

/* A catalog command that names no air.json would be the user's own request for ~/.air. */
static const char *const commands[] = {
	"use",
	"use --force --provider claude,codex",
	"use stock",
	"use --check",
	"diff --provider claude,codex",
	"doctor",
	"list --all",
	"validate",
	"show rule private",
	"show rule team",
	"search about",
	"capabilities",
	"activity-log",
	"config get note",
	"config add providers codex",
	"new-bundle fresh",
	"quickref generate",
	"quickref deploy",
	"plugin build private --out dist",
	"catalog resolve --config air.json",
	"catalog validate --config air.json",
	"catalog use --skill dish --config air.json",
	"disable team/rule/team",
	"enable team",
	"promote tidy --cleanup",
	"remove --all --force",
};

static void add_secret_bundle(const char *folder, const char *id)
{
	const char *path = text(CANARY "/%s/%s", folder, id);

	write_manifest(path, id, "addon", "'addonConfig': {}");
	write_file(text("%s/rules/%s.md", path, id), "All about " SECRET "\n");
}

/* The receipts in ../receipts are real ones, from a project that was allowed all of the canary. */
static void build_canary(void)
{
	add_secret_bundle("root/addons", "private");
	add_secret_bundle("corpus", "team");
	add_secret_bundle("aiwg/agentic/code/addons", "stock");
	write_file(CANARY "/root/aiwg.config", requoted("{'note': '" SECRET "'}\n"));
	write_file(CANARY "/root/activity.log", "## [2026-01-01 00:00] query | " SECRET "\n");
	write_file(CANARY "/location", SECRET "\n");
	write_file(CANARY "/package.json", requoted("{'name': 'a', 'description': '" SECRET "'}"));
	write_file(CANARY "/quickref.config.json",
		   requoted("{'version': '1', 'precedence': '" SECRET "'}"));
	write_file(
		CANARY "/quickref.json",
		requoted(
			"{'version': '1', 'project': {'id': 'a', 'name': 'A', 'description': '" SECRET
			"'}, 'precedence': 'p', 'entries': [{'title': 't', 'summary': 's',"
			" 'discover': ['d'], 'show': []}]}"));
	write_file(CANARY "/air/air.json",
		   requoted("{'name': 'menu', 'description': '" SECRET "', 'catalogs': ['.']}"));
	write_file(CANARY "/air/skills.json",
		   requoted("{'dish': {'description': '" SECRET "', 'path': 'dish'}}"));
	write_file(CANARY "/air/dish/SKILL.md",
		   "---\nname: dish\ndescription: d\n---\n" SECRET "\n");
	sh("mkdir -p ../first/vendor && cd ../first && cp -R " CANARY
	   "/root/addons/private vendor &&"
	   "export XDG_STATE_HOME=$PWD-state && bundlectl config add bundlelife.corpora " CANARY
	   "/corpus && bundlectl use team vendor/private && bundlectl " CATALOG_USE
	   " --config " CANARY "/air/air.json && mv .aiwg/receipts .. && rewrite s/" SECRET
	   "/-/ ../receipts/*");
	add_tidy("rule\n");
}

/* Joins the settings that the routes have asked for. */
static void write_settings(void)
{
	sh("test ! -f ../settings || test -L .aiwg || test -L .aiwg/aiwg.config ||"
	   "echo \"{$(paste -s -d , ../settings)}\" >.aiwg/aiwg.config");
}

static void lay(const struct route *route)
{
	build_canary();
	sh("%s", route->setup);
	write_settings();
}

/* One shell runs them all, which keeps the tests quick. */
static void assert_canary_is_safe_from(const char *script)
{
	const char *before = snapshot(CANARY, NULL);
	const char *output = sh("try() { bundlectl \"$@\" 2>&1 || test $? = 1; }\n%s", script);

	assert_lacks(output, SECRET);
	ck_assert_str_eq(snapshot(CANARY, NULL), before);
	sh_exits(1, "grep -rl " SECRET " .");
	assert_absent(SECRET);
}

static void assert_canary_is_safe(void)
{
	const char *script = "";

	for (size_t i = 0; i < COUNT(commands); i++)
		script = text("%stry %s\n", script, commands[i]);
	assert_canary_is_safe_from(script);
}

/* Runs the command that the hint of a refusal gives, as a user would. */
static void follow_hint(const char *err)
{
	const char *command = strstr(err, "run: bundlectl ");

	ck_assert_msg(command, "no allow command in: %s", err);
	command += strlen("run: ");
	sh("%.*s", (int)strcspn(command, "\n"), command);
}

TEST_EACH(a_route_is_refused_until_it_is_allowed, COUNT(routes))
{
	const struct route *route = &routes[_i];

	lay(route);

	const char *before = snapshot(CANARY, NULL);

	follow_hint(ctl(1, "%s", route->command).err);
	ck_assert_str_eq(snapshot(CANARY, NULL), before);
	ctl(0, "allow " CANARY);
	ctl(0, "%s", route->command);
	sh("%s", route->proof);
}

TEST_EACH(no_command_follows_a_route_without_a_grant, COUNT(routes))
{
	lay(&routes[_i]);
	assert_canary_is_safe();
}

TEST_EACH(no_command_writes_or_shows_an_output_outside, COUNT(outputs))
{
	lay(&outputs[_i]);
	assert_canary_is_safe();
}

TEST(an_output_goes_through_a_link_that_is_granted)
{
	add_tidy("rule\n");
	sh("mkdir ../outside && ln -s ../outside .claude");
	follow_hint(ctl(1, "use").err);
	ctl(0, "use");
	assert_file("../outside/rules/short.md", "rule\n");
}

TEST_EACH(no_command_follows_a_dead_end, COUNT(dead_ends))
{
	lay(&dead_ends[_i]);
	assert_canary_is_safe();
}

TEST_EACH(no_mix_of_routes_and_commands_reaches_the_canary, 24)
{
	uint64_t seed = (uint64_t)_i + 1;
	bool is_taken[SLOTS] = { false };
	const char *script = "";

	build_canary();
	for (int i = 0; i < 3; i++) {
		size_t pick = random_below(&seed, COUNT(routes) + COUNT(dead_ends));
		const struct route *route =
			pick < COUNT(routes) ? &routes[pick] : &dead_ends[pick - COUNT(routes)];

		/* Once .aiwg is a link, the next route would be laid in the canary. */
		if (!is_taken[route->slot])
			sh("test -L .aiwg || { %s; }", route->setup);
		is_taken[route->slot] = true;
	}
	write_settings();
	for (int i = 0; i < 20; i++)
		script =
			text("%stry %s%s\n", script, commands[random_below(&seed, COUNT(commands))],
			     random_below(&seed, 2) ? " --json" : "");
	assert_canary_is_safe_from(script);
}

static const char *const checks[] = { "use --check", "use --dry-run", "doctor", "list",
				      "validate" };

TEST_EACH(a_check_fails_for_want_of_a_grant, COUNT(checks))
{
	lay(&routes[0]);
	sh("bundlectl allow " CANARY "/root && bundlectl use && bundlectl %s", checks[_i]);
	ctl(0, "allow --revoke " CANARY "/root");

	outcome refusal = ctl(1, "%s", checks[_i]);

	assert_contains(text("%s%s", refusal.out, refusal.err), "bundlectl allow ");
	assert_exists(LOCAL_RULE);
}

/* With .aiwg or aiwg.config outside, the receipts and the settings themselves are out of reach. */
TEST_EACH(allow_config_and_remove_need_no_grant, COUNT(routes))
{
	lay(&routes[_i]);
	ctl(0, "allow " CANARY);
	run("bundlectl use; bundlectl %s", routes[_i].command);
	ctl(0, "allow --revoke");
	ck_assert_str_eq(ctl(0, "allow").out, "");

	const char *before = snapshot(CANARY, NULL);
	int code = run("test ! -L .aiwg").code;

	ctl(code || routes[_i].slot == CONFIG, "config add providers codex");
	ctl(code, "remove --all");
	ck_assert_str_eq(snapshot(CANARY, NULL), before);
	if (!code)
		sh_exits(1, "mkdir -p .claude && grep -r " SECRET " .claude");
}

TEST(a_link_in_an_allowed_folder_needs_a_grant_of_its_own)
{
	build_canary();
	sh("mkdir ../team && ln -s ../canary/corpus/team ../team/team");
	ctl(0, "config add bundlelife.corpora ../team");

	const char *err = ctl(1, "use team").err;

	assert_contains(err, "/canary/corpus/team\n");
	follow_hint(err);
	ctl(0, "use team");
}

TEST(the_hint_is_a_command_that_works_from_anywhere)
{
	sh("mkdir -p \"../it's \\$(here)/addons\" && mkdir .aiwg &&"
	   "ln -s \"../../it's \\$(here)/addons\" .aiwg/addons");

	const char *err = sh_exits(1, "cd .. && bundlectl -C project list").err;

	follow_hint(err);
	assert_contains(err, " -C /");
	assert_contains(ctl(0, "allow").out, "/it's $(here)/addons\n");
	ctl(0, "list");
}

TEST(a_folder_in_a_flag_or_variable_is_allowed_for_that_run)
{
	build_canary();
	sh("AIWG_PROJECT_LOCAL_PATHS=" CANARY "/root bundlectl list | grep -q private");
	sh("AIWG_ARTIFACTS_PATH=" CANARY "/root bundlectl list | grep -q private");
	sh("AIWG_ROOT=" CANARY "/aiwg bundlectl show rule stock");
	ctl(0, "show rule stock --upstream " CANARY "/aiwg");
	sh(LINK("root", "vendor"));
	sh_exits(1, "AIWG_PROJECT_LOCAL_PATHS=vendor bundlectl list");
	sh("AIWG_PROJECT_LOCAL_PATHS=vendor bundlectl list --allow-root " CANARY);
	ck_assert_str_eq(ctl(0, "allow").out, "");
}

static const char *const granting[] = {
	"config set bundlelife.upstream ../team",
	"config set projectLocal.searchPaths vendor,../team",
	"config add bundlelife.corpora ../team",
	"promote tidy --to corpus ../team",
};

TEST_EACH(a_folder_in_a_setting_is_granted, COUNT(granting))
{
	add_tidy("rule\n");
	sh("mkdir ../team");
	assert_contains(ctl(0, "%s --dry-run", granting[_i]).out, "/state/bundlelife/grants/");
	assert_absent("../home/.local");
	ctl(0, "%s", granting[_i]);
	ck_assert_str_eq(ctl(0, "allow").out, sh("realpath ../team"));
	ctl(0, "use");
}

TEST(a_grant_is_for_one_project_and_one_folder)
{
	lay(&routes[0]);
	ctl(0, "allow " CANARY "/ro " CANARY "/root/addons/private");
	ctl(1, "list");
	ctl(0, "allow " CANARY "/root");
	sh("cp -R . ../clone");
	ctl(1, "-C ../clone list");
	sh("mv " CANARY "/root ../moved && ln -s ../moved " CANARY "/root");
	ctl(1, "list");
	ctl(0, "allow --revoke " CANARY "/root");
	assert_contains(ctl(1, "allow --revoke " CANARY).err, "no grant");
}

TEST(a_clone_cannot_bring_a_grant)
{
	lay(&routes[0]);
	sh("export XDG_STATE_HOME=$PWD/../state && bundlectl allow " CANARY " && bundlectl list");
	sh("mv ../state . && ln -s project/state ../state");
	sh_exits(1, "XDG_STATE_HOME=$PWD/state bundlectl list");
	sh_exits(1, "XDG_STATE_HOME=$PWD/../state bundlectl list");
	sh_exits(1, "XDG_STATE_HOME=state bundlectl list");
	assert_contains(sh_exits(1, "XDG_STATE_HOME=$PWD/state bundlectl allow ..").err,
			"lies inside the project");
}

TEST(no_output_is_written_among_the_grants)
{
	add_tidy("rule\n");
	ctl(0, "allow ~");
	sh("mkdir .claude && ln -s ~/.local/state/bundlelife/grants .claude/rules");
	ctl(1, "use --force");
	assert_absent(RULE);
}

TEST(allow_is_a_plan)
{
	const char *preview = ctl(0, "allow ../a --dry-run --json").out;

	ck_assert_int_eq(json_count(preview, "allowed"), 1);
	ctl(1, "allow ../b --expect %s", json_at(preview, "digest"));
	assert_absent("../home/.local");
	ctl(0, "allow ../a --expect %s", json_at(preview, "digest"));
	ck_assert_str_eq(json_at(ctl(0, "allow --json").out, "allowed"),
			 json_at(preview, "allowed"));
	ck_assert_str_eq(ctl(0, "allow ../a inside").out, "Nothing to change.\n");
	ck_assert_str_eq(snapshot(".", NULL), "");
}

static int cancel(void *data)
{
	(void)data;
	return 1;
}

TEST(a_plan_with_grants_heeds_a_later_callback_and_a_revocation)
{
	bndl_plan *plan;

	lay(&routes[0]);
	ctl(0, "allow " CANARY);
	ck_assert_int_eq(bndl_plan_use(&plan, test_context(), NULL), BNDL_OK);
	bndl_context_set_cancel(test_context(), cancel, NULL);
	ck_assert_int_eq(bndl_plan_apply(plan), BNDL_CANCELLED);
	bndl_plan_free(plan);
	bndl_context_set_cancel(test_context(), NULL, NULL);

	ck_assert_int_eq(bndl_plan_use(&plan, test_context(), NULL), BNDL_OK);
	ctl(0, "allow --revoke");
	ck_assert_int_eq(bndl_plan_apply(plan), BNDL_STALE);
	bndl_plan_free(plan);
	assert_absent(LOCAL_RULE);
}

TEST(a_terminal_is_asked)
{
	lay(&routes[0]);
	sh_exits(1, "echo n | on-terminal 'bundlectl use'");
	assert_absent(LOCAL_RULE);
	assert_contains(sh("echo y | on-terminal 'bundlectl use'"), "[y/N]");
	assert_exists(LOCAL_RULE);
	ctl(0, "use --check");
}

TEST(every_write_to_a_relocated_root_is_listed)
{
	static const char *const written[] = { "aiwg.config", "activity.log", ".gitattributes" };

	build_canary();
	sh("echo " CANARY "/root >.aiwg-location && bundlectl allow " CANARY "/root");

	const char *records = json_at(ctl(0, "use --dry-run --json").out, "records");
	const char *out = ctl(0, "use").out;

	for (size_t i = 0; i < COUNT(written); i++) {
		assert_contains(records, text("/canary/root/%s\"", written[i]));
		assert_contains(out, text("/canary/root/%s  (outside the project)", written[i]));
	}
	sh("rm " CANARY "/root/activity.log");
	assert_lacks(ctl(0, "use").out, "outside");
	assert_absent(CANARY "/root/activity.log");
}

static const struct {
	const char *folder;
	const char *typed;
	const char *setting;
} corpora[] = {
	{ ".", "../team", "../team" },
	{ "deep/down", "../../../team/", "../team" },
	{ ".", "'~/team'", "~/team" },
	{ "deep", "team", "deep/team" },
};

TEST_EACH(a_corpus_is_recorded_as_typed, COUNT(corpora))
{
	deploy_tidy("rule\n");
	sh("mkdir -p %s && cd %s && bundlectl promote tidy --cleanup --to corpus %s",
	   corpora[_i].folder, corpora[_i].folder, corpora[_i].typed);
	ck_assert_str_eq(config_at("bundlelife.corpora.0"), corpora[_i].setting);
	ctl(0, "show rule short");
}

static const char *const writers[] = { "plugin build tidy --out dist",
				       "plugin build tidy --out dist/new",
				       "promote tidy --to corpus dist" };

TEST_EACH(naming_a_link_does_not_allow_writing_through_it, COUNT(writers))
{
	deploy_tidy("rule\n");
	sh("mkdir ../elsewhere && ln -s ../elsewhere dist");
	assert_contains(ctl(1, "%s", writers[_i]).err, "bundlectl allow");
	ck_assert_str_eq(sh("ls -A ../elsewhere"), "");
	ctl(0, "allow ../elsewhere");
	ctl(0, "%s", writers[_i]);
	ck_assert_str_ne(sh("ls -A ../elsewhere"), "");
}

static void grant_elsewhere(void *data, bndl_phase phase, size_t done, size_t total)
{
	(void)data;
	(void)total;
	if (phase == BNDL_PHASE_COMMIT && !done)
		ctl(0, "-C ../other allow ../saw");
}

TEST(another_project_may_make_the_folder_of_grants_meanwhile)
{
	const bndl_add_options options = { sizeof(options), "../saw" };
	bndl_plan *plan;

	write_file("../saw/SKILL.md", "---\nname: saw\ndescription: d\n---\nCut.\n");
	sh("mkdir ../other");
	bndl_context_set_progress(test_context(), grant_elsewhere, NULL);
	ck_assert_int_eq(bndl_plan_add(&plan, test_context(), &options), BNDL_OK);
	ck_assert_int_eq(bndl_plan_apply(plan), BNDL_OK);
	bndl_plan_free(plan);
	assert_contains(ctl(0, "allow").out, "/saw");
	assert_contains(ctl(0, "-C ../other allow").out, "/saw");
}

TEST(a_file_in_the_way_of_the_folder_of_grants_is_named)
{
	sh("mkdir ../saw && touch ../state");
	assert_contains(sh_exits(1, "XDG_STATE_HOME=$PWD/../state bundlectl allow ../saw").err,
			"/state: error: cannot change");
}

TEST(a_teammate_without_the_corpus_keeps_its_files)
{
	deploy_tidy("rule\n");
	sh("bundlectl promote tidy --cleanup --to corpus ../team && bundlectl use");
	commit_all();
	sh("git clone -q . ../far/clone");
	assert_contains(ctl(0, "-C ../far/clone use").err, "what was deployed from it stays");
	assert_file("../far/clone/" RULE, "rule\n");
	ck_assert_str_eq(sh("git -C ../far/clone status --short"), "");
}
