package record

import (
	"time"

	"github.com/backtrack-game/backtrack/p2p"
	"github.com/backtrack-game/backtrack/p2p/internal/input"
	"github.com/backtrack-game/backtrack/p2p/internal/pack"
	"github.com/backtrack-game/backtrack/p2p/internal/traits"
	"github.com/backtrack-game/backtrack/p2p/internal/wire"
	"github.com/backtrack-game/backtrack/p2p/rollback"
)

// The first byte of a message.
const (
	kindHeader wire.Kind = 1 + iota
	kindStart
	kindTicks
	kindKeyframe
	kindEvidence
	kindDesync
	kindResync
	kindEnd
	// firstOptional and the kinds above it are for later additions, which a reader may skip.
	firstOptional wire.Kind = 128
)

const (
	// maxText is the most bytes in a name, a version or a reason.
	maxText = 255
	// maxTicksInMessage is the most that one message tells of.
	maxTicksInMessage = 256
	// messageRoom bounds all of a message but the state in it. The most ticks of the largest inputs take 19,968 bytes.
	messageRoom = 20 << 10
	// maxTick keeps a tick from overflowing.
	maxTick rollback.Tick = 1 << 30
)

func tickField(c *wire.Codec, tick *rollback.Tick) {
	wire.Uint(c, tick)
	c.Require(*tick <= maxTick)
}

type headerMessage struct{ Header }

func (*headerMessage) Kind() wire.Kind { return kindHeader }

func (m *headerMessage) Fields(c *wire.Codec) {
	c.Text(&m.Game, maxText)
	wire.Uint(c, &m.Rules)
	c.Count(&m.TicksPerSecond, int(traits.FastestRate))
	wire.Fixed(c, &m.MatchID, 8)
	wire.Uint(c, &m.Player)
	c.Require(m.Player <= rollback.Guest && m.TicksPerSecond >= int(traits.SlowestRate))
	c.Text(&m.Names[rollback.Host], maxText)
	c.Text(&m.Names[rollback.Guest], maxText)
	started := uint64(m.Started.UnixMilli())
	wire.Fixed(c, &started, 8)
	m.Started = time.UnixMilli(int64(started)).UTC()
	c.Text(&m.Program, maxText)
	c.Bool(&m.Unvouched)
}

// tickRecord is the inputs that led to a tick, and the low half of its hash.
type tickRecord[I rollback.Input] struct {
	inputs [2]I
	hash   uint32
}

type ticksMessage[I rollback.Input] struct {
	first rollback.Tick
	ticks []tickRecord[I]
}

func (*ticksMessage[I]) Kind() wire.Kind { return kindTicks }

func (m *ticksMessage[I]) Fields(c *wire.Codec) {
	tickField(c, &m.first)
	count := len(m.ticks)
	c.Count(&count, maxTicksInMessage)
	if count != len(m.ticks) {
		m.ticks = make([]tickRecord[I], count)
	}
	for i := range m.ticks {
		input.Field(c, &m.ticks[i].inputs[0])
		input.Field(c, &m.ticks[i].inputs[1])
		wire.Fixed(c, &m.ticks[i].hash, 4)
	}
}

// stateMessage is a start, a keyframe, a piece of evidence or a resync. The
// start's state is packed by itself, and every other as its difference from that.
type stateMessage struct {
	kind      wire.Kind
	tick      rollback.Tick
	packed    []byte
	resync    p2p.Resync // only of kindResync, as is the next
	unvouched bool
}

func (m *stateMessage) Kind() wire.Kind { return m.kind }

func (m *stateMessage) Fields(c *wire.Codec) {
	tickField(c, &m.tick)
	c.Bytes(&m.packed, pack.Bound(traits.LargestState))
	if m.kind == kindResync {
		resyncFields(c, &m.resync)
		c.Bool(&m.unvouched)
		m.resync.Confirmed = m.tick
	}
}

func resyncFields(c *wire.Codec, r *p2p.Resync) {
	tickField(c, &r.Tick)
	byPlayer := r.Source == p2p.FromSelf
	c.Bool(&byPlayer)
	r.Source = p2p.FromRelay
	if byPlayer {
		r.Source = p2p.FromSelf
	}
	var wrong uint8
	for _, party := range r.Wrong {
		wrong |= 1 << party
	}
	wire.Fixed(c, &wrong, 1)
	r.Wrong = nil
	for party := p2p.RelayParty; party <= p2p.GuestParty; party++ {
		if wrong>>party&1 != 0 {
			r.Wrong = append(r.Wrong, party)
		}
	}
}

type desyncMessage struct{ tick rollback.Tick }

func (*desyncMessage) Kind() wire.Kind { return kindDesync }

func (m *desyncMessage) Fields(c *wire.Codec) { tickField(c, &m.tick) }

type endMessage struct{ reason string }

func (*endMessage) Kind() wire.Kind { return kindEnd }

func (m *endMessage) Fields(c *wire.Codec) { c.Text(&m.reason, maxText) }
