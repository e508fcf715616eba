#include "commands.h"

enum { FEATURE_WIDTH = 16, CELL_WIDTH = 9 };

static void print_provider(const invocation *call, const bndl_matrix *matrix)
{
	const bndl_capability *first = bndl_matrix_at(matrix, 0, 0);
	const char *base = bndl_capability_base(first);

	say(call, "%s (%s%s%s)", bndl_capability_title(first), bndl_capability_provider(first),
	    base ? ", extends " : "", base ? base : "");
	for (size_t i = 0; i < bndl_matrix_feature_count(matrix); i++) {
		const bndl_capability *cell = bndl_matrix_at(matrix, 0, i);
		bndl_support support = bndl_capability_support(cell);
		bool emulated = support == BNDL_SUPPORT_EMULATED;

		say_labelled(call, PLAIN, bndl_capability_feature(cell), FEATURE_WIDTH, "%s%s%s",
			     bndl_support_name(support), emulated ? " by " : "",
			     emulated ? bndl_capability_emulation(cell) : "");
	}
}

/* A provider's line, or with `heading` the names of the features. */
static void print_row(const invocation *call, const bndl_matrix *matrix, size_t row, bool heading,
		      int width)
{
	size_t count = bndl_matrix_feature_count(matrix);
	char line[LINE_SIZE] = "";

	for (size_t i = 0; i < count; i++) {
		const bndl_capability *cell = bndl_matrix_at(matrix, row, i);
		const char *feature = bndl_capability_feature(cell);
		bndl_support support = bndl_capability_support(cell);
		const char *word = support == BNDL_SUPPORT_NONE ? "-" : bndl_support_name(support);

		append(line, "%-*s", i + 1 < count ? widen(CELL_WIDTH, feature) + 2 : 0,
		       heading ? feature : word);
	}
	say_labelled(call, PLAIN,
		     heading ? "provider" :
			       bndl_capability_provider(bndl_matrix_at(matrix, row, 0)),
		     width, "%s", line);
}

static void print_table(const invocation *call, const bndl_matrix *matrix)
{
	size_t count = bndl_matrix_provider_count(matrix);
	int width = widen(0, "provider");

	for (size_t i = 0; i < count; i++)
		width = widen(width, bndl_capability_provider(bndl_matrix_at(matrix, i, 0)));
	print_row(call, matrix, 0, true, width + 1);
	for (size_t i = 0; i < count; i++)
		print_row(call, matrix, i, false, width + 1);
}

static int run_capabilities(const invocation *call)
{
	const bndl_capabilities_options options = {
		.size = sizeof(options),
		.provider = option_value(call, "provider"),
		.feature = option_value(call, "feature"),
	};
	bndl_matrix *matrix;
	bndl_status status = bndl_capabilities(&matrix, call->context, &options);

	if (status == BNDL_OK)
		(options.provider ? print_provider : print_table)(call, matrix);

	int code = finish(call, status, bndl_matrix_report(matrix));

	bndl_matrix_free(matrix);
	return code;
}

static const option_spec capabilities_options[] = {
	{ "provider", "P", "only this provider or provider bundle" },
	{ "feature", "F", "only this feature" },
	{ NULL },
};

const command capabilities_command = {
	.name = "capabilities",
	.synonyms = " steward providers ",
	.summary = "Show which features each provider has",
	.examples = "bundlectl capabilities\n"
		    "bundlectl capabilities --provider codex\n"
		    "bundlectl capabilities --feature agent-teams\n",
	.options = capabilities_options,
	.run = run_capabilities,
};
