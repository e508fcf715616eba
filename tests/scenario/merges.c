/* Conflicts that git leaves in generated text, in sources and in the user's own text. */
#include "support/projects.h"
#include "support/repositories.h"

#include <string.h>

#define TIDY ".aiwg/extensions/tidy/"
#define RECEIPT ".aiwg/receipts/tidy.json"
#define BACKUP ".aiwg/.local/backups/1/"
#define CONFLICT(ours, theirs) "<<<<<<< HEAD\n" ours "=======\n" theirs ">>>>>>> side\n"

static const char *const styles[] = { "merge", "diff3", "zdiff3" };

static void start(void)
{
	write_file(".aiwg/aiwg.config", "{\n  \"providers\": [\"claude\", \"codex\"]\n}\n");
	add_to_bundle("tidy", "rules/other.md", "other\n");
	deploy_tidy("short\n");
	commit_all();
}

/* Runs each command on a branch of its own, deploys and commits, and merges. */
static outcome merge(const char *style, const char *ours, const char *theirs)
{
	sh("git checkout -q -b side && { %s; } && bundlectl use", theirs);
	commit_all();
	sh("git checkout -q main && { %s; } && bundlectl use", ours);
	commit_all();
	return run("git -c merge.conflictStyle=%s merge -q side", style);
}

static const char *add_server(const char *bundle, const char *name)
{
	return text("bundlectl new-bundle %s --starter rule && echo '{\"mcpServers\": {\"%s\": "
		    "{\"command\": \"x\"}}}' >.aiwg/extensions/%s/.mcp.json",
		    bundle, name, bundle);
}

static void assert_healed(void)
{
	sh_exits(1, "grep -rl '^<<<<<<<' . --exclude-dir=.git --exclude-dir=.local");
	ctl(0, "use --check");
	ctl(0, "doctor");
}

TEST(edits_to_neighbouring_rules_of_one_block_do_not_conflict)
{
	start();
	ck_assert_int_eq(
		merge("merge", "echo a >" TIDY "rules/other.md", "echo b >" TIDY "rules/short.md")
			.code,
		0);
	sh("rm -r .aiwg/.local");
	ctl(0, "use --check");
	add_to_bundle("tidy", "rules/short.md", "c\n");
	ctl(0, "use");
	assert_contains(read_file("AGENTS.md"), "\na\n\n## Rule: short\n\nc\n");
	assert_absent(BACKUP);
}

TEST(an_edit_to_a_block_is_seen_by_its_sections)
{
	start();
	sh("rm -r .aiwg/.local");
	write_file("AGENTS.md", sh("sed 's/^other$/mine/' AGENTS.md"));
	assert_contains(ctl(1, "use").err, "edited here, so it is kept");
	add_to_bundle("tidy", "rules/short.md", "c\n");
	assert_contains(ctl(1, "use").err, "changed in the bundle too");
	assert_contains(read_file("AGENTS.md"), "mine");
}

TEST(dense_state_is_left_alone_until_it_changes)
{
	start();
	write_file(RECEIPT, sh("grep . " RECEIPT));
	write_file(".aiwg/aiwg.config", sh("grep . .aiwg/aiwg.config"));
	ctl(0, "use --check");
	deploy_tidy("new\n");
	commit_all();
	ck_assert_int_eq(
		merge("merge", "echo a >" TIDY "rules/other.md", "echo b >" TIDY "rules/short.md")
			.code,
		0);
}

TEST(a_block_on_record_in_format_1_is_known_and_gets_its_sections_when_it_changes)
{
	start();

	const char *receipt = read_file(RECEIPT);
	const char *hash = strstr(strstr(receipt, "markdown-block"), "0000");
	const char *whole = sh(
		"printf '## Rule: other\\n\\nother\\n\\n## Rule: short\\n\\nshort\\n' | sha256-of");

	write_file(RECEIPT, text("{\"format\": 1%.*s%.64s\", \"providers\": [\"codex\"]}]}\n",
				 (int)(hash - strchr(receipt, ',')), strchr(receipt, ','), whole));
	sh("rm -r .aiwg/.local");
	ctl(0, "use --check");
	deploy_tidy("new\n");
	assert_contains(read_file("AGENTS.md"), "\nnew\n");
	ck_assert_str_eq(json_at(read_file(RECEIPT), "format"), "2");
	assert_absent(BACKUP);
}

TEST_EACH(two_new_bundles_heal_and_stay_owned, 2 * COUNT(styles))
{
	bool has_crlf = _i >= (int)COUNT(styles);

	write_file("AGENTS.md", "# Mine\n");
	write_file(".mcp.json", "{\n  // mine\n  \"mcpServers\": {\n    \"own\": {}\n  }\n}\n");
	start();
	if (has_crlf)
		sh("git config core.autocrlf true && rm AGENTS.md .mcp.json && git checkout -q .");

	const char *own = sh("cat AGENTS.md .mcp.json");

	ck_assert_int_eq(
		merge(styles[_i % (int)COUNT(styles)], add_server("a", "s"), add_server("b", "t"))
			.code,
		1);
	assert_contains(read_file(".aiwg/aiwg.config"), "<<<<<<<");
	assert_contains(ctl(1, "doctor").out, "AGENTS.md:");
	ctl(1, "use --check");
	assert_contains(ctl(0, "use --verbose").err, "this run heals it");
	assert_healed();
	assert_contains(read_file(".mcp.json"), "\"t\"");
	ctl(0, "remove a b");
	ck_assert_str_eq(sh("cat AGENTS.md .mcp.json"), own);
	assert_absent(".codex");
}

TEST(a_receipt_in_conflict_owns_what_either_side_owned)
{
	start();
	ck_assert_int_eq(
		merge("merge", "echo a >" TIDY "rules/x.md", "echo b >" TIDY "rules/y.md").code, 1);
	sh("rm -r .aiwg/.local " TIDY "rules/x.md " TIDY "rules/y.md");
	ctl(0, "use");
	assert_healed();
	ck_assert_str_eq(sh("ls .claude/rules"), "other.md\nshort.md\n");
}

/* The server's row lies next to the block's, which gains or loses its sections. */
TEST_EACH(a_conflict_that_ends_inside_a_row_of_the_receipt_heals, 4 * COUNT(styles))
{
	const char *server =
		"echo '{\"mcpServers\": {\"s\": {\"command\": \"x\"}}}' >" TIDY ".mcp.json";
	const char *rule = _i & 1 ? "rm " TIDY "rules/a.md" : "echo a >" TIDY "rules/a.md";

	write_file(".aiwg/aiwg.config", "{\"providers\": [\"claude\", \"codex\", \"gemini\"]}\n");
	if (_i & 1)
		add_to_bundle("tidy", "rules/a.md", "a\n");
	deploy_tidy("short\n");
	commit_all();
	ck_assert_int_eq(merge(styles[_i / 4], _i & 2 ? rule : server, _i & 2 ? server : rule).code,
			 1);
	assert_contains(read_file(RECEIPT), "<<<<<<<");
	sh("rm -r .aiwg/.local");
	ctl(0, "use");
	assert_healed();
	ctl(0, "remove tidy");
	assert_absent(".mcp.json");
	assert_absent("AGENTS.md");
}

TEST(a_source_in_conflict_is_an_error_until_it_is_resolved)
{
	start();
	merge("merge", "echo a >" TIDY "rules/short.md", "echo b >" TIDY "rules/short.md");
	assert_contains(ctl(1, "use").err, TIDY "rules/short.md:1:1: ");
	assert_contains(ctl(1, "validate").err, "conflict markers");
	add_to_bundle("tidy", "rules/short.md", "a and b\n");
	ctl(0, "use");
	assert_healed();
	assert_file(RULE, "a and b\n");
	assert_absent(BACKUP);
}

TEST_EACH(markers_in_code_count_only_while_git_has_the_file_unmerged, 2)
{
	const char *path = _i ? TIDY "skills/saw/SKILL.md" : TIDY "skills/saw/run.py";
	const char *write = "printf '```\\n%s\\n```\\n' ";

	add_to_bundle("tidy", "skills/saw/SKILL.md", "Saw.\n");
	add_to_bundle("tidy", "skills/saw/run.py", "");
	sh("%s c >%s", write, path);
	start();
	merge("merge", text("%s a >%s", write, path), text("%s b >%s", write, path));
	assert_contains(ctl(1, "use").err, text("%s:2:1: ", path));
	sh("git add %s", path);
	ctl(0, "use");
	ctl(0, "use --check");
}

TEST(an_example_of_a_conflict_in_a_fence_is_text)
{
	static const char example[] = "Like so:\n\n```\n" CONFLICT("a\n", "b\n") "```\n";

	write_file("AGENTS.md", example);
	start();
	deploy_tidy(example);
	ctl(0, "use --check");
	ctl(0, "remove tidy");
	assert_file("AGENTS.md", example);
}

static const struct {
	const char *path;
	const char *content;
	const char *place;
} own_conflicts[] = {
	{ "AGENTS.md", "# Mine\n" CONFLICT("a\n", "b\n"), "AGENTS.md:2:1: " },
	{ "AGENTS.md", "# Mine\n" CONFLICT("a\n", " a\n"), "AGENTS.md:2:1: " },
	{ "AGENTS.md", "# Mine\n" CONFLICT("a\n||||||| base\na\n", "b\n"), "AGENTS.md:2:1: " },
	{ "AGENTS.md", "# Mine\n" CONFLICT("a\n||||||| base\nb\n", "a\n"), "AGENTS.md:2:1: " },
	{ ".mcp.json", "{\n" CONFLICT("// a\n", "// b\n") "}\n", ".mcp.json:2:1: " },
	{ ".mcp.json", "{\"mcpServers\": {\n" CONFLICT("\"own\": {}\n", "") "}}\n",
	  ".mcp.json:2:1: " },
	{ ".codex/config.toml", CONFLICT("model = \"a\"\n", "model = \"b\"\n"),
	  "config.toml:1:1: " },
	{ ".aiwg/aiwg.config",
	  "{\n\"installed\": {\n" CONFLICT("\"a\": {}\n", "\"b\": {}\n") "},\n" CONFLICT(
		  "\"providers\": [\"claude\"]\n", "\"providers\": [\"codex\"]\n") "}\n",
	  "aiwg.config:9:1: " },
	{ ".aiwg/aiwg.config",
	  "{\"installed\": {\n" CONFLICT("\"sdlc\": {\"version\": \"1\"}\n",
					 "\"sdlc\": {\"version\": \"2\"}\n") "}}\n",
	  "aiwg.config:2:1: " },
};

TEST_EACH(a_conflict_in_the_users_own_text_is_an_error_with_its_line, COUNT(own_conflicts))
{
	add_tidy("rule\n");
	add_to_bundle("tidy", ".mcp.json", "{\"mcpServers\": {\"s\": {\"command\": \"x\"}}}");
	write_file(own_conflicts[_i].path, own_conflicts[_i].content);
	assert_contains(ctl(1, "use --force --provider claude,codex").err, own_conflicts[_i].place);
	assert_file(own_conflicts[_i].path, own_conflicts[_i].content);
}

TEST_EACH(the_base_shows_which_side_changed_the_users_text, 2)
{
	const char *notes = "printf '\\nMy notes.\\n' >>AGENTS.md";

	start();
	merge("merge", _i ? notes : add_server("a", "s"), _i ? add_server("a", "s") : notes);
	assert_contains(ctl(1, "use").err, "--conflict=diff3");
	sh("git checkout --conflict=diff3 AGENTS.md");
	ctl(0, "use");
	assert_healed();
	assert_contains(read_file("AGENTS.md"), "\nMy notes.\n");
	assert_contains(read_file("AGENTS.md"), "bundlelife:begin a ");
}

TEST_EACH(a_hook_that_the_user_put_into_our_group_outlives_a_conflict, 2)
{
	const char *path = _i ? ".codex/hooks.json" : ".claude/settings.json";

	add_to_bundle(
		"tidy", "hooks/hooks.json",
		requoted(
			"{'hooks': {'Stop': [{'hooks': [{'type': 'command', 'command': 'a'}]}]}}"));
	start();

	const char *before = read_file(path);
	const char *line = strstr(before, "\"command\": \"");
	const char *rest = strchr(line, '\n') + 1;
	const char *ours = text("%.*s", (int)(rest - line), line);
	const char *older = text("\"command\": \"old; %s", ours + strlen("\"command\": \""));
	const char *theirs = text("%s}, {\"type\": \"command\", \"command\": \"mine\"\n", older);
	const char *head = text("%.*s\n", (int)(line - before), before);
	const char *conflicted = text("%s" CONFLICT("%s", "%s") "%s", head, ours, theirs, rest);

	write_file(path, conflicted);
	assert_contains(ctl(1, "use").err, "--conflict=diff3");
	assert_file(path, conflicted);
	write_file(path, text("%s" CONFLICT("%s||||||| base\n%s", "%s") "%s", head, ours, older,
			      theirs, rest));
	ctl(0, "use");
	assert_contains(read_file(path), "\"mine\"");
	assert_lacks(read_file(path), "old; ");
	ctl(0, "use --check");
}

TEST(placeholders_in_a_conflict_are_not_the_users_text)
{
	static const char vacant[] = "{\"matcher\": \"bundlelife::vacant\", \"hooks\": []},\n";

	add_example_bundles();
	ctl(0, "use --provider codex");

	const char *hooks = read_file(".codex/hooks.json");
	const char *first = strstr(hooks, "[\n") + 2;

	write_file(".codex/hooks.json",
		   text("%.*s" CONFLICT("%s%s", "%s") "%s", (int)(first - hooks), hooks, vacant,
			vacant, vacant, first));
	ctl(0, "use --provider codex");
	assert_lacks(read_file(".codex/hooks.json"), "<<<<<<<");
}

TEST(an_edit_that_hides_in_a_conflict_goes_to_a_backup)
{
	static const char edited[] = CONFLICT("short\n", "my edit\n");

	start();
	write_file(RULE, edited);

	const char *block = read_file("AGENTS.md");
	const char *body = strstr(block, "\nshort\n") + 1;
	const char *conflicted =
		text("%.*s%s%s", (int)(body - block), block, edited, body + strlen("short\n"));

	write_file("AGENTS.md", conflicted);
	ctl(0, "use");
	assert_file(RULE, "short\n");
	assert_file("AGENTS.md", block);
	assert_file(BACKUP RULE, edited);
	assert_file(BACKUP "AGENTS.md", conflicted);
}

/* Git takes the first lines of the block from the side that renamed the server, and leaves the rest
 * in conflict. So one side of the conflict has the new name and the old arguments. */
TEST(an_entry_that_git_pieced_together_heals_in_a_run_for_another_bundle)
{
	add_to_bundle("tidy", ".mcp.json",
		      "{\"mcpServers\": {\"old\": {\"command\": \"x\", \"args\": [\"old\"]}}}\n");
	start();

	const char *block = read_file(".codex/config.toml");

	write_file(TIDY ".mcp.json", sh("sed s/old/new/g " TIDY ".mcp.json"));
	sh("%s && bundlectl use", add_server("a", "s"));

	const char *healthy = read_file(".codex/config.toml");
	const char *start_of_new = strstr(healthy, "# bundlelife:begin new");
	const char *args = strstr(start_of_new, "args");

	write_file(".codex/config.toml", text("%.*s" CONFLICT("%s", "%s"), (int)(args - healthy),
					      healthy, strstr(block, "args"), args));
	ctl(0, "use a");
	assert_file(".codex/config.toml", healthy);
	assert_contains(read_file(BACKUP ".codex/config.toml"), "[\"old\"]");
	ctl(0, "use");
	assert_healed();
}

TEST(an_edit_of_an_ignored_output_is_not_taken_for_gits_work)
{
	write_file(".gitignore", ".claude/\n");
	add_to_bundle("tidy", "rules/long.md", "1\n2\n3\n");
	start();
	merge("merge", "printf 'a\\n2\\n3\\n' >" TIDY "rules/long.md",
	      "printf '1\\n2\\nb\\n' >" TIDY "rules/long.md");
	write_file(".claude/rules/long.md", "mine\n");
	assert_contains(ctl(1, "use").err, "edited here");
	assert_file(".claude/rules/long.md", "mine\n");
}

static const char *update_to(const char *word, const char *flags)
{
	return text("echo 'echo %s' >../knots/hooks/check.sh && git -C ../knots commit -qam %s && "
		    "bundlectl update %s",
		    word, word, flags);
}

/* Both sides move the pin, and only one approves the script that it finds. */
TEST_EACH(a_healed_receipt_approves_only_what_a_side_approved, 2)
{
	const char *approving = update_to("approved", "--allow-run");
	const char *withholding = update_to("unapproved", "");

	make_knots(true);
	ctl(0, "add ../knots#main");
	commit_all();
	ck_assert_int_eq(
		merge("merge", _i ? approving : withholding, _i ? withholding : approving).code, 1);

	const char *approval =
		json_at(sh("git show %s:" KNOTS_RECEIPT, _i ? "main" : "side"), "approvedCode");

	ctl(0, "use");
	ctl(0, "use --check");
	assert_file(KNOTS_SCRIPT, _i ? "echo approved\n" : NULL);
	ck_assert_str_eq(json_at(read_file(KNOTS_RECEIPT), "approvedCode"),
			 _i ? approval : "(absent)");
}

TEST(what_lies_in_our_own_places_is_never_adopted)
{
	add_example_bundles();
	ctl(0, "use --provider claude,codex");
	sh("rm -r .aiwg/receipts .aiwg/.local .aiwg/aiwg.config");
	ctl(0, "use --provider claude,codex");
	ctl(0, "remove $(ls .aiwg/receipts | sed -n 's/^\\([a-z].*\\).json/\\1/p')");
	assert_absent(".agents/bundles");
	sh_exits(1, "grep -rlE 'bundlelife:|agents/bundles|Quick Reference' . --exclude-dir=.aiwg");
	assert_exists(".claude/rules/no-secrets.md");
}

TEST(an_adopted_file_goes_with_its_source_but_not_with_its_bundle)
{
	write_file(RULE, "short\n");
	write_file(".claude/rules/other.md", "other\n");
	start();
	sh("rm " TIDY "rules/other.md");
	ctl(0, "use");
	assert_absent(".claude/rules/other.md");
	assert_file(BACKUP ".claude/rules/other.md", "other\n");
	ctl(0, "remove tidy");
	assert_file(RULE, "short\n");
}

TEST(an_adopted_file_stays_if_its_artifact_is_only_withheld)
{
	add_bundle("tidy", NULL);
	add_to_bundle("tidy", "agents/scout.md", "---\ndescription: Scout\n---\nLook.\n");
	ctl(0, "use --provider cursor");
	sh("rm -r .aiwg/receipts .aiwg/.local .aiwg/aiwg.config");
	ctl(0, "use --provider cursor");
	add_to_bundle("tidy", "agents/scout.md",
		      "---\ndescription: Scout\nmaxTurns: 2\n---\nLook.\n");
	ck_assert_str_eq(
		step_at(ctl(0, "use --provider cursor --json").out, ".cursor/agents/scout.md"),
		"release/foreign");
}
