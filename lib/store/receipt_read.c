/* Reading a receipt, which may come from anyone's clone. */
#include "base/limits.h"
#include "base/path.h"
#include "base/str.h"
#include "store/receipt.h"
#include "text/schema.h"

#include <limits.h>

#define REPAIR_HINT                                                                                \
	"restore it from version control (after a merge, take either side), then run bundlectl use"

typedef struct reader {
	bndl__site *site;
	bndl__arena *arena;
	bndl__roster *roster;
	bndl__json_file file;
	bndl__receipt *receipt;
	bndl_bundle *bundle;
} reader;

static bool is_digest(const char *string)
{
	bndl__digest digest;

	return bndl__digest_parse(&digest, string);
}

static bool is_kind(const char *string)
{
	bndl_kind kind;

	return bndl__kind_parse(&kind, string);
}

static bool is_type(const char *string)
{
	bndl_bundle_type type;

	return bndl__type_parse(&type, string);
}

static bool is_origin(const char *string)
{
	bndl_origin origin;

	return bndl__origin_parse(&origin, string);
}

#define STRING_THAT(test, what)                                                                    \
	(&(const bndl__shape){ BNDL__STRING, .matches = (test), .form = (what) })
#define OBJECT_OF(list)                                                                            \
	(&(const bndl__shape){ BNDL__OBJECT, .members = (list), .items = &bndl__any_shape })

static const bndl__shape digest_shape = { BNDL__STRING, .matches = is_digest, .form = "a SHA-256" };
static const bndl__shape path_shape = { BNDL__STRING, .max = PATH_MAX,
					.matches = bndl__path_is_plain,
					.form = "a relative path without . or .." };
static const bndl__shape set_shape = { BNDL__ARRAY, .min = 1, .items = &bndl__string_shape };

static const bndl__member provider_members[] = {
	{ "extends", &bndl__string_shape },
	{ "removing", &bndl__boolean_shape },
	{ 0 },
};

static const bndl__member artifact_members[] = {
	{ "kind", STRING_THAT(is_kind, "a kind of artifact"), true },
	{ "name", &bndl__string_shape, true },
	{ "id", &bndl__string_shape },
	{ "source", &bndl__string_shape, true },
	{ "sha256", &digest_shape, true },
	{ "safetyCritical", &bndl__boolean_shape },
	{ "providers", &set_shape, true },
	{ "yielded", &set_shape },
	{ 0 },
};

static const bndl__member output_members[] = {
	{ "path", &path_shape, true },
	{ "form", &(const bndl__shape){ BNDL__STRING, .choices = bndl__form_names } },
	{ "container", &bndl__string_shape },
	{ "name", &bndl__string_shape },
	{ "ordinal",
	  &(const bndl__shape){ BNDL__INTEGER, .min = 1, .max = BNDL__MAX_BUNDLE_FILES } },
	{ "made", &bndl__string_shape },
	{ "part", &bndl__string_shape },
	{ "source", &bndl__string_shape },
	{ "sha256", &digest_shape, true },
	{ "executable", &bndl__boolean_shape },
	{ "adopted", &bndl__boolean_shape },
	{ "providers", &set_shape, true },
	{ 0 },
};

static const bndl__member receipt_members[] = {
	{ "format", &(const bndl__shape){ BNDL__INTEGER, .min = 1 }, true },
	{ "id", &path_shape, true },
	{ "type", STRING_THAT(is_type, "a type of bundle"), true },
	{ "version", &bndl__string_shape },
	{ "origin", STRING_THAT(is_origin, "an origin"), true },
	{ "path", &bndl__string_shape },
	{ "manifestSha256", &digest_shape },
	{ "selection", &bndl__strings_shape },
	{ "name", &bndl__string_shape },
	{ "description", &bndl__string_shape },
	{ "keywords", &bndl__strings_shape },
	{ "providers", &(const bndl__shape){ BNDL__OBJECT, .items = OBJECT_OF(provider_members) },
	  true },
	{ "overrides", &bndl__string_map_shape },
	{ "artifacts", &(const bndl__shape){ BNDL__ARRAY, .items = OBJECT_OF(artifact_members) },
	  true },
	{ "outputs", &(const bndl__shape){ BNDL__ARRAY, .items = OBJECT_OF(output_members) },
	  true },
	{ 0 },
};

static const char *peek(const json_t *object, const char *key)
{
	return json_string_value(json_object_get(object, key));
}

static bool is_set(const json_t *object, const char *key)
{
	return json_is_true(json_object_get(object, key));
}

static bndl__provider_set read_set(reader *in, const json_t *object, const char *key)
{
	const json_t *names = json_object_get(object, key);
	bndl__provider_set set = 0;

	for (size_t i = 0; i < json_array_size(names); i++)
		set |= bndl__roster_add(in->roster, in->site->report,
					json_string_value(json_array_get(names, i)), NULL);
	return set;
}

static void read_identity(reader *in, json_t *root)
{
	bndl_bundle *bundle = in->bundle;
	bndl__digest digest;
	const char *key;
	json_t *value;

	bundle->id = bndl__json_get_string(in->arena, root, "id");
	bndl__type_parse(&bundle->type, peek(root, "type"));
	bndl__origin_parse(&bundle->origin, peek(root, "origin"));
	bundle->version = bndl__json_get_string(in->arena, root, "version");
	bundle->recorded_path = bndl__json_get_string(in->arena, root, "path");
	bundle->selection = bndl__json_get_strings(in->arena, root, "selection");
	bundle->name = bndl__json_get_string(in->arena, root, "name");
	bundle->description = bndl__json_get_string(in->arena, root, "description");
	bundle->keywords = bndl__json_get_strings(in->arena, root, "keywords");
	if (bndl__digest_parse(&digest, peek(root, "manifestSha256")))
		bundle->manifest_digest = bndl__clone(in->arena, &digest, sizeof(digest));
	json_object_foreach (json_object_get(root, "overrides"), key, value) {
		const char *id = bndl__copy(in->arena, key);

		bndl__list_add(in->arena, &bundle->overrides, id);
		bndl__pair_add(in->arena, &in->receipt->overrides, id,
			       bndl__copy(in->arena, json_string_value(value)));
	}
}

static void read_providers(reader *in, json_t *providers)
{
	const char *name;
	json_t *value;

	json_object_foreach (providers, name, value) {
		const char *base = peek(value, "extends");
		bndl__provider_set bit = bndl__roster_add(in->roster, in->site->report, name,
							  base ? bndl__provider_find(base) : NULL);

		*(is_set(value, "removing") ? &in->receipt->removing : &in->receipt->providers) |=
			bit;
	}
}

static void read_placement(reader *in, const json_t *row)
{
	bndl_artifact *artifact =
		bndl__list_add_new(in->arena, &in->bundle->artifacts, sizeof(*artifact));
	bndl__file *file = bndl__alloc(in->arena, sizeof(*file));
	bndl__placement *placement =
		bndl__list_add_new(in->arena, &in->receipt->placements, sizeof(*placement));

	if (!artifact || !file || !placement)
		return;
	bndl__kind_parse(&artifact->kind, peek(row, "kind"));
	artifact->name = bndl__json_get_string(in->arena, row, "name");
	artifact->id =
		peek(row, "id") ? bndl__json_get_string(in->arena, row, "id") : artifact->name;
	artifact->bundle = in->bundle;
	artifact->file = file;
	artifact->safety_critical = is_set(row, "safetyCritical");
	file->path = bndl__json_get_string(in->arena, row, "source");
	file->digested = bndl__digest_parse(&file->digest, peek(row, "sha256"));
	*placement = (bndl__placement){ artifact, read_set(in, row, "providers"),
					read_set(in, row, "yielded") };
}

static void read_holding(reader *in, const json_t *row, const bndl__json_path *at)
{
	bndl__holding *holding =
		bndl__list_add_new(in->arena, &in->receipt->holdings, sizeof(*holding));

	if (!holding)
		return;
	holding->path = bndl__json_get_string(in->arena, row, "path");
	if (peek(row, "form")) {
		holding->entry.form =
			(bndl__entry_form)bndl__index_of(bndl__form_names, peek(row, "form"));
		holding->entry.container = bndl__json_get_string(in->arena, row, "container");
		holding->entry.name = bndl__json_get_string(in->arena, row, "name");
		holding->entry.ordinal =
			(unsigned)json_number_value(json_object_get(row, "ordinal"));
		holding->made = bndl__json_get_string(in->arena, row, "made");
	}
	holding->part = bndl__json_get_string(in->arena, row, "part");
	holding->source = bndl__json_get_string(in->arena, row, "source");
	bndl__digest_parse(&holding->version.digest, peek(row, "sha256"));
	holding->executable = is_set(row, "executable");
	holding->adopted = is_set(row, "adopted");
	holding->providers = read_set(in, row, "providers");
	if (!bndl__holding_is_trusted(in->site, holding))
		bndl__json_finding(&in->file, BNDL__MEMBER(at, "path"), BNDL_SEVERITY_ERROR,
				   "untrusted-path",
				   "%s is not a place that bundles are deployed to", holding->path)
			->status = BNDL_REFUSED;
}

bool bndl__holding_is_trusted(const bndl__site *site, const bndl__holding *holding)
{
	const bndl__entry_key *entry = &holding->entry;

	return holding->path && bndl__path_is_plain(holding->path) &&
	       (entry->form == BNDL__WHOLE_FILE ||
		(entry->container && entry->name && *entry->name)) &&
	       site->trusts(holding->path, entry->form);
}

static bool check_receipt(reader *in, const char *id)
{
	json_t *root = in->file.root;

	if (json_number_value(json_object_get(root, "format")) > BNDL__RECEIPT_FORMAT) {
		bndl__json_finding(&in->file, BNDL__MEMBER(NULL, "format"), BNDL_SEVERITY_ERROR,
				   "state-too-new", "written by a newer release")
			->hint = "upgrade libbundlelife";
		return false;
	}
	if (!bndl__check_shape(&in->file, NULL, root, OBJECT_OF(receipt_members)))
		return false;
	if (!id || bndl__equal(id, peek(root, "id")))
		return true;
	bndl__json_finding(&in->file, BNDL__MEMBER(NULL, "id"), BNDL_SEVERITY_ERROR, "field-value",
			   "must be %s, as the file is named", id);
	return false;
}

static void read_receipt(reader *in)
{
	json_t *root = in->file.root;
	const bndl__json_path outputs = { NULL, "outputs", 0 };
	size_t index;
	json_t *row;

	read_identity(in, root);
	read_providers(in, json_object_get(root, "providers"));
	json_array_foreach (json_object_get(root, "artifacts"), index, row)
		read_placement(in, row);
	json_array_foreach (json_object_get(root, "outputs"), index, row)
		read_holding(in, row, BNDL__ELEMENT(&outputs, index));
}

bndl__receipt *bndl__receipt_read(bndl__site *site, bndl__roster *roster, bndl__place *place,
				  const char *id)
{
	bndl_report *report = site->report;
	size_t mark = report->diagnostics.count;
	reader in = { site, &report->arena, roster };

	in.receipt = bndl__alloc(in.arena, sizeof(*in.receipt));
	in.bundle = bndl__alloc(in.arena, sizeof(*in.bundle));
	if (!in.receipt || !in.bundle)
		return NULL;
	*in.receipt = (bndl__receipt){ .bundle = in.bundle, .place = place };
	in.bundle->shown = place->path;

	bndl__reading reading = bndl__json_load(&in.file, report, bndl__place_location(site, place),
						place->path, BNDL__MAX_JSON_SIZE);

	if (reading == BNDL__READ_ABSENT)
		bndl__fail_os(report, ENOENT, place->path, "cannot read");
	if (reading == BNDL__READ_OK && check_receipt(&in, id))
		read_receipt(&in);
	bndl__json_close(&in.file);
	for (size_t i = mark; i < report->diagnostics.count; i++) {
		bndl_diagnostic *finding = report->diagnostics.items[i];

		if (finding->status < BNDL_MISUSE && !bndl__equal(finding->code, "state-too-new"))
			finding->hint = REPAIR_HINT;
	}
	if (bndl__failed_since(report, mark))
		return NULL;
	bndl__receipt_sort(in.receipt);
	return in.receipt;
}
