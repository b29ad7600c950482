#!/bin/sh
# Plays one duel against a bot in a second process, over UDP on loopback. Where
# no window can be opened, another bot takes the player's seat.
set -eu
cd "$(dirname "$0")/../.."

headless_seconds=20
work=$(mktemp -d)
bot=''
trap 'stop_bot; rm -rf "$work"' EXIT
trap 'exit 130' INT TERM HUP

# backtrack NAME ARGUMENT... becomes the program, with its events in $work/NAME.json.
# The empty relay overrides one in the player's settings.
backtrack() {
	events=$work/$1.json
	shift
	exec bin/backtrack "$@" --bind 127.0.0.1 --relay '' --json >"$events"
}

# start_bot [FLAG]... returns once the bot is hosting, and sets invite.
start_bot() {
	: >"$work/bot.json"
	(
		export XDG_DATA_HOME="$work"
		backtrack bot host --headless --name Bot "$@" 2>"$work/bot.log"
	) &
	bot=$! invite=''
	while [ -z "$invite" ]; do
		if ! kill -0 "$bot" 2>/dev/null; then
			echo "The bot could not host: $(cat "$work/bot.log")" >&2
			exit 1
		fi
		sleep 0.1
		invite=$(sed -n 's/.*"invite":"\([^"]*\)".*/\1/p' "$work/bot.json" | head -n 1)
	done
}

stop_bot() {
	if [ -n "$bot" ] && kill "$bot" 2>/dev/null; then wait "$bot" || true; fi
}

start_bot
echo "A bot is hosting on 127.0.0.1. Joining it."
(backtrack player join "$invite") && exit
grep -q '"reason":"no_window"' "$work/player.json" || exit 1

echo "So a second bot takes your seat, and they play here for $headless_seconds seconds without a window."
stop_bot
start_bot --ticks $((60 * headless_seconds))
(backtrack player join "$invite" --headless --name Stand-in)
