// Backtrack-relay introduces Backtrack players to each other, forwards between
// those who cannot meet, deals mazes and referees desyncs. docs/relay.md is its guide.
//
// It is package daemon, given this game and its mazes.
package main

import (
	"fmt"
	"strconv"

	"github.com/urfave/cli/v2"

	"github.com/backtrack-game/backtrack/p2p/daemon"
	"github.com/backtrack-game/backtrack/p2p/referee"
	"github.com/backtrack-game/backtrack/p2p/relay"
	"github.com/backtrack-game/backtrack/sim/duel"
	"github.com/backtrack-game/backtrack/sim/maze"
	"github.com/backtrack-game/backtrack/sim/modes"
	"github.com/backtrack-game/backtrack/tools/internal/webpage"
)

// release is set by the build: -ldflags "-X main.release=1.2.3".
var release = "0.3.0"

// builtIn, in place of a folder, deals the arenas that ship with the game.
const builtIn = "built-in"

func main() { program().Main() }

func program() daemon.Program {
	var mazes string
	return daemon.Program{
		Name:    "backtrack-relay",
		Version: fmt.Sprintf("%s (protocol %d, rules %d)", release, relay.ProtocolVersion, duel.RulesVersion),
		Flags: []cli.Flag{&cli.StringFlag{
			Name: "mazes", Destination: &mazes, EnvVars: daemon.Variable("mazes"),
			Usage: "deal the mazes in `DIR`, or with \"" + builtIn + "\" the game's own, instead of generated ones",
		}},
		Page:      webpage.Files,
		Configure: func() (relay.Config, []any, error) { return configure(mazes) },
		HostLine:  hostLine,
	}
}

func configure(mazes string) (cfg relay.Config, about []any, err error) {
	var arenas []maze.Arena
	if mazes == builtIn {
		arenas = maze.BuiltIn()
	} else if mazes != "" {
		if arenas, err = maze.ReadDir(mazes); err != nil {
			return cfg, nil, err
		}
	}
	game, dealt := modes.Game{}, "generated"
	for _, arena := range arenas {
		game.Arenas, dealt = append(game.Arenas, arena.Layout), strconv.Itoa(len(arenas))
	}
	about = []any{"release", release, "rules", duel.RulesVersion, "mazes", dealt}
	return relay.Config{Games: []referee.Game{referee.For(game)}, MaxState: modes.MaxState}, about, nil
}

func hostLine(relay string, gated bool) string {
	line := "backtrack host --relay " + relay
	if gated {
		line += " --relay-key KEY"
	}
	return line
}
