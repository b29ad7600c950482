package match

import (
	"reflect"
	"slices"

	"github.com/backtrack-game/backtrack/client/internal/archive"
	"github.com/backtrack-game/backtrack/client/internal/lobby"
	"github.com/backtrack-game/backtrack/p2p"
	"github.com/backtrack-game/backtrack/p2p/rollback"
	"github.com/backtrack-game/backtrack/sim/modes"
)

// OnlineConfig describes one end of a match over the network.
type OnlineConfig struct {
	p2p.Network
	rollback.Options
	Player   Player
	Wish     modes.Wish // the host's
	Replays  archive.Place
	Observer Observer // may be nil

	// HowToUpdate, if set, is added to a failure that a newer build would mend.
	HowToUpdate string

	// Once leaves after one match, where otherwise a rematch is waited for. A
	// match with a tick limit is played once with each guest.
	Once bool
	// InjectDesync lists ticks at which this side's state is corrupted.
	InjectDesync []int32

	// Replan, if set, changes the plan that a resumed room had, for the matches that are yet to start.
	Replan func(modes.Plan) modes.Plan

	// Memory is what the room's lobby had, for a player who is coming back to it.
	Memory lobby.Memory
	// Lobby has the first match wait until both players are ready, if both set it.
	Lobby bool
	// Stay keeps a host's room open when its guest has gone, for anyone with the
	// code. A bot that hosts so is always ready for another match.
	Stay bool
}

// replanned returns plan itself unless Replan really changes it.
func (c *OnlineConfig) replanned(plan modes.Plan) modes.Plan {
	if c.Replan == nil {
		return plan
	}
	if next := c.Replan(plan); !reflect.DeepEqual(next, plan) {
		return next
	}
	return plan
}

// tamper is the hook behind InjectDesync. It is called whenever a tick is
// simulated, so a rollback over that tick corrupts it again.
func (c *OnlineConfig) tamper(tick rollback.Tick, state *modes.State) {
	if slices.Contains(c.InjectDesync, int32(tick)) {
		modes.Corrupt(state)
	}
}
