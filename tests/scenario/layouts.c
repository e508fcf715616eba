/* Any folder as a source: each layout, its hooks, its references and its tree. */
#include "source/layout.h"
#include "support/projects.h"
#include "support/sources.h"

#include <string.h>

#define ROOT "${CLAUDE_PLUGIN_ROOT}"
#define MANIFEST ".claude-plugin/plugin.json"
#define MARKETPLACE ".claude-plugin/marketplace.json"
#define SKILL "---\ndescription: A skill\n---\nBody\n"

/* Writes a file of the source folder. In a JSON file, ' stands for ". */
static void put(const char *path, const char *content)
{
	write_file(text("../kit/%s", path), strstr(path, ".json") ? requoted(content) : content);
}

static const char *hooks_on(const char *event, const char *handlers)
{
	return text("{'%s': [{'hooks': [%s]}]}", event, handlers);
}

static const bndl_bundle *load(const char *plugin)
{
	sources *found = load_sources(NULL, BNDL__HEADS);
	bndl_bundle *bundle = bndl__source_at(found->report, &found->project,
					      text("%s/../kit", found->project.folder), plugin);

	ck_assert_msg(bundle, "%s", codes_of(&found->report->diagnostics));
	bndl__list_add(&found->report->arena, &found->local, bundle);
	bndl__load_bundles(found->report, found->project.context, &found->local, BNDL__CONTENT);
	return bundle;
}

static const char *tree_of(const bndl_bundle *bundle)
{
	const char *paths = "";

	BNDL__EACH (const bndl__file, file, &bundle->tree)
		paths = text("%s%s%s%s", paths, *paths ? " " : "", file->path,
			     file->has_references ? "*" : "");
	return paths;
}

/* clang-format off */
static const struct {
	const char *files[4]; /* a JSON file's text follows a space */
	const char *summary;
} layouts[] = {
	{ { "SKILL.md", "agents/openai.yaml" }, "skills kit: skill:kit" },
	{ { "SKILL.md", "package.json {'name': 'deps'}", "manifest.json {'icons': {}}" }, "skills kit: skill:kit" },
	{ { "skills/a/SKILL.md", "skills/x/y/b/SKILL.md", ".claude/skills/c/SKILL.md" }, "skills kit: skill:a skill:b skill:c" },
	{ { "a/SKILL.md", "x/b/SKILL.md", "node_modules/c/SKILL.md" }, "skills kit: skill:a skill:b" },
	{ { "commands/a.md", "rules/r.md" }, "plugin kit: command:a rule:r" },
	{ { ".mcp.json {'s': {'command': 'x'}}" }, "plugin kit: server:s" },
	{ { MANIFEST " {'name': 'My Kit'}", "agents/a.md", "rules/r.md", "package.json {'name': 'deps'}" }, "plugin my-kit: agent:a" },
	{ { MANIFEST " {'name': 'p'}", "SKILL.md" }, "plugin p: skill:kit" },
	{ { MANIFEST " {'name': 'p', 'commands': './commands/g/'}", "commands/g/a.md", "package.json {'name': 'n', 'files': ['commands']}" }, "package n: command:g/a" },
	{ { "skills/a/SKILL.md", "skills/x/b/SKILL.md", "package.json {'name': 'n'}" }, "package n: skill:a skill:b" },
	{ { MARKETPLACE " {'plugins': [{'name': 'only', 'source': './p'}]}", "p/commands/a.md" }, "plugin only: command:a" },
};
/* clang-format on */

TEST_EACH(each_layout_is_told_deployed_and_removed, COUNT(layouts))
{
	for (size_t i = 0; i < COUNT(layouts[_i].files) && layouts[_i].files[i]; i++) {
		const char *file = layouts[_i].files[i];
		int length = (int)strcspn(file, " ");

		put(text("%.*s", length, file), file[length] ? file + length : SKILL);
	}

	const char *before = snapshot("../kit", NULL);
	const bndl_bundle *kit = load(NULL);

	ck_assert_str_eq(text("%s %s: %s", bndl_origin_name(kit->identity.origin), kit->identity.id,
			      names_of(&kit->artifacts)),
			 layouts[_i].summary);
	ck_assert_str_eq(codes_of(&kit->findings), "");
	ctl(0, "validate --strict ../kit");
	ctl(0, "use ../kit");
	ctl(0, "doctor");
	ctl(0, "remove %s", kit->identity.id);
	ck_assert_str_eq(sh("ls -A"), ".aiwg\n");
	ck_assert_str_eq(snapshot("../kit", NULL), before);
}

TEST(a_plugins_paths_replace_or_add)
{
	put(MANIFEST,
	    "{'name': 'p', 'commands': {'go': {'source': './x/c.md'}}, 'agents': ['./x/a.md', 'more/'],"
	    " 'skills': ['./skills/', './x/one', './extra'], 'mcpServers': ['./x/m.json', {'s': {'command': 'late'}}]}");
	put(".mcp.json", "{'s': {'command': 'early'}}");
	put("x/m.json", "{'mcpServers': {'t': {'command': 't'}}}");
	sh("cd ../kit; mkdir -p commands agents more skills/s x/one extra/two; for f in commands/no agents/no x/c x/a more/b"
	   " skills/s/SKILL x/one/SKILL extra/two/SKILL; do echo Text >$f.md; done");

	const bndl_bundle *kit = load(NULL);

	ck_assert_str_eq(codes_of(&kit->findings), "");
	ck_assert_str_eq(
		names_of(&kit->artifacts),
		"agent:a agent:b command:go skill:one skill:s skill:two server:t server:s");
	ck_assert_str_eq(bndl_bundle_artifact(kit, 7)->server->command, "late");
}

static void put_marketplace(void)
{
	put(MARKETPLACE,
	    "{'metadata': {'pluginRoot': './plugins'}, 'renames': {'old': 'bare'}, 'plugins': ["
	    "{'name': 'bare', 'source': 'b', 'version': '9', 'commands': './x.md'},"
	    "{'name': 'loose', 'source': './plugins/b', 'strict': false, 'lspServers': {'c': {}}},"
	    "{'name': 'some', 'source': './', 'skills': ['./skills/a']},"
	    "{'name': 'far', 'source': {'source': 'github', 'repo': 'tide/pool'}}]}");
	put("plugins/b/" MANIFEST, "{'name': 'inner', 'version': '1', 'agents': './a.md'}");
	sh("cd ../kit; mkdir -p plugins/b/commands skills/a skills/z; for f in plugins/b/x plugins/b/a plugins/b/commands/c"
	   " skills/a/SKILL skills/z/SKILL; do echo Text >$f.md; done");
}

TEST(an_entry_adds_to_a_plugin_or_defines_it)
{
	put_marketplace();

	const bndl_bundle *kit = load("bare");

	ck_assert_str_eq(names_of(&kit->artifacts), "agent:a command:c command:x");
	ck_assert_str_eq(
		text("%s %s %s", kit->identity.id, kit->plugin_name, kit->identity.version),
		"bare inner 1");
	kit = load("loose");
	ck_assert_str_eq(names_of(&kit->artifacts), "command:c");
	ck_assert_str_eq(bndl__pair_find(&kit->unsupported, "lspServers")->value,
			 "language servers");
	ck_assert_str_eq(names_of(&load("some")->artifacts), "skill:a");
	put("plugins/b/commands/c.md", "---\n- a\n---\n");
	assert_contains(ctl(1, "validate ../kit").err, "plugins/b/commands/c.md");
}

TEST(a_receipt_finds_a_marketplaces_plugin_again)
{
	put_marketplace();
	sh("mv ../kit vendor");
	ctl(0, "add vendor --plugin bare");
	sh("echo '{}' >.aiwg/aiwg.config; echo Changed >vendor/plugins/b/x.md");
	ctl(0, "use bare");
	assert_contains(read_file(".claude/commands/x.md"), "Changed");
}

TEST(bad_input_lists_what_is_offered_and_writes_nothing)
{
	put("docs/a.txt", "");
	assert_contains(ctl(1, "use ../kit").err, "it holds docs/");
	put(MANIFEST, "{'name': 'p', 'skills': './../other'}");
	assert_contains(ctl(1, "add ../kit").err, "which has .claude-plugin/, docs/");
	put(MANIFEST, "{'name': 'p'}");
	assert_contains(ctl(1, "add ../kit --plugin q").err, "it offers only \"p\"");
	sh("rm ../kit/" MANIFEST);
	put_marketplace();
	sh("rm -r ../kit/skills");
	assert_contains(ctl(1, "add ../kit").err, "are bare, loose, some");
	assert_contains(ctl(1, "add ../kit --plugin old").err, "did you mean \"bare\"?");
	assert_contains(ctl(1, "add ../kit --plugin far --offline").err,
			"tide/pool would have to be fetched");
	put(MARKETPLACE,
	    "{'plugins': [{'name': 'a', 'source': './../project'}, {'name': 'b', 'source': './'}]}");
	assert_contains(ctl(1, "add ../kit --plugin a").err, "leaves the marketplace");
	sh("{ echo '{\"plugins\": ['; yes '{},' | head -10000; echo '{}]}'; } >../kit/" MARKETPLACE);
	assert_contains(ctl(1, "add ../kit --plugin a").err, "limit of 10000 plugins");
	ck_assert_str_eq(sh("find . -type f ! -path './.aiwg/.local/*'"), "");
}

TEST(a_project_may_be_its_own_marketplace)
{
	put_marketplace();
	put("plugins/b/x.md", "See " ROOT "/a.md");
	sh("cp -R ../kit/. .");
	ctl(0, "add . --plugin bare");
	assert_exists(".agents/bundles/bare/a.md");
	ctl(0, "use --check");
}

TEST(a_plugin_that_is_the_project_takes_in_no_outputs)
{
	write_file("commands/a.md", "See " ROOT "/commands");
	write_file(MANIFEST, "{\"name\": \"p\"}");
	ctl(0, "add .");
	ctl(0, "use --check");
	ck_assert_str_eq(sh("LC_ALL=C ls -A .agents/bundles/p | grep -v package.json"),
			 ".claude-plugin\ncommands\n");
}

TEST(a_fault_withholds_only_its_artifact)
{
	put("commands/good.md", "Good");
	put("commands/bad.md", "Was good");
	ctl(0, "use ../kit");
	put("commands/good.md", "Better");
	put("commands/bad.md", "---\n- a\n---\n");
	put(MANIFEST, "{'name': 'kit', 'skills': './gone'}");
	assert_contains(ctl(0, "use ../kit").err, "warning: skills: \"./gone\" does not exist");
	assert_contains(read_file(".claude/commands/good.md"), "Better");
	assert_contains(read_file(".claude/commands/bad.md"), "Was good");
	ck_assert_str_eq(ctl(1, "validate ../kit").out, "invalid: 2 errors, 0 warnings\n");
}

TEST(hooks_are_read_as_they_are)
{
	put("hooks/hooks.json",
	    "{'hooks': {'PreToolUse': [{'matcher': 'Bash', 'note': 1, 'hooks': ["
	    "{'type': 'command', 'command': 'sh " ROOT "/run.sh " ROOT
	    "/guard.py || true', 'timeout': 2, 'async': true},"
	    "{'type': 'prompt', 'prompt': 'Safe?'}]}], 'Later': []}}");
	put(MANIFEST, text("{'name': 'p', 'hooks': ['./hooks/hooks.json', %s]}",
			   hooks_on("Stop", "{'type': 'command', 'command': 'x', 'args': []}")));
	sh("cd ../kit; touch run.sh guard.py");

	const bndl_bundle *kit = load(NULL);
	const bndl__hook *first = bndl_bundle_artifact(kit, 0)->hook;
	const bndl__hook *second = bndl_bundle_artifact(kit, 1)->hook;

	ck_assert_str_eq(names_of(&kit->artifacts),
			 "hook:pre-tool-use-guard hook:pre-tool-use-prompt hook:stop");
	ck_assert_str_eq(codes_of(&kit->findings), "plugin-hook-event:hooks.json");
	ck_assert_str_eq(first->command, "sh " ROOT "/run.sh " ROOT "/guard.py || true");
	ck_assert(!first->type && !first->has_args && first->timeout > 1 &&
		  first->extras.count == 1);
	ck_assert_str_eq(bndl__pair_find(&first->group_extras, "note")->value, "1");
	ck_assert_str_eq(second->type, "prompt");
	ck_assert_str_eq(bndl__pair_find(&second->extras, "prompt")->value, "\"Safe?\"");
	ck_assert(bndl_bundle_artifact(kit, 2)->hook->has_args);
	ck_assert_str_eq(tree_of(kit), MANIFEST " guard.py hooks/hooks.json run.sh");
}

TEST(a_hooks_name_does_not_depend_on_its_position)
{
	static const char a[] = "{'type': 'command', 'command': 'a'}";
	static const char b[] = "{'type': 'command', 'command': 'b'}";

	put("hooks/hooks.json", text("{'hooks': %s}", hooks_on("Stop", text("%s, %s", a, b))));

	const char *name = text("%s", bndl_bundle_artifact(load(NULL), 0)->name);

	put("hooks/hooks.json",
	    text("{'hooks': %s}", hooks_on("Stop", text("%s, %s, %s", b, a, a))));

	const bndl_bundle *kit = load(NULL);

	ck_assert_str_ne(bndl_bundle_artifact(kit, 0)->name, name);
	ck_assert_str_eq(bndl_bundle_artifact(kit, 1)->name, name);
	ck_assert_str_eq(bndl_bundle_artifact(kit, 2)->name, text("%s.2", name));
}

TEST(a_policy_takes_their_place_and_can_say_as_much)
{
	static const char *const faulty[] = { "", ", 'handler': {'type': 'http'}",
					      ", 'run': ['x'], 'handler': {'command': 'y'}",
					      ", 'run': ['x'], 'group': {'hooks': []}" };

	put("hooks/hooks.json",
	    text("{'hooks': %s}", hooks_on("Stop", "{'type': 'command', 'command': 'unread'}")));
	put("hooks/policy.json",
	    "{'hooks': [{'id': 'a', 'event': 'Stop', 'run': ['x'], 'handler': {'async': true}},"
	    "{'id': 'b', 'event': 'Stop', 'handler': {'type': 'agent', 'prompt': 'Done?'}}]}");
	ctl(0, "use ../kit");
	assert_contains(read_file(".claude/settings.json"), "\"async\": true");
	assert_contains(read_file(".claude/settings.json"), "\"prompt\": \"Done?\"");
	assert_lacks(read_file(".claude/settings.json"), "unread");
	for (size_t i = 0; i < COUNT(faulty); i++) {
		put("hooks/policy.json",
		    text("{'hooks': [{'id': 'a', 'event': 'Stop'%s}]}", faulty[i]));
		ck_assert_str_eq(ctl(1, "validate ../kit").out, "invalid: 1 error, 0 warnings\n");
	}
}

/* The text of a skill in a bundle with a manifest; its tree; and whether it is rewritten or warned
 * of. */
static const char *const references[][3] = {
	{ "Run " ROOT "/scripts/a.sh.", "lib/b.sh scripts/a.sh", "rewritten" },
	{ "See [it](../../docs/a.md).", "docs/a.md*", "rewritten" },
	{ "Read " ROOT "/docs/$TOPIC.md", "docs/a.md*", "rewritten" },
	{ "Keep it in ${CLAUDE_PLUGIN_DATA}", "", "rewritten" },
	{ "See [it](own.md), [that](../t/SKILL.md), and cd ../..", "", "" },
	{ "`[a](gone.md)`, ../gone and ~/.claude/docs/a.md", "", "" },
	{ "See [it](gone.md)", "", "warned" },
	{ "See [it](../../../project)", "", "warned" },
	{ "Run " ROOT "/gone/a.sh", "", "rewrittenwarned" },
};

TEST_EACH(references_decide_the_tree, COUNT(references))
{
	write_manifest("../kit", "kit", "extension", NULL);
	put("skills/s/SKILL.md", text("---\ndescription: d\n---\n%s", references[_i][0]));
	put("skills/s/own.md", "");
	put("skills/t/SKILL.md", SKILL);
	put("scripts/a.sh", ". ../lib/b.sh");
	put("lib/b.sh", "");
	put("docs/a.md", "In " ROOT "/docs");

	const bndl_bundle *kit = load(NULL);

	ck_assert_str_eq(tree_of(kit), references[_i][1]);
	ck_assert_str_eq(text("%s%s",
			      bndl_bundle_artifact(kit, 0)->body_traits & BNDL__BODY_REFERENCES ?
				      "rewritten" :
				      "",
			      kit->findings.count ? "warned" : ""),
			 references[_i][2]);
	ctl(kit->findings.count ? 1 : 0, "validate --strict ../kit");
}

TEST(a_packages_tree_is_what_it_publishes)
{
	put("package.json",
	    "{'name': 'n', 'bin': {'n': './cli.js'}, 'files': ['commands', 'core/', '!*.test.js', 'lib/*.{js,json}']}");
	put("commands/a.md", "@~/.claude/core/a.md and ~/.claude/settings.json");
	put("commands/b.md", "@~/.claude/src/a.ts");
	put(".gitignore", ".env\n");
	sh("cd ../kit; mkdir core lib src; touch cli.js core/a.md core/a.test.js core/.env lib/a.js lib/a.map src/a.ts");

	const bndl_bundle *kit = load(NULL);

	ck_assert_str_eq(tree_of(kit),
			 "cli.js commands/a.md* commands/b.md* core/a.md lib/a.js package.json");
	ck_assert_str_eq(codes_of(&kit->findings), "reference-broken:b.md ignored-files:kit");
}

TEST(cached_references_are_judged_anew)
{
	needs_modes(); /* FAT, which has none, also has no change times for the cache */
	put("skills/s/SKILL.md", "See [it](../../docs/a.md)");
	sh("cd ../kit/skills/s; for i in $(seq 80); do echo Text >$i.md; done; " SETTLE);
	assert_contains(ctl(0, "use ../kit").err,
			"SKILL.md:1: warning: ../../docs/a.md leads to no file");
	assert_exists(".aiwg/.local/cache");
	assert_contains(ctl(0, "use ../kit --verbose").err,
			"SKILL.md:1: warning: ../../docs/a.md leads to no file");
	put("docs/a.md", "Here");
	assert_lacks(ctl(0, "use ../kit").err, "leads to no file");
	assert_file(".agents/bundles/kit/docs/a.md", "Here");
}

TEST(a_manifest_may_name_flows)
{
	add_bundle(
		"kit",
		requoted(
			"'flows': ['a'], 'extensionConfig': {'flows': ['a'], 'entry': {'flows': 'flows/'}}"));
	ctl(0, "validate --strict");
}
