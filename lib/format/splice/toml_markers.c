#include "format/splice/toml_markers.h"

#include "base/str.h"
#include "format/splice/block.h"
#include "format/toml/scan.h"

#include <string.h>

/* A block holds a table such as [mcp_servers.name]. */
enum { TABLE_DEPTH = 2 };

typedef struct mender {
	bndl__arena *arena;
	const char *text;
	const bndl__toml *toml;
	bndl__buffer out;
	size_t copied;    /* how much of the text is in out */
	size_t statement; /* the index of the first one that is not passed yet */
} mender;

/* The line at that place, without its blanks and its line end. */
static const char *line_at(const mender *self, const char *start)
{
	return bndl__trim(self->arena, bndl__copy_bytes(self->arena, start, strcspn(start, "\n")));
}

static const char *marker_text(bndl__arena *arena, const char *word, const char *name)
{
	bndl__buffer text = bndl__buffer_new(arena);

	bndl__put_marker(&text, BNDL__TOML_BLOCK, word, name);
	return bndl__buffer_keep(&text);
}

static const bndl__toml_node *table_of(const bndl__toml_statement *statement)
{
	const bndl__toml_node *node = statement ? statement->node : NULL;

	while (node && node->depth > TABLE_DEPTH)
		node = node->parent;
	return node && node->depth == TABLE_DEPTH ? node : NULL;
}

static const bndl__toml_statement *next_statement(const mender *self)
{
	return bndl__list_at(&self->toml->statements, self->statement);
}

static void copy_up_to(mender *self, size_t offset)
{
	bndl__put_bytes(&self->out, self->text + self->copied, offset - self->copied);
	self->copied = offset;
}

static void drop_line(mender *self, const char *start)
{
	size_t length = strcspn(start, "\n");

	copy_up_to(self, (size_t)(start - self->text));
	self->copied += length + (start[length] == '\n');
}

/* Ends the block of that table, whose begin marker is the comment at index. Returns the index of
 * the last comment in the block. */
static size_t end_block(mender *self, const bndl__toml_node *table, size_t index)
{
	const char *marker = marker_text(self->arena, "end", table->key);
	size_t end = 0;
	const char *comment;

	for (; table_of(next_statement(self)) == table; self->statement++)
		end = next_statement(self)->end;

	const bndl__toml_statement *foreign = next_statement(self);
	size_t last = index;

	while ((comment = bndl__list_at(&self->toml->comments, ++index)) &&
	       (!foreign || comment < self->text + foreign->start)) {
		if (bndl__equal(line_at(self, comment), marker))
			return index;
		if (comment < self->text + end)
			last = index;
	}
	copy_up_to(self, end);
	bndl__put_format(&self->out, "%s%s", self->text[end] == '\r' ? "\r\n" : "\n", marker);
	return last;
}

const char *bndl__mend_toml_markers(bndl__arena *arena, const char *text)
{
	bndl__arena scratch = { 0 };
	bndl__cursor cursor = bndl__cursor_new(text, strlen(text));
	mender self = { &scratch, text, bndl__toml_scan(&scratch, &cursor),
			bndl__buffer_new(arena) };
	const char *any_begin = marker_text(&scratch, "begin", "");
	const char *any_end = marker_text(&scratch, "end", "");
	bool is_understood = self.toml;

	for (size_t i = 0; is_understood && i < self.toml->comments.count; i++) {
		const char *comment = self.toml->comments.items[i];
		const char *line = line_at(&self, comment);

		while (next_statement(&self) && text + next_statement(&self)->start < comment)
			self.statement++;

		const bndl__toml_node *table = table_of(next_statement(&self));

		if (bndl__starts_with(line, any_end))
			drop_line(&self, comment);
		else if (table && bndl__equal(line, marker_text(&scratch, "begin", table->key)))
			i = end_block(&self, table, i);
		else
			is_understood = !bndl__starts_with(line, any_begin);
	}
	copy_up_to(&self, cursor.length);
	bndl__scratch_free(&scratch, arena);

	const char *mended = bndl__buffer_keep(&self.out);

	return is_understood ? mended : text;
}
