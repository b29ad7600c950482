package record

import (
	"bytes"
	"testing"

	"github.com/backtrack-game/backtrack/p2p/internal/pack"
	"github.com/backtrack-game/backtrack/p2p/internal/toy"
	"github.com/backtrack-game/backtrack/p2p/internal/wire"
)

// raw is any message, so that the fuzzer gets past the checksums.
type raw []byte

func (r raw) Kind() wire.Kind      { return wire.KindOf(r) }
func (r raw) Fields(c *wire.Codec) { c.Array(r[min(len(r), 1):]) }

func FuzzOpen(f *testing.F) {
	game := toy.Large{Size: 40, Rate: 60}
	state, err := game.Start(toy.Lasting(3))
	if err != nil {
		f.Fatal(err)
	}
	opening := game.Encode(nil, &state)
	head := appendFrame(appendPreamble(nil), &headerMessage{Header{Game: "large toy", TicksPerSecond: 60}})
	start := wire.Marshal(nil, &stateMessage{kind: kindStart, packed: pack.Pack(opening, nil)})
	ticks := wire.Marshal(nil, &ticksMessage[toy.Input]{first: 1, ticks: make([]tickRecord[toy.Input], 5)})
	for _, kind := range []wire.Kind{kindKeyframe, kindEvidence, kindResync, firstOptional} {
		f.Add(start, ticks, wire.Marshal(nil, &stateMessage{kind: kind, tick: 5, packed: pack.Pack(opening, opening)}), ticks, []byte{0, 0})
	}
	f.Fuzz(func(t *testing.T, a, b, c, d, tail []byte) {
		file := bytes.Clone(head)
		for _, message := range []raw{a, b, c, d} {
			file = appendFrame(file, message)
		}
		file = append(file, tail...)
		replay, err := Open(game, bytes.NewReader(file))
		if err != nil {
			return
		}
		if replay.Seek(replay.Last()) == nil && replay.Tick() != replay.Last() {
			t.Errorf("it stands at %d of %d", replay.Tick(), replay.Last())
		}
		var readers [2]*Reader[toy.Estate, toy.Input]
		for i := range readers {
			if readers[i], err = NewReader(game, bytes.NewReader(file)); err != nil {
				t.Fatalf("it opens, yet cannot be read: %v", err)
			}
		}
		report, _ := Compare(game, readers[0], readers[1])
		if first, _ := report.First(); first.Cause == InputsDiffer {
			t.Errorf("it differs from itself: %v", report)
		}
	})
}
