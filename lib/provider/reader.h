/* Reads an agent, a command, a skill or a rule in any provider's form into the neutral form, which
 * is that of a bundle's sources: Claude Code's, with these keys for what Claude Code cannot say.
 *
 *   trigger: manual | model_decision    a rule that the user, or the model, brings in
 *   readonly: true                      an agent that changes nothing
 *   disable-model-invocation: true      an agent that only the user starts
 *   user-invocable: false               an agent that the user's menus leave out
 *   timeout_mins: N                     an agent's limit of time
 *
 * A rule's globs are the list `paths`. An agent's `tools` and `disallowedTools` are strings of
 * Claude Code's names with ", " between them, or an empty list for no tools. Keys that the reader
 * does not know stay as they are. What is read never allows more than the file did. Nothing here
 * does I/O.
 */
#ifndef BNDL_PROVIDER_READER_H
#define BNDL_PROVIDER_READER_H

#include "provider/forms.h"

typedef struct bndl__neutral {
	bndl__yaml frontmatter; /* a map, which may be empty */
	const char *body;       /* ends with a NUL; it keeps the file's line ends */
	size_t body_length;
	/* The file was in the neutral form already, so its own bytes serve as a source. */
	bool is_verbatim;
	/* Of strings: keys that mean something to this provider alone, such as `model`, and the
	 * granted tools that have no counterpart. Neither is in the frontmatter above. */
	bndl__list dropped_keys;
	bndl__list dropped_tools;
} bndl__neutral;

/* Whether files in that form are neutral already: Claude Code's, and every provider's skills. */
bool bndl__is_neutral_form(const bndl__form *form);

/* Reads the text of a file in that form; for a skill, of its SKILL.md. False, with an error that
 * names display_path and the position, if it is not UTF-8 or does not parse. */
bool bndl__read_form(bndl_report *report, const bndl__form *form, const char *display_path,
		     const char *text, size_t length, bndl__neutral *neutral);

/* Puts the text of a source file that says the same. */
void bndl__put_neutral(bndl__buffer *out, const bndl__neutral *neutral);

/* Takes the name and the description in the frontmatter of that text as Cursor does: each is all
 * that follows the colon in its line. */
void bndl__read_bare_values(bndl__arena *arena, const char *text, bndl__frontmatter *head);

#endif
