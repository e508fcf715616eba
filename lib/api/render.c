/* The calls that render one artifact in memory, and the accessors of their result. */
#include "api/call.h"
#include "format/json/writer.h"
#include "ops/host/details.h"
#include "ops/host/preview.h"

static void write_preview(bndl__json_writer *json, const bndl_report *report)
{
	const bndl_preview *preview = (const bndl_preview *)report;

	bndl__json_open_array(json, "outputs");
	BNDL__FOR (output, &preview->outputs) {
		bndl__json_open_object(json, NULL);
		bndl__json_string(json, "path", output->path);
		bndl__json_string(json, "entry", output->entry);
		bndl__json_bool(json, "executable", output->is_executable);
		bndl__json_begin_value(json, "text");
		bndl__put_json_string(json->out, output->bytes, output->length);
		bndl__json_close_object(json);
	}
	bndl__json_close_array(json);
	bndl__write_losses(json, &preview->losses);
}

static const bndl__result_type preview_type = { sizeof(bndl_preview), write_preview };

static bool require_content(bndl_report *report, const bndl_artifact *artifact)
{
	if (artifact->details && artifact->details->can_render)
		return true;
	bndl__error(report, BNDL_MISUSE, "content-unknown", NULL,
		    "the content of the %s %s is not known", bndl_kind_name(artifact->kind),
		    artifact->name)
		->hint = "take an artifact of a resolution that is neither invalid nor kept";
	return false;
}

bndl_status bndl_render(bndl_preview **out, const bndl_artifact *artifact, const char *provider)
{
	bndl_status status = bndl__begin_bare_call(out, &preview_type, true);

	if (status != BNDL_OK)
		return status;

	bndl_report *report = &(*out)->report;

	if (bndl__require(report, artifact, "the artifact") &&
	    bndl__require(report, provider, "the provider") && require_content(report, artifact))
		bndl__preview_artifact(*out, artifact, provider);
	return bndl__end_call(report);
}

bndl_status bndl_render_text(bndl_preview **out, const char *path, const char *text, size_t length,
			     const char *provider)
{
	bndl_status status = bndl__begin_bare_call(out, &preview_type, true);

	if (status != BNDL_OK)
		return status;

	bndl_report *report = &(*out)->report;

	if (!length)
		text = "";
	if (bndl__require(report, path, "the path") && bndl__require(report, text, "the text") &&
	    bndl__require(report, provider, "the provider"))
		bndl__preview_text(*out, path, text, length, provider);
	return bndl__end_call(report);
}

const bndl_report *bndl_preview_report(const bndl_preview *preview)
{
	return preview ? &preview->report : NULL;
}

void bndl_preview_free(bndl_preview *preview)
{
	bndl_report_free(preview ? &preview->report : NULL);
}

size_t bndl_preview_count(const bndl_preview *preview)
{
	return preview ? preview->outputs.count : 0;
}

static const bndl__previewed *output_at(const bndl_preview *preview, size_t index)
{
	static const bndl__previewed none;

	return index < bndl_preview_count(preview) ? preview->outputs.any.items[index] : &none;
}

const char *bndl_preview_path(const bndl_preview *preview, size_t index)
{
	return output_at(preview, index)->path;
}

const char *bndl_preview_entry(const bndl_preview *preview, size_t index)
{
	return output_at(preview, index)->entry;
}

const char *bndl_preview_bytes(const bndl_preview *preview, size_t index, size_t *length)
{
	if (length)
		*length = output_at(preview, index)->length;
	return output_at(preview, index)->bytes;
}

int bndl_preview_is_executable(const bndl_preview *preview, size_t index)
{
	return output_at(preview, index)->is_executable;
}

size_t bndl_preview_loss_count(const bndl_preview *preview)
{
	return preview ? preview->losses.count : 0;
}

const bndl_loss *bndl_preview_loss(const bndl_preview *preview, size_t index)
{
	return preview ? bndl__list_at(&preview->losses.any, index) : NULL;
}
