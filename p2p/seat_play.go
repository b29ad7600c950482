package p2p

import (
	"errors"
	"time"

	"github.com/backtrack-game/backtrack/p2p/internal/protocol"
	"github.com/backtrack-game/backtrack/p2p/internal/seat/repair"
	"github.com/backtrack-game/backtrack/p2p/rollback"
)

const (
	// interruptAfter is three times the default prediction limit: a stall that
	// no jitter explains, yet told before a player wonders what happened.
	interruptAfter = 750 * time.Millisecond
	// lastInputsGrace lets the inputs that came with a Bye be played out.
	lastInputsGrace = 100 * time.Millisecond
)

// match is one match of a seat.
type match[S any, I rollback.Input] struct {
	setup   protocol.Setup
	info    Started
	session *rollback.Session[S, I]

	started, finished bool
	progress          progress

	repair *repair.Repair[I]
}

// progress notices when a tick counter stands still, and when it moves again.
type progress struct {
	tick        rollback.Tick
	at          time.Time
	interrupted bool
}

// track returns how long tick has stood still. It tells of an interruption only if it may.
func (p *progress) track(now time.Time, tick rollback.Tick, mayTell bool, events *eventQueue) time.Duration {
	if tick != p.tick || p.at.IsZero() {
		p.tick, p.at = tick, now
		p.resume(events)
	}
	still := now.Sub(p.at)
	if still >= interruptAfter && mayTell && !p.interrupted {
		p.interrupted = true
		events.add(Interrupted{Tick: tick})
	}
	return still
}

func (p *progress) resume(events *eventQueue) {
	if p.interrupted {
		p.interrupted = false
		events.add(Resumed{Tick: p.tick})
	}
}

func (s *Seat[S, I]) openMatch(setup protocol.Setup, session *rollback.Session[S, I], source Source) {
	s.match = &match[S, I]{
		setup: setup, session: session,
		info: Started{
			Player: s.player, Match: int(setup.Match), ID: setup.ID, PeerName: s.meeting.Peer().Greeting.Name,
			Tick: session.Confirmed(), Source: source,
		},
		progress: progress{tick: session.Confirmed(), at: s.turn.Now},
		repair:   repair.New(session, setup.Match, s.player),
	}
	if s.cfg.Journal != nil {
		s.cfg.Journal.Begin(s.match.info, session.StateAt(session.Confirmed()))
	}
}

// hearPayload is where a late input enters the match.
func (s *Seat[S, I]) hearPayload(now time.Time, payload []byte) {
	err := rollback.ErrIgnored
	if s.match != nil {
		err = s.match.session.Receive(now, payload)
	}
	if errors.Is(err, rollback.ErrInputsDiffer) {
		s.end(sharedFailure(InputsDiffer))
	} else if err != nil {
		s.traffic.Dropped++
	}
}

// advanceMatch plays what is due, and returns when the next tick is.
func (s *Seat[S, I]) advanceMatch(now time.Time) time.Time {
	m := s.match
	// A pause of this process is seen before the ticks that end it.
	m.progress.track(now, m.session.Confirmed(), m.started && !m.finished, &s.events)
	payload, wake := m.session.Advance(now)
	if payload != nil {
		s.meeting.SendPayload(now, payload)
		s.post()
	}
	if !m.started && m.session.Started() {
		m.started, m.progress.at = true, now
		s.events.add(m.info)
	}
	if s.ending == nil {
		s.advancePath(now)
		s.fail(s.repairDesyncs())
	}
	s.report()
	switch {
	case s.ending != nil:
	case s.meeting.Broken():
		s.end(failf(ProtocolViolated, "the other player's game overran the control channel"))
	case !m.finished:
		s.advanceOutcome(now)
	case s.meeting.PeerLeft() || now.Sub(s.meeting.Heard()) >= OutageLimit:
		s.events.add(PeerLeft{})
		s.end(nil)
	}
	return wake
}

func (s *Seat[S, I]) advancePath(now time.Time) {
	path := s.path
	switch {
	case s.meeting.Direct() || s.room.Grant().Embedded:
		path = Direct
	case s.meeting.Relayed(now) || path == "":
		path = Relayed
	}
	if s.match.started && path != s.path {
		s.path = path
		s.events.add(PathChanged{Path: path})
	}
}

// advanceOutcome finishes the match, or gives it up.
func (s *Seat[S, I]) advanceOutcome(now time.Time) {
	m := s.match
	session, left := m.session, s.meeting.PeerLeft()
	decided := session.Over() && !m.repair.Disputed() && m.started
	still := m.progress.track(now, session.Confirmed(), m.started, &s.events)
	base, _, agreed := session.Base()
	switch {
	// The last state waits for the peer's hash for as long as one could still come.
	case decided && (agreed && base == session.Confirmed() || left || still >= OutageLimit):
		m.finished = true
		m.progress.resume(&s.events)
		s.events.add(Finished{Tick: session.Confirmed(), Hash: s.cfg.Game.Hash(session.StateAt(session.Confirmed()))})
	case left && min(still, now.Sub(s.meeting.Peer().Left)) >= lastInputsGrace:
		s.end(departure(s.meeting.Peer().Bye))
	case still >= OutageLimit:
		s.end(sharedFailure(Timeout))
	}
}
