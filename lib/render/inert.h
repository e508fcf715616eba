/* Filters that keep a body's text from being taken for a client's syntax. */
#ifndef BNDL_RENDER_INERT_H
#define BNDL_RENDER_INERT_H

#include "base/buffer.h"

/* Puts a space into each !`command` and ```! block, which Claude Code runs in a skill. */
void bndl__put_without_shell(bndl__buffer *out, const char *text, size_t length,
			     const void *unused);
/* opencode also runs a !`command` in the middle of a word, where Claude Code sees only text. Puts a
 * space into those. */
void bndl__put_without_stray_shell(bndl__buffer *out, const char *text, size_t length);
/* Gemini takes each @word outside code for a file, and puts an error in its place if there is none.
 * Puts a backslash, which means nothing to Markdown, before those that have no file's suffix. */
void bndl__put_without_imports(bndl__buffer *out, const char *text, size_t length);

#endif
