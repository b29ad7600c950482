// Package reach finds the addresses at which a seat may be reached, passes them
// to the other player by an invite, a reply code or a published record, and
// opens the NATs between the two. It sends only STUN requests and openers, and
// never decides who gets in.
package reach

import (
	"cmp"
	"io"
	"net/netip"
	"time"

	"github.com/backtrack-game/backtrack/p2p/datagram"
	"github.com/backtrack-game/backtrack/p2p/internal/pace"
	"github.com/backtrack-game/backtrack/p2p/internal/protocol"
	"github.com/backtrack-game/backtrack/p2p/internal/roomkey"
	"github.com/backtrack-game/backtrack/p2p/internal/traverse/binding"
	"github.com/backtrack-game/backtrack/p2p/internal/traverse/rendezvous"
	"github.com/backtrack-game/backtrack/p2p/invite"
	"github.com/backtrack-game/backtrack/p2p/rollback"
)

// mappingPatience is how long an invite waits for the router. UPnP
// discovery alone takes two seconds.
const mappingPatience = 3 * time.Second

// Config describes a seat's socket and how its players meet.
type Config struct {
	Keys   roomkey.Keys
	Player rollback.Player
	// Local lists the socket's own addresses, and STUN the servers to ask for its public one.
	Local, STUN []netip.AddrPort
	// HasRelay says that a separate relay introduces the players, and RelayName is what follows the @ in an invite.
	HasRelay  bool
	RelayName string
	// Internet says that nobody introduces them, and that they are on different networks.
	Internet bool
	// HostStrict is [invite.Invite.Strict].
	HostStrict bool
	// AwaitMapping holds an invite or a reply back for SetMapping.
	AwaitMapping bool
	// Services carry the records of an internet code, once SetKey has been called. Extra is that code's last group.
	Services []rendezvous.Service
	Extra    invite.Extra
	// Spares is how many spare sockets port probing may use. Zero turns it off.
	Spares int
	Rand   io.Reader
}

// Situation is how far the seat has got.
type Situation struct {
	// Met says that the seat has greeted the other player, whether or not a match has begun.
	Met bool
	// Relay is the address of the relay that has answered, if one has.
	Relay netip.AddrPort
	// Entered says that the seat has had its place in the room, and Playing that it has a match.
	Entered, Playing bool
	// Resuming says that it is a host who had a match before a crash.
	Resuming bool
	// InTouch says that the other player has been heard lately.
	InTouch bool
	Peer    Peer
}

// Trouble is something that may keep the players apart.
type Trouble uint8

const (
	noTrouble Trouble = iota
	// NoPublicAddress means that the invite has only private addresses.
	NoPublicAddress
	// OneStrict means that the reply code may not be enough.
	OneStrict
	// BothStrict means that both NATs are, which neither a reply code nor port probing can mend.
	BothStrict
	// ReplyInVain means that the host's openers have not brought the guest in.
	ReplyInVain
	// NoService means that neither the DHT nor the mailbox server is of use.
	NoService
	// NoRecord means that they are, and that nobody has published under this code.
	NoRecord
	// Unanswered means that a host has, but does not answer.
	Unanswered
	// PunchInVain means that the players have read each other's records, and their routers do not meet.
	PunchInVain
)

// Ready is what a turn has for the seat.
type Ready struct {
	Send []datagram.Datagram
	// Invitation is set at first, and whenever it changes.
	Invitation *Invitation
	// Reply is a code for the guest to pass to the host.
	Reply    string
	Troubles []Trouble
	// Stage and Hosts are set when they change.
	Stage Stage
	Hosts *Hosts
}

// Reach is one seat's addresses, and what has been said of them.
type Reach struct {
	cfg    Config
	opened time.Time
	out    datagram.Outbox
	ready  Ready

	prober *binding.Prober
	mapped netip.AddrPort
	found  addresses
	// stale says that found is behind what STUN or the router has said.
	stale bool

	invitation Invitation // the last that the host was given
	invited    bool       // it was made from the present addresses
	replied    bool       // the guest has been given a reply code
	opening    opening
	probing    probing

	exchange  *rendezvous.Exchange // nil with no internet code
	call      call
	posted    rendezvous.Record // the last that the exchange was given
	published bool              // a service has taken one
}

// New returns a reach that starts asking at its first Advance.
func New(cfg Config) *Reach {
	r := &Reach{cfg: cfg}
	r.probing = probing{room: protocol.Opener{Room: cfg.Keys.Room}, spares: min(cfg.Spares, MaxSpares), out: &r.out}
	r.SetSTUN(cfg.STUN)
	return r
}

// SetSTUN replaces the servers that are asked for the public address.
func (r *Reach) SetSTUN(servers []netip.AddrPort) {
	r.cfg.STUN, r.prober, r.stale = servers, binding.NewProber(servers, r.cfg.Rand, &r.out), true
}

func (r *Reach) hosts() bool { return r.cfg.Player == rollback.Host }

// Receive reports whether d answered a STUN request.
func (r *Reach) Receive(now time.Time, d datagram.Datagram) bool {
	answered := r.prober.Receive(now, d)
	r.stale = r.stale || answered
	return answered
}

// Refresh asks for the public address again, since it may have changed.
func (r *Reach) Refresh() { r.prober.Refresh() }

// SetMapping takes the router's answer: the address that it has mapped, or the zero address.
func (r *Reach) SetMapping(public netip.AddrPort) {
	r.mapped, r.cfg.AwaitMapping, r.stale = public, false, true
}

// opensToAll reports whether the router has mapped a port that the internet can reach. One behind a carrier's NAT cannot.
func (r *Reach) opensToAll() bool { return datagram.IsPublic(r.mapped.Addr()) }

// Addrs lists where the seat may be reached, the farthest-reaching first. It is
// empty until the public address is known or given up on, since probing before
// the peer knows that one can spoil the punch.
func (r *Reach) Addrs() []netip.AddrPort { return r.found.list }

// Advance does what is due. The result is valid until the next call.
func (r *Reach) Advance(turn *pace.Turn, at Situation) Ready {
	r.opened, r.ready = cmp.Or(r.opened, turn.Now), Ready{}
	r.prober.Advance(turn)
	if at.InTouch {
		r.opening = opening{}
	}
	if r.stale && r.heardEnough(turn, at.Relay) {
		r.found = gather(r.prober.Results(), r.mapped, r.cfg.Local)
		r.stale, r.invited = false, false
	}
	if r.exchange != nil {
		r.advanceCall(turn, at)
	}
	if !r.stale {
		r.passOn(turn, at)
	}
	r.sendOpeners(turn)
	if r.cfg.Spares > 0 {
		r.advanceProbing(turn, at)
	}
	r.ready.Send = r.out.Take()
	return r.ready
}

// Stop has the services fall silent, and ends any probing. It returns what to send, as Advance does.
func (r *Reach) Stop() []datagram.Datagram {
	r.hangUp()
	r.probing.stop()
	return r.out.Take()
}

// heardEnough reports whether the STUN servers have said what they will. The relay's word alone will do.
func (r *Reach) heardEnough(turn *pace.Turn, relay netip.AddrPort) bool {
	for _, result := range r.prober.Results() {
		if result.Server == relay && result.Public.IsValid() {
			return true
		}
	}
	return r.prober.Settled(turn)
}

// passOn tells the player what to give the other.
func (r *Reach) passOn(turn *pace.Turn, at Situation) {
	// The first invitation waits a little for its internet code, so that most hosts are shown only one.
	awaitsServices := r.exchange != nil && !r.published && !turn.Waited(r.opened, mappingPatience)
	if r.awaitsRouter(turn) || awaitsServices {
		return
	}
	if r.hosts() && at.Entered && !r.invited {
		r.invited = true
		r.invite(at.Relay)
	}
	byLongInvite := r.cfg.Internet && r.exchange == nil
	if !r.hosts() && !at.Entered && byLongInvite {
		r.reply(turn)
	}
}

func (r *Reach) awaitsRouter(turn *pace.Turn) bool {
	return r.cfg.Internet && r.cfg.AwaitMapping && !turn.Waited(r.opened, mappingPatience)
}

func (r *Reach) warn(trouble Trouble) { r.ready.Troubles = append(r.ready.Troubles, trouble) }
