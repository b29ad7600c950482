// Package reach finds the addresses at which a seat may be reached, passes them
// to the other player by an invite, a reply code or a published record, and
// opens the NATs between the two. It sends only STUN requests and openers, and
// never decides who gets in.
package reach

import (
	"cmp"
	"io"
	"net/netip"
	"slices"
	"time"

	"github.com/backtrack-game/backtrack/p2p/datagram"
	"github.com/backtrack-game/backtrack/p2p/internal/diagnosis"
	"github.com/backtrack-game/backtrack/p2p/internal/pace"
	"github.com/backtrack-game/backtrack/p2p/internal/protocol"
	"github.com/backtrack-game/backtrack/p2p/internal/roomkey"
	"github.com/backtrack-game/backtrack/p2p/internal/traverse/binding"
	"github.com/backtrack-game/backtrack/p2p/internal/traverse/ice"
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
	// AwaitSTUN says that SetSTUN will bring more, whose names are being looked up.
	// STUNInReserve says that this begins only once the seat LacksSTUN.
	AwaitSTUN, STUNInReserve bool
	Uplink                   diagnosis.Uplink
	// HasRelay says that a separate relay introduces the players, and RelayName is what follows the @ in an invite.
	HasRelay  bool
	RelayName string
	// Internet says that nobody introduces them, and that they are on different networks.
	Internet bool
	// HostAddrs and HostStrict are what a guest's long invite says.
	HostAddrs  []netip.AddrPort
	HostStrict bool
	// AwaitMapping holds an invite or a reply back for SetMapping.
	AwaitMapping bool
	// Services carry the records of an internet code, once SetKey has been called. Extra is that code's last group.
	Services []rendezvous.Service
	Extra    invite.Extra
	// Spares is how many spare sockets port probing may use. Zero turns it off.
	Spares int
	// WebRTC is told of each of the other player's records. InBrowser says that SetOwn takes the place of STUN.
	WebRTC    ice.Agent
	InBrowser bool
	Rand      io.Reader
}

// Situation is how far the seat has got.
type Situation struct {
	// Met says that the seat has greeted the other player, whether or not a match has begun.
	Met bool
	// Relay is the address of the relay that has answered, if one has.
	Relay netip.AddrPort
	// ByWebSocket says that it did so by that, and so will answer no STUN request.
	ByWebSocket bool
	// Entered says that the seat has had its place in the room, and Playing that it has a match.
	Entered, Playing bool
	// Resuming says that it is a host who had a match before a crash.
	Resuming bool
	// InTouch says that the other player has been heard lately.
	InTouch bool
	Peer    Peer
}

// Ready is what a turn has for the seat.
type Ready struct {
	Send []datagram.Datagram
	// Invitation is set at first, and whenever it changes.
	Invitation *Invitation
	// Reply is a code for the guest to pass to the host.
	Reply string
	// Notices may keep the players apart. Failure, unless it is zero, ends a guest's attempt to get in.
	Notices []diagnosis.Finding
	Failure diagnosis.Finding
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
	// borrowed are STUN servers that answer the other player, for a seat whose own do not.
	borrowed     []netip.AddrPort
	lacksSTUN    bool
	noNameServer bool
	mapped       netip.AddrPort
	seenByDHT    netip.Addr
	own          ice.Own
	found        addresses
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
	refusal   string            // a service's, as it was told
	// problem keeps a waiting host's friends out for now.
	problem diagnosis.Finding
}

// New returns a reach that starts asking at its first Advance.
func New(cfg Config) *Reach {
	r := &Reach{cfg: cfg}
	r.probing = probing{room: protocol.Opener{Room: cfg.Keys.Room}, spares: min(cfg.Spares, MaxSpares), out: &r.out}
	r.prober, r.stale = binding.NewProber(cfg.STUN, cfg.Rand, &r.out), true
	return r
}

// SetSTUN replaces the servers that are asked for the public address. It is told if no name server answered for theirs.
func (r *Reach) SetSTUN(servers []netip.AddrPort, noNameServer bool) {
	r.cfg.STUN, r.cfg.AwaitSTUN, r.noNameServer, r.stale = servers, false, noNameServer, true
	r.prober.SetServers(slices.Concat(servers, r.borrowed))
}

// LacksSTUN reports whether the seat needs its public address and no server tells it, so that their names should be looked up again.
func (r *Reach) LacksSTUN() bool { return r.lacksSTUN }

// SetLink takes what the system now says of the network. The public address may have changed with it.
func (r *Reach) SetLink(local []netip.AddrPort, uplink diagnosis.Uplink) {
	r.cfg.Local, r.cfg.Uplink, r.stale = local, uplink, true
	r.prober.Forget()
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
	r.seekSTUN(turn, at)
	if r.stale && r.heardEnough(turn, at.Relay) {
		r.found, r.stale, r.invited = r.gather(), false, false
	}
	if r.exchange != nil {
		r.advanceCall(turn, at)
	}
	if !r.stale || at.ByWebSocket {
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

func (r *Reach) gather() addresses {
	if r.cfg.InBrowser {
		return gatherInBrowser(r.own)
	}
	return gather(r.prober.Results(), r.seenByDHT, r.mapped, r.cfg.Local)
}

// heardEnough reports whether the STUN servers have said what they will. The relay's word alone will do.
func (r *Reach) heardEnough(turn *pace.Turn, relay netip.AddrPort) bool {
	for _, result := range r.prober.Results() {
		if result.Server == relay && result.Public.IsValid() {
			return true
		}
	}
	return !r.cfg.AwaitSTUN && r.prober.Settled(turn)
}

// seekSTUN finds other servers for a seat whose own are silent, or whose names are on a block list.
func (r *Reach) seekSTUN(turn *pace.Turn, at Situation) {
	noneLeft := !r.cfg.InBrowser && (len(r.cfg.STUN)+len(r.borrowed) == 0 || r.prober.Silent())
	if r.lacksSTUN = r.lacksSTUN && r.cfg.AwaitSTUN; !r.cfg.Internet || !noneLeft || r.cfg.AwaitSTUN || at.InTouch {
		return
	}
	if r.exchange != nil {
		theirs := r.exchange.Theirs()
		if len(theirs.STUN) > 0 && !slices.Equal(theirs.STUN, r.borrowed) {
			r.borrowed = theirs.STUN
			r.SetSTUN(r.cfg.STUN, r.noNameServer)
			return
		}
		hostWillName := r.exchange.Status().Answers || !turn.Waited(r.opened, mappingPatience)
		if !r.hosts() && theirs.Call == 0 && hostWillName {
			return
		}
	}
	if r.lacksSTUN = true; r.cfg.STUNInReserve {
		r.cfg.STUNInReserve, r.cfg.AwaitSTUN, r.stale = false, true, true
	}
}

// passOn tells the player what to give the other.
func (r *Reach) passOn(turn *pace.Turn, at Situation) {
	// The first invitation waits a little for its internet code, so that most hosts are shown only one.
	awaitsServices := r.exchange != nil && !r.published && !turn.Waited(r.opened, mappingPatience)
	if r.awaitsRouter(turn) || awaitsServices {
		return
	}
	if r.hosts() && r.cfg.Internet && !at.InTouch && !at.Playing {
		r.judgeWaiting(turn)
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
