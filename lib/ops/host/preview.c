#include "ops/host/preview.h"

#include "base/limits.h"
#include "base/path.h"
#include "base/str.h"
#include "format/text_file.h"
#include "plan/step.h"
#include "source/load.h"
#include "source/natives.h"

#include <string.h>

/* The bundle that a text is taken to be of. Its id names a block of rules. */
#define BUNDLE_ID "preview"

static bool never_exists(void *data, const char *path)
{
	(void)data, (void)path;
	return false;
}

static size_t has_no_size(void *data, const char *path)
{
	(void)data, (void)path;
	return 0;
}

static bool includes_nothing(void *data, const char *path, const char *other)
{
	(void)data, (void)path, (void)other;
	return false;
}

static void add_output(bndl_preview *preview, const bndl__output *output)
{
	bndl__arena *arena = &preview->report.arena;
	bndl__buffer bytes = bndl__buffer_new(arena);
	bndl__previewed previewed = { bndl__copy(arena, output->path),
				      .is_executable = output->executable };

	if (output->entry.form != BNDL__WHOLE_FILE)
		previewed.entry = bndl__copy(arena, bndl__entry_name(arena, &output->entry));
	bndl__assemble(&preview->report, &output->content, &bytes);
	previewed.length = bytes.length;
	previewed.bytes = bndl__buffer_keep(&bytes);
	bndl__list_add_copy(arena, &preview->outputs.any, &previewed, sizeof(previewed));
}

/* A loss names its artifact and bundle, so it gets copies of just those names. */
static void add_loss(bndl_preview *preview, bndl__loss loss, const bndl__provider *provider)
{
	bndl__arena *arena = &preview->report.arena;
	const bndl__identity owner = { bndl__copy(arena, loss.artifact->owner->id) };
	const bndl_artifact named = { loss.artifact->kind, bndl__copy(arena, loss.artifact->name),
				      .owner = bndl__clone(arena, &owner, sizeof(owner)) };

	loss.artifact = bndl__clone(arena, &named, sizeof(named));
	BNDL__ADD_COPY(arena, &preview->losses, loss, provider->id);
}

void bndl__preview_artifact(bndl_preview *preview, const bndl_artifact *artifact,
			    const char *provider_name)
{
	bndl_report *report = &preview->report;
	bndl__arena *arena = &report->arena;
	const char *id;
	const bndl__provider *provider =
		bndl__provider_select(report, &(bndl__list){ 0 }, provider_name, &id);
	bndl__list enabled_hooks = { 0 };
	const bndl__project_facts facts = { .enabled_hooks = &enabled_hooks,
					    .exists = never_exists,
					    .foreign_size = has_no_size,
					    .includes = includes_nothing };
	bndl__rendering rendering = { artifact->bundle, provider };

	if (!provider)
		return;
	if (artifact->hook)
		bndl__list_add(arena, &enabled_hooks,
			       bndl__path_join(arena, artifact->owner->id, artifact->name));
	bndl__list_add(arena, &rendering.artifacts, artifact);
	bndl__render(report, &facts, BNDL__LIST_OF_ONE(&rendering));
	BNDL__EACH (const bndl__output, output, &rendering.outputs)
		if (!bndl__equal(output->part, BNDL__PART_TREE) && !bndl__failed_since(report, 0))
			add_output(preview, output);
	BNDL__EACH (const bndl__loss, loss, &rendering.losses)
		add_loss(preview, *loss, provider);
	if (bndl__failed_since(report, 0))
		preview->outputs.count = preview->losses.count = 0;
}

/* Sets the kind and name of a plain Markdown file, which lies at `below` in that folder. */
static void name_neutral(bndl__arena *arena, bndl_artifact *artifact, const char *folder,
			 const char *below)
{
	for (bndl_kind kind = 0; kind < BNDL__MARKDOWN_KINDS; kind++) {
		if (!bndl__equal(folder, bndl__kind_plural(kind)))
			continue;
		artifact->kind = kind;
		if (kind != BNDL_KIND_SKILL && bndl__is_markdown(below) &&
		    *bndl__path_name(below) != '.')
			artifact->name =
				bndl__copy_bytes(arena, below, strlen(below) - strlen(".md"));
		else if (kind == BNDL_KIND_SKILL && bndl__path_depth(below) == 1 &&
			 bndl__equal(bndl__path_name(below), BNDL__SKILL_NAME))
			artifact->name = bndl__path_parent(arena, below);
	}
}

/* False, with an error, if no artifact can have that path in a bundle. */
static bool identify(bndl_report *report, bndl_artifact *artifact, const char *path)
{
	bndl__arena *arena = &report->arena;
	const char *slash = bndl__path_is_plain(path) ? strchr(path, '/') : NULL;
	bndl__native_path native = { { NULL } };

	if (slash)
		native = bndl__path_below(BNDL__NATIVE_FOLDER, path) ?
				 bndl__identify_native_source(arena, path) :
				 bndl__identify_by_suffix(arena, slash + 1);
	if (native.form.provider && (native.form.kind != BNDL_KIND_SKILL ||
				     bndl__equal(native.support, BNDL__SKILL_NAME))) {
		artifact->kind = native.form.kind;
		artifact->name = native.name;
		bndl__mark_native(arena, artifact, &native);
	} else if (slash) {
		name_neutral(arena, artifact, bndl__copy_bytes(arena, path, (size_t)(slash - path)),
			     slash + 1);
	}
	if (!artifact->name)
		bndl__error(report, BNDL_INVALID, "unknown-format", path,
			    "the path does not say what kind of artifact this is")
			->hint =
			"give its path in a bundle, such as rules/NAME.md or skills/NAME/SKILL.md";
	return !bndl__failed_since(report, 0);
}

static bool read_text(bndl_report *report, bndl_artifact *artifact, const char *text, size_t length)
{
	bndl__file *file = artifact->file;

	if (!bndl__check_text(report, file->path, text, length, BNDL__MAX_MARKDOWN_SIZE))
		return false;
	file->text = bndl__copy_bytes(&report->arena, text, length);
	file->stat = bndl__stat_of_new_file(length, NULL);
	if (report->arena.failed)
		return false;
	if (bndl__needs_translation(artifact))
		bndl__read_translated(
			report, artifact, file, file->path,
			&(bndl__buffer){ &report->arena, (char *)file->text, length });
	else
		bndl__read_artifact(report, artifact, file->path, file->text, length);
	bndl__check_provider_choice(report, artifact);
	return !bndl__failed_since(report, 0);
}

void bndl__preview_text(bndl_preview *preview, const char *path, const char *text, size_t length,
			const char *provider)
{
	bndl_report *report = &preview->report;
	bndl_bundle bundle = { { BUNDLE_ID }, .depth = BNDL__CONTENT };
	bndl__file file = { path };
	bndl_artifact artifact = { .bundle = &bundle, .file = &file, .owner = &bundle.identity };

	bndl__list_add(&report->arena, &bundle.artifacts, &artifact);
	if (identify(report, &artifact, path) && read_text(report, &artifact, text, length))
		bndl__preview_artifact(preview, &artifact, provider);
}
