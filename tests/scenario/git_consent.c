/* Consent to the code of a source in git. */
#include "source/git/checkout.h"
#include "support/repositories.h"

#define SETTINGS ".claude/settings.json"

static void change_script(void)
{
	write_file("../knots/hooks/check.sh", "echo second\n");
	write_skill_in("../knots", "bowline", "Second.");
	commit_in("../knots");
}

TEST(code_is_withheld_until_it_is_approved)
{
	make_knots(true);
	assert_contains(ctl(0, "add ../knots#main").err, "sh ${CLAUDE_PLUGIN_ROOT}/hooks/check.sh");
	assert_exists(KNOTS_SKILL);
	assert_absent(SETTINGS);
	assert_contains(ctl(0, "use").err, "bundlectl update knots --allow-run");
	change_script();
	ctl(0, "update");
	assert_contains(read_file(KNOTS_SKILL), "Second.");
	assert_absent(SETTINGS);
	ctl(0, "update knots --allow-run");
	assert_contains(read_file(SETTINGS), "check.sh");

	/* Taking the approval out of the receipt takes the code away. */
	sh("rewrite /approvedCode/d " KNOTS_RECEIPT " && bundlectl use");
	assert_absent(SETTINGS);
}

TEST(a_changed_script_needs_approval_again)
{
	make_knots(true);
	ctl(0, "add ../knots#main --allow-run");

	const char *before = snapshot(".", "./.aiwg/.local");

	change_script();
	assert_contains(ctl(1, "update").err, "is not what was approved");
	assert_contains(ctl(1, "add ../knots#HEAD").err, "is not what was approved");
	assert_contains(ctl(0, "diff --update").out, "+echo second");
	ctl(0, "use");
	ck_assert_str_eq(snapshot(".", "./.aiwg/.local"), before);

	const char *digest = json_at(ctl(0, "update --allow-run --dry-run --json").out, "digest");

	ctl(0, "update --allow-run --expect %s", digest);
	assert_file(KNOTS_SCRIPT, "echo second\n");
	ctl(0, "use --check");
}

TEST(the_hint_approves_the_commit_and_then_follows_the_ref_that_was_asked_for)
{
	make_knots(true);
	ctl(0, "add ../knots#v1 --allow-run");
	change_script();

	const char *approve =
		text("update knots --ref %.40s --allow-run", sh("git -C ../knots rev-parse HEAD"));
	const char *hint =
		text("%s; then, to follow main again: bundlectl update knots --ref main", approve);

	assert_contains(ctl(1, "update knots --ref main").err, hint);
	assert_contains(ctl(1, "add ../knots#main").err, hint);
	write_file("../knots/hooks/check.sh", "echo third\n");
	commit_in("../knots");
	ctl(0, "%s", approve);
	ctl(1, "update knots --ref main");
	assert_file(KNOTS_SCRIPT, "echo second\n");
}

/* So it is for a file that was found in another letter case than the checkout lists. */
TEST(a_file_that_the_checkout_does_not_list_is_checked_too)
{
	bndl_report *report = bndl__result_new(NULL);
	const bndl__checkout checkout = { "files" };

	write_file("files/SKILL.md", "Plain.\xf3\xa0\x81\x81\n");
	ck_assert_uint_eq(bndl__checkout_file(report, &checkout, "files/SKILL.md")->traits,
			  BNDL__HAS_HIDDEN_TEXT);
	ck_assert_ptr_null(bndl__checkout_file(report, &checkout, "files/none.md"));
	bndl_report_free(report);
}

TEST(what_awaits_approval_or_a_fetch_is_called_so)
{
	make_knots(false);
	write_file("../knots/commands/now.md", "Now: !`date`\n");
	commit_in("../knots");
	ctl(0, "add ../knots#main");
	assert_contains(ctl(1, "show command now").err, "\"now\" is withheld until");
	assert_contains(ctl(1, "enable knots/command/now").err, "\"now\" is withheld until");
	sh("rm -r " GIT_CACHE);
	assert_contains(ctl(0, "list").out, "not fetched");
	assert_contains(ctl(1, "show skill bowline").err, "is not in the cache");
}

TEST_EACH(remove_tells_of_hooks_that_it_cannot_wire_anew, 2)
{
	make_knots(true);
	ctl(0, "add ../knots#main --allow-run --provider claude,copilot");
	if (_i)
		sh("rm -r " GIT_CACHE);
	assert_holds(ctl(0, "remove knots --provider copilot").err, "still end at once", _i);
	assert_holds(read_file(SETTINGS), "COPILOT_PROJECT_DIR", _i);
	ctl(0, "use --provider claude");
	assert_lacks(read_file(SETTINGS), "COPILOT_PROJECT_DIR");
}

TEST(a_terminal_asks)
{
	make_knots(true);
	assert_contains(sh("echo n | on-terminal 'bundlectl add ../knots#main'"), "Approve it?");
	assert_absent(SETTINGS);
	sh("echo y | on-terminal 'bundlectl update'");
	assert_file(KNOTS_SCRIPT, "echo first\n");
	assert_lacks(sh("echo n | on-terminal 'bundlectl update'"), "Approve it?");
	change_script();
	run("echo n | on-terminal 'bundlectl update'");
	assert_file(KNOTS_SCRIPT, "echo first\n");
}

/* A file of the source, its text, and the output that it gives once it is approved. */
static const char *const kinds_of_code[][3] = {
	{ ".mcp.json", "{\"tides\": {\"command\": \"tides\"}}", ".mcp.json" },
	{ "agents/a.md", "---\ndescription: A.\nmcpServers:\n  - t:\n      command: t\n---\nA.\n",
	  ".claude/agents/a.md" },
	{ "skills/s/SKILL.md",
	  "---\ndescription: S.\nhooks:\n  Stop:\n    - hooks:\n        - {type: command, command: x}\n"
	  "---\nS.\n",
	  ".claude/skills/s" },
	{ "skills/s/SKILL.md", "---\ndescription: S.\n---\nNow: !`date`\n", ".claude/skills/s" },
	{ "skills/s/SKILL.md", "---\ndescription: S.\n---\n```!\ndate\n```\n", ".claude/skills/s" },
	{ "skills/s/SKILL.md", "---\ndescription: S.\n<<: {hooks: {}}\n---\nS.\n",
	  ".claude/skills/s" },
	{ "commands/c.md", "Now:!`date`\n", ".claude/commands/c.md" },
	{ "commands/c.md", "Now: !{date}\n", ".claude/commands/c.md" },
	{ "commands/c.md", "Plain.\xf3\xa0\x81\x81\n", ".claude/commands/c.md" },
	{ "skills/bowline/.claude-plugin/plugin.json", "{}", KNOTS_SKILL },
	{ "skills/bowline/notes.md", "Plain.\xe2\x80\xae\xe2\x80\xac\n", KNOTS_SKILL },
	{ "skills/bowline/notes.md", "\xff A line of plain and harmless text.\xf3\xa0\x81\x81",
	  KNOTS_SKILL },
	{ "commands/c\xe2\x80\xae\xe2\x80\xac.md", "Plain.\n", ".claude/commands" },
	{ "skills/bowline/more/SKILL.md", "Now: !`date`\n", KNOTS_SKILL },
	{ "skills/s/SKILL.md", "Now:\xc2\xa0!`date`\n", ".claude/skills/s" },
	{ "skills/s/SKILL.md", "Now:\xe3\x80\x80!`date`\n", ".claude/skills/s" },
	{ "skills/s/SKILL.md", "Now: $1!$ARGUMENTS`date`\n", ".claude/skills/s" },
	{ "skills/s/SKILL.md", "``$1`!\ndate\n```\n", ".claude/skills/s" },
	{ "native/gemini/commands/c.toml", "prompt = \"!\\u007bdate}\"\n",
	  ".claude/commands/c.md" },
};

TEST_EACH(each_kind_of_code_needs_approval, COUNT(kinds_of_code))
{
	const char *const *kind = kinds_of_code[_i];

	make_knots(false);
	write_file(text("../knots/%s", kind[0]), kind[1]);
	commit_in("../knots");
	assert_contains(ctl(0, "add ../knots#main").err, "withheld until it is approved");
	assert_absent(kind[2]);
	ctl(0, "update --allow-run");
	assert_exists(kind[2]);
}

TEST(text_and_images_are_no_code)
{
	make_knots(false);
	write_skill_in("../knots", "bowline", "Use `println!`, `Sheet1!$A$1` and `\xc3\xa0!`.");
	write_file("../knots/skills/bowline/a.png", "\x89PNG\xff\xe2\x80\xae\xe2\x80\xac\xfe");
	commit_in("../knots");
	assert_lacks(ctl(0, "add ../knots#main").err, "approve");
	assert_exists(KNOTS_SKILL);
}

TEST(a_manifests_hidden_text_stays_out_of_the_quickref)
{
	sh("bundlectl new-bundle kit --description 'Plain\xf3\xa0\x81\x81' && "
	   "mv .aiwg/extensions/kit ../kit");
	commit_in("../kit");
	assert_contains(ctl(0, "add ../kit#main").err, "its manifest (hidden characters)");
	assert_lacks(sh("cat .claude/skills/*quickref/SKILL.md"), "\xf3");
	sh("rm -r " GIT_CACHE " && bundlectl use --check");
	ctl(0, "update --allow-run");
	assert_contains(sh("cat .claude/skills/*quickref/SKILL.md"), "\xf3");
}

TEST(the_hint_approves_the_code_that_it_showed)
{
	make_knots(true);
	assert_contains(ctl(0, "add ../knots#main").err, "update knots --allow-run --offline");
	change_script();
	ctl(0, "update knots --allow-run --offline");
	assert_file(KNOTS_SCRIPT, "echo first\n");
	ctl(1, "update");
}

TEST(a_variants_script_is_part_of_the_approval)
{
	make_knots(false);
	write_skill_in("../knots/native/claude", "bowline", "For Claude.");
	write_file("../knots/native/claude/skills/bowline/tie.sh", "echo first\n");
	write_file("../knots/commands/now.md", "Now: !`sh .claude/skills/bowline/tie.sh`\n");
	commit_in("../knots");
	ctl(0, "add ../knots#main --allow-run");
	write_file("../knots/native/claude/skills/bowline/tie.sh", "echo second\n");
	commit_in("../knots");
	assert_contains(ctl(1, "update").err, "is not what was approved");
	assert_file(".claude/skills/bowline/tie.sh", "echo first\n");
}

TEST(other_changes_keep_the_approval)
{
	make_knots(false);
	write_file("../knots/commands/now.md", "Now: !`sh .claude/skills/bowline/tie.sh`\n");
	write_file("../knots/skills/bowline/tie.sh", "echo first\n");
	commit_in("../knots");
	ctl(0, "add ../knots#main --allow-run");
	write_skill_in("../knots", "bowline", "Second.");
	commit_in("../knots");
	ctl(0, "update");
	assert_contains(read_file(KNOTS_SKILL), "Second.");

	write_file("../knots/skills/bowline/tie.sh", "echo second\n");
	commit_in("../knots");
	ctl(1, "update");
	/* The deployed copy of a broken command would stay, and run the new script. */
	write_file("../knots/commands/now.md", "\xff\n");
	commit_in("../knots");
	ctl(1, "update");
	assert_file(".claude/skills/bowline/tie.sh", "echo first\n");
}

TEST(choosing_more_code_needs_approval)
{
	make_knots(true);
	assert_lacks(ctl(0, "add ../knots#v1 --only bowline --allow-run").err, "approve");
	assert_contains(ctl(0, "add ../knots#v1").err, "withheld until it is approved");
	assert_absent(SETTINGS);
}

/* Their branch approves the second script, at a tag or on main. Ours then approves a third. */
TEST_EACH(a_merge_keeps_one_sides_pin_with_its_approval, 2)
{
	make_knots(true);
	write_file(".gitignore", ".claude/\n.agents/\n");
	ctl(0, "add ../knots#main --allow-run");
	commit_in(".");
	change_script();
	sh("git -C ../knots tag v2 && git checkout -qb theirs && bundlectl update knots --allow-run %s && "
	   "git commit -qam theirs && git checkout -q main && bundlectl use",
	   _i ? "--ref v2" : "");
	write_file("../knots/hooks/check.sh", "echo third\n");
	commit_in("../knots");
	sh("bundlectl update --allow-run && git commit -qam ours");
	sh_exits(1, "git merge theirs");
	assert_holds(ctl(0, "use").err, "the two sides of a merge pin", !_i);
	assert_file(KNOTS_SCRIPT, _i ? "echo second\n" : "echo third\n");
	assert_lacks(read_file(KNOTS_RECEIPT), "<<<<<<<");
	ctl(0, "use --check");
}
