/* Every operation that writes, each on a project that makes it do all it can. */
#ifndef TESTS_FAULT_SCENARIOS_H
#define TESTS_FAULT_SCENARIOS_H

#include "fault/calls.h"
#include "support/harness.h"

/* Bytes of the user's hold this and one more character, which no operation may lose. */
#define MINE "mine-"
/* Where every scenario is told to look for personal bundles. */
#define PERSONAL_BUNDLES "../home/bundles"

typedef struct scenario {
	const char *name;
	void (*prepare)(void);
	bndl_status (*plan)(bndl_plan **out, bndl_context *context, uint64_t flags);
	uint64_t flags;
	uint64_t context_flags;
	machine machine;
	/* In the folder that it writes to, which only its next run recovers. */
	bool has_own_journal;
	/* Folders that it makes to keep its journal in. A crash may leave them behind, empty. */
	const char *outposts;
	size_t threads; /* 0 for one; with more, only a sample of the calls is tried */
} scenario;

enum { SCENARIO_COUNT = 40 };

const scenario *scenario_at(int index);

#endif
