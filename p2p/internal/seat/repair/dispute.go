package repair

import (
	"cmp"
	"errors"
	"slices"
	"time"

	"github.com/backtrack-game/backtrack/p2p/internal/pace"
	"github.com/backtrack-game/backtrack/p2p/internal/protocol"
	"github.com/backtrack-game/backtrack/p2p/rollback"
)

// maxDesyncs within rollback.RepairTime of play mean that the cause is still there.
const maxDesyncs = 5

// rulingPatience is how long a guest who cannot vouch for the host's snapshot
// waits for the relay's: as long again as the host did. The host waits that
// long too for a relay that has had to start again.
const rulingPatience = 2 * protocol.RelayPatience

// dispute is a desync that awaits repair.
type dispute struct {
	opened   time.Time
	patience time.Duration // how long the relay has to rule
	mine     rollback.Mismatch
	theirs   *rollback.Mismatch

	ruling     *protocol.Ruling // the relay's
	doubted    bool             // this side cannot vouch for it
	peerDoubts bool
	peerRepair *protocol.Repaired
	peerWentOn time.Time          // when a guest first saw peerRepair
	promised   *protocol.Repaired // the same, while its state is on the way
}

// relayWrong reports whether neither player can vouch for the relay's ruling.
func (d *dispute) relayWrong() bool {
	peerPassedItOver := d.peerDoubts || d.peerRepair != nil
	return d.doubted && peerPassedItOver
}

// Advance opens a dispute if the session has seen a mismatch, and ends it if it can.
func (r *Repair[I]) Advance(turn *pace.Turn, relay Relay) Ready {
	r.open(turn.Now)
	if r.dispute != nil && r.ready.Verdict == PlayOn {
		r.ready.Verdict = r.resolve(turn, relay)
	}
	return r.takeReady()
}

func (r *Repair[I]) open(now time.Time) {
	mismatch, seen := r.session.Mismatch()
	if !seen || r.dispute != nil {
		return
	}
	r.dispute = &dispute{opened: now, patience: protocol.RelayPatience, mine: mismatch}
	r.ready.Opened = &r.dispute.mine
	r.tell(&protocol.Mismatch{Match: r.match, Mismatch: r.dispute.mine})
	r.reporter.report = pace.Every{}

	old := func(tick rollback.Tick) bool { return r.dispute.mine.Tick-tick > r.window }
	if r.recent = slices.DeleteFunc(append(r.recent, mismatch.Tick), old); len(r.recent) >= maxDesyncs {
		r.ready.Verdict = Persists
	}
}

func (r *Repair[I]) resolve(turn *pace.Turn, relay Relay) Verdict {
	d := r.dispute
	if r.reporter.refereeing == protocol.InputsDiffer {
		return InputsDiffer
	}
	if r.session.Confirmed()-d.mine.Tick >= r.window && d.promised == nil {
		return Persists
	}
	if d.ruling != nil && r.takeRuling(relay) {
		return PlayOn
	}
	relayFailed := d.relayWrong() || r.Absence(relay) != Present || turn.Waited(d.opened, d.patience)
	if r.player == rollback.Guest {
		return r.followHost(turn, relay, relayFailed)
	}
	if relayFailed && d.theirs != nil {
		r.restore(Restored{Repaired: r.ruleHere()})
		if !relay.Embedded {
			r.stoodIn = &d.mine
		}
	}
	return PlayOn
}

// takeRuling reports whether it restored the relay's ruling.
func (r *Repair[I]) takeRuling(relay Relay) bool {
	d := r.dispute
	vouched := !d.doubted && r.session.Vouches(d.ruling.Snapshot)
	peerTookIt := d.peerRepair != nil && d.peerRepair.Snapshot.Equal(d.ruling.Snapshot)
	credible := vouched || peerTookIt
	// A relay inside the host is the host.
	onHostsWord := !vouched && relay.Embedded && r.player == rollback.Guest
	if credible && r.restoreRuling(onHostsWord) {
		return true
	}
	if !d.doubted {
		d.doubted = true
		r.tell(&protocol.Doubt{Match: r.match, Epoch: d.mine.Epoch})
	}
	return false
}

func (r *Repair[I]) restoreRuling(unvouched bool) bool {
	return r.restore(Restored{Repaired: protocol.Repaired{Ruling: *r.dispute.ruling}, ByRelay: true, Unvouched: unvouched})
}

// followHost takes what the host has restored. While the relay may yet rule,
// it takes only the host's own ruling, and only one that it can check.
func (r *Repair[I]) followHost(turn *pace.Turn, relay Relay, relayFailed bool) Verdict {
	theirs := r.dispute.peerRepair
	if theirs == nil {
		return PlayOn
	}
	r.dispute.peerWentOn = cmp.Or(r.dispute.peerWentOn, turn.Now)
	vouched := r.session.Vouches(theirs.Snapshot)
	checkedStandIn := vouched && theirs.StandIn
	switch {
	case !relayFailed && !checkedStandIn:
		return PlayOn
	case !vouched && relay.ThirdParty():
		return r.holdOutForRuling(turn)
	case !r.restore(Restored{Repaired: *theirs, Unvouched: !vouched}):
		return BadSnapshot
	}
	return PlayOn
}

// holdOutForRuling takes the referee's state in place of the host's. If the
// host is honest the two are of one history, and the players agree afterwards.
func (r *Repair[I]) holdOutForRuling(turn *pace.Turn) Verdict {
	d := r.dispute
	if d.ruling != nil && r.restoreRuling(false) {
		return PlayOn
	}
	// An outage that held the host's word back has kept the referee from ruling too.
	if turn.Waited(d.opened, rulingPatience) && turn.Waited(d.peerWentOn, protocol.RelayPatience) {
		return Unvouched
	}
	return PlayOn
}

// SettleAlone ends any dispute with a fresh simulation, because the other side of it is gone.
func (r *Repair[I]) SettleAlone() Ready {
	if _, seen := r.session.Mismatch(); seen {
		r.restore(Restored{Repaired: r.ruleHere()})
	}
	return r.takeReady()
}

// ruleHere referees with a fresh simulation from the last agreed state.
func (r *Repair[I]) ruleHere() protocol.Repaired {
	mine, _ := r.session.Mismatch()
	ruling := protocol.Repaired{StandIn: true, RelayWrong: r.reporter.strayed()}
	var claims [2]*rollback.Mismatch
	claims[r.player] = &mine
	if d := r.dispute; d != nil {
		claims[r.player.Other()] = d.theirs
		ruling.RelayWrong = ruling.RelayWrong || d.relayWrong()
	}
	for player, claim := range claims {
		if claim == nil {
			continue
		}
		fresh := r.session.Simulate(claim.Tick)
		ruling.Wrong[player] = fresh.Running != claim.Running
		if fresh.Tick >= ruling.Snapshot.Tick {
			ruling.Snapshot = fresh
		}
	}
	return ruling
}

// restore ends the dispute, and reports whether the snapshot could be played.
func (r *Repair[I]) restore(restored Restored) bool {
	restored.Match, restored.Epoch = r.match, r.session.Epoch()
	if d := r.dispute; len(restored.Snapshot.State) > protocol.MaxState && d != nil && d.theirs != nil {
		// Each side can simulate forward from its base, so both have the later of the two.
		restored.Reference = r.session.Simulate(max(d.mine.Since, d.theirs.Since))
	}
	if r.session.Restore(restored.Snapshot) != nil {
		return false
	}
	r.dispute, r.ready.Restored = nil, &restored
	return true
}

// concerns reports whether a dispute of this match and epoch is open.
func (r *Repair[I]) concerns(match protocol.Match, epoch rollback.Epoch) bool {
	return r.dispute != nil && match == r.match && epoch == r.dispute.mine.Epoch
}

// HearMismatch takes the other player's account of a desync, which counts as seeing it here.
func (r *Repair[I]) HearMismatch(now time.Time, theirs protocol.Mismatch) Ready {
	if theirs.Match != r.match {
		return Ready{}
	}
	switch err := r.session.HearMismatch(theirs.Mismatch); {
	case err == nil:
		r.open(now)
		r.dispute.theirs = &theirs.Mismatch
	case errors.Is(err, rollback.ErrInputsDiffer):
		r.open(now)
		r.ready.Verdict = InputsDiffer
	}
	return r.takeReady()
}

// HearRuling takes the relay's ruling. The next Advance acts on it, as it does on the two below.
func (r *Repair[I]) HearRuling(ruling protocol.Ruling) {
	if r.concerns(ruling.Match, ruling.Epoch) && r.dispute.ruling == nil {
		r.dispute.ruling = &ruling
	}
}

// HearDoubt takes the other player's word that they cannot vouch for the ruling.
func (r *Repair[I]) HearDoubt(doubt protocol.Doubt) {
	if r.concerns(doubt.Match, doubt.Epoch) {
		r.dispute.peerDoubts = true
	}
}

// AwaitState is HearRepaired for a snapshot whose state follows. It reports whether that is wanted.
func (r *Repair[I]) AwaitState(repaired protocol.Repaired) bool {
	wanted := r.concerns(repaired.Match, repaired.Epoch) && r.player == rollback.Guest && r.dispute.promised == nil
	if wanted {
		r.dispute.promised = &repaired
	}
	return wanted
}

// HearState takes the state that was awaited.
func (r *Repair[I]) HearState(state []byte) {
	if d := r.dispute; d != nil && d.promised != nil {
		d.promised.Snapshot.State, d.peerRepair = state, d.promised
	}
}

// HearRepaired takes what the other player has restored.
func (r *Repair[I]) HearRepaired(repaired protocol.Repaired) {
	if r.concerns(repaired.Match, repaired.Epoch) {
		r.dispute.peerRepair = &repaired
	}
}
