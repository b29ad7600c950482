// Package p2ptest seats two players of any game, and a relay, on a simulated
// network, for tests and benchmarks. Everything runs in the calling goroutine
// on a virtual clock, and follows from one seed. Its keys are predictable, so
// it must never be used for real play.
package p2ptest

import (
	"crypto/ed25519"
	"errors"
	"math/rand/v2"
	"net/netip"
	"sync"
	"time"

	"github.com/backtrack-game/backtrack/p2p"
	"github.com/backtrack-game/backtrack/p2p/datagram"
	"github.com/backtrack-game/backtrack/p2p/internal/roomkey"
	"github.com/backtrack-game/backtrack/p2p/internal/route"
	"github.com/backtrack-game/backtrack/p2p/internal/transport/secure"
	"github.com/backtrack-game/backtrack/p2p/internal/traverse/reach"
	"github.com/backtrack-game/backtrack/p2p/invite"
	"github.com/backtrack-game/backtrack/p2p/netsim"
	"github.com/backtrack-game/backtrack/p2p/relay"
	"github.com/backtrack-game/backtrack/p2p/rollback"
)

// Setup describes a table.
type Setup[S any, I rollback.Input] struct {
	Seed uint64
	// Profile is the network's. Its Drift is applied to the guest's clock.
	Profile netsim.Profile
	Players [2]p2p.Config[S, I]
	// FrameRate, if set, runs each seat as Conn.Update does, so many times a second and up to 2 ms early or late.
	FrameRate int
	// Relay, if set, runs a separate relay. Otherwise the host runs its own.
	Relay *relay.Config
	// WebSockets has that relay take them too, for a player whose node blocks UDP.
	WebSockets bool
	// NATs puts the players on the open network if it is empty, behind one
	// router if it has one entry, and behind a router each if it has two. With
	// routers and no relay, the host makes a long invite.
	NATs []netsim.NAT
	// Internet, if set, has two players with routers and no relay meet by an internet code.
	Internet *Internet
	// ProbePorts turns port probing on, as Host and Join do.
	ProbePorts bool
	// RelayOnly is each player's p2p.Network.RelayOnly.
	RelayOnly [2]bool
	// Liar, if set, makes one player dishonest. Check the other with AuditOf.
	Liar *Liar[S]
	// Route, if set, lets this module's own tests change a player's route before each start.
	Route func(player rollback.Player, r *route.Route)
}

// Table is a network with two players and perhaps a relay on it. Drive it with Net.
type Table[S any, I rollback.Input] struct {
	Net     *netsim.Network
	Players [2]*Player[S, I]
	// Relay and RelayNode are nil unless the relay is separate.
	Relay     *relay.Server
	RelayNode *netsim.Node

	setup    Setup[S, I]
	stun     []netip.AddrPort
	services services
}

// Player is one seat and the machine that it runs on.
type Player[S any, I rollback.Input] struct {
	// Seat is the latest to be started.
	*Seat[S, I]
	Node   *netsim.Node
	Router *netsim.Router
	// Log has every event of every start, in order.
	Log []Logged

	network *netsim.Network
	key     ed25519.PrivateKey
	beside  [2]*netsim.Node // where its services run
	starts  int
	journal journal[S, I]
}

// Logged is an event and when it came.
type Logged struct {
	At    time.Time
	Event p2p.Event
}

// Events returns p's events of one type, in order.
func Events[E p2p.Event, S any, I rollback.Input](p *Player[S, I]) (events []E) {
	for _, logged := range p.Log {
		if event, ok := logged.Event.(E); ok {
			events = append(events, event)
		}
	}
	return events
}

// tableKeys are those of one fixed code and its watch code, since deriving keys is slow.
var tableKeys = sync.OnceValues(func() (join, watch roomkey.Keys) {
	code, _ := invite.NewCode(rand.NewChaCha8([32]byte{})) // that source cannot fail
	join = roomkey.Of(code)
	return join, roomkey.Of(join.Watch)
})

// at returns an address in one of the ranges set aside for documentation.
func at(network [3]byte, host byte) netip.AddrPort {
	return netip.AddrPortFrom(netip.AddrFrom4([4]byte{network[0], network[1], network[2], host}), invite.DefaultPort)
}

var (
	servers = [3]byte{198, 51, 100}
	homes   = [3]byte{203, 0, 113}
	lan     = [3]byte{192, 168, 1}
)

// New lays out the network and starts the relay. No player has started yet.
func New[S any, I rollback.Input](setup Setup[S, I]) (*Table[S, I], error) {
	if len(setup.NATs) > 2 {
		return nil, errors.New("a table has at most two routers")
	}
	t := &Table[S, I]{Net: netsim.New(setup.Seed, setup.Profile), setup: setup}
	var router *netsim.Router
	for i := range t.Players {
		p := &Player[S, I]{network: t.Net, key: secure.NewKey(t.Net.Rand())}
		if i < len(setup.NATs) {
			router = t.Net.AddRouter(at(homes, byte(1+i)).Addr(), setup.NATs[i])
		}
		if p.Router = router; router == nil {
			p.Node = t.Net.Add(at(homes, byte(1+i)), nil)
		} else {
			p.Node = router.Add(at(lan, byte(10+i)), nil)
		}
		t.Players[i] = p
	}
	if setup.Relay != nil {
		t.RelayNode = t.Net.Add(at(servers, 1), nil)
		for _, p := range t.Players {
			p.Node.SetWebRelay(t.RelayNode)
		}
		return t, t.StartRelay()
	}
	if setup.Internet != nil {
		t.startServices(*setup.Internet)
	}
	for i := byte(0); i < invite.MaxSTUN && len(setup.NATs) > 0; i++ {
		server, err := relay.NewServer(relay.Config{Rand: t.Net.Rand()})
		if err != nil {
			return nil, err
		}
		t.stun = append(t.stun, t.Net.Add(at(servers, 10+i), server).Addr())
	}
	return t, nil
}

// StartRelay starts the separate relay, or restarts it with no memory.
func (t *Table[S, I]) StartRelay() (err error) {
	if t.RelayNode == nil {
		return errors.New("the table has no separate relay")
	}
	cfg := *t.setup.Relay
	cfg.Rand = t.Net.Rand()
	if t.Relay, err = relay.NewServer(cfg); err == nil {
		t.RelayNode.Replace(t.Relay)
	}
	return err
}

// SetDirectPath gives the way between the two players' homes a profile of its own,
// while the ways to a separate relay keep the network's. With nil it has that too.
func (t *Table[S, I]) SetDirectPath(profile *netsim.Profile) {
	host, guest := at(homes, 1).Addr(), at(homes, 2).Addr()
	t.Net.SetPath(host, guest, profile)
	t.Net.SetPath(guest, host, profile)
}

// Route returns how one who has the invite would reach the room from the open network.
func (t *Table[S, I]) Route() route.Route {
	r := route.Route{Rand: t.Net.Rand(), STUN: t.stun, Internet: len(t.stun) > 0}
	r.Keys, r.WatchKeys = tableKeys()
	if t.RelayNode != nil {
		r.Relay, r.RelayName = []netip.AddrPort{t.RelayNode.Addr()}, t.RelayNode.Addr().String()
		r.WebSocket = t.setup.WebSockets
		return r
	}
	r.Broadcasts = []netip.AddrPort{netip.AddrPortFrom(netip.AddrFrom4([4]byte{255, 255, 255, 255}), invite.DefaultPort)}
	for _, hosting := range Events[p2p.Hosting](t.Players[rollback.Host]) {
		if to, err := invite.Parse(hosting.ByAddress); err == nil {
			r.Hosts, r.HostStrict = to.Addrs, to.Strict
		}
	}
	return r
}

// Start runs a player's program. A second time it is a new program with the
// same seat key and memo, as after a crash.
func (t *Table[S, I]) Start(player rollback.Player) (err error) {
	p, r := t.Players[player], t.Route()
	t.Kill(player)
	r.SeatKey, r.Local = p.key, []netip.AddrPort{p.Node.Addr()}
	r.RelayOnly = t.setup.RelayOnly[player]
	if p.starts > 0 {
		r.Resume, r.Memo = player == rollback.Host, p.Memo()
	}
	if t.setup.ProbePorts {
		r.Spares = reach.MaxSpares
	}
	if t.setup.Internet != nil && t.RelayNode == nil {
		t.useInternetCode(player, &r)
	}
	if lies := t.setup.Liar; lies != nil && lies.Player == player {
		random := rand.New(rand.NewPCG(t.setup.Seed, uint64(p.starts)))
		r.Lie = (&liar[S, I]{Liar: *lies, game: t.setup.Players[player].Game, player: p, random: random}).say
	}
	if t.setup.Route != nil {
		t.setup.Route(player, &r)
	}
	if p.Seat, err = NewSeat(p.journal.attach(t.setup.Players[player], p.inputDue), player, r); err != nil {
		return err
	}
	p.starts++
	p.Node.Replace(t.drive(player))
	return nil
}

// drive returns a player's seat as its program runs it.
func (t *Table[S, I]) drive(player rollback.Player) datagram.Machine {
	p := t.Players[player]
	var machine datagram.Machine = logger[S, I]{p.Seat, p}
	if rate := t.setup.FrameRate; rate > 0 {
		random := rand.New(rand.NewPCG(t.setup.Seed, uint64(player)))
		machine = &engine{seat: logger[S, I]{p.ByFrames(), p}, period: time.Second / time.Duration(rate), random: random}
	}
	if drift := t.setup.Profile.Drift; drift != 0 && player == rollback.Guest {
		machine = datagram.Skew(machine, 1+drift)
	}
	return machine
}

func (p *Player[S, I]) inputDue() rollback.Tick {
	return p.Tick() + rollback.Tick(p.Stats().InputDelay)
}

// StartNewGuest runs another person's program on the guest's machine, with a seat key of its own.
func (t *Table[S, I]) StartNewGuest() error {
	guest := t.Players[rollback.Guest]
	guest.key, guest.starts = secure.NewKey(t.Net.Rand()), 0
	return t.Start(rollback.Guest)
}

// Kill ends a player's program without a word to anyone.
func (t *Table[S, I]) Kill(player rollback.Player) {
	t.Players[player].Node.Replace(nil)
	killAll(t.Players[player].beside)
}

// meetLimit is beyond every timeout on the way into a match, but that for a reply code.
const meetLimit = 30 * time.Second

// Meet starts the host, gives its invite to the guest, and runs until both are playing.
func (t *Table[S, I]) Meet() error {
	host, guest := t.Players[rollback.Host], t.Players[rollback.Guest]
	if err := t.Start(rollback.Host); err != nil {
		return err
	}
	t.Net.RunUntil(meetLimit, func() bool { return len(Events[p2p.Hosting](host)) > 0 || host.Err() != nil })
	if err := errors.Join(host.Err(), t.Start(rollback.Guest)); err != nil {
		return err
	}
	decided := func() bool {
		playing := host.Tick() > 0 && guest.Tick() > 0
		return playing || host.Err() != nil || guest.Err() != nil
	}
	if !t.Net.RunUntil(meetLimit, decided) {
		return errors.New("the players did not meet")
	}
	return errors.Join(host.Err(), guest.Err())
}

// Watch adds a spectator on the open network.
func (t *Table[S, I]) Watch(addr netip.AddrPort) (*Spectator[S, I], *netsim.Node, error) {
	r := t.Route()
	r.Keys = r.WatchKeys
	spectator, err := NewSpectator(t.setup.Players[rollback.Host].Game, r)
	if err != nil {
		return nil, nil, err
	}
	node := t.Net.Add(addr, spectator)
	node.SetWebRelay(t.RelayNode)
	return spectator, node, nil
}

// logger runs a player's seat and keeps its events.
type logger[S any, I rollback.Input] struct {
	datagram.Machine
	player *Player[S, I]
}

func (l logger[S, I]) Advance(now time.Time) ([]datagram.Datagram, time.Time) {
	send, wake := l.Machine.Advance(now)
	p := l.player
	for _, event := range p.Events() {
		if _, finished := event.(p2p.Finished); finished {
			p.journal.open.finished = true
		}
		p.Log = append(p.Log, Logged{At: p.network.Now(), Event: event})
	}
	return send, wake
}
