/* A bundle's whole life, with the files, the registry and the log at each step. */
#include "support/harness.h"

#define SKILL ".claude/skills/kit-skill/SKILL.md"

static const struct {
	const char *type;
	const char *shelf;
	const char *content;
} kinds[] = {
	{ "extension", "addons", "" },
	{ "addon", "addons", "" },
	{ "framework", "frameworks", "" },
	{ "plugin", "addons", "/payload" },
};

static const char *registered(const char *key)
{
	return config_at(text("installed.kit%s", key));
}

static void assert_last_event(const char *event, const char *type, const char *summary)
{
	const char *json = ctl(0, "activity-log --limit 1 --json").out;

	ck_assert_str_eq(json_at(json, "entries.0.event"), event);
	ck_assert_str_eq(json_at(json, "entries.0.bundle"), "kit");
	ck_assert_str_eq(json_at(json, "entries.0.type"), type);
	assert_contains(json_at(json, "entries.0.summary"), summary);
}

TEST_EACH(from_scaffold_to_removal, COUNT(kinds))
{
	const char *type = kinds[_i].type;
	const char *source = text(".aiwg/%ss/kit", type);
	const char *copy = text("../up/agentic/code/%s/kit", kinds[_i].shelf);
	const char *skill = text("%s/skills/kit-skill/SKILL.md", kinds[_i].content);

	sh("mkdir -p ../up/agentic/code");
	ctl(0, "config set bundlelife.upstream ../up");
	ctl(0, "new-bundle kit --type %s --starter skill", type);
	ctl(0, "validate --strict");
	ck_assert_str_eq(registered(""), "(absent)");
	assert_absent(".aiwg/activity.log");

	const char *scaffolded = snapshot(source, NULL);

	ctl(0, "use");
	assert_file(SKILL, read_file(text("%s%s", source, skill)));
	ck_assert_str_eq(registered(".localPath"), text("%s/", source));
	ck_assert_str_eq(registered(".deployedTo.claude.skills"), "1");
	assert_last_event("deploy", type, "claude: agents=0 commands=0 skills=1 rules=0");
	assert_contains(ctl(0, "doctor").out, "kit");

	ctl(0, "promote kit --cleanup");
	ck_assert_str_eq(snapshot(copy, NULL), scaffolded);
	assert_absent(source);
	ck_assert_str_eq(registered(".source"), "bundled");
	ck_assert_str_eq(registered(".localType"), "(absent)");
	assert_last_event("promote", type, "/kit (source cleaned up)");
	ctl(0, "use --check");
	ctl(0, "doctor");

	sh("echo More. >> %s%s", copy, skill);
	ctl(0, "use kit");
	assert_contains(read_file(SKILL), "More.");
	ck_assert_str_eq(registered(".source"), "bundled");
	assert_last_event("deploy", type, "skills=1");

	ctl(0, "remove kit");
	ck_assert_str_eq(sh("ls -A"), ".aiwg\n");
	ck_assert_str_eq(registered(""), "(absent)");
	assert_last_event("remove", type, "claude=1 reverted");
	assert_exists(text("%s%s", copy, skill));
}

TEST(a_provider_bundle_is_usable_before_and_after_its_promotion)
{
	sh("mkdir -p ../up/agentic/code");
	ctl(0, "config set bundlelife.upstream ../up");
	assert_contains(ctl(0, "new-provider house --extends cursor").out, "use --provider house");
	ctl(0, "new-bundle kit --starter rule");
	ctl(0, "validate --strict");
	ctl(0, "config set providers house");
	ctl(0, "use");
	assert_exists(".cursor/rules/kit.mdc");
	ctl(0, "promote house --cleanup");
	assert_exists("../up/agentic/code/providers/house/manifest.json");
	assert_absent(".aiwg/providers");
	ctl(0, "use --check");
}

TEST(a_safety_critical_bundle_protects_its_rules_once_it_is_upstream)
{
	add_bundle("kit", "\"safety-critical\": true");
	add_to_bundle("kit", "rules/law.md", "Ask first.\n");
	ctl(0, "use");
	ctl(0, "promote kit --to corpus team --cleanup");
	ctl(0, "use --check");
	ctl(0, "new-bundle law --starter rule");
	assert_contains(ctl(1, "use").err, "safety-critical");
}
