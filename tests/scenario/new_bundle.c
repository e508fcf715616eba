#include "support/sources.h"

#include <string.h>

static const char *const types[] = { "extension", "addon", "framework", "plugin" };
static const char *const starters[] = { "skill", "rule", "agent", "minimal" };
static const char *const deployed[] = { ".claude/skills/kit-skill/SKILL.md", ".claude/rules/kit.md",
					".claude/agents/kit.md", ".aiwg/receipts/kit.json" };

TEST_EACH(every_type_and_starter_validates_deploys_and_promotes, COUNT(types) * COUNT(starters))
{
	const char *type = types[_i / 4];

	ck_assert_str_eq(
		ctl(0, "new-bundle kit --type %s --starter %s", type, starters[_i % 4]).err, "");
	assert_lacks(read_file(text(".aiwg/%ss/kit/manifest.json", type)), "$schema");
	ctl(0, "validate --strict");
	ck_assert_str_eq(ctl(0, "use").err, "");
	assert_exists(deployed[_i % 4]);
	ctl(0, "promote kit --to corpus team --cleanup");
	ctl(0, "use --check");
}

TEST(the_default_is_an_extension_with_a_skill)
{
	const char *preview = ctl(0, "new-bundle kit --dry-run --json").out;

	ck_assert_str_eq(sh("ls -A"), "");
	ck_assert_str_eq(json_at(preview, "path"), ".aiwg/extensions/kit");
	assert_contains(ctl(0, "new-bundle kit --expect %s", json_at(preview, "digest")).out,
			"bundlectl use kit");
	ck_assert_str_eq(sh("find . -type f | sort"),
			 "./.aiwg/extensions/kit/README.md\n./.aiwg/extensions/kit/manifest.json\n"
			 "./.aiwg/extensions/kit/skills/kit-skill/SKILL.md\n");
}

TEST_EACH(a_description_stays_text, 3)
{
	static const char description[] =
		"1. a: \"b\" 'c' \\ #d\n---\nsafety-critical: true\n<!-- [x](y) \xf0\x9f\x8e\x89 $ARGUMENTS";
	const bndl_scaffold_options options = { sizeof(options), "kit", .starter = starters[_i],
						.description = description };
	bndl_plan *plan;

	ck_assert_int_eq(bndl_plan_scaffold(&plan, test_context(), &options), BNDL_OK);
	ck_assert_int_eq(bndl_plan_apply(plan), BNDL_OK);
	bndl_plan_free(plan);

	const bndl_bundle *bundle = bundle_in(load_sources(NULL, BNDL__CONTENT), "kit");
	const bndl_artifact *artifact = bndl_bundle_artifact(bundle, 0);

	ck_assert_str_eq(bundle->identity.description, description);
	ck_assert_str_eq(bndl__yaml_text(&artifact->frontmatter.root, "description"), description);
	ck_assert(!artifact->safety_critical);
	assert_contains(
		read_file(".aiwg/extensions/kit/README.md"),
		"\n\n1\\. a: \"b\" 'c' \\\\ \\#d --- safety-critical: true \\<!-- \\[x\\](y) ");
}

static const char *const odd_ids[] = {
	"1",      "no",       "a--b",
	"readme", "manifest", "a23456789012345678901234567890123456789012345678901234567-901234"
};

TEST_EACH(any_id_gives_a_starter_that_deploys, COUNT(odd_ids) * 3)
{
	ctl(0, "new-bundle %s --starter %s", odd_ids[_i / 3], starters[_i % 3]);
	ctl(0, "validate --strict");
	ck_assert_uint_eq(
		bundle_in(load_sources(NULL, BNDL__CONTENT), odd_ids[_i / 3])->artifacts.count, 1);
	ck_assert_str_eq(ctl(0, "use").err, "");
}

static const struct {
	const char *arguments;
	int code;
	const char *message;
} refusals[] = {
	{ "new-bundle 'My Kit'", 1, "try my-kit" },
	{ "new-bundle ../..", 1, "is not an id" },
	{ "new-bundle x --description ' '", 1, "1 to 1024" },
	{ "new-bundle x --description \"$(printf '\\377')\"", 1, "UTF-8" },
	{ "new-bundle x --description \"$(printf %01025d 0)\"", 1, "1 to 1024" },
	{ "new-bundle x --type adon", 2, "did you mean" },
	{ "new-bundle x --starter hook", 2, "minimal" },
	{ "new-provider x --extends generic", 2, "not a known provider to extend" },
	{ "new-bundle kit --type addon", 1, "taken by .aiwg/extensions/kit" },
	{ "new-bundle husk --type addon", 1, "taken by .aiwg/addons/husk" },
	{ "new-bundle base --upstream ../up", 1, "addons/base" },
	{ "new-provider cursor", 1, "a built-in provider" },
	{ "new-bundle x --type plugin", 1, "leads out of the project" },
};

TEST_EACH(a_refusal_writes_nothing, COUNT(refusals))
{
	add_bundle("kit", NULL);
	sh("mkdir -p .aiwg/addons/husk ../up/agentic/code/addons/base && ln -s ../../up .aiwg/plugins");

	const char *before = snapshot(".", NULL);

	assert_contains(ctl(refusals[_i].code, "%s", refusals[_i].arguments).err,
			refusals[_i].message);
	ck_assert_str_eq(snapshot(".", NULL), before);
}

TEST(no_bundle_is_made_past_the_limit)
{
	for (int i = 0; i < 200; i++)
		add_bundle(text("b%d", i), NULL);
	assert_contains(ctl(1, "new-bundle kit").err, "limit of 200");
}

TEST(a_relocated_root_is_followed)
{
	write_file(".aiwg-location", "../notes/aiwg\n");
	ctl(0, "allow ../notes");
	ctl(0, "new-bundle kit");
	assert_exists("../notes/aiwg/extensions/kit/manifest.json");
	assert_absent(".aiwg");
	ctl(0, "use");
	ctl(0, "promote kit --to corpus team --cleanup");
	assert_file("../notes/aiwg/aiwg.config", read_file(".aiwg/aiwg.config"));
	ctl(0, "use --check");
}

TEST(it_is_said_if_git_would_ignore_the_bundle)
{
	sh("mkdir .git");
	write_file(".gitignore", ".aiwg/\n");
	assert_contains(ctl(0, "new-bundle kit").err, "git ignores this");
	assert_file(".gitignore", ".aiwg/\n");
}

TEST(a_provider_bundle_says_what_will_not_work)
{
	assert_contains(ctl(0, "new-bundle a --type provider --starter rule").err, "gets no rule");
	assert_contains(ctl(0, "new-provider b --extends hermes").err, "only AIWG can deploy");
	assert_contains(ctl(0, "new-provider c --extends gemini").err, "AIWG does not know");
	ctl(0, "validate");
}
