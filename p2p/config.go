package p2p

import (
	"crypto/ed25519"
	"io"
	"log/slog"
	"net/netip"
	"time"

	"github.com/backtrack-game/backtrack/p2p/internal/protocol"
	"github.com/backtrack-game/backtrack/p2p/internal/traverse/rendezvous"
	"github.com/backtrack-game/backtrack/p2p/internal/wire"
	"github.com/backtrack-game/backtrack/p2p/invite"
	"github.com/backtrack-game/backtrack/p2p/rollback"
)

const (
	// ProtocolVersion is the wire protocol's. Builds that share it, and a
	// game's name and rules version, can play each other.
	ProtocolVersion = protocol.Version
	// MaxState is the most bytes in a wish or a set-up, and in the encoded state
	// of a game that is no [rollback.Sizer].
	MaxState = protocol.MaxState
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

	// Wish is the host's request for a set-up. For a game with no Dealer it is
	// the set-up itself. A guest's counts only if the game is a [Negotiator].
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

// Route is everything that a seat needs to reach its room, with all names
// resolved and all keys derived. [Host] and [Join] make one from a [Network];
// make your own to run a seat on package netsim.
type Route struct {
	// Keys come from the room's code. WatchKeys, which only a host needs, come
	// from Keys.Watch, and are derived if left zero.
	Keys, WatchKeys invite.Keys
	// SeatKey is the only way to retake the seat. Nil makes a new one.
	SeatKey ed25519.PrivateKey
	// Resume makes a host retake its seat in a running match.
	Resume bool
	// Memo is the last [Seat.Memo] from before a crash. Without it no match can be taken up.
	Memo []byte

	// Relay lists the addresses of one relay. A host without one runs its own.
	Relay []netip.AddrPort
	// RelayName is what follows the @ in the host's invite, and names the relay in messages.
	RelayName string
	RelayKey  invite.RelayKey
	// RelayOnly keeps this player's addresses from the other.
	RelayOnly bool

	// Hosts are where a guest looks for a host that runs its own relay. It adds
	// Broadcasts if none of those answers at once. Whichever has the room, one
	// of these or Relay, is used.
	Hosts, Broadcasts []netip.AddrPort
	// Neighbours are each asked once if the broadcasts get no answer, which this machine's firewall may be dropping.
	Neighbours []netip.AddrPort
	// Internet says that there is no relay and the other player is beyond the
	// LAN. A host then makes a long invite, and a guest a reply code if need be.
	Internet bool
	// HostStrict is [invite.Invite.Strict].
	HostStrict bool
	// Extra, with Internet, makes the code an internet code, and RendezvousKey is
	// stretched from the two. Channels carry its records. [Host], [Join] and
	// package p2ptest make those; a guest with a long invite may have them too.
	Extra         invite.Extra
	RendezvousKey invite.RendezvousKey
	Channels      []rendezvous.Channel
	// Spares is how many spare sockets the driver can open for port probing. Zero turns that off.
	Spares int

	// Local lists this socket's own addresses, and STUN the servers to ask for its public one.
	Local, STUN []netip.AddrPort
	// AwaitMapping holds a long invite back until [Seat.SetMapping], for up to three seconds.
	AwaitMapping bool

	// Lie, if set, gives what to send in place of each control message, to test the other side.
	Lie wire.Rewrite
	// Rand is the source of keys. Nil means crypto/rand.
	Rand io.Reader
	// Stopwatch, if set, times re-simulation for Stats.
	Stopwatch func() time.Duration
	// Logger is [Network.Logger].
	Logger *slog.Logger
}
