/* Catalogs as a host uses them. */
#include "support/harness.h"

#include <string.h>

#define EXAMPLE TEST_SRCDIR "/examples/catalog"

static const char *source_of(const bndl_catalog_entry *entry, const char *field)
{
	return bndl_provenance_name(bndl_catalog_entry_provenance(entry, field));
}

TEST(a_resolved_catalog_tells_where_each_field_came_from)
{
	bndl_catalog_options options = { sizeof(options), EXAMPLE "/air.json" };
	bndl_catalog *catalog;

	ck_assert_int_eq(bndl_catalog_resolve(&catalog, test_context(), &options), BNDL_OK);
	ck_assert_uint_eq(bndl_catalog_count(catalog, BNDL_CATALOG_PLUGINS), 3);

	const bndl_catalog_entry *mixed = bndl_catalog_at(catalog, BNDL_CATALOG_PLUGINS, 2);
	const bndl_catalog_entry *thin = bndl_catalog_find(catalog, BNDL_CATALOG_PLUGINS, "bakery");
	const bndl_catalog_entry *root =
		bndl_catalog_find(catalog, BNDL_CATALOG_ROOTS, "@local/shop");

	ck_assert_str_eq(bndl_catalog_entry_name(mixed), "patisserie");
	assert_contains(bndl_catalog_entry_file(mixed), "/examples/catalog/plugins.json");
	assert_contains(bndl_catalog_entry_string(mixed, "path"), "/catalog/plugins/patisserie");
	ck_assert_str_eq(bndl_catalog_entry_string(mixed, "version"), "3.0.0-beta.1");
	ck_assert_str_eq(source_of(mixed, "version"), "index");
	ck_assert_str_eq(source_of(mixed, "title"), "manifest");
	ck_assert_str_eq(source_of(mixed, "hooks"), "derived");
	ck_assert_str_eq(source_of(mixed, "author"), "none");
	ck_assert_uint_eq(bndl_catalog_entry_item_count(mixed, "skills"), 3);
	ck_assert_str_eq(bndl_catalog_entry_item(mixed, "skills", 0), "@local/knead");
	ck_assert_ptr_null(bndl_catalog_entry_item(mixed, "skills", 3));
	ck_assert_str_eq(bndl_catalog_entry_string(thin, "author.name"), "The bakers");
	ck_assert_str_eq(source_of(thin, "author.email"), "none");
	ck_assert_str_eq(bndl_catalog_entry_item(thin, "keywords", 0), "bread");
	ck_assert_str_eq(bndl_catalog_entry_item(root, "default_plugins", 0), "@local/bakery");

	char *json;

	ck_assert_int_eq(bndl_catalog_entry_json(&json, mixed), BNDL_OK);
	ck_assert_str_eq(json_at(keep(json), "mcp_servers"), "[\"@local/pantry\"]");
	ck_assert_int_eq(bndl_report_json(&json, bndl_catalog_report(catalog)), BNDL_OK);
	ck_assert_str_eq(json_at(keep(json), "catalog.plugins.@local/bakery.title"), "Bakery");
	bndl_catalog_free(catalog);
}

TEST(one_entry_hydrates_by_itself_from_unsaved_text)
{
	const char *unsaved =
		"{\"a\": {\"path\": \"plugins/bakery\", \"default_in_roots\": [\"*\"]},"
		" \"broken\": {\"path\": \"nowhere\"}}";
	bndl_catalog_hydrate_options options = { sizeof(options), EXAMPLE "/new.json", "a", unsaved,
						 strlen(unsaved) };
	bndl_catalog *catalog;
	char *json;

	ck_assert_int_eq(bndl_catalog_hydrate(&catalog, test_context(), &options), BNDL_OK);

	const bndl_catalog_entry *entry = bndl_catalog_find(catalog, BNDL_CATALOG_PLUGINS, "a");

	ck_assert_str_eq(bndl_catalog_entry_item(entry, "skills", 0), "bake");
	ck_assert_str_eq(bndl_catalog_entry_item(entry, "default_in_roots", 0), "*");
	bndl_catalog_free(catalog);

	options.name = NULL;
	ck_assert_int_eq(bndl_catalog_hydrate(&catalog, test_context(), &options), BNDL_INVALID);
	ck_assert_uint_eq(bndl_catalog_count(catalog, BNDL_CATALOG_PLUGINS), 2);
	ck_assert_int_eq(bndl_catalog_json(&json, catalog), BNDL_INVALID);
	ck_assert_ptr_null(json);
	bndl_catalog_free(catalog);
}

TEST(hydrating_what_is_not_there_fails)
{
	static const struct {
		bndl_catalog_hydrate_options options;
		bndl_status status;
	} calls[] = {
		{ { sizeof(bndl_catalog_hydrate_options) }, BNDL_MISUSE },
		{ { sizeof(bndl_catalog_hydrate_options), "gone.json" }, BNDL_NOT_FOUND },
		{ { sizeof(bndl_catalog_hydrate_options), "github://a/b/c.json" }, BNDL_NOT_FOUND },
		{ { sizeof(bndl_catalog_hydrate_options), EXAMPLE "/plugins.json", "x" },
		  BNDL_NOT_FOUND },
	};

	for (size_t i = 0; i < COUNT(calls); i++) {
		bndl_catalog *catalog;

		ck_assert_int_eq(bndl_catalog_hydrate(&catalog, test_context(), &calls[i].options),
				 calls[i].status);
		ck_assert_uint_eq(bndl_report_count(bndl_catalog_report(catalog)), 1);
		bndl_catalog_free(catalog);
	}
}

TEST(misuse_is_refused_and_accessors_take_null)
{
	bndl_catalog_options options = { sizeof(options), NULL, 1U << 9 };
	bndl_catalog *catalog;
	char *json;

	ck_assert_int_eq(bndl_catalog_resolve(&catalog, test_context(), &options), BNDL_MISUSE);
	bndl_catalog_free(catalog);
	ck_assert_int_eq(bndl_catalog_validate(NULL, test_context(), NULL), BNDL_MISUSE);
	ck_assert_int_eq(bndl_catalog_json(&json, NULL), BNDL_MISUSE);
	ck_assert_ptr_null(bndl_catalog_at(NULL, BNDL_CATALOG_MCP, 0));
	ck_assert_ptr_null(bndl_catalog_find(NULL, BNDL_CATALOG_MCP, "a"));
	ck_assert_ptr_null(bndl_catalog_entry_string(NULL, "path"));
	ck_assert_ptr_null(bndl_catalog_type_name((bndl_catalog_type)6));
}

TEST(the_example_program_shows_all_three_kinds_of_plugin)
{
	const char *out = sh("$BUILDDIR/examples/hydrate " EXAMPLE "/plugins.json");

	assert_contains(out, "@local/basics\n  version      index     1.0.0\n");
	assert_contains(out, "  version      manifest  1.2.0\n");
	assert_contains(out, "manifest  Patisserie\n  version      index     3.0.0-beta.1\n");
}
