#!/bin/sh
# Runs the race detector over the packages that can race: those that import sync,
# context or the view's shell, and have tests. The nosdl tag saves compiling the SDL
# binding a second time, and vetting is left to `make lint`.
set -eu
cd "$(dirname "$0")/../.."

tools/make/need.sh cc
packages=$(go list -tags nosdl -f '{{if or .TestGoFiles .XTestGoFiles}}{{.ImportPath}} {{join .Imports " "}} {{end}}' ./... |
	awk '/ (sync|sync\/atomic|context|[^ ]*\/internal\/view) / { print $1 }')
echo "go test -race -short -vet=off -tags nosdl"
echo "$packages" | xargs go test -race -short -vet=off -tags nosdl
