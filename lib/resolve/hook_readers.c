#include "resolve/hook_readers.h"

#include "base/path.h"
#include "provider/hook_dialects.h"

static bndl__provider_set all_readers(const bndl__provider_slots *slots, bndl__provider_set among)
{
	bndl__provider_set readers = 0;

	BNDL__EACH_PROVIDER (slot, slots, among) {
		const bndl__hook_dialect *dialect = bndl__hook_dialect_of(slot->provider);

		readers |= dialect && dialect->runs_claude_hooks ? slot->bit : 0;
	}
	return readers;
}

/* The providers that have a hook of the bundle on record. */
static bndl__provider_set wired_providers(const bndl__bundle_request *bundle)
{
	bndl__provider_set wired = 0;

	BNDL__EACH (const bndl__output_record, record, &bundle->recorded->outputs)
		if (record->part && bndl__path_below(bndl_kind_name(BNDL_KIND_HOOK), record->part))
			wired |= record->providers;
	return wired;
}

bndl__list bndl__claude_hook_readers(bndl__arena *arena, const bndl__provider_slots *slots,
				     const bndl__bundle_request *bundle)
{
	bndl__provider_set kept = all_readers(slots, bndl__kept(bundle));
	bndl__provider_set readers = all_readers(slots, bndl__refreshed(bundle)) |
				     (kept ? kept & wired_providers(bundle) : 0);
	bndl__list dialects = { 0 };

	/* A provider bundle may share its dialect with the provider that it extends. */
	for (size_t i = 0; readers && i < bndl__hook_dialect_count; i++) {
		bool is_read = false;

		BNDL__EACH_PROVIDER (slot, slots, readers)
			is_read |= bndl__hook_dialect_of(slot->provider) == &bndl__hook_dialects[i];
		bndl__list_add(arena, &dialects, is_read ? &bndl__hook_dialects[i] : NULL);
	}
	return dialects;
}

bndl__provider_set bndl__rewired_providers(const bndl__provider_slots *slots,
					   const bndl__bundle_request *bundle)
{
	bndl__provider_set moving = bndl__refreshed(bundle) | bndl__dropped(bundle);
	bndl__provider_set rewired = 0;

	if (!bndl__kept(bundle) || !all_readers(slots, moving))
		return 0;

	bndl__provider_set wired = wired_providers(bundle);

	if (all_readers(slots, (bndl__refreshed(bundle) & ~wired) | bndl__dropped(bundle)))
		BNDL__EACH_PROVIDER (slot, slots, bndl__kept(bundle) & wired)
			rewired |= slot->provider == BNDL__CLAUDE ? slot->bit : 0;
	return rewired;
}
