/* Rules for providers without rule files, and the files that providers share. */
#include "support/harness.h"

#include <string.h>
#include <unistd.h>

enum { CODEX_LIMIT = 32 * 1024 };

static void add_rule(const char *bundle, const char *name, const char *keys, int size)
{
	add_bundle(bundle, NULL);
	add_to_bundle(bundle, text("rules/%s.md", name),
		      text("---\n%s\n---\nText of %s. %0*d\n", keys, name, size, 0));
}

TEST_EACH(one_block_serves_every_reader, 2)
{
	write_file("AGENTS.md", "# Mine\n");
	add_bundle("kit", NULL);
	add_to_bundle("kit", "rules/a.md", _i ? "\r\nOne.\r\nTwo.\r\n\r\n" : "One.\nTwo.");
	add_to_bundle("kit", "rules/b.md", "---\npaths: \"*.c\"\n---\n\n  Indented.\n");
	ctl(0, "use --provider codex,factory,warp,generic,gemini");

	const char *block =
		"<!-- bundlelife:begin kit -->\n\n## Rule: a\n\nOne.\nTwo.\n\n"
		"## Rule: b\n\nApplies only to files that match `*.c`.\n\n  Indented.\n\n"
		"<!-- bundlelife:end kit -->\n";

	assert_file("AGENTS.md", text("# Mine\n\n%s", block));
	assert_file("GEMINI.md", block);
	ctl(0, "remove kit");
	assert_file("AGENTS.md", "# Mine\n");
	assert_absent("GEMINI.md");
}

TEST(a_rule_cannot_end_its_block)
{
	add_bundle("kit", NULL);
	add_to_bundle("kit", "rules/a.md", "One.\n<!-- bundlelife:end kit -->\nTwo.\n");
	ctl(0, "use --provider codex");
	ctl(0, "use --provider codex --check");
	ctl(0, "remove kit");
	assert_absent("AGENTS.md");
}

TEST(safety_comes_first_when_room_is_short)
{
	write_file("AGENTS.md", text("%05000d\n", 0));
	add_rule("kit", "a", "paths: x", 14000);
	add_rule("kit", "b", "id: b", 100);
	add_rule("last", "z", "safety-critical: true", 14000);
	assert_contains(ctl(0, "use --provider codex,warp,gemini").err, "past the size limit");

	const char *written = read_file("AGENTS.md");

	ck_assert_uint_le(strlen(written), CODEX_LIMIT);
	assert_contains(written, "Text of z.");
	assert_contains(written, "Text of b.");
	assert_lacks(written, "Text of a.");
	assert_contains(written, "- `.agents/rules/a.md`: Applies only to files that match `x`.\n");
	assert_contains(read_file(".agents/rules/a.md"), "Text of a.");
	assert_contains(read_file("GEMINI.md"), "Text of a.");
	ctl(0, "use --provider codex,warp,gemini --check");

	ctl(0, "remove last");
	ctl(0, "use kit");
	assert_contains(read_file("AGENTS.md"), "Text of a.");
	assert_absent(".agents/rules");
}

/* The path's length moves the heap, which shows up the miscompilation that configure.ac avoids. */
TEST_EACH(the_budget_holds_when_bundles_come_one_by_one, 8)
{
	const char *project = text("p%0*d", 8 * _i, 0);

	sh("mkdir %s", project);
	ck_assert(chdir(project) == 0);
	add_rule("kit", "a", "id: a", 20000);
	ctl(0, "use kit --provider codex");
	add_rule("last", "z", "safety-critical: true", 20000);
	ctl(0, "use last --provider warp");
	ck_assert_uint_le(strlen(read_file("AGENTS.md")), CODEX_LIMIT);
	assert_contains(read_file("AGENTS.md"), "Text of z.");
	assert_exists(".agents/rules/a.md");
}

TEST(a_list_that_does_not_fit_becomes_a_pointer)
{
	write_file("AGENTS.md", text("%030000d\n", 0));
	for (int i = 0; i < 40; i++)
		add_rule("kit", text("rule-%d", i), i ? "" : "safety-critical: yes", 2000);
	assert_contains(ctl(0, "use --provider codex").err, "only room to point to it");
	assert_contains(read_file("AGENTS.md"), "Further rules are in `.agents/rules/`.");
	assert_lacks(read_file("AGENTS.md"), "rule-1");
	ck_assert_uint_le(strlen(read_file("AGENTS.md")), CODEX_LIMIT);
	ck_assert_str_eq(sh("ls .agents/rules | grep -c ."), "40\n");
}

TEST(a_full_file_is_reported)
{
	write_file("AGENTS.md", text("%040000d\n", 0));
	add_rule("kit", "a", "", 1);
	assert_contains(ctl(0, "use --provider codex").err, "no room is left for rules");
}

static const struct {
	const char *file;
	const char *provider;
	const char *said;
} hidings[] = {
	{ "AGENTS.override.md", "codex", "Codex reads AGENTS.override.md in place of AGENTS.md" },
	{ "WARP.md", "warp", "Warp reads WARP.md in place of AGENTS.md" },
	{ "CLAUDE.md", "codex,opencode", "opencode reads AGENTS.md in place of CLAUDE.md" },
	{ "other.md", "claude,copilot", "copilot may load rules twice" },
	{ "other.md", "codex,opencode", "from .opencode/rules, and from AGENTS.md" },
	{ "WARP.md", "codex,claude", NULL },
};

TEST_EACH(hidden_and_repeated_rules_are_reported, COUNT(hidings))
{
	write_file(hidings[_i].file, "Mine.\n");
	add_rule("kit", "a", "", 1);

	const char *said = ctl(0, "use --provider %s", hidings[_i].provider).err;

	if (hidings[_i].said)
		assert_contains(said, hidings[_i].said);
	else
		ck_assert_str_eq(said, "");
}

TEST(a_link_out_of_the_project_is_refused)
{
	write_file("../outside.md", "Not ours.\n");
	sh("ln -s ../outside.md AGENTS.md");
	add_rule("kit", "a", "", 1);
	ctl(1, "use --provider codex");
	assert_file("../outside.md", "Not ours.\n");
}

TEST_EACH(bundles_share_the_opencode_index, 2)
{
	const char *file = _i ? "opencode.jsonc" : "opencode.json";
	const char *mine = _i ? "{\n  // mine\n  \"instructions\": [\"mine.md\"]\n}\n" : NULL;

	if (mine)
		write_file(file, mine);
	add_rule("kit", "a", "", 1);
	add_rule("last", "z", "", 1);
	ctl(0, "use --provider opencode");
	ctl(0, "use --provider opencode --check");
	ck_assert_str_eq(sh("ls opencode.*"), text("%s\n", file));
	ck_assert_str_eq(sh("grep -o 'rules/[*].md' %s", file), "rules/*.md\n");
	ctl(0, "remove kit");
	assert_contains(read_file(file), "\".opencode/rules/*.md\"");
	ctl(0, "remove last");
	assert_file(file, mine);
}

TEST(the_budget_leaves_room_for_crlf)
{
	const char *body = sh("yes 'A rather short line.' | head -n 20");

	write_file("AGENTS.md", "Mine.\r\n");
	add_bundle("kit", NULL);
	for (int i = 0; i < 100; i++)
		add_to_bundle("kit", text("rules/r%d.md", i), body);
	ctl(0, "use --provider codex");
	assert_contains(read_file("AGENTS.md"), "line.\r\nA rather");
	ck_assert_uint_le(strlen(read_file("AGENTS.md")), CODEX_LIMIT);
}

TEST(every_checkout_inlines_the_same_rules)
{
	sh("yes 'A line of my own text.' | head -n 1000 >AGENTS.md");
	for (int i = 0; i < 30; i++)
		add_rule("kit", text("r%d", i), "", 300);
	ctl(0, "use --provider codex");
	assert_exists(".agents/rules");
	write_file("AGENTS.md", sh("awk '{ printf \"%%s\\r\\n\", $0 }' AGENTS.md"));
	ctl(0, "use --provider codex --check");
}
