#include "project/git/ignore.h"

#include "support/harness.h"

#include <stdlib.h>
#include <string.h>

#define MANIFEST ".aiwg/addons/kit/manifest.json"

static bool ignores(const char *path)
{
	const char *project = keep(realpath(".", NULL));
	bndl_report *report = bndl__result_new(NULL);
	bool ignored = bndl__git_ignores(report, project, text("%s/%s", project, path));

	ck_assert_uint_eq(report->diagnostics.count, 0);
	bndl_report_free(report);
	return ignored;
}

static const struct {
	const char *exclude;
	const char *top;
	const char *inner;
	bool ignored;
} cases[] = {
	{ "", "", "", false },
	{ "", ".aiwg\n", "", true },
	{ "", "\xef\xbb\xbf/.aiwg/\r\n", "", true },
	{ "", ".aiwg\r\r\n", "", false },
	{ "", ".AIWG\n", "", false },
	{ "", "# .aiwg\n/addons\n", "", false },
	{ "", ".aiwg/*\n!.aiwg/addons/\n", "", false },
	{ "", ".aiwg/\n!.aiwg/addons/\n", "", true },
	{ "", ".aiwg/**\n!.aiwg/addons/\n", "", true },
	{ "", "*.json", "!manifest.json", false },
	{ "", "!kit", "/addons/k?t", true },
	{ "", "manifest.json/", "", false },
	{ ".aiwg/", "", "", true },
	{ ".aiwg/", "!.aiwg/", "", false },
};

TEST_EACH(the_answer_is_that_of_git, COUNT(cases))
{
	sh("git init -q .");
	write_file(MANIFEST, "");
	write_file(".git/info/exclude", cases[_i].exclude);
	write_file(".gitignore", cases[_i].top);
	write_file(".aiwg/.gitignore", cases[_i].inner);
	ck_assert_int_eq(ignores(MANIFEST), cases[_i].ignored);
	sh_exits(!cases[_i].ignored, "git -c core.ignoreCase=false check-ignore -q " MANIFEST);
}

TEST(rules_count_from_the_top_of_the_nearest_repository)
{
	write_file("../.gitignore", ".aiwg/\n");
	sh("mkdir ../.git .aiwg");
	ck_assert(ignores(".aiwg"));
	ck_assert(ignores(MANIFEST));
	sh("mkdir .git");
	ck_assert(!ignores(MANIFEST));
}

TEST(a_linked_work_tree_has_the_excludes_of_its_repository)
{
	write_file(".git", "gitdir: ../main/.git/worktrees/w\n");
	write_file("../main/.git/worktrees/w/commondir", "../..\n");
	ck_assert(!ignores(MANIFEST));
	write_file("../main/.git/info/exclude", "kit\n");
	ck_assert(ignores(MANIFEST));
}

TEST(a_link_or_a_pipe_holds_no_rules)
{
	write_file("rules", "*\n");
	sh("mkdir .git .aiwg && ln -s rules .gitignore && mkfifo .aiwg/.gitignore");
	ck_assert(!ignores(MANIFEST));
}

TEST(the_excludes_of_a_repository_may_be_a_link)
{
	write_file("rules", "kit\n");
	sh("mkdir -p .git/info && ln -s ../../rules .git/info/exclude");
	ck_assert(ignores(MANIFEST));
}

static bndl__git *open_git(void)
{
	static bndl_report *report;

	bndl_report_free(report);
	report = bndl__result_new(NULL);
	return bndl__git_open(report, test_context(), "/");
}

static const char *here(const char *path)
{
	return text("%s/%s", (const char *)keep(realpath(".", NULL)), path);
}

#define COMMIT "git commit -qm x"

static const struct {
	const char *init;
	const char *after_adding;
} formats[] = {
	{ "", ":" },
	{ "", "echo x >new && git add -fN new" }, /* version 3 */
	{ "", "git update-index --index-version 4" },
	{ "--object-format=sha256", ":" },
	{ "--object-format=sha256", "git update-index --index-version 4 --split-index" },
	{ "", "git config splitIndex.maxPercentChange 100 && git update-index --split-index" },
	{ "", "git config core.ignoreCase true" },
};

static const char *random_path(uint64_t *seed)
{
	static const char *const folders[] = {
		"", "a/", "a/b/", "a-b/", "dist/", "a/dist/", "Up/"
	};
	static const char *const names[] = { "x.log", "Y.LOG", ".env", "k.md", "a.c", "b c" };
	const char *folder = folders[random_below(seed, COUNT(folders))];

	return text("%s%s", folder, names[random_below(seed, COUNT(names))]);
}

static void write_random_rules(uint64_t *seed, const char *path)
{
	static const char *const rules[] = { "*.log",  "!x.log", "dist/", "/dist",    "!dist",
					     ".env",   "a/*",    "!a/b",  "up",       "**/b",
					     "[ak].*", "!*.md",  "b\\ c", "a/**/*.c", "/a-b/" };
	const char *lines = "";

	for (uint32_t count = random_below(seed, 4); count; count--)
		lines = text("%s%s\n", lines, rules[random_below(seed, COUNT(rules))]);
	write_file(path, lines);
}

TEST_EACH(random_repositories_are_judged_as_git_judges_them, 3 * COUNT(formats))
{
	static const char *const rule_files[] = { ".gitignore", "a/.gitignore", ".git/info/exclude",
						  "../xdg/git/ignore" };
	uint64_t seed = 1 + (uint64_t)_i;
	const char *paths[24];
	const char *all = "";

	setenv("XDG_CONFIG_HOME", here("../xdg"), 1);
	sh("git init -q %s .", formats[(size_t)_i % COUNT(formats)].init);
	for (size_t i = 0; i < COUNT(rule_files); i++)
		write_random_rules(&seed, rule_files[i]);
	for (size_t i = 0; i < COUNT(paths); i++) {
		paths[i] = random_path(&seed);
		write_file(paths[i], "");
		all = text("%s%s\n", all, paths[i]);
	}
	write_file("../all", all);
	sh("head -n 8 ../all | git update-index --add --stdin && %s",
	   formats[(size_t)_i % COUNT(formats)].after_adding);
	sh("echo more >'%s' && git add -f '%s' '%s' && git rm -qf --cached '%s'", paths[0],
	   paths[0], paths[8], paths[1]);

	const char *tracked = text("\n%s", sh("git ls-files"));
	const char *ignored = text("\n%s", run("git check-ignore --stdin <../all").out);
	bndl__git *git = open_git();

	for (size_t i = 0; i < COUNT(paths); i++) {
		const char *line = text("\n%s\n", paths[i]);

		assert_holds(tracked, line, bndl__git_tracks(git, here(paths[i])));
		assert_holds(ignored, line, bndl__git_is_ignored(git, here(paths[i])));
	}
	assert_holds(tracked, "\na/b/", bndl__git_tracks(git, here("a/b")));
}

TEST(a_new_repository_tracks_nothing_and_a_damaged_index_everything)
{
	write_file(".gitignore", "*.log\n");
	ck_assert(!bndl__git_tracks(open_git(), here("x.log")));
	ck_assert(!bndl__git_is_ignored(open_git(), here("x.log")));
	sh("git init -q .");
	ck_assert(!bndl__git_tracks(open_git(), here("x.log")));
	ck_assert(bndl__git_is_ignored(open_git(), here("x.log")));
	sh("git add . && head -c 90 .git/index >cut && mv cut .git/index");
	ck_assert(bndl__git_tracks(open_git(), here("x.log")));
	ck_assert(!bndl__git_is_ignored(open_git(), here("x.log")));
}

TEST(what_a_sparse_index_does_not_spell_out_counts_as_tracked)
{
	write_file("in/a", "");
	write_file("out/a", "");
	sh("git init -q . && git add . && " COMMIT " && git sparse-checkout set --sparse-index in");
	ck_assert(bndl__git_tracks(open_git(), here("out/a")));
	ck_assert(bndl__git_tracks(open_git(), here("in/a")));
	ck_assert(!bndl__git_tracks(open_git(), here("in/b")));
}

TEST(a_submodule_and_a_linked_work_tree_have_an_index_of_their_own)
{
	write_file("sub/a", "");
	write_file(".gitignore", "b\n");
	sh("git init -q . && cd sub && git init -q . && git add . && " COMMIT);
	sh("git add . && " COMMIT " && git worktree add -q w && git rm -q --cached .gitignore");

	bndl__git *git = open_git();

	ck_assert(bndl__git_is_submodule(git, here("sub")));
	ck_assert(!bndl__git_is_submodule(git, here("sub/a")));
	ck_assert(bndl__git_tracks(git, here("sub/a")));
	ck_assert(!bndl__git_tracks(git, here("sub/b")));
	ck_assert(!bndl__git_is_ignored(git, here("sub/b")));
	ck_assert(!bndl__git_tracks(git, here(".gitignore")));
	ck_assert(bndl__git_tracks(git, here("w/.gitignore")));
	ck_assert_str_eq(bndl__git_repository(git, here("w"))->git_dir, here(".git/worktrees/w"));
	ck_assert_str_eq(bndl__git_repository(git, here("w"))->store, here(".git"));
}

TEST(the_global_ignore_file_is_found_through_includes)
{
	sh("git init -q . && echo '*.log' >\"$HOME/my rules\"");
	ck_assert(!bndl__git_is_ignored(open_git(), here("x.log")));
	write_file(text("%s/.gitconfig", getenv("HOME")),
		   "[includeIf \"gitdir:**/.git\"]\r\n\tpath = more ; why\r\n");
	write_file(text("%s/more", getenv("HOME")), "[Core] ExcludesFile = \"~/my rules\" \n");
	sh("git check-ignore -q x.log");
	ck_assert(bndl__git_is_ignored(open_git(), here("x.log")));
}
