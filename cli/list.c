#include "commands.h"

#include <string.h>

enum { KINDS = BNDL_KIND_SERVER + 1, WIDEST_ID = 32 };

/* Writes a summary such as "2 skills, 1 rule". */
static void describe_content(char *out, size_t size, const bndl_bundle *bundle)
{
	size_t counts[KINDS] = { 0 };
	size_t used = 0;

	for (size_t i = 0; i < bndl_bundle_artifact_count(bundle); i++)
		counts[bndl_artifact_kind(bndl_bundle_artifact(bundle, i))]++;
	(void)snprintf(out, size, "no artifacts");
	for (bndl_kind kind = 0; (int)kind < KINDS && used < size; kind++)
		if (counts[kind])
			used += (size_t)snprintf(out + used, size - used, "%s%zu %s%s",
						 used ? ", " : "", counts[kind],
						 bndl_kind_name(kind), plural(counts[kind]));
}

static void print_bundle(const invocation *call, const bndl_bundle *bundle, int width)
{
	const char *version = bndl_bundle_version(bundle);
	bool valid = bndl_bundle_is_valid(bundle);
	char content[256] = "invalid";

	if (valid)
		describe_content(content, sizeof(content), bundle);
	say_labelled(call, valid ? PLAIN : BAD, bndl_bundle_id(bundle), width,
		     " %-9s  %-8s  %s  (%s)", bndl_type_name(bndl_bundle_type(bundle)),
		     version ? version : "-", content, bndl_bundle_path(bundle));
}

static void print_bundles(const invocation *call, const bndl_listing *listing)
{
	size_t count = bndl_listing_count(listing);
	size_t width = 0;

	for (size_t i = 0; i < count; i++) {
		size_t length = strlen(bndl_bundle_id(bndl_listing_bundle(listing, i)));

		if (length > width && length <= WIDEST_ID)
			width = length;
	}
	for (size_t i = 0; i < count; i++) {
		const bndl_bundle *bundle = bndl_listing_bundle(listing, i);
		bndl_origin origin = bndl_bundle_origin(bundle);

		if (i == 0 || origin != bndl_bundle_origin(bndl_listing_bundle(listing, i - 1)))
			say(call, "%s:",
			    origin == BNDL_ORIGIN_UPSTREAM ? "upstream" : bndl_origin_name(origin));
		print_bundle(call, bundle, (int)width);
	}
}

static int list_bundles(const invocation *call)
{
	const bndl_list_options options = {
		.size = sizeof(options),
		.flags = has_option(call, "all") ? BNDL_LIST_UPSTREAM : 0,
	};
	bndl_listing *listing;
	bndl_status status = bndl_list(&listing, call->context, &options);

	print_bundles(call, listing);
	if (status == BNDL_OK && !bndl_listing_count(listing))
		say(call, "No bundles yet. Make one with: bundlectl new-bundle NAME");

	int code = finish(call, status, bndl_listing_report(listing));

	bndl_listing_free(listing);
	return code;
}

static int run_list(const invocation *call)
{
	return has_option(call, "shadows") ? list_shadows(call) : list_bundles(call);
}

static const option_spec list_options[] = {
	{ "shadows", NULL, "list what local bundles shadow instead" },
	{ "all", NULL, "also list the bundles of upstream, corpora and the git cache" },
	{ NULL },
};

const command list_command = {
	.name = "list",
	.summary = "List the project's bundles",
	.examples = "bundlectl list\n"
		    "bundlectl list --all --upstream ~/src/aiwg\n"
		    "bundlectl list --shadows --json\n",
	.options = list_options,
	.run = run_list,
};
