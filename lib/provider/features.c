#include "provider/features.h"

#include "base/str.h"
#include "provider/provider.h"

const char *const bndl__feature_names[] = { "cron",      "agent_teams",     "tasks",  "mcp",
					    "behaviors", "mission_control", "daemon", NULL };

static const bndl__feature cells[] = {
	[BNDL__SUPPORT_NONE] = { false, NULL },
	[BNDL__SUPPORT_NATIVE] = { true, "native" },
	[BNDL__SUPPORT_UNNAMED] = { true, NULL },
	[BNDL__SUPPORT_HOOKS] = { false, "hooks" },
	[BNDL__SUPPORT_MISSIONS] = { false, "aiwg-mc" },
	[BNDL__SUPPORT_EXTERNAL] = { false, "external-trigger" },
};

#define NO BNDL__SUPPORT_NONE
#define NATIVE BNDL__SUPPORT_NATIVE
#define UNNAMED BNDL__SUPPORT_UNNAMED
#define MC BNDL__SUPPORT_MISSIONS
#define EXTERNAL BNDL__SUPPORT_EXTERNAL

/* The names that AIWG's manifests have beside the ids in the table of providers. Where that table
 * knows one, as an id or an alias, its row counts. */
static const struct row {
	const char *id;
	const char *alias;
	bndl__support features[BNDL__FEATURE_COUNT];
	bool is_final; /* no provider bundle may extend it */
} rows[] = {
	{ "antigravity", "agy", { EXTERNAL, MC, MC, NATIVE, NO, MC }, true },
	{ "deepseek-harness", "dsh", { EXTERNAL, NATIVE, NATIVE, NATIVE, UNNAMED, MC } },
	{ "devin" },
	{ "flue", .is_final = true },
	{ "grok-build", NULL, { NO, MC, MC, UNNAMED, MC, MC }, .is_final = true },
	{ "grokbot", NULL, { UNNAMED, UNNAMED, MC, UNNAMED, MC, MC } },
	{ "hermes", NULL, { NO, MC, MC, NATIVE, MC, MC } },
	{ "muse", NULL, { NO, NO, MC, UNNAMED, MC, MC } },
	{ "omp", "oh-my-pi", { EXTERNAL, UNNAMED, UNNAMED, UNNAMED, UNNAMED, MC } },
	{ "openclaw", NULL, { NO, MC, MC, NATIVE, NATIVE, MC } },
	{ "openhuman", "tinyhumansai", { NO, MC, MC, NO, MC, MC } },
	{ "pi", "pi-coding-agent", { EXTERNAL, MC, MC, NO, UNNAMED, MC } },
};

static const struct row *find_row(const char *name)
{
	for (size_t i = 0; name && i < BNDL__COUNT(rows); i++)
		if (bndl__equal_nocase(rows[i].id, name) || bndl__equal_nocase(rows[i].alias, name))
			return &rows[i];
	return NULL;
}

const char *bndl__known_provider(const char *name)
{
	const bndl__provider *provider = bndl__provider_find(name);
	const struct row *row = find_row(name);

	return provider ? provider->id : row ? row->id : NULL;
}

bndl__list bndl__manifest_providers(bndl__arena *arena, bool extendable_only)
{
	bndl__list names = bndl__provider_ids(arena, extendable_only);

	for (const struct row *row = rows; row < rows + BNDL__COUNT(rows); row++)
		if (!(extendable_only && row->is_final))
			bndl__list_add_unique(arena, &names, row->id);
	return names;
}

bndl__feature bndl__feature_of(const char *id, const bndl__custom_provider *overrides,
			       size_t feature)
{
	const bndl__provider *provider = id ? bndl__provider_find(id) : NULL;
	const struct row *row = find_row(id);
	bndl__feature found = cells[provider ? provider->features[feature] :
				    row      ? row->features[feature] :
					       NO];

	if (!overrides)
		return found;

	const bndl__pair *native =
		bndl__pair_find(&overrides->native, bndl__feature_names[feature]);
	const bndl__pair *emulation =
		bndl__pair_find(&overrides->emulation, bndl__feature_names[feature]);

	if (emulation)
		found.emulation = emulation->value;
	if (native)
		found.native = bndl__equal(native->value, "true");
	/* A feature that was taken away is not emulated by itself. */
	if (!found.native && !emulation && bndl__equal(found.emulation, "native"))
		found.emulation = NULL;
	return found;
}
