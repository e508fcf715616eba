#include "provider/provider.h"

#include "base/path.h"
#include "base/str.h"
#include "provider/forms.h"
#include "provider/hook_dialects.h"

const bndl__provider *bndl__provider_at(size_t index)
{
	return index < bndl__provider_count ? &bndl__providers[index] : NULL;
}

const bndl__provider *bndl__provider_find(const char *name)
{
	for (size_t i = 0; i < bndl__provider_count; i++) {
		const bndl__provider *provider = &bndl__providers[i];

		if (bndl__equal_nocase(provider->id, name))
			return provider;
		for (const char *const *alias = provider->aliases; alias && *alias; alias++)
			if (bndl__equal_nocase(*alias, name))
				return provider;
	}
	return NULL;
}

static bool is_usable_provider(const bndl_bundle *bundle)
{
	return bundle->provider && !bundle->invalid;
}

const bndl_bundle *bndl__provider_bundle(const bndl__list *bundles, const char *name)
{
	const bndl_bundle *by_alias = NULL;

	BNDL__EACH (const bndl_bundle, bundle, bundles) {
		if (!is_usable_provider(bundle))
			continue;
		if (bndl__equal_nocase(bundle->identity.id, name))
			return bundle;
		BNDL__EACH (const char, alias, &bundle->provider->aliases)
			if (!by_alias && bndl__equal_nocase(alias, name))
				by_alias = bundle;
	}
	return by_alias;
}

bndl__list bndl__provider_ids(bndl__arena *arena, bool extendable_only)
{
	bndl__list ids = { 0 };

	for (size_t i = 0; i < bndl__provider_count; i++)
		if (!extendable_only || !bndl__providers[i].is_stand_in)
			bndl__list_add(arena, &ids, bndl__providers[i].id);
	return ids;
}

void bndl__unknown_provider(bndl_report *report, const bndl__list *bundles, const char *name)
{
	bndl__arena *arena = &report->arena;
	const bndl_bundle *named = bndl__bundle_find(bundles, name);
	bndl__list ids = bndl__provider_ids(arena, false);

	if (named && named->invalid) {
		bndl__error(report, BNDL_INVALID, "invalid-provider", named->identity.display_path,
			    "\"%s\" cannot be the provider: its bundle is invalid", name)
			->hint = "`bundlectl validate` shows what to fix";
		return;
	}
	BNDL__EACH (const bndl_bundle, bundle, bundles)
		if (is_usable_provider(bundle))
			bndl__list_add_unique(arena, &ids, bundle->identity.id);
	bndl__error(report, BNDL_NOT_FOUND, "unknown-provider", NULL, "no provider is named \"%s\"",
		    name)
		->hint = bndl__choice_hint(arena, &ids, name);
}

const bndl__provider *bndl__provider_select(bndl_report *report, const bndl__list *bundles,
					    const char *name, const char **id)
{
	bndl__arena *arena = &report->arena;
	const bndl__provider *provider = bndl__provider_find(name);
	const bndl_bundle *bundle = provider ? NULL : bndl__provider_bundle(bundles, name);

	*id = provider ? provider->id : bundle ? bundle->identity.id : name;
	if (provider)
		return provider;
	if (!bundle) {
		bndl__unknown_provider(report, bundles, name);
		return NULL;
	}
	provider = bndl__provider_find(bundle->provider->extends);
	if (!provider) {
		bndl__list ids = bndl__provider_ids(arena, true);

		bndl__error(report, BNDL_REFUSED, "no-writer", bundle->identity.display_path,
			    "provider \"%s\" extends \"%s\", which only AIWG can deploy to",
			    bundle->identity.id, bundle->provider->extends)
			->hint = bndl__concat(arena, "set providerConfig.extends to one of ",
					      bndl__join(arena, &ids, ", "), "");
	}
	return provider;
}

bool bndl__provider_excluded(const bndl__provider *provider, const bndl_bundle *bundle)
{
	BNDL__EACH (const bndl__pair, platform, &bundle->platforms)
		if (bndl__equal(platform->value, "none") &&
		    bndl__provider_find(platform->name) == provider)
			return true;
	return false;
}

static bool is_inside(const char *folder, const char *path)
{
	const char *rest = folder ? bndl__path_below(folder, path) : NULL;

	return rest && *rest;
}

static bool is_settings(const bndl__settings *settings, const char *path)
{
	return bndl__equal(settings->file, path) || bndl__equal(settings->alternative, path) ||
	       bndl__equal(settings->local, path);
}

const char *bndl__local_settings_for(const char *path)
{
	const bndl__hook_dialect *dialect = bndl__hook_dialect_at(path);

	return dialect && bndl__equal(dialect->settings.file, path) ? dialect->settings.local :
								      NULL;
}

const char *bndl__team_settings_for(const char *path)
{
	const bndl__hook_dialect *dialect = bndl__hook_dialect_at(path);

	return dialect && bndl__equal(dialect->settings.local, path) ? dialect->settings.file :
								       NULL;
}

static bool holds_hooks(const char *path, bndl__entry_form form)
{
	const bndl__hook_dialect *dialect = bndl__hook_dialect_at(path);

	if (!dialect)
		return false;
	if (form == BNDL__WHOLE_FILE)
		return dialect->folder &&
		       bndl__starts_with(bndl__path_name(path), BNDL__HOOK_FILE_PREFIX);
	if (form == BNDL__JSON_MEMBER)
		return dialect->needs_version && !dialect->folder;
	return form == BNDL__JSON_ITEM && dialect->shape != BNDL__HOOK_MODULE;
}

static bool writes(const bndl__provider *provider, const char *path, bndl__entry_form form)
{
	if (form == BNDL__MARKDOWN_BLOCK)
		return bndl__equal(provider->kinds[BNDL_KIND_RULE].file, path);
	if (form == (provider->skill_hiding.verdict ? BNDL__JSON_MEMBER : BNDL__JSON_ITEM) &&
	    is_settings(&provider->skill_hiding.settings, path))
		return true;
	if (form == BNDL__JSON_ITEM)
		return is_settings(&provider->rule_index, path);
	if (form == BNDL__WHOLE_FILE) {
		for (size_t kind = 0; kind < BNDL__MARKDOWN_KINDS; kind++)
			if (is_inside(provider->kinds[kind].folder, path))
				return true;
		return is_inside(provider->old_hook_folder, path);
	}
	for (size_t i = 0; i < BNDL__COUNT(provider->servers); i++) {
		const bndl__server_spec *spec = &provider->servers[i];

		if (is_settings(&spec->settings, path))
			return form == bndl__server_form(spec);
	}
	return false;
}

bool bndl__is_provider_path(const char *path, bndl__entry_form form)
{
	for (size_t i = 0; i < bndl__provider_count; i++)
		if (writes(&bndl__providers[i], path, form))
			return true;
	if (form == BNDL__WHOLE_FILE &&
	    (is_inside(BNDL__TREES_FOLDER, path) || bndl__is_old_location(path)))
		return true;
	return holds_hooks(path, form);
}

bool bndl__rules_share_budget(const bndl__provider *provider)
{
	const bndl__kind_spec *spec = &provider->kinds[BNDL_KIND_RULE];

	return spec->layout == BNDL__AS_BLOCK && spec->body_limit;
}
