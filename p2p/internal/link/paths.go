package link

import (
	"net/netip"
	"slices"
	"time"

	"github.com/backtrack-game/backtrack/p2p/datagram"
	"github.com/backtrack-game/backtrack/p2p/internal/pace"
	"github.com/backtrack-game/backtrack/p2p/internal/protocol"
	"github.com/backtrack-game/backtrack/p2p/internal/secure"
	"github.com/backtrack-game/backtrack/p2p/internal/wire"
)

const (
	// doubtAfter is nine lost ticks in a row: too many for chance, and early
	// enough that the relay's copies arrive before the prediction limit.
	doubtAfter = 150 * time.Millisecond
	// abandonAfter is how long a path may be in doubt. With doubtAfter and one
	// crossing for the news, falling back takes under a second.
	abandonAfter = 500 * time.Millisecond

	// Each change of candidates or health earns eagerRounds of probes at the
	// retry pace. After that one round a second finds a path that has returned,
	// and keeps the NAT open for it.
	eagerRounds = 10
	slowRound   = time.Second
	// maxLearnt bounds the addresses that the peer was seen at but did not offer.
	maxLearnt = 4
)

// candidate is an address at which the peer may be.
type candidate struct {
	route  datagram.Datagram // without data
	token  uint64
	learnt bool
}

// paths chooses how to reach the peer.
type paths struct {
	theirOffer []netip.AddrPort
	candidates []candidate
	offered    bool // this side has sent an offer
	unprimed   int  // how many of its offers the peer has yet to answer
	owed       int  // how many of the peer's offers this side has yet to answer
	round      pace.Every
	eager      int

	best      datagram.Datagram // the direct path in use, without data; no Remote if none
	bestRTT   time.Duration
	healthyAt time.Time

	heard, heardRelayed time.Time
	peerDeaf            bool
}

func (p *paths) deaf(now time.Time) bool { return now.Sub(p.heard) >= doubtAfter }

func (p *paths) healthy(now time.Time) bool {
	return p.best.Remote.IsValid() && !p.deaf(now) && !p.peerDeaf
}

func (p *paths) probeSoon() { p.eager = eagerRounds }

func (p *paths) roundPeriod() time.Duration {
	if p.eager > 0 {
		return pace.FirstRetry
	}
	return slowRound
}

// Direct reports whether a direct path is in use.
func (l *Link) Direct() bool { return l.paths.best.Remote.IsValid() }

// Relayed reports whether the peer is being heard through the relay alone.
// During an outage neither this nor Direct holds.
func (l *Link) Relayed(now time.Time) bool {
	return !l.Direct() && now.Sub(l.paths.heardRelayed) < doubtAfter
}

// PeerAddrs returns the addresses that the peer has offered on the present channel.
func (l *Link) PeerAddrs() []netip.AddrPort { return l.paths.theirOffer }

// Offer tells the peer where this side may be reached, if that has changed.
func (l *Link) Offer(addrs []netip.AddrPort) {
	addrs = addrs[:min(len(addrs), protocol.MaxOffer)]
	if !slices.Equal(addrs, l.offer) {
		l.offer = addrs
		l.sendOffer()
	}
}

func (l *Link) sendOffer() {
	if l.current != nil && len(l.offer) > 0 && !l.cfg.RelayOnly {
		l.paths.offered = true
		l.paths.unprimed++
		l.SendReliably(&protocol.Offer{Addrs: l.offer})
	}
}

func (l *Link) hearOffer(now time.Time, message []byte) {
	var offer protocol.Offer
	if l.cfg.RelayOnly || !wire.Unmarshal(message, &offer) {
		return
	}
	p := &l.paths
	p.theirOffer = offer.Addrs
	p.candidates = slices.DeleteFunc(p.candidates, func(c candidate) bool {
		return !c.learnt && !slices.Contains(offer.Addrs, c.route.Remote)
	})
	onLoopback := slices.ContainsFunc(l.offer, func(a netip.AddrPort) bool { return a.Addr().IsLoopback() })
	for _, addr := range offer.Addrs {
		if addr.Port() != 0 && (addr.Addr().IsGlobalUnicast() || addr.Addr().IsLoopback() && onLoopback) {
			l.addCandidate(candidate{route: datagram.Datagram{Remote: addr}})
		}
	}
	// The answer must wait for a round that has gone to these addresses.
	p.owed++
	p.probeSoon()
	l.advancePaths(&pace.Turn{Now: now})
}

// Suggest adds an address at which the peer is known to listen: that of a relay inside the host.
func (l *Link) Suggest(addr netip.AddrPort) { l.learn(datagram.Datagram{Remote: addr}) }

// learn makes a candidate of where a genuine datagram came from. That is how a
// strict NAT's port is found, and how a peer whose address changes is followed.
func (l *Link) learn(from datagram.Datagram) {
	p := &l.paths
	if from.Remote == p.best.Remote || !l.addCandidate(candidate{route: from.Reply(nil), learnt: true}) {
		return
	}
	p.probeSoon()
	learnt := 0
	for i := len(p.candidates) - 1; i >= 0; i-- {
		if p.candidates[i].learnt {
			if learnt++; learnt > maxLearnt {
				p.candidates = slices.Delete(p.candidates, i, i+1)
			}
		}
	}
}

func (l *Link) addCandidate(c candidate) bool {
	p := &l.paths
	if slices.ContainsFunc(p.candidates, func(known candidate) bool { return known.route.Remote == c.route.Remote }) {
		return false
	}
	c.token = secure.Uint64(l.cfg.Rand)
	p.candidates = append(p.candidates, c)
	return true
}

func (l *Link) advancePaths(turn *pace.Turn) {
	p, now := &l.paths, turn.Now
	healthy := p.healthy(now)
	if healthy {
		p.healthyAt = now
	} else if l.Direct() && turn.Waited(p.healthyAt, abandonAfter) {
		p.best = datagram.Datagram{}
		p.probeSoon()
	}
	content := healthy && p.eager == 0
	if len(p.candidates) == 0 || content || !turn.Every(&p.round, p.roundPeriod()) {
		return
	}
	p.eager = max(p.eager-1, 0)
	for _, c := range p.candidates {
		if !c.learnt && (!p.offered || p.unprimed > 0) {
			c.route.TTL = protocol.PrimingTTL
		}
		l.frame = wire.Marshal(l.frame[:0], &protocol.Probe{Step: protocol.KindProbe, Token: c.token, Sent: uint32(now.UnixMicro())})
		l.sendDirect(now, c.route, l.frame)
	}
	for ; p.owed > 0; p.owed-- {
		l.SendReliably(protocol.Signal(protocol.KindPrimed))
	}
}

func (l *Link) hearProbe(now time.Time, from datagram.Datagram, frame []byte) {
	probe := protocol.Probe{Step: wire.KindOf(frame)}
	if !from.Remote.IsValid() || !wire.Unmarshal(frame, &probe) {
		return
	}
	if probe.Step == protocol.KindProbe {
		probe.Step = protocol.KindProbeAnswer
		l.frame = wire.Marshal(l.frame[:0], &probe)
		l.sendDirect(now, from.Reply(nil), l.frame)
		return
	}
	p := &l.paths
	i := slices.IndexFunc(p.candidates, func(c candidate) bool { return c.token == probe.Token })
	if i < 0 {
		return
	}
	route, rtt := p.candidates[i].route, time.Duration(uint32(now.UnixMicro())-probe.Sent)*time.Microsecond
	// A path must be clearly quicker to replace a healthy one, or jitter would decide.
	if !p.healthy(now) || route.Remote == p.best.Remote || rtt+time.Millisecond < p.bestRTT*2/3 {
		p.best, p.bestRTT, p.healthyAt = route, rtt, now
	}
}
