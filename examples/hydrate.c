/* Hydrates an index of AIR plugins, and shows where each field was written.
 *
 *     cc hydrate.c $(pkg-config --cflags --libs libbundlelife) -o hydrate
 *     ./hydrate catalog/plugins.json
 */
#include <bundlelife.h>
#include <stdio.h>

static void show_field(const bndl_catalog_entry *plugin, const char *field)
{
	bndl_provenance provenance = bndl_catalog_entry_provenance(plugin, field);
	const char *string = bndl_catalog_entry_string(plugin, field);

	if (provenance == BNDL_PROVENANCE_NONE)
		return;
	printf("  %-12s %-9s %s", field, bndl_provenance_name(provenance), string ? string : "");
	for (size_t i = 0; i < bndl_catalog_entry_item_count(plugin, field); i++) {
		const char *item = bndl_catalog_entry_item(plugin, field, i);

		printf("%s%s", i ? ", " : "", item ? item : "?");
	}
	printf("\n");
}

static void show_plugin(const bndl_catalog_entry *plugin)
{
	static const char *const fields[] = { "title",       "version", "author.name", "skills",
					      "mcp_servers", "hooks",   "plugins" };

	printf("%s\n", bndl_catalog_entry_id(plugin));
	for (size_t i = 0; i < sizeof(fields) / sizeof(*fields); i++)
		show_field(plugin, fields[i]);
}

static void show_diagnostics(const bndl_report *report)
{
	for (size_t i = 0; i < bndl_report_count(report); i++) {
		const bndl_diagnostic *diagnostic = bndl_report_diagnostic(report, i);
		const char *file = bndl_diagnostic_file(diagnostic);

		fprintf(stderr, "%s:%zu: %s\n", file ? file : "hydrate",
			bndl_diagnostic_line(diagnostic), bndl_diagnostic_message(diagnostic));
	}
}

int main(int argc, char **argv)
{
	const bndl_context_options host = { .size = sizeof(host),
					    .flags = BNDL_CONTEXT_PROCESS_ENVIRONMENT };
	bndl_catalog_hydrate_options options = { .size = sizeof(options) };
	bndl_context *context;
	bndl_catalog *catalog;

	if (argc != 2) {
		fprintf(stderr, "usage: hydrate PLUGINS.JSON\n");
		return 2;
	}
	if (bndl_context_new(&context, &host) != BNDL_OK)
		return 3;
	options.index = argv[1];

	bndl_status status = bndl_catalog_hydrate(&catalog, context, &options);

	show_diagnostics(bndl_catalog_report(catalog));
	for (size_t i = 0; i < bndl_catalog_count(catalog, BNDL_CATALOG_PLUGINS); i++)
		show_plugin(bndl_catalog_at(catalog, BNDL_CATALOG_PLUGINS, i));
	bndl_catalog_free(catalog);
	bndl_context_free(context);
	return status == BNDL_OK ? 0 : 1;
}
