/* The calls that look for artifacts and show one, and the accessors of their results. */
#include "api/artifact_json.h"
#include "api/call.h"
#include "ops/lookup.h"

#include <bundlelife/search.h>

static void write_artifact(bndl__json_writer *json, const bndl_artifact *artifact, bool is_disabled)
{
	bndl__write_artifact(json, artifact);
	bndl__json_bool(json, "disabled", is_disabled);
}

static void write_matches(bndl__json_writer *json, const bndl_report *report)
{
	const bndl_matches *matches = (const bndl_matches *)report;

	bndl__json_number(json, "total", matches->total);
	bndl__json_open_array(json, "matches");
	BNDL__EACH (const bndl_artifact, artifact, &matches->artifacts) {
		bndl__json_open_row(json, NULL);
		write_artifact(json, artifact, bndl_matches_is_disabled(matches, artifact_index));
		bndl__json_close_object(json);
	}
	bndl__json_close_array(json);
}

static const bndl__result_type matches_type = { sizeof(bndl_matches), write_matches };

bndl_status bndl_search(bndl_matches **out, bndl_context *context, const bndl_search_options *given)
{
	bndl_search_options options;
	bndl_status status = bndl__begin_call(out, &matches_type, context,
					      bndl__read_options(&options, sizeof(options), given));

	if (status != BNDL_OK)
		return status;
	bndl__search(*out, context, &options);
	return bndl__end_call(&(*out)->report);
}

const bndl_report *bndl_matches_report(const bndl_matches *matches)
{
	return matches ? &matches->report : NULL;
}

size_t bndl_matches_count(const bndl_matches *matches)
{
	return matches ? matches->artifacts.count : 0;
}

size_t bndl_matches_total(const bndl_matches *matches)
{
	return matches ? matches->total : 0;
}

const bndl_artifact *bndl_matches_artifact(const bndl_matches *matches, size_t index)
{
	return matches ? bndl__list_at(&matches->artifacts, index) : NULL;
}

int bndl_matches_is_disabled(const bndl_matches *matches, size_t index)
{
	const bndl_artifact *artifact = bndl_matches_artifact(matches, index);

	return artifact && bndl__is_disabled(&matches->choices, artifact);
}

void bndl_matches_free(bndl_matches *matches)
{
	bndl_report_free(matches ? &matches->report : NULL);
}

static void write_page(bndl__json_writer *json, const bndl_report *report)
{
	const bndl_page *page = (const bndl_page *)report;

	if (!page->artifact)
		return;
	bndl__json_open_object(json, "artifact");
	write_artifact(json, page->artifact, page->is_disabled);
	bndl__json_close_object(json);
	bndl__json_string(json, "body", page->body);
}

static const bndl__result_type page_type = { sizeof(bndl_page), write_page };

bndl_status bndl_show(bndl_page **out, bndl_context *context, const bndl_show_options *given)
{
	bndl_show_options options;
	bndl_status status = bndl__begin_call(out, &page_type, context,
					      bndl__read_options(&options, sizeof(options), given));

	if (status != BNDL_OK)
		return status;
	if (options.kind >= BNDL__KIND_COUNT)
		bndl__error(&(*out)->report, BNDL_MISUSE, "misuse", NULL,
			    "the kind is no bndl_kind");
	else if (bndl__require(&(*out)->report, options.name, "the artifact's name"))
		bndl__show(*out, context, (bndl_kind)options.kind, options.name);
	return bndl__end_call(&(*out)->report);
}

const bndl_report *bndl_page_report(const bndl_page *page)
{
	return page ? &page->report : NULL;
}

const bndl_artifact *bndl_page_artifact(const bndl_page *page)
{
	return page ? page->artifact : NULL;
}

const char *bndl_page_body(const bndl_page *page)
{
	return page ? page->body : NULL;
}

int bndl_page_is_disabled(const bndl_page *page)
{
	return page && page->is_disabled;
}

void bndl_page_free(bndl_page *page)
{
	bndl_report_free(page ? &page->report : NULL);
}
