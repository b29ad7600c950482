package link

import (
	"net/netip"
	"slices"
	"time"

	"github.com/backtrack-game/backtrack/p2p/datagram"
	"github.com/backtrack-game/backtrack/p2p/internal/pace"
	"github.com/backtrack-game/backtrack/p2p/internal/protocol"
	"github.com/backtrack-game/backtrack/p2p/internal/transport/secure"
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
	theirOffer protocol.Offer
	candidates []candidate
	offered    bool // this side has sent an offer
	unprimed   int  // how many of its offers the peer has yet to answer
	owed       int  // how many of the peer's offers this side has yet to answer
	round      pace.Every
	eager      int

	best       datagram.Datagram // the direct path, without data; no Remote if none
	bestRTT    time.Duration
	answeredAt time.Time // when it last answered a probe
	healthyAt  time.Time

	detour detour
	race   race
	scout  scout

	heard, heardRelayed time.Time
	peerDeaf            bool
}

// deaf reports whether the chosen path has fallen silent.
func (p *paths) deaf(now time.Time) bool {
	if p.detour.taken() {
		return now.Sub(p.heardRelayed) >= doubtAfter
	}
	return now.Sub(p.heard) >= doubtAfter
}

// healthy reports whether there are two paths to choose from, and the chosen one works both ways.
func (p *paths) healthy(now time.Time) bool {
	return p.best.Remote.IsValid() && !p.deaf(now) && !p.peerDeaf
}

// bestWorks reports whether the direct path does, chosen or not.
func (p *paths) bestWorks(now time.Time) bool {
	if p.detour.taken() {
		return p.best.Remote.IsValid() && now.Sub(p.answeredAt) < spareLife
	}
	return p.healthy(now)
}

func (p *paths) probeSoon() { p.eager = eagerRounds }

func (p *paths) roundPeriod() time.Duration {
	if p.eager > 0 {
		return pace.FirstRetry
	}
	return slowRound
}

// HasDirect reports whether a direct path has been found, and not given up.
func (l *Link) HasDirect() bool { return l.paths.best.Remote.IsValid() }

// Direct reports whether that path is in use.
func (l *Link) Direct() bool { return l.HasDirect() && !l.paths.detour.taken() }

// Relayed reports whether the relay is in use instead, and the peer is being heard by it.
// During an outage neither this nor Direct holds.
func (l *Link) Relayed(now time.Time) bool {
	return !l.Direct() && now.Sub(l.paths.heardRelayed) < doubtAfter
}

// PeerOffer returns the last that the peer has made on the present channel.
func (l *Link) PeerOffer() protocol.Offer { return l.paths.theirOffer }

// Offer tells the peer where this side may be reached, if that has changed.
func (l *Link) Offer(offer protocol.Offer) {
	offer.Addrs = offer.Addrs[:min(len(offer.Addrs), protocol.MaxOffer)]
	if !slices.Equal(offer.Addrs, l.offer.Addrs) || offer.ICE != l.offer.ICE {
		l.offer = offer
		l.sendOffer()
	}
}

func (l *Link) sendOffer() {
	if l.current != nil && len(l.offer.Addrs) > 0 && !l.cfg.RelayOnly {
		l.paths.offered = true
		l.paths.unprimed++
		l.SendReliably(&l.offer)
	}
}

func (l *Link) hearOffer(now time.Time, message []byte) {
	var offer protocol.Offer
	if l.cfg.RelayOnly || !wire.Unmarshal(message, &offer) {
		return
	}
	p := &l.paths
	p.theirOffer = offer
	p.candidates = slices.DeleteFunc(p.candidates, func(c candidate) bool {
		return !c.learnt && !slices.Contains(offer.Addrs, c.route.Remote)
	})
	onLoopback := slices.ContainsFunc(l.offer.Addrs, func(a netip.AddrPort) bool { return a.Addr().IsLoopback() })
	for _, addr := range offer.Addrs {
		sameMachine := addr.Addr().IsLoopback() && onLoopback
		reachable := addr.Addr().IsGlobalUnicast() || sameMachine
		if reachable && addr.Port() != 0 {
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
	content := healthy && p.eager == 0 && l.Direct()
	if len(p.candidates) == 0 || content || !turn.Every(&p.round, p.roundPeriod()) {
		return
	}
	p.eager = max(p.eager-1, 0)
	peerIsPrimed := p.offered && p.unprimed <= 0
	for _, c := range p.candidates {
		if !c.learnt && !peerIsPrimed {
			c.route.TTL = protocol.PrimingTTL
		}
		l.sendDirect(now, c.route, l.probe(now, c.token))
	}
	for ; p.owed > 0; p.owed-- {
		l.SendReliably(protocol.Signal(protocol.KindPrimed))
	}
}

// probe returns a frame that is valid until the next is made.
func (l *Link) probe(now time.Time, token uint64) []byte {
	return l.frameOf(protocol.Probe{Step: protocol.KindProbe, Token: token, Sent: uint32(now.UnixMicro())})
}

// frameOf is wire.Marshal less its allocations, since probes are part of steady play.
func (l *Link) frameOf(probe protocol.Probe) []byte {
	c := wire.Writer(append(l.frame[:0], byte(probe.Step)))
	probe.Fields(&c)
	l.frame = c.Data()
	return l.frame
}

func (l *Link) hearProbe(now time.Time, from datagram.Datagram, frame []byte) {
	p, direct := &l.paths, from.Remote.IsValid()
	probe, c := protocol.Probe{Step: wire.KindOf(frame)}, wire.Reader(frame[1:])
	if probe.Fields(&c); !c.OK() {
		return
	}
	if probe.Step == protocol.KindProbe {
		l.answerProbe(now, from, probe)
		return
	}
	rtt := time.Duration(uint32(now.UnixMicro())-probe.Sent) * time.Microsecond
	i := slices.IndexFunc(p.candidates, func(c candidate) bool { return c.token == probe.Token })
	if i < 0 {
		p.hearTiming(probe.Token, direct, rtt)
	} else if direct {
		p.answered(now, p.candidates[i].route, rtt)
	}
}

// answerProbe answers by the path that the probe came by. An end that cannot take
// a detour is silent to one through the relay, which then wins no race.
func (l *Link) answerProbe(now time.Time, from datagram.Datagram, probe protocol.Probe) {
	probe.Step = protocol.KindProbeAnswer
	if from.Remote.IsValid() {
		l.sendDirect(now, from.Reply(nil), l.frameOf(probe))
	} else if l.paths.detour.allowed {
		l.forward(l.seal(now, l.frameOf(probe)))
	}
}

// answered may make the direct path of a candidate that has returned its token.
func (p *paths) answered(now time.Time, route datagram.Datagram, rtt time.Duration) {
	// A path must be clearly quicker to replace one that works, or jitter would decide.
	clearlyQuicker := rtt+time.Millisecond < p.bestRTT*2/3
	if !p.bestWorks(now) || route.Remote == p.best.Remote || clearlyQuicker {
		p.best, p.bestRTT, p.answeredAt, p.healthyAt = route, rtt, now, now
	}
}
