#include "state/pins.h"

#include "base/str.h"

enum { SHA1_LENGTH = 40, SHA256_LENGTH = 64 };

bool bndl__is_commit_id(const char *string)
{
	size_t length = strspn(string, "0123456789abcdef");

	return !string[length] && (length == SHA1_LENGTH || length == SHA256_LENGTH);
}

static bool is_digest(const char *string)
{
	return bndl__digest_parse(&(bndl__digest){ 0 }, string);
}

static const bndl__shape commit_shape = { BNDL__STRING, .matches = bndl__is_commit_id,
					  .form = "a whole commit id" };
const bndl__shape bndl__digest_shape = { BNDL__STRING, .matches = is_digest, .form = "a SHA-256" };

const bndl__shape bndl__pin_shape =
	BNDL__OPEN_OBJECT({ "git", &bndl__filled_shape, true }, { "ref", &bndl__filled_shape },
			  { "path", &bndl__filled_shape }, { "commit", &commit_shape, true },
			  { "sha256", &bndl__digest_shape, true });

bndl__git_location bndl__read_git_location(bndl__arena *arena, const json_t *object)
{
	return (bndl__git_location){ bndl__json_get_string(arena, object, "git"),
				     bndl__json_get_string(arena, object, "ref"),
				     bndl__json_get_string(arena, object, "path") };
}

static const bndl__pin *read_pin(bndl__arena *arena, const json_t *object)
{
	bndl__pin pin = { bndl__read_git_location(arena, object),
			  bndl__json_get_string(arena, object, "commit") };

	return bndl__digest_parse(&pin.tree, bndl__json_peek_string(object, "sha256")) ?
		       bndl__clone(arena, &pin, sizeof(pin)) :
		       NULL;
}

const bndl__pins *bndl__pins_read(bndl__arena *arena, const json_t *receipt)
{
	bndl__pins pins = { read_pin(arena, json_object_get(receipt, "pin")),
			    read_pin(arena, json_object_get(receipt, "pluginPin")) };
	bndl__digest approval;

	if (!pins.source && !pins.plugin)
		return NULL;
	if (bndl__digest_parse(&approval, bndl__json_peek_string(receipt, "approvedCode")))
		pins.approval = bndl__clone(arena, &approval, sizeof(approval));
	return bndl__clone(arena, &pins, sizeof(pins));
}

void bndl__write_git_location(bndl__json_writer *json, const bndl__git_location *location)
{
	bndl__json_string(json, "git", location->url);
	bndl__json_string(json, "ref", location->ref);
	bndl__json_string(json, "path", location->path);
}

/* A pin stands on one line, so that git never merges one side's commit with the other's digest. */
static void write_pin(bndl__json_writer *json, const char *key, const bndl__pin *pin)
{
	if (!pin)
		return;
	bndl__json_open_row(json, key);
	bndl__write_git_location(json, &pin->location);
	bndl__json_string(json, "commit", pin->commit);
	bndl__json_digest(json, "sha256", &pin->tree);
	bndl__json_close_object(json);
}

void bndl__pins_write(bndl__json_writer *json, const bndl__pins *pins)
{
	if (!pins)
		return;
	write_pin(json, "pin", pins->source);
	write_pin(json, "pluginPin", pins->plugin);
	bndl__json_digest(json, "approvedCode", pins->approval);
}

bool bndl__same_location(const bndl__git_location *left, const bndl__git_location *right)
{
	return bndl__equal(left->url, right->url) && bndl__equal(left->ref, right->ref) &&
	       bndl__equal(left->path, right->path);
}

static bool same_pin(const bndl__pin *left, const bndl__pin *right)
{
	if (!left || !right)
		return left == right;
	return bndl__same_location(&left->location, &right->location) &&
	       bndl__equal(left->commit, right->commit) &&
	       bndl__digest_equal(&left->tree, &right->tree);
}

bool bndl__pins_equal(const bndl__pins *left, const bndl__pins *right)
{
	if (!left || !right)
		return left == right;
	return same_pin(left->source, right->source) && same_pin(left->plugin, right->plugin) &&
	       (left->approval && right->approval ?
			bndl__digest_equal(left->approval, right->approval) :
			left->approval == right->approval);
}

const bndl__pins *bndl__pins_merge(bndl__arena *arena, const bndl__pins *ours,
				   const bndl__pins *theirs)
{
	if (!ours || !theirs || bndl__pins_equal(ours, theirs))
		return ours ? ours : theirs;
	return bndl__clone(arena,
			   &(bndl__pins){ ours->source, ours->plugin, ours->approval, theirs },
			   sizeof(*ours));
}
