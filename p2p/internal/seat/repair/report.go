package repair

import (
	"time"

	"github.com/backtrack-game/backtrack/p2p/internal/pace"
	"github.com/backtrack-game/backtrack/p2p/internal/protocol"
	"github.com/backtrack-game/backtrack/p2p/referee"
	"github.com/backtrack-game/backtrack/p2p/rollback"
)

const (
	// reportEvery keeps the referee and spectators a quarter of a second behind,
	// for about 300 bytes a second.
	reportEvery = 250 * time.Millisecond
	// urgentEvery is the pace while someone is waiting on the referee.
	urgentEvery = 50 * time.Millisecond
	// checkpointEvery gives a checkpoint time to arrive before another is sent.
	checkpointEvery = time.Second
)

// reporter keeps the relay's referee up to date.
type reporter struct {
	next       rollback.Tick // the referee has this side's account up to here
	moving     bool          // its last answer showed it catching up
	refereeing protocol.Refereeing
	report     pace.Every
	checkpoint pace.Every
}

// strayed reports whether the referee has disagreed with both players.
func (r *reporter) strayed() bool {
	return r.refereeing == protocol.Strayed || r.refereeing == protocol.GaveUp
}

// Absence is why the host must stand in for the relay. It finishes the sentence "the relay ...".
type Absence string

// Present means that the relay can referee.
const Present Absence = ""

// Absence says whether the relay can referee this match.
func (r *Repair[I]) Absence(relay Relay) Absence {
	switch {
	case !relay.Referees:
		return "does not have this game's rules"
	case r.reporter.strayed():
		return "simulates this match differently from the players"
	case r.reporter.refereeing == protocol.InputsDiffer:
		return "has two different accounts of this match"
	case relay.Refusing:
		return "has no place for this player"
	case relay.Silent:
		return "is not answering"
	}
	return Present
}

// Reported reports whether the referee, and so any spectator, has all of the match that it will get.
func (r *Repair[I]) Reported(relay Relay) bool {
	caughtUp := r.reporter.refereeing == protocol.Following && r.reporter.next >= r.session.Confirmed()
	return caughtUp || r.Absence(relay) != Present
}

// Readmitted starts afresh with a relay that may have restarted.
func (r *Repair[I]) Readmitted() {
	r.reporter = reporter{next: r.reporter.next}
	if r.dispute != nil {
		r.dispute.patience = rulingPatience
	}
}

// Report returns a report for the referee, or nil if none is due.
func (r *Repair[I]) Report(turn *pace.Turn, relay Relay) *protocol.Report {
	listening := relay.InRoom && relay.Referees && r.reporter.refereeing != protocol.GaveUp
	if !listening || !turn.Every(&r.reporter.report, r.reportPeriod(relay)) {
		return nil
	}
	report := protocol.Report{Match: r.match, Report: referee.Report{From: r.reporter.next}}
	report.Base.Tick, report.Base.Running, _ = r.session.Base()
	if mine := r.unsettled(); mine != nil {
		report.Disputed, report.Epoch = true, mine.Epoch
		report.Dispute = referee.Claim{Tick: mine.Tick, Running: mine.Running}
	}
	for tick := report.From; len(report.Inputs) < protocol.SentTicks; tick++ {
		inputs, ok := r.session.InputsAt(tick)
		if !ok {
			break
		}
		report.Inputs = append(report.Inputs, [2]uint32{uint32(inputs[0]), uint32(inputs[1])})
	}
	return &report
}

// unsettled returns this side of the desync that the referee should rule on, if any. A host who has
// stood in goes on asking, since its guest may be holding out for a ruling, and that takes both sides.
func (r *Repair[I]) unsettled() *rollback.Mismatch {
	if r.dispute != nil {
		return &r.dispute.mine
	}
	if _, _, agreed := r.session.Base(); agreed {
		r.stoodIn = nil
	}
	return r.stoodIn
}

func (r *Repair[I]) reportPeriod(relay Relay) time.Duration {
	if relay.Silent || r.reporter.refereeing != protocol.Following {
		return reportEvery
	}
	behind := r.session.Confirmed() - r.reporter.next
	lacksTheEnd := behind > 0 && r.session.Over()
	catchingUp := behind > protocol.SentTicks && r.reporter.moving
	if r.dispute != nil || lacksTheEnd || catchingUp {
		return urgentEvery
	}
	return reportEvery
}

// HearStatus takes the answer to a report, and returns a checkpoint if the referee needs one.
func (r *Repair[I]) HearStatus(now time.Time, status protocol.Status, relay Relay) *protocol.Checkpoint {
	if status.Match != r.match {
		return nil
	}
	told := &r.reporter
	told.refereeing = status.Refereeing
	needed := status.Refereeing == protocol.NeedsCheckpoint || status.Refereeing == protocol.Strayed
	if status.Refereeing == protocol.Following {
		told.next, told.moving = status.Next, status.Next > told.next
		// A referee that is further behind than this side remembers must start again.
		_, kept := r.session.InputsAt(told.next)
		needed = !kept && told.next < r.session.Confirmed()
	}
	if !needed || !relay.Idle || !told.checkpoint.Due(now, checkpointEvery) {
		return nil
	}
	told.next, _, _ = r.session.Base()
	snapshot := r.session.Simulate(told.next)
	if len(snapshot.State) > protocol.MaxState {
		return nil // it has outgrown every relay, so the host must referee
	}
	return &protocol.Checkpoint{Match: r.match, Snapshot: snapshot}
}
