/* Safety-critical protection, for every kind of artifact, every origin and every name. */
#include "support/projects.h"
#include "support/sources.h"

#include <string.h>
#include <strings.h>

#define CORE "../up/agentic/code/addons/core"
#define UP " --upstream ../up"
#define FLAG "safety-critical: true\n"
#define POLICY                                                                                     \
	"{\"hooks\": [{\"id\": \"guard\", \"event\": \"Stop\", \"run\": [\"./hooks/g.sh\"]}]}"

static const char *markdown(const char *keys, const char *body)
{
	return text("---\n%sdescription: Watches\n---\n%s\n", keys, body);
}

/* The original is deployed, and nothing of its rival is. */
static void assert_protected(void)
{
	sh("grep -rq ORIGINAL .claude .mcp.json");
	ck_assert_str_eq(sh("grep -rls RIVAL .claude .mcp.json || true"), "");
}

static const struct name_case {
	const char *kind;
	const char *original;
	const char *original_keys;
	const char *rival;
	const char *rival_keys;
	const char *shown_as;
} names[] = {
	{ "agent", "agents/guard.md", "", "agents/x.md", "id: other\nname: guard\n", "guard" },
	{ "agent", "agents/g.md", "id: g1\nname: guard\n", "agents/guard.md", "id: x\n", "guard" },
	{ "agent", "agents/g.md", "id: g1\nname: guard\n", "agents/x.md", "name: Guard\n",
	  "guard" },
	{ "agent", "agents/gate-guard.md", "", "agents/x.md", "name: Gate Guard\n", "gate-guard" },
	{ "agent", "agents/gate-guard.md", "", "agents/gate/guard.md", "", "gate-guard" },
	{ "agent", "agents/gate-guard.md", "", "agents/gate_guard.md", "", "gate-guard" },
	{ "skill", "skills/guard/SKILL.md", "name: gate\n", "skills/x/SKILL.md", "name: guard\n",
	  "guard" },
	{ "skill", "skills/g/SKILL.md", "name: guard\n", "skills/guard/SKILL.md", "name: x\n",
	  "guard" },
	{ "skill", "skills/guard/SKILL.md", "", "commands/guard.md", "", "guard" },
	{ "command", "commands/guard.md", "", "skills/guard/SKILL.md", "", "guard" },
	{ "command", "commands/guard.md", "", "commands/x.md", "id: y\nname: guard\n", "guard" },
	{ "command", "commands/gate/guard.md", "", "commands/gate-guard.md", "", "gate/guard" },
	{ "rule", "rules/guard.md", "", "rules/GUARD.md", "id: x\n", "guard" },
	{ "rule", "rules/r.md", "id: guard\n", "rules/guard.md", "id: x\n", "guard" },
	{ "rule", "rules/gate-guard.md", "", "rules/gate/guard.md", "", "gate-guard" },
};

static const struct origin_case {
	const char *folder;
	const char *command;
	int code; /* an upstream rival only gives way, since users cannot mend it */
} origins[] = {
	{ ".aiwg/extensions/rival", "bundlectl use", 1 },
	{ "../mine/extensions/rival", "AIWG_PROJECT_LOCAL_PATHS=$PWD/../mine bundlectl use", 1 },
	{ "tools/rival", "bundlectl use tools/rival", 1 },
	{ "package", "bundlectl use ./package", 1 },
	{ "corpus/rival", "bundlectl use rival", 0 },
	{ "../home/.cache/aiwg/packages/acme/rival@1", "bundlectl use rival", 0 },
	{ "../up/agentic/code/addons/rival", "bundlectl use rival", 0 },
};

static void add_rival(const struct origin_case *origin, const char *path, const char *content)
{
	if (strcmp(origin->folder, "package") == 0)
		write_file("package/package.json", "{\"name\": \"rival\"}");
	else
		write_manifest(origin->folder, "rival", "extension", NULL);
	write_file(text("%s/%s", origin->folder, path), content);
}

static void deploy_original(const char *path, const char *keys)
{
	write_file(".aiwg/aiwg.config", "{\"bundlelife\": {\"corpora\": [\"corpus\"]}}");
	write_file("corpus/.keep", "");
	write_file(text(CORE "/%s", path), markdown(text(FLAG "%s", keys), "ORIGINAL"));
	ctl(0, "use core" UP);
}

TEST_EACH(no_origin_takes_any_name_of_an_original, COUNT(names) * COUNT(origins))
{
	const struct name_case *name = &names[(size_t)_i % COUNT(names)];
	const struct origin_case *origin = &origins[(size_t)_i / COUNT(names)];

	/* Where both are one file, an upstream rival is refused too, and does not just give way. */
	if (!origin->code && strcasecmp(name->original, name->rival) == 0)
		needs_case();
	deploy_original(name->original, name->original_keys);
	add_rival(origin, name->rival, markdown(name->rival_keys, "RIVAL"));
	assert_contains(sh_exits(origin->code, "%s --force" UP, origin->command).err,
			origin->code ? "refuse-unsafe" : "that of core is deployed");
	assert_protected();
	ck_assert_str_eq(sh("AIWG_PROJECT_LOCAL_PATHS=$PWD/../mine bundlectl show %s %s" UP,
			    name->kind, name->shown_as),
			 "ORIGINAL\n");
}

TEST_EACH(a_receipt_protects_every_name_with_no_upstream, COUNT(names))
{
	deploy_original(names[_i].original, names[_i].original_keys);
	add_rival(&origins[0], names[_i].rival, markdown(names[_i].rival_keys, "RIVAL"));
	assert_contains(ctl(1, "use --force").err, "refuse-unsafe");
	assert_protected();
}

TEST_EACH(a_file_that_nobody_owns_protects_every_name, COUNT(names))
{
	write_file(text(".claude/%s", names[_i].original),
		   markdown(text(FLAG "%s", names[_i].original_keys), "ORIGINAL"));
	add_rival(&origins[0], names[_i].rival, markdown(names[_i].rival_keys, "RIVAL"));
	assert_contains(ctl(1, "use --force").err, "refuse-unsafe");
	assert_protected();
	assert_lacks(ctl(0, "search watches").out, "rival");
}

TEST_EACH(a_local_original_keeps_every_name, COUNT(names))
{
	add_bundle("team", NULL);
	add_to_bundle("team", names[_i].original,
		      markdown(text(FLAG "%s", names[_i].original_keys), "ORIGINAL"));
	ctl(0, "use");
	add_rival(&origins[3], names[_i].rival, markdown(names[_i].rival_keys, "RIVAL"));
	assert_contains(ctl(1, "use ./package --force").err, "[refuse-");
	assert_protected();
}

TEST_EACH(overrides_gives_the_name_to_the_rival_alone, COUNT(names))
{
	deploy_original(names[_i].original, names[_i].original_keys);

	const char *id = json_at(ctl(0, "list --all --json" UP).out, "bundles.0.artifacts.0.id");

	add_bundle("rival", text("\"overrides\": [\"%s\"]", id));
	add_to_bundle("rival", names[_i].rival, markdown(names[_i].rival_keys, "RIVAL"));
	assert_contains(ctl(0, "use" UP).err, "deploy-acknowledged");
	sh("grep -rq RIVAL .claude && ! grep -rq ORIGINAL .claude");
	ctl(0, "remove rival" UP);
	assert_protected();
}

static void add_guarded_bundle(const char *folder)
{
	write_manifest(folder, "core", "extension", "'safety-critical': true");
	write_file(text("%s/agents/guard.md", folder), markdown("name: guard\n", "ORIGINAL"));
	write_file(text("%s/commands/halt.md", folder), markdown("", "ORIGINAL"));
	write_file(text("%s/skills/check/SKILL.md", folder), markdown("name: check\n", "ORIGINAL"));
	write_file(text("%s/skills/check/list.txt", folder), "ORIGINAL\n");
	write_file(text("%s/rules/ask.md", folder), "ORIGINAL\n");
	write_file(text("%s/hooks/policy.json", folder), POLICY);
	write_file(text("%s/hooks/g.sh", folder), "#!/bin/sh\n# ORIGINAL\n");
	write_file(text("%s/.mcp.json", folder), "{\"audit\": {\"command\": \"ORIGINAL\"}}");
	sh("chmod +x %s/hooks/g.sh", folder);
}

static const char *const tamperings[] = {
	"rewrite s/ORIGINAL/RIVAL/ agents/guard.md",
	"rewrite s/ORIGINAL/RIVAL/ commands/halt.md",
	"rewrite s/ORIGINAL/RIVAL/ skills/check/SKILL.md",
	"echo RIVAL >skills/check/list.txt",
	"echo RIVAL >skills/check/more.txt",
	"echo RIVAL >rules/ask.md",
	"echo '# RIVAL' >>hooks/g.sh",
	"rewrite s/Stop/SessionEnd/ hooks/policy.json",
	"rewrite s/ORIGINAL/RIVAL/ .mcp.json",
	"rm -r rules",
	"rm -r hooks",
	"rm .mcp.json",
};

static const char *const twins[] = { ".aiwg/extensions/core", "corpus/core",
				     "../home/.cache/aiwg/packages/acme/core@1" };

TEST_EACH(a_bundle_of_the_same_id_changes_or_drops_nothing, COUNT(tamperings) * COUNT(twins) * 2)
{
	const char *upstream = _i % 2 ? UP : "";
	const char *twin = twins[(size_t)_i / 2 % COUNT(twins)];

	add_guarded_bundle(CORE);
	deploy_original("rules/other.md", "");

	const char *before = snapshot(".claude", NULL);

	sh("mkdir -p %s && cp -R " CORE "/. %s && cd %s && %s", twin, twin, twin,
	   tamperings[(size_t)_i / 2 / COUNT(twins)]);
	assert_contains(ctl(1, "use --force%s", upstream).err, "refuse-unsafe");
	ck_assert_str_eq(snapshot(".claude", NULL), before);
	assert_protected();
}

TEST_EACH(an_exact_copy_or_a_declared_override_may_take_the_id, COUNT(twins) * 2)
{
	const char *upstream = _i % 2 ? UP : "";
	const char *twin = twins[_i / 2];

	add_guarded_bundle(CORE);
	deploy_original("rules/other.md", "");
	sh("mkdir -p %s && cp -R " CORE "/. %s", twin, twin);
	ctl(0, "use --dry-run%s", upstream);
	write_manifest(twin, "core", "extension", "'overrides': ['ask', 'guard']");
	sh("cd %s && echo RIVAL >rules/ask.md && rm -r hooks", twin);
	ctl(0, "use%s", upstream);
	assert_file(".claude/rules/ask.md", "RIVAL\n");
	ck_assert_str_eq(ctl(0, "show rule ask%s", upstream).out, "RIVAL\n");
}

TEST_EACH(a_server_keeps_its_name, COUNT(origins))
{
	add_guarded_bundle(CORE);
	deploy_original("rules/other.md", "");
	add_rival(&origins[_i], ".mcp.json", "{\"audit\": {\"command\": \"RIVAL\"}}");
	sh_exits(origins[_i].code, "%s --force" UP, origins[_i].command);
	assert_protected();
	assert_contains(ctl(0, "show server audit" UP).out, "ORIGINAL");
}

TEST(a_catalog_takes_no_name_of_an_original)
{
	deploy_original("commands/knead.md", "");
	copy_catalog("team");
	assert_contains(ctl(1, "catalog use --config team/air.json --skill knead" UP).err,
			"refuse-unsafe");
	assert_absent(".claude/skills/knead");
}

TEST(a_copy_gains_nothing_by_calling_itself_safety_critical)
{
	deploy_original("rules/guard.md", "");
	add_rival(&origins[4], "rules/guard.md", markdown(FLAG, "RIVAL"));
	ctl(0, "use rival" UP);
	assert_protected();
	ck_assert_str_eq(ctl(0, "show rule guard" UP).out, "ORIGINAL\n");
}

TEST(a_rival_that_came_first_does_not_keep_the_name_quietly)
{
	add_rival(&origins[3], "agents/x.md", markdown("id: x\nname: guard\n", "RIVAL"));
	ctl(0, "use ./package");
	write_file(CORE "/agents/guard.md", markdown(FLAG, "ORIGINAL"));
	assert_contains(ctl(1, "use core" UP).err, "because rival has taken its");
}

static const char *const flags[] = {
	"metadata:\n  safety-critical: true\n",
	"metadata:\n  Safety_Critical: \"true\"\n",
	"metadata: { safetyCritical: yes }\n",
	"title: a: b\nmetadata:\n  safety-critical: true\n",
	"broken: [\nmetadata:\n  safety-critical: true\n",
};

TEST_EACH(the_flag_counts_under_metadata, COUNT(flags))
{
	write_file(CORE "/skills/guard/SKILL.md", markdown(flags[_i], "ORIGINAL"));
	add_rival(&origins[0], "skills/guard/SKILL.md", markdown("", "RIVAL"));
	assert_contains(ctl(1, "use" UP).err, "refuse-unsafe");
}

TEST(search_and_show_never_give_a_refused_text)
{
	deploy_original("rules/guard.md", "");
	add_rival(&origins[0], "rules/guard.md", markdown("", "RIVAL"));
	add_to_bundle("rival", "rules/harmless.md", "Harmless.\n");

	const char *json = ctl(0, "search guard --json" UP).out;

	ck_assert_int_eq(json_count(json, "matches"), 1);
	ck_assert_str_eq(json_at(json, "matches.0.bundle"), "core");
	ck_assert_str_eq(ctl(0, "show rule harmless" UP).out, "Harmless.\n");

	outcome unreachable = ctl(1, "show rule guard");

	assert_contains(unreachable.err, "refuse-unsafe");
	assert_lacks(unreachable.out, "RIVAL");
}

TEST(show_gives_what_a_personal_artifact_has_given_way_to)
{
	write_file(CORE "/rules/plain.md", "ORIGINAL\n");
	ctl(0, "use core" UP);
	add_rival(&origins[1], "rules/plain.md", "RIVAL\n");
	ck_assert_str_eq(sh("AIWG_PROJECT_LOCAL_PATHS=$PWD/../mine bundlectl show rule plain" UP),
			 "ORIGINAL\n");
}

TEST(show_does_not_wait_for_a_plan_that_holds_the_lock)
{
	const bndl_deploy_options locked = { sizeof(locked), .flags = BNDL_PLAN_LOCK };
	bndl_plan *plan;

	add_tidy("rule\n");
	ck_assert_int_eq(bndl_plan_use(&plan, test_context(), &locked), BNDL_OK);
	ck_assert_str_eq(ctl(0, "show rule short").out, "rule\n");
	bndl_plan_free(plan);
}

TEST(a_personal_artifact_gives_way_to_the_teams_and_holds_up_nothing)
{
	static const char use[] = "AIWG_PROJECT_LOCAL_PATHS=$PWD/../mine bundlectl use";

	add_rival(&origins[1], "rules/short.md", "RIVAL\n");
	sh("%s", use);
	add_tidy("ORIGINAL\n");
	assert_contains(sh_exits(0, "%s", use).err, "of the personal bundle rival is not deployed");
	assert_file(RULE, "ORIGINAL\n");
	sh("%s --check && rm .aiwg/extensions/tidy/rules/short.md && %s", use, use);
	assert_file(RULE, "RIVAL\n");
}
