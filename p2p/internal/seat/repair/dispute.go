package repair

import (
	"errors"
	"slices"
	"time"

	"github.com/backtrack-game/backtrack/p2p/internal/pace"
	"github.com/backtrack-game/backtrack/p2p/internal/protocol"
	"github.com/backtrack-game/backtrack/p2p/rollback"
)

const (
	// maxDesyncs within rollback.RepairTime of play mean that the cause is still there.
	maxDesyncs = 5
	// tieBreakPatience is how long players whose fresh states differ wait for a relay at the
	// match's end. Before that they wait for as long as they can play on, which an outage does not use up.
	tieBreakPatience = 3 * protocol.RelayPatience
)

// dispute is a desync that awaits repair.
type dispute struct {
	opened time.Time
	mine   rollback.Mismatch
	theirs *rollback.Mismatch

	// fresh is this player's state at the disputed tick, and own its digest. They follow theirs.
	fresh rollback.Snapshot
	own   rollback.Digest

	peer   witness
	ruling *protocol.Ruling
}

// tick returns the disputed tick, which both players have confirmed.
func (d *dispute) tick() rollback.Tick { return max(d.mine.Tick, d.theirs.Tick) }

// Advance opens a dispute if the session has seen a mismatch, and ends it if it can.
func (r *Repair[S, I]) Advance(turn *pace.Turn, relay Relay) Ready {
	r.open(turn.Now)
	if r.dispute != nil && r.ready.Verdict == PlayOn {
		r.ready.Verdict = r.resolve(turn, relay)
	}
	return r.takeReady()
}

func (r *Repair[S, I]) open(now time.Time) {
	mismatch, seen := r.session.Mismatch()
	if !seen || r.dispute != nil {
		return
	}
	r.dispute = &dispute{opened: now, mine: mismatch, peer: witness{awaited: true}}
	r.ready.Opened = &r.dispute.mine
	r.tell(&protocol.Mismatch{Match: r.match, Mismatch: mismatch})
	r.reporter.report = pace.Every{}

	old := func(tick rollback.Tick) bool { return mismatch.Tick-tick > r.window }
	if r.recent = slices.DeleteFunc(append(r.recent, mismatch.Tick), old); len(r.recent) >= maxDesyncs {
		r.ready.Verdict = Persists
	}
}

func (r *Repair[S, I]) resolve(turn *pace.Turn, relay Relay) Verdict {
	d := r.dispute
	if r.session.Recovery().Overdue() && d.peer.awaited {
		return Persists
	}
	if d.theirs == nil {
		return PlayOn
	}
	referee := r.referee(turn, relay)
	switch decision := decide(d.own, d.peer, referee); decision {
	case takeRelays, beOverruled:
		return r.restore(Restored{Snapshot: d.ruling.Snapshot, ByRelay: true, Overruled: decision == beOverruled, Wrong: d.ruling.Wrong})
	case keepOwn:
		return r.restore(Restored{Snapshot: d.fresh, Wrong: r.blame(), RelayWrong: referee.spoke || relay.Separate && r.reporter.strayed()})
	case stop:
		return BuildsDiffer
	}
	return PlayOn
}

// referee returns the relay as a witness. One inside the host is only the host again, and so is none.
func (r *Repair[S, I]) referee(turn *pace.Turn, relay Relay) witness {
	d := r.dispute
	switch {
	case !relay.Separate || !relay.Referees:
		return witness{}
	case d.ruling != nil && d.ruling.Disputed == d.tick():
		return witness{spoke: true, digest: d.ruling.Snapshot.Digest()}
	case r.session.Recovery().Overdue():
		return witness{}
	case d.peer.spoke && !d.peer.computed(d.own):
		return witness{awaited: !r.session.Over() || !turn.Waited(d.opened, tieBreakPatience)}
	}
	return witness{awaited: r.Absence(relay) == Present && !turn.Waited(d.opened, protocol.RelayPatience)}
}

// blame says whose hash, where they saw the mismatch, a fresh simulation does not bear out.
func (r *Repair[S, I]) blame() (wrong [2]bool) {
	wrongAt := func(mismatch *rollback.Mismatch) bool {
		return mismatch != nil && r.session.Recovery().Simulate(mismatch.Tick).Running != mismatch.Running
	}
	wrong[r.player], wrong[r.player.Other()] = wrongAt(&r.dispute.mine), wrongAt(r.dispute.theirs)
	return wrong
}

// restore ends the dispute. A snapshot that this build cannot even play is of another build.
func (r *Repair[S, I]) restore(restored Restored) Verdict {
	if r.session.Recovery().Restore(restored.Snapshot) != nil {
		return BuildsDiffer
	}
	r.dispute, r.ready.Restored = nil, &restored
	return PlayOn
}

// Recheck is for when the other player has gone, and so will confirm nothing more. It opens
// a dispute if a fresh simulation differs from the live state. [Repair.SettleAlone] must follow.
func (r *Repair[S, I]) Recheck(now time.Time) Ready {
	r.session.Recovery().Recheck()
	r.open(now)
	return r.takeReady()
}

// SettleAlone ends any dispute with what has been heard so far.
func (r *Repair[S, I]) SettleAlone() Ready {
	d := r.dispute
	if d == nil {
		return Ready{}
	}
	d.peer.awaited = false
	if decide(d.own, d.peer, witness{}) == stop {
		return Ready{Verdict: BuildsDiffer}
	}
	r.ready.Verdict = r.restore(Restored{Snapshot: r.session.Recovery().Simulate(r.session.Confirmed()), Wrong: r.blame()})
	return r.takeReady()
}

// concerns reports whether a dispute of this match and epoch is open.
func (r *Repair[S, I]) concerns(match protocol.Match, epoch rollback.Epoch) bool {
	return r.dispute != nil && match == r.match && epoch == r.dispute.mine.Epoch
}

// HearMismatch takes the other player's account of a desync, which counts as seeing it here.
func (r *Repair[S, I]) HearMismatch(now time.Time, theirs protocol.Mismatch) Ready {
	if repeated := r.dispute != nil && r.dispute.theirs != nil; repeated || theirs.Match != r.match {
		return Ready{}
	}
	switch err := r.session.Recovery().HearMismatch(theirs.Mismatch); {
	case err == nil:
		r.open(now)
		r.simulateAfresh(theirs.Mismatch)
	case errors.Is(err, rollback.ErrInputsDiffer):
		r.open(now)
		r.ready.Verdict = InputsDiffer
	}
	return r.takeReady()
}

func (r *Repair[S, I]) simulateAfresh(theirs rollback.Mismatch) {
	d := r.dispute
	d.theirs = &theirs
	d.fresh = r.session.Recovery().Simulate(d.tick())
	d.own = d.fresh.Digest()
	r.tell(&protocol.Fresh{Match: r.match, Epoch: d.mine.Epoch, Tick: d.tick(), Digest: d.own})
}

// HearFresh takes what the other player computed. The next Advance acts on it, as it does on a ruling.
func (r *Repair[S, I]) HearFresh(theirs protocol.Fresh) {
	if d := r.dispute; r.concerns(theirs.Match, theirs.Epoch) && d.theirs != nil && d.peer.awaited {
		d.peer = witness{spoke: true, digest: theirs.Digest}
	}
}

// HearRuling takes what the relay computed.
func (r *Repair[S, I]) HearRuling(ruling protocol.Ruling) {
	if r.concerns(ruling.Match, ruling.Epoch) {
		r.dispute.ruling = &ruling
	}
}
