package p2p

import (
	"bytes"
	"errors"
	"net/netip"
	"testing"

	"github.com/backtrack-game/backtrack/p2p/internal/seat/rejoin"
	"github.com/backtrack-game/backtrack/p2p/internal/seat/store"
	"github.com/backtrack-game/backtrack/p2p/rollback"
)

func TestAHostsLatestWishIsSavedWithoutWaitingForAMatch(t *testing.T) {
	d, err := hostDriver(Network{Bind: netip.MustParseAddr("127.0.0.1"), SeatDir: t.TempDir()})
	if err == nil {
		err = prepare(t.Context(), d, toyConfig{})
	}
	if err != nil {
		t.Fatal(err)
	}
	defer d.close()
	seat := newSeat(toyConfig{}, rollback.Host, nil)
	for _, wish := range [][]byte{[]byte("a long first wish"), []byte("a second")} {
		err := seat.SetWish(wish)
		if tend(d, seat); errors.Join(err, d.key.Wait()) != nil {
			t.Fatal(err)
		}
		var saved rejoin.Memo
		again := store.Open(d.keyPath(), seatTerms{})
		saved.Restore(again.Memo(), rollback.Host)
		if again.Close(); !bytes.Equal(saved.Wish, wish) {
			t.Errorf("after the wish %q, the memo is %+v", wish, saved)
		}
	}
}
