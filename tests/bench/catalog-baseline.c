/* The yardstick for `catalog resolve`: loads a catalog's files with Jansson and prints them, with
 * each plugin's manifest folded in. It checks and resolves nothing.
 *
 *     catalog-baseline PLUGINS.JSON SKILLS.JSON
 */
#include <jansson.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static json_t *load(const char *path)
{
	json_error_t error;
	json_t *root = json_load_file(path, 0, &error);

	if (!root) {
		fprintf(stderr, "%s: %s\n", path, error.text);
		exit(1);
	}
	return root;
}

static json_t *load_plugins(const char *index)
{
	const char *slash = strrchr(index, '/');
	int folder_length = slash ? (int)(slash - index) + 1 : 0;
	json_t *plugins = load(index);
	const char *name;
	json_t *plugin;

	json_object_foreach (plugins, name, plugin) {
		char path[PATH_MAX];

		snprintf(path, sizeof(path), "%.*s%s/.plugin/plugin.json", folder_length, index,
			 json_string_value(json_object_get(plugin, "path")));

		json_t *manifest = load(path);

		json_object_update_missing(plugin, manifest);
		json_decref(manifest);
	}
	return plugins;
}

int main(int argc, char **argv)
{
	if (argc != 3) {
		fprintf(stderr, "usage: catalog-baseline PLUGINS.JSON SKILLS.JSON\n");
		return 2;
	}

	json_t *all =
		json_pack("{s:o, s:o}", "skills", load(argv[2]), "plugins", load_plugins(argv[1]));
	char *text = json_dumps(all, JSON_INDENT(2));
	int failed = !text || puts(text) < 0;

	free(text);
	json_decref(all);
	return failed;
}
