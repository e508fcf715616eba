#include "support/projects.h"

/* The skill teaches a procedure, so its commands are run as they stand in it. */
TEST(the_procedure_that_the_skill_teaches_works)
{
	add_tidy("rule\n");

	const char *digest = json_at(ctl(0, "use --dry-run --json").out, "digest");
	const char *out = sh("sed -n '/^```sh/,/^```$/{/```/!p}' \"$SRCDIR\"/examples/bundles/"
			     "bundle-operator/skills/operate-bundles/SKILL.md | digest=%s sh -e",
			     digest);

	assert_contains(out, "\"applied\": true");
	assert_contains(out, "\"counts\"");
	assert_file(RULE, "rule\n");
}
