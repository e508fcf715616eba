/* The call that says what each provider supports, and the accessors of its result. */
#include <bundlelife/capabilities.h>

#include "api/call.h"
#include "base/str.h"
#include "format/json/writer.h"
#include "provider/features.h"
#include "provider/provider.h"
#include "source/discover.h"

struct bndl_capability {
	const char *provider;
	const char *title;
	const char *base;
	const char *feature;
	bndl__feature has;
};

struct bndl_matrix {
	bndl_report report;
	size_t first_feature;
	size_t feature_count;
	bndl__list rows; /* of arrays of BNDL__FEATURE_COUNT bndl_capability */
};

static void write_feature(bndl__json_writer *json, const bndl_capability *capability)
{
	bndl__json_open_row(json, capability->feature);
	bndl__json_string(json, "support", bndl_support_name(bndl_capability_support(capability)));
	bndl__json_string(json, "emulation", capability->has.emulation);
	bndl__json_close_object(json);
}

static void write_json(bndl__json_writer *json, const bndl_report *report)
{
	const bndl_matrix *matrix = (const bndl_matrix *)report;

	bndl__json_open_array(json, "providers");
	BNDL__EACH (const bndl_capability, row, &matrix->rows) {
		bndl__json_open_object(json, NULL);
		bndl__json_string(json, "id", row->provider);
		bndl__json_string(json, "title", row->title);
		bndl__json_string(json, "extends", row->base);
		bndl__json_bool(json, "hasWriter",
				bndl__provider_find(row->base ? row->base : row->provider));
		bndl__json_open_object(json, "features");
		for (size_t i = 0; i < matrix->feature_count; i++)
			write_feature(json, &row[matrix->first_feature + i]);
		bndl__json_close_object(json);
		bndl__json_close_object(json);
	}
	bndl__json_close_array(json);
}

static const bndl__result_type matrix_type = { sizeof(bndl_matrix), write_json };

static void add_row(bndl_matrix *matrix, bndl_capability common,
		    const bndl__custom_provider *overrides)
{
	bndl_capability *row = bndl__list_add_new(&matrix->report.arena, &matrix->rows,
						  BNDL__FEATURE_COUNT * sizeof(*row));
	const char *id = bndl__known_provider(common.base ? common.base : common.provider);

	for (size_t i = 0; row && i < BNDL__FEATURE_COUNT; i++) {
		row[i] = common;
		row[i].feature = bndl__feature_names[i];
		row[i].has = bndl__feature_of(id, overrides, i);
	}
}

static void add_provider(bndl_matrix *matrix, const char *id)
{
	const bndl__provider *provider = bndl__provider_find(id);

	add_row(matrix, (bndl_capability){ id, provider ? provider->title : id }, NULL);
}

static void add_bundle(bndl_matrix *matrix, const bndl_bundle *bundle)
{
	const bndl__custom_provider *custom = bundle->provider;
	const char *title = custom->display_name ? custom->display_name : bundle->identity.name;

	add_row(matrix,
		(bndl_capability){ bundle->identity.id, title ? title : bundle->identity.id,
				   custom->extends },
		custom);
}

static void add_all(bndl_matrix *matrix, const bndl__list *bundles)
{
	for (size_t i = 0; bndl__provider_at(i); i++)
		add_provider(matrix, bndl__provider_at(i)->id);
	BNDL__EACH (const bndl_bundle, bundle, bundles) {
		if (bundle->invalid && bundle->identity.type == BNDL_TYPE_PROVIDER)
			bndl__report_include(&matrix->report, &bundle->findings, true);
		else if (bundle->provider &&
			 bndl__provider_bundle(bundles, bundle->identity.id) == bundle)
			add_bundle(matrix, bundle);
	}
}

static void add_named(bndl_matrix *matrix, const bndl__list *bundles, const char *name)
{
	const bndl_bundle *bundle = bndl__provider_bundle(bundles, name);
	const char *id = bndl__known_provider(name);

	/* As for deploying, only a provider in the table comes before a bundle of its name. */
	if (bundle && !bndl__provider_find(name))
		add_bundle(matrix, bundle);
	else if (id)
		add_provider(matrix, id);
	else
		bndl__unknown_provider(&matrix->report, bundles, name);
}

static void choose_feature(bndl_matrix *matrix, const char *name)
{
	bndl__arena *arena = &matrix->report.arena;
	bndl__list words = bndl__split(arena, bndl__lower(arena, name), "-_");
	const char *wanted = bndl__join(arena, &words, "_");
	int index = bndl__index_of(bndl__feature_names, wanted);

	if (index >= 0) {
		matrix->first_feature = (size_t)index;
		matrix->feature_count = 1;
		return;
	}

	bndl__list names = bndl__list_of(arena, bndl__feature_names);

	bndl__error(&matrix->report, BNDL_NOT_FOUND, "unknown-feature", NULL,
		    "no feature is named \"%s\"", name)
		->hint = bndl__choice_hint(arena, &names, wanted);
}

/* The local bundles, then the upstream ones. False after an error. */
static bool find_bundles(bndl__list *bundles, bndl_report *report, const bndl_context *context)
{
	bndl__project project;
	bndl__upstream upstream = { 0 };
	bool found =
		bndl__project_open(&project, report, context, bndl__project_find(report, context));

	if (found) {
		*bundles = bndl__discover_local(report, &project);
		found = bndl__discover_upstream(&upstream, report, &project);
		bndl__list_extend(&report->arena, bundles, &upstream.bundles);
	}
	bndl__project_close(&project);
	return found && !bndl__halted(report);
}

bndl_status bndl_capabilities(bndl_matrix **out, bndl_context *context,
			      const bndl_capabilities_options *given)
{
	bndl_capabilities_options options;
	bndl__list bundles = { 0 };
	bndl_status status = bndl__begin_call(out, &matrix_type, context,
					      bndl__read_options(&options, sizeof(options), given));

	if (status != BNDL_OK)
		return status;

	bndl_matrix *matrix = *out;

	matrix->feature_count = BNDL__FEATURE_COUNT;
	if (options.feature)
		choose_feature(matrix, options.feature);
	if (find_bundles(&bundles, &matrix->report, context)) {
		if (options.provider)
			add_named(matrix, &bundles, options.provider);
		else
			add_all(matrix, &bundles);
	}
	status = bndl__end_call(&matrix->report);
	if (status != BNDL_OK)
		matrix->rows.count = 0;
	return status;
}

const bndl_report *bndl_matrix_report(const bndl_matrix *matrix)
{
	return matrix ? &matrix->report : NULL;
}

void bndl_matrix_free(bndl_matrix *matrix)
{
	bndl_report_free(matrix ? &matrix->report : NULL);
}

size_t bndl_matrix_provider_count(const bndl_matrix *matrix)
{
	return matrix ? matrix->rows.count : 0;
}

size_t bndl_matrix_feature_count(const bndl_matrix *matrix)
{
	return matrix ? matrix->feature_count : 0;
}

const bndl_capability *bndl_matrix_at(const bndl_matrix *matrix, size_t provider, size_t feature)
{
	const bndl_capability *row = matrix ? bndl__list_at(&matrix->rows, provider) : NULL;

	return row && feature < matrix->feature_count ? &row[matrix->first_feature + feature] :
							NULL;
}

const char *bndl_support_name(bndl_support support)
{
	static const char *const names[] = { "unsupported", "native", "emulated", "external" };

	return (size_t)support < BNDL__COUNT(names) ? names[support] : NULL;
}

const char *bndl_capability_provider(const bndl_capability *capability)
{
	return capability ? capability->provider : NULL;
}

const char *bndl_capability_title(const bndl_capability *capability)
{
	return capability ? capability->title : NULL;
}

const char *bndl_capability_base(const bndl_capability *capability)
{
	return capability ? capability->base : NULL;
}

const char *bndl_capability_feature(const bndl_capability *capability)
{
	return capability ? capability->feature : NULL;
}

bndl_support bndl_capability_support(const bndl_capability *capability)
{
	if (capability && capability->has.native)
		return BNDL_SUPPORT_NATIVE;
	if (!capability || !capability->has.emulation)
		return BNDL_SUPPORT_NONE;
	return bndl__equal(capability->has.emulation, "external-trigger") ? BNDL_SUPPORT_EXTERNAL :
									    BNDL_SUPPORT_EMULATED;
}

const char *bndl_capability_emulation(const bndl_capability *capability)
{
	return capability ? capability->has.emulation : NULL;
}
