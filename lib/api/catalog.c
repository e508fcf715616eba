/* The calls that read AIR catalogs, and the accessors of their result. */
#include "ops/catalog.h"
#include "api/call.h"
#include "source/catalog/resolve.h"
#include "source/catalog/view.h"

#include <bundlelife/catalog.h>

static bool is_type(bndl_catalog_type type)
{
	return (size_t)type < BNDL__CATALOG_TYPES;
}

const char *bndl_catalog_type_name(bndl_catalog_type type)
{
	return is_type(type) ? bndl__catalog_names[type].key : NULL;
}

static void write_json(bndl__json_writer *json, const bndl_report *report)
{
	const bndl_catalog *catalog = (const bndl_catalog *)report;

	bndl__json_string(json, "config", catalog->config);
	bndl__json_open_row(json, "counts");
	for (bndl_catalog_type type = 0; is_type(type); type++)
		bndl__json_number(json, bndl_catalog_type_name(type),
				  bndl_catalog_count(catalog, type));
	bndl__json_close_object(json);
	if (!catalog->content.validating && bndl_report_status(report) == BNDL_OK)
		bndl__write_catalog(json, "catalog", &catalog->content);
}

static void release(bndl_report *report)
{
	bndl__catalog_close(&((bndl_catalog *)report)->content);
}

static const bndl__result_type catalog_type = { sizeof(bndl_catalog), write_json, release };

static bndl_status resolve(bndl_catalog **out, const bndl_context *context,
			   const bndl_catalog_options *given, bool validating)
{
	bndl_catalog_options options;
	bndl_status status =
		bndl__begin_call(out, &catalog_type, context,
				 BNDL__READ_FLAGGED(&options, given, BNDL_CATALOG_NO_SCOPE));

	if (status != BNDL_OK)
		return status;
	bndl__run_catalog_resolve(*out, context, &options, validating);
	return bndl__end_call(&(*out)->report);
}

bndl_status bndl_catalog_resolve(bndl_catalog **out, bndl_context *context,
				 const bndl_catalog_options *options)
{
	return resolve(out, context, options, false);
}

bndl_status bndl_catalog_validate(bndl_catalog **out, bndl_context *context,
				  const bndl_catalog_options *options)
{
	return resolve(out, context, options, true);
}

bndl_status bndl_catalog_hydrate(bndl_catalog **out, bndl_context *context,
				 const bndl_catalog_hydrate_options *given)
{
	bndl_catalog_hydrate_options options;
	bndl_status status = bndl__begin_call(out, &catalog_type, context,
					      bndl__read_options(&options, sizeof(options), given));

	if (status != BNDL_OK)
		return status;
	bndl__run_catalog_hydrate(*out, context, &options);
	return bndl__end_call(&(*out)->report);
}

const bndl_report *bndl_catalog_report(const bndl_catalog *catalog)
{
	return catalog ? &catalog->report : NULL;
}

void bndl_catalog_free(bndl_catalog *catalog)
{
	bndl_report_free(catalog ? &catalog->report : NULL);
}

/* The JSON of a catalog, or else of an entry. */
static bndl_status json_of(char **out, const bndl_catalog *catalog, const bndl_catalog_entry *entry)
{
	bndl__arena scratch = { 0 };
	bndl__buffer text = bndl__buffer_new(&scratch);
	bndl__json_writer json = { .out = &text };

	if (out)
		*out = NULL;
	if (!out || !(catalog || entry))
		return BNDL_MISUSE;
	if (catalog && bndl_report_status(&catalog->report) != BNDL_OK)
		return bndl_report_status(&catalog->report);
	if (catalog)
		bndl__write_catalog(&json, NULL, &catalog->content);
	else
		bndl__write_catalog_entry(&json, NULL, entry);
	*out = bndl__buffer_release(&text);
	bndl__arena_free(&scratch);
	return *out ? BNDL_OK : BNDL_NO_MEMORY;
}

bndl_status bndl_catalog_json(char **out, const bndl_catalog *catalog)
{
	return json_of(out, catalog, NULL);
}

bndl_status bndl_catalog_entry_json(char **out, const bndl_catalog_entry *entry)
{
	return json_of(out, NULL, entry);
}

const char *bndl_catalog_config(const bndl_catalog *catalog)
{
	return catalog ? catalog->config : NULL;
}

size_t bndl_catalog_count(const bndl_catalog *catalog, bndl_catalog_type type)
{
	return catalog && is_type(type) ? catalog->content.tables[type].entries.count : 0;
}

const bndl_catalog_entry *bndl_catalog_at(const bndl_catalog *catalog, bndl_catalog_type type,
					  size_t index)
{
	if (index >= bndl_catalog_count(catalog, type))
		return NULL;
	return catalog->content.tables[type].entries.items[index];
}

const bndl_catalog_entry *bndl_catalog_find(const bndl_catalog *catalog, bndl_catalog_type type,
					    const char *id)
{
	if (!catalog || !is_type(type) || !id)
		return NULL;

	const bndl_catalog_entry *entry = bndl__table_find(&catalog->content.tables[type], id);

	return entry && (*id == '@' || !entry->next_same_name) ? entry : NULL;
}
