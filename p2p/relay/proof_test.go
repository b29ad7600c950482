package relay

import (
	"testing"

	"github.com/backtrack-game/backtrack/p2p/internal/protocol"
	"github.com/backtrack-game/backtrack/p2p/internal/secure"
)

// Anyone can sign for the key of all zeros: one fixed signature suits a quarter of all subjects.
func TestTheKeyThatStandsForNobodyTakesNoSeat(t *testing.T) {
	r := newRig(t, Config{})
	nobody := protocol.Enter{Role: protocol.Guest, Seat: secure.Proof{Signature: [64]byte{1}}}
	for try := range 32 {
		if provesRole(newShortcut(r).applicant(keysFor("a").Room), &nobody) {
			t.Fatalf("it was proved on handshake %d", try+1)
		}
	}
}
