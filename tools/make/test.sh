#!/usr/bin/env bash
# Runs every test that this machine can, and lists what it could not.
set -euo pipefail
cd "$(dirname "$0")/../.."

skipped=()
tags=$(tools/make/tags.sh)
if [ -n "$tags" ]; then
	skipped+=("the window's tests: there is no SDL")
elif ! tools/make/need.sh xvfb; then
	skipped+=("the tests that drive a real window: there is no Xvfb or xdotool")
fi

# Only a verbose run names the tests that skip themselves, so it goes to a file.
log=$(mktemp)
trap 'rm -f "$log"' EXIT
status=0
echo "go test${tags:+ -tags $tags} ./..."
go test -v -tags "$tags" ./... 2>&1 | tee "$log" | grep --line-buffered -E $'^(ok  |FAIL)\t' || status=$?
if [ $status -ne 0 ]; then
	grep -vE $'^(=== |PASS$|ok  \t|\\?   \t| *--- (PASS|SKIP))' "$log" >&2
	exit $status
fi

while read -r line; do skipped+=("$line"); done < <(awk '
	/^=== / { test = $3 }
	/^ +[^ ]+\.go:[0-9]+: / { said[test] = substr($0, index($0, ": ") + 2) }
	/^ *--- SKIP/ { print $3 ": " said[$3] }' "$log")
if [ ${#skipped[@]} -eq 0 ]; then
	echo "All passed, and nothing was skipped."
else
	echo "All passed. Skipped:"
	printf '  %s\n' "${skipped[@]}"
fi
