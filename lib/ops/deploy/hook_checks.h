/* What doctor says of hooks that are wired but cannot start on this machine. Most clients take that
 * for a harmless failure, so a guard would let everything through.
 */
#ifndef BNDL_OPS_DEPLOY_HOOK_CHECKS_H
#define BNDL_OPS_DEPLOY_HOOK_CHECKS_H

#include "plan/round.h"

void bndl__check_wired_hooks(const bndl__round *round);

#endif
