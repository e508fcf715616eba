/* Sources in git: pins, updates, marketplaces, and what can go wrong with a repository. */
#include "support/repositories.h"

#include <stdlib.h>
#include <unistd.h>

static const char *pin_at(const char *member)
{
	return json_at(read_file(KNOTS_RECEIPT), text("pin.%s", member));
}

static const char *outputs(void)
{
	return text("%s%s", snapshot(".claude", NULL),
		    exists(".agents") ? snapshot(".agents", NULL) : "");
}

/* Runs a command that must fail and change no output, receipt or setting. */
static const char *refused(const char *arguments)
{
	const char *before = snapshot(".", "./.aiwg/.local");
	const char *err = ctl(1, "%s", arguments).err;

	ck_assert_str_eq(snapshot(".", "./.aiwg/.local"), before);
	return err;
}

static void move_on(void)
{
	write_skill_in("../knots", "bowline", "Second.");
	commit_in("../knots");
}

/* Commits the project, and goes on in a clone of it, as another user. */
static void become_teammate(void)
{
	commit_in(".");
	sh("cd .. && mv project first && git clone -q first clone && mkdir project && "
	   "rm -rf home/.cache home/.local");
	ck_assert(chdir("../clone") == 0);
}

TEST(a_clone_gets_the_pinned_bytes_after_the_remote_has_moved)
{
	const char *commit = make_knots(true);

	write_file(".gitignore", ".claude/\n.agents/\n");
	ctl(0, "add %s#main --allow-run", url_of("../knots"));
	ck_assert_str_eq(pin_at("commit"), commit);
	ck_assert_str_eq(config_at("bundlelife.sources.knots"),
			 requoted(text("{'git':'%s','ref':'main'}", url_of("../knots"))));
	assert_lacks(read_file(KNOTS_RECEIPT), ".cache");

	const char *first = outputs();

	move_on();
	become_teammate();
	assert_contains(ctl(1, "use").err, "bundlectl allow");
	assert_absent(KNOTS_SKILL);
	ctl(0, "allow ../knots");
	assert_contains(ctl(1, "use --offline").err, "out of reach");
	assert_lacks(ctl(0, "use").err, "approve");
	ck_assert_str_eq(outputs(), first);
	ck_assert_str_eq(sh("git status --porcelain"), "");
}

/* The digest is stored, so it must never change. A large file is hashed by another path. */
TEST(the_pins_digest_is_that_of_the_names_modes_and_bytes)
{
	write_file("../knots/SKILL.md", "---\nname: knots\ndescription: Ties.\n---\n");
	sh("cd ../knots && mkdir a && echo >a/run && chmod +x a/run && ln -s SKILL.md a.md && "
	   "dd if=/dev/zero of=big bs=1024 count=9000 2>/dev/null && printf SKILL.md >../target");
	commit_in("../knots");
	ctl(0, "add ../knots#main");
	ck_assert_str_eq(
		pin_at("sha256"),
		sh("cd ../knots && printf '%%s %%s %%s\\000' f $(sha256-of SKILL.md) SKILL.md "
		   "x $(sha256-of a/run) a/run l $(sha256-of ../target) a.md "
		   "f $(sha256-of big) big >../records && sha256-of ../records"));
	assert_lacks(ctl(0, "use --offline").err, "differ");
}

TEST(looking_starts_no_process)
{
	const char *commit = make_knots(true);

	ctl(0, "add ../knots --ref v1 --allow-run");
	commit_in(".");
	replace_git("echo \"$*\" >>\"$HOME/ran\"; exit 1");
	sh("rm -r .claude/skills && bundlectl use && bundlectl show skill bowline && bundlectl list");
	assert_exists(KNOTS_SKILL);
	sh("rm -rf ../home/.cache ../home/.local");
	sh("bundlectl use --check && bundlectl use --dry-run && bundlectl use --offline");
	sh("bundlectl doctor && bundlectl diff");
	assert_contains(ctl(0, "status").out, text("../knots#v1 at %.12s", commit));
	ck_assert_str_eq(json_at(ctl(0, "status --json").out, "bundles.0.pin.commit"), commit);
	assert_contains(ctl(1, "update --offline").err, "offline");
	ctl(0, "remove knots");
	ck_assert_str_eq(config_at("bundlelife"), "(absent)");
	assert_absent(KNOTS_SKILL);
	assert_absent("../home/ran");
	assert_absent("../home/.cache");
}

TEST(only_update_moves_a_pin)
{
	const char *first = make_knots(false);

	ctl(0, "add %s", url_of("../knots"));
	ctl(0, "update --check");
	move_on();
	ctl(0, "use");
	ctl(0, "add %s --only bowline", url_of("../knots"));
	assert_contains(refused("update --check"), text("%.12s -> ", first));
	assert_contains(ctl(0, "update --dry-run").out, KNOTS_SKILL);
	assert_contains(ctl(0, "diff --update").out, "-First.\n+Second.");
	ck_assert_str_eq(pin_at("commit"), first);

	ctl(0, "update");
	assert_contains(read_file(KNOTS_SKILL), "Second.");
	ctl(0, "update --check");
	ctl(0, "update knots --ref v1");
	ck_assert_str_eq(pin_at("commit"), first);
	ck_assert_str_eq(config_at("bundlelife.sources.knots.ref"), "v1");
	ck_assert_str_eq(config_at("bundlelife.sources.knots.only.0"), "bowline");
	assert_contains(refused("update knots --ref v2"), "no branch or tag \"v2\"");
	assert_contains(refused("update knot"), "did you mean \"knots\"?");
	ctl(2, "update --ref v1");

	sh("bundlectl disable knots && bundlectl enable knots && bundlectl use --check");
	assert_contains(read_file(KNOTS_SKILL), "First.");
}

TEST(settings_that_differ_from_the_pin_ask_for_an_update)
{
	make_knots(false);
	ctl(0, "add ../knots#v1");
	move_on();
	sh("rewrite 's/\"v1\"/\"main\"/' .aiwg/aiwg.config");
	assert_contains(ctl(0, "use").err, "stays at the commit that was pinned for v1");
	sh("rewrite 's|\\.\\./knots|../other|' " KNOTS_RECEIPT);
	assert_contains(refused("use"), "its pin is for another repository");
	ctl(0, "update");
	assert_contains(read_file(KNOTS_SKILL), "Second.");
	sh("rm " KNOTS_RECEIPT);
	assert_contains(ctl(1, "use").err, "bundlectl update knots");
}

static const char *const spellings[][3] = {
	{ "tide/knots", "{'git':'https://github.com/tide/knots'}", "knots" },
	{ "tide/knots/skills/bowline#v1",
	  "{'git':'https://github.com/tide/knots','ref':'v1','path':'skills/bowline'}", "bowline" },
	{ "tide/knots --path ./skills/", "{'git':'https://github.com/tide/knots','path':'skills'}",
	  "knots-skills" },
	{ "https://github.com/tide/knots/tree/next/big/skills/bowline",
	  "{'git':'https://github.com/tide/knots','ref':'next/big','path':'skills/bowline'}",
	  "bowline" },
	{ "git@example.com:knots --ref refs/tags/v1",
	  "{'git':'git@example.com:knots','ref':'refs/tags/v1'}", "knots" },
};

TEST_EACH(each_spelling_is_recorded_in_full, COUNT(spellings))
{
	make_knots(false);
	sh("git -C ../knots branch next/big && for from in https://github.com/tide/ git@example.com:; "
	   "do git config --global --add url.%s/.insteadOf $from; done",
	   url_of(".."));
	ctl(0, "add %s", spellings[_i][0]);
	ck_assert_str_eq(config_at(text("bundlelife.sources.%s", spellings[_i][2])),
			 requoted(spellings[_i][1]));
	assert_exists(KNOTS_SKILL);
	sh("git -C ../knots commit -q --allow-empty -m more && git -C ../knots branch -f next/big");
	ck_assert_str_eq(json_at(ctl(0, "add %s --json", spellings[_i][0]).out, "hasChanges"),
			 "false");
}

TEST(a_url_from_a_clone_is_not_led_to_a_local_repository)
{
	make_knots(false);
	unsetenv("GIT_ALLOW_PROTOCOL");
	sh("git config --global url.%s/.insteadOf https://example.invalid/", url_of(".."));
	ctl(0, "add https://example.invalid/knots");
	sh("rm -rf " GIT_CACHE);
	assert_contains(refused("use"), "transport 'file' not allowed");
}

static const char *const mistakes[][2] = {
	{ "../knots#mian", "did you mean \"main\"?" },
	{ "../knots#both", "both a branch and a tag" },
	{ "../knots#0123456", "a commit by its whole id" },
	{ "../knots#0123456789012345678901234567890123456789", "does not have the commit" },
	{ "../knots --ref=--upload-pack=x", "is not the name of a branch" },
	{ "../knots#v1 --path none", "has no folder \"none\"" },
	{ "../knots#v1 --path ../up", "leaves the repository" },
	{ "../knots#v1 --offline", "offline" },
	{ "../home#v1", "does not appear to be a git repository" },
	{ "../nowhere#v1", "no such folder" },
	{ "vendor/knots", "no such folder" },
	{ "vendor#v1", "lies inside the project" },
	{ "-- '--upload-pack=touch ran'", "starts with \"-\"" },
	{ "'ssh://-oProxyCommand=touch%20ran/x'", "starts with \"-\"" },
	{ "'ext::sh -c touch% ran'", "it is not for https" },
};

TEST(mistakes_are_named_and_change_nothing)
{
	make_knots(false);
	sh("mkdir vendor .aiwg && git -C ../knots branch both && git -C ../knots tag both");
	for (size_t i = 0; i < COUNT(mistakes); i++)
		assert_contains(refused(text("add %s", mistakes[i][0])), mistakes[i][1]);
}

TEST(a_failed_restore_leaves_the_files)
{
	make_knots(false);
	ctl(0, "add ../knots#main");
	sh("rm -rf " GIT_CACHE);
	assert_contains(sh_exits(1, "PATH=/nowhere \"$BUNDLECTL\" use").err, "git is needed");

	const char *receipt = read_file(KNOTS_RECEIPT);

	sh("rewrite 's/%s/%064d/' " KNOTS_RECEIPT, pin_at("sha256"), 1);
	assert_contains(refused("use"), "but the receipt pins 0000");
	assert_absent(GIT_CACHE "/trees");
	write_file(KNOTS_RECEIPT, receipt);

	sh("rm -rf ../knots/.git");
	move_on();
	assert_contains(refused("use"), "does not have the commit");
	ctl(0, "update");
	assert_contains(read_file(KNOTS_SKILL), "Second.");
}

TEST(an_old_server_gives_the_commit_with_its_history)
{
	make_knots(false);
	sh("git -C ../knots tag -d v1 && git config --global protocol.version 0");
	ctl(0, "add ../knots#main");
	move_on();
	sh("rm -rf .claude " GIT_CACHE " && bundlectl use");
	assert_contains(read_file(KNOTS_SKILL), "First.");
	assert_contains(refused(text("update knots --ref %040d", 1)), "does not have the commit");
}

TEST_EACH(a_repository_may_use_sha256, 2)
{
	sh("git init -q -b main --object-format=sha256 ../knots");

	const char *commit = make_knots(false);

	ctl(0, "add %s%s", url_of("../knots"), _i ? "#v1" : "");
	ck_assert_str_eq(pin_at("commit"), commit);
}

static const char *const gaps[][2] = {
	{ "rm -r skills/bowline && mkdir skills/bowline && git add -A && git update-index --add "
	  "--cacheinfo 160000,$(git rev-parse HEAD),skills/bowline",
	  "is a git submodule" },
	{ "printf 'version https://git-lfs.github.com/spec/v1\\noid sha256:%064d\\nsize 9\\n' 0 "
	  ">skills/bowline/chart.png && echo More. >>skills/bowline/SKILL.md",
	  "is a Git LFS pointer" },
	{ "echo secret >../secret && ln -s \"$PWD/../secret\" skills/bowline/notes.md",
	  "the link leads out of the bundle" },
};

TEST_EACH(what_the_repository_does_not_hold_is_named, COUNT(gaps))
{
	make_knots(false);
	ctl(0, "add ../knots#main");

	const char *before = snapshot(".claude/skills/bowline", NULL);

	sh("cd ../knots && %s", gaps[_i][0]);
	commit_in("../knots");
	assert_contains(ctl(0, "update").err, gaps[_i][1]);
	ck_assert_str_eq(snapshot(".claude/skills/bowline", NULL), before);
}

TEST(filters_hooks_and_ignore_rules_have_no_say)
{
	make_knots(false);
	write_file("../knots/skills/bowline/notes.log", "$Id$ $Format:%H$\n");
	commit_in("../knots");
	write_file("../knots/.gitignore", "*.log\n");
	write_file("../knots/.gitattributes",
		   "* filter=x ident eol=crlf export-subst export-ignore\n");
	commit_in("../knots");
	write_file("../home/hooks/reference-transaction", "#!/bin/sh\ntouch \"$HOME/ran\"\n");
	sh("chmod +x ../home/hooks/* && cp ../home/hooks/* ../knots/.git/hooks && mkdir ../objects");
	write_file(
		"../home/.gitconfig",
		"[core]\nhooksPath = ~/hooks\nautocrlf = true\n[filter \"x\"]\nsmudge = touch ~/ran\n");
	sh("GIT_OBJECT_DIRECTORY=\"$PWD/../objects\" GIT_DIR=/nowhere bundlectl add ../knots#main");
	assert_file(".claude/skills/bowline/notes.log", "$Id$ $Format:%H$\n");
	assert_absent("../home/ran");
	ck_assert_str_eq(sh("ls ../objects"), "");
}

static const char *const odd_names[] = { "..", ".git", ".GIT" };

TEST_EACH(a_path_that_leads_elsewhere_is_refused, 2 * COUNT(odd_names))
{
	make_knots(false);
	sh("mkdir .aiwg && cd ../knots && tree=$({ git ls-tree HEAD; printf '040000 tree %%s\\t%s\\n' "
	   "$(git rev-parse HEAD:skills); } | git mktree) && "
	   "git update-ref refs/heads/main $(git commit-tree -m odd $tree)",
	   odd_names[_i / 2]);
	if (_i % 2)
		sh("for id in hasDotdot hasDotgit; do git config --global fetch.fsck.$id ignore; done");
	assert_contains(refused("add ../knots#main"), _i % 2 ? "leads elsewhere" : "malformed");
	ck_assert_str_eq(sh("find ../home -name SKILL.md"), "");
}

TEST(a_source_past_the_limit_is_refused_before_it_is_written)
{
	make_knots(false);
	sh("mkdir .aiwg && cd ../knots && dd if=/dev/zero of=big bs=1024 count=1100 2>/dev/null && "
	   "blob=$(git hash-object -w big) && tree=$(awk -v id=$blob 'BEGIN { "
	   "for (i = 0; i < 1000; i++) print \"100644 blob \" id \"\\tf\" i }' | git mktree) && "
	   "git update-ref refs/heads/main $(git commit-tree -m big $tree)");
	assert_contains(refused("add ../knots#main"), "past the limit of 1 GiB");
}

static void list_knots(const char *commit)
{
	write_file("../market/.claude-plugin/marketplace.json",
		   requoted(text(
			   "{'name': 'm', 'plugins': [{'name': 'near', 'source': './near'}, "
			   "{'name': 'knots', 'source': {'source': 'url', 'url': '%s', "
			   "'ref': 'main', 'sha': '%s'}}, {'name': 'hitches', 'strict': false, "
			   "'skills': ['./hitch'], 'source': {'source': 'git-subdir', 'url': '%s', "
			   "'path': 'more/skills'}}, "
			   "{'name': 'packed', 'source': {'source': 'npm', 'package': 'rope'}}]}",
			   url_of("../knots"), commit, url_of("../knots"))));
	write_skill_in("../market/near", "reef", "Near.");
	commit_in("../market");
}

TEST_EACH(a_marketplace_may_point_to_other_repositories, 2)
{
	const char *market = _i ? "../market#main" : "../market";

	list_knots(make_knots(false));
	write_skill_in("../knots/more", "hitch", "Wanted.");
	write_skill_in("../knots/more", "bend", "Not listed.");
	move_on();
	assert_contains(ctl(1, "add %s --plugin knots", market).err, "bundlectl allow");
	assert_contains(ctl(1, "add %s --plugin knot", market).err, "did you mean \"knots\"?");
	assert_contains(ctl(1, "add %s --plugin packed", market).err, "comes from rope");
	ctl(0, "allow ../knots");
	ctl(0, "add %s --plugin knots --plugin hitches --plugin near", market);
	assert_contains(read_file(KNOTS_SKILL), "First.");
	assert_exists(".claude/skills/hitch");
	assert_absent(".claude/skills/bend");

	const char *first = outputs();

	list_knots(commit_in("../knots"));
	sh("rm -rf .claude " GIT_CACHE " && bundlectl use");
	ck_assert_str_eq(outputs(), first);
	ctl(0, "update");
	assert_contains(read_file(KNOTS_SKILL), "Second.");
}

TEST(a_marketplace_from_elsewhere_cannot_name_a_local_repository)
{
	list_knots(make_knots(false));
	sh("git config --global url.%s/.insteadOf https://example.invalid/", url_of(".."));
	ctl(0, "--user allow ../knots");
	assert_contains(ctl(1, "--user add https://example.invalid/market --plugin knots").err,
			"from this machine");
	assert_absent("../home/" KNOTS_SKILL);
}

TEST(a_warm_cache_does_not_vouch_for_another_commit)
{
	const char *first = make_knots(false);

	ctl(0, "add ../knots#main");
	write_skill_in("../knots", "bowline", "Second.");
	sh("rewrite s/%s/%s/ " KNOTS_RECEIPT, first, commit_in("../knots"));
	assert_contains(refused("use"), "but the receipt pins");
	assert_contains(refused("update"), "but the receipt pins");
}

TEST(a_source_is_a_folder_or_a_repository_or_no_longer_listed)
{
	make_knots(false);
	ctl(0, "add ../knots#main");
	sh("rewrite 's|\"git\":|\"folder\": \"../knots\", &|' .aiwg/aiwg.config");
	assert_contains(ctl(1, "use").err, "has \"folder\", and also \"git\"");
	write_file(".aiwg/aiwg.config", "{}\n");
	assert_contains(ctl(0, "use").err, "add it again, or remove it");
}

TEST(another_repository_cannot_take_an_id)
{
	make_knots(false);
	sh("git clone -q ../knots ../fork && bundlectl add ../knots#v1");
	assert_contains(refused("add ../fork#v1"), "is taken by ../knots");
	assert_contains(refused("add ../fork"), "is taken by ../knots");
}

TEST(the_user_scope_takes_a_repository_too)
{
	make_knots(false);
	ctl(0, "--user add %s", url_of("../knots"));
	move_on();
	ctl(0, "--user update");
	assert_contains(read_file("../home/" KNOTS_SKILL), "Second.");
}
