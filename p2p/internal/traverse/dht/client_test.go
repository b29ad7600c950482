package dht_test

import (
	"math/rand/v2"
	"net/netip"
	"slices"
	"testing"
	"time"

	"github.com/backtrack-game/backtrack/p2p/datagram"
	"github.com/backtrack-game/backtrack/p2p/internal/roomkey"
	"github.com/backtrack-game/backtrack/p2p/internal/traverse/bencode"
	"github.com/backtrack-game/backtrack/p2p/internal/traverse/dht"
	"github.com/backtrack-game/backtrack/p2p/internal/traverse/dht/dhtsim"
	"github.com/backtrack-game/backtrack/p2p/internal/traverse/rendezvous"
	"github.com/backtrack-game/backtrack/p2p/netsim"
	"github.com/backtrack-game/backtrack/p2p/rollback"
)

const headers = 28

var (
	keys = rendezvous.NewKeys(roomkey.Rendezvous{1})
	poor = dhtsim.Config{Nodes: 160, Silent: 0.4, Nearest: 30 * time.Millisecond, Farthest: 300 * time.Millisecond}
)

type rig struct {
	*netsim.Network
	swarm *dhtsim.Swarm
	users map[*netsim.Node]*user
}

type user struct {
	*dht.Client
	node         *netsim.Node
	news         rendezvous.News
	boxes        []rendezvous.Box
	sent         []netip.AddrPort
	bytesOnTheIP int
}

func newRig(seed uint64, cfg dhtsim.Config) *rig {
	r := &rig{Network: netsim.New(seed, netsim.Profile{Loss: 0.05}), users: map[*netsim.Node]*user{}}
	r.swarm = dhtsim.New(r.Network, cfg)
	r.Filter = func(from *netsim.Node, d datagram.Datagram) bool {
		if u := r.users[from]; u != nil {
			u.sent, u.bytesOnTheIP = append(u.sent, d.Remote), u.bytesOnTheIP+len(d.Data)+headers
		}
		return true
	}
	return r
}

// join starts a client that publishes a box full of its player's number.
func (r *rig) join(player rollback.Player, remembered ...dht.Node) *user {
	u := &user{Client: dht.New(r.Rand())}
	u.AddGoodNodes(remembered)
	u.AddBootstrap(r.swarm.Bootstrap)
	u.Ask(rendezvous.Request{Keys: keys, Player: player, Mine: boxOf(player), Number: 1})
	u.node = r.Add(netip.AddrPortFrom(netip.AddrFrom4([4]byte{203, 0, 113, byte(1 + len(r.users))}), 1), u)
	r.users[u.node] = u
	return u
}

func boxOf(player rollback.Player) rendezvous.Box { return rendezvous.Box{1 + byte(player)} }

func (u *user) Advance(now time.Time) ([]datagram.Datagram, time.Time) {
	send, wake := u.Client.Advance(now)
	u.news = u.News()
	u.boxes = append(u.boxes, u.news.Boxes...)
	return send, wake
}

func (u *user) stored() bool { return u.news.Stored != 0 }

func (u *user) has(player rollback.Player) func() bool {
	return func() bool { return slices.Contains(u.boxes, boxOf(player)) }
}

func TestTwoPlayersFindEachOthersRecordsInAPoorSwarm(t *testing.T) {
	for seed := range uint64(10) {
		r := newRig(seed, poor)
		host := r.join(rollback.Host)
		if !r.RunUntil(6*time.Second, host.stored) {
			t.Fatalf("seed %d: the host's record was not stored", seed)
		}
		guest := r.join(rollback.Guest)
		if !r.RunUntil(5*time.Second, guest.has(rollback.Host)) || !r.RunUntil(6*time.Second, host.has(rollback.Guest)) || r.swarm.Writable > 0 {
			t.Errorf("seed %d: the host has %d boxes and the guest %d; %d queries were not read-only", seed, len(host.boxes), len(guest.boxes), r.swarm.Writable)
		}
	}
}

func TestAHostWaitsThreeHoursOnLittleAndIsStillFound(t *testing.T) {
	const wait = 3 * time.Hour
	r := newRig(1, dhtsim.Config{Nodes: 30, Silent: 0.4})
	host := r.join(rollback.Host)
	r.Run(wait)
	if rate := host.bytesOnTheIP / int(wait.Seconds()); rate > 300 {
		t.Errorf("it sent %d bytes a second", rate)
	}
	if !r.RunUntil(5*time.Second, r.join(rollback.Guest).has(rollback.Host)) {
		t.Error("its record has expired")
	}
}

func TestAClientThatIsToldToFallsSilent(t *testing.T) {
	r := newRig(1, poor)
	host := r.join(rollback.Host)
	r.Run(time.Second)
	host.Ask(rendezvous.Request{})
	before := len(host.sent)
	if r.Run(time.Minute); len(host.sent) != before {
		t.Errorf("it sent %d more", len(host.sent)-before)
	}
}

func TestADeadNetworkIsAskedLessAndLessAndFoundWhenItReturns(t *testing.T) {
	r := newRig(1, poor)
	host := r.join(rollback.Host)
	r.Run(5 * time.Second)
	r.swarm.Down = true
	r.Run(10 * time.Minute)
	before := host.bytesOnTheIP
	if r.Run(10 * time.Minute); host.bytesOnTheIP-before > 150*600 {
		t.Errorf("it sends %d bytes a second", (host.bytesOnTheIP-before)/600)
	}
	r.swarm.Down = false
	if r.join(rollback.Guest); !r.RunUntil(3*time.Minute, host.has(rollback.Guest)) {
		t.Error("it never came back")
	}
}

func TestAHostIsStillFoundAfterAShortOutage(t *testing.T) {
	// In 15 to 22 s it gives up on the nodes that it polls, but not on all that it has met.
	for seed := range uint64(8) {
		r := newRig(seed, poor)
		host := r.join(rollback.Host)
		r.Run(5 * time.Second)
		r.swarm.Down = true
		r.Run(time.Duration(15+seed) * time.Second)
		r.swarm.Down = false
		r.Run(10 * time.Second)
		if r.join(rollback.Guest); !r.RunUntil(12*time.Second, host.has(rollback.Guest)) {
			t.Errorf("seed %d: the host never read its guest's record", seed)
		}
	}
}

func TestRememberedNodesSpareTheBootstrapNodes(t *testing.T) {
	r := newRig(1, poor)
	first := r.join(rollback.Host)
	r.Run(5 * time.Second)
	second := r.join(rollback.Guest, first.GoodNodes()...)
	if !r.RunUntil(5*time.Second, second.has(rollback.Host)) || slices.Contains(second.sent, r.swarm.Bootstrap) {
		t.Errorf("it has %d boxes, and asked %v", len(second.boxes), second.sent)
	}
}

func TestANewAddressGetsNewTokens(t *testing.T) {
	r := newRig(1, poor)
	host := r.join(rollback.Host)
	r.Run(5 * time.Second)
	host.node.Move(netip.MustParseAddrPort("203.0.113.99:9"))
	number := host.news.Stored + 1
	host.Ask(rendezvous.Request{Keys: keys, Player: rollback.Host, Number: number})
	if !r.RunUntil(3*time.Second, func() bool { return host.news.Stored == number }) {
		t.Error("the new record was not stored")
	}
}

func TestARecordReplacesOneThatAnEarlierRunLeft(t *testing.T) {
	r := newRig(1, poor)
	earlier := r.join(rollback.Guest)
	for n := range rendezvous.Number(50) {
		earlier.Ask(rendezvous.Request{Keys: keys, Player: rollback.Guest, Number: 1 + n})
	}
	host := r.join(rollback.Host)
	r.Run(10 * time.Second)
	earlier.node.Replace(nil)
	if r.join(rollback.Guest); !r.RunUntil(6*time.Second, host.has(rollback.Guest)) {
		t.Error("the host reads only the old record")
	}
}

func TestTheNodesTellAClientItsAddress(t *testing.T) {
	r := newRig(1, poor)
	host := r.join(rollback.Host)
	if r.Run(5 * time.Second); host.news.Seen != host.node.Addr().Addr() {
		t.Errorf("they saw %v", host.news.Seen)
	}
}

// converse has a stranger answer every query at once, with what lie returns. It returns where the client sent.
func converse(d time.Duration, lie func(query bencode.Dict, n int) bencode.Dict) (sent []netip.AddrPort, news rendezvous.News) {
	network := netsim.New(1, netsim.Clean())
	client := dht.New(network.Rand())
	client.AddBootstrap(netip.MustParseAddrPort("198.18.0.1:1"))
	client.Ask(rendezvous.Request{Keys: keys, Player: rollback.Host, Number: 1})
	node := network.Add(netip.MustParseAddrPort("203.0.113.1:1"), client)
	network.Filter = func(_ *netsim.Node, d datagram.Datagram) bool {
		query := bencode.Decode(d.Data)
		sent = append(sent, d.Remote)
		network.Inject(d.Remote, node.Addr(), bencode.Encode(bencode.Dict{"t": query["t"], "r": lie(query, len(sent))}))
		return false
	}
	network.Run(d)
	return sent, client.News()
}

func TestStrangersCannotAimTheClientOrWindItUp(t *testing.T) {
	forged := dht.NewItem(rendezvous.NewKeys(roomkey.Rendezvous{2}).Signing[0], 9, make([]byte, len(rendezvous.Box{})))
	sent, news := converse(time.Minute, func(query bencode.Dict, n int) bencode.Dict {
		// Each answer names a node that is closer than any before, and some that are no business of ours.
		var id dht.ID
		copy(id[:], bencode.Get[bencode.String](bencode.Get[bencode.Dict](query, "a"), "target"))
		id[18], id[19] = id[18]^^byte(n>>8), id[19]^^byte(n)
		nodes := []dht.Node{{ID: id, Addr: netip.AddrPortFrom(netip.AddrFrom4([4]byte{198, 19, byte(n >> 8), byte(n)}), 1)}}
		for _, addr := range []string{"127.0.0.1:22", "192.168.1.1:53", "224.0.0.1:5353", "169.254.169.254:80", "100.64.0.1:1", "255.255.255.255:9"} {
			nodes = append(nodes, dht.Node{ID: id, Addr: netip.MustParseAddrPort(addr)})
		}
		answer := forged.Fields()
		answer["id"], answer["token"], answer["nodes"] = bencode.String(id[:]), bencode.String("t"), bencode.String(dht.AppendNodes(nil, nodes))
		return answer
	})
	if i := slices.IndexFunc(sent, func(a netip.AddrPort) bool { return !datagram.IsPublic(a.Addr()) }); i >= 0 {
		t.Errorf("it sent to %v", sent[i])
	}
	if len(sent) > 600 || len(news.Boxes) > 0 {
		t.Errorf("it sent %d queries in a minute, and passed on %d boxes", len(sent), len(news.Boxes))
	}
}

func FuzzAnswers(f *testing.F) {
	nodes := dht.AppendNodes(nil, []dht.Node{{Addr: netip.MustParseAddrPort("198.18.1.1:1")}, {Addr: netip.MustParseAddrPort("10.0.0.1:1")}})
	seed := dht.NewItem(keys.Signing[rollback.Guest], 5, []byte("x")).Fields()
	seed["id"], seed["token"], seed["nodes"] = make(bencode.String, 20), bencode.String("t"), bencode.String(nodes)
	f.Add(bencode.Encode(seed), []byte("de"))
	f.Fuzz(func(t *testing.T, first, later []byte) {
		const seconds = 3
		sent, _ := converse(seconds*time.Second, func(_ bencode.Dict, n int) bencode.Dict {
			if n%3 == 0 {
				return bencode.Decode(later)
			}
			return bencode.Decode(first)
		})
		if len(sent) > (seconds+1)*dht.MaxRate || slices.ContainsFunc(sent, func(a netip.AddrPort) bool { return !datagram.IsPublic(a.Addr()) }) {
			t.Errorf("it sent to %v", sent)
		}
	})
}

func TestABootstrapNodeWithOnlyIPv6IsNotAsked(t *testing.T) {
	client := dht.New(rand.NewChaCha8([32]byte{}))
	client.AddBootstrap(netip.MustParseAddrPort("[2001:db8::1]:6881"), netip.MustParseAddrPort("198.18.0.1:6881"))
	client.Ask(rendezvous.Request{Keys: rendezvous.NewKeys(roomkey.Rendezvous{1})})
	send, _ := client.Advance(time.Unix(1, 0))
	if len(send) == 0 || slices.ContainsFunc(send, func(d datagram.Datagram) bool { return d.Remote.Addr().Is6() }) {
		t.Errorf("it sent %v", send)
	}
}
