#!/bin/sh
# Checks all the code, tests too.
set -eu
cd "$(dirname "$0")/../.."

linter_version=2.15.0
linter_home=$PWD/.cache/golangci-lint
script_linters='typescript@7.1.2 @biomejs/biome@2.6.12'
script_linters_home=$PWD/.cache/script-linters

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
	if ! command -v golangci-lint >/dev/null; then
		step env GOBIN="$linter_home/bin" go install "github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v$linter_version"
	fi
	step golangci-lint "$@"
}

# lint_scripts checks the types, the style and the layout of the game's JavaScript, and of the example's.
lint_scripts() {
	if [ "$(cat "$script_linters_home/installed" 2>/dev/null)" != "$script_linters" ]; then
		if [ -n "${NO_INSTALL:-}" ]; then
			echo "NO_INSTALL is set, so $script_linters are not installed." >&2
			exit 1
		fi
		tools/make/need.sh npm
		step npm install --prefix "$script_linters_home" --no-audit --no-fund --ignore-scripts $script_linters
		echo "$script_linters" >"$script_linters_home/installed"
	fi
	(
		PATH=$script_linters_home/node_modules/.bin:$PATH
		cd "$1"
		step tsc --project .
		step biome check --error-on-warnings .
		cd "$OLDPWD/$2"
		step biome check --error-on-warnings --line-width=140 start.js
	)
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
golangci run --build-tags="dist,browser${tags:+,$tags}" ./...
# These are the packages with files that only a browser compiles.
(
	export GOOS=js GOARCH=wasm
	golangci run --tests=false $(go list -e -f '{{range .GoFiles}}{{$.Dir}}/{{.}}
{{end}}' ./... | sed -n 's|/[^/]*_js\.go$||p' | sort -u)
)
lint_scripts client/internal/web/page docs/examples/pucks/page
