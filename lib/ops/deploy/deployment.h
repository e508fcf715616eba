/* A deployment: the pipeline over a project's bundles. An operation that deploys, or looks at what
 * is deployed, opens one, says in its request what is to happen to which bundle, and then judges
 * and plans it. Each part below names its file.
 */
#ifndef BNDL_OPS_DEPLOY_DEPLOYMENT_H
#define BNDL_OPS_DEPLOY_DEPLOYMENT_H

#include "aiwg/installs.h"
#include "ops/driver.h"
#include "ops/plan.h"
#include "ops/settings/file.h"
#include "source/git/source.h"
#include "source/sources.h"

#include <bundlelife/deploy.h>

typedef struct bndl__deployment {
	/* Set by the operation before it is opened. */
	bool needs_all_local;     /* load all local bundles while the state is read */
	bool needs_no_grant;      /* warn of and skip folders that are not allowed */
	bool needs_heads_only;    /* of the sources, which are then resolved but not rendered */
	const char *named_folder; /* allowed for this call, and granted by its plan; or NULL */
	bool writes_named_folder; /* then a link inside the project is not allowed by its name */
	bndl__git_sources git;    /* only its request; opening sets the rest */

	bndl_report *report;
	bndl__session *session;
	bndl__sources sources;
	bndl__list added; /* the bundles of bundlelife.sources, loaded whole */
	bndl__driver driver;
	bndl__request *request; /* the driver's */

	/* Set by the operation before it is judged. */
	bndl__provider_set chosen;       /* the providers that the user named, or 0 */
	bndl__provider_set quickref_for; /* given it even without a local bundle */
	bool judges_all;                 /* even if no local bundle is deployed */
	bool judges_upstream;            /* also those bundles of it that are not requested */
	bool stops_at_resolution;        /* so that there are no outputs */
	bool keeps_registry;
	bool is_all_or_nothing; /* the bundles of its setting changes go ahead only together */
	BNDL__LIST_OF(bndl__setting_change) setting_changes; /* see bndl__change_setting() */
	bndl__folder_copy *copy; /* to make in the same transaction; or NULL */

	bndl__judgements judgements;
	bndl__resolution resolution; /* of the last round */
	/* The local and added bundles were found, even if it then failed to open. */
	bool has_sources;
	bool logs; /* once planned: the activity is to be logged */

	/* Private to this folder. */
	bndl__installs installs;
	bndl__provider_set configured;
	bool knows_configured;
	bool concerns_all_local;
	struct bndl__quickref_state *quickref; /* NULL leaves the quickref out */
} bndl__deployment;

/* deployment.c */

/* Finds the project, locks it, reads its state and discovers its bundles. False after an error. */
bool bndl__deployment_open(bndl__deployment *deployment, bndl__session *session,
			   const bndl_context *context);
/* bndl__load_bundles() with the project's cache. */
void bndl__deployment_load(bndl__deployment *deployment, const bndl__list *bundles,
			   bndl__depth depth);
/* The same for sources that are to be resolved, as deep as the deployment needs them. */
void bndl__deployment_load_sources(bndl__deployment *deployment, const bndl__list *bundles);
/* Has the plan change a setting, in the transaction that writes the outputs. The settings that were
 * read are left as they are. */
void bndl__change_setting(bndl__deployment *deployment, bndl__setting_change change);
/* Drives a judged deployment, and seals the changeset. */
void bndl__deployment_plan(bndl__deployment *deployment, bndl__changeset *changeset);

/* The functions below are for a plan whose data is a deployment. These two fit bndl__operation. */
void bndl__deployment_revise(bndl_plan *plan);
void bndl__deployment_applied(bndl_plan *plan, bool succeeded);
/* Opens the deployment, and chooses the providers. False after an error. */
bool bndl__open_for_providers(bndl_plan *plan, const bndl_context *context,
			      const char *const *providers, size_t count);
void bndl__judge_and_plan(bndl_plan *plan);

/* providers.c */

/* Sets chosen from names, each of which may be a list with commas. False after an error. */
bool bndl__deployment_choose(bndl__deployment *deployment, const char *const *names, size_t count);
/* The configured providers; a name that cannot be deployed for is warned about once. */
bndl__provider_set bndl__configured_providers(bndl__deployment *deployment);

/* select.c: filling in the request. */

/* Deploys the bundle, if it is valid and no verdict refuses it, for the chosen providers, or else
 * for the configured ones and those on its record. */
void bndl__deployment_use(bndl__deployment *deployment, bndl_bundle *source);
/* Refreshes a bundle from its source. If that is out of reach, its outputs are only compared with
 * its receipt. */
void bndl__deployment_refresh(bndl__deployment *deployment, bndl__bundle_request *request);
/* Whether it is one of the project's own or personal bundles, or their quickref. */
bool bndl__is_local(const bndl__deployment *deployment, const bndl__bundle_request *request);
/* Deploys every local bundle. */
void bndl__deployment_use_local(bndl__deployment *deployment);
/* Deploys every bundle of bundlelife.sources. */
void bndl__deployment_use_added(bndl__deployment *deployment);
/* What a bare `use` does: the local bundles if with_local, the added ones, and all on record. */
void bndl__deployment_use_all(bndl__deployment *deployment, bool with_local);
/* Removes a bundle's outputs, for the chosen providers or else for all. */
void bndl__deployment_drop(bndl__deployment *deployment, bndl__bundle_request *request);
/* The local, added or upstream bundle of that id, in that order; or NULL. */
bndl_bundle *bndl__find_source(const bndl__deployment *deployment, const char *id);
/* The source of a bundle that is added or on record, which may be invalid; NULL if it is out of
 * reach. */
bndl_bundle *bndl__source_on_record(bndl__deployment *deployment, bndl__bundle_request *request);

/* use.c: deploys the bundles that the user names. Sets *names_upstream if any is an upstream one.
 * False if a name is unknown. */
bool bndl__deployment_use_named(bndl__deployment *deployment, const bndl__list *names,
				bool *names_upstream);

/* disable.c: turns an artifact off, in the settings too; or reports why that cannot be done. */
void bndl__deployment_disable(bndl__deployment *deployment, const bndl_artifact *artifact);

/* judge.c: running the shadow check. */

/* Loads and judges the requested bundles, and reports their findings. False if the call has halted.
 */
bool bndl__deployment_judge(bndl__deployment *deployment);
/* Its step that forbids outputs in the state and in the sources: the local, added and upstream
 * bundles, and the further ones. */
void bndl__deployment_guard(bndl__deployment *deployment, const bndl__list *further);

/* protected_files.c: finds the files in the providers' folders that no bundle owns and that declare
 * themselves safety-critical, so that they are protected even when there is no upstream. */
void bndl__find_protected_files(bndl__deployment *deployment, const bndl__subjects *subjects);

/* outputs.c: the driver's make_outputs, which resolves the request and renders the resolution. */
bndl__outputs bndl__deployment_outputs(void *data);

/* log.c */

/* Decides whether the activity is logged. A log outside the project needs a grant and is listed in
 * the changeset, so it is left alone when there is nothing to log. */
void bndl__deployment_list_log(bndl__deployment *deployment, bndl__changeset *changeset);
void bndl__deployment_log(const bndl__deployment *deployment, const bndl__changeset *changeset,
			  bool succeeded);

#endif
