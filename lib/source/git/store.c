#include "source/git/store.h"

#include "base/path.h"
#include "base/str.h"
#include "os/folder.h"
#include "os/sync.h"
#include "source/git/export.h"
#include "source/git/remote.h"
#include "state/pins.h"

#include <inttypes.h>

enum { NAME_LENGTH = 32, LOCK_POLL_MS = 100 };

/* One fetch, from taking the lock of its URL to giving it back. */
typedef struct fetch {
	bndl__git_store *store;
	bndl__remote remote;
	const char *root; /* of the cache */
	bndl__handle lock;
	const char *work; /* the folder for all that is temporary; NULL until it is made */
} fetch;

static const char *configured_root(const bndl__git_store *store)
{
	return bndl__xdg_folder(&store->report->arena, store->project->context, "XDG_CACHE_HOME",
				".cache", "bundlelife/git");
}

static const char *folder_for(bndl__arena *arena, const char *root, const char *kind,
			      const bndl__digest *digest)
{
	char hex[BNDL__HEX_SIZE];

	return bndl__format(arena, "%s/%s/%.*s", root, kind, NAME_LENGTH,
			    bndl__digest_hex(digest, hex));
}

static const char *place_of(bndl__arena *arena, const char *root, const bndl__pin *pin)
{
	return bndl__path_join(arena, folder_for(arena, root, "trees", &pin->tree),
			       bndl__git_folder_name(arena, &pin->location));
}

/* An empty folder, which says that a fetch has found these files at the pin's commit and path. */
static const char *proof_of(bndl__arena *arena, const char *root, const bndl__pin *pin)
{
	const char *path = pin->location.path;
	const char *origin = bndl__concat(arena, pin->commit, ":", path ? path : "");
	const bndl__digest name = bndl__digest_of(BNDL__HASH_EXACT, origin, strlen(origin));

	return folder_for(arena, folder_for(arena, root, "trees", &pin->tree), ".commits", &name);
}

static bool is_proven(const bndl__git_store *store, const char *root, const bndl__pin *pin)
{
	return bndl__existing_path(store->report, store->project->folder,
				   proof_of(&store->report->arena, root, pin)) != NULL;
}

static const bndl__checkout *remember(bndl__git_store *store, bndl__checkout checkout,
				      const bndl__pin *pin)
{
	bndl__arena *arena = &store->report->arena;

	checkout.pin = *pin;

	const bndl__checkout *kept = bndl__clone(arena, &checkout, sizeof(checkout));

	BNDL__ADD(arena, &store->checkouts, kept);
	return arena->failed ? NULL : kept;
}

/* The pin's checkout if the cache has it whole, else NULL. */
static const bndl__checkout *find_cached(bndl__git_store *store, const char *root,
					 const bndl__pin *pin)
{
	const char *place = place_of(&store->report->arena, root, pin);
	bndl__checkout checkout = { place };

	BNDL__FOR (known, &store->checkouts)
		if (bndl__equal(known->folder, place) &&
		    bndl__digest_equal(&known->pin.tree, &pin->tree))
			return remember(store, *known, pin);
	if (!bndl__read_checkout(&checkout, store->report, store->project->context,
				 store->hashes) ||
	    !bndl__digest_equal(&checkout.pin.tree, &pin->tree))
		return NULL;
	return remember(store, checkout, pin);
}

static bool check(const fetch *self, int error, const char *path)
{
	if (error)
		bndl__fail_os(self->store->report, error, path, "cannot write the cache");
	return !error && !self->store->report->arena.failed;
}

/* Only the user may enter them, as they hold private repositories too. */
/* NOLINTNEXTLINE(misc-no-recursion): bounded by the path's depth */
static int make_folders(bndl__arena *arena, const char *path)
{
	int error = arena->failed ? BNDL__OS_NO_MEMORY :
				    bndl__make_folder_as(BNDL__NO_DIR, path, BNDL__OWNER_ONLY);

	if (error == BNDL__OS_ABSENT &&
	    (error = make_folders(arena, bndl__path_parent(arena, path))) == 0)
		error = bndl__make_folder_as(BNDL__NO_DIR, path, BNDL__OWNER_ONLY);
	return error == BNDL__OS_EXISTS ? 0 : error;
}

/* Makes the folder if need be, and waits for its lock for as long as the host does not cancel. */
static bool lock_folder(const fetch *self, const char *folder, bndl__handle *lock)
{
	bndl_report *report = self->store->report;
	int error = make_folders(&report->arena, folder);

	if (!error)
		error = bndl__open_folder(BNDL__NO_DIR, folder, lock);
	while (!error && (error = bndl__lock(*lock, true)) == BNDL__OS_LOCKED) {
		bndl__sleep(LOCK_POLL_MS);
		if (!bndl__progress(report, &self->remote.context->run_options, BNDL_PHASE_FETCH, 0,
				    0))
			return false;
		error = 0;
	}
	return check(self, error, folder);
}

/* A repository inside the project came with the clone, and its files could lead git to any other
 * repository on this machine. Returns what git is to be given, or NULL after an error. */
static const char *reachable_url(const bndl__git_store *store, const bndl__git_address *address)
{
	bndl_report *report = store->report;
	const bndl__project *project = store->project;
	const char *url = address->location.url;
	const char *local = bndl__local_repository(&report->arena, url);

	if (!local)
		return address->secret_url ? address->secret_url : url;

	const char *path =
		bndl__expand_path(&report->arena, project->context, project->folder, local);
	const char *real = bndl__existing_path(report, project->folder, path);

	if (!real)
		bndl__error(report, BNDL_NOT_FOUND, "fetch-failed", NULL,
			    "cannot fetch %s: there is no such folder", url);
	else if (bndl__path_below(project->folder, real))
		bndl__error(report, BNDL_REFUSED, "repository-inside", NULL,
			    "%s lies inside the project, so it is not fetched from", url)
			->hint = "add it as a folder, without a ref";
	else if (bndl__may_use(report, &project->trust, path, real, "the repository"))
		return real;
	return NULL;
}

/* The git of a run that was killed may still be writing, so each run has a folder of its own. What
 * cannot be removed now is left for the next one. */
static bool start_work(fetch *self, const char *locked)
{
	bndl__arena *arena = &self->store->report->arena;
	const char *work = bndl__format(arena, "%s/%" PRId64, locked, bndl__now());
	bndl__list leftovers = { 0 };

	if (!check(self, bndl__list_folder(arena, self->lock, ".", &leftovers), locked))
		return false;
	BNDL__EACH (const bndl__dirent, leftover, &leftovers)
		(void)bndl__remove_tree(self->lock, leftover->name);
	self->work = self->remote.git_dir = work;
	return bndl__start_remote(&self->remote);
}

/* False after an error. End the fetch whatever the outcome. */
static bool begin_fetch(fetch *self, bndl__git_store *store, const bndl__git_address *address)
{
	bndl_report *report = store->report;
	const char *root = configured_root(store);
	const char *url = address->location.url;

	bndl__chore_finish(store->cleanup);
	*self = (fetch){ store,
			 { report, store->project->context, address, reachable_url(store, address),
			   .may_prompt = store->may_prompt },
			 .lock = BNDL__NO_HANDLE };
	if (!self->remote.url)
		return false;
	if (!root) {
		bndl__error(report, BNDL_NOT_FOUND, "no-cache", NULL,
			    "there is no place to fetch %s to", url)
			->hint = "set HOME or XDG_CACHE_HOME";
		return false;
	}
	if (!check(self, make_folders(&report->arena, root), root) ||
	    !check(self, bndl__real_path(&report->arena, root, &self->root), root))
		return false;

	const bndl__digest name = bndl__digest_of(BNDL__HASH_EXACT, url, strlen(url));
	const char *locked = folder_for(&report->arena, self->root, "fetch", &name);

	return lock_folder(self, locked, &self->lock) && start_work(self, locked);
}

static void clean_up(void *data)
{
	const fetch *self = data;

	if (self->work)
		(void)bndl__remove_tree(BNDL__NO_DIR, self->work);
	bndl__close(self->lock);
}

/* Removing folders can wait for the disk, so the call goes on meanwhile. */
static void end_fetch(fetch *self)
{
	bndl__git_store *store = self->store;
	fetch *kept = self->work ? bndl__clone(&store->report->arena, self, sizeof(*self)) : NULL;

	if (kept)
		bndl__chore_start(store->cleanup, store->report, &self->remote.context->run_options,
				  clean_up, kept);
	else
		clean_up(self);
}

/* Either may be absent. What was at the place goes with the work folder, under the name `aside`. */
static bool replace(const fetch *self, const char *place, const char *fresh, const char *aside)
{
	bndl__arena *arena = &self->store->report->arena;
	const char *old = bndl__path_join(arena, self->work, aside);
	int error = arena->failed ? BNDL__OS_NO_MEMORY : bndl__move(BNDL__NO_DIR, place, old);

	if (!error || bndl__is_absent(error))
		error = bndl__move(BNDL__NO_DIR, fresh, place);
	return check(self, bndl__is_absent(error) ? 0 : error, place);
}

/* Moves a new checkout to its place, unless another run has put a whole one there, which it may be
 * reading now. Two URLs can give the same files, so the place has a lock of its own. */
static const bndl__checkout *publish(fetch *self, bndl__checkout checkout, const bndl__pin *pin)
{
	bndl_report *report = self->store->report;
	const char *place = place_of(&report->arena, self->root, pin);
	const char *proof = proof_of(&report->arena, self->root, pin);
	const bndl__checkout *published = NULL;
	bndl__handle lock = BNDL__NO_HANDLE;

	if (lock_folder(self, bndl__path_parent(&report->arena, place), &lock) &&
	    check(self, make_folders(&report->arena, proof), proof))
		published = find_cached(self->store, self->root, pin);
	if (!published && !bndl__halted(report) &&
	    replace(self, bndl__executables_path(&report->arena, place),
		    bndl__executables_path(&report->arena, checkout.folder), "damaged-list") &&
	    replace(self, place, checkout.folder, "damaged")) {
		checkout.folder = place;
		published = remember(self->store, checkout, pin);
	}
	bndl__close(lock);
	return published;
}

static void refuse_mismatch(bndl_report *report, const bndl__pin *pin, const bndl__digest *found)
{
	char wanted_hex[BNDL__HEX_SIZE];
	char found_hex[BNDL__HEX_SIZE];

	bndl__error(report, BNDL_REFUSED, "hash-mismatch", NULL,
		    "the files of %s at the commit %s have the SHA-256 %s, but the receipt pins %s",
		    pin->location.url, pin->commit, bndl__digest_hex(found, found_hex),
		    bndl__digest_hex(&pin->tree, wanted_hex))
		->hint =
		"find out who changed the receipt's pin, and restore it from version control";
}

/* Fetches the pin's commit, or the newest if it has none. With is_pinned, the files must have the
 * pin's digest. */
static const bndl__checkout *fetch_checkout(fetch *self, bndl__pin pin, bool is_pinned)
{
	bndl_report *report = self->store->report;
	const char *folder = bndl__path_join(&report->arena, self->work, "files");
	bndl__checkout checkout = { folder };

	pin.commit = bndl__fetch_commit(&self->remote, pin.commit);
	if (!pin.commit || !bndl__export_commit(&self->remote, &pin, &checkout))
		return NULL;
	if (!bndl__read_checkout(&checkout, report, self->remote.context, &(bndl__cache){ 0 })) {
		if (!bndl__halted(report))
			check(self, BNDL__OS_DENIED, folder);
		return NULL;
	}
	if (is_pinned && !bndl__digest_equal(&checkout.pin.tree, &pin.tree)) {
		refuse_mismatch(report, &pin, &checkout.pin.tree);
		return NULL;
	}
	pin.tree = checkout.pin.tree;
	return publish(self, checkout, &pin);
}

static const bndl__checkout *find_or_fetch(fetch *self, const bndl__pin *pin)
{
	const bndl__checkout *checkout = is_proven(self->store, self->root, pin) ?
						 find_cached(self->store, self->root, pin) :
						 NULL;

	return checkout || bndl__halted(self->store->report) ? checkout :
							       fetch_checkout(self, *pin, true);
}

const bndl__checkout *bndl__checkout_pin(bndl__git_store *store, const bndl__git_address *address,
					 const bndl__pin *pin)
{
	bndl_report *report = store->report;
	const char *project = store->project->folder;
	const char *configured = configured_root(store);
	const char *root = configured ? bndl__existing_path(report, project, configured) : NULL;
	const char *place =
		root && is_proven(store, root, pin) ?
			bndl__existing_path(report, project, place_of(&report->arena, root, pin)) :
			NULL;
	const bndl__checkout *checkout = place ? find_cached(store, root, pin) : NULL;
	fetch self;

	if (checkout || bndl__halted(report))
		return checkout;
	if (place)
		bndl__warn(report, "cache-damaged", place,
			   "these files differ from their pin, so %s",
			   store->may_fetch ? "they are fetched again" : "they are not used");
	if (!store->may_fetch)
		return NULL;
	/* The run that held the lock before may have fetched the same. */
	if (begin_fetch(&self, store, address))
		checkout = find_or_fetch(&self, pin);
	end_fetch(&self);
	return checkout;
}

static const bndl__checkout *fetch_newest(fetch *self, const bndl__pin *old)
{
	const bndl__git_address *address = self->remote.address;
	bndl__pin pin = { address->location };

	/* With nothing to compare it with, the default branch needs no question of its own. */
	if (!old && !pin.location.ref && !address->ref_and_path)
		return fetch_checkout(self, pin, false);
	pin.commit = bndl__resolve_ref(&self->remote, &pin.location);
	if (!pin.commit)
		return NULL;
	if (!old || !bndl__equal(old->commit, pin.commit) ||
	    !bndl__equal(old->location.path, pin.location.path))
		return fetch_checkout(self, pin, false);
	pin.tree = old->tree;
	return find_or_fetch(self, &pin);
}

const bndl__checkout *bndl__checkout_newest(bndl__git_store *store,
					    const bndl__git_address *address, const bndl__pin *old)
{
	const bndl__checkout *checkout = NULL;
	fetch self;

	BNDL__FOR (known, &store->newest)
		if (!address->ref_and_path &&
		    bndl__same_location(&known->pin.location, &address->location))
			return known;
	if (!store->may_fetch) {
		bndl__error(store->report, BNDL_REFUSED, "offline", NULL,
			    "%s would have to be fetched, and this call is offline",
			    address->location.url);
		return NULL;
	}
	if (begin_fetch(&self, store, address))
		checkout = fetch_newest(&self, old);
	end_fetch(&self);
	BNDL__ADD(&store->report->arena, &store->newest, checkout);
	return checkout;
}
