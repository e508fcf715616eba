/* A cache entry has three parts: a `facts` struct, the description if it came from the body, and
 * the frontmatter's values from the root down. */
#include "source/artifact_cache.h"

#include "os/input.h"
#include "source/artifact.h"

#include <string.h>

/* Frontmatter that aliases or nesting make larger than this is read from its file each time. */
enum { LARGEST_CACHE_ENTRY = 16 * 1024, DEEPEST_VALUE = 8 };

typedef struct facts {
	uint32_t state;
	uint32_t has_bom;
	uint32_t body_offset;
	uint32_t body_length;
	uint32_t body_traits;
} facts;

/* Followed by the key and the text, if it has them, and by the children. */
typedef struct value {
	uint32_t line;
	uint16_t children;
	uint8_t type;
	uint8_t strings;
} value;

enum { HAS_KEY = 1, HAS_TEXT = 2 };

typedef struct reader {
	bndl__arena *arena;
	const char *at;
	size_t left;
	bool failed;
} reader;

bndl__cache_key bndl__source_key(const bndl__cache *cache, const bndl_bundle *bundle,
				 const bndl__file *file, unsigned kind)
{
	bndl__cache_key key = bndl__derive_key(bndl__file_key(&file->stat, cache->opened), kind);
	const char *name = bundle->plugin_name;

	for (size_t left = name ? strlen(name) : 0; left;) {
		unsigned word = 0;
		size_t size = left < sizeof(word) ? left : sizeof(word);

		left -= size;
		memcpy(&word, name + left, size);
		key = bndl__derive_key(key, word);
	}
	return key;
}

/* What a whole file gave also serves a load of its head. */
static const char *find_entry(const bndl__cache *cache, const bndl_bundle *bundle,
			      const bndl__file *file, size_t *length)
{
	const char *entry = bndl__cache_get(
		cache, bndl__source_key(cache, bundle, file, BNDL__CONTENT), length);

	if (entry || bundle->depth == BNDL__CONTENT)
		return entry;
	return bndl__cache_get(cache, bndl__source_key(cache, bundle, file, bundle->depth), length);
}

static void put_string(bndl__buffer *out, const char *string)
{
	if (string)
		bndl__put_bytes(out, string, strlen(string) + 1);
}

/* The recursion is bounded by DEEPEST_VALUE. */
static bool put_value(bndl__buffer *out, const bndl__yaml *yaml, unsigned depth)
{
	const value head = { yaml->line, (uint16_t)yaml->children.count, (uint8_t)yaml->type,
			     (yaml->key ? HAS_KEY : 0) | (yaml->text ? HAS_TEXT : 0) };

	bndl__put_bytes(out, &head, sizeof(head));
	put_string(out, yaml->key);
	put_string(out, yaml->text);
	BNDL__EACH (const bndl__yaml, child, &yaml->children)
		if (depth == DEEPEST_VALUE || !put_value(out, child, depth + 1))
			return false;
	return out->length <= LARGEST_CACHE_ENTRY;
}

void bndl__cache_artifact(bndl__arena *arena, bndl__cache *cache, const bndl_artifact *artifact,
			  const bndl__file *file)
{
	if (!cache->is_open || cache->is_read_only)
		return;

	const bndl__frontmatter *head = &artifact->frontmatter;
	const facts known = { head->state, head->has_bom, (uint32_t)head->body_offset,
			      (uint32_t)artifact->body_length, artifact->body_traits };
	bool is_from_body = artifact->description != artifact->name &&
			    !bndl__yaml_text(&head->root, "description");
	bndl__buffer cache_entry = bndl__buffer_new(arena);

	bndl__put_bytes(&cache_entry, &known, sizeof(known));
	put_string(&cache_entry, is_from_body ? artifact->description : "");
	if (put_value(&cache_entry, &head->root, 0) && !arena->failed)
		bndl__cache_put(
			cache,
			bndl__source_key(cache, artifact->bundle, file, artifact->bundle->depth),
			cache_entry.data, cache_entry.length, file->stat.size);
	bndl__buffer_free(&cache_entry);
}

static const char *take(reader *in, size_t size)
{
	in->failed |= size > in->left;
	if (in->failed)
		return NULL;
	in->left -= size;
	in->at += size;
	return in->at - size;
}

static void take_into(reader *in, void *out, size_t size)
{
	const char *bytes = take(in, size);

	if (bytes)
		memcpy(out, bytes, size);
}

/* It stays in the cache's memory. */
static const char *take_string(reader *in)
{
	return take(in, strnlen(in->at, in->left) + 1);
}

/* The recursion is bounded by DEEPEST_VALUE. */
static void take_value(reader *in, bndl__yaml *yaml, unsigned depth)
{
	value head = { 0 };

	take_into(in, &head, sizeof(head));
	*yaml = (bndl__yaml){ (bndl__yaml_type)head.type, head.line };
	yaml->key = head.strings & HAS_KEY ? take_string(in) : NULL;
	yaml->text = head.strings & HAS_TEXT ? take_string(in) : NULL;
	for (size_t i = 0; i < head.children && !in->failed; i++) {
		bndl__yaml *child = bndl__list_add_new(in->arena, &yaml->children, sizeof(*child));

		in->failed = !child || depth == DEEPEST_VALUE;
		if (!in->failed)
			take_value(in, child, depth + 1);
	}
}

bool bndl__load_cached_artifact(bndl_report *report, const bndl__cache *cache,
				bndl_artifact *artifact, bndl__file *file)
{
	reader in = { &report->arena };
	facts known = { 0 };
	bndl__yaml root;

	if (cache->capacity && bndl__input_stat(report, file->location, &file->stat) == 0)
		in.at = find_entry(cache, artifact->bundle, file, &in.left);
	if (!in.at)
		return false;
	take_into(&in, &known, sizeof(known));

	const char *paragraph = take_string(&in);

	take_value(&in, &root, 0);
	if (in.failed)
		return false;
	artifact->frontmatter = (bndl__frontmatter){ (bndl__frontmatter_state)known.state, root,
						     known.body_offset, known.has_bom };
	if (artifact->bundle->depth == BNDL__CONTENT) {
		artifact->body_length = known.body_length;
		artifact->body_traits = known.body_traits;
	}
	if (!bndl__read_artifact_keys(artifact))
		artifact->description = *paragraph ? paragraph : artifact->name;
	return true;
}
