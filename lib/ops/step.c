/* The public calls on a step. */
#include "plan/step.h"

#include "base/limits.h"
#include "ops/plan.h"

/* A step that a revision took off the list has nothing to tell. */
static const bndl__caption *caption_of(const bndl_step *step)
{
	return step ? step->turn.caption : NULL;
}

const char *bndl_action_name(bndl_action action)
{
	static const char *const names[] = { "none",  "create", "update",  "delete", "restore",
					     "adopt", "record", "release", "keep",   "conflict" };

	return (size_t)action < BNDL__COUNT(names) ? names[action] : NULL;
}

const char *bndl_reason_name(bndl_reason reason)
{
	static const char *const names[] = { "new",        "missing",    "changed",
					     "mode",       "unwanted",   "identical",
					     "edited",     "foreign",    "other-owner",
					     "permission", "obstructed", "unavailable" };

	return (size_t)reason < BNDL__COUNT(names) ? names[reason] : NULL;
}

bndl_action bndl_step_action(const bndl_step *step)
{
	return step ? step->turn.action : BNDL_ACTION_NONE;
}

bndl_reason bndl_step_reason(const bndl_step *step)
{
	return step ? step->turn.reason : BNDL_REASON_NEW;
}

int bndl_step_is_decidable(const bndl_step *step)
{
	return step && step->turn.decidable;
}

const char *bndl_step_path(const bndl_step *step)
{
	return caption_of(step) ? step->turn.lead->path : NULL;
}

const char *bndl_step_entry(const bndl_step *step)
{
	return caption_of(step) ? step->turn.caption->entry : NULL;
}

const char *bndl_step_bundle(const bndl_step *step)
{
	return caption_of(step) ? step->turn.lead->party->id : NULL;
}

size_t bndl_step_provider_count(const bndl_step *step)
{
	return caption_of(step) ? step->turn.caption->providers.count : 0;
}

const char *bndl_step_provider(const bndl_step *step, size_t index)
{
	return caption_of(step) ? bndl__list_at(&step->turn.caption->providers, index) : NULL;
}

const char *bndl_step_hash(const bndl_step *step, bndl_side side)
{
	return caption_of(step) && (unsigned)side <= BNDL_SIDE_AFTER ?
		       step->turn.caption->hashes[side] :
		       NULL;
}

const char *bndl_step_backup(const bndl_step *step)
{
	return step && step->turn.overwrites ? step->spot->backup : NULL;
}

const char *bndl_step_command(const bndl_step *step)
{
	return step && step->turn.winner ? step->turn.winner->output->command_line : NULL;
}

static bndl__recipe recipe_of(bndl_report *scratch, const bndl_step *step, bndl_side side)
{
	const struct bndl__turn *turn = &step->turn;
	bool restores = side == BNDL_SIDE_AFTER && turn->action == BNDL_ACTION_RESTORE;
	bndl__site site = step->plan->site;

	if (side == BNDL_SIDE_AFTER && !restores)
		return turn->winner->output->content;
	if (bndl__is_entry(step))
		return (bndl__recipe){ .text = restores ? turn->restored->value : step->value };
	site.report = scratch;
	return (bndl__recipe){ .file = bndl__place_file(&site, restores ? turn->restored->backup :
									  step->spot->place) };
}

bndl_status bndl_step_bytes(char **out, size_t *length, const bndl_step *step, bndl_side side)
{
	if (out)
		*out = NULL;
	if (length)
		*length = 0;
	if (!out || !length || !caption_of(step) || (unsigned)side > BNDL_SIDE_AFTER)
		return BNDL_MISUSE;

	const bndl__version *version = bndl__step_version(step, side);

	if (!version || version->size > BNDL__MAX_JSON_SIZE)
		return version ? BNDL_LIMIT : BNDL_OK;

	bndl_report scratch = { 0 };
	bndl__buffer bytes = bndl__buffer_new(&scratch.arena);
	bndl__recipe recipe = recipe_of(&scratch, step, side);

	if (bndl__assemble(&scratch, &recipe, &bytes)) {
		size_t size = bytes.length;

		*out = bndl__buffer_release(&bytes);
		*length = *out ? size : 0;
	}

	bndl_status status = bndl_report_status(&scratch);

	bndl__buffer_free(&bytes);
	bndl__arena_free(&scratch.arena);
	return status;
}

void bndl__step_write_json(bndl__json_writer *json, const bndl_step *step)
{
	bndl__json_open_row(json, NULL);
	bndl__json_string(json, "action", bndl_action_name(step->turn.action));
	bndl__json_string(json, "reason", bndl_reason_name(step->turn.reason));
	bndl__json_string(json, "path", bndl_step_path(step));
	bndl__json_string(json, "entry", bndl_step_entry(step));
	bndl__json_string(json, "bundle", bndl_step_bundle(step));
	bndl__json_strings(json, "providers", &step->turn.caption->providers);
	bndl__json_string(json, "before", bndl_step_hash(step, BNDL_SIDE_BEFORE));
	bndl__json_string(json, "after", bndl_step_hash(step, BNDL_SIDE_AFTER));
	bndl__json_string(json, "backup", bndl_step_backup(step));
	bndl__json_string(json, "command", bndl_step_command(step));
	bndl__json_close_object(json);
}
