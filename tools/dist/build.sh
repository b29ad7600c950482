#!/bin/sh
# Writes the release archives and their checksums to dist/. VERSION, if set, is the
# release that they are named for and that their programs report.
set -eu
cd "$(dirname "$0")/../.."

fail() {
	echo "make dist: $1" >&2
	exit 1
}

version=${VERSION:-$(sed -n 's/^var release = "\(.*\)"$/\1/p' tools/backtrack/main.go)}
case $version in
'' | *[!0-9A-Za-z.+-]*) fail "VERSION is '$version'; it must be letters, digits, dots, + and -, such as 1.2.3" ;;
esac
[ "$(go env GOHOSTOS)/$(go env GOHOSTARCH)" = linux/amd64 ] || fail "the packages are built on Linux amd64"
tools/make/need.sh sdl-static mingw zip

stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT
trap 'exit 130' INT TERM HUP

compile() { go build -trimpath -ldflags "-s -w -X main.release=$version ${resources:+-extldflags '$resources'}" -o "$folder/" "$@"; }

# package OS ARCH [CC] makes one archive. With a C compiler the game has a window,
# and SDL is linked into it. The relay is always static.
package() (
	export GOOS="$1" GOARCH="$2" CGO_ENABLED=0
	name=backtrack-$version-$GOOS-$GOARCH
	[ $# -eq 3 ] || name=$name-headless
	folder=$stage/$name
	echo "Building $name"
	resources=''
	compile -tags webpage ./tools/backtrack-relay
	if [ "$GOOS" = windows ]; then
		resources=$stage/resources.o
		(cd tools/dist/windows && x86_64-w64-mingw32-windres backtrack.rc "$resources")
		cp tools/dist/windows/START-HERE.txt "$folder"
	else
		cp -R tools/dist/share "$folder"
	fi
	if [ $# -eq 3 ]; then
		export CGO_ENABLED=1 CC="$3"
		if [ "$(go list -trimpath -tags static -f '{{.Stale}}' github.com/veandco/go-sdl2/sdl)" = true ]; then
			echo "Compiling the SDL binding for it. This takes about 2 minutes, the first time only."
		fi
	fi
	compile -tags static,webpage ./tools/backtrack
	tools/dist/notices.sh ./tools/backtrack ./tools/backtrack-relay >"$folder/THIRD-PARTY-NOTICES.txt"
	cp -R README.md docs "$folder"

	cd "$stage"
	chmod -R a+rX "$name"
	if [ "$GOOS" = windows ]; then
		zip -qrX "dist/$name.zip" "$name"
	else
		tar --owner=0 --group=0 --numeric-owner --sort=name -czf "dist/$name.tar.gz" "$name"
	fi
)

mkdir "$stage/dist"
VERSION=$version tools/make/web.sh
cp -R dist/web "$stage/dist"
package linux amd64 cc
package windows amd64 x86_64-w64-mingw32-gcc
package linux amd64
package linux arm64
(cd "$stage/dist" && sha256sum backtrack-* >SHA256SUMS)

# The last release stays in place unless this one is whole.
rm -rf dist
mv "$stage/dist" dist
ls -sh1 dist
