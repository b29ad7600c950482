// Package dht publishes a player's record on BitTorrent's Mainline DHT, as a
// mutable item (BEP 44), and looks for the other player's.
//
// It is a guest on a network that others run. It is read-only (BEP 43): it
// answers nothing and joins no routing table. It sends only while it is asked
// to, at a bounded rate, and only to public addresses and the bootstrap nodes.
// It is a state machine, and needs a socket of its own: one stray datagram from
// the game's could move that socket's public port.
package dht

import (
	"io"
	"net/netip"
	"slices"
	"time"

	"github.com/backtrack-game/backtrack/p2p/datagram"
	"github.com/backtrack-game/backtrack/p2p/internal/pace"
	"github.com/backtrack-game/backtrack/p2p/internal/transport/secure"
	"github.com/backtrack-game/backtrack/p2p/internal/traverse/rendezvous"
	"github.com/backtrack-game/backtrack/p2p/rollback"
)

const (
	// checkEvery is the longest sleep, and so how late a new request is noticed.
	checkEvery = 50 * time.Millisecond
	// MaxGoodNodes bounds the nodes that are remembered for the next start.
	MaxGoodNodes = 24
	maxBootstrap = 16

	// A round of the lookups is made every roundEvery, to follow the nodes that come and go.
	roundEvery = 10 * time.Minute
	// While nobody answers, the wait between rounds grows by half from
	// firstBackOff, which is longer than any answer takes, to lastBackOff.
	firstBackOff = 700 * time.Millisecond
	lastBackOff  = 2 * time.Minute
	// A round whose closest nodes were all silent may have met a short outage, or only bad luck, which
	// a large DHT has often. It is made again after doubtFor, at most maxDoubts times running.
	doubtFor  = 5 * time.Second
	maxDoubts = 2
	// silentAfter is several times the wait between two polls.
	silentAfter = 5 * time.Second
	// bootstrapAfter gives remembered nodes a chance to spare the bootstrap nodes.
	bootstrapAfter = 500 * time.Millisecond

	// pollEvery paces the asking of one holder after another for the other
	// player's record: 240 bytes a second. A guest is in a hurry at first.
	pollEvery    = 600 * time.Millisecond
	hurriedEvery = 200 * time.Millisecond
	hurryFor     = 20 * time.Second

	// putAfter is when the closest nodes so far will do, if the lookup has not settled.
	putAfter = 2 * time.Second
	// putAgainAfter is a quarter of the two hours after which a node may drop an item (BEP 44).
	putAgainAfter = 30 * time.Minute
	// putRetry is the wait for a put's answer, and maxRefusals how often a node may say no in one round.
	putRetry    = 700 * time.Millisecond
	maxRefusals = 2
	// tokenLife is under the five minutes after which a node may change its tokens.
	tokenLife = 4 * time.Minute
	// enoughCopies make a record count as stored.
	enoughCopies = 3
)

// Client is a [rendezvous.Service] and a [datagram.Machine]. It is not safe for concurrent use.
type Client struct {
	id        ID
	random    io.Reader
	bootstrap []netip.AddrPort
	good      []Node // the last to have answered, the latest last

	request rendezvous.Request
	item    Item // this player's record
	search  search
	sender  sender
}

// search is all that belongs to one unbroken stretch of activity.
type search struct {
	began        time.Time
	mine, theirs lookup
	answered     time.Time // when a node last gave a token
	witnesses    witnesses
	news         rendezvous.News
	poll         pace.Every

	round        time.Time
	backOff      time.Duration
	doubts       int
	bootstrapped bool        // in this round
	introduction transaction // that the bootstrap nodes were sent
}

// New returns a silent client.
func New(random io.Reader) *Client {
	c := &Client{random: random, sender: newSender()}
	secure.Fill(random, c.id[:])
	return c
}

// AddBootstrap names nodes to start from, and past a bound forgets the earliest. They are the user's choice,
// so they may be anywhere. Only those with IPv4 are taken: the DHT over IPv6 is another network.
func (c *Client) AddBootstrap(addrs ...netip.AddrPort) {
	for _, addr := range addrs {
		if addr.Addr().Is4() && !slices.Contains(c.bootstrap, addr) {
			c.bootstrap, c.search.bootstrapped = append(c.bootstrap, addr), false
		}
	}
	c.bootstrap = slices.Delete(c.bootstrap, 0, max(len(c.bootstrap)-maxBootstrap, 0))
}

// AddGoodNodes takes nodes that an earlier client found good. Call it before the Advance that follows an Ask.
func (c *Client) AddGoodNodes(nodes []Node) {
	for _, node := range nodes {
		c.remember(node)
	}
}

// GoodNodes returns nodes that have answered lately.
func (c *Client) GoodNodes() []Node { return slices.Clone(c.good) }

// Ask implements [rendezvous.Service].
func (c *Client) Ask(request rendezvous.Request) {
	if request.Keys != c.request.Keys {
		c.search = search{}
	}
	c.request, c.item, c.search.backOff = request, Item{}, firstBackOff
	c.sign()
}

// sign makes the record an item that replaces any under its key, whichever run of the program left that.
func (c *Client) sign() {
	if mine := &c.search.mine; c.request.Number != 0 {
		mine.seq++
		c.item = newItem(c.request.Keys.Signing[c.request.Player], mine.seq, c.request.Mine[:])
	}
}

// News implements [rendezvous.Service].
func (c *Client) News() rendezvous.News { return c.search.news.Take() }

// Answers reports whether nodes have lately given tokens.
func (c *Client) Answers() bool { return c.search.news.Answers }

// Advance implements [datagram.Machine].
func (c *Client) Advance(now time.Time) ([]datagram.Datagram, time.Time) {
	turn := pace.NewTurn(now, checkEvery)
	if c.request.Keys != nil {
		c.keepRounds(&turn)
		c.walk(&turn)
		c.put(&turn)
		c.pollHolders(&turn)
		c.search.news.Answers = !turn.Waited(c.search.answered, silentAfter)
		c.search.news.ByUDP = c.search.news.Answers
	}
	return c.sender.out.Take(), turn.Wake
}

// keepRounds starts the lookups, and starts them again when they are old or have run dry.
func (c *Client) keepRounds(turn *pace.Turn) {
	s := &c.search
	if s.began.IsZero() {
		s.began = turn.Now
		s.mine.target, s.theirs.target = c.target(c.request.Player), c.target(c.request.Player.Other())
		c.startRound(turn.Now)
	}
	stranded := s.mine.stranded(turn) || s.theirs.stranded(turn)
	switch {
	case stranded && s.bootstrapped && turn.Waited(s.round, s.backOff):
		s.backOff = min(s.backOff*3/2, lastBackOff)
		c.startRound(turn.Now)
	case (s.mine.doubtful(turn) || s.theirs.doubtful(turn)) && s.doubts < maxDoubts && turn.Waited(s.round, doubtFor):
		s.doubts++
		c.startRound(turn.Now)
	case turn.Waited(s.round, roundEvery):
		s.backOff, s.doubts = firstBackOff, 0
		c.startRound(turn.Now)
	}
	alone := len(s.theirs.holders()) < enoughCopies
	othersHadTheirChance := len(s.theirs.contacts) == 0 || turn.Waited(s.round, bootstrapAfter)
	helpWanted := alone || stranded
	if helpWanted && othersHadTheirChance && !s.bootstrapped {
		s.bootstrapped = true
		c.askBootstrap(turn.Now)
	}
}

func (c *Client) target(player rollback.Player) ID {
	public := secure.Public(c.request.Keys.Signing[player])
	return Target(public[:])
}

func (c *Client) startRound(now time.Time) {
	c.search.round, c.search.bootstrapped = now, false
	for _, l := range c.lookups() {
		l.restart()
		l.add(c.good...)
	}
}

func (c *Client) lookups() [2]*lookup { return [2]*lookup{&c.search.theirs, &c.search.mine} }

// walk asks the nodes that may be closer than those known.
func (c *Client) walk(turn *pace.Turn) {
	for _, l := range c.lookups() {
		for to := l.next(turn); to != nil && c.get(turn.Now, l, to); to = l.next(turn) {
			l.asks++
		}
	}
	if s := &c.search; s.theirs.settled(turn) && len(s.theirs.holders()) > 0 {
		s.news.Searched = true
	}
}

// put gives this player's record to each holder that lacks it.
func (c *Client) put(turn *pace.Turn) {
	s := &c.search
	closeEnough := s.mine.settled(turn) || turn.Waited(s.began, putAfter)
	if c.item.Seq == 0 || !closeEnough {
		return
	}
	holders, stored := s.mine.holders(), 0
	for _, to := range holders {
		if to.stored == c.item.Seq && !turn.Waited(to.storedAt, putAgainAfter) {
			stored++
		} else {
			c.offer(turn, to)
		}
	}
	if stored > 0 && stored >= min(enoughCopies, len(holders)) {
		s.news.Stored = c.request.Number
	}
	if cutOff := len(s.theirs.holders()) == 0; cutOff {
		s.news.Stored = 0
	}
}

// offer sends a holder the record, or first asks it for a token.
func (c *Client) offer(turn *pace.Turn, to *contact) {
	justAsked := to.unanswered > 0 && !turn.Waited(to.asked, putRetry)
	if justAsked || to.refusals >= maxRefusals {
		return
	}
	if to.token == nil || turn.Waited(to.answered, tokenLife) {
		c.get(turn.Now, &c.search.mine, to)
	} else {
		c.sendPut(turn.Now, to)
	}
}

// pollHolders asks the holder that has waited longest whether the other player has written.
func (c *Client) pollHolders(turn *pace.Turn) {
	s, period := &c.search, pollEvery
	if c.request.Player == rollback.Guest && !turn.Waited(s.began, hurryFor) {
		period = hurriedEvery
	}
	holders := s.theirs.holders()
	if len(holders) == 0 {
		return
	}
	to := slices.MinFunc(holders, func(a, b *contact) int { return a.asked.Compare(b.asked) })
	if turn.Waited(to.asked, pollEvery) && turn.Every(&s.poll, period) {
		c.get(turn.Now, &s.theirs, to)
	}
}
