package repair

import (
	"time"

	"github.com/backtrack-game/backtrack/p2p/internal/input"
	"github.com/backtrack-game/backtrack/p2p/internal/pace"
	"github.com/backtrack-game/backtrack/p2p/internal/playhead"
	"github.com/backtrack-game/backtrack/p2p/internal/protocol"
	"github.com/backtrack-game/backtrack/p2p/internal/referee"
	"github.com/backtrack-game/backtrack/p2p/internal/trail"
	"github.com/backtrack-game/backtrack/p2p/internal/wire"
	"github.com/backtrack-game/backtrack/p2p/rollback"
)

const (
	// reportEvery keeps the referee and spectators a quarter of a second behind,
	// for about 300 bytes a second.
	reportEvery = 250 * time.Millisecond
	// urgentEvery is the pace while someone is waiting on the referee, for each datagram of a report.
	urgentEvery = 50 * time.Millisecond
	// checkpointEvery gives a checkpoint time to arrive before another is sent.
	checkpointEvery = time.Second
)

// reporter keeps the relay's referee up to date.
type reporter struct {
	next       rollback.Tick // the referee has this side's account up to here
	moving     bool          // its last answer showed it catching up
	lots       int           // how many reports went last time
	refereeing protocol.Refereeing
	report     pace.Every
	checkpoint pace.Every
}

// strayed reports whether the referee has disagreed with both players.
func (r *reporter) strayed() bool {
	return r.refereeing == protocol.Strayed || r.refereeing == protocol.GaveUp
}

// Absence is why the relay cannot referee. It finishes the sentence "the relay ...".
type Absence string

// Present means that the relay can referee.
const Present Absence = ""

// Absence says whether the relay can referee this match.
func (r *Repair[S, I]) Absence(relay Relay) Absence {
	switch {
	case !relay.Referees:
		return "does not have this game's rules"
	case r.reporter.strayed():
		return "simulates this match differently from the players"
	case r.reporter.refereeing == protocol.InputsDiffer:
		return "has two different accounts of this match"
	case relay.Silent:
		return "is not answering"
	}
	return Present
}

// Reported reports whether the referee, and so any spectator, has all of the match that it will get.
func (r *Repair[S, I]) Reported(relay Relay) bool {
	caughtUp := r.reporter.refereeing == protocol.Following && r.reporter.next >= r.session.Confirmed()
	return caughtUp || r.reporter.refereeing == protocol.Unwanted || r.Absence(relay) != Present
}

// Readmitted starts afresh with a relay that may have restarted.
func (r *Repair[S, I]) Readmitted() { r.reporter = reporter{next: r.reporter.next} }

// Reports returns what is due to the referee: nothing, or one report, or several if the inputs are large.
func (r *Repair[S, I]) Reports(turn *pace.Turn, relay Relay) (reports []protocol.Report) {
	listening := relay.InRoom && relay.Referees && r.reporter.refereeing != protocol.GaveUp
	if !listening || !turn.Every(&r.reporter.report, r.reportPeriod(relay)) {
		return nil
	}
	report := protocol.Report{Match: r.match, Report: referee.Report{From: r.reporter.next}}
	report.Base.Tick, report.Base.Running, _ = r.session.Base()
	if d := r.dispute; d != nil {
		report.Disputed, report.Epoch = true, d.mine.Epoch
		report.Dispute = referee.TickHash{Tick: d.mine.Tick, Running: d.mine.Running}
	}
	for _, lot := range protocol.Split(r.unreported()) {
		report.Inputs = lot
		reports = append(reports, report)
		report.From += rollback.Tick(len(lot))
	}
	r.reporter.lots = len(reports)
	return reports
}

func (r *Repair[S, I]) unreported() [][2]input.Packed {
	from := r.reporter.next
	if _, kept := r.session.InputsAt(from); !kept || r.reporter.refereeing == protocol.Unwanted {
		return nil
	}
	pairs := make([][2]input.Packed, min(r.session.Confirmed()-from, protocol.MaxTicks))
	for i := range pairs {
		inputs, _ := r.session.InputsAt(from + rollback.Tick(i))
		pairs[i] = input.PackPair(inputs)
	}
	return pairs
}

func (r *Repair[S, I]) reportPeriod(relay Relay) time.Duration {
	hasReferee := r.reporter.refereeing == protocol.Following || r.reporter.refereeing == protocol.NeedsVouch
	if relay.Silent || !hasReferee {
		return reportEvery
	}
	behind := r.session.Confirmed() - r.reporter.next
	lacksTheEnd := behind > 0 && r.session.Over()
	catchingUp := behind > protocol.MaxTicks && r.reporter.moving
	if r.dispute != nil || r.reporter.refereeing == protocol.NeedsVouch || lacksTheEnd || catchingUp {
		return min(urgentEvery*time.Duration(max(r.reporter.lots, 1)), reportEvery)
	}
	return reportEvery
}

// HearStatus takes the answer to a report, and returns what the referee needs in order to start, or nil.
// good is the match's last few good states.
func (r *Repair[S, I]) HearStatus(now time.Time, status protocol.Status, relay Relay, good trail.Trail) wire.Message {
	if status.Match != r.match {
		return nil
	}
	told := &r.reporter
	told.refereeing = status.Refereeing
	switch status.Refereeing {
	case protocol.NeedsCheckpoint, protocol.Strayed:
		return r.checkpoint(now, relay)
	case protocol.NeedsVouch:
		if told.next = status.Next; !relay.Idle {
			return nil
		}
		if vouch := r.vouch(status.Next, good); vouch != nil {
			return vouch
		}
		return r.checkpoint(now, relay)
	case protocol.Following:
		told.next, told.moving = status.Next, status.Next > told.next
		// A referee that is further behind than this side remembers must start again.
		if _, kept := r.session.InputsAt(told.next); !kept && told.next < r.session.Confirmed() {
			return r.checkpoint(now, relay)
		}
	}
	return nil
}

// checkpoint returns the base, unless another is on its way, or the state has outgrown every relay.
func (r *Repair[S, I]) checkpoint(now time.Time, relay Relay) wire.Message {
	if !relay.Idle || !r.reporter.checkpoint.Due(now, checkpointEvery) {
		return nil
	}
	base := r.session.Recovery().BaseSnapshot(nil)
	if r.reporter.next = base.Tick; len(base.State) > protocol.MaxState {
		return nil
	}
	return &protocol.Checkpoint{Match: r.match, Snapshot: base}
}

// vouch returns the digest of this side's fresh state at tick, unless that is out of reach.
func (r *Repair[S, I]) vouch(tick rollback.Tick, good trail.Trail) wire.Message {
	if good = good.UpTo(tick); len(good) == 0 {
		return nil
	}
	state, ok := playhead.Simulate(r.game, good.Newest(), tick, r.session.InputsAt)
	if !ok {
		return nil
	}
	return &protocol.Vouch{Match: r.match, Tick: tick, Digest: state.Digest()}
}
