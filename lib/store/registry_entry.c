/* A receipt as an entry of AIWG's registry. */
#include "base/map.h"
#include "base/str.h"
#include "os/sync.h"
#include "store/registry.h"
#include "text/json_writer.h"

#include <time.h>

enum { ENTRY_DEPTH = 2 };

typedef struct entry {
	bndl__json_writer json;
	const bndl__roster *roster;
	const bndl__receipt *receipt;
	bndl__arena *scratch;
	const bndl__list *outputs; /* for each placement, the holdings made from its main file */
} entry;

static const char *time_now(bndl__arena *arena)
{
	int64_t now = bndl__now();
	struct tm utc = bndl__utc(now);

	return bndl__format(arena, "%04d-%02d-%02dT%02d:%02d:%02d.%03dZ", utc.tm_year + 1900,
			    utc.tm_mon + 1, utc.tm_mday, utc.tm_hour, utc.tm_min, utc.tm_sec,
			    (int)(now / 1000000 % 1000));
}

static bool is_hashed(const bndl__placement *placement)
{
	return placement->artifact->kind < BNDL__MARKDOWN_KINDS;
}

static const bndl__list *find_outputs(entry *work)
{
	const bndl__list *placements = &work->receipt->placements;
	bndl__list *lists = bndl__alloc_array(work->scratch, placements->count, sizeof(*lists));
	bndl__map by_source = { 0 };

	if (!lists)
		return NULL;
	bndl__map_reserve(work->scratch, &by_source, placements->count);
	BNDL__EACH (const bndl__placement, placement, placements)
		bndl__map_put(work->scratch, &by_source, placement->artifact->file->path,
			      &lists[placement_index]);
	BNDL__EACH (const bndl__holding, holding, &work->receipt->holdings) {
		bndl__list *list =
			holding->source ? bndl__map_get(&by_source, holding->source) : NULL;

		if (list)
			bndl__list_add(work->scratch, list, holding);
	}
	return lists;
}

static void write_counts(entry *work, const bndl__provider *writer, bndl__provider_set set)
{
	size_t totals[BNDL__KIND_COUNT] = { 0 };

	BNDL__EACH (const bndl__placement, placement, &work->receipt->placements)
		totals[placement->artifact->kind] += bndl__is_deployed(placement, writer, set);
	for (bndl_kind kind = 0; (int)kind < BNDL__MARKDOWN_KINDS; kind++)
		bndl__json_number(&work->json, bndl__kind_plural(kind), totals[kind]);
}

/* An artifact with no file of its own keeps the hash of its source, as in AIWG. */
static void write_deployed_hashes(entry *work, const bndl__provider *writer, bndl__provider_set set)
{
	BNDL__EACH (const bndl__placement, placement, &work->receipt->placements) {
		const bndl__file *source = placement->artifact->file;
		const bndl__digest *digest = &source->digest;

		if (!bndl__is_deployed(placement, writer, set))
			continue;
		BNDL__EACH (const bndl__holding, holding, &work->outputs[placement_index]) {
			if (holding->providers & set) {
				digest = &holding->version.digest;
				break;
			}
		}
		bndl__json_digest(&work->json, source->path, digest);
	}
}

/* AIWG knows a custom provider by the one that it extends. */
static void write_by_provider(entry *work, const char *key,
			      void (*write)(entry *, const bndl__provider *, bndl__provider_set))
{
	const bndl__provider *writer;

	bndl__json_open_object(&work->json, key);
	for (size_t i = 0; (writer = bndl__provider_at(i)) != NULL; i++) {
		bndl__provider_set set = 0;

		BNDL__EACH_SEAT (seat, work->roster,
				 work->receipt->providers | work->receipt->removing)
			set |= seat->writer == writer ? seat->bit : 0;
		if (!set)
			continue;
		bndl__json_open_object(&work->json, writer->id);
		write(work, writer, set);
		bndl__json_close_object(&work->json);
	}
	bndl__json_close_object(&work->json);
}

static void write_manifest(entry *work, const bndl_bundle *bundle)
{
	char hex[BNDL__HEX_SIZE];

	if (bundle->manifest_digest)
		bndl__json_string(&work->json, "manifestHash",
				  bndl__concat(work->scratch, "sha256:",
					       bndl__digest_hex(bundle->manifest_digest, hex), ""));
	if (bundle->origin != BNDL_ORIGIN_LOCAL)
		return;
	bndl__json_string(&work->json, "localPath", bundle->recorded_path);
	bndl__json_string(&work->json, "localType", bndl_type_name(bundle->type));
	bndl__json_string(&work->json, "manifestVersion", "1");
}

void bndl__put_registry_entry(bndl__buffer *out, const bndl__roster *roster,
			      const bndl__receipt *receipt, const char *old_version,
			      const char *old_time)
{
	const bndl_bundle *bundle = receipt->bundle;
	const char *version = bundle->version && *bundle->version ? bundle->version : "unknown";
	entry work = { { .out = out }, roster, receipt, out->arena };
	bndl__json_writer *json = &work.json;

	work.outputs = find_outputs(&work);
	if (!work.outputs)
		return;
	bndl__json_open_object(json, NULL);
	/* As deep as it stands in a file that we wrote, so that the two compare equal at once. */
	json->depth += ENTRY_DEPTH;
	bndl__json_string(json, "version", version);
	bndl__json_string(json, "source", bndl_origin_name(bundle->origin));
	bndl__json_string(json, "installedAt",
			  old_time && bndl__equal(version, old_version) ? old_time :
									  time_now(out->arena));
	write_by_provider(&work, BNDL__COUNTS_KEY, write_counts);
	write_manifest(&work, bundle);
	bndl__json_open_object(json, "artifactHashes");
	BNDL__EACH (const bndl__placement, placement, &receipt->placements)
		if (is_hashed(placement))
			bndl__json_digest(json, placement->artifact->file->path,
					  &placement->artifact->file->digest);
	bndl__json_close_object(json);
	write_by_provider(&work, BNDL__DEPLOYED_HASHES_KEY, write_deployed_hashes);
	bndl__json_close_object(json);
}
