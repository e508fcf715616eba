#include "commands.h"

#include <string.h>

typedef struct widths {
	int id;
	int version;
	int content;
} widths;

static bool is_unfetched(const bndl_listing *listing, const bndl_bundle *bundle)
{
	const bndl_report *report = bndl_listing_report(listing);

	for (size_t i = 0; i < bndl_report_count(report); i++) {
		const bndl_diagnostic *finding = bndl_report_diagnostic(report, i);
		const char *id = bndl_diagnostic_bundle(finding);

		if (strcmp(bndl_diagnostic_code(finding), "not-fetched") == 0 && id &&
		    strcmp(id, bndl_bundle_id(bundle)) == 0)
			return true;
	}
	return false;
}

/* A summary such as "2 skills, 1 rule", made in an empty line. */
static const char *describe_content(char *line, const bndl_listing *listing,
				    const bndl_bundle *bundle)
{
	size_t counts[KINDS] = { 0 };
	size_t disabled = 0;

	if (!bndl_bundle_is_valid(bundle))
		return is_unfetched(listing, bundle) ? "not fetched" : "invalid";
	for (size_t i = 0; i < bndl_bundle_artifact_count(bundle); i++) {
		const bndl_artifact *artifact = bndl_bundle_artifact(bundle, i);

		counts[bndl_artifact_kind(artifact)]++;
		disabled += bndl_listing_is_disabled(listing, artifact) != 0;
	}
	for (bndl_kind kind = 0; (int)kind < KINDS; kind++)
		if (counts[kind])
			append(line, "%s%zu %s%s", *line ? ", " : "", counts[kind],
			       bndl_kind_name(kind), plural(counts[kind]));
	if (disabled)
		append(line, " (%zu disabled)", disabled);
	return *line ? line : "no artifacts";
}

static void print_bundle(const invocation *call, const bndl_listing *listing,
			 const bndl_bundle *bundle, const widths *width)
{
	const char *version = bndl_bundle_version(bundle);
	char line[LINE_SIZE] = "";

	say_labelled(call, bndl_bundle_is_valid(bundle) ? PLAIN : BAD, bndl_bundle_id(bundle),
		     width->id, " %-9s  %-*s  %-*s  %s", bndl_type_name(bndl_bundle_type(bundle)),
		     width->version, version ? version : "-", width->content,
		     describe_content(line, listing, bundle), bndl_bundle_path(bundle));
}

static void print_bundles(const invocation *call, const bndl_listing *listing)
{
	size_t count = bndl_listing_count(listing);
	widths width = { 0 };

	for (size_t i = 0; i < count; i++) {
		const bndl_bundle *bundle = bndl_listing_bundle(listing, i);
		char line[LINE_SIZE] = "";

		width.id = widen(width.id, bndl_bundle_id(bundle));
		width.version = widen(width.version, bndl_bundle_version(bundle));
		width.content = widen(width.content, describe_content(line, listing, bundle));
	}
	for (size_t i = 0; i < count; i++) {
		const bndl_bundle *bundle = bndl_listing_bundle(listing, i);

		if (i == 0 || bndl_bundle_origin(bundle) !=
				      bndl_bundle_origin(bndl_listing_bundle(listing, i - 1)))
			say(call, "%s:", origin_label(bndl_bundle_origin(bundle)));
		print_bundle(call, listing, bundle, &width);
	}
}

static int list_bundles(const invocation *call)
{
	const bndl_list_options options = {
		.size = sizeof(options),
		.flags = (has_option(call, "all") ? BNDL_LIST_UPSTREAM : 0) |
			 (has_option(call, "project-local") ? BNDL_LIST_PROJECT_LOCAL : 0),
	};
	bndl_listing *listing;
	bndl_status status = bndl_list(&listing, call->context, &options);

	print_bundles(call, listing);
	if (status == BNDL_OK && !bndl_listing_count(listing))
		advise(call, "No local bundles yet. " HOW_TO_START);

	int code = finish(call, status, bndl_listing_report(listing));

	bndl_listing_free(listing);
	return code;
}

static int run_list(const invocation *call)
{
	if (has_option(call, "all") && has_option(call, "project-local"))
		return fail_usage(call, NULL, "--all and --project-local cannot be combined");
	if (!has_option(call, "shadows"))
		return list_bundles(call);
	if (has_option(call, "all"))
		return fail(call, BNDL_MISUSE,
			    "leave out --all: --shadows already compares with all of upstream",
			    "--all and --shadows cannot be combined");
	return list_shadows(call);
}

static const option_spec list_options[] = {
	{ "shadows", NULL, "list what local bundles shadow instead" },
	{ "all", NULL, "add those of upstream, corpora and the git cache" },
	PROJECT_LOCAL_OPTION,
	{ NULL },
};

const command list_command = {
	.name = "list",
	.heading = "Inspect",
	.synonyms = " ls ",
	.summary = "List the project's bundles",
	.examples = "bundlectl list\n"
		    "bundlectl list --all --upstream ~/src/aiwg\n"
		    "bundlectl list --shadows --json\n",
	.options = list_options,
	.run = run_list,
};
