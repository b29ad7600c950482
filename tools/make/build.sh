#!/bin/sh
# Writes both programs to bin/, with the web page inside. VERSION, if set, is the release that they report.
set -eu
cd "$(dirname "$0")/../.."

tags=$(tools/make/tags.sh)
tools/make/web.sh
go build -tags "webpage${tags:+,$tags}" -ldflags "${VERSION:+-X main.release=$VERSION}" -o bin/ ./tools/backtrack ./tools/backtrack-relay
echo "Built bin/backtrack and bin/backtrack-relay."
