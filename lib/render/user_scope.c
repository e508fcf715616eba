#include "render/user_scope.h"

#include "base/path.h"
#include "base/str.h"
#include "state/receipt.h"

const bndl__user_scope *bndl__user_scope_of(const bndl__writer *writer)
{
	return writer->facts ? writer->facts->user : NULL;
}

const char *bndl__placed(const bndl__writer *writer, const char *path)
{
	return bndl__path_in_scope(writer->arena, bndl__user_scope_of(writer), writer->provider,
				   path);
}

/* An absolute path is what Claude Code puts into a plugin's texts, and reads the same to a shell, a
 * script and a model. A home folder with other signs in its name could break the text around it. */
const char *bndl__path_from_anywhere(bndl__arena *arena, const bndl__user_scope *user,
				     const bndl__provider *provider, const char *path,
				     bool is_quoted)
{
	const char *placed = bndl__path_in_scope(arena, user, provider, path);
	const char *home = bndl__is_made_of(user->home, "/._-+@") ? user->home :
			   is_quoted                              ? "$HOME" :
								    "~";

	return bndl__without_tilde(arena, home,
				   placed ? placed : bndl__path_join(arena, "~", path));
}

static const bndl__output *moved_output(bndl__arena *arena, const bndl__place *place,
					const bndl__output *output)
{
	bndl__output moved = *output;

	moved.path = bndl__path_join(arena, place->for_user,
				     bndl__path_below(place->in_project, output->path));
	if (place->container && output->entry.container)
		moved.entry.container =
			bndl__concat(arena, place->container, output->entry.container, "");
	return bndl__clone(arena, &moved, sizeof(moved));
}

/* Replaces the losses of the artifacts that are not among `deployed`, but had an output among
 * `unplaced`. Both are sets of parts. */
static void withhold_unplaced(bndl__arena *arena, bndl__rendering *rendering,
			      const bndl__map *deployed, const bndl__map *unplaced)
{
	const char *what = "not deployed, as the provider has no such file for all projects";
	bndl__list losses = { 0 };
	bndl__map withheld = { 0 };

	BNDL__EACH (const bndl_artifact, artifact, &rendering->artifacts) {
		const char *part = bndl__part_of(arena, artifact);
		bool is_in_block = artifact->kind == BNDL_KIND_RULE &&
				   bndl__map_get(unplaced, BNDL__PART_RULES);
		const bndl__loss loss = { artifact, what, artifact->safety_critical, true };

		if (bndl__map_get(deployed, part) ||
		    !(is_in_block || bndl__map_get(unplaced, part)))
			continue;
		bndl__map_put(arena, &withheld, part, artifact);
		bndl__list_add_copy(arena, &losses, &loss, sizeof(loss));
	}
	BNDL__EACH (const bndl__loss, loss, &rendering->losses)
		if (!bndl__map_get(&withheld, bndl__part_of(arena, loss->artifact)))
			bndl__list_add(arena, &losses, loss);
	rendering->losses = losses;
}

static void add_part(bndl__arena *arena, bndl__map *parts, const bndl__output *output)
{
	bndl__map_put(arena, parts,
		      output->artifact ? bndl__part_of(arena, output->artifact) : output->part,
		      output);
}

void bndl__move_to_user_scope(bndl__arena *arena, const bndl__user_scope *user,
			      bndl__rendering *rendering)
{
	bndl__list outputs = { 0 };
	bndl__map unplaced = { 0 };
	bndl__map deployed = { 0 };

	BNDL__EACH (const bndl__output, output, &rendering->outputs) {
		const bndl__place *place = bndl__place_of(user, rendering->provider, output->path);

		if (place)
			bndl__list_add(arena, &outputs, moved_output(arena, place, output));
		else
			add_part(arena, &unplaced, output);
	}
	rendering->outputs = outputs;
	if (!unplaced.count)
		return;
	BNDL__EACH (const bndl__output, output, &outputs)
		add_part(arena, &deployed, output);
	withhold_unplaced(arena, rendering, &deployed, &unplaced);
}
