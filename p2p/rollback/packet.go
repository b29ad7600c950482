package rollback

import (
	"time"

	"github.com/backtrack-game/backtrack/p2p/internal/wire"
)

// A payload. The parts in brackets are present when their flag is set; a size
// of v is a varint. In steady play it averages 12 bytes.
//
//	| match, flags (1) | sequence (1) | first tick, low bits (2) | ack (v) |
//	[ echoed sequence (1) | held for (1) ]
//	[ lateness (v) ]
//	[ starts in (v) ]
//	[ epoch (1) | hashed tick (v) | running hash (4) ]
//	| runs of inputs, from the first tick on: count (v) input (v) ... |
type packet[I Input] struct {
	flags    flags
	sequence uint8
	first    uint16
	ack      int16 // relative to the first tick, as is hashed
	echo     echo
	lateness int16 // in timeUnit
	startsIn uint16
	epoch    uint8
	hashed   int16
	running  uint32
	inputs   []I
}

type flags uint8

const (
	matchBits   flags = 0b111
	hasEcho     flags = 1 << 3
	hasLateness flags = 1 << 4
	hasStart    flags = 1 << 5
	hasHash     flags = 1 << 6
	isAtEase    flags = 1 << 7
)

// timeUnit is the step of every time on the wire: a 67th of a tick at TickRate.
const timeUnit = 250 * time.Microsecond

// units rounds d to the nearest timeUnit from lowest to highest.
func units(d time.Duration, lowest, highest int) int {
	return int(min(max(d.Round(timeUnit)/timeUnit, time.Duration(lowest)), time.Duration(highest)))
}

func (p *packet[I]) fields(c *wire.Codec) {
	wire.Fixed(c, &p.flags, 1)
	wire.Fixed(c, &p.sequence, 1)
	wire.Fixed(c, &p.first, 2)
	wire.Int(c, &p.ack)
	if p.flags&hasEcho != 0 {
		wire.Fixed(c, &p.echo.sequence, 1)
		wire.Fixed(c, &p.echo.held, 1)
	}
	if p.flags&hasLateness != 0 {
		wire.Int(c, &p.lateness)
	}
	if p.flags&hasStart != 0 {
		wire.Uint(c, &p.startsIn)
	}
	if p.flags&hasHash != 0 {
		wire.Fixed(c, &p.epoch, 1)
		wire.Int(c, &p.hashed)
		wire.Fixed(c, &p.running, 4)
	}
	wire.Runs(c, &p.inputs, maxUnacked)
}
