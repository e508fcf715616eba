/* Reading a receipt, which may come from anyone's clone. */
#include "base/limits.h"
#include "base/path.h"
#include "base/str.h"
#include "format/conflict.h"
#include "format/json/schema.h"
#include "format/json/span.h"
#include "state/pins.h"
#include "state/receipt.h"
#include "state/receipt_merge.h"

#include <limits.h>
#include <string.h>

/* A receipt can have very many artifacts and outputs, so these rows are streamed from the text. The
 * members of both kinds of row follow, the commonest first. Others are passed over. */
enum {
	PATH,
	PART,
	SOURCE,
	SHA256,
	PROVIDERS,
	KIND,
	NAME,
	ID,
	YIELDED,
	WITHHELD,
	SAFETY_CRITICAL,
	EXECUTABLE,
	ADOPTED,
	FORM,
	CONTAINER,
	MADE,
	ALIAS,
	IMPORTED,
	STANDS_FOR,
	SECTIONS,
	KEY_COUNT
};

static const char *const row_keys[KEY_COUNT] = {
	"path",      "part",    "source",   "sha256",         "providers",  "kind",     "name",
	"id",        "yielded", "withheld", "safetyCritical", "executable", "adopted",  "form",
	"container", "made",    "alias",    "imported",       "standsFor",  "sections",
};

typedef struct row_reader {
	bndl__json_file *file;
	const bndl__workspace *workspace;
	bndl__arena *arena;
	bndl__provider_slots *slots;
	bndl__receipt *receipt;

	bndl__json_path at; /* the row */
	bndl__json_slice members[KEY_COUNT];
	bool failed;
	bndl__provider_memo memo;
	const char *last_part;
} row_reader;

static void refuse(row_reader *in, size_t key, const char *what)
{
	if (!in->failed && !in->arena->failed)
		bndl__json_finding(in->file, BNDL__MEMBER(&in->at, row_keys[key]),
				   BNDL_SEVERITY_ERROR,
				   in->members[key].text ? "field-value" : "field-missing",
				   "must be %s", what);
	in->failed = true;
}

static size_t length_of(const bndl__json_slice *part)
{
	return part->end - part->start;
}

static const char *optional_string(row_reader *in, size_t key)
{
	const char *string = bndl__slice_string(in->arena, &in->members[key]);

	if (in->members[key].text && (!string || *string == '\xff'))
		refuse(in, key, "a string");
	return string;
}

static const char *required_string(row_reader *in, size_t key)
{
	const char *string = optional_string(in, key);

	if (!string)
		refuse(in, key, "a string");
	return string ? string : "";
}

/* The same for a string that is often the end of another, which it then shares. */
static const char *optional_tail(row_reader *in, size_t key, const char *other)
{
	const bndl__json_slice *literal = &in->members[key];
	size_t length = length_of(literal) - 2;
	size_t other_length = other ? strlen(other) : 0;

	if (other && bndl__slice_opener(literal) == '"' && length <= other_length) {
		const char *tail = other + other_length - length;

		if (memcmp(tail, literal->text + literal->start + 1, length) == 0 &&
		    !memchr(tail, '\\', length))
			return tail;
	}
	return optional_string(in, key);
}

static bool read_flag(row_reader *in, size_t key)
{
	char opener = bndl__slice_opener(&in->members[key]);

	if (opener && opener != 't' && opener != 'f')
		refuse(in, key, "true or false");
	return opener == 't';
}

static bndl__digest parse_digest(row_reader *in, size_t key, const bndl__json_slice *literal)
{
	char hex[BNDL__HEX_SIZE] = "";
	bndl__digest parsed = { 0 };

	if (bndl__slice_opener(literal) == '"' && length_of(literal) == sizeof(hex) + 1)
		memcpy(hex, literal->text + literal->start + 1, sizeof(hex) - 1);
	if (!bndl__digest_parse(&parsed, hex))
		refuse(in, key, "a SHA-256");
	return parsed;
}

static bndl__digest read_digest(row_reader *in, size_t key)
{
	return parse_digest(in, key, &in->members[key]);
}

static void read_sections(row_reader *in, bndl__output_record *output_record)
{
	const bndl__json_slice *array = &in->members[SECTIONS];
	bndl__json_slice item = { 0 };
	bndl__list sections = { 0 };

	while (bndl__slice_opener(array) == '[' && bndl__slice_next(array, &item)) {
		const bndl__digest digest = parse_digest(in, SECTIONS, &item);

		bndl__list_add_copy(in->arena, &sections, &digest, sizeof(digest));
	}
	if (!sections.count)
		refuse(in, SECTIONS, "a list of hashes");
	output_record->sections = bndl__clone(in->arena, &sections, sizeof(sections));
	output_record->version.digest = bndl__digest_of_sections(&sections);
}

static bndl__provider_set provider_set(row_reader *in, size_t key)
{
	const bndl__json_slice *names = &in->members[key];
	bndl__json_slice item = { 0 };
	bndl__provider_set set = 0;

	if (names->text &&
	    bndl__provider_memo_hit(&in->memo, names->text + names->start, length_of(names)))
		return in->memo.set;
	while (!in->failed && bndl__slice_opener(names) == '[' && bndl__slice_next(names, &item)) {
		const char *name = bndl__slice_string(in->arena, &item);
		bndl__provider_set bit =
			name ? bndl__slots_add(in->slots, in->file->report, name, NULL) : 0;

		set = bit ? set | bit : 0;
		if (!bit)
			break;
	}
	if (!set)
		refuse(in, key, "a list of providers");
	in->memo.set = set;
	return set;
}

static void read_artifact_record(row_reader *in)
{
	bndl_artifact *artifact = bndl__alloc(in->arena, sizeof(*artifact));
	bndl__artifact_record *artifact_record =
		bndl__list_add_new(in->arena, &in->receipt->artifacts, sizeof(*artifact_record));
	bndl__file *file = bndl__alloc(in->arena, sizeof(*file));

	if (!artifact || !artifact_record || !file)
		return;
	if (!bndl__kind_parse(&artifact->kind, required_string(in, KIND)))
		refuse(in, KIND, "a kind of artifact");
	artifact->name = required_string(in, NAME);
	artifact->id = in->members[ID].text ? required_string(in, ID) : artifact->name;
	artifact->declared_name = optional_string(in, ALIAS);
	artifact->owner = in->receipt->identity;
	artifact->file = file;
	artifact->safety_critical = read_flag(in, SAFETY_CRITICAL);
	file->path = required_string(in, SOURCE);
	file->digest = read_digest(in, SHA256);
	file->digested = true;
	artifact_record->artifact = artifact;
	artifact_record->providers = provider_set(in, PROVIDERS);
	artifact_record->yielded = in->members[YIELDED].text ? provider_set(in, YIELDED) : 0;
	artifact_record->withheld = in->members[WITHHELD].text ? provider_set(in, WITHHELD) : 0;
}

static void read_entry(row_reader *in, bndl__output_record *output_record)
{
	int form = bndl__index_of(bndl__form_names, required_string(in, FORM));

	if (form < 0)
		refuse(in, FORM, "a form of entry");
	output_record->entry.form = form < 0 ? BNDL__WHOLE_FILE : (bndl__entry_form)form;
	output_record->entry.container = required_string(in, CONTAINER);
	output_record->entry.name = required_string(in, NAME);
	output_record->made = optional_string(in, MADE);
}

/* No output lies deeper than a bundle's folders go below a provider's. */
static bool is_shallow(const char *path)
{
	return strlen(path) < PATH_MAX &&
	       bndl__path_depth(path) <= (size_t)2 * BNDL__MAX_FOLDER_DEPTH;
}

bool bndl__output_record_is_trusted(const bndl__workspace *workspace,
				    const bndl__output_record *output_record)
{
	const bndl__entry_key *entry = &output_record->entry;

	return output_record->path && is_shallow(output_record->path) &&
	       bndl__path_is_plain(output_record->path +
				   (workspace->home && *output_record->path == '/')) &&
	       (entry->form == BNDL__WHOLE_FILE ||
		(entry->container && is_shallow(entry->container) && entry->name &&
		 *entry->name)) &&
	       workspace->trusts(output_record->path, entry->form);
}

static void read_output_record(row_reader *in)
{
	bndl__output_record *output_record =
		bndl__list_add_new(in->arena, &in->receipt->outputs, sizeof(*output_record));

	if (!output_record)
		return;
	output_record->path = required_string(in, PATH);
	if (in->members[FORM].text)
		read_entry(in, output_record);
	output_record->part = in->last_part = optional_tail(in, PART, in->last_part);
	output_record->source = optional_tail(in, SOURCE, output_record->path);
	output_record->version.digest = read_digest(in, SHA256);
	if (in->members[SECTIONS].text && output_record->entry.form == BNDL__MARKDOWN_BLOCK)
		read_sections(in, output_record);
	output_record->executable = read_flag(in, EXECUTABLE);
	output_record->adopted = read_flag(in, ADOPTED);
	output_record->imported = read_flag(in, IMPORTED);
	if (in->members[STANDS_FOR].text) {
		const bndl__digest rendering = read_digest(in, STANDS_FOR);

		output_record->stands_for = bndl__clone(in->arena, &rendering, sizeof(rendering));
	}
	output_record->providers = provider_set(in, PROVIDERS);
	if (in->failed || in->arena->failed ||
	    bndl__output_record_is_trusted(in->workspace, output_record))
		return;
	in->failed = true;
	bndl__json_finding(in->file, BNDL__MEMBER(&in->at, "path"), BNDL_SEVERITY_ERROR,
			   "untrusted-path", "%s is not a place that bundles are deployed to",
			   output_record->path)
		->status = BNDL_REFUSED;
}

static void pick_member(void *data, const bndl__json_slice *member)
{
	row_reader *in = data;
	size_t key = 0;

	while (key < KEY_COUNT && !bndl__slice_has_key(member, row_keys[key]))
		key++;
	if (key < KEY_COUNT)
		in->members[key] = *member;
}

static bool next_row(row_reader *in, const bndl__json_slice *rows, bndl__json_slice *row)
{
	memset(in->members, 0, sizeof(in->members));
	return !in->failed && !in->arena->failed &&
	       bndl__slice_next_visiting(rows, row, pick_member, in);
}

static void read_rows(row_reader *in, const char *key, void (*read_row)(row_reader *))
{
	const bndl__json_path list = { NULL, key, 0 };
	bndl__json_span *outline = bndl__json_outline(in->file);
	const bndl__json_slice rows =
		bndl__slice_of_span(outline ? bndl__span_member(in->arena, outline, key) : NULL);
	bndl__json_slice row = { 0 };

	for (size_t index = 0; next_row(in, &rows, &row); index++) {
		in->at = (bndl__json_path){ &list, NULL, index };
		read_row(in);
	}
	in->at = (bndl__json_path){ 0 };
}

#define REPAIR_HINT                                                                                \
	"restore it from version control, or keep one side of a conflict, then deploy or build again"

typedef struct reader {
	const bndl__workspace *workspace;
	bndl__arena *arena;
	bndl__provider_slots *slots;
	bndl__json_file file;
	bndl__receipt *receipt;
	bndl__identity *identity;
} reader;

static bool is_type(const char *string)
{
	bndl_type type;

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

static const bndl__shape path_shape = { BNDL__STRING, .max = PATH_MAX,
					.matches = bndl__path_is_plain,
					.form = "a relative path without . or .." };

static const bndl__member provider_members[] = {
	{ "extends", &bndl__string_shape },
	{ "removing", &bndl__boolean_shape },
	{ 0 },
};

static const bndl__member receipt_members[] = {
	{ "format", &(const bndl__shape){ BNDL__INTEGER, .min = 1 }, true },
	{ "id", &path_shape, true },
	{ "type", STRING_THAT(is_type, "a type of bundle"), true },
	{ "version", &bndl__string_shape },
	{ "origin", STRING_THAT(is_origin, "an origin"), true },
	{ "path", &bndl__string_shape },
	{ "manifestSha256", &bndl__digest_shape },
	{ "selection", &bndl__strings_shape },
	{ "pin", &bndl__pin_shape },
	{ "pluginPin", &bndl__pin_shape },
	{ "approvedCode", &bndl__digest_shape },
	{ "name", &bndl__string_shape },
	{ "description", &bndl__string_shape },
	{ "keywords", &bndl__strings_shape },
	{ "providers", &(const bndl__shape){ BNDL__OBJECT, .items = OBJECT_OF(provider_members) },
	  true },
	{ "deployedByAiwg", &bndl__boolean_shape },
	{ "unlistedSkills", &bndl__strings_shape },
	{ "overrides", &bndl__string_map_shape },
	{ "artifacts", &(const bndl__shape){ BNDL__ARRAY }, true },
	{ "outputs", &(const bndl__shape){ BNDL__ARRAY }, true },
	{ 0 },
};

static bool is_set(const json_t *object, const char *key)
{
	return json_is_true(json_object_get(object, key));
}

static void read_identity(reader *in, json_t *root)
{
	bndl__identity *identity = in->identity;
	bndl__digest digest;
	const char *key;
	json_t *value;

	identity->id = bndl__json_get_string(in->arena, root, "id");
	bndl__type_parse(&identity->type, bndl__json_peek_string(root, "type"));
	bndl__origin_parse(&identity->origin, bndl__json_peek_string(root, "origin"));
	identity->version = bndl__json_get_string(in->arena, root, "version");
	identity->recorded_path = bndl__json_get_string(in->arena, root, "path");
	identity->selection = bndl__json_get_strings(in->arena, root, "selection");
	identity->pins = bndl__pins_read(in->arena, root);
	identity->name = bndl__json_get_string(in->arena, root, "name");
	identity->description = bndl__json_get_string(in->arena, root, "description");
	identity->keywords = bndl__json_get_strings(in->arena, root, "keywords");
	if (bndl__digest_parse(&digest, bndl__json_peek_string(root, "manifestSha256")))
		identity->manifest_digest = bndl__clone(in->arena, &digest, sizeof(digest));
	json_object_foreach (json_object_get(root, "overrides"), key, value) {
		const char *id = bndl__copy(in->arena, key);

		bndl__list_add(in->arena, &identity->overrides, id);
		bndl__pair_add(in->arena, &in->receipt->overrides, id,
			       bndl__copy(in->arena, json_string_value(value)));
	}
}

static void read_providers(reader *in, json_t *providers)
{
	const char *name;
	json_t *value;

	json_object_foreach (providers, name, value) {
		const char *base = bndl__json_peek_string(value, "extends");
		bndl__provider_set bit = bndl__slots_add(in->slots, in->file.report, name,
							 base ? bndl__provider_find(base) : NULL);

		*(is_set(value, "removing") ? &in->receipt->removing : &in->receipt->providers) |=
			bit;
	}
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
	if (!id || bndl__equal(id, bndl__json_peek_string(root, "id")))
		return true;
	bndl__json_finding(&in->file, BNDL__MEMBER(NULL, "id"), BNDL_SEVERITY_ERROR, "field-value",
			   "must be %s, as the file is named", id);
	return false;
}

static void read_receipt(reader *in)
{
	json_t *root = in->file.root;
	row_reader rows = { &in->file, in->workspace, in->arena, in->slots, in->receipt };

	read_identity(in, root);
	read_providers(in, json_object_get(root, "providers"));
	in->receipt->is_from_aiwg = is_set(root, "deployedByAiwg");
	in->receipt->unlisted = bndl__json_get_strings(in->arena, root, "unlistedSkills");
	read_rows(&rows, "artifacts", read_artifact_record);
	read_rows(&rows, "outputs", read_output_record);
}

/* Reads the receipt in the reader's parsed file. NULL after an error. */
static bndl__receipt *read_parsed(reader *in, bndl__path_node *node, const char *id)
{
	size_t mark = in->file.report->diagnostics.count;

	in->receipt = bndl__alloc(in->arena, sizeof(*in->receipt));
	in->identity = bndl__alloc(in->arena, sizeof(*in->identity));
	if (!in->receipt || !in->identity || !check_receipt(in, id))
		return NULL;
	*in->receipt = (bndl__receipt){ .identity = in->identity, .node = node };
	in->identity->display_path = node->path;
	read_receipt(in);
	if (bndl__failed_since(in->file.report, mark))
		return NULL;
	bndl__receipt_restore_order(in->receipt);
	return in->receipt;
}

/* Reads both sides of a file that did not parse. NULL, with no further error, if it has no
 * conflicts, if a side is no receipt, or if the two cannot be united. */
static bndl__receipt *read_conflicted(const reader *whole, bndl__path_node *node, const char *id)
{
	bndl_report *report = whole->file.report;
	const bndl__buffer *text = &whole->file.text;
	const bndl__conflicts conflicts =
		bndl__list_conflicts(whole->arena, text->data, text->length);
	const bndl__conflict *first = bndl__list_at(&conflicts.any, 0);
	size_t mark = report->diagnostics.count;
	bndl__receipt *sides[BNDL__THEIRS + 1] = { NULL };

	for (bndl__merge_side side = BNDL__OURS; first && side <= BNDL__THEIRS; side++) {
		const char *json = bndl__without_torn_rows(
			whole->arena, bndl__side_of(whole->arena, text->data, &conflicts, side));
		reader in = { whole->workspace, whole->arena, whole->slots };

		if (bndl__json_parse(&in.file, report, node->path, json, strlen(json),
				     BNDL__MAX_JSON_SIZE))
			sides[side] = read_parsed(&in, node, id);
		bndl__json_close(&in.file);
	}
	report->diagnostics.count = mark;
	if (!sides[BNDL__OURS] || !sides[BNDL__THEIRS] ||
	    !bndl__receipt_unite(whole->arena, sides[BNDL__OURS], sides[BNDL__THEIRS]))
		return NULL;
	sides[BNDL__OURS]->conflict = bndl__position_of(text->data, first->start);
	return sides[BNDL__OURS];
}

bndl__receipt *bndl__receipt_read(bndl_report *report, const bndl__workspace *workspace,
				  bndl__provider_slots *slots, bndl__path_node *node,
				  const char *id)
{
	static const char *const streamed[] = { "artifacts", "outputs", NULL };
	size_t mark = report->diagnostics.count;
	reader in = { workspace, &report->arena, slots };
	bndl__receipt *receipt = NULL;
	bndl__reading reading = bndl__json_load_except(
		&in.file, report, bndl__node_location(in.arena, workspace, node), node->path,
		BNDL__MAX_JSON_SIZE, streamed);

	if (reading == BNDL__READ_ABSENT)
		bndl__fail_os(report, BNDL__OS_ABSENT, node->path, "cannot read");
	if (reading == BNDL__READ_OK)
		receipt = read_parsed(&in, node, id);
	else if (reading == BNDL__READ_FAILED && !bndl__halted(report) &&
		 (receipt = read_conflicted(&in, node, id)) != NULL)
		report->diagnostics.count = mark;
	bndl__buffer_recycle(&in.file.text);
	bndl__json_close(&in.file);
	for (size_t i = mark; i < report->diagnostics.count; i++) {
		bndl_diagnostic *finding = report->diagnostics.items[i];

		if (finding->status < BNDL_MISUSE && !bndl__equal(finding->code, "state-too-new"))
			finding->hint = REPAIR_HINT;
	}
	return bndl__failed_since(report, mark) ? NULL : receipt;
}
