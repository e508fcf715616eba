/* In every dialect, a payload becomes JSON objects, or else makes a guard refuse. The input is a
 * matcher, a line end, and the text that serves as the payload and as the hook's answer.
 */
#include "format/json/edit.h"
#include "provider/hook_matcher.h"
#include "provider/hook_reader.h"

#include <bundlelife.h>
#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void require_object(bndl__arena *arena, const char *text)
{
	json_t *value = bndl__json_from_text(arena, text);

	if (!json_is_object(value))
		abort();
	json_decref(value);
}

static void check(bndl__arena *arena, const bndl_event_options *options, const char *output)
{
	bndl_event *event;
	bndl_answer *answer;
	bndl_status status = bndl_translate_event(&event, options);
	size_t count = bndl_event_payload_count(event);
	const bndl_answer_options runs = { sizeof(runs), count > 0, &(int){ 0 }, &output };

	if (status == BNDL_MISUSE) {
		bndl_event_free(event);
		return;
	}
	for (size_t i = 0; i < count; i++)
		require_object(arena, bndl_event_payload_at(event, i));
	if (bndl_translate_answer(&answer, event, &runs) != BNDL_OK)
		abort();
	if (status != BNDL_OK &&
	    (count || (!*bndl_answer_output(answer) && !*bndl_answer_errors(answer))))
		abort();
	bndl_answer_free(answer);
	bndl_event_free(event);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	static const char *const events[] = { "PreToolUse", "SessionStart", "Stop" };
	bndl__arena arena = { 0 };
	char *matcher = bndl__alloc(&arena, size + 1);

	memcpy(matcher, data, size);

	char *gap = *matcher == '{' ? NULL : memchr(matcher, '\n', size);
	const char *payload = gap ? gap + 1 : matcher;

	if (gap)
		*gap = '\0';
	for (size_t i = 1; i < bndl__hook_dialect_count; i++) {
		const bndl__hook_dialect *dialect = &bndl__hook_dialects[i];
		const bndl__matcher read = bndl__read_matcher(&arena, gap ? matcher : NULL);

		bndl__matcher_for(&arena, dialect, &read);
		if (dialect->shape != BNDL__HOOK_MODULE)
			bndl__read_hook_entry(&arena, dialect, dialect->events[BNDL__BEFORE_TOOL],
					      payload);
		for (size_t k = 0; k < BNDL__COUNT(events); k++)
			check(&arena,
			      &(bndl_event_options){ sizeof(bndl_event_options), dialect->provider,
						     events[k], gap ? matcher : NULL, payload,
						     size - (size_t)(payload - matcher) },
			      payload);
	}
	bndl__arena_free(&arena);
	return 0;
}
