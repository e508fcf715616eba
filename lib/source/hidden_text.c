#include "source/hidden_text.h"

#include "base/limits.h"
#include "base/map.h"
#include "base/str.h"
#include "os/input.h"
#include "source/findings.h"
#include "source/manifest.h"

#include <string.h>

enum {
	BLACK_FLAG = 0x1f3f4,
	FIRST_TAG = 0xe0000, /* each tag mirrors the ASCII character at its distance from here */
	CANCEL_TAG = 0xe007f,
	TAG_SIZE = 4,
	SHORTEST_REGION = 3, /* such as "gbsct" */
	LONGEST_REGION = 7,
	SHORTEST_TEXT = 24 /* bytes; compressed data hardly ever has so many in a row */
};

static bool is_bidi_control(uint32_t character)
{
	return (character >= 0x202a && character <= 0x202e) ||
	       (character >= 0x2066 && character <= 0x2069);
}

static bool is_tag(uint32_t character)
{
	return character >= FIRST_TAG && character <= CANCEL_TAG;
}

/* How many bytes at text, which follows a black flag, spell its region and end it; else 0. */
static size_t region_length(const char *text, size_t length)
{
	for (size_t count = 0; count <= LONGEST_REGION && count * TAG_SIZE < length; count++) {
		size_t at = count * TAG_SIZE;
		uint32_t tag;

		if (!bndl__utf8_decode(text + at, length - at, &tag) || !is_tag(tag))
			break;
		if (tag == CANCEL_TAG)
			return count >= SHORTEST_REGION ? at + TAG_SIZE : 0;
		if (!bndl__is_lower((int)(tag - FIRST_TAG)) &&
		    !bndl__is_digit((int)(tag - FIRST_TAG)))
			break;
	}
	return 0;
}

static void warn(bndl_report *report, const char *display_path, uint32_t character,
		 const char *text, size_t length, size_t offset)
{
	bndl_diagnostic *warning =
		bndl__warn(report, "hidden-text", display_path, "U+%04X %s", (unsigned)character,
			   is_tag(character) ? "is a tag character, which hides text from readers" :
					       "reorders how text is shown, which can disguise it");

	bndl__point_at(warning, text, length, offset);
	warning->hint = "find out what the text really says, and remove these characters";
}

bool bndl__may_hide_text(const char *text, size_t length)
{
	const char *end = text + length;
	uint32_t character;

	/* In UTF-8 each control of direction starts with 0xe2, and each tag with 0xf3. */
	for (const char *at = text; (at = memchr(at, 0xe2, (size_t)(end - at))); at++)
		if (bndl__utf8_decode(at, (size_t)(end - at), &character) &&
		    is_bidi_control(character))
			return true;
	return memchr(text, 0xf3, length) != NULL;
}

static bool is_text(const char *bytes, size_t length)
{
	return !memchr(bytes, '\0', length) && bndl__utf8_valid_length(bytes, length) == length;
}

/* Whether a stretch of text starts with the character at that offset, or leads up to it. The
 * stretch may be a little longer, so that it ends between two characters. */
static bool is_amid_text(const char *text, size_t length, size_t at)
{
	for (size_t size = SHORTEST_TEXT; size < SHORTEST_TEXT + TAG_SIZE; size++)
		if ((size <= length - at && is_text(text + at, size)) ||
		    (size <= at && is_text(text + at - size, size)))
			return true;
	return false;
}

/* A stray byte makes a file no less readable to a model, so it must not pass for binary. */
static void check_faulty_text(bndl_report *report, const char *display_path, const char *text,
			      size_t length)
{
	uint32_t character;

	for (size_t at = 0; at < length; at++) {
		if ((text[at] != '\xe2' && text[at] != '\xf3') ||
		    !bndl__utf8_decode(text + at, length - at, &character))
			continue;
		if ((is_tag(character) || is_bidi_control(character)) &&
		    is_amid_text(text, length, at)) {
			warn(report, display_path, character, text, length, at);
			return;
		}
	}
}

void bndl__check_hidden_text(bndl_report *report, const char *display_path, const char *text,
			     size_t length)
{
	bool warned_of_tag = false;
	bool warned_of_bidi = false;

	if (!bndl__may_hide_text(text, length))
		return;
	if (!is_text(text, length)) {
		check_faulty_text(report, display_path, text, length);
		return;
	}
	for (size_t at = 0, size; at < length; at += size) {
		uint32_t character = (unsigned char)text[at];

		size = character < 0x80 ? 1 : bndl__utf8_decode(text + at, length - at, &character);

		bool *warned = is_tag(character) ? &warned_of_tag : &warned_of_bidi;

		if (character == BLACK_FLAG) {
			size += region_length(text + at + size, length - at - size);
		} else if ((is_tag(character) || is_bidi_control(character)) && !*warned) {
			warn(report, display_path, character, text, length, at);
			*warned = true;
		}
	}
}

typedef struct text_check {
	const bndl_bundle *bundle;
	bndl__walk walk;
	bndl__list locations;
	bndl__map seen;
} text_check;

static void check_job(bndl_report *worker, size_t index, void *data)
{
	const text_check *check = data;
	const char *location = bndl__list_at(&check->locations, index);
	const char *display_path = bndl__walk_display_path(&worker->arena, &check->walk, location);
	bndl__buffer text = bndl__buffer_new(&worker->arena);
	int error = bndl__input_read(worker, location, BNDL__MAX_MARKDOWN_SIZE, &text, NULL);

	if (!error)
		bndl__check_hidden_text(worker, display_path, text.data, text.length);
	else if (error != BNDL__OS_TOO_LARGE)
		bndl__fail_os(worker, error, display_path, "cannot read");
	bndl__mark_findings(worker, 0, check->bundle);
	bndl__buffer_free(&text);
}

/* Hooks share their file, and so do servers, and links lead to one file many times. */
static void add_once(bndl__arena *arena, text_check *check, const char *location)
{
	if (!bndl__map_claim(arena, &check->seen, location, location))
		bndl__list_add(arena, &check->locations, location);
}

static void add_files(bndl__arena *arena, text_check *check, const bndl_bundle *bundle)
{
	bndl__list files = { 0 };

	BNDL__EACH (const bndl_artifact, artifact, &bundle->artifacts)
		bndl__add_artifact_files(arena, &files, artifact);
	bndl__list_extend(arena, &files, &bundle->tree);
	BNDL__EACH (const bndl__file, file, &files)
		if (!file->hides_nothing)
			add_once(arena, check, file->location);
}

void bndl__check_bundle_text(bndl_report *report, const bndl_context *context, bndl_bundle *bundle)
{
	size_t mark = report->diagnostics.count;
	const bndl__found top = bndl__walk_start(bundle->folder);
	text_check check = {
		bundle, { .fence = bundle->folder, .display_path = bundle->identity.display_path }
	};
	const bndl__found *manifest =
		bundle->identity.manifest_digest ?
			bndl__walk_find(report, &check.walk, &top, BNDL__MANIFEST_NAME) :
			NULL;

	if (manifest && manifest->type == BNDL__FOUND_FILE)
		add_once(&report->arena, &check, manifest->location);
	add_files(&report->arena, &check, bundle);
	bndl__parallel(report, &context->run_options,
		       (bndl__batch){ BNDL_PHASE_READ, check.locations.count, check_job, &check });
	bndl__blame_bundle(report, mark, bundle);
}
