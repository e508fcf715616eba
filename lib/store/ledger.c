#include "store/ledger.h"

#include "base/limits.h"
#include "base/path.h"
#include "base/str.h"
#include "store/rows.h"
#include "text/text_file.h"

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

static void put_holding(bndl__buffer *out, const bndl__roster *roster, const bndl__holding *holding)
{
	const char *separator = "\t";

	bndl__put(out, bndl__form_names[holding->entry.form]);
	bndl__put_field(out, holding->path);
	bndl__put_version_fields(out, &holding->version);
	bndl__put_field(out, holding->executable ? "x" : "");
	bndl__put(out, holding->adopted ? "a" : "");
	BNDL__EACH_SEAT (seat, roster, holding->providers) {
		bndl__put(out, separator);
		bndl__put(out, is_listable(seat->name) ? seat->name : "?");
		separator = ",";
	}
	bndl__put_field(out, holding->displaced);
	if (holding->entry.form != BNDL__WHOLE_FILE) {
		bndl__put_field(out, holding->entry.container);
		bndl__put_field(out, holding->entry.name);
		bndl__put_field(out, holding->made);
	}
	bndl__put_char(out, '\n');
}

static void put_pair(bndl__buffer *out, const char *tag, const char *value)
{
	bndl__put(out, tag);
	bndl__put_field(out, value);
	bndl__put_char(out, '\n');
}

const char *bndl__ledger_text(bndl__arena *arena, const bndl__roster *roster,
			      const bndl__ledger *ledger)
{
	bndl__buffer text = bndl__buffer_new(arena);

	if (!ledger->accounts.count)
		return NULL;
	put_pair(&text, HEAD, FORMAT);
	BNDL__EACH (const char, folder, &ledger->users_folders)
		put_pair(&text, "folder", folder);
	BNDL__EACH (const bndl__account, account, &ledger->accounts) {
		put_pair(&text, "bundle", account->id);
		BNDL__EACH (const bndl__holding, holding, &account->holdings)
			put_holding(&text, roster, holding);
	}
	return bndl__buffer_keep(&text);
}

typedef struct reader {
	bndl__ledger *ledger;
	bndl__site *site;
	bndl__arena *arena;
	bndl__roster *roster;
	bndl__account *account;
	/* Neighbouring rows mostly name the same providers. */
	const char *last_names;
	bndl__provider_set last_set;
} reader;

static bndl__provider_set read_set(reader *in, const char *names)
{
	if (bndl__equal(names, in->last_names))
		return in->last_set;

	bndl__list pieces = bndl__split(in->arena, names, ",");

	in->last_names = names;
	in->last_set = 0;
	BNDL__EACH (const char, name, &pieces)
		in->last_set |= bndl__roster_add(in->roster, in->site->report, name, NULL);
	return in->last_set;
}

static void read_entry(reader *in, bndl__holding *holding, const bndl__row *row)
{
	holding->entry.container = bndl__copy(in->arena, row->fields[CONTAINER]);
	holding->entry.name = bndl__copy(in->arena, row->fields[NAME]);
	holding->made = bndl__copy(in->arena, row->fields[MADE]);
}

static bool read_holding(reader *in, const bndl__row *row)
{
	int form = bndl__index_of(bndl__form_names, row->fields[FORM]);

	if (form < 0 || row->count != (form == BNDL__WHOLE_FILE ? CONTAINER : MADE + 1) ||
	    !in->account || !row->fields[FLAGS] || !row->fields[PROVIDERS])
		return false;

	bndl__holding *holding =
		bndl__list_add_new(in->arena, &in->account->holdings, sizeof(*holding));

	if (!holding)
		return false;
	holding->path = bndl__copy(in->arena, row->fields[PATH]);
	holding->entry.form = (bndl__entry_form)form;
	holding->executable = strchr(row->fields[FLAGS], 'x') != NULL;
	holding->adopted = strchr(row->fields[FLAGS], 'a') != NULL;
	holding->providers = read_set(in, row->fields[PROVIDERS]);
	holding->displaced = bndl__copy(in->arena, row->fields[DISPLACED]);
	if (form != BNDL__WHOLE_FILE)
		read_entry(in, holding, row);
	return holding->providers &&
	       bndl__parse_version(&holding->version, &row->fields[VERSION]) &&
	       bndl__holding_is_trusted(in->site, holding);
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
	if (!bndl__equal(tag, "bundle"))
		return read_holding(in, row);
	in->account = bndl__list_add_new(in->arena, &in->ledger->accounts, sizeof(*in->account));
	if (in->account)
		in->account->id = bndl__copy(in->arena, value);
	return in->account != NULL;
}

void bndl__ledger_parse(bndl__ledger *ledger, bndl__site *site, bndl__roster *roster, char *text)
{
	reader in = { ledger, site, &site->report->arena, roster };
	bndl__row row = { 0 };
	bool ok = *text != '\0';

	while (ok && bndl__next_row(&text, &row))
		ok = read_row(&in, &row);
	if (ok || in.arena->failed)
		return;

	bndl_diagnostic *error = bndl__error(
		site->report, BNDL_INVALID, "state-unreadable", ledger->place->path,
		"damaged, written by a newer release, or names a path that is not ours");

	error->position.line = row.line ? row.line : 1;
	error->hint =
		"upgrade libbundlelife, or delete the file: outputs that are behind their receipts then count as edited";
}

void bndl__ledger_read(bndl__ledger *ledger, bndl__site *site, bndl__roster *roster)
{
	bndl_report *report = site->report;
	const bndl__place *place = ledger->place;
	bndl__buffer text = bndl__buffer_new(&report->arena);

	if (place->stamp.mode &&
	    bndl__read_text(report, bndl__place_location(&report->arena, site, place), place->path,
			    BNDL__MAX_JSON_SIZE, &text, NULL) == BNDL__READ_OK)
		bndl__ledger_parse(ledger, site, roster, text.data);
	bndl__buffer_free(&text);
}
