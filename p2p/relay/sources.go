package relay

import (
	"maps"
	"net/netip"
	"time"

	"golang.org/x/time/rate"

	"github.com/backtrack-game/backtrack/p2p/internal/sources"
)

const (
	// maxSources bounds the table at about 20 MiB. Only an address that has
	// returned a cookie gets into it.
	maxSources = 1 << 16
	// sourceLife is how long an unused source is remembered: by then all of
	// its allowances have filled up again, so there is nothing to remember.
	sourceLife = time.Minute
)

// source is what one household or LAN party has used.
type source struct {
	handshakes, guesses *rate.Limiter
	rooms               int
	seen                time.Time
}

type sourceTable struct {
	limits Limits
	known  map[netip.Prefix]*source
}

// of returns the source of a proven address, or nil if the table is full.
func (s *sourceTable) of(now time.Time, addr netip.AddrPort) *source {
	prefix := sources.Of(addr)
	src := s.known[prefix]
	if src == nil {
		if len(s.known) >= maxSources {
			return nil
		}
		src = &source{
			handshakes: perSecond(s.limits.HandshakesPerSecond/sources.Share, 4),
			guesses:    rate.NewLimiter(rate.Limit(s.limits.GuessesPerMinute)/60, s.limits.GuessesPerMinute),
		}
		s.known[prefix] = src
	}
	src.seen = now
	return src
}

func (s *sourceTable) expire(now time.Time) {
	maps.DeleteFunc(s.known, func(_ netip.Prefix, src *source) bool {
		return src.rooms == 0 && now.Sub(src.seen) > sourceLife
	})
}
