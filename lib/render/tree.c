#include "render/tree.h"

#include "base/path.h"
#include "base/str.h"
#include "txn/workspace.h"

#include <string.h>

#define PACKAGE_FILE "package.json"

const char *bndl__tree_folder(bndl__arena *arena, const bndl_bundle *bundle)
{
	return bndl__path_join(arena, BNDL__TREES_FOLDER, bundle->identity.id);
}

/* In the user scope it lies beside the trees, where no variable moves it. */
const char *bndl__data_folder(bndl__arena *arena, const bndl_bundle *bundle, bool is_for_user)
{
	return bndl__path_join(arena, is_for_user ? ".agents/data" : BNDL__LOCAL_FOLDER "/data",
			       bundle->identity.id);
}

/* Claude Code and Cursor find skills in folders such as .claude/skills at any depth, and would load
 * one in the tree as a second copy. */
bool bndl__is_deployed_with_tree(const bndl__file *file)
{
	if (!bndl__equal(bndl__path_name(file->path), "SKILL.md"))
		return true;
	for (const char *part = file->path, *slash; (slash = strchr(part, '/')); part = slash + 1)
		if (*part == '.' && bndl__starts_with(slash, "/skills/"))
			return false;
	return true;
}

void bndl__emit_tree_file(bndl__writer *writer, const char *folder, bndl__file *file)
{
	const bndl__output output = {
		.path = bndl__path_join(writer->arena, folder, file->path),
		.part = BNDL__PART_TREE,
		.source = file->path,
		.content = { .file = file },
		.executable = bndl__is_executable(&file->stat),
	};

	bndl__emit(writer, &output);
}

/* Node tells CommonJS from ES modules by the nearest package.json. A tree without one of its own
 * would come under the project's, so it gets an empty one if Node may run any of its files. */
static bool needs_package_file(const bndl_bundle *bundle)
{
	bool has_scripts = false;

	BNDL__EACH (const bndl__file, file, &bundle->tree) {
		const char *suffix = strrchr(bndl__path_name(file->path), '.');

		if (bndl__equal_nocase(file->path, PACKAGE_FILE))
			return false;
		has_scripts |= !suffix || bndl__equal(suffix, ".js") || bndl__equal(suffix, ".ts");
	}
	return has_scripts;
}

static void emit_tree(bndl__writer *writer, const bndl_bundle *bundle)
{
	const char *folder = bndl__tree_folder(writer->scratch, bundle);

	BNDL__EACH (bndl__file, file, &bundle->tree)
		if (bndl__is_deployed_with_tree(file))
			bndl__emit_tree_file(writer, folder, file);
	if (needs_package_file(bundle))
		bndl__emit(writer, &(bndl__output){ .path = bndl__path_join(writer->arena, folder,
									    PACKAGE_FILE),
						    .part = BNDL__PART_TREE,
						    .content = { .text = "{}\n" } });
}

void bndl__render_tree(bndl__writer *writer)
{
	bndl__rendering *rendering = writer->rendering;
	size_t first = rendering->outputs.count;

	if (!rendering->hooks_need_tree && !rendering->others_need_tree)
		return;
	if (writer->tree.count) {
		bndl__list_extend(writer->arena, &rendering->outputs, &writer->tree);
		return;
	}
	emit_tree(writer, rendering->bundle);
	for (size_t i = first; i < rendering->outputs.count; i++)
		bndl__list_add(writer->scratch, &writer->tree, rendering->outputs.items[i]);
}
