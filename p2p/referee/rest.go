package referee

import (
	"errors"

	"github.com/backtrack-game/backtrack/p2p/rollback"
)

// Rest stops the simulation until [Referee.Wake]. The referee goes on taking
// both players' inputs, and keeps its standing, but checks no hash and has no
// state. That suits one inside a player's own program, which has a good state
// at hand whenever one is wanted.
func (r *Referee) Rest() { r.sim = nil }

// Resting reports whether the referee awaits Wake.
func (r *Referee) Resting() bool { return r.sim == nil }

// Wake ends a rest at a checkpoint that the caller trusts, and simulates the
// inputs that have been reported since. After an error the rest goes on.
func (r *Referee) Wake(checkpoint rollback.Snapshot) error {
	present := r.tick
	if !r.keepsInputsSince(checkpoint.Tick) {
		return errors.New("the checkpoint is older than the inputs that are kept")
	}
	if err := r.load(checkpoint); err != nil {
		return err
	}
	for r.tick < present && !r.sim.Over() {
		r.step(*r.inputs.At(r.tick))
	}
	for i := range r.accounts {
		r.accounts[i].next = max(r.accounts[i].next, r.tick)
	}
	return nil
}
