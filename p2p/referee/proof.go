package referee

import "github.com/backtrack-game/backtrack/p2p/rollback"

// Proven reports whether player's own game has shown the referee's state to be
// that of their match. Give a player a snapshot only once it has.
//
// Sound is not enough where the other player may lie. A checkpoint's running hash
// is its sender's word, so any state can be made to match one claim. It takes claims
// at two ticks, with the states between them, or a checkpoint given to [Referee.Prove].
func (r *Referee) Proven(player rollback.Player) bool {
	return r.accounts[player].proven && !r.broken()
}

// Prove is for a player whose base stands still, as it does in a dispute. It simulates
// from their checkpoint to the present. If that gives the referee's state the
// referee is Proven to them, and otherwise it is Astray. It reports false, and
// changes nothing, if it has no state to compare or lacks the inputs.
func (r *Referee) Prove(player rollback.Player, checkpoint rollback.Snapshot) (compared bool) {
	if r.Resting() || r.broken() || checkpoint.Tick > r.tick || !r.keepsInputsSince(checkpoint.Tick) {
		return false
	}
	if r.leadsToPresent(checkpoint) {
		r.accounts[player].proven = true
	} else {
		r.fault = Astray
	}
	return true
}

func (r *Referee) leadsToPresent(checkpoint rollback.Snapshot) bool {
	sim, err := r.game.load(checkpoint)
	if err != nil {
		return false
	}
	for tick := checkpoint.Tick; tick < r.tick && !sim.Over(); tick++ {
		sim.step(*r.inputs.At(tick))
	}
	return sim.Snapshot().Equal(r.Snapshot())
}

func (r *Referee) keepsInputsSince(tick rollback.Tick) bool {
	for ; tick < r.tick; tick++ {
		if r.inputs.At(tick) == nil {
			return false
		}
	}
	return true
}
