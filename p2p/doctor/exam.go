package doctor

import (
	"io"
	"net/netip"
	"slices"
	"time"

	"github.com/backtrack-game/backtrack/p2p/datagram"
	"github.com/backtrack-game/backtrack/p2p/internal/diagnosis"
	"github.com/backtrack-game/backtrack/p2p/internal/pace"
	"github.com/backtrack-game/backtrack/p2p/internal/protocol"
	"github.com/backtrack-game/backtrack/p2p/internal/transport/secure"
	"github.com/backtrack-game/backtrack/p2p/internal/traverse/binding"
	"github.com/backtrack-game/backtrack/p2p/internal/traverse/portmap"
	"github.com/backtrack-game/backtrack/p2p/internal/wire"
)

const (
	// patience is how long a silent server is waited for. It fits thirty knocks
	// and five STUN requests, so that loss is seldom mistaken for a closed port.
	patience = 3 * time.Second
	// samples is how many of a relay's round trips the median is taken over.
	samples = 5
	// pollEvery is a quarter of the shortest timer here.
	pollEvery = 25 * time.Millisecond
)

// exam asks the servers. It is a [datagram.Machine], with no socket or clock of its own.
type exam struct {
	local   []netip.AddrPort
	servers []server
	// mapping is nil if the router was not asked.
	mapping *portmap.Status
	// probing says that a match would try port probing.
	probing  bool
	uplink   diagnosis.Uplink
	services triedServices
	// web says how the relay's WebSocket is being dialled, and dialled when that was last under way.
	web     func() diagnosis.Web
	dialled time.Time

	random       io.Reader
	out          datagram.Outbox
	prober       *binding.Prober
	knockers     []knocker
	started, now time.Time
}

// knocker times a relay at one of its addresses. A knock names no real room, and
// costs the relay no state.
type knocker struct {
	addr netip.AddrPort
	pace pace.Every
	// open holds when each unanswered knock was sent, by its nonce.
	open    map[[8]byte]time.Time
	rtts    []time.Duration
	version uint16
}

func newExam(local []netip.AddrPort, servers []server, random io.Reader) *exam {
	e := &exam{local: local, servers: servers, random: random, web: func() (none diagnosis.Web) { return none }}
	var addrs []netip.AddrPort
	for _, s := range servers {
		for _, addr := range s.addrs {
			if !slices.Contains(addrs, addr) {
				addrs = append(addrs, addr)
			}
			if s.role == relayRole {
				e.knockers = append(e.knockers, knocker{addr: addr, open: map[[8]byte]time.Time{}})
			}
		}
	}
	e.prober = binding.NewProber(addrs, random, &e.out)
	return e
}

// tryWebSocket has the relay knocked at by that way too.
func (e *exam) tryWebSocket(state func() diagnosis.Web) {
	e.web = state
	e.knockers = append(e.knockers, knocker{addr: datagram.WebRelay, open: map[[8]byte]time.Time{}})
}

// Advance implements [datagram.Machine].
func (e *exam) Advance(now time.Time) ([]datagram.Datagram, time.Time) {
	if e.now = now; e.started.IsZero() {
		e.started = now
	}
	if e.web().Dialling {
		e.dialled = now
	}
	if e.done() {
		return nil, now.Add(pollEvery)
	}
	e.prober.Advance(&pace.Turn{Now: now})
	for i := range e.knockers {
		if k := &e.knockers[i]; k.wantsMore() && k.pace.Due(now, pace.FirstRetry) {
			knock := protocol.Knock{Version: protocol.Version}
			secure.Fill(e.random, knock.Nonce[:])
			k.open[knock.Nonce] = now
			e.out.Add(datagram.Datagram{Remote: k.addr, Data: wire.Marshal(nil, &knock)})
		}
	}
	return e.out.Take(), now.Add(pollEvery)
}

// Receive implements [datagram.Machine].
func (e *exam) Receive(now time.Time, d datagram.Datagram) {
	if binding.Is(d.Data) {
		e.prober.Receive(now, d)
		return
	}
	var cookie protocol.Cookie
	i := slices.IndexFunc(e.knockers, func(k knocker) bool { return k.addr == d.Remote })
	if i < 0 || !wire.Unmarshal(d.Data, &cookie) {
		return
	}
	k := &e.knockers[i]
	// A knock that waited for the WebSocket to open says nothing of its round trip.
	if sent, ok := k.open[cookie.Nonce]; ok && (k.addr != datagram.WebRelay || sent.After(e.dialled)) {
		delete(k.open, cookie.Nonce)
		k.rtts, k.version = append(k.rtts, now.Sub(sent)), cookie.Version
	}
}

func (k knocker) wantsMore() bool { return len(k.rtts) < samples }

// done reports whether every server has answered, or has had its time.
func (e *exam) done() bool {
	web := e.web()
	waiting := func(k knocker) bool { return k.wantsMore() && (k.addr != datagram.WebRelay || !web.Failed) }
	silent := slices.ContainsFunc(e.prober.Results(), func(r binding.Result) bool { return !r.Public.IsValid() })
	if allAnswered := !silent && !slices.ContainsFunc(e.knockers, waiting); allAnswered {
		return true
	}
	// A relay that has no other way is waited for as a match would wait.
	answered := slices.ContainsFunc(e.knockers, func(k knocker) bool { return len(k.rtts) > 0 })
	if !answered && !web.Failed {
		return e.now.Sub(pace.Later(e.started, e.dialled)) >= patience
	}
	return e.now.Sub(e.started) >= patience
}
