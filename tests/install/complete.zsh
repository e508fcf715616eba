#!/bin/zsh -f
# For each command line of the input, prints what Tab offers at its end, sorted, on one line. It
# types into an interactive zsh, whose compadd also notes the matches in a file.
# usage: complete.zsh PREFIX
zmodload zsh/zpty
work=$(mktemp -d)
trap 'zpty -d shell; rm -rf $work' EXIT

cat >$work/.zshrc <<END
fpath=(${(q)1}/share/zsh/site-functions \$fpath)
autoload -U compinit && compinit -u -D
bindkey -e
unsetopt auto_list
# Keys that come before this would go to the terminal driver.
zle-line-init() { print -n '<ready>' }
zle -N zle-line-init
compadd() {
	local -a hits
	if (( ! \${@[(I)-[ADO]]} )); then
		builtin compadd -O hits "\$@"
		print -rl -- \$hits >>$work/offers
	fi
	builtin compadd "\$@"
}
END
zpty shell ZDOTDIR=$work TERM=dumb zsh -d -i
zpty -r shell reply '*<ready>'

while IFS= read -r line; do
	: >$work/offers
	zpty -w shell $line$'\t\C-u'
	zpty -r shell reply '*<ready>'
	grep . $work/offers | sort -u | paste -sd ' '
done
