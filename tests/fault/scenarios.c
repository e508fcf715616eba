#include "fault/scenarios.h"

#include "support/projects.h"
#include "support/repositories.h"
#include "support/sources.h"

#include <stdlib.h>

#define KIT ".aiwg/extensions/kit/"

static void add_skill(const char *folder, const char *name, const char *body)
{
	write_file(text("%sskills/%s/SKILL.md", folder, name),
		   text("---\nname: %s\ndescription: A skill\n---\n%s\n", name, body));
}

static void add_kit(void)
{
	add_bundle("kit", NULL);
	add_skill(KIT, "saw", "Cut.");
	add_to_bundle("kit", "rules/tidy.md", "Tidy up.\n");
}

static void add_wiring(const char *folder)
{
	write_file(text("%shooks/guard.sh", folder), "#!/bin/sh\n");
	write_file(text("%shooks/policy.json", folder),
		   requoted("{'hooks': [{'id': 'guard', 'event': 'Stop', 'timeout': 5,"
			    " 'run': ['./hooks/guard.sh']}]}"));
	write_file(text("%s.mcp.json", folder),
		   requoted("{'mcpServers': {'shed': {'command': 'open-the-garden-shed'}}}"));
	sh("chmod +x %shooks/guard.sh", folder);
}

/* Whole files, and entries in shared files of every syntax. */
static void prepare_first_use(void)
{
	add_kit();
	add_wiring(KIT);
	write_file(".aiwg/aiwg.config",
		   requoted("{'providers': ['claude', 'codex'], 'note': '" MINE "a'}\n"));
	write_file(".claude/settings.json", "{ // " MINE "b\n}\n");
	write_file(".codex/config.toml", "model = \"" MINE "c\"\n");
	write_file("AGENTS.md", MINE "d\n");
	sh("chmod 600 .claude/settings.json");
}

/* A tree, with hooks and a server that run from it, and each kind of reference into it. */
static void prepare_tree(void)
{
	add_bundle("kit", NULL);
	add_skill(KIT, "saw",
		  "Run ${CLAUDE_PLUGIN_ROOT}/tools/cut.js, as [this](../../tools/a.md) says.");
	add_to_bundle("kit", "rules/tidy.md",
		      "Keep [notes](../tools/a.md) in ${CLAUDE_PLUGIN_DATA}.\n");
	add_to_bundle("kit", "tools/a.md", "See ${CLAUDE_PLUGIN_ROOT}/tools.\n");
	add_to_bundle("kit", "tools/cut.js", "\n");
	add_to_bundle(
		"kit", "hooks/hooks.json",
		requoted(
			"{'hooks': {'Stop': [{'hooks': [{'type': 'prompt', 'prompt': 'Done?'},"
			"{'type': 'command', 'command': 'node ${CLAUDE_PLUGIN_ROOT}/tools/cut.js'}]}]}}"));
	add_to_bundle(
		"kit", ".mcp.json",
		requoted(
			"{'mcpServers': {'shed': {'command': 'node', 'cwd': '${CLAUDE_PLUGIN_DATA}',"
			"'args': ['${CLAUDE_PLUGIN_ROOT}/tools/cut.js', '${KEY}']}}}"));
	write_file(".aiwg/aiwg.config", requoted("{'providers': ['claude', 'warp']}\n"));
	write_file(".agents/bundles/kit/tools/node_modules/own", MINE "a\n");
}

/* An update, a change of mode, a folder that goes, and a file that becomes a folder. */
/* Two branches that each added a bundle and a rule, as git leaves them. */
static void prepare_merge(void)
{
	write_file(".aiwg/aiwg.config", "{\n\"providers\": [\"claude\", \"codex\"]\n}\n");
	write_file("AGENTS.md", MINE "a\n");
	add_bundle("kit", NULL);
	add_to_bundle("kit", "rules/r.md", "Rule.\n");
	sh("bundlectl use && git init -q --template= -b a && git add -A && git commit -qm start &&"
	   "for side in b c; do git checkout -q -b $side a &&"
	   " bundlectl new-bundle $side --starter rule && echo $side >" KIT "rules/s$side.md &&"
	   " echo '{\"mcpServers\": {\"'$side'\": {\"command\": \"x\"}}}' >.aiwg/extensions/$side/.mcp.json &&"
	   " bundlectl use && git add -A && git commit -qm $side; done; ! git merge b; rm -rf .git");
}

static void prepare_update(void)
{
	add_kit();
	add_skill(KIT, "axe", "Split.");
	add_to_bundle("kit", "skills/saw/run.sh", "#!/bin/sh\n");
	add_to_bundle("kit", "skills/saw/notes", "Sharp.\n");
	sh("bundlectl use && chmod 700 .claude/skills/axe && cd " KIT "skills &&"
	   "rm -r axe saw/notes && chmod +x saw/run.sh");
	add_to_bundle("kit", "skills/saw/notes/teeth", "Many.\n");
	add_skill(KIT, "saw", "Cut straight.");
	write_file(".claude/skills/saw/own.txt", MINE "a\n");
}

static void prepare_conflicts(void)
{
	add_kit();
	sh("bundlectl use --allow-root ..");
	add_to_bundle("kit", "rules/sweep.md", "Sweep.\n");
	write_file(".claude/rules/sweep.md", MINE "a\n");
	write_file(".claude/skills/saw/SKILL.md", MINE "b\n");
}

/* A displaced original to bring back, an edit to save, and shared files to leave. */
static void prepare_removal(void)
{
	prepare_first_use();
	write_file(".claude/rules/tidy.md", MINE "e\n");
	sh("bundlectl use --force");
	write_file(".claude/skills/saw/SKILL.md", MINE "f\n");
}

/* A personal bundle in a repository, whose info/exclude has a line of the user's. */
static void prepare_personal(void)
{
	add_bundle("kit", NULL);
	add_to_bundle("kit", "rules/tidy.md", "Tidy up.\n");
	add_wiring(KIT);
	sh("mv .aiwg " PERSONAL_BUNDLES " && git init -q --template=");
	write_file(".aiwg/aiwg.config", "{}\n");
	write_file(".git/info/exclude", MINE "a\n");
}

static void prepare_personal_removal(void)
{
	prepare_personal();
	sh("AIWG_PROJECT_LOCAL_PATHS=" PERSONAL_BUNDLES " bundlectl use");
}

static void prepare_volume(void)
{
	sh("mkdir .." VOLUME " && ln -s .." VOLUME " .claude");
	prepare_conflicts();
}

#define USERS_KIT "../home/.config/bundlelife/" KIT

/* Claude Code's folder is a link to another file system, and Codex has written into a block. */
static void prepare_user(void)
{
	sh("mkdir .." VOLUME " && ln -s .." VOLUME " ../home/.claude && bundlectl --user new-bundle"
	   " kit --starter rule && bundlectl --user config set providers claude,codex");
	add_wiring(USERS_KIT);
	write_file("../home/.claude.json", "{\"account\": \"" MINE "a\"}\n");
	sh("chmod 600 ../home/.claude.json && bundlectl --user use");
	write_file("../home/.codex/config.toml",
		   "# bundlelife:begin shed\n[mcp_servers.shed]\ncommand = \"" MINE "b\"\n"
		   "[features]\nname = \"" MINE "c\"\n# bundlelife:end shed\n");
	write_file("../home/.claude/skills/saw/SKILL.md", MINE "d\n");
	add_skill(USERS_KIT, "saw", "Cut.");
	write_file(USERS_KIT ".mcp.json",
		   requoted("{'mcpServers': {'shed': {'command': 'open'}}}"));
}

/* As AIWG leaves a project: hashes in the registry, and no receipt. */
static void prepare_takeover(void)
{
	add_kit();
	write_file(".claude/rules/tidy.md", "Old.\n");
	write_file(".aiwg/aiwg.config",
		   requoted(text("{'note': '" MINE "a', 'installed': {'kit': {'version': '1.0.0',"
				 " 'source': 'project-local', 'localPath': '" KIT "',"
				 " 'deployedTo': {'claude': {}},"
				 " 'artifactHashes': {'rules/tidy.md': '%s'}}}}\n",
				 hash_of("Old.\n"))));
}

/* As `aiwg use all` leaves a project: counts in the registry, a sidecar, and files with no hash. */
static void prepare_install(void)
{
	write_file("up/agentic/code/addons/shed/manifest.json", "{}");
	write_file("up/agentic/code/addons/shed/rules/tidy.md", "Tidy up.\n");
	add_skill("up/agentic/code/addons/shed/", "saw", "Cut.");
	write_file(".claude/rules/tidy.md", "Old.\n");
	write_file(".claude/rules/.aiwg-manifest.json",
		   requoted(text("{'managed': {'tidy.md': {'hash': '%s', 'source': 'bundled',"
				 " 'frameworkSlug': 'shed'}}}",
				 hash_of("Old.\n"))));
	write_file(".claude/agents/old.md", "<!-- aiwg:managed vunknown bundled -->\n");
	add_skill(".claude/", "axe", "Split.");
	write_file(".claude/skills/axe/.aiwg-managed", "aiwg\n");
	write_file(".aiwg/aiwg.config",
		   requoted("{'note': '" MINE "a', 'bundlelife': {'upstream': 'up'}, 'installed':"
			    " {'all': {'source': 'bundled', 'deployedTo': {'claude': {}}}}}\n"));
}

static void prepare_relocated(void)
{
	add_kit();
	ctl(0, "allow ../notes");
	sh("mkdir ../notes && mv .aiwg/extensions ../notes");
	write_file(".aiwg-location", "../notes\n");
	write_file(".aiwg/aiwg.config", requoted("{'note': '" MINE "a'}\n"));
	write_file("../notes/aiwg.config", requoted("{'note': '" MINE "b'}\n"));
}

/* Enough files for threads and for the cache. */
static void prepare_many(void)
{
	add_kit();
	for (int i = 0; i < 260; i++)
		add_to_bundle("kit", text("skills/saw/%d/%d", i % 7, i), text("%d\n", i));
}

static void prepare_promotion(void)
{
	add_kit();
	add_skill(KIT, "saw", MINE "a");
	write_file(KIT "README.md", MINE "b\n");
	sh("mkdir .." VOLUME " && ln -s README.md " KIT "NOTES.md && bundlectl use");
}

static void prepare_quickref(void)
{
	add_kit();
	sh("bundlectl use && rm -r .claude/skills/*quickref*");
}

static void prepare_bare(void)
{
	write_file("README.md", MINE "a\n");
}

static void prepare_grant(void)
{
	prepare_bare();
	ctl(0, "allow ../notes");
}

static void prepare_package(void)
{
	write_file("package.json", requoted("{'name': 'kit', 'version': '1.0.0', 'license': 'MIT',"
					    " 'description': '" MINE "a', 'author': 'A'}"));
	write_file("commands/kit/cut.md", "---\ndescription: Cut\n---\nCut.\n");
	sh("bundlectl plugin build .");
	sh("mv commands/kit/cut.md commands/kit/split.md");
	add_wiring("");
}

/* A marketplace's plugin with components of its own, and a collection with a category. */
static void prepare_layouts(void)
{
	write_file("m/.claude-plugin/marketplace.json",
		   requoted("{'plugins': [{'name': 'p', 'source': './p', 'commands': './a.md'}]}"));
	write_file(
		"m/p/.claude-plugin/plugin.json",
		requoted(
			"{'name': 'p', 'lspServers': './l.json', 'mcpServers': {'s': {'command': 'x'}},"
			" 'hooks': {'Stop': [{'hooks': [{'type': 'command', 'command': 'x'}]}]}}"));
	write_file("m/p/a.md", "Read ${CLAUDE_PLUGIN_ROOT}/a.md.\n");
	write_file("c/skills/x/saw/SKILL.md", "Saw.\n");
	sh("bundlectl use m c && echo Again >>m/p/a.md");
	write_file(".claude/commands/own.md", MINE "a\n");
}

/* Another generator's skill, and a manifest and a marketplace with bytes of the user's. */
static void prepare_adoption(void)
{
	write_file("package.json", requoted("{'name': 'kit', 'version': '2.0.0', 'author': 'A',"
					    " 'description': 'd'}"));
	write_file("commands/kit/cut.md", "---\ndescription: Cut\n---\nCut.\n");
	add_skill("", "kit-cut", MINE "a");
	write_file(".claude-plugin/plugin.json",
		   requoted("{'name': 'kit', 'version': '1.0.0', 'icon': '" MINE "b'}"));
	write_file(".claude-plugin/marketplace.json",
		   requoted("{'name': '" MINE "c', 'plugins': [{'name': 'kit', 'source': './',"
			    " 'version': '1.0.0'}]}"));
}

/* A marketplace of the user's, which gains an entry for each of two bundles. */
static void prepare_marketplace(void)
{
	add_kit();
	add_bundle("shed", NULL);
	add_wiring(".aiwg/extensions/shed/");
	write_file("dist/.claude-plugin/marketplace.json",
		   requoted("{'name': '" MINE "a', 'plugins': []}"));
}

static void prepare_catalog(void)
{
	copy_catalog(".");
	write_file(".mcp.json", requoted("{'mcpServers': {'" MINE "a': {'command': 'x'}}}\n"));
}

/* A copy to merge, a native variant, a skill, entries of every syntax, and a file to leave. */
static void prepare_import(void)
{
	add_skill(".claude/", "saw", MINE "a");
	write_file(".claude/rules/tidy.md", MINE "b\n");
	write_file(".cursor/rules/tidy.mdc", "---\nalwaysApply:  true\n---\n" MINE "b\n");
	write_file(".cursorrules", MINE "c\n");
	write_file(".claude/settings.json",
		   requoted("{'hooks': {'Stop': [{'hooks': [{'type': 'command', 'command': '" MINE
			    "d'}]}]}}"));
	write_file(".codex/config.toml", "[mcp_servers.shed]\ncommand = '" MINE "e'\n");
	write_file("CLAUDE.md", MINE "f\n");
}

static bndl_status plan_import(bndl_plan **out, bndl_context *context, uint64_t flags)
{
	const bndl_import_options options = { sizeof(options), "team", .flags = flags };

	return bndl_plan_import(out, context, &options);
}

/* Edits of a translated file, a block and an entry, and a new file in a skill. */
static void prepare_edits(void)
{
	add_kit();
	add_wiring(KIT);
	add_skill(KIT, "saw", MINE "a");
	write_file(".aiwg/aiwg.config", requoted("{'providers': ['codex']}\n"));
	sh("bundlectl use && rewrite 's/^Tidy up./" MINE "b/' AGENTS.md &&"
	   "rewrite 's/garden/" MINE "c/' .codex/config.toml &&"
	   "echo " MINE "d >>.agents/skills/saw/SKILL.md");
	write_file(".agents/skills/saw/notes/teeth", MINE "e\n");
}

/* An edit of an artifact that only a new local bundle can take. */
static void prepare_override(void)
{
	write_file("vendor/kit/.claude-plugin/plugin.json", requoted("{'name': 'kit'}"));
	add_skill("vendor/kit/", "saw", "Cut with kit:saw.");
	sh("bundlectl add vendor/kit && echo " MINE "a >>.claude/skills/saw/SKILL.md");
}

/* A backup of two files, of which one has been edited since and the other is gone. */
static void prepare_backup(void)
{
	prepare_conflicts();
	sh("bundlectl use --force && rm -r .claude/skills");
	write_file(".claude/rules/sweep.md", MINE "c\n");
}

static bndl_status plan_save(bndl_plan **out, bndl_context *context, uint64_t flags)
{
	static const char *const paths[] = { "AGENTS.md", ".agents/skills", ".codex" };
	const bndl_save_options options = { sizeof(options), paths, COUNT(paths), .flags = flags };

	return bndl_plan_save(out, context, &options);
}

static bndl_status plan_save_of_file(bndl_plan **out, bndl_context *context, uint64_t flags)
{
	static const char *const paths[] = { ".agents/skills/saw/SKILL.md" };
	const bndl_save_options options = { sizeof(options), paths, 1, .flags = flags };

	return bndl_plan_save(out, context, &options);
}

static bndl_status plan_override(bndl_plan **out, bndl_context *context, uint64_t flags)
{
	static const char *const paths[] = { ".claude/skills/saw" };
	const bndl_save_options options = { sizeof(options), paths, 1, "mine", flags };

	return bndl_plan_save(out, context, &options);
}

static bndl_status plan_restore(bndl_plan **out, bndl_context *context, uint64_t flags)
{
	const bndl_restore_options options = { sizeof(options), 1, .flags = flags };

	return bndl_plan_restore(out, context, &options);
}

/* A bundle outside the project, so that adding it needs a grant. */
static void prepare_addition(void)
{
	write_manifest("../kit", "kit", "extension", NULL);
	add_skill("../kit/", "saw", "Cut.");
	add_skill("../kit/", "axe", "Split.");
	write_file(".aiwg/aiwg.config", requoted("{'note': '" MINE "a'}\n"));
}

static void prepare_disabling(void)
{
	prepare_addition();
	ctl(0, "add ../kit --prefix k");
}

static void prepare_enabling(void)
{
	prepare_disabling();
	ctl(0, "disable kit/skill/saw quickref");
}

static bndl_status plan_add(bndl_plan **out, bndl_context *context, uint64_t flags)
{
	static const char *const only[] = { "saw" };
	const bndl_add_options options = { sizeof(options), "../kit",      .only = only,
					   .only_count = 1, .prefix = "k", .flags = flags };

	return bndl_plan_add(out, context, &options);
}

/* A pinned source whose commit is in the cache, and whose outputs are gone. fault/fetches.c
 * disturbs the fetch itself. */
static void prepare_pin(void)
{
	make_knots(true);
	ck_assert_int_eq(setenv("XDG_CACHE_HOME", text("%s", getenv("HOME")), 1), 0);
	sh("bundlectl add ../knots#v1 --allow-run && rm -rf ../knots .claude .agents .aiwg/.local");
}

static const char *const switched[] = { "kit/skill/saw", "quickref" };

static bndl_status plan_disable(bndl_plan **out, bndl_context *context, uint64_t flags)
{
	const bndl_deploy_options options = { sizeof(options), switched, 2, .flags = flags };

	return bndl_plan_disable(out, context, &options);
}

static bndl_status plan_enable(bndl_plan **out, bndl_context *context, uint64_t flags)
{
	const bndl_deploy_options options = { sizeof(options), switched, 2, .flags = flags };

	return bndl_plan_enable(out, context, &options);
}

static bndl_status plan_use(bndl_plan **out, bndl_context *context, uint64_t flags)
{
	const bndl_deploy_options options = { sizeof(options), .flags = flags };

	return bndl_plan_use(out, context, &options);
}

static bndl_status plan_remove(bndl_plan **out, bndl_context *context, uint64_t flags)
{
	const bndl_deploy_options options = { sizeof(options), .flags = flags | BNDL_REMOVE_ALL };

	return bndl_plan_remove(out, context, &options);
}

static bndl_status plan_plugin(bndl_plan **out, bndl_context *context, uint64_t flags)
{
	const bndl_plugin_build_options options = { sizeof(options), "kit", "dist/kit", flags };

	return bndl_plan_plugin_build(out, context, &options);
}

static bndl_status plan_plugins(bndl_plan **out, bndl_context *context, uint64_t flags)
{
	static const char *const names[] = { "kit", "shed" };
	const bndl_plugin_build_options options = { sizeof(options), NULL,  "dist",
						    flags,           names, COUNT(names) };

	return bndl_plan_plugin_build(out, context, &options);
}

static bndl_status plan_package(bndl_plan **out, bndl_context *context, uint64_t flags)
{
	const bndl_plugin_build_options options = { sizeof(options), .flags = flags };

	return bndl_plan_plugin_build(out, context, &options);
}

static bndl_status plan_catalog(bndl_plan **out, bndl_context *context, uint64_t flags)
{
	static const char *const plugins[] = { "bakery" };
	const bndl_catalog_use_options options = { sizeof(options), .plugins = plugins,
						   .plugin_count = 1, .flags = flags };

	return bndl_plan_catalog_use(out, context, &options);
}

static bndl_status plan_promote(bndl_plan **out, bndl_context *context, uint64_t flags)
{
	const bndl_promote_options options = { sizeof(options), "kit", ".." VOLUME "/team", flags };

	return bndl_plan_promote(out, context, &options);
}

static bndl_status plan_config(bndl_plan **out, bndl_context *context, uint64_t flags)
{
	const bndl_config_options options = { sizeof(options), "providers", "codex",
					      BNDL_CONFIG_ADD, flags };

	return bndl_plan_config(out, context, &options);
}

static bndl_status plan_search_path(bndl_plan **out, bndl_context *context, uint64_t flags)
{
	const bndl_config_options options = { sizeof(options), "projectLocal.searchPaths",
					      "../team", BNDL_CONFIG_ADD, flags };

	return bndl_plan_config(out, context, &options);
}

static bndl_status plan_allow(bndl_plan **out, bndl_context *context, uint64_t flags)
{
	static const char *const folders[] = { "../team" };
	const bndl_allow_options options = { sizeof(options), folders,
					     flags & BNDL_ALLOW_REVOKE ? 0 : 1, flags };

	return bndl_plan_allow(out, context, &options);
}

static bndl_status plan_scaffold(bndl_plan **out, bndl_context *context, uint64_t flags)
{
	const bndl_scaffold_options options = { sizeof(options), "fresh", .flags = flags };

	return bndl_plan_scaffold(out, context, &options);
}

static bndl_status plan_quickref(bndl_plan **out, bndl_context *context, uint64_t flags)
{
	const bndl_deploy_options options = { sizeof(options), .flags = flags };

	return bndl_plan_quickref_deploy(out, context, &options);
}

static bndl_status plan_generate(bndl_plan **out, bndl_context *context, uint64_t flags)
{
	const bndl_deploy_options options = { sizeof(options), .flags = flags };

	return bndl_plan_quickref_generate(out, context, &options);
}

enum { LOCK = BNDL_PLAN_LOCK, FORCE = BNDL_PLAN_LOCK | BNDL_PLAN_FORCE };

static const scenario scenarios[] = {
	{ "first use", prepare_first_use, plan_use, .flags = LOCK },
	{ "update, planned without the lock", prepare_update, plan_use },
	{ "update on a basic system", prepare_update, plan_use, .flags = LOCK,
	  .machine.is_basic = true },
	{ "use after a merge", prepare_merge, plan_use, .flags = LOCK },
	{ "use with a tree", prepare_tree, plan_use, .flags = LOCK },
	{ "forced use", prepare_conflicts, plan_use, .flags = FORCE },
	{ "forced use across file systems", prepare_volume, plan_use, .flags = FORCE },
	{ "use with a relocated root", prepare_relocated, plan_use, .flags = LOCK },
	{ "use after AIWG", prepare_takeover, plan_use, .flags = LOCK },
	{ "use after AIWG's install", prepare_install, plan_use, .flags = LOCK },
	{ "use on threads", prepare_many, plan_use, .flags = LOCK, .machine.is_settled = true,
	  .threads = 4 },
	{ "forced use in the user scope", prepare_user, plan_use, .flags = FORCE,
	  .context_flags = BNDL_CONTEXT_USER },
	{ "forced remove", prepare_removal, plan_remove, .flags = FORCE },
	{ "forced remove on a basic system", prepare_removal, plan_remove, .flags = FORCE,
	  .machine.is_basic = true },
	{ "personal use", prepare_personal, plan_use, .flags = LOCK },
	{ "personal remove", prepare_personal_removal, plan_remove, .flags = LOCK },
	{ "save", prepare_edits, plan_save, .flags = LOCK },
	{ "save of one file", prepare_edits, plan_save_of_file, .flags = LOCK },
	{ "save into a new bundle", prepare_override, plan_override, .flags = LOCK },
	{ "restore", prepare_backup, plan_restore, .flags = LOCK },
	{ "add", prepare_addition, plan_add, .flags = LOCK },
	{ "use of a git source", prepare_pin, plan_use, .flags = LOCK },
	{ "disable", prepare_disabling, plan_disable, .flags = LOCK },
	{ "enable", prepare_enabling, plan_enable, .flags = LOCK },
	{ "remove what was added", prepare_enabling, plan_remove, .flags = LOCK },
	{ "promote", prepare_promotion, plan_promote, .flags = LOCK | BNDL_PROMOTE_CLEANUP },
	{ "plugin build", add_kit, plan_plugin, .flags = LOCK, .has_own_journal = true,
	  .outposts = "dist/kit/.claude-plugin" },
	{ "plugin build in place", prepare_package, plan_package, .flags = LOCK,
	  .has_own_journal = true },
	{ "plugin adoption", prepare_adoption, plan_package, .flags = LOCK | BNDL_PLAN_FORCE,
	  .has_own_journal = true },
	{ "several plugins", prepare_marketplace, plan_plugins, .flags = LOCK,
	  .has_own_journal = true },
	{ "quickref deploy", prepare_quickref, plan_quickref, .flags = LOCK },
	{ "quickref generate", prepare_quickref, plan_generate, .flags = LOCK,
	  .has_own_journal = true, .outposts = ".aiwg/generated/project-quickref" },
	{ "config", prepare_relocated, plan_config, .flags = LOCK },
	{ "config with a grant", prepare_relocated, plan_search_path, .flags = LOCK },
	{ "allow", prepare_grant, plan_allow, .flags = LOCK, .has_own_journal = true },
	{ "revoke", prepare_grant, plan_allow, .flags = LOCK | BNDL_ALLOW_REVOKE,
	  .has_own_journal = true },
	{ "new-bundle", prepare_bare, plan_scaffold, .flags = LOCK, .outposts = ".aiwg" },
	{ "use of a plugin and of skills", prepare_layouts, plan_use, .flags = LOCK },
	{ "import", prepare_import, plan_import, .flags = LOCK, .outposts = ".aiwg" },
	{ "catalog use", prepare_catalog, plan_catalog, .flags = LOCK, .outposts = ".aiwg" },
};

_Static_assert(COUNT(scenarios) == SCENARIO_COUNT, "SCENARIO_COUNT is out of date");

const scenario *scenario_at(int index)
{
	return &scenarios[index];
}
