#include "api/hints.h"

#include "base/buffer.h"
#include "base/str.h"

#include <string.h>

/* At each place in a hint, the first phrase that matches is replaced. */
static const struct {
	const char *phrase;
	const char *words;
} wordings[] = {
	{ "run bundlectl use --force", "deploy, overwriting the edit" },
	{ "bundlectl use --force", "a forced deploy" },
	{ "run the command again with --force", "overwrite them" },
	{ "use --force drops", "overwriting drops" },
	{ "use --force", "overwrite it" },
	{ "add --force", "force it" },
	{ "with --force", "by force" },
	{ "(for an upstream bundle, with --upstream)",
	  "(for an upstream bundle, name the upstream)" },
	{ "upstream that has it with --upstream", "upstream that has it" },
	{ "with --upstream or AIWG_ROOT", "as the upstream" },
	{ "with --upstream DIR", "as the upstream" },
	{ "with --upstream", "as the upstream" },
	{ "check --upstream", "check the upstream that was named" },
	{ "with --allow-root", "as a root" },
	{ "use --allow-root", "add it to the allowed roots" },
	{ "with --to corpus PATH", "to a corpus" },
	{ "give --out", "give the output" },
	{ "a folder with --out", "an output folder" },
	{ "with --out", "into a folder of its own" },
	{ ", with --into NAME", "" },
	{ "--into NAME keeps", "into a local bundle keeps" },
	{ "leave out --into", "name no bundle to save it into" },
	{ "with --prefix", "with the prefix" },
	{ "with --config or AIR_CONFIG", "in the options or in AIR_CONFIG" },
	{ "leave out --no-scope", "keep the scopes" },
	{ "select with --root, --plugin, --skill, --hook or --mcp-server",
	  "select a root, a plugin, a skill, a hook or a server" },
	{ ": bundlectl use --provider", ", as the provider" },
	{ "bundlectl catalog use --config FILE", "deploy from its catalog again" },
	{ "bundlectl remove NAME, or bundlectl remove --all", "name a bundle, or remove all" },
	{ "bundlectl list --all", "the list of all bundles" },
	{ "run the same command without --check", "apply the plan" },
	{ "choose with bundlectl add SOURCE --plugin NAME", "choose a plugin to add" },
	{ "bundlectl update NAME --ref REF", "update it to another ref" },
	{ "--allow-run --offline", "with its code allowed to run, and without fetching" },
	{ "--allow-run", "with its code allowed to run" },
	{ "add --user", "choose the user scope" },
	{ "again with --dry-run", "again" },
};

/* The flags of a git command are of use to anyone. */
static bool names_a_flag(const char *text)
{
	static const char *const git_commands[] = { "git checkout -", "git clone -",
						    "git submodule ", NULL };

	if (strstr(text, "bundlectl -C "))
		return true;
	for (const char *at = strstr(text, "--"); at; at = strstr(at + 1, "--"))
		if ((at == text || at[-1] == ' ') && bndl__is_lower(at[2]))
			return !bndl__holds_any(text, git_commands);
	return false;
}

static const char *reword(bndl__arena *arena, const char *text)
{
	bndl__buffer out = bndl__buffer_new(arena);

	while (*text) {
		size_t i = 0;

		while (i < BNDL__COUNT(wordings) && !bndl__starts_with(text, wordings[i].phrase))
			i++;
		if (i == BNDL__COUNT(wordings)) {
			bndl__put_char(&out, *text++);
		} else {
			bndl__put(&out, wordings[i].words);
			text += strlen(wordings[i].phrase);
		}
	}
	return bndl__buffer_keep(&out);
}

const char *bndl__hint_for_host(bndl__arena *arena, const char *hint)
{
	if (!hint || (!strstr(hint, "--") && !names_a_flag(hint)))
		return hint;

	bndl__buffer out = bndl__buffer_new(arena);
	bool has_changed = false;

	/* A clause whose flag has no wording is left out. */
	for (const char *rest = hint, *end; *rest; rest = *end ? end + strlen("; ") : end) {
		end = strstr(rest, "; ");
		end = end ? end : rest + strlen(rest);

		const char *clause = bndl__copy_bytes(arena, rest, (size_t)(end - rest));

		if (names_a_flag(clause)) {
			clause = reword(arena, clause);
			has_changed = true;
		}
		if (!names_a_flag(clause))
			bndl__put_format(&out, "%s%s", out.length ? "; " : "", clause);
	}

	const char *words = bndl__buffer_keep(&out);

	if (!has_changed)
		return hint;
	return *words ? words : NULL;
}
