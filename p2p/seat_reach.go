package p2p

import (
	"fmt"
	"net/netip"
	"slices"
	"time"

	"github.com/backtrack-game/backtrack/p2p/datagram"
	"github.com/backtrack-game/backtrack/p2p/internal/binding"
	"github.com/backtrack-game/backtrack/p2p/internal/pace"
	"github.com/backtrack-game/backtrack/p2p/internal/protocol"
	"github.com/backtrack-game/backtrack/p2p/internal/seat/room"
	"github.com/backtrack-game/backtrack/p2p/internal/wire"
	"github.com/backtrack-game/backtrack/p2p/invite"
)

const (
	// surveyEvery is how often the addresses are looked over for a change.
	surveyEvery = 50 * time.Millisecond
	// mappingPatience is how long an invite waits for the router. UPnP
	// discovery alone takes two seconds.
	mappingPatience = 3 * time.Second
	// replyAfter is how long a long invite is tried before a person is asked to help.
	replyAfter = 3 * time.Second
	// replyPatience is how long a guest tries a long invite: time for two
	// people to pass a reply code through a chat.
	replyPatience = 3 * time.Minute
	// openerEvery paces what a host sends toward a reply code's addresses.
	openerEvery = 250 * time.Millisecond
	// openerPatience is how long after a reply code the host says that it did not work.
	openerPatience = 10 * time.Second
)

// reach finds the addresses at which a seat may be reached, and passes them on
// by whatever means there is: an invite, a reply code, or an offer to the peer.
type reach struct {
	room   *room.Room
	route  Route
	host   bool
	out    *datagram.Outbox
	events *eventQueue
	prober *binding.Prober
	survey pace.Every

	mapped  netip.AddrPort
	mapping bool // the router has yet to answer
	// addrs is empty until the public address is known or given up on.
	addrs  []netip.AddrPort
	public bool
	strict bool

	hosting Hosting
	replied bool

	reply   invite.Reply
	replyAt time.Time
	opener  pace.Every
	gaveUp  bool
}

func newReach(r *room.Room, route Route, host bool, out *datagram.Outbox, events *eventQueue) reach {
	var servers []netip.AddrPort
	if !route.RelayOnly {
		servers = slices.Concat(route.Relay, route.STUN)
	}
	return reach{room: r, route: route, host: host, out: out, events: events, prober: binding.NewProber(servers, route.Rand, out), mapping: route.AwaitMapping}
}

// advance returns a failure if it has become clear that the players cannot meet.
func (h *reach) advance(now time.Time, connected bool) *Failure {
	h.prober.Advance(now)
	if connected {
		h.reply = invite.Reply{}
	}
	h.sendOpeners(now)
	if !h.survey.Due(now, surveyEvery) || !h.gather(now) {
		return nil
	}
	route := &h.route
	if route.Internet && h.mapping && now.Sub(h.room.Opened()) < mappingPatience {
		return nil
	}
	if h.host {
		h.announce()
	} else if route.Internet && !h.replied && h.room.Entered().IsZero() && now.Sub(h.room.Opened()) >= replyAfter {
		return h.askForReply()
	}
	return nil
}

// gather lists the addresses, the farthest-reaching first. It reports false
// while it is too early: probing before the peer knows the public address can
// spoil the punch.
func (h *reach) gather(now time.Time) bool {
	results := h.prober.Results()
	var public []netip.AddrPort
	ready := h.prober.Settled(now)
	mapped := h.mapped
	var forwarded netip.AddrPort
	for _, result := range results {
		if !result.Public.IsValid() {
			continue
		}
		public = append(public, result.Public)
		ready = ready || result.Server == h.room.Addr()
		switch ip := result.Public.Addr(); {
		case !ip.Is4():
		case mapped.IsValid():
			// A router behind another knows its own port, but not the address that the world sees.
			mapped = netip.AddrPortFrom(ip, mapped.Port())
		case len(h.route.Local) > 0:
			// A person may have forwarded the socket's port, which STUN need not show.
			forwarded = netip.AddrPortFrom(ip, h.route.Local[0].Port())
		}
	}
	if !ready {
		return false
	}
	h.addrs, h.public, h.strict = nil, len(public) > 0 || mapped.IsValid() && !mapped.Addr().IsPrivate(), binding.Strict(results)
	for _, addr := range slices.Concat([]netip.AddrPort{mapped}, public, []netip.AddrPort{forwarded}, h.route.Local) {
		if addr.IsValid() && !slices.Contains(h.addrs, addr) {
			h.addrs = append(h.addrs, addr)
		}
	}
	return true
}

// announce tells the host its invite, at first and whenever it changes.
func (h *reach) announce() {
	route := &h.route
	if h.room.Entered().IsZero() {
		return
	}
	join := invite.Invite{Code: route.Keys.Code, Relay: route.RelayName}
	if route.Internet {
		join.Addrs, join.Strict = h.addrs, h.strict
		for _, result := range h.prober.Results() {
			if result.Public.IsValid() {
				join.STUN = append(join.STUN, result.Server)
			}
		}
	}
	watch := join
	watch.Code = route.Keys.Watch
	hosting := Hosting{Code: join.Code.String(), Invite: join.String(), Watch: watch.String(), Reach: h.extent()}
	if hosting == h.hosting {
		return
	}
	h.hosting = hosting
	h.events.add(hosting)
	if route.Internet && !h.public {
		h.events.add(Notice{NoPublicAddress, "neither a STUN server nor the router told this machine its public address, so the invite may work only on this network"})
	}
}

func (h *reach) extent() Reach {
	route := &h.route
	addrs := route.Local
	if len(route.Relay) > 0 {
		addrs = []netip.AddrPort{h.room.Addr()}
	} else if route.Internet {
		addrs = h.addrs
	}
	switch {
	case !slices.ContainsFunc(addrs, func(a netip.AddrPort) bool { return !a.Addr().IsLoopback() }):
		return ReachMachine
	case len(route.Relay) > 0 && !addrs[0].Addr().IsPrivate(), route.Internet && h.public:
		return ReachInternet
	}
	return ReachLAN
}

func (h *reach) askForReply() *Failure {
	route := &h.route
	if h.strict && route.HostStrict && !h.mapped.IsValid() {
		return failf(NoPath, "your router and the host's both pick a new port for every destination, so they cannot meet; "+
			"forward the host's UDP port on their router, or use a relay")
	}
	h.replied = true
	h.events.add(Reply{Code: invite.Reply{Room: route.Keys.Room, Addrs: h.addrs, Strict: h.strict}.String()})
	if h.strict || route.HostStrict {
		h.events.add(Notice{NoPath, "one of the two routers is strict, so the reply code may not be enough; if it is not, " + noPathAdvice})
	}
	return nil
}

func (h *reach) acceptReply(text string) error {
	reply, err := invite.ParseReply(text, h.route.Keys.Room)
	if err != nil {
		return fmt.Errorf("reading the reply code: %w", err)
	}
	h.reply, h.replyAt, h.gaveUp = reply, time.Time{}, false
	return nil
}

// sendOpeners opens the host's NAT toward the guest, whose knocks can then come in.
func (h *reach) sendOpeners(now time.Time) {
	if len(h.reply.Addrs) == 0 || !h.opener.Due(now, openerEvery) {
		return
	}
	if h.replyAt.IsZero() {
		h.replyAt = now
	}
	for _, addr := range h.reply.Addrs {
		h.out.Add(datagram.Datagram{Remote: addr, Data: wire.Marshal(nil, &protocol.Opener{Room: h.reply.Room})})
	}
	switch waited := now.Sub(h.replyAt); {
	case waited >= replyPatience:
		h.reply = invite.Reply{}
	case waited >= openerPatience && !h.gaveUp:
		h.gaveUp = true
		h.events.add(Notice{NoPath, "the two routers cannot meet, even with the reply code; " + noPathAdvice})
	}
}
