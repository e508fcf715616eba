/* What show and search share. */
#ifndef BNDL_OPS_LOOKUP_H
#define BNDL_OPS_LOOKUP_H

#include "source/discover.h"
#include "text/json_writer.h"

/* Where an artifact is looked for, in order. */
typedef enum bndl__tier { BNDL__LOCAL_TIER, BNDL__UPSTREAM_TIER, BNDL__TIER_COUNT } bndl__tier;

/* The artifacts of the tier's valid bundles, in the order of the bundles' precedence. */
bndl__list bndl__tier_artifacts(bndl_report *report, bndl__project *project, bndl__tier tier);
/* The members that say what an artifact is, and where. */
void bndl__write_found(bndl__json_writer *json, const bndl_artifact *artifact);

#endif
