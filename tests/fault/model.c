/* Seeded sequences of edits, pulls and commands, against a model of the three-way decision. */
#include "fault/tree.h"
#include "support/harness.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { SEEDS = 24, STEPS = 150, BUNDLES = 2, PROVIDERS = 2, FILES = 3, ALL = PROVIDERS };

static const char *const ids[BUNDLES] = { "oak", "elm" };
static const char *const providers[PROVIDERS] = { "claude", "codex" };
static const char *const places[PROVIDERS] = { ".claude", ".agents" };

/* Each write anywhere has a new number, which is the file's whole content. 0 is no file. */
typedef unsigned version;

typedef struct output {
	version on_disk;
	version recorded;
	version written;
	version displaced;
} output;

typedef struct bundle {
	version sources[FILES];
	bool on_record[PROVIDERS];
	output outputs[PROVIDERS][FILES];
} bundle;

static struct {
	uint64_t seed;
	bool commits_outputs;
	bool was_applied; /* the last command */
	version last;
	bundle bundles[BUNDLES];
	version backups[STEPS * PROVIDERS * FILES];
	size_t backup_count;
	const char *history;
} model;

static size_t pick(size_t bound)
{
	return random_below(&model.seed, (uint32_t)bound);
}

static void note(const char *event)
{
	model.history = text("%s\n%s", model.history, event);
}

static const char *content_of(version number)
{
	return number ? text("version %u.\n", number) : NULL;
}

static const char *output_path(size_t b, size_t p, size_t f)
{
	return text("%s/skills/%s/%zu.txt", places[p], ids[b], f);
}

static void put(const char *path, version number)
{
	if (number)
		write_file(path, content_of(number));
	else
		(void)unlink(path);
}

static version edit_or_delete(const char *path)
{
	version number = pick(4) ? ++model.last : 0;

	note(text("%s is %u", path, number));
	put(path, number);
	return number;
}

static void edit_source(size_t b)
{
	size_t f = pick(FILES);

	model.bundles[b].sources[f] =
		edit_or_delete(text(".aiwg/extensions/%s/skills/%s/%zu.txt", ids[b], ids[b], f));
}

static void edit_output(size_t b)
{
	size_t p = pick(PROVIDERS);
	size_t f = pick(FILES);

	model.bundles[b].outputs[p][f].on_disk = edit_or_delete(output_path(b, p, f));
}

static bool is_known(const output *file, version number)
{
	return number == file->recorded || number == file->written;
}

/* Each of the next two changes the file as a command should, and returns what that reports. */
static bndl_status want(output *file, version wanted, bool force)
{
	bool is_users = file->on_disk && file->on_disk != wanted && !is_known(file, file->on_disk);

	if (is_users && !force) {
		if (!is_known(file, wanted))
			return BNDL_CONFLICT;
		file->recorded = file->recorded ? file->recorded : wanted;
		return BNDL_DRIFT;
	}
	if (is_users)
		model.backups[model.backup_count++] = file->on_disk;
	if (is_users && !file->recorded && !file->written)
		file->displaced = file->on_disk;
	file->on_disk = file->recorded = file->written = wanted;
	return BNDL_OK;
}

static bndl_status give_up(output *file, bool force)
{
	bool is_edited = file->on_disk && !is_known(file, file->on_disk);

	/* The ledger alone is no reason to write, so it may go on naming a foreign file. */
	if (!file->recorded && (!file->written || !model.was_applied))
		return BNDL_OK;
	if (is_edited && !force) {
		if (file->recorded)
			return BNDL_DRIFT;
		*file = (output){ file->on_disk };
		return BNDL_OK;
	}
	if (is_edited)
		model.backups[model.backup_count++] = file->on_disk;
	*file = (output){ file->displaced };
	return BNDL_OK;
}

static bndl_status predict(bundle *real, size_t chosen, bool uses, bool force)
{
	bndl_status status = BNDL_OK;
	bundle next = *real;

	for (size_t p = 0; p < PROVIDERS; p++) {
		if (chosen != ALL && chosen != p)
			continue;
		next.on_record[p] = uses && (chosen == p || p == 0 || next.on_record[p]);
		for (size_t f = 0; f < FILES; f++) {
			output *file = &next.outputs[p][f];
			bndl_status finding = next.on_record[p] && next.sources[f] ?
						      want(file, next.sources[f], force) :
						      give_up(file, force);

			if (finding == BNDL_CONFLICT)
				return finding;
			status = finding ? finding : status;
		}
	}
	*real = next;
	return status;
}

static bndl_status command(const char *folder, size_t b, size_t chosen, bool uses, bool force)
{
	const bndl_context_options where = { sizeof(where), folder };
	const bndl_deploy_options options = {
		sizeof(options),
		&ids[b],
		1,
		providers + chosen,
		chosen != ALL,
		(force ? BNDL_PLAN_FORCE : 0U) | (pick(2) ? BNDL_PLAN_LOCK : 0U),
	};
	bndl_context *context;
	bndl_plan *plan;

	ck_assert_int_eq(bndl_context_new(&context, &where), BNDL_OK);
	(uses ? bndl_plan_use : bndl_plan_remove)(&plan, context, &options);

	bndl_status status = bndl_plan_apply(plan);

	model.was_applied = bndl_plan_is_applied(plan);
	bndl_plan_free(plan);
	bndl_context_free(context);
	return status;
}

static void use_or_remove(size_t b)
{
	bundle *subject = &model.bundles[b];
	size_t chosen = pick(PROVIDERS + 1);
	bool uses = pick(3) || !subject->on_record[chosen % PROVIDERS];
	bool force = !pick(3);

	note(text("%s %s, provider %zu%s", uses ? "use" : "remove", ids[b], chosen,
		  force ? ", forced" : ""));

	bndl_status status = command(".", b, chosen, uses, force);
	bndl_status expected = predict(subject, chosen, uses, force);

	/* A blocked bundle may also have an edit to report, and that may come first. */
	ck_assert_msg(status == expected || (expected == BNDL_CONFLICT && status == BNDL_DRIFT),
		      "%s, not %s, after%s", bndl_status_name(status), bndl_status_name(expected),
		      model.history);
}

/* A teammate changes a source and deploys it. Git brings the state, and each committed output
 * that is not changed here. */
static void pull(size_t b)
{
	bundle *subject = &model.bundles[b];

	edit_source(b);
	note("and that comes by a pull");
	sh("mkdir ../mate && cp -R .aiwg ../mate && rm -rf ../mate/.aiwg/.local");
	ck_assert_int_eq(command("../mate", b, ALL, true, false), BNDL_OK);
	sh("cd ../mate/.aiwg && cp -R receipts aiwg.config ../../project/.aiwg && rm -r ../../mate");
	subject->on_record[0] = true;
	for (size_t p = 0; p < PROVIDERS; p++) {
		for (size_t f = 0; f < FILES; f++) {
			output *file = &subject->outputs[p][f];
			version pulled = subject->on_record[p] ? subject->sources[f] : 0;

			if (model.commits_outputs && file->on_disk == file->recorded)
				put(output_path(b, p, f), file->on_disk = pulled);
			file->recorded = pulled;
		}
	}
}

static void compare_outputs(size_t b)
{
	for (size_t i = 0; i < (size_t)PROVIDERS * FILES; i++) {
		const char *path = output_path(b, i / FILES, i % FILES);
		const char *content = read_file_if_any(path);
		version found =
			content ? (version)strtoul(content + sizeof("version"), NULL, 10) : 0;
		version expected = model.bundles[b].outputs[i / FILES][i % FILES].on_disk;

		ck_assert_msg(found == expected, "%s is %u, not %u, after%s", path, found, expected,
			      model.history);
	}
}

static void compare_backups(void)
{
	tree now = read_tree();

	for (size_t i = 0; i < model.backup_count; i++)
		ck_assert_msg(tree_holds(&now, content_of(model.backups[i])), "%u is lost after%s",
			      model.backups[i], model.history);
	free_tree(&now);
}

TEST_EACH(commands_do_what_the_model_does, SEEDS)
{
	static void (*const steps[])(size_t) = { edit_source,   edit_source,   edit_output,
						 edit_output,   use_or_remove, use_or_remove,
						 use_or_remove, use_or_remove, pull };

	model.seed = (uint64_t)_i;
	model.commits_outputs = _i % 2;
	model.history = "";
	for (size_t b = 0; b < BUNDLES; b++) {
		add_bundle(ids[b], NULL);
		add_to_bundle(ids[b], text("skills/%s/SKILL.md", ids[b]),
			      text("---\nname: %s\ndescription: d\n---\n", ids[b]));
	}
	for (int step = 0; step < STEPS; step++) {
		size_t subject = pick(BUNDLES);

		steps[pick(COUNT(steps))](subject);
		for (size_t b = 0; b < BUNDLES; b++)
			compare_outputs(b);
	}
	compare_backups();
}
