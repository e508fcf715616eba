/* --recursive, and finding the nested projects of a monorepo. */
#include "support/projects.h"

#include <unistd.h>

static void add_project(const char *folder)
{
	const char *top = keep(getcwd(NULL, 0));

	sh("mkdir -p '%s'", folder);
	ck_assert(chdir(folder) == 0);
	add_tidy("rule\n");
	ck_assert(chdir(top) == 0);
}

static const char *found(void)
{
	bndl_projects *projects;
	const char *paths = "";

	ck_assert_int_eq(bndl_find_projects(&projects, test_context()), BNDL_OK);
	for (size_t i = 0; i < bndl_projects_count(projects); i++)
		paths = text("%s%s%s", paths, i ? " " : "", bndl_projects_path(projects, i));
	bndl_projects_free(projects);
	return paths;
}

TEST(use_doctor_and_status_cover_every_project)
{
	add_project(".");
	add_project("apps/web");
	add_project("apps/web/docs");
	ctl(1, "use --recursive --check");
	assert_contains(ctl(0, "use --recursive").out, "Project apps/web/docs\n");
	assert_file("apps/web/docs/" RULE, "rule\n");
	ctl(0, "use --recursive --check");
	ctl(0, "doctor --recursive");
	write_file("apps/web/" RULE, "edited\n");
	ctl(0, "doctor");
	assert_contains(ctl(1, "doctor --recursive --quiet").err, "in the project apps/web\n");
	assert_contains(ctl(0, "status --recursive").out, "Edited");
}

TEST(a_project_that_fails_stops_no_other)
{
	add_project("a");
	add_project("b");
	write_file("a/.aiwg/aiwg.config", "{");

	const char *json = ctl(1, "use --recursive --json").out;

	ck_assert_str_eq(json_at(json, "search.projects"), "[\"a\",\"b\"]");
	ck_assert_str_eq(json_at(json, "ok"), "false");
	ck_assert_str_eq(json_at(json, "results.0.ok"), "false");
	ck_assert_str_eq(json_at(json, "results.1.ok"), "true");
	assert_exists("b/" RULE);
	assert_absent(".aiwg");
}

TEST(the_search_keeps_to_the_repositorys_own_folders)
{
	static const char *const folders[] = { ".",     "a",      "build/x",    ".hidden",
					       "clone", "kept/y", "vendor/kit", "node_modules/m" };

	for (size_t i = 0; i < COUNT(folders); i++)
		add_project(folders[i]);
	add_project("../outside");
	write_file("vendor/kit/skills/saw/SKILL.md",
		   "---\nname: saw\ndescription: Saw\n---\nSaw.\n");
	ctl(0, "add vendor/kit");
	write_file(".gitignore", "build/\nkept/\n");
	write_file("moved/.aiwg-location", "notes\n");
	sh("ln -s ../outside link && git init -q . && git init -q clone && git add -f kept");
	ck_assert_str_eq(found(), ". a kept/y moved");
}

TEST(a_folder_without_projects_is_the_only_one)
{
	bndl_context *context;

	ck_assert_str_eq(found(), ".");
	ck_assert_int_eq(bndl_projects_new_context(&context, NULL, 0), BNDL_MISUSE);
	ck_assert_ptr_null(context);
}

TEST(a_relative_upstream_means_the_same_folder_for_each_project)
{
	add_project("a/b");
	sh("cp -R \"$CASES/upstream\" ../upstream");
	ctl(0, "use --recursive --upstream ../upstream");
	ctl(2, "use --recursive tidy");
}
