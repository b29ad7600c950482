#!/bin/sh
# Writes the game's web page to dist/web, and a copy for the programs to embed. VERSION,
# if set, is the release that it reports.
set -eu
cd "$(dirname "$0")/../.."

source=client/internal/web/page
out=dist/web
embedded=tools/internal/webpage/files

stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT
trap 'exit 130' INT TERM HUP
files=$stage/page/immutable/new
mkdir -p "$files"

GOOS=js GOARCH=wasm CGO_ENABLED=0 go build -trimpath -buildvcs=false -ldflags "-s -w ${VERSION:+-X main.release=$VERSION}" \
	-o "$files/backtrack.wasm" ./tools/backtrack-web
cp "$source"/*.js "$source"/*.css "$(go env GOROOT)/lib/wasm/wasm_exec.js" "$files"
cp tools/dist/share/icons/hicolor/scalable/apps/backtrack.svg "$files/icon.svg"

# All but three small files go in a folder that is named for its content, so that they can be cached for good.
build=$(cat "$files"/* "$source/index.html" | cksum | cut -d ' ' -f 1)
bytes=$(($(wc -c <"$files/backtrack.wasm")))
sed -e "s/{{build}}/$build/g" -e "s/{{bytes}}/$bytes/" "$source/index.html" >"$stage/page/index.html"
echo "$build" >"$stage/page/build.txt"
mv "$files/start.js" "$stage/page"
gzip -9 -n <"$files/backtrack.wasm" >"$files/backtrack.wasm.gz"
GOOS=js GOARCH=wasm CGO_ENABLED=0 tools/dist/notices.sh ./tools/backtrack-web >"$stage/page/THIRD-PARTY-NOTICES.txt"
mv "$files" "$stage/page/immutable/$build"
chmod -R a+rX,u+w "$stage/page"

rm -rf "$out" "$embedded"
mkdir -p dist
cp -R "$stage/page" "$out"
rm "$stage/page/immutable/$build/backtrack.wasm" # the programs need only the compressed one
cp -R "$stage/page" "$embedded"
echo "Built $out."
