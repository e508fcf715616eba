/* The rules of each format, through the call that needs no files. */
#include "base/limits.h"
#include "support/sources.h"

#include <stdlib.h>
#include <string.h>

static const char base_manifest[] =
	"{\"id\": \"tidy\", \"type\": \"extension\", \"name\": \"Tidy\", \"version\": \"1.0.0\","
	" \"description\": \"d\", \"manifestVersion\": \"1\", \"keywords\": [\"k\"],"
	" \"platforms\": {\"claude\": \"full\"}, \"deployment\": {\"pathTemplate\": \"x\"}";

typedef struct row {
	const char *input; /* with ' for " */
	const char *found; /* "code field" for each diagnostic */
} row;

static const char *findings_in(const char *path, const char *content, size_t length)
{
	const char *found = "";
	bndl_report *report;

	bndl_validate_text(&report, path, content, length, 0);
	ck_assert_ptr_nonnull(report);
	for (size_t i = 0; i < bndl_report_count(report); i++) {
		const bndl_diagnostic *each = bndl_report_diagnostic(report, i);
		const char *field = bndl_diagnostic_field(each);

		found = text("%s%s%s%s%s", found, i ? ", " : "", bndl_diagnostic_code(each),
			     field ? " " : "", field ? field : "");
	}
	bndl_report_free(report);
	return found;
}

static void expect(const char *path, const char *content, const char *wanted)
{
	const char *found = findings_in(path, content, strlen(content));

	ck_assert_msg(strcmp(found, wanted) == 0, "%s\ngave \"%s\", not \"%s\"", content, found,
		      wanted);
}

/* A repeated key keeps its last value, so members both add to the base and replace in it. */
static void expect_manifest(const char *members, const char *wanted)
{
	expect("manifest.json", text("%s, %s}", base_manifest, requoted(members)), wanted);
}

static const char *repeated(const char *piece, size_t count)
{
	size_t length = strlen(piece);
	char *whole = keep(calloc(length * count + 1, 1));

	for (size_t i = 0; i < length * count; i++)
		whole[i] = piece[i % length];
	return whole;
}

#define GATE "'id': 'a/b', 'version': '1.0.0', 'module': 'g.mjs', 'description': 'd'"
#define PROVIDER "'type': 'provider', 'providerConfig': {'extends': 'gemini'"

TEST(manifests_follow_their_rules)
{
	static const row rows[] = {
		{ "'$schema': 'x', 'platforms': {'gemini': 'none'}, 'id': '9--a'", "" },
		{ "'id': 'Tidy', 'version': '1.2'", "field-value id, field-value version" },
		{ "'id': '../x'", "field-value id" },
		{ "'type': 'theme'", "field-value type" },
		{ "'manifestVersion': 1", "field-type manifestVersion" },
		{ "'author': null", "field-type author" },
		{ "'descripton': 'x'", "field-unknown descripton" },
		{ "'platforms': {}", "field-value platforms" },
		{ "'platforms': {'clade': 'full'}", "field-unknown platforms.clade" },
		{ "'platforms': {'claude': 'yes'}", "field-value platforms.claude" },
		{ "'keywords': []", "field-value keywords" },
		{ "'keywords': ['', 3]", "field-type keywords.1" },
		{ "'deployment': {'other': 1}", "field-missing deployment.pathTemplate" },
		{ "'repository': 'example.com/x'", "field-value repository" },
		{ "'safety-critical': 'true'", "field-type safety-critical" },
		{ "'deprecation': {'date': '2027-01-01T00:00:00Z', 'reason': 'r', 'x': 1}", "" },
		{ "'deprecation': {'date': '2027-01-01', 'reason': 'r'}",
		  "field-value deprecation.date" },
		{ "'deprecation': {'date': '2027-02-30T00:00:00Z', 'reason': 'r'}",
		  "field-value deprecation.date" },
		{ "'memory': {'creates': [{'path': 'p'}]}",
		  "field-missing memory.creates.0.description" },
		{ "'cli_commands': {'namespace': 'n', 'description': 'd', 'subcommands':"
		  " {'Go': {'file': '../go.mjs', 'description': 'd'}}}",
		  "field-value cli_commands.subcommands.Go, "
		  "field-value cli_commands.subcommands.Go.file" },
		{ "'gateProviders': [{" GATE ", 'reviewFile': 'r.json'}]", "" },
		{ "'gateProviders': [{" GATE "}, {" GATE ", 'reviewFile': 'r.json'}]",
		  "field-value gateProviders.0, field-value gateProviders.1.id, "
		  "field-value gateProviders.1.module" },
		{ "'upstream': [{'repo': 'https://example.com/a@b', 'skills': ['a'],"
		  " 'renames': {'a': 'b'}}]",
		  "" },
		{ "'upstream': [{'repo': 'https://me:pw@example.com/', 'renames': {'a': 'b'}}]",
		  "field-value upstream.0.repo, field-value upstream.0.renames.a" },
		{ "'extensionConfig': {'entry': {'rules': 'src/rules/'}, 'skills': ['a']}", "" },
		{ "'extensionConfig': {'entry': {'rules': '../up'}}",
		  "field-value extensionConfig.entry.rules" },
		{ "'addonConfig': {}", "field-value addonConfig" },
		{ "'type': 'addon'", "field-missing addonConfig" },
		{ "'type': 'addon', 'addonConfig': {'core': true}", "" },
		{ "'type': 'framework', 'frameworkConfig': {'contextContributions': {'priority': -1}}",
		  "field-value frameworkConfig.contextContributions.priority" },
		{ "'type': 'plugin', 'pluginConfig': {'payloadType': 'plugin', 'payloadPath': '/p'}",
		  "field-value pluginConfig.payloadType, field-value pluginConfig.payloadPath" },
		{ PROVIDER ", 'capabilities': {'emulation': {'cron': null, 'mcp': 'hooks'}}}", "" },
		{ PROVIDER ", 'capabilities': {'nativeFeatures': {'warp_drive': true}}}",
		  "field-unknown providerConfig.capabilities.nativeFeatures.warp_drive" },
		{ PROVIDER ", 'capabilities': {'emulation': {'cron': 'magic'}}}",
		  "field-value providerConfig.capabilities.emulation.cron" },
	};

	for (size_t i = 0; i < COUNT(rows); i++)
		expect_manifest(rows[i].input, rows[i].found);
	expect("manifest.json", "[]", "field-type");
	expect("manifest.json", "", "json-syntax");
}

TEST(string_limits_count_as_javascript_does)
{
	expect_manifest(text("'name': '%s'", repeated("\xf0\x9f\x98\x80", 64)), "");
	expect_manifest(text("'name': 'a%s'", repeated("\xf0\x9f\x98\x80", 64)),
			"field-value name");
	expect_manifest(text("'id': '%s'", repeated("a", 64)), "");
	expect_manifest(text("'id': '%s'", repeated("a", 65)), "field-value id");
}

TEST(policies_follow_their_rules)
{
	static const row rows[] = {
		{ "'matcher': 'Write', 'timeout': 0.5, 'optIn': true, 'only': 'copy'", "" },
		{ "'event': 'PreTooluse'", "field-value hooks.0.event" },
		{ "'id': 'a/b'", "field-value hooks.0.id" },
		{ "'run': 'node x.js'", "field-type hooks.0.run" },
		{ "'run': []", "field-value hooks.0.run" },
		{ "'run': ['', '']", "field-value hooks.0.run.0" },
		{ "'run': ['sh', './../up.sh']", "field-value hooks.0.run.1" },
		{ "'run': ['node', 'hooks/x.js']", "hook-path hooks.0.run.1" },
		{ "'timeout': 0", "field-value hooks.0.timeout" },
		{ "'only': 'both'", "field-value hooks.0.only" },
		{ "'only': 'plugin', 'optIn': true", "field-value hooks.0.only" },
		{ "'optin': true", "field-unknown hooks.0.optin" },
		{ "'timeout': 1}, {'id': 'a', 'event': 'Stop', 'run': ['x']",
		  "field-value hooks.1.id" },
	};

	for (size_t i = 0; i < COUNT(rows); i++)
		expect("hooks/policy.json",
		       requoted(text("{'hooks': [{'id': 'a', 'event': 'Stop', 'run': ['x'], %s}]}",
				     rows[i].input)),
		       rows[i].found);
	expect("policy.json", requoted("{'hooks': [], 'files': ['lib/', '/etc', '.']}"),
	       "field-value files.1, field-value files.2");
	expect("policy.json", requoted("{'hooks': {'Stop': []}}"), "field-type hooks");
}

TEST(servers_follow_their_rules)
{
	static const row rows[] = {
		{ "{}", "" },
		{ "{'$schema': 'x', 'a': {'command': 'c', 'other': 1}}", "" },
		{ "{'mcpServers': {'a': {'type': 'ws', 'url': '${URL}'}}}", "" },
		{ "{'mcpServers': []}", "field-type mcpServers" },
		{ "{'mcpServers': {'a': {}, 'b': 1}}",
		  "field-missing mcpServers.a.command, field-type mcpServers.b" },
		{ "{'a': {'url': 'https://example.com'}}", "field-missing a.type" },
		{ "{'a': {'type': 'htp', 'url': 'https://example.com'}}", "field-value a.type" },
		{ "{'a': {'type': 'sse', 'url': '/x'}}", "field-value a.url" },
		{ "{'a': {'command': 'c', 'args': 'x', 'env': {'N': 1}}}",
		  "field-type a.args, field-type a.env.N" },
		{ "{'a\\n': {'command': 'c'}}", "field-value a\n" },
	};

	for (size_t i = 0; i < COUNT(rows); i++)
		expect(".mcp.json", requoted(rows[i].input), rows[i].found);
}

#define FLAG "\xf0\x9f\x8f\xb4"
#define TAG(last) "\xf3\xa0\x81" last
#define SCOTLAND TAG("\xa7") TAG("\xa2") TAG("\xb3") TAG("\xa3") TAG("\xb4")
#define CANCEL TAG("\xbf")

TEST(markdown_is_checked_for_frontmatter_and_hidden_text)
{
	const char override[] = { '\xe2', '\x80', '\xae', '\0' };
	static const row rows[] = {
		{ "", "" },
		{ "\xef\xbb\xbf---\r\nname: a\r\n---\r\nBody", "" },
		{ "---\ndescription: Set up the harness: hooks\n---\n", "frontmatter-repaired" },
		{ "---\n- a\n---\n", "frontmatter-broken" },
		{ "\n---\nname: a\n---\n", "frontmatter-displaced" },
		{ "\n---\nA rule above prose.\n", "" },
		{ "---\rname: a\r---\r", "frontmatter-broken" },
		{ "caf\xe9", "not-utf8" },
		{ "\xf0\x9f\x91\xa9\xe2\x80\x8d\xf0\x9f\x92\xbb \xe2\x80\x94 \xe2\x80\x8f", "" },
		{ FLAG SCOTLAND CANCEL " and " FLAG, "" },
		{ SCOTLAND CANCEL, "hidden-text" },
		{ FLAG SCOTLAND, "hidden-text" },
		{ FLAG SCOTLAND SCOTLAND CANCEL, "hidden-text" },
		{ FLAG SCOTLAND CANCEL TAG("\xa1"), "hidden-text" },
		{ FLAG TAG("\x81") SCOTLAND CANCEL, "hidden-text" },
	};

	for (size_t i = 0; i < COUNT(rows); i++)
		expect("a.MD", rows[i].input, rows[i].found);
	expect("a.md", text("%s%s" CANCEL, override, override), "hidden-text, hidden-text");
	ck_assert_str_eq(findings_in("a.md", "h\0i\0", 4), "not-utf8");
}

TEST_EACH(sizes_are_taken_at_the_limit_and_refused_past_it, 2)
{
	size_t past = (size_t)_i;
	size_t padding = BNDL__MAX_MANIFEST_SIZE - sizeof(base_manifest) + past;
	const char *value = repeated("x", BNDL__MAX_FRONTMATTER_SIZE - strlen("a: \n") + past);

	expect("manifest.json", text("%s%s}", base_manifest, repeated(" ", padding)),
	       past ? "file-too-large" : "");
	expect("a.md", text("---\na: %s\n---\n", value), past ? "frontmatter-broken" : "");
	expect("a.md", repeated("x", BNDL__MAX_MARKDOWN_SIZE + past), past ? "file-too-large" : "");
}

TEST(a_finding_has_a_place_and_a_hint)
{
	const char *manifest = text("%s,\n  \"overides\": []}", base_manifest);
	bndl_report *report;

	ck_assert_int_eq(
		bndl_validate_text(&report, "a/manifest.json", manifest, strlen(manifest), 0),
		BNDL_INVALID);

	const bndl_diagnostic *error = bndl_report_diagnostic(report, 0);

	ck_assert_str_eq(bndl_diagnostic_file(error), "a/manifest.json");
	ck_assert_uint_eq(bndl_diagnostic_line(error), 2);
	assert_contains(bndl_diagnostic_hint(error), "overrides");
	bndl_report_free(report);
}

TEST(the_call_checks_its_arguments_and_can_be_strict)
{
	static const char repaired[] = "---\na: b: c\n---\n";
	static const struct {
		const char *path;
		const char *content;
		size_t length;
		uint64_t flags;
		bndl_status status;
	} calls[] = {
		{ "a.md", repaired, sizeof(repaired) - 1, 0, BNDL_OK },
		{ "a.md", repaired, sizeof(repaired) - 1, BNDL_VALIDATE_STRICT, BNDL_INVALID },
		{ "a.md", "a\xff", 1, 0, BNDL_OK },
		{ "a.md", NULL, 0, 0, BNDL_OK },
		{ "a.md", NULL, 1, 0, BNDL_MISUSE },
		{ NULL, "", 0, 0, BNDL_MISUSE },
		{ "a.md", "", 0, 1U << 9, BNDL_MISUSE },
		{ "a.txt", "", 0, 0, BNDL_INVALID },
	};

	for (size_t i = 0; i < COUNT(calls); i++) {
		bndl_report *report;

		ck_assert_int_eq(bndl_validate_text(&report, calls[i].path, calls[i].content,
						    calls[i].length, calls[i].flags),
				 calls[i].status);
		bndl_report_free(report);
	}
	ck_assert_int_eq(bndl_validate_text(NULL, "a.md", "", 0, 0), BNDL_MISUSE);
}
