#include "support/exfat.h"

#include "support/harness.h"

enum { CANNOT_MOUNT = 77 };

void check_on_exfat(const char *mount_options, const char *script, const char *expected)
{
	write_file("../script",
		   text("respell() { mv \"$1\" moving && sleep 1.1 && mv moving \"$2\"; }\n"
			"deployed() { find .[cC]laude -type f ! -path '*quickref*' | sort; }\n"
			"quietly() { bundlectl \"$@\" >&2; }\n%s\n",
			script));

	outcome result = run("EXFAT_OPTIONS=%s without-case \"$(cat ../script)\"", mount_options);

	if (result.code == CANNOT_MOUNT)
		skip_test("exFAT cannot be mounted here");
	ck_assert_msg(result.code == 0, "exit %d\n%s%s", result.code, result.out, result.err);
	ck_assert_str_eq(result.out, expected);
}
