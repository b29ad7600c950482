package doctor

import (
	"errors"
	"fmt"
	"math"
	"net"
	"net/netip"
	"slices"
	"strconv"
	"time"

	"github.com/backtrack-game/backtrack/p2p"
	"github.com/backtrack-game/backtrack/p2p/datagram"
	"github.com/backtrack-game/backtrack/p2p/internal/protocol"
	"github.com/backtrack-game/backtrack/p2p/internal/traverse/binding"
	"github.com/backtrack-game/backtrack/p2p/internal/traverse/portmap"
	"github.com/backtrack-game/backtrack/p2p/udp"
)

// report draws the conclusions from what has been heard so far.
func (e *exam) report() Report {
	r := Report{Services: Services{Untested, Untested}, Public: []netip.AddrPort{}, STUN: []STUN{}, Problems: []Problem{}}
	// Only a server on the internet sees the socket from outside the home.
	outside := slices.DeleteFunc(e.prober.Results(), func(a binding.Result) bool { return !datagram.IsPublic(a.Public.Addr()) })
	for _, answer := range outside {
		if !slices.Contains(r.Public, answer.Public) {
			r.Public = append(r.Public, answer.Public)
		}
	}
	r.UDP = e.reaches(func(netip.Addr) bool { return true })
	r.NAT, r.Mapping, r.IPv6 = e.nat(outside), e.portMapping(), e.ipv6()
	r.Mapping.Seen = slices.ContainsFunc(r.Public, func(seen netip.AddrPort) bool { return seen.Addr() == r.Mapping.Public.Addr() })
	for _, s := range e.servers {
		if s.role == relayRole {
			e.judgeRelay(&r, s)
		} else {
			e.judgeSTUN(&r, s)
		}
	}
	e.judgeDefaults(&r)
	r.Expect = r.outlook(e.probing)
	return r
}

func (r *Report) fault(reason p2p.Reason, format string, args ...any) {
	r.Problems = append(r.Problems, Problem{reason, fmt.Sprintf(format, args...)})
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

// lookupReason is the reason for a server that has no address to ask at.
func (s server) lookupReason(otherwise p2p.Reason) p2p.Reason {
	if _, ok := errors.AsType[*udp.ResolveError](s.err); ok {
		return p2p.NameUnresolved
	}
	return otherwise
}

// unreached says why a server has no address to ask at, or is empty if it has one.
func (s server) unreached() string {
	if s.err == nil {
		return ""
	}
	if _, unresolved := errors.AsType[*udp.ResolveError](s.err); unresolved {
		return "the name " + s.host + " does not resolve"
	}
	return s.err.Error()
}

func (e *exam) judgeRelay(r *Report, s server) {
	relay := &Relay{Name: s.name(), Unreached: s.unreached()}
	r.Relay = relay
	for _, k := range e.knockers {
		if len(k.rtts) == 0 {
			continue
		}
		if rtt := millis(slices.Sorted(slices.Values(k.rtts))[len(k.rtts)/2]); !relay.Addr.IsValid() || rtt < relay.RTTMillis {
			relay.Addr, relay.Protocol, relay.RTTMillis = k.addr, k.version, rtt
		}
	}
	switch answered := relay.Addr.IsValid(); {
	case s.err != nil:
		r.fault(s.lookupReason(p2p.RelayUnreachable), "%v", s.err)
	case !answered && len(e.saw(s)) > 0:
		r.fault(p2p.RelayUnreachable, "UDP port %d of %s answers STUN, but is not a Backtrack relay; check the port", s.port, s.host)
	case !answered:
		r.fault(p2p.RelayUnreachable, "no answer from the relay on UDP port %d of %s; check that it is running, and that "+
			"its firewall opens that port for UDP: a rule for TCP is not enough", s.port, s.host)
	case relay.Protocol != protocol.Version:
		older := "you need"
		if relay.Protocol < protocol.Version {
			older = "the relay needs"
		}
		r.fault(p2p.VersionMismatch, "the relay has protocol version %d and you have version %d; %s to update", relay.Protocol, protocol.Version, older)
	}
}

// millis rounds up to a hundredth, so that a round trip never reads as none.
func millis(d time.Duration) float64 { return max(math.Ceil(d.Seconds()*1e5), 1) / 100 }

func (e *exam) judgeSTUN(r *Report, s server) {
	saw := e.saw(s)
	r.STUN = append(r.STUN, STUN{Name: s.name(), Saw: saw, Unreached: s.unreached()})
	if s.role == defaultSTUN || len(saw) > 0 {
		return
	}
	if s.err != nil {
		r.fault(s.lookupReason(STUNUnreachable), "%v", s.err)
	} else {
		r.fault(STUNUnreachable, "no answer from the STUN server on UDP port %d of %s; check its address, or name another", s.port, s.host)
	}
}

// judgeDefaults blames this end when even the public servers are out of reach.
func (e *exam) judgeDefaults(r *Report) {
	if !slices.ContainsFunc(e.servers, func(s server) bool { return s.role == defaultSTUN }) {
		return
	}
	switch r.UDP {
	case Fails:
		r.fault(UDPBlocked, "no server answered, so this network or this machine's firewall seems to block UDP; allow it, or try another network")
	case Untested:
		r.fault(p2p.NameUnresolved, "the names of the public STUN servers do not resolve; check that this machine is online")
	}
}
