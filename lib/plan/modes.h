/* File systems without modes, such as FAT and a Windows drive under WSL. They show every file as
 * executable, or none, and that must neither count as drift nor get into a receipt.
 */
#ifndef BNDL_PLAN_MODES_H
#define BNDL_PLAN_MODES_H

#include "plan/step.h"

/* Whether the step's file can be given a mode. It asks the system, so call it only after finding a
 * mode that seems wrong. */
bool bndl__step_has_modes(const bndl_step *step);
/* Whether the claim's receipt is to call the step's file executable. That is what its source shows,
 * unless the source cannot tell; then the receipt keeps what it says. */
bool bndl__is_executable_for_all(const bndl_step *step, const bndl__claim *claim);

#endif
