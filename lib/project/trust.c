#include "project/trust.h"

#include "base/path.h"
#include "base/str.h"
#include "os/input.h"
#include "provider/places.h"
#include "txn/workspace.h"

/* Whether the error comes from the path itself, and not from a system that is failing. */
static bool is_dead_end(int error)
{
	return error == BNDL__OS_DENIED || error == BNDL__OS_LINK_LOOP ||
	       error == BNDL__OS_NAME_TOO_LONG;
}

const char *bndl__destination_of(bndl_report *report, const bndl__trust *trust, const char *path)
{
	const char *destination;
	int error = bndl__input_real_path(report, path, &destination);

	if (!error)
		return destination;

	/* Only a workspace can follow a link that dangles. */
	const bndl__path_node *node = NULL;
	bndl__workspace workspace = { 0 };

	if ((bndl__is_absent(error) || is_dead_end(error)) &&
	    bndl__workspace_open(&workspace, report, trust->context, trust->grants.project, NULL,
				 NULL))
		node = bndl__workspace_find(&workspace, path);
	error = node ? node->error : error;
	destination = node ? bndl__node_location(&report->arena, &workspace, node) : NULL;
	bndl__workspace_close(&workspace);
	if (node && (!error || is_dead_end(error)))
		return report->arena.failed ? NULL : destination;
	if (!bndl__halted(report))
		bndl__fail_os(report, error, bndl__display_path(trust->grants.project, path),
			      "cannot examine");
	return NULL;
}

void bndl__trust_add(bndl__trust *trust, bndl_report *report, const char *path)
{
	bndl__list_add(&report->arena, &trust->folders, bndl__destination_of(report, trust, path));
}

static const bndl_context *with_roots(bndl__arena *arena, const bndl_context *host,
				      const bndl__list *roots, const bndl__user_scope *user)
{
	bndl_context *copy = bndl__clone(arena, host, sizeof(*host));

	if (!copy)
		return host;
	copy->arena = (bndl__arena){ 0 };
	copy->user = user;
	copy->allowed_roots = (bndl__list){ 0 };
	bndl__list_extend(arena, &copy->allowed_roots, &host->allowed_roots);
	bndl__list_extend(arena, &copy->allowed_roots, roots);
	copy->run_options.original = bndl__current_options(&host->run_options);
	return copy;
}

bool bndl__trust_open(bndl__trust *trust, bndl_report *report, const bndl_context *context,
		      const char *project)
{
	bndl__arena *arena = &report->arena;
	bndl__list granted = { 0 };

	*trust = (bndl__trust){ context };
	bndl__list_add(arena, &trust->folders, project);
	if (!bndl__grants_read(&trust->grants, report, context, project))
		return false;
	BNDL__EACH (const char, root, &context->allowed_roots)
		bndl__trust_add(trust, report, root);
	/* A grant does not pass to the target of a link that has taken its folder's place. */
	BNDL__EACH (const char, folder, &trust->grants.folders)
		if (bndl__equal(bndl__destination_of(report, trust, folder), folder))
			bndl__list_add(arena, &granted, folder);
	bndl__list_extend(arena, &trust->folders, &granted);

	const bndl__user_scope *user =
		context->flags & BNDL_CONTEXT_USER ? bndl__user_scope_new(report, context) : NULL;

	if (!user && (context->flags & BNDL_CONTEXT_USER))
		return false;
	if (user)
		bndl__trust_add(trust, report, user->home);
	if (granted.count || user)
		trust->context = with_roots(arena, context, &granted, user);
	return !bndl__halted(report);
}

/* Whether a path that is free of links is allowed. */
static bool is_allowed(const bndl__trust *trust, const char *real)
{
	BNDL__EACH (const char, folder, &trust->folders)
		if (bndl__path_below(folder, real))
			return true;
	return false;
}

bool bndl__may_use(bndl_report *report, const bndl__trust *trust, const char *path,
		   const char *real, const char *what)
{
	if (is_allowed(trust, real))
		return true;

	bndl_diagnostic *refusal = bndl__error(
		report, BNDL_REFUSED, "leaves-project",
		bndl__equal(path, real) ? NULL : bndl__display_path(trust->grants.project, path),
		"%s leads out of the project, to %s, which you have not allowed%s", what, real,
		trust->is_lenient ? ", so it is passed over" : "");

	if (trust->is_lenient)
		refusal->severity = BNDL_SEVERITY_WARNING;
	bndl__suggest_allow(&report->arena, trust->context, refusal, real);
	return false;
}

bool bndl__may_write(bndl_report *report, const bndl__trust *trust, const char *path,
		     const char *what)
{
	const char *destination = bndl__destination_of(report, trust, path);

	return destination && bndl__may_use(report, trust, path, destination, what);
}

bool bndl__may_read(bndl_report *report, const bndl__trust *trust, const char *path,
		    const char *what)
{
	const char *real;
	int error = bndl__input_real_path(report, path, &real);

	if (!error)
		return bndl__may_use(report, trust, path, real, what);
	if (is_dead_end(error))
		return bndl__may_write(report, trust, path, what);
	if (!bndl__is_absent(error))
		bndl__fail_os(report, error, bndl__display_path(trust->grants.project, path),
			      "cannot examine");
	return bndl__is_absent(error);
}

bool bndl__lacks_grant(const bndl_report *report, size_t mark)
{
	BNDL__EACH (const bndl_diagnostic, each, &report->diagnostics)
		if (each_index >= mark && each->to_allow && each->severity == BNDL_SEVERITY_ERROR)
			return true;
	return false;
}
