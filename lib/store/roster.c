#include "store/roster.h"

#include "base/str.h"

#include <string.h>

static bndl__seat *add_seat(bndl__roster *roster, const char *name, const bndl__provider *writer)
{
	bndl__seat *seat = &roster->seats[roster->count];

	*seat = (bndl__seat){ name, writer, (bndl__provider_set)1 << roster->count++ };
	return seat;
}

void bndl__roster_init(bndl__roster *roster)
{
	const bndl__provider *provider;

	for (roster->count = 0; (provider = bndl__provider_at(roster->count)) != NULL;)
		add_seat(roster, provider->id, provider);
}

bndl__provider_set bndl__roster_add(bndl__roster *roster, bndl_report *report, const char *name,
				    const bndl__provider *writer)
{
	for (bndl__seat *seat = roster->seats; seat < roster->seats + roster->count; seat++) {
		if (strcmp(seat->name, name) != 0)
			continue;
		if (writer && !bndl__provider_find(name))
			seat->writer = writer;
		return seat->bit;
	}
	if (roster->count < BNDL__MOST_PROVIDERS)
		return add_seat(roster, bndl__copy(&report->arena, name), writer)->bit;
	bndl__error(report, BNDL_LIMIT, "too-many-providers", NULL,
		    "%s is past the limit of %d providers", name, BNDL__MOST_PROVIDERS);
	return 0;
}

const bndl__seat *bndl__roster_next(const bndl__roster *roster, bndl__provider_set set,
				    const bndl__seat *after)
{
	const bndl__seat *seat = after ? after + 1 : roster->seats;

	for (; seat < roster->seats + roster->count; seat++)
		if (seat->bit & set)
			return seat;
	return NULL;
}

bndl__list bndl__roster_names(const bndl__roster *roster, bndl__provider_set set,
			      void *names[BNDL__MOST_PROVIDERS])
{
	bndl__list list = { names, 0, BNDL__MOST_PROVIDERS };

	BNDL__EACH_SEAT (seat, roster, set)
		names[list.count++] = (void *)seat->name;
	bndl__list_sort_strings(&list);
	return list;
}
