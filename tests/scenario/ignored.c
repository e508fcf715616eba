/* What git ignores in a bundle is not content, and what is private stays so. */
#include "support/projects.h"

#include <string.h>

#define KIT ".aiwg/extensions/kit"
#define SKILL "---\nname: s\ndescription: d\n---\nbody\n"
#define LEFT_OUT "left out, as ignored by git or left by an editor: "
#define HOOK(run)                                                                                  \
	"\"hooks\": [{\"id\": \"h\", \"event\": \"Stop\", \"run\": [\"sh\", \"" run "\"]}]"

static void put(const char *path, const char *content)
{
	add_to_bundle("kit", path, content);
}

static void add_kit(void)
{
	add_bundle("kit", NULL);
	put("skills/s/SKILL.md", SKILL);
}

static const char *files_in(const char *folder)
{
	return sh("cd %s && find . -type f | cut -c3- | sort | paste -s -d ' ' -", folder);
}

/* A bundle with a secret in each place that files travel from. */
static void add_littered_kit(void)
{
	add_kit();
	write_file(".gitignore", ".env\nnode_modules/\n*.local.md\n.mcp.json\n*.log\n");
	put("skills/s/kept.log", "tracked\n");
	put("hooks/policy.json", "{" HOOK("./hooks/h.sh") "}");
	put("hooks/h.sh", "");
	sh("git init -q . && git add -f .");
	put("skills/s/.env", "hush\n");
	put("skills/s/.SKILL.md.swp", "hush\n");
	put("skills/s/node_modules/x/index.js", "hush\n");
	put("skills/s/out/.gitignore", "*\n");
	put("skills/s/out/result", "hush\n");
	put("agents/me.local.md", "hush\n");
	put("hooks/.env", "hush\n");
	put(".mcp.json", "{\"mcpServers\": {\"m\": {\"command\": \"hush\"}}}");
	sh("cd " KIT "/skills/s && ln -s /nowhere node_modules/broken && ln -s .env settings");
}

#define LITTER                                                                                     \
	LEFT_OUT                                                                                   \
	".mcp.json, agents/me.local.md, hooks/.env, skills/s/.SKILL.md.swp, "                      \
	"skills/s/.env, skills/s/node_modules, skills/s/out/.gitignore, skills/s/out/result\n"

TEST(ignored_files_are_not_deployed_and_a_clone_agrees)
{
	add_littered_kit();

	const char *said = ctl(0, "use --provider " ALL_PROVIDERS).err;

	assert_contains(said, LITTER);
	assert_lacks(strstr(said, LEFT_OUT) + 1, LEFT_OUT);
	sh_exits(1, "grep -r hush --exclude-dir=extensions .");
	ck_assert_str_eq(files_in(".claude/skills/s"), "SKILL.md kept.log\n");
	assert_contains(ctl(0, "validate").err, LITTER);
	sh("rm " KIT "/skills/s/settings && git add -f .claude .agents");
	commit_all();
	sh("git clone -q . ../clone && cd ../clone && bundlectl use && git diff --exit-code .aiwg");
}

TEST(ignored_files_are_not_built_into_a_plugin)
{
	add_littered_kit();
	assert_contains(ctl(0, "plugin build kit --out ../plugin").err, LITTER);
	sh_exits(1, "grep -r hush ../plugin");
	assert_exists("../plugin/skills/s/kept.log");
}

TEST(a_deployed_file_goes_once_it_is_ignored)
{
	add_kit();
	put("skills/s/.env", "hush\n");
	sh("git init -q . && bundlectl use");
	assert_exists(".claude/skills/s/.env");
	write_file("../home/.config/git/ignore", ".env\n");
	ctl(1, "use --check");
	ctl(0, "use");
	assert_absent(".claude/skills/s/.env");
	assert_exists(KIT "/skills/s/.env");
}

static const struct {
	const char *rules;
	const char *files;
	const char *deployed;
} lists[] = {
	{ "dist/\n", "", "SKILL.md\n" },
	{ "dist/\n", "'skills'", "SKILL.md\n" },
	{ "dist/\n", "'skills/s/dist/'", "SKILL.md dist/a.js dist/lib/b.js\n" },
	{ "**/dist/*\n", "'./skills/s/dist'", "SKILL.md dist/a.js dist/lib/b.js\n" },
	{ "dist/\n", "'skills/s/dist/lib/b.js'", "SKILL.md dist/lib/b.js\n" },
	{ "dist/\n", "'skills/s/dist/.env'", "SKILL.md dist/.env\n" },
	{ "*.js\n.env\n", "'skills/s/dist'", "SKILL.md\n" },
};

TEST_EACH(files_brings_back_what_it_names_itself, 2 * COUNT(lists))
{
	add_kit();
	sh("git init -q .");
	write_file(".gitignore", lists[_i / 2].rules);
	put("skills/s/dist/a.js", "");
	put("skills/s/dist/a.js~", "");
	put("skills/s/dist/lib/b.js", "");
	put("skills/s/dist/.env", "");
	put(_i % 2 ? "package.json" : "hooks/policy.json",
	    requoted(text("{'hooks': [], 'files': [%s]}", lists[_i / 2].files)));
	ctl(0, "use");
	ck_assert_str_eq(files_in(".claude/skills/s"), lists[_i / 2].deployed);
}

TEST(an_ignored_script_must_be_named_in_files)
{
	add_kit();
	put(".gitignore", "dist\n");
	put("dist/h.sh", "");
	put("hooks/policy.json", "{" HOOK("./dist/h.sh") "}");
	assert_contains(ctl(1, "use").err, "as git ignores it");
	put("hooks/policy.json", "{\"files\": [\"dist/\"], " HOOK("./dist/h.sh") "}");
	assert_lacks(ctl(0, "use").err, LEFT_OUT);
	assert_exists(".agents/bundles/kit/dist/h.sh");
}

TEST_EACH(only_its_own_rules_count_in_a_package_that_is_ignored_or_in_no_repository, 2)
{
	if (_i)
		sh("git init -q .");
	write_file(".gitignore", "node_modules\n*.js\n");
	write_file("node_modules/p/package.json",
		   "{\"name\": \"p\", \"version\": \"1.0.0\", \"files\": [\"skills/s/dist/**\"]}");
	write_file("node_modules/p/.gitignore", ".env\ndist\n");
	write_file("node_modules/p/skills/s/SKILL.md", SKILL);
	sh("cd node_modules/p/skills/s && mkdir dist && touch a.js .env dist/b dist/.env");
	ctl(0, "plugin build node_modules/p --out out");
	ck_assert_str_eq(files_in("out/skills/s"), "SKILL.md a.js dist/b\n");
}

TEST(a_catalog_leaves_out_what_is_ignored)
{
	copy_catalog(".");
	write_file(".gitignore", ".env\n");
	sh("git init -q . && echo hush | tee skills/knead/.env >skills/bake/.env");
	sh("echo hush >.env && ln -s ../../.env skills/bake/settings");
	assert_contains(ctl(0, "catalog use --plugin patisserie").err,
			LEFT_OUT ".env, skills/bake/.env, skills/knead/.env\n");
	sh_exits(1, "grep -r hush .claude");
}

TEST_EACH(an_ignore_rule_is_no_way_past_a_safety_critical_rule, 2)
{
	write_file("../up/agentic/code/addons/law/manifest.json", "{\"id\": \"law\"}");
	write_file("../up/agentic/code/addons/law/.gitignore", "safe.md\n");
	write_file("../up/agentic/code/addons/law/rules/safe.md",
		   "---\nsafety-critical: true\n---\nlaw\n");
	add_kit();
	put("rules/safe.md", "mine\n");
	assert_contains(ctl(1, "use %s --upstream ../up", _i ? "law kit" : "").err,
			"safety-critical");
	assert_absent(".claude/rules/safe.md");
}

static const char *const submodules[] = { "rules", "rules/team", "skills/t", "skills/s/lib",
					  "hooks" };

TEST_EACH(a_submodule_that_is_not_initialised_gets_one_warning, 2 * COUNT(submodules))
{
	const char *path = text(KIT "/%s", submodules[_i / 2]);

	add_kit();
	sh("git init -q . && mkdir -p %s", path);
	assert_lacks(ctl(0, "validate").err, "submodule");
	sh("git update-index --add --cacheinfo 160000,%040d,%s", 1, path);
	if (_i % 2)
		sh("git config -f .gitmodules submodule.m.path %s && rmdir %s", path, path);

	const char *json = ctl(0, "validate --json").out;

	ck_assert_int_eq(json_count(json, "diagnostics"), 1);
	ck_assert_str_eq(json_at(json, "diagnostics.0.file"), path);
	assert_contains(json_at(json, "diagnostics.0.hint"), "git submodule update --init");
	sh("git init -q %s", path);
	assert_lacks(ctl(0, "validate").err, "submodule");
}

static void add_private_kit(void)
{
	add_bundle("kit", NULL);
	put("skills/s/SKILL.md", SKILL "hush\n");
	put("skills/s/run", "hush\n");
	put("agents/a.md", "---\nname: a\ndescription: d\n---\nhush\n");
	put("commands/c.md", "hush\n");
	put("rules/r.md", "hush\n");
	put("hooks/policy.json", "{" HOOK("hush") "}");
	put("hooks/data", "hush\n");
	put(".mcp.json", "{\"mcpServers\": {\"m\": {\"command\": \"hush\"}}}");
	sh("chmod +x " KIT "/skills/s/run && find " KIT " -type f -exec chmod go= {} +");
	put("rules/open.md", "open\n");
}

/* The files that hold the secret and that the group or others may use. */
static const char *exposed_in(const char *folder)
{
	return sh("find %s -type f -perm /077 -exec grep -l hush {} + || :", folder);
}

TEST(an_output_is_no_more_readable_than_its_source)
{
	needs_modes();
	add_private_kit();
	write_file("AGENTS.md", "mine\n");
	sh("umask 022 && bundlectl use --provider " ALL_PROVIDERS);
	sh("umask 022 && bundlectl plugin build kit --out plugin");
	ck_assert_str_eq(exposed_in("."), "");
	ck_assert_str_eq(sh("cd .claude && mode-of skills/s/run rules/r.md rules/open.md"),
			 "700\n600\n644\n");
	ctl(0, "use --check");
	ctl(0, "plugin build kit --out plugin --check");
}

TEST(a_rewritten_output_is_narrowed_and_a_backup_stays_private)
{
	deploy_tidy("open\n");
	add_tidy("hush\n");
	sh("chmod 640 .aiwg/extensions/tidy/rules/short.md && chmod 644 " RULE);
	ctl(0, "use");
	ck_assert_str_eq(sh("mode-of " RULE), "640\n");
	sh("echo edit >>" RULE " && chmod 600 " RULE " && bundlectl use --force");
	ck_assert_str_eq(sh("mode-of " RULE " .aiwg/.local/backups/1/" RULE), "600\n600\n");
	ctl(0, "use --check");
}

TEST(entries_from_a_private_catalog_are_private)
{
	needs_modes();
	copy_catalog(".");
	sh("find . -type f -exec chmod go= {} + && umask 022");
	ctl(0, "catalog use --plugin patisserie");
	ck_assert_str_eq(sh("find .claude .mcp.json -type f -perm /077"), "");
}

TEST(promoting_neither_copies_nor_deletes_what_is_ignored)
{
	add_littered_kit();
	put("notes/.gitignore", "secret\n");
	put("notes/secret", "hush\n");
	sh("mkdir ../team && chmod 600 " KIT "/hooks/h.sh");

	const char *said = ctl(0, "promote kit --to corpus ../team --cleanup").err;

	assert_contains(said, "hooks/.env, notes/secret, ");
	assert_lacks(strstr(said, LEFT_OUT) + 1, LEFT_OUT);
	sh_exits(1, "grep -r hush ../team");
	ck_assert_str_eq(sh("find ../team -name h.sh -exec mode-of {} +"), "600\n");
	ck_assert_str_eq(files_in(KIT),
			 ".mcp.json agents/me.local.md hooks/.env notes/.gitignore notes/secret "
			 "skills/s/.SKILL.md.swp skills/s/.env skills/s/node_modules/x/index.js "
			 "skills/s/out/.gitignore skills/s/out/result\n");
	ctl(0, "use");
}

TEST(an_output_follows_a_source_that_is_made_private)
{
	deploy_tidy("rule\n");
	sh("chmod 600 .aiwg/extensions/tidy/rules/short.md");
	ck_assert_str_eq(step_at(ctl(0, "use --json").out, RULE), "update/mode");
	ck_assert_str_eq(sh("find " RULE " -perm 600"), RULE "\n");
	ctl(0, "use --check");
}
