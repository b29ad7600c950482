package p2p

import (
	"time"

	"github.com/backtrack-game/backtrack/p2p/internal/protocol"
	"github.com/backtrack-game/backtrack/p2p/rollback"
)

const (
	// ProtocolVersion is the wire protocol's. Builds that share it, and a
	// game's name and rules version, can play each other.
	ProtocolVersion = protocol.Version
	// OutageLimit is how long a match waits for a silent player. It covers a
	// router's reboot, or a crash and a second join.
	OutageLimit = 45 * time.Second
)

// Config is one player's game and choices. Its functions and its Journal are
// called on the seat's goroutine. They must not block, and must neither change
// nor keep the states they are shown, Tamper excepted.
type Config[S any, I rollback.Input] struct {
	rollback.Options
	// Game is the rules. If it is also a [referee.Dealer], the relay deals each match.
	Game rollback.Game[S, I]
	// Input returns the local player's next input, given the newest state. Step gets
	// exactly what it returned, in order. It is called once a tick, but not in a stall,
	// and a few times more or fewer as the input delay is first filled and as it changes.
	Input func(state *S) I

	// Wish is the host's request for a set-up, of up to 16 KiB. For a game with no Dealer it is
	// the set-up itself. A guest's counts only if the game is a [Negotiator], but a
	// host can read it in a lobby: see [Seat.GuestWish].
	Wish []byte
	// Name is shown to the other player, cut to 64 bytes of printable text.
	Name string
	// Journal, if set, is given the confirmed history of each match.
	Journal Journal[S, I]
	// Tamper, if set, may corrupt each state as it is simulated, to try desync repair.
	Tamper func(tick rollback.Tick, state *S)

	// Lobby, if both players set it, keeps their first match waiting after they
	// have met, until the host calls [Seat.Start]. They can send messages meanwhile.
	Lobby bool
	// Stay keeps a host's room open when its guest has gone for good. In place of
	// a failure it is told [Vacated], and anyone with the code can take the seat.
	Stay bool
}

func (c Config[S, I]) validate() error {
	return rollback.Config[S, I]{Options: c.Options, Game: c.Game, Input: c.Input}.Validate()
}

// Negotiator is a [rollback.Game] in which the guest has a say in the set-up too,
// such as a character. Without it the guest's Config.Wish is ignored.
type Negotiator interface {
	// Negotiate makes one wish of both players'. It runs on the host, before any
	// [referee.Dealer]. guest comes from the network. It is nil if the guest has
	// no wish, or had one that was refused, and nil must be accepted.
	Negotiate(host, guest []byte) (wish []byte, err error)
}

// Journal receives what is needed to record a match, in order.
type Journal[S any, I rollback.Input] interface {
	// Begin opens a match at its first confirmed state: tick 0, or later for a
	// player who rejoins. It ends any match before it.
	Begin(match Started, state *S)
	// Confirm gives the next tick: the inputs that led to it, its state and its hash.
	Confirm(tick rollback.Tick, inputs [2]I, state *S, hash uint64)
	// Desync gives this side's states from the last one that both players
	// agreed on to the mismatch, or the last 64 of them; for a Copier or a large
	// state, the last 8. It may keep the slice.
	Desync(desync Desync, states []S)
	// Resync gives the state at resync.Confirmed, after a repair.
	Resync(resync Resync, state *S)
}
