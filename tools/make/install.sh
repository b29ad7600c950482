#!/bin/sh
# Copies both programs, the desktop entry, its icon and the shells' completions to
# $DESTDIR$PREFIX, or removes them. It needs no Go once bin/ has the programs.
#
# Usage: PREFIX=DIR tools/make/install.sh install|uninstall
set -eu
cd "$(dirname "$0")/../.."

# Make leaves a leading ~ as it is.
case $PREFIX in
'~' | '~/'*) PREFIX=$HOME${PREFIX#'~'} ;;
/* | '') ;;
*) PREFIX=$PWD/$PREFIX ;;
esac
root=${DESTDIR:-}$PREFIX
programs='bin/backtrack bin/backtrack-relay'
shared=$(cd tools/dist && find share -type f)

if [ "$1" = uninstall ]; then
	for file in $programs $shared; do rm -f "$root/$file"; done
	exit
fi

# Under sudo, a build would start from an empty cache and leave root's files in the clone.
can_build() { command -v go >/dev/null && [ -z "${SUDO_USER:-}" ]; }
if can_build; then
	tools/make/build.sh
elif [ ! -x bin/backtrack ] || [ ! -x bin/backtrack-relay ]; then
	echo "There is nothing to install yet. Run make build first, as yourself; it needs Go." >&2
	exit 1
fi

# copy MODE FROM TO
copy() {
	(umask 022 && mkdir -p "$(dirname "$3")")
	install -m "$1" "$2" "$3"
}
for file in $programs; do copy 755 "$file" "$root/$file"; done
for file in $shared; do copy 644 "tools/dist/$file" "$root/$file"; done

# A desktop's PATH may lack PREFIX/bin, so the entry names the program in full, quoted by its own rules.
entry=share/applications/backtrack.desktop
quoted=$(printf '%s' "$PREFIX/bin/backtrack" | sed 's/["`$\\]/\\&/g; s/\\/\\\\/g; s/%/%%/g')
{
	grep -v '^Exec=' "tools/dist/$entry"
	printf 'Exec="%s"\n' "$quoted"
} >"$root/$entry"
echo "Installed backtrack and backtrack-relay in $root/bin."
