package record

import (
	"bufio"
	"fmt"
	"io"

	"github.com/backtrack-game/backtrack/p2p/internal/pack"
	"github.com/backtrack-game/backtrack/p2p/internal/traits"
	"github.com/backtrack-game/backtrack/p2p/internal/wire"
	"github.com/backtrack-game/backtrack/p2p/rollback"
)

// parser reads a file's messages, and holds them to their order. It leaves states packed.
type parser[I rollback.Input] struct {
	frames   frameReader
	header   Header
	maxState int
	// opening is the start's encoded state, which the others are differences from.
	opening     []byte
	first, last rollback.Tick
	ended       bool
}

// newParser reads as far as the start.
func newParser[S any, I rollback.Input](game traits.Game, in io.Reader) (*parser[I], error) {
	if err := traits.Check[S, I](game); err != nil {
		return nil, err
	}
	p := &parser[I]{maxState: traits.MaxState(game)}
	p.frames = frameReader{in: bufio.NewReader(in), longest: pack.Bound(p.maxState) + messageRoom}
	if err := p.frames.readPreamble(); err != nil {
		return nil, err
	}
	var header headerMessage
	if err := p.expect(&header); err != nil {
		return nil, err
	}
	p.header = header.Header
	if name, rules := game.ID(); name != header.Game || !readsRules(game, header.Rules) {
		return nil, fmt.Errorf("%w: it is of %q version %d, and this is %q version %d", ErrOtherGame, header.Game, header.Rules, name, rules)
	}
	start := stateMessage{kind: kindStart}
	if err := p.expect(&start); err != nil {
		return nil, err
	}
	opening, err := p.unpack(&start)
	p.opening, p.first, p.last = opening, start.tick, start.tick
	return p, err
}

// RulesReader is a game whose recordings still open after its version has risen.
type RulesReader interface {
	// ReadsRules reports whether the game can still decode and replay, to the same
	// hashes, what it recorded while its ID gave this earlier version.
	ReadsRules(version uint16) bool
}

func readsRules(game traits.Game, recorded uint16) bool {
	_, present := game.ID()
	if reader, ok := game.(RulesReader); ok && recorded < present {
		return reader.ReadsRules(recorded)
	}
	return recorded == present
}

func (p *parser[I]) expect(m wire.Message) error {
	message, err := p.frames.next()
	if err == nil && !wire.Unmarshal(message, m) {
		return p.frames.damaged("it does not open with a header and a state")
	}
	return err
}

func (p *parser[I]) unpack(m *stateMessage) ([]byte, error) {
	state, err := pack.Unpack(m.packed, p.opening, p.maxState)
	if err != nil {
		return nil, p.frames.damaged(err.Error())
	}
	return state, nil
}

// next returns the next message that this version knows, or [io.EOF] after the end.
func (p *parser[I]) next() (wire.Message, error) {
	for !p.ended {
		message, err := p.frames.next()
		if err != nil {
			return nil, err
		}
		kind := wire.KindOf(message)
		if kind >= firstOptional {
			continue
		}
		m := newMessage[I](kind)
		if m == nil || !wire.Unmarshal(message, m) || !p.follow(m) {
			return nil, p.frames.damaged(fmt.Sprintf("a record after tick %d makes no sense", p.last))
		}
		return m, nil
	}
	return nil, io.EOF
}

// newMessage returns nil for a kind that cannot come after the start.
func newMessage[I rollback.Input](kind wire.Kind) wire.Message {
	switch kind {
	case kindTicks:
		return &ticksMessage[I]{}
	case kindKeyframe, kindEvidence, kindResync:
		return &stateMessage{kind: kind}
	case kindDesync:
		return &desyncMessage{}
	case kindEnd:
		return &endMessage{}
	}
	return nil
}

// follow moves past m, and reports whether it fits what came before.
func (p *parser[I]) follow(m wire.Message) bool {
	switch m := m.(type) {
	case *ticksMessage[I]:
		if m.first != p.last+1 {
			return false
		}
		p.last += rollback.Tick(len(m.ticks))
	case *stateMessage:
		if m.tick < p.first || m.tick > p.last {
			return false
		}
		if m.kind == kindResync {
			p.last = m.tick
		}
		return m.kind == kindEvidence || m.tick == p.last
	case *endMessage:
		p.ended = true
	}
	return true
}
