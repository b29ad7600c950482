package p2p

import (
	"errors"
	"time"

	"github.com/backtrack-game/backtrack/p2p/internal/pace"
	"github.com/backtrack-game/backtrack/p2p/internal/protocol"
	"github.com/backtrack-game/backtrack/p2p/internal/seat/rejoin"
	"github.com/backtrack-game/backtrack/p2p/internal/seat/repair"
	"github.com/backtrack-game/backtrack/p2p/internal/traits"
	"github.com/backtrack-game/backtrack/p2p/rollback"
)

// Playing: from a match's first state to its result.

// lastInputsGrace lets the inputs that came with a Bye be played out.
const lastInputsGrace = 100 * time.Millisecond

// match is one match of a seat.
type match[S any, I rollback.Input] struct {
	setup    protocol.Setup
	info     Started
	session  *rollback.Session[S, I]
	repair   *repair.Repair[S, I]
	keeper   *rejoin.Keeper[S, I]
	progress progress
	// overruled says that the player has been told of that.
	overruled bool
	// considered paces weighPaths.
	considered pace.Every
}

func (s *Seat[S, I]) sessionConfig(match protocol.Match) rollback.Config[S, I] {
	cfg := rollback.Config[S, I]{
		Options: s.cfg.Options, Game: s.cfg.Game, Player: s.player, Input: s.cfg.Input,
		Match: uint32(match), Tamper: s.cfg.Tamper, Stopwatch: s.route.Stopwatch, RoundTrip: s.meeting.FirstTrip(),
	}
	if s.cfg.Journal != nil {
		cfg.OnConfirm = s.cfg.Journal.Confirm
	}
	return cfg
}

// openMatch starts on a session. For a match that was already running, source says who
// supplied its state, and handed is what they supplied.
func (s *Seat[S, I]) openMatch(setup protocol.Setup, session *rollback.Session[S, I], source Source, handed ...rollback.Snapshot) {
	saved := s.memo.Saved
	if saved != nil && saved.MatchID != setup.ID && !saved.Finished {
		s.tellMatchLost()
	}
	first := session.Confirmed()
	s.match = &match[S, I]{
		setup: setup, session: session, progress: progress{tick: first, at: s.turn.Now},
		repair: repair.New(s.cfg.Game, session, setup.Match, s.player),
		keeper: rejoin.NewKeeper(s.sessionConfig(setup.Match), session, setup.ID, handed...),
		info: Started{
			Player: s.player, Match: int(setup.Match), ID: setup.ID, PeerName: s.meeting.Peer().Greeting.Name,
			Tick: first, Source: source, ResultKnown: saved != nil && saved.MatchID == setup.ID && saved.Finished,
		},
	}
	s.memo.Match, s.memo.Guest, s.memo.Saved = setup.Match, setup.Roster.Guest, nil
	s.move(setUp)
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

// advanceSession plays the ticks that are due, and returns any payload.
func (s *Seat[S, I]) advanceSession() (payload []byte) {
	switch s.pacing {
	case byDeadline:
		var wake time.Time
		payload, wake = s.match.session.Advance(s.turn.Now)
		s.turn.WakeBy(wake)
	case frameDue:
		payload, s.pacing = s.match.session.Update(s.turn.Now), framePlayed
	}
	return payload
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
		m.keeper.Finish()
		s.tell(Finished{Tick: s.Confirmed(), Hash: s.cfg.Game.Hash(s.StateAt(s.Confirmed()))})
	case left && s.turn.Waited(peer.Left, lastInputsGrace) && s.turn.Waited(m.progress.at, lastInputsGrace):
		return departure(peer.Bye)
	case timedOut:
		return sharedFailure(Timeout)
	}
	return nil
}

const (
	// detourBytesPerTick is the allowance that a relay must give before it is used
	// by choice: twice what a forwarded payload takes of it, for reports and probes.
	detourBytesPerTick = 160
	// considerEvery is how often the link is given the match's figures.
	considerEvery = time.Second
)

// weighPaths tells the link what it needs to choose between the direct path and the relay.
func (s *Seat[S, I]) weighPaths() {
	relay := s.room.Grant()
	roomy := !s.overranRelay && relay.BytesPerSecond() >= detourBytesPerTick*int(traits.RateOf(s.cfg.Game))
	// A relay inside the host is at the end of the direct path, and so is no other way.
	s.meeting.AllowDetour(roomy && !relay.Embedded && s.meeting.Greeted())
	if s.in(playing) && s.match.considered.Due(s.turn.Now, considerEvery) {
		stats := s.match.session.Stats()
		s.meeting.Consider(s.turn.Now, stats.RTT, stats.RecentLoss)
	}
}

func (s *Seat[S, I]) tellPath() {
	path := s.told.path
	switch {
	case s.meeting.Direct() || s.room.Grant().Embedded:
		path = PathChanged{Path: Direct}
	case s.meeting.Relayed(s.turn.Now) || path.Path == "":
		path = PathChanged{Path: Relayed, WebSocket: s.room.ByWebSocket()}
	}
	if path != s.told.path {
		s.told.path = path
		s.tell(path)
	}
}
