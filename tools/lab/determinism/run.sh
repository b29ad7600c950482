#!/bin/sh
# Plays 100,000 busy ticks of each mode on each platform, and requires every
# tick's hash to equal this machine's.
#
# Usage: tools/lab/determinism/run.sh [amd64|386|arm64|s390x|wasm|windows]...
# With no arguments it runs all six. A platform that cannot be run is a failure.
set -eu

cd "$(dirname "$0")/../../.."
all="amd64 386 arm64 s390x wasm windows"
ticks=100000
work=.cache/determinism
native=$(go env GOHOSTOS)/$(go env GOHOSTARCH)

# describe PLATFORM sets target, the runner that starts its programs (empty if
# this machine does), and the commands that it needs, each as command:package.
describe() {
	target=linux/$1 runner='' needs=''
	case $1 in
	amd64) emulate x86_64 ;;
	386) [ "$native" = linux/amd64 ] || emulate i386 ;;
	arm64) emulate aarch64 ;;
	s390x) emulate s390x ;;
	wasm) target=js/wasm runner=$(go env GOROOT)/lib/wasm/go_js_wasm_exec needs=node:nodejs ;;
	windows) target=windows/amd64 runner=tools/wine.sh needs="wine:wine x86_64-w64-mingw32-gcc:gcc-mingw-w64-x86-64" ;;
	*)
		echo "determinism: no platform is called '$1'; choose from: $all" >&2
		exit 2
		;;
	esac
}

emulate() {
	[ "$target" != "$native" ] || return 0
	runner=qemu-$1-static
	if command -v "qemu-$1" >/dev/null; then runner=qemu-$1; fi
	needs=$runner:qemu-user-static
}

# play NAME writes the hashes of the described platform to $work/NAME.txt.
play() {
	CGO_ENABLED=0 GOOS=${target%/*} GOARCH=${target#*/} go build -o "$work/$1.exe" ./tools/lab/determinism &&
		${runner:+"$runner"} "$work/$1.exe" -ticks $ticks >"$work/$1.txt"
}

# check PLATFORM prints how it went, and fails unless the hashes are identical.
check() {
	describe "$1"
	for need in $needs; do
		if ! command -v "${need%:*}" >/dev/null; then
			echo "NOT RUN: ${need%:*} is missing (Debian package ${need#*:})"
			return 1
		fi
	done
	if ! play "$1"; then
		echo "FAILED to build or run"
		return 1
	fi
	if ! cmp -s "$work/reference.txt" "$work/$1.txt"; then
		echo "DIFFERS, first at: $(diff "$work/reference.txt" "$work/$1.txt" | sed -n 2p | cut -d' ' -f2,3) (see $work/$1.txt)"
		return 1
	fi
	echo "identical, $(wc -l <"$work/$1.txt" | tr -d ' ') hashes, last $(tail -n 1 "$work/$1.txt" | cut -d' ' -f3)"
}

for platform in ${*:-$all}; do describe "$platform"; done # refuse a typo before the slow part
mkdir -p $work
target=$native runner=''
play reference

status=0
for platform in ${*:-$all}; do
	outcome=$(check "$platform") || status=1
	printf '%-8s %s\n' "$platform" "$outcome"
done
exit $status
