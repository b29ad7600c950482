package dht_test

import (
	"encoding/binary"
	"math/bits"
	"math/rand/v2"
	"net/netip"
	"slices"
	"testing"
	"time"

	"github.com/backtrack-game/backtrack/p2p/datagram"
	"github.com/backtrack-game/backtrack/p2p/internal/traverse/bencode"
	"github.com/backtrack-game/backtrack/p2p/internal/traverse/dht"
	"github.com/backtrack-game/backtrack/p2p/internal/traverse/rendezvous"
	"github.com/backtrack-game/backtrack/p2p/netsim"
	"github.com/backtrack-game/backtrack/p2p/rollback"
)

const (
	// depth makes eight million nodes, one for each value of an id's first bits.
	depth       = 23
	silentShare = 0.6
	bucketSize  = 8
)

// vast is a DHT of the public one's size. A node exists only once it has been named, and keeps nothing.
type vast struct {
	seed       uint64
	named      []uint32 // each node's leading bits, by its address; the first is the bootstrap node
	bootstraps int
}

func (v *vast) node(place uint32) (n dht.Node) {
	i := slices.Index(v.named, place)
	if i < 0 {
		i, v.named = len(v.named), append(v.named, place)
	}
	binary.BigEndian.PutUint32(n.ID[:], place<<(32-depth))
	n.Addr = netip.AddrPortFrom(netip.AddrFrom4([4]byte{198, 18, byte(i >> 8), byte(i)}), 6881)
	return n
}

// answer is nil from a silent node. Any other lists the bucket of its table that the target falls in.
func (v *vast) answer(to netip.Addr, query bencode.Dict) bencode.Dict {
	i := binary.BigEndian.Uint16(to.AsSlice()[2:])
	place := v.named[i]
	if i != 0 && rand.New(rand.NewPCG(v.seed, uint64(place))).Float64() < silentShare {
		return nil
	}
	answer := bencode.Dict{"id": bencode.String(new(v.node(place)).ID[:])}
	target := bencode.Get[bencode.String](bencode.Get[bencode.Dict](query, "a"), "target")
	if isPut := target == nil; isPut {
		return answer
	}
	goal := binary.BigEndian.Uint32(target) >> (32 - depth)
	free := max(bits.Len32(place^goal)-1, bits.Len(bucketSize))
	random := rand.New(rand.NewPCG(uint64(place), uint64(free)))
	var bucket []dht.Node
	for range bucketSize {
		bucket = append(bucket, v.node(goal^random.Uint32N(1<<free)))
	}
	answer["nodes"] = bencode.String(dht.AppendNodes(nil, bucket))
	if i != 0 {
		answer["token"] = bencode.String("t")
	} else if string(bencode.Get[bencode.String](query, "q")) == "find_node" {
		v.bootstraps++
	}
	return answer
}

// hostOnVast returns a host whose answers take 30 to 300 ms.
func hostOnVast(seed uint64) (*netsim.Network, *vast, *user) {
	network := netsim.New(seed, netsim.Profile{RTT: 330 * time.Millisecond, Jitter: 135 * time.Millisecond})
	v, host := &vast{seed: seed}, &user{Client: dht.New(network.Rand())}
	host.AddBootstrap(v.node(uint32(seed)).Addr)
	host.Ask(rendezvous.Request{Keys: keys, Player: rollback.Host, Number: 1})
	host.node = network.Add(netip.MustParseAddrPort("203.0.113.1:1"), host)
	network.Filter = func(_ *netsim.Node, d datagram.Datagram) bool {
		query := bencode.Decode(d.Data)
		if answer := v.answer(d.Remote.Addr(), query); answer != nil {
			network.Inject(d.Remote, host.node.Addr(), bencode.Encode(bencode.Dict{"t": query["t"], "r": answer}))
		}
		return false
	}
	return network, v, host
}

func TestAVastDHTAnswersSoonAndItsSilentNodesAreNoOutage(t *testing.T) {
	// Each of the two lookups asks once at the start. Its first eight nodes may all be silent.
	const mostBootstraps = 6
	for seed := range uint64(40) {
		network, v, host := hostOnVast(seed)
		if !network.RunUntil(3*time.Second, func() bool { return host.news.Answers }) {
			t.Errorf("seed %d: no node gave a token", seed)
		}
		if network.Run(time.Minute); v.bootstraps > mostBootstraps || !host.stored() || !host.news.Searched {
			t.Errorf("seed %d: the bootstrap node was asked %d times, and the news is %+v", seed, v.bootstraps, host.news)
		}
	}
}
