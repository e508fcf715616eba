/* What becomes of a project's artifacts where the user scope has one of the same name. */
#ifndef BNDL_OPS_DEPLOY_BOTH_SCOPES_H
#define BNDL_OPS_DEPLOY_BOTH_SCOPES_H

#include "plan/round.h"

/* Warns of each artifact of the round that a provider hides behind the user's, loads beside it, or
 * merges with it. It looks only where the project's outputs would be in the user scope, and prints
 * nothing of what is there. */
void bndl__compare_with_user_scope(const bndl__round *round);

#endif
