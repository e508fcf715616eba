/* An agent host. It loads what is in effect in a project, with no deploy and no parser, and loads
 * it again whenever that changes. Here loading is printing; it ends when its input is closed.
 *
 *     cc agent.c $(pkg-config --cflags --libs libbundlelife) -o agent
 *     ./agent PROJECT [PROVIDER]
 */
#include <bundlelife.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Prints a scalar, or the items of a list; nothing for NULL. */
static void print_value(const char *label, const bndl_value *value)
{
	if (value)
		printf("  %s:", label);
	if (bndl_value_text(value))
		printf(" %s", bndl_value_text(value));
	for (size_t i = 0; i < bndl_value_count(value); i++)
		if (bndl_value_text(bndl_value_item(value, i)))
			printf(" %s", bndl_value_text(bndl_value_item(value, i)));
	if (value)
		putchar('\n');
}

static void load_artifact(const bndl_artifact *artifact)
{
	static const char *const keys[] = { "event", "matcher", "command", "args", "url" };
	const char *body = bndl_artifact_body(artifact);

	printf("%s %s (%s)\n", bndl_kind_name(bndl_artifact_kind(artifact)),
	       bndl_artifact_name(artifact),
	       bndl_activation_name(bndl_artifact_activation(artifact)));
	print_value("globs", bndl_artifact_globs(artifact));
	print_value("tools", bndl_artifact_tools(artifact));
	print_value("denied tools", bndl_artifact_denied_tools(artifact));
	if (body) {
		printf("  body: %.*s\n", (int)strcspn(body, "\n"), body);
		return;
	}
	/* A hook or a server is started with this as CLAUDE_PLUGIN_ROOT. */
	printf("  root: %s\n", bndl_bundle_folder(bndl_artifact_bundle(artifact)));
	for (size_t i = 0; i < sizeof(keys) / sizeof(*keys); i++)
		print_value(keys[i], bndl_value_member(bndl_artifact_fields(artifact), keys[i]));
}

/* loaded is the digest of what the host has. After a failure it keeps that. */
static void load(const bndl_resolution *resolution, char loaded[65])
{
	const bndl_report *report = bndl_resolution_report(resolution);
	const char *digest = bndl_resolution_digest(resolution);

	if (digest && strcmp(digest, loaded) == 0)
		return;
	for (size_t i = 0; i < bndl_report_count(report); i++)
		(void)fprintf(stderr, "agent: %s\n",
			      bndl_diagnostic_message(bndl_report_diagnostic(report, i)));
	if (!digest)
		return;
	for (size_t i = 0; i < bndl_resolution_count(resolution); i++)
		if (bndl_artifact_effect(bndl_resolution_artifact(resolution, i)) ==
		    BNDL_EFFECT_ACTIVE)
			load_artifact(bndl_resolution_artifact(resolution, i));
	(void)snprintf(loaded, 65, "%s", digest);
	printf("loaded; watching %zu paths\n", bndl_resolution_path_count(resolution));
	(void)fflush(stdout);
}

/* False once the input is closed. A host with a file watcher would give it each
 * bndl_resolution_path() instead of asking ten times a second. */
static int wait_for_change(const bndl_resolution *resolution)
{
	struct pollfd input = { 0, POLLIN, 0 };

	do
		if (poll(&input, 1, 100) > 0 && getchar() == EOF)
			return 0;
	while (!bndl_resolution_is_stale(resolution));
	return 1;
}

int main(int argc, char **argv)
{
	const bndl_context_options where = { .size = sizeof(where),
					     .folder = argc > 1 ? argv[1] : NULL,
					     .flags = BNDL_CONTEXT_PROCESS_ENVIRONMENT };
	const bndl_resolve_options what = { .size = sizeof(what),
					    .provider = argc > 2 ? argv[2] : NULL };
	bndl_context *context;
	bndl_resolution *resolution;
	char loaded[65] = "";

	if (bndl_context_new(&context, &where) != BNDL_OK)
		return EXIT_FAILURE;
	for (int is_running = 1; is_running; bndl_resolution_free(resolution)) {
		bndl_resolve(&resolution, context, &what);
		load(resolution, loaded);
		is_running = resolution && wait_for_change(resolution);
	}
	bndl_context_free(context);
	return *loaded ? EXIT_SUCCESS : EXIT_FAILURE;
}
