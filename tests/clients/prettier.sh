# shellcheck shell=sh
# Runs the real Prettier over all that is generated from sources that it leaves alone. Nothing may
# count as edited then, and only JSON that is compared by meaning may have changed. Started by
# tests/clients/run.

# shellcheck source=tests/clients/common.inc
. "$SRCDIR/tests/clients/common.inc"

cp -R "$SRCDIR"/examples/bundles/* .aiwg/extensions
add agents/quoted.md '---\ndescription: Says "hi", and it'"'"'s\ntools: Read, mcp__s__t\n---\n\nText.\n'
add agents/bare.md 'Only "text", with a \\\\ in it.\n'
add agents/mute.md '---\ndescription: Has no text\ntools: []\n---\n'
add agents/own.agent.md '---\ntools: ["read"]\n---\n\nText.\n'
add commands/bare.md 'Do $''0 and $''ARGUMENTS.\n'
add commands/hinted.md '---\ndescription: D\nargument-hint: [x]\n---\n\nDo it.\n'
add instructions/all.instructions.md '---\napplyTo: "**"\n---\n\nAlways.\n'
add rules/empty.md ''
add rules/list.md '# Title\n\nAsk @alice.\n\n- a\n- b\n'
add rules/__init__.md '---\npaths: ["src/**/*.c", "a_b_/*.h"]\n---\n\nScoped.\n'
add rules/silent.md '---\nglobs: "*.c"\n---\n'
add rules/asked.md '---\ndescription: When *x* is_a_ b\nalwaysApply: false\n---\n\nAsk.\n'
add rules/critical.md '---\ntrigger: manual\nsafety-critical: true\n---\n\nMind.\n'
add rules/long.md "$(printf '%040000d' 0)\n"
add rules/zoo.md '> Quoted last.\n'
add skills/bare/SKILL.md '# Bare\n\nText.\n'
add skills/manual/SKILL.md '---\ndescription: T\ndisable-model-invocation: true\n---\n\nText.\n'
add .mcp.json '{"mcpServers": {"s": {"command": "x", "args": ["a", "b"], "oauth": {"scopes": ["c"]}}}}'
add hooks/hooks.json '{"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "x", "args": ["a"]}]}]}}'
cat >.aiwg/quickref.json <<'END'
{"version": "1", "precedence": "1. my_app comes *first* | _not_ [last] <b> ~x~ &amp; \\ $5 @me #1",
 "project": {"id": "app", "name": "my_app #", "description": "- a_ _b `c` + d"},
 "entries": [{"title": "C++ & C#", "summary": "=== it's", "discover": ["a  b"], "show": []}]}
END
printf '# Ours\n\n- a list\n' | tee AGENTS.md >GEMINI.md

prettier --log-level=warn --write .
providers=claude,codex,copilot,cursor,opencode,gemini,factory,windsurf,warp,generic
ask bundlectl use --provider $providers
ask bundlectl plugin build kit --out built
git add -A
prettier --log-level=warn --write .
git diff --exit-code -- . ':!*.json'
git diff --exit-code -- built ':!*/bundlelife.json'
echo "prettier: $(git ls-files '*.md' '*.yaml' | wc -l) files of Markdown and YAML stay as they are"
git add -A
ask bundlectl use --check
ask bundlectl plugin build kit --out built --check
ask bundlectl use
git diff --exit-code
ask bundlectl remove kit code-review guard-rails bundle-operator
printf '# Ours\n\n- a list\n' | cmp - AGENTS.md
for path in .mcp.json opencode.json .claude; do
	[ ! -e $path ] || fail "remove left $path behind"
done
