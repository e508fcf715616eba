/* The bundles that local ones may shadow: corpora, the git cache and an AIWG installation. */
#include "base/map.h"
#include "base/path.h"
#include "base/str.h"
#include "os/input.h"
#include "project/programs.h"
#include "source/discover.h"
#include "source/manifest.h"

#include <string.h>

/* The program is bin/aiwg.mjs or the like, a few folders below its installation. */
enum { DEEPEST_PROGRAM = 4 };

typedef struct scan {
	bndl_report *report;
	bndl__arena *arena;
	const bndl__project *project;
	bndl__upstream *upstream;
	bndl__map seen;    /* the real folders of the bundles so far */
	bool is_users_own; /* the project had no say in the folder that is being scanned */
} scan;

typedef struct subfolder {
	const char *name;
	const char *real;
	int64_t modified;
} subfolder;

static void fail(scan *self, int error, const char *path)
{
	bndl__fail_os(self->report, error, bndl__display_path(self->project->folder, path),
		      "cannot read upstream")
		->hint = "without it, safety-critical rules cannot be protected; make it readable";
}

/* False if path leads to no folder. */
static bool resolve_folder(scan *self, const char *path, subfolder *folder)
{
	bndl__file_stat stat = { 0 };
	int error = bndl__input_real_path(self->report, path, &folder->real);

	if (!error)
		error = bndl__input_stat(self->report, folder->real, &stat);
	if (error && !bndl__is_absent(error) && error != BNDL__OS_LINK_LOOP)
		fail(self, error, path);
	folder->modified = stat.modified;
	return bndl__is_folder(&stat);
}

static bool may_read(scan *self, const char *path, const char *what)
{
	return self->is_users_own ||
	       bndl__may_read(self->report, &self->project->trust, path, what);
}

static bool is_folder(scan *self, const char *path)
{
	subfolder unwanted;

	return resolve_folder(self, path, &unwanted);
}

/* Hidden ones are left out: they are git's, or staging folders. */
static bndl__list subfolders_of(scan *self, const char *path)
{
	bndl__list folders = { 0 };
	bndl__list dirents = { 0 };
	int error = may_read(self, path, "a link") ?
			    bndl__input_list(self->report, self->arena, path, &dirents) :
			    0;

	if (error && !bndl__is_absent(error))
		fail(self, error, path);
	BNDL__EACH (const bndl__dirent, dirent, &dirents) {
		subfolder folder = { dirent->name };
		const char *entry = bndl__path_join(self->arena, path, dirent->name);

		if (*dirent->name != '.' && dirent->type != BNDL__REGULAR_FILE &&
		    bndl__is_clean_name(dirent->name) && resolve_folder(self, entry, &folder) &&
		    (dirent->type != BNDL__LINK || may_read(self, entry, "a link")))
			bndl__list_add(self->arena, &folders,
				       bndl__clone(self->arena, &folder, sizeof(folder)));
	}
	return folders;
}

static void add_bundle(scan *self, const subfolder *folder, bndl_origin origin, bndl_type type)
{
	if (bndl__map_claim(self->arena, &self->seen, folder->real, folder->real))
		return;

	bndl_bundle *bundle =
		bndl__list_add_new(self->arena, &self->upstream->bundles, sizeof(*bundle));

	if (!bundle)
		return;
	bundle->identity.id = bndl__as_utf8(self->arena, folder->name);
	bundle->identity.type = type;
	bundle->identity.origin = origin;
	bundle->folder = folder->real;
	bundle->identity.display_path =
		bndl__as_utf8(self->arena, bndl__display_path(self->project->folder, folder->real));
	bndl__read_manifest(self->report, bundle, false);
	if (bundle->identity.type == BNDL_TYPE_PROVIDER && !bundle->provider)
		bundle->identity.type = BNDL_TYPE_ADDON;
	self->upstream->present = true;
}

static void add_bundles_in(scan *self, const char *path, bndl_origin origin, bndl_type type)
{
	bndl__list folders = subfolders_of(self, path);

	BNDL__EACH (const subfolder, folder, &folders)
		add_bundle(self, folder, origin, type);
}

/* A teammate may not have the corpus, so one that is missing is only out of reach. */
static void scan_corpus(scan *self, const char *path)
{
	size_t mark = self->report->diagnostics.count;

	if (!may_read(self, path, "the corpus"))
		return;
	if (is_folder(self, path)) {
		self->upstream->present = true;
		add_bundles_in(self, path, BNDL_ORIGIN_CORPUS, BNDL_TYPE_ADDON);
	} else if (!bndl__failed_since(self->report, mark)) {
		bndl__warn(self->report, "corpus-missing",
			   bndl__display_path(self->project->folder, path),
			   "the corpus is not an existing folder; what was deployed from it stays")
			->hint = "restore it, or take it out of bundlelife.corpora";
	}
}

static bool require_installation(scan *self, const char *path)
{
	size_t mark = self->report->diagnostics.count;
	bool exists = is_folder(self, path);

	if (!exists && !bndl__failed_since(self->report, mark))
		bndl__error(self->report, BNDL_NOT_FOUND, "upstream-missing",
			    bndl__display_path(self->project->folder, path),
			    "the upstream is not an existing folder")
			->hint = "check --upstream, AIWG_ROOT and bundlelife.upstream";
	return exists;
}

static int newest_first(const void *left, const void *right)
{
	const subfolder *a = BNDL__ITEM(left);
	const subfolder *b = BNDL__ITEM(right);

	if (a->modified != b->modified)
		return a->modified > b->modified ? -1 : 1;
	return strcmp(a->name, b->name);
}

/* Packages lie at <owner>/<name>@<commit>. Of several commits, the last one fetched comes first. */
static void scan_cache(scan *self)
{
	const char *cache = bndl__xdg_folder(self->arena, self->project->context, "XDG_CACHE_HOME",
					     ".cache", "aiwg/packages");

	if (!cache)
		return;

	bndl__list owners = subfolders_of(self, cache);

	BNDL__EACH (const subfolder, owner, &owners) {
		bndl__list packages = subfolders_of(self, owner->real);

		bndl__list_sort(&packages, newest_first);
		BNDL__EACH (subfolder, package, &packages) {
			size_t length = strcspn(package->name, "@");

			if (length)
				package->name =
					bndl__copy_bytes(self->arena, package->name, length);
			add_bundle(self, package, BNDL_ORIGIN_CACHE, BNDL_TYPE_ADDON);
		}
	}
}

/* The real path of the first aiwg on PATH, or NULL. */
static const char *find_program(scan *self)
{
	const char *program = bndl__find_program(self->report, self->project->context, "aiwg");
	const char *real = NULL;
	int error = program ? bndl__input_real_path(self->report, program, &real) : 0;

	if (error && !bndl__is_absent(error))
		fail(self, error, program);
	return error ? NULL : real;
}

static const char *installation_on_path(scan *self)
{
	const char *folder = find_program(self);

	for (int i = 0; folder && i < DEEPEST_PROGRAM; i++) {
		folder = bndl__path_parent(self->arena, folder);
		if (is_folder(self, bndl__path_join(self->arena, folder, BNDL__CODE_FOLDER)))
			return folder;
	}
	return NULL;
}

static void scan_installation(scan *self, const char *folder)
{
	static const bndl_type types[] = { BNDL_TYPE_FRAMEWORK, BNDL_TYPE_ADDON,
					   BNDL_TYPE_EXTENSION, BNDL_TYPE_PROVIDER };
	const char *code = bndl__path_join(self->arena, folder, BNDL__CODE_FOLDER);

	if (!may_read(self, folder, "the upstream") || !require_installation(self, folder) ||
	    !may_read(self, code, "a link"))
		return;
	self->upstream->present = true;
	self->upstream->installation = folder;
	if (!is_folder(self, code)) {
		bndl__warn(self->report, "upstream-empty",
			   bndl__display_path(self->project->folder, folder),
			   "the upstream has no " BNDL__CODE_FOLDER ", so it protects nothing")
			->hint = "name the top folder of an AIWG installation";
		return;
	}
	for (size_t i = 0; i < BNDL__COUNT(types); i++)
		add_bundles_in(self,
			       bndl__path_join(self->arena, code, bndl__type_plural(types[i])),
			       BNDL_ORIGIN_UPSTREAM, types[i]);
}

bool bndl__discover_upstream(bndl__upstream *upstream, bndl_report *report,
			     const bndl__project *project)
{
	scan self = { report, &report->arena, project, upstream };
	size_t mark = report->diagnostics.count;
	const char *installation = project->upstream;

	*upstream = (bndl__upstream){ 0 };
	BNDL__EACH (const char, corpus, &project->corpora)
		scan_corpus(&self, corpus);
	self.is_users_own = true;
	scan_cache(&self);
	if (!installation && (project->context->flags & BNDL_CONTEXT_UPSTREAM_FROM_PATH))
		installation = installation_on_path(&self);
	self.is_users_own = installation && !project->upstream &&
			    !bndl__path_below(project->folder, installation);
	if (installation)
		scan_installation(&self, installation);
	return !bndl__failed_since(report, mark);
}
