# shellcheck shell=sh
# Imports three projects, and deploys each to other providers without --force or an edit.
# Clones: claude-code-showcase Mirehub fudi
#
# They are ChrisWiles/claude-code-showcase (Claude Code), AntonyCanut/Mirehub (Claude Code and
# Copilot) and 0xc1x/fudi (Codex, Copilot, Cursor, Gemini and opencode), all on GitHub.

fail() {
	echo "$name: $*" >&2
	exit 1
}

# Runs bundlectl, and shows what it said only if it fails.
ctl() {
	bundlectl "$@" >../said 2>&1 || fail "bundlectl $*: $(cat ../said)"
}

# The outputs are committed even where the project ignores their folder, as one does .vscode/.
commit() {
	git add -Af -- . ':!.aiwg/.local'
	git -c user.name=test -c user.email=test@example.invalid commit -qm "$1"
}

changed_originals() {
	git diff --name-only --diff-filter=a --no-renames original --
}

# Whether all the old bytes of a file are still there in their order, so that it has only gained.
has_only_gained() {
	git show "original:$1" | od -An -v -tx1 | tr -s ' ' '\n' >../old
	od -An -v -tx1 "$1" | tr -s ' ' '\n' |
		awk 'BEGIN { more = getline old <"../old" }
		     more > 0 && $0 == old { more = getline old <"../old" }
		     END { exit more > 0 }'
}

hook_count() {
	grep -sc '"command" *:' .claude/settings.json || true
}

# Whether all that is new in the file is the test that ends a hook in clients that have their own.
only_stands_down() {
	git show "original:$1" >../original
	# shellcheck disable=SC2016 # the dollar sign is in the file
	sed 's/case x[$A-Z_]* in x?\*) exit 0;; esac; //g' "$1" | cmp -s - ../original
}

# Usage: check CLONE PROVIDERS OUTPUT...
check() {
	name=$1
	providers=$2
	git clone -q "$CLONES/$name" "../$name" && cd "../$name" && git tag -f original >/dev/null
	hooks=$(hook_count)
	shift 2

	ctl import team
	[ "$(git status --porcelain)" = '?? .aiwg/' ] || fail "import changed more than .aiwg"
	echo "$name: $(grep -c '"imported": *true' .aiwg/receipts/team.json) imported," \
		"$(grep -c 'not imported' ../said) left"

	ctl use --provider "$providers"
	for path; do
		[ -f "$path" ] || fail "$path was not deployed"
	done
	for path in $(changed_originals); do
		case $path in
		AGENTS.md | GEMINI.md | *mcp.json | opencode.json | .codex/config.toml) has_only_gained "$path" ;;
		.claude/settings.json) only_stands_down "$path" ;;
		*) false ;;
		esac || fail "$path lost bytes"
	done
	[ "$(hook_count)" = "$hooks" ] || fail "the hooks are not wired once each"

	commit 'Import'
	git clone -q . "../$name-clone"
	ctl -C "../$name-clone" use --check

	ctl remove team
	[ -z "$(changed_originals)" ] || fail "remove left changes in $(changed_originals)"
}

four=claude,cursor,codex,copilot
check claude-code-showcase $four .codex/agents/code-reviewer.toml .cursor/mcp.json
check Mirehub $four .cursor/rules/react/hooks.mdc .claude/rules/ipc.md
# Its other two providers are recorded by the import, so a plain `use --check` asks for them too.
check fudi $four,gemini,opencode .claude/agents/architect.md .mcp.json
