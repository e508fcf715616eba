/* Verdicts of the shadow check on local bundles. bundlelife.h states the rules for every call. */
#ifndef BUNDLELIFE_VERDICT_H
#define BUNDLELIFE_VERDICT_H

#include <bundlelife/common.h>

#ifdef __cplusplus
extern "C" {
#endif

/** An artifact that collides with nothing gets no verdict. */
typedef struct bndl_verdict bndl_verdict;

typedef enum bndl_ruling {
	BNDL_RULING_SHADOWS = 0,      /**< it replaces an upstream artifact */
	BNDL_RULING_ACKNOWLEDGED = 1, /**< a safety-critical one, which `overrides` names */
	BNDL_RULING_UNSAFE = 2,       /**< a safety-critical one, which `overrides` does not name */
	BNDL_RULING_PHANTOM = 3,      /**< `overrides` names nothing that exists */
	BNDL_RULING_DUPLICATE = 4     /**< another local bundle has it too */
} bndl_ruling;

/** AIWG's name for it, such as "refuse-unsafe". Static; NULL for an unknown value. */
BNDL_API const char *bndl_ruling_name(bndl_ruling ruling);

/** Which of the cases above it is. */
BNDL_API bndl_ruling bndl_verdict_ruling(const bndl_verdict *verdict);
/** Non-zero if it keeps the whole bundle from being deployed. Nothing forces past that. */
BNDL_API int bndl_verdict_blocks(const bndl_verdict *verdict);
/** The local bundle's id. */
BNDL_API const char *bndl_verdict_bundle(const bndl_verdict *verdict);
/** The artifact's kind and id. A phantom override counts as a rule. */
BNDL_API bndl_kind bndl_verdict_kind(const bndl_verdict *verdict);
BNDL_API const char *bndl_verdict_id(const bndl_verdict *verdict);
/** The id of the bundle that it collides with, the path of a file at the destination, or NULL. */
BNDL_API const char *bndl_verdict_other(const bndl_verdict *verdict);

#ifdef __cplusplus
}
#endif

#endif
