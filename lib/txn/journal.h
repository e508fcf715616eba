/* The changes of a transaction, and the journal that lists them on disk for txn/undo.h. */
#ifndef BNDL_TXN_JOURNAL_H
#define BNDL_TXN_JOURNAL_H

#include "txn/content.h"
#include "txn/workspace.h"

typedef enum bndl__change_kind {
	BNDL__PUT,   /* slot is renamed to path */
	BNDL__SWAP,  /* slot and path change places */
	BNDL__TAKE,  /* path is renamed to slot */
	BNDL__MAKE,  /* a new folder; as BNDL__PUT */
	BNDL__PRUNE, /* an empty folder is removed */
	BNDL__RENAME /* path is renamed to slot, and back in another letter case */
} bndl__change_kind;

typedef struct bndl__change {
	const char *path;
	const char *slot; /* in a staging folder on path's file system */
	union {
		bndl__version before;   /* for BNDL__SWAP and BNDL__TAKE */
		bndl__file_stat staged; /* for BNDL__PUT, once staged; not in the journal */
	};
	bndl__version after; /* for BNDL__PUT and BNDL__SWAP, once staged */
	bndl__change_kind kind;
	uint32_t mode;      /* of a pruned folder; with keeps_mode, of the new file */
	bool has_user_data; /* the old file holds bytes of the user's */
	bool executable;

	/* Not in the journal. */
	bool carried;         /* it arrives inside a new folder, by that folder's rename */
	bool as_planned;      /* `after` is set beforehand, and staging must agree with it */
	bool reads_before;    /* `before` is found while staging */
	bool keeps_mode;      /* mode holds the exact permissions, free of the umask */
	uint32_t denied;      /* permission bits that the new file must not have */
	const char *new_path; /* for BNDL__RENAME */
	bndl__path_node *node;
	const bndl__recipe *content;
} bndl__change;

/* Whether its slot is filled before the change is made. */
static inline bool bndl__brings_something(const bndl__change *change)
{
	return change->kind == BNDL__PUT || change->kind == BNDL__SWAP ||
	       change->kind == BNDL__MAKE;
}

/* The suffix of a slot that holds the old file, where two names cannot be swapped in one step. */
#define BNDL__ASIDE ".old"

/* Writes the journal to fd through the empty buffer out, or leaves it there if fd is negative. seal
 * is a file of the same transaction, whose identity no clone can have. Returns 0 or an errno value.
 */
int bndl__journal_write(bndl__buffer *out, int fd, const bndl__file_stat *seal,
			const bndl__list *changes);

typedef enum bndl__journal_state {
	BNDL__JOURNAL_TORN, /* never finished, so no change had begun */
	BNDL__JOURNAL_SEALED,
	BNDL__JOURNAL_COPIED,    /* whole, but written beside another seal */
	BNDL__JOURNAL_UNREADABLE /* whole, but not in a form that this release knows */
} bndl__journal_state;

/* Splits text in place into changes. */
bndl__journal_state bndl__journal_read(bndl__arena *arena, char *text, size_t length,
				       const bndl__file_stat *seal, bndl__list *changes);

#endif
