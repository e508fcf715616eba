/* The members "pin", "pluginPin" and "approvedCode" of a receipt. Each function accepts NULL for
 * the pins of a bundle that does not come from git.
 */
#ifndef BNDL_STATE_PINS_H
#define BNDL_STATE_PINS_H

#include "format/json/schema.h"
#include "format/json/writer.h"
#include "model/pin.h"

extern const bndl__shape bndl__pin_shape;
extern const bndl__shape bndl__digest_shape;

/* From a receipt whose shape has been checked. NULL if it has no pin. */
const bndl__pins *bndl__pins_read(bndl__arena *arena, const json_t *receipt);
void bndl__pins_write(bndl__json_writer *json, const bndl__pins *pins);
bool bndl__pins_equal(const bndl__pins *left, const bndl__pins *right);
/* The pins of a receipt that has a merge conflict. Both sides stay whole, each with its own
 * approval, until the settings tell which of them is wanted. */
const bndl__pins *bndl__pins_merge(bndl__arena *arena, const bndl__pins *ours,
				   const bndl__pins *theirs);

/* The members "git", "ref" and "path", which a pin shares with a member of bundlelife.sources. */
bndl__git_location bndl__read_git_location(bndl__arena *arena, const json_t *object);
void bndl__write_git_location(bndl__json_writer *json, const bndl__git_location *location);
bool bndl__same_location(const bndl__git_location *left, const bndl__git_location *right);
/* Whether it is a whole commit id, of SHA-1 or SHA-256, in lower case. */
bool bndl__is_commit_id(const char *string);

#endif
