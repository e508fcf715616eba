#include "source/plugin/check.h"

#include "base/limits.h"
#include "base/path.h"
#include "base/str.h"
#include "os/input.h"

#include <string.h>

const char *bndl__inspected_location(const bndl__inspection *plugin, const char *path)
{
	return bndl__path_resolve(&plugin->report->arena, plugin->root, path);
}

const char *bndl__inspected_display_path(const bndl__inspection *plugin, const char *path)
{
	return bndl__display_path(plugin->base, bndl__inspected_location(plugin, path));
}

bndl__file_stat bndl__inspected_stat(const bndl__inspection *plugin, const char *path, bool follow)
{
	const char *location = bndl__inspected_location(plugin, path);
	bndl__file_stat stat;
	int error = follow ? bndl__input_stat_target(plugin->report, location, &stat) :
			     bndl__input_stat(plugin->report, location, &stat);

	if (error && !bndl__is_absent(error) && error != BNDL__OS_NAME_TOO_LONG &&
	    error != BNDL__OS_LINK_LOOP)
		bndl__fail_os(plugin->report, error, bndl__inspected_display_path(plugin, path),
			      "cannot read");
	return stat;
}

bool bndl__inspected_exists(const bndl__inspection *plugin, const char *path)
{
	bndl__file_stat stat = bndl__inspected_stat(plugin, path, true);

	return bndl__exists(&stat);
}

bool bndl__first_visit(bndl__inspection *plugin, const char *path)
{
	return !bndl__map_claim(&plugin->report->arena, &plugin->seen,
				bndl__inspected_location(plugin, path), "");
}

void bndl__warn_unread(const bndl__inspection *plugin, const char *path)
{
	bndl__warn(plugin->report, "plugin-unread", bndl__inspected_display_path(plugin, path),
		   "not checked, as it is a link or a special file")
		->hint = "put the real file or folder here";
}

bool bndl__open_inspected(bndl__json_file *file, const bndl__inspection *plugin, const char *path)
{
	return bndl__json_load(file, plugin->report, bndl__inspected_location(plugin, path),
			       bndl__inspected_display_path(plugin, path),
			       BNDL__MAX_JSON_SIZE) == BNDL__READ_OK;
}

bool bndl__open_component(bndl__json_file *file, bndl__inspection *plugin, const char *path)
{
	const char *parent = bndl__path_parent(&plugin->report->arena, path);
	bndl__file_stat stat = bndl__inspected_stat(plugin, path, false);

	*file = (bndl__json_file){ 0 };
	if (!bndl__exists(&stat) || !bndl__first_visit(plugin, path))
		return false;

	bndl__file_stat folder = bndl__inspected_stat(plugin, parent, false);

	if (!bndl__is_file(&stat) || bndl__is_link(&folder)) {
		bndl__warn_unread(plugin, path);
		return false;
	}
	if (!bndl__open_inspected(file, plugin, path))
		return false;

	size_t bom = bndl__bom_length(file->text.data, file->text.length);

	if (bom) {
		bndl_diagnostic *error = BNDL__JSON_ERROR(
			file, NULL, "plugin-bom",
			"starts with a byte order mark, which Claude Code refuses here");

		error->hint = "save it as UTF-8 without a BOM";
		error->fix = (bndl__fix){ 0, bom, "" };
	}
	return true;
}

bool bndl__check_relative(bndl__json_file *file, const bndl__json_path *at, const char *path)
{
	if (!bndl__starts_with(path, "./"))
		BNDL__JSON_ERROR(file, at, "plugin-path", "\"%s\" must start with \"./\"", path)
			->hint = "write it from the folder that holds " BNDL__PLUGIN_FOLDER
				 ", as \"./name\"";
	else if (strstr(path, "/../") || bndl__ends_with(path, "/.."))
		BNDL__JSON_ERROR(file, at, "plugin-path", "\"%s\" must not hold \"..\"", path)
			->hint = "move the files inside, and name them directly";
	else
		return true;
	return false;
}

const bndl__shape *bndl__shape_by_tag(bndl__json_file *file, const bndl__json_path *at,
				      json_t *object, const char *key, const char *const *names,
				      const bndl__shape *shapes)
{
	const bndl__shape tag = { BNDL__STRING, .choices = names };
	const bndl__member members[] = { { key, &tag, true }, { NULL } };
	const bndl__shape tagged = { BNDL__OBJECT, .members = members, .items = &bndl__any_shape };

	if (!bndl__check_shape(file, at, object, &tagged))
		return NULL;
	return &shapes[bndl__index_of(names, bndl__json_peek_string(object, key))];
}
