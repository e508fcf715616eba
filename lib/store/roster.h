/* The providers that one call deals with, so that a set of them is a word of bits. */
#ifndef BNDL_STORE_ROSTER_H
#define BNDL_STORE_ROSTER_H

#include "model/provider.h"

#define BNDL__MOST_PROVIDERS 64
#define BNDL__ALL_PROVIDERS (~(bndl__provider_set)0)

typedef uint64_t bndl__provider_set;

typedef struct bndl__seat {
	const char *name;             /* a provider's id, or a provider bundle's */
	const bndl__provider *writer; /* NULL if this release has none for it */
	bndl__provider_set bit;
} bndl__seat;

typedef struct bndl__roster {
	bndl__seat seats[BNDL__MOST_PROVIDERS];
	size_t count;
} bndl__roster;

/* Runs the next statement with `seat` set to each member of the set. */
/* NOLINTBEGIN(bugprone-macro-parentheses): a declaration cannot be parenthesised */
#define BNDL__EACH_SEAT(seat, roster, set)                                                         \
	for (const bndl__seat *seat = bndl__roster_next(roster, set, NULL); seat;                  \
	     seat = bndl__roster_next(roster, set, seat))
/* NOLINTEND(bugprone-macro-parentheses) */

/* Seats the built-in providers, in the order of their table. */
void bndl__roster_init(bndl__roster *roster);
/* The bit of name, which is copied if it is new. A writer that is not NULL replaces the earlier
 * one. 0, with an error, if the roster is full. */
bndl__provider_set bndl__roster_add(bndl__roster *roster, bndl_report *report, const char *name,
				    const bndl__provider *writer);
const bndl__seat *bndl__roster_next(const bndl__roster *roster, bndl__provider_set set,
				    const bndl__seat *after);
/* The names in byte order, written into names, which the list borrows. */
bndl__list bndl__roster_names(const bndl__roster *roster, bndl__provider_set set,
			      void *names[BNDL__MOST_PROVIDERS]);

#endif
