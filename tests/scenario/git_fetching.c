/* The shared cache, and the way to a remote: credentials, prompts, progress and cancelling. */
#include "support/repositories.h"

#include <stdlib.h>
#include <string.h>

#define CHECKOUT GIT_CACHE "/trees/*/knots"

static const char *const damages[] = {
	"echo 'echo other' >hooks/check.sh",
	"cp -p hooks/check.sh x && echo 'echo worse' >hooks/check.sh && touch -r x hooks/check.sh; rm x",
	"rm skills/bowline/SKILL.md",
	"echo More. >skills/bowline/more.md",
	"chmod +x hooks/check.sh",
	"mv hooks ../moved && ln -s ../moved hooks",
	"mkfifo pipe",
	"cd .. && rm -r knots && echo >knots",
};

TEST_EACH(a_damaged_cache_is_fetched_again, COUNT(damages))
{
	if (strstr(damages[_i], "chmod"))
		needs_modes();
	make_knots(true);
	ctl(0, "add ../knots#v1 --allow-run");

	const char *before = snapshot(".agents", NULL);

	ctl(0, "use");
	sh("rm -r .agents && cd " CHECKOUT " && %s", damages[_i]);
	assert_contains(ctl(1, "use --offline").err, "differ from their pin");
	assert_absent(KNOTS_SCRIPT);
	assert_contains(ctl(0, "use").err, "fetched again");
	ck_assert_str_eq(snapshot(".agents", NULL), before);
	assert_lacks(ctl(0, "use --offline").err, "differ");
}

static const char *const steps[] = { "ls-remote", "fetch", "ls-tree", "cat-file" };

TEST_EACH(a_killed_fetch_leaves_the_cache_usable, COUNT(steps))
{
	make_knots(true);
	replace_git(text("case \" $* \" in *' %s '*) \"$REAL\" \"$@\" | dd bs=1 count=150; "
			 "kill -9 $PPID;; *) exec \"$REAL\" \"$@\";; esac",
			 steps[_i]));
	ck_assert_int_eq(run("bundlectl add ../knots#v1").code, 128 + 9);
	assert_absent(GIT_CACHE "/trees");
	replace_git("exec \"$REAL\" \"$@\"");
	ctl(0, "add ../knots#v1 --allow-run");
	assert_file(KNOTS_SCRIPT, "echo first\n");
	ck_assert_str_eq(sh("ls " GIT_CACHE "/fetch/*"), "");
}

/* Their ids are more than a pipe holds. */
TEST(many_files_are_asked_for_even_of_a_git_that_does_not_listen)
{
	make_knots(false);
	sh("cd ../knots && mkdir notes && for i in $(seq 2000); do echo $i >notes/$i; done && "
	   "git add notes && git commit -qm notes");
	replace_git("case \" $* \" in *' cat-file '*) exit 1;; esac; exec \"$REAL\" \"$@\"");
	assert_contains(ctl(1, "add ../knots#main").err, "git failed without a message");
	replace_git("exec \"$REAL\" \"$@\"");
	ctl(0, "add ../knots#main");
	ck_assert_str_eq(sh("cat " CHECKOUT "/notes/999"), "999\n");
}

/* They restore the pin, from an empty cache or from a damaged one. */
TEST_EACH(eight_runs_share_one_fetch, 2)
{
	make_knots(true);
	ctl(0, "add ../knots#v1 --allow-run");
	sh(_i ? "rm " CHECKOUT "/hooks/check.sh" : "rm -r " GIT_CACHE);
	replace_git("echo \"$*\" >>\"$HOME/ran\"; exec \"$REAL\" \"$@\"");
	sh("for i in 1 2 3 4 5 6 7 8; do mkdir ../p$i && cp -R .aiwg ../p$i && rm -r ../p$i/.aiwg/.local; "
	   "bundlectl -C ../p$i use --allow-root \"$PWD/../knots\" & all=\"$all $!\"; done; "
	   "for each in $all; do wait $each; done");
	for (int i = 1; i <= 8; i++)
		assert_file(text("../p%d/" KNOTS_SCRIPT, i), "echo first\n");
	ck_assert_str_eq(sh("grep -c ' fetch ' ../home/ran"), "1\n");
}

TEST(eight_additions_of_the_same_files_agree)
{
	make_knots(false);
	sh("for i in 1 2 3 4 5 6 7 8; do mkdir ../p$i && cp -R ../knots ../p$i.git && "
	   "mkdir ../r$i && mv ../p$i.git ../r$i/knots; done; for i in 1 2 3 4 5 6 7 8; do "
	   "bundlectl -C ../p$i add ../r$i/knots#v1 & all=\"$all $!\"; done; "
	   "for each in $all; do wait $each; done");
	for (int i = 1; i <= 8; i++)
		assert_lacks(ctl(0, "-C ../p%d use --check", i).err, "differ");
}

/* Behind the name "me" and the password "hush". */
static const char *serve_privately(void)
{
	make_knots(false);
	sh("git clone -q --bare ../knots ../www/knots.git && git -C ../www/knots.git update-server-info");
	return serve("../www", "bWU6aHVzaA==");
}

TEST(a_credential_in_a_url_is_neither_stored_nor_printed)
{
	const char *host = serve_privately();
	const char *const failing[] = { "http://me:hush@%s/none.git",
					"http://hush@%s/knots.git",
					"http://me:hush@%s/knots.git#none",
					"http://me:hush/x@%s/k",
					"http://%s/knots.git?token=hush",
					"ftp://me:hush@%s/k",
					"http://me:hush#x@%s/k" };

	for (size_t i = 0; i < COUNT(failing); i++)
		assert_lacks(
			sh_exits(1, "bundlectl add \"$(printf '%s' %s)\" 2>&1", failing[i], host)
				.out,
			"hush");
	assert_lacks(sh("bundlectl add http://me:hush@%s/knots.git --json", host), "hush");
	ck_assert_str_eq(config_at("bundlelife.sources.knots.git"),
			 text("http://%s/knots.git", host));
	assert_exists(KNOTS_SKILL);
	sh_exits(1, "grep -r hush . ../home");
}

TEST(a_private_repository_needs_the_users_own_helper)
{
	const char *host = serve_privately();

	/* Though there is a terminal, nobody is reading it. */
	assert_contains(run("on-terminal 'bundlectl add http://%s/knots.git </dev/null'", host).out,
			"terminal prompts disabled");
	sh("git config --global credential.helper '!f() { echo username=me; echo password=hush; }; f'");
	ctl(0, "add http://%s/knots.git#v1", host);
	sh("rm -r .claude " GIT_CACHE " && bundlectl use");
	assert_exists(KNOTS_SKILL);
}

/* The stand-in for ssh leaves a daemon that holds stderr, as a shared connection does. */
TEST(ssh_gets_no_terminal_and_its_daemon_is_not_waited_for)
{
	make_knots(false);
	write_file("../ssh",
		   "if (: </dev/tty) 2>/dev/null; then touch \"$HOME/could-ask\"; fi\n"
		   "(while [ -d \"$HOME\" ] && [ ! -e \"$HOME/done\" ]; do sleep 1; done) "
		   "</dev/null >/dev/null &\nexec git upload-pack \"$HOME/../knots\"\n");
	sh("GIT_ALLOW_PROTOCOL=ssh GIT_SSH_VARIANT=simple GIT_SSH_COMMAND=\"sh $PWD/../ssh\" "
	   "on-terminal 'bundlectl add git@example.invalid:knots </dev/null'; touch ../home/done");
	assert_exists(KNOTS_SKILL);
	assert_absent("../home/could-ask");
}

static bndl_status plan_addition(const char *source, uint64_t flags)
{
	const bndl_add_options options = { sizeof(options), source, .flags = flags };
	bndl_plan *plan;
	bndl_status status = bndl_plan_add(&plan, test_context(), &options);

	bndl_plan_free(plan);
	return status;
}

/* With two threads, the scratch repository is removed beside the planning. */
TEST_EACH(a_plan_that_is_kept_holds_no_scratch_files_and_no_lock, 2)
{
	make_knots(false);

	const bndl_context_options where = { .size = sizeof(where),
					     .threads = (size_t)_i + 1,
					     .flags = BNDL_CONTEXT_PROCESS_ENVIRONMENT };
	const bndl_add_options options = { sizeof(options), "../knots#v1",
					   .flags = BNDL_GIT_FETCH };
	bndl_context *context;
	bndl_plan *plan;

	ck_assert_int_eq(bndl_context_new(&context, &where), BNDL_OK);
	ck_assert_int_eq(bndl_plan_add(&plan, context, &options), BNDL_OK);
	ck_assert_str_eq(sh("ls " GIT_CACHE "/fetch/*"), "");
	ctl(0, "add ../knots#v1");
	bndl_plan_free(plan);
	bndl_context_free(context);
}

static int is_connecting(void *data)
{
	(void)data;
	return exists("../home/ran");
}

TEST(a_stalled_fetch_can_be_cancelled)
{
	const char *url = text("http://%s/knots.git", serve(NULL, NULL));

	replace_git("touch \"$HOME/ran\"; exec \"$REAL\" \"$@\"");
	ck_assert_int_eq(plan_addition(url, 0), BNDL_REFUSED);
	assert_absent("../home/ran");
	bndl_context_set_cancel(test_context(), is_connecting, NULL);
	ck_assert_int_eq(plan_addition(url, BNDL_GIT_FETCH), BNDL_CANCELLED);
	ck_assert_str_eq(sh("ls " GIT_CACHE "/fetch/*"), "");
}

static void note_half(void *data, bndl_phase phase, size_t done, size_t total)
{
	*(bool *)data |= phase == BNDL_PHASE_FETCH && done == 500 && total == 1000;
}

TEST(gits_progress_is_passed_on_and_ends_a_fetch_past_the_limit)
{
	bool is_half_done = false;

	make_knots(false);
	replace_git("printf 'Receiving objects:  50%% (500/1000), 1.00 %s | 9 MiB/s\\r' $UNIT >&2; "
		    "exec \"$REAL\" \"$@\"");
	setenv("UNIT", "MiB", 1);
	bndl_context_set_progress(test_context(), note_half, &is_half_done);
	ck_assert_int_eq(plan_addition(url_of("../knots"), BNDL_GIT_FETCH), BNDL_OK);
	ck_assert(is_half_done);
	setenv("UNIT", "GiB", 1);
	ck_assert_int_eq(plan_addition(url_of("../knots"), BNDL_GIT_FETCH), BNDL_LIMIT);
}
