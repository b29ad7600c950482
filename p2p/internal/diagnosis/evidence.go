// Package diagnosis says why two players cannot connect, and what would help. It is one table,
// from which a seat, a spectator and the doctor all take their words. It only reads
// evidence that they have already, and must name no remedy that the evidence rules out.
package diagnosis

// Step is what a player is stuck at.
type Step uint8

// The steps.
const (
	// SearchingPipe and SearchingLAN look for a host with no help.
	SearchingPipe Step = iota + 1
	SearchingLAN
	// NamingRelay looks up the relay's name, and Knocking waits for its answer.
	NamingRelay
	Knocking
	// Waiting is a host on the internet with no relay, and no guest yet.
	Waiting
	// Looking asks the services for the host's record. Calling has it, and waits for the host to answer.
	Looking
	Calling
	// Punching has both records, and Invited has only a long invite and perhaps a reply code.
	Punching
	Invited
	// Only the doctor finds fault with one STUN server, DHT or mailbox server, and only if the player named it.
	AskingSTUN
	AskingService
)

// Side is what one player knows of their own network, and tells the other.
type Side struct {
	// NoUDP says that servers were asked over UDP, and none answers.
	NoUDP bool
	// IPv4 and IPv6 say that a public address of that family is known.
	IPv4, IPv6 bool
	// Strict says that the NAT picks a new port for each destination.
	Strict bool
	// Mapped says that the router lets anyone in at a port. SharedAddress says that
	// it is behind a provider's NAT, so that none of its settings can help.
	Mapped, SharedAddress bool
	// Probes says that the player takes part in port probing.
	Probes bool
	// Browser says that the player is in one, and NoWebRTC that it has none.
	Browser, NoWebRTC bool
}

// Uplink is what the system says of the way to the internet.
type Uplink struct {
	// NoRoute says that there is none, and Proxied that the web is reached through a proxy.
	NoRoute, Proxied bool
}

// OnlyByProxy reports whether nothing but the web can be reached, and so nothing over UDP.
func (u Uplink) OnlyByProxy() bool { return u.NoRoute && u.Proxied }

// Services is what has come of asking the DHT and the mailbox servers.
type Services struct {
	// Serve says that one is of use, and Fail that all have had their time and none is.
	Serve, Fail bool
	// Intercepted says that something else answered in one's place.
	Intercepted bool
	// Unreached says why one could not be asked, if that is known, and Refusal is what one said in turning us away.
	Unreached, Refusal string
}

// NameFault is how the look-up of a name has failed.
type NameFault uint8

// The faults.
const (
	Resolved NameFault = iota
	NoSuchName
	NoNameServer
	// OutOfReach means that the socket is bound to an address that cannot reach the name's.
	OutOfReach
)

// Relay is what has come of trying to reach one. At AskingSTUN, Name is that server's.
type Relay struct {
	// Resolving says that the first look-up of its name has yet to end, and Name how the last one did.
	Resolving bool
	Name      NameFault
	Web       Web
	// OnlySTUN says that its port answers STUN, and no knock.
	OnlySTUN bool
}

// Web is how dialling a relay's WebSocket has gone.
type Web struct {
	// Dialling says that the first dial has yet to end, and Failed that the last one did so badly.
	Dialling, Failed bool
	// Intercepted and Unreached are as for [Services].
	Intercepted bool
	Unreached   string
}

// Evidence is all that a diagnosis rests on. What is not known is left zero.
type Evidence struct {
	Step Step
	// A player who neither Hosts nor Watches is a guest.
	Hosts, Watches bool
	Mine, Theirs   Side

	Uplink   Uplink
	Services Services
	Relay    Relay
	// NoNameServer says that none was heard from when the STUN servers' names were looked up.
	NoNameServer bool

	// Code is the game's. Server names the one that is being asked, and Port is its UDP port.
	Code, Server string
	Port         uint16
}

func (e Evidence) sides() (host, guest Side) {
	if e.Hosts {
		return e.Mine, e.Theirs
	}
	return e.Theirs, e.Mine
}

// The conditions of the table.

func always(Evidence) bool     { return true }
func hosts(e Evidence) bool    { return e.Hosts }
func watches(e Evidence) bool  { return e.Watches }
func proxied(e Evidence) bool  { return e.Uplink.Proxied }
func offline(e Evidence) bool  { return e.Uplink.NoRoute && !e.Uplink.Proxied && !e.Services.Serve }
func unserved(e Evidence) bool { return e.Services.Fail }
func refused(e Evidence) bool  { return unserved(e) && e.Services.Refusal != "" }
func cutOff(e Evidence) bool   { return unserved(e) && e.Mine.NoUDP && !proxied(e) && !refused(e) }

func intercepted(e Evidence) bool {
	seenFromOutside := e.Mine.IPv4 && !e.Mine.NoUDP
	return (e.Services.Intercepted || e.Relay.Web.Intercepted) && !e.Services.Serve && !seenFromOutside
}

func noNameServer(e Evidence) bool {
	forRelay := e.Step == NamingRelay && e.Relay.Name == NoNameServer
	forServices := e.NoNameServer && unserved(e) && unreached(e)
	return (forRelay || forServices) && !proxied(e)
}

// NoInternet reports whether the system or the network has said that this machine is not online.
func (e Evidence) NoInternet() bool { return offline(e) || intercepted(e) || noNameServer(e) }

func outOfReach(e Evidence) bool { return e.Relay.Name == OutOfReach }
func unresolved(e Evidence) bool { return e.Relay.Name != Resolved }
func onlySTUN(e Evidence) bool   { return e.Relay.OnlySTUN }
func unreached(e Evidence) bool  { return e.Services.Unreached != "" }

func myUDPBlocked(e Evidence) bool    { return e.Mine.NoUDP }
func theirUDPBlocked(e Evidence) bool { return e.Theirs.NoUDP }
func bothUDPBlocked(e Evidence) bool  { return e.Mine.NoUDP && e.Theirs.NoUDP }

func (s Side) hasAddress() bool { return s.IPv4 || s.IPv6 }

func myAddressUnknown(e Evidence) bool    { return !e.Mine.hasAddress() }
func theirAddressUnknown(e Evidence) bool { return !e.Theirs.hasAddress() }
func onlyIHaveIPv4(e Evidence) bool       { return !e.Theirs.IPv4 && !e.Mine.IPv6 }
func onlyTheyHaveIPv4(e Evidence) bool    { return !e.Mine.IPv4 && !e.Theirs.IPv6 }

// BothStrict reports whether neither NAT can be got through, even by port probing.
func (e Evidence) BothStrict() bool {
	return e.Mine.Strict && e.Theirs.Strict && !e.Mine.Mapped && !e.Theirs.Mapped
}

func oneStrict(e Evidence) bool { return e.Mine.Strict || e.Theirs.Strict }

func inBrowser(e Evidence) bool          { return e.Mine.Browser }
func eitherInBrowser(e Evidence) bool    { return e.Mine.Browser || e.Theirs.Browser }
func noMailbox(e Evidence) bool          { return unserved(e) && inBrowser(e) }
func myWebRTCIsOff(e Evidence) bool      { return e.Mine.NoWebRTC }
func theirWebRTCIsOff(e Evidence) bool   { return e.Theirs.NoWebRTC }
func browserCannotProbe(e Evidence) bool { return oneStrict(e) && eitherInBrowser(e) }

func probingIsOff(e Evidence) bool { return oneStrict(e) && (!e.Mine.Probes || !e.Theirs.Probes) }
