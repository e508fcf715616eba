#!/bin/sh
# The plugins built from gsd-core and from each example bundle pass Claude Code's strict validation,
# and load once they are installed. gsd-core's agrees with the one that the package ships.
set -eu

quietly() {
	"$@" >../log 2>&1 || { cat ../log && return 1; }
}

# An install succeeds even for a plugin that cannot load: only the list tells.
installs() {
	name=$(node -p 'require(process.argv[1]).name' "$1/.claude-plugin/plugin.json")
	quietly claude plugin validate --strict "$1"
	quietly bundlectl plugin validate --strict "$1"
	quietly claude plugin marketplace add "$1"
	quietly claude plugin install "$name@$name"
	status=$(claude plugin list | sed -n "/ $name@$name\$/,/^\$/s/.*Status: //p")
	echo "$name: $status"
	quietly claude plugin marketplace remove "$name"
	[ "${status#* }" = enabled ]
}

cp -R "$GSD_CORE" gsd-core
rm -r gsd-core/.claude-plugin gsd-core/skills gsd-core/hooks/hooks.json
node "$SRCDIR/tests/clients/plugin-gsd.js" policy "$GSD_CORE" >gsd-core/hooks/policy.json
bundlectl --quiet plugin build gsd-core --marketplace
node "$SRCDIR/tests/clients/plugin-gsd.js" compare "$GSD_CORE" gsd-core
bundlectl --quiet plugin build gsd-core --check
installs "$PWD/gsd-core"

bundlectl --quiet plugin build gsd-core --marketplace --out plugins/gsd-core
node "$SRCDIR/tests/clients/plugin-gsd.js" compare "$GSD_CORE" plugins/gsd-core
installs "$PWD/plugins/gsd-core"

for bundle in "$SRCDIR"/examples/bundles/*/; do
	out=$PWD/plugins/$(basename "$bundle")
	bundlectl --quiet plugin build "$bundle" --marketplace --out "$out"
	installs "$out"
done
