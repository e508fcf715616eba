#include "source/snapshot.h"

#include "support/harness.h"

#include <stdlib.h>

static const struct {
	const char *one;
	const char *other;
	const char *difference;
} cases[] = {
	{ "a c", "a c", NULL },
	{ "a", "a b", "b" },
	{ "a c d", "a b c", "b" },
	{ "a b d", "a c d e", "b" },
	{ "sub/x sub-y", "sub-y z", "sub/x" },
};

static bndl__snapshot snapshot_of(bndl_report *report, const char *folder, const char *files)
{
	bndl__snapshot listed;

	sh("mkdir -p %s/sub && cd %s && touch %s", folder, folder, files);
	ck_assert(bndl__snapshot_list(&listed, report, keep(realpath(folder, NULL)), folder));
	return listed;
}

TEST_EACH(the_difference_is_a_file_that_only_one_has, COUNT(cases))
{
	bndl_report *report = bndl__result_new(NULL);
	bndl__snapshot left = snapshot_of(report, "left", cases[_i].one);
	bndl__snapshot right = snapshot_of(report, "right", cases[_i].other);

	ck_assert_pstr_eq(bndl__snapshot_difference(&left, &right, NULL), cases[_i].difference);
	ck_assert_pstr_eq(bndl__snapshot_difference(&right, &left, NULL), cases[_i].difference);
	bndl_report_free(report);
}
