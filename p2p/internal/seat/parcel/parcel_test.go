package parcel

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/backtrack-game/backtrack/p2p/internal/pace"
	"github.com/backtrack-game/backtrack/p2p/rollback"
)

const size = 100_000

// carry runs two offices over a perfect channel until a state or an error comes, and counts the bytes sent.
func carry(from, to *Office) (state []byte, sent int, err error) {
	turn := pace.NewTurn(time.Unix(1e9, 0), time.Second)
	for range 1000 {
		turn.Now = turn.Now.Add(10 * time.Millisecond)
		for _, piece := range from.Flush(&turn, 0) {
			sent += len(piece.Data)
			to.HearFrame(turn.Now, piece.Data)
		}
		for _, receipt := range to.Flush(&turn, 0) {
			from.HearFrame(turn.Now, receipt.Data)
		}
		if state, err = to.Take(); state != nil || err != nil {
			break
		}
	}
	return state, sent, err
}

func states() (reference, state []byte) {
	reference = make([]byte, size)
	_, _ = rand.NewChaCha8([32]byte{}).Read(reference) // that source cannot fail
	state = slices.Clone(reference)
	state[size/2]++
	return reference, state
}

func TestNoMoreIsSentThanTheReceiverLacks(t *testing.T) {
	reference, state := states()
	for name, c := range map[string]struct {
		state, reference []byte
		least, most      int
	}{
		"it can simulate the state": {state, nil, 0, 0},
		"it has the reference":      {reference, reference, 1, 100},
		"its reference is another":  {nil, reference[1:], size, size * 103 / 100},
	} {
		from, to := New(size), New(size)
		from.HearClaim(*to.Claim(from.Offer(state, rollback.Snapshot{State: reference}), c.state, c.reference))
		got, sent, err := carry(from, to)
		if again, _ := to.Take(); err != nil || !bytes.Equal(got, state) || sent < c.least || sent > c.most || again != nil {
			t.Errorf("%s: %d bytes sent, %v", name, sent, err)
		}
	}
}

func TestAParcelThatIsNotWhatWasAnnouncedIsRefused(t *testing.T) {
	reference, state := states()
	for name, sent := range map[string][]byte{"another state": reference, "one that inflates": make([]byte, size+1)} {
		from, to := New(size), New(size)
		manifest := New(size).Offer(state, rollback.Snapshot{})
		from.Offer(sent, rollback.Snapshot{})
		from.HearClaim(*to.Claim(manifest, nil, nil))
		if got, _, err := carry(from, to); got != nil || err == nil {
			t.Errorf("%s was taken", name)
		}
	}
}
