#include "aiwg/log.h"

#include "base/path.h"
#include "base/str.h"
#include "os/folder.h"
#include "os/sync.h"

#include <string.h>
#include <time.h>

#define ATTRIBUTES_NAME ".gitattributes"
#define MERGE_RULE BNDL__LOG_NAME " merge=union\n"

/* A bundle is logged as discovered unless the last lines, within so many bytes, already say so. */
enum { RECENT_LINES = 200, RECENT_BYTES = 64 * 1024 };

typedef struct event {
	bndl__event_kind kind;
	const char *subject; /* "<event>: <bundle>:<type> |" */
	const char *summary;
} event;

const char *const bndl__event_names[] = {
	"discover",
	"deploy",
	"deploy-failed",
	"conflict",
	"shadow-acknowledged",
	"shadow-refused",
	"remove",
	"remove-force",
	"remove-mutated",
	"remove-conflict",
	"promote",
	"promote-failed",
	NULL,
};

static const char *operation_of(bndl__event_kind kind)
{
	if (kind == BNDL__EVENT_DISCOVER)
		return "query";
	if (kind < BNDL__EVENT_REMOVE)
		return "deploy";
	return kind < BNDL__EVENT_PROMOTE ? "delete" : "promote";
}

void bndl__log_add(bndl__log *log, bndl__event_kind kind, const char *bundle, bndl_type type,
		   const char *format, ...)
{
	event *added = bndl__list_add_new(&log->arena, &log->events, sizeof(*added));
	va_list args;

	if (!added)
		return;
	added->kind = kind;
	added->subject = bndl__format(&log->arena, "%s: %s:%s |", bndl__event_names[kind], bundle,
				      bndl_type_name(type));
	va_start(args, format);
	added->summary = bndl__vformat(&log->arena, format, args);
	va_end(args);
}

/* One event is one line, to JavaScript too, which also ends lines at U+2028 and U+2029. */
static void put_on_one_line(bndl__buffer *out, const char *text)
{
	for (size_t left = strlen(text), size; left; text += size, left -= size) {
		uint32_t character;

		size = bndl__utf8_decode(text, left, &character);
		if (!size || character < ' ' || (character >= 0x7f && character < 0xa0) ||
		    character == 0x2028 || character == 0x2029)
			bndl__put_format(out, "\\u%04x", (unsigned)character);
		else
			bndl__put_bytes(out, text, size);
		size += !size;
	}
}

static void put_events(bndl__buffer *out, const bndl__list *events, const char *recent)
{
	struct tm utc = bndl__utc(bndl__now());

	BNDL__EACH (const event, each, events) {
		if (each->kind == BNDL__EVENT_DISCOVER && strstr(recent, each->subject))
			continue;
		bndl__put_format(out, "## [%04d-%02d-%02d %02d:%02d] %s | ", utc.tm_year + 1900,
				 utc.tm_mon + 1, utc.tm_mday, utc.tm_hour, utc.tm_min,
				 operation_of(each->kind));
		put_on_one_line(out, each->subject);
		bndl__put_char(out, ' ');
		put_on_one_line(out, each->summary);
		bndl__put_char(out, '\n');
	}
}

/* The user's own line for the log stands, whatever it says. */
static void put_merge_rule(bndl__buffer *out, const bndl__list *events, const char *recent)
{
	bndl__list lines = bndl__split(out->arena, bndl__past_bom(recent), "\n");

	(void)events;
	BNDL__EACH (const char, line, &lines) {
		const char *pattern = bndl__copy_bytes(out->arena, line, strcspn(line, " \t"));

		if (*line != '#' && bndl__equal(bndl__path_name(pattern), BNDL__LOG_NAME))
			return;
	}
	bndl__put(out, MERGE_RULE);
}

static const char *last_lines(const bndl__buffer *tail)
{
	size_t start = tail->length;

	for (size_t ends = 0; start > 0; start--)
		if (tail->data[start - 1] == '\n' && ++ends == RECENT_LINES)
			break;
	return tail->data + start;
}

static int read_tail(bndl__handle handle, uint64_t size, bndl__buffer *tail)
{
	size_t wanted = size < RECENT_BYTES ? (size_t)size : RECENT_BYTES;
	char *room = bndl__buffer_reserve(tail, wanted);
	size_t got = 0;
	int error = room ? bndl__read_at(handle, size - wanted, room, wanted, &got) :
			   BNDL__OS_NO_MEMORY;

	bndl__buffer_resize(tail, got);
	return error;
}

/* Appends, on a line of its own, what put makes of the events and the file's last lines. */
static int append(bndl__log *log, const char *path,
		  void (*put)(bndl__buffer *out, const bndl__list *events, const char *recent))
{
	bndl__buffer tail = bndl__buffer_new(&log->arena);
	bndl__buffer lines = bndl__buffer_new(&log->arena);
	bndl__file_stat stat;
	bndl__handle handle = BNDL__NO_HANDLE;
	int error = log->arena.failed ? BNDL__OS_NO_MEMORY :
					bndl__open_to_append(BNDL__NO_DIR, path, &handle, &stat);

	if (error)
		return error;
	error = read_tail(handle, stat.size, &tail);
	bndl__put(&lines, tail.length && tail.data[tail.length - 1] != '\n' ? "\n" : "");

	size_t start = lines.length;

	put(&lines, &log->events, last_lines(&tail));
	if (!error && lines.length > start)
		error = log->arena.failed ? BNDL__OS_NO_MEMORY :
					    bndl__write(handle, lines.data, lines.length);
	bndl__buffer_free(&tail);
	bndl__buffer_free(&lines);
	return bndl__close_written(handle, error);
}

bool bndl__log_is_off(bndl__arena *arena, const bndl_context *context)
{
	const char *value = bndl__getenv(arena, context, "AIWG_SKIP_ACTIVITY_LOG");

	value = value ? bndl__trim(arena, value) : "0";
	return strcmp(value, "0") != 0 && !bndl__equal_nocase(value, "false");
}

bndl__list bndl__log_files(bndl__arena *arena, const char *root)
{
	bndl__list files = { 0 };

	bndl__list_add(arena, &files, bndl__path_join(arena, root, BNDL__LOG_NAME));
	bndl__list_add(arena, &files, bndl__path_join(arena, root, ATTRIBUTES_NAME));
	return files;
}

void bndl__log_write(bndl__log *log, bndl__workspace *workspace, const char *root)
{
	if (root && log->events.count) {
		const char *path = bndl__path_join(&log->arena, root, BNDL__LOG_NAME);
		int error = append(log, path, put_events);

		if (!error) {
			path = bndl__path_join(&log->arena, root, ATTRIBUTES_NAME);
			error = append(log, path, put_merge_rule);
		}
		if (error)
			bndl__warn_os(workspace->report, error,
				      bndl__display_path(workspace->folder, path),
				      "cannot log the activity");
	}
	bndl__arena_free(&log->arena);
	log->events = (bndl__list){ 0 };
}
