/* The enumeration of a bundle's artifacts. */
#include "base/limits.h"
#include "base/str.h"
#include "source/components.h"
#include "source/walk.h"
#include "support/sources.h"

#include <string.h>

#define KIT ".aiwg/extensions/kit"

static void put(const char *path, const char *content)
{
	add_to_bundle("kit", path, content);
}

static bndl_bundle *load_kit(bndl__depth depth)
{
	if (!exists(KIT "/manifest.json"))
		add_bundle("kit", NULL);
	return bundle_in(load_sources(NULL, depth), "kit");
}

static const bndl_artifact *load_rule(const char *content)
{
	put("rules/r.md", content);
	return bndl_bundle_artifact(load_kit(BNDL__CONTENT), 0);
}

static const char *paths_of(const bndl__list *files)
{
	const char *paths = "";

	BNDL__EACH (const bndl__file, file, files)
		paths = text("%s%s%s", paths, *paths ? " " : "", file->path);
	return paths;
}

TEST(artifacts_are_found_in_depth_and_sorted)
{
	put("rules/z.md", "---\nid: law\nname: Law\n---\n");
	put("rules/caf\xc3\xa9 au lait.MD", "");
	put("commands/git/push.md", "");
	put("agents/a.md", "---\nname: Test Engineer\n---\n");
	put("skills/s/SKILL.md", "---\nid: second\nname: first\n---\n");
	put("skills/s/scripts/run.sh", "#!/bin/sh\n");
	put("skills/s/.env.example", "");
	sh("cd " KIT "; chmod +x skills/s/scripts/run.sh; mkdir skills/s/.git skills/s/__pycache__;"
	   "touch skills/s/.DS_Store skills/s/.git/x skills/s/__pycache__/x rules/README.md"
	   " rules/RULES-INDEX.md rules/.gitkeep rules/z.md~ skills/readme.md agents/manifest.json;"
	   "ln -s me@host rules/.#z.md; ln -s /nowhere unrelated");

	const bndl_bundle *kit = load_kit(BNDL__CONTENT);
	const bndl_artifact *skill = kit->artifacts.items[2];
	const bndl__support_file *script = bndl__list_at(&skill->support, 1);

	ck_assert_str_eq(codes_of(&kit->findings), "ignored-files:kit");
	ck_assert_str_eq(names_of(&kit->artifacts),
			 "agent:a=Test Engineer command:git/push "
			 "skill:s=first rule:caf\xc3\xa9 au lait rule:z=law");
	ck_assert_str_eq(skill->file->path, "skills/s/SKILL.md");
	ck_assert_uint_eq(skill->support.count, 2);
	ck_assert_str_eq(script->path, "scripts/run.sh");
	ck_assert_str_eq(script->file->path, "skills/s/scripts/run.sh");
	ck_assert(bndl__is_executable(&script->file->stat) && script->file->stat.size == 10);
}

TEST(what_looks_like_an_artifact_is_never_skipped_in_silence)
{
	static const char *const rows[][2] = {
		{ "rules/a.txt", "a.txt" },          { "rules/.old/a.md", "a.md" },
		{ "agents/a.soul.md", "a.soul.md" }, { "skills/flat.md", "flat.md" },
		{ "skills/s/skill.md", "s" },        { "skills/.s/SKILL.md", ".s" },
		{ "Rules/a.md", "Rules" },           { "agent/a.md", "agent" },
		{ "SKILL.md", "SKILL.md" },          { "mcp.json", "mcp.json" },
	};

	for (size_t i = 0; i < COUNT(rows) * 2; i++) {
		sh("rm -rf " KIT);
		put(rows[i / 2][0], "");

		const bndl_bundle *kit = load_kit(i % 2 ? BNDL__HEADS : BNDL__CONTENT);

		ck_assert(!kit->invalid && !kit->artifacts.count);
		ck_assert_str_eq(codes_of(&kit->findings), text("skipped:%s", rows[i / 2][1]));
	}
}

TEST(entry_folders_add_to_the_usual_ones)
{
	add_bundle("kit", requoted("'extensionConfig': {'entry': {'rules': 'rule/', 'agents':"
				   " 'agents/core', 'skills': 'skills/', 'commands': 'missing'}}"));
	put("rules/a.md", "");
	put("rule/b.md", "");
	put("agents/core/c.md", "");
	put("skills/s/SKILL.md", "");

	const bndl_bundle *kit = load_kit(BNDL__HEADS);

	ck_assert_str_eq(names_of(&kit->artifacts), "agent:core/c skill:s rule:a rule:b");
	ck_assert_str_eq(codes_of(&kit->findings), "");
	put("rule/A.md", "");
	kit = load_kit(BNDL__HEADS);
	ck_assert_str_eq(codes_of(&kit->findings), "duplicate-name:A.md");
	ck_assert(kit->invalid);
}

TEST(the_file_named_like_an_id_keeps_it)
{
	put("agents/x.compact.md", "---\nname: x\n---\n");
	put("agents/x.md", "---\nname: x\n---\n");
	put("commands/one.md", "---\nid: same\n---\n");
	put("commands/two.md", "---\nid: same\n---\n");
	put("rules/a.md", "---\nid: b\n---\n");
	put("rules/b.md", "---\nid: c\n---\n");
	put("rules/c.md", "");

	const bndl_bundle *kit = load_kit(BNDL__HEADS);

	ck_assert(!kit->invalid);
	ck_assert_str_eq(names_of(&kit->artifacts), "agent:x agent:x.compact command:one=same "
						    "command:two rule:a rule:b rule:c");
	ck_assert_str_eq(codes_of(&kit->findings), "duplicate-id:x.compact.md duplicate-id:two.md "
						   "duplicate-id:b.md duplicate-id:a.md");
}

TEST(safety_critical_counts_in_any_spelling)
{
	static const char *const yes[] = {
		"safety-critical: true",
		"safety_critical: True # why",
		"safetyCritical: \"yes\"",
		"Safety-Critical : on",
		"safety-critical: true\nsafety-critical: false",
		"a: b: c\nsafety-critical: true # why",
	};
	static const char *const no[] = {
		"safety-critical: false",
		"not-safety-critical: true",
		"safety-criticality: true",
		"a: b: c\nsafety-critical: No\n# safety-critical: true",
	};

	for (size_t i = 0; i < COUNT(yes); i++)
		ck_assert_msg(load_rule(text("---\n%s\n---\n", yes[i]))->safety_critical, "%s",
			      yes[i]);
	ck_assert(load_rule("\xef\xbb\xbf---\r\nsafety-critical: true\r\n---")->safety_critical);
	ck_assert(load_rule("\n---\nsafety-critical: true\n---\n")->safety_critical);
	for (size_t i = 0; i < COUNT(no); i++)
		ck_assert_msg(!load_rule(text("---\n%s\n---\n", no[i]))->safety_critical, "%s",
			      no[i]);
	add_bundle("kit", "\"safety-critical\": true");
	ck_assert(load_rule("Rule")->safety_critical);
}

TEST(a_description_falls_back_on_the_first_paragraph)
{
	static const char *const rows[][2] = {
		{ "---\ndescription: Given\n---\nProse", "Given" },
		{ "# Title\r\n\r\nOne\r\n  two. \r\n\r\nThree", "One two." },
		{ "<!-- note -->\n```\ncode\n```\n***\n> Quoted\n# Next", "Quoted" },
		{ "---\ndescription: ' '\n---\n# Only a title\n", "r" },
	};
	char wide[6001] = "";

	for (size_t i = 0; i < COUNT(rows); i++)
		ck_assert_str_eq(load_rule(rows[i][0])->description, rows[i][1]);
	for (size_t i = 0; i < sizeof(wide) - 1; i++)
		wide[i] = "\xe2\x82\xac"[i % 3];
	ck_assert_uint_eq(strlen(load_rule(wide)->description), 3072);
}

TEST(bodies_are_measured)
{
	static const struct {
		const char *content;
		unsigned traits;
		size_t length;
	} rows[] = {
		{ "---\na: $1 !{\n---\n \r\n", BNDL__BODY_BLANK, 2 },
		{ "{ $ARGUMENT $", 0, 13 },
		{ "$ARGUMENTS\r", BNDL__BODY_ARGUMENTS, 11 },
		{ "$ARGUMENTS[0]", BNDL__BODY_ARGUMENTS | BNDL__BODY_POSITIONAL, 13 },
		{ "$2 @{", BNDL__BODY_POSITIONAL | BNDL__BODY_INJECTION, 5 },
		{ "\xef\xbb\xbf#!{", BNDL__BODY_INJECTION, 3 },
		{ "a !`ls`", BNDL__BODY_SHELL, 7 },
		{ "`no!` `a`", BNDL__BODY_STRAY_SHELL, 9 },
		{ "```!\nls\n```", BNDL__BODY_SHELL | BNDL__BODY_SHELL_BLOCK, 11 },
	};

	for (size_t i = 0; i < COUNT(rows); i++) {
		const bndl_artifact *rule = load_rule(rows[i].content);

		ck_assert_uint_eq(rule->body_traits, rows[i].traits);
		ck_assert_uint_eq(rule->body_length, rows[i].length);
	}
}

TEST(going_deeper_replaces_artifacts_and_their_findings)
{
	put("skills/s/SKILL.md", "---\na: b: c\n---\n");
	put("skills/s/notes.txt", "");
	add_bundle("kit", NULL);

	sources *found = load_sources(NULL, BNDL__HEADS);
	bndl_bundle *kit = bundle_in(found, "kit");

	ck_assert_uint_eq(bndl_bundle_artifact(kit, 0)->support.count, 0);
	bndl__list_add(&found->report->arena, &found->local, kit);
	bndl__load_bundles(found->report, test_context(), &found->local, BNDL__CONTENT);
	bndl__load_bundles(found->report, test_context(), &found->local, BNDL__HEADS);
	ck_assert_str_eq(names_of(&kit->artifacts), "skill:s");
	ck_assert_uint_eq(bndl_bundle_artifact(kit, 0)->support.count, 1);
	ck_assert_str_eq(codes_of(&kit->findings), "frontmatter-repaired:SKILL.md");
}

TEST(links_inside_the_bundle_are_followed)
{
	put("shared/a.md", "Shared");
	put("skills/s/SKILL.md", "");
	sh("cd " KIT "; ln -s shared rules; ln -s ../../shared skills/s/docs; ln -s s skills/t");

	const bndl_bundle *kit = load_kit(BNDL__CONTENT);
	const bndl__support_file *support =
		bndl__list_at(&bndl_bundle_artifact(kit, 1)->support, 0);

	ck_assert_str_eq(names_of(&kit->artifacts), "skill:s skill:t rule:a");
	ck_assert_str_eq(support->file->path, "skills/t/docs/a.md");
	ck_assert(bndl__ends_with(support->file->location, "/kit/shared/a.md"));
}

TEST(an_untrusted_tree_makes_the_bundle_invalid_and_leaks_nothing)
{
	static const char *const rows[][2] = {
		{ "ln -s \"$HOME/secret.md\" rules/a.md", "link-outside:a.md" },
		{ "ln -s \"$HOME\" agents", "link-outside:agents" },
		{ "ln -s \"$HOME\" skills/t", "link-outside:t" },
		{ "ln -sf \"$HOME/secret.md\" skills/s/SKILL.md", "link-outside:SKILL.md" },
		{ "ln -s ../../../kit-twin skills/s/x", "link-outside:x" },
		{ "ln -s \"$HOME/secret.md\" .mcp.json", "link-outside:.mcp.json" },
		{ "ln -s \"$HOME\" hooks", "link-outside:hooks" },
		{ "mkdir .git; touch .git/config; ln -s ../../.git/config skills/s",
		  "link-outside:config" },
		{ "ln -s gone rules/a.md", "link-broken:a.md" },
		{ "ln -s a.md rules/a.md", "link-loop:a.md" },
		{ "ln -s ../.. skills/s/up", "link-loop:up" },
		{ "mkdir b; ln -s ../b rules/to; ln -s ../rules b/fro", "link-loop:fro" },
		{ "mkfifo rules/a.md", "special-file:a.md" },
		{ "mkfifo pipe; ln -s ../../pipe skills/s/x", "special-file:pipe" },
		{ "touch 'rules/a\nb.md'", "bad-name:a\nb.md" },
		{ "touch 'skills/s/\xe9'", "bad-name:\xe9" },
		{ "touch rules/A.md rules/a.md", "case-collision:a.md" },
		{ "touch skills/s/skill.md", "case-collision:skill.md" },
		{ "mkdir -p skills/t/SKILL.md", "wrong-file-type:SKILL.md" },
		{ "printf '\\377' >rules/a.md", "not-utf8:a.md" },
	};

	write_file("../home/secret.md", "---\nid: secret\n---\n");
	write_file(KIT "-twin/secret.md", "");
	for (size_t i = 0; i < COUNT(rows); i++) {
		sh("rm -rf " KIT "; mkdir -p " KIT "; cd " KIT "; mkdir -p rules skills/s;"
		   "touch skills/s/SKILL.md; %s",
		   rows[i][0]);

		const bndl_bundle *kit = load_kit(BNDL__CONTENT);

		ck_assert_str_eq(codes_of(&kit->findings), rows[i][1]);
		ck_assert(kit->invalid);
		assert_lacks(names_of(&kit->artifacts), "secret");
	}
}

TEST(a_denied_permission_spoils_only_its_bundle)
{
	static const char *const paths[] = { "", "manifest.json", "rules", "rules/a.md",
					     "skills/s/d" };

	add_bundle("kit", NULL);
	add_bundle("other", NULL);
	put("rules/a.md", "");
	put("skills/s/SKILL.md", "");
	put("skills/s/d/x", "");
	for (size_t i = 0; i < COUNT(paths); i++) {
		sh("chmod 0 " KIT "/%s", paths[i]);
		obey_permissions(true);

		const sources *found = load_sources(NULL, BNDL__CONTENT);
		const bndl_diagnostic *error = bndl__list_at(&bundle_in(found, "kit")->findings, 0);

		obey_permissions(false);
		ck_assert_int_eq(bndl_report_status(found->report), BNDL_OK);
		ck_assert(bundle_in(found, "kit")->invalid && !bundle_in(found, "other")->invalid);
		ck_assert_str_eq(error->code, "permission-denied");
		ck_assert_int_eq(error->status, BNDL_INVALID);
		sh("chmod 755 " KIT "/%s", paths[i]);
	}
}

TEST(depth_and_size_are_taken_at_the_limit_and_refused_past_it)
{
	const char *folder = "rules";

	for (int depth = 1; depth < BNDL__MAX_FOLDER_DEPTH; depth++)
		folder = text("%s/d", folder);
	put(text("%s/a.md", folder), "");
	sh("head -c %zu /dev/zero | tr '\\0' x >" KIT "/rules/big.md", BNDL__MAX_MARKDOWN_SIZE);
	ck_assert(!load_kit(BNDL__CONTENT)->invalid);
	put(text("%s/deeper/a.md", folder), "");
	sh("echo >>" KIT "/rules/big.md");

	const bndl_bundle *kit = load_kit(BNDL__CONTENT);

	ck_assert_str_eq(codes_of(&kit->findings), "too-deep:deeper file-too-large:big.md");
	BNDL__EACH (const bndl_diagnostic, error, &kit->findings)
		ck_assert_int_eq(error->status, BNDL_LIMIT);
}

TEST(the_count_of_files_is_taken_at_the_limit_and_refused_past_it)
{
	/* A hundred skills that are one folder of a thousand files. */
	put("skills/0/SKILL.md", "");
	sh("cd " KIT
	   "/skills; for i in $(seq 99); do ln -s 0 $i; done; cd 0; seq 999 | xargs touch");
	ck_assert_uint_eq(load_kit(BNDL__CONTENT)->artifacts.count, BNDL__MAX_BUNDLE_FILES / 1000);
	put("rules/one-more.md", "");
	ck_assert_str_eq(codes_of(&load_kit(BNDL__CONTENT)->findings), "too-many-files:kit");
}

TEST(links_that_multiply_folders_are_stopped)
{
	sh("mkdir -p " KIT "; cd " KIT "; mkdir 0 1 2 3 4 5 6; for i in 0 1 2 3 4 5;"
	   "do for j in $(seq 9); do ln -s ../$((i + 1)) $i/$j; done; done");

	bndl_report *report = bndl__result_new(NULL);
	const bndl__found top = bndl__walk_start(text("%s/" KIT, test_context()->folder));
	bndl__walk walk = { top.location, "kit", .folders = BNDL__MAX_BUNDLE_FILES - 1000 };
	bndl__list files = { 0 };

	bndl__walk_files(report, &walk, &top, &files);
	ck_assert_str_eq(codes_of(&report->diagnostics), "too-many-files:kit");
	bndl_report_free(report);
}

TEST(links_that_multiply_text_are_stopped)
{
	put("rules/small.md", "x");
	sh("cd " KIT "; head -c %zu /dev/zero | tr '\\0' x >big;"
	   "for i in $(seq 8); do ln -s ../big rules/$i.md; done",
	   BNDL__MAX_MARKDOWN_SIZE);
	ck_assert(!load_kit(BNDL__HEADS)->invalid);
	sh("ln -s small.md " KIT "/rules/9.md");
	ck_assert_str_eq(codes_of(&load_kit(BNDL__HEADS)->findings), "too-much-linked:kit");
}

TEST(hooks_keep_their_order_and_bring_their_files)
{
	put("hooks/policy.json",
	    requoted("{'files': ['runtime/', './hooks/lib'], 'hooks': ["
		     "{'id': 'z', 'event': 'PreToolUse', 'matcher': 'Write', 'timeout': 1.5,"
		     " 'run': ['node', './hooks/z.js', './data/a b.txt'], 'only': 'plugin'},"
		     "{'id': 'a', 'event': 'Stop', 'run': ['./hooks/a.sh'], 'optIn': true}]}"));
	sh("cd " KIT "; mkdir hooks/lib runtime data; touch hooks/z.js hooks/a.sh hooks/lib/x"
	   " hooks/hooks.json runtime/r 'data/a b.txt' data/other; chmod +x hooks/a.sh");

	const bndl_bundle *kit = load_kit(BNDL__CONTENT);
	const bndl__hook *first = bndl_bundle_artifact(kit, 0)->hook;
	const bndl__hook *second = bndl_bundle_artifact(kit, 1)->hook;

	ck_assert_str_eq(codes_of(&kit->findings), "");
	ck_assert_str_eq(names_of(&kit->artifacts), "hook:z hook:a");
	ck_assert_str_eq(paths_of(&kit->tree),
			 "data/a b.txt hooks/a.sh hooks/lib/x hooks/z.js runtime/r");
	ck_assert(first->route == BNDL__PLUGIN_ONLY && !first->opt_in && first->run.count == 3);
	ck_assert_double_eq(first->timeout, 1.5);
	ck_assert_str_eq(first->matcher, "Write");
	ck_assert(second->route == BNDL__BOTH_ROUTES && second->opt_in && !second->matcher);
}

TEST(the_files_that_a_policy_names_must_be_in_the_bundle)
{
	static const char *const rows[][3] = {
		{ "./hooks/gone.sh", "", "hook-file-missing:policy.json" },
		{ "./hooks", "", "hook-file-missing:policy.json" },
		{ "./hooks/a.sh/", "", "hook-file-missing:policy.json" },
		{ "./hooks/policy.json", "", "hook-file-missing:policy.json" },
		{ "./.git/config", "", "hook-file-missing:policy.json" },
		{ "./out/secret", "", "link-outside:out" },
		{ "true", "'gone/'", "hook-file-missing:policy.json" },
		{ "true", "'out'", "link-outside:out" },
		{ "./hooks/a.sh", "", "hook-not-executable:policy.json" },
	};

	put("hooks/a.sh", "");
	put(".git/config", "");
	sh("touch ~/secret; ln -s ~ " KIT "/out");
	for (size_t i = 0; i < COUNT(rows); i++) {
		put("hooks/policy.json",
		    requoted(text("{'hooks': [{'id': 'a', 'event': 'Stop', 'run': ['%s']}],"
				  " 'files': [%s]}",
				  rows[i][0], rows[i][1])));

		const bndl_bundle *kit = load_kit(BNDL__HEADS);

		ck_assert_str_eq(codes_of(&kit->findings), rows[i][2]);
		ck_assert(kit->invalid == (i + 1 < COUNT(rows)));
	}
}

TEST_EACH(servers_are_read_wrapped_or_bare, 2)
{
	const char *servers = "{'web': {'type': 'streamable-http', 'url': 'https://example.com',"
			      " 'headers': {'Key': '${TOKEN}'}, 'oauth': {'port': 80}},"
			      " 'db': {'command': 'db', 'args': ['-v'], 'env': {'A': 'b'}}}";

	put(".mcp.json", requoted(_i ? text("{'mcpServers': %s}", servers) : servers));

	const bndl_bundle *kit = load_kit(BNDL__HEADS);
	const bndl__server *local = bndl_bundle_artifact(kit, 0)->server;
	const bndl__server *remote = bndl_bundle_artifact(kit, 1)->server;

	ck_assert_str_eq(names_of(&kit->artifacts), "server:db server:web");
	ck_assert_str_eq(local->transport, "stdio");
	ck_assert_str_eq(local->args.items[0], "-v");
	ck_assert_str_eq(bndl__pair_find(&local->env, "A")->value, "b");
	ck_assert_uint_eq(local->extras.count, 0);
	ck_assert_str_eq(remote->transport, "http");
	ck_assert_str_eq(bndl__pair_find(&remote->headers, "Key")->value, "${TOKEN}");
	ck_assert_str_eq(bndl__pair_find(&remote->extras, "oauth")->value, "{\"port\":80}");
}

TEST(a_package_needs_no_manifest)
{
	write_file("commands/manifest.md", "");
	write_file("skills/flat.md", "");

	sources *found = load_sources(NULL, BNDL__HEADS);
	const char *folder = found->project.folder;
	bndl_bundle package = { .identity.id = "p",
				.identity.origin = BNDL_ORIGIN_PACKAGE,
				.components =
					&(const bndl__components){ .extent = BNDL__TREE_REFERRED },
				.folder = folder,
				.content = folder,
				.identity.display_path = "." };

	bndl__list_add(&found->report->arena, &found->local, &package);
	bndl__load_bundles(found->report, test_context(), &found->local, BNDL__CONTENT);
	ck_assert_str_eq(names_of(&package.artifacts), "command:manifest");
	ck_assert_str_eq(bndl_diagnostic_file(bndl__list_at(&package.findings, 0)),
			 "skills/flat.md");
}
