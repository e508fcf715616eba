/* The members that results have for an artifact. */
#ifndef BNDL_API_ARTIFACT_JSON_H
#define BNDL_API_ARTIFACT_JSON_H

#include "format/json/writer.h"

#include <bundlelife/artifact.h>

/* "effect", and "shadowedBy" if it is shadowed. */
void bndl__write_effect(bndl__json_writer *json, const bndl_artifact *artifact);
/* Those, after the members that say what it is and where. */
void bndl__write_artifact(bndl__json_writer *json, const bndl_artifact *artifact);

#endif
