#include "resolve/precedence.h"

#include "base/name.h"
#include "base/str.h"

#include <string.h>

bool bndl__overrides(const bndl__identity *bundle, const bndl_artifact *artifact)
{
	BNDL__EACH (const char, id, &bundle->overrides)
		if (bndl__same_name(id, artifact->id))
			return true;
	return false;
}

bool bndl__bundle_outranks(const bndl__identity *bundle, const bndl__identity *other)
{
	int order = (int)bndl__origin_of(bundle)->distance - (int)bndl__origin_of(other)->distance;

	return (order ? order : strcmp(bundle->id, other->id)) < 0;
}

bool bndl__artifact_outranks(const bndl_artifact *artifact, const bndl_artifact *other)
{
	bool is_upstream = bndl__is_upstream(artifact->owner);
	bool declares = bndl__overrides(artifact->owner, other);

	if (is_upstream != bndl__is_upstream(other->owner))
		return !is_upstream;
	if (declares != bndl__overrides(other->owner, artifact))
		return declares;
	if (artifact->safety_critical != other->safety_critical)
		return artifact->safety_critical;
	/* Marking itself safety-critical must not let a copy push out the original. */
	if (artifact->safety_critical && is_upstream &&
	    artifact->owner->origin != other->owner->origin)
		return bndl__bundle_outranks(other->owner, artifact->owner);
	return bndl__bundle_outranks(artifact->owner, other->owner);
}

bndl__sharing bndl__share_output(const bndl__identity *writer, const bndl__identity *rival,
				 bool rival_is_kept)
{
	if (!bndl__is_upstream(writer) && !bndl__is_upstream(rival))
		return BNDL__NEITHER_WINS;
	return rival_is_kept && bndl__bundle_outranks(rival, writer) ? BNDL__RIVAL_STAYS :
								       BNDL__WRITER_WINS;
}
