/* Names that macOS or Windows take for one, or cannot have, and file systems without modes. */
#include "support/exfat.h"
#include "support/projects.h"
#include "support/repositories.h"

#define KIT ".aiwg/extensions/kit"
#define CORE "../up/agentic/code/addons/core"
#define SKILL "---\nname: saw\ndescription: d\n---\n"
#define RECEIPT ".aiwg/receipts/kit.json"

static const char *const spellings[][2] = {
	{ "caf\xc3\xa9", "cafe\xcc\x81" },
	{ "\xc3\xa9t\xc3\xa9", "\xc3\x89T\xc3\x89" },
	{ "\xc3\x89z", "e\xcc\x81z" },
	{ "keys", "\xe2\x84\xaa"
		  "eys" }, /* the Kelvin sign */
	{ "guard", "gu\xe2\x80\x8c"
		   "ard" },
};

TEST_EACH(another_spelling_cannot_replace_a_safety_critical_rule, COUNT(spellings))
{
	write_file(CORE "/manifest.json", "{\"id\": \"core\"}");
	write_file(text(CORE "/rules/%s.md", spellings[_i][0]),
		   "---\nsafety-critical: true\n---\nORIGINAL\n");
	add_bundle("kit", NULL);
	add_to_bundle("kit", text("rules/%s.md", spellings[_i][1]), "RIVAL\n");
	assert_contains(ctl(1, "use --upstream ../up").err, "safety-critical");
	ck_assert_str_eq(sh("grep -rls RIVAL .claude || true"), "");
}

TEST_EACH(two_bundles_collide_over_two_spellings, COUNT(spellings))
{
	for (int i = 0; i < 2; i++) {
		add_bundle(i ? "oak" : "elm", NULL);
		add_to_bundle(i ? "oak" : "elm", text("rules/%s.md", spellings[_i][i]),
			      text("Rule %d.\n", i));
	}
	assert_contains(ctl(1, "use").err, "oak");
	assert_absent(".claude/rules");
}

TEST_EACH(a_bundle_may_not_have_both_spellings, COUNT(spellings))
{
	needs_case();
	add_bundle("kit", NULL);
	add_to_bundle("kit", "skills/saw/SKILL.md", SKILL);
	for (int i = 0; i < 2; i++)
		add_to_bundle("kit", text("skills/saw/%s.txt", spellings[_i][i]), "text\n");
	assert_contains(ctl(1, "validate --json").out, "case-collision");
}

static const struct {
	const char *path;
	const char *blamed; /* NULL if Windows can have it */
} names[] = {
	{ "aux", "aux" },
	{ "NUL.tar.gz", "NUL.tar.gz" },
	{ "con .txt", "con .txt" },
	{ "Com1.txt", "Com1.txt" },
	{ "lpt\xc2\xb2", "lpt\xc2\xb2" },
	{ "CONOUT$", "CONOUT$" },
	{ "a:b/c.txt", "a:b" },
	{ "why?.txt", "why?.txt" },
	{ "etc./c.txt", "etc." },
	{ "end ", "end " },
	{ "auxiliary.txt" },
	{ "com10.txt" },
	{ "com.txt" },
	{ "a.con" },
	{ ".nul" },
};

TEST_EACH(validate_warns_of_a_name_that_windows_cannot_have, COUNT(names))
{
	needs_case(); /* which stands for a file system that allows such names */
	add_bundle("kit", NULL);
	add_to_bundle("kit", "skills/saw/SKILL.md", SKILL);
	add_to_bundle("kit", text("skills/saw/%s", names[_i].path), "text\n");

	const char *json = ctl(0, "validate --json").out;

	ck_assert_int_eq(json_count(json, "diagnostics"), names[_i].blamed != NULL);
	if (names[_i].blamed) {
		ck_assert_str_eq(json_at(json, "diagnostics.0.code"), "windows-name");
		ck_assert_str_eq(json_at(json, "diagnostics.0.file"),
				 text(KIT "/skills/saw/%s", names[_i].blamed));
	}
}

TEST(a_folder_or_an_id_that_windows_cannot_have_is_named_once)
{
	add_bundle("prn", NULL);
	add_to_bundle("prn", "rules/aux/a.md", "A.\n");
	add_to_bundle("prn", "rules/aux/b.md", "B.\n");

	const char *json = ctl(0, "validate --json").out;

	ck_assert_int_eq(json_count(json, "diagnostics"), 2);
	assert_contains(json, "named after this id");
}

static void add_kit_with_script(void)
{
	needs_modes();
	add_bundle("kit", NULL);
	add_to_bundle("kit", "skills/saw/SKILL.md", SKILL);
	add_to_bundle("kit", "skills/saw/notes.txt", "Notes.\n");
	add_to_bundle("kit", "skills/saw/run", "#!/bin/sh\n");
	sh("chmod +x " KIT "/skills/saw/run");
}

/* Every file is executable there, or none is. */
static const char *const masks[] = { "fmask=022", "fmask=133" };

TEST_EACH(a_checkout_without_modes_has_no_drift, COUNT(masks))
{
	add_kit_with_script();
	ctl(0, "use && rm -r .aiwg/.local && cp " RECEIPT " ~/receipt");
	check_on_exfat(masks[_i],
		       "quietly use --check; quietly doctor; quietly use; quietly use --check\n"
		       "quietly doctor; cmp " RECEIPT " ~/receipt\n"
		       "echo More. >>" KIT "/skills/saw/notes.txt; echo : >>" KIT
		       "/skills/saw/run\n"
		       "quietly use; quietly use --check; grep -c '\"executable\"' " RECEIPT,
		       "1\n");
}

TEST_EACH(a_source_with_modes_causes_no_drift_where_there_are_none, COUNT(masks))
{
	add_kit_with_script();
	sh("chmod 600 " KIT "/skills/saw/notes.txt && mv " KIT " ~/kit");
	check_on_exfat(masks[_i],
		       "quietly add ~/kit; quietly use --check; quietly doctor\n"
		       "grep -c '\"executable\"' " RECEIPT,
		       "1\n");
}

TEST_EACH(a_pin_holds_in_a_cache_without_modes, COUNT(masks))
{
	needs_modes();
	write_file("../knots/skills/bowline/tie", "#!/bin/sh\n");
	sh("chmod +x ../knots/skills/bowline/tie");
	make_knots(false);
	sh("cp -R ../knots ~/knots && bundlectl add ~/knots#main && rm -r .claude");
	check_on_exfat(masks[_i],
		       "export XDG_CACHE_HOME=$PWD/../cache; quietly use --allow-root ~/knots\n"
		       "rm -r .claude; quietly use --offline; quietly use --check; deployed",
		       ".claude/skills/bowline/SKILL.md\n.claude/skills/bowline/tie\n");
}

TEST(a_share_that_shows_every_file_as_executable_changes_no_receipt)
{
	add_kit_with_script();
	ctl(0, "use && cp " RECEIPT " ~/receipt && chmod -R 777 .");
	ctl(0, "use --check && bundlectl use && cmp " RECEIPT " ~/receipt");

	/* With modes back, the outputs follow their sources again. */
	sh("chmod 644 " KIT "/skills/saw/SKILL.md " KIT "/skills/saw/notes.txt");
	ctl(0, "use && cmp " RECEIPT " ~/receipt && test -x .claude/skills/saw/run");
}
