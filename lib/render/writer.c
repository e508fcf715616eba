#include "render/writer.h"

#include "base/str.h"
#include "format/lines.h"
#include "render/rewrite.h"

#include <string.h>

static void put_with_lf(bndl__buffer *out, const char *text, size_t length, const void *unused)
{
	(void)unused;
	bndl__put_folded(out, text, length);
}

/* Git may check a script out with CRLF, and then neither the kernel nor a shell can run it. */
static void mend_script(bndl__recipe *content)
{
	if (content->file && content->file->is_script && content->file->has_crlf &&
	    !content->filter) {
		content->filter = put_with_lf;
		content->filter_key = "lf";
	}
}

const bndl__output *bndl__emit(bndl__writer *writer, const bndl__output *output)
{
	bndl__output *copy = bndl__clone(writer->arena, output, sizeof(*output));

	if (copy) {
		mend_script(&copy->content);
		bndl__rewrite_output(writer, copy);
	}
	bndl__list_add(writer->arena, &writer->rendering->outputs, copy);
	return copy;
}

void bndl__emit_file(bndl__writer *writer, const bndl_artifact *artifact, bndl__recipe content)
{
	bndl__emit_file_as(writer, artifact, artifact->name, content);
}

void bndl__emit_file_as(bndl__writer *writer, const bndl_artifact *artifact, const char *name,
			bndl__recipe content)
{
	const bndl__output output = {
		.path = bndl__artifact_destination(writer->arena, writer->provider, artifact->kind,
						   name),
		.artifact = artifact,
		.source = artifact->file->path,
		.content = content,
	};

	bndl__emit(writer, &output);
}

const char *bndl__take_head(bndl__writer *writer)
{
	bndl__buffer *head = &writer->head;
	const char *text =
		head->length ? bndl__copy_bytes(writer->arena, head->data, head->length) : NULL;

	bndl__buffer_resize(head, 0);
	return text;
}

static bndl__recipe join_head(bndl__writer *writer, const bndl_artifact *artifact,
			      bndl__filter filter)
{
	return (bndl__recipe){ .text = bndl__take_head(writer),
			       .file = artifact->file,
			       .offset = artifact->frontmatter.body_offset,
			       .filter = filter };
}

static void put_from_first_line(bndl__buffer *out, const char *body, size_t length,
				const void *unused)
{
	size_t start = bndl__blank_lines_length(body, length);

	(void)unused;
	bndl__put_bytes(out, body + start, length - start);
}

/* Formatters such as Prettier want one blank line between frontmatter and text, and none at the
 * top of a file. So a body gains one with its first frontmatter, and loses its own with that. */
bndl__recipe bndl__head_and_body(bndl__writer *writer, const bndl_artifact *artifact)
{
	bndl__buffer *head = &writer->head;
	const char *suffix = writer->provider->kinds[artifact->kind].suffix;
	bool had_frontmatter = artifact->frontmatter.body_offset > sizeof("\xef\xbb\xbf") - 1;
	bool is_blank = artifact->body_traits & BNDL__BODY_BLANK;

	if (bndl__ends_with(head->data, "---\n")) {
		if (!had_frontmatter && !is_blank && (!suffix || bndl__ends_with(suffix, ".md")))
			bndl__put_char(head, '\n');
		return join_head(writer, artifact, NULL);
	}
	if (is_blank && bndl__ends_with(head->data, "\n\n"))
		bndl__buffer_resize(head, head->length - 1);

	bndl__recipe recipe =
		join_head(writer, artifact, had_frontmatter ? put_from_first_line : NULL);

	recipe.filter_key = "first line";
	return recipe;
}

bndl__recipe bndl__head_and_toml(bndl__writer *writer, const bndl_artifact *artifact,
				 bndl__filter filter)
{
	static const bndl__recipe closing = { .text = "\"\"\"\n" };

	bndl__put(&writer->head, "\"\"\"\n");

	bndl__recipe recipe = join_head(writer, artifact, filter);

	recipe.next = &closing;
	return recipe;
}

static void add_loss(bndl__writer *writer, const bndl__loss *loss)
{
	bndl__list_add(writer->arena, &writer->rendering->losses,
		       bndl__clone(writer->arena, loss, sizeof(*loss)));
}

void bndl__lose(bndl__writer *writer, const bndl_artifact *artifact, const char *what)
{
	add_loss(writer, &(bndl__loss){ artifact, what, false });
}

void bndl__withhold(bndl__writer *writer, const bndl_artifact *artifact, const char *what)
{
	add_loss(writer, &(bndl__loss){ artifact, what, .withheld = true });
}

void bndl__weaken(bndl__writer *writer, const bndl_artifact *artifact, const char *what)
{
	add_loss(writer, &(bndl__loss){ artifact, what, true });
}

void bndl__weaken_key(bndl__writer *writer, const bndl_artifact *artifact, const char *key,
		      const char *what)
{
	bndl__weaken(writer, artifact, bndl__concat(writer->arena, key, " ", what));
}

/* Whether a provider that has no other choice is about to put servers in the file. */
static bool will_exist(const bndl__writer *writer, const char *file)
{
	BNDL__EACH (const bndl__rendering, rendering, writer->renderings) {
		const bndl__settings *theirs = &rendering->provider->servers[0].settings;
		const bndl_artifact *last =
			bndl__list_at(&rendering->artifacts, rendering->artifacts.count - 1);

		if (last && last->kind == BNDL_KIND_SERVER && !theirs->alternative &&
		    bndl__equal(theirs->file, file))
			return true;
	}
	return false;
}

const char *bndl__settings_file(const bndl__writer *writer, const bndl__settings *settings)
{
	const bndl__project_facts *facts = writer->facts;

	if (settings->alternative && facts->exists(facts->data, settings->alternative) &&
	    !facts->exists(facts->data, settings->file) && !will_exist(writer, settings->file))
		return settings->alternative;
	return settings->file;
}

void bndl__put_folded(bndl__buffer *out, const char *text, size_t length)
{
	const char *end = text + length;

	for (const char *found; (found = memchr(text, '\r', (size_t)(end - text)));
	     text = found + 1) {
		bool ends_line = found + 1 < end && found[1] == '\n';

		bndl__put_bytes(out, text, (size_t)(found - text) + !ends_line);
	}
	bndl__put_bytes(out, text, (size_t)(end - text));
}
