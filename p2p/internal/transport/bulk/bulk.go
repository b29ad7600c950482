// Package bulk carries one large blob of bytes over a channel that loses,
// repeats and reorders, as fast as it can without making inputs wait.
//
// It runs beside package stream, so that no control message queues behind a
// megabyte. The sender's window grows with each receipt, and shrinks when the
// round trip rises. It is a state machine, and must never hold more than the
// receiver agreed to take.
package bulk

import (
	"time"

	"github.com/backtrack-game/backtrack/p2p/internal/wire"
)

const (
	// pieceSize leaves room in a datagram for two layers of sealing, as a
	// piece has when the relay forwards it.
	pieceSize = 1100
	// span is how far past the first missing piece the sender goes, so that a
	// receipt's bitmap takes at most 128 bytes.
	span = 1024
)

// The first byte of a frame, inside the channel between players.
const (
	PieceKind wire.Kind = 0x70 + iota
	ReceiptKind
)

// stamp is the low bits of the sender's clock, in microseconds.
type stamp uint32

func stampOf(t time.Time) stamp { return stamp(t.UnixMicro()) }

// halves says how much of a piece a frame holds, or has arrived. A tunnel may
// drop whole pieces without a word, and then each goes in two frames.
type halves uint8

const (
	firstHalf halves = 1 << iota
	secondHalf
	bothHalves = firstHalf | secondHalf
)

// of returns those bytes of a piece.
func (h halves) of(whole []byte) []byte {
	switch h {
	case firstHalf:
		return whole[:len(whole)/2]
	case secondHalf:
		return whole[len(whole)/2:]
	}
	return whole
}

// piece is pieceSize bytes of a blob, or the rest of it.
type piece struct {
	size   int // of the whole blob
	index  int
	halves halves
	sent   stamp
	data   []byte
}

func (*piece) Kind() wire.Kind { return PieceKind }

func (p *piece) Fields(c *wire.Codec) {
	wire.Uint(c, &p.size)
	wire.Uint(c, &p.index)
	wire.Fixed(c, &p.sent, 4)
	c.Bytes(&p.data, pieceSize)
	wire.Uint(c, &p.halves)
	c.Require(p.halves >= firstHalf && p.halves <= bothHalves)
}

// receipt tells all that has arrived, so a lost one costs nothing.
type receipt struct {
	// echo is the latest piece's stamp, plus how long the receiver kept it waiting.
	echo stamp
	// missing is the first piece that has not come. Bit i of beyond is piece missing+i.
	missing int
	beyond  []byte
}

func (*receipt) Kind() wire.Kind { return ReceiptKind }

func (r *receipt) Fields(c *wire.Codec) {
	wire.Fixed(c, &r.echo, 4)
	wire.Uint(c, &r.missing)
	c.Bytes(&r.beyond, span/8)
}

func (r *receipt) has(index int) bool {
	bit := index - r.missing
	if bit < 0 {
		return true
	}
	return bit < 8*len(r.beyond) && r.beyond[bit/8]>>(bit%8)&1 != 0
}

// pieces returns how many a blob of size bytes has. An empty one has one.
func pieces(size int) int { return max((size+pieceSize-1)/pieceSize, 1) }

// part returns the bytes of blob that a piece holds.
func part(blob []byte, index int) []byte {
	return blob[index*pieceSize : min((index+1)*pieceSize, len(blob))]
}
