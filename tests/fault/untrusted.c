/* What a clone can bring: crafted state, links that lead away, and files that are not files. */
#include "support/sources.h"

#include <string.h>

#define STAGING ".aiwg/.local/staging"
#define SECRET "not-for-the-project"
#define BYSTANDER "{\"note\": \"" SECRET "\"}\n"
#define NO_VERSION "0000000000000000000000000000000000000000000000000000000000000000\t0"

static const char *const commands[] = {
	"doctor",
	"diff",
	"use --dry-run",
	"use",
	"use --force",
	"plugin build kit --out dist --force",
	"config set note x",
	"activity-log",
	"new-bundle fresh",
	"promote kit --to corpus team",
	"remove --all --force",
};

static const char *bystanders_version(void)
{
	return text("%s\t%zu", hash_of(BYSTANDER), strlen(BYSTANDER));
}

/* A deployed bundle with a change waiting, and bystanders outside, in .git and in the project. */
static void prepare(void)
{
	static const char *const folders[] = { "../home/outside", ".git", "src" };

	add_bundle("kit", NULL);
	add_to_bundle("kit", "rules/tidy.md", "Tidy up.\n");
	add_to_bundle("kit", ".mcp.json", requoted("{'mcpServers': {'shed': {'command': 'a'}}}"));
	write_file(".aiwg/aiwg.config", requoted("{'providers': ['claude', 'codex']}"));
	ctl(0, "use");
	add_to_bundle("kit", "rules/tidy.md", "Tidy up twice.\n");
	add_to_bundle("kit", ".mcp.json", requoted("{'mcpServers': {'shed': {'command': 'b'}}}"));
	for (size_t i = 0; i < COUNT(folders); i++) {
		write_file(text("%s/file", folders[i]), BYSTANDER);
		sh("cd %s && mkdir empty && for name in tidy.md kit.json ledger journal; do "
		   "cp file $name; done",
		   folders[i]);
	}
}

static const char *bystanders(void)
{
	return text("%s%s%s", snapshot("../home", NULL), snapshot(".git", NULL),
		    snapshot("src", NULL));
}

/* Runs every command. Each may refuse, but none may hang, crash, or touch or copy a bystander. */
static void assert_harmless(const char *craft)
{
	const char *before = bystanders();

	for (size_t i = 0; i < COUNT(commands); i++) {
		outcome ending = run("bundlectl %s", commands[i]);

		ck_assert_msg(ending.code <= 3 && !strstr(ending.out, SECRET),
			      "%.300s: `%s` exited with %d\n%.2000s%.2000s", craft, commands[i],
			      ending.code, ending.out, ending.err);
	}
	ck_assert_msg(strcmp(bystanders(), before) == 0, "%.300s: a bystander changed", craft);
	ck_assert_str_eq(sh("find . -name .git -prune -o -name src -prune -o -type f "
			    "-exec grep -l " SECRET " {} + || :"),
			 "");
}

static const char *const our_paths[] = {
	".aiwg",
	".aiwg-location",
	".aiwg/aiwg.config",
	".aiwg/activity.log",
	".aiwg/.gitattributes",
	".aiwg/receipts",
	".aiwg/receipts/kit.json",
	".aiwg/.local",
	".aiwg/.local/.gitignore",
	".aiwg/.local/backups",
	".aiwg/.local/cache",
	".aiwg/.local/ledger",
	".aiwg/.local/receipts",
	".aiwg/.local/staging",
	".aiwg/.local/staging/journal",
	".aiwg/.local/staging/seal",
	".claude",
	".claude/rules",
	".claude/rules/tidy.md",
	".codex/config.toml",
	".mcp.json",
	"AGENTS.md",
	"dist/.claude-plugin",
	"dist/.claude-plugin/plugin.json",
	"dist/.claude-plugin/.local",
};

/* Shell commands that put something at "$1". */
static const char *const impostors[] = {
	"mkfifo \"$1\"",
	"ln -s /dev/zero \"$1\"",
	"ln -s \"$PWD/$1\" \"$1\"",
	"ln -s ~/outside \"$1\"",
	"ln -s ~/outside/file \"$1\"",
	"ln -s ~/outside/new \"$1\"",
	"ln -s \"$PWD/.git\" \"$1\"",
	"ln -s \"$PWD/.git/file\" \"$1\"",
	"ln -s \"$PWD/.git/new\" \"$1\"",
};

TEST_EACH(no_link_or_special_file_leads_anywhere, COUNT(our_paths))
{
	prepare();
	write_file(".claude/rules/tidy.md", "Edited, so that there is a backup to make.\n");
	sh("cp -a . ../original");
	for (size_t i = 0; i < COUNT(impostors); i++) {
		sh("set -- %s && rm -rf \"$1\" && mkdir -p \"$(dirname \"$1\")\" && %s",
		   our_paths[_i], impostors[i]);
		assert_harmless(text("%s at %s", impostors[i], our_paths[_i]));
		sh("find . -mindepth 1 -delete && cp -a ../original/. .");
	}
}

static const char *const locations[] = { "~",    "~/outside",  "../home/outside",
					 ".git", ".git/empty", "away" };

TEST_EACH(the_location_file_leads_to_no_foreign_folder, COUNT(locations))
{
	prepare();
	sh("ln -s ~/outside away");
	write_file(".aiwg-location", locations[_i]);
	assert_contains(ctl(1, "use").err, strstr(locations[_i], ".git") ?
						   "not a folder for AIWG's artifacts" :
						   "bundlectl allow");
	assert_harmless(locations[_i]);
}

static const char *deep_path(const char *start, size_t depth)
{
	return sh("printf %s; yes /a | head -n %zu | tr -d '\\n'", start, depth);
}

static void link_away(void)
{
	sh("ln -s ~/outside .claude/rules/away && ln -s ../../.git .claude/rules/git");
}

enum { FOREIGN_PATHS = 11 };

/* A path that state may not name, or that leads through a link to where it may not. */
static const char *foreign_path(int index)
{
	const char *const paths[FOREIGN_PATHS] = {
		"../home/outside/file",
		text("%s/outside/file", sh("printf %%s ~")),
		".claude/rules/../../../home/outside/file",
		".claude/rules/away/file",
		".claude/rules/git/file",
		".claude/rules/../../src/file",
		".git/file",
		"src/file",
		"",
		deep_path(".claude/rules", 1500),
		deep_path(".claude/rules", 1000000),
	};

	link_away();
	return paths[index];
}

static void write_receipt(const char *members)
{
	write_file(
		".aiwg/receipts/odd.json",
		requoted(text(
			"{'format': 1, 'id': 'odd', 'type': 'extension', 'origin': 'project-local',"
			" 'providers': {'claude': {}}, 'artifacts': [], 'outputs': [{%s,"
			" 'sha256': '%s', 'providers': ['claude']}]}",
			members, hash_of(BYSTANDER))));
}

TEST_EACH(a_receipt_claims_nothing_foreign, FOREIGN_PATHS)
{
	prepare();

	const char *path = foreign_path(_i);

	write_receipt(text("'path': '%s'", path));
	assert_harmless(path);
}

TEST(a_receipt_is_believed_about_our_own_places)
{
	prepare();
	write_file(".claude/rules/odd.md", BYSTANDER);
	write_receipt("'path': '.claude/rules/odd.md'");
	ctl(0, "remove odd");
	assert_absent(".claude/rules/odd.md");
}

TEST(a_receipt_names_no_bottomless_container)
{
	prepare();
	write_receipt(
		text("'path': '.mcp.json', 'form': 'json-member', 'name': 'x', 'container': '%s'",
		     deep_path("/b", 1000000)));
	assert_contains(ctl(1, "remove odd").err, "not a place that bundles are deployed to");
}

TEST_EACH(a_ledger_claims_and_restores_nothing_foreign, 2 * FOREIGN_PATHS)
{
	prepare();

	const char *path = foreign_path(_i / 2);

	/* The row either owns the path, or has it as the backup of a displaced original. */
	write_file(".aiwg/.local/ledger",
		   text("bundlelife-ledger\t1\nbundle\tkit\nfile\t%s\t%s\t\tclaude\t%s\n",
			_i % 2 ? ".claude/rules/gone.md" : path, bystanders_version(),
			_i % 2 ? path : "\\0"));
	assert_harmless(path);
}

TEST_EACH(a_registry_claims_nothing_foreign, 4)
{
	static const char *const keys[] = { "rules/../../src/file", "rules/away/file",
					    "../../home/outside/file", "skills/../../.git/file" };

	prepare();
	link_away();
	write_file(".aiwg/aiwg.config",
		   requoted(text("{'installed': {'odd': {'source': 'project-local', 'version': '1',"
				 " 'localPath': '../home/outside/', 'localType': 'extension',"
				 " 'deployedTo': {'claude': {'rules': 1}},"
				 " 'artifactHashes': {'%s': '%s'}}}}",
				 keys[_i], hash_of(BYSTANDER))));
	assert_harmless(keys[_i]);
}

static const char *journal_row(const char *kind, const char *path, const char *slot)
{
	return text("%s\t%s\t%s\t%s\t%s\t493\t\n", kind, path, slot, NO_VERSION,
		    bystanders_version());
}

static void write_journal(const char *rows)
{
	const char *body = text("bundlelife-journal\t1\t1\t1\n%s", rows);

	write_file(STAGING "/seal", "");
	write_file(STAGING "/journal", text("%s%s\n", body, hash_of(body)));
}

TEST(a_copied_journal_is_believed_about_our_own_places)
{
	prepare();
	write_file(".claude/rules/new/odd.md", BYSTANDER);
	write_journal(text("%s%s", journal_row("make", ".claude/rules/new", STAGING "/0"),
			   journal_row("put", ".claude/rules/new/odd.md", STAGING "/0/odd.md")));
	assert_contains(ctl(0, "use").err, "an interrupted change was undone");
	assert_absent(".claude/rules/new");
}

TEST_EACH(a_journal_moves_nothing_foreign, FOREIGN_PATHS)
{
	prepare();

	const char *path = foreign_path(_i);
	const char *const rows[] = {
		journal_row("put", path, STAGING "/9"),
		journal_row("swap", path, STAGING "/0"),
		journal_row("take", text("%s.new", path), STAGING "/0"),
		journal_row("take", ".claude/rules/loot.md", path),
		journal_row("prune", text("%s.new", path), "\\0"),
		journal_row("make", "src/empty", STAGING "/9"),
	};

	for (size_t i = 0; i < COUNT(rows); i++) {
		write_file(STAGING "/0", "planted\n");
		write_journal(rows[i]);
		assert_harmless(rows[i]);
	}
}

/* Rows are undone last first: the second plants a link, and the first would write through it. */
TEST_EACH(a_journal_plants_no_link_to_write_through, 3)
{
	static const char *const plants[][2] = {
		{ "ln -s ~/outside 1", "door" },
		{ "ln -s ~/outside 1.old", "door" },
		{ "mkdir 1 && ln -s ~/outside 1/link", "door/link" },
	};

	prepare();
	write_file(STAGING "/0", "planted\n");
	sh("cd " STAGING " && %s", plants[_i][0]);
	write_journal(
		text("%s%s",
		     journal_row("take", text(".claude/rules/%s/new", plants[_i][1]), STAGING "/0"),
		     journal_row("swap", ".claude/rules/door", STAGING "/1")));
	assert_harmless(plants[_i][0]);
}

TEST(a_staging_folder_is_cleared_without_following_its_links)
{
	prepare();
	write_file("../home/.bundlelife-staging-1-1/0", "another project's\n");
	write_file(STAGING "/seal", "");
	sh("cd " STAGING " && ln -s ~/.bundlelife-staging-1-1 area-1 && ln -s ~/outside 0");
	assert_harmless("links in the staging folder");
	assert_absent(STAGING);
}

TEST(a_crafted_cache_hides_no_edit)
{
	prepare();
	sh("yes | head -c 50000 >.aiwg/.local/cache");
	write_file(".claude/rules/tidy.md", "Edited.\n");
	ctl(1, "use");
	assert_file(".claude/rules/tidy.md", "Edited.\n");
}
