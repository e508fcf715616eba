#include "support/projects.h"

#include <string.h>
#include <unistd.h>

void add_tidy(const char *rule)
{
	add_bundle("tidy", NULL);
	add_to_bundle("tidy", "rules/short.md", rule);
}

void deploy_tidy(const char *rule)
{
	add_tidy(rule);
	ctl(0, "use");
}

/* The source tree may be read-only. */
static void copy_example(const char *name, const char *folder)
{
	sh("mkdir -p %s && cp -R \"$SRCDIR\"/examples/%s/. %s && chmod -R u+w %s", folder, name,
	   folder, folder);
}

void add_example_bundles(void)
{
	copy_example("bundles", ".aiwg/extensions");
}

void copy_catalog(const char *folder)
{
	copy_example("catalog", folder);
}

const char *step_at(const char *json, const char *path)
{
	for (int i = 0, count = json_count(json, "steps"); i < count; i++)
		if (strcmp(json_at(json, text("steps.%d.path", i)), path) == 0)
			return text("%s/%s", json_at(json, text("steps.%d.action", i)),
				    json_at(json, text("steps.%d.reason", i)));
	return "none";
}

void commit_all(void)
{
	sh("{ test -d .git || git init -q -b main; } && git add -A && git commit -q -m change");
}

const char *as_ordinary_user(void)
{
	/* A copy, because that user may not be able to reach the build folder. */
	sh("mkdir -p ../bin && cp \"$BUNDLECTL\" ../bin");
	if (geteuid() != 0)
		return "../bin/";
	sh("chown -R 65534:65534 ..");
	return "setpriv --reuid=65534 --regid=65534 --clear-groups ../bin/";
}
