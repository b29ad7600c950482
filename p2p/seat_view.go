package p2p

import (
	"time"

	"github.com/backtrack-game/backtrack/p2p/datagram"
	"github.com/backtrack-game/backtrack/p2p/internal/protocol"
	"github.com/backtrack-game/backtrack/p2p/internal/wire"
	"github.com/backtrack-game/backtrack/p2p/rollback"
)

// State returns the newest state, which may rest on predictions, or nil before
// the first match is set up. It must not be changed, and is valid until the
// seat next runs; copy it to keep it.
func (s *Seat[S, I]) State() *S { return s.StateAt(s.Tick()) }

// StateAt is like State for a recent tick, as now believed, and nil for any
// other. It has the last 256 ticks. For a [rollback.Copier], or a
// [rollback.Sizer] above 16 KiB, count only on those from Confirmed()-1 on.
func (s *Seat[S, I]) StateAt(tick rollback.Tick) *S {
	if s.match == nil {
		return nil
	}
	return s.match.session.StateAt(tick)
}

// Tick returns the tick of the newest state.
func (s *Seat[S, I]) Tick() rollback.Tick {
	if s.match == nil {
		return 0
	}
	return s.match.session.Tick()
}

// Confirmed returns the newest tick that no late input can change. Show scores
// and winners from its state.
func (s *Seat[S, I]) Confirmed() rollback.Tick {
	if s.match == nil {
		return 0
	}
	return s.match.session.Confirmed()
}

// Fraction returns how much of the time to the next tick had passed when the
// seat last ran, from 0 to 1, for drawing between ticks. It stays at 1 while no tick comes.
func (s *Seat[S, I]) Fraction() float64 {
	if s.match == nil {
		return 0
	}
	last, next := s.match.session.Beat()
	return fraction(last, s.turn.Now, next)
}

func fraction(last, now, next time.Time) float64 {
	return min(max(float64(now.Sub(last))/float64(max(next.Sub(last), 1)), 0), 1)
}

// OutageLeft returns how much longer an interrupted match will wait, or zero
// if it is not interrupted.
func (s *Seat[S, I]) OutageLeft() time.Duration {
	if s.match == nil || !s.match.progress.interrupted {
		return 0
	}
	return max(OutageLimit-s.turn.Now.Sub(s.match.progress.at), 0)
}

// ResumesIn returns how much is left of the count that [rollback.Options.CountIn]
// asks for, or zero outside one. It follows Resumed.
func (s *Seat[S, I]) ResumesIn() time.Duration {
	if s.match == nil {
		return 0
	}
	return s.match.session.ResumesIn(s.turn.Now)
}

// Stats describes the current match, and the seat's traffic since it opened.
type Stats struct {
	rollback.Stats
	Traffic
	// Path is empty until the first match starts, or the players are in a lobby. There, RTT and Jitter are set too.
	Path Path
}

// Traffic counts bytes on the wire, IP and UDP headers included.
type Traffic struct {
	// SentDirect went straight to the other player, probes included.
	// SentRelay is all the rest: reports, forwarded inputs, handshakes and STUN.
	SentDirect, SentRelay int64
	Received              int64
	// Dropped counts datagrams that were malformed, forged, repeated or late.
	Dropped int64
}

// Stats returns the figures as they stand.
func (s *Seat[S, I]) Stats() Stats {
	stats := Stats{Traffic: s.traffic, Path: s.told.path}
	if s.match != nil {
		stats.Stats = s.match.session.Stats()
	} else if s.in(gathering) {
		stats.RTT, stats.Jitter = s.meeting.Sounded()
	}
	for _, n := range s.room.OwnStats().Drops {
		stats.Dropped += int64(n)
	}
	return stats
}

func (t *Traffic) count(sent []datagram.Datagram) {
	for _, d := range sent {
		if d.Closes() {
			continue
		}
		if wire.KindOf(d.Data) == protocol.KindPeer {
			t.SentDirect += wireSize(d)
		} else {
			t.SentRelay += wireSize(d)
		}
	}
}

func wireSize(d datagram.Datagram) int64 {
	const udp, ip4, ip6 = 8, 20, 40
	if d.Remote.Addr().Is4() {
		return int64(len(d.Data)) + udp + ip4
	}
	return int64(len(d.Data)) + udp + ip6
}
