#!/bin/sh
# Makes the docs' pictures from real windows, under a virtual X server and over loopback:
# screenshot.png, of two bots in an online duel with the HUD on, and room.png.
#
# Usage: tools/screenshot.sh [PROGRAM]   (default: build one)
# Needs Xvfb, xdotool and ImageMagick.
set -eu
cd "$(dirname "$0")/.."

for tool in Xvfb xdotool import convert; do
	command -v "$tool" >/dev/null || {
		echo "screenshot: $tool is missing; install xvfb, xdotool and imagemagick" >&2
		exit 1
	}
done

work=$(mktemp -d)
started=
# shellcheck disable=SC2086 # a list of process ids
trap 'kill $started 2>/dev/null || true; wait; rm -rf "$work"' EXIT
trap 'exit 1' INT TERM

program=${1:-$work/bin/backtrack} # $work/backtrack is where it keeps its settings
[ $# -gt 0 ] || go build -o "$program" ./tools/backtrack

# await runs a command until it succeeds, for up to a minute.
await() {
	for _ in $(seq 600); do
		"$@" >/dev/null 2>&1 && return
		sleep 0.1
	done
	echo "screenshot: gave up waiting for: $*" >&2
	exit 1
}

Xvfb -displayfd 1 -screen 0 1280x720x24 -nolisten tcp -noreset >"$work/display" 2>/dev/null &
started=$!
await test -s "$work/display"
DISPLAY=:$(cat "$work/display")
export DISPLAY HOME="$work" XDG_CONFIG_HOME="$work" XDG_DATA_HOME="$work" BACKTRACK_BIND=127.0.0.1 BACKTRACK_RELAY=
export SDL_VIDEODRIVER=x11 SDL_AUDIODRIVER=dummy SDL_RENDER_DRIVER=software SDL_FRAMEBUFFER_ACCELERATION=0

"$program" host --name Cyan --bot fighter --strength hard --seed 4 --delay 0 --json >"$work/events" 2>/dev/null &
started="$! $started"
await grep hosting "$work/events"
invite=$(sed -n 's/.*"invite":"\([^"]*\)".*/\1/p' "$work/events")
"$program" join "$invite" --name Amber --headless --strength hard --delay 0 >/dev/null 2>&1 &
started="$! $started"

await xdotool search --name '^Round 1'
xdotool search --name '^Round 1' windowfocus --sync key F3
sleep 5 # the countdown, and the way to the first exchange of fire

# Nothing in this maze is as vivid as sparks and bullets, so of many pictures the
# one with the most vivid pixels there has the most going on.
for shot in $(seq 100); do
	import -silent -window root "$work/$shot.ppm"
	echo "$(convert "$work/$shot.ppm" -crop 760x520+260+110 -colorspace HCL -channel G -separate +channel \
		-threshold 55% -format '%[fx:int(mean*w*h)]' info:) $shot"
	xdotool search --name '^Round 1: Cyan 0-0' >/dev/null || break
done | sed '$d' | sort -rn | head -n 1 >"$work/best"
read -r _ best <"$work/best"
convert "$work/$best.ppm" -strip -define png:compression-level=9 docs/screenshot.png
echo "wrote docs/screenshot.png"

# press types into the window whose title matches a pattern, once there is one.
press() {
	title=$1
	shift
	await xdotool search --name "$title"
	window=$(xdotool search --name "$title" | head -n 1)
	xdotool windowraise "$window" windowfocus --sync "$window" "$@"
}

# shellcheck disable=SC2086 # all but the last, which is the X server
kill ${started% *}
touch "$work/backtrack/lesson-offered"
"$program" --name Cyan >/dev/null 2>&1 &
started="$! $started"
press '^Menu' key Down Down Return Return
await xdotool search --name '^Hosting'
code=$(xdotool search --name '^Hosting' getwindowname | cut -d ' ' -f 2)
host=$(xdotool search --name '^Hosting')
"$program" --name Amber >/dev/null 2>&1 &
started="$! $started"
press '^Menu' key Down Down Down Return
press '^Join' type "$code"
press '^Join' key Return
await xdotool search --name '^Room'
sleep 1
xdotool key r t sleep 0.5 type 'one more, then dinner?'
xdotool key Return
xdotool windowraise "$host" windowfocus --sync "$host" key t sleep 0.5 type 'you are on'
xdotool key Return
sleep 1
import -silent -window root -strip -define png:compression-level=9 docs/room.png
echo "wrote docs/room.png"
