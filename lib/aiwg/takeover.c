/* Receipts for the registry's entries that list their files' hashes, and for the quickref. */
#include "aiwg/takeover.h"

#include "aiwg/claim.h"
#include "aiwg/registry.h"
#include "base/path.h"
#include "base/str.h"
#include "os/folder.h"

#include <string.h>

#define SOURCE_HASHES "artifactHashes"

typedef struct entry_reader {
	bndl__receipt_builder builder;
	bndl_report *report;
	bndl__arena *arena;
	json_t *entry;
	const char *folder; /* the name of the bundle's, by which sidecars may know it */
} entry_reader;

static bool is_owner(const entry_reader *in, const bndl__sidecar_record *record)
{
	return !record->owners.count ||
	       bndl__list_has_string(&record->owners, in->builder.identity->id) ||
	       bndl__list_has_string(&record->owners, in->folder);
}

/* The artifact that a key such as "rules/short.md" names, if it is of that kind; else NULL. */
static const char *name_in_key(bndl__arena *arena, const char *key, bndl_kind kind)
{
	const char *rest = bndl__path_below(bndl__kind_plural(kind), key);
	const char *ending = bndl__source_ending(kind);

	if (!rest || !bndl__ends_with(rest, ending))
		return NULL;
	return bndl__copy_bytes(arena, rest, strlen(rest) - strlen(ending));
}

static void add_hashed(entry_reader *in, const bndl__sidecar_index *index,
		       bndl__aiwg_artifact found, const char *suffix)
{
	found.destination = bndl__concat(in->arena, found.name, suffix, "");
	found.record = bndl__map_get(&index->by_name, found.destination);
	if (!found.record || is_owner(in, found.record))
		bndl__claim_artifact(&in->builder, &found);
}

static void add_from_hashes(entry_reader *in, const bndl__aiwg_folder *location,
			    const bndl__sidecar_index *index, json_t *hashes, const json_t *sources)
{
	const char *key;
	json_t *value;

	json_object_foreach (hashes, key, value) {
		bndl__aiwg_artifact found = { location,
					      name_in_key(in->arena, key, location->kind) };

		if (!found.name || location->prefix)
			continue;
		found.hash = bndl__bare_hash(json_string_value(value));
		found.source_hash = bndl__bare_hash(bndl__json_peek_string(sources, key));
		if (location->suffix)
			add_hashed(in, index, found, location->suffix);
		found.is_expected = !location->is_secondary;
		add_hashed(in, index, found, location->kind == BNDL_KIND_SKILL ? "" : ".md");
	}
}

/* Adds the artifacts that the sidecars give to the bundle, whatever the registry lists. */
static void add_from_sidecars(entry_reader *in, const bndl__aiwg_folder *location,
			      const bndl__list *records)
{
	BNDL__EACH (const bndl__sidecar_record, record, records) {
		const bndl__aiwg_artifact found = {
			location, bndl__artifact_name_at(in->arena, location, record->name),
			record->name, .record = record
		};

		if (found.name)
			bndl__claim_artifact(&in->builder, &found);
	}
}

static bool check_keys(entry_reader *in, json_t *hashes)
{
	const bndl__json_path installed = { NULL, "installed", 0 };
	size_t mark = in->report->diagnostics.count;
	const char *key;
	json_t *value;

	json_object_foreach (hashes, key, value) {
		if (bndl__path_is_plain(key))
			continue;

		bndl_diagnostic *error = bndl__json_finding(
			in->builder.takeover->config,
			BNDL__MEMBER(&installed, in->builder.identity->id), BNDL_SEVERITY_ERROR,
			"untrusted-path", "%s is not a path inside a bundle", key);

		error->status = BNDL_REFUSED;
		error->hint = "delete that key from the entry's hashes";
	}
	return !bndl__failed_since(in->report, mark);
}

static void read_provider(entry_reader *in, const char *name, const bndl__provider *provider)
{
	const char *owners[] = { in->builder.identity->id, in->folder };
	json_t *sources = json_object_get(in->entry, SOURCE_HASHES);
	json_t *hashes =
		json_object_get(json_object_get(in->entry, BNDL__DEPLOYED_HASHES_KEY), name);

	/* A fork of AIWG keeps these hashes in a map for each provider. */
	if (json_is_object(json_object_get(sources, name)))
		sources = json_object_get(sources, name);
	hashes = json_is_object(hashes) ? hashes : sources;
	in->builder.provider = bndl__slots_add(&in->builder.takeover->state->slots, in->report,
					       provider->id, NULL);
	in->builder.receipt->providers |= in->builder.provider;
	if (!check_keys(in, hashes))
		return;
	for (const bndl__aiwg_folder *location = NULL;
	     (location = bndl__next_aiwg_folder(provider, location));) {
		const bndl__sidecar_index *index = bndl__index_sidecars(
			in->builder.takeover->workspace, &in->builder.takeover->indexes, location);

		if (!index)
			return;
		add_from_hashes(in, location, index, hashes, sources);
		for (size_t i = 0; i < BNDL__COUNT(owners); i++) {
			const bndl__list *records = bndl__map_get(&index->by_owner, owners[i]);

			if (records)
				add_from_sidecars(in, location, records);
		}
	}
}

static void read_identity(entry_reader *in)
{
	bndl__identity *identity = in->builder.identity;
	const char *source = bndl__json_get_string(in->arena, in->entry, "source");
	const char *path = bndl__json_get_string(in->arena, in->entry, "localPath");
	const char *hash = bndl__json_get_string(in->arena, in->entry, "manifestHash");
	bndl__list parts = bndl__split(in->arena, path ? path : "", "/");
	bndl__digest digest;

	/* Any other source is the URL of a git repository. */
	if (!bndl__origin_parse(&identity->origin, source) ||
	    identity->origin == BNDL_ORIGIN_GENERATED)
		identity->origin = source ? BNDL_ORIGIN_CACHE : BNDL_ORIGIN_UPSTREAM;
	bndl__type_parse(&identity->type, bndl__json_get_string(in->arena, in->entry, "localType"));
	identity->version = bndl__json_get_string(in->arena, in->entry, "version");
	identity->recorded_path = path && *path != '/' ? path : NULL;
	if (bndl__digest_parse(&digest, bndl__bare_hash(hash)))
		identity->manifest_digest = bndl__clone(in->arena, &digest, sizeof(digest));
	in->folder = parts.count ? parts.items[parts.count - 1] : identity->id;
}

static void read_entry(entry_reader *in)
{
	json_t *providers = json_object_get(in->entry, BNDL__COUNTS_KEY);
	bndl__receipt *receipt = in->builder.receipt;
	size_t mark = in->report->diagnostics.count;
	const char *name;
	json_t *value;

	read_identity(in);
	bndl__note_other_readers(&in->builder, providers);
	json_object_foreach (providers, name, value)
		if (bndl__provider_find(name) && !bndl__failed_since(in->report, mark))
			read_provider(in, name, bndl__provider_find(name));
	/* An entry in our own shape, whose files show no sign of AIWG, was left by remove
	 * --keep-registry. What is at its paths now is the user's, even with the same bytes. */
	if (!in->builder.has_evidence && json_object_get(in->entry, BNDL__DEPLOYED_HASHES_KEY))
		receipt->outputs = receipt->artifacts = receipt->unlisted = (bndl__list){ 0 };
}

bndl__receipt *bndl__take_over_entry(bndl__takeover *takeover, const bndl__json_span *entry)
{
	bndl_report *report = takeover->workspace->report;
	size_t mark = report->diagnostics.count;
	entry_reader in = { .report = report, .arena = &report->arena };
	const char *id = entry->key;

	if (!bndl__start_receipt(&in.builder, takeover, id))
		return NULL;
	in.entry = bndl__span_value(in.arena, entry);
	read_entry(&in);
	json_decref(in.entry);
	if (!in.builder.receipt->providers || bndl__failed_since(report, mark))
		return NULL;
	bndl__receipt_sort(in.builder.receipt);
	return in.builder.receipt;
}

static void add_quickrefs(bndl__receipt_builder *builder, const bndl__aiwg_folder *location)
{
	bndl__workspace *workspace = builder->takeover->workspace;
	bndl__arena *arena = &workspace->report->arena;
	bndl__list dirents = bndl__list_project_folder(workspace, location->folder);
	bndl__json_file flag;

	BNDL__EACH (const bndl__dirent, dirent, &dirents) {
		if (!bndl__ends_with(dirent->name, "-quickref"))
			continue;
		bndl__load_sidecar(workspace,
				   bndl__format(arena, "%s/%s/" BNDL__QUICKREF_FLAG,
						location->folder, dirent->name),
				   &flag);

		const char *hash = bndl__json_get_string(arena, flag.root, "contentHash");

		bndl__json_close(&flag);
		if (hash)
			bndl__claim_artifact(builder,
					     &(bndl__aiwg_artifact){ location, dirent->name,
								     dirent->name, hash });
	}
}

bndl__receipt *bndl__take_over_quickref(bndl__takeover *takeover, const char *id,
					bndl__provider_set providers)
{
	bndl__receipt_builder builder;

	if (!bndl__start_receipt(&builder, takeover, id))
		return NULL;
	builder.identity->origin = BNDL_ORIGIN_GENERATED;
	BNDL__EACH_PROVIDER (slot, &takeover->state->slots, providers) {
		const bndl__aiwg_folder *location = NULL;

		builder.provider = slot->bit;
		while ((location = bndl__next_aiwg_folder(slot->provider, location)) != NULL)
			if (location->kind == BNDL_KIND_SKILL && location->is_secondary)
				add_quickrefs(&builder, location);
	}
	BNDL__EACH (const bndl__artifact_record, artifact_record, &builder.receipt->artifacts)
		builder.receipt->providers |= artifact_record->providers;
	bndl__receipt_sort(builder.receipt);
	return builder.receipt->providers ? builder.receipt : NULL;
}
