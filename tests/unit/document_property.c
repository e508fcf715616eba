/* Generated files, as people save them: edits change only our entries, and undo exactly. */
#include "base/str.h"
#include "support/harness.h"
#include "support/splice.h"

#include <string.h>

#define PUT_ONE_OF(file, ...)                                                                      \
	put_one_of(file, (const char *const[]){ __VA_ARGS__ },                                     \
		   COUNT(((const char *const[]){ __VA_ARGS__ })))

enum { FILES = 1500 };

typedef struct generator {
	bndl__buffer out;
	uint64_t seed;
	bool crlf;
} generator;

static void put_one_of(generator *file, const char *const *choices, size_t count)
{
	for (const char *at = choices[random_below(&file->seed, (uint32_t)count)]; *at; at++) {
		if (*at == '\n' && file->crlf && random_below(&file->seed, 20))
			bndl__put_char(&file->out, '\r');
		bndl__put_char(&file->out, *at);
	}
}

static void put_gap(generator *file)
{
	PUT_ONE_OF(file, "", "", "", " ", "\n", "\n  ", "\n    ", "\n\t", " \n\n  ",
		   " // a, \"b\" }\n", "/* ] */", "\n  /* a\n b */ ", "// c \n\t");
}

static void put_value(generator *file, int depth, char opener);

static void put_member(generator *file, int depth)
{
	static const char *const keys[] = { "hooks", "Stop", "mcp", "m\\u0063p", "x", "a", "é/~" };
	uint32_t key = random_below(&file->seed, COUNT(keys));

	bndl__put_format(&file->out, "\"%s\"", keys[key]);
	put_gap(file);
	bndl__put_char(&file->out, ':');
	put_gap(file);
	put_value(file, depth, "{[{{???"[key]);
}

static void put_value(generator *file, int depth, char opener)
{
	if (opener == '?')
		opener = "{[??"[depth > 2 ? 2 : random_below(&file->seed, 4)];
	if (opener == '?') {
		PUT_ONE_OF(file, "null", "true", "1.50", "-0", "1E+400",
			   "123456789012345678901234567890", "\"// no \\\" comment\"",
			   "\"\\u0000\\ud800\\/\"", "\"ab/x.sh\"");
		return;
	}
	bndl__put_char(&file->out, opener);
	for (uint32_t left = depth > 2 ? 0 : random_below(&file->seed, 4); left; left--) {
		put_gap(file);
		if (opener == '{')
			put_member(file, depth + 1);
		else
			put_value(file, depth + 1, '?');
		put_gap(file);
		if (left > 1 || !random_below(&file->seed, 4))
			bndl__put_char(&file->out, ',');
	}
	put_gap(file);
	bndl__put_char(&file->out, opener == '{' ? '}' : ']');
}

static void put_json(generator *file)
{
	put_gap(file);
	if (random_below(&file->seed, 12))
		put_value(file, 0, '{');
	put_gap(file);
}

static void put_markdown(generator *file)
{
	for (uint32_t left = random_below(&file->seed, 6); left; left--)
		PUT_ONE_OF(file, "\n", "\n", "\n\n", "# Title", "text  ", "\r", "```", " ",
			   "<!-- a comment -->", "see `<!-- bundlelife:begin x -->`");
	if (!random_below(&file->seed, 5))
		PUT_ONE_OF(file, "\n<!-- bundlelife:begin y -->\nedited\n<!-- bundlelife:end y -->",
			   "\n<!-- bundlelife:begin o -->\n<!-- bundlelife:end o -->\nmore\n");
}

static void put_toml(generator *file)
{
	static const char *const headers[] = { "",
					       "[a]",
					       "[mcp]",
					       " [ mcp . 'x' ] # mine",
					       "[mcp.x.env]",
					       "[[list]]",
					       "[mcp.\"\\u0079\"]" };
	const char *separator = "";

	for (size_t i = 0; i < COUNT(headers); i++) {
		if (random_below(&file->seed, 2))
			continue;
		put_one_of(file, &separator, 1);
		bndl__put(&file->out, headers[i]);
		separator = "\n";
		PUT_ONE_OF(file, "", "\n", "\nk = 1_000 # c", "\n# c\n\nk.l = { m = [1,\n2,] }",
			   "\nk = '''\n# bundlelife:begin x\n[mcp.z]'''",
			   "\nz.v = 1979-05-27 07:32:00Z");
	}
	PUT_ONE_OF(file, "", "\n", "\n", "\n\n", "\n# last");
}

static const struct {
	bndl__entry_form form;
	void (*put)(generator *file);
} kinds[] = {
	{ BNDL__JSON_MEMBER, put_json },
	{ BNDL__MARKDOWN_BLOCK, put_markdown },
	{ BNDL__TOML_BLOCK, put_toml },
};

TEST_EACH(edits_touch_only_our_entries_and_undo_exactly, COUNT(kinds))
{
	for (uint64_t seed = 0; seed < FILES; seed++) {
		bndl_report *report = bndl__result_new(NULL);
		generator file = { bndl__buffer_new(&report->arena), seed, seed % 3 == 0 };
		size_t rounds = 0;

		bndl__put(&file.out, seed % 7 ? "" : "\xef\xbb\xbf");
		kinds[_i].put(&file);

		const char *fault =
			splice_round_trip(report, kinds[_i].form, seed % 50 ? file.out.data : NULL,
					  file.out.length, seed, &rounds);

		ck_assert_msg(!fault && rounds, "seed %u:\n%s\n%s", (unsigned)seed, file.out.data,
			      fault ? fault : "it does not parse");
		bndl__buffer_free(&file.out);
		bndl_report_free(report);
	}
}
