package p2p

import (
	"cmp"
	"crypto/rand"
	"errors"
	"net/netip"
	"time"

	"github.com/backtrack-game/backtrack/p2p/datagram"
	"github.com/backtrack-game/backtrack/p2p/internal/protocol"
	"github.com/backtrack-game/backtrack/p2p/internal/relayclient"
	"github.com/backtrack-game/backtrack/p2p/internal/wire"
	"github.com/backtrack-game/backtrack/p2p/invite"
	"github.com/backtrack-game/backtrack/p2p/referee"
	"github.com/backtrack-game/backtrack/p2p/relay"
)

const (
	// pollEvery is the longest sleep of a seat or spectator. Every timer but
	// the tick is coarse, so they are all checked at this pace.
	pollEvery = 25 * time.Millisecond
	// entryPatience covers a host who starts just after the guest, and a
	// crashed player's seat falling free, and still explains a failure within 5 s.
	entryPatience = 4 * time.Second
	// versionPatience lets a genuine answer overtake a forged one that claims another version.
	versionPatience = time.Second
	// replyPatience is how long a guest tries a long invite: time for two
	// people to pass a reply code through a chat.
	replyPatience = 3 * time.Minute
	// relaySilence is how long the relay may be silent before the host stands in for it.
	relaySilence = 2 * time.Second
)

// inMemory is where a host and the relay inside it see each other. The prefix
// is reserved for discarding, so no real datagram has reason to come from it.
var inMemory = netip.MustParseAddrPort("[100::1]:1")

// room is a seat's or spectator's place in a room, and the relay itself for a
// host that runs its own.
type room struct {
	route  Route
	role   protocol.Role
	client *relayclient.Client
	server *relay.Server // nil unless the relay is in this process
	grant  protocol.Admitted
	warned protocol.Refusal // the last limit that the player was told of

	opened, enteredAt time.Time
	// ran is when the seat last ran, and woke when it came back from a pause.
	ran, woke time.Time

	// out collects all that the parts send; outward has what of it is for the socket.
	out, outward datagram.Outbox
}

func newRoom(route Route, role protocol.Role, game referee.Game, deliver func(time.Time, []byte)) (*room, error) {
	switch {
	case route.Keys.Signing == nil:
		return nil, errors.New("the route has no Keys; derive them from a code")
	case route.Keys.Code.WatchOnly() && role != protocol.Watcher:
		return nil, errors.New("a watch code can only watch")
	case role != protocol.Host && len(route.Relay)+len(route.Hosts)+len(route.Broadcasts) == 0:
		return nil, errors.New("the route has neither a Relay nor Hosts to look for")
	case len(route.Relay) == 0 && (route.RelayOnly || route.Resume):
		return nil, errors.New("hiding your address and retaking the host's seat both need a separate relay")
	}
	if route.Rand == nil {
		route.Rand = rand.Reader
	}
	r := &room{route: route, role: role}
	cfg := relayclient.Config{Keys: route.Keys, Role: role, SeatKey: route.SeatKey, Relay: route.Relay, Rand: route.Rand, Out: &r.out}
	cfg.Game, cfg.Rules = game.ID()
	cfg.Deliver = func(now time.Time, message []byte) {
		if wire.KindOf(message) == protocol.KindAdmitted {
			wire.Unmarshal(message, &r.grant)
			r.enteredAt = cmp.Or(r.enteredAt, now)
		}
		deliver(now, message)
	}
	var err error
	if role != protocol.Host {
		cfg.Hosts, cfg.Broadcasts = route.Hosts, route.Broadcasts
	} else if len(route.Relay) == 0 {
		cfg.Hosts = []netip.AddrPort{inMemory}
		r.server, err = relay.NewServer(relay.Config{
			Games: []referee.Game{game}, Rand: route.Rand, Only: []invite.Keys{route.Keys, route.WatchKeys},
		})
	}
	r.client = relayclient.New(cfg)
	return r, err
}

// start is the first step of every Advance.
func (r *room) start(now time.Time) {
	// A process that was stopped has not been listening, which is no fault of the relay's.
	if now.Sub(r.ran) > relaySilence/2 && !r.silent(r.ran) {
		r.woke = now
	}
	r.opened, r.ran = cmp.Or(r.opened, now), now
}

// receive reports whether d was for the relay's client, or the relay in this process.
func (r *room) receive(now time.Time, d datagram.Datagram) bool {
	switch wire.KindOf(d.Data) {
	case protocol.KindCookie, protocol.KindWelcome, protocol.KindFromRelay, protocol.KindOpener:
		return r.server == nil && r.client.Receive(now, d)
	case protocol.KindKnock, protocol.KindHello, protocol.KindToRelay:
		if r.server != nil && d.Remote != inMemory {
			r.server.Receive(now, d)
			r.exchange(now)
			return true
		}
	}
	return false
}

// exchange carries datagrams once each way between the client and the relay in
// this process, and reports whether the client got any.
func (r *room) exchange(now time.Time) (delivered bool) {
	for _, d := range r.out.Take() {
		if d.Remote == inMemory && r.server != nil {
			r.server.Receive(now, d)
		} else {
			r.outward.Add(d)
		}
	}
	if r.server == nil {
		return false
	}
	send, _ := r.server.Advance(now)
	for _, d := range send {
		if d.Remote == inMemory {
			r.client.Receive(now, d)
			delivered = true
		} else {
			r.outward.Add(d)
		}
	}
	return delivered
}

// flush ends an Advance: it returns what to send, and the latest time to wake.
func (r *room) flush(now time.Time) ([]datagram.Datagram, time.Time) {
	r.client.Advance(now)
	if r.exchange(now) {
		return r.outward.Take(), now
	}
	return r.outward.Take(), now.Add(pollEvery)
}

// entered reports whether the relay has ever granted the place.
func (r *room) entered() bool { return !r.enteredAt.IsZero() }

// silent reports whether the relay has stopped answering.
func (r *room) silent(now time.Time) bool {
	return min(now.Sub(r.client.Heard()), now.Sub(r.woke)) >= relaySilence
}

// deserted reports whether nobody depends on a relay in this process any more.
func (r *room) deserted() bool {
	if r.server == nil {
		return true
	}
	stats := r.server.Stats()
	return stats.Players+stats.Spectators == 0
}

// entryFailure says why the room cannot be entered, once that is clear.
func (r *room) entryFailure(now time.Time) *Failure {
	c, waited, code := r.client, now.Sub(r.opened), r.route.Keys.Code
	other := "the host"
	if len(r.route.Relay) > 0 {
		other = "the relay"
	}
	switch {
	case r.entered():
		return nil
	case c.Answered && c.Version != protocol.Version && waited >= versionPatience:
		return versionMismatch(other, "protocol", c.Version, protocol.Version)
	case c.Refusal != 0 && c.Refusal != protocol.UnknownRoom && c.Refusal != protocol.SeatTaken:
		return failf(RelayRefused, "%s", refusalText(c.Refusal))
	case waited < entryPatience:
		return nil
	case c.Refusal == protocol.SeatTaken:
		return failf(RoomFull, "game %s already has its players; ask for its watch code to look on", code)
	case c.Refusal == protocol.UnknownRoom:
		return failf(UnknownCode, "the relay has no game %s; check the code, and that your friend is still hosting", code)
	}
	return r.silenceFailure(waited)
}

// silenceFailure explains a knock that nobody answered.
func (r *room) silenceFailure(waited time.Duration) *Failure {
	switch {
	case len(r.route.Relay) > 0:
		return failf(RelayUnreachable, "no answer from the relay at %s; check that it is running, and that UDP port %d is open",
			r.route.Relay[0].Addr(), r.route.Relay[0].Port())
	case !r.route.Internet:
		return failf(UnknownCode, "no game %s on this network; if your friend is elsewhere, ask for their full invite", r.route.Keys.Code)
	case waited >= replyPatience || r.role == protocol.Watcher:
		return failf(NoPath, "could not reach the host; if they are still hosting, %s", noPathAdvice)
	}
	return nil
}

const noPathAdvice = "swap who hosts, forward the host's UDP port on their router, or use a relay"
