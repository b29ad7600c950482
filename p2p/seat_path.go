package p2p

import (
	"time"

	"github.com/backtrack-game/backtrack/p2p/internal/traits"
)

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
		path = Direct
	case s.meeting.Relayed(s.turn.Now) || path == "":
		path = Relayed
	}
	if path != s.told.path {
		s.told.path = path
		s.tell(PathChanged{Path: path})
	}
}
