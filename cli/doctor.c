#include "commands.h"

#include <string.h>

enum { MOST_LISTED = 10, MARK_WIDTH = 2, CELL_SIZE = 24, IDS_WIDTH = 60 };

static bool is_counted(const bndl_bundle *bundle, bndl_type type)
{
	return bndl_bundle_type(bundle) == type && bndl_bundle_is_valid(bundle);
}

static size_t count_of(const bndl_checkup *checkup, bndl_type type)
{
	size_t count = 0;

	for (size_t i = 0; i < bndl_checkup_bundle_count(checkup); i++)
		count += is_counted(bndl_checkup_bundle(checkup, i), type);
	return count;
}

/* Their count and ids, on as many lines as it takes. */
static void print_type(const invocation *call, const bndl_checkup *checkup, bndl_type type)
{
	size_t left = count_of(checkup, type);
	char label[LINE_SIZE] = "";
	char ids[LINE_SIZE] = "";

	append(label, "%zu %s%s", left, bndl_type_name(type), plural(left));
	for (size_t i = 0; left; i++) {
		const bndl_bundle *bundle = bndl_checkup_bundle(checkup, i);

		if (!is_counted(bundle, type))
			continue;
		left--;
		append(ids, "%s%s%s", *ids ? " " : "", bndl_bundle_id(bundle), left ? "," : "");
		if (!left || strlen(ids) >= IDS_WIDTH) {
			say_labelled(call, PLAIN, label, (int)strlen("200 extensions"), "%s", ids);
			*label = *ids = '\0';
		}
	}
}

static void print_bundles(const invocation *call, const bndl_checkup *checkup)
{
	size_t count = 0;

	for (bndl_type type = BNDL_TYPE_EXTENSION; type <= BNDL_TYPE_PROVIDER; type++)
		count += count_of(checkup, type);
	say(call, "Discovered: %zu bundle%s", count, plural(count));
	for (bndl_type type = BNDL_TYPE_EXTENSION; type <= BNDL_TYPE_PROVIDER; type++)
		print_type(call, checkup, type);
}

static void print_finding(const invocation *call, const bndl_diagnostic *finding, bndl_topic topic)
{
	const char *field = bndl_diagnostic_field(finding);
	const char *mark = topic == BNDL_TOPIC_NOTICE ? "-" : "✗";
	tone colour = topic == BNDL_TOPIC_NOTICE ? FAINT : BAD;
	char place[LINE_SIZE] = "";

	if (topic == BNDL_TOPIC_SHADOW) {
		mark = strcmp(bndl_diagnostic_code(finding),
			      bndl_ruling_name(BNDL_RULING_SHADOWS)) ?
			       "!!" :
			       "⚠";
		colour = CAUTION;
	}
	append_place(place, finding);
	say_labelled(call, colour, mark, MARK_WIDTH, "%s%s%s%s", place, field ? field : "",
		     field ? ": " : "", bndl_diagnostic_message(finding));
}

static void print_topic(const invocation *call, const bndl_checkup *checkup, bndl_topic topic)
{
	static const char *const titles[] = { "Validation errors", "Shadows", "Violations", "Drift",
					      "Pending",           "Notices" };
	size_t count = bndl_checkup_finding_count(checkup, topic);
	bool is_capped = topic == BNDL_TOPIC_VALIDATION || topic == BNDL_TOPIC_NOTICE;
	size_t shown = is_capped && !call->verbose && count > MOST_LISTED ? MOST_LISTED : count;

	if (count)
		say(call, "%s (%zu)", titles[topic], count);
	for (size_t i = 0; i < shown; i++) {
		const bndl_diagnostic *finding = bndl_checkup_finding(checkup, topic, i);
		const char *hint = hint_before(
			finding,
			i + 1 < shown ? bndl_checkup_finding(checkup, topic, i + 1) : NULL);

		print_finding(call, finding, topic);
		if (hint)
			say_labelled(call, PLAIN, "", MARK_WIDTH, "  hint: %s", hint);
	}
	if (shown < count)
		say_labelled(call, PLAIN, "", MARK_WIDTH, "+%zu more; --verbose shows them",
			     count - shown);
}

/* Whether there are files of AIWG's that could not be compared with a hash. */
static bool has_unchecked(const bndl_checkup *checkup)
{
	for (size_t i = 0; i < bndl_checkup_finding_count(checkup, BNDL_TOPIC_NOTICE); i++) {
		const char *code =
			bndl_diagnostic_code(bndl_checkup_finding(checkup, BNDL_TOPIC_NOTICE, i));

		if (strcmp(code, "unverified") == 0 || strcmp(code, "unaccounted") == 0)
			return true;
	}
	return false;
}

/* The row past the last is the heading. */
static void print_row(const invocation *call, const bndl_checkup *checkup, size_t row,
		      int name_width)
{
	const char *id = bndl_checkup_row(checkup, row);
	size_t columns = bndl_checkup_column_count(checkup);
	const char *mark = has_unchecked(checkup) ? "?" : "✓";
	char line[LINE_SIZE] = "";

	for (size_t column = 0; column < columns; column++) {
		const char *provider = bndl_checkup_column(checkup, column);
		int width = widen((int)strlen("v 99999"), provider);
		char cell[CELL_SIZE] = "-";
		size_t artifacts;

		if (bndl_checkup_cell(checkup, row, column, &artifacts)) {
			(void)snprintf(cell, sizeof(cell), "%s %zu", mark, artifacts);
			width += (int)strlen(mark) - 1;
		}
		append(line, "%-*s%s", column + 1 < columns ? width : 0, id ? cell : provider,
		       column + 1 < columns ? "  " : "");
	}
	say_labelled(call, PLAIN, id ? id : "", name_width + 1, "%s", line);
}

static void print_matrix(const invocation *call, const bndl_checkup *checkup)
{
	size_t rows = bndl_checkup_row_count(checkup);
	int width = 0;

	if (!bndl_checkup_column_count(checkup))
		return;
	for (size_t row = 0; row < rows; row++)
		width = widen(width, bndl_checkup_row(checkup, row));
	say(call, "Deployed artifacts");
	print_row(call, checkup, rows, width);
	for (size_t row = 0; row < rows; row++)
		print_row(call, checkup, row, width);
}

static void print_checkup(const invocation *call, const bndl_checkup *checkup, bndl_status status)
{
	print_bundles(call, checkup);
	for (bndl_topic topic = BNDL_TOPIC_VALIDATION; topic <= BNDL_TOPIC_NOTICE; topic++)
		print_topic(call, checkup, topic);
	print_matrix(call, checkup);
	if (status == BNDL_OK && has_unchecked(checkup))
		say(call, "Nothing wrong was found, but not every file could be checked.");
	else if (status == BNDL_OK)
		say(call, "No validation errors, violations or drift.");
	if (status == BNDL_OK && !bndl_checkup_bundle_count(checkup) &&
	    !bndl_checkup_row_count(checkup))
		advise(call, "No bundles yet. " HOW_TO_START);
}

static void print_shadows(const invocation *call, const bndl_checkup *checkup, bndl_status status)
{
	for (bndl_topic topic = BNDL_TOPIC_VALIDATION; topic <= BNDL_TOPIC_PENDING; topic++)
		print_topic(call, checkup, topic);
	if (status == BNDL_OK && !bndl_checkup_verdict_count(checkup))
		say(call, "No local bundle shadows anything.");
}

static int examine(const invocation *call, uint64_t flags,
		   void (*print)(const invocation *, const bndl_checkup *, bndl_status))
{
	const bndl_doctor_options options = {
		sizeof(options),
		flags | (has_option(call, "project-local") ? BNDL_DOCTOR_PROJECT_LOCAL : 0)
	};
	bndl_checkup *checkup;
	bndl_status status = bndl_doctor(&checkup, call->context, &options);
	int code = exit_code(status);

	/* The findings are the result here, so they go to stdout, and only there. */
	if (bndl_checkup_is_complete(checkup) && speaks(call))
		print(call, checkup, status);
	else
		code = finish(call, status, bndl_checkup_report(checkup));
	bndl_checkup_free(checkup);
	return code;
}

int list_shadows(const invocation *call)
{
	return examine(call, BNDL_DOCTOR_VERDICTS_ONLY, print_shadows);
}

static int run_doctor(const invocation *call)
{
	return examine(call, 0, print_checkup);
}

static const option_spec doctor_options[] = { PROJECT_LOCAL_OPTION, RECURSIVE_OPTION, { NULL } };

const command doctor_command = {
	.name = "doctor",
	.synonyms = " check ",
	.summary = "Check bundles, shadows and deployed files",
	.examples = "bundlectl doctor\n"
		    "bundlectl doctor --upstream ~/src/aiwg --json\n",
	.options = doctor_options,
	.run = run_doctor,
};
