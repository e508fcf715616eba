#include "base/buffer.h"
#include "base/digest.h"
#include "base/limits.h"
#include "base/map.h"
#include "base/path.h"
#include "base/str.h"
#include "base/utf8.h"
#include "format/json/writer.h"
#include "support/harness.h"
#include "txn/content.h"

#include <stdlib.h>
#include <string.h>

TEST(a_cursor_finds_ranges_in_any_order)
{
	static const char content[] = "\xef\xbb\xbfone\r\n\xc3\xa9two\n\nlast";
	static const struct {
		bndl__position position;
		size_t start;
		size_t end;
	} asked[] = { { { 1, 0 }, 3, 6 },   { { 2, 2 }, 10, 13 }, { { 2, 1 }, 8, 13 },
		      { { 4, 0 }, 15, 19 }, { { 9, 0 }, 19, 19 }, { { 5, 0 }, 19, 19 },
		      { { 4, 2 }, 16, 19 }, { { 3, 5 }, 14, 14 }, { { 1, 2 }, 4, 6 } };
	bndl__line_cursor cursor = { 0 };

	for (size_t i = 0; i < COUNT(asked); i++) {
		bndl__range range =
			bndl__range_from(&cursor, content, strlen(content), asked[i].position);

		ck_assert_uint_eq(range.start, asked[i].start);
		ck_assert_uint_eq(range.end, asked[i].end);
	}
}

TEST(paths_fold_without_the_disk)
{
	bndl__arena arena = { 0 };

	ck_assert_str_eq(bndl__path_resolve(&arena, "/a/b", "../c//./d/"), "/a/c/d");
	ck_assert_str_eq(bndl__path_resolve(&arena, "/a", "../../.."), "/");
	ck_assert_str_eq(bndl__path_resolve(&arena, "/a", "/x/..."), "/x/...");
	ck_assert_pstr_eq(bndl__path_below("/a/b", "/a/bc"), NULL);
	ck_assert_pstr_eq(bndl__path_below("/", "/a"), "a");
	ck_assert(bndl__path_is_plain(".claude/rules/..a.md"));
	ck_assert(!bndl__path_is_plain("rules/../../x") && !bndl__path_is_plain("/x"));
	ck_assert(!bndl__path_is_plain("") && !bndl__path_is_plain("a/") &&
		  !bndl__path_is_plain("a\nb"));
	bndl__arena_free(&arena);
}

TEST(strings_split_slug_and_suggest)
{
	static const char *const keys[] = { "version", "description", NULL };
	bndl__arena arena = { 0 };
	bndl__list pieces = bndl__split(&arena, " a b ,, c,", ",");
	bndl__list known = bndl__list_of(&arena, keys);

	ck_assert_str_eq(bndl__join(&arena, &pieces, "|"), "a b|c");
	ck_assert_str_eq(bndl__slug(&arena, "@Scope/My  Tool!"), "scope-my-tool");
	ck_assert_pstr_eq(bndl__closest(&known, "Verison"), "version");
	ck_assert_pstr_eq(bndl__closest(&known, "colour"), NULL);
	bndl__arena_free(&arena);
}

TEST(a_map_keeps_every_key_as_it_grows)
{
	bndl__arena arena = { 0 };
	bndl__map map = { 0 };

	for (int i = 0; i < 1000; i++)
		ck_assert_ptr_null(bndl__map_claim(&arena, &map, text("%d", i), text("v%d", i)));
	ck_assert_pstr_eq(bndl__map_claim(&arena, &map, "7", "other"), "v7");
	for (int i = 0; i < 1000; i++)
		ck_assert_pstr_eq(bndl__map_get(&map, text("%d", i)), text("v%d", i));
	ck_assert_ptr_null(bndl__map_get(&map, "1000"));
	bndl__arena_free(&arena);
}

TEST(recycled_memory_outlives_the_arena_that_is_adopted)
{
	bndl__arena arena = { 0 };
	bndl__arena other = { 0 };
	bndl__buffer block = bndl__buffer_new(&other);
	bndl__list copies = { 0 };

	for (int i = 0; i < 100000; i++)
		bndl__put(&block, "spent");
	bndl__buffer_recycle(&block);
	bndl__list_add(&other, &copies, bndl__copy(&other, "0"));
	bndl__arena_adopt(&arena, &other);
	for (int i = 1; i < 100000; i++)
		bndl__list_add(&arena, &copies, bndl__format(&arena, "%d", i));

	size_t intact = 0;

	BNDL__EACH (const char, copy, &copies)
		intact += strtoul(copy, NULL, 10) == copy_index;
	ck_assert_uint_eq(intact, 100000);
	bndl__arena_free(&arena);
}

TEST(a_large_arena_is_rewound_to_its_checkpoint)
{
	enum { COUNT = 400000 };
	bndl__arena arena = { 0 };
	bndl__checkpoint checkpoint;
	bndl__list numbers = { 0 };
	size_t intact = 0;

	for (size_t i = 0; i < COUNT; i++)
		bndl__list_add_copy(&arena, &numbers, (size_t[]){ i, i }, 2 * sizeof(i));
	ck_assert(bndl__arena_checkpoint(&arena, &checkpoint));
	BNDL__EACH (size_t, pair, &numbers)
		pair[0] = pair[1] = COUNT;
	bndl__arena_rewind(&arena, &checkpoint);
	BNDL__EACH (const size_t, pair, &numbers)
		intact += pair[0] == pair_index && pair[1] == pair_index;
	ck_assert_uint_eq(intact, COUNT);
	bndl__arena_drop_checkpoint(&arena, &checkpoint);
	bndl__arena_free(&arena);
}

TEST(a_digest_is_parsed_only_from_lower_case_hex)
{
	for (int byte = 0; byte < 256; byte++) {
		char hex[BNDL__HEX_SIZE] = "";
		char again[BNDL__HEX_SIZE];
		bndl__digest digest;

		memset(hex, '0', sizeof(hex) - 1);
		hex[byte % 64] = (char)byte;
		if (byte && strchr("0123456789abcdef", byte)) {
			ck_assert(bndl__digest_parse(&digest, hex));
			ck_assert_str_eq(bndl__digest_hex(&digest, again), hex);
		} else {
			ck_assert(!bndl__digest_parse(&digest, hex));
		}
	}
}

TEST(a_json_string_is_plain_up_to_its_first_byte_that_needs_an_escape)
{
	char line[45];
	size_t wrong = 0;

	for (int byte = 0; byte < 256; byte++) {
		bool is_plain = byte >= ' ' && byte != '"' && byte != '\\';

		for (size_t at = 0; at < sizeof(line); at++) {
			memset(line, 'a', sizeof(line));
			line[at] = (char)byte;
			wrong += bndl__json_plain_length(line, sizeof(line)) !=
				 (is_plain ? sizeof(line) : at);
		}
	}
	ck_assert_uint_eq(wrong, 0);
}

static void put_lines(bndl__buffer *out, const char *body, size_t length, const void *count)
{
	(void)body, (void)length;
	for (size_t i = 0; i < *(const size_t *)count; i++)
		bndl__put(out, "a line of thirty-two bytes, too\n");
}

TEST(generated_text_is_written_in_pieces_up_to_the_limit_of_state)
{
	bndl_report report = { 0 };
	size_t count = 10000;
	const bndl__recipe *recipe = bndl__generated_recipe(&report.arena, put_lines, &count);
	bndl__version version;
	int fd;

	ck_assert_int_eq(bndl__create_file(BNDL__NO_DIR, "state", 0600, &fd), 0);
	ck_assert(bndl__produce(&report, recipe, fd, "state", &version));

	const char *written = read_file("state");
	const bndl__version expected = bndl__version_of(written, strlen(written));

	ck_assert_uint_eq(version.size, 32 * count);
	ck_assert(bndl__version_equal(&version, &expected));
	count = BNDL__MAX_JSON_SIZE / 32 + 1;
	ck_assert(!bndl__produce(&report, recipe, fd, "state", NULL));
	ck_assert_str_eq(((bndl_diagnostic *)report.diagnostics.items[0])->code, "file-too-large");
	bndl__close(fd);
	bndl__arena_free(&report.arena);
}

TEST(utf8_rejects_overlong_forms_and_surrogates)
{
	ck_assert_uint_eq(bndl__utf8_valid_length("0123456789\xc3\xa9\xf0\x9f\x98\x80", 16), 16);
	ck_assert_uint_eq(bndl__utf8_valid_length("a\xc0\x80", 3), 1);
	ck_assert_uint_eq(bndl__utf8_valid_length("a\xed\xa0\x80", 4), 1);
	ck_assert_uint_eq(bndl__utf8_valid_length("a\xe2\x82", 3), 1);
	ck_assert_uint_eq(bndl__utf16_length("\xc3\xa9\xf0\x9f\x98\x80"), 3);
	ck_assert_uint_eq(bndl__utf16_prefix("\xc3\xa9\xf0\x9f\x98\x80", 2), 2);
}

TEST(text_hashes_alike_with_crlf_wherever_a_read_ends)
{
	static const char crlf[] = "a\r\n\r\r\nb\r";
	static const char lf[] = "a\n\r\nb\r";
	bndl__digest wanted = bndl__digest_of(BNDL__HASH_EXACT, lf, strlen(lf));

	for (size_t cut = 0; cut <= strlen(crlf); cut++) {
		bndl__hasher hasher;

		bndl__hasher_start(&hasher, BNDL__HASH_CONTENT);
		bndl__hasher_add(&hasher, crlf, cut);
		bndl__hasher_add(&hasher, crlf + cut, strlen(crlf) - cut);

		bndl__digest got = bndl__hasher_finish(&hasher);

		ck_assert(bndl__digest_equal(&got, &wanted));
	}
}

TEST(binary_content_hashes_exactly)
{
	static const char png[] = "\x89PNG\r\n\x1a\n\0\0";
	bndl__digest content = bndl__digest_of(BNDL__HASH_CONTENT, png, sizeof(png));
	bndl__digest exact = bndl__digest_of(BNDL__HASH_EXACT, png, sizeof(png));

	ck_assert(bndl__digest_equal(&content, &exact));
}
