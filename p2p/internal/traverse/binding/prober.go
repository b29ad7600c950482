package binding

import (
	"io"
	"net/netip"
	"slices"
	"time"

	"github.com/backtrack-game/backtrack/p2p/datagram"
	"github.com/backtrack-game/backtrack/p2p/internal/pace"
	"github.com/backtrack-game/backtrack/p2p/internal/transport/secure"
)

const (
	// keepAliveEvery is half the shortest idle timeout seen on home routers
	// (30 s), and the retries of one request fit in the other half.
	keepAliveEvery = 15 * time.Second
	// patience is how long the first answers are waited for: four tries.
	patience = 1500 * time.Millisecond
	// silentAfter is the try that goes when patience has run out.
	silentAfter = 5
	// offlineEvery is the longest wait while no server answers, and so how late a network that comes back is noticed.
	offlineEvery = 4 * time.Second
)

// Result is what one server saw.
type Result struct {
	Server netip.AddrPort
	// Public is the zero address until the server answers.
	Public netip.AddrPort
}

// Prober asks STUN servers for this socket's public address, and goes on
// asking, which keeps the NAT's mapping alive and notices if it changes.
type Prober struct {
	random  io.Reader
	out     *datagram.Outbox
	queries []query
	started time.Time
}

type query struct {
	Result
	id    transaction
	open  bool
	next  time.Time
	wait  time.Duration
	tries int // since the last answer
}

func (q query) silent() bool  { return q.tries >= silentAfter }
func (q query) answers() bool { return q.Public.IsValid() && !q.silent() }

// NewProber returns a prober that sends through out.
func NewProber(servers []netip.AddrPort, random io.Reader, out *datagram.Outbox) *Prober {
	p := &Prober{random: random, out: out}
	p.SetServers(servers)
	return p
}

// SetServers replaces the servers, and keeps what is known of any that stay.
func (p *Prober) SetServers(servers []netip.AddrPort) {
	p.queries = slices.DeleteFunc(p.queries, func(q query) bool { return !slices.Contains(servers, q.Server) })
	for _, server := range servers {
		if !slices.ContainsFunc(p.queries, func(q query) bool { return q.Server == server }) {
			p.queries, p.started = append(p.queries, query{Result: Result{Server: server}}), time.Time{}
		}
	}
}

// Refresh asks every server again at once.
func (p *Prober) Refresh() {
	for i := range p.queries {
		p.queries[i].next, p.queries[i].open = time.Time{}, false
	}
}

// Advance sends the requests that are due. Waits double up to the keep-alive period.
func (p *Prober) Advance(turn *pace.Turn) {
	now := turn.Now
	if p.started.IsZero() {
		p.started = now
	}
	for i := range p.queries {
		q := &p.queries[i]
		if !turn.Reached(q.next) {
			continue
		}
		if !q.open {
			secure.Fill(p.random, q.id[:])
			q.open, q.wait = true, pace.FirstRetry
		}
		if q.tries++; !p.Answers() {
			q.wait = min(q.wait, offlineEvery)
		}
		q.next, q.wait = now.Add(q.wait), min(2*q.wait, keepAliveEvery)
		turn.WakeBy(q.next)
		p.out.Add(datagram.Datagram{Remote: q.Server, Data: ask(q.id)})
	}
}

// Receive reports whether d answered an open request.
func (p *Prober) Receive(now time.Time, d datagram.Datagram) bool {
	i := slices.IndexFunc(p.queries, func(q query) bool { return q.open && q.Server == d.Remote })
	if i < 0 {
		return false
	}
	q := &p.queries[i]
	public, ok := readAnswer(d.Data, q.id)
	if !ok {
		return false
	}
	if moved := q.Public.IsValid() && q.Public != public; moved {
		p.Forget()
	}
	q.Public = public
	q.open, q.tries, q.next = false, 0, now.Add(keepAliveEvery)
	return true
}

// Forget asks every server afresh. What they saw before a move would make any NAT look strict.
func (p *Prober) Forget() {
	for i, q := range p.queries {
		p.queries[i] = query{Result: Result{Server: q.Server}}
	}
	p.started = time.Time{}
}

// Answers reports whether any server is answering.
func (p *Prober) Answers() bool { return slices.ContainsFunc(p.queries, query.answers) }

// Silent reports whether there are servers, and all have had their time to answer and do not.
func (p *Prober) Silent() bool {
	return len(p.queries) > 0 && !slices.ContainsFunc(p.queries, func(q query) bool { return !q.silent() })
}

// Settled reports whether every server has answered, or has had its time.
func (p *Prober) Settled(turn *pace.Turn) bool {
	if !slices.ContainsFunc(p.queries, func(q query) bool { return !q.Public.IsValid() }) {
		return true
	}
	return !p.started.IsZero() && turn.Waited(p.started, patience)
}

// Results returns what each server has seen.
func (p *Prober) Results() []Result {
	var results []Result
	for _, q := range p.queries {
		results = append(results, q.Result)
	}
	return results
}

// Strict reports whether two servers of one family saw different addresses:
// the mark of a NAT that maps each destination anew.
func Strict(results []Result) bool {
	for _, a := range results {
		for _, b := range results {
			bothAnswered := a.Public.IsValid() && b.Public.IsValid()
			sameFamily := a.Public.Addr().Is4() == b.Public.Addr().Is4()
			if bothAnswered && sameFamily && a.Public != b.Public {
				return true
			}
		}
	}
	return false
}
