/* Properties of bndl_resolve() on seeded projects that change at random. RESOLVE_ROUNDS asks for
 * more changes to each. */
#include "support/projects.h"
#include "support/sources.h"

#include <dirent.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#define PICK(array) ((array)[random_below(&seed, COUNT(array))])
#define CONFIG ".aiwg/aiwg.config"

static const char *const providers[] = { "claude", "codex",   "copilot",  "cursor", "opencode",
					 "gemini", "factory", "windsurf", "warp",   "generic" };
/* The first two are upstream. */
static const char *const bundles[] = { "core", "more", "mine", "ours" };
static const char *const names[] = { "a", "b", "c", "d", "e", "f" };
static const char *const keys[] = {
	"",
	"",
	"",
	"safety-critical: true\n",
	"maxTurns: 3\n",
	"disable-model-invocation: true\n",
	"trigger: manual\n",
	"paths: [\"*.c\"]\n",
	"tools: Read\n",
	"bundlelife: {only: [claude, codex]}\n",
};
static uint64_t seed;

static int asked_rounds;

/* A test has an environment of its own, so the variable is read before any starts. */
__attribute__((constructor)) static void read_rounds(void)
{
	const char *asked = getenv("RESOLVE_ROUNDS");

	asked_rounds = asked ? (int)strtol(asked, NULL, 10) : 0;
}

static int rounds(int usual)
{
	return asked_rounds > usual ? asked_rounds : usual;
}

static bool is_upstream(const char *bundle)
{
	return bundle == bundles[0] || bundle == bundles[1];
}

static const char *folder_of(const char *bundle)
{
	return text("%s/%s", is_upstream(bundle) ? "up/agentic/code/addons" : ".aiwg/extensions",
		    bundle);
}

/* A word that stands only in that artifact's body or command. */
static const char *mark_of(const char *bundle, bndl_kind kind, const char *name)
{
	return text("MARK_%s_%s_%s", bundle, bndl_kind_name(kind), name);
}

static const char *path_of(const char *bundle, bndl_kind kind, const char *name)
{
	return text("%s/%ss/%s%s", folder_of(bundle), bndl_kind_name(kind), name,
		    kind == BNDL_KIND_SKILL ? "/SKILL.md" : ".md");
}

static void write_markdown(const char *bundle)
{
	bndl_kind kind = (bndl_kind)random_below(&seed, BNDL_KIND_RULE + 1);
	const char *name = PICK(names);
	const char *key = PICK(keys);

	write_file(path_of(bundle, kind, name),
		   text("---\ndescription: About\n%s---\n%s take %u\n", key,
			mark_of(bundle, kind, name), random_below(&seed, 1000)));
}

static void delete_markdown(const char *bundle)
{
	const char *name = PICK(names);

	for (bndl_kind kind = 0; kind <= BNDL_KIND_RULE; kind++)
		(void)remove(path_of(bundle, kind, name));
}

static void break_markdown(const char *bundle)
{
	if (random_below(&seed, 2))
		write_file(path_of(bundle, BNDL_KIND_RULE, "broken"), "---\n[\n---\n");
	else
		(void)remove(path_of(bundle, BNDL_KIND_RULE, "broken"));
}

static void write_server(const char *bundle)
{
	static const char *const forms[] = { "'command': '", "'disabled': true, 'command': '",
					     "'type': 'sse', 'url': 'https://example.org/",
					     "'type': 'ws', 'url': 'wss://example.org/" };
	const char *name = PICK(names);

	write_file(text("%s/.mcp.json", folder_of(bundle)),
		   requoted(text("{'mcpServers': {'%s': {%s%s'}}}", name, PICK(forms),
				 mark_of(bundle, BNDL_KIND_SERVER, name))));
}

static void write_hook(const char *bundle)
{
	static const char *const events[] = { "PreToolUse", "Stop", "Notification" };
	const char *event = PICK(events);

	write_file(text("%s/hooks/policy.json", folder_of(bundle)),
		   requoted(text("{'hooks': [{'id': 'h', 'event': '%s', 'run': ['echo', '%s']%s}]}",
				 event, mark_of(bundle, BNDL_KIND_HOOK, "h"),
				 random_below(&seed, 3) ? "" : ", 'optIn': true")));
}

static void change_manifest(const char *bundle)
{
	static const char *const members[] = {
		NULL, NULL, NULL, "'overrides': ['a']",
		"'platforms': {'claude': 'full', 'cursor': 'none'}"
	};

	write_manifest(folder_of(bundle), bundle, is_upstream(bundle) ? "addon" : "extension",
		       PICK(members));
}

static void set_list(const char *key, const char *item)
{
	json_t *config = json_load_file(CONFIG, 0, NULL);

	json_object_set_new(json_object_get(config, "bundlelife"), key, json_pack("[s]", item));
	ck_assert_int_eq(json_dump_file(config, CONFIG, JSON_INDENT(2)), 0);
	json_decref(config);
}

static void change_settings(const char *bundle)
{
	if (random_below(&seed, 2))
		set_list("disabled", text("%s/rule/%s", bundle, PICK(names)));
	else
		set_list("enableHooks", text("%s/h", bundle));
}

static void add_support_file(const char *bundle)
{
	const char *name = PICK(names);

	write_file(text("%s/skills/%s/%s.txt", folder_of(bundle), name, PICK(names)), "More.\n");
}

static void (*const changes[])(const char *) = {
	write_markdown, write_markdown, write_markdown,  delete_markdown, break_markdown,
	write_server,   write_hook,     change_manifest, change_settings, add_support_file,
};

static void change_at_random(void)
{
	const char *bundle = PICK(bundles);

	PICK(changes)(bundle);
}

/* Deploys those bundles, or all, as far as the verdicts let it. */
static void use(const char *provider, size_t bundle_count)
{
	const bndl_deploy_options options = { sizeof(options), bundles, bundle_count, &provider,
					      1 };
	bndl_plan *plan;

	ck_assert_int_lt(bndl_plan_use(&plan, test_context(), &options), BNDL_MISUSE);
	ck_assert_int_lt(bndl_plan_apply(plan), BNDL_MISUSE);
	bndl_plan_free(plan);
}

/* The upstream bundles are deployed, and the local ones not yet. */
static void start_project(const char *provider)
{
	write_file(CONFIG, "{\"version\": \"1\", \"bundlelife\": {\"upstream\": \"up\"}}\n");
	for (size_t i = 0; i < COUNT(bundles); i++) {
		write_manifest(folder_of(bundles[i]), bundles[i], i < 2 ? "addon" : "extension",
			       NULL);
		for (int count = i < 2 ? 8 : 2; count; count--)
			write_markdown(bundles[i]);
		write_server(bundles[i]);
		write_hook(bundles[i]);
		if (i == 1)
			use(provider, 2);
	}
}

static bndl_resolution *resolve(const char *provider)
{
	const bndl_resolve_options options = { sizeof(options), provider };
	bndl_resolution *resolution;

	ck_assert_int_lt(bndl_resolve(&resolution, test_context(), &options), BNDL_MISUSE);
	return resolution;
}

static int compare_strings(const void *left, const void *right)
{
	return strcmp(*(const char *const *)left, *(const char *const *)right);
}

/* The marks of what is active or kept, sorted, one on each line. */
static const char *marks_in_effect(const bndl_resolution *resolution)
{
	const char *marks[256];
	const char *lines = "";
	size_t count = 0;

	for (size_t i = 0; i < bndl_resolution_count(resolution); i++) {
		const bndl_artifact *artifact = bndl_resolution_artifact(resolution, i);
		const bndl_bundle *bundle = bndl_artifact_bundle(artifact);
		bndl_effect effect = bndl_artifact_effect(artifact);

		ck_assert((effect == BNDL_EFFECT_SHADOWED) ==
			  !!bndl_artifact_shadowed_by(artifact));
		if ((effect != BNDL_EFFECT_ACTIVE && effect != BNDL_EFFECT_KEPT) ||
		    bndl_bundle_origin(bundle) == BNDL_ORIGIN_GENERATED)
			continue;
		marks[count] = mark_of(bndl_bundle_id(bundle), bndl_artifact_kind(artifact),
				       bndl_artifact_name(artifact));
		if (effect == BNDL_EFFECT_ACTIVE && bndl_artifact_kind(artifact) <= BNDL_KIND_RULE)
			assert_contains(bndl_artifact_body(artifact), marks[count]);
		count++;
	}
	qsort((void *)marks, count, sizeof(*marks), compare_strings);
	for (size_t i = 0; i < count; i++)
		lines = text("%s%s\n", lines, marks[i]);
	return lines;
}

/* The marks are looked for in the deployed bytes, so this owes nothing to the library. */
static const char *marks_deployed(void)
{
	return sh("find . \\( -path ./up -o -path ./.aiwg -o -path ./.agents/bundles \\) -prune -o "
		  "-type f -exec cat {} + | tr -c 'A-Za-z_' '\\n' | grep '^MARK_' | "
		  "LC_ALL=C sort -u");
}

TEST_EACH(the_resolution_is_what_use_deploys, COUNT(providers))
{
	const char *provider = providers[_i];

	seed = (uint64_t)_i + 1;
	start_project(provider);
	for (int round = 0; round < rounds(8); round++) {
		bndl_resolution *resolution = resolve(provider);
		const char *expected = marks_in_effect(resolution);

		ck_assert_ptr_nonnull(bndl_resolution_digest(resolution));
		bndl_resolution_free(resolution);
		use(provider, 0);

		const char *deployed = marks_deployed();

		ck_assert_msg(!strcmp(expected, deployed), "%s, round %d: %s", provider, round,
			      strcmp(expected, deployed) ?
				      sh("echo '%s' >~/a; echo '%s' >~/b; diff ~/a ~/b || :",
					 expected, deployed) :
				      "");
		for (int i = 0; i < 4; i++)
			change_at_random();
	}
}

/* What a watcher could see of a path: a file's bytes, a folder's names, or its absence. */
static const char *state_of(const char *path)
{
	struct dirent **entries;
	struct stat status;
	const char *listing = "folder";

	if (stat(path, &status) != 0)
		return "absent";
	if (!S_ISDIR(status.st_mode))
		return text("file %s", read_file(path));

	int count = scandir(path, &entries, NULL, alphasort);

	for (int i = 0; i < count; i++)
		listing = text("%s/%s", listing, ((struct dirent *)keep(entries[i]))->d_name);
	keep((void *)entries);
	return listing;
}

static const char **watch(const bndl_resolution *resolution)
{
	size_t count = bndl_resolution_path_count(resolution);
	const char **states = (const char **)keep(calloc(count, sizeof(*states)));

	for (size_t i = 0; i < count; i++)
		states[i] = state_of(bndl_resolution_path(resolution, i));
	return states;
}

static bool was_touched(const bndl_resolution *resolution, const char **states)
{
	for (size_t i = 0; i < bndl_resolution_path_count(resolution); i++)
		if (strcmp(states[i], state_of(bndl_resolution_path(resolution, i))) != 0)
			return true;
	return false;
}

/* The artifacts with their effects, fields and bodies. */
static json_t *artifacts_of(const bndl_resolution *resolution)
{
	char *json;

	ck_assert_int_eq(bndl_report_json(&json, bndl_resolution_report(resolution)), BNDL_OK);

	json_t *root = json_loads(json, 0, NULL);
	json_t *artifacts = json_incref(json_object_get(root, "artifacts"));

	ck_assert_ptr_nonnull(artifacts);
	json_decref(root);
	bndl_string_free(json);
	return artifacts;
}

/* Changes that lie outside the bundles, or make or undo one. Each undoes itself the next time. */
static void change_surroundings(const char *provider)
{
	static const char *const files[][2] = {
		{ ".aiwg-location", "elsewhere\n" },
		{ ".gitignore", "a.md\nb/\n" },
		{ ".aiwg/extensions/mine/.gitignore", "*.md\n" },
		{ ".git/info/exclude", "c.md\nd.md\n" },
		{ ".claude/rules/e.md", "---\nsafety-critical: true\n---\nTheirs.\n" },
		{ ".claude/agents/f.md", "---\nname: a\nsafety-critical: true\n---\nTheirs.\n" },
		{ ".aiwg/quickref.config.json", "{\"project\": {\"name\": \"Other\"}}\n" },
		{ ".aiwg/receipts/more.json", "not JSON\n" },
		{ "notes.txt", "Of no concern.\n" },
	};
	uint32_t choice = random_below(&seed, COUNT(files) + 3);

	if (choice == COUNT(files))
		use(provider ? provider : "claude", 0);
	else if (choice == COUNT(files) + 1 && exists(".aiwg/addons"))
		sh("rm -r .aiwg/addons");
	else if (choice == COUNT(files) + 1)
		sh("mkdir .aiwg/addons && cp -R up/agentic/code/addons/more .aiwg/addons");
	else if (choice > COUNT(files))
		sh("cd .aiwg/extensions && if [ -d ours ]; then rm -rf ../away && mv ours ../away; fi");
	else if (exists(files[choice][0]))
		ck_assert_int_eq(remove(files[choice][0]), 0);
	else
		write_file(files[choice][0], files[choice][1]);
}

TEST_EACH(a_change_to_the_resolution_touches_a_named_path_and_the_digest, 4)
{
	const char *provider = _i % 2 ? providers[_i - 1] : NULL;
	int changed = 0;

	seed = (uint64_t)_i + 100;
	sh("git init -q .");
	start_project(provider ? provider : "claude");

	bndl_resolution *before = resolve(provider);

	for (int round = 0; round < rounds(50); round++) {
		const char **states = watch(before);

		/* A broken receipt would hide every later change. */
		if (!bndl_resolution_digest(before))
			ck_assert_int_eq(remove(".aiwg/receipts/more.json"), 0);
		else if (random_below(&seed, 3))
			change_at_random();
		else
			change_surroundings(provider);

		bndl_resolution *after = resolve(provider);
		json_t *old = artifacts_of(before);
		json_t *new = artifacts_of(after);
		const char *digests[] = { bndl_resolution_digest(before),
					  bndl_resolution_digest(after) };

		if (!json_equal(old, new)) {
			changed++;
			ck_assert_msg(was_touched(before, states), "round %d", round);
			ck_assert_msg(bndl_resolution_is_stale(before), "round %d", round);
			ck_assert_pstr_ne(digests[0], digests[1]);
		} else if (digests[0] && digests[1]) {
			ck_assert_str_eq(digests[0], digests[1]);
		}
		json_decref(old);
		json_decref(new);
		bndl_resolution_free(before);
		before = after;
	}
	bndl_resolution_free(before);
	ck_assert_int_gt(changed, 10);
}
