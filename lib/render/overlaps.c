/* What outputs do to each other and to the user's files, where a provider reads several folders. */
#include "render/writer.h"

#include "base/str.h"
#include "provider/slots.h"
#include "render/user_scope.h"

/* Where each provider was given each kind: a folder, or a shared file. */
typedef const char *used_folders[BNDL__MOST_PROVIDERS][BNDL__KIND_COUNT];

/* Where the provider at that index of the table has a project's path in this scope, or NULL. */
static const char *place_for(const bndl__writer *writer, size_t index, const char *path)
{
	return bndl__path_in_scope(writer->arena, bndl__user_scope_of(writer),
				   &bndl__providers[index], path);
}

static bool is_in_rules(const bndl__rendering *rendering, const bndl__output *output)
{
	return bndl__starts_with(output->path, rendering->provider->kinds[BNDL_KIND_RULE].folder);
}

static void find_used_folders(const bndl__writer *writer, used_folders used)
{
	BNDL__EACH (const bndl__rendering, rendering, writer->renderings) {
		const char **row = used[rendering->provider - bndl__providers];

		/* The quickref read twice is nothing that a user could mend. */
		if (rendering->bundle->identity.origin == BNDL_ORIGIN_GENERATED)
			continue;
		BNDL__EACH (const bndl__output, output, &rendering->outputs) {
			bndl_kind kind = output->artifact ? output->artifact->kind : BNDL_KIND_RULE;

			/* A rule that became a skill is not in the provider's folder for rules. */
			if (row[kind] ||
			    (kind == BNDL_KIND_RULE && output->artifact &&
			     !is_in_rules(rendering, output)) ||
			    (!output->artifact && output->entry.form != BNDL__MARKDOWN_BLOCK))
				continue;
			row[kind] = output->entry.form == BNDL__WHOLE_FILE &&
						    kind < BNDL__MARKDOWN_KINDS ?
					    rendering->provider->kinds[kind].folder :
					    output->path;
		}
	}
}

static bool is_given_to(const char *const *row, const char *location)
{
	for (size_t kind = 0; kind < BNDL__KIND_COUNT; kind++)
		if (bndl__equal(row[kind], location))
			return true;
	return false;
}

/* The first provider that was given outputs at that location, or -1. */
static int first_given(used_folders used, const char *location)
{
	for (size_t i = 0; i < bndl__provider_count; i++)
		if (is_given_to(used[i], location))
			return (int)i;
	return -1;
}

static bool is_selected(const bndl__writer *writer, const bndl__provider *provider)
{
	BNDL__EACH (const bndl__rendering, rendering, writer->renderings)
		if (rendering->provider == provider)
			return true;
	return false;
}

static void report_hidden_file(bndl__writer *writer, used_folders used, size_t reader)
{
	const bndl__project_facts *facts = writer->facts;
	const bndl__hidden_file *pair = &bndl__providers[reader].hidden_file;

	if (!place_for(writer, reader, pair->read) || !place_for(writer, reader, pair->hidden) ||
	    !is_selected(writer, &bndl__providers[reader]))
		return;

	const char *theirs = pair->hides_ours ? pair->read : pair->hidden;
	/* Where making our file hides the user's, that is said once, to whoever makes it. */
	bool concerns = pair->hides_ours ? is_given_to(used[reader], pair->hidden) :
					   first_given(used, pair->read) >= 0 &&
						   !facts->exists(facts->data, pair->read);

	if (concerns && facts->exists(facts->data, theirs))
		bndl__warn(writer->report, "hidden-file", place_for(writer, reader, theirs),
			   "%s reads %s in place of %s", bndl__providers[reader].title, pair->read,
			   pair->hidden)
			->hint = pair->hint;
}

static void report_repeats(bndl__writer *writer, used_folders used, size_t reader)
{
	const bndl__provider *provider = &bndl__providers[reader];

	for (const char *const *location = provider->also_reads; location && *location;
	     location++) {
		int other = first_given(used, *location);
		const char *shared = other < 0 ? NULL : place_for(writer, (size_t)other, *location);

		if (!shared || !bndl__equal(shared, place_for(writer, reader, *location)))
			continue;
		for (bndl_kind kind = 0; kind < BNDL__KIND_COUNT; kind++)
			if (place_for(writer, reader, used[reader][kind]) &&
			    bndl__equal(used[other][kind], *location))
				bndl__note(
					writer->report, "read-twice", NULL,
					"%s may load %s twice: from %s, and from %s, which is for %s",
					provider->id, bndl__kind_plural(kind),
					place_for(writer, reader, used[reader][kind]), shared,
					bndl__providers[other].id);
	}
}

static void report_import(bndl__writer *writer, used_folders used, size_t reader)
{
	const bndl__provider *provider = &bndl__providers[reader];
	const char *own = used[reader][BNDL_KIND_RULE];

	if (own && provider->importing_file && first_given(used, "AGENTS.md") >= 0 &&
	    writer->facts->includes(writer->facts->data, provider->importing_file, "AGENTS.md"))
		bndl__note(writer->report, "read-twice", NULL,
			   "%s loads rules twice: from %s, and from AGENTS.md, by way of %s",
			   provider->id, place_for(writer, reader, own), provider->importing_file);
}

void bndl__report_overlaps(bndl__writer *writer)
{
	used_folders used = { { NULL } };

	find_used_folders(writer, used);
	for (size_t i = 0; i < bndl__provider_count; i++)
		report_hidden_file(writer, used, i);
	for (size_t i = 0; i < bndl__provider_count; i++) {
		report_repeats(writer, used, i);
		report_import(writer, used, i);
	}
}
