/* What the operations that return a plan share. */
#ifndef BNDL_OPS_PLAN_H
#define BNDL_OPS_PLAN_H

#include "plan/plan.h"
#include "text/json_writer.h"

/* For the bndl__result_type of a plan. */
void bndl__plan_write_json(bndl__json_writer *json, const bndl_report *report);
void bndl__step_write_json(bndl__json_writer *json, const bndl_step *step);

#endif
