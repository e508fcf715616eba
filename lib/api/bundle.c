/* The call that lists bundles, and the accessors of bundles and artifacts. */
#include "api/artifact_json.h"
#include "api/call.h"
#include "ops/lookup.h"

#include <bundlelife/bundle.h>

static void write_artifact(bndl__json_writer *json, const bndl_listing *listing,
			   const bndl_artifact *artifact)
{
	bndl__json_open_row(json, NULL);
	bndl__json_string(json, "kind", bndl_kind_name(artifact->kind));
	bndl__json_string(json, "name", artifact->name);
	bndl__json_string(json, "id", artifact->id);
	bndl__json_string(json, "path", artifact->file->path);
	bndl__json_bool(json, "safetyCritical", artifact->safety_critical);
	bndl__json_bool(json, "disabled", bndl_listing_is_disabled(listing, artifact));
	bndl__json_string(json, "description", artifact->description);
	bndl__write_effect(json, artifact);
	bndl__json_close_object(json);
}

static void write_bundle(bndl__json_writer *json, const bndl_listing *listing,
			 const bndl_bundle *bundle)
{
	bndl__json_open_object(json, NULL);
	bndl__json_string(json, "id", bundle->identity.id);
	bndl__json_string(json, "type", bndl_type_name(bundle->identity.type));
	bndl__json_string(json, "origin", bndl_origin_name(bundle->identity.origin));
	bndl__json_string(json, "path", bundle->identity.display_path);
	bndl__json_string(json, "name", bundle->identity.name);
	bndl__json_string(json, "version", bundle->identity.version);
	bndl__json_string(json, "description", bundle->identity.description);
	bndl__json_bool(json, "valid", !bundle->invalid);
	bndl__json_open_array(json, "artifacts");
	BNDL__EACH (const bndl_artifact, artifact, &bundle->artifacts)
		write_artifact(json, listing, artifact);
	bndl__json_close_array(json);
	bndl__json_close_object(json);
}

static void write_listing(bndl__json_writer *json, const bndl_report *report)
{
	const bndl_listing *listing = (const bndl_listing *)report;

	bndl__json_open_array(json, "bundles");
	BNDL__EACH (const bndl_bundle, bundle, &listing->bundles)
		write_bundle(json, listing, bundle);
	bndl__json_close_array(json);
}

static const bndl__result_type listing_type = { sizeof(bndl_listing), write_listing };

bndl_status bndl_list(bndl_listing **out, bndl_context *context, const bndl_list_options *given)
{
	bndl_list_options options;
	bndl_status status = bndl__begin_call(
		out, &listing_type, context,
		BNDL__READ_FLAGGED(&options, given, BNDL_LIST_UPSTREAM | BNDL_LIST_PROJECT_LOCAL));

	if (status != BNDL_OK)
		return status;
	bndl__list_bundles(*out, context, options.flags);
	return bndl__end_call(&(*out)->report);
}

const bndl_report *bndl_listing_report(const bndl_listing *listing)
{
	return listing ? &listing->report : NULL;
}

size_t bndl_listing_count(const bndl_listing *listing)
{
	return listing ? listing->bundles.count : 0;
}

const bndl_bundle *bndl_listing_bundle(const bndl_listing *listing, size_t index)
{
	return listing ? bndl__list_at(&listing->bundles, index) : NULL;
}

int bndl_listing_is_disabled(const bndl_listing *listing, const bndl_artifact *artifact)
{
	return listing && artifact && bndl__is_disabled(&listing->choices, artifact);
}

void bndl_listing_free(bndl_listing *listing)
{
	if (listing)
		bndl_report_free(&listing->report);
}

const char *bndl_bundle_id(const bndl_bundle *bundle)
{
	return bundle ? bundle->identity.id : NULL;
}

bndl_type bndl_bundle_type(const bndl_bundle *bundle)
{
	return bundle ? bundle->identity.type : BNDL_TYPE_EXTENSION;
}

bndl_origin bndl_bundle_origin(const bndl_bundle *bundle)
{
	return bundle ? bundle->identity.origin : BNDL_ORIGIN_LOCAL;
}

const char *bndl_bundle_path(const bndl_bundle *bundle)
{
	return bundle ? bundle->identity.display_path : NULL;
}

const char *bndl_bundle_name(const bndl_bundle *bundle)
{
	return bundle ? bundle->identity.name : NULL;
}

const char *bndl_bundle_version(const bndl_bundle *bundle)
{
	return bundle ? bundle->identity.version : NULL;
}

const char *bndl_bundle_description(const bndl_bundle *bundle)
{
	return bundle ? bundle->identity.description : NULL;
}

int bndl_bundle_is_valid(const bndl_bundle *bundle)
{
	return bundle && !bundle->invalid;
}

size_t bndl_bundle_artifact_count(const bndl_bundle *bundle)
{
	return bundle ? bundle->artifacts.count : 0;
}

const bndl_artifact *bndl_bundle_artifact(const bndl_bundle *bundle, size_t index)
{
	return bundle ? bndl__list_at(&bundle->artifacts, index) : NULL;
}

const bndl_bundle *bndl_artifact_bundle(const bndl_artifact *artifact)
{
	return artifact ? artifact->bundle : NULL;
}

bndl_kind bndl_artifact_kind(const bndl_artifact *artifact)
{
	return artifact ? artifact->kind : BNDL_KIND_AGENT;
}

const char *bndl_artifact_name(const bndl_artifact *artifact)
{
	return artifact ? artifact->name : NULL;
}

const char *bndl_artifact_id(const bndl_artifact *artifact)
{
	return artifact ? artifact->id : NULL;
}

const char *bndl_artifact_description(const bndl_artifact *artifact)
{
	return artifact ? artifact->description : NULL;
}

const char *bndl_artifact_path(const bndl_artifact *artifact)
{
	return artifact && artifact->file ? artifact->file->path : NULL;
}

int bndl_artifact_is_safety_critical(const bndl_artifact *artifact)
{
	return artifact && artifact->safety_critical;
}
