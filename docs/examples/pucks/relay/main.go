// Relay introduces players of pucks, forwards for them, referees and takes spectators.
package main

import (
	"github.com/backtrack-game/backtrack/docs/examples/pucks/rules"
	"github.com/backtrack-game/backtrack/p2p/daemon"
	"github.com/backtrack-game/backtrack/p2p/referee"
)

func main() { daemon.Main(referee.For(rules.Game{})) }
