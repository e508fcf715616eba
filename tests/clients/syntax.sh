# shellcheck shell=sh
# Deploys text and names that a client would take for its own syntax, and sees that they arrive as
# they are meant. Started by tests/clients/run.
# shellcheck disable=SC2016 # the dollars and backticks are the text under test

# shellcheck source=tests/clients/common.inc
. "$SRCDIR/tests/clients/common.inc"

port=8769
export TOKEN=hunter2 word=filled GEMINI_CLI_TRUST_WORKSPACE=true

server() {
	printf '{"command": "node", "args": ["%s", "%s"], "env": {"TOKEN": "%s"}}' \
		"$SRCDIR/tests/clients/server.mjs" "$PWD/../tokens" "$1"
}

got() {
	for token; do
		grep -qxF "stdio $token" ../tokens || fail "$asked: no server got $token: $(cat ../tokens)"
	done
}

# What opencode sends to the stand-in for a command.
prompt_of() {
	: >../requests
	opencode run --command "$@" >&2
	cat ../requests
}

add .mcp.json "{\"servers\": { // as an editor writes it
	\"My DB\": $(server '${env:TOKEN}'), \"dollar\": $(server 'pa$word'),
	\"braces\": $(server '{file:missing}'),}}"
add agents/build.md 'Builds in ${DIR}.\n'
add agents/generalist.md '---\ndescription: Says "it'"'"'s"\n---\nHelps.\n'
add commands/macros.md 'Prefer `vec!` touch stray `to`, for $0. !`echo ran-$((1 + 1))`\n'
add rules/tags.md 'Document each @param, and ask @alice.\n'
cat >opencode.json <<EOF
{
  "model": "scripted/reader",
  "provider": {"scripted": {"npm": "@ai-sdk/openai-compatible", "models": {"reader": {}},
    "options": {"baseURL": "http://127.0.0.1:$port/v1"}}}
}
EOF
ask bundlectl use --provider claude,codex,opencode,gemini,factory
lists %s 'gemini servers: the text $NAME is taken for a variable'

ip link set lo up
node "$SRCDIR/tests/clients/model.mjs" ../requests $port &
model=$!
trap 'kill $model' EXIT

mkdir -p "$HOME/.codex" "$HOME/.claude"
printf '{"enableAllProjectMcpServers": true}\n' >"$HOME/.claude/settings.json"
# Outside a conversation Codex starts only the user's servers, so ours are lent to the user.
cp .codex/config.toml "$HOME/.codex"

ask claude mcp list
got "$TOKEN" 'pa$word' '{file:missing}'
ask codex_server
got "$TOKEN" 'pa$word' '{file:missing}'
ask droid mcp list
got "$TOKEN" 'pa$word' '{file:missing}'

ask opencode mcp list
got "$TOKEN" 'pa$word'
ask opencode agent list
lists %s 'build (primary)' 'kit-build (subagent)'
ask prompt_of macros first
lists %s 'touch stray `to`, for first. ran-2'
[ ! -e stray ] || fail "opencode ran text"

ask gemini mcp list
got "$TOKEN" pafilled '{file:missing}'
ask gemini skills list
lacks 'loading error|Failed to import'
# Make sure that Gemini would have complained of the untranslated rule.
cp .claude/rules/tags.md GEMINI.md
ask gemini skills list
lists %s 'Failed to import param'
