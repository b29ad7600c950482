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

# unpack PACKAGE PROGRAM... puts the programs of Debian's package into $bin, by their paths in it.
# Installing it would start a service on this machine's own interfaces.
unpack() {
	package=$1
	shift
	if PATH=$bin:$PATH:/usr/sbin command -v "$(basename "$1")" >/dev/null; then return; fi
	if [ -n "${NO_INSTALL:-}" ] || ! command -v apt-get >/dev/null; then
		echo "Install $package, and leave its service off; or run only: make natlab ARGS=grid" >&2
		exit 1
	fi
	tools/make/as-root.sh apt-get update -qq || true
	rm -rf "$bin/$package.deb.d" && mkdir "$bin/$package.deb.d"
	echo "+ apt-get download $package" >&2
	(cd "$bin/$package.deb.d" && apt-get download -qq -o APT::Sandbox::User="$(id -un)" "$package" && dpkg-deb -x ./*.deb .)
	tools/make/as-root.sh env DEBIAN_FRONTEND=noninteractive \
		apt-get satisfy -qq -y -o Dpkg::Use-Pty=0 --no-install-recommends "$(dpkg-deb -f "$bin/$package.deb.d"/*.deb Depends | tr , '\n' | grep '^ *lib' | paste -sd , -)"
	for program in "$@"; do ln -sf "$package.deb.d/$program" "$bin"; done
}

CGO_ENABLED=0 go build -o "$bin/" ./tools/backtrack ./tools/backtrack-relay ./tools/lab/natlab
needs=$("$bin/natlab" -needs "$@")
for need in netns $needs; do
	case $need in
	coturn) unpack coturn usr/bin/turnserver usr/bin/turnutils_stunclient ;;
	page)
		tools/make/web.sh
		CGO_ENABLED=0 go build -tags webpage -o "$bin/" ./tools/backtrack ./tools/backtrack-relay
		rm -rf "$bin/site" && cp -R dist/web "$bin/site" && cp -R docs/examples/pucks/page "$bin/site/pucks"
		GOOS=js GOARCH=wasm go build -o "$bin/site/pucks/pucks.wasm" ./docs/examples/pucks
		cp "$(go env GOROOT)/lib/wasm/wasm_exec.js" "$bin/site/pucks"
		;;
	tayga) unpack tayga usr/sbin/tayga ;;
	*) tools/make/need.sh "$need" ;;
	esac
done
exec tools/make/as-root.sh "$bin/natlab" "$@"
