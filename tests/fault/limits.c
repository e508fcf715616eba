/* Every stated limit, at it and past it, through bundlectl under caps on memory and time. */
#include "support/harness.h"

#define KIT ".aiwg/extensions/kit"

/* A sanitizer reserves far more addresses than it uses, and macOS cannot cap them. */
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__) || defined(__APPLE__)
#define CAPS "ulimit -t 200"
#else
#define CAPS_MEMORY
#define CAPS "ulimit -t 30 && ulimit -v 1000000"
#endif

/* `pad FILE SIZE` appends spaces. */
#define PAD                                                                                        \
	"pad() { more=$(($2 - $(wc -c <$1))); [ $more -ge 0 ] && head -c $more /dev/zero | tr '\\0' ' ' >>$1; }"

static const struct limit {
	const char *make; /* for the shell, which has $n */
	unsigned most;
	const char *command;
	const char *named;
} limits[] = {
	{ "pad " KIT "/manifest.json $n", 64 << 10, "use", "64 KiB" },
	{ "pad " KIT "/rules/tidy.md $n", 8 << 20, "use", "8 MiB" },
	{ "cd " KIT "/rules && printf 'a: b' >x && pad x $((n - 1)) &&"
	  "{ echo ---; cat x; echo; echo ---; } >tidy.md && rm x",
	  64 << 10, "use", "64 KiB" },
	{ "cd .aiwg/extensions && for i in $(seq 2 $n); do mkdir -p k$i; done && seq 2 $n | awk '"
	  "BEGIN { RS = \"\\1\"; getline m <\"kit/manifest.json\"; RS = \"\\n\" }"
	  "{ t = m; gsub(/kit/, \"k\" $1, t); f = \"k\" $1 \"/manifest.json\"; print t >f; close(f) }'",
	  200, "use", "limit of 200" },
	{ "d=" KIT
	  "/$(yes rules | head -n $n | paste -s -d / -) && mkdir -p $d && echo x >$d/deep.md",
	  32, "use", "limit of 32" },
	{ "cd " KIT " && rm -rf rules .mcp.json skills && mkdir -p skills/0 rules && cd skills &&"
	  "echo Cut. >0/SKILL.md && seq -f 0/%g 999 | xargs touch &&"
	  "for i in $(seq 99); do ln -s 0 $i; done &&"
	  "for i in $(seq 100001 $n); do echo x >../rules/$i.md; done",
	  100000, "validate", "limit of 100000" },
	{ "echo '{\"name\": \"c\", \"plugins\": [\"./p.json\"]}' >air.json && seq $n | awk '"
	  "{ printf \"%s\\\"p%d\\\": {\\\"plugins\\\": [%s]}\", (NR > 1 ? \",\" : \"{\"), NR,"
	  " (NR > 1 ? \"\\\"p\" NR - 1 \"\\\"\" : \"\") } END { print \"}\" }' >p.json",
	  256, "catalog resolve", "limit of 256" },
	{ "pad .aiwg/receipts/kit.json $n", 64 << 20, "use --check", "64 MiB" },
	{ "pad .aiwg/aiwg.config $n", 64 << 20, "use --check", "64 MiB" },
	{ "pad .mcp.json $n", 64 << 20, "use --check", "64 MiB" },
	{ "f=.aiwg/.local/ledger && { grep -q ^folder $f || printf 'folder\\t' >>$f; } && pad $f $n",
	  64 << 20, "use --check", "64 MiB" },
	{ "echo '{\"name\": \"c\", \"skills\": [\"./s.json\"]}' >air.json && echo {} >s.json &&"
	  "pad s.json $n",
	  64 << 20, "catalog resolve", "64 MiB" },
};

static void deploy_kit(void)
{
	add_bundle("kit", NULL);
	add_to_bundle("kit", "rules/tidy.md", "Tidy up.\n");
	add_to_bundle("kit", ".mcp.json", requoted("{'mcpServers': {'shed': {'command': 'a'}}}"));
	ctl(0, "use");
}

static outcome capped(int code, const char *command)
{
	return sh_exits(code, CAPS " && bundlectl %s", command);
}

TEST_EACH(input_is_taken_at_a_limit_and_refused_past_it, COUNT(limits))
{
	const struct limit *limit = &limits[_i];

	deploy_kit();
	sh(PAD "; n=%u; %s", limit->most, limit->make);
	capped(0, limit->command);
	sh(PAD "; n=%u; %s", limit->most + 1, limit->make);
	assert_contains(capped(1, limit->command).err, limit->named);
}

TEST(a_file_is_not_grown_past_what_can_be_read)
{
	deploy_kit();
	sh(PAD "; pad .mcp.json %d", 64 << 20);
	add_to_bundle("kit", ".mcp.json", requoted("{'mcpServers': {'shed': {'command': 'ab'}}}"));
	assert_contains(capped(1, "use").err, "limit of 64 MiB");
	capped(0, "remove kit");
}

TEST(state_is_not_grown_past_what_can_be_read)
{
	deploy_kit();
	sh(PAD "; pad .aiwg/aiwg.config %d", 64 << 20);
	add_to_bundle("kit", "rules/sweep.md", "Sweep.\n");
	assert_contains(capped(1, "use").err, "limit of 64 MiB");
	assert_absent(".claude/rules/sweep.md");
}

TEST(a_support_file_larger_than_the_memory_is_streamed)
{
	add_bundle("kit", NULL);
	add_to_bundle("kit", "skills/saw/SKILL.md", "---\nname: saw\ndescription: d\n---\n");
	sh("dd if=/dev/null bs=1048576 seek=48 of=" KIT "/skills/saw/data");
#ifdef CAPS_MEMORY
	sh("ulimit -v 40000 && bundlectl use");
#endif
	ctl(0, "use");
	sh("cmp " KIT "/skills/saw/data .claude/skills/saw/data");
}
