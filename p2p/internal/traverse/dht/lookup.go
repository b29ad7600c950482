package dht

import (
	"slices"
	"time"

	"github.com/backtrack-game/backtrack/p2p/internal/pace"
)

const (
	// copies is how many of the closest nodes hold an item: the DHT's K.
	copies = 8
	// earnedCopies of the closest nodes with earned ids hold it too. So nodes
	// that choose their ids cannot surround it, and a network with none still works.
	earnedCopies = 3
	// spareAsks are asked beyond those, since two in five nodes never answer.
	spareAsks = 4
	// maxInFlight queries of one lookup are waited for at a time.
	maxInFlight = 6
	// stallAfter is when a lookup stops waiting for a node. Its answer still counts if it comes.
	stallAfter = 400 * time.Millisecond
	// secondChanceAfter is when a close node that has never answered is asked once more.
	secondChanceAfter = 1500 * time.Millisecond
	// maxMisses in a row mean that a node which once answered has gone.
	maxMisses = 3
	// maxContacts bounds a lookup's memory, and maxAsks what nodes that name
	// ever closer ones can make it send in one round. An honest round takes about 40.
	maxContacts = 64
	maxAsks     = 150
)

// contact is a node, and our dealings with it in one lookup.
type contact struct {
	Node
	earned bool

	asked       time.Time
	transaction transaction
	putting     int64 // the seq of the put that awaits an answer, or zero for a get
	unanswered  int   // queries since its last answer
	answered    time.Time

	token    []byte
	stored   int64 // the seq that it holds
	storedAt time.Time
	refusals int
}

// holds reports whether the node is known to be there.
func (c *contact) holds() bool { return !c.answered.IsZero() && c.unanswered < maxMisses }

func (c *contact) unasked() bool { return c.answered.IsZero() && c.unanswered == 0 }

// awaited reports whether its first answer is still worth waiting for.
func (c *contact) awaited(turn *pace.Turn) bool {
	return c.answered.IsZero() && c.unanswered == 1 && !turn.Waited(c.asked, stallAfter)
}

// lookup walks toward one target.
type lookup struct {
	target   ID
	contacts []*contact // the closest first
	asks     int        // in this round
	seq      int64      // for this side's own record, the highest that is known to have been used
}

// restart begins a round, from the nodes that were there in the last.
func (l *lookup) restart() {
	l.contacts = slices.DeleteFunc(l.contacts, func(c *contact) bool { return !c.holds() })
	for _, c := range l.contacts {
		c.answered, c.unanswered, c.refusals = time.Time{}, 0, 0
	}
	l.asks = 0
}

// add takes nodes that may be close. One machine counts once, whatever ids and ports it has.
func (l *lookup) add(nodes ...Node) {
	for _, n := range nodes {
		if !slices.ContainsFunc(l.contacts, func(c *contact) bool { return c.Addr.Addr() == n.Addr.Addr() }) {
			l.contacts = append(l.contacts, &contact{Node: n, earned: n.earnedID()})
		}
	}
	slices.SortStableFunc(l.contacts, func(a, b *contact) int { return l.target.Closer(a.ID, b.ID) })
	// Half of the room is kept for nodes with earned ids, and half for the others.
	kept := map[bool]int{}
	l.contacts = slices.DeleteFunc(l.contacts, func(c *contact) bool {
		kept[c.earned]++
		return kept[c.earned] > maxContacts/2 && !c.holds()
	})
}

// closest returns the n closest contacts that count, and the closest few of those with earned ids.
func (l *lookup) closest(n int, counts func(*contact) bool) (front []*contact) {
	earned := 0
	for _, c := range l.contacts {
		needsEarned := c.earned && earned < earnedCopies
		wanted := len(front) < n || needsEarned
		if wanted && counts(c) {
			front = append(front, c)
			if c.earned {
				earned++
			}
		}
	}
	return front
}

// holders are the nodes that should have the item, as far as is known.
func (l *lookup) holders() []*contact { return l.closest(copies, (*contact).holds) }

// hopeful returns the closest n that hold, or may yet.
func (l *lookup) hopeful(turn *pace.Turn, n int) []*contact {
	return l.closest(n, func(c *contact) bool {
		toBeAsked := c.unasked() && l.asks < maxAsks
		return c.holds() || toBeAsked || c.awaited(turn)
	})
}

// stranded reports an outage: nobody is left to ask, or most of the closest nodes that once answered
// have stopped. Farther ones may answer afterwards, but the other player does not use those.
func (l *lookup) stranded(turn *pace.Turn) bool {
	nobodyLeft := len(l.hopeful(turn, 1)) == 0
	met := l.closest(copies, func(c *contact) bool { return !c.answered.IsZero() })
	gone := slices.DeleteFunc(slices.Clone(met), (*contact).holds)
	return nobodyLeft || 2*len(gone) > len(met)
}

// doubtful reports whether the closest nodes that were named have all been silent.
func (l *lookup) doubtful(turn *pace.Turn) bool {
	closest := l.contacts[:min(copies, len(l.contacts))]
	mayServe := func(c *contact) bool { return c.holds() || c.unasked() || c.awaited(turn) }
	return len(closest) > 0 && !slices.ContainsFunc(closest, mayServe)
}

// settled reports whether no closer node is left to hear from.
func (l *lookup) settled(turn *pace.Turn) bool {
	return !slices.ContainsFunc(l.hopeful(turn, copies), func(c *contact) bool { return !c.holds() })
}

// next returns the node to ask now, or nil.
func (l *lookup) next(turn *pace.Turn) *contact {
	inFlight := 0
	for _, c := range l.contacts {
		if c.awaited(turn) {
			inFlight++
		}
	}
	if inFlight >= maxInFlight || l.asks >= maxAsks {
		return nil
	}
	for _, c := range l.hopeful(turn, copies+spareAsks) {
		if c.unasked() {
			return c
		}
	}
	askedOnce := func(c *contact) bool { return c.answered.IsZero() && c.unanswered == 1 }
	for _, c := range l.closest(copies, func(c *contact) bool { return c.holds() || askedOnce(c) }) {
		if askedOnce(c) && turn.Waited(c.asked, secondChanceAfter) {
			return c
		}
	}
	return nil
}
