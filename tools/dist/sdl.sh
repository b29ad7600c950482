#!/bin/sh
# Builds a static SDL for the archives, once, and prints the folder that it is in. On Linux
# it loads X11, Wayland and the sound servers as it runs, so the game needs none to start.
#
# The source is Debian 12's, from this machine's own mirror. On any other system, give
# SDL_SOURCE the archive of a release of SDL 2, from 2.26 on.
#
# Usage: tools/dist/sdl.sh linux|windows
set -eu
cd "$(dirname "$0")/../.."

archive=libsdl2_2.26.5+dfsg.orig.tar.gz
checksum=b3f2c822151804125d08db94c65852f711c2e5df2145a59da120748dc32eb9c3

source=${SDL_SOURCE:-$PWD/.cache/$archive}
prefix=$PWD/.cache/sdl-$1-$(basename "$source" .tar.gz)
echo "$prefix"
[ ! -f "$prefix/LICENSE.txt" ] || exit 0
exec >&2

if [ -z "${SDL_SOURCE:-}" ] && [ ! -f "$source" ]; then
	mkdir -p .cache
	package=$(apt-get download --print-uris libsdl2-dev | cut -d "'" -f 2)
	if ! /usr/lib/apt/apt-helper download-file "${package%/*}/$archive" "$source" "SHA256:$checksum"; then
		echo "sdl.sh: cannot get $archive; set SDL_SOURCE to an archive of SDL 2's source"
		exit 1
	fi
fi

echo "Compiling SDL for $1. This takes about 2 minutes, the first time only."
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
tar -xzf "$source" -C "$work" --strip-components=1
cd "$work"
host=''
[ "$1" = linux ] || host=--host=x86_64-w64-mingw32
if ! { ./configure $host --prefix="$prefix" --disable-shared CFLAGS=-O2 && make -j "$(nproc)" install; } >log 2>&1; then
	tail -n 20 log
	exit 1
fi
cat LICENSE.txt src/hidapi/LICENSE-orig.txt src/video/yuv2rgb/LICENSE >"$prefix/LICENSE.txt"
