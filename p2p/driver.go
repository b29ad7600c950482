package p2p

import (
	"context"
	"crypto/rand"
	"errors"
	"slices"

	"github.com/backtrack-game/backtrack/p2p/datagram"
	"github.com/backtrack-game/backtrack/p2p/internal/roomkey"
	"github.com/backtrack-game/backtrack/p2p/internal/route"
	"github.com/backtrack-game/backtrack/p2p/internal/seat/rejoin"
	"github.com/backtrack-game/backtrack/p2p/internal/seat/store"
	"github.com/backtrack-game/backtrack/p2p/internal/transport/endpoint"
	"github.com/backtrack-game/backtrack/p2p/internal/traverse/services"
	"github.com/backtrack-game/backtrack/p2p/invite"
	"github.com/backtrack-game/backtrack/p2p/rollback"
)

// A driver gives a seat or spectator the real world, whoever owns the loop. In order,
// it is made, prepared, given a seat, tended after each turn, and closed.
type driver struct {
	network Network
	player  rollback.Player
	to      invite.Invite
	keys    roomkey.Keys
	saved   Choices // what is left zero in the player's Config is taken from here

	// These are nil until it is prepared.
	endpoint endpoint.Endpoint
	key      *store.Key
	memo     *rejoin.Memo // as last saved
}

// hostDriver is for a new room, or for one that is resumed. It is quick.
func hostDriver(network Network) (*driver, error) {
	network = network.withDefaults(true)
	to, err := newRoom(network)
	if network.Resume != "" {
		to, err = parseInvite(network.Resume, false)
		to.Extra = invite.Extra{} // the saved one counts
	}
	if err != nil {
		return nil, asFailure(err)
	}
	return &driver{network: network, player: rollback.Host, to: to}, network.validate()
}

// newRoom draws a code, and its extra group if it is to be an internet code.
func newRoom(network Network) (to invite.Invite, err error) {
	to.Code, err = invite.NewCode(rand.Reader)
	if err == nil && network.Internet && !network.Services.off() {
		to.Extra, err = invite.NewExtra(rand.Reader)
	}
	return to, err
}

// visitorDriver is hostDriver for someone else's room.
func visitorDriver(invitation string, watching bool, network Network) (*driver, error) {
	to, err := parseInvite(invitation, watching)
	if err != nil {
		return nil, err
	}
	if watching {
		to.Extra = invite.Extra{} // a spectator looks only on the LAN, or where a watch invite says
	}
	network.Resume = "" // which is for a host
	network = network.withDefaults(false)
	return &driver{network: network, player: rollback.Guest, to: to}, network.following(to.Link).validate()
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

// prepare does all that is slow before a seat can be opened. It runs no game code.
func prepare[S any, I rollback.Input](ctx context.Context, d *driver, cfg Config[S, I]) error {
	d.keys = roomkey.Of(d.to.Code)
	if err := d.recall(); err != nil {
		return err
	}
	if err := d.listen(ctx); err != nil {
		return err
	}
	d.key = store.Open(d.keyPath(), termsOf(d, cfg))
	if d.network.Resume != "" && !d.key.Loaded {
		return noSavedSeat()
	}
	d.endpoint.PrepareToPunch()
	r := d.endpoint.Route()
	r.SeatKey, r.Memo, r.Resume = d.key.Private, d.key.Memo(), d.network.Resume != ""
	return nil
}

// prepareToWatch is prepare for a spectator, who enters by the watch code even if given the join code.
func (d *driver) prepareToWatch(ctx context.Context) error {
	d.keys = roomkey.Of(d.to.Code.Watch())
	return d.listen(ctx)
}

func (d *driver) keyPath() string { return store.Path(d.network.SeatDir, d.keys.Room, d.player) }

// listen opens the socket. It needs the keys.
func (d *driver) listen(ctx context.Context) (err error) {
	hosts := d.player == rollback.Host
	if !hosts { // only now, or recall would take a service that the link names for one that the player has turned on
		d.network = d.network.following(d.to.Link)
	}
	n := d.network
	if err := n.validate(); err != nil { // again, since saved choices may have come in
		return err
	}
	switch {
	case n.Pipe != nil:
		d.endpoint = endpoint.OverPipe(n.Pipe, d.keys, hosts)
	case hosts && n.Relay != "" && n.Internet:
		return failf(BadConfig, "a relay already reaches the internet; choose a relay or internet hosting, not both")
	case !hosts && d.to.Extra.Given() && n.Services.off():
		return failf(BadConfig, "an internet code needs the DHT or a mailbox server, and both are turned off; ask for the long invite")
	default:
		d.endpoint, err = openEndpoint(ctx, endpoint.Config{
			Bind: n.Bind, Port: n.Port, Relay: n.Relay, RelayKey: n.RelayKey, RelayOnly: n.RelayOnly,
			Internet: n.Internet, NoPortProbing: n.NoPortProbing, Services: services.Config(n.Services), STUN: n.STUN,
			Page: n.Page, PageFiles: n.PageFiles, To: d.to, Keys: d.keys, Hosts: hosts,
		})
	}
	if err != nil {
		return asFailure(err)
	}
	d.endpoint.Route().Logger = n.Logger
	return nil
}

// openSeat gives a seat the route of a driver that has been prepared.
func openSeat[S any, I rollback.Input](d *driver, seat *Seat[S, I]) error {
	seat.cfg.restore(d.saved)
	if err := seat.open(*d.endpoint.Route()); err != nil {
		return asFailure(err)
	}
	seat.tellUnsaved(d.key.Unsaved)
	return nil
}

// tend gives a seat the network's news, and saves its memo if that has changed.
func tend[S any, I rollback.Input](d *driver, seat *Seat[S, I]) {
	seat.hearNews(d.endpoint.News(seat.turn.Now, seat.silence()))
	if d.key.Saving() {
		return
	}
	seat.tellUnsaved(d.key.Wait())
	switch present := seat.presentMemo(); {
	case d.memo == nil || !present.Equal(d.memo):
		d.memo = new(present)
		d.key.Save(seat.State() != nil, d.memo.Encode)
	case seat.in(inRoom...):
		d.key.Admitted()
	}
}

func tendSpectator[S any, I rollback.Input](d *driver, w *Spectator[S, I]) {
	silent := route.Silence{Relay: w.in(watching) && w.room.Silent()}
	takeNews(&w.route, w.turn.Now, w.room, d.endpoint.News(w.turn.Now, silent))
}

func (s *Seat[S, I]) tellUnsaved(err error) {
	if err != nil {
		s.tell(Notice{SeatNotSaved, "you could not rejoin after a crash: " + err.Error()})
	}
}

// clocked returns m on this side's clock.
func (d *driver) clocked(m datagram.Machine) datagram.Machine {
	if d.network.ClockRate == 0 {
		return m
	}
	return datagram.Skew(m, d.network.ClockRate)
}

// turnedAway are the failures after which a new key has no seat to come back to.
var turnedAway = []Reason{BadConfig, NameUnresolved, RelayUnreachable, RelayRefused, NoRendezvous, UnknownCode, RoomFull, RoomExpired, VersionMismatch}

// release tells the key how the seat ended. Never defer it: after a panic, the key is the way back in.
func (d *driver) release(outcome error) {
	switch failure, failed := errors.AsType[*Failure](outcome); {
	case d.key == nil:
	case !failed || failure.Reason == PeerQuit || failure.Reason == SentAway:
		d.key.Release(store.Left)
	case slices.Contains(turnedAway, failure.Reason):
		d.key.Release(store.TurnedAway)
	default:
		d.key.Release(store.Failed)
	}
}

func (d *driver) close() {
	if d.key != nil {
		d.key.Close()
	}
	if d.endpoint != nil {
		d.endpoint.Release()
	} else if d.network.Pipe != nil {
		_ = d.network.Pipe.Close() // nothing was written
	}
}
