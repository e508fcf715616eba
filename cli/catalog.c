/* catalog resolve, catalog validate */
#include "commands.h"
#include "plan_view.h"

static const option_spec options[] = {
	CONFIG_OPTION,
	{ "no-scope", NULL, "use bare names for ids, if no two scopes share one" },
	{ NULL },
};

static bndl_catalog_options chosen(const invocation *call)
{
	return (bndl_catalog_options){
		.size = sizeof(bndl_catalog_options),
		.config = option_value(call, "config"),
		.flags = has_option(call, "no-scope") ? BNDL_CATALOG_NO_SCOPE : 0,
	};
}

static int run_resolve(const invocation *call)
{
	/* It is left to the end of the process: freeing a large one takes a quarter of the run. */
	static bndl_catalog *catalog;
	bndl_catalog_options wanted = chosen(call);
	bndl_status status = bndl_catalog_resolve(&catalog, call->context, &wanted);
	invocation ending = *call;
	char *json = NULL;

	if (status == BNDL_OK) {
		/* Stdout is AIR's with or without --json, so the warnings go to stderr. */
		ending.json = false;
		status = bndl_catalog_json(&json, catalog);
	}

	int code = finish(&ending, status, bndl_catalog_report(catalog));

	if (json)
		print_lines(json);
	bndl_string_free(json);
	return code;
}

static int run_validate(const invocation *call)
{
	bndl_catalog_options wanted = chosen(call);
	bndl_catalog *catalog;
	bndl_status status = bndl_catalog_validate(&catalog, call->context, &wanted);
	int code = finish_validation(call, status, bndl_catalog_report(catalog),
				     bndl_catalog_config(catalog));

	for (bndl_catalog_type type = 0; status == BNDL_OK && bndl_catalog_type_name(type); type++)
		say_labelled(call, PLAIN, bndl_catalog_type_name(type), 10, "%zu",
			     bndl_catalog_count(catalog, type));
	bndl_catalog_free(catalog);
	return code;
}

const command catalog_resolve_command = {
	.name = "catalog resolve",
	.heading = "AIR catalogs",
	.summary = "Print an AIR catalog, hydrated and resolved",
	.examples = "bundlectl catalog resolve\n"
		    "bundlectl catalog resolve --config team/air.json --no-scope\n",
	.options = options,
	.run = run_resolve,
};

const command catalog_validate_command = {
	.name = "catalog validate",
	.summary = "Check an AIR catalog's fields, paths and references",
	.examples = "bundlectl catalog validate\n"
		    "bundlectl catalog validate --config team/air.json --json\n",
	.options = options,
	.run = run_validate,
};
