package p2p

import (
	"bytes"
	"testing"

	"github.com/backtrack-game/backtrack/p2p/internal/toy"
	"github.com/backtrack-game/backtrack/p2p/rollback"
)

func TestAHostsLatestWishIsSavedWithoutWaitingForAMatch(t *testing.T) {
	key, err := openSeatKey(t.TempDir(), someRoom, rollback.Host, seatTerms{})
	if err != nil {
		t.Fatal(err)
	}
	defer key.close()
	b := &berth{player: rollback.Host, key: key}
	seat := newSeat(Config[toy.State, toy.Input]{}, rollback.Host, nil)
	for _, wish := range [][]byte{[]byte("a long first wish"), []byte("a second")} {
		if err := seat.SetWish(wish); err != nil {
			t.Fatal(err)
		}
		keepFiles(b, seat)
		finishSaving(b, seat)
		var saved memo
		if saved.restore(key.loadMemo(), rollback.Host); !bytes.Equal(saved.Wish, wish) {
			t.Errorf("after the wish %q, the memo is %+v", wish, saved)
		}
	}
}
