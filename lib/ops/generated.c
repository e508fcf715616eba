#include "ops/generated.h"

static bndl__outputs make_outputs(void *data)
{
	const bndl__generated *folder = data;
	bndl__arena *arena = &folder->driver.session->report->arena;
	bndl__bundle_request *request = folder->bundle;
	bndl__outputs outputs = { 0 };
	bndl__bundle_outputs *bundle = BNDL__ADD_COPY(arena, &outputs.bundles, request);

	if (bundle && request->is_blocked && request->recorded)
		bndl__list_extend(arena, &bundle->artifacts, &request->recorded->artifacts);
	if (!bundle || request->is_blocked)
		return outputs;
	BNDL__EACH (const bndl__output, output, &folder->outputs)
		BNDL__ADD_COPY(arena, &bundle->wanted, output, request->refresh);
	BNDL__EACH (const bndl_artifact, artifact, &folder->artifacts)
		bndl__list_add_copy(arena, &bundle->artifacts,
				    &(bndl__artifact_record){ artifact, request->refresh,
							      .is_built_from = true },
				    sizeof(bndl__artifact_record));
	outputs.losses = folder->losses;
	return outputs;
}

bool bndl__generated_open(bndl__generated *folder, bndl__session *session,
			  const bndl_context *context, const char *location,
			  const char *display_path, const bndl__state_layout *layout)
{
	size_t mark = session->report->diagnostics.count;

	folder->driver = (bndl__driver){ session, .make_outputs = make_outputs, .data = folder };
	session->display_path = display_path;

	bool is_open = bndl__session_open(session, context, location, layout) &&
		       bndl__driver_read_state(&folder->driver, NULL);

	bndl__name_for_user(session, mark);
	return is_open;
}

bool bndl__generated_set_bundle(bndl__generated *folder, bndl_bundle *source, const char *provider)
{
	bndl__session *session = folder->driver.session;
	bndl__request *request = &folder->driver.request;
	bndl__bundle_request *bundle = bndl__list_at(&request->bundles.any, 0);

	if (!bundle && source)
		bundle =
			bndl__request_bundle(&session->report->arena, request, source->identity.id);
	if (!bundle || !source)
		return false;
	bundle->id = source->identity.id;
	bundle->source = source;
	bundle->scope = bundle->refresh =
		bndl__slots_add(&session->state.slots, session->report, provider, NULL);
	folder->bundle = bundle;
	return true;
}
