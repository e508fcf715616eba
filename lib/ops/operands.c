#include "ops/operands.h"

#include "base/path.h"
#include "ops/arguments.h"

bndl__operands bndl__read_operands(bndl__session *session, const char *const *paths, size_t count)
{
	bndl__arena *arena = &session->report->arena;
	bndl__list strings = bndl__read_strings(session->report, paths, count);
	const bndl_context *context = session->project.context;
	const char *home = context->user ? context->user->home : NULL;
	bndl__operands operands = { 0 };

	BNDL__EACH (const char, given, &strings) {
		const char *location = bndl__path_resolve(arena, context->folder,
							  bndl__without_tilde(arena, home, given));
		bndl__path_node *node = bndl__workspace_find(&session->workspace, location);

		if (node)
			BNDL__ADD_COPY(arena, &operands, given, location, node);
	}
	return operands;
}

bool bndl__match_operands(bndl__session *session, const bndl__operands *operands, const char *path)
{
	bndl__arena *arena = &session->report->arena;
	const char *location =
		bndl__path_resolve(arena, session->workspace.folder,
				   bndl__without_tilde(arena, session->workspace.home, path));
	/* The workspace finds a path inside it fastest by the relative one. */
	const char *below = bndl__path_below(session->workspace.folder, location);
	const bndl__path_node *node =
		bndl__workspace_find(&session->workspace, below ? below : location);
	bool matches = false;

	BNDL__FOR (operand, operands)
		if (bndl__path_below(operand->location, location) ||
		    bndl__node_lies_in(node, operand->node))
			matches = operand->is_matched = true;
	return matches;
}
