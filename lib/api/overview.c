/* The call that gives an overview of a project, and the accessors of its result. */
#include "ops/deploy/overview.h"

#include "api/call.h"
#include "state/pins.h"

const char *bndl_state_name(bndl_state state)
{
	static const char *const names[] = { "current",  "outdated", "missing",    "edited",
					     "conflict", "unowned",  "undeployed", "unavailable",
					     "refused",  "invalid" };

	return (size_t)state < BNDL__COUNT(names) ? names[state] : NULL;
}

void bndl_overview_free(bndl_overview *overview)
{
	bndl_report_free(overview ? &overview->report : NULL);
}

const bndl_report *bndl_overview_report(const bndl_overview *overview)
{
	return overview ? &overview->report : NULL;
}

size_t bndl_overview_bundle_count(const bndl_overview *overview)
{
	return overview ? overview->bundles.count : 0;
}

static const bndl__bundle_state *bundle_at(const bndl_overview *overview, size_t index)
{
	return overview ? bndl__list_at(&overview->bundles.any, index) : NULL;
}

const char *bndl_overview_bundle_id(const bndl_overview *overview, size_t index)
{
	const bndl__bundle_state *bundle = bundle_at(overview, index);

	return bundle ? bundle->id : NULL;
}

bndl_origin bndl_overview_bundle_origin(const bndl_overview *overview, size_t index)
{
	const bndl__bundle_state *bundle = bundle_at(overview, index);

	return bundle ? bundle->origin : BNDL_ORIGIN_LOCAL;
}

bndl_state bndl_overview_bundle_state(const bndl_overview *overview, size_t index)
{
	const bndl__bundle_state *bundle = bundle_at(overview, index);

	return bundle ? bundle->state : BNDL_STATE_CURRENT;
}

static const bndl__pin *pin_at(const bndl_overview *overview, size_t index)
{
	const bndl__bundle_state *bundle = bundle_at(overview, index);

	return bundle ? bndl__content_pin(bundle->pins) : NULL;
}

const char *bndl_overview_bundle_url(const bndl_overview *overview, size_t index)
{
	const bndl__pin *pin = pin_at(overview, index);

	return pin ? pin->location.url : NULL;
}

const char *bndl_overview_bundle_ref(const bndl_overview *overview, size_t index)
{
	const bndl__pin *pin = pin_at(overview, index);

	return pin ? pin->location.ref : NULL;
}

const char *bndl_overview_bundle_commit(const bndl_overview *overview, size_t index)
{
	const bndl__pin *pin = pin_at(overview, index);

	return pin ? pin->commit : NULL;
}

size_t bndl_overview_output_count(const bndl_overview *overview)
{
	return overview ? overview->outputs.count : 0;
}

const bndl_output *bndl_overview_output(const bndl_overview *overview, size_t index)
{
	return overview ? bndl__list_at(&overview->outputs.any, index) : NULL;
}

size_t bndl_overview_provider_count(const bndl_overview *overview)
{
	return overview ? overview->providers.count : 0;
}

static const bndl__startup_text *text_at(const bndl_overview *overview, size_t index)
{
	return overview ? bndl__list_at(&overview->providers.any, index) : NULL;
}

const char *bndl_overview_provider(const bndl_overview *overview, size_t index)
{
	const bndl__startup_text *text = text_at(overview, index);

	return text ? text->provider : NULL;
}

uint64_t bndl_overview_startup_bytes(const bndl_overview *overview, size_t index,
				     uint64_t *repeated)
{
	const bndl__startup_text *text = text_at(overview, index);

	if (repeated)
		*repeated = text ? text->repeated : 0;
	return text ? text->bytes : 0;
}

size_t bndl_overview_loss_count(const bndl_overview *overview)
{
	return overview ? overview->losses.count : 0;
}

const bndl_loss *bndl_overview_loss(const bndl_overview *overview, size_t index)
{
	return overview ? bndl__list_at(&overview->losses.any, index) : NULL;
}

const char *bndl_output_path(const bndl_output *output)
{
	return output ? output->path : NULL;
}

const char *bndl_output_entry(const bndl_output *output)
{
	return output ? output->entry : NULL;
}

const char *bndl_output_bundle(const bndl_output *output)
{
	return output ? output->bundle : NULL;
}

const char *bndl_output_artifact(const bndl_output *output)
{
	return output ? output->artifact : NULL;
}

bndl_state bndl_output_state(const bndl_output *output)
{
	return output ? output->state : BNDL_STATE_CURRENT;
}

size_t bndl_output_source_count(const bndl_output *output)
{
	return output ? output->sources.count : 0;
}

const char *bndl_output_source(const bndl_output *output, size_t index)
{
	return output ? bndl__list_at(&output->sources, index) : NULL;
}

static void write_bundle(bndl__json_writer *json, const bndl__bundle_state *bundle)
{
	bndl__json_open_row(json, NULL);
	bndl__json_string(json, "id", bundle->id);
	bndl__json_string(json, "origin", bndl_origin_name(bundle->origin));
	bndl__json_string(json, "state", bndl_state_name(bundle->state));
	bndl__json_strings(json, "providers", &bundle->providers);
	bndl__pins_write(json, bundle->pins);
	bndl__json_close_object(json);
}

static void write_output(bndl__json_writer *json, const bndl_output *output)
{
	bndl__json_open_row(json, NULL);
	bndl__json_string(json, "path", output->path);
	bndl__json_string(json, "entry", output->entry);
	bndl__json_string(json, "state", bndl_state_name(output->state));
	bndl__json_string(json, "bundle", output->bundle);
	bndl__json_string(json, "artifact", output->artifact);
	bndl__json_strings(json, "sources", &output->sources);
	bndl__json_close_object(json);
}

static void write_overview(bndl__json_writer *json, const bndl_report *report)
{
	const bndl_overview *overview = (const bndl_overview *)report;

	bndl__json_open_array(json, "bundles");
	BNDL__FOR (bundle, &overview->bundles)
		write_bundle(json, bundle);
	bndl__json_close_array(json);
	bndl__json_open_array(json, "outputs");
	BNDL__FOR (output, &overview->outputs)
		write_output(json, output);
	bndl__json_close_array(json);
	bndl__json_open_object(json, "startup");
	BNDL__FOR (text, &overview->providers) {
		bndl__json_open_row(json, text->provider);
		bndl__json_number(json, "bytes", text->bytes);
		bndl__json_number(json, "repeated", text->repeated);
		bndl__json_close_object(json);
	}
	bndl__json_close_object(json);
	bndl__write_losses(json, &overview->losses);
}

bndl_status bndl_inspect(bndl_overview **out, bndl_context *context,
			 const bndl_inspect_options *given)
{
	static const bndl__result_type type = { sizeof(bndl_overview), write_overview };
	bndl_inspect_options options;
	bndl_status status =
		bndl__begin_call(out, &type, context, BNDL__READ_FLAGGED(&options, given, 0));

	if (status != BNDL_OK)
		return status;
	bndl__run_inspection(*out, context, &options);
	return bndl__end_call(&(*out)->report);
}
