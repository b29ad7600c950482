package p2ptest

import (
	"math/rand/v2"
	"net/netip"
	"sync"
	"time"

	"github.com/backtrack-game/backtrack/p2p/datagram"
	"github.com/backtrack-game/backtrack/p2p/internal/roomkey"
	"github.com/backtrack-game/backtrack/p2p/internal/route"
	"github.com/backtrack-game/backtrack/p2p/internal/traverse/dht"
	"github.com/backtrack-game/backtrack/p2p/internal/traverse/dht/dhtsim"
	"github.com/backtrack-game/backtrack/p2p/internal/traverse/mailbox/mailboxsim"
	"github.com/backtrack-game/backtrack/p2p/invite"
	"github.com/backtrack-game/backtrack/p2p/netsim"
	"github.com/backtrack-game/backtrack/p2p/rollback"
)

// Internet describes the public services through which an internet code leads.
type Internet struct {
	// DHTNodes is the size of the DHT, and Silent the share of its nodes that
	// never answer. Each adds 30 to 300 ms to the network's round trip. With none there is no DHT.
	DHTNodes int
	Silent   float64
	// Mailbox adds a mailbox server.
	Mailbox bool
}

// services are the models of those.
type services struct {
	swarm   *dhtsim.Swarm
	mailbox *mailboxsim.Server
}

// tableCode is the rest of the table's internet code.
var tableCode = sync.OnceValues(func() (invite.Extra, roomkey.Rendezvous) {
	keys, _ := tableKeys()
	extra, _ := invite.NewExtra(rand.NewChaCha8([32]byte{1})) // that source cannot fail
	return extra, roomkey.RendezvousOf(keys.Code, extra)
})

func (t *Table[S, I]) startServices(internet Internet) {
	if internet.DHTNodes > 0 {
		t.services.swarm = dhtsim.New(t.Net, dhtsim.Config{
			Nodes: internet.DHTNodes, Silent: internet.Silent, Nearest: 30 * time.Millisecond, Farthest: 300 * time.Millisecond,
		})
	}
	if internet.Mailbox {
		t.services.mailbox = &mailboxsim.Server{}
	}
}

// SetServices brings the DHT and the mailbox server up or down, if the table has them.
func (t *Table[S, I]) SetServices(dhtUp, mailboxUp bool) {
	if swarm := t.services.swarm; swarm != nil {
		swarm.Down = !dhtUp
	}
	if server := t.services.mailbox; server != nil {
		server.Down = !mailboxUp
	}
}

// useInternetCode makes route what Host or Join would for an internet code.
func (t *Table[S, I]) useInternetCode(player rollback.Player, r *route.Route) {
	p := t.Players[player]
	r.Extra, r.RendezvousKey = tableCode()
	r.Hosts, r.HostStrict = nil, false
	if player == rollback.Guest {
		r.STUN = nil
	}
	if swarm := t.services.swarm; swarm != nil {
		client := dht.New(t.Net.Rand())
		client.AddBootstrap(swarm.Bootstrap)
		p.runBeside(0, client)
		r.Services = append(r.Services, client)
	}
	if server := t.services.mailbox; server != nil {
		service := &mailboxsim.Service{Server: server}
		p.runBeside(1, service)
		r.Services = append(r.Services, service)
	}
}

// runBeside runs m on the player's machine, on the nth port below the game's.
func (p *Player[S, I]) runBeside(n uint16, m datagram.Machine) {
	if p.beside[n] == nil {
		add := p.network.Add
		if p.Router != nil {
			add = p.Router.Add
		}
		p.beside[n] = add(netip.AddrPortFrom(p.Node.Addr().Addr(), invite.DefaultPort-1-n), nil)
	}
	p.beside[n].Replace(m)
}

func killAll(nodes [2]*netsim.Node) {
	for _, node := range nodes {
		if node != nil {
			node.Replace(nil)
		}
	}
}

// ReplyCode returns what a guest at addr would send back to the host of code.
func ReplyCode(code invite.Code, addr netip.AddrPort) string {
	return invite.Reply{Room: roomkey.Of(code).Room, Addrs: []netip.AddrPort{addr}}.String()
}
