#include "source/layout.h"

#include "base/limits.h"
#include "base/path.h"
#include "base/str.h"
#include "os/input.h"
#include "project/user_scope.h"
#include "source/discover.h"
#include "source/findings.h"
#include "source/hooks.h"
#include "source/load.h"
#include "source/manifest.h"
#include "source/marketplace.h"
#include "source/package.h"
#include "source/plugin/identity.h"
#include "source/plugin/read.h"
#include "source/servers.h"
#include "source/skills.h"

#define HAS_ANY(self, ...) has_any(self, (const char *const[]){ __VA_ARGS__, NULL })

/* A folder whose layout is being told. */
typedef struct probe {
	bndl_report *report;
	const bndl__project *project;
	bndl_bundle *blank; /* a bundle at the folder, with nothing read */
	bndl__walk walk;
	bndl__found top;
} probe;

bndl_bundle *bndl__blank_plugin(bndl__arena *arena, const bndl__project *project,
				const char *folder)
{
	bndl_bundle *blank = bndl__new_bundle(arena, project, folder, folder);

	if (blank) {
		blank->identity.type = BNDL_TYPE_PLUGIN;
		blank->identity.origin = BNDL_ORIGIN_PLUGIN;
		blank->content = folder;
	}
	return blank;
}

/* False if there is no folder at the path. */
static bool start_probe(probe *self, bndl_report *report, const bndl__project *project,
			const char *folder)
{
	const char *real = bndl__existing_path(report, project->folder, folder);
	const char *home =
		real && project->context->user ? bndl__real_home(report, project->context) : NULL;

	if (home && bndl__path_below(real, home)) {
		bndl__error(report, BNDL_REFUSED, "home-folder", real,
			    "the home folder is never read as a source")
			->hint =
			"bundlectl import NAME makes a bundle of what your tools have there";
		return false;
	}

	bndl__file_stat stat = { 0 };
	int error = real ? bndl__input_stat(report, real, &stat) : 0;
	bndl_bundle *blank =
		bndl__is_folder(&stat) ? bndl__blank_plugin(&report->arena, project, real) : NULL;

	if (error)
		bndl__fail_os(report, error, bndl__display_path(project->folder, real),
			      "cannot read");
	if (!blank)
		return false;
	*self = (probe){ report,
			 project,
			 blank,
			 { .fence = real, .display_path = blank->identity.display_path },
			 bndl__walk_start(real) };
	return true;
}

/* The paths end with NULL. */
static bool has_any(probe *self, const char *const *paths)
{
	while (*paths &&
	       !bndl__find_quietly(self->report, self->blank, &self->walk, &self->top, *paths))
		paths++;
	return *paths != NULL;
}

/* Browser extensions and MCP archives have a manifest.json too. In a folder that has another
 * layout, one that parses counts only if it has a key that theirs lack. */
static bool has_bundle_manifest(probe *self)
{
	const bndl__found *found = bndl__find_quietly(self->report, self->blank, &self->walk,
						      &self->top, BNDL__MANIFEST_NAME);
	size_t mark = self->report->diagnostics.count;
	bndl__json_file file = { 0 };

	if (!found ||
	    !HAS_ANY(self, BNDL__PLUGIN_MANIFEST, BNDL__PLUGIN_MARKETPLACE, BNDL__SKILL_NAME))
		return found != NULL;

	bool is_ours = !bndl__load_found_json(&file, self->report, &self->walk, found,
					      BNDL__MAX_JSON_SIZE, NULL) ||
		       json_object_get(file.root, "manifestVersion") ||
		       json_object_get(file.root, "deployment");

	bndl__json_close(&file);
	bndl__drop_findings(self->report, mark, self->blank);
	return is_ours;
}

static bndl_bundle *as_plugin(probe *self)
{
	bndl_bundle *bundle = bndl__clone(&self->report->arena, self->blank, sizeof(*bundle));

	if (!bundle)
		return NULL;
	bndl__read_plugin(self->report, bundle, NULL);
	return bundle;
}

static bndl_bundle *as_package(probe *self)
{
	return bndl__package_at(self->report, self->project, self->blank->folder);
}

/* The bundle of a folder in which a file says what it is; else NULL. */
static bndl_bundle *declared_source(probe *self)
{
	if (has_bundle_manifest(self))
		return bndl__bundle_at(self->report, self->project, self->blank->folder);
	if (HAS_ANY(self, BNDL__PACKAGE_FILE) &&
	    (HAS_ANY(self, BNDL__PLUGIN_RECEIPT, BNDL__POLICY_PATH) ||
	     bndl__publishes_artifacts(self->report, self->blank)) &&
	    !HAS_ANY(self, BNDL__SKILL_NAME))
		return as_package(self);
	return HAS_ANY(self, BNDL__PLUGIN_MANIFEST) ? as_plugin(self) : NULL;
}

/* The bundle of a folder that is known by what it holds; else NULL. */
static bndl_bundle *inferred_source(probe *self)
{
	bndl_bundle *bundle = bndl__clone(&self->report->arena, self->blank, sizeof(*bundle));
	bool is_package = HAS_ANY(self, BNDL__PACKAGE_FILE);
	bool is_marketplace = HAS_ANY(self, BNDL__PLUGIN_MARKETPLACE);

	if (bundle && HAS_ANY(self, BNDL__SKILL_NAME) &&
	    !(is_package && HAS_ANY(self, "commands", "skills"))) {
		bndl__read_single_skill(self->report, bundle);
		return bundle;
	}
	if (HAS_ANY(self, "commands", "agents", "rules", BNDL__WIRING_PATH, BNDL__POLICY_PATH))
		return is_package ? as_package(self) : as_plugin(self);
	if (is_package && HAS_ANY(self, "skills"))
		return as_package(self);

	/* A marketplace's own .mcp.json and .claude/ are its developers' settings, not its content.
	 */
	if (is_marketplace && !HAS_ANY(self, "skills"))
		return NULL;
	if (!is_marketplace && HAS_ANY(self, BNDL__SERVERS_NAME, ".lsp.json") &&
	    !HAS_ANY(self, ".claude", ".agents"))
		return is_package ? as_package(self) : as_plugin(self);
	if (bundle && bndl__read_collection(self->report, bundle,
					    bndl__equal(bundle->folder, self->project->folder)))
		return bundle;
	return is_package && !is_marketplace ? as_package(self) : NULL;
}

static void refuse_layout(probe *self)
{
	bndl_report *report = self->report;
	const char *names = bndl__folder_summary(report, self->blank->folder);

	bndl__error(
		report, BNDL_NOT_FOUND, "manifest-missing", self->blank->identity.display_path,
		"not a bundle, a package, a plugin, a marketplace or a folder of skills; it holds %s",
		names)
		->hint =
		"name a folder with " BNDL__MANIFEST_NAME ", " BNDL__PACKAGE_FILE
		", " BNDL__PLUGIN_FOLDER "/, " BNDL__SKILL_NAME ", skills/, commands/ or agents/";
}

/* The bundle of a folder for which no plugin is named, and in which no file says what it is. */
static bndl_bundle *unnamed_source(probe *self)
{
	bndl_report *report = self->report;
	size_t mark = report->diagnostics.count;
	bndl__marketplace market;
	bool is_marketplace = bndl__marketplace_open(&market, report, self->blank);
	bndl__list names = bndl__marketplace_names(&market);
	bndl_bundle *bundle = NULL;

	if (names.count == 1 && json_array_size(market.entries) == 1)
		bundle = bndl__marketplace_plugin(&market, names.items[0]);
	else if (!bndl__failed_since(report, mark))
		bundle = inferred_source(self);
	if (!bundle && !bndl__failed_since(report, mark) && is_marketplace)
		bndl__error(report, BNDL_NOT_FOUND, "plugin-needed",
			    self->blank->identity.display_path,
			    "this is a marketplace, so one of its plugins must be named")
			->hint = bndl__concat(&report->arena,
					      "choose with bundlectl add SOURCE --plugin NAME; ",
					      bndl__marketplace_hint(&market, NULL), "");
	else if (!bundle && !bndl__failed_since(report, mark))
		refuse_layout(self);
	bndl__marketplace_close(&market);
	return bundle;
}

static bndl_bundle *own_source(probe *self)
{
	bndl_bundle *bundle = declared_source(self);

	return bundle || bndl__halted(self->report) ? bundle : unnamed_source(self);
}

/* A folder that is no marketplace offers one plugin, which is itself. */
static bndl_bundle *named_source(probe *self, const char *plugin)
{
	bndl__marketplace market;
	bndl_bundle *bundle = NULL;

	if (bndl__marketplace_open(&market, self->report, self->blank))
		bundle = bndl__marketplace_plugin(&market, plugin);
	bndl__marketplace_close(&market);
	if (market.origin)
		return bundle;
	bundle = own_source(self);
	if (!bundle || bndl__equal(bundle->identity.id, plugin) ||
	    bndl__equal(bundle->plugin_name, plugin))
		return bundle;
	bndl__error(self->report, BNDL_NOT_FOUND, "unknown-plugin",
		    self->blank->identity.display_path,
		    "this is no marketplace, and has no plugin \"%s\"", plugin)
		->hint = bndl__format(&self->report->arena,
				      "it offers only \"%s\"; name no plugin to take that",
				      bundle->identity.id);
	return NULL;
}

bndl_bundle *bndl__source_at(bndl_report *report, const bndl__project *project, const char *folder,
			     const char *plugin)
{
	probe self;

	if (!start_probe(&self, report, project, folder))
		return NULL;
	return plugin ? named_source(&self, plugin) : own_source(&self);
}

bndl__list bndl__sources_at(bndl_report *report, const bndl__project *project, const char *folder)
{
	bndl__list bundles = { 0 };
	bndl__marketplace market;
	probe self;

	if (!start_probe(&self, report, project, folder))
		return bundles;
	bndl__marketplace_open(&market, report, self.blank);
	bundles = bndl__marketplace_plugins(&market);
	bndl__marketplace_close(&market);

	bndl_bundle *own = market.origin ? declared_source(&self) : own_source(&self);
	bndl__list others = { 0 };

	/* A package's marketplace lists the plugin that was built from it. */
	BNDL__EACH (bndl_bundle, bundle, &bundles) {
		if (own && own->identity.origin == BNDL_ORIGIN_PLUGIN &&
		    bndl__equal(bundle->content, own->content))
			own = NULL;
		if (!own || !bndl__equal(bundle->content, own->content))
			bndl__list_add(&report->arena, &others, bundle);
	}
	bndl__list_add(&report->arena, &others, own);
	return others;
}
