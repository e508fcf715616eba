# shellcheck shell=sh
# Deploys a bundle with --user, and asks each client for it from a folder that has nothing to do
# with it: first in the usual places, then with every variable that moves one. The clients rewrite
# their files meanwhile, and must keep what is theirs when the bundle is removed.
# shellcheck disable=SC2016 # the variables are the bundle's

# shellcheck source=tests/clients/common.inc
. "$SRCDIR/tests/clients/common.inc"

cp "$SRCDIR/tests/clients/server.mjs" $kit
add .mcp.json '{"mcpServers": {"kit-server": {"command": "node",
	"args": ["${CLAUDE_PLUGIN_ROOT}/bin/server.mjs", "${CLAUDE_PLUGIN_DATA}/log"], "env": {"TOKEN": "kit"}}}}'
add bin/mark 'echo hook >>"$CLAUDE_PLUGIN_DATA/log"\n'
mv $kit/server.mjs $kit/bin
add hooks/hooks.json '{"hooks": {"SessionStart": [{"hooks": [
	{"type": "command", "command": "sh ${CLAUDE_PLUGIN_ROOT}/bin/mark"}]}]}}'
add skills/kit-skill/SKILL.md '---\nname: kit-skill\ndescription: A skill\n---\nText.\n'
add skills/kit-manual/SKILL.md '---\nname: kit-manual\ndescription: A skill
disable-model-invocation: true\n---\nText.\n'
add agents/kit-agent.md '---\nname: kit-agent\ndescription: An agent\n---\nText.\n'
add commands/kit-command.md '---\ndescription: A command\n---\nText.\n'
add rules/kit-rule.md 'Keep the kit tidy.\n'
mv $kit ../kit
rm -r .aiwg

scratch=$(cd .. && pwd)
export GEMINI_CLI_TRUST_WORKSPACE=true

# logged LINE: the bundle's program has run from its tree, and the log starts afresh.
logged() {
	grep -qx "$1" "$HOME/.agents/data/kit/log" || fail "$asked did not log $1: $(cat ../said)"
	rm "$HOME/.agents/data/kit/log"
	echo "$asked: ran from the tree"
}

# What Claude Code has loaded is in a message that comes before it needs a model.
claude_start() {
	timeout 60 claude -p hello --output-format stream-json --verbose | grep '"subtype":"init"'
}

ask_for_the_bundle() {
	ask claude --init-only
	logged hook
	ask claude mcp list
	logged "stdio kit"

	ask codex debug prompt-input
	lists %s "- kit-skill: " "kit-agent: {" "Keep the kit tidy" "My own words"
	ask codex_server
	lists '"name":"%s"' kit-skill kit-manual kit-command
	logged "stdio kit"

	ask copilot skill list
	lists ' %s - ' kit-skill kit-command
	ask copilot instruction list --json
	lists %s kit-rule.instructions.md
	ask copilot mcp list --json
	lists '"%s"' kit-server

	ask opencode debug skill
	lists '"name": "%s"' kit-skill
	ask opencode debug config
	lists '"%s"' kit-agent kit-command 'skill*' kit-manual
	lists %s 'opencode/rules/*.md'
	ask opencode mcp list
	logged "stdio kit"

	ask gemini skills list
	lists %s "kit-skill [Enabled]"
	lacks "loading error"
	ask gemini mcp list
	logged "stdio kit"

	ask droid mcp list
	logged "stdio kit"
}

# What the clients' files say, a word on each line.
words_of() {
	cat "$@" | tr -s ' ,{}' '[\n*]'
}

# try NAME CLAUDES_FOLDER CLAUDES_STATE CODEXS_FOLDER GEMINIS_FOLDER
try() {
	echo "== $1"
	mkdir -p "$2" "$4" "$5"
	printf '{"mine": "kept", "projects": {"%s": {"hasTrustDialogAccepted": true}}}\n' "$PWD" >"$3"
	echo '{"theme": "dark"}' >"$2/settings.json"
	echo 'model_reasoning_effort = "low"' >"$4/config.toml"
	echo 'My own words.' >"$4/AGENTS.md"
	echo '{"ui": {"theme": "mine"}}' >"$5/settings.json"
	chmod 600 "$3" "$4/config.toml"
	ask bundlectl --user add ../kit --provider claude,codex,copilot,opencode,gemini,factory

	ask claude mcp add --scope user theirs -- true
	ask codex mcp add gone -- true
	ask codex features enable shell_snapshot
	ask codex mcp remove gone
	ask gemini mcp add --scope user theirs true
	ask_for_the_bundle
	ask claude_start
	lists '"%s"' kit-skill kit-agent kit-command

	ask bundlectl --user use --check
	words_of "$3" "$2/settings.json" "$4/config.toml" "$5/settings.json" >../before
	ask bundlectl --user remove kit
	words_of "$3" "$2/settings.json" "$4/config.toml" "$5/settings.json" >../said
	lists %s '"kept"' '"dark"' '"mine"' '"low"' '"theirs":' shell_snapshot '"firstStartTime":'
	lacks 'kit|bundlelife'
	if diff ../before ../said | grep '^>'; then
		fail "remove did more than take words away"
	fi
	[ "$(cat "$4/AGENTS.md")" = 'My own words.' ] || fail "AGENTS.md is not as it was"
	[ "$(find "$3" "$4/config.toml" -perm 600 | wc -l)" -eq 2 ] || fail "a mode has changed"
	[ "$(ls -A)" = .git ] || fail "the unrelated folder has $(ls -A)"
}

try "the usual places" ~/.claude ~/.claude.json ~/.codex ~/.gemini

mkdir "$scratch/second"
export HOME="$scratch/second" CLAUDE_CONFIG_DIR="$scratch/moved/claude" \
	CODEX_HOME="$scratch/moved/codex" COPILOT_HOME="$scratch/second/my copilot" \
	XDG_CONFIG_HOME="$scratch/moved/xdg" GEMINI_CLI_HOME="$scratch/moved/gemini" \
	FACTORY_HOME_OVERRIDE="$scratch/moved/factory"
try "moved places" "$CLAUDE_CONFIG_DIR" "$CLAUDE_CONFIG_DIR/.claude.json" "$CODEX_HOME" \
	"$GEMINI_CLI_HOME/.gemini"
