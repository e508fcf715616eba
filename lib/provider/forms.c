#include "provider/forms.h"

#include "base/path.h"
#include "base/str.h"
#include "provider/names.h"

#include <string.h>

/* clang-format off */
#define SKILLS_IN(path) BNDL_KIND_SKILL, { .layout = BNDL__AS_SKILL, .folder = (path) }
#define ONE_RULE(path) BNDL_KIND_RULE, { .layout = BNDL__AS_TEXT, .file = (path) }
#define MARKDOWN(path, end) .layout = BNDL__AS_MARKDOWN, .folder = (path), .suffix = (end)

/* The places that providers read, or once read, besides those that we write to. */
static const struct old_location {
	const char *provider;
	bndl_kind kind;
	/* Without a layout, it is the provider's present row with another folder and suffix. */
	bndl__kind_spec spec;
} old_locations[] = {
	{ "codex", SKILLS_IN(".codex/skills") },
	{ "copilot", BNDL_KIND_AGENT, { .folder = ".github/agents", .suffix = ".md" } },
	{ "copilot", BNDL_KIND_AGENT, { .folder = ".github/chatmodes", .suffix = ".chatmode.md" } },
	{ "copilot", BNDL_KIND_COMMAND, {
		MARKDOWN(".github/prompts", ".prompt.md"), .naming = BNDL__FLAT,
		.keys = (const char *const[]){ "argument-hint", "agent", "mode", "tools", NULL },
	} },
	{ "copilot", SKILLS_IN(".github/skills") },
	{ "copilot", ONE_RULE(".github/copilot-instructions.md") },
	{ "cursor", SKILLS_IN(".cursor/skills") },
	{ "cursor", ONE_RULE(".cursorrules") },
	{ "opencode", BNDL_KIND_AGENT, { .folder = ".opencode/agent", .suffix = ".md" } },
	{ "opencode", BNDL_KIND_COMMAND, { .folder = ".opencode/command", .suffix = ".md" } },
	{ "opencode", SKILLS_IN(".opencode/skills") },
	{ "opencode", SKILLS_IN(".opencode/skill") },
	{ "gemini", SKILLS_IN(".gemini/skills") },
	{ "factory", SKILLS_IN(".factory/skills") },
	{ "windsurf", BNDL_KIND_COMMAND, { MARKDOWN(".windsurf/workflows", ".md") } },
	{ "windsurf", SKILLS_IN(".devin/skills") },
	{ "windsurf", SKILLS_IN(".windsurf/skills") },
	{ "windsurf", BNDL_KIND_RULE, { .folder = ".windsurf/rules", .suffix = ".md" } },
	{ "windsurf", ONE_RULE(".windsurfrules") },
	{ "warp", SKILLS_IN(".warp/skills") },
};
/* clang-format on */

static const bndl__kind_spec *spec_of_old(bndl__arena *arena, const bndl__provider *provider,
					  const struct old_location *old)
{
	bndl__kind_spec spec = provider->kinds[old->kind];

	if (old->spec.layout)
		return &old->spec;
	spec.folder = old->spec.folder;
	spec.suffix = old->spec.suffix;
	return bndl__clone(arena, &spec, sizeof(spec));
}

static void add_form(bndl__arena *arena, bndl__list *forms, bndl__form form)
{
	if (form.spec)
		bndl__list_add_copy(arena, forms, &form, sizeof(form));
}

/* A provider with blocks has a folder too, for the rules that do not fit into its file. It does not
 * load that folder by itself. */
static void add_forms_of(bndl__arena *arena, bndl__list *forms, const bndl__provider *provider,
			 bool with_blocks)
{
	for (bndl_kind kind = 0; kind < BNDL__MARKDOWN_KINDS; kind++) {
		const bndl__kind_spec *spec = &provider->kinds[kind];

		if (spec->layout != BNDL__UNSUPPORTED &&
		    (spec->suffix || kind == BNDL_KIND_SKILL) &&
		    (with_blocks || spec->layout != BNDL__AS_BLOCK))
			add_form(arena, forms, (bndl__form){ provider, kind, spec });
	}
	for (size_t i = 0; i < BNDL__COUNT(old_locations); i++)
		if (bndl__equal(old_locations[i].provider, provider->id))
			add_form(arena, forms,
				 (bndl__form){ provider, old_locations[i].kind,
					       spec_of_old(arena, provider, &old_locations[i]),
					       true });
}

static bndl__list forms_of(bndl__arena *arena, const bndl__provider *provider, bool with_blocks)
{
	bndl__list forms = { 0 };

	for (size_t i = 0; i < bndl__provider_count; i++)
		if (!provider || provider == &bndl__providers[i])
			add_forms_of(arena, &forms, &bndl__providers[i], with_blocks);
	return forms;
}

bndl__list bndl__all_forms(bndl__arena *arena)
{
	return forms_of(arena, NULL, false);
}

/* The length of the name in a path that has the suffix; 0 if it has none, or nothing before it. */
static size_t stem_length(const char *path, const char *suffix)
{
	if (!bndl__ends_with(path, suffix) || strlen(bndl__path_name(path)) <= strlen(suffix))
		return 0;
	return strlen(path) - strlen(suffix);
}

/* The part of path below the folder of that row, if it belongs to an artifact there; or NULL. */
static const char *path_within(const bndl__kind_spec *spec, const char *path)
{
	if (!spec->folder)
		return bndl__equal(spec->file, path) ? bndl__path_name(path) : NULL;

	const char *rest = bndl__path_below(spec->folder, path);

	return rest && *rest && (!spec->suffix || stem_length(rest, spec->suffix)) ? rest : NULL;
}

static bndl__native_path identify(bndl__arena *arena, const bndl__form *form, const char *path)
{
	const bndl__kind_spec *spec = form->spec;
	const char *rest = path_within(spec, path);

	if (!rest)
		return (bndl__native_path){ { NULL } };
	if (!spec->folder) {
		rest += *rest == '.';
		return (bndl__native_path){ *form,
					    bndl__copy_bytes(arena, rest, strcspn(rest, ".")),
					    path };
	}
	if (spec->suffix)
		return (bndl__native_path){
			*form, bndl__copy_bytes(arena, rest, stem_length(rest, spec->suffix)), path
		};

	size_t length = strcspn(rest, "/");
	const char *name = bndl__copy_bytes(arena, rest, length);

	return (bndl__native_path){ *form, name, bndl__path_join(arena, spec->folder, name),
				    rest[length] ? rest + length + 1 : NULL };
}

bndl__native_path bndl__identify_output(bndl__arena *arena, const bndl__provider *provider,
					const char *path)
{
	const bndl__list forms = forms_of(arena, provider, true);

	BNDL__EACH (const bndl__form, form, &forms)
		if (path_within(form->spec, path))
			return identify(arena, form, path);
	return (bndl__native_path){ { NULL } };
}

const char *bndl__native_source_path(bndl__arena *arena, const bndl__native_path *native)
{
	const bndl__form *form = &native->form;
	const char *rest = form->is_old ? native->path + 1 :
					  bndl__path_join(arena, bndl__kind_plural(form->kind),
							  path_within(form->spec, native->path));

	return bndl__format(arena, BNDL__NATIVE_FOLDER "/%s/%s", form->provider->id, rest);
}

/* What a path below native/<provider>/ would be in a project, if it is of that form; or NULL. */
static const char *project_path(bndl__arena *arena, const bndl__form *form, const char *path)
{
	if (form->is_old)
		return bndl__concat(arena, ".", path, "");

	const char *rest = bndl__path_below(bndl__kind_plural(form->kind), path);

	return rest ? bndl__path_join(arena, form->spec->folder, rest) : NULL;
}

bndl__native_path bndl__identify_native_source(bndl__arena *arena, const char *path)
{
	const char *rest = bndl__path_below(BNDL__NATIVE_FOLDER, path);
	const char *slash = rest ? strchr(rest, '/') : NULL;
	const bndl__provider *provider =
		slash ? bndl__provider_find(bndl__copy_bytes(arena, rest, (size_t)(slash - rest))) :
			NULL;
	const bndl__list forms = provider ? forms_of(arena, provider, false) : (bndl__list){ 0 };

	BNDL__EACH (const bndl__form, form, &forms) {
		const char *output = project_path(arena, form, slash + 1);

		/* An old location may share its folder with a present one, whose suffix is longer.
		 */
		if (output && path_within(form->spec, output))
			return bndl__identify_output(arena, provider, output);
	}
	return (bndl__native_path){ { NULL } };
}

static bool has_telling_suffix(const bndl__kind_spec *spec, const char *path)
{
	return spec->suffix && spec->layout == BNDL__AS_MARKDOWN &&
	       !bndl__equal(spec->suffix, ".md") && stem_length(path, spec->suffix);
}

bndl__native_path bndl__identify_by_suffix(bndl__arena *arena, const char *path)
{
	const char *dot = strchr(bndl__path_name(path), '.');

	/* Nearly every file of a bundle is plain Markdown, and needs no look at the table. */
	if (!dot || bndl__equal(dot, ".md"))
		return (bndl__native_path){ { NULL } };

	const bndl__list forms = bndl__all_forms(arena);
	const char *lower = bndl__lower(arena, path);

	BNDL__EACH (const bndl__form, form, &forms) {
		const bndl__kind_spec *spec = form->spec;

		if (!has_telling_suffix(spec, lower))
			continue;

		const char *name = bndl__copy_bytes(arena, path, stem_length(lower, spec->suffix));

		return (bndl__native_path){ *form, name,
					    bndl__format(arena, "%s/%s%s", spec->folder,
							 bndl__file_stem(arena, spec->naming, name),
							 spec->suffix) };
	}
	return (bndl__native_path){ { NULL } };
}

bool bndl__is_old_location(const char *path)
{
	for (size_t i = 0; i < BNDL__COUNT(old_locations); i++)
		if (path_within(&old_locations[i].spec, path))
			return true;
	return false;
}
