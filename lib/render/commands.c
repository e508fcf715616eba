/* Slash commands. */
#include "render/writer.h"

#include "base/str.h"
#include "format/toml/toml.h"
#include "provider/placeholders.h"
#include "render/inert.h"

#include <string.h>

#define ARGUMENTS "$ARGUMENTS"

static bool looks_at(const char *at, const char *end, const char *word)
{
	return (size_t)(end - at) >= strlen(word) && memcmp(at, word, strlen(word)) == 0;
}

static void put_for_opencode(bndl__buffer *out, const char *body, size_t length, const void *unused)
{
	bndl__buffer renumbered = bndl__buffer_new(out->arena);

	(void)unused;
	bndl__put_counted_from_one(&renumbered, body, length);
	bndl__put_without_stray_shell(out, renumbered.data, renumbered.length);
	bndl__buffer_free(&renumbered);
}

/* Gemini runs what follows "!{", reads the file after "@{", and fills in "{{args}}". A backslash
 * before the brace stops that, and means nothing to Markdown or a shell. */
static void put_prompt(bndl__buffer *out, const char *body, size_t length, const void *unused)
{
	bndl__buffer prompt = bndl__buffer_new(out->arena);
	const char *end = body + length;
	const char *start = body;

	(void)unused;
	for (const char *at = body; at < end; at++) {
		if (*at == '{' && at > body &&
		    (at[-1] == '!' || at[-1] == '@' || looks_at(at - 1, end, "{{args}}"))) {
			bndl__put_folded(&prompt, start, (size_t)(at - start));
			bndl__put_char(&prompt, '\\');
			start = at;
		} else if (*at == '$' && looks_at(at, end, ARGUMENTS) &&
			   !bndl__is_numbered_argument(at, end)) {
			bool follows_trigger = at > body && (at[-1] == '!' || at[-1] == '@');

			bndl__put_folded(&prompt, start, (size_t)(at - start));
			bndl__put(&prompt, follows_trigger ? " {{args}}" : "{{args}}");
			start = at + strlen(ARGUMENTS);
		}
	}
	bndl__put_folded(&prompt, start, (size_t)(end - start));
	bndl__put_toml_lines(out, prompt.data, prompt.length);
	bndl__buffer_free(&prompt);
}

static bndl__recipe as_toml(bndl__writer *writer, const bndl_artifact *command)
{
	if (command->body_traits & BNDL__BODY_INJECTION)
		bndl__lose(writer, command,
			   "!{, @{ and {{args}} are escaped, so that they stay text");
	bndl__put(&writer->head, "description = ");
	bndl__put_toml_string(&writer->head, command->description);
	bndl__put(&writer->head, "\nprompt = ");
	return bndl__head_and_toml(writer, command, put_prompt);
}

/* It always has frontmatter, since Factory would run a file that starts with "#!". */
static bndl__recipe as_markdown(bndl__writer *writer, const bndl_artifact *command)
{
	const bndl__kind_spec *spec = &writer->provider->kinds[BNDL_KIND_COMMAND];

	bndl__put(&writer->head, "---\n");
	bndl__put_yaml_string(&writer->head, "description", command->description);
	bndl__put_kept_members(writer, command);
	bndl__put(&writer->head, "---\n");

	bndl__recipe recipe = bndl__head_and_body(writer, command);

	if (spec->placeholders == BNDL__COUNTED_FROM_ONE &&
	    (command->body_traits & (BNDL__BODY_POSITIONAL | BNDL__BODY_STRAY_SHELL)))
		recipe.filter = put_for_opencode;
	if (spec->runs_shell && (command->body_traits & BNDL__BODY_STRAY_SHELL))
		bndl__lose(writer, command, "!` after a word gets a space, so that it stays text");
	return recipe;
}

static bndl__recipe as_text(bndl__writer *writer, const bndl_artifact *command)
{
	if (bndl__yaml_text(&command->frontmatter.root, "description"))
		bndl__lose(writer, command, "description is dropped");
	return bndl__head_and_body(writer, command);
}

static bndl__recipe as_written(bndl__writer *writer, const bndl_artifact *command,
			       const bndl__limits *limits)
{
	const bndl__yaml *said = bndl__yaml_get(&command->frontmatter.root, "description");
	const char *mended = said && said->type >= BNDL__YAML_LIST ? command->description : NULL;
	const bndl_artifact copy = bndl__copy_for_claude(writer, command, limits);

	return bndl__as_written(writer, &copy, NULL, mended);
}

void bndl__render_command(bndl__writer *writer, const bndl_artifact *command)
{
	bndl__layout layout = writer->provider->kinds[BNDL_KIND_COMMAND].layout;

	if (layout == BNDL__AS_SKILL) {
		bndl__render_skill(writer, command);
		return;
	}

	const bndl__limits limits = bndl__limits_of(command);

	if (!bndl__admit(writer, command, BNDL_KIND_COMMAND, &limits))
		return;
	bndl__emit_file_as(writer, command, bndl__unreserved_name(writer, command, command->name),
			   layout == BNDL__AS_WRITTEN  ? as_written(writer, command, &limits) :
			   layout == BNDL__AS_TOML     ? as_toml(writer, command) :
			   layout == BNDL__AS_MARKDOWN ? as_markdown(writer, command) :
							 as_text(writer, command));
	bndl__hide_manual_skill(writer, command, &limits);
	bndl__lose_keys(writer, command, NULL);
	if (layout != BNDL__AS_WRITTEN)
		bndl__lose_body(writer, command);
}
