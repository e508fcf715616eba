/* Fails the Nth call for every N, once and from then on. */
#include "fault/injection.h"
#include "fault/trial.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

static const fault faults[] = {
	{ "EIO", EIO, SYSTEM_CALL },
	{ "lasting EIO", EIO, SYSTEM_CALL, true },
	{ "ENOSPC", ENOSPC, TAKES_SPACE },
	{ "lasting ENOSPC", ENOSPC, TAKES_SPACE, true },
	{ "EACCES", EACCES, BY_PATH },
	{ "lasting EACCES", EACCES, BY_PATH, true },
	{ "ENOMEM", ENOMEM, ALLOCATES },
	{ "lasting ENOMEM", ENOMEM, ALLOCATES, true },
	{ "short transfer", SHORT_TRANSFER, TRANSFERS },
	{ "lasting short transfer", SHORT_TRANSFER, TRANSFERS, true },
	{ "EINTR", EINTR, SYSTEM_CALL },
};

static void require_recovery(const trial *self)
{
	result ending = recover(self, NULL);

	require(self, ending.status == BNDL_OK, "the recovery failed: %s", ending.message);
}

/* A rerun takes a new folder for its backups, and its ledger knows other folders as the user's.
 * What the shell prints is kept beside the project. */
static bool is_private(const node *each)
{
	return is_incidental(each) || strstr(each->path, "/.local") ||
	       !strstr(each->path + strlen("../"), "/");
}

/* What may not be read or removed is kept back and reported, while the rest goes ahead. */
static void judge_partial(trial *self)
{
	require_recovery(self);
	require_nothing_lost(self);

	result again = operate(self, NULL);

	/* A promotion cannot be repeated; the quickref that it left is for use to finish. */
	if (again.status == BNDL_NOT_FOUND && run("bundlectl use").code == 0)
		again.status = BNDL_OK;

	tree now = read_tree();
	const char *difference = tree_difference(&now, &self->new_tree, is_private);

	require(self, again.status == BNDL_OK, "a rerun failed: %s", again.message);
	require(self, !difference, "a rerun did not finish: %s", difference);
	require_nothing_lost(self);
	free_tree(&now);
}

static void judge_applied(trial *self, const result *ending)
{
	require(self, ending->status == BNDL_OK, "applied, but %s", ending->message);
	require_recovery(self);
	if (ending->left_denied) {
		require_nothing_lost(self);
		return;
	}

	const char *difference = disk_difference(self, &self->new_tree);

	require(self, !difference, "applied, but not wholly: %s", difference);
}

static void judge_failed(const trial *self, const result *ending)
{

	require(self, injection.fault->error > 0 && injection.fault->error != EINTR, "no retry: %s",
		ending->message);
	require(self,
		ending->status == injected_status() ||
			(injection.fault->error == EACCES && ending->status),
		"the status is %s (%s)", bndl_status_name(ending->status), ending->message);
	/* After a single failure, the call itself must have cleaned up. */
	if (injection.fault->persists)
		require_recovery(self);

	const char *difference = disk_difference(self, &self->old_tree);

	require(self, !difference, "failed (%s), but changed %s", ending->message, difference);
}

static void sweep(trial *self)
{
	for (injection.target = 0;; injection.target += stride(self)) {
		injection.seen = 0;
		reach_point(self, "%s at call %zu", injection.fault->name, injection.target);

		result ending = operate(self, &injector);
		size_t length = strlen(self->point);

		if (injection.seen <= injection.target)
			break;
		(void)snprintf(self->point + length, sizeof(self->point) - length, " (%s)",
			       injection.victim);
		if (!ending.is_applied)
			judge_failed(self, &ending);
		else if (injection.fault->error == EACCES && ending.status != BNDL_OK)
			judge_partial(self);
		else
			judge_applied(self, &ending);
		if (ending.is_applied)
			restore_tree(&self->old_tree);
	}
	self->points--;
}

TEST_EACH(a_failed_call_leaves_the_tree_old_or_new, SCENARIO_COUNT *COUNT(faults))
{
	trial self;

	injection.fault = &faults[(size_t)_i % COUNT(faults)];
	begin_trial(&self, _i / (int)COUNT(faults));
	sweep(&self);
	end_trial(&self, injection.fault->name);
}

static int fail_first_whole_sync(const call *made)
{
	static atomic_flag has_failed = ATOMIC_FLAG_INIT;

	return strcmp(made->name, "sync_file_system") == 0 &&
			       !atomic_flag_test_and_set(&has_failed) ?
		       EIO :
		       0;
}

/* Too large to sweep. A later sync would succeed, though the bytes never reached the disk. */
TEST(a_failed_sync_in_the_middle_of_staging_stops_the_change)
{
	static const watcher failing = { fail_first_whole_sync };
	bndl_plan *plan;

	add_bundle("kit", NULL);
	sh("mkdir -p .aiwg/extensions/kit/rules && cd .aiwg/extensions/kit/rules && "
	   "for i in $(seq 2400); do echo $i >$i.md; done");

	bndl_context *context = test_context();

	start_watching(&failing, (machine){ 0 });
	bndl_plan_use(&plan, context, NULL);

	bndl_status status = bndl_plan_apply(plan);

	bndl_plan_free(plan);
	ck_assert_pstr_eq(stop_watching(), NULL);
	ck_assert_int_eq(status, BNDL_IO);
	assert_absent(".claude");
}

/* What the library may call directly: it computes, or cannot fail, or is the compiler's own. */
#define HARMLESS                                                                                     \
	"(bndl|json|yaml|crypto|nettle|utf8proc)_.*|sodium_init|randombytes_buf|"                    \
	"GLOBAL_OFFSET_TABLE_|(.*san|gcov|stack_chk|aarch64)_.*|chkstk_darwin|errno_location|error|" \
	"(isoc.._|xpg_)?(mem|str|stp|v?snprintf).*|qsort|bsearch|bcmp|bzero|"                        \
	"gmtime_r|nl_langinfo|dirfd|sysconf|madvise|nanosleep|sync_file_range|"                      \
	"pthread_(attr_.*|join|mutex_.*|setaffinity_np|sigmask)|"                                    \
	"sched_get(affinity|cpu)|sched_cpucount|sigfillset|kill|getpid|getenv|environ"

TEST(the_library_makes_no_call_past_its_table)
{
	sh("nm -A -u $BUILDDIR/.libs/libcore.a >symbols; grep -q 'native.o:.*unlinkat' symbols");
	ck_assert_str_eq(sh("grep -v '[-:]native.o:' symbols | sed -E 's/.* _*//' | sort -u | "
			    "sed -E -e '/dup$/b' -e '/^(" HARMLESS ")$/d'"),
			 "");
}
