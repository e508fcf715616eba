#include "state/ledger.h"

#include "base/limits.h"
#include "base/path.h"
#include "base/str.h"
#include "format/text_file.h"
#include "txn/rows.h"

#include <stdlib.h>
#include <string.h>

#define HEAD "bundlelife-ledger"
#define FORMAT "1"

/* The fields of an output's row; those from CONTAINER on are only in an entry's. */
enum { FORM, PATH, VERSION, FLAGS = VERSION + 2, PROVIDERS, DISPLACED, CONTAINER, NAME, MADE };

/* A receipt may give a provider any name. */
static bool is_listable(const char *name)
{
	return *name && !bndl__has_control(name) && !strpbrk(name, ",\\");
}

static void put_output_record(bndl__buffer *out, const bndl__provider_slots *slots,
			      const bndl__output_record *output_record)
{
	const char *separator = "\t";

	bndl__put(out, bndl__form_names[output_record->entry.form]);
	bndl__put_field(out, output_record->path);
	bndl__put_version_fields(out, &output_record->version);
	bndl__put_field(out, output_record->executable ? "x" : "");
	bndl__put(out, output_record->adopted ? "a" : "");
	BNDL__EACH_PROVIDER (slot, slots, output_record->providers) {
		bndl__put(out, separator);
		bndl__put(out, is_listable(slot->name) ? slot->name : "?");
		separator = ",";
	}
	bndl__put_field(out, output_record->displaced);
	if (output_record->entry.form != BNDL__WHOLE_FILE) {
		bndl__put_field(out, output_record->entry.container);
		bndl__put_field(out, output_record->entry.name);
		bndl__put_field(out, output_record->made);
	}
	bndl__put_char(out, '\n');
}

static void put_pair(bndl__buffer *out, const char *tag, const char *value)
{
	bndl__put(out, tag);
	bndl__put_field(out, value);
	bndl__put_char(out, '\n');
}

void bndl__put_ledger(bndl__buffer *out, const bndl__provider_slots *slots,
		      const bndl__ledger *ledger)
{
	put_pair(out, HEAD, FORMAT);
	BNDL__EACH (const char, folder, &ledger->users_folders)
		put_pair(out, "folder", folder);
	BNDL__EACH (const bndl__ledger_entry, ledger_entry, &ledger->entries) {
		put_pair(out, "bundle", ledger_entry->id);
		BNDL__EACH (const bndl__output_record, output_record, &ledger_entry->outputs)
			put_output_record(out, slots, output_record);
	}
}

typedef struct reader {
	bndl__ledger *ledger;
	const bndl__ledger_context *context;
	bndl__arena *arena;
	bndl__map receipts; /* by id */
	bndl__ledger_entry *ledger_entry;
	const bndl__receipt *receipt; /* of that entry's bundle, or NULL */
	size_t next;                  /* in its outputs, the one after that of the last row */
	bndl__provider_memo memo;
} reader;

static bndl__provider_set read_set(reader *in, const char *names)
{
	if (bndl__provider_memo_hit(&in->memo, names, strlen(names)))
		return in->memo.set;

	bndl__list pieces = bndl__split(in->arena, names, ",");

	BNDL__EACH (const char, name, &pieces)
		in->memo.set |=
			bndl__slots_add(in->context->slots, in->context->report, name, NULL);
	return in->memo.set;
}

static void read_entry(reader *in, bndl__output_record *output_record, const bndl__row *row)
{
	output_record->entry.container = bndl__copy(in->arena, row->fields[CONTAINER]);
	output_record->entry.name = bndl__copy(in->arena, row->fields[NAME]);
	output_record->made = bndl__copy(in->arena, row->fields[MADE]);
}

static int compare_with_path(const void *path, const void *item)
{
	return strcmp(path, ((const bndl__output_record *)BNDL__ITEM(item))->path);
}

/* A record of the receipt with that path, or NULL. Rows mostly come in the receipt's order. */
static bndl__output_record *find_in_receipt(reader *in, const char *path)
{
	const bndl__list *outputs = in->receipt ? &in->receipt->outputs : NULL;

	if (!outputs || !outputs->count)
		return NULL;

	void **found = outputs->items + in->next;

	if (in->next == outputs->count || compare_with_path(path, found) != 0)
		found = bsearch(path, outputs->items, outputs->count, sizeof(void *),
				compare_with_path);
	if (!found)
		return NULL;
	in->next = (size_t)(found - outputs->items) + 1;
	return *found;
}

/* Whether the receipt's record says all that the row does but its size, and nothing that the
 * planner would take for the ledger's word, or would change. */
static bool can_stand_in(const bndl__output_record *recorded, const bndl__output_record *row)
{
	return recorded->entry.form == BNDL__WHOLE_FILE && row->entry.form == BNDL__WHOLE_FILE &&
	       bndl__digest_equal(&recorded->version.digest, &row->version.digest) &&
	       recorded->providers == row->providers && recorded->executable == row->executable &&
	       recorded->adopted == row->adopted && !row->displaced && !recorded->made &&
	       !recorded->other_side;
}

static bool add_output_record(reader *in, bndl__output_record *row)
{
	bndl__output_record *recorded = find_in_receipt(in, row->path);
	bndl__list *outputs = &in->ledger_entry->outputs;

	if (recorded && can_stand_in(recorded, row)) {
		recorded->version.size = row->version.size;
		bndl__list_add(in->arena, outputs, recorded);
		return true;
	}
	row->path = recorded ? recorded->path : bndl__copy(in->arena, row->path);
	return bndl__list_add_copy(in->arena, outputs, row, sizeof(*row)) &&
	       bndl__output_record_is_trusted(in->context->workspace, row);
}

static bool read_output_record(reader *in, const bndl__row *row)
{
	int form = bndl__index_of(bndl__form_names, row->fields[FORM]);

	if (form < 0 || row->count != (form == BNDL__WHOLE_FILE ? CONTAINER : MADE + 1) ||
	    !in->ledger_entry || !row->fields[PATH] || !row->fields[FLAGS] ||
	    !row->fields[PROVIDERS])
		return false;

	bndl__output_record output_record = {
		.path = row->fields[PATH],
		.entry.form = (bndl__entry_form)form,
		.executable = strchr(row->fields[FLAGS], 'x') != NULL,
		.adopted = strchr(row->fields[FLAGS], 'a') != NULL,
		.providers = read_set(in, row->fields[PROVIDERS]),
		.displaced = bndl__copy(in->arena, row->fields[DISPLACED]),
	};

	if (form != BNDL__WHOLE_FILE)
		read_entry(in, &output_record, row);
	return output_record.providers &&
	       bndl__parse_version(&output_record.version, &row->fields[VERSION]) &&
	       add_output_record(in, &output_record);
}

static bool read_bundle(reader *in, const char *id)
{
	in->ledger_entry =
		bndl__list_add_new(in->arena, &in->ledger->entries, sizeof(*in->ledger_entry));
	if (!in->ledger_entry)
		return false;
	in->ledger_entry->id = bndl__copy(in->arena, id);
	in->receipt = bndl__map_get(&in->receipts, id);
	in->next = 0;
	if (in->receipt)
		bndl__list_reserve(in->arena, &in->ledger_entry->outputs,
				   in->receipt->outputs.count);
	return true;
}

static bool read_row(reader *in, const bndl__row *row)
{
	const char *tag = row->fields[0];
	const char *value = row->fields[1];

	if (!value || row->line == 1)
		return bndl__equal(tag, HEAD) && bndl__equal(value, FORMAT);
	if (bndl__equal(tag, "folder")) {
		bndl__list_add(in->arena, &in->ledger->users_folders, bndl__copy(in->arena, value));
		return true;
	}
	return bndl__equal(tag, "bundle") ? read_bundle(in, value) : read_output_record(in, row);
}

void bndl__ledger_parse(bndl__ledger *ledger, const bndl__ledger_context *context, char *text)
{
	reader in = { ledger, context, &context->report->arena };
	bndl__row row = { 0 };
	bool ok = *text != '\0';

	BNDL__EACH (const bndl__receipt, receipt, context->receipts)
		bndl__map_put(in.arena, &in.receipts, receipt->identity->id, receipt);
	while (ok && bndl__next_row(&text, &row))
		ok = read_row(&in, &row);
	if (ok || in.arena->failed)
		return;

	bndl_diagnostic *error = bndl__error(
		context->report, BNDL_INVALID, "state-unreadable", ledger->node->path,
		"damaged, written by a newer release, or names a path that is not ours");

	error->position.line = row.line ? row.line : 1;
	error->hint =
		"upgrade libbundlelife, or delete the file: outputs that are behind their receipts then count as edited";
}

void bndl__ledger_read(bndl__ledger *ledger, const bndl__ledger_context *context)
{
	bndl_report *report = context->report;
	const bndl__path_node *node = ledger->node;
	bndl__buffer text = bndl__buffer_new(&report->arena);

	if (bndl__exists(&node->stat) &&
	    bndl__read_text(report, bndl__node_location(&report->arena, context->workspace, node),
			    node->path, BNDL__MAX_JSON_SIZE, &text, NULL) == BNDL__READ_OK)
		bndl__ledger_parse(ledger, context, text.data);
	bndl__buffer_recycle(&text);
}
