/* The render stage: from a resolution to the outputs that each bundle wants. It does no I/O itself;
 * what it must know of the project, it asks through a view.
 */
#ifndef BNDL_RENDER_OUTPUTS_H
#define BNDL_RENDER_OUTPUTS_H

#include "render/render.h"
#include "resolve/resolve.h"

typedef struct bndl__wanted_output {
	const bndl__output *output;
	bndl__provider_set providers;
} bndl__wanted_output;

typedef struct bndl__bundle_outputs {
	bndl__bundle_request *request;
	BNDL__LIST_OF(bndl__wanted_output) wanted;
	bndl__map reopened;      /* as in bndl__resolved_bundle */
	bndl__list artifacts;    /* of bndl__artifact_record, for its next receipt */
	bndl__list hook_readers; /* as in its rendering for Claude Code */
} bndl__bundle_outputs;

typedef struct bndl__outputs {
	BNDL__LIST_OF(bndl__bundle_outputs) bundles; /* one for each of the request's */
	bndl__losses losses;
	bndl__refusals refusals; /* if there are any, the rest is empty */
} bndl__outputs;

/* What the outputs depend on besides bundles. Paths are relative to the project. */
typedef struct bndl__project_view {
	const bndl__list *enabled_hooks; /* of "<bundle>/<hook id>" */
	bool (*exists)(void *data, const char *path);
	/* Whether the file at path is the other file, by a link, or imports it. */
	bool (*includes)(void *data, const char *path, const char *other);
	/* The bytes of a Markdown file outside the blocks of those bundles. */
	size_t (*size_without)(void *data, const char *path, const bndl__list *ids);
	size_t (*size_of)(void *data, const bndl__recipe *content);
	/* Whether git would overlook a personal output of that form. */
	bool (*stays_out_of_git)(void *data, const char *path, bndl__entry_form form);
	/* As in bndl__project_facts. */
	const char *(*older_hooks)(void *data, const bndl__provider *provider, const char *event);
	void *data;
	const bndl__user_scope *user; /* NULL in a project */
} bndl__project_view;

bndl__outputs bndl__render_resolution(bndl_report *report, const bndl__resolution *resolution,
				      const bndl__project_view *view);

#endif
