/* A receipt: what one bundle owns. It holds no time and no path of this machine, so every clone
 * writes the same bytes. bundlelife-receipt(5) describes the file.
 */
#ifndef BNDL_STATE_RECEIPT_H
#define BNDL_STATE_RECEIPT_H

#include "provider/slots.h"
#include "txn/content.h"
#include "txn/workspace.h"

#define BNDL__RECEIPT_FORMAT 2 /* the newest; it adds sections */
#define BNDL__EVERY_SKILL "*"

/* One output on record: a file, or an entry in a shared file. */
typedef struct bndl__output_record {
	const char *path; /* as the provider knows it, before any link is followed */
	bndl__entry_key entry;
	const char *part;   /* "<kind>/<name>" of its artifact, or one of BNDL__PART_*; or NULL */
	const char *source; /* or NULL */
	bndl__version version; /* the size counts only in the ledger */
	bndl__provider_set providers;
	bool executable;
	bool adopted; /* it was there before us, so it is never deleted */
	/* It was the user's own until `import` made a source of it. So it goes when that source
	 * leaves its bundle, but not when the bundle is removed. */
	bool imported;
	/* In a receipt, while an imported original differs from what its source renders to: the
	 * digest of that rendering. The original keeps its bytes until the rendering changes. Else
	 * NULL. */
	const bndl__digest *stands_for;
	/* The outermost container of an entry that we made, "" for the file itself; or NULL. */
	const char *made;
	const char *displaced; /* in the ledger: the backup of the user's original, or NULL */
	/* Of bndl__digest, for a block of several rules; else NULL. See bndl__sections_of(). */
	const bndl__list *sections;
	/* In a receipt with conflicts: what the other side recorded, if that is other bytes. */
	const struct bndl__output_record *other_side;
} bndl__output_record;

/* One artifact on record. Read from a file, it has only a kind, a name, an id, its safety flag, and
 * a file with a path and a digest: enough for verdicts when the source is out of reach. */
typedef struct bndl__artifact_record {
	const bndl_artifact *artifact;
	bndl__provider_set providers;
	bndl__provider_set yielded;  /* those for which another artifact stands in its place */
	bndl__provider_set withheld; /* those that could not hold it to its limits */
	bool is_built_from; /* a plugin's source, whose digest tells that it needs a new build */
} bndl__artifact_record;

typedef struct bndl__receipt {
	/* Only a local bundle's name, description and keywords are written. */
	const bndl__identity *identity;
	bndl__provider_set providers;
	bndl__provider_set removing; /* those whose removal left something behind */
	/* Of bndl__pair: each override that was verified, and the id of the bundle that holds the
	 * original, or "" if that was a file at the destination. */
	bndl__list overrides;
	bndl__list artifacts;
	bndl__list outputs;
	/* The names of the skills that AIWG kept out of the providers' start-up lists, or
	 * BNDL__EVERY_SKILL. See bndl__listed_for(). */
	bndl__list unlisted;
	/* Its outputs are as AIWG wrote them. It was made from AIWG's registry and sidecars, and
	 * has no file until a command acts on the bundle. */
	bool is_from_aiwg;
	bndl__path_node *node; /* the file that it was read from, if any */
	/* Where that has git's first conflict, or zero. The receipt then unites the two sides. */
	bndl__position conflict;
	bool is_unsorted; /* git merged its rows out of order */
} bndl__receipt;

/* The list of providers in the last row of a receipt or of the ledger. Neighbouring rows mostly
 * name the same ones, which then need not be parsed again. Zero remembers nothing. */
typedef struct bndl__provider_memo {
	const char *text;
	size_t length;
	bndl__provider_set set;
} bndl__provider_memo;

/* Whether memo->set is that of this text. If not, the text is remembered, and the caller fills in
 * the set. */
static inline bool bndl__provider_memo_hit(bndl__provider_memo *memo, const char *text,
					   size_t length)
{
	if (memo->set && memo->length == length && memcmp(memo->text, text, length) == 0)
		return true;
	*memo = (bndl__provider_memo){ text, length, 0 };
	return false;
}

/* Reads the file at node; NULL after an error. id is what its name promises, or NULL. */
bndl__receipt *bndl__receipt_read(bndl_report *report, const bndl__workspace *workspace,
				  bndl__provider_slots *slots, bndl__path_node *node,
				  const char *id);
/* Whether an output record that was read from a file names something that we may touch. */
bool bndl__output_record_is_trusted(const bndl__workspace *workspace,
				    const bndl__output_record *output_record);
/* Puts the lists in the order of the file. */
void bndl__receipt_sort(bndl__receipt *receipt);
/* The same for one that was just read, which also sets is_unsorted. */
void bndl__receipt_restore_order(bndl__receipt *receipt);
void bndl__put_receipt(bndl__buffer *out, const bndl__provider_slots *slots,
		       const bndl__receipt *receipt);
/* Whether two output records, or two sorted receipts, are written alike in a receipt. */
bool bndl__output_record_equal(const bndl__output_record *a, const bndl__output_record *b);
bool bndl__receipt_equal(const bndl__receipt *left, const bndl__receipt *right);

/* Hooks and servers share a file, whose digest would tie each row to the edits of all the others.
 * Their outputs tell of a change, so it is recorded only where something else needs it. */
bool bndl__records_digest(const bndl__artifact_record *record);
/* Whether the artifact is deployed, in that provider's layout, for any member of the set. */
bool bndl__is_deployed(const bndl__artifact_record *artifact_record, const bndl__provider *provider,
		       bndl__provider_set set);

/* The providers that are to get an artifact of the bundle's source: all, unless it is an unlisted
 * skill. That goes only where the receipt, which may be NULL, has it already. */
bndl__provider_set bndl__listed_for(const bndl__receipt *receipt, const bndl_artifact *artifact);
/* Whether AIWG wrote the output and kept no hash of it. Its digest is then zero. */
bool bndl__is_unverified(const bndl__output_record *output_record);

int bndl__compare_entries(const bndl__entry_key *left, const bndl__entry_key *right);
/* By kind, then name. */
int bndl__compare_artifacts(const bndl_artifact *left, const bndl_artifact *right);
const char *bndl__part_of(bndl__arena *arena, const bndl_artifact *artifact);
/* What tells a file, or an entry in it, from all others, as a key for a map. */
const char *bndl__output_key(bndl__arena *arena, const char *path, const bndl__entry_key *entry);
/* In the order of bndl__entry_form; ends with NULL. */
extern const char *const bndl__form_names[];

#endif
