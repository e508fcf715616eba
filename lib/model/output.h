/* What a bundle wants on disk. Content is a recipe, not bytes, so that memory stays small. */
#ifndef BNDL_MODEL_OUTPUT_H
#define BNDL_MODEL_OUTPUT_H

#include "format/splice/document.h"
#include "model/bundle.h"

/* Puts a converted Markdown body. It may run on any thread, and more than once. */
typedef void (*bndl__filter)(bndl__buffer *out, const char *body, size_t length, const void *data);

/* Text, then the rest of a file; each is optional. */
typedef struct bndl__recipe {
	const char *text;
	bndl__file *file;
	size_t offset;
	/* Only for a file that is small enough to hold whole. In a recipe that has nothing else, it
	 * makes all the text: see bndl__generated_recipe(). */
	bndl__filter filter;
	const void *filter_data;
	/* Text that changes whenever the filter would make something else of the same file. With
	 * it, the digest of the result can be cached. May be NULL. */
	const char *filter_key;
	const struct bndl__recipe *next;
} bndl__recipe;

/* The parts of a bundle whose outputs serve several artifacts at once. */
#define BNDL__PART_RULES "rules" /* a block of rules, and the rule files that it lists */
#define BNDL__PART_TREE "hooks"  /* the bundle's own files; this is the name that receipts have */

#define BNDL__RULE_HEADING "## Rule: " /* starts each rule in a block */

typedef struct bndl__output {
	const char *path;      /* relative to the project */
	bndl__entry_key entry; /* zero for a whole file */
	/* The artifact that it stands or falls with; else part is one of BNDL__PART_*. */
	const bndl_artifact *artifact;
	const char *part;
	const char *source; /* the path in the bundle that it comes from, or NULL */
	bndl__recipe content;
	const bndl__file *original; /* what generated text was made from, if it has no artifact */
	bool executable;
	const char *command_line; /* what it makes the provider run, for plans to show; or NULL */
} bndl__output;

/* Something of an artifact that a provider cannot express. */
typedef struct bndl__loss {
	const bndl_artifact *artifact;
	/* Reads after "<count> <kinds>: ", such as "color is dropped". Equal texts are summed up.
	 */
	const char *what;
	bool weakens;  /* a dropped restriction, which is always a warning of its own */
	bool withheld; /* the artifact is not deployed, as one of its limits would not hold */
} bndl__loss;

struct bndl_loss {
	bndl__loss loss;
	const char *provider;
};

typedef BNDL__LIST_OF(struct bndl_loss) bndl__losses;

#endif
