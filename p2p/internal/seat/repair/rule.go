package repair

import "github.com/backtrack-game/backtrack/p2p/rollback"

// A witness is the other player, or a separate relay. Each simulates afresh up to
// the disputed tick, and says what it got. One that does not exist is the zero value.
type witness struct {
	spoke  bool
	digest rollback.Digest
	// awaited says that it has not spoken, and may yet.
	awaited bool
}

func (w witness) computed(state rollback.Digest) bool { return w.spoke && w.digest == state }

// decision is what a player does about a desync.
type decision uint8

const (
	wait decision = iota
	takeRelays
	keepOwn
	beOverruled
	stop
)

// decide is the rule of trust. A player plays on only from a state that it computed
// itself, or that the other player and a separate relay both computed.
func decide(own rollback.Digest, peer, relay witness) decision {
	switch {
	case relay.computed(own):
		return takeRelays
	case relay.spoke && peer.computed(relay.digest):
		return beOverruled
	case peer.awaited || relay.awaited:
		return wait
	case peer.spoke && !peer.computed(own):
		return stop
	}
	return keepOwn
}
