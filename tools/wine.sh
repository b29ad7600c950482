#!/bin/sh
# Runs a 64-bit Windows program under Wine, in a prefix of its own in .cache/.
#
# Usage: tools/wine.sh PROGRAM.exe [ARGUMENT]...
set -eu

fail() {
	echo "wine.sh: $1" >&2
	exit 2
}

[ $# -gt 0 ] || fail "usage: tools/wine.sh PROGRAM.exe [ARGUMENT]..."
[ -f "$1" ] || fail "there is no file $1"
command -v wine >/dev/null || fail "wine is missing (Debian packages wine and wine64)"

cache=$(cd "$(dirname "$0")/.." && pwd)/.cache
export WINEPREFIX="$cache/wine" WINEARCH=win64 WINEDEBUG="${WINEDEBUG:--all}"
# Without these, a new prefix offers to download .NET and a browser engine, and
# adds entries to the desktop's menus.
export WINEDLLOVERRIDES="mscoree,mshtml,winemenubuilder.exe="

system=$WINEPREFIX/drive_c/windows/system32
if [ ! -f "$system/kernel32.dll" ]; then
	echo "wine.sh: making a Wine prefix in $WINEPREFIX" >&2
	mkdir -p "$cache"
	wine wineboot --init >"$cache/wineboot.log" 2>&1 </dev/null || fail "wineboot failed; see $cache/wineboot.log"
fi

# Wine 8 lacks this library, and Go programs need it: see wine-shim.c.
if [ ! -f "$system/bcryptprimitives.dll" ]; then
	command -v x86_64-w64-mingw32-gcc >/dev/null ||
		fail "x86_64-w64-mingw32-gcc is missing (Debian package gcc-mingw-w64-x86-64); this Wine needs a small DLL built with it"
	x86_64-w64-mingw32-gcc -shared -o "$system/bcryptprimitives.dll" "$(dirname "$0")/wine-shim.c" -ladvapi32 -lws2_32
fi

exec wine "$@"
