package doctor

import (
	"errors"
	"math"
	"net"
	"net/netip"
	"slices"
	"strconv"
	"time"

	"github.com/backtrack-game/backtrack/p2p"
	"github.com/backtrack-game/backtrack/p2p/datagram"
	"github.com/backtrack-game/backtrack/p2p/internal/diagnosis"
	"github.com/backtrack-game/backtrack/p2p/internal/protocol"
	"github.com/backtrack-game/backtrack/p2p/internal/seat/meeting"
	"github.com/backtrack-game/backtrack/p2p/internal/transport/endpoint/native"
	"github.com/backtrack-game/backtrack/p2p/internal/traverse/binding"
	"github.com/backtrack-game/backtrack/p2p/internal/traverse/portmap"
)

// report draws the conclusions from what has been heard so far.
func (e *exam) report() Report {
	r := Report{Public: []netip.AddrPort{}, STUN: []STUN{}, Problems: []Problem{}}
	// Only a server on the internet sees the socket from outside the home.
	outside := slices.DeleteFunc(e.prober.Results(), func(a binding.Result) bool { return !datagram.IsPublic(a.Public.Addr()) })
	for _, answer := range outside {
		if !slices.Contains(r.Public, answer.Public) {
			r.Public = append(r.Public, answer.Public)
		}
	}
	if r.UDP = e.reaches(func(netip.Addr) bool { return true }); e.services.all().ByUDP {
		r.UDP = Works
	}
	r.NAT, r.Mapping, r.IPv6 = e.nat(outside), e.portMapping(), e.ipv6()
	r.Mapping.Seen = slices.ContainsFunc(r.Public, func(seen netip.AddrPort) bool { return seen.Addr() == r.Mapping.Public.Addr() })
	r.Services.DHT, r.ServicesUnreached.DHT = outcome(e.services.dht)
	r.Services.Mailbox, r.ServicesUnreached.Mailbox = outcome(e.services.mailboxes)
	for _, s := range e.servers {
		if s.role == relayRole {
			e.judgeRelay(&r, s)
		} else {
			e.judgeSTUN(&r, s)
		}
	}
	e.services.judgeNamed(&r)
	e.judgeInternet(&r)
	r.Expect = r.outlook(e.probing)
	return r
}

// evidence is what a host would know, had it found all this for itself.
func (e *exam) evidence(r *Report, step diagnosis.Step) diagnosis.Evidence {
	status := e.services.all()
	tried := r.Services != Services{Untested, Untested}
	evidence := diagnosis.Evidence{Step: step, Hosts: true, Uplink: e.uplink, Services: diagnosis.Services{
		Serve: status.Answers, Fail: tried && !status.Answers,
		Intercepted: status.Intercepted, Unreached: status.Unreached, Refusal: status.Refusal,
	}}
	askedSTUN := slices.ContainsFunc(e.servers, func(s server) bool { return s.role != relayRole && len(s.addrs) > 0 })
	evidence.Mine.NoUDP = r.UDP != Works && (askedSTUN || e.uplink.OnlyByProxy())
	evidence.Mine.IPv4 = slices.ContainsFunc(r.Public, func(a netip.AddrPort) bool { return a.Addr().Is4() }) ||
		status.Seen.IsValid() || datagram.IsPublic(r.Mapping.Public.Addr())
	evidence.Mine.IPv6 = r.IPv6 == Works
	evidence.Uplink.NoRoute = e.uplink.NoRoute && r.UDP != Works
	evidence.NoNameServer = slices.ContainsFunc(e.servers, func(s server) bool { return native.NameFault(s.err) == diagnosis.NoNameServer })
	return evidence
}

func (r *Report) diagnose(evidence diagnosis.Evidence) {
	if finding := diagnosis.Of(evidence); finding.Reason != "" {
		r.Problems = append(r.Problems, Problem{p2p.Reason(finding.Reason), finding.Message})
	}
}

func (s server) name() string { return net.JoinHostPort(s.host, strconv.Itoa(int(s.port))) }

// reaches says whether any server answered, of those at an address that counts.
func (e *exam) reaches(counts func(netip.Addr) bool) Outcome {
	outcome := Untested
	for _, answer := range e.prober.Results() {
		if !counts(answer.Server.Addr()) {
			continue
		}
		knocked := slices.ContainsFunc(e.knockers, func(k knocker) bool { return k.addr == answer.Server && len(k.rtts) > 0 })
		if answer.Public.IsValid() || knocked {
			return Works
		}
		outcome = Fails
	}
	return outcome
}

func (e *exam) ipv6() Outcome {
	outcome := e.reaches(netip.Addr.Is6)
	if outcome != Works && !slices.ContainsFunc(e.local, func(a netip.AddrPort) bool { return a.Addr().Is6() && datagram.IsPublic(a.Addr()) }) {
		return Absent
	}
	return outcome
}

func (e *exam) nat(outside []binding.Result) NAT {
	answers := slices.DeleteFunc(slices.Clone(outside), func(a binding.Result) bool { return !a.Public.Addr().Is4() })
	if len(answers) == 0 {
		answers = outside
	}
	switch {
	case len(answers) == 0:
		return UnknownNAT
	case binding.Strict(answers):
		return Symmetric
	case slices.Contains(e.local, answers[0].Public):
		return NoNAT
	// Two ports of one server prove nothing: some NATs map anew for each address only.
	case slices.ContainsFunc(answers, func(a binding.Result) bool { return a.Server.Addr() != answers[0].Server.Addr() }):
		return Cone
	}
	return UnknownNAT
}

func (e *exam) portMapping() Mapping {
	switch m := e.mapping; {
	case m == nil:
		return Mapping{Outcome: Untested}
	case m.Err == nil:
		return Mapping{Outcome: Works, Protocol: string(m.Protocol), Public: m.Public}
	case errors.Is(m.Err, portmap.ErrNoRouter), errors.Is(m.Err, portmap.ErrNoAnswer):
		return Mapping{Outcome: Absent, Message: m.Err.Error()}
	default:
		return Mapping{Outcome: Fails, Message: m.Err.Error()}
	}
}

// outlook counts port probing, with which a cone meets every kind of NAT, and a symmetric one every kind but its own.
func (r *Report) outlook(probing bool) Outlook {
	hasPublicRelay := r.Relay != nil && datagram.IsPublic(r.Relay.Addr.Addr())
	switch {
	case len(r.Public) == 0 && r.Relay != nil && r.Relay.Way == ByWebSocket:
		return RelayedOnly
	case len(r.Public) == 0 && !hasPublicRelay:
		return LocalOnly
	case r.NAT == NoNAT, r.Mapping.Seen, r.NAT == Cone && probing:
		return Direct
	case r.NAT == Cone, r.NAT == Symmetric && probing:
		return MostlyDirect
	case r.NAT == Symmetric:
		return OftenRelayed
	}
	return Uncertain
}

// saw returns the socket's address in each of a server's STUN answers.
func (e *exam) saw(s server) []netip.AddrPort {
	saw := []netip.AddrPort{}
	for _, answer := range e.prober.Results() {
		if answer.Public.IsValid() && slices.Contains(s.addrs, answer.Server) {
			saw = append(saw, answer.Public)
		}
	}
	return saw
}

// unreached says why a server has no address to ask at, or is empty if it has one.
func (s server) unreached() string {
	if s.err == nil {
		return ""
	}
	return s.err.Error()
}

// timeRelay finds the way that a match would take.
func (e *exam) timeRelay(relay *Relay) {
	for _, k := range e.knockers { // of which the WebSocket's is last
		if k.addr == datagram.WebRelay {
			relay.WebSocket = Fails
		}
		if len(k.rtts) == 0 {
			continue
		}
		switch rtt := millis(slices.Sorted(slices.Values(k.rtts))[len(k.rtts)/2]); {
		case k.addr != datagram.WebRelay && (relay.Way == "" || rtt < relay.RTTMillis):
			relay.Way, relay.Addr, relay.Protocol, relay.RTTMillis = ByUDP, k.addr, k.version, rtt
		case k.addr == datagram.WebRelay && relay.Way == "":
			relay.Way, relay.WebSocket, relay.Protocol, relay.RTTMillis = ByWebSocket, Works, k.version, rtt
		case k.addr == datagram.WebRelay:
			relay.WebSocket = Works
		}
	}
}

func (e *exam) judgeRelay(r *Report, s server) {
	relay := &Relay{Name: s.name(), WebSocket: Untested, Unreached: s.unreached()}
	r.Relay = relay
	e.timeRelay(relay)
	if web := e.web(); web.Intercepted {
		relay.WebSocketFault = "what answers cannot prove that name"
	} else if s.err == nil {
		relay.WebSocketFault = web.Unreached
	}
	evidence := e.evidence(r, diagnosis.Knocking)
	evidence.Server, evidence.Port, evidence.Services.Unreached = s.host, s.port, ""
	evidence.Relay = diagnosis.Relay{Name: native.NameFault(s.err), Web: e.web(), OnlySTUN: len(e.saw(s)) > 0}
	evidence.Uplink.NoRoute = evidence.Uplink.NoRoute && !s.nearby()
	if s.err != nil && !e.uplink.Proxied {
		evidence.Step = diagnosis.NamingRelay
	}
	if relay.Way == "" {
		r.diagnose(evidence)
	} else if relay.Protocol != protocol.Version {
		mismatch := meeting.OtherVersion("the relay", "protocol", relay.Protocol, protocol.Version)
		r.Problems = append(r.Problems, Problem{p2p.VersionMismatch, mismatch.Error()})
	}
}

// millis rounds up to a hundredth, so that a round trip never reads as none.
func millis(d time.Duration) float64 { return max(math.Ceil(d.Seconds()*1e5), 1) / 100 }

func (e *exam) judgeSTUN(r *Report, s server) {
	saw := e.saw(s)
	r.STUN = append(r.STUN, STUN{Name: s.name(), Saw: saw, Unreached: s.unreached()})
	if s.role == namedSTUN && len(saw) == 0 {
		r.diagnose(diagnosis.Evidence{Step: diagnosis.AskingSTUN, Server: s.host, Port: s.port, Relay: diagnosis.Relay{Name: native.NameFault(s.err)}})
	}
}

// judgeInternet says what would keep a friend from a game hosted here, as a host would be told. A player with a relay has that instead.
func (e *exam) judgeInternet(r *Report) {
	if r.Relay == nil && slices.ContainsFunc(e.servers, func(s server) bool { return s.role == defaultSTUN || s.distant() }) {
		r.diagnose(e.evidence(r, diagnosis.Waiting))
	}
}
