/* A seeded simulation of two people who change bundles on their own branches, with the real git.
 * After each merge or rebase, a bare `use` must give the tree of a fresh deploy.
 *
 * MERGE_HISTORIES asks for more histories, from the seed MERGE_FIRST on, and MERGE_COUNTS names a
 * file to which each appends a line for every merge and conflict. The checkouts are work trees of
 * one repository, and `use` is called in this process, so that a history starts few others.
 */
#include "support/projects.h"

#include <dirent.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define SOURCES ".aiwg/extensions"
#define CONFIG ".aiwg/aiwg.config"

enum { ROUNDS = 2, MOST_FILES = 1024, DIGITS = 4 };

typedef struct history {
	uint64_t random;
	unsigned serial;  /* makes names and values unique */
	unsigned setting; /* the last value that the user gave a setting and their own text */
	bool changes_settings;
	bool has_many_providers;
} history;

typedef struct strings {
	const char *items[MOST_FILES];
	size_t count;
} strings;

/* A value that can be edited, written as "=0000". In JSON each is an artifact of its own. */
typedef struct value {
	const char *path;
	char *content;
	char *digits;
} value;

static const char *const checkouts[] = { "one", "two" };
static const char *counts_file;
static int first_seed;

/* This runs before the sandbox has replaced the environment. */
static int history_count(void)
{
	const char *count = getenv("MERGE_HISTORIES");
	const char *first = getenv("MERGE_FIRST");

	counts_file = getenv("MERGE_COUNTS");
	first_seed = first ? (int)strtol(first, NULL, 10) : 0;
	return count ? (int)strtol(count, NULL, 10) : 8;
}

static void count(const char *event)
{
	FILE *out = counts_file ? fopen(counts_file, "a") : NULL;

	if (out)
		ck_assert(fprintf(out, "%s\n", event) > 0 && fclose(out) == 0);
}

static unsigned roll(history *past, size_t bound)
{
	return random_below(&past->random, (uint32_t)bound);
}

static void add(strings *list, const char *item)
{
	ck_assert(list->count < MOST_FILES);
	list->items[list->count++] = item;
}

static int compare_strings(const void *left, const void *right)
{
	return strcmp(*(const char *const *)left, *(const char *const *)right);
}

static void sort(strings *list)
{
	qsort(list->items, list->count, sizeof(*list->items), compare_strings);
}

static const char *sorted_lines(strings *list)
{
	const char *all = "";

	sort(list);
	for (size_t i = 0; i < list->count; i++)
		all = text("%s%s\n", all, list->items[i]);
	return all;
}

/* Leaves out what belongs to one checkout or tells its past. */
static void list_files(strings *files, const char *folder)
{
	DIR *dir = opendir(folder);

	ck_assert(dir);
	for (const struct dirent *each; (each = readdir(dir));) {
		const char *path = text("%s/%s", folder, each->d_name);
		struct stat status;

		if (strstr(" . .. .git .local activity.log .gitattributes .gitignore ",
			   text(" %s ", each->d_name)))
			continue;
		if (stat(path, &status) == 0 && S_ISDIR(status.st_mode))
			list_files(files, path);
		else
			add(files, path);
	}
	closedir(dir);
}

static strings files_in(const char *folder)
{
	strings files = { .count = 0 };

	list_files(&files, folder);
	sort(&files);
	return files;
}

/* Returns the plan's JSON if it fails, and else NULL. With `check`, so does one with changes. */
static const char *try_use(const char *folder, bool check)
{
	const bndl_context_options options = { sizeof(options), .folder = folder, .threads = 1 };
	bndl_context *context;
	bndl_plan *plan;
	char *json = NULL;

	ck_assert_int_eq(bndl_context_new(&context, &options), BNDL_OK);
	if (bndl_plan_use(&plan, context, NULL) == BNDL_OK && check)
		bndl_plan_check(plan);
	else if (!check && bndl_plan_digest(plan))
		bndl_plan_apply(plan);
	if (bndl_report_status(bndl_plan_report(plan)) != BNDL_OK)
		ck_assert_int_eq(bndl_report_json(&json, bndl_plan_report(plan)), BNDL_OK);

	const char *failure = json ? json_at(json, "diagnostics") : NULL;

	bndl_string_free(json);
	bndl_plan_free(plan);
	bndl_context_free(context);
	return failure;
}

static void use(const char *folder, bool check)
{
	const char *failure = try_use(folder, check);

	ck_assert_msg(!failure, "in %s/%s: %.1500s", (char *)keep(getcwd(NULL, 0)), folder,
		      failure);
}

static void write_artifact(history *past, const char *bundle, unsigned kind)
{
	static const char *const folders[] = { "rules", "agents", "commands", "skills" };
	const char *name = text("%c%u", 'a' + roll(past, 26), ++past->serial);
	const char *path = text("%s/%s/%s", bundle, folders[kind], name);
	const char *head = text("---\n%sdescription: Does %s.\n---\n",
				kind % 2 ? text("name: %s\n", name) : "", name);

	write_file(text("%s%s.md", path, kind == 3 ? "/SKILL" : ""),
		   text("%s\n# On %s\n\ntop=0000\n\nWhy %s.\n\nHow %s.\n\nend=0000\n",
			kind ? head : "", name, name, name));
	if (kind == 3)
		write_file(text("%s/data.txt", path), text("%s\ndata=0000\n", name));
}

static char *line_start(const char *content, char *at)
{
	while (at > content && at[-1] != '\n')
		at--;
	return at;
}

/* A server or a hook has four lines, of which the third holds its value. */
static void write_member(history *past, const char *bundle, bool is_hook)
{
	const char *path = text("%s/%s", bundle, is_hook ? "hooks/policy.json" : ".mcp.json");
	const char *name = text("%c%u", 'a' + roll(past, 26), ++past->serial);
	const char *old = read_file(path);
	char *at = strstr(old, "\"last\"");

	for (char *other = strchr(old, '='); other; other = strchr(other + 1, '='))
		if (!roll(past, 3))
			at = line_start(old, line_start(old, other) - 1) - 1;
	at = line_start(old, at);
	write_file(
		path,
		text(is_hook ?
			     "%.*s{ \"id\": \"%s\",\n\"event\": \"Stop\",\n"
			     "\"run\": [\"./hooks/run.sh\", \"%s=0000\"]\n},\n%s" :
			     "%.*s\"%s\": {\n\"command\": \"x\",\n\"args\": [\"%s=0000\"]\n},\n%s",
		     (int)(at - old), old, name, name, at));
}

static void write_bundle(history *past, const char *checkout, unsigned artifacts)
{
	const char *id = text("%c%u", 'a' + roll(past, 26), ++past->serial);
	const char *bundle = text("%s/" SOURCES "/%s", checkout, id);

	ck_assert(chdir(checkout) == 0);
	add_bundle(id, NULL);
	ck_assert(chdir("..") == 0);
	write_file(text("%s/.mcp.json", bundle),
		   text("{ \"mcpServers\": {\n\"%s\": { \"command\": \"last\" }\n} }\n", id));
	write_file(text("%s/hooks/policy.json", bundle),
		   "{ \"hooks\": [\n{ \"id\": \"last\", \"event\": \"Stop\", "
		   "\"run\": [\"./hooks/run.sh\"] }\n] }\n");
	write_file(text("%s/hooks/run.sh", bundle), text("#!/bin/sh\necho %s\n", id));
	ck_assert(chmod(text("%s/hooks/run.sh", bundle), 0755) == 0);
	for (unsigned i = 0; i < artifacts; i++)
		write_artifact(past, bundle, i < 4 ? i : 0);
	for (unsigned i = 0; i < artifacts / 2; i++)
		write_member(past, bundle, i % 2);
}

static void write_settings(const history *past, const char *checkout)
{
	const char *more = past->has_many_providers ? ", \"cursor\", \"gemini\", \"factory\"" : "";
	unsigned setting = past->setting;

	write_file(text("%s/" CONFIG, checkout),
		   text("{\n  \"version\": \"1\",\n  \"providers\": [\"claude\", \"codex\"%s],\n"
			"  \"installed\": {},\n  \"scripts\": {\"build\": \"make N=%04u\"}\n}\n",
			more, setting));
	write_file(text("%s/AGENTS.md", checkout), text("# Ours\n\nBuild with N=%04u.\n", setting));
	write_file(text("%s/package.json", checkout), "{\"name\": \"team\"}\n");
}

static void set_value(const value *old, unsigned number)
{
	memcpy(old->digits, text("%04u", number), DIGITS);
	write_file(old->path, old->content);
}

static void change_settings(history *past, const char *checkout)
{
	const char *const paths[] = { text("%s/" CONFIG, checkout),
				      text("%s/AGENTS.md", checkout) };

	past->setting = ++past->serial;
	for (size_t i = 0; i < COUNT(paths); i++) {
		char *content = (char *)read_file(paths[i]);

		set_value(&(value){ paths[i], content, strstr(content, "N=") + 2 }, past->setting);
	}
}

/* Shares the artifacts out between the two people, by the number that ends each name. */
static unsigned owner_of(const value *found)
{
	const char *name = strstr(found->path, ".json")    ? found->digits - 1 :
			   strstr(found->path, "/skills/") ? strrchr(found->path, '/') :
							     strrchr(found->path, '.');

	return (unsigned)name[-1] % 2;
}

/* A random value in the sources, of that owner's if owner is not negative. */
static value pick_value(history *past, const char *checkout, int owner)
{
	const strings files = files_in(text("%s/" SOURCES, checkout));
	value picked = { 0 };
	size_t seen = 0;

	for (size_t i = 0; i < files.count; i++) {
		char *content = (char *)read_file(files.items[i]);

		for (char *at = strchr(content, '='); at; at = strchr(at + 1, '=')) {
			const value found = { files.items[i], content, at + 1 };

			if ((owner < 0 || owner_of(&found) == (unsigned)owner) &&
			    !roll(past, ++seen))
				picked = found;
		}
	}
	return picked;
}

static const char *bundle_of(const value *found)
{
	const char *id = strstr(found->path, SOURCES) + sizeof(SOURCES);

	return text("%.*s", (int)(strchr(id, '/') - found->path), found->path);
}

static void remove_member(const value *old)
{
	char *start = old->digits;

	for (int i = 0; i < 2; i++)
		start = line_start(old->content, start) - 1;
	start = line_start(old->content, start);
	write_file(old->path, text("%.*s%s", (int)(start - old->content), old->content,
				   strchr(strchr(old->digits, '\n') + 1, '\n') + 1));
}

static void rename_or_remove(history *past, const value *old, bool renames)
{
	bool is_skill = strstr(old->path, "/skills/");
	const char *stem = text("%.*s", (int)(strrchr(old->path, is_skill ? '/' : '.') - old->path),
				old->path);
	const char *name = text("%c%u", 'a' + roll(past, 26), ++past->serial);
	const char *to = text("%.*s/%s", (int)(strrchr(stem, '/') - stem), stem, name);
	const char *main_file = text("%s%s.md", to, is_skill ? "/SKILL" : "");

	if (strstr(old->path, ".json")) {
		remove_member(old);
		return;
	}
	ck_assert(rename(is_skill ? stem : old->path, is_skill ? to : main_file) == 0);
	if (!renames) {
		sh("rm -r '%s'", is_skill ? to : main_file);
		return;
	}

	const char *content = read_file_if_any(main_file);
	const char *key = content ? strstr(content, "name: ") : NULL;

	if (key)
		write_file(main_file, text("%.*sname: %s%s", (int)(key - content), content, name,
					   key + strcspn(key, "\r\n")));
}

static void change_sources(history *past, const char *checkout, int owner)
{
	const value picked = pick_value(past, checkout, owner);
	unsigned choice = owner < 0 ? roll(past, 12) : 0;

	if (!picked.path)
		return;
	if (choice < 3)
		set_value(&picked, ++past->serial);
	else if (choice < 6)
		write_artifact(past, bundle_of(&picked), roll(past, 4));
	else if (choice < 8)
		write_member(past, bundle_of(&picked), choice % 2);
	else if (choice < 11)
		rename_or_remove(past, &picked, choice < 10);
	else
		write_bundle(past, checkout, 1);
}

static void commit(const char *checkout)
{
	sh("cd %s; git add -A; git commit -q --allow-empty -m change", checkout);
}

/* Codex knows a hook by its position, so one that is removed leaves a placeholder. */
static bool is_vacancy(const json_t *item)
{
	const char *matcher = json_string_value(json_object_get(item, "matcher"));

	return matcher && strcmp(matcher, "bundlelife::vacant") == 0;
}

/* New entries go last in a shared file, so their order tells the past, as installedAt does. */
static const char *unordered_json(json_t *node)
{
	strings members = { .count = 0 };
	const char *key;
	size_t index;
	json_t *member;

	if (!json_is_object(node) && !json_is_array(node))
		return keep(json_dumps(node, JSON_ENCODE_ANY));
	json_object_foreach (node, key, member)
		if (strcmp(key, "installedAt") != 0)
			add(&members, text("%s: %s", key, unordered_json(member)));
	json_array_foreach (node, index, member)
		if (!is_vacancy(member))
			add(&members, json_is_object(member) ?
					      unordered_json(member) :
					      text("%zu %s", index, unordered_json(member)));
	return text("{%s}", sorted_lines(&members));
}

static const char *unordered_blocks(char *content, const char *opener)
{
	strings blocks = { .count = 0 };

	for (char *next; content; content = next) {
		next = *content ? strstr(content + 1, opener) : NULL;
		add(&blocks,
		    next ? text("%.*s", (int)(next - content), content) : text("%s\n", content));
	}
	return sorted_lines(&blocks);
}

static const char *comparable(const char *path)
{
	char *content = (char *)read_file(path);
	char *end = content;

	for (const char *at = content; *at; at++)
		if (*at != '\r')
			*end++ = *at;
	*end = '\0';
	if (strstr(path, "AGENTS.md") || strstr(path, "GEMINI.md"))
		return unordered_blocks(content, "<!-- bundlelife:begin");
	if (strstr(path, "config.toml"))
		return unordered_blocks(content, "# bundlelife:begin");
	if (strstr(path, "/receipts/") || (!strstr(path, ".json") && !strstr(path, CONFIG)))
		return text("%d %s", access(path, X_OK), content);

	json_t *root = json_loads(content, JSON_REJECT_DUPLICATES, NULL);

	ck_assert_msg(root, "%s is not JSON", path);

	const char *result = unordered_json(root);

	json_decref(root);
	return result;
}

static void deploy_afresh(history *past, const char *checkout)
{
	sh("rm -rf fresh; mkdir -p fresh/.aiwg; cp -R %s/" SOURCES " fresh/.aiwg", checkout);
	write_settings(past, "fresh");
	use("fresh", false);
}

static void assert_as_fresh(const char *checkout)
{
	const strings found = files_in(checkout);
	const strings wanted = files_in("fresh");
	const char *here = keep(getcwd(NULL, 0));

	for (size_t i = 0; i < found.count || i < wanted.count; i++) {
		const char *one = i < found.count ? found.items[i] : "/nothing";
		const char *other = i < wanted.count ? wanted.items[i] : "/nothing";

		ck_assert_msg(strcmp(strchr(one, '/'), strchr(other, '/')) == 0 &&
				      strcmp(comparable(one), comparable(other)) == 0,
			      "in %s: %s is not %s", here, one, other);
	}
	use(checkout, true);
}

static const char *kind_of(const char *path)
{
	static const char *const kinds[][2] = {
		{ SOURCES, "source" },     { "quickref", "quickref" },  { "receipts", "receipt" },
		{ CONFIG, "registry" },    { "activity", "log" },       { "AGENTS.md", "blocks" },
		{ "GEMINI.md", "blocks" }, { "config.toml", "blocks" }, { ".json", "entries" },
	};

	for (size_t i = 0; i < COUNT(kinds); i++)
		if (strstr(path, kinds[i][0]))
			return kinds[i][1];
	return "output";
}

/* `use` must refuse a source with markers. Then the user keeps one side of it. */
static void resolve_source(history *past, const char *checkout, const char *path)
{
	const char *content = read_file_if_any(text("%s/%s", checkout, path));

	if (!content || !strstr(content, "<<<<<<<"))
		return;

	const char *failure = try_use(checkout, false);

	ck_assert_msg(failure && strstr(failure, "conflict-markers"), "%s was deployed", path);
	run("cd %s; git checkout -q --%s -- %s", checkout, roll(past, 2) ? "ours" : "theirs", path);

	/* For a file that was renamed, git may have no side without markers. */
	if (strstr(read_file(text("%s/%s", checkout, path)), "<<<<<<<"))
		write_file(text("%s/%s", checkout, path), "---\ndescription: Redone.\n---\nNew.\n");
}

static void heal(history *past, const char *checkout, char *unmerged)
{
	bool sources_merged = !strstr(unmerged, SOURCES);
	char *rest;

	count(sources_merged ? "stop: generated files only" : "stop: sources too");
	for (char *path = strtok_r(unmerged, "\n", &rest); path;
	     path = strtok_r(NULL, "\n", &rest)) {
		count(text("conflict: %s", kind_of(path)));
		if (strstr(path, SOURCES))
			resolve_source(past, checkout, path);
	}

	/* Without the base, an entry that one side removed may look like one that the user added.
	 */
	for (const char *failure; (failure = try_use(checkout, false));) {
		const char *file = json_at(failure, "0.file");
		const char *content = read_file_if_any(text("%s/%s", checkout, file));

		ck_assert_msg(strstr(json_at(failure, "0.hint"), "--conflict=diff3") && content &&
				      !strstr(content, "|||||||"),
			      "in %s/%s: %.1500s", (char *)keep(getcwd(NULL, 0)), checkout,
			      failure);
		count(text("needed the base: %s", file));
		sh("cd %s; git checkout -q --conflict=diff3 -- %s", checkout, file);
	}
	count("healed");
}

static void integrate(history *past, unsigned who, bool must_be_clean)
{
	const char *checkout = checkouts[who];
	bool rebases = !roll(past, 3);
	const char *command = text("git %s -q %s", rebases ? "rebase" : "merge", checkouts[!who]);

	count(rebases ? "rebase" : "merge");
	if (must_be_clean)
		count("of which of edits to different artifacts");
	for (;;) {
		const outcome result = run(
			"cd %s; GIT_EDITOR=: %s >&2 || { git diff --name-only --diff-filter=U; exit 1; }",
			checkout, command);

		if (!result.code)
			return;
		ck_assert_msg(*result.out && !must_be_clean, "%s%s", result.out, result.err);
		heal(past, checkout, (char *)result.out);
		sh("cd %s; git add -A", checkout);
		command = rebases ? "git rebase --continue" : "git commit -q -m merge";
	}
}

static void play_round(history *past)
{
	bool only_edits = !roll(past, 3);
	unsigned who = roll(past, 2);

	for (unsigned each = 0; each < 2; each++) {
		if (!each && past->changes_settings && roll(past, 2))
			change_settings(past, checkouts[each]);
		for (unsigned commits = 1 + !roll(past, 4); commits; commits--) {
			for (unsigned changes = 1 + roll(past, 3); changes; changes--)
				change_sources(past, checkouts[each], only_edits ? (int)each : -1);
			use(checkouts[each], false);
			commit(checkouts[each]);
		}
	}
	integrate(past, who, only_edits);
	use(checkouts[who], false);
	deploy_afresh(past, checkouts[who]);
	assert_as_fresh(checkouts[who]);
	commit(checkouts[who]);
	sh("cd %s; git reset -q --hard %s; %s", checkouts[!who], checkouts[who],
	   roll(past, 4) ? ":" : "git clean -qfdx");
	use(checkouts[!who], false);
	assert_as_fresh(checkouts[!who]);
}

TEST_EACH(use_after_any_merge_gives_the_tree_of_a_fresh_deploy, history_count())
{
	static const char *const styles[] = { "merge", "diff3", "zdiff3", "merge" };
	unsigned seed = (unsigned)(first_seed + _i);
	history past = { seed, .changes_settings = seed % 3 == 0,
			 .has_many_providers = seed % 7 >= 5 };

	count("history");
	write_file("../home/.gitconfig",
		   text("[merge]\nconflictStyle = %s\n[core]\nautocrlf = %s\nsafecrlf = false\n"
			"[maintenance]\nauto = false\n",
			styles[seed / 2 % COUNT(styles)], seed % 5 == 2 ? "true" : "false"));
	write_settings(&past, "one");
	if (seed % 2)
		write_file("one/.gitignore", "/.claude/\n/.codex/\n/.agents/\n");
	write_bundle(&past, "one", 6);
	write_bundle(&past, "one", 4);
	use("one", false);
	sh("cd one; git init -q --template= -b one; git add -A; git commit -qm start; "
	   "git worktree add -q -b two ../two");
	for (int round = 0; round < ROUNDS; round++)
		play_round(&past);
	count("history passed");
}
