/* Writing a receipt as an entry, and splicing that into the registry. An entry can hold thousands
 * of hashes, so the old and the wanted entry are compared as text, and no tree is built of either.
 */
#include "aiwg/registry.h"

#include "base/map.h"
#include "base/str.h"
#include "format/json/span.h"
#include "format/json/writer.h"
#include "os/sync.h"

#include <string.h>
#include <time.h>

enum { ENTRY_DEPTH = 2 };

typedef struct entry_writer {
	bndl__json_writer json;
	const bndl__provider_slots *slots;
	const bndl__receipt *receipt;
	bndl__arena *scratch;
	/* For each artifact record, the output records that are made from its main file. */
	const bndl__list *outputs;
} entry_writer;

static const char *time_now(bndl__arena *arena)
{
	int64_t now = bndl__now();
	struct tm utc = bndl__utc(now);

	return bndl__format(arena, "%04d-%02d-%02dT%02d:%02d:%02d.%03dZ", utc.tm_year + 1900,
			    utc.tm_mon + 1, utc.tm_mday, utc.tm_hour, utc.tm_min, utc.tm_sec,
			    (int)(now / 1000000 % 1000));
}

static bool is_hashed(const bndl__artifact_record *artifact_record)
{
	return artifact_record->artifact->kind < BNDL__MARKDOWN_KINDS;
}

static const bndl__list *find_outputs(entry_writer *self)
{
	const bndl__list *artifacts = &self->receipt->artifacts;
	bndl__list *lists = bndl__alloc_array(self->scratch, artifacts->count, sizeof(*lists));
	bndl__map by_source = { 0 };

	if (!lists)
		return NULL;
	bndl__map_reserve(self->scratch, &by_source, artifacts->count);
	BNDL__EACH (const bndl__artifact_record, artifact_record, artifacts)
		bndl__map_put(self->scratch, &by_source, artifact_record->artifact->file->path,
			      &lists[artifact_record_index]);
	BNDL__EACH (const bndl__output_record, output_record, &self->receipt->outputs) {
		bndl__list *list = output_record->source ?
					   bndl__map_get(&by_source, output_record->source) :
					   NULL;

		if (list)
			bndl__list_add(self->scratch, list, output_record);
	}
	return lists;
}

static void write_counts(entry_writer *self, const bndl__provider *provider, bndl__provider_set set)
{
	size_t totals[BNDL__KIND_COUNT] = { 0 };

	BNDL__EACH (const bndl__artifact_record, artifact_record, &self->receipt->artifacts)
		totals[artifact_record->artifact->kind] +=
			bndl__is_deployed(artifact_record, provider, set);
	for (bndl_kind kind = 0; (int)kind < BNDL__MARKDOWN_KINDS; kind++)
		bndl__json_number(&self->json, bndl__kind_plural(kind), totals[kind]);
}

/* An artifact with no file of its own keeps the hash of its source, as in AIWG. */
static void write_deployed_hashes(entry_writer *self, const bndl__provider *provider,
				  bndl__provider_set set)
{
	self->json.is_spaced = true;
	BNDL__EACH (const bndl__artifact_record, artifact_record, &self->receipt->artifacts) {
		const bndl__file *source = artifact_record->artifact->file;
		const bndl__digest *digest = &source->digest;

		if (!bndl__is_deployed(artifact_record, provider, set))
			continue;
		BNDL__EACH (const bndl__output_record, output_record,
			    &self->outputs[artifact_record_index]) {
			if (output_record->providers & set) {
				digest = &output_record->version.digest;
				break;
			}
		}
		bndl__json_digest(&self->json, source->path, digest);
	}
	self->json.is_spaced = false;
}

/* AIWG knows a custom provider by the one that it extends. */
static void write_by_provider(entry_writer *self, const char *key,
			      void (*write)(entry_writer *, const bndl__provider *,
					    bndl__provider_set))
{
	const bndl__provider *provider;

	bndl__json_open_object(&self->json, key);
	for (size_t i = 0; (provider = bndl__provider_at(i)) != NULL; i++) {
		bndl__provider_set set = 0;

		BNDL__EACH_PROVIDER (slot, self->slots,
				     self->receipt->providers | self->receipt->removing)
			set |= slot->provider == provider ? slot->bit : 0;
		if (!set)
			continue;
		bndl__json_open_object(&self->json, provider->id);
		write(self, provider, set);
		bndl__json_close_object(&self->json);
	}
	bndl__json_close_object(&self->json);
}

static void write_manifest(entry_writer *self, const bndl__identity *bundle)
{
	char hex[BNDL__HEX_SIZE];

	if (bundle->manifest_digest)
		bndl__json_string(&self->json, "manifestHash",
				  bndl__concat(self->scratch, "sha256:",
					       bndl__digest_hex(bundle->manifest_digest, hex), ""));
	if (bundle->origin != BNDL_ORIGIN_LOCAL)
		return;
	bndl__json_string(&self->json, "localPath", bundle->recorded_path);
	bndl__json_string(&self->json, "localType", bndl_type_name(bundle->type));
	bndl__json_string(&self->json, "manifestVersion", "1");
}

static void write_hashes(entry_writer *self)
{
	bndl__json_open_object(&self->json, "artifactHashes");
	self->json.is_spaced = true;
	BNDL__EACH (const bndl__artifact_record, artifact_record, &self->receipt->artifacts)
		if (is_hashed(artifact_record))
			bndl__json_digest(&self->json, artifact_record->artifact->file->path,
					  &artifact_record->artifact->file->digest);
	self->json.is_spaced = false;
	bndl__json_close_object(&self->json);
	write_by_provider(self, BNDL__DEPLOYED_HASHES_KEY, write_deployed_hashes);
}

/* Puts the entry for a receipt. old_time, which may be NULL, stays while the version does. */
static void put_entry(bndl__buffer *out, const bndl__provider_slots *slots,
		      const bndl__receipt *receipt, const char *old_version, const char *old_time,
		      bool with_hashes)
{
	const bndl__identity *bundle = receipt->identity;
	const char *version = bundle->version && *bundle->version ? bundle->version : "unknown";
	entry_writer self = { { .out = out }, slots, receipt, out->arena };
	bndl__json_writer *json = &self.json;

	self.outputs = find_outputs(&self);
	if (!self.outputs)
		return;
	bndl__json_open_object(json, NULL);
	/* As deep as it stands in a file that we wrote, so that the two compare equal at once. */
	json->depth += ENTRY_DEPTH;
	bndl__json_string(json, "version", version);
	bndl__json_string(json, "source", bndl_origin_name(bundle->origin));
	bndl__json_string(json, "installedAt",
			  old_time && bndl__equal(version, old_version) ? old_time :
									  time_now(out->arena));
	write_by_provider(&self, BNDL__COUNTS_KEY, write_counts);
	write_manifest(&self, bundle);
	if (with_hashes)
		write_hashes(&self);
	bndl__json_close_object(json);
}

/* The nested objects of an entry. All but a leaf are merged member by member, because they may hold
 * members of AIWG's. */
typedef enum level { ENTRY, PROVIDERS, COUNTS, LEAF } level;

enum { STRIDE = 64 };

typedef struct merger {
	bndl__registry *registry;
	bndl__arena *arena;
	bndl__arena scratch; /* for the wanted entry */
} merger;

/* The members that are ours to take away again. */
static const char *const derived_keys[] = { "manifestHash",
					    "localPath",
					    "localType",
					    "manifestVersion",
					    "artifactHashes",
					    BNDL__DEPLOYED_HASHES_KEY,
					    NULL };

static bndl__json_span *member_of(bndl__arena *arena, bndl__json_span *object, const char *key)
{
	return object ? bndl__span_member(arena, object, key) : NULL;
}

bndl__json_span *bndl__registry_entries(bndl__json_file *config)
{
	bndl__json_span *entries =
		config->root ?
			member_of(&config->report->arena, bndl__json_outline(config), "installed") :
			NULL;

	return entries && bndl__span_opener(entries) == '{' ? entries : NULL;
}

/* NULL if memory has run out. */
static char *own_text(bndl__registry *registry)
{
	const bndl__json_file *config = registry->config;
	const char *text = config->root ? config->text.data : BNDL__NEW_CONFIG;

	if (!registry->text)
		registry->text = bndl__clone(&registry->report->arena, text, strlen(text) + 1);
	return registry->text;
}

bndl__document *bndl__registry_document(bndl__registry *registry)
{
	if (!registry->document && !registry->failed && own_text(registry))
		registry->document = bndl__document_open(registry->report, BNDL__REGISTRY_FILE,
							 BNDL__JSON_MEMBER, registry->text,
							 strlen(registry->text));
	registry->failed = !registry->document;
	return registry->document;
}

/* The value's text, moved left to where a top-level value stands. */
static const char *text_of(bndl__arena *arena, const bndl__json_span *value)
{
	bndl__buffer text = bndl__buffer_new(arena);
	const char *end = value->text + value->end;
	size_t indent = 0;

	while (value->text[value->end - 2 - indent] == ' ')
		indent++; /* that of the closing bracket's line, if there are several */
	for (const char *line = value->text + value->start; line < end;) {
		const char *newline = memchr(line, '\n', (size_t)(end - line));
		const char *next = newline ? newline + 1 : end;

		bndl__put_bytes(&text, line, (size_t)(next - line));
		line = !newline ? end : *next == '\n' ? next : next + indent;
	}
	return bndl__buffer_keep(&text);
}

/* Sets the member to value, or removes it if that is NULL. */
static void edit(merger *self, const char *container, const char *name,
		 const bndl__json_span *value)
{
	const bndl__entry_key key = { BNDL__JSON_MEMBER, container, bndl__copy(self->arena, name) };
	bndl__document *document = bndl__registry_document(self->registry);

	if (document && value)
		bndl__document_set(document, &key, text_of(&self->registry->values, value));
	else if (document)
		bndl__document_remove(document, &key);
}

static bool is_quoted_hash(const char *text)
{
	return *text == '"' && strspn(text + 1, "0123456789abcdef") == BNDL__HEX_SIZE - 1 &&
	       text[BNDL__HEX_SIZE] == '"';
}

static size_t common_prefix(const char *one, const char *other, size_t most)
{
	size_t length = 0;

	while (most - length > STRIDE && memcmp(one + length, other + length, STRIDE) == 0)
		length += STRIDE;
	while (length < most && one[length] == other[length])
		length++;
	return length;
}

/* The opening quote of the string that `at` lies in, or NULL. No string spans lines, so only the
 * line of `at` is read. */
static const char *enclosing_quote(const char *start, const char *at)
{
	const char *line = at;
	const char *quote = NULL;

	while (line > start && line[-1] != '\n')
		line--;
	for (; line < at; line += 1 + (*line == '\\'))
		if (*line == '"')
			quote = quote ? NULL : line;
	return quote;
}

/* Steps over white space, and returns how many lines end in it. */
static size_t skip_space(const char **at)
{
	size_t lines = 0;

	for (; bndl__is_space(**at); ++*at)
		lines += **at == '\n';
	return lines;
}

/* Copies wanted's hashes over those of old, which moves no byte and so needs no splice. An edit to
 * a source changes nothing else. False if the two differ in more than hashes and white space, or
 * if a hash changes and the blank lines between the hashes are missing. */
static bool overwrite_hashes(bndl__registry *registry, const bndl__json_span *old,
			     const bndl__json_span *wanted)
{
	const char *start = wanted->text + wanted->start;
	const char *end = wanted->text + wanted->end;
	const char *to = old->text + old->start;
	const char *to_end = old->text + old->end;
	bool is_dense = false;
	bool has_changed = false;

	for (const char *from = start;;) {
		size_t same = common_prefix(
			from, to, (size_t)(end - from < to_end - to ? end - from : to_end - to));

		from += same;
		to += same;
		if (from == end || to == to_end)
			return from == end && to == to_end && !(is_dense && has_changed);

		const char *quote = enclosing_quote(start, from);

		if (!quote && (bndl__is_space(*from) || bndl__is_space(*to))) {
			bool is_blank_line = *from == '\n' && (from[1] == '\n' || from[-1] == '\n');

			is_dense |= skip_space(&from) > skip_space(&to) && is_blank_line;
			continue;
		}
		if (!quote || !is_quoted_hash(quote) || !is_quoted_hash(to - (from - quote)) ||
		    !own_text(registry))
			return false;

		size_t rest = (size_t)(quote + BNDL__HEX_SIZE - from);

		memcpy(registry->text + (to - old->text), from, rest);
		has_changed = true;
		from += rest;
		to += rest;
	}
}

static bool holds_providers(const char *name)
{
	return strcmp(name, BNDL__COUNTS_KEY) == 0 || strcmp(name, BNDL__DEPLOYED_HASHES_KEY) == 0;
}

static bool has_foreign_provider(merger *self, bndl__json_span *providers)
{
	if (providers && bndl__span_opener(providers) == '{')
		BNDL__EACH (const bndl__json_span, member,
			    bndl__span_children(self->arena, providers))
			if (!bndl__provider_find(member->key))
				return true;
	return false;
}

static bool is_ours(merger *self, level depth, bndl__json_span *member)
{
	if (depth == PROVIDERS)
		return bndl__provider_find(member->key) != NULL;
	return depth == ENTRY && bndl__index_of(derived_keys, member->key) >= 0 &&
	       !(holds_providers(member->key) && has_foreign_provider(self, member));
}

static level level_below(level depth, const char *container, const char *name)
{
	if (depth == PROVIDERS)
		return bndl__ends_with(container, "/" BNDL__COUNTS_KEY) ? COUNTS : LEAF;
	return depth == ENTRY && holds_providers(name) ? PROVIDERS : LEAF;
}

static void remove_stale_members(merger *self, const char *inside, bndl__json_span *old,
				 bndl__json_span *wanted, level depth)
{
	BNDL__EACH (bndl__json_span, member, bndl__span_children(self->arena, old))
		if (!member_of(&self->scratch, wanted, member->key) && is_ours(self, depth, member))
			edit(self, inside, member->key, NULL);
}

/* A map of hashes whose keys differ is replaced whole, which keeps their order alike in every
 * clone. */
static void merge(merger *self, const char *container, const char *name, bndl__json_span *old,
		  bndl__json_span *wanted, level depth)
{
	if (old && overwrite_hashes(self->registry, old, wanted))
		return;
	if (depth == LEAF || !old || bndl__span_opener(old) != '{') {
		edit(self, container, name, wanted);
		return;
	}

	const char *inside = bndl__pointer_to(self->arena, container, name);

	BNDL__EACH (bndl__json_span, member, bndl__span_children(&self->scratch, wanted))
		merge(self, inside, member->key, member_of(self->arena, old, member->key), member,
		      level_below(depth, inside, member->key));
	remove_stale_members(self, inside, old, wanted, depth);
}

/* What AIWG deployed for a provider that we cannot deploy for stays in the entry. */
static void remove_entry(merger *self, const char *id, bndl__json_span *old)
{
	const char *inside = bndl__pointer_to(self->arena, "/installed", id);

	if (!has_foreign_provider(self, member_of(self->arena, old, BNDL__COUNTS_KEY))) {
		edit(self, "/installed", id, NULL);
		return;
	}
	BNDL__EACH (bndl__json_span, member, bndl__span_children(self->arena, old))
		if (holds_providers(member->key) && bndl__span_opener(member) == '{')
			remove_stale_members(self,
					     bndl__pointer_to(self->arena, inside, member->key),
					     member, NULL, PROVIDERS);
}

static const char *string_of(merger *self, bndl__json_span *object, const char *key)
{
	const bndl__json_slice slice = bndl__slice_of_span(member_of(self->arena, object, key));

	return bndl__slice_string(&self->scratch, &slice);
}

/* The wanted entry as it is written, less the start that the old one has too. */
typedef struct comparison {
	bndl__buffer rest; /* first, so that drop_if_same() finds the others */
	const char *old;
	size_t old_length;
	size_t same;
} comparison;

static void drop_if_same(bndl__buffer *rest)
{
	comparison *self = (comparison *)rest;

	if (rest->length > self->old_length - self->same ||
	    memcmp(rest->data, self->old + self->same, rest->length) != 0) {
		rest->drain = NULL;
		return;
	}
	self->same += rest->length;
	bndl__buffer_resize(rest, 0);
}

/* False if the two are the same. Otherwise the buffer gets back the start that it dropped. */
static bool differs(comparison *self)
{
	bndl__buffer *rest = &self->rest;

	if (rest->drain)
		drop_if_same(rest);
	rest->drain = NULL;
	if ((!rest->length && self->same == self->old_length) ||
	    !bndl__buffer_reserve(rest, self->same))
		return false;
	memmove(rest->data + self->same, rest->data, rest->length);
	memcpy(rest->data, self->old, self->same);
	bndl__buffer_resize(rest, self->same + rest->length);
	return true;
}

static void set_entry(merger *self, const char *id, bndl__json_span *old,
		      const bndl__receipt *receipt, bool with_hashes)
{
	comparison entry = { bndl__buffer_new(&self->scratch), old ? old->text + old->start : "",
			     old ? old->end - old->start : 0 };

	entry.rest.drain = drop_if_same;
	put_entry(&entry.rest, self->registry->slots, receipt, string_of(self, old, "version"),
		  string_of(self, old, "installedAt"), with_hashes);
	if (differs(&entry) && !self->scratch.failed)
		merge(self, "/installed", id, old,
		      &(bndl__json_span){ entry.rest.data, .end = entry.rest.length }, ENTRY);
	bndl__buffer_free(&entry.rest);
}

void bndl__registry_update(bndl__registry *registry, const char *id, const bndl__receipt *receipt)
{
	merger self = { registry, &registry->report->arena };
	bndl__json_span *old = member_of(self.arena, bndl__registry_entries(registry->config), id);

	if (receipt)
		set_entry(&self, id, old, receipt, true);
	else if (old)
		remove_entry(&self, id, old);
	bndl__scratch_free(&self.scratch, self.arena);
}

void bndl__registry_add_install(bndl__registry *registry, const char *key,
				const bndl__receipt *receipt)
{
	merger self = { registry, &registry->report->arena };

	set_entry(&self, key, NULL, receipt, false);
	bndl__scratch_free(&self.scratch, self.arena);
}

void bndl__registry_drop_providers(bndl__registry *registry, const char *key,
				   bndl__provider_set set)
{
	merger self = { registry, &registry->report->arena };
	bndl__json_span *counts = member_of(
		self.arena, member_of(self.arena, bndl__registry_entries(registry->config), key),
		BNDL__COUNTS_KEY);
	const char *inside = bndl__pointer_to(
		self.arena, bndl__pointer_to(self.arena, "/installed", key), BNDL__COUNTS_KEY);

	BNDL__EACH_PROVIDER (slot, registry->slots, counts ? set : 0)
		BNDL__EACH (const bndl__json_span, member, bndl__span_children(self.arena, counts))
			if (member->key && slot->provider &&
			    bndl__provider_find(member->key) == slot->provider)
				edit(&self, inside, member->key, NULL);
}

const char *bndl__registry_text(bndl__registry *registry)
{
	bndl__arena *arena = &registry->report->arena;
	bndl__buffer text = bndl__buffer_new(arena);

	if (!registry->document)
		return registry->failed ? NULL : registry->text;
	arena->failed |= registry->values.failed;

	bool is_rendered = bndl__document_render(registry->document, &text) == BNDL__RENDERED_TEXT;

	bndl__arena_free(&registry->values);
	if (is_rendered)
		return bndl__buffer_keep(&text);
	bndl__buffer_free(&text);
	return NULL;
}
