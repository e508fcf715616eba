/* Making files for a test, and looking at what it left. */
#include "support/harness.h"

#include <dirent.h>
#include <sodium.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

void write_bytes(const char *path, const void *content, size_t length)
{
	for (const char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/'))
		(void)mkdir(text("%.*s", (int)(slash - path), path), 0777);

	FILE *file = fopen(path, "wb");

	if (!file && strpbrk(path, "<>:\"\\|?*") && run(": >~/'*' && rm ~/'*'").code != 0)
		skip_test("the file system has only the names of Windows");
	ck_assert_msg(file, "cannot create %s", path);
	ck_assert(fwrite(content, 1, length, file) == length && fclose(file) == 0);
}

void write_file(const char *path, const char *content)
{
	write_bytes(path, content, strlen(content));
}

const char *read_file_if_any(const char *path)
{
	struct stat status;

	if (stat(path, &status) != 0 || !S_ISREG(status.st_mode))
		return NULL;

	size_t size = (size_t)status.st_size;
	char *content = keep(calloc(1, size + 1));
	FILE *file = fopen(path, "rb");

	ck_assert(file && fread(content, 1, size, file) == size && fclose(file) == 0);
	return content;
}

const char *read_file(const char *path)
{
	const char *content = read_file_if_any(path);

	ck_assert_msg(content, "there is no file %s", path);
	return content;
}

bool exists(const char *path)
{
	struct stat status;

	return lstat(path, &status) == 0;
}

static void describe_content(FILE *out, const char *path, const struct stat *status)
{
	unsigned char hash[crypto_hash_sha256_BYTES];
	char detail[1024] = "";

	if (S_ISREG(status->st_mode)) {
		crypto_hash_sha256(hash, (const unsigned char *)read_file(path),
				   (size_t)status->st_size);
		sodium_bin2hex(detail, sizeof(detail), hash, 8);
	} else if (S_ISLNK(status->st_mode)) {
		ck_assert(readlink(path, detail, sizeof(detail) - 1) > 0);
	}
	(void)fprintf(out, " %o %s\n", (unsigned)status->st_mode, detail);
}

static void describe_folder(FILE *out, const char *top, const char *below, const char *except)
{
	struct dirent **names;
	int count = scandir(text("%s/%s", top, below), &names, NULL, alphasort);

	ck_assert_msg(count >= 0, "cannot list %s/%s", top, below);
	keep(names);
	for (int i = 0; i < count; i++) {
		const char *name = ((struct dirent *)keep(names[i]))->d_name;
		const char *relative = text("%s%s", below, name);
		const char *path = text("%s/%s", top, relative);
		struct stat status;

		if (!strcmp(name, ".") || !strcmp(name, "..") ||
		    (except && !strcmp(relative, except)))
			continue;
		ck_assert(lstat(path, &status) == 0);
		(void)fputs(relative, out);
		describe_content(out, path, &status);
		if (S_ISDIR(status.st_mode))
			describe_folder(out, top, text("%s/", relative), except);
	}
}

const char *snapshot(const char *folder, const char *except)
{
	char *listing = NULL;
	size_t size;
	FILE *out = open_memstream(&listing, &size);

	ck_assert(out);
	describe_folder(out, folder, "", except);
	ck_assert(fclose(out) == 0);
	return keep(listing);
}

const char *json_at(const char *json, const char *path)
{
	json_t *root = json_loads(json, JSON_DECODE_ANY, NULL);
	const json_t *value = root;

	ck_assert_msg(root, "not JSON: %.2000s", json);
	while (*path) {
		size_t bracket = *path == '[';
		size_t length = strcspn(path + bracket, bracket ? "]" : ".");
		const char *key = text("%.*s", (int)length, path + bracket);

		value = json_is_array(value) ? json_array_get(value, strtoul(key, NULL, 10)) :
					       json_object_get(value, key);
		path += length + 2 * bracket;
		path += *path == '.';
	}

	const char *found = "(absent)";

	if (json_is_string(value))
		found = text("%s", json_string_value(value));
	else if (value)
		found = keep(json_dumps(value, JSON_COMPACT | JSON_ENCODE_ANY));
	json_decref(root);
	return found;
}

const char *config_at(const char *path)
{
	return json_at(read_file(".aiwg/aiwg.config"), path);
}

int json_count(const char *json, const char *path)
{
	json_t *array = json_loads(json_at(json, path), 0, NULL);
	size_t count = json_array_size(array);

	ck_assert_msg(json_is_array(array), "no array at %s in %.2000s", path, json);
	json_decref(array);
	return (int)count;
}

const char *requoted(const char *json)
{
	char *copy = keep(strdup(json));

	for (char *quote = copy; (quote = strchr(quote, '\''));)
		*quote = '"';
	return copy;
}

void add_to_bundle(const char *id, const char *path, const char *content)
{
	write_file(text(".aiwg/extensions/%s/%s", id, path), content);
}

void add_bundle(const char *id, const char *more)
{
	add_to_bundle(
		id, "manifest.json",
		text("{\n  \"id\": \"%s\", \"type\": \"extension\", \"name\": \"%s\",\n"
		     "  \"version\": \"1.0.0\", \"description\": \"A test bundle\",\n"
		     "  \"manifestVersion\": \"1\", \"platforms\": {\"claude\": \"full\"},\n"
		     "  \"keywords\": [\"test\"], \"deployment\": {\"pathTemplate\": \"x\"}%s%s\n}\n",
		     id, id, more ? ",\n  " : "", more ? more : ""));
}

void assert_holds_at(const char *file, int line, const char *haystack, const char *needle,
		     bool wanted)
{
	ck_assert_msg(haystack && (strstr(haystack, needle) != NULL) == wanted,
		      "%s:%d: \"%s\" is %s:\n%.4000s", file, line, needle, wanted ? "not in" : "in",
		      haystack ? haystack : "(no text)");
}
