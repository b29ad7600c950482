package reach

import (
	"net/netip"
	"time"

	"github.com/backtrack-game/backtrack/p2p/datagram"
	"github.com/backtrack-game/backtrack/p2p/internal/diagnosis"
	"github.com/backtrack-game/backtrack/p2p/internal/pace"
)

// This file decides when it is time to say that something is wrong, and gathers the evidence. Package diagnosis says what.

// Each way in which a call can fail is told within 20 s: of the services' names resolving, or of finding the other player.
const (
	// servicePatience is thrice what a poor DHT takes to answer and store.
	servicePatience = 10 * time.Second
	// recordPatience covers a host who starts just after the guest. A service
	// that is slower than the other gets until slowServicePatience.
	recordPatience      = 8 * time.Second
	slowServicePatience = 14 * time.Second
	// answerPatience is how long a guest who has read a record waits for its host to answer.
	answerPatience = 12 * time.Second
	// punchPatience covers an answer, and the 12 s in which an attempt sends all its probes.
	punchPatience = 16 * time.Second
	// strictPatience lets a LAN, IPv6 or a forwarded port join two strict NATs before they are told that they cannot meet.
	strictPatience = 1500 * time.Millisecond
	// noUDPPatience lets a player whose STUN servers are silent try the other's, and then the other player.
	noUDPPatience = 6 * time.Second
)

// judgeCall tells, once, why a call is getting nowhere. In a match it keeps
// quiet: the match's own limit decides, and until then any call may yet work.
func (r *Reach) judgeCall(turn *pace.Turn, at Situation) {
	guestIsIn := !r.hosts() && at.Entered
	if r.call.warned || at.Playing || guestIsIn {
		return
	}
	step := r.stuckAt(turn)
	if step == 0 {
		return
	}
	r.call.warned = true
	if finding := diagnosis.Of(r.evidence(step, r.exchange.Theirs().Side)); r.hosts() {
		finding.Message = "your friend found the game, but has not got in: " + finding.Message
		r.warn(finding)
	} else {
		r.ready.Failure = finding
	}
}

// stuckAt returns zero while there is hope.
func (r *Reach) stuckAt(turn *pace.Turn) diagnosis.Step {
	c := &r.call
	switch {
	case c.engaged.IsZero():
		if !r.hosts() && r.searchedInVain(turn) {
			return diagnosis.Looking
		}
	case r.hopeless(turn):
		return diagnosis.Punching
	case !r.hosts() && !c.heard && turn.Waited(c.engaged, answerPatience):
		return diagnosis.Calling
	case turn.Waited(c.engaged, punchPatience):
		return diagnosis.Punching
	}
	return 0
}

// searchedInVain gives a service that is slower than the other some longer.
func (r *Reach) searchedInVain(turn *pace.Turn) bool {
	status, began := r.exchange.Status(), r.call.began
	switch {
	case status.Searched:
		return turn.Waited(began, recordPatience)
	case status.Answers || status.Tried:
		return turn.Waited(began, slowServicePatience)
	}
	return turn.Waited(began, servicePatience)
}

// hopeless reports whether the two records show that there is no use in going on.
func (r *Reach) hopeless(turn *pace.Turn) bool {
	c := &r.call
	e := diagnosis.Evidence{Mine: c.mine.Side, Theirs: r.exchange.Theirs().Side}
	if e.Mine.NoUDP || e.Theirs.NoUDP {
		return r.answered() && turn.Waited(c.engaged, noUDPPatience)
	}
	// A guest stays until its record is out, so that the host learns why too.
	hostWillKnow := r.hosts() || r.exchange.Status().Stored || turn.Waited(c.engaged, 2*strictPatience)
	return e.BothStrict() && hostWillKnow && !r.awaitsRouter(turn) && turn.Waited(c.engaged, strictPatience)
}

// judgeWaiting keeps a host told of what would keep any friend out, for as long as it would.
func (r *Reach) judgeWaiting(turn *pace.Turn) {
	e := r.evidence(diagnosis.Waiting, diagnosis.Side{})
	finding := diagnosis.Of(e)
	servicesUndecided := r.exchange != nil && (e.Services.Serve == e.Services.Fail || !turn.Waited(r.opened, mappingPatience))
	if finding == r.problem || (servicesUndecided && !e.NoInternet()) {
		return
	}
	if r.problem, r.invited = finding, false; finding.Reason != "" {
		r.warn(finding)
	}
}

func (r *Reach) warn(finding diagnosis.Finding) { r.ready.Notices = append(r.ready.Notices, finding) }

// Invited returns what a guest who came by a long invite has to go on.
func (r *Reach) Invited() diagnosis.Evidence {
	return r.evidence(diagnosis.Invited, sideAt(r.cfg.HostAddrs, r.cfg.HostStrict))
}

func (r *Reach) evidence(step diagnosis.Step, theirs diagnosis.Side) diagnosis.Evidence {
	e := diagnosis.Evidence{Step: step, Hosts: r.hosts(), Mine: r.side(), Theirs: theirs, Uplink: r.cfg.Uplink, NoNameServer: r.noNameServer}
	e.Uplink.NoRoute = e.Uplink.NoRoute && !r.prober.Answers() // a network may be closed, and have servers of its own
	if r.exchange == nil {
		return e
	}
	status := r.exchange.Status()
	e.Services = diagnosis.Services{Intercepted: status.Intercepted, Unreached: status.Unreached, Refusal: status.Refusal}
	if r.hosts() {
		e.Services.Serve, e.Services.Fail = status.Stored, r.call.lapsed
	} else {
		e.Services.Serve, e.Services.Fail = status.Tried, !status.Tried
	}
	return e
}

// side is what this seat knows of its own network.
func (r *Reach) side() diagnosis.Side {
	side := sideAt(r.found.list, r.found.strict)
	udpWorks := r.prober.Answers() || (r.exchange != nil && r.exchange.Status().ByUDP)
	side.NoUDP = !udpWorks && (r.prober.Silent() || r.cfg.Uplink.OnlyByProxy())
	side.Mapped, side.SharedAddress = r.opensToAll(), r.mapped.IsValid() && !r.opensToAll()
	side.Probes, side.Browser = r.cfg.Spares > 0, r.cfg.InBrowser
	if side.Browser && !r.cfg.AwaitSTUN {
		side.NoUDP, side.NoWebRTC = len(r.own.Seen) == 0, !r.own.Browser()
	}
	return side
}

// sideAt is what a list of addresses tells.
func sideAt(addrs []netip.AddrPort, strict bool) diagnosis.Side {
	side := diagnosis.Side{Strict: strict}
	for _, addr := range addrs {
		if ip := addr.Addr(); datagram.IsPublic(ip) {
			side.IPv4, side.IPv6 = side.IPv4 || ip.Is4(), side.IPv6 || ip.Is6()
		}
	}
	return side
}
