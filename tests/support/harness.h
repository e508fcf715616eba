/* What every test uses. A test runs in a process of its own, in an empty project folder, with an
 * empty home folder and none of the user's environment. `..` is scratch space too.
 *
 * Strings returned here last until the test ends. The shell sees $BUNDLECTL, $SRCDIR (the source
 * tree), $BUILDDIR and $CASES (tests/cases), and has bundlectl on its PATH.
 */
#ifndef TESTS_HARNESS_H
#define TESTS_HARNESS_H

#include <bundlelife.h>
#include <check.h>
#include <jansson.h>
#include <stdbool.h>
#include <stdint.h>

#define PRINTF_LIKE(format_at, args_at) __attribute__((format(printf, format_at, args_at)))
#define COUNT(array) (sizeof(array) / sizeof((array)[0]))

/* Defines a test in the suite named after its file. CK_RUN_SUITE and CK_RUN_CASE pick from them. */
#define TEST(name) TEST_EACH(name, 1)
/* A test that runs once for each _i below count. */
#define TEST_EACH(name, count)                                                                     \
	static void name(int _i __attribute__((unused)));                                          \
	__attribute__((constructor)) static void register_##name(void)                             \
	{                                                                                          \
		static const TTest test = { #name, name, __FILE__, __LINE__ };                     \
		register_test(&test, (int)(count));                                                \
	}                                                                                          \
	static void name(int _i __attribute__((unused)))

void register_test(const TTest *test, int count);

typedef struct outcome {
	int code;
	const char *out;
	const char *err;
} outcome;

/* Frees heap memory when the test ends, and returns it. */
void *keep(void *memory);
const char *text(const char *format, ...) PRINTF_LIKE(1, 2);
/* A seeded generator: the next number below bound. */
uint32_t random_below(uint64_t *state, uint32_t bound);

/* Runs a shell command under `sh -e`. */
outcome run(const char *format, ...) PRINTF_LIKE(1, 2);
outcome expect_code_at(const char *file, int line, int code, const char *command);
/* Runs one that must exit with code. */
#define sh_exits(code, ...) expect_code_at(__FILE__, __LINE__, code, text(__VA_ARGS__))
/* Runs one that must succeed, and returns its stdout. */
#define sh(...) output_of(sh_exits(0, __VA_ARGS__))
static inline const char *output_of(outcome result)
{
	return result.out;
}

/* Runs bundlectl with these arguments, as the shell splits them; it must exit with code. */
#define ctl(code, ...) sh_exits(code, "bundlectl %s", text(__VA_ARGS__))

/* Writing makes the folders above the file. */
void write_file(const char *path, const char *content);
void write_bytes(const char *path, const void *content, size_t length);
/* The file must exist. */
const char *read_file(const char *path);
/* NULL if there is no such file. */
const char *read_file_if_any(const char *path);
bool exists(const char *path);
/* Every name below folder with its kind, mode and content's hash, but for what is below `except`,
 * which may be NULL. Equal trees give equal strings. */
const char *snapshot(const char *folder, const char *except);

/* The value at a dotted path in JSON text: a string as it is, anything else as compact JSON, and
 * "(absent)" if there is none. A key that holds a dot goes in brackets: "a.[b.c].0". */
const char *json_at(const char *json, const char *path);
/* The same in the project's aiwg.config. */
const char *config_at(const char *path);
/* How many items the array at such a path has. There must be one. */
int json_count(const char *json, const char *path);
/* JSON that was written with ' for ". */
const char *requoted(const char *json);

/* Writes a valid manifest for an extension in .aiwg/extensions/<id>. `more` is NULL, or further
 * members such as "\"overrides\": [\"x\"]". */
void add_bundle(const char *id, const char *more);
/* Writes a file into that bundle. */
void add_to_bundle(const char *id, const char *path, const char *content);
/* getenv(), as a context takes it. */
const char *read_environment(void *data, const char *name);
/* A context on the project folder with the test's environment, freed when the test ends. */
bndl_context *test_context(void);

#define assert_holds(haystack, needle, wanted)                                                     \
	assert_holds_at(__FILE__, __LINE__, haystack, needle, wanted)
#define assert_contains(haystack, needle) assert_holds(haystack, needle, true)
#define assert_lacks(haystack, needle) assert_holds(haystack, needle, false)
/* With NULL for content, there must be no such file. */
#define assert_file(path, content) ck_assert_pstr_eq(read_file_if_any(path), content)
#define assert_exists(path) ck_assert_msg(exists(path), "%s is missing", path)
#define assert_absent(path) ck_assert_msg(!exists(path), "%s exists", path)

void assert_holds_at(const char *file, int line, const char *haystack, const char *needle,
		     bool wanted);

/* Ends the test as skipped, and says why. */
_Noreturn void skip_test(const char *reason);
/* Each skips the test unless the scratch folder's file system has that. A shell command that makes
 * a link or a pipe, or sets or reads a mode, asks by itself. */
void needs_links(void);
void needs_modes(void);
void needs_case(void); /* names that differ only in case are two files */

/* For the harness itself. */
const char *sandbox_folder(void);
void require_features_of(const char *command);
void enter_sandbox(void);
void leave_sandbox(void);

#endif
