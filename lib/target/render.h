/* The provider target: from bundles to the outputs that each provider loads. No I/O. */
#ifndef BNDL_TARGET_RENDER_H
#define BNDL_TARGET_RENDER_H

#include "model/output.h"
#include "model/provider.h"

/* One bundle for one provider. */
typedef struct bndl__rendering {
	const bndl_bundle *bundle; /* loaded to BNDL__CONTENT */
	const bndl__provider *provider;
	bndl__list artifacts; /* those to deploy, in the bundle's order */

	bndl__list outputs; /* of const bndl__output, which renderings may share */
	bndl__list losses;  /* of bndl__loss */
} bndl__rendering;

/* What the outputs depend on besides bundles. Paths are relative to the project. */
typedef struct bndl__project_facts {
	const bndl__list *enabled_hooks; /* of "<bundle>/<hook id>" */
	bool (*exists)(void *data, const char *path);
	/* The bytes of a Markdown file outside the blocks of the bundles being rendered. */
	size_t (*foreign_size)(void *data, const char *path);
	void *data;
} bndl__project_facts;

/* Where an artifact of that kind and name lands: its file, or its folder if it is or becomes a
 * skill. A rule that goes into a block lands where it would as a file. NULL for a hook, a server,
 * and a kind that the provider lacks. Of two artifacts with one landing, only one is rendered. */
const char *bndl__landing(bndl__arena *arena, const bndl__provider *provider, bndl_kind kind,
			  const char *name);

/* Whether the provider's rules share a size limit, so that one bundle's outputs depend on others'.
 */
bool bndl__rules_share_budget(const bndl__provider *provider);

/* Fills in the outputs and losses of each bndl__rendering, given by bundle id. What two providers
 * put at one path or entry for a bundle has the same bytes, and so have a skill's two trees. */
void bndl__render(bndl_report *report, const bndl__project_facts *facts,
		  const bndl__list *renderings);

#endif
