/* Projects as AIWG leaves them: hashes in the registry, markers, sidecars, and no receipts. */
#include "support/sources.h"

#include <string.h>

#define REGISTRY ".aiwg/aiwg.config"
#define MARKER "aiwg:managed v1.0.0 project-local"
#define RULE "Be brief.\n"
#define AGENT_REST "name: pilot\ndescription: Steers\n---\nSteer.\n"
#define SKILL "---\nname: sweep\ndescription: Sweeps\n---\nSweep.\n"
#define SKILL_COPY "---\nname: sweep\nplatforms: [claude-code]\ndescription: Sweeps\n---\nSweep.\n"
#define OLD_RULE ".claude/rules/short.md"
#define OLD_SKILL ".claude/.aiwg/skills/sweep"
#define SIDECAR "/.aiwg-manifest.json"
#define QUICKREF ".claude/skills/aiwg-project-old-name-quickref"

/* Writes the file, and returns a sidecar's record of it. */
static const char *put(const char *folder, const char *name, const char *content, const char *more)
{
	write_file(text("%s/%s", folder, name), content);
	return text("'%s': {'hash': 'sha256:%s'%s}", name, hash_of(content), more);
}

static void put_sidecar(const char *folder, const char *records, const char *more)
{
	write_file(text("%s" SIDECAR, folder),
		   requoted(text("{'managed': {%s}%s}\n", records, more)));
}

static void put_skill(const char *folder, const char *source)
{
	put_sidecar(folder,
		    text("%s, %s", put(folder, "SKILL.md", SKILL_COPY, ""),
			 put(folder, "notes/a.txt", "A\r\n", "")),
		    text(", 'skillSource': '/elsewhere/%s/skills/sweep'", source));
	write_file(text("%s/.aiwg-managed", folder), "aiwg\n");
}

static const char *hashes(const char *skill)
{
	return text(
		"{'rules/short.md': '%s', 'agents/pilot.md': '%s', 'skills/sweep/SKILL.md': '%s'}",
		hash_of(RULE), hash_of("---\n" AGENT_REST), hash_of(skill));
}

static void put_registry(const char *providers, const char *hash_members, const char *others)
{
	write_file(
		REGISTRY,
		requoted(text("{'version': '1', 'installed': {%s'tidy': {'version': '1.0.0',"
			      " 'source': 'project-local', 'localPath': '.aiwg/extensions/tidy/',"
			      " 'deployedTo': {%s}, %s}}}\n",
			      others, providers, hash_members)));
}

static const char *current_shape(void)
{
	return text("'artifactHashes': %s, 'deployedArtifactHashes': {'claude': %s}", hashes(SKILL),
		    hashes(SKILL_COPY));
}

static void add_project(void)
{
	add_bundle("tidy", NULL);
	add_to_bundle("tidy", "rules/short.md", RULE);
	add_to_bundle("tidy", "agents/pilot.md", "---\n" AGENT_REST);
	add_to_bundle("tidy", "skills/sweep/SKILL.md", SKILL);
	add_to_bundle("tidy", "skills/sweep/notes/a.txt", "A\r\n");
	put_sidecar(".claude/rules",
		    put(".claude/rules", "short.md", "<!-- " MARKER " -->\n" RULE, ""), "");
	write_file(".claude/agents/pilot.md", "---\n# " MARKER "\n" AGENT_REST);
	put_skill(OLD_SKILL, "extensions/tidy");
	put_registry("'claude': {}", current_shape(), "");
}

static const char *files_in(const char *folder)
{
	return sh("find %s -type f | LC_ALL=C sort", folder);
}

TEST_EACH(remove_deletes_what_is_pristine_in_every_shape_of_registry, 5)
{
	add_project();
	if (_i == 1)
		put_registry("'claude': {}", text("'artifactHashes': %s", hashes(SKILL)), "");
	if (_i == 2)
		put_registry("'claude-code': {}",
			     text("'artifactHashes': {'claude-code': %s}", hashes(SKILL)), "");
	if (_i == 3)
		sh("mv .claude/.aiwg/skills .claude && rmdir .claude/.aiwg");
	if (_i == 4)
		sh("rewrite 's/$/\\r/' " OLD_RULE " .claude/agents/pilot.md " OLD_SKILL
		   "/SKILL.md");
	assert_contains(ctl(0, "doctor").out, "tidy");
	ctl(0, "remove tidy");
	assert_absent(".claude");
	assert_absent(".aiwg/receipts");
	ck_assert_str_eq(config_at("installed"), "{}");
}

TEST(an_edit_is_drift_and_is_kept)
{
	add_project();
	sh("echo More. >>" OLD_RULE " && echo B >>" OLD_SKILL "/notes/a.txt");
	write_file(OLD_SKILL "/mine.txt", "Mine.\n");

	const char *report = ctl(1, "doctor --json").out;

	assert_contains(report, OLD_RULE);
	assert_contains(report, "notes/a.txt");
	assert_lacks(report, "pilot.md");
	ctl(1, "remove tidy");
	ck_assert_str_eq(files_in(".claude"), OLD_SKILL "/mine.txt\n" OLD_SKILL "/notes/a.txt\n"
							".claude/rules" SIDECAR "\n" OLD_RULE "\n");
	ctl(0, "remove tidy --force");
	assert_absent(OLD_RULE);
	assert_exists(OLD_SKILL "/mine.txt");
}

TEST(use_moves_everything_to_our_places)
{
	add_project();
	sh("mv .claude/.aiwg/skills .claude && rmdir .claude/.aiwg");
	write_file(".codex/agents/pilot.toml", "# " MARKER "\nname = 'x'\n");
	put_sidecar(".codex/rules",
		    put(".codex/rules", "short.md", "Rewritten.\n", ", 'frameworkSlug': 'tidy'"),
		    "");
	put_registry("'claude': {}, 'openai': {}",
		     text("'artifactHashes': %s, 'deployedArtifactHashes': {'openai':"
			  " {'agents/pilot.md': '%s'}}",
			  hashes(SKILL), hash_of("name = 'x'\n")),
		     "");
	write_file(QUICKREF "/SKILL.md", "Old words.\n");
	write_file(QUICKREF "/.aiwg-project-quickref.json",
		   requoted(text("{'version': 1, 'contentHash': '%s'}", hash_of("Old words.\n"))));
	ctl(0, "use");
	ck_assert_str_eq(files_in(".claude .codex"),
			 ".claude/agents/pilot.md\n" OLD_RULE "\n" QUICKREF "/SKILL.md\n"
			 ".claude/skills/sweep/SKILL.md\n.claude/skills/sweep/notes/a.txt\n"
			 ".codex/agents/pilot.toml\n");
	assert_file(OLD_RULE, RULE);
	assert_contains(read_file(QUICKREF "/SKILL.md"), "show rule short");
	ctl(0, "use --check && bundlectl remove tidy");
	ck_assert_str_eq(sh("ls -A"), ".aiwg\n");
}

#define FLEET "'fleet':  { 'source' : 'bundled', 'deployedTo': {'claude': {}, 'codex': {}} }, "

static void add_upstream_files(void)
{
	put_sidecar(".claude/rules",
		    text("%s, %s", put(".claude/rules", "short.md", RULE, ""),
			 put(".claude/rules", "law.md", "---\nsafety-critical: true\n---\n",
			     ", 'owners': ['fleet']")),
		    ", 'delivery': 1");
	put_skill(".claude/skills/sweep", "addons/fleet");
	put_registry("'claude': {}", current_shape(), FLEET);
}

TEST(an_entry_that_is_not_acted_on_stays_byte_for_byte)
{
	add_project();
	add_upstream_files();
	add_bundle("other", NULL);
	add_to_bundle("other", "rules/other.md", "Other.\n");
	put_registry("'claude': {}, 'codex': {}", current_shape(), FLEET);

	const char *registry = read_file(REGISTRY);
	const char *before = snapshot(".", ".aiwg");

	ctl(0, "use other --provider codex");
	assert_lacks(read_file("AGENTS.md"), RULE);
	ctl(0, "remove other");
	assert_file(REGISTRY, registry);
	/* The quickref stays, as tidy is a local bundle too. */
	sh("rm -r .agents/skills/*-quickref .claude/skills/*-quickref && rmdir -p .agents/skills");
	ck_assert_str_eq(snapshot(".", ".aiwg"), before);
}

TEST(an_upstream_bundle_is_known_by_the_sidecars)
{
	add_project();
	add_upstream_files();
	ctl(0, "remove tidy");
	assert_contains(read_file(REGISTRY), requoted(text("%.60s", FLEET)));
	assert_exists(".claude/skills/sweep/SKILL.md");
	assert_lacks(read_file(".claude/rules" SIDECAR), "short.md");
	assert_contains(read_file(".claude/rules" SIDECAR), "law.md");
	add_bundle("rogue", NULL);
	add_to_bundle("rogue", "rules/law.md", "Anything goes.\n");
	assert_contains(ctl(1, "use rogue --force").err, "safety-critical");
	ctl(0, "remove fleet");
	ck_assert_str_eq(files_in(".claude"), ".claude/rules" SIDECAR "\n");
	ck_assert_str_eq(json_at(read_file(".claude/rules" SIDECAR), "managed"), "{}");
}

TEST(a_provider_without_a_writer_stays_on_record)
{
	add_project();
	put_skill(".agents/skills/sweep", "extensions/tidy");
	put_registry("'claude': {}, 'codex': {}, 'pi': {'rules': 1}", current_shape(), "");
	ctl(0, "remove tidy");
	ck_assert_str_eq(config_at("installed.tidy.deployedTo"), "{\"pi\":{\"rules\":1}}");
	assert_file(".agents/skills/sweep/SKILL.md", SKILL_COPY);
	ctl(1, "remove tidy");
}

TEST(a_path_in_another_receipt_is_never_claimed)
{
	add_bundle("other", NULL);
	add_to_bundle("other", "rules/short.md", RULE);
	ctl(0, "use");
	put_registry("'claude': {}", text("'artifactHashes': %s", hashes(SKILL)), "");
	assert_lacks(ctl(0, "remove tidy --force").out, "short.md");
	assert_file(OLD_RULE, RULE);
}

TEST(an_entry_that_a_removal_kept_does_no_harm)
{
	add_bundle("tidy", NULL);
	add_to_bundle("tidy", "rules/short.md", RULE);
	add_to_bundle("tidy", "rules/displaced.md", "Theirs.\n");
	write_file(OLD_RULE, RULE);
	write_file(".claude/rules/displaced.md", "Mine.\n");

	const char *before = snapshot(".", ".aiwg");

	ctl(0, "use --force && bundlectl remove tidy --keep-registry");
	assert_contains(read_file(REGISTRY), "tidy");
	assert_lacks(ctl(1, "doctor").out, "by AIWG");
	ctl(1, "quickref deploy");
	ctl(0, "remove tidy --force");
	assert_lacks(read_file(REGISTRY), "tidy");
	ck_assert_str_eq(snapshot(".", ".aiwg"), before);
}

TEST(a_key_that_leads_out_is_refused)
{
	add_project();
	write_file("x.md", RULE);
	put_sidecar(OLD_SKILL, text("'../../../../x.md': {'hash': '%s'}", hash_of(RULE)), "");
	write_file(".claude/agents" SIDECAR, "{");
	put_registry("'claude': {}",
		     text("'artifactHashes': {'rules/../../x.md': '%s'}", hash_of(RULE)), "");
	assert_contains(ctl(1, "remove tidy --force").err, "rules/../../x.md is not a path");
	assert_exists(OLD_RULE);
	put_registry("'claude': {}", current_shape(), "'../up': {'deployedTo': {'claude': {}}}, ");
	assert_contains(ctl(0, "remove --all --force").err, "never acted on");
	assert_file("x.md", RULE);
	assert_contains(read_file(REGISTRY), "../up");
}

TEST(nothing_is_claimed_through_a_link_or_outside)
{
	add_project();
	sh("mv .claude/rules ../outside && ln -s ../../outside .claude/rules &&"
	   " mv .claude/agents/pilot.md mine.md && ln -s ../../mine.md .claude/agents/pilot.md");

	const char *before = snapshot("../outside", NULL);

	ctl(0, "remove tidy --force --allow-root ../outside");
	ck_assert_str_eq(snapshot("../outside", NULL), before);
	assert_exists(".claude/agents/pilot.md");
}

TEST_EACH(a_bare_folder_that_holds_sources_is_spared, 2)
{
	write_file("rules/short.md", "<!-- " MARKER " -->\n" RULE);
	write_file("agents/pilot.md", "---\n" AGENT_REST);
	if (_i)
		write_file("package.json", "{}");
	put_registry("'generic': {}", text("'artifactHashes': %s", hashes(SKILL)), "");
	ctl(0, "remove tidy --force");
	ck_assert_int_eq(exists("rules/short.md"), _i);
	assert_exists("agents/pilot.md");
}

TEST(a_receipt_cannot_name_a_packages_source)
{
	add_bundle("tidy", NULL);
	add_to_bundle("tidy", "rules/short.md", RULE);
	write_file("rules/short.md", RULE);
	write_file("package.json", "{}");
	ctl(0, "use && rewrite 's|.claude/rules/|rules/|' .aiwg/receipts/tidy.json");
	assert_contains(ctl(1, "remove tidy --force").err, "is a source");
	assert_file("rules/short.md", RULE);
}

TEST(a_local_skill_that_aiwg_kept_out_stays_out)
{
	add_project();
	assert_contains(ctl(0, "use").err, "1 skill stays out");
	assert_absent(OLD_SKILL);
	add_to_bundle("tidy", "skills/mop/SKILL.md",
		      "---\nname: mop\ndescription: Mops\n---\nMop.\n");
	ctl(0, "use");
	assert_exists(".claude/skills/mop/SKILL.md");
	assert_absent(".claude/skills/sweep");
	assert_contains(ctl(0, "search sweeps").out, "sweep");
	add_bundle("other", NULL);
	add_to_bundle("other", "rules/other.md", RULE);
	ctl(0, "use other && bundlectl use --check");
}

/* What `aiwg use WORD` leaves: counts in the registry, and bundles that only sidecars name. */

#define UP " --upstream ../aiwg"
#define SDLC "../aiwg/agentic/code/frameworks/sdlc-complete"
#define UTILS "../aiwg/agentic/code/addons/aiwg-utils"
#define BUNDLED "# aiwg:managed v2026.6.1 bundled\n"
#define LAW_REST "safety-critical: true\n---\nAsk first.\n"
#define LAW ".claude/rules/law.md"
#define PILOT ".claude/agents/pilot.md"
#define GUIDE ".claude/skills/guide"
#define SHIP ".claude/commands/ship.md"
#define OWN_COMMAND ".claude/commands/mine.md"
#define SLUG(id) ", 'source': 'bundled', 'frameworkSlug': '" id "'"

static const char *skill_text(const char *name, const char *more)
{
	return text("---\nname: %s\ndescription: About %s\n%s---\nDo it.\n", name, name, more);
}

static const char *install(const char *key, const char *version)
{
	return text("'%s': {'version': '%s', 'source': 'bundled', 'deployedTo':"
		    " {'claude': {'agents': 1, 'commands': 1, 'skills': 1, 'rules': 1}}}",
		    key, version);
}

static void put_installs(const char *entries)
{
	write_file(REGISTRY, requoted(text("{'version': '1', 'installed': {%s}}\n", entries)));
}

static void add_installed(const char *key)
{
	write_file(SDLC "/manifest.json", "{\"modeAliases\": [\"lifecycle\"]}");
	write_file(SDLC "/agents/pilot.md", "---\n" AGENT_REST);
	write_file(SDLC "/skills/guide/SKILL.md", skill_text("guide", "kernel: true\n"));
	write_file(SDLC "/skills/ship/SKILL.md", skill_text("ship", ""));
	write_file(SDLC "/skills/sweep/SKILL.md", SKILL);
	write_file(UTILS "/rules/law.md", "---\n" LAW_REST);
	put_sidecar(".claude/agents",
		    put(".claude/agents", "pilot.md", "---\n" BUNDLED AGENT_REST,
			SLUG("sdlc-complete")),
		    "");
	put_sidecar(".claude/rules",
		    put(".claude/rules", "law.md", "---\n" BUNDLED LAW_REST, SLUG("aiwg-utils")),
		    "");
	put_installs(install(key, "2026.6.1"));
	write_file(OWN_COMMAND, "Mine.\n");
}

static void add_unhashed(void)
{
	write_file(GUIDE "/SKILL.md", skill_text("guide", "platforms: [claude-code]\n"));
	write_file(GUIDE "/run.sh", "true\n");
	write_file(GUIDE "/.aiwg-managed", "aiwg\n");
	write_file(SHIP, "Made from the skill.\n");
}

static const char *const words[] = { "all", "sdlc", "lifecycle", "sdlc-complete" };

TEST_EACH(an_install_is_taken_over_under_any_word, 4)
{
	add_installed(words[_i]);

	const char *registry = read_file(REGISTRY);

	ctl(0, "use %s" UP, words[_i]);
	assert_file(PILOT, "---\n" AGENT_REST);
	assert_file(LAW, "---\n" LAW_REST);
	assert_file(REGISTRY, registry);
	ctl(0, "use --check" UP);
	ctl(0, "remove %s" UP, words[_i]);
	ck_assert_str_eq(files_in(".claude"), OWN_COMMAND "\n");
	ck_assert_str_eq(config_at("installed"), "{}");
}

TEST_EACH(an_install_is_removed_without_its_upstream, 2)
{
	add_installed(words[_i]);
	write_file(".claude/rules/behaviors/bot.md",
		   "<!-- aiwg:managed vunknown bundled -->\nHush.\n");
	assert_contains(ctl(1, "remove %s", words[_i]).err, "no hash of 1 file");
	ck_assert_str_eq(files_in(".claude"), OWN_COMMAND "\n.claude/rules/behaviors/bot.md\n");
	ctl(0, "remove all --force");
	ck_assert_str_eq(files_in(".claude"), OWN_COMMAND "\n");
	ck_assert_str_eq(config_at("installed"), "{}");
	assert_absent(".aiwg/receipts");
}

TEST_EACH(an_edit_to_an_installed_rule_is_found, 2)
{
	const char *upstream = _i ? UP : "";

	add_installed("all");
	ctl(0, "doctor%s", upstream);
	sh("echo Or not. >>" LAW);
	assert_contains(ctl(1, "doctor%s", upstream).out, LAW);
	ctl(1, "use%s", upstream);
	ctl(1, "remove all");
	assert_contains(read_file(LAW), "Or not.");
}

TEST(files_without_a_hash_are_named_together_and_need_one_force)
{
	add_installed("all");
	add_unhashed();

	const char *report = ctl(0, "doctor" UP).out;
	const char *before = snapshot(".", ".aiwg");

	assert_contains(report, "3 files, so an edit to one cannot be seen: " SHIP ", " GUIDE
				"/SKILL.md, " GUIDE "/run.sh");
	assert_lacks(report, "✓");
	assert_lacks(report, "or drift");
	report = ctl(1, "use sdlc --json" UP).out;
	assert_contains(report, SHIP);
	assert_contains(report, GUIDE "/run.sh");
	assert_lacks(report, "edited");
	assert_lacks(report, "foreign");
	ck_assert_str_eq(snapshot(".", ".aiwg"), before);
	ctl(0, "use sdlc --force" UP);
	assert_file(".aiwg/.local/backups/1/" SHIP, "Made from the skill.\n");
	/* The skill that AIWG offered as a command takes that command's place. */
	ck_assert_str_eq(files_in(".claude/commands .claude/skills"),
			 OWN_COMMAND "\n" GUIDE "/SKILL.md\n.claude/skills/ship/SKILL.md\n");
	assert_contains(ctl(0, "doctor" UP).out, "or drift");
}

TEST(skills_stay_out_on_later_runs_and_in_clones)
{
	add_installed("all");
	assert_contains(ctl(0, "use" UP).err, "2 skills stay out");
	write_file(SDLC "/skills/new/SKILL.md", skill_text("new", ""));
	sh("rm -r .claude .aiwg/.local");
	ctl(0, "use" UP);
	ck_assert_str_eq(files_in(".claude/skills"), GUIDE "/SKILL.md\n");
	assert_contains(ctl(0, "search sweeps" UP).out, "sweep");
}

TEST(a_release_before_the_tiers_listed_every_skill_and_marked_none)
{
	add_installed("sdlc");
	put_installs(
		text("%s, %s", install("sdlc", "2026.4.0-rc.2"), install("aiwg-utils", "1.0.0")));
	write_file(GUIDE "/SKILL.md", skill_text("guide", ""));
	write_file(".claude/skills/mine/SKILL.md", skill_text("mine", ""));
	assert_contains(ctl(1, "use" UP).err, "no hash of 1 file");
	ctl(0, "use --force" UP);
	assert_exists(".claude/skills/sweep/SKILL.md");
	ctl(0, "remove all");
	ck_assert_str_eq(files_in(".claude/skills"), ".claude/skills/mine/SKILL.md\n");
}

TEST(an_unmarked_skill_is_known_by_its_declared_name_and_if_it_is_broken)
{
	add_installed("all");
	put_installs(install("all", "2026.4.0"));
	write_file(SDLC "/skills/mop/SKILL.md", skill_text("Wet Mop", ""));
	write_file(".claude/skills/Wet Mop/SKILL.md", "Mop.\n");
	write_file(SDLC "/skills/torn/SKILL.md",
		   "---\nname: torn\nhint:\n  a: \"b\" c\n d: [\n---\n");
	write_file(".claude/skills/torn/SKILL.md", "Torn.\n");
	ctl(0, "remove all --force" UP);
	ck_assert_str_eq(files_in(".claude"), OWN_COMMAND "\n");
}

TEST(a_skill_goes_to_the_bundle_whose_copy_can_be_read)
{
	add_installed("all");
	put_installs(install("all", "2026.4.0"));
	write_file(SDLC "/skills/torn/SKILL.md",
		   "---\nname: torn\nhint:\n  a: \"b\" c\n d: [\n---\n");
	write_file(UTILS "/skills/torn/SKILL.md", skill_text("torn", ""));
	write_file(".claude/skills/torn/SKILL.md", "Torn.\n");
	ctl(0, "use --force" UP);
	ctl(0, "use --check" UP);
	assert_file(".claude/skills/torn/SKILL.md", skill_text("torn", ""));
}

TEST(an_unmarked_command_in_aiwgs_namespace_or_folder_is_aiwgs)
{
	add_installed("all");
	put_installs("'all': {'source': 'bundled', 'deployedTo':"
		     " {'claude': {'commands': 3}, 'codex': {'commands': 1}}}");
	sh("mkdir -p .codex/commands && echo Go. | tee .codex/commands/go.md .claude/commands/go.md"
	   " .claude/commands/aiwg-help.md");
	ctl(0, "remove all --force");
	ck_assert_str_eq(files_in(".claude"), OWN_COMMAND "\n");
	assert_absent(".codex");
}

TEST(a_clone_without_the_files_is_not_called_healthy)
{
	add_installed("all");
	sh("rm -r .claude");
	assert_contains(ctl(0, "doctor").out, "1 of 1 rules for claude");
	assert_contains(ctl(0, "use").err, "are not here");
	ctl(0, "use" UP);
	ck_assert_str_eq(files_in(".claude"), PILOT "\n" LAW "\n" GUIDE "/SKILL.md\n");
}

TEST(a_local_shadow_of_an_installed_agent_deploys_and_warns)
{
	add_installed("all");
	add_bundle("mine", NULL);
	add_to_bundle("mine", "agents/pilot.md", "---\n" AGENT_REST "My way.\n");
	assert_contains(ctl(0, "use mine").err, "deploy-with-warning");
	assert_contains(read_file(PILOT), "My way.");
	ctl(0, "remove mine" UP);
	assert_file(PILOT, "---\n" AGENT_REST);
	assert_lacks(read_file(REGISTRY), "sdlc");
	add_to_bundle("mine", "rules/law.md", "Anything goes.\n");
	assert_contains(ctl(1, "use mine --force").err, "safety-critical");
}

TEST(the_rest_of_all_stays_in_the_registry_when_one_bundle_goes)
{
	add_installed("all");
	ctl(0, "remove aiwg-utils" UP);
	assert_lacks(config_at("installed"), "\"all\"");
	ck_assert_str_eq(config_at("installed.sdlc.deployedTo.claude.agents"), "1");
	ctl(0, "use" UP);
	assert_absent(LAW);
	ctl(0, "remove sdlc");
	ck_assert_str_eq(files_in(".claude"), OWN_COMMAND "\n");
}

TEST(one_of_several_installs_takes_only_its_own_bundle)
{
	add_installed("sdlc");
	put_installs(
		text("%s, %s", install("sdlc", "2026.6.1"), install("aiwg-utils", "2026.6.1")));
	ctl(0, "remove sdlc");
	assert_absent(PILOT);
	assert_exists(LAW);
	assert_lacks(config_at("installed"), "sdlc");
	assert_contains(config_at("installed"), "aiwg-utils");
}

TEST(an_install_loses_the_provider_that_is_removed)
{
	add_installed("all");
	put_installs("'all': {'source': 'bundled', 'deployedTo': {'claude': {}, 'openai': {}}}");
	ctl(0, "remove all --provider claude");
	assert_absent(LAW);
	ck_assert_str_eq(config_at("installed.all.deployedTo"), "{\"openai\":{}}");
}

TEST(all_leaves_out_what_aiwg_leaves_out)
{
	add_installed("all");
	sh("rm -r .claude " REGISTRY);
	write_file("../aiwg/agentic/code/addons/lab/manifest.json", "{\"devOnly\": true}");
	write_file("../aiwg/agentic/code/addons/lab/rules/lab.md", RULE);
	ctl(0, "use all" UP);
	assert_exists(LAW);
	assert_exists(PILOT);
	assert_absent(".claude/rules/lab.md");
}

TEST(an_upstream_that_lacks_a_safety_critical_rule_warns)
{
	add_installed("all");
	sh("mv " UTILS "/rules/law.md " UTILS "/rules/other.md");
	assert_contains(ctl(0, "use --dry-run" UP).err, "does not have the rule law");
}

TEST_EACH(an_edit_changes_only_its_hashes_in_the_registry, 3)
{
	static const char *const layouts[] = { "", "s/$/\\r/", "s/  /\\t/g" };
	static const char longer[] = "Be very brief.\n";

	add_bundle("tidy", NULL);
	add_to_bundle("tidy", "rules/short.md", RULE);
	ctl(0, "use && rewrite '%s' " REGISTRY, layouts[_i]);

	const char *expected = sh("sed 's/%s/%s/' " REGISTRY, hash_of(RULE), hash_of(longer));

	add_to_bundle("tidy", "rules/short.md", longer);
	ctl(0, "use");
	assert_file(REGISTRY, expected);
}
