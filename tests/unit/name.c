#include "base/name.h"

#include "support/harness.h"

#include <stdlib.h>
#include <string.h>

static void expect(const char *one, const char *other, bool same)
{
	bndl__arena arena = { 0 };

	ck_assert_msg(bndl__same_name(one, other) == same, "%s and %s", one, other);
	ck_assert_msg((strcmp(bndl__name_key(&arena, one), bndl__name_key(&arena, other)) == 0) ==
			      same,
		      "the keys of %s and %s", one, other);
	bndl__arena_free(&arena);
}

/* Each row has spellings of one character, and no two rows are the same. */
static const char *const rows[][3] = {
	{ "k", "K", "\xe2\x84\xaa" },
	{ "\xc3\xa5", "A\xcc\x8a", "\xe2\x84\xab" },
	{ "\xc3\xa9", "\xc3\x89", "e\xcc\x81" },
	{ "e", "E", "e\xe2\x80\x8d" },
	{ "\xc3\x9f", "SS", "\xe1\xba\x9e" },
	{ "\xcf\x83", "\xcf\x82", "\xce\xa3" },
	{ "\xed\x95\x9c", "\xe1\x84\x92\xe1\x85\xa1\xe1\x86\xab", "\xed\x95\x98\xe1\x86\xab" },
	{ "\xe1\xbe\xb4", "\xce\xb1\xcc\x81\xcd\x85", "\xce\xb1\xcd\x85\xcc\x81" },
	{ "\xef\xbd\x8b", "\xef\xbc\xab", "\xef\xbd\x8b" }, /* a wide k, which is no k */
	{ "/", "/", "/" },
};

TEST(paths_are_the_same_exactly_if_their_characters_are)
{
	uint64_t seed = 1;

	for (int round = 0; round < 2000; round++) {
		const char *one = "";
		const char *other = "";
		bool same = true;

		for (int i = 0; i < 4; i++) {
			uint32_t row = random_below(&seed, COUNT(rows));
			uint32_t other_row =
				random_below(&seed, 6) ? row : random_below(&seed, COUNT(rows));

			one = text("%s%s", one, rows[row][random_below(&seed, 3)]);
			other = text("%s%s", other, rows[other_row][random_below(&seed, 3)]);
			same = same && row == other_row;
		}
		expect(one, other, same);
	}
}

TEST(what_is_no_file_name_is_folded_only_in_ascii)
{
	char *long_name = keep(calloc(1, 5001));

	memset(long_name, 'a', 5000);
	expect("A\xff/\xc3\x89", "a\xff/\xc3\xa9", true);
	expect("\xc3\x89\xff", "\xc3\xa9\xff", false);
	expect(text("%sB\xc3\xa9", long_name), text("%sb\xc3\xa9", long_name), true);
	expect(text("%sb\xc3\xa9", long_name), text("%sc\xc3\xa9", long_name), false);
	expect("\xc3\xa9/", "\xc3\xa9", false);
	ck_assert(bndl__same_name(NULL, NULL) && !bndl__same_name("\xc3\xa9", NULL));
}
