/* Sixteen workers on one project. Each has a bundle of its own, and all share files. */
#include "support/harness.h"

#include <pthread.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

enum { WORKERS = 16, ROUNDS = 12, FAILED = 2 };

#define SERVERS "{\"mcpServers\": {\"mine\": {\"command\": \"x\"}}}\n"

typedef struct worker {
	char id[16];
	uint64_t seed;
	pthread_t thread;
	bndl_context *context;
	bool is_deployed;
	bool failed;
} worker;

static worker workers[WORKERS];

/* Waiting for the lock may time out on a loaded machine; nothing else may go wrong. */
static void expect(worker *self, bndl_status status, bndl_status excused, const bndl_report *report)
{
	char *json;

	if (status == BNDL_OK || status == BNDL_BUSY || status == excused)
		return;
	self->failed = true;
	if (bndl_report_json(&json, report) == BNDL_OK)
		(void)fprintf(stderr, "%s: %s\n", self->id, json);
	bndl_string_free(json);
}

static void toggle(worker *self, uint64_t flags)
{
	const char *id = self->id;
	const bndl_deploy_options options = { sizeof(options), &id, 1, .flags = flags };
	bndl_plan *plan;

	(self->is_deployed ? bndl_plan_remove : bndl_plan_use)(&plan, self->context, &options);

	bndl_status status = bndl_plan_apply(plan);

	expect(self, status, flags ? BNDL_OK : BNDL_STALE, bndl_plan_report(plan));
	self->failed |= (status == BNDL_OK) != bndl_plan_is_applied(plan);
	self->is_deployed ^= status == BNDL_OK;
	bndl_plan_free(plan);
}

/* A reader must never see half of another's change. */
static void examine(worker *self)
{
	bndl_checkup *checkup;
	bndl_status status = bndl_doctor(&checkup, self->context, NULL);

	expect(self, status, BNDL_OK, bndl_checkup_report(checkup));
	bndl_checkup_free(checkup);
}

static void build_plugin(worker *self)
{
	const bndl_plugin_build_options options = { sizeof(options), self->id, "../plugin",
						    BNDL_PLAN_LOCK };
	bndl_plan *plan;

	bndl_plan_plugin_build(&plan, self->context, &options);
	expect(self, bndl_plan_apply(plan), BNDL_STALE, bndl_plan_report(plan));
	bndl_plan_free(plan);
}

static void *work(void *data)
{
	worker *self = data;

	self->failed = bndl_context_new(&self->context, NULL) != BNDL_OK;
	for (int round = 0; round < ROUNDS && !self->failed; round++) {
		uint32_t choice = random_below(&self->seed, 6);

		if (choice == 0)
			examine(self);
		else if (choice == 1)
			build_plugin(self);
		else
			toggle(self, choice == 2 ? 0 : BNDL_PLAN_LOCK);
	}
	bndl_context_free(self->context);
	return NULL;
}

static void prepare(void)
{
	write_file(".aiwg/aiwg.config", "{\"providers\": [\"claude\", \"codex\"]}\n");
	write_file(".mcp.json", SERVERS);
	write_file("AGENTS.md", "Mine.\n");
	for (worker *each = workers; each < workers + WORKERS; each++) {
		const char *id = each->id;

		each->seed = (uint64_t)(each - workers);
		(void)snprintf(each->id, sizeof(each->id), "kit-%u", (unsigned)each->seed);
		add_bundle(id, NULL);
		add_to_bundle(id, text("rules/%s.md", id), text("The rule of %s.\n", id));
		add_to_bundle(id, text("skills/%s/SKILL.md", id),
			      text("---\nname: %s\ndescription: d\n---\n", id));
		add_to_bundle(id, ".mcp.json",
			      requoted(text("{'mcpServers': {'%s': {'command': 'x'}}}", id)));
	}
	/* Enough for the library to start threads of its own. */
	sh("cd .aiwg/extensions/kit-0/skills/kit-0 && seq 120 | split -l 1");
}

static void verify(void)
{
	for (const worker *each = workers; each < workers + WORKERS; each++) {
		ck_assert_msg(!each->failed, "%s failed", each->id);
		ck_assert(exists(text(".claude/skills/%s", each->id)) == each->is_deployed);
		assert_holds(read_file(".mcp.json"), text("\"%s\"", each->id), each->is_deployed);
		assert_holds(read_file(".aiwg/aiwg.config"), text("\"%s\"", each->id),
			     each->is_deployed);
		assert_holds(read_file("AGENTS.md"), text("of %s.", each->id), each->is_deployed);
	}
	ctl(0, "doctor");
	ctl(0, "plugin validate ../plugin");
	ck_assert_str_eq(sh("ls ../plugin/skills | grep -c ''"), "1\n");
	ctl(0, "remove --all");
	assert_file(".mcp.json", SERVERS);
	assert_file("AGENTS.md", "Mine.\n");
	ck_assert_str_eq(sh("ls -A; find .. -name '*staging*'"), ".aiwg\n.mcp.json\nAGENTS.md\n");
}

TEST(sixteen_threads_share_a_project)
{
	prepare();
	for (worker *each = workers; each < workers + WORKERS; each++)
		ck_assert(pthread_create(&each->thread, NULL, work, each) == 0);
	for (worker *each = workers; each < workers + WORKERS; each++)
		ck_assert(pthread_join(each->thread, NULL) == 0);
	verify();
}

TEST(sixteen_processes_share_a_project)
{
	pid_t children[WORKERS];

	prepare();
	for (size_t i = 0; i < WORKERS; i++) {
		if ((children[i] = fork()) == 0) {
			work(&workers[i]);
			_exit(workers[i].failed ? FAILED : workers[i].is_deployed);
		}
	}
	for (size_t i = 0; i < WORKERS; i++) {
		int status;

		ck_assert(children[i] > 0 && waitpid(children[i], &status, 0) == children[i]);
		workers[i].failed = !WIFEXITED(status) || WEXITSTATUS(status) >= FAILED;
		workers[i].is_deployed = WEXITSTATUS(status) == 1;
	}
	verify();
}
