/* Gathering the changes of a transaction. */
#include "store/transaction.h"

#include "store/staging.h"

static bndl__change *add_change(bndl__transaction *transaction, bndl__place *place,
				bndl__change_kind kind)
{
	bndl__change *change = bndl__list_add_new(&transaction->site->report->arena,
						  &transaction->changes, sizeof(*change));

	if (change) {
		*change = (bndl__change){ .kind = kind, .path = place->path, .place = place };
		place->change = change;
	}
	return change;
}

static bool refuse(const bndl__transaction *transaction, const bndl__place *place, int error)
{
	bndl__fail_os(transaction->site->report, error, place->path, "cannot change");
	return false;
}

/* Whether nothing is there, or will be once the earlier changes are made. */
static bool is_vacant(const bndl__place *place)
{
	if (!place->change)
		return !place->stamp.mode;
	return place->change->kind == BNDL__TAKE || place->change->kind == BNDL__PRUNE;
}

static bool need_folder(bndl__transaction *transaction, bndl__place *place)
{
	if (!place || place->needed)
		return true;
	if (place->error)
		return refuse(transaction, place, place->error);
	if (!need_folder(transaction, place->parent))
		return false;
	place->needed = true;
	if (S_ISDIR(place->stamp.mode))
		return true;
	if (!is_vacant(place))
		return refuse(transaction, place, ENOTDIR);
	return add_change(transaction, place, BNDL__MAKE) != NULL;
}

/* Adds a change that displaces the regular file at place. */
static bndl__change *displace(bndl__transaction *transaction, bndl__place *place,
			      bndl__change_kind kind, const bndl__version *before)
{
	int error = place->change ? EEXIST : place->error;

	if (!error && !S_ISREG(place->stamp.mode))
		error = S_ISDIR(place->stamp.mode) ? EISDIR : ENXIO;
	if (error) {
		refuse(transaction, place, error);
		return NULL;
	}

	bndl__change *change = add_change(transaction, place, kind);

	if (change) {
		change->before = before ? *before : (bndl__version){ 0 };
		change->reads_before = !before;
		change->keeps_mode = true;
		change->mode = place->stamp.mode & 0777;
		change->executable = bndl__is_executable(&place->stamp);
	}
	return change;
}

bndl__change *bndl__transaction_write(bndl__transaction *transaction, bndl__place *place,
				      const bndl__recipe *content, const bndl__version *before)
{
	bndl__change *change;

	if (!place || !content || !need_folder(transaction, place->parent))
		return NULL;
	if (is_vacant(place) && !place->error)
		change = add_change(transaction, place, BNDL__PUT);
	else
		change = displace(transaction, place, BNDL__SWAP, before);
	if (change)
		change->content = content;
	return change;
}

bndl__change *bndl__transaction_delete(bndl__transaction *transaction, bndl__place *place,
				       const bndl__version *before)
{
	return place ? displace(transaction, place, BNDL__TAKE, before) : NULL;
}

void bndl__transaction_delete_link(bndl__transaction *transaction, bndl__place *place)
{
	if (S_ISLNK(place->stamp.mode))
		add_change(transaction, place, BNDL__TAKE);
	else
		bndl__fail_stale(transaction->site->report, place->path);
}

bool bndl__transaction_make_folder(bndl__transaction *transaction, bndl__place *place)
{
	return place && need_folder(transaction, place);
}

void bndl__transaction_prune(bndl__transaction *transaction, bndl__place *place)
{
	bndl__change *change = NULL;

	if (place && !place->change && S_ISDIR(place->stamp.mode))
		change = add_change(transaction, place, BNDL__PRUNE);
	if (change)
		change->mode = place->stamp.mode & 0777;
}

bool bndl__begin_writing(bndl__site *site)
{
	return bndl__site_lock(site, true) && bndl__recover(site);
}
