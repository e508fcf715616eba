/* Writing a receipt, in rows that git can merge. */
#include "format/json/writer.h"
#include "state/pins.h"
#include "state/receipt.h"

#include <string.h>

static void write_flag(bndl__json_writer *json, const char *key, bool value)
{
	if (value)
		bndl__json_bool(json, key, true);
}

typedef struct row_writer {
	bndl__json_writer *json;
	const bndl__provider_slots *slots;
	/* The last set of providers and its text, as neighbouring rows mostly have the same. */
	bndl__provider_set set;
	bndl__buffer names;
} row_writer;

static void write_set(row_writer *out, const char *key, bndl__provider_set set)
{
	if (!set)
		return;
	if (set != out->set) {
		void *storage[BNDL__MOST_PROVIDERS];
		bndl__list names = bndl__provider_names(out->slots, set, storage);

		out->set = set;
		bndl__buffer_resize(&out->names, 0);
		bndl__json_strings(&(bndl__json_writer){ &out->names, .depth = 1, .row_depth = 1 },
				   NULL, &names);
	}
	bndl__json_begin_value(out->json, key);
	bndl__put_bytes(out->json->out, out->names.data, out->names.length);
}

static void write_providers(bndl__json_writer *json, const bndl__provider_slots *slots,
			    const bndl__receipt *receipt)
{
	void *storage[BNDL__MOST_PROVIDERS];
	bndl__provider_set all = receipt->providers | receipt->removing;
	bndl__list names = bndl__provider_names(slots, all, storage);

	bndl__json_open_object(json, "providers");
	BNDL__EACH (const char, name, &names) {
		BNDL__EACH_PROVIDER (slot, slots, all) {
			if (slot->name != name)
				continue;
			bndl__json_open_row(json, name);
			if (slot->provider && strcmp(slot->provider->id, name) != 0)
				bndl__json_string(json, "extends", slot->provider->id);
			write_flag(json, "removing", !(slot->bit & receipt->providers));
			bndl__json_close_object(json);
		}
	}
	bndl__json_close_object(json);
}

static void write_artifact_record(row_writer *out, const bndl__artifact_record *artifact_record)
{
	bndl__json_writer *json = out->json;
	const bndl_artifact *artifact = artifact_record->artifact;

	bndl__json_open_row(json, NULL);
	bndl__json_string(json, "kind", bndl_kind_name(artifact->kind));
	bndl__json_string(json, "name", artifact->name);
	if (strcmp(artifact->id, artifact->name) != 0)
		bndl__json_string(json, "id", artifact->id);
	bndl__json_string(json, "alias", artifact->declared_name);
	bndl__json_string(json, "source", artifact->file->path);
	bndl__json_digest(json, "sha256",
			  bndl__records_digest(artifact_record) ? &artifact->file->digest :
								  &(bndl__digest){ 0 });
	write_flag(json, "safetyCritical", artifact->safety_critical);
	write_set(out, "providers", artifact_record->providers);
	write_set(out, "yielded", artifact_record->yielded);
	write_set(out, "withheld", artifact_record->withheld);
	bndl__json_close_object(json);
}

/* Each has a line of its own, although it is part of a row. */
static void write_sections(bndl__json_writer *json, const bndl__list *sections)
{
	size_t row_depth = json->row_depth;

	bndl__json_open_array(json, "sections");
	json->row_depth = 0;
	BNDL__EACH (const bndl__digest, digest, sections)
		bndl__json_digest(json, NULL, digest);
	bndl__json_close_array(json);
	json->row_depth = row_depth;
}

static void write_output_record(row_writer *out, const bndl__output_record *output_record)
{
	bndl__json_writer *json = out->json;

	bndl__json_open_row(json, NULL);
	bndl__json_string(json, "path", output_record->path);
	if (output_record->entry.form != BNDL__WHOLE_FILE) {
		bndl__json_string(json, "form", bndl__form_names[output_record->entry.form]);
		bndl__json_string(json, "container", output_record->entry.container);
		bndl__json_string(json, "name", output_record->entry.name);
		bndl__json_string(json, "made", output_record->made);
	}
	bndl__json_string(json, "part", output_record->part);
	bndl__json_string(json, "source", output_record->source);
	bndl__json_digest(json, "sha256",
			  output_record->sections ? &(bndl__digest){ 0 } :
						    &output_record->version.digest);
	write_flag(json, "executable", output_record->executable);
	write_flag(json, "adopted", output_record->adopted);
	write_flag(json, "imported", output_record->imported);
	bndl__json_digest(json, "standsFor", output_record->stands_for);
	write_set(out, "providers", output_record->providers);
	if (output_record->sections)
		write_sections(json, output_record->sections);
	bndl__json_close_object(json);
}

static void write_identity(bndl__json_writer *json, const bndl__identity *bundle)
{
	bndl__json_string(json, "id", bundle->id);
	bndl__json_string(json, "type", bndl_type_name(bundle->type));
	bndl__json_string(json, "version", bundle->version);
	bndl__json_string(json, "origin", bndl_origin_name(bundle->origin));
	bndl__json_string(json, "path", bundle->recorded_path);
	bndl__json_digest(json, "manifestSha256", bundle->manifest_digest);
	if (bundle->selection.count)
		bndl__json_strings(json, "selection", &bundle->selection);
	bndl__pins_write(json, bundle->pins);
	if (!bndl__origin_of(bundle)->is_listed)
		return;
	bndl__json_string(json, "name", bundle->name);
	bndl__json_string(json, "description", bundle->description);
	if (bundle->keywords.count)
		bndl__json_strings(json, "keywords", &bundle->keywords);
}

/* The oldest format that can hold the receipt, so that earlier releases read what they can. */
static unsigned format_of(const bndl__receipt *receipt)
{
	BNDL__EACH (const bndl__output_record, output_record, &receipt->outputs)
		if (output_record->sections)
			return BNDL__RECEIPT_FORMAT;
	return 1;
}

void bndl__put_receipt(bndl__buffer *out, const bndl__provider_slots *slots,
		       const bndl__receipt *receipt)
{
	bndl__json_writer json = { .out = out };
	row_writer rows = { &json, slots, .names = bndl__buffer_new(out->arena) };

	bndl__json_open_object(&json, NULL);
	bndl__json_number(&json, "format", format_of(receipt));
	write_identity(&json, receipt->identity);
	write_providers(&json, slots, receipt);
	write_flag(&json, "deployedByAiwg", receipt->is_from_aiwg);
	if (receipt->unlisted.count)
		bndl__json_strings(&json, "unlistedSkills", &receipt->unlisted);
	bndl__json_open_object(&json, "overrides");
	BNDL__EACH (const bndl__pair, override, &receipt->overrides)
		bndl__json_string(&json, override->name, override->value);
	bndl__json_close_object(&json);
	bndl__json_open_array(&json, "artifacts");
	json.is_spaced = true;
	BNDL__EACH (const bndl__artifact_record, artifact_record, &receipt->artifacts)
		write_artifact_record(&rows, artifact_record);
	json.is_spaced = false;
	bndl__json_close_array(&json);
	bndl__json_open_array(&json, "outputs");
	json.is_spaced = true;
	BNDL__EACH (const bndl__output_record, output_record, &receipt->outputs)
		write_output_record(&rows, output_record);
	json.is_spaced = false;
	bndl__json_close_array(&json);
	bndl__json_close_object(&json);
	bndl__buffer_free(&rows.names);
}
