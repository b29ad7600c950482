#!/usr/bin/env bash
# Gets the programs as a user would, outside the checkout, and plays a match with
# each copy against the headless amd64 build. All of it stays on loopback.
#
# Usage: tools/dist/try.sh [linux|windows|arm64|clone|go-install]...
# The archives come from `make dist`. The last two trials use what is committed.
set -euo pipefail
cd "$(dirname "$0")/../.."

checkout=$PWD
all='linux windows arm64 clone go-install'
ticks=600
patience=90 # seconds, for any one program

fail() {
	echo "$1" >&2
	exit 1
}

read -ra trials <<<"${*:-$all}"
for trial in "${trials[@]}"; do
	[[ " $all " == *" $trial "* ]] || fail "no trial is called '$trial'; choose from: $all"
done
[ -f dist/SHA256SUMS ] || fail "there are no archives to try; run make dist first"
(cd dist && sha256sum --check --quiet SHA256SUMS)

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
trap 'exit 130' INT TERM HUP
cd "$work"

# unpack PLATFORM prints the folder that its archive held.
unpack() {
	if [[ $1 == windows* ]]; then
		unzip -qo "$checkout"/dist/*-"$1".zip -d "$work"
	else
		tar -xzf "$checkout"/dist/*-"$1".tar.gz -C "$work"
	fi
	echo "$work"/backtrack-*-"$1"
}

# start NAME COMMAND... runs a program in the background, with its output in NAME.log
# and none of the user's settings.
start() {
	: >"$1.log"
	XDG_CONFIG_HOME=$work XDG_DATA_HOME=$work SDL_AUDIODRIVER=dummy timeout $patience "${@:2}" >>"$1.log" 2>&1 </dev/null &
}

# await NAME PATTERN prints the pattern's group, once the program started last has written it.
await() {
	local found='' running=yes
	while [ -z "$found" ] && [ -n "$running" ]; do
		kill -0 $! 2>/dev/null || running=''
		sleep 0.1
		found=$(sed -n "s/$2/\\1/p" "$1.log" | head -n 1)
	done
	[ -n "$found" ] || fail "$1 ended too soon: $(cat "$1.log")"
	echo "$found"
}

# use_display gives the programs started after it a desktop of their own.
use_display() {
	"$checkout/tools/make/need.sh" xvfb
	start display Xvfb -displayfd 1 -screen 0 1280x720x24 -nolisten tcp
	DISPLAY=:$(await display '^\([0-9][0-9]*\)$')
	export DISPLAY
	unset WAYLAND_DISPLAY
}

# play COMMAND... joins the reference build's match, and requires the same last hash.
play() {
	local flags=(--bind 127.0.0.1 --bot random --json) host invite hash
	start host "$reference/backtrack" host --headless --ticks $ticks --relay "${relay:-}" "${flags[@]}"
	host=$!
	invite=$(await host '.*"invite":"\([^"]*\)".*')
	start guest "$@" join "$invite" --record "guest.btr" "${flags[@]}"
	if ! wait $! || ! wait $host; then fail "the match failed: $(cat host.log guest.log)"; fi
	hash=$(grep -o "\"ticks\":$ticks,\"hash\":\"[0-9a-f]*\"" host.log) || fail "the host has no summary: $(cat host.log)"
	if ! grep -q "$hash.*\"desyncs\":0," guest.log; then fail "the two ended differently: $(cat host.log guest.log)"; fi
	"$reference/backtrack" check guest.btr >check.log || fail "the guest's replay does not verify: $(cat check.log)"
	echo "$ticks ticks, both on hash ${hash: -17:16}"
}

try_linux() {
	local game
	game=$(unpack linux-amd64)/backtrack
	if ldd "$game" | grep -vE 'linux-vdso|ld-linux|lib(c|m|dl|pthread|rt|resolv)\.so'; then fail "the game needs more than the C library"; fi
	use_display
	play "$game"
}

try_windows() {
	"$checkout/tools/make/need.sh" wine mingw zip
	local game
	game=$(unpack windows-amd64)/backtrack.exe
	use_display
	"$checkout/tools/wine.sh" "$game" --version >/dev/null # the first run makes Wine's prefix, which is slow
	play "$checkout/tools/wine.sh" "$game"
}

try_arm64() {
	"$checkout/tools/make/need.sh" qemu
	local folder
	folder=$(unpack linux-arm64-headless)
	start relay qemu-aarch64-static "$folder/backtrack-relay" --listen 127.0.0.1:0 --drain 0s
	relay=$(await relay '.*msg=listening udp=\([^ ]*\).*')
	play qemu-aarch64-static "$folder/backtrack" --headless
}

try_clone() {
	git clone -q "file://$checkout" clone
	make -s -C clone install PREFIX="$PWD/prefix" >&2
	use_display
	play prefix/bin/backtrack
}

# try_go_install has git fetch the module's path from the checkout.
try_go_install() {
	local module
	module=$(go -C "$checkout" list -m)
	"$checkout/tools/make/need.sh" sdl
	GIT_CONFIG_COUNT=1 GIT_CONFIG_KEY_0="url.file://$checkout.insteadOf" GIT_CONFIG_VALUE_0="https://$module" \
		GOPRIVATE=$module GOBIN=$PWD/gobin go install "$module/tools/backtrack@$(git -C "$checkout" rev-parse HEAD)"
	use_display
	play gobin/backtrack
}

stop_jobs() {
	for job in $(jobs -rp); do kill "$job" 2>/dev/null || true; done
	wait
}

reference=$(unpack linux-amd64-headless)
"$reference/backtrack" --version
for trial in "${trials[@]}"; do
	mkdir "$trial"
	outcome=$(
		set -e
		trap stop_jobs EXIT
		cd "$trial"
		"try_${trial/-/_}"
	)
	printf '%-11s %s\n' "$trial" "$outcome"
done
