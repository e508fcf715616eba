# shellcheck shell=sh
# Asks Factory's client what it loaded, and sees that it treats variables as we assume. Started by
# tests/clients/run.

# shellcheck source=tests/clients/common.inc
. "$SRCDIR/tests/clients/common.inc"

port=8768
export TOKEN=hunter2 SCRIPT="$SRCDIR/tests/clients/server.mjs"

request() {
	printf '{"jsonrpc": "2.0", "factoryApiVersion": "1.0.0", "type": "request", "id": "%s", ' "$1"
	printf '"method": "droid.%s", "params": {%s}}\n' "$1" "$2"
	until grep -q "\"id\":\"$1\"" ../said; do sleep 1; done
}

# A session lists its skills, commands and tools without a login.
session() {
	{
		request initialize_session '"machineId": "m", "cwd": "'"$PWD"'"'
		request "$1" ""
	} | droid exec --input-format stream-jsonrpc --output-format stream-jsonrpc
}

# What the client tells a scripted stand-in for a model.
prompt() {
	droid exec --auto low --model custom:scripted-0 Hello >&2
	cat ../requests
}

add .mcp.json '{"mcpServers": {
	"near": {"command": "node", "args": ["'"$SCRIPT"'", "'"$PWD"'/../tokens"],
		"env": {"TOKEN": "$'"{TOKEN}"'"}},
	"far": {"type": "http", "url": "http://127.0.0.1:'$port'/",
		"headers": {"Authorization": "Bearer $'"{TOKEN}"'"}},
	"in-args": {"command": "node", "args": ["$'"{SCRIPT}"'", "'"$PWD"'/../tokens"]}}}'
add agents/reader.md '---\ndescription: Says "it'"'"'s": so\ntools: Read, Skill, WebFetch, mcp__near__t\n---\nRead.\n'
add agents/mute.md '---\nname: Mute One\ndescription: Has no text\n---\n'
add commands/git/sync.md '#!/bin/sh is where scripts start.\n'
add commands/review.md '---\nargument-hint: [file]\n---\nReview.\n'
add rules/short.md 'Keep functions short.\n'
add skills/plain/SKILL.md 'Has no frontmatter.\n'
ask bundlectl use "$GSD_CORE" kit --provider factory

ip link set lo up
node "$SCRIPT" ../tokens $port &
server=$!
node "$SRCDIR/tests/clients/model.mjs" ../requests $((port + 10)) &
model=$!
trap 'kill $server $model' EXIT
mkdir -p "$HOME/.factory"
printf '{"customModels": [{"model": "scripted", "displayName": "scripted", "apiKey": "none",
	"provider": "generic-chat-completion-api", "baseUrl": "http://127.0.0.1:%s/v1"}]}\n' \
	$((port + 10)) >"$HOME/.factory/settings.json"

ask session list_skills
# shellcheck disable=SC2046 # a list of words
lists '"name":"%s"' $(ls "$GSD_CORE/skills") plain
ask session list_commands
# shellcheck disable=SC2046 # a list of words
lists '"name":"%s"' $(cd "$GSD_CORE/commands/gsd" && printf 'gsd-%s\n' *.md | sed 's/\.md$//') \
	git-sync kit-review
lacks '"isExecutable":true'
ask session list_tools
lists '"llmId":"%s"' Read Skill FetchUrl WebSearch Execute Grep Glob
ask prompt
lists %s 'Keep functions short'
# shellcheck disable=SC2046 # a list of words
lists %s $(cd "$GSD_CORE/agents" && printf '%s\n' *.md | sed 's/\.md$//; s/\./-/') mute-one 'Says \"it'"'"'s\": so'

ask droid mcp list
lacks in-args
for line in "stdio $TOKEN" "Bearer $TOKEN"; do
	grep -qx "$line" ../tokens || fail "$asked: no server got \"$line\""
done

# Given that server as it is, the client does not start it.
printf '{"mcpServers": {"in-args": {"command": "node", "args": ["$%s", "../tokens"]}}}\n' '{SCRIPT}' \
	>.factory/mcp.json
ask droid mcp list
lists %s in-args
[ ! -s ../tokens ] || fail "Factory now fills in a variable in args"
