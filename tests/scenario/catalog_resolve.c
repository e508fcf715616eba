#include "support/projects.h"

#include <string.h>

/* Writes JSON that is spelled with ' for ". */
static void put(const char *path, const char *json)
{
	write_file(path, requoted(json));
}

static void put_config(const char *more)
{
	put("air.json", text("{'name': 'test', 'catalogs': ['.']%s%s}", *more ? ", " : "", more));
}

static void put_remote(const char *name, const char *json)
{
	sh("mkdir -p " CLONE "/.git");
	put(text(CLONE "/%s", name), json);
	put("air.json", "{'name': 'test', 'catalogs': ['.', 'github://tide/pool']}");
}

static const char *resolved(const char *path)
{
	return json_at(ctl(0, "catalog resolve").out, path);
}

static const char *failure(void)
{
	outcome result = ctl(1, "catalog resolve");

	ck_assert_str_eq(result.out, "");
	return result.err;
}

/* The keys of a map in the order of the output. */
static const char *keys(const char *arguments, const char *type)
{
	return sh("bundlectl catalog resolve %s | sed -n '/^  \"%s\": {$/,/^  }/"
		  "s/^    \"\\(.*\\)\": {.*/\\1/p' | paste -s -d ' ' -",
		  arguments, type);
}

static const char *here(void)
{
	return sh("printf %%s \"$(pwd -P)\"");
}

static const struct {
	const char *name;
	int warnings;
} cases[] = {
	{ "catalog-discovery", 2 }, { "cycle" },
	{ "default-in-roots", 1 },  { "duplicate-id" },
	{ "hook-x-config" },        { "exclude-does-not-rescue" },
	{ "hydrate-all-fields" },   { "inline-only" },
	{ "inline-wins" },          { "manifest-missing" },
	{ "manifest-unparseable" }, { "nested-plugins" },
	{ "ref-field-string" },     { "scopes", 1 },
};

TEST(every_case_is_listed)
{
	ck_assert_str_eq(sh("ls $CASES/air/*/air.json | grep -c ."), text("%zu\n", COUNT(cases)));
}

TEST_EACH(a_case_gives_what_air_gives, COUNT(cases))
{
	sh("cp -R $CASES/air/%s case && chmod -R u+w case", cases[_i].name);
	if (exists("case/clones.txt"))
		sh("cd case && while read -r clone; do mkdir $clone/.git; done <clones.txt");

	outcome result =
		run("HOME=$PWD/case/home bundlectl catalog resolve --config case/air.json");

	if (exists("case/expected.json")) {
		ck_assert_msg(result.code == 0, "%s", result.err);
		write_file("got", result.out);
		sh("sed \"s|\\$CASE|$PWD/case|g\" case/expected.json | diff - got");
		write_file("said", result.err);
		ck_assert_str_eq(run("grep -c ': warning: ' said").out,
				 text("%d\n", cases[_i].warnings));
		return;
	}
	ck_assert_int_eq(result.code, 1);
	ck_assert_str_eq(result.out, "");
	for (char *word = strtok(keep(strdup(read_file("case/expected-error.txt"))), " \n"); word;
	     word = strtok(NULL, " \n"))
		assert_contains(result.err, word);
}

TEST(the_config_is_sought_in_order)
{
	static const char *const places[] = { "../home/.air/air.json", "air.json", "sub/air.json",
					      "named.json" };

	assert_contains(failure(), "there is no air.json");
	sh("mkdir .aiwg sub");
	for (size_t i = 0; i < COUNT(places); i++) {
		put(places[i], "{'name': 'x'}");
		sh("cd sub && AIR_CONFIG=%s bundlectl catalog validate --json >../../out.json",
		   i == 3 ? "../named.json" : "");
		ck_assert_str_eq(json_at(read_file("../out.json"), "config"),
				 sh("printf %%s $(realpath %s)", places[i]));
	}
	sh("AIR_CONFIG=nowhere bundlectl catalog resolve --config named.json");
	assert_contains(sh_exits(1, "AIR_CONFIG=nowhere bundlectl catalog resolve").err,
			"nowhere: error: no such file");
}

TEST(an_empty_config_gives_six_maps_with_or_without_json)
{
	const char *maps = "{\n  \"skills\": {},\n  \"references\": {},\n  \"mcp\": {},\n"
			   "  \"plugins\": {},\n  \"roots\": {},\n  \"hooks\": {}\n}\n";

	put("air.json", "\xef\xbb\xbf{}");
	ck_assert_str_eq(ctl(0, "catalog resolve").out, maps);
	put("air.json", "{'skills': ['gone.json'], 'mcp': null, 'extensions': ['./secrets.js', "
			"'@pulsemcp/air-provider-github']}");

	outcome result = ctl(0, "catalog resolve --json");

	ck_assert_str_eq(result.out, maps);
	assert_contains(result.err, "air.json:1:13: warning: skills.0: there is no file at gone");
	assert_contains(result.err, "./secrets.js is JavaScript");
	assert_lacks(result.err, "provider-github");
	put("air.json", "[]");
	ck_assert_str_eq(json_at(ctl(1, "catalog resolve --json").out, "ok"), "false");
}

static const struct {
	const char *file, *json, *message;
} mistakes[] = {
	{ "air.json", "{'skills': './a.json'}", "skills: must be an array" },
	{ "air.json", "{'catalogs': [3]}", "catalogs.0: must be a string" },
	{ "air.json", "{'skills': ['s3://a/b']}", "no provider for its scheme" },
	{ "air.json", "{'skills': ['.']}", "cannot read" },
	{ "air.json", "{'exclude': ['@local/a']}", "must be an object" },
	{ "air.json", "{'exclude': null}", "must be an object" },
	{ "air.json", "{'exclude': {'mcp_servers': []}}", "unknown key" },
	{ "air.json", "{'exclude': {'mcp': '@local/a'}}", "must be an array" },
	{ "air.json", "{'exclude': {'mcp': ['bare']}}", "must be a full id" },
	{ "air.json", "{'exclude': {'mcp': ['@local/']}}", "must be a full id" },
	{ "air.json", "{'exclude': {'mcp': ['@/a']}}", "must be a full id" },
	{ "listed.json", "{\n'a': }", "listed.json:2:6: error" },
	{ "listed.json", "[]", "an index must be a JSON object" },
	{ "skills.json", "{'': {}}", "empty or starts with" },
	{ "skills.json", "{'@local/a': {}}", "empty or starts with" },
	{ "skills.json", "{'$comment': 'hi'}", "Skill \"$comment\" must be a JSON object" },
	{ "skills.json", "{'a': {'references': ['']}}", "empty reference" },
	{ "skills.json", "{'a': {'references': [1]}}", "must be an array of strings" },
	{ "skills.json", "{'a': {'default_in_roots': '*'}}", "must be an array of strings" },
	{ "skills.json", "{'a': {'path': 'github://only'}}", "lacks an owner or a repository" },
	{ "plugins.json", "{'a': null}", "Plugin \"a\" must be a JSON object, not null" },
	{ "plugins.json", "{'a': {'skills': 'ab'}}", "must be an array of strings" },
	{ "plugins.json", "{'a': {'plugins': ['a']}}",
	  "Circular plugin dependency: @local/a \xe2\x86\x92 @local/a" },
	{ "hooks.json", "{'a': {}}", "Hook \"a\" needs a \"path\"" },
};

TEST_EACH(a_mistake_is_named, COUNT(mistakes))
{
	put_config("'mcp': ['listed.json']");
	put(mistakes[_i].file, mistakes[_i].json);
	assert_contains(failure(), mistakes[_i].message);
}

TEST(every_manifest_error_comes_in_one_pass_with_its_line)
{
	put_config("");
	put("plugins.json", "{\n'gone': {'path': 'gone'},\n'empty': {'path': 'empty'},\n"
			    "'array': {'path': 'array'},\n'folder': {'path': 'folder'},\n"
			    "'null': {'path': 'null'},\n'twin': {'path': 'empty'},\n"
			    "'inline': {'path': 'fine', 'hooks': [2]}}");
	put("empty/.plugin/plugin.json", "");
	put("array/.plugin/plugin.json", "[]");
	put("folder/.plugin/plugin.json/x", "");
	put("null/.plugin/plugin.json", "{\n\n'mcp_servers': null}");
	put("fine/.plugin/plugin.json", "{}");

	const char *said = failure();

	assert_contains(said, "plugins.json:2:18: error: gone.path: Plugin \"gone\" has the folder "
			      "gone, but no manifest was found at gone/.plugin/plugin.json");
	assert_contains(said, "Plugin \"empty\" of plugins.json has an unparseable manifest");
	assert_contains(said, "Plugin \"twin\" of plugins.json has an unparseable manifest");
	assert_contains(said, "Plugin \"folder\" of plugins.json has an unparseable manifest");
	assert_contains(said, "array/.plugin/plugin.json:1:1: error: Plugin \"array\"");
	assert_contains(said, "must be a JSON object");
	assert_contains(said, "null/.plugin/plugin.json:3:16: error: mcp_servers: Plugin \"null\"");
	assert_contains(said, "plugins.json:8:37: error: inline.hooks: Plugin \"inline\"");
}

TEST(a_manifest_gives_body_fields_alone_and_unchecked)
{
	put_config("");
	put("plugins.json", "{'a': {'path': 'p'}, 'b': {'path': 'p/'}, 'c': {'path': 7}}");
	put("p/.plugin/plugin.json", "\xef\xbb\xbf{'logo': './l.png', 'version': 3, 'path': 'q', "
				     "'description': 'd', 'default_in_roots': ['*']}");
	put("roots.json", "{'r': {}}");

	const char *entry = text("{\"path\":\"%s/p\",\"version\":3,\"logo\":\"./l.png\"}", here());

	ck_assert_str_eq(resolved("plugins.@local/a"), entry);
	ck_assert_str_eq(resolved("plugins.@local/b"), entry);
	ck_assert_str_eq(resolved("plugins.@local/c"), "{\"path\":7}");
	ck_assert_str_eq(resolved("roots.@local/r"), "{}");
}

TEST(paths_are_joined_as_text)
{
	static const char *const paths[][2] = {
		{ "", "/in" },          { "./a//b/../c/", "/in/a/c" },  { "../link/x", "/link/x" },
		{ "~/$X", "/in/~/$X" }, { "FILE:///a", "/in/FILE:/a" },
	};

	put_config("");
	sh("ln -s /tmp link");
	for (size_t i = 0; i < COUNT(paths); i++) {
		put("in/mcp.json", text("{'a': {'path': '%s'}}", paths[i][0]));
		ck_assert_str_eq(resolved("mcp.@local/a.path"), text("%s%s", here(), paths[i][1]));
	}
	put("in/mcp.json", "{'a': {'path': '/x/../y//'}}");
	ck_assert_str_eq(resolved("mcp.@local/a.path"), "/x/../y//");
}

TEST(a_missing_clone_prints_the_command_that_makes_it)
{
	const char *commit = "0123456789012345678901234567890123456789";

	put("air.json", "{'catalogs': ['github://tide/pool']}");
	sh("mkdir -p " CLONE);
	assert_contains(failure(), "git clone --depth 1 git@github.com:tide/pool.git "
				   "~/.air/cache/github/tide/pool/HEAD\n");
	assert_contains(sh_exits(1, "AIR_GIT_PROTOCOL=https bundlectl catalog resolve").err,
			" https://");
	assert_contains(sh_exits(1, "env -u HOME bundlectl catalog resolve").err, "set HOME");
	put("air.json", "{'gitProtocol': 'https', 'catalogs': ['github://tide/pool/x@rel/1']}");
	assert_contains(failure(), "--branch=rel/1 https://github.com/tide/pool.git");
	assert_contains(sh_exits(1, "AIR_GIT_PROTOCOL=ssh bundlectl catalog resolve").err, " git@");
	put("air.json", text("{'catalogs': ['github://tide/pool@%s']}", commit));
	assert_contains(failure(), text("checkout %s", commit));
}

TEST(a_uri_must_name_something_in_its_clone)
{
	put_remote("deep/skills.json", "{'a': {'path': '../a'}}");
	assert_contains(resolved("skills.@tide/pool/a.path"), "/github/tide/pool/HEAD/a");
	put("air.json", "{'skills': ['github://tide/pool/nothing.json']}");
	assert_contains(failure(), "nothing.json is not in the clone");
	put("air.json", "{'skills': ['github://tide/pool']}");
	assert_contains(failure(), "needs a path");
	put("air.json", "{'skills': ['github://tide/pool//etc/passwd']}");
	assert_contains(failure(), "is not in the clone");
}

TEST(discovery_follows_names_schemas_and_collation)
{
	static const char *const found[] = {
		"a b.skills", "a_skills", "a-skills", "a.skills", "a/skills",    "a10.skills",
		"a2.skills",  "b.skills", "B.skills", "c.SKILLS", "kept/skills",
	};
	static const char *const skipped[] = {
		"skills.schema.json", "skills.JSON",        "node_modules/skills.json",
		"dist/skills.json",   "build/skills.json",  "coverage/skills.json",
		"target/skills.json", "Drafts/skills.json", "old.skills.json",
		"sub/air.json",       ".skills.json",       "../outside/skills.json",
	};
	const char *expected = "";

	put_config("");
	put(".gitignore", "drafts/\r\nold.*\nkep*\n!kept\n");
	put("kept/.gitignore", "*\n");
	put("../.gitignore", "*\n");
	for (size_t i = 0; i < COUNT(found); i++) {
		put(text("%s.json", found[i]), text("{'s%zu': {}}", i));
		expected = text("%ss%zu ", expected, i);
	}
	for (size_t i = 0; i < COUNT(skipped); i++)
		put(skipped[i], "{'skills': {}}");
	put("z-roots.json", "{'$schema': 'C:\\\\x\\\\SKILLS.schema.json#/a', 'last': {}}");
	put("tsconfig.json", "// not JSON");
	sh("ln -s ../outside link && ln -s ../outside/skills.json link-skills.json");
	ck_assert_str_eq(keys("--no-scope", "skills"), text("%slast\n", expected));
	ck_assert_str_eq(ctl(0, "catalog resolve").err, "");
	put("roots.json", "[]");
	assert_contains(ctl(0, "catalog resolve").err, "roots.json:1:1: warning: left out");
}

TEST(a_file_that_is_reached_twice_is_a_duplicate_despite_exclude)
{
	put_config("'skills': ['skills.json'], 'exclude': {'skills': ['@local/a']}");
	put("skills.json", "{'a': {}}");
	assert_contains(failure(), "reaches this file twice");
}

TEST(references_bind_at_home_first_and_exclude_rebinds_them)
{
	put_remote("skills.json", "{'a': {}, 'b': {}}");
	put("skills.json", "{'a': {}}");
	put("plugins.json", "{'p': {'skills': ['a', 'b', '@tide/pool/a', 'a', 'A', '@local/b']}}");
	ck_assert_str_eq(resolved("plugins.@local/p.skills"),
			 "[\"@local/a\",\"@tide/pool/b\",\"@tide/pool/a\",\"@local/a\"]");
	assert_contains(ctl(1, "catalog resolve --no-scope").err, "@local/a, @tide/pool/a");
	put("air.json", "{'catalogs': ['.', 'github://tide/pool'], "
			"'exclude': {'skills': ['@local/a']}}");
	ck_assert_str_eq(json_at(ctl(0, "catalog resolve --no-scope").out, "plugins.p.skills"),
			 "[\"a\",\"b\",\"a\",\"a\"]");
	ck_assert_str_eq(resolved("plugins.@local/p.skills.0"), "@tide/pool/a");
	assert_lacks(ctl(0, "catalog resolve").err, "several scopes");
}

TEST(ambiguous_references_are_reported_together)
{
	put_remote("references.json", "{'r': {}}");
	put("air.json", "{'catalogs': ['.', 'github://tide/pool', 'github://tide/rock']}");
	sh("cp -R " CLONE "/.. " CLONE "/../../rock");
	put("skills.json", "{'a': {'references': ['r']}, 'b': {'references': ['r']}}");

	const char *said = failure();

	assert_contains(said, "Skill \"a\" has the ambiguous reference \"r\" in references: "
			      "@tide/pool/r, @tide/rock/r");
	assert_contains(said, "Skill \"b\" has the ambiguous");
}

TEST(a_dropped_reference_says_why_and_leaves_an_empty_list)
{
	put_config("'exclude': {'references': ['@local/z']}");
	put("references.json", "{'a':{},'b':{},'c':{},'d':{},'e':{},'f':{},'g':{},'h':{},'i':{},"
			       "'z':{}}");
	put("skills.json", "{'s': {'references': ['z', '@local/z', 'y']}}");

	outcome result = ctl(0, "catalog resolve");

	ck_assert_str_eq(json_at(result.out, "skills.@local/s.references"), "[]");
	assert_contains(result.err, "Skill \"s\" loses \"z\" from references: it is excluded");
	assert_contains(result.err, "loses \"@local/z\" from references: it is excluded");
	assert_contains(result.err, "loses \"y\" from references: it is unknown");
	assert_contains(result.err, "@local/h and 1 more");
}

TEST(exclude_patterns_match_whole_ids)
{
	static const char *const patterns[][2] = {
		{ "@local/old-*", "@local/old- @local/x @local/[x] @tide/pool/x\n" },
		{ "@*/x", "@local/old- @local/old-1 @local/[x] @tide/pool/x\n" },
		{ "@*/*/x", "@local/old- @local/old-1 @local/x @local/[x]\n" },
		{ "@*/[x]", "@local/old- @local/old-1 @local/x @tide/pool/x\n" },
		{ "@**/**", "@local/x @tide/pool/x\n" },
	};

	put_remote("mcp.json", "{'x': {}}");
	put("mcp.json", "{'old-': {}, 'old-1': {}, 'x': {}, '[x]': {}}");
	for (size_t i = 0; i < COUNT(patterns); i++) {
		put("air.json", text("{'catalogs': ['.', 'github://tide/pool'], "
				     "'exclude': {'mcp': ['%s']}}",
				     patterns[i][0]));
		ck_assert_str_eq(keys("", "mcp"), patterns[i][1]);
	}
}

TEST(warnings_come_in_airs_order)
{
	put_remote("mcp.json", "{'x': {}}");
	put("mcp.json", "{'x': {}}");
	put("plugins.json", "{'p': {'skills': ['for-plugin']}}");
	put("hooks.json", "{'h': {'path': 'h', 'references': ['for-hook']}}");
	put("air.json", "{'catalogs': ['.', 'github://tide/pool'], "
			"'exclude': {'mcp': ['@LOCAL/*', '@local/y']}}");
	ck_assert_str_eq(sh("bundlectl catalog resolve 2>&1 >/dev/null | grep warning | "
			    "grep -oE '@local/y|@LOCAL|several|for-[a-z]*'"),
			 "@local/y\n@LOCAL\nseveral\nfor-hook\nfor-plugin\n");
}

/* p0 holds p1 and so on, each twice, which would double the work at each level. */
static void put_chain(int length, bool innermost_first)
{
	const char *members = "";

	for (int i = 0; i < length; i++) {
		int n = innermost_first ? length - 1 - i : i;
		const char *body = n == length - 1 ?
					   "'skills': ['s']" :
					   text("'plugins': ['p%d', 'p%d']", n + 1, n + 1);

		members = text("%s%s'p%d': {%s}", members, i ? ", " : "", n, body);
	}
	put("plugins.json", text("{%s}", members));
}

TEST_EACH(plugins_nest_256_deep_in_any_order, 2)
{
	put_config("");
	put("skills.json", "{'s': {}}");
	put_chain(256, _i);
	ck_assert_str_eq(resolved("plugins.@local/p0.skills"), "[\"@local/s\"]");
	for (int length = 257; length < 800; length += 500) {
		put_chain(length, _i);

		const char *json = ctl(1, "catalog resolve --json").out;

		ck_assert_str_eq(json_at(json, "status"), "limit");
		assert_contains(json_at(json, "diagnostics.0.message"), "limit of 256");
		ck_assert_str_eq(json_at(json, "diagnostics.1"), "(absent)");
	}
}

TEST(a_cycle_is_shown_without_the_way_to_it)
{
	put_config("");
	put("plugins.json", "{'in': {'plugins': ['a']}, 'a': {'plugins': ['b']}, "
			    "'b': {'plugins': ['a', 'a']}}");
	ck_assert_str_eq(run("bundlectl catalog resolve 2>&1 | sed -n 's/.*dependency: //p'").out,
			 "@local/a \xe2\x86\x92 @local/b \xe2\x86\x92 @local/a\n");
}

TEST(lists_that_multiply_are_refused)
{
	put_config("");
	sh("seq 2001 | sed 's/.*/\"r&\": {\"default_in_roots\": [\"*\"]},/; 1s/^/{/; $s/,$/}/' "
	   ">roots.json");
	assert_contains(failure(), "past the limit of 4000000 items");
}

TEST(roots_sort_by_utf16_and_never_hold_themselves)
{
	put_config("");
	put("roots.json", "{'a': {'default_skills': 1, 'url': 'u', 'default_hooks': ['h'], "
			  "'default_in_roots': ['*', 'a', 'nope']}, "
			  "'b': {'default_in_roots': ['a', 'a', 'b*']}}");
	put("skills.json", "{'\\uff21': {'default_in_roots': ['a']}, "
			   "'\\ud83d\\ude00': {'default_in_roots': ['a', '*']}, "
			   "'Z': {'default_in_roots': ['a']}}");
	ck_assert_str_eq(resolved("roots.@local/a"),
			 "{\"default_skills\":[\"@local/Z\",\"@local/\xf0\x9f\x98\x80\","
			 "\"@local/\xef\xbc\xa1\"],\"url\":\"u\","
			 "\"default_subagent_roots\":[\"@local/b\"]}");
	ck_assert_str_eq(resolved("roots.@local/b.default_subagent_roots"), "[\"@local/a\"]");
	assert_contains(ctl(0, "catalog resolve").err, "loses \"nope\"");
	assert_contains(ctl(0, "catalog resolve").err, "loses \"b*\"");
}

TEST(x_config_is_an_object_or_nothing)
{
	static const char *const layers[][3] = {
		{ "{'a': {'b': 1, 'c': [1]}, 'd': 1}", "{'e': 1, 'a': {'c': null}}",
		  "{\"a\":{\"b\":1,\"c\":null},\"d\":1,\"e\":1}" },
		{ "{'a': 1}", "null", "(absent)" },
		{ "{'a': 1}", "[1]", "(absent)" },
		{ "3", "{'a': '${X}'}", "{\"a\":\"${X}\"}" },
		{ "broken", "{'a': 1}", "{\"a\":1}" },
	};

	put_config("");
	for (size_t i = 0; i < COUNT(layers); i++) {
		put("h/HOOK.json", text("{'x-config': %s}", layers[i][0]));
		put("hooks.json", text("{'h': {'path': 'h', 'x-config': %s}}", layers[i][1]));
		ck_assert_str_eq(resolved("hooks.@local/h.x-config"), layers[i][2]);
	}
	assert_contains(ctl(0, "catalog resolve").err, "warning: Hook \"h\"");
}

TEST(values_come_out_as_javascript_prints_them)
{
	put_config("");
	put("mcp.json",
	    "{'b': {'k': 1, '10': 1.0, '2': 1e21, '02': [], 'k': 12345678901234567890123,"
	    "'4294967295': '\\u001f\\/\\u007f\\u00e9\\t', 'o': {'z': false, '0': -0}},"
	    "'7': {}}");
	put("z.mcp.json", "{'3': {}}");
	assert_contains(
		ctl(0, "catalog resolve").out,
		"      \"2\": 1e+21,\n      \"10\": 1,\n      \"k\": 1.2345678901234568e+22,\n"
		"      \"02\": [],\n      \"4294967295\": \"\\u001f/\x7f\xc3\xa9\\t\",\n"
		"      \"o\": {\n        \"0\": 0,\n        \"z\": false\n      }\n");
	ck_assert_str_eq(keys("", "mcp"), "@local/7 @local/b @local/3\n");
	ck_assert_str_eq(keys("--no-scope", "mcp"), "3 7 b\n");
}

static const struct {
	const char *file, *json, *message;
} breaches[] = {
	{ "air.json", "{}", "\"name\" is missing" },
	{ "air.json", "{'name': 'a b'}", "name: must be letters" },
	{ "air.json", "{'name': 'a', 'gitProtocol': 'ftp'}", "must be one of" },
	{ "air.json", "{'name': 'a', 'skills': ['gone.json']}",
	  "error: skills.0: there is no file" },
	{ "skills.json", "{,}", "error: left out of the catalog" },
	{ "skills.json", "{'a': {'description': 'd'}}", "Skill \"a\": the required key \"path\"" },
	{ "skills.json", "{'a': {'description': '', 'path': 'skills/bake'}}", "not be empty" },
	{ "skills.json", "{'a.b': {'description': 'd', 'path': 'skills/bake'}}", "has a key with" },
	{ "skills.json", "{'a': {'description': 'd', 'path': 'x'}}", "no file at x/SKILL.md" },
	{ "references.json", "{'a': {'description': 'd', 'path': 'skills'}}", "no file at skills" },
	{ "mcp.json", "{'a[1]': {'type': 'stdio'}}", "needs \"command\"" },
	{ "mcp.json", "{'a': {'type': 'sse', 'url': 'u', 'args': []}}", "takes no \"args\"" },
	{ "mcp.json", "{'a': {'type': 'http', 'url': 'u'}}", "must be one of" },
	{ "roots.json", "{'a': {'description': 'd', 'user_invocable': 1}}", "must be a boolean" },
	{ "plugins.json", "{'a': {'description': 'd', 'version': '1.0'}}", "must be a version" },
	{ "plugins/bakery/.plugin/plugin.json", "{\n'homepage': 'x'}",
	  "plugin.json:2:13: error: homepage: Plugin \"bakery\": must be an absolute URL" },
	{ "plugins/bakery/.plugin/plugin.json", "{'skills': './skills/'}", "must be an array" },
	{ "hooks/oven-check/HOOK.json", "{'event': 'stop'}", "\"command\" is missing" },
	{ "hooks/oven-check/HOOK.json", "", "unusable HOOK.json" },
};

TEST_EACH(validation_finds_a_breach, COUNT(breaches))
{
	copy_catalog(".");
	ck_assert_str_eq(ctl(0, "catalog validate").err, "");
	put(breaches[_i].file, breaches[_i].json);
	assert_contains(ctl(1, "catalog validate").err, breaches[_i].message);
}

TEST(validation_only_warns_of_unknown_keys)
{
	put("air.json", "{'name': 'a', 'skils': []}");

	outcome result = ctl(0, "catalog validate");

	assert_contains(result.err, "did you mean \"skills\"?");
	assert_contains(result.out, "air.json is valid");
}

TEST(validate_takes_one_manifest)
{
	write_file("b/.plugin/plugin.json", requoted("{'version': '1.0.0', 'skills': ['knead']}"));
	ck_assert_str_eq(ctl(0, "validate --strict b/.plugin/plugin.json").err, "");
	write_file(".plugin/plugin.json", requoted("{'mcpServers': []}"));
	assert_contains(ctl(0, "validate .plugin/plugin.json").err, "warning: mcpServers: unknown");
	ctl(1, "validate --strict .plugin/plugin.json");
	write_file(".plugin/plugin.json", requoted("{\n'skills': './skills/', 'version': '1'}"));

	const char *said = ctl(1, "validate .plugin/plugin.json").err;

	assert_contains(said, ".plugin/plugin.json:2:11: error: skills: must be an array");
	assert_contains(said, "error: version: must be a version");
}
