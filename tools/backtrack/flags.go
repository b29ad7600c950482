package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/backtrack-game/backtrack/p2p/invite"
	"github.com/backtrack-game/backtrack/p2p/rollback"
)

// variable returns the environment variable that stands in for a flag.
func variable(flag string) []string {
	return []string{"BACKTRACK_" + strings.ToUpper(strings.ReplaceAll(flag, "-", "_"))}
}

// valueFlag is a flag that takes a value. Numbers too are read as text, so that
// one place checks their range and words the error: see [options].
func valueFlag(name, usage string) cli.Flag {
	return &cli.StringFlag{Name: name, Usage: usage, EnvVars: variable(name)}
}

// listFlag may be given several times.
func listFlag(name, usage string) cli.Flag {
	return &cli.StringSliceFlag{Name: name, Usage: usage, EnvVars: variable(name)}
}

func switchFlag(name, usage string) cli.Flag {
	return &cli.BoolFlag{Name: name, Usage: usage, EnvVars: variable(name), DisableDefaultText: true}
}

func jsonFlag() cli.Flag {
	return switchFlag("json", "print JSON on stdout, and words for people on stderr")
}

func verboseFlag() cli.Flag {
	return switchFlag("verbose", "log phases, paths and repairs on stderr")
}

func showAddressesFlag(usage string) cli.Flag { return switchFlag("show-addresses", usage) }

func nameFlag() cli.Flag { return valueFlag("name", "the `NAME` that the other player sees") }

func seedFlag() cli.Flag {
	return valueFlag("seed", "generate the maze from `N` (default: a random one)")
}

func strengthFlag() cli.Flag {
	return valueFlag("strength", "the fighter bot's `LEVEL`: rookie, easy, normal or hard (default: normal)")
}

func recordFlag() cli.Flag {
	return valueFlag("record", "write the replay to `FILE` (default: your data folder)")
}

// planFlags choose the match.
func planFlags() []cli.Flag {
	return []cli.Flag{
		valueFlag("mode", "the `MODE`: duel, classic or ricochet (default: duel)"),
		valueFlag("variant", "the duel's `VARIANT`: one-hit, last-bullet, pinball, barrage, ice, squeeze or shuffle"),
		switchFlag("one-hit", "the same as --variant one-hit"),
		valueFlag("handicap", "give player 1 `N` more HP in the duel, or player 2 if it is negative: up to 4"),
		valueFlag("maze", "play on the maze in `FILE`, or on a built-in one by its name"),
		seedFlag(),
	}
}

// socketFlags say how to reach the network.
func socketFlags() []cli.Flag {
	return []cli.Flag{
		valueFlag("bind", "listen on `IP`; with a loopback address, nothing leaves the machine"),
		valueFlag("port", fmt.Sprintf("listen on UDP port `N` (default for a host: %d, or the next free one)", invite.DefaultPort)),
		valueFlag("relay", "use the relay at `HOST[:PORT]` (default: the one in your settings)"),
	}
}

// relayKeyFlag matters only to whoever opens the room.
func relayKeyFlag() cli.Flag {
	return valueFlag("relay-key", "the `KEY` of a relay that asks hosts for one")
}

// netcodeFlags tune one seat.
func netcodeFlags() []cli.Flag {
	return []cli.Flag{
		nameFlag(),
		switchFlag("relay-only", "play through the relay, and keep your address from the other player"),
		valueFlag("delay", fmt.Sprintf("input delay in `TICKS`: auto, or 0 to %d (default: auto)", rollback.MaxDelay)),
		valueFlag("max-rollback", fmt.Sprintf("predict at most `N` ticks (default: %d)", rollback.DefaultMaxRollback)),
		verboseFlag(),
	}
}

// seatFlags are those of both host and join.
func seatFlags() []cli.Flag {
	return slices.Concat(socketFlags(), internetFlags(), netcodeFlags(), []cli.Flag{
		switchFlag("headless", "open no window: a bot plays one match"),
		valueFlag("bot", "let a `BOT` play: fighter or random (default when headless: fighter)"),
		strengthFlag(),
		recordFlag(),
		valueFlag("inject-desync", "corrupt this side's state at `TICK[,TICK…]`, to try the repair"),
		valueFlag("clock-rate", "run this side's clock `X` times as fast, to try time sync"),
		jsonFlag(),
	})
}

func menuFlags() []cli.Flag {
	return slices.Concat(socketFlags(), []cli.Flag{relayKeyFlag()}, internetFlags(), netcodeFlags())
}
