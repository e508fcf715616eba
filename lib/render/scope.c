#include "render/scope.h"

#include "base/str.h"
#include "render/writer.h"

#include <string.h>

/* Bounds the work on a glob whose braces only ever repeat themselves. */
enum { MOST_EXPANDED_BYTES = 256 * 1024 };

/* The glob with "?", which matches them too, for bytes that would end it where it is written. */
static const char *without(bndl__arena *arena, const char *glob, char separator)
{
	char *safe = bndl__clone(arena, glob, strlen(glob) + 1);

	for (char *at = safe; at && *at; at++)
		if (*at == separator || (unsigned char)*at < ' ')
			*at = '?';
	return safe ? safe : "";
}

static bndl__scope by_globs(bndl__arena *arena, const bndl__yaml *root, const char *key)
{
	const bndl__list globs = bndl__yaml_words(arena, bndl__yaml_get(root, key), ",\n");

	return globs.count ? (bndl__scope){ BNDL__BY_GLOBS, key, globs } : (bndl__scope){ 0 };
}

bndl__scope bndl__scope_of(bndl__arena *arena, const bndl_artifact *rule)
{
	const bndl__yaml *root = &rule->frontmatter.root;
	const char *trigger = bndl__yaml_text(root, "trigger");

	/* Devin leaves the globs in a rule whose trigger has been changed. */
	if (bndl__equal_nocase(trigger, "manual"))
		return (bndl__scope){ BNDL__MANUAL, "trigger" };
	if (bndl__equal_nocase(trigger, "model_decision"))
		return (bndl__scope){ BNDL__ON_REQUEST, "trigger" };

	bndl__scope scope = by_globs(arena, root, "paths");

	if (scope.key || bndl__yaml_is_true(root, "alwaysApply") ||
	    bndl__equal_nocase(trigger, "always_on"))
		return scope;
	scope = by_globs(arena, root, "globs");
	if (!scope.key)
		scope = by_globs(arena, root, "applyTo");
	if (scope.key)
		return bndl__list_has_string(&scope.globs, "**") ? (bndl__scope){ 0 } : scope;
	if (bndl__equal_nocase(trigger, "glob")) /* no file can bring it in */
		return (bndl__scope){ BNDL__MANUAL, "trigger" };
	if (!bndl__yaml_text(root, "alwaysApply"))
		return scope;
	return (bndl__scope){ bndl__yaml_text(root, "description") ? BNDL__ON_REQUEST :
								     BNDL__MANUAL,
			      "alwaysApply" };
}

bool bndl__rule_is_skill(const bndl__provider *provider, const bndl_artifact *rule,
			 const bndl__scope *scope)
{
	return !rule->safety_critical &&
	       ((scope->mode == BNDL__ON_REQUEST && !provider->scope.on_request) ||
		(scope->mode == BNDL__MANUAL && !provider->scope.manual));
}

bndl__limits bndl__limits_of_rule(const bndl__scope *scope)
{
	return (bndl__limits){ { [BNDL__LIMIT_MANUAL] =
					 scope->mode == BNDL__MANUAL ? scope->key : NULL } };
}

/* Pushes, last first, what the first innermost {a,b} of the glob stands for. False if it has none.
 */
static bool expand_once(bndl__arena *arena, const char *glob, bndl__list *pending, size_t *spent)
{
	const char *open = NULL;
	const char *close = glob;

	for (bool has_comma = false; *close && !(*close == '}' && has_comma); close++) {
		if (*close == '\\' && close[1]) {
			close++;
		} else if (*close == '{' || *close == '}') {
			open = *close == '{' ? close : NULL;
			has_comma = false;
		} else if (*close == ',' && open) {
			has_comma = true;
		}
	}
	if (!*close || !open)
		return false;

	const char *before = bndl__copy_bytes(arena, glob, (size_t)(open - glob));

	for (const char *end = close, *at = close - 1; end > open && *spent <= MOST_EXPANDED_BYTES;
	     at--)
		if (at == open || *at == ',') {
			const char *choice =
				bndl__copy_bytes(arena, at + 1, (size_t)(end - at - 1));

			bndl__list_add(arena, pending,
				       bndl__concat(arena, before, choice, close + 1));
			*spent += strlen(glob);
			end = at;
		}
	return true;
}

const char *bndl__joined_globs(bndl__arena *arena, const bndl__scope *scope)
{
	bndl__list pending = { 0 };
	bndl__list done = { 0 };
	size_t spent = 0;

	for (size_t i = scope->globs.count; i; i--)
		bndl__list_add(arena, &pending, scope->globs.items[i - 1]);
	while (pending.count) {
		const char *glob = pending.items[--pending.count];

		if (!expand_once(arena, glob, &pending, &spent)) {
			glob = without(arena, glob, ',');
			if (*glob)
				bndl__list_add_unique(arena, &done, glob);
		}
		if (done.count > BNDL__MAX_GLOBS || spent > MOST_EXPANDED_BYTES)
			return NULL;
	}
	return bndl__join(arena, &done, ",");
}

const char *bndl__scope_in_words(bndl__arena *arena, const bndl_artifact *rule)
{
	bndl__scope scope = bndl__scope_of(arena, rule);
	bndl__list quotable = { 0 };

	if (scope.mode == BNDL__MANUAL)
		return "Applies only when the user asks for this rule.";
	if (scope.mode == BNDL__ON_REQUEST)
		return bndl__concat(arena, "Applies only where this fits: ",
				    bndl__short_description(arena, rule, 0), "");
	if (!scope.globs.count)
		return "";
	BNDL__EACH (const char, glob, &scope.globs)
		bndl__list_add(arena, &quotable, without(arena, glob, '`'));
	return bndl__concat(arena, "Applies only to files that match `",
			    bndl__join(arena, &quotable, "`, `"), "`.");
}
