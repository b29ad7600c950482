package p2p

import (
	"time"

	"github.com/backtrack-game/backtrack/p2p/internal/pace"
	"github.com/backtrack-game/backtrack/p2p/internal/protocol"
	"github.com/backtrack-game/backtrack/p2p/internal/wire"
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

// relayWrong reports whether the relay's referee has disagreed with both players.
func (r *reporter) relayWrong() bool {
	return r.refereeing == protocol.Strayed || r.refereeing == protocol.GaveUp
}

// refereeAbsence says why the host must stand in for the relay, or is empty.
func (s *Seat[S, I]) refereeAbsence(now time.Time) string {
	switch r := &s.match.reporter; {
	case !s.room.Grant().Referees:
		return "does not have this game's rules"
	case r.relayWrong():
		return "simulates this match differently from the players"
	case r.refereeing == protocol.InputsDiffer:
		return "has two different accounts of this match"
	case s.room.Silent():
		return "is not answering"
	}
	return ""
}

func (s *Seat[S, I]) advanceReports(now time.Time) {
	m, r := s.match, &s.match.reporter
	// The silence of a relay inside the host is an outage, and is told as one.
	if why := s.refereeAbsence(now); s.ending == nil && (why != "") != s.relayLost && (!s.room.Grant().Embedded || !s.room.Silent()) {
		s.noteRelay(why != "", Notice{HostReferees, "the relay " + why + ", so the host referees"})
	}
	period, behind := reportEvery, m.session.Confirmed()-r.next
	if !s.room.Silent() && r.refereeing == protocol.Following &&
		(m.dispute != nil || behind > 0 && m.session.Over() || behind > protocol.MaxTicks && r.moving) {
		period = urgentEvery
	}
	if s.room.Admitted() && s.room.Grant().Referees && r.refereeing != protocol.GaveUp && r.report.Due(now, period) {
		s.room.Send(now, s.composeReport())
	}
}

func (s *Seat[S, I]) composeReport() *protocol.Report {
	m := s.match
	report := protocol.Report{Match: m.setup.Match, Report: referee.Report{From: m.reporter.next}}
	report.Base.Tick, report.Base.Running, _ = m.session.Base()
	if d := m.dispute; d != nil {
		report.Disputed, report.Epoch, report.Dispute = true, d.mine.Epoch, referee.Claim{Tick: d.mine.Tick, Running: d.mine.Running}
	}
	for tick := report.From; len(report.Inputs) < protocol.MaxTicks; tick++ {
		inputs, ok := m.session.InputsAt(tick)
		if !ok {
			break
		}
		report.Inputs = append(report.Inputs, [2]uint32{uint32(inputs[0]), uint32(inputs[1])})
	}
	return &report
}

func (s *Seat[S, I]) hearStatus(now time.Time, message []byte) {
	var status protocol.Status
	m := s.match
	if m == nil || !wire.Unmarshal(message, &status) || status.Match != m.setup.Match {
		return
	}
	r := &m.reporter
	r.refereeing = status.Refereeing
	wanted := status.Refereeing == protocol.NeedsCheckpoint || status.Refereeing == protocol.Strayed
	if status.Refereeing == protocol.Following {
		r.next, r.moving = status.Next, status.Next > r.next
		// A referee that is further behind than this side remembers must start again.
		_, kept := m.session.InputsAt(r.next)
		wanted = !kept && r.next < m.session.Confirmed()
	}
	if wanted && s.room.Idle() && r.checkpoint.Due(now, checkpointEvery) {
		base, _, _ := m.session.Base()
		r.next = base
		s.room.SendReliably(&protocol.Checkpoint{Match: m.setup.Match, Snapshot: m.session.Simulate(base)})
	}
}

// reported reports whether the referee, and so any spectator, has all that it will ever get.
func (s *Seat[S, I]) reported(now time.Time) bool {
	m := s.match
	return m == nil || !m.finished || s.refereeAbsence(now) != "" ||
		m.reporter.refereeing == protocol.Following && m.reporter.next >= m.session.Confirmed()
}
