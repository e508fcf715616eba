/* What an agent host gets: the resolution, its content, the paths to watch, and previews. */
#include "support/projects.h"
#include "support/repositories.h"
#include "support/sources.h"

#include <string.h>

#define THEIRS "up/agentic/code/addons/fleet"

static bndl_resolution *current;

/* Each call ends the life of the last one's result. */
static bndl_status resolve(const char *provider, const char *bundle)
{
	const bndl_resolve_options options = { sizeof(options), provider, &bundle, bundle != NULL };

	bndl_resolution_free(current);
	return bndl_resolve(&current, test_context(), &options);
}

/* By "bundle/kind/name". Of a source and its kept copy, it gives the copy. */
static const bndl_artifact *artifact_at(const char *selector)
{
	for (size_t i = bndl_resolution_count(current); i--;) {
		const bndl_artifact *each = bndl_resolution_artifact(current, i);

		if (!strcmp(selector, text("%s/%s/%s", bndl_bundle_id(bndl_artifact_bundle(each)),
					   bndl_kind_name(bndl_artifact_kind(each)),
					   bndl_artifact_name(each))))
			return each;
	}
	return NULL;
}

#define assert_effect(selector, name)                                                              \
	ck_assert_str_eq(bndl_effect_name(bndl_artifact_effect(artifact_at(selector))), name)

/* As "{key=value list=[a b]}"; "none" for NULL. */
static const char *shown(const bndl_value *value)
{
	bool is_map = bndl_value_type_of(value) == BNDL_VALUE_MAP;
	const char *inside = "";

	if (!is_map && bndl_value_type_of(value) != BNDL_VALUE_LIST)
		return bndl_value_text(value) ? bndl_value_text(value) : "none";
	for (size_t i = 0; i < bndl_value_count(value); i++) {
		const bndl_value *item = bndl_value_item(value, i);

		inside = text("%s%s%s%s%s", inside, i ? " " : "",
			      is_map ? bndl_value_key(item) : "", is_map ? "=" : "", shown(item));
	}
	return text(is_map ? "{%s}" : "[%s]", inside);
}

static const char *absolute(const char *path)
{
	return text("%s/%s", bndl_resolution_project_folder(current), path);
}

static bool is_watched(const char *path)
{
	for (size_t i = 0; i < bndl_resolution_path_count(current); i++)
		if (!strcmp(bndl_resolution_path(current, i), path))
			return true;
	return false;
}

static void add_upstream(void)
{
	write_manifest(THEIRS, "fleet", "addon", NULL);
	write_file(THEIRS "/rules/style.md", "Theirs.\n");
	write_file(THEIRS "/rules/guard.md", "---\nsafety-critical: true\n---\nNever.\n");
	ctl(0, "config set bundlelife.upstream up");
}

TEST(each_artifact_has_its_effect_and_its_own_body)
{
	add_upstream();
	add_bundle("kit", NULL);
	add_to_bundle("kit", "rules/style.md", "\xef\xbb\xbf---\r\na: 1\r\n---\r\n\r\nMine.\r\n");
	add_to_bundle("kit", "rules/off.md", "Off.\n");
	add_bundle("rogue", NULL);
	add_to_bundle("rogue", "rules/guard.md", "Always.\n");
	add_bundle("bad", NULL);
	add_to_bundle("bad", "rules/a.md", "A.\n");
	add_to_bundle("bad", "rules/b.md", "---\n[\n---\n");
	ctl(0, "config add bundlelife.disabled kit/rule/off");

	const char *before = snapshot(".", NULL);

	ck_assert_int_eq(resolve(NULL, NULL), BNDL_OK);
	ck_assert_ptr_null(artifact_at("fleet/rule/guard"));
	ck_assert_int_eq(resolve(NULL, "fleet"), BNDL_OK);
	assert_effect("kit/rule/style", "active");
	assert_effect("kit/rule/off", "disabled");
	assert_effect("fleet/rule/style", "shadowed");
	assert_effect("fleet/rule/guard", "active");
	assert_effect("rogue/rule/guard", "refused");
	assert_effect("bad/rule/a", "invalid");
	ck_assert_ptr_eq(bndl_artifact_shadowed_by(artifact_at("fleet/rule/style")),
			 artifact_at("kit/rule/style"));
	ck_assert_str_eq(bndl_artifact_body(artifact_at("kit/rule/style")), "Mine.\n");
	ck_assert_str_eq(bndl_artifact_body(artifact_at("fleet/rule/style")), "Theirs.\n");
	ck_assert_str_eq(bndl_resolution_artifact_root(current), absolute(".aiwg"));
	ck_assert_str_eq(bndl_resolution_upstream(current), absolute("up"));
	ck_assert_str_eq(snapshot(".", NULL), before);
}

TEST(a_copy_is_kept_while_its_source_is_broken_or_gone)
{
	deploy_tidy("Short.\n");
	add_to_bundle("tidy", "rules/b.md", "---\n[\n---\n");
	ck_assert_int_eq(resolve("claude", NULL), BNDL_OK);
	assert_effect("tidy/rule/short", "kept");
	sh("rm -r .aiwg/extensions/tidy");
	ck_assert_int_eq(resolve(NULL, NULL), BNDL_OK);
	assert_effect("tidy/rule/short", "kept");
	ck_assert_ptr_null(bndl_artifact_body(artifact_at("tidy/rule/short")));
	ck_assert_int_eq(resolve("cursor", NULL), BNDL_OK);
	ck_assert_ptr_null(artifact_at("tidy/rule/short"));
}

TEST(a_refused_bundle_keeps_its_block_while_another_moves)
{
	add_upstream();
	add_tidy("Short.\n");
	ctl(0, "use fleet --provider codex");
	sh("cd .aiwg/extensions/tidy/rules && rm short.md && echo Always. >guard.md");
	ck_assert_int_eq(resolve("codex", NULL), BNDL_OK);
	assert_effect("tidy/rule/short", "kept");
	ctl(1, "use --provider codex");
	assert_contains(read_file("AGENTS.md"), "Short.");
}

TEST(of_equal_copies_only_one_is_active)
{
	add_upstream();
	write_manifest(THEIRS "2", "fleet2", "addon", NULL);
	write_file(THEIRS "2/rules/style.md", "Theirs.\n");
	ctl(0, "use fleet2");
	ck_assert_int_eq(resolve("claude", "fleet"), BNDL_OK);
	assert_effect("fleet/rule/style", "active");
	assert_effect("fleet2/rule/style", "shadowed");
}

TEST(what_a_provider_cannot_take_is_withheld_with_a_loss)
{
	add_bundle("kit", NULL);
	add_to_bundle("kit", "agents/brief.md", "---\ndescription: B\nmaxTurns: 2\n---\nGo.\n");
	ck_assert_int_eq(resolve(NULL, NULL), BNDL_OK);
	assert_effect("kit/agent/brief", "active");
	ck_assert_int_eq(resolve("cursor", NULL), BNDL_OK);
	assert_effect("kit/agent/brief", "withheld");
	assert_contains(bndl_loss_message(bndl_resolution_loss(current, 0)), "maxTurns");
	ck_assert_int_eq(resolve("cursr", NULL), BNDL_NOT_FOUND);
	ck_assert_int_eq(resolve("claude,cursor", NULL), BNDL_MISUSE);
	ck_assert_int_eq(resolve(NULL, "nobody"), BNDL_NOT_FOUND);
	ck_assert(!bndl_resolution_count(current) && !bndl_resolution_digest(current));
}

TEST(markdown_needs_no_parser)
{
	add_bundle("kit", NULL);
	add_to_bundle("kit", "agents/a.md",
		      "---\ntools: read, Edit, Bash(git *), mcp__x__y\ndisallowedTools: Edit\n"
		      "meta: {n: 0x10, on: true, none: }\n---\n");
	add_to_bundle("kit", "agents/none.md", "---\ntools: []\nreadonly: true\n---\n");
	add_to_bundle("kit", "agents/all.md", "All.\n");
	add_to_bundle("kit", "rules/c.mdc", "---\nglobs: *.c,*.h\n---\nIn C.\n");
	add_to_bundle("kit", "skills/s/SKILL.md", "---\ndisable-model-invocation: true\n---\n");
	add_to_bundle("kit", "skills/s/bin/run", "");
	ck_assert_int_eq(resolve(NULL, NULL), BNDL_OK);

	const bndl_artifact *agent = artifact_at("kit/agent/a");
	const bndl_artifact *rule = artifact_at("kit/rule/c");
	const bndl_artifact *skill = artifact_at("kit/skill/s");
	const bndl_value *meta = bndl_value_member(bndl_artifact_fields(agent), "meta");
	const char *folder = absolute(".aiwg/extensions/kit/skills/s");
	char *json;

	ck_assert_str_eq(shown(bndl_artifact_tools(agent)), "[Read Bash(git *) mcp__x__y]");
	ck_assert_str_eq(shown(bndl_artifact_denied_tools(agent)), "[Edit]");
	ck_assert_str_eq(shown(meta), "{n=0x10 on=true none=none}");
	ck_assert_int_eq(bndl_value_type_of(bndl_value_member(meta, "on")), BNDL_VALUE_BOOLEAN);
	ck_assert_str_eq(shown(bndl_artifact_tools(artifact_at("kit/agent/none"))), "[]");
	ck_assert_str_eq(shown(bndl_artifact_denied_tools(artifact_at("kit/agent/none"))),
			 "[Write Edit Bash]");
	ck_assert_ptr_null(bndl_artifact_tools(artifact_at("kit/agent/all")));
	ck_assert_int_eq(bndl_artifact_activation(rule), BNDL_ACTIVATION_BY_GLOBS);
	ck_assert_str_eq(shown(bndl_artifact_globs(rule)), "[*.c *.h]");
	ck_assert_str_eq(bndl_artifact_body(rule), "In C.\n");
	ck_assert_int_eq(bndl_artifact_activation(skill), BNDL_ACTIVATION_MANUAL);
	ck_assert_str_eq(shown(bndl_artifact_files(skill)),
			 text("{SKILL.md=%s/SKILL.md bin/run=%s/bin/run}", folder, folder));
	bndl_report_json(&json, bndl_resolution_report(current));
	ck_assert_str_eq(json_at(json, "artifacts.0.fields.meta"),
			 requoted("{'n':'0x10','on':true,'none':null}"));
	bndl_string_free(json);
}

TEST(a_plugins_hooks_and_servers_give_their_fields)
{
	write_file("p/.claude-plugin/plugin.json", "{\"name\": \"p\"}");
	write_file("p/hooks/hooks.json",
		   requoted("{'hooks': {'Stop': [{'matcher': 'x', 'hooks': [{'type': 'prompt', "
			    "'prompt': '\\ud83d\\ude00?', 'timeout': 1.5}]}]}}"));
	write_file("p/.mcp.json",
		   requoted("{'a': {'command': 'c', 'args': ['${V}'], 'env': {'K': "
			    "'v'}}, 'b': {'type': 'http', 'url': 'https://example.org', "
			    "'oauth': {'port': 1}}, 'c': {'command': 'c', 'disabled': true}}"));
	ck_assert_int_eq(resolve(NULL, "./p"), BNDL_OK);

	const bndl_artifact *hook = bndl_resolution_artifact(current, 0);

	ck_assert_str_eq(shown(bndl_artifact_fields(hook)),
			 "{event=Stop matcher=x type=prompt timeout=1.5 prompt=\xf0\x9f\x98\x80?}");
	ck_assert_str_eq(bndl_bundle_folder(bndl_artifact_bundle(hook)), absolute("p"));
	ck_assert_str_eq(shown(bndl_artifact_fields(artifact_at("p/server/a"))),
			 "{type=stdio command=c args=[${V}] env={K=v}}");
	ck_assert_str_eq(shown(bndl_artifact_fields(artifact_at("p/server/b"))),
			 "{type=http url=https://example.org headers={} oauth={port=1}}");
	assert_effect("p/server/c", "disabled");
}

TEST(a_resolution_names_what_to_watch_and_knows_when_it_is_stale)
{
	add_tidy("Short.\n");
	sh(SETTLE);
	ck_assert_int_eq(resolve(NULL, NULL), BNDL_OK);
	ck_assert(is_watched(absolute(".aiwg/extensions/tidy/rules")));
	ck_assert(is_watched(absolute(".aiwg/extensions/tidy/rules/short.md")));
	ck_assert(is_watched(absolute(".aiwg/aiwg.config")));
	ck_assert(!is_watched("/") && !is_watched(bndl_resolution_project_folder(current)));
	write_file("notes.txt", "");

	/* Where times have no fraction, a new file is not trusted for seconds. */
	if (bndl_resolution_is_stale(current)) {
		sh("sleep 3.1");
		resolve(NULL, NULL);
		write_file("more-notes.txt", "");
	}
	ck_assert(!bndl_resolution_is_stale(current));
	write_file(".aiwg/aiwg.config", "{");
	ck_assert(bndl_resolution_is_stale(current));
	ck_assert_int_eq(resolve(NULL, NULL), BNDL_INVALID);
	ck_assert(is_watched(absolute(".aiwg/aiwg.config")));
}

static size_t count_active(bndl_kind kind)
{
	size_t count = 0;

	for (size_t i = 0; i < bndl_resolution_count(current); i++)
		count += bndl_artifact_kind(bndl_resolution_artifact(current, i)) == kind &&
			 bndl_artifact_effect(bndl_resolution_artifact(current, i)) ==
				 BNDL_EFFECT_ACTIVE;
	return count;
}

TEST(code_from_git_is_active_only_once_it_is_approved)
{
	make_knots(true);
	ctl(0, "add ../knots#main");
	ck_assert_int_eq(resolve(NULL, NULL), BNDL_OK);
	assert_effect("knots/skill/bowline", "active");
	ck_assert_uint_eq(count_active(BNDL_KIND_HOOK), 0);
	ctl(0, "update knots --allow-run");
	ck_assert(bndl_resolution_is_stale(current));
	ck_assert_int_eq(resolve(NULL, NULL), BNDL_OK);
	ck_assert_uint_eq(count_active(BNDL_KIND_HOOK), 1);
}

TEST(unsaved_text_is_resolved_and_rendered)
{
	bndl_preview *preview;

	deploy_tidy("Short.\n");
	resolve("claude", NULL);

	const char *saved = text("%s", bndl_resolution_digest(current));

	bndl_context_set_overlay(test_context(), ".aiwg/extensions/tidy/rules/short.md", "Long.\n",
				 6);
	bndl_context_set_overlay(test_context(), ".aiwg/extensions/tidy/rules/new.md", "New.\n", 5);
	ck_assert_int_eq(resolve("claude", NULL), BNDL_OK);
	bndl_context_set_overlay(test_context(), ".aiwg/extensions/tidy/rules/short.md", NULL, 0);
	ck_assert_str_ne(bndl_resolution_digest(current), saved);
	ck_assert_str_eq(bndl_artifact_body(artifact_at("tidy/rule/short")), "Long.\n");
	ck_assert_str_eq(bndl_artifact_body(artifact_at("tidy/rule/new")), "New.\n");
	ck_assert_int_eq(bndl_render(&preview, artifact_at("tidy/rule/short"), "claude"), BNDL_OK);
	ck_assert_str_eq(bndl_preview_bytes(preview, 0, NULL), "Long.\n");
	bndl_preview_free(preview);
}

TEST(a_plan_that_holds_the_lock_does_not_hold_up_a_resolution)
{
	const bndl_deploy_options options = { sizeof(options), .flags = BNDL_PLAN_LOCK };
	bndl_plan *plan;

	add_tidy("Short.\n");
	ck_assert_int_eq(bndl_plan_use(&plan, test_context(), &options), BNDL_OK);
	ck_assert_int_eq(resolve(NULL, NULL), BNDL_OK);
	bndl_plan_free(plan);
}

TEST(list_search_and_show_give_the_same_effects)
{
	add_upstream();
	add_bundle("kit", NULL);
	add_to_bundle("kit", "rules/style.md", "Mine.\n");
	ck_assert_str_eq(json_at(ctl(0, "show rule guard --json").out, "artifact.effect"),
			 "unused");
	ctl(0, "use fleet");

	const char *json = ctl(0, "list --all --json").out;

	ck_assert_str_eq(json_at(json, "bundles.0.artifacts.0.effect"), "active");
	ck_assert_str_eq(json_at(json, "bundles.1.artifacts.1.shadowedBy.bundle"), "kit");
	ck_assert_str_eq(json_at(ctl(0, "search guard --json").out, "matches.0.effect"), "active");
	write_file(".aiwg/receipts/kit.json", "{");
	ck_assert_str_eq(json_at(ctl(0, "list --all --json").out, "bundles.1.artifacts.1.effect"),
			 "unknown");
	assert_contains(ctl(0, "list --upstream gone").err, "warning");
	ctl(1, "list --all --upstream gone");
}

TEST(a_preview_has_the_bytes_that_use_writes)
{
	static const char *const providers[] = { "claude", "cursor", "gemini", "opencode" };
	size_t compared = 0;

	add_example_bundles();
	ck_assert_int_eq(resolve(NULL, NULL), BNDL_OK);
	for (size_t i = 0; i < COUNT(providers); i++) {
		ctl(0, "use --provider %s", providers[i]);
		for (size_t j = 0; j < bndl_resolution_count(current); j++) {
			bndl_preview *preview;

			ck_assert_int_eq(bndl_render(&preview, bndl_resolution_artifact(current, j),
						     providers[i]),
					 BNDL_OK);
			for (size_t k = 0; k < bndl_preview_count(preview); k++, compared++)
				if (!bndl_preview_entry(preview, k))
					assert_file(bndl_preview_path(preview, k),
						    bndl_preview_bytes(preview, k, NULL));
			bndl_preview_free(preview);
		}
	}
	ck_assert_uint_gt(compared, 30);
}

static const char *previewed(const char *path, const char *source, const char *provider)
{
	bndl_preview *preview;
	bndl_status status = bndl_render_text(&preview, path, source, strlen(source), provider);
	const char *result = bndl_status_name(status);

	if (bndl_preview_count(preview))
		result = text("%s: %s", bndl_preview_path(preview, 0),
			      bndl_preview_bytes(preview, 0, NULL));
	else if (bndl_preview_loss_count(preview))
		result = text("%s: %s", bndl_loss_artifact(bndl_preview_loss(preview, 0)),
			      bndl_loss_message(bndl_preview_loss(preview, 0)));
	bndl_preview_free(preview);
	return result;
}

TEST(text_is_rendered_without_a_project)
{
	const char *rule = "---\npaths: [\"*.c\"]\n---\nTabs.\n";

	ck_assert_str_eq(previewed("rules/c.md", rule, "cursor"),
			 ".cursor/rules/c.mdc: ---\nalwaysApply: false\nglobs: *.c\n---\nTabs.\n");
	assert_contains(previewed("rules/c.md", rule, "codex"), "\n## Rule: c\n");
	assert_contains(previewed("rules/c.mdc", "---\nglobs: *.c\n---\nTabs.\n", "claude"),
			"paths:");
	assert_contains(previewed("skills/s/SKILL.md", "S.\n", "claude"),
			".claude/skills/s/SKILL.md");
	assert_contains(previewed("agents/a.md", "---\nmaxTurns: 2\n---\n", "cursor"),
			"a: not deployed");
	ck_assert_str_eq(previewed("rules/c.md", rule, "nobody"), "not-found");
	ck_assert_str_eq(previewed("rules/c.md", "---\n[\n---\n", "claude"), "invalid");
	ck_assert_str_eq(previewed("rules/c.md", "\xff", "claude"), "invalid");
	ck_assert_str_eq(previewed("rules/../../c.md", rule, "claude"), "invalid");
	ck_assert_str_eq(previewed("skills/s/notes.md", rule, "claude"), "invalid");
	ck_assert_str_eq(snapshot(".", NULL), snapshot("../home", NULL));
}

TEST(a_preview_outlives_its_resolution_and_needs_one)
{
	bndl_listing *listing;
	bndl_preview *preview;

	add_bundle("kit", NULL);
	add_to_bundle("kit", "agents/a.md", "---\nmaxTurns: 2\n---\n");
	resolve(NULL, NULL);
	ck_assert_int_eq(bndl_render(&preview, artifact_at("kit/agent/a"), "cursor"), BNDL_OK);
	resolve(NULL, NULL);
	ck_assert_str_eq(bndl_loss_bundle(bndl_preview_loss(preview, 0)), "kit");
	bndl_preview_free(preview);
	bndl_list(&listing, test_context(), NULL);
	ck_assert_int_eq(bndl_render(&preview,
				     bndl_bundle_artifact(bndl_listing_bundle(listing, 0), 0),
				     "claude"),
			 BNDL_MISUSE);
	bndl_preview_free(preview);
	bndl_listing_free(listing);
}

TEST(the_agent_example_loads_and_reloads)
{
	add_example_bundles();
	add_to_bundle("code-review", ".mcp.json",
		      "{\"git\": {\"command\": \"g\", \"args\": [\"-v\"]}}");

	/* The left side ends, and so closes the host's input, once it has seen the second load. */
	const char *out = sh(
		": >~/out; await() { n=0; until [ $(grep -c ^loaded ~/out) -ge $1 ]; do "
		"[ $((n += 1)) -lt 600 ] || return; sleep 0.05; done; }; "
		"{ await 1; echo New. >~/new; mv ~/new .aiwg/extensions/guard-rails/rules/new.md; "
		"await 2; } | \"$BUILDDIR\"/examples/agent . claude >>~/out; cat ~/out");
	const char *again = strstr(out, "loaded;");

	assert_contains(out, "skill review-checklist (on-request)\n");
	assert_contains(out, "  tools: Read");
	assert_contains(out, "  event: PreToolUse\n");
	assert_contains(out, "  command: g\n  args: -v\n");
	assert_contains(again, "rule new (always)\n  body: New.\n");
	ck_assert(strstr(out, "rule new") > again);
	assert_absent(".claude");
}

TEST(code_that_awaits_approval_is_withheld)
{
	make_knots(false);
	write_file("../knots/commands/now.md", "Now: !`date`\n");
	commit_in("../knots");
	ctl(0, "add ../knots#main");
	ck_assert_int_eq(resolve("claude", NULL), BNDL_OK);
	assert_effect("knots/command/now", "withheld");
}
