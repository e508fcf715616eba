#!/bin/sh
# The plugins built from gsd-core and from each example bundle pass Claude Code's strict validation,
# and load once they are installed. gsd-core's agrees with the one that the package ships.
set -eu

installs() {
	claude plugin validate --strict "$1"
	bundlectl plugin validate --strict "$1"
	name=$(node -p 'require(process.argv[1]).name' "$1/.claude-plugin/plugin.json")
	claude plugin marketplace add "$1"
	claude plugin install "$name@$name"
	claude plugin list | tee ../list
	grep -q 'enabled' ../list
	if grep -i 'fail\|error\|partly' ../list; then return 1; fi
	claude plugin marketplace remove "$name"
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
	bundlectl plugin build "$bundle" --marketplace --out "$out"
	installs "$out"
done
