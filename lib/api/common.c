/* The version, the names of statuses, and other calls that need no context. */
#include "base/heap.h"
#include "base/str.h"

#include <bundlelife/common.h>

const char *bndl_version(void)
{
	return BNDL_VERSION;
}

const char *bndl_status_name(bndl_status status)
{
	static const struct {
		bndl_status status;
		const char *name;
	} names[] = {
		{ BNDL_OK, "ok" },
		{ BNDL_INVALID, "invalid" },
		{ BNDL_NOT_FOUND, "not-found" },
		{ BNDL_LIMIT, "limit" },
		{ BNDL_REFUSED, "refused" },
		{ BNDL_CONFLICT, "conflict" },
		{ BNDL_DRIFT, "drift" },
		{ BNDL_STALE, "stale" },
		{ BNDL_PENDING, "pending" },
		{ BNDL_CANCELLED, "cancelled" },
		{ BNDL_MISUSE, "misuse" },
		{ BNDL_IO, "io" },
		{ BNDL_NO_MEMORY, "no-memory" },
		{ BNDL_BUSY, "busy" },
	};

	for (size_t i = 0; i < BNDL__COUNT(names); i++)
		if (names[i].status == status)
			return names[i].name;
	return NULL;
}

const char *bndl_suggest(const char *word, const char *const *candidates, size_t count)
{
	const bndl__list list = { (void **)candidates, count, count };

	return word && candidates ? bndl__closest(&list, word) : NULL;
}

void bndl_string_free(char *string)
{
	bndl__free(string);
}
