package p2p

import (
	"cmp"
	"context"
	"crypto/rand"
	"net/netip"

	"github.com/backtrack-game/backtrack/p2p/datagram"
	"github.com/backtrack-game/backtrack/p2p/internal/channels"
	"github.com/backtrack-game/backtrack/p2p/internal/portmap"
	"github.com/backtrack-game/backtrack/p2p/invite"
	"github.com/backtrack-game/backtrack/p2p/rollback"
	"github.com/backtrack-game/backtrack/p2p/udp"
)

// berth is what a seat has of the real world: a socket, a route, a saved key and
// a port on the router. It is the same whoever owns the loop. In order, it is
// opened, prepared, given a seat, tended after each turn, and closed.
type berth struct {
	network Network
	socket  *udp.Socket
	player  rollback.Player
	to      invite.Invite // for a host, only the code and any extra group

	route  Route
	key    *seatKey
	memo   *memo // as last saved
	saving job[error]

	keeper  *portmap.Keeper
	mapping *portmap.Status // as last told

	channels   channels.Set
	finder     relayFinder
	toldDenied bool
}

// hostBerth opens a socket for a new room, or for one that is resumed. It is quick.
func hostBerth(network Network) (*berth, error) {
	to, err := newRoom(network)
	if network.Resume != "" {
		to, err = parseInvite(network.Resume, false)
		network.Relay = cmp.Or(to.Relay, network.Relay)
	}
	if err != nil {
		return nil, asFailure(err)
	}
	if network.Resume != "" && to.Extra.Given() {
		network.Relay, network.Internet = "", true
	}
	if network.Relay != "" && network.Internet {
		return nil, failf(BadConfig, "a relay already reaches the internet; choose a relay or internet hosting, not both")
	}
	socket, err := network.listen(network.Relay == "")
	return &berth{network: network, socket: socket, player: rollback.Host, to: invite.Invite{Code: to.Code, Extra: to.Extra}}, err
}

// newRoom draws a code, and its extra group if it is to be an internet code.
func newRoom(network Network) (to invite.Invite, err error) {
	to.Code, err = invite.NewCode(rand.Reader)
	if err == nil && network.Internet && !network.Services.off() {
		to.Extra, err = invite.NewExtra(rand.Reader)
	}
	return to, err
}

// visitorBerth is hostBerth for someone else's room.
func visitorBerth(invitation string, watching bool, network Network) (*berth, error) {
	to, err := parseInvite(invitation, watching)
	if err != nil {
		return nil, err
	}
	if watching {
		to.Extra = invite.Extra{} // a spectator looks only on the LAN, or where a watch invite says
	}
	if to.Extra.Given() && network.Services.off() {
		return nil, failf(BadConfig, "an internet code needs the DHT or a mailbox server, and both are turned off; ask for the long invite")
	}
	socket, err := network.listen(false)
	return &berth{network: network, socket: socket, player: rollback.Guest, to: to}, err
}

func parseInvite(text string, watching bool) (invite.Invite, error) {
	to, err := invite.Parse(text)
	switch {
	case err != nil:
		return to, failf(BadInvite, "%v", err)
	case to.Code.WatchOnly() && !watching:
		return to, failf(BadInvite, "%s is a watch code, which can only watch; ask for the join code", to.Code)
	}
	return to, nil
}

// findRoute stretches the code and resolves names, which is slow.
func (b *berth) findRoute(ctx context.Context) (err error) {
	if b.player == rollback.Host {
		b.route, err = b.network.hostRoute(ctx, b.socket, b.to.Code)
	} else {
		b.route, err = b.network.guestRoute(ctx, b.socket, b.to)
	}
	if len(b.route.Relay) > 0 {
		b.finder.resolve = func(ctx context.Context) []netip.AddrPort {
			addrs, _ := resolve(ctx, b.socket, b.route.RelayName, invite.DefaultPort) // with none, the known ones stand
			return addrs
		}
	}
	return err
}

// prepare does all that is slow before a seat can be made. It runs no game code.
func (b *berth) prepare(ctx context.Context) (err error) {
	if err := b.findRoute(ctx); err != nil {
		return err
	}
	if b.key, err = openSeatKey(b.network.SeatDir, b.route.Keys.Room, b.player, b.route.Resume); err != nil {
		return err
	}
	b.route.SeatKey, b.route.AwaitMapping = b.key.private, wantsMapping(b.socket.Addr().Addr(), b.route)
	if b.route.Resume {
		b.route.memo = b.key.loadMemo()
	}
	b.prepareToPunch()
	return nil
}

// prepareToPunch gives the route its spare sockets and, for internet play, its channels.
func (b *berth) prepareToPunch() {
	if !b.network.NoPortProbing {
		b.route.Spares = b.socket.Spares()
	}
	if b.route.Internet {
		b.channels = channels.Open(channels.Config(b.network.Services), b.socket)
		b.route.Channels = b.channels.List()
	}
	b.route.Extra = b.to.Extra
	if b.to.Extra.Given() {
		b.route.RendezvousKey = b.to.Code.RendezvousKey(b.to.Extra)
	}
}

// openAt opens a seat on the route of a berth that has been prepared.
func openAt[S any, I rollback.Input](b *berth, seat *Seat[S, I]) error {
	if _, err := seat.open(b.route); err != nil {
		return asFailure(err)
	}
	if b.key.unsaved != nil {
		seat.tell(Notice{SeatNotSaved, "you could not rejoin after a crash: " + b.key.unsaved.Error()})
	}
	if b.route.AwaitMapping {
		b.keeper = portmap.Start(b.socket.Addr())
	}
	return nil
}

// tend passes news between a seat and its berth.
func tend[S any, I rollback.Input](b *berth, seat *Seat[S, I]) {
	if b.keeper != nil {
		if status := b.keeper.Status(); status != b.mapping {
			b.mapping = status
			seat.SetMapping(status.Public)
		}
	}
	if addrs := b.finder.moved(seat.turn.Now, seat.in(inRoom...) && seat.room.Silent(), seat.route.Relay); addrs != nil {
		seat.setRelay(addrs)
	}
	if b.socket.LANDenied() && !b.toldDenied {
		b.toldDenied = true
		seat.tell(Notice{LANDenied, "this system keeps the game off the local network; allow it in System Settings, under Privacy & Security, Local Network"})
	}
	keepFiles(b, seat)
}

// tendSpectator is tend for a spectator, who needs only to follow a relay that has moved.
func tendSpectator[S any, I rollback.Input](b *berth, w *Spectator[S, I]) {
	if addrs := b.finder.moved(w.turn.Now, w.in(watching) && w.room.Silent(), w.route.Relay); addrs != nil {
		w.route.Relay = addrs
		w.room.SetRelay(addrs)
	}
}

// clocked returns m on this side's clock.
func (b *berth) clocked(m datagram.Machine) datagram.Machine {
	if b.network.ClockRate == 0 {
		return m
	}
	return datagram.Skew(m, b.network.ClockRate)
}

// retire tells the key how the seat ended. Never defer it: after a panic, the key is the way back in.
func (b *berth) retire(outcome error) {
	_ = b.saving.await() // nobody is left to tell
	if b.key != nil {
		b.key.retire(outcome)
	}
}

func (b *berth) close() {
	_ = b.saving.await() // nobody is left to tell
	b.finder.lookup.abandon()
	b.channels.Close()
	if b.keeper != nil {
		b.keeper.Close()
	}
	if b.key != nil {
		b.key.close()
	}
	_ = b.socket.Close() // UDP has nothing left to flush
}
