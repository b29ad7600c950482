package doctor

import (
	"net/netip"

	"github.com/backtrack-game/backtrack/p2p"
	"github.com/backtrack-game/backtrack/p2p/internal/diagnosis"
)

// Report is what an examination found. Scripts rely on its JSON form.
type Report struct {
	// UDP says whether any server answered.
	UDP Outcome `json:"udp"`
	// Public lists the addresses at which servers on the internet saw the socket.
	Public  []netip.AddrPort `json:"public"`
	NAT     NAT              `json:"nat"`
	Mapping Mapping          `json:"mapping"`
	IPv6    Outcome          `json:"ipv6"`
	// Relay is nil if none was named.
	Relay    *Relay   `json:"relay"`
	STUN     []STUN   `json:"stun"`
	Services Services `json:"services,omitzero"`
	Expect   Outlook  `json:"expect"`
	// Problems is empty unless something would stop the player, or a server that
	// they named is of no use.
	Problems []Problem `json:"problems"`

	ServicesUnreached ServicesUnreached `json:"services_unreached,omitzero"`
}

// Outcome is how one check went.
type Outcome string

// The outcomes.
const (
	Works    Outcome = "works"
	Fails    Outcome = "fails"
	Absent   Outcome = "absent"   // the machine or its router lacks the thing
	Untested Outcome = "untested" // there was nobody to ask
)

// NAT is how the router gives out public ports. It is judged on IPv4, unless only IPv6 works.
type NAT string

// The kinds of NAT. Which datagrams a NAT lets in cannot be told from ordinary STUN servers.
const (
	NoNAT      NAT = "none"
	Cone       NAT = "cone"      // one public port for every destination
	Symmetric  NAT = "symmetric" // a new one for each
	UnknownNAT NAT = "unknown"   // fewer than two servers answered
)

// Outlook is the kind of connection to expect.
type Outlook string

// The outlooks.
const (
	Direct       Outlook = "direct"
	MostlyDirect Outlook = "mostly_direct"
	OftenRelayed Outlook = "often_relayed"
	RelayedOnly  Outlook = "relayed" // only the relay's WebSocket answered
	LocalOnly    Outlook = "local"   // the internet did not answer, or was not asked
	Uncertain    Outlook = "unknown" // the NAT's kind is not known
)

// Mapping is the router's answer to a request to forward a port.
type Mapping struct {
	Outcome Outcome `json:"outcome"`
	// Protocol is UPnP or NAT-PMP, and Public the address on the router's far side.
	Protocol string         `json:"protocol,omitempty"`
	Public   netip.AddrPort `json:"public,omitzero"`
	// Seen says that servers on the internet saw that address, which they do not behind a second NAT or a VPN.
	Seen bool `json:"seen,omitempty"`
	// Message says why there is no mapping.
	Message string `json:"message,omitempty"`
}

// Way is how a match would reach a relay.
type Way string

// The ways. UDP is taken whenever it works.
const (
	ByUDP       Way = "udp"
	ByWebSocket Way = "websocket"
)

// Relay is how a relay answered. If it did not, only Name and WebSocket are set, and perhaps Unreached.
type Relay struct {
	Name string `json:"name"`
	Way  Way    `json:"way,omitempty"`
	// WebSocket says whether it answers that way, on port 443, and WebSocketFault why not, if that is known.
	WebSocket      Outcome `json:"websocket"`
	WebSocketFault string  `json:"websocket_fault,omitempty"`
	// Addr is whichever of its addresses answered sooner over UDP.
	Addr     netip.AddrPort `json:"addr,omitzero"`
	Protocol uint16         `json:"protocol,omitempty"`
	// RTTMillis is the median of up to five round trips, by that way.
	RTTMillis float64 `json:"rtt_ms,omitempty"`
	// Unreached says why there was no address to ask at, if there was none.
	Unreached string `json:"unreached,omitempty"`
}

// STUN is what a STUN server saw.
type STUN struct {
	Name string `json:"name"`
	// Saw has the socket's address in each family that the server answered in.
	Saw []netip.AddrPort `json:"saw"`
	// Unreached says why there was no address to ask at, if there was none.
	Unreached string `json:"unreached,omitempty"`
}

// Services says where an internet code can be looked up. Either is enough.
type Services struct {
	DHT     Outcome `json:"dht"`
	Mailbox Outcome `json:"mailbox"`
}

// IsZero leaves them out of the JSON if neither was tried.
func (s Services) IsZero() bool { return s == Services{Untested, Untested} }

// ServicesUnreached says why a service that fails had no address, if it had none.
type ServicesUnreached struct {
	DHT     string `json:"dht,omitempty"`
	Mailbox string `json:"mailbox,omitempty"`
}

// Problem is one fault.
type Problem struct {
	Reason p2p.Reason `json:"reason"`
	// Message is one line that names the cause and the next step.
	Message string `json:"message"`
}

// STUNUnreachable is the one reason for a Problem that no match fails for.
const STUNUnreachable p2p.Reason = diagnosis.STUNUnreachable
