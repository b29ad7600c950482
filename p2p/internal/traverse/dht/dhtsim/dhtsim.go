// Package dhtsim models the Mainline DHT on a simulated network: nodes that
// route, hand out tokens, keep mutable items for two hours, and are near, far or silent.
package dhtsim

import (
	"encoding/binary"
	"hash/crc32"
	"math/bits"
	"math/rand/v2"
	"net/netip"
	"slices"
	"time"

	"github.com/backtrack-game/backtrack/p2p/datagram"
	"github.com/backtrack-game/backtrack/p2p/internal/transport/secure"
	"github.com/backtrack-game/backtrack/p2p/internal/traverse/bencode"
	"github.com/backtrack-game/backtrack/p2p/internal/traverse/dht"
	"github.com/backtrack-game/backtrack/p2p/netsim"
)

const (
	bucketSize = 8
	itemLife   = 2 * time.Hour
	// A token is good in the period in which it was given, and in the next.
	tokenPeriod = 5 * time.Minute
)

// Config describes a swarm.
type Config struct {
	Nodes int
	// Silent is the share of them that are listed by others and never answer.
	Silent float64
	// Each node takes from Nearest to Farthest longer to answer than the network does.
	Nearest, Farthest time.Duration
}

// Swarm is the nodes of one DHT.
type Swarm struct {
	// Bootstrap answers only find_node, as some public ones do.
	Bootstrap netip.AddrPort
	// Down makes every node silent.
	Down bool
	// Writable counts the queries that did not say "read-only".
	Writable int

	nodes []dht.Node
}

// New puts a swarm on network, in the range that is set aside for benchmarks.
func New(network *netsim.Network, cfg Config) *Swarm {
	s, source := &Swarm{}, network.Rand()
	random := rand.New(rand.NewPCG(secure.Uint64(source), 0))
	for i := range cfg.Nodes + 1 {
		n := &node{swarm: s, items: map[dht.ID]kept{}, introducer: i == 0}
		n.Addr = netip.AddrPortFrom(netip.AddrFrom4([4]byte{198, 18 + byte(i>>8), byte(i), 1}), 6881)
		n.delay = cfg.Nearest + time.Duration(random.Float64()*float64(cfg.Farthest-cfg.Nearest))
		secure.Fill(source, n.ID[:])
		if n.introducer {
			s.Bootstrap = n.Addr
		} else {
			s.nodes = append(s.nodes, n.Node)
		}
		if n.introducer || random.Float64() >= cfg.Silent {
			network.Add(n.Addr, n)
		}
	}
	return s
}

type kept struct {
	dht.Item
	at time.Time
}

type answer struct {
	datagram.Datagram
	due time.Time
}

type node struct {
	dht.Node
	swarm      *Swarm
	introducer bool
	delay      time.Duration
	table      []dht.Node
	items      map[dht.ID]kept
	answers    []answer
}

func (n *node) Receive(now time.Time, d datagram.Datagram) {
	query := bencode.Decode(slices.Clone(d.Data))
	if bencode.Get[bencode.Int](query, "ro") != 1 {
		n.swarm.Writable++
	}
	method, args := string(bencode.Get[bencode.String](query, "q")), bencode.Get[bencode.Dict](query, "a")
	ignored := n.introducer && method != "find_node"
	if n.swarm.Down || args == nil || ignored {
		return
	}
	reply := bencode.Dict{"t": bencode.Get[bencode.String](query, "t"), "y": bencode.String("r")}
	reply["ip"] = bencode.String(binary.BigEndian.AppendUint16(d.Remote.Addr().AsSlice(), d.Remote.Port()))
	if fields := n.serve(now, d.Remote.Addr(), method, args); fields != nil {
		fields["id"], reply["r"] = bencode.String(n.ID[:]), fields
	} else {
		reply["y"], reply["e"] = bencode.String("e"), bencode.List{bencode.Int(203), bencode.String("refused")}
	}
	n.answers = append(n.answers, answer{d.Reply(bencode.Encode(reply)), now.Add(n.delay)})
}

// serve returns nil for a query that it refuses.
func (n *node) serve(now time.Time, from netip.Addr, method string, args bencode.Dict) bencode.Dict {
	if method == "put" {
		return n.put(now, from, args)
	}
	target := bencode.Get[bencode.String](args, "target")
	if len(target) != len(dht.ID{}) {
		return nil
	}
	fields := bencode.Dict{}
	if item, ok := n.items[dht.ID(target)]; ok && now.Sub(item.at) < itemLife {
		fields = item.Fields()
	}
	fields["nodes"] = bencode.String(dht.AppendNodes(nil, n.closest(dht.ID(target))))
	if method == "get" {
		fields["token"] = n.token(now, from)
	}
	return fields
}

func (n *node) put(now time.Time, from netip.Addr, args bencode.Dict) bencode.Dict {
	item, signed := dht.ReadItem(args)
	token := bencode.Get[bencode.String](args, "token")
	invited := slices.Equal(token, n.token(now, from)) || slices.Equal(token, n.token(now.Add(-tokenPeriod), from))
	held := n.items[dht.Target(item.Key)]
	replaces := item.Seq > held.Seq || (item.Seq == held.Seq && slices.Equal(item.Value, held.Value))
	if !signed || !invited || !replaces {
		return nil
	}
	n.items[dht.Target(item.Key)] = kept{item, now}
	return bencode.Dict{}
}

func (n *node) token(now time.Time, to netip.Addr) bencode.String {
	seed := binary.BigEndian.AppendUint64(append(to.AsSlice(), n.ID[:]...), uint64(now.Truncate(tokenPeriod).Unix()))
	return binary.BigEndian.AppendUint32(nil, crc32.ChecksumIEEE(seed))
}

// closest answers from a routing table, which has a bucket for each length of shared prefix.
func (n *node) closest(target dht.ID) []dht.Node {
	if n.table == nil {
		buckets := map[int]int{}
		for _, other := range n.swarm.nodes {
			shared := sharedBits(n.ID, other.ID)
			if buckets[shared]++; buckets[shared] <= bucketSize && other != n.Node {
				n.table = append(n.table, other)
			}
		}
	}
	slices.SortFunc(n.table, func(a, b dht.Node) int { return target.Closer(a.ID, b.ID) })
	return n.table[:min(len(n.table), bucketSize)]
}

func sharedBits(a, b dht.ID) int {
	return bits.LeadingZeros64(binary.BigEndian.Uint64(a[:]) ^ binary.BigEndian.Uint64(b[:]))
}

func (n *node) Advance(now time.Time) (send []datagram.Datagram, wake time.Time) {
	for len(n.answers) > 0 && !now.Before(n.answers[0].due) {
		send, n.answers = append(send, n.answers[0].Datagram), n.answers[1:]
	}
	if len(n.answers) > 0 {
		return send, n.answers[0].due
	}
	return send, now.Add(time.Hour)
}
