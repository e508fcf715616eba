/* The call that resolves a project, and the accessors of its result. */
#include "api/artifact_json.h"
#include "api/call.h"
#include "base/str.h"
#include "format/json/span.h"
#include "format/json/writer.h"
#include "ops/host/resolution.h"
#include "ops/host/watch.h"

/* YAML has numbers that JSON lacks, such as 0x10. Those are written as strings. */
static bool is_json_literal(const bndl__yaml *value)
{
	bndl__cursor cursor = bndl__cursor_new(value->text, strlen(value->text));

	return value->type != BNDL__YAML_STRING && bndl__json_check(&cursor);
}

/* The readers of YAML and JSON have bounded the depth. Writes nothing for NULL. */
static void write_value(bndl__json_writer *json, const char *key, const bndl__yaml *value)
{
	if (!value)
		return;
	if (value->type == BNDL__YAML_MAP || value->type == BNDL__YAML_LIST) {
		bool is_map = value->type == BNDL__YAML_MAP;

		(is_map ? bndl__json_open_object : bndl__json_open_array)(json, key);
		BNDL__EACH (const bndl__yaml, child, &value->children)
			write_value(json, child->key, child);
		(is_map ? bndl__json_close_object : bndl__json_close_array)(json);
	} else if (value->text && !is_json_literal(value)) {
		bndl__json_string(json, key, value->text);
	} else {
		bndl__json_begin_value(json, key);
		bndl__put(json->out, value->text ? value->text : "null");
	}
}

/* All that the accessors give of an artifact, but for its body. */
static void write_content(bndl__json_writer *json, const bndl_artifact *artifact)
{
	const bndl__details *details = artifact->details;

	bndl__write_artifact(json, artifact);
	bndl__json_string(json, "bundleFolder", bndl_bundle_folder(artifact->bundle));
	bndl__json_string(json, "activation", bndl_activation_name(details->activation));
	write_value(json, "globs", details->globs);
	write_value(json, "tools", details->tools);
	write_value(json, "deniedTools", details->denied_tools);
	write_value(json, "fields", details->fields);
	write_value(json, "files", &details->files);
}

static void write_resolution(bndl__json_writer *json, const bndl_report *report)
{
	const bndl_resolution *resolution = (const bndl_resolution *)report;

	bndl__json_string(json, "digest", resolution->digest);
	bndl__json_string(json, "projectFolder", resolution->project_folder);
	bndl__json_string(json, "artifactRoot", resolution->artifact_root);
	bndl__json_string(json, "upstream", resolution->upstream);
	bndl__json_open_array(json, "artifacts");
	BNDL__FOR (artifact, &resolution->artifacts) {
		bndl__json_open_object(json, NULL);
		write_content(json, artifact);
		bndl__json_string(json, "body", artifact->details->body);
		bndl__json_close_object(json);
	}
	bndl__json_close_array(json);
	bndl__write_losses(json, &resolution->losses);
	bndl__json_strings(json, "paths", &resolution->paths);
}

/* It is the hash of the artifacts' JSON, so it covers all that a host can read of them. The hash of
 * a file stands for its body, and that on record for a copy that is kept. */
static const char *digest_of(bndl__arena *arena, const bndl__artifacts *artifacts)
{
	bndl__buffer text = bndl__buffer_new(arena);
	char hex[BNDL__HEX_SIZE];
	bndl__hasher hasher;

	bndl__hasher_start(&hasher, BNDL__HASH_EXACT);
	BNDL__FOR (artifact, artifacts) {
		bndl__json_writer json = { .out = &text };

		bndl__buffer_resize(&text, 0);
		bndl__json_open_row(&json, NULL);
		write_content(&json, artifact);
		bndl__json_close_object(&json);
		if (artifact->details->body || artifact->details->effect == BNDL_EFFECT_KEPT)
			bndl__put_bytes(&text, &artifact->file->digest, sizeof(bndl__digest));
		bndl__hasher_add(&hasher, text.data, text.length);
	}
	bndl__buffer_free(&text);

	const bndl__digest digest = bndl__hasher_finish(&hasher);
	const char *kept = bndl__copy(arena, bndl__digest_hex(&digest, hex));

	return arena->failed ? NULL : kept;
}

bndl_status bndl_resolve(bndl_resolution **out, bndl_context *context,
			 const bndl_resolve_options *given)
{
	static const bndl__result_type type = { sizeof(bndl_resolution), write_resolution };
	bndl_resolve_options options;
	bndl_status status =
		bndl__begin_call(out, &type, context, BNDL__READ_FLAGGED(&options, given, 0));

	if (status != BNDL_OK)
		return status;

	bndl_resolution *resolution = *out;
	bndl_report *report = &resolution->report;

	bndl__run_resolution(resolution, context, &options);
	if (bndl_report_status(report) == BNDL_OK)
		resolution->digest = digest_of(&report->arena, &resolution->artifacts);
	if (!resolution->digest)
		resolution->artifacts.count = resolution->losses.count = 0;
	return bndl__end_call(report);
}

void bndl_resolution_free(bndl_resolution *resolution)
{
	bndl_report_free(resolution ? &resolution->report : NULL);
}

const bndl_report *bndl_resolution_report(const bndl_resolution *resolution)
{
	return resolution ? &resolution->report : NULL;
}

size_t bndl_resolution_count(const bndl_resolution *resolution)
{
	return resolution ? resolution->artifacts.count : 0;
}

const bndl_artifact *bndl_resolution_artifact(const bndl_resolution *resolution, size_t index)
{
	return resolution ? bndl__list_at(&resolution->artifacts.any, index) : NULL;
}

size_t bndl_resolution_loss_count(const bndl_resolution *resolution)
{
	return resolution ? resolution->losses.count : 0;
}

const bndl_loss *bndl_resolution_loss(const bndl_resolution *resolution, size_t index)
{
	return resolution ? bndl__list_at(&resolution->losses.any, index) : NULL;
}

const char *bndl_resolution_digest(const bndl_resolution *resolution)
{
	return resolution ? resolution->digest : NULL;
}

size_t bndl_resolution_path_count(const bndl_resolution *resolution)
{
	return resolution ? resolution->paths.count : 0;
}

const char *bndl_resolution_path(const bndl_resolution *resolution, size_t index)
{
	return resolution ? bndl__list_at(&resolution->paths, index) : NULL;
}

int bndl_resolution_is_stale(const bndl_resolution *resolution)
{
	return resolution && bndl__inputs_are_stale(&resolution->report, resolution->begun);
}

const char *bndl_resolution_project_folder(const bndl_resolution *resolution)
{
	return resolution ? resolution->project_folder : NULL;
}

const char *bndl_resolution_artifact_root(const bndl_resolution *resolution)
{
	return resolution ? resolution->artifact_root : NULL;
}

const char *bndl_resolution_upstream(const bndl_resolution *resolution)
{
	return resolution ? resolution->upstream : NULL;
}
