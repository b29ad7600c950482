// Check verifies a recording of pucks, or compares two.
package main

import (
	"github.com/backtrack-game/backtrack/docs/examples/pucks/rules"
	"github.com/backtrack-game/backtrack/p2p/checker"
)

func main() { checker.Main(rules.Game{}) }
