#include "render/natives.h"

#include "base/path.h"
#include "base/str.h"
#include "format/yaml/words.h"
#include "model/skill_policy.h"
#include "provider/forms.h"
#include "provider/reader.h"
#include "render/user_scope.h"

/* A plugin has a layout of its own, but is read by Claude Code. */
static const bndl__provider *reader_of(const bndl__writer *writer)
{
	return writer->in_plugin ? BNDL__CLAUDE : writer->provider;
}

bool bndl__is_for_provider(const bndl__writer *writer, const bndl_artifact *source)
{
	const bndl__yaml *ours = bndl__yaml_get(&source->frontmatter.root, BNDL__OUR_KEY);
	const bndl__list names =
		bndl__yaml_words(writer->scratch, bndl__yaml_get(ours, "only"), ",");

	BNDL__EACH (const char, name, &names)
		if (bndl__provider_find(name) == reader_of(writer))
			return true;
	return !ours;
}

/* Withholds the artifact if it is not for this provider. */
static bool is_wanted(bndl__writer *writer, const bndl_artifact *source)
{
	if (bndl__is_for_provider(writer, source))
		return true;
	bndl__withhold(writer, source,
		       "not deployed, as " BNDL__OUR_KEY ".only names other providers");
	return false;
}

/* A folder of skills that several providers share can hold only one copy for all of them. */
static bool is_in_shared_folder(const bndl__provider *provider, const bndl_artifact *source)
{
	return source->kind == BNDL_KIND_SKILL &&
	       provider->kinds[BNDL_KIND_SKILL].layout == BNDL__AS_SKILL &&
	       bndl__equal(source->native->form->spec->folder,
			   provider->kinds[BNDL_KIND_SKILL].folder);
}

static bool is_native_to(const bndl__provider *provider, const bndl_artifact *source)
{
	return source->native && (source->native->form->provider == provider ||
				  is_in_shared_folder(provider, source));
}

/* The source under the artifact's names, which a prefix or a clash may have changed; or NULL. */
static bndl_artifact *named_like(bndl__arena *arena, const bndl_artifact *source,
				 const bndl_artifact *artifact)
{
	bndl_artifact *copy = bndl__clone(arena, source, sizeof(*source));

	if (copy) {
		copy->name = artifact->name;
		copy->id = artifact->id;
		copy->source_name = artifact->source_name;
		copy->safety_critical = artifact->safety_critical;
	}
	return copy;
}

/* Unlike bndl__emit(), it leaves the references in the text as they are. */
static void emit_unchanged(bndl__writer *writer, const bndl_artifact *artifact, const char *path,
			   bndl__file *file, bool may_be_executable)
{
	const bndl__output output = {
		.path = path,
		.artifact = artifact,
		.source = file->path,
		.content = { .file = file },
		.executable = may_be_executable && bndl__is_executable(&file->stat),
	};

	bndl__list_add_copy(writer->arena, &writer->rendering->outputs, &output, sizeof(output));
}

/* The providers that share a folder do not all act on the same keys, so a skill there is held to
 * its limits as any other is. Codex takes one of them from a file that the skill may lack. */
static bool admit_shared_skill(bndl__writer *writer, const bndl_artifact *skill)
{
	const bndl__limits limits = bndl__limits_of(skill);
	bool needs_policy = limits.keys[BNDL__LIMIT_MANUAL];

	bndl__hide_manual_skill(writer, skill, &limits);
	if (skill->native->form->provider != writer->provider &&
	    !bndl__admit(writer, skill, BNDL_KIND_SKILL, &limits))
		return false;
	bndl__lose_keys(writer, skill, NULL);
	BNDL__EACH (const bndl__support_file, support, &skill->support)
		needs_policy &= !bndl__equal_nocase(support->path, BNDL__POLICY_FILE);
	if (needs_policy)
		bndl__emit(writer, &(bndl__output){
					   .path = bndl__path_join(writer->arena,
								   skill->native->destination,
								   BNDL__POLICY_FILE),
					   .artifact = skill,
					   .source = skill->file->path,
					   .content = bndl__manual_policy(NULL),
				   });
	return true;
}

static void emit_native(bndl__writer *writer, const bndl_artifact *source)
{
	bndl__arena *arena = writer->arena;
	const char *path = source->native->destination;

	if (source->kind != BNDL_KIND_SKILL) {
		writer->has_native_rules |= source->kind == BNDL_KIND_RULE;
		emit_unchanged(writer, source, path, source->file, false);
		return;
	}
	if (is_in_shared_folder(writer->provider, source) && !admit_shared_skill(writer, source))
		return;
	emit_unchanged(writer, source, bndl__path_join(arena, path, "SKILL.md"), source->file,
		       false);
	BNDL__EACH (const bndl__support_file, support, &source->support)
		emit_unchanged(writer, source, bndl__path_join(arena, path, support->path),
			       support->file, true);
}

static void lose_untranslated(bndl__writer *writer, const bndl_artifact *source)
{
	const bndl__native *native = source->native;

	BNDL__EACH (const char, key, &native->dropped_keys) {
		/* These may have confined it: a hook can be a guard. */
		bool is_limit = bndl__equal(key, "hooks") || bndl__equal(key, "allowed-tools") ||
				bndl__equal(key, "sandbox_mode") ||
				bndl__equal(key, "approval_policy");

		(is_limit ? bndl__weaken : bndl__lose)(
			writer, source,
			bndl__format(writer->arena, "%s is dropped, as it is written for %s", key,
				     native->form->provider->id));
	}
	if (native->dropped_tools.count)
		bndl__lose(writer, source,
			   bndl__format(writer->arena, "tools that only %s has are withheld",
					native->form->provider->id));
}

/* Whether this provider would run a !`command` that is only text where the source comes from. */
static bool would_run_text(const bndl__writer *writer, const bndl_artifact *source)
{
	const bndl__kind_spec *spec = &writer->provider->kinds[BNDL_KIND_COMMAND];

	return source->kind == BNDL_KIND_COMMAND && (source->body_traits & BNDL__BODY_SHELL) &&
	       !source->native->form->spec->runs_shell &&
	       (spec->runs_shell || spec->layout == BNDL__AS_WRITTEN);
}

/* The source with its translation as its file; NULL if it is withheld. */
static const bndl_artifact *translated(bndl__writer *writer, bndl_artifact *source)
{
	const bndl__file *translation = source->native ? source->native->translation : NULL;

	if (!translation)
		return source;
	if (would_run_text(writer, source)) {
		bndl__withhold(writer, source,
			       "not deployed, as the provider would run the text !`command`");
		return NULL;
	}

	bndl__file *file = bndl__clone(writer->arena, translation, sizeof(*file));

	if (!file)
		return NULL;
	file->has_references = source->file->has_references;
	source->file = file;
	lose_untranslated(writer, source);
	return source;
}

/* Emits the provider's own sources of the artifact, or else returns the one to translate. A plugin
 * has other paths than a project, and a prefix changes names, so neither takes a file as it is. */
static const bndl_artifact *choose_source(bndl__writer *writer, const bndl_artifact *artifact)
{
	const bndl_artifact *chosen = artifact;
	bool has_native = false;

	for (size_t i = 0; i <= artifact->variants.count; i++) {
		const bndl_artifact *source = i ? artifact->variants.items[i - 1] : artifact;

		if (!is_native_to(reader_of(writer), source) ||
		    !bndl__placed(writer, source->native->destination))
			continue;
		if (writer->in_plugin)
			chosen = source;
		else if (artifact->bundle->prefix && i)
			bndl__weaken(writer, artifact,
				     "its native source is not used under a prefix");
		if (writer->in_plugin || artifact->bundle->prefix)
			continue;
		has_native = true;
		source = named_like(writer->arena, source, artifact);
		if (source && is_wanted(writer, source))
			emit_native(writer, source);
	}

	bndl_artifact *copy = has_native ? NULL : named_like(writer->arena, chosen, artifact);

	return copy && is_wanted(writer, copy) ? translated(writer, copy) : NULL;
}

bndl__list bndl__render_natives(bndl__writer *writer)
{
	const bndl__list *all = &writer->rendering->artifacts;
	bndl__list others = *all;
	bool is_own_list = false;

	writer->has_native_rules = false;
	BNDL__EACH (const bndl_artifact, artifact, all) {
		const bndl_artifact *source = artifact->native || artifact->variants.count ?
						      choose_source(writer, artifact) :
					      is_wanted(writer, artifact) ? artifact :
									    NULL;

		/* Most bundles have neither natives nor a choice of providers, and keep their list.
		 */
		if (source != artifact && !is_own_list) {
			others = (bndl__list){ 0 };
			bndl__list_extend(writer->arena, &others,
					  &(bndl__list){ all->items, artifact_index });
			is_own_list = true;
		}
		if (is_own_list)
			bndl__list_add(writer->arena, &others, source);
	}
	return others;
}
