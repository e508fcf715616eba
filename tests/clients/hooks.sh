# shellcheck shell=sh
# Drives each client with the scripted stand-in, and sees that the guard-rails example blocks and
# that hooks fire once: with the provider alone, beside claude, among all ten, and in the user
# scope. Started by tests/clients/run.
# shellcheck disable=SC2317 # the clients are called by name

# shellcheck source=tests/clients/common.inc
. "$SRCDIR/tests/clients/common.inc"

port=8767
url=http://127.0.0.1:$port
scratch=$(cd .. && pwd)
all=claude,codex,copilot,cursor,opencode,gemini,factory,windsurf,warp,generic
status=0

# Each takes the prompt. The name of $model decides whether a client edits by patches.
claude_does() {
	ANTHROPIC_BASE_URL=$url ANTHROPIC_API_KEY=none CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1 \
		claude --print "$1" --allowedTools Write,Edit,Bash
}

codex_does() {
	cat >"$HOME/.codex/config.toml" <<-END
		model = "gpt-5.5"
		model_provider = "scripted"
		[model_providers.scripted]
		name = "scripted"
		base_url = "$url/v1"
		[projects."$project"]
		trust_level = "trusted"
	END
	codex exec --sandbox danger-full-access --dangerously-bypass-hook-trust "$1"
}

copilot_does() {
	printf '{"trustedFolders": ["%s"]}\n' "$project" >"$HOME/.copilot/config.json"
	COPILOT_OFFLINE=true COPILOT_MODEL=$model COPILOT_PROVIDER_BASE_URL=$url/v1 \
		copilot --allow-all --prompt "$1"
}

gemini_does() {
	GEMINI_CLI_TRUST_WORKSPACE=true GEMINI_API_KEY=none GOOGLE_GEMINI_BASE_URL=$url \
		gemini --yolo --model gemini-2.5-flash --prompt "$1"
}

factory_does() {
	form=generic-chat-completion-api
	[ "$model" = scripted ] || form=openai
	cat >"$HOME/.factory/settings.json" <<-END
		{"customModels": [{"model": "$model", "id": "custom:scripted", "provider": "$form",
		"baseUrl": "$url/v1", "apiKey": "none"}]}
	END
	droid exec --auto high --model custom:scripted "$1"
}

opencode_does() {
	cat >"$HOME/.config/opencode/opencode.json" <<-END
		{"model": "scripted/$model", "permission": "allow", "provider": {"scripted": {
		"npm": "@ai-sdk/openai-compatible", "models": {"$model": {}}, "options": {"baseURL": "$url/v1"}}}}
	END
	opencode run "$1"
}

# The hook of the bundle "kit" logs each event, and gives one kind of answer for it.
mkdir -p $kit/hooks
cat >$kit/hooks/probe.js <<'END'
const fs = require("fs");
const { hook_event_name: hookEventName, tool_name, tool_input: input = {}, prompt, stop_hook_active } =
  JSON.parse(fs.readFileSync(0, "utf8"));
const subject = input.command ?? input.file_path?.replace(/^\/.*\//, "/") ??
  stop_hook_active ?? prompt?.match(/WRITE/)?.[0];
const answer = (own) => console.log(JSON.stringify({ hookSpecificOutput: { hookEventName, ...own } }));
fs.appendFileSync(`${process.env.CLAUDE_PROJECT_DIR}/fired`, `${[hookEventName, tool_name, subject].join(" ")}\n`);
if (hookEventName === "SessionStart") console.log("Said at the start.");
else if (hookEventName === "UserPromptSubmit") answer({ additionalContext: "Said to the prompt." });
else if (hookEventName === "PostToolUse") console.error("Said after the edit."), process.exit(2);
else if (subject === "/silent.txt") process.exit(2);
else if (subject === "/json.txt") answer({ permissionDecision: "deny", permissionDecisionReason: "Said in JSON." });
else if (subject === "/bin/true") answer({ permissionDecision: "allow", updatedInput: { ...input, command: "touch changed" } });
else if (subject === false) console.log('{"decision": "block", "reason": "Said at the stop."}');
END
hook() {
	printf '{"id": "%s", "event": "%s", "matcher": "%s", "run": ["node", "./hooks/probe.js"]}' "$1" "$1" "$2"
}
add hooks/policy.json "{\"hooks\": [$(hook SessionStart startup), $(hook UserPromptSubmit ''),
	$(hook PreToolUse 'Write|Bash'), $(hook PostToolUse Edit), $(hook Stop '')]}"
cp -R "$SRCDIR/examples/bundles/guard-rails" .aiwg/extensions
bundles=$PWD/.aiwg

was_told() {
	for said; do
		grep -qF -- "$said" "$scratch/requests" || fail "the model was not told: $said"
	done
}

fired_once() {
	for line; do
		[ "$(grep -c "^$line *\$" "$project/fired")" = 1 ] ||
			fail "not once: $line; but: $(cat "$project/fired")"
	done
}

# session CLIENT PROVIDERS PROJECT FOLDER MODEL
session() {
	client=$1 project=$scratch/$1/$3 model=$5
	mkdir -p "$project/$4"
	cd "$project" || exit
	git init -q .
	if [ "$3" = "no project" ]; then
		bundlectl --quiet --user use --provider "$2"
		trap 'bundlectl --quiet --user remove --all' EXIT
	else
		cp -R "$bundles" .
		bundlectl --quiet use --provider "$2"
	fi
	cd "$4" || exit
	here=$(echo "$PWD" | sed 's/ /%20/g')
	: >"$scratch/requests"
	# Gemini refuses most such names by itself, before it asks any hook.
	case $client in gemini) secrets=.env.example ;; *) secrets=.env ;; esac
	"${client}_does" "WRITE $here/$secrets WRITE $here/ok.txt WRITE $here/silent.txt
		WRITE $here/json.txt EDIT $here/ok.txt RUN /bin/true" >"$scratch/said" 2>&1 || fail "$(tail "$scratch/said")"

	for refused in $secrets silent.txt json.txt; do
		[ ! -e "$refused" ] || fail "$refused was written"
	done
	[ "$(cat ok.txt)" = two ] || fail "ok.txt was not written and edited: $(tail "$scratch/said")"
	[ -e changed ] || fail "the command was not changed"
	was_told "Files named .env hold secrets" "Said in JSON" "Said after the edit" "Said at the start"
	fired_once SessionStart "PreToolUse Write /ok.txt" "PostToolUse Edit /ok.txt" "PreToolUse Bash /bin/true"
	! grep "^PreToolUse Edit" "$project/fired" || fail "a hook ran for a tool that it is not for"
	# `droid exec` has no event for its prompt, and opencode none that can keep the agent going.
	[ "$client" = factory ] || { fired_once "UserPromptSubmit  WRITE" && was_told "Said to the prompt."; }
	[ "$client" = opencode ] || { fired_once "Stop  false" && was_told "Said at the stop."; }
}

check() {
	if (session "$@"); then
		echo "$1, deployed for $2, in $3/$4: blocked, and fired once"
	else
		echo "failed: $*" >&2
		status=1
	fi
}

mkdir -p "$HOME/.codex" "$HOME/.copilot" "$HOME/.gemini" "$HOME/.factory" "$HOME/.config/opencode"
echo '{"security": {"auth": {"selectedType": "gemini-api-key"}}}' >"$HOME/.gemini/settings.json"
mkdir "$HOME/.config/bundlelife"
cp -R "$bundles" "$HOME/.config/bundlelife"
ip link set lo up
node "$SRCDIR/tests/clients/model.mjs" "$scratch/requests" $port &
server=$!
trap 'kill $server' EXIT

for each in ${ONLY:-claude codex copilot gemini factory opencode}; do
	# These two load no hooks of the project when they start below it.
	case $each in claude | gemini) below=. ;; *) below=src/deep ;; esac
	check "$each" "$each" alone . scripted
	[ "$each" = claude ] || check "$each" "claude,$each" "with claude" $below gpt-5.5
	check "$each" $all "with all" $below scripted
	check "$each" $all "no project" . scripted
done
exit $status
