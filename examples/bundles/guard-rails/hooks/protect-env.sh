#!/bin/sh
# The tool call arrives as JSON on standard input. Exit status 2 blocks it.
if grep -Eq '"file_path" *: *"([^"]*/)?\.env(\.[^"/]*)?"'; then
	echo 'Files named .env hold secrets; ask a person to edit them.' >&2
	exit 2
fi
