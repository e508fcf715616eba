/* Renders bundles as the outputs that each provider loads. Nothing here does any I/O. */
#ifndef BNDL_RENDER_RENDER_H
#define BNDL_RENDER_RENDER_H

#include "model/output.h"
#include "model/user_scope.h"
#include "provider/provider.h"

/* One bundle for one provider. */
typedef struct bndl__rendering {
	const bndl_bundle *bundle; /* loaded to BNDL__CONTENT */
	const bndl__provider *provider;
	bndl__list artifacts;    /* those to deploy, in the bundle's order */
	bndl__list hook_readers; /* for Claude Code, as from bndl__claude_hook_readers() */

	bndl__list outputs; /* of const bndl__output, which renderings may share */
	bndl__list losses;  /* of bndl__loss */
	/* Why the bundle's tree is among the outputs: for hooks, or for servers and texts. */
	bool hooks_need_tree;
	bool others_need_tree;
} bndl__rendering;

/* What the outputs depend on besides bundles. Paths are relative to the project. */
typedef struct bndl__project_facts {
	const bndl__list *enabled_hooks; /* of "<bundle>/<hook id>" */
	bool (*exists)(void *data, const char *path);
	/* The bytes of a Markdown file outside the blocks of the bundles being rendered. */
	size_t (*foreign_size)(void *data, const char *path);
	/* Whether the file at path is the other file, by a link, or imports it. */
	bool (*includes)(void *data, const char *path, const char *other);
	void *data;
	const bndl__user_scope *user; /* NULL in a project */
	/* The file whose hooks the provider would stop running if it got one for that event of its
	 * own; or NULL. The function may be NULL too. */
	const char *(*older_hooks)(void *data, const bndl__provider *provider, const char *event);
} bndl__project_facts;

/* Fills in the outputs and losses of each bndl__rendering, given by bundle id. What two providers
 * put at one path or entry for a bundle has the same bytes, and so have a skill's two copies. */
void bndl__render(bndl_report *report, const bndl__project_facts *facts,
		  const bndl__list *renderings);

#endif
