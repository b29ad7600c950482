#!/bin/sh
# Gets SDL ready, and prints the build tags to use: none, or nosdl if this machine
# must do without the window.
#
# Usage: go build -tags "$(tools/make/tags.sh)"
set -eu
cd "$(dirname "$0")/../.."

if ! command -v go >/dev/null; then
	echo "Go is missing; install it from https://go.dev/dl/" >&2
	exit 1
fi
if [ "${CGO_ENABLED:-}" = 0 ] || ! tools/make/need.sh sdl; then
	echo "Going on without SDL: everything works but the window." >&2
	echo nosdl
elif [ "$(go list -f '{{.Stale}}' github.com/veandco/go-sdl2/sdl)" = true ]; then
	echo "Compiling the SDL binding. This takes about 2 minutes, the first time only." >&2
fi
