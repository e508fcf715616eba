#!/bin/bash
# For each command line of the input, prints what Tab offers at its end, sorted, on one line.
# usage: complete.bash PREFIX
# shellcheck source=../../completions/bash/bundlectl
. "$1/share/bash-completion/completions/bundlectl"

while IFS= read -r line; do
	read -ra COMP_WORDS <<<"${line//=/ = }"
	[[ $line == *' ' ]] && COMP_WORDS+=('')
	COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
	_bundlectl bundlectl
	printf '%s\n' "${COMPREPLY[@]##*,}" | sort -u | paste -sd ' '
done
