package stream

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/backtrack-game/backtrack/p2p/internal/pace"
	"github.com/backtrack-game/backtrack/p2p/internal/wire"
)

const limit = 20000

type blob []byte

func (blob) Kind() wire.Kind        { return 9 }
func (b blob) Fields(c *wire.Codec) { c.Array(b) }

func TestMessagesArriveOnceAndInOrderOverABadChannel(t *testing.T) {
	for seed := range uint64(30) {
		random := rand.New(rand.NewPCG(seed, 0))
		ends := [2]*Stream{New(limit, limit), New(limit, limit)}
		var sent, got, air [2][][]byte
		now := time.Unix(0, 0)
		for step := range 3000 {
			now = now.Add(25 * time.Millisecond)
			for i, s := range ends {
				if step < 2000 && len(s.unacked) < limit && random.IntN(20) == 0 {
					message := blob(bytes.Repeat([]byte{byte(step)}, random.IntN(1+random.IntN(limit))))
					s.Send(message)
					sent[i] = append(sent[i], wire.Marshal(nil, message))
				}
				// Each frame is lost, sent or doubled, and then overtakes at random.
				s.Flush(&pace.Turn{Now: now}, func(frame []byte) { air[i] = append(air[i], slices.Repeat([][]byte{frame}, random.IntN(3))...) })
				random.Shuffle(len(air[i]), func(a, b int) { air[i][a], air[i][b] = air[i][b], air[i][a] })
				for ; len(air[i]) > 0 && random.IntN(8) > 0; air[i] = air[i][1:] {
					ends[1-i].Receive(air[i][0])
					for message, ok := ends[1-i].Next(); ok; message, ok = ends[1-i].Next() {
						got[i] = append(got[i], message)
					}
				}
			}
		}
		for i, s := range ends {
			if !slices.EqualFunc(got[i], sent[i], bytes.Equal) || !s.Idle() || s.Broken() {
				t.Fatalf("seed %d: %d of %d arrived", seed, len(got[i]), len(sent[i]))
			}
		}
	}
}

func TestAnAcknowledgementLetsTheNextWindowGoAtOnce(t *testing.T) {
	from, to, now := New(limit, limit), New(limit, limit), time.Unix(0, 0)
	from.Send(make(blob, limit-1))
	for range 1 + limit/(window*segmentSize) {
		from.Flush(&pace.Turn{Now: now}, to.Receive)
		to.Flush(&pace.Turn{Now: now}, from.Receive)
	}
	if _, ok := to.Next(); !ok || !from.Idle() {
		t.Error("the message waited for a timer")
	}
}

func TestAFarEndThatNeverAcknowledgesBreaksTheStream(t *testing.T) {
	s := New(limit, limit)
	for range 1000 {
		s.Send(make(blob, 100))
	}
	if !s.Broken() || len(s.unacked) > 2*limit {
		t.Errorf("holds %d bytes", len(s.unacked))
	}
}

func FuzzReceive(f *testing.F) {
	f.Add([]byte{1, 0, 0, 5, 0, 0, 0, 1, 9}, []byte{1, 0, 9, 1, 0})
	f.Add([]byte{1, 0, 0, 4, 255, 255, 255, 255}, []byte{1, 200, 1, 0, 0})
	f.Fuzz(func(t *testing.T, first, second []byte) {
		s := New(16, 16)
		s.Send(blob("hello"))
		for _, frame := range [][]byte{first, second, first} {
			s.Receive(frame)
			for message, ok := s.Next(); ok; message, ok = s.Next() {
				if len(message) > 16 {
					t.Errorf("a message of %d bytes", len(message))
				}
			}
			s.Flush(&pace.Turn{Now: time.Unix(0, 0)}, func([]byte) {})
		}
		if len(s.early) > window || !s.Broken() && len(s.inbox) > 16+lengthSize {
			t.Errorf("holds %d segments and %d bytes", len(s.early), len(s.inbox))
		}
	})
}

func TestASegmentThatKeepsBeingLostIsSentSmaller(t *testing.T) {
	const narrowest = 576 - 28 - 2*20 // less IP, UDP and two layers of sealing
	from, to := New(1<<16, 1<<16), New(1<<16, 1<<16)
	sent := make(blob, 16<<10)
	for i := range sent {
		sent[i] = byte(i * 7 / 3)
	}
	from.Send(sent)
	for now := time.Unix(0, 0); !from.Idle() && now.Unix() < 2; now = now.Add(10 * time.Millisecond) {
		from.Flush(&pace.Turn{Now: now}, func(frame []byte) {
			if len(frame) <= narrowest {
				to.Receive(frame)
			}
		})
		to.Flush(&pace.Turn{Now: now}, from.Receive)
	}
	if got, ok := to.Next(); !ok || !slices.Equal(got[1:], sent) || from.shrunk {
		t.Errorf("%d bytes came in two seconds; still shrunk: %v", len(got), from.shrunk)
	}
}
