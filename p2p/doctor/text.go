package doctor

import (
	"fmt"
	"io"
	"net/netip"
	"strings"

	"github.com/backtrack-game/backtrack/p2p/plain"
)

var (
	udpWords = map[Outcome]string{
		Works:    "works",
		Fails:    "no server answered",
		Untested: "not tested: there was no server to ask",
	}
	ipv6Words = map[Outcome]string{
		Works:    "works",
		Fails:    "there is an address, but no server answered at it",
		Absent:   "no public address",
		Untested: "there is an address, but no server with IPv6 to ask",
	}
	serviceWords = map[Outcome]string{
		Works:    "works, for internet codes",
		Fails:    "did not answer",
		Untested: "not tested",
	}
	natWords = map[NAT]string{
		NoNAT:      "none: this machine has a public address of its own",
		Cone:       "cone: the router keeps one public port for every destination",
		Symmetric:  "symmetric: the router picks a new public port for every destination",
		UnknownNAT: "unknown: it takes answers from two servers on the internet to tell",
	}
	outlookWords = map[Outlook]string{
		Direct:       "a direct path to any friend, if this machine's own firewall allows it",
		MostlyDirect: "a direct path, unless your friend's NAT is symmetric; then you may need a relay",
		OftenRelayed: "a relay in most cases; without one, let a friend who has port mapping host",
		RelayedOnly:  "every match through the relay, by its WebSocket",
		LocalOnly:    "play on this machine or network; nothing beyond it was reached",
		Uncertain:    "a match through a relay, and a direct path if the two routers allow it",
	}
)

// WriteText writes the report for a person: a line for each check, then the problems.
func (r Report) WriteText(w io.Writer) error {
	var lines []string
	line := func(label, words string) { lines = append(lines, fmt.Sprintf("%-15s %s", label, words)) }
	line("UDP", udpWords[r.UDP])
	line("Public address", list(r.Public, "unknown"))
	line("NAT", natWords[r.NAT])
	line("Port mapping", r.mappingWords())
	line("IPv6", ipv6Words[r.IPv6])
	line("Relay", r.relayWords())
	if r.Relay != nil && r.Relay.Way != "" {
		line("Way there", r.Relay.wayWords())
	}
	for _, s := range r.STUN {
		line("STUN", s.words())
	}
	line("DHT", serviceLine(r.Services.DHT, r.ServicesUnreached.DHT))
	line("Mailbox", serviceLine(r.Services.Mailbox, r.ServicesUnreached.Mailbox))
	line("Expect", outlookWords[r.Expect])
	for _, problem := range r.Problems {
		line("Problem", problem.Message)
	}
	return plain.WriteLines(w, lines...)
}

func list(addrs []netip.AddrPort, none string) string {
	if len(addrs) == 0 {
		return none
	}
	var words []string
	for _, addr := range addrs {
		words = append(words, shown(addr))
	}
	return strings.Join(words, ", ")
}

func shown(addr netip.AddrPort) string {
	if addr.Addr().IsUnspecified() {
		return fmt.Sprintf("%s:%d", hidden, addr.Port())
	}
	return addr.String()
}

func (r Report) mappingWords() string {
	switch m := r.Mapping; {
	case m.Outcome == Untested:
		return "not tested: the router is asked only along with a server on the internet"
	case m.Outcome != Works:
		return "none: " + m.Message
	case !m.Seen:
		return fmt.Sprintf("%s granted %s, but no server saw that address, so there may be a second NAT", m.Protocol, shown(m.Public))
	default:
		return fmt.Sprintf("works: %s granted %s", m.Protocol, shown(m.Public))
	}
}

func (r Report) relayWords() string {
	switch relay := r.Relay; {
	case relay == nil:
		return "none named"
	case relay.Way != "":
		return fmt.Sprintf("%s has protocol version %d, round trip %.1f ms", relay.Name, relay.Protocol, relay.RTTMillis)
	case relay.Unreached != "":
		return relay.Name + " was not asked: " + relay.Unreached
	default:
		return relay.Name + " did not answer"
	}
}

func (r Relay) wayWords() string {
	switch {
	case r.Way == ByWebSocket:
		return "a WebSocket on port 443, since UDP does not get there"
	case r.WebSocket == Works:
		return "UDP, with a WebSocket on port 443 to fall back on"
	case r.WebSocketFault != "":
		return "UDP; on port 443, " + r.WebSocketFault
	}
	return "UDP; no WebSocket answers on port 443"
}

func (s STUN) words() string {
	switch {
	case s.Unreached != "":
		return s.Name + " was not asked: " + s.Unreached
	case len(s.Saw) == 0:
		return s.Name + " did not answer"
	default:
		return s.Name + " saw " + list(s.Saw, "")
	}
}

func serviceLine(outcome Outcome, unreached string) string {
	if unreached != "" {
		return "not reached: " + unreached
	}
	return serviceWords[outcome]
}
