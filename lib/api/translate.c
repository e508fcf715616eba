/* The calls that translate a hook's payload and its answer, and the accessors of their results. */
#include "api/call.h"
#include "provider/hook_answer.h"

static const bndl__result_type event_type = { sizeof(bndl_event) };
static const bndl__result_type answer_type = { sizeof(bndl_answer) };

/* Sets the event's dialect and kind. False, after an error, if the client has no such event. */
static bool find_event(bndl_event *event, const char *provider, const char *name)
{
	const bndl__hook_dialect *dialect = bndl__hook_dialect_of(bndl__provider_find(provider));
	bndl__event kind = bndl__event_named(name);

	if (!dialect || kind == BNDL__EVENT_COUNT || !dialect->events[kind]) {
		bndl__error(&event->report, BNDL_MISUSE, "usage", NULL,
			    "no hooks are translated for %s in %s", name, provider)
			->hint = "bundlelife-hooks(5) lists each provider's events";
		return false;
	}
	event->dialect = dialect;
	event->kind = kind;
	return true;
}

bndl_status bndl_translate_event(bndl_event **out, const bndl_event_options *given)
{
	bndl_event_options options;
	bndl_status status = bndl__begin_bare_call(
		out, &event_type, bndl__read_options(&options, sizeof(options), given));

	if (status != BNDL_OK)
		return status;

	bndl_report *report = &(*out)->report;
	const char *payload = options.payload_length ? options.payload : "";

	if (bndl__require(report, options.provider, "the provider") &&
	    bndl__require(report, options.event, "the event") &&
	    bndl__require(report, payload, "the payload") &&
	    find_event(*out, options.provider, options.event))
		bndl__translate_payload(*out, options.matcher, payload, options.payload_length);
	return bndl__end_call(report);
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

static bool check_runs(bndl_report *report, const bndl_event *event,
		       const bndl_answer_options *runs)
{
	if (!event || !event->dialect)
		return bndl__require(report, NULL, "a translated event");
	if (runs->count <= event->payloads.count)
		return !runs->count ||
		       bndl__require(report, runs->exit_statuses, "the list of exit statuses");
	bndl__error(report, BNDL_MISUSE, "misuse", NULL,
		    "there are more runs than the event has payloads");
	return false;
}

bndl_status bndl_translate_answer(bndl_answer **out, const bndl_event *event,
				  const bndl_answer_options *given)
{
	bndl_answer_options options;
	bndl_status status = bndl__begin_bare_call(
		out, &answer_type, bndl__read_options(&options, sizeof(options), given));

	if (status != BNDL_OK)
		return status;
	if (check_runs(&(*out)->report, event, &options))
		bndl__translate_answer(*out, event, &options);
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
