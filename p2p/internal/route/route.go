// Package route is all that a seat or spectator is told of the network around it. Package
// endpoint makes one for the real network, and package p2ptest for a simulated one.
package route

import (
	"cmp"
	"crypto/ed25519"
	"crypto/rand"
	"errors"
	"io"
	"log/slog"
	"net/netip"
	"slices"
	"time"

	"github.com/backtrack-game/backtrack/p2p/internal/diagnosis"
	"github.com/backtrack-game/backtrack/p2p/internal/protocol"
	"github.com/backtrack-game/backtrack/p2p/internal/referee"
	"github.com/backtrack-game/backtrack/p2p/internal/roomkey"
	"github.com/backtrack-game/backtrack/p2p/internal/seat/room"
	"github.com/backtrack-game/backtrack/p2p/internal/transport/relayclient"
	"github.com/backtrack-game/backtrack/p2p/internal/transport/secure"
	"github.com/backtrack-game/backtrack/p2p/internal/traverse/ice"
	"github.com/backtrack-game/backtrack/p2p/internal/traverse/reach"
	"github.com/backtrack-game/backtrack/p2p/internal/traverse/rendezvous"
	"github.com/backtrack-game/backtrack/p2p/internal/wire"
	"github.com/backtrack-game/backtrack/p2p/invite"
	"github.com/backtrack-game/backtrack/p2p/relay"
	"github.com/backtrack-game/backtrack/p2p/rollback"
)

// Route is how to reach a room, with all names resolved and all keys derived.
type Route struct {
	// Keys come from the room's code. WatchKeys, which only a host needs, come
	// from Keys.Watch, and are derived if left zero.
	Keys, WatchKeys roomkey.Keys
	// SeatKey is the only way to retake the seat. Nil makes a new one.
	SeatKey ed25519.PrivateKey
	// Resume makes a host retake its seat in a running match.
	Resume bool
	// Memo is what the seat saved before a crash. Without it no match can be taken up.
	Memo []byte

	// Relay lists the addresses of one relay. A host without one runs its own.
	Relay []netip.AddrPort
	// WebSocket says that datagram.WebRelay leads to it too. In a browser nothing else does.
	WebSocket bool
	// RelayName is what follows the @ in the host's invite, and names the relay in messages.
	RelayName string
	RelayKey  invite.RelayKey
	// RelayState is how the look-up of that name, and the WebSocket's dialling, have gone.
	RelayState diagnosis.Relay
	// RelayOnly keeps this player's addresses from the other.
	RelayOnly bool

	// Piped says that the addresses only stand for the ends of a pipe.
	Piped bool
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
	// stretched from the two. Services carry its records. A guest
	// with a long invite may have them too.
	Extra         invite.Extra
	RendezvousKey roomkey.Rendezvous
	Services      []rendezvous.Service
	// Spares is how many spare sockets the driver can open for port probing. Zero turns that off.
	Spares int

	// Local lists this socket's own addresses, and STUN the servers to ask for its public one.
	Local, STUN []netip.AddrPort
	// AwaitSTUN says that News will bring more servers, and STUNInReserve that it will if there is Silence.
	AwaitSTUN, STUNInReserve bool
	Uplink                   diagnosis.Uplink
	// AwaitMapping holds a long invite back until the router has answered, for up to three seconds.
	AwaitMapping bool

	// WebRTC must be told of the other player, who may be a browser. InBrowser says that this one is.
	WebRTC    ice.Agent
	InBrowser bool
	// Link is what a host's links say beside the invite, and ServesPage that it has a page of its own, at its Local addresses.
	Link       invite.Link
	ServesPage bool

	// Lie, if set, gives what to send in place of each control message, to test the other side.
	Lie wire.Rewrite
	// Rand is the source of keys. Nil means crypto/rand.
	Rand io.Reader
	// Stopwatch, if set, times re-simulation for Stats.
	Stopwatch func() time.Duration
	// Logger may be nil.
	Logger *slog.Logger
}

// Complete fills in what a player's route may leave out.
func (r *Route) Complete(player rollback.Player) error {
	r.Rand, r.WebRTC = cmp.Or(r.Rand, rand.Reader), cmp.Or[ice.Agent](r.WebRTC, ice.None{})
	if player == rollback.Host && r.Keys.Signing != nil && r.WatchKeys.Signing == nil {
		r.WatchKeys = roomkey.Of(r.Keys.Watch)
	}
	if r.RelayOnly {
		r.Spares = 0 // probing would show this player's address
	}
	if r.SeatKey == nil && !r.Resume {
		r.SeatKey = secure.NewKey(r.Rand)
	}
	if len(r.SeatKey) != ed25519.PrivateKeySize {
		return errors.New("retaking a seat needs its Ed25519 private key")
	}
	return nil
}

// HasRelay reports whether there is any way to a separate relay.
func (r *Route) HasRelay() bool { return len(r.Relay) > 0 || r.WebSocket }

// check finds what keeps a route from leading to a room.
func (r *Route) check(role protocol.Role) error {
	hasInternetCode := r.Extra.Given() && len(r.Services) > 0
	switch {
	case r.Keys.Signing == nil:
		return errors.New("the route has no Keys; derive them from a code")
	case r.Keys.Code.WatchOnly() && role != protocol.Watcher:
		return errors.New("a watch code can only watch")
	case role != protocol.Host && !r.HasRelay() && len(r.Hosts)+len(r.Broadcasts) == 0 && !hasInternetCode:
		return errors.New("the route has neither a Relay nor Hosts to look for")
	case r.RelayOnly && !r.HasRelay():
		return errors.New("to hide your address you need a separate relay")
	}
	return nil
}

// OpenRoom starts on the way to a room, for a seat or a spectator.
func (r *Route) OpenRoom(role protocol.Role, game referee.Game) (*room.Room, error) {
	if err := r.check(role); err != nil {
		return nil, err
	}
	client := relayclient.Config{Keys: r.Keys, Role: role, SeatKey: r.SeatKey, Relay: r.Relay, WebSocket: r.WebSocket, Rand: r.Rand, Lie: r.Lie}
	client.Game, client.Rules = game.ID()
	if role != protocol.Host {
		client.Hosts, client.Broadcasts, client.Neighbours = r.Hosts, r.Broadcasts, r.Neighbours
	}
	if role != protocol.Host || r.HasRelay() {
		return room.New(client, nil), nil
	}
	own, err := relay.NewServer(relay.Config{Games: []referee.Game{game}, Rand: r.Rand, Only: []roomkey.Keys{r.Keys, r.WatchKeys}})
	if err != nil {
		return nil, err
	}
	return room.New(client, own), nil
}

// NewReach returns what will find a player's own addresses, and the other's.
func (r *Route) NewReach(player rollback.Player) *reach.Reach {
	found := reach.New(reach.Config{
		Keys: r.Keys, Player: player, Local: r.Local, STUN: r.STUNServers(), HasRelay: r.HasRelay(), RelayName: r.RelayName,
		AwaitSTUN: r.AwaitSTUN, STUNInReserve: r.STUNInReserve, Uplink: r.Uplink,
		Internet: r.Internet, HostAddrs: r.Hosts, HostStrict: r.HostStrict, AwaitMapping: r.AwaitMapping,
		Services: r.Services, Extra: r.Extra, Spares: r.Spares, WebRTC: r.WebRTC, InBrowser: r.InBrowser, Rand: r.Rand,
	})
	if r.Extra.Given() {
		found.SetKey(r.RendezvousKey)
	}
	return found
}

// STUNServers lists those to ask, a relay included. A player who hides behind one asks none, and a page cannot.
func (r *Route) STUNServers() []netip.AddrPort {
	if r.RelayOnly || r.InBrowser {
		return nil
	}
	return slices.Concat(r.Relay, r.STUN)
}
