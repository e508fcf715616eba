#include "store/registry.h"

#include "base/str.h"
#include "os/sync.h"

#include <string.h>
#include <time.h>

#define COUNTS "deployedTo"
#define DEPLOYED_HASHES "deployedArtifactHashes"

/* The members that are ours to take away again. */
static const char *const derived_keys[] = {
	"manifestHash",   "localPath",     "localType", "manifestVersion",
	"artifactHashes", DEPLOYED_HASHES, NULL
};

/* Takes over value, which is NULL if Jansson ran out of memory. Returns it, borrowed. */
static json_t *put(bndl__registry *registry, json_t *object, const char *key, json_t *value)
{
	if (json_object_set_new_nocheck(object, key, value) == 0)
		return value;
	registry->report->arena.failed = true;
	return NULL;
}

static json_t *hex_of(const bndl__digest *digest)
{
	char hex[BNDL__HEX_SIZE];

	return json_string_nocheck(bndl__digest_hex(digest, hex));
}

static json_t *time_now(bndl__arena *arena)
{
	int64_t now = bndl__now() / 1000000;
	time_t seconds = (time_t)(now / 1000);
	struct tm utc = { 0 };

	(void)gmtime_r(&seconds, &utc);
	return json_string(bndl__format(arena, "%04d-%02d-%02dT%02d:%02d:%02d.%03dZ",
					utc.tm_year + 1900, utc.tm_mon + 1, utc.tm_mday,
					utc.tm_hour, utc.tm_min, utc.tm_sec, (int)(now % 1000)));
}

/* AIWG knows a custom provider by the one that it extends. */
static bndl__provider_set written_by(const bndl__registry *registry, const bndl__receipt *receipt,
				     const bndl__provider *writer)
{
	bndl__provider_set set = 0;

	BNDL__EACH_SEAT (seat, registry->roster, receipt->providers | receipt->removing)
		set |= seat->writer == writer ? seat->bit : 0;
	return set;
}

static void put_counts(bndl__registry *registry, json_t *counts, const bndl__receipt *receipt,
		       const bndl__provider *writer, bndl__provider_set set)
{
	json_int_t totals[BNDL__MARKDOWN_KINDS] = { 0 };

	BNDL__EACH (const bndl__placement, placement, &receipt->placements)
		if (bndl__is_deployed(placement, writer, set))
			totals[placement->artifact->kind]++;
	for (bndl_kind kind = 0; (int)kind < BNDL__MARKDOWN_KINDS; kind++)
		put(registry, counts, bndl__kind_plural(kind), json_integer(totals[kind]));
}

/* An artifact with no file of its own keeps the hash of its source, as in AIWG. */
static void put_deployed_hashes(bndl__registry *registry, json_t *hashes, json_t *sources,
				const bndl__receipt *receipt, const bndl__provider *writer,
				bndl__provider_set set)
{
	const char *last_source = NULL;

	BNDL__EACH (const bndl__placement, placement, &receipt->placements) {
		const char *key = placement->artifact->file->path;

		if (bndl__is_deployed(placement, writer, set))
			put(registry, hashes, key, json_incref(json_object_get(sources, key)));
	}
	BNDL__EACH (const bndl__holding, holding, &receipt->holdings) {
		char hex[BNDL__HEX_SIZE];

		if (!(holding->providers & set) || !holding->source ||
		    bndl__equal(holding->source, last_source))
			continue;

		const char *known = json_string_value(json_object_get(hashes, holding->source));

		last_source = holding->source;
		if (known && strcmp(known, bndl__digest_hex(&holding->version.digest, hex)) != 0)
			put(registry, hashes, holding->source, hex_of(&holding->version.digest));
	}
}

static void put_identity(bndl__registry *registry, json_t *entry, const bndl_bundle *bundle,
			 const json_t *old)
{
	bndl__arena *arena = &registry->report->arena;
	json_t *version = json_string_nocheck(
		bundle->version && *bundle->version ? bundle->version : "unknown");
	json_t *since = json_object_get(old, "installedAt");
	bool is_same =
		json_is_string(since) && json_equal(version, json_object_get(old, "version"));

	put(registry, entry, "version", version);
	put(registry, entry, "source", json_string(bndl_origin_name(bundle->origin)));
	put(registry, entry, "installedAt", is_same ? json_incref(since) : time_now(arena));
	put(registry, entry, COUNTS, json_object());
	if (bundle->manifest_digest) {
		char hex[BNDL__HEX_SIZE];

		put(registry, entry, "manifestHash",
		    json_string(bndl__concat(
			    arena, "sha256:", bndl__digest_hex(bundle->manifest_digest, hex), "")));
	}
	if (bundle->origin != BNDL_ORIGIN_LOCAL)
		return;
	if (bundle->recorded_path)
		put(registry, entry, "localPath", json_string_nocheck(bundle->recorded_path));
	put(registry, entry, "localType", json_string(bndl_bundle_type_name(bundle->type)));
	put(registry, entry, "manifestVersion", json_string("1"));
}

static void fill_entry(bndl__registry *registry, json_t *entry, const bndl__receipt *receipt,
		       const json_t *old)
{
	const bndl__provider *writer;

	put_identity(registry, entry, receipt->bundle, old);

	json_t *sources = put(registry, entry, "artifactHashes", json_object());
	json_t *deployed = put(registry, entry, DEPLOYED_HASHES, json_object());

	BNDL__EACH (const bndl__placement, placement, &receipt->placements)
		if (placement->artifact->kind < BNDL__MARKDOWN_KINDS)
			put(registry, sources, placement->artifact->file->path,
			    hex_of(&placement->artifact->file->digest));
	for (size_t i = 0; (writer = bndl__provider_at(i)) != NULL; i++) {
		bndl__provider_set set = written_by(registry, receipt, writer);

		if (!set)
			continue;
		put_counts(registry,
			   put(registry, json_object_get(entry, COUNTS), writer->id, json_object()),
			   receipt, writer, set);
		put_deployed_hashes(registry, put(registry, deployed, writer->id, json_object()),
				    sources, receipt, writer, set);
	}
}

static int collect(const char *bytes, size_t size, void *buffer)
{
	bndl__put_bytes(buffer, bytes, size);
	return 0;
}

bndl__document *bndl__registry_document(bndl__registry *registry)
{
	const bndl__json_file *config = registry->config;

	if (!registry->document && !registry->failed)
		registry->document = bndl__document_open(
			registry->report, BNDL__REGISTRY_FILE, BNDL__JSON_MEMBER,
			config->root ? config->text.data : BNDL__NEW_CONFIG,
			config->root ? config->text.length : strlen(BNDL__NEW_CONFIG));
	registry->failed = !registry->document;
	return registry->document;
}

/* Sets the member to value, or removes it if that is NULL. */
static void edit(bndl__registry *registry, const char *container, const char *name,
		 const json_t *value)
{
	bndl__arena *arena = &registry->report->arena;
	const bndl__entry_key key = { BNDL__JSON_MEMBER, container, bndl__copy(arena, name) };
	bndl__buffer text = bndl__buffer_new(arena);

	if (!bndl__registry_document(registry))
		return;
	if (!value) {
		bndl__document_remove(registry->document, &key);
		return;
	}
	arena->failed |=
		json_dump_callback(value, collect, &text, JSON_INDENT(2) | JSON_ENCODE_ANY) != 0;
	bndl__document_set(registry->document, &key, bndl__buffer_keep(&text));
}

static const char *pointer_to(bndl__arena *arena, const char *container, const char *name)
{
	bndl__buffer pointer = bndl__buffer_new(arena);

	bndl__put_format(&pointer, "%s/", container);
	for (; *name; name++) {
		if (*name == '~' || *name == '/')
			bndl__put(&pointer, *name == '~' ? "~0" : "~1");
		else
			bndl__put_char(&pointer, *name);
	}
	return bndl__buffer_keep(&pointer);
}

static bool holds_providers(const char *name)
{
	return strcmp(name, COUNTS) == 0 || strcmp(name, DEPLOYED_HASHES) == 0;
}

static bool has_foreign_provider(json_t *providers)
{
	const char *name;
	json_t *value;

	json_object_foreach (providers, name, value)
		if (!bndl__provider_find(name))
			return true;
	return false;
}

/* The objects of a registry entry, by what may be in them that is not ours. */
typedef enum level { ENTRY, PROVIDERS, COUNTS_OF_ONE, LEAF } level;

static bool is_ours(level depth, const char *name, json_t *value)
{
	if (depth == PROVIDERS)
		return bndl__provider_find(name) != NULL;
	return depth == ENTRY && bndl__index_of(derived_keys, name) >= 0 &&
	       !(holds_providers(name) && has_foreign_provider(value));
}

static level level_below(level depth, const char *container, const char *name)
{
	if (depth == ENTRY)
		return holds_providers(name) ? PROVIDERS : LEAF;
	return depth == PROVIDERS && bndl__ends_with(container, "/" COUNTS) ? COUNTS_OF_ONE : LEAF;
}

static void merge(bndl__registry *registry, const char *container, const char *name, json_t *old,
		  json_t *wanted, level depth)
{
	const char *key;
	json_t *value;

	if (json_equal(old, wanted))
		return;
	if (depth == LEAF || !json_is_object(old)) {
		edit(registry, container, name, wanted);
		return;
	}

	const char *inside = pointer_to(&registry->report->arena, container, name);

	json_object_foreach (wanted, key, value)
		merge(registry, inside, key, json_object_get(old, key), value,
		      level_below(depth, inside, key));
	json_object_foreach (old, key, value)
		if (!json_object_get(wanted, key) && is_ours(depth, key, value))
			edit(registry, inside, key, NULL);
}

/* What AIWG deployed for a provider that we have no writer for stays on its record. */
static void withdraw(bndl__registry *registry, const char *id, json_t *old, json_t *nothing)
{
	const char *inside = pointer_to(&registry->report->arena, "/installed", id);
	const char *key;
	json_t *value;

	if (!has_foreign_provider(json_object_get(old, COUNTS))) {
		edit(registry, "/installed", id, NULL);
		return;
	}
	json_object_foreach (old, key, value)
		if (holds_providers(key) && json_is_object(value))
			merge(registry, inside, key, value, nothing, PROVIDERS);
}

void bndl__registry_update(bndl__registry *registry, const char *id, const bndl__receipt *receipt)
{
	json_t *old = json_object_get(json_object_get(registry->config->root, "installed"), id);
	json_t *entry = json_object();

	registry->report->arena.failed |= !entry;
	if (entry && receipt)
		fill_entry(registry, entry, receipt, old);
	if (!registry->report->arena.failed && receipt)
		merge(registry, "/installed", id, old, entry, ENTRY);
	else if (!registry->report->arena.failed && old)
		withdraw(registry, id, old, entry);
	json_decref(entry);
}

const char *bndl__registry_text(bndl__registry *registry)
{
	bndl__buffer text = bndl__buffer_new(&registry->report->arena);

	if (registry->document &&
	    bndl__document_render(registry->document, &text) == BNDL__RENDERED_TEXT)
		return bndl__buffer_keep(&text);
	bndl__buffer_free(&text);
	return NULL;
}
