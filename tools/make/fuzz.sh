#!/bin/sh
# Runs each fuzz target in turn, since go test takes only one at a time.
#
# Usage: tools/make/fuzz.sh TIME
set -eu
cd "$(dirname "$0")/../.."

fuzztime=${1:?usage: tools/make/fuzz.sh TIME}
listing=$(go test -tags nosdl -list '^Fuzz' ./...)
targets=$(echo "$listing" | awk '/^Fuzz/ { names[n++] = $1 } /^ok/ { for (i = 0; i < n; i++) print $2 ":" names[i]; n = 0 }')

# Left alone, Go would spend up to a minute shrinking each new input, and try nothing else meanwhile.
passed=0 failed=0
for target in $targets; do
	echo "$target"
	if output=$(go test -tags nosdl -run '^$' -fuzz "^${target#*:}\$" -fuzztime "$fuzztime" -fuzzminimizetime 1s "${target%:*}" 2>&1); then
		passed=$((passed + 1))
	else
		failed=$((failed + 1))
		echo "$output"
	fi
done
echo "$passed passed, $failed failed"
[ $failed -eq 0 ]
