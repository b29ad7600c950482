#!/bin/sh
# Prints the licence of everything that is linked into some programs, for the
# GOOS, GOARCH and CGO_ENABLED in the environment, and the SDL in SDL_PREFIX. It fails on a part that has none.
#
# Usage: tools/dist/notices.sh PACKAGE...
set -eu
cd "$(dirname "$0")/../.."

# notice TITLE FILE... prints those of the files that exist.
notice() {
	title=$1 found=''
	shift
	printf '\n\n======== %s ========\n' "$title"
	for file in "$@"; do
		if [ -f "$file" ]; then
			found=yes
			echo
			cat "$file"
		fi
	done
	if [ -z "$found" ]; then
		echo "notices.sh: found no licence for $title" >&2
		exit 1
	fi
}

parts=$(go list -deps -f '{{with .Module}}{{if not .Main}}{{.Path}} {{.Version}} {{.Dir}}{{end}}{{end}}' "$@")

echo "Backtrack's programs contain the following work by others."
goroot=$(go env GOROOT)
notice "The Go runtime and standard library, $(go env GOVERSION)" "$goroot/LICENSE" "$goroot/PATENTS" /usr/share/licenses/go*/LICENSE /usr/share/doc/golang-*-src/copyright
echo "$parts" | sort -u | while read -r module version dir; do
	[ -n "$module" ] || continue
	notice "$module $version" "$dir"/LICEN[CS]E* "$dir"/COPYING* "$dir"/NOTICE* "$dir"/PATENTS*
	case $module in
	golang.org/x/image) notice "The Go fonts" "$dir/font/gofont/ttfs/README" ;;
	github.com/veandco/go-sdl2) notice "Simple DirectMedia Layer" "${SDL_PREFIX:-}/LICENSE.txt" ;;
	esac
done
if [ "$(go env GOOS)/$(go env CGO_ENABLED)" = windows/1 ]; then
	notice "The MinGW-w64 runtime" /usr/share/doc/mingw-w64-common/copyright /usr/share/licenses/mingw*-crt/COPYING*
fi
