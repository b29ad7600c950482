package rollback

import (
	"github.com/backtrack-game/backtrack/p2p/internal/input"
	"github.com/backtrack-game/backtrack/p2p/internal/wire"
	"github.com/backtrack-game/backtrack/p2p/rollback/internal/tuning"
)

// A payload. The parts in brackets are present when their flag is set; a size
// of v is a varint. In steady play it averages 12 bytes.
//
//	| match, flags (1) | sequence (1) | first tick, low bits (2) | ack (v) |
//	[ echoed sequence (1) | held for (1) ]
//	[ lateness (v) ]
//	[ starts in (v) ]
//	[ epoch (1) | hashed tick (v) | running hash (4) ]
//	| inputs from the first tick on, each as its difference from the last |
type packet[I Input] struct {
	match  uint8 // its low bits
	first  uint16
	ack    int16 // relative to the first tick, as is hashed
	inputs []I

	hasHash bool
	epoch   uint8
	hashed  int16
	running uint32

	timing tuning.Report
}

// The first byte has this many bits of the match's number, and the flags above them.
const (
	matchBits = 3
	matchMask = 1<<matchBits - 1
)

// fields reads or writes p, as c does.
func (p *packet[I]) fields(c *wire.Codec) {
	t := &p.timing
	firstByte(c, &p.match, &t.HasEcho, &t.HasLateness, &t.HasStart, &p.hasHash, &t.CanWait)
	wire.Fixed(c, &t.Sequence, 1)
	wire.Fixed(c, &p.first, 2)
	wire.Int(c, &p.ack)
	if t.HasEcho {
		wire.Fixed(c, &t.Echo.Sequence, 1)
		wire.Fixed(c, &t.Echo.Held, 1)
	}
	if t.HasLateness {
		wire.Int(c, &t.Lateness)
	}
	if t.HasStart {
		wire.Int(c, &t.StartsIn)
	}
	if p.hasHash {
		wire.Fixed(c, &p.epoch, 1)
		wire.Int(c, &p.hashed)
		wire.Fixed(c, &p.running, 4)
	}
	input.Runs(c, &p.inputs, maxUnacked)
}

func firstByte(c *wire.Codec, match *uint8, flags ...*bool) {
	b := *match
	for i, set := range flags {
		if *set {
			b |= 1 << (matchBits + i)
		}
	}
	wire.Fixed(c, &b, 1)
	*match = b & matchMask
	for i, set := range flags {
		*set = b&(1<<(matchBits+i)) != 0
	}
}
