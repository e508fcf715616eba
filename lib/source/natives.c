#include "source/natives.h"

#include "base/name.h"
#include "base/path.h"
#include "base/str.h"
#include "format/conflict.h"
#include "format/yaml/words.h"
#include "provider/names.h"
#include "provider/reader.h"
#include "source/artifact.h"

#include <string.h>

void bndl__mark_native(bndl__arena *arena, bndl_artifact *artifact,
		       const bndl__native_path *identity)
{
	const bndl__native native = {
		.form = bndl__clone(arena, &identity->form, sizeof(identity->form)),
		.destination = identity->path,
	};

	artifact->native = native.form ? bndl__clone(arena, &native, sizeof(native)) : NULL;
}

bool bndl__needs_translation(const bndl_artifact *artifact)
{
	return artifact->native && !bndl__is_neutral_form(artifact->native->form);
}

bool bndl__read_translated(bndl_report *report, bndl_artifact *artifact, const bndl__file *file,
			   const char *display_path, const bndl__buffer *text)
{
	bndl__arena *arena = &report->arena;
	bndl__native *native = artifact->native;
	bndl__neutral neutral;

	if (!bndl__check_merged(report, display_path, text->data, text->length) ||
	    !bndl__read_form(report, native->form, display_path, text->data, text->length,
			     &neutral)) {
		artifact->safety_critical = true; /* for all that we can tell */
		return false;
	}

	bndl__buffer source = bndl__buffer_new(arena);

	bndl__put_neutral(&source, &neutral);

	const char *translated = bndl__buffer_keep(&source);
	size_t length = strlen(translated);

	native->dropped_keys = neutral.dropped_keys;
	native->dropped_tools = neutral.dropped_tools;
	native->translation = bndl__generated_file(arena, file->path, translated);
	if (!native->translation)
		return false;
	native->translation->stat = bndl__stat_of_text(length, &file->stat);
	return bndl__read_artifact(report, artifact, display_path, translated, length);
}

void bndl__check_provider_choice(bndl_report *report, const bndl_artifact *artifact)
{
	bndl__arena *arena = &report->arena;
	const bndl__yaml *ours = bndl__yaml_get(&artifact->frontmatter.root, BNDL__OUR_KEY);

	if (!ours)
		return;

	const char *display_path = bndl__artifact_display_path(arena, artifact);
	const bndl__list names = bndl__yaml_words(arena, bndl__yaml_get(ours, "only"), ",");
	const bndl__list ids = bndl__provider_ids(arena, false);
	/* A translation has other lines than its file. */
	const bndl__position position = bndl__needs_translation(artifact) ?
						(bndl__position){ 0 } :
						(bndl__position){ ours->line, 1 };
	bndl_diagnostic *error = NULL;

	if (!names.count || ours->children.count != 1) {
		error = bndl__error(report, BNDL_INVALID, "field-value", display_path,
				    BNDL__OUR_KEY
				    " takes one key, \"only\", with a list of providers");
		error->hint = "write it as " BNDL__OUR_KEY ": {only: [claude]}";
	}
	BNDL__EACH (const char, name, &names)
		if (!error && !bndl__provider_find(name)) {
			error = bndl__error(report, BNDL_INVALID, "unknown-provider", display_path,
					    "no provider is named \"%s\"", name);
			error->hint = bndl__choice_hint(arena, &ids, name);
		}
	if (error) {
		error->position = position;
		error->field = BNDL__OUR_KEY ".only";
	}
}

static bool is_under_native(const bndl_artifact *artifact)
{
	return bndl__path_below(BNDL__NATIVE_FOLDER, artifact->file->path) != NULL;
}

/* The first of one name is translated for the providers that have none of their own: a file at the
 * top level, or else the one whose provider comes first in the table. */
static int by_precedence(const void *left, const void *right)
{
	const bndl_artifact *first = BNDL__ITEM(left);
	const bndl_artifact *second = BNDL__ITEM(right);
	const bndl__form *its = first->native->form;
	const bndl__form *other = second->native->form;

	if (is_under_native(first) != is_under_native(second))
		return is_under_native(first) ? 1 : -1;
	if (its->provider != other->provider)
		return its->provider < other->provider ? -1 : 1;
	if (its->is_old != other->is_old)
		return its->is_old ? 1 : -1;
	return strcmp(first->file->path, second->file->path);
}

static const char *key_of(bndl__arena *arena, bndl_kind kind, bndl__naming naming, const char *stem)
{
	return bndl__format(arena, "%d %d %s", kind, naming, bndl__name_key(arena, stem));
}

/* Files the artifact under its name, and under what providers that flatten names make of that. */
static void index_name(bndl__arena *arena, bndl__map *names, const bndl_artifact *artifact)
{
	for (bndl__naming naming = BNDL__NESTED; naming <= BNDL__SLUG; naming++)
		bndl__map_claim(arena, names,
				key_of(arena, artifact->kind, naming,
				       bndl__file_stem(arena, naming, artifact->name)),
				artifact);
}

/* The artifact that has the native source's name, or would be deployed under it; or NULL. */
static bndl_artifact *find_namesake(bndl__arena *arena, const bndl__map *names,
				    const bndl_artifact *source)
{
	bndl__naming naming = source->native->form->spec->naming;
	bndl_artifact *found =
		bndl__map_get(names, key_of(arena, source->kind, BNDL__NESTED, source->name));

	return found ? found :
		       bndl__map_get(names, key_of(arena, source->kind, naming, source->name));
}

static bool claim_destination(bndl_report *report, bndl__map *taken, const bndl_artifact *artifact)
{
	bndl__arena *arena = &report->arena;
	const bndl_artifact *earlier = bndl__map_claim(
		arena, taken, bndl__name_key(arena, artifact->native->destination), artifact);

	if (earlier) {
		bndl_diagnostic *finding = bndl__error(report, BNDL_INVALID, "duplicate-name",
						       bndl__artifact_display_path(arena, artifact),
						       "would be deployed to the same path as %s",
						       bndl__artifact_display_path(arena, earlier));

		finding->hint = "rename or remove one of them";
		bndl__relate(report, finding, bndl__artifact_display_path(arena, earlier),
			     "this has the path already");
	}
	return !earlier;
}

void bndl__join_natives(bndl_report *report, bndl_bundle *bundle, bndl__list *natives)
{
	bndl__arena *arena = &report->arena;
	bndl__map by_name = { 0 };
	bndl__map destinations = { 0 };

	if (!natives->count)
		return;
	BNDL__EACH (const bndl_artifact, artifact, &bundle->artifacts)
		index_name(arena, &by_name, artifact);
	bndl__list_sort(natives, by_precedence);
	BNDL__EACH (const bndl_artifact, native, natives) {
		if (!claim_destination(report, &destinations, native))
			continue;

		bndl_artifact *first = find_namesake(arena, &by_name, native);

		bndl__list_add(arena, first ? &first->variants : &bundle->artifacts, native);
		if (first)
			first->safety_critical |= native->safety_critical;
		else
			index_name(arena, &by_name, native);
	}
}
