#include "state/receipt_merge.h"

#include "base/str.h"
#include "format/lines.h"
#include "format/splice/block.h"
#include "state/pins.h"

#include <string.h>

static void unite_outputs(bndl__arena *arena, bndl__list *ours, const bndl__list *theirs)
{
	bndl__map known = { 0 };

	BNDL__EACH (const bndl__output_record, record, ours)
		bndl__map_put(arena, &known, bndl__output_key(arena, record->path, &record->entry),
			      record);
	BNDL__EACH (const bndl__output_record, record, theirs) {
		bndl__output_record *own = bndl__map_get(
			&known, bndl__output_key(arena, record->path, &record->entry));

		if (!own) {
			bndl__list_add(arena, ours, record);
			continue;
		}
		own->providers |= record->providers;
		own->adopted |= record->adopted;
		own->imported |= record->imported;
		if (!bndl__digest_equal(&own->version.digest, &record->version.digest))
			own->other_side = record;
	}
}

static void unite_artifacts(bndl__arena *arena, bndl__list *ours, const bndl__list *theirs)
{
	bndl__map known = { 0 };

	BNDL__EACH (const bndl__artifact_record, record, ours)
		bndl__map_put(arena, &known, bndl__part_of(arena, record->artifact), record);
	BNDL__EACH (const bndl__artifact_record, record, theirs) {
		bndl__artifact_record *own =
			bndl__map_get(&known, bndl__part_of(arena, record->artifact));

		if (!own) {
			bndl__list_add(arena, ours, record);
			continue;
		}
		own->providers |= record->providers;
		if (record->artifact->safety_critical)
			own->artifact = record->artifact;
	}
}

static void unite_strings(bndl__arena *arena, bndl__list *ours, const bndl__list *theirs)
{
	bndl__map known = { 0 };

	BNDL__EACH (const char, string, ours)
		bndl__map_put(arena, &known, string, string);
	BNDL__EACH (const char, string, theirs)
		if (!bndl__map_get(&known, string))
			bndl__list_add(arena, ours, string);
}

static void unite_overrides(bndl__arena *arena, bndl__receipt *ours, const bndl__list *theirs)
{
	BNDL__EACH (const bndl__pair, override, theirs)
		if (!bndl__list_has_string(&ours->identity->overrides, override->name))
			bndl__list_add(arena, &ours->overrides, override);
}

/* Whether the two deploy the same choice of content, which nothing but the receipt holds. */
static bool have_same_choice(bndl__arena *arena, const bndl__identity *a, const bndl__identity *b)
{
	return bndl__equal(bndl__join(arena, &a->selection, "\n"),
			   bndl__join(arena, &b->selection, "\n"));
}

bool bndl__receipt_unite(bndl__arena *arena, bndl__receipt *ours, const bndl__receipt *theirs)
{
	if (!have_same_choice(arena, ours->identity, theirs->identity))
		return false;
	((bndl__identity *)ours->identity)->pins =
		bndl__pins_merge(arena, ours->identity->pins, theirs->identity->pins);
	ours->providers |= theirs->providers;
	ours->removing = (ours->removing | theirs->removing) & ~ours->providers;
	ours->is_from_aiwg &= theirs->is_from_aiwg;
	unite_strings(arena, &ours->unlisted, &theirs->unlisted);
	unite_overrides(arena, ours, &theirs->overrides);
	unite_artifacts(arena, &ours->artifacts, &theirs->artifacts);
	unite_outputs(arena, &ours->outputs, &theirs->outputs);
	bndl__receipt_sort(ours);
	return true;
}

/* The next line that is not blank, without its indentation and comma. Empty at the text's end. */
static const char *take_line(bndl__arena *arena, const char **rest)
{
	const char *start = *rest + strspn(*rest, " \r\n");
	size_t length = strcspn(start, "\r\n");

	*rest = start + length;
	return bndl__copy_bytes(arena, start, length - (length && start[length - 1] == ','));
}

const char *bndl__without_torn_rows(bndl__arena *arena, const char *side)
{
	static const char opening[] = "\"outputs\": [";
	const char *rest = strstr(side, opening);
	const char *open_row = NULL;
	bndl__list sections = { 0 };
	bndl__list rows = { 0 };

	if (!rest)
		return side;
	rest += strlen(opening);

	const char *header = bndl__copy_bytes(arena, side, (size_t)(rest - side));

	for (const char *line; !bndl__equal(line = take_line(arena, &rest), "]");) {
		if (*line == '"') {
			bndl__list_add(arena, &sections, line);
			continue;
		}
		if (!bndl__starts_with(line, "{\"") && !bndl__equal(line, "]}"))
			return side;
		if (*line == '{' && bndl__ends_with(line, "}"))
			bndl__list_add(arena, &rows, line);
		else if (*line == ']' && open_row && sections.count)
			bndl__list_add(arena, &rows,
				       bndl__concat(arena, open_row,
						    bndl__join(arena, &sections, ","), line));
		open_row = bndl__ends_with(line, "[") ? line : NULL;
		sections.count = 0;
	}
	return bndl__format(arena, "%s%s]%s", header, bndl__join(arena, &rows, ","), rest);
}

/* The blank lines around a rule are left out, so that a rule's digest is the same in any place. */
const bndl__list *bndl__sections_of(bndl__arena *arena, const char *block)
{
	static const char boundary[] = "\n\n" BNDL__RULE_HEADING;
	bndl__buffer folded = bndl__buffer_new(arena);
	bndl__list sections = { 0 };

	bndl__put_lines(&folded, block, strlen(block), "\n");
	for (const char *start = folded.data + bndl__blank_lines_length(folded.data, folded.length);
	     start;) {
		const char *next = strstr(start, boundary);
		const bndl__digest digest =
			next ? bndl__digest_of(BNDL__HASH_EXACT, start,
					       (size_t)(next + 1 - start)) :
			       bndl__entry_digest(arena, BNDL__MARKDOWN_BLOCK, start);

		bndl__list_add_copy(arena, &sections, &digest, sizeof(digest));
		start = next ? next + 2 : NULL;
	}
	bndl__buffer_free(&folded);
	return sections.count > 1 ? bndl__clone(arena, &sections, sizeof(sections)) : NULL;
}

bndl__digest bndl__digest_of_sections(const bndl__list *sections)
{
	bndl__hasher hasher;

	bndl__hasher_start(&hasher, BNDL__HASH_EXACT);
	BNDL__EACH (const bndl__digest, digest, sections)
		bndl__hasher_add(&hasher, digest, sizeof(*digest));
	return bndl__hasher_finish(&hasher);
}

bool bndl__same_sections(const bndl__list *left, const bndl__list *right)
{
	if (!left || !right || left->count != right->count)
		return false;
	BNDL__EACH (const bndl__digest, digest, left)
		if (!bndl__digest_equal(digest, right->items[digest_index]))
			return false;
	return true;
}
