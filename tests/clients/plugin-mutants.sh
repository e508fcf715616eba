#!/bin/sh
# plugin validate gives the exit codes of Claude Code, with and without --strict, on the recorded
# cases and on plugins made by seeded mutation. By hand: sh plugin-mutants.sh [COUNT [SEED]]
set -eu

code_of() {
	if "$@" >log 2>&1; then echo 0; else echo $?; fi
}

codes_of() {
	echo "$(code_of "$1" plugin validate "$2")/$(code_of "$1" plugin validate --strict "$2")"
}

node "$SRCDIR/tests/clients/plugin-mutants.js" "$CASES/plugin/ok-full" mutants "${1:-100}" "${2:-1}"
: >verdicts
differences=0
for plugin in "$CASES"/plugin/*/ mutants/*/; do
	theirs=$(codes_of claude "$plugin")
	ours=$(codes_of bundlectl "$plugin")
	echo "$theirs" >>verdicts
	if [ "$ours" != "$theirs" ]; then
		echo "$plugin: claude $theirs, bundlectl $ours"
		cat "${plugin%/}.txt" 2>/dev/null || true
		differences=$((differences + 1))
	fi
done
sort verdicts | uniq -c
echo "$differences of $(wc -l <verdicts) differ"
[ "$differences" -eq 0 ]
