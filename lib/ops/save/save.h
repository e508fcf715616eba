/* Saving: carrying edits of outputs back to their sources. Each part below names its file.
 *
 * A first pass of the pipeline, over just the artifacts concerned if it can, gives each edited
 * output as it was written. The difference between the two is made in the source's text, so that
 * all else in the source stays. A second pass deploys the bundles with those texts in place of
 * their files, and the plan goes ahead only if each edit comes out of it again.
 */
#ifndef BNDL_OPS_SAVE_SAVE_H
#define BNDL_OPS_SAVE_SAVE_H

#include "ops/deploy/deployment.h"
#include "ops/operands.h"

/* An edited output, or a new file in a deployed skill. */
typedef struct bndl__edit {
	const char *path;
	bndl__path_node *node;
	bndl_step *step; /* NULL for a new file */
	bndl__bundle_request *bundle;
	const bndl__provider *provider; /* one of those that the output is for */
	const bndl__output *output;     /* for a new file, its skill's SKILL.md */
	const char *written;            /* the output as it was deployed */
	const char *edited;
	size_t written_length;
	size_t edited_length;
	/* Optional: says what of the edit is missing from the output that is made now, or gives
	 * NULL. */
	const char *(*find_loss)(bndl_report *report, const struct bndl__edit *edit,
				 const char *now);
} bndl__edit;

/* A file of a bundle, as it is to be. Its texts may hold NULs. */
typedef struct bndl__source_file {
	bndl_bundle *bundle;
	bndl__path_node *node;
	const char *before; /* NULL if there is no such file */
	size_t before_length;
	const char *text;
	size_t length;
	const bndl__file_stat *original; /* whose permissions it gets; or NULL */
	const bndl__edit *edit;          /* the last that was made in it, or NULL */
} bndl__source_file;

typedef struct bndl__saver {
	bndl__deployment deployment; /* first, so that the plan's data is a deployment */
	bndl_report *report;
	bndl__session *session;
	bndl__operands operands;
	bndl_bundle *into; /* or NULL */
	BNDL__LIST_OF(bndl__edit) edits;
	BNDL__LIST_OF(bndl__source_file) sources; /* those that are to be written */
	bndl__map by_path;                        /* every source file that was opened */
	bndl__map written; /* by a bundle's id: its ledger entry, once that has new files too */
} bndl__saver;

/* save.c: whether the step's output was deployed as its source gives it now. */
bool bndl__is_from_present_source(bndl__session *session, const bndl_step *step);

/* named_files.c: a round with only the operands' steps, for which the rest of their bundles is not
 * read. False if that tells too little, and the first pass must take the bundles whole. */
bool bndl__plan_named_files(bndl__saver *saver, bndl__round *round);

/* sources.c: the files that are written. Each returns NULL or false after an error. */

/* The file at that path in a bundle, with its present text. It need not exist. */
bndl__source_file *bndl__open_source(bndl__saver *saver, bndl_bundle *bundle, const char *path);
/* Gives the file a new text, which the edit has led to. */
bool bndl__set_source(bndl__saver *saver, bndl__source_file *file, const bndl__edit *edit,
		      const char *text, size_t length);
/* The file that takes an edit of that file of the edit's bundle: the file itself or, when saving
 * into another bundle, its place there, once the rest of the artifact is copied too. */
bndl__source_file *bndl__source_for_edit(bndl__saver *saver, const bndl__edit *edit,
					 const bndl_artifact *artifact, const char *path);
/* Whether the edit's source may be changed, or else overridden, as the user has asked. */
bool bndl__may_save(bndl__saver *saver, const bndl__edit *edit);
/* Has the original artifact give way to its copy in saver->into. */
bool bndl__give_way(bndl__saver *saver, const bndl__edit *edit, const bndl_artifact *artifact);
/* Finds or makes the local bundle of that id, and sets saver->into. */
bool bndl__open_override_bundle(bndl__saver *saver, const char *id);
/* Whether an edit may reach the file although it has a secret, which is NULL or the words of
 * ops/import/secrets.h. It may unless it would go from an untracked file to one that git commits,
 * or to any source of the user scope, which people share with their dotfiles. */
bool bndl__may_carry(bndl__saver *saver, const bndl__edit *edit, const bndl__source_file *file,
		     const char *secret);
bool bndl__git_would_commit(bndl__saver *saver, const bndl__path_node *node);
/* The bytes of the file at a node, followed by a NUL. */
const char *bndl__read_node(bndl__saver *saver, const bndl__path_node *node, size_t *length);
/* Reports why an edit cannot be saved, with the hint to make it in the source. */
bndl_diagnostic *bndl__refuse_edit(bndl__saver *saver, const bndl__edit *edit, const char *why);

/* text.c: carries an edit of a whole file, and of a block of rules. */
void bndl__save_file(bndl__saver *saver, bndl__edit *edit);
void bndl__save_block(bndl__saver *saver, bndl__edit *edit);

/* entries.c: carries an edit of an MCP server's entry, and of a hook's. */
void bndl__save_server(bndl__saver *saver, bndl__edit *edit);
void bndl__save_hook(bndl__saver *saver, bndl__edit *edit);

/* new_files.c: saves the files that the operands cover in a deployed skill, and that no bundle
 * owns. `skill` describes its SKILL.md, which need not be edited. */
void bndl__save_new_files(bndl__saver *saver, const bndl__edit *skill,
			  bndl__provider_set providers);

#endif
