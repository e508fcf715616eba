/* A resolution and a preview are whole or absent, whichever call fails. */
#include "fault/injection.h"
#include "support/projects.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

static const fault faults[] = {
	{ "ENOMEM", ENOMEM, ALLOCATES },
	{ "lasting ENOMEM", ENOMEM, ALLOCATES, true },
	{ "EIO", EIO, SYSTEM_CALL },
};

static void add_preview(bndl_status status, bndl_preview *preview, size_t *bytes)
{
	ck_assert(status == BNDL_OK || !bndl_preview_count(preview));
	for (size_t i = 0; i < bndl_preview_count(preview); i++)
		*bytes += strlen(bndl_preview_bytes(preview, i, NULL));
	bndl_preview_free(preview);
}

/* Resolves, renders all that is active and one text, and sums up what came of it. */
static bndl_status resolve_and_render(bndl_context *context, char summary[128])
{
	static const char rule[] = "---\nglobs: *.c\n---\nTabs.\n";
	const bndl_resolve_options options = { sizeof(options), "claude" };
	bndl_resolution *resolution;
	bndl_preview *preview;
	bndl_status status = bndl_resolve(&resolution, context, &options);
	size_t bytes = 0;

	ck_assert_int_eq(status == BNDL_OK, bndl_resolution_count(resolution) > 0);
	for (size_t i = 0; status == BNDL_OK && i < bndl_resolution_count(resolution); i++) {
		const bndl_artifact *artifact = bndl_resolution_artifact(resolution, i);

		if (bndl_artifact_effect(artifact) != BNDL_EFFECT_ACTIVE)
			continue;
		status = bndl_render(&preview, artifact, "cursor");
		add_preview(status, preview, &bytes);
	}
	if (status == BNDL_OK) {
		status = bndl_render_text(&preview, "rules/c.mdc", rule, strlen(rule), "codex");
		add_preview(status, preview, &bytes);
	}
	if (status == BNDL_OK)
		(void)snprintf(summary, 128, "%s %zu %zu", bndl_resolution_digest(resolution),
			       bndl_resolution_path_count(resolution), bytes);
	bndl_resolution_free(resolution);
	return status;
}

TEST_EACH(a_failed_call_gives_no_part_of_a_resolution, COUNT(faults))
{
	bndl_context *context = test_context();
	char whole[128];
	char summary[128];

	add_example_bundles();
	add_to_bundle("code-review", ".mcp.json", "{\"s\": {\"command\": \"c\", \"x\": [1]}}");
	deploy_tidy("Short.\r\n");
	sh("rm -r .aiwg/extensions/tidy");
	ck_assert_int_eq(resolve_and_render(context, whole), BNDL_OK);
	injection.fault = &faults[_i];
	for (injection.target = 0; !injection.target || injection.seen >= injection.target;
	     injection.target++) {
		injection.seen = 0;
		start_watching(&injector, (machine){ 0 });

		bndl_status status = resolve_and_render(context, summary);

		ck_assert_pstr_eq(stop_watching(), NULL);
		ck_assert_msg(status == BNDL_OK ? !strcmp(summary, whole) :
						  status == injected_status(),
			      "call %zu (%s): %s", injection.target, injection.victim,
			      bndl_status_name(status));
	}
	ck_assert_uint_gt(injection.target, 50);
}
