/* Ends the process at every call, and again at every step of the recovery. */
#include "fault/trial.h"

#include <errno.h>
#include <stdatomic.h>
#include <unistd.h>

enum { MOST_RECOVERY_STEPS = 2000 };

static size_t target;
static atomic_size_t seen;

static int die_before_call(const call *made)
{
	if ((made->traits & SYSTEM_CALL) && seen++ == target)
		_exit(KILLED);
	return 0;
}

/* A crash before a call that changes nothing leaves the same disk as one after the last change. */
static void die_after_change(const call *made)
{
	if ((made->traits & CHANGES) && seen++ == target)
		_exit(KILLED);
}

static const watcher at_call = { die_before_call };
static const watcher at_change = { .after = die_after_change };

static bool crash(trial *self, result (*action)(const trial *, const watcher *), const watcher *at,
		  size_t number)
{
	target = number;
	seen = 0;
	return is_killed(self, action, at);
}

/* Returns whether the tree is the new one. */
static bool recover_wholly(const trial *self)
{
	result ending = recover(self, NULL);
	const char *difference = disk_difference(self, &self->old_tree);

	require(self, ending.status == BNDL_OK, "the recovery failed: %s", ending.message);
	if (!difference)
		return false;
	difference = text("%s", difference);

	const char *other = disk_difference(self, &self->new_tree);

	require(self, !other, "neither old (%s) nor new (%s)", difference, other);
	return true;
}

TEST_EACH(a_crash_leaves_the_tree_old_or_new, SCENARIO_COUNT)
{
	bool was_new = false;
	trial self;

	begin_trial(&self, _i);
	for (size_t n = 0; crash(&self, operate, &at_call, n); n += stride(&self)) {
		reach_point(&self, "crash at call %zu", n);

		bool is_new = recover_wholly(&self);

		require(&self, is_new || !was_new, "an earlier crash came after the commit");
		was_new = is_new;
		restore_tree(&self.old_tree);
	}
	end_trial(&self, "crash");
}

/* A recovery keeps nothing in memory, so one that dies after each single change passes through
 * every state that a crash in it can leave. */
TEST_EACH(a_crash_in_the_recovery_is_recovered_from, SCENARIO_COUNT)
{
	trial self;

	begin_trial(&self, _i);
	for (size_t n = 0; crash(&self, operate, &at_change, n); n += stride(&self)) {
		size_t steps = 0;

		do
			reach_point(&self, "crash after change %zu, and %zu more", n, steps);
		while (crash(&self, recover, &at_change, 0) && ++steps < MOST_RECOVERY_STEPS);
		require(&self, steps < MOST_RECOVERY_STEPS, "the recovery makes no headway");
		recover_wholly(&self);
		restore_tree(&self.old_tree);
	}
	end_trial(&self, "crash in the recovery");
}

static int fail_once(const call *made)
{
	if (seen++ != target)
		return 0;
	return made->traits & ALLOCATES ? ENOMEM : EIO;
}

TEST_EACH(a_recovery_that_fails_can_be_repeated, SCENARIO_COUNT)
{
	static const watcher failing = { fail_once };
	trial self;

	begin_trial(&self, _i);
	for (size_t n = 0;; n += stride(&self)) {
		reach_point(&self, "failure at call %zu of the recovery", n);
		crash_before_commit(&self);
		target = n;
		seen = 0;
		recover(&self, &failing);
		require(&self, !recover_wholly(&self), "it was never committed");
		if (seen <= n)
			break;
	}
	end_trial(&self, "failure in the recovery");
}

TEST_EACH(edits_between_a_crash_and_its_recovery_survive, SCENARIO_COUNT)
{
	trial self;

	begin_trial(&self, _i);
	for (size_t n = 0; crash(&self, operate, &at_change, n); n += stride(&self)) {
		reach_point(&self, "edits after a crash after change %zu", n);
		edit_outputs(&self);
		recover(&self, NULL);
		require_nothing_lost(&self);
		restore_tree(&self.old_tree);
	}
	end_trial(&self, "edit after a crash");
}
