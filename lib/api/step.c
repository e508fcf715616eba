/* The public calls on a step. */
#include "plan/step.h"

#include "base/limits.h"
#include "plan/common_base.h"

/* A step that a revision took off the list has nothing to tell. */
static const bndl__step_label *label_of(const bndl_step *step)
{
	return step ? step->outcome.label : NULL;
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
					     "permission", "obstructed", "unavailable",
					     "unverified" };

	return (size_t)reason < BNDL__COUNT(names) ? names[reason] : NULL;
}

bndl_action bndl_step_action(const bndl_step *step)
{
	return step ? step->outcome.action : BNDL_ACTION_NONE;
}

bndl_reason bndl_step_reason(const bndl_step *step)
{
	return step ? step->outcome.reason : BNDL_REASON_NEW;
}

int bndl_step_is_decidable(const bndl_step *step)
{
	return step && step->outcome.decidable;
}

const char *bndl_step_path(const bndl_step *step)
{
	return label_of(step) ? step->outcome.label->path : NULL;
}

const char *bndl_step_entry(const bndl_step *step)
{
	return label_of(step) ? step->outcome.label->entry : NULL;
}

const char *bndl_step_bundle(const bndl_step *step)
{
	return label_of(step) ? step->outcome.label->bundle : NULL;
}

size_t bndl_step_provider_count(const bndl_step *step)
{
	return label_of(step) ? step->outcome.label->providers.count : 0;
}

const char *bndl_step_provider(const bndl_step *step, size_t index)
{
	return label_of(step) ? bndl__list_at(&step->outcome.label->providers, index) : NULL;
}

const char *bndl_step_hash(const bndl_step *step, bndl_side side)
{
	return label_of(step) && (unsigned)side <= BNDL_SIDE_AFTER ?
		       step->outcome.label->hashes[side] :
		       NULL;
}

const char *bndl_step_backup(const bndl_step *step)
{
	return label_of(step) ? step->outcome.label->backup : NULL;
}

const char *bndl_step_command(const bndl_step *step)
{
	return label_of(step) ? step->outcome.label->command : NULL;
}

static bndl__recipe recipe_of(bndl_report *scratch, const bndl_step *step, bndl_side side)
{
	const struct bndl__outcome *outcome = &step->outcome;
	bool restores = side == BNDL_SIDE_AFTER && outcome->action == BNDL_ACTION_RESTORE;
	bndl__workspace workspace = step->session->workspace;

	if (side == BNDL_SIDE_AFTER && !restores)
		return outcome->winner->output->content;
	if (bndl__is_entry(step))
		return (bndl__recipe){ .text = restores ? outcome->restored->value : step->value };
	workspace.report = scratch;
	return (bndl__recipe){ .file = bndl__node_file(&workspace,
						       restores ? outcome->restored->backup :
								  step->target->node) };
}

/* False if the step has no such side, or after an error. */
static bool put_side(bndl_report *scratch, const bndl_step *step, bndl_side side, bndl__buffer *out)
{
	const char *texts[2];

	if (side != BNDL_SIDE_BASE) {
		const bndl__recipe recipe = recipe_of(scratch, step, side);

		return bndl__assemble(scratch, &recipe, out);
	}
	for (side = BNDL_SIDE_BEFORE; side <= BNDL_SIDE_AFTER; side++) {
		bndl__buffer text = bndl__buffer_new(&scratch->arena);
		bool is_read = put_side(scratch, step, side, &text);

		texts[side] = bndl__buffer_keep(&text);
		if (!is_read)
			return false;
	}
	return bndl__find_common_base(out, step, texts[BNDL_SIDE_BEFORE], texts[BNDL_SIDE_AFTER]);
}

/* The version whose size stands for the side's; NULL if there is no such side. */
static const bndl__version *version_of(const bndl_step *step, bndl_side side)
{
	if (side != BNDL_SIDE_BASE)
		return bndl__step_version(step, side);

	const bndl__version *before = bndl__step_version(step, BNDL_SIDE_BEFORE);
	const bndl__version *after = bndl__step_version(step, BNDL_SIDE_AFTER);

	if (!before || !after || step->outcome.action != BNDL_ACTION_CONFLICT ||
	    step->outcome.reason != BNDL_REASON_EDITED)
		return NULL;
	return before->size > after->size ? before : after;
}

/* Whether those bytes are not of our writing, and lie where a client keeps its secrets. A step
 * without a claim restores a whole file, which may be such a one. */
static bool is_private(const bndl_step *step, bndl_side side)
{
	if (!step->outcome.claims)
		return step->session->workspace.home;
	if (!bndl__may_hold_secrets(step->target))
		return false;
	return side != BNDL_SIDE_AFTER ? !bndl__is_as_recorded(step, &step->version.digest) :
					 step->outcome.action == BNDL_ACTION_RESTORE;
}

bndl_status bndl_step_bytes(char **out, size_t *length, const bndl_step *step, bndl_side side)
{
	if (out)
		*out = NULL;
	if (length)
		*length = 0;
	if (!out || !length || !label_of(step) || !step->target || (unsigned)side > BNDL_SIDE_BASE)
		return BNDL_MISUSE;

	const bndl__version *version = version_of(step, side);

	if (!version || version->size > BNDL__MAX_JSON_SIZE)
		return version ? BNDL_LIMIT : BNDL_OK;
	if (is_private(step, side))
		return BNDL_REFUSED;

	bndl_report scratch = { 0 };
	bndl__buffer bytes = bndl__buffer_new(&scratch.arena);

	if (put_side(&scratch, step, side, &bytes)) {
		size_t size = bytes.length;

		*out = bndl__buffer_release(&bytes);
		*length = *out ? size : 0;
	}

	bndl_status status = bndl_report_status(&scratch);

	bndl__buffer_free(&bytes);
	bndl__arena_free(&scratch.arena);
	return status;
}
