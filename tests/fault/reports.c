/* A report of the host's own is whole or absent. */
#include "fault/calls.h"
#include "support/harness.h"

#include <errno.h>

static int allocations_left;

static int run_out(const call *made)
{
	return (made->traits & ALLOCATES) && allocations_left-- <= 0 ? ENOMEM : 0;
}

TEST(a_report_that_runs_out_of_memory_is_not_handed_over)
{
	static const watcher starving = { run_out };
	bndl_status status = BNDL_NO_MEMORY;
	int allowed = 0;

	for (; status == BNDL_NO_MEMORY; allowed++) {
		bndl_report *report;

		allocations_left = allowed;
		start_watching(&starving, (machine){ 0 });
		status = bndl_report_new_error(&report, BNDL_REFUSED, "code", "message", "hint");

		size_t count = bndl_report_count(report);
		bool is_handed_over = report != NULL;

		bndl_report_free(report);
		ck_assert_pstr_eq(stop_watching(), NULL);
		ck_assert_int_eq(is_handed_over, status == BNDL_REFUSED);
		ck_assert_uint_eq(count, is_handed_over);
	}
	ck_assert_int_eq(status, BNDL_REFUSED);
	ck_assert_int_gt(allowed, 2);
}
