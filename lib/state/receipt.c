/* Ordering and comparing receipts, and what they say of an artifact. */
#include "state/receipt.h"

#include "base/str.h"
#include "state/pins.h"
#include "state/receipt_merge.h"

#include <stdlib.h>
#include <string.h>

const char *const bndl__form_names[] = { "file",           "json-member", "json-item",
					 "markdown-block", "toml-block",  NULL };

const char *bndl__part_of(bndl__arena *arena, const bndl_artifact *artifact)
{
	return bndl__concat(arena, bndl_kind_name(artifact->kind), "/", artifact->name);
}

const char *bndl__output_key(bndl__arena *arena, const char *path, const bndl__entry_key *entry)
{
	if (entry->form == BNDL__WHOLE_FILE)
		return path;
	return bndl__format(arena, "%s\n%s\n%s", path, entry->container, entry->name);
}

bool bndl__is_deployed(const bndl__artifact_record *artifact_record, const bndl__provider *provider,
		       bndl__provider_set set)
{
	bndl_kind kind = artifact_record->artifact->kind;

	return (artifact_record->providers & ~artifact_record->yielded &
		~artifact_record->withheld & set) &&
	       kind < BNDL__MARKDOWN_KINDS && provider &&
	       provider->kinds[kind].layout != BNDL__UNSUPPORTED;
}

int bndl__compare_entries(const bndl__entry_key *left, const bndl__entry_key *right)
{
	if (left->form != right->form || left->form == BNDL__WHOLE_FILE)
		return (int)left->form - (int)right->form;

	int order = strcmp(left->container, right->container);

	return order ? order : strcmp(left->name, right->name);
}

int bndl__compare_artifacts(const bndl_artifact *left, const bndl_artifact *right)
{
	return left->kind != right->kind ? (int)left->kind - (int)right->kind :
					   strcmp(left->name, right->name);
}

static int compare_output_records(const void *left, const void *right)
{
	const bndl__output_record *a = BNDL__ITEM(left);
	const bndl__output_record *b = BNDL__ITEM(right);
	int order = strcmp(a->path, b->path);

	return order ? order : bndl__compare_entries(&a->entry, &b->entry);
}

static int compare_artifact_records(const void *left, const void *right)
{
	const bndl__artifact_record *a = BNDL__ITEM(left);
	const bndl__artifact_record *b = BNDL__ITEM(right);

	return bndl__compare_artifacts(a->artifact, b->artifact);
}

static bndl__provider_set recorded_providers(const bndl__receipt *receipt, bndl_kind kind,
					     const char *name)
{
	const bndl__artifact_record *key =
		&(bndl__artifact_record){ &(bndl_artifact){ kind, name } };
	void **found = receipt->artifacts.count ?
			       bsearch(&key, receipt->artifacts.items, receipt->artifacts.count,
				       sizeof(void *), compare_artifact_records) :
			       NULL;

	return found ? ((const bndl__artifact_record *)*found)->providers : 0;
}

/* AIWG offers some skills as commands, which providers list too. Returns the providers for which
 * the receipt has such a command. */
static bndl__provider_set mirrored_for(const bndl__receipt *receipt, const bndl_artifact *skill)
{
	bndl__provider_set set = recorded_providers(receipt, BNDL_KIND_COMMAND, skill->name);

	/* The built-in providers have the first slots, in the order of their table. */
	for (size_t i = 0; bndl__provider_at(i); i++)
		if (!bndl__provider_at(i)->kinds[BNDL_KIND_COMMAND].suffix)
			set &= ~((bndl__provider_set)1 << i);
	BNDL__EACH (const bndl_artifact, other, &skill->bundle->artifacts)
		if (!set ||
		    (other->kind == BNDL_KIND_COMMAND && bndl__equal(other->name, skill->name)))
			return 0;
	return set;
}

bndl__provider_set bndl__listed_for(const bndl__receipt *receipt, const bndl_artifact *artifact)
{
	if (!receipt || !receipt->unlisted.count || artifact->kind != BNDL_KIND_SKILL ||
	    bndl__yaml_is_true(&artifact->frontmatter.root, "kernel") ||
	    !(bndl__list_has_string(&receipt->unlisted, BNDL__EVERY_SKILL) ||
	      bndl__list_has_string(&receipt->unlisted, artifact->name)))
		return BNDL__ALL_PROVIDERS;

	bndl__provider_set set = recorded_providers(receipt, BNDL_KIND_SKILL, artifact->name) |
				 mirrored_for(receipt, artifact);

	/* A provider that is added later gets what any of the others has. */
	return set ? set | ~receipt->providers : 0;
}

bool bndl__is_unverified(const bndl__output_record *output_record)
{
	return output_record &&
	       bndl__digest_equal(&output_record->version.digest, &(bndl__digest){ 0 });
}

static int compare_pairs(const void *left, const void *right)
{
	const bndl__pair *a = BNDL__ITEM(left);
	const bndl__pair *b = BNDL__ITEM(right);

	return strcmp(a->name, b->name);
}

static void sort_header(bndl__receipt *receipt)
{
	bndl__list_sort_strings(&receipt->unlisted);
	bndl__list_sort(&receipt->overrides, compare_pairs);
}

void bndl__receipt_sort(bndl__receipt *receipt)
{
	sort_header(receipt);
	bndl__list_sort(&receipt->artifacts, compare_artifact_records);
	bndl__list_sort(&receipt->outputs, compare_output_records);
}

static bool is_sorted(const bndl__list *list, int (*compare)(const void *, const void *))
{
	for (size_t i = 1; i < list->count; i++)
		if (compare(&list->items[i - 1], &list->items[i]) > 0)
			return false;
	return true;
}

void bndl__receipt_restore_order(bndl__receipt *receipt)
{
	receipt->is_unsorted = !is_sorted(&receipt->artifacts, compare_artifact_records) ||
			       !is_sorted(&receipt->outputs, compare_output_records);
	if (receipt->is_unsorted)
		bndl__receipt_sort(receipt);
	else
		sort_header(receipt);
}

static bool same_string(const void *left, const void *right)
{
	return bndl__equal(left, right);
}

static bool same_pair(const void *left, const void *right)
{
	const bndl__pair *a = left;
	const bndl__pair *b = right;

	return bndl__equal(a->name, b->name) && bndl__equal(a->value, b->value);
}

bool bndl__records_digest(const bndl__artifact_record *record)
{
	return record->artifact->kind < BNDL__MARKDOWN_KINDS || record->artifact->safety_critical ||
	       record->is_built_from;
}

static bool same_artifact_record(const void *left, const void *right)
{
	const bndl__artifact_record *a = left;
	const bndl__artifact_record *b = right;
	const bndl_artifact *x = a->artifact;
	const bndl_artifact *y = b->artifact;

	return a->providers == b->providers && a->yielded == b->yielded &&
	       a->withheld == b->withheld && !bndl__compare_artifacts(x, y) &&
	       bndl__equal(x->id, y->id) && x->safety_critical == y->safety_critical &&
	       bndl__equal(x->file->path, y->file->path) &&
	       (!(bndl__records_digest(a) || bndl__records_digest(b)) ||
		bndl__digest_equal(&x->file->digest, &y->file->digest));
}

bool bndl__output_record_equal(const bndl__output_record *a, const bndl__output_record *b)
{
	return a->providers == b->providers &&
	       (bndl__digest_equal(&a->version.digest, &b->version.digest) ||
		bndl__same_sections(a->sections, b->sections)) &&
	       a->executable == b->executable && a->adopted == b->adopted &&
	       strcmp(a->path, b->path) == 0 && !bndl__compare_entries(&a->entry, &b->entry) &&
	       bndl__equal(a->part, b->part) && bndl__equal(a->source, b->source) &&
	       bndl__equal(a->made, b->made) && a->imported == b->imported &&
	       (a->stands_for && b->stands_for ? bndl__digest_equal(a->stands_for, b->stands_for) :
						 a->stands_for == b->stands_for);
}

static bool same_output_record(const void *left, const void *right)
{
	return left == right || bndl__output_record_equal(left, right);
}

static bool same_items(const bndl__list *left, const bndl__list *right,
		       bool (*same)(const void *, const void *))
{
	if (left->count != right->count)
		return false;
	BNDL__EACH (const void, item, left)
		if (!same(item, right->items[item_index]))
			return false;
	return true;
}

/* The quickref describes a local bundle by its receipt, wherever the source may be. */
static bool same_description(const bndl__identity *a, const bndl__identity *b)
{
	return !bndl__origin_of(a)->is_listed ||
	       (bndl__equal(a->name, b->name) && bndl__equal(a->description, b->description) &&
		same_items(&a->keywords, &b->keywords, same_string));
}

static bool same_identity(const bndl__identity *a, const bndl__identity *b)
{
	bool same_manifest = a->manifest_digest && b->manifest_digest ?
				     bndl__digest_equal(a->manifest_digest, b->manifest_digest) :
				     a->manifest_digest == b->manifest_digest;

	return same_manifest && bndl__equal(a->id, b->id) && a->type == b->type &&
	       a->origin == b->origin && bndl__equal(a->version, b->version) &&
	       bndl__equal(a->recorded_path, b->recorded_path) && same_description(a, b) &&
	       same_items(&a->selection, &b->selection, same_string) &&
	       bndl__pins_equal(a->pins, b->pins);
}

bool bndl__receipt_equal(const bndl__receipt *left, const bndl__receipt *right)
{
	return same_identity(left->identity, right->identity) &&
	       left->providers == right->providers && left->removing == right->removing &&
	       left->is_from_aiwg == right->is_from_aiwg &&
	       same_items(&left->unlisted, &right->unlisted, same_string) &&
	       same_items(&left->overrides, &right->overrides, same_pair) &&
	       same_items(&left->artifacts, &right->artifacts, same_artifact_record) &&
	       same_items(&left->outputs, &right->outputs, same_output_record);
}
