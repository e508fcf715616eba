/* Resolves the project in the working folder, reads every body that is in effect, and prints how
 * many there are and their size.
 *
 *     resolve-bodies [PROVIDER [BUNDLE]]
 */
#include <bundlelife.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(int argc, char **argv)
{
	const bndl_resolve_options options = { sizeof(options), argc > 1 ? argv[1] : NULL,
					       (const char *const *)argv + 2, argc > 2 };
	bndl_resolution *resolution = NULL;
	bndl_context *context;
	size_t count = 0;
	size_t bytes = 0;
	bndl_status status = bndl_context_new(&context, NULL);

	if (status == BNDL_OK)
		status = bndl_resolve(&resolution, context, &options);
	for (size_t i = 0; i < bndl_resolution_count(resolution); i++) {
		const bndl_artifact *artifact = bndl_resolution_artifact(resolution, i);
		const char *body = bndl_artifact_body(artifact);

		if (body && bndl_artifact_effect(artifact) == BNDL_EFFECT_ACTIVE) {
			count++;
			bytes += strlen(body);
		}
	}
	printf("%zu bodies, %zu bytes\n", count, bytes);
	bndl_resolution_free(resolution);
	bndl_context_free(context);
	return status == BNDL_OK && count ? EXIT_SUCCESS : EXIT_FAILURE;
}
