// Package referee runs a third copy of a match, because two hashes that differ
// cannot say who is wrong. Both players report their confirmed inputs; when
// they dispute a hash, the referee names the wrong side and gives a snapshot.
//
// It is a state machine with no clock. It never predicts, never steps on one
// player's word, and keeps one live state, however long the match.
package referee

import (
	"errors"
	"fmt"

	"github.com/backtrack-game/backtrack/p2p/internal/ring"
	"github.com/backtrack-game/backtrack/p2p/rollback"
)

const (
	// maxLead is how far one player's account may run ahead of the other's.
	maxLead = 256
	// maxStart keeps a checkpoint's tick from overflowing in play.
	maxStart = 1 << 30
)

// Claim is a player's running hash at one tick.
type Claim struct {
	Tick    rollback.Tick
	Running rollback.Running
}

// Report is what a player tells the referee, a few times a second. Reports may
// be lost, repeated or reordered.
type Report struct {
	// Inputs are both players' confirmed inputs, for each tick from From on.
	From   rollback.Tick
	Inputs [][2]uint32
	// Base is the last state that the player knows to be good.
	Base Claim
	// Disputed is set while the player awaits a snapshot. Dispute is then the
	// player's own hash where the two differed in Epoch.
	Disputed bool
	Epoch    rollback.Epoch
	Dispute  Claim
}

// Ruling settles the dispute of one epoch.
type Ruling struct {
	Epoch    rollback.Epoch
	Snapshot rollback.Snapshot
	// Wrong tells, for each player, whether their hash differed from the referee's.
	Wrong [2]bool
}

// Standing is how far a referee can be trusted.
type Standing uint8

const (
	// Unproven means that not both players' hashes have yet matched the referee's.
	Unproven Standing = iota
	// Sound means that both have.
	Sound
	// Astray means that a state a player holds to be good differs from the
	// referee's. It must be replaced by a new referee.
	Astray
	// InputsDiffer means that the players gave different inputs for one tick.
	InputsDiffer
)

// Referee follows one match from a checkpoint.
type Referee struct {
	game     Game
	sim      simulation // nil during a rest
	tick     rollback.Tick
	inputs   ring.Ring[rollback.Tick, [2]uint32]
	running  ring.Ring[rollback.Tick, rollback.Running]
	accounts [2]account
	fault    Standing // Unproven until something goes wrong
	ruling   *Ruling
}

// account is what one player has said.
type account struct {
	next      rollback.Tick
	claim     Claim
	claimed   bool // claim awaits the referee's reaching its tick
	vouched   bool // a claim has matched, the last time at vouchedAt
	vouchedAt rollback.Tick
	proven    bool
	disputed  bool
	epoch     rollback.Epoch
	dispute   Claim
}

// New starts a referee from one player's checkpoint. It stays Unproven until
// the other player's hash bears the checkpoint out.
func New(game Game, checkpoint rollback.Snapshot) (*Referee, error) {
	if game.load == nil {
		return nil, errors.New("the game was not made by referee.For")
	}
	r := &Referee{
		game:     game,
		inputs:   ring.New[rollback.Tick, [2]uint32](game.history()),
		accounts: [2]account{{next: checkpoint.Tick}, {next: checkpoint.Tick}},
	}
	if err := r.load(checkpoint); err != nil {
		return nil, err
	}
	return r, nil
}

// load starts the simulation, and the history of its hashes, at checkpoint.
func (r *Referee) load(checkpoint rollback.Snapshot) error {
	if checkpoint.Tick < 0 || checkpoint.Tick > maxStart {
		return fmt.Errorf("the checkpoint's tick %d is out of range", checkpoint.Tick)
	}
	sim, err := r.game.load(checkpoint)
	if err != nil {
		return fmt.Errorf("reading the checkpoint: %w", err)
	}
	r.sim, r.tick = sim, checkpoint.Tick
	r.running = ring.New[rollback.Tick, rollback.Running](r.game.history())
	*r.running.Claim(r.tick) = checkpoint.Running
	return nil
}

// Hear takes one player's report, and simulates every tick that both have now reported.
func (r *Referee) Hear(player rollback.Player, report Report) {
	a := &r.accounts[player]
	if !a.claimed || r.Resting() {
		a.claim, a.claimed = report.Base, true
	}
	alreadyKnown := a.disputed && report.Epoch <= a.epoch
	if report.Disputed && !alreadyKnown {
		a.disputed, a.epoch, a.dispute = true, report.Epoch, report.Dispute
	}
	if skip := int64(a.next) - int64(report.From); skip >= 0 && skip < int64(len(report.Inputs)) {
		r.takeInputs(a, report.Inputs[skip:])
	}
	if r.Resting() {
		return
	}
	for i := range r.accounts {
		r.checkClaim(&r.accounts[i])
	}
	r.rule()
}

func (r *Referee) takeInputs(a *account, inputs [][2]uint32) {
	for _, pair := range inputs {
		switch {
		case r.broken() || r.over() || a.next >= r.tick+maxLead:
			return
		case a.next >= max(r.accounts[0].next, r.accounts[1].next):
			*r.inputs.Claim(a.next) = pair
		case *r.inputs.At(a.next) != pair:
			r.fault = InputsDiffer
			return
		default:
			r.step(pair)
		}
		a.next++
	}
}

func (r *Referee) over() bool { return !r.Resting() && r.sim.Over() }

func (r *Referee) step(inputs [2]uint32) {
	r.tick++
	if !r.Resting() {
		*r.running.Claim(r.tick) = r.sim.step(inputs)
	}
}

// broken reports whether something has gone wrong for good.
func (r *Referee) broken() bool { return r.fault != Unproven }

func (r *Referee) checkClaim(a *account) {
	// A referee that ended the match too early will never reach the claim.
	yetToReach := a.claim.Tick > r.tick && !r.sim.Over()
	if !a.claimed || r.broken() || yetToReach {
		return
	}
	a.claimed = false
	switch running := r.running.At(a.claim.Tick); {
	case running != nil && *running == a.claim.Running:
		secondMatch := a.vouched && a.claim.Tick != a.vouchedAt
		a.proven = a.proven || secondMatch
		a.vouched, a.vouchedAt = true, a.claim.Tick
	case running != nil || a.claim.Tick > r.tick:
		r.fault = Astray
	}
}

func (r *Referee) rule() {
	host, guest := &r.accounts[rollback.Host], &r.accounts[rollback.Guest]
	bothDispute := host.disputed && guest.disputed && host.epoch == guest.epoch
	alreadyRuled := r.ruling != nil && r.ruling.Epoch == host.epoch
	if r.Standing() != Sound || !bothDispute || alreadyRuled {
		return
	}
	ruling := Ruling{Epoch: host.epoch}
	for i, a := range r.accounts {
		running := r.running.At(a.dispute.Tick)
		if running == nil && !r.sim.Over() {
			return
		}
		ruling.Wrong[i] = running == nil || *running != a.dispute.Running
	}
	ruling.Snapshot = r.Snapshot()
	r.ruling = &ruling
}

// Forget drops whatever player has said that the other has not borne out. A
// player who rejoins may have lost inputs that only they had confirmed.
func (r *Referee) Forget(player rollback.Player) {
	a := &r.accounts[player]
	*a = account{next: r.tick, vouched: a.vouched, vouchedAt: a.vouchedAt, proven: a.proven}
}

// Standing returns how far the referee can be trusted.
func (r *Referee) Standing() Standing {
	if !r.broken() && r.accounts[0].vouched && r.accounts[1].vouched {
		return Sound
	}
	return r.fault
}

// Ruling returns the latest ruling, if there is one.
func (r *Referee) Ruling() (Ruling, bool) {
	if r.ruling == nil {
		return Ruling{}, false
	}
	return *r.ruling, true
}

// Tick returns the tick of the live state.
func (r *Referee) Tick() rollback.Tick { return r.tick }

// Next returns the first tick whose inputs player has yet to report.
func (r *Referee) Next(player rollback.Player) rollback.Tick { return r.accounts[player].next }

// Snapshot returns the live state, or the zero Snapshot during a rest.
func (r *Referee) Snapshot() rollback.Snapshot {
	if r.Resting() {
		return rollback.Snapshot{}
	}
	return r.sim.Snapshot()
}

// Since returns up to limit ticks of inputs from tick on, and the running hash
// after them. It reports false if tick is in the future or no longer kept.
func (r *Referee) Since(tick rollback.Tick, limit int) (inputs [][2]uint32, running rollback.Running, ok bool) {
	inputsKept := tick >= r.tick || r.inputs.At(tick) != nil
	if r.Resting() || r.running.At(tick) == nil || !inputsKept {
		return nil, 0, false
	}
	for ; tick < r.tick && len(inputs) < limit; tick++ {
		inputs = append(inputs, *r.inputs.At(tick))
	}
	return inputs, *r.running.At(tick), true
}
