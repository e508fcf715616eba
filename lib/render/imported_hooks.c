#include "render/imported_hooks.h"

#include "base/path.h"
#include "base/str.h"
#include "format/json/span.h"
#include "format/splice/json_entry.h"
#include "render/hook_entries.h"
#include "render/hooks.h"

#include <string.h>

typedef struct import_index {
	bndl__arena *arena;
	const bndl__provider_slots *slots;
	const bndl__list *wanted;
	size_t most_hooks;
	bndl__map records;  /* by key_of() */
	bndl__map firsts;   /* the same records, by first_key_of() */
	bndl__list readers; /* the clients in which Claude Code's entries are to stand down */
} import_index;

/* A run of wanted hooks, and the record of the entry that it makes. */
typedef struct imported_group {
	const bndl__output_record *record;
	bndl__list hooks; /* of bndl_artifact */
} imported_group;

static const char *group_text(bndl__arena *arena, const bndl__hook_dialect *dialect,
			      const bndl__list *hooks, const bndl__list *readers)
{
	bndl__buffer text = bndl__buffer_new(arena);
	bndl__json_writer json = { .out = &text };
	bndl__list handlers = { 0 };

	BNDL__EACH (const bndl_artifact, artifact, hooks) {
		bndl__hook handler = *artifact->hook;

		if (dialect != BNDL__CLAUDE_HOOKS) {
			bndl__list_add(arena, &handlers, artifact->hook);
			continue;
		}
		bndl__stand_down(arena, &handler, readers);
		if (!artifact_index)
			bndl__open_hook_group(&json, &handler);
		bndl__write_hook(&json, &handler, handler.command);
		if (artifact_index + 1 == hooks->count)
			bndl__close_hook_group(&json);
	}
	bndl__write_plain_entry(&json, dialect, &handlers);
	return bndl__buffer_keep(&text);
}

static bndl__digest digest_of(bndl__arena *arena, const bndl__hook_dialect *dialect,
			      const bndl__list *hooks, const bndl__list *readers)
{
	bndl__arena scratch = { 0 };
	bndl__digest digest = bndl__entry_digest(&scratch, BNDL__JSON_ITEM,
						 group_text(&scratch, dialect, hooks, readers));

	bndl__scratch_free(&scratch, arena);
	return digest;
}

bndl__digest bndl__hook_group_digest(bndl__arena *arena, const bndl__hook_dialect *dialect,
				     const bndl__list *hooks)
{
	return digest_of(arena, dialect, hooks, &(bndl__list){ 0 });
}

static const bndl__hook_dialect *dialect_for(const import_index *self, bndl__provider_set providers)
{
	const bndl__provider_slot *slot = bndl__slots_next(self->slots, providers, NULL);

	return slot ? bndl__hook_dialect_of(slot->provider) : NULL;
}

static const bndl__hook *hook_of(const bndl__wanted_output *each)
{
	return each->output->artifact ? each->output->artifact->hook : NULL;
}

static bool may_share_group(const bndl__wanted_output *one, const bndl__wanted_output *other)
{
	return hook_of(other) && one->providers == other->providers &&
	       bndl__equal(hook_of(one)->event, hook_of(other)->event) &&
	       bndl__equal(hook_of(one)->matcher, hook_of(other)->matcher);
}

static const char *key_of(bndl__arena *arena, const bndl__hook_dialect *dialect, const char *event,
			  const bndl__digest *digest)
{
	char hex[BNDL__HEX_SIZE];

	return bndl__concat(arena, bndl__digest_hex(digest, hex), dialect->provider, event);
}

/* The record of a group has the part of its first hook. */
static const char *first_key_of(bndl__arena *arena, const bndl__hook_dialect *dialect,
				const char *part)
{
	return bndl__path_join(arena, dialect->provider, part);
}

static void index_record(import_index *self, const bndl__output_record *record)
{
	const bndl__hook_dialect *dialect = dialect_for(self, record->providers);

	if (!dialect)
		return;

	const char *name = bndl__path_name(record->entry.container);
	bndl__event event = bndl__event_in(dialect, name);

	bndl__map_put(self->arena, &self->records,
		      key_of(self->arena, dialect,
			     event == BNDL__EVENT_COUNT ? name : bndl__events[event].name,
			     record->stands_for ? record->stands_for : &record->version.digest),
		      record);
	if (record->part)
		bndl__map_put(self->arena, &self->firsts,
			      first_key_of(self->arena, dialect, record->part), record);
}

/* The longest run from that index on that makes one of the groups; it has no record if none does.
 * Each length costs a digest, so the search ends where the next group on record starts. */
static imported_group longest_run(const import_index *self, const bndl__hook_dialect *dialect,
				  size_t start, const bndl__list *readers)
{
	const bndl__list *wanted = self->wanted;
	const bndl__wanted_output *first = wanted->items[start];
	imported_group longest = { 0 };
	bndl__list hooks = { 0 };

	for (size_t i = start; i < wanted->count && may_share_group(first, wanted->items[i]); i++) {
		const bndl__wanted_output *each = wanted->items[i];
		const char *part = bndl__part_of(self->arena, each->output->artifact);

		if (hooks.count == self->most_hooks ||
		    (i > start &&
		     bndl__map_get(&self->firsts, first_key_of(self->arena, dialect, part))))
			break;
		bndl__list_add(self->arena, &hooks, each->output->artifact);

		const bndl__digest digest = digest_of(self->arena, dialect, &hooks, readers);
		const bndl__output_record *record =
			bndl__map_get(&self->records,
				      key_of(self->arena, dialect, hook_of(first)->event, &digest));

		if (record)
			longest = (imported_group){ record, hooks };
	}
	return longest;
}

/* The entry on record may stand down in any set of clients, since providers come and go. */
static imported_group find_group(const import_index *self, const bndl__hook_dialect *dialect,
				 size_t start)
{
	imported_group group = longest_run(self, dialect, start, &self->readers);
	bndl__list all = { 0 };

	if (group.record || dialect != BNDL__CLAUDE_HOOKS)
		return group;
	for (size_t i = 0; i < bndl__hook_dialect_count; i++)
		if (bndl__hook_dialects[i].runs_claude_hooks)
			bndl__list_add(self->arena, &all, &bndl__hook_dialects[i]);
	for (size_t set = 0; !group.record && set < (size_t)1 << all.count; set++) {
		bndl__list readers = { 0 };

		for (size_t i = 0; i < all.count; i++)
			bndl__list_add(self->arena, &readers, set >> i & 1 ? all.items[i] : NULL);
		group = longest_run(self, dialect, start, &readers);
	}
	return group;
}

static bool has_name(bndl__arena *arena, const char *text, const char *name)
{
	bndl__cursor cursor = bndl__cursor_new(text, strlen(text));
	bndl__json_span *item = bndl__json_scan(arena, &cursor, BNDL__PLAIN_JSON);

	return item && bndl__json_item_is_named(arena, item, name);
}

/* Wants the imported entry for the run of hooks that starts at that index, if there is one. Returns
 * how many of the wanted outputs that takes care of. */
static size_t keep_group(const import_index *self, size_t start)
{
	bndl__wanted_output *each = self->wanted->items[start];
	const bndl__hook_dialect *dialect =
		hook_of(each) ? dialect_for(self, each->providers) : NULL;
	const imported_group group =
		dialect ? find_group(self, dialect, start) : (imported_group){ 0 };
	bndl__output *output =
		group.record ? bndl__clone(self->arena, each->output, sizeof(*output)) : NULL;

	if (!output)
		return 1;
	output->path = group.record->path;
	output->entry = group.record->entry;
	output->content = (bndl__recipe){ .text = group_text(self->arena, dialect, &group.hooks,
							     &self->readers) };
	output->command_line = output->artifact->hook->command;
	/* To stand down, a handler with "args" is wrapped in a shell. If the entry can then no
	 * longer be found by its name, the hooks are wired like any others. */
	if (dialect == BNDL__CLAUDE_HOOKS && self->readers.count &&
	    !has_name(self->arena, output->content.text, output->entry.name))
		return 1;
	each->output = output;
	return group.hooks.count;
}

void bndl__keep_imported_hooks(bndl__arena *arena, const bndl__provider_slots *slots,
			       bndl__bundle_outputs *outputs, const bndl__list *records,
			       size_t most_hooks)
{
	bndl__list *wanted = &outputs->wanted.any;
	import_index self = { arena, slots, wanted, most_hooks };
	size_t count = 0;

	BNDL__EACH (const bndl__output_record, record, records)
		if (record->imported && record->entry.form == BNDL__JSON_ITEM)
			index_record(&self, record);
	if (!self.records.count)
		return;
	/* An import changes no entry, so that is left to the next deployment. */
	if (!outputs->request->adopts)
		self.readers = outputs->hook_readers;
	for (size_t i = 0, taken; i < wanted->count; i += taken) {
		taken = keep_group(&self, i);
		wanted->items[count++] = wanted->items[i];
	}
	wanted->count = count;
}
