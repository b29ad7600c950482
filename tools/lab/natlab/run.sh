#!/bin/sh
# Builds the programs, gets the lab's tools, and runs the lab as root.
#
# Usage: tools/lab/natlab/run.sh [SCENARIO]...
set -eu
cd "$(dirname "$0")/../../.."

if [ "$(uname -s)" != Linux ]; then
	echo "The NAT lab is built from Linux network namespaces, so it runs only on Linux." >&2
	exit 1
fi
bin=$PWD/.cache/natlab

# get_coturn unpacks Debian's package into $bin. Installing it would start a TURN
# server on this machine's own interfaces.
get_coturn() {
	if PATH=$bin:$PATH turnserver --version >/dev/null 2>&1; then return; fi
	if [ -n "${NO_INSTALL:-}" ] || ! command -v apt-get >/dev/null; then
		echo "Install coturn, and leave its service off; or run only: make natlab ARGS=grid" >&2
		exit 1
	fi
	tools/make/as-root.sh apt-get update -qq || true
	rm -rf "$bin/coturn" && mkdir "$bin/coturn"
	echo "+ apt-get download coturn" >&2
	(cd "$bin/coturn" && apt-get download -qq -o APT::Sandbox::User="$(id -un)" coturn && dpkg-deb -x coturn_*.deb .)
	tools/make/as-root.sh env DEBIAN_FRONTEND=noninteractive \
		apt-get satisfy -qq -y -o Dpkg::Use-Pty=0 --no-install-recommends "$(dpkg-deb -f "$bin"/coturn/coturn_*.deb Depends | tr , '\n' | grep '^ *lib' | paste -sd , -)"
	ln -sf coturn/usr/bin/turnserver coturn/usr/bin/turnutils_stunclient "$bin"
}

CGO_ENABLED=0 go build -o "$bin/" ./tools/backtrack ./tools/backtrack-relay ./tools/lab/natlab
needs=$("$bin/natlab" -needs "$@")
for need in netns $needs; do
	if [ "$need" = coturn ]; then get_coturn; else tools/make/need.sh "$need"; fi
done
exec tools/make/as-root.sh "$bin/natlab" "$@"
