/* Putting the files that AIWG deployed into a receipt, one artifact at a time. */
#ifndef BNDL_AIWG_CLAIM_H
#define BNDL_AIWG_CLAIM_H

#include "aiwg/sidecars.h"
#include "aiwg/takeover.h"

/* A receipt in the making. */
typedef struct bndl__receipt_builder {
	bndl__takeover *takeover;
	bndl__identity *identity;
	bndl__receipt *receipt;
	bndl__provider_set provider; /* whose files are being claimed */
	bndl__map outputs;
	bndl__map artifacts;
	bndl__map unlisted;
	bool shares_skills; /* a provider that we cannot deploy for reads .agents/skills too */
	bool has_evidence;  /* some file shows that AIWG wrote it */
} bndl__receipt_builder;

/* An artifact that may be in one of AIWG's folders. */
typedef struct bndl__aiwg_artifact {
	const bndl__aiwg_folder *location;
	const char *name;                   /* of the artifact */
	const char *destination;            /* its file or folder in that location */
	const char *hash;                   /* the registry's, or NULL */
	const char *source_hash;            /* or NULL */
	const bndl__sidecar_record *record; /* or NULL */
	bool is_expected;     /* whatever is there is the artifact, however it was edited */
	bool is_whole_folder; /* a skill with no list of files: all in its folder is AIWG's */
} bndl__aiwg_artifact;

/* What follows an artifact's name in the path of its source. */
const char *bndl__source_ending(bndl_kind kind);
/* The name of the artifact that AIWG would deploy as that file or folder; NULL if there is none. */
const char *bndl__artifact_name_at(bndl__arena *arena, const bndl__aiwg_folder *location,
				   const char *destination);
/* Whether there is a file at the path that no receipt owns, and that AIWG could have written. */
bool bndl__is_claimable(bndl__takeover *takeover, const char *path);
/* Whether that file has the marker line which AIWG gives to the artifacts that it ships. */
bool bndl__is_marked_as_bundled(bndl__takeover *takeover, const char *path);

/* False if the id cannot name a receipt's file, or memory has run out. */
bool bndl__start_receipt(bndl__receipt_builder *builder, bndl__takeover *takeover, const char *id);
/* Puts the artifact and its sidecars on record, if it is there. */
void bndl__claim_artifact(bndl__receipt_builder *builder, const bndl__aiwg_artifact *found);
/* Puts a file on record whose content says nothing, and so counts as unedited. */
void bndl__claim_flag(bndl__receipt_builder *builder, const char *path, const char *part);
/* Notes whether the registry's "deployedTo" has a provider that reads .agents/skills, and that we
 * cannot deploy for. */
void bndl__note_other_readers(bndl__receipt_builder *builder, json_t *providers);

#endif
