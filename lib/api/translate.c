#include "api/call.h"
#include "provider/hook_answer.h"

static const bndl__result_type event_type = { sizeof(bndl_event) };
static const bndl__result_type answer_type = { sizeof(bndl_answer) };

bndl_status bndl_translate_event(bndl_event **out, const bndl_event_options *options)
{
	bndl_event_options ours;
	bool is_usable = bndl__read_options(&ours, sizeof(ours), options) && ours.provider &&
			 (ours.payload || !ours.payload_length);
	const bndl__hook_dialect *dialect =
		is_usable ? bndl__hook_dialect_of(bndl__provider_find(ours.provider)) : NULL;
	bndl__event kind = bndl__event_named(ours.event);
	bndl_status status = bndl__begin_bare_call(
		out, &event_type, dialect && kind != BNDL__EVENT_COUNT && dialect->events[kind]);

	if (status != BNDL_OK)
		return status;
	(*out)->dialect = dialect;
	(*out)->kind = kind;
	bndl__translate_payload(*out, ours.matcher, ours.payload ? ours.payload : "",
				ours.payload_length);
	return bndl__end_call(&(*out)->report);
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
	bool is_usable = bndl__read_options(&ours, sizeof(ours), options) && event &&
			 event->dialect && ours.count <= event->payloads.count &&
			 (ours.exit_statuses || !ours.count);
	bndl_status status = bndl__begin_bare_call(out, &answer_type, is_usable);

	if (status != BNDL_OK)
		return status;
	bndl__translate_answer(*out, event, &ours);
	return bndl__end_call(&(*out)->report);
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
