package p2p

import (
	"context"
	"crypto/rand"
	"net/netip"

	"github.com/backtrack-game/backtrack/p2p/datagram"
	"github.com/backtrack-game/backtrack/p2p/internal/traverse/channels"
	"github.com/backtrack-game/backtrack/p2p/internal/traverse/portmap"
	"github.com/backtrack-game/backtrack/p2p/invite"
	"github.com/backtrack-game/backtrack/p2p/rollback"
	"github.com/backtrack-game/backtrack/p2p/udp"
)

// berth is what a seat has of the real world: a socket, a route, a saved key and
// a port on the router. It is the same whoever owns the loop. In order, it is
// made, prepared, given a seat, tended after each turn, and closed.
type berth struct {
	network Network
	player  rollback.Player
	to      invite.Invite
	keys    invite.Keys
	saved   Choices // what is left zero in the player's Config is taken from here

	socket *udp.Socket // nil until it is prepared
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

// hostBerth is for a new room, or for one that is resumed. It is quick.
func hostBerth(network Network) (*berth, error) {
	to, err := newRoom(network)
	if network.Resume != "" {
		to, err = parseInvite(network.Resume, false)
		to.Extra = invite.Extra{} // the saved one counts
	}
	if err != nil {
		return nil, asFailure(err)
	}
	return &berth{network: network, player: rollback.Host, to: to}, network.validate()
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
	network.Resume = "" // which is for a host
	return &berth{network: network, player: rollback.Guest, to: to}, network.validate()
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

// findRoute opens the socket and resolves names, which is slow. It needs the keys.
func (b *berth) findRoute(ctx context.Context) (err error) {
	hosts := b.player == rollback.Host
	switch {
	case hosts && b.network.Relay != "" && b.network.Internet:
		return failf(BadConfig, "a relay already reaches the internet; choose a relay or internet hosting, not both")
	case !hosts && b.to.Extra.Given() && b.network.Services.off():
		return failf(BadConfig, "an internet code needs the DHT or a mailbox server, and both are turned off; ask for the long invite")
	}
	if b.socket, err = b.network.listen(hosts && b.network.Relay == ""); err != nil {
		return err
	}
	if hosts {
		b.route, err = b.network.hostRoute(ctx, b.socket, b.keys)
	} else {
		b.route, err = b.network.guestRoute(ctx, b.socket, b.keys, b.to)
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
func prepare[S any, I rollback.Input](ctx context.Context, b *berth, cfg Config[S, I]) (err error) {
	b.keys = b.to.Code.Keys()
	if err := b.recall(); err != nil {
		return err
	}
	if err := b.findRoute(ctx); err != nil {
		return err
	}
	if b.key, err = openSeatKey(b.network.SeatDir, b.keys.Room, b.player, termsOf(b, cfg)); err != nil {
		return err
	}
	b.route.SeatKey, b.route.AwaitMapping = b.key.private, wantsMapping(b.socket.Addr().Addr(), b.route)
	if loaded := b.key.file != nil && !b.key.created; loaded {
		b.route.Memo = b.key.loadMemo()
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
	seat.cfg.restore(b.saved)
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
	if b.socket != nil {
		_ = b.socket.Close() // UDP has nothing left to flush
	}
}
