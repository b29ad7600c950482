#!/bin/sh
# Prints a command and runs it as root, through sudo if need be. It asks for a
# password only on a terminal, so that a script is never left waiting.
#
# Usage: tools/make/as-root.sh COMMAND [ARGUMENT]...
set -eu

if [ "$(id -u)" -ne 0 ]; then
	if ! command -v sudo >/dev/null; then
		echo "This needs root, and there is no sudo: $*" >&2
		exit 1
	elif [ -t 0 ]; then
		set -- sudo "$@"
	else
		set -- sudo -n "$@"
	fi
fi
echo "+ $*" >&2
exec "$@"
