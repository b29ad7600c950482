#!/bin/sh
# Checks all the code, tests too.
set -eu
cd "$(dirname "$0")/../.."

linter_version=2.15.0
linter_home=$PWD/.cache/golangci-lint

# The linters are Go programs, and are quicker if they collect less often.
export GOGC=400

step() {
	echo "$*"
	"$@"
}

# golangci takes the quickest copy to be had: building one takes 3 minutes.
golangci() {
	PATH=$PATH:$linter_home/bin
	if ! command -v golangci-lint >/dev/null && [ -n "${NO_INSTALL:-}" ]; then
		echo "NO_INSTALL is set, so golangci-lint is not installed." >&2
		exit 1
	fi
	if ! command -v golangci-lint >/dev/null && command -v micromamba >/dev/null; then
		step micromamba create -q -y -p "$linter_home" -c conda-forge 'golangci-lint>=2.11,<3' || true
	fi
	if command -v golangci-lint >/dev/null; then
		step golangci-lint "$@"
	else
		step go run "github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v$linter_version" "$@"
	fi
}

echo "gofmt -l"
unformatted=$("$(go env GOROOT)/bin/gofmt" -l sim p2p client tools docs)
if [ -n "$unformatted" ]; then
	printf 'These files are not formatted; run gofmt -w on them:\n%s\n' "$unformatted" >&2
	exit 1
fi

tags=$(tools/make/tags.sh)
step go vet -tags="$tags" ./...
step go vet -tags=nosdl ./...
golangci run --build-tags="dist${tags:+,$tags}" ./...
