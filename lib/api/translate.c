#include "api/call.h"
#include "provider/hook_answer.h"

static const bndl__result_type event_type = { sizeof(bndl_event) };
static const bndl__result_type answer_type = { sizeof(bndl_answer) };

bndl_status bndl_translate_event(bndl_event **out, const bndl_event_options *options)
{
	bndl_event_options ours;

	if (out)
		*out = NULL;
	if (!out || !bndl__read_options(&ours, sizeof(ours), options) || !ours.provider ||
	    (!ours.payload && ours.payload_length))
		return BNDL_MISUSE;

	const bndl__hook_dialect *dialect =
		bndl__hook_dialect_of(bndl__provider_find(ours.provider));
	bndl__event kind = bndl__event_named(ours.event);

	if (!dialect || kind == BNDL__EVENT_COUNT || !dialect->events[kind])
		return BNDL_MISUSE;

	bndl_event *event = *out = bndl__result_new(&event_type);

	if (!event)
		return BNDL_NO_MEMORY;
	event->dialect = dialect;
	event->kind = kind;
	bndl__translate_payload(event, ours.matcher, ours.payload ? ours.payload : "",
				ours.payload_length);
	return bndl__end_call(&event->report);
}

const bndl_report *bndl_event_report(const bndl_event *event)
{
	return event ? &event->report : NULL;
}

void bndl_event_free(bndl_event *event)
{
	bndl_report_free(event ? &event->report : NULL);
}

size_t bndl_event_payload_count(const bndl_event *event)
{
	return event ? event->payloads.count : 0;
}

const char *bndl_event_payload_at(const bndl_event *event, size_t index)
{
	return event ? bndl__list_at(&event->payloads, index) : NULL;
}

bndl_status bndl_translate_answer(bndl_answer **out, const bndl_event *event,
				  const bndl_answer_options *options)
{
	bndl_answer_options ours;

	if (out)
		*out = NULL;
	if (!out || !event || !bndl__read_options(&ours, sizeof(ours), options) ||
	    ours.count > event->payloads.count || (ours.count && !ours.exit_statuses))
		return BNDL_MISUSE;

	bndl_answer *answer = bndl__result_new(&answer_type);

	if (answer)
		bndl__translate_answer(answer, event, &ours);
	/* Half an answer might let through what the whole refuses. */
	if (!answer || answer->report.arena.failed) {
		bndl_answer_free(answer);
		return BNDL_NO_MEMORY;
	}
	*out = answer;
	return BNDL_OK;
}

const bndl_report *bndl_answer_report(const bndl_answer *answer)
{
	return answer ? &answer->report : NULL;
}

void bndl_answer_free(bndl_answer *answer)
{
	bndl_report_free(answer ? &answer->report : NULL);
}

int bndl_answer_exit_status(const bndl_answer *answer)
{
	return answer ? answer->exit_status : 0;
}

const char *bndl_answer_output(const bndl_answer *answer)
{
	return answer ? answer->output : NULL;
}

const char *bndl_answer_errors(const bndl_answer *answer)
{
	return answer ? answer->errors : NULL;
}
