#include "format/yaml/frontmatter.h"

#include "base/str.h"
#include "support/harness.h"

#include <string.h>

#define ABSENT BNDL__FRONTMATTER_ABSENT
#define CLEAN BNDL__FRONTMATTER_CLEAN
#define REPAIRED BNDL__FRONTMATTER_REPAIRED
#define BROKEN BNDL__FRONTMATTER_BROKEN

static bndl__arena arena;

static bndl__frontmatter read_text(const char *content, bndl__frontmatter_rules rules)
{
	return bndl__frontmatter_read(&arena, content, strlen(content), rules);
}

static bndl__frontmatter read_block(const char *block)
{
	return read_text(text("---\n%s---\nbody\n", block), BNDL__READ_LENIENTLY);
}

static const char *written(const bndl__frontmatter *head)
{
	bndl__buffer out = bndl__buffer_new(&arena);

	BNDL__EACH (const bndl__yaml, member, &head->root.children)
		bndl__put_yaml_member(&out, member);
	return bndl__buffer_keep(&out);
}

static const struct {
	const char *block;
	bndl__frontmatter_state ours, claudes;
	const char *written;
} blocks[] = {
	{ "", CLEAN, CLEAN, "" },
	{ "# only a comment\n", CLEAN, CLEAN, "" },
	{ "a: b\r\nc: [d, 'e f']\r\n", CLEAN, CLEAN, "a: b\nc:\n  - d\n  - \"e f\"\n" },
	{ "a: yes\nb: True\nc: ~\nd: '1'\ne1: !!str 2\n", CLEAN, CLEAN,
	  "a: \"yes\"\nb: true\nc: null\nd: \"1\"\n\"e1\": \"2\"\n" },
	{ "a: [012, 0o17, 0x1f, 1e3, -.5, 1.0, .inf, 0, 1_0, 1.2.3, 1:30]\n", CLEAN, CLEAN,
	  "a:\n  - 12\n  - 15\n  - 0x1f\n  - 1.0e+3\n  - -0.5\n  - 1.0\n  - .inf\n  - 0\n"
	  "  - \"1_0\"\n  - \"1.2.3\"\n  - \"1:30\"\n" },
	{ "a: [{b: c, d: [e, []]}, {}]\n", CLEAN, CLEAN,
	  "a:\n  - b: c\n    d:\n      - \"e\"\n      - []\n  - {}\n" },
	{ "a: &x [b]\nc: *x\n", CLEAN, CLEAN, "a:\n  - b\nc:\n  - b\n" },
	{ "a: b\nc: d\na: f\n", REPAIRED, REPAIRED, "a: f\nc: d\n" },
	{ "a: b: c\nd: [f] [g]\nh: 1\n", REPAIRED, REPAIRED,
	  "a: \"b: c\"\nd: \"[f] [g]\"\nh: 1\n" },
	{ "a: b: c\nd: [f, g] \n", REPAIRED, REPAIRED, "a: \"b: c\"\nd:\n  - f\n  - g\n" },
	{ "a: \"<b>\" [--c]\n", REPAIRED, REPAIRED, "a: '\"<b>\" [--c]'\n" },
	{ "a: *bold* text\n", REPAIRED, REPAIRED, "a: \"*bold* text\"\n" },
	{ "a:\n\t- b\n", REPAIRED, REPAIRED, "a:\n  - b\n" },
	{ "a: \"b \"c\" d\"\n", REPAIRED, BROKEN, "a: 'b \"c\" d'\n" },
	{ "a: \"b\" or \"c\"\n", REPAIRED, BROKEN, "a: '\"b\" or \"c\"'\n" },
	{ "a: 'it's, it''s'\n", REPAIRED, BROKEN, "a: \"it's, it's\"\n" },
	{ "a: \"\\d\"\n", REPAIRED, BROKEN, "a: \"\\\\d\"\n" },
	{ "a1: b: c\n", REPAIRED, BROKEN, "a1: \"b: c\"\n" },
	{ "a: b: c\n  more\n# note\n'd': f\n", REPAIRED, BROKEN, "a: \"b: c more\"\nd: f\n" },
	{ "a: b: c\nd: |\n  f: g\n  h\n", REPAIRED, BROKEN, "a: \"b: c\"\nd: \"f: g\\nh\\n\"\n" },
	{ "a: \"b --- c\"\n", REPAIRED, BROKEN, "a: \"b --\\u002d c\"\n" },
	{ "a: {{b}}\nc: !d f\n", REPAIRED, CLEAN, "a: \"{{b}}\"\nc: \"!d f\"\n" },
	{ "a: \"b\nc\"\n", REPAIRED, BROKEN, "a: \"b c\"\n" },
	{ "a:\n  b: [c,\n  d]\n", REPAIRED, BROKEN, "a:\n  b:\n    - c\n    - d\n" },
	{ "a: [\n  b,\n\n]\nc: 'd\n f'\n", CLEAN, CLEAN, "a:\n  - b\nc: \"d f\"\n" },
	{ "a: b\1\nc: , d\n", REPAIRED, REPAIRED, "a: \"b\\u0001\"\nc: \", d\"\n" },
	{ "a: b\n  tools: Read\n", BROKEN, BROKEN, "" },
	{ "a: b\ntools:Read\n", BROKEN, BROKEN, "" },
	{ "a:\n  b: c: d\n", BROKEN, BROKEN, "" },
	{ "- a\n", BROKEN, BROKEN, "" },
	{ "prose\n", BROKEN, BROKEN, "" },
};

TEST_EACH(blocks_are_read_repaired_or_refused, COUNT(blocks))
{
	const char *content = text("---\n%s---\nbody\n", blocks[_i].block);
	bndl__frontmatter head = read_text(content, BNDL__READ_LENIENTLY);

	ck_assert_int_eq(head.state, blocks[_i].ours);
	ck_assert_str_eq(written(&head), blocks[_i].written);
	ck_assert_str_eq(content + head.body_offset, "body\n");
	ck_assert((head.state == CLEAN) == (head.problem == NULL));
	ck_assert_int_eq(read_text(content, BNDL__READ_AS_CLAUDE_CODE).state, blocks[_i].claudes);
}

TEST(fences_are_found_as_people_save_them)
{
	const char *saved = "\xef\xbb\xbf--- \r\na: b\r\n---\r\nbody";
	bndl__frontmatter head = read_text(saved, BNDL__READ_LENIENTLY);

	ck_assert(head.state == CLEAN && head.has_bom);
	ck_assert_str_eq(saved + head.body_offset, "body");
	ck_assert_uint_eq(read_text("---\na: b\n---", BNDL__READ_LENIENTLY).body_offset, 12);
	ck_assert_uint_eq(read_text("\xef\xbb\xbfprose", BNDL__READ_LENIENTLY).body_offset, 3);
	ck_assert_int_eq(read_text("", BNDL__READ_LENIENTLY).state, ABSENT);
	ck_assert_int_eq(read_text("---\nA rule above.\n", BNDL__READ_LENIENTLY).state, ABSENT);
	ck_assert_int_eq(read_text("---\ntools: Read\n", BNDL__READ_LENIENTLY).state, BROKEN);
	ck_assert_int_eq(read_text("---\ntools: Read\n", BNDL__READ_AS_CLAUDE_CODE).state, ABSENT);
}

TEST(upstream_commands_keep_what_their_authors_meant)
{
	const char *folder = "$CASES/upstream/agentic/code/frameworks/harbour-complete/commands";
	bndl__frontmatter berth = read_text(sh("cat %s/berth.md", folder), BNDL__READ_LENIENTLY);
	bndl__frontmatter depart = read_text(sh("cat %s/depart.md", folder), BNDL__READ_LENIENTLY);

	ck_assert(berth.state == REPAIRED && depart.state == REPAIRED);
	ck_assert_pstr_eq(bndl__yaml_text(&berth.root, "description"),
			  "Book a berth: by length or by draught");
	ck_assert_pstr_eq(bndl__yaml_text(&berth.root, "argument-hint"), "[ship] [--days N]");
	ck_assert_pstr_eq(bndl__yaml_text(&depart.root, "argument-hint"),
			  "[ship] [--note \"text\"]");
	ck_assert_uint_eq(depart.position.line, 3);
	ck_assert_uint_eq(bndl__yaml_get(&depart.root, "allowed-tools")->line, 4);
}

TEST(members_are_looked_up)
{
	bndl__frontmatter head = read_block("a: 'YES'\nb: 1\nc: no\nd: ' '\ne: [f]\n");

	ck_assert(bndl__yaml_is_true(&head.root, "a") && bndl__yaml_is_true(&head.root, "b"));
	ck_assert(!bndl__yaml_is_true(&head.root, "c") && !bndl__yaml_is_true(NULL, "a"));
	ck_assert(!bndl__yaml_text(&head.root, "d") && !bndl__yaml_text(&head.root, "e"));
	ck_assert_ptr_null(bndl__yaml_get(bndl__yaml_get(&head.root, "e"), "f"));
}

TEST(limits_are_named)
{
	const char *bomb = "a0: &a0 [x, x, x, x]\n";
	const char *chain = "a0: &a0 []\n";

	for (int i = 1; i < 40; i++) {
		bomb = text("%sa%d: &a%d [*a%d, *a%d]\n", bomb, i, i, i - 1, i - 1);
		chain = text("%sa%d: &a%d [*a%d]\n", chain, i, i, i - 1);
	}
	assert_contains(read_block(bomb).problem, "1 MiB");
	assert_contains(read_block(chain).problem, "32 levels");
	assert_contains(read_block(sh("echo \"a: $(printf %%60000s | tr ' ' '[')\"")).problem,
			"32 levels");
	ck_assert_int_eq(read_block(text("a: %065532d\n", 0)).state, CLEAN);
	assert_contains(read_block(text("a: %065533d\n", 0)).problem, "64 KiB");
	ck_assert(read_block(text("z: b: c\n%s", bomb)).past_limit);
}

TEST(any_string_reads_back_the_same)
{
	static const char *const pieces[] = {
		"-",    "--", "a",  "no", " ",  "\n", "\r",   "\t",       "\"",           "'",
		"\\",   ": ", " #", "1",  "e",  "~",  "\x7f", "\xc2\x85", "\xe2\x80\xa8", "é",
		"null", "[",  "*",  "<<", "\1", "😀",
	};
	uint64_t seed = 5;

	for (int round = 0; round < 500; round++) {
		bndl__buffer out = bndl__buffer_new(&arena);
		const char *value = round ? "" : text("%2000d", 1);
		bndl__list values = { 0 };

		for (uint32_t left = random_below(&seed, 6); left; left--)
			value = bndl__concat(&arena, value,
					     pieces[random_below(&seed, COUNT(pieces))], "");
		bndl__list_add(&arena, &values, value);
		bndl__put_yaml_strings(&out, value, &values);

		bndl__frontmatter head = read_block(bndl__buffer_keep(&out));
		const bndl__yaml *list = bndl__yaml_get(&head.root, value);

		ck_assert(head.state == CLEAN && list && list->children.count == 1);

		const bndl__yaml *item = list->children.items[0];

		ck_assert(item->type == BNDL__YAML_STRING && strcmp(item->text, value) == 0);
	}
}
