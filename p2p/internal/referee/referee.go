// Package referee runs a third copy of a match, because two hashes that differ
// cannot say who is wrong. Both players report their confirmed inputs; when
// they dispute a hash, the referee names the wrong side and gives a snapshot.
//
// It is a state machine with no clock. It never predicts, and never takes one player's
// word: it starts from a state whose digest both report, and steps on inputs that both report.
package referee

import (
	"errors"
	"fmt"

	"github.com/backtrack-game/backtrack/p2p/internal/input"
	"github.com/backtrack-game/backtrack/p2p/internal/ring"
	"github.com/backtrack-game/backtrack/p2p/internal/trail"
	"github.com/backtrack-game/backtrack/p2p/rollback"
)

const (
	// maxLead is how far one player's account may run ahead of the other's.
	maxLead = 256
	// maxStart keeps a checkpoint's tick from overflowing in play.
	maxStart = 1 << 30
)

// TickHash is a player's running hash at one tick.
type TickHash struct {
	Tick    rollback.Tick
	Running rollback.Running
}

// Report is what a player tells the referee, a few times a second. Reports may
// be lost, repeated or reordered.
type Report struct {
	// Inputs are both players' confirmed inputs, for each tick from From on.
	From   rollback.Tick
	Inputs [][2]input.Packed
	// Base is the last state that the player knows to be good.
	Base TickHash
	// Disputed is set while the player awaits a snapshot. Dispute is then the
	// player's own hash where the two differed in Epoch.
	Disputed bool
	Epoch    rollback.Epoch
	Dispute  TickHash
}

// Ruling settles the dispute of one epoch.
type Ruling struct {
	Epoch rollback.Epoch
	// Disputed is the later of the players' two ticks. Snapshot is of that tick, or of the match's end if that came first.
	Disputed rollback.Tick
	Snapshot rollback.Snapshot
	// Wrong tells, for each player, whether their hash differed from the referee's.
	Wrong [2]bool
}

// Standing is how far a referee can be trusted.
type Standing uint8

const (
	// Unproven means that not both players have yet vouched for the state that it starts from.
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
	sim      simulation
	start    rollback.Digest
	trail    trail.Trail
	work     int // ticks simulated
	tick     rollback.Tick
	inputs   inputLog
	running  ring.Ring[rollback.Tick, rollback.Running]
	accounts [2]account
	fault    Standing // Unproven until something goes wrong
	ruling   *Ruling
}

// account is what one player has said.
type account struct {
	next      rollback.Tick
	early     input.Early[rollback.Tick, Report]
	base      TickHash
	unchecked bool // base awaits the referee's reaching its tick
	vouched   bool // for the start
	disputed  bool
	epoch     rollback.Epoch
	dispute   TickHash
}

// New starts a referee from a checkpoint. It takes no report of a player's until they have vouched for that.
func New(game Game, checkpoint rollback.Snapshot) (*Referee, error) {
	if game.load == nil {
		return nil, errors.New("the game was not made by referee.For")
	}
	if checkpoint.Tick < 0 || checkpoint.Tick > maxStart {
		return nil, fmt.Errorf("the checkpoint's tick %d is out of range", checkpoint.Tick)
	}
	sim, err := game.load(checkpoint)
	if err != nil {
		return nil, fmt.Errorf("reading the checkpoint: %w", err)
	}
	r := &Referee{
		game: game, sim: sim, start: checkpoint.Digest(), trail: trail.Trail{checkpoint}, tick: checkpoint.Tick,
		inputs:   game.newLog(game.history()),
		running:  ring.New[rollback.Tick, rollback.Running](game.history()),
		accounts: [2]account{{next: checkpoint.Tick}, {next: checkpoint.Tick}},
	}
	*r.running.Claim(r.tick) = checkpoint.Running
	return r, nil
}

// Vouch takes the digest of a player's own state at tick, if that is where the referee starts.
func (r *Referee) Vouch(player rollback.Player, tick rollback.Tick, digest rollback.Digest) {
	a := &r.accounts[player]
	if a.vouched || tick != r.tick {
		return
	}
	if a.vouched = digest == r.start; !a.vouched {
		r.fault = Astray
	}
}

// Vouched reports whether player has vouched for the start.
func (r *Referee) Vouched(player rollback.Player) bool { return r.accounts[player].vouched }

// Hear takes one player's report, and simulates every tick that both have now reported.
func (r *Referee) Hear(player rollback.Player, report Report) {
	a := &r.accounts[player]
	if !a.vouched {
		return
	}
	if !a.unchecked {
		a.base, a.unchecked = report.Base, true
	}
	alreadyKnown := a.disputed && report.Epoch <= a.epoch
	if report.Disputed && !alreadyKnown {
		a.disputed, a.epoch, a.dispute = true, report.Epoch, report.Dispute
	}
	if report.From > a.next {
		a.early.Hold(report.From, report)
	}
	for lot, ok := report, true; ok; lot, ok = a.early.Take(a.next) {
		if skip := int64(a.next) - int64(lot.From); skip >= 0 && skip < int64(len(lot.Inputs)) {
			r.takeInputs(a, lot.Inputs[skip:])
		}
	}
	// A ruling is simulated from the trail, which must therefore not run on past a dispute.
	pastDispute := report.Disputed && r.tick > report.Dispute.Tick
	if !pastDispute && int(r.tick-r.trail.Newest().Tick) >= r.game.TicksPerSecond() {
		r.trail = r.trail.Add(r.Snapshot()).Reaching(r.tick - rollback.Tick(r.game.rate.Ticks(trail.Span)))
	}
	for i := range r.accounts {
		r.checkBase(&r.accounts[i])
	}
	r.rule()
}

func (r *Referee) takeInputs(a *account, inputs [][2]input.Packed) {
	for _, pair := range inputs {
		if r.broken() || r.sim.Over() || a.next >= r.tick+maxLead {
			return
		}
		isFirst := a.next >= max(r.accounts[0].next, r.accounts[1].next)
		if isFirst {
			r.inputs.put(a.next, pair)
		}
		// What is no input of this game does not come back as it was put.
		if held, _ := r.inputs.at(a.next); held != pair {
			r.fault = InputsDiffer
			return
		}
		if !isFirst {
			r.tick, r.work = r.tick+1, r.work+1
			*r.running.Claim(r.tick) = r.sim.step(pair)
		}
		a.next++
	}
}

// broken reports whether something has gone wrong for good.
func (r *Referee) broken() bool { return r.fault != Unproven }

func (r *Referee) checkBase(a *account) {
	// A referee that ended the match too early will never reach the base.
	yetToReach := a.base.Tick > r.tick && !r.sim.Over()
	if !a.unchecked || r.broken() || yetToReach {
		return
	}
	a.unchecked = false
	running := r.running.At(a.base.Tick)
	if differs := running != nil && *running != a.base.Running; differs || a.base.Tick > r.tick {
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
	ruling := Ruling{Epoch: host.epoch, Disputed: max(host.dispute.Tick, guest.dispute.Tick)}
	if yetToReach := ruling.Disputed > r.tick && !r.sim.Over(); yetToReach {
		return
	}
	for i := range r.accounts {
		a := &r.accounts[i]
		running := r.running.At(a.dispute.Tick)
		ruling.Wrong[i] = running == nil || *running != a.dispute.Running
	}
	var ok bool
	if ruling.Snapshot, ok = r.snapshotAt(min(ruling.Disputed, r.tick)); ok {
		r.ruling = &ruling
	}
}

// snapshotAt simulates afresh to a tick that has been played, unless that is too long ago.
func (r *Referee) snapshotAt(tick rollback.Tick) (rollback.Snapshot, bool) {
	earlier := r.trail.UpTo(tick)
	if len(earlier) == 0 {
		return rollback.Snapshot{}, false
	}
	from := earlier.Newest()
	inputs, kept := r.Since(from.Tick, int(tick-from.Tick))
	if !kept {
		return rollback.Snapshot{}, false
	}
	sim, err := r.game.load(from)
	if err != nil {
		return rollback.Snapshot{}, false
	}
	for _, pair := range inputs {
		sim.step(pair)
	}
	r.work += len(inputs)
	return sim.Snapshot(), true
}

// Forget drops whatever player has said that the other has not borne out. A
// player who rejoins may have lost inputs that only they had confirmed.
func (r *Referee) Forget(player rollback.Player) {
	a := &r.accounts[player]
	*a = account{next: r.tick, vouched: a.vouched}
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

// Work returns how many ticks have been simulated in all.
func (r *Referee) Work() int { return r.work }

// Snapshot returns the live state.
func (r *Referee) Snapshot() rollback.Snapshot { return r.sim.Snapshot() }

// Oldest returns a state from a few seconds ago, for players who have both crashed.
func (r *Referee) Oldest() rollback.Snapshot { return r.trail[0] }

// RunningAt returns the running hash of a tick that [Referee.Since] has reached.
func (r *Referee) RunningAt(tick rollback.Tick) rollback.Running { return *r.running.At(tick) }

// Since returns up to limit ticks of inputs from tick on.
// It reports false if tick is in the future or no longer kept.
func (r *Referee) Since(tick rollback.Tick, limit int) (inputs [][2]input.Packed, ok bool) {
	_, held := r.inputs.at(tick)
	inputsKept := held || tick >= r.tick
	if r.running.At(tick) == nil || !inputsKept {
		return nil, false
	}
	for ; tick < r.tick && len(inputs) < limit; tick++ {
		pair, _ := r.inputs.at(tick)
		inputs = append(inputs, pair)
	}
	return inputs, true
}
