#!/bin/sh
# Builds the page and the game, and runs this folder's tests on a LAN of two network
# namespaces that leads nowhere: the game is on one machine, and the browser on the other.
#
# Usage: tools/lab/browser/run.sh [FLAG OF go test]...
set -eu
PATH=$PATH:/usr/sbin:/sbin

if [ "${1:-}" = --inside ]; then
	shift
	mount -t tmpfs browser /run # where ip keeps its namespaces
	ip link set lo up
	ip netns add friend
	# A link-local address is ready a second or two late, and Chromium then drops its downloads, as for a new network.
	ip netns exec friend sh -c 'f=/proc/sys/net/ipv6/conf/default/disable_ipv6; [ ! -e $f ] || echo 1 >$f'
	ip link add name lan type veth peer name lan netns friend
	ip address add 192.168.77.1/24 dev lan
	ip link set lan up
	ip route add default via 192.168.77.2
	ip -n friend address add 192.168.77.2/24 dev lan
	ip -n friend link set lan up
	ip -n friend link set lo up
	ip -n friend route add default via 192.168.77.1 # without which a browser offers no address
	exec "$@"
fi

cd "$(dirname "$0")/../../.."
if [ "$(uname -s)" != Linux ]; then
	echo "The browser's tests are run in Linux network namespaces, so only on Linux." >&2
	exit 1
fi
tools/make/need.sh netns chromium
tools/make/web.sh
go build -tags nosdl,webpage -o .cache/browser/ ./tools/backtrack ./tools/backtrack-relay

# As the first process of its own namespace, the test takes every other with it when it ends.
isolate='unshare --net --mount --pid --fork --kill-child --mount-proc'
[ "$(id -u)" -eq 0 ] || isolate="$isolate --map-root-user"
exec go test -tags browser -count=1 -v -exec "$isolate ./run.sh --inside" ./tools/lab/browser "$@"
