#include "text/json_decode.h"

#include "base/str.h"

#include <errno.h>

/* Jansson 2.14 drops a byte when it cannot grow its token buffer, and carries on. The only trace is
 * the ENOMEM that malloc leaves in errno, which Jansson clears to convert a number. So the text is
 * fed in pieces that end where a number may, and errno is read between them. */
typedef struct feed {
	const char *next;
	const char *end;
	bool starved;
} feed;

static size_t feed_piece(void *buffer, size_t size, void *data)
{
	feed *input = data;
	char *piece = buffer;
	size_t length = 0;

	input->starved |= errno == ENOMEM;
	while (length < size && input->next < input->end) {
		char byte = *input->next++;

		piece[length++] = byte;
		if (bndl__is_digit(byte) && input->next < input->end &&
		    !bndl__is_alnum(*input->next))
			break;
	}
	return length;
}

/* malloc also leaves ENOMEM when it falls back from brk to mmap and succeeds. The heap has grown by
 * then, so a second attempt tells that from a real failure. */
static json_t *decode(bndl__arena *arena, feed whole, size_t flags, json_error_t *error)
{
	for (int attempt = 0; attempt < 2; attempt++) {
		feed input = whole;

		errno = 0;

		json_t *root =
			json_load_callback(feed_piece, &input, JSON_DECODE_ANY | flags, error);

		if (!input.starved && errno != ENOMEM && (root || error->text[0]))
			return root;
		json_decref(root);
	}
	arena->failed = true;
	return NULL;
}

json_t *bndl__json_decode(bndl__arena *arena, const char *text, size_t length, json_error_t *error)
{
	feed input = { text, text + length, false };
	json_t *root = decode(arena, input, 0, error);

	if (!root && !arena->failed && json_error_code(error) == json_error_numeric_overflow)
		root = decode(arena, input, JSON_DECODE_INT_AS_REAL, error);
	return root;
}
