package dht

import (
	"bytes"
	"net/netip"
	"slices"
	"time"

	"golang.org/x/time/rate"

	"github.com/backtrack-game/backtrack/p2p/datagram"
	"github.com/backtrack-game/backtrack/p2p/internal/transport/secure"
	"github.com/backtrack-game/backtrack/p2p/internal/traverse/bencode"
	"github.com/backtrack-game/backtrack/p2p/rollback"
)

const (
	// maxRate is the most queries a second, after a burst of as many. Two lookups need about that.
	maxRate = 50
	// maxToken is thrice what any known node gives. A token is sent back, so it must not make a put large.
	maxToken = 64
	// maxReferrals is the most nodes taken from one answer.
	maxReferrals = 2 * copies
)

// transaction ties an answer to its query. It is random, so that only the node that was asked can answer.
type transaction [4]byte

// sender holds every query to the rate.
type sender struct {
	out       datagram.Outbox
	allowance *rate.Limiter
}

func newSender() sender { return sender{allowance: rate.NewLimiter(maxRate, maxRate)} }

// query reports whether the rate let it go.
func (c *Client) query(now time.Time, to netip.AddrPort, t transaction, method string, args bencode.Dict) bool {
	if !c.sender.allowance.AllowN(now, 1) {
		return false
	}
	args["id"] = bencode.String(c.id[:])
	message := bencode.Dict{"y": bencode.String("q"), "q": bencode.String(method), "t": bencode.String(t[:]), "a": args, "ro": bencode.Int(1)}
	c.sender.out.Add(datagram.Datagram{Remote: to, Data: bencode.Encode(message)})
	return true
}

func (c *Client) newTransaction() (t transaction) {
	secure.Fill(c.random, t[:])
	return t
}

// askBootstrap uses find_node, since some bootstrap nodes ignore get.
func (c *Client) askBootstrap(now time.Time) {
	s := &c.search
	if s.introduction == (transaction{}) {
		s.introduction = c.newTransaction()
	}
	for _, addr := range c.bootstrap {
		for _, l := range c.lookups() {
			c.query(now, addr, s.introduction, "find_node", bencode.Dict{"target": bencode.String(l.target[:])})
		}
	}
}

func (c *Client) get(now time.Time, l *lookup, to *contact) bool {
	return c.ask(now, to, "get", bencode.Dict{"target": bencode.String(l.target[:])}, 0)
}

func (c *Client) sendPut(now time.Time, to *contact) {
	args := c.item.Fields()
	args["token"] = bencode.String(to.token)
	c.ask(now, to, "put", args, c.item.Seq)
}

func (c *Client) ask(now time.Time, to *contact, method string, args bencode.Dict, putting int64) bool {
	// A repeat keeps its transaction, so that a slow answer to the first try counts.
	t := to.transaction
	if to.unanswered == 0 || putting != to.putting {
		t = c.newTransaction()
	}
	if !c.query(now, to.Addr, t, method, args) {
		return false
	}
	to.transaction, to.putting, to.asked = t, putting, now
	to.unanswered++
	return true
}

// owner returns whose record l looks for.
func (c *Client) owner(l *lookup) rollback.Player {
	if l == &c.search.mine {
		return c.request.Player
	}
	return c.request.Player.Other()
}

// Receive implements [datagram.Machine]. It takes only the answers to its own queries.
func (c *Client) Receive(now time.Time, d datagram.Datagram) {
	if c.request.Keys == nil || len(d.Data) > datagram.MaxSize {
		return
	}
	message := bencode.Decode(d.Data)
	t, answer := bencode.Get[bencode.String](message, "t"), bencode.Get[bencode.Dict](message, "r")
	if len(t) != len(transaction{}) {
		return
	}
	if transaction(t) == c.search.introduction && slices.Contains(c.bootstrap, d.Remote) {
		c.hearBootstrap(d.Remote, answer)
		return
	}
	for _, l := range c.lookups() {
		for _, from := range l.contacts {
			if from.Addr == d.Remote && from.unanswered > 0 && from.transaction == transaction(t) {
				c.hear(now, l, from, answer)
				c.hearAddress(d.Remote.Addr(), bencode.Get[bencode.String](message, "ip"))
				return
			}
		}
	}
}

func (c *Client) hearBootstrap(from netip.AddrPort, answer bencode.Dict) {
	id := bencode.Get[bencode.String](answer, "id")
	if len(id) != len(ID{}) {
		return
	}
	for _, l := range c.lookups() {
		l.add(append(referrals(answer), Node{ID(id), from})...)
	}
}

func referrals(answer bencode.Dict) []Node {
	return ParseNodes(bencode.Get[bencode.String](answer, "nodes"), maxReferrals)
}

// hear takes a node's answer, which is nil if it sent an error.
func (c *Client) hear(now time.Time, l *lookup, from *contact, answer bencode.Dict) {
	token := bencode.Get[bencode.String](answer, "token")
	switch wasPut := from.putting != 0; {
	case wasPut && answer != nil:
		from.unanswered, from.stored, from.storedAt = 0, from.putting, now
	case wasPut:
		// Its token may have expired, or be for an address that we no longer have.
		from.unanswered, from.token = 0, nil
		from.refusals++
	case len(token) == 0 || len(token) > maxToken:
		from.unanswered = maxMisses // it keeps no items, but may know who does
		l.add(referrals(answer)...)
	default:
		from.unanswered, from.answered, from.token = 0, now, slices.Clone(token)
		c.search.answered = now
		c.remember(from.Node)
		c.hearItem(l, answer)
		l.add(referrals(answer)...)
	}
}

// hearItem passes on the other player's record. A seq orders only what one node holds, so it filters nothing here.
func (c *Client) hearItem(l *lookup, answer bencode.Dict) {
	public := secure.Public(c.request.Keys.Signing[c.owner(l)])
	item, signed := ReadItem(answer)
	switch {
	case !signed || !bytes.Equal(item.Key, public[:]):
	case l == &c.search.theirs:
		c.search.news.Add(item.Value)
	case item.Seq >= l.seq && !bytes.Equal(item.Value, c.item.Value):
		l.seq = item.Seq
		c.sign()
	}
}

// witnesses are the last few nodes to say at which address they saw this machine (BEP 42).
type witnesses [3]witness

type witness struct{ node, saw netip.Addr }

// hearAddress believes an address only when all the witnesses agree, since the other player will knock there.
func (c *Client) hearAddress(node netip.Addr, compact []byte) {
	const ipAndPort = 6
	w := &c.search.witnesses
	if len(compact) != ipAndPort || slices.ContainsFunc(w[:], func(other witness) bool { return other.node == node }) {
		return
	}
	saw := netip.AddrFrom4([4]byte(compact))
	*w = witnesses{w[1], w[2], {node, saw}}
	if w[0].saw == saw && w[1].saw == saw && datagram.IsPublic(saw) {
		c.search.news.Seen = saw
	}
}

func (c *Client) remember(node Node) {
	if datagram.IsPublic(node.Addr.Addr()) {
		c.good = append(slices.DeleteFunc(c.good, func(n Node) bool { return n.Addr == node.Addr }), node)
		c.good = slices.Delete(c.good, 0, max(len(c.good)-MaxGoodNodes, 0))
	}
}
