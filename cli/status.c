#include "commands.h"

#include <inttypes.h>

enum { STATE_WIDTH = 11, MOST_LISTED = 10 };

static tone tone_of(bndl_state state)
{
	if (state == BNDL_STATE_CURRENT)
		return GOOD;
	if (state == BNDL_STATE_UNOWNED)
		return FAINT;
	return state == BNDL_STATE_CONFLICT || state >= BNDL_STATE_REFUSED ? BAD : CAUTION;
}

static void print_bundles(const invocation *call, const bndl_overview *overview)
{
	size_t count = bndl_overview_bundle_count(overview);

	advise(call, "%s", count ? "Bundles" : "No bundles yet. " HOW_TO_START);
	for (size_t i = 0; i < count; i++) {
		bndl_state state = bndl_overview_bundle_state(overview, i);
		const char *url = bndl_overview_bundle_url(overview, i);
		const char *ref = bndl_overview_bundle_ref(overview, i);
		char pin[LINE_SIZE] = "";

		if (url)
			append(pin, "  %s%s%s at %.12s", url, ref ? "#" : "", ref ? ref : "",
			       bndl_overview_bundle_commit(overview, i));
		say_labelled(call, tone_of(state), bndl_state_name(state), STATE_WIDTH,
			     "%s  (%s)%s", bndl_overview_bundle_id(overview, i),
			     origin_label(bndl_overview_bundle_origin(overview, i)), pin);
	}
}

static void print_output(const invocation *call, const bndl_output *output)
{
	bndl_state state = bndl_output_state(output);
	const char *entry = bndl_output_entry(output);
	size_t sources = bndl_output_source_count(output);
	char origin[LINE_SIZE] = "";

	for (size_t i = 0; i < sources; i++)
		append(origin, "%s%s", i ? ", " : "  from ", bndl_output_source(output, i));
	if (bndl_output_bundle(output) && (call->operands.count || !sources))
		append(origin, "  (bundle %s)", bndl_output_bundle(output));
	say_labelled(call, tone_of(state), bndl_state_name(state), STATE_WIDTH, "%s%s%s%s",
		     bndl_output_path(output), entry ? ": " : "", entry ? entry : "", origin);
}

/* Prints the outputs in one state, under a title, and then what to do about them. */
static void print_group(const invocation *call, const bndl_overview *overview, bndl_state state,
			const char *title, const char *hint)
{
	size_t count = 0;

	for (size_t i = 0; i < bndl_overview_output_count(overview); i++) {
		const bndl_output *output = bndl_overview_output(overview, i);

		if (bndl_output_state(output) != state)
			continue;
		if (!count++)
			say(call, "%s", title);
		if (count <= MOST_LISTED || call->verbose)
			print_output(call, output);
	}
	if (count > MOST_LISTED && !call->verbose)
		say(call, "  +%zu more; --verbose shows them", count - MOST_LISTED);
	if (count && hint)
		advise(call, "  hint: %s", hint);
}

static void print_startup_text(const invocation *call, const bndl_overview *overview)
{
	for (size_t i = 0; i < bndl_overview_provider_count(overview); i++) {
		uint64_t repeated;
		uint64_t bytes = bndl_overview_startup_bytes(overview, i, &repeated);
		char remark[LINE_SIZE] = "";

		if (!i)
			say(call, "Text loaded at every start");
		if (repeated)
			append(remark, ", of which %" PRIu64 " are duplicates", repeated);
		say_labelled(call, PLAIN, bndl_overview_provider(overview, i), STATE_WIDTH,
			     "%" PRIu64 " bytes%s", bytes, remark);
	}
}

static void print_overview_of_project(const invocation *call, const bndl_overview *overview)
{
	print_bundles(call, overview);
	print_group(call, overview, BNDL_STATE_CONFLICT, "In conflict",
		    "bundlectl use --dry-run says how to settle each");
	print_group(call, overview, BNDL_STATE_EDITED, "Edited",
		    "bundlectl save PATH carries an edit to its source; bundlectl diff shows them");
	print_group(call, overview, BNDL_STATE_OUTDATED, "Outdated", "run bundlectl use");
	print_group(call, overview, BNDL_STATE_MISSING, "Missing", "run bundlectl use");
	print_group(call, overview, BNDL_STATE_UNOWNED, "Owned by no bundle",
		    "bundlectl import NAME makes a bundle of them");
	print_startup_text(call, overview);
}

static int run_status(const invocation *call)
{
	const bndl_inspect_options options = { sizeof(options), call->operands.items,
					       call->operands.count };
	bndl_overview *overview;
	bndl_status status = bndl_inspect(&overview, call->context, &options);

	if (!call->operands.count && status == BNDL_OK)
		print_overview_of_project(call, overview);
	for (size_t i = 0; call->operands.count && i < bndl_overview_output_count(overview); i++)
		print_output(call, bndl_overview_output(overview, i));

	int code = finish(call, status, bndl_overview_report(overview));

	bndl_overview_free(overview);
	return code;
}

static const option_spec status_options[] = { RECURSIVE_OPTION, { NULL } };

const command status_command = {
	.name = "status",
	.synonyms = " st which why info ",
	.operands = "[PATH]...",
	.summary = "Show the state of bundles and files, or where a file came from",
	.examples = "bundlectl status\n"
		    "bundlectl status .claude/rules/short.md\n",
	.options = status_options,
	.most_operands = SIZE_MAX,
	.run = run_status,
};
