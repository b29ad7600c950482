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

compile() { go build -trimpath -ldflags "-s -w -X main.release=$version $linking" -o "$folder/" "$@"; }

# package OS ARCH [CC] makes one archive. With a C compiler the game has a window,
# and SDL is linked into it. The relay is always static.
package() (
	export GOOS="$1" GOARCH="$2" CGO_ENABLED=0
	name=backtrack-$version-$GOOS-$GOARCH
	[ $# -eq 3 ] || name=$name-headless
	folder=$stage/$name
	echo "Building $name"
	linking=''
	compile -tags webpage ./tools/backtrack-relay
	if [ $# -eq 3 ]; then
		SDL_PREFIX=$(tools/dist/sdl.sh "$GOOS")
		export SDL_PREFIX CGO_ENABLED=1 CC="$3" PKG_CONFIG_PATH="$SDL_PREFIX/lib/pkgconfig"
		# Go's cache does not see what pkg-config says, so these are also what tells this SDL from the system's.
		export CGO_CFLAGS="-O2 -DSDL_DISABLE_IMMINTRIN_H -I$SDL_PREFIX/include" CGO_LDFLAGS="-L$SDL_PREFIX/lib"
		if [ "$(go list -trimpath -f '{{.Stale}}' github.com/veandco/go-sdl2/sdl)" = true ]; then
			echo "Compiling the SDL binding for it. This takes about a minute, the first time only."
		fi
	fi
	if [ "$GOOS" = windows ]; then
		(
			cd tools/dist/windows
			x86_64-w64-mingw32-windres backtrack.rc "$stage/resources.o"
			$CC -O2 -c attach.c -o "$stage/attach.o"
			$CC -O2 -s terminal.c -o "$folder/backtrack.com"
			cp START-HERE.txt "$folder"
		)
		CGO_LDFLAGS="$CGO_LDFLAGS $("$SDL_PREFIX/bin/sdl2-config" --static-libs | grep -o ' -l[^ ]*' | grep -v -e mingw32 -e SDL2main | tr -d '\n')"
		linking="-H windowsgui -extldflags '$stage/resources.o $stage/attach.o'"
	else
		cp -R tools/dist/share "$folder"
	fi
	compile -tags webpage ./tools/backtrack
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
