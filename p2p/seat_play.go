package p2p

import (
	"errors"
	"time"

	"github.com/backtrack-game/backtrack/p2p/internal/pace"
	"github.com/backtrack-game/backtrack/p2p/internal/protocol"
	"github.com/backtrack-game/backtrack/p2p/internal/seat/repair"
	"github.com/backtrack-game/backtrack/p2p/internal/trail"
	"github.com/backtrack-game/backtrack/p2p/internal/traits"
	"github.com/backtrack-game/backtrack/p2p/rollback"
)

// lastInputsGrace lets the inputs that came with a Bye be played out.
const lastInputsGrace = 100 * time.Millisecond

// match is one match of a seat.
type match[S any, I rollback.Input] struct {
	setup    protocol.Setup
	info     Started
	session  *rollback.Session[S, I]
	repair   *repair.Repair[S, I]
	progress progress
	// trail has the last few good states, and marks what is saved of those that this player computed.
	trail trail.Trail
	marks []trail.Mark
	// overruled says that the player has been told of that.
	overruled bool
	// considered paces weighPaths.
	considered pace.Every

	// What watchSize keeps.
	sized    pace.Every
	encoded  []byte
	outgrown bool
}

// openMatch starts on a session. For a match that was already running, source says who
// supplied its state, and earlier may hold one from before that.
func (s *Seat[S, I]) openMatch(setup protocol.Setup, session *rollback.Session[S, I], source Source, earlier trail.Trail) {
	if saved := s.memo.Saved; saved != nil && saved.MatchID != setup.ID && !saved.Finished {
		s.tellMatchLost()
	}
	first := session.Confirmed()
	s.match = &match[S, I]{
		setup: setup, session: session, repair: repair.New(session, setup.Match, s.player, traits.RateOf(s.cfg.Game)),
		progress: progress{tick: first, at: s.turn.Now}, trail: earlier,
		info: Started{
			Player: s.player, Match: int(setup.Match), ID: setup.ID, PeerName: s.meeting.Peer().Greeting.Name,
			Tick: first, Source: source,
		},
	}
	s.match.addGood(session.BaseSnapshot(nil))
	s.memo.Match, s.memo.Guest = setup.Match, setup.Roster.Guest
	s.move(setUp)
	s.saveProgress()
	if s.cfg.Journal != nil {
		s.cfg.Journal.Begin(s.match.info, session.StateAt(first))
	}
}

// hearPayload is where a late input enters the match.
func (s *Seat[S, I]) hearPayload(message []byte) *Failure {
	err := s.match.session.Receive(s.turn.Now, message[1:])
	if errors.Is(err, rollback.ErrInputsDiffer) {
		return sharedFailure(InputsDiffer)
	}
	if err != nil {
		s.traffic.Dropped++
	}
	return nil
}

// playTicks plays what is due, and sends the inputs.
func (s *Seat[S, I]) playTicks() {
	m := s.match
	// A pause of this process is seen before the ticks that end it.
	s.trackProgress()
	if payload := s.advanceSession(); payload != nil {
		s.meeting.SendPayload(s.turn.Now, payload)
		s.post()
	}
	if s.in(starting) && m.session.Started() {
		m.progress.at = s.turn.Now
		s.move(begun)
		started := m.info
		if rejoined := started.Source != ""; rejoined {
			started.Tick = s.Confirmed() // the journal began further back
		}
		s.tell(started)
	}
}

func (s *Seat[S, I]) trackProgress() {
	if s.ResumesIn() > 0 { // the outage is over, though nothing moves yet
		s.match.progress.at = s.turn.Now
		s.match.progress.resume(&s.lifecycle)
	}
	s.match.progress.track(&s.lifecycle, s.Confirmed(), s.in(playing))
}

// awaitResult finishes the match, or gives it up.
func (s *Seat[S, I]) awaitResult() *Failure {
	m, peer := s.match, s.meeting.Peer()
	s.trackProgress()
	left := s.meeting.PeerLeft()
	timedOut := s.turn.Waited(m.progress.at, OutageLimit)
	gone := left || timedOut
	if gone {
		if failure := s.settleAlone(); failure != nil {
			return failure
		}
	}

	// The last state waits for the peer's hash for as long as one could still come.
	base, _, baseAgreed := m.session.Base()
	lastAgreed := baseAgreed && base == s.Confirmed()
	over := s.in(playing) && m.session.Over() && !m.repair.Disputed()
	switch {
	case over && (lastAgreed || gone):
		m.progress.resume(&s.lifecycle)
		s.move(decided)
		s.saveProgress()
		s.tell(Finished{Tick: s.Confirmed(), Hash: s.cfg.Game.Hash(s.StateAt(s.Confirmed()))})
	case left && s.turn.Waited(peer.Left, lastInputsGrace) && s.turn.Waited(m.progress.at, lastInputsGrace):
		return departure(peer.Bye)
	case timedOut:
		return sharedFailure(Timeout)
	}
	return nil
}
