package reach

import (
	"net/netip"
	"time"

	"github.com/backtrack-game/backtrack/p2p/datagram"
	"github.com/backtrack-game/backtrack/p2p/internal/pace"
	"github.com/backtrack-game/backtrack/p2p/internal/protocol"
	"github.com/backtrack-game/backtrack/p2p/internal/wire"
)

// Port probing joins a strict NAT to a port-restricted one, which lets in only
// the ports that it has sent to, and so none that the strict NAT will pick.
//
// The strict side opens many spare sockets, and sends one opener from each. The
// other side sends openers to one port after another, until one belongs to a
// spare socket. From then on the strict side sends everything for that address
// through that socket, so the rest of the seat sees an ordinary path. A side
// that cannot tell which of the two it is does both.

const (
	// MaxSpares and maxProbes miss each other once in 400 attempts, and cost a
	// router 1,756 sessions at most. Home routers fail at about 5,000.
	MaxSpares = 256
	maxProbes = 1500
	// sessionLife is how long a router keeps those. Attempts that come sooner share one allowance.
	sessionLife = 30 * time.Second
	// probeEvery makes 125 a second, which stays under 200 with a relayed match beside it.
	probeEvery = 8 * time.Millisecond
	// maxBurst of them go together, for a seat that runs only once a frame.
	maxBurst = 4
	// reopenAfter is when the spare sockets send again, in earnest. Their first
	// openers go no further than their own router, which spares a far router that
	// has no firewall, but does not open a second NAT.
	reopenAfter = 7 * time.Second
	// attemptLife is time to do all of that.
	attemptLife = 17 * time.Second
	// maxEchoes bounds the answers to the other side's openers.
	maxEchoes = 16

	// A NAT picks from the ports from firstPort up. The stride is their number
	// over the golden ratio: it visits each once, and leaves no wide gap at any
	// time, so it also finds a NAT that counts upward.
	firstPort  = 1024
	portCount  = 1<<16 - firstPort
	portStride = 39871
)

// plan is an attempt that the situation calls for. The zero value is none.
type plan struct {
	// meeting tells one occasion from another. Each gets one attempt.
	meeting       occasion
	opens, probes bool
	// after leaves time for a plain punch to make the attempt needless.
	after time.Duration
}

// occasion is two players at two public addresses, in one handshake or call.
type occasion struct {
	from, toward netip.AddrPort
	serial       uint64
}

// attempt is a plan under way.
type attempt struct {
	plan
	begins, next                     time.Time
	opened, reopened, probed, echoes int
	port                             int // the last probed, less firstPort
}

// probing makes one attempt at a time, and remembers the socket that worked.
type probing struct {
	room   protocol.Opener
	spares int
	out    *datagram.Outbox

	last    occasion
	attempt *attempt
	// sessions is how many have been opened since a router last had time to forget them all.
	sessions int
	lastSent time.Time

	pinned pin
}

// pin is the spare socket that reaches an address. The zero value is none.
type pin struct {
	spare  datagram.Spare
	remote netip.AddrPort
}

// advance starts an attempt for a new plan, and sends what is due. start picks the first port.
func (p *probing) advance(turn *pace.Turn, wanted plan, start func() uint64) {
	if wanted.meeting != p.last && wanted.meeting.toward.IsValid() {
		p.stop()
		p.last = wanted.meeting
		p.attempt = &attempt{plan: wanted, begins: turn.Now.Add(wanted.after), port: int(start() % portCount)}
	}
	a := p.attempt
	if a == nil || !turn.Reached(a.begins) {
		return
	}
	if turn.Waited(a.begins, attemptLife) {
		p.stop()
		return
	}
	if turn.Now.Sub(p.lastSent) > sessionLife {
		p.sessions = 0
	}
	a.next = pace.Later(a.next, turn.Now.Add(-(maxBurst-1)*probeEvery))
	for turn.Reached(a.next) && p.sendNext(turn) {
		a.next, p.lastSent = a.next.Add(probeEvery), turn.Now
	}
}

// sendNext reports whether there was anything to send.
func (p *probing) sendNext(turn *pace.Turn) bool {
	a, toward := p.attempt, p.attempt.meeting.toward
	mayOpenSession := p.sessions < MaxSpares+maxProbes
	switch {
	case a.opens && a.opened < p.spares && mayOpenSession:
		if a.opened == 0 {
			p.unpin()
		}
		a.opened++
		p.sessions++
		p.send(datagram.Datagram{Remote: toward, Spare: datagram.Spare(a.opened), TTL: protocol.PrimingTTL})
	case a.reopened < a.opened && turn.Waited(a.begins, reopenAfter):
		a.reopened++
		p.send(datagram.Datagram{Remote: toward, Spare: datagram.Spare(a.reopened)})
	case a.probes && a.probed < maxProbes && mayOpenSession:
		a.probed++
		p.sessions++
		a.port = (a.port + portStride) % portCount
		p.send(datagram.Datagram{Remote: netip.AddrPortFrom(toward.Addr(), uint16(firstPort+a.port))})
	default:
		return false
	}
	return true
}

func (p *probing) send(d datagram.Datagram) {
	d.Data = wire.Marshal(nil, &p.room)
	p.out.Add(d)
}

// hear takes an opener, and reports whether it belongs to the attempt.
func (p *probing) hear(d datagram.Datagram) bool {
	var opener protocol.Opener
	a := p.attempt
	if a == nil || d.Remote.Addr() != a.meeting.toward.Addr() || !wire.Unmarshal(d.Data, &opener) || opener != p.room {
		return false
	}
	fromSpare := d.Remote != a.meeting.toward
	switch {
	case d.Spare != 0 && !fromSpare:
		p.pinned = pin{d.Spare, d.Remote}
		p.stop()
	case d.Spare == 0 && fromSpare && a.echoes < maxEchoes:
		// It got in by a port that was probed before its socket was open.
		a.echoes++
		p.send(datagram.Datagram{Remote: d.Remote})
	}
	return true
}

// settle is for an occasion that needs no attempt, or no more of one.
func (p *probing) settle(met occasion) {
	p.stop()
	p.last = met
}

// stop ends any attempt, and closes its sockets but the one that worked.
func (p *probing) stop() {
	if p.attempt == nil {
		return
	}
	for i := range p.attempt.opened {
		if spare := datagram.Spare(i + 1); spare != p.pinned.spare {
			p.out.Add(datagram.Close(spare))
		}
	}
	p.attempt = nil
}

func (p *probing) unpin() {
	if p.pinned.spare != 0 {
		p.out.Add(datagram.Close(p.pinned.spare))
		p.pinned = pin{}
	}
}

// Reroute sends those of the seat's datagrams through the spare socket that are for the address it reaches.
func (r *Reach) Reroute(send []datagram.Datagram) {
	pinned := r.probing.pinned
	for i := 0; pinned.spare != 0 && i < len(send); i++ {
		if send[i].Remote == pinned.remote && send[i].Spare == 0 {
			send[i].Spare = pinned.spare
		}
	}
}

// HearOpener reports whether d was a part of port probing.
func (r *Reach) HearOpener(d datagram.Datagram) bool { return r.probing.hear(d) }

// Admits reports whether a datagram came in by the main socket, or by the spare one that is in use.
func (r *Reach) Admits(d datagram.Datagram) bool {
	pinned := r.probing.pinned
	byPinned := d.Spare == pinned.spare && d.Remote == pinned.remote
	return d.Spare == 0 || byPinned
}
