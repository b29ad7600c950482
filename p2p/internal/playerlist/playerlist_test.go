package playerlist

import (
	"bytes"
	"crypto/rand"
	"strings"
	"testing"

	"github.com/backtrack-game/backtrack/p2p/internal/protocol"
	"github.com/backtrack-game/backtrack/p2p/internal/roomkey"
	"github.com/backtrack-game/backtrack/p2p/internal/wire"
)

var ours, theirs = roomkey.Keys{Shared: [32]byte{1}}, roomkey.Keys{Shared: [32]byte{2}}

func TestOnlyTheWatchCodeOpensAPlayerListAndItsSizeTellsNothing(t *testing.T) {
	long := strings.Repeat("n", protocol.MaxName)
	for _, want := range []List{{}, {Names: [2]string{"Annabel", ""}, SeatOpen: true}, {Names: [2]string{long, long}}} {
		var sent protocol.PlayerList
		if !wire.Unmarshal(wire.Marshal(nil, Seal(want, ours, rand.Reader)), &sent) {
			t.Fatal("the list does not fit its message")
		}
		if got, ok := Open(sent, ours); !ok || got != want {
			t.Errorf("opened %+v, want %+v", got, want)
		}
		if _, ok := Open(sent, theirs); ok {
			t.Error("another code opened it")
		}
		if len(sent.Sealed) != len(Seal(List{}, ours, rand.Reader).Sealed) || bytes.Contains(sent.Sealed, []byte("Annabel")) {
			t.Errorf("%x gives something away", sent.Sealed)
		}
	}
}

// FuzzPlayerList seals any bytes, as a hostile host could, and also takes them as a relay's forgery.
func FuzzPlayerList(f *testing.F) {
	f.Add([]byte("\x01\x04A\x1b[m\x02Bo\x01"))
	f.Fuzz(func(t *testing.T, data []byte) {
		if _, ok := Open(protocol.PlayerList{Sealed: data}, ours); ok {
			t.Error("a forgery was opened")
		}
		got, _ := Open(protocol.PlayerList{Sealed: keyOf(ours).Seal(data, rand.Reader)}, ours)
		if strings.ContainsAny(got.Names[0]+got.Names[1], "\x1b\n\r") {
			t.Errorf("the names are %q", got.Names)
		}
	})
}
