/* Deploying a selection from an AIR catalog. bundlelife.h states the rules for every call. */
#ifndef BUNDLELIFE_CATALOG_USE_H
#define BUNDLELIFE_CATALOG_USE_H

#include <bundlelife/plan.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Entries are named by "@scope/name", or by a name that only one scope has. */
typedef struct bndl_catalog_use_options {
	size_t size;
	/** An air.json. The default is that of bndl_catalog_options. */
	const char *config;
	/** Its defaults are selected. With no root and no names: the root of the project's git
	 *  origin. */
	const char *root;
	const char *const *plugins;
	size_t plugin_count;
	const char *const *skills;
	size_t skill_count;
	const char *const *hooks;
	size_t hook_count;
	const char *const *servers;
	size_t server_count;
	/** As in bndl_deploy_options. */
	const char *const *providers;
	size_t provider_count;
	uint64_t flags; /**< BNDL_PLAN_* */
} bndl_catalog_use_options;

/** Plans to deploy the selected skills, hooks and MCP servers as one bundle, whose id is the
 *  "name" in air.json. It replaces that catalog's earlier selection. BNDL_NOT_FOUND for an unknown
 *  name, no air.json, or nothing to select; BNDL_REFUSED for content outside the catalog's own
 *  folders and the allowed roots. The plan borrows the context. */
BNDL_API bndl_status bndl_plan_catalog_use(bndl_plan **out, bndl_context *context,
					   const bndl_catalog_use_options *options);

#ifdef __cplusplus
}
#endif

#endif
