/* bundlectl(1) and --help describe the same program. */
#include "support/harness.h"

#include <string.h>

#define PAGE "\"$SRCDIR/man/bundlectl.1\""
#define OPTIONS_IN_HELP "sed -n 's/^  --\\([a-z-]*\\).*/\\1/p' | sort -u"
#define OPTIONS_IN_PAGE "grep -v '^.Bl' | grep -oE ' -[a-z][a-z-]+' | cut -c3- | sort -u"

static const char *commands(void)
{
	return sh("bundlectl --help | sed -n '/^Commands:/,/^$/ { s/^  //; s/  .*//p; }'");
}

TEST(the_page_has_a_subsection_for_each_command)
{
	assert_contains(commands(), "\nplugin build\n");
	ck_assert_str_eq(sh("sed -n '/^.Sh COMMANDS/,/^.Sh THE/ s/^.Ss //p' " PAGE), commands());
}

TEST(each_synopsis_has_exactly_the_options_of_its_command)
{
	char *rest = keep(strdup(commands()));

	for (const char *name; (name = strtok_r(rest, "\n", &rest));) {
		const char *help =
			sh("bundlectl %s --help | sed -n '/^Options:/,/^$/p' | " OPTIONS_IN_HELP,
			   name);
		const char *page =
			sh("sed -n '/^.Ss %s$/,/^.Pp/p' " PAGE " | " OPTIONS_IN_PAGE, name);

		ck_assert_str_eq(text("%s: %s", name, page), text("%s: %s", name, help));
	}
}

TEST(the_page_has_the_options_of_every_command)
{
	const char *help = sh("bundlectl --help | " OPTIONS_IN_HELP);

	assert_contains(help, "json\n");
	ck_assert_str_eq(sh("sed -n '/^.Sh OPTIONS/,/^.El/p' " PAGE " | " OPTIONS_IN_PAGE), help);
}

TEST(the_examples_run)
{
	/* All but the one that needs jq. */
	sh("sed -n '/^.Sh EXAMPLES/,/^.Sh SEE/ { s/^.Dl //; /jq/d; /^bundlectl/p; }' " PAGE
	   " >../examples && sh -e ../examples");
	assert_exists("dist/tidy/.claude-plugin/marketplace.json");
	assert_exists("../team-bundles/tidy/manifest.json");
}
