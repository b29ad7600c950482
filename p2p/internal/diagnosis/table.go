package diagnosis

// The reasons, which packages p2p and doctor export.
const (
	Offline          = "offline"
	UDPBlocked       = "udp_blocked"
	NameUnresolved   = "name_unresolved"
	RelayUnreachable = "relay_unreachable"
	NoRendezvous     = "no_rendezvous"
	ServiceRefused   = "service_refused"
	NoPublicAddress  = "no_public_address"
	UnknownCode      = "unknown_code"
	NoAnswer         = "no_answer"
	NoPath           = "no_path"
	STUNUnreachable  = "stun_unreachable"
)

// ofStep stands for the reason in stepReasons. Scripts rely on that to say which step failed, whatever the cause.
const ofStep = ""

var stepReasons = map[Step]string{
	NamingRelay: NameUnresolved, Knocking: RelayUnreachable, Waiting: Offline, Looking: NoRendezvous, Calling: NoAnswer, Invited: NoPath,
}

// Remedy is something that a player can do, in the words that they are told it in.
type Remedy string

// The remedies, none of which has a comma. The scenarios and the NAT lab do as they say, and require a match to follow.
const (
	GoOnline         Remedy = "connect to a network"
	OpenSignInPage   Remedy = "open any web page and sign in if you are asked to"
	ChangeMyNetwork  Remedy = "try another network"
	ChangeTheirs     Remedy = "have your friend try another network"
	ChangeBoth       Remedy = "both try other networks"
	UseRelay         Remedy = "use a relay"
	UseWebRelay      Remedy = "use a relay that has HTTPS"
	UseDualRelay     Remedy = "use a relay that has both"
	CheckName        Remedy = "check its spelling"
	CheckAddress     Remedy = "check its address and port"
	CheckRelay       Remedy = "check that it is running and that its UDP port is open (a rule for TCP is not enough)"
	GiveRelayHTTPS   Remedy = "have it listen on HTTPS if this network blocks UDP"
	CheckCertificate Remedy = "check that the relay's certificate is for that name"
	Unbind           Remedy = "leave out --bind"
	CheckProxy       Remedy = "check HTTPS_PROXY"
	UseLongInvite    Remedy = "use the host's long invite (by address)"
	UseOtherMailbox  Remedy = "both name another with --mailbox"
	UseOtherSTUN     Remedy = "name another STUN server with --stun"
	UseInternetCode  Remedy = "use an internet code"
	CheckCode        Remedy = "check the code and that your friend is still hosting"
	AskForNewCode    Remedy = "ask your friend for a new code"
	AskForFullInvite Remedy = "ask for their full invite or internet code if your friend is elsewhere"
	AskForWatch      Remedy = "ask for the full watch invite if it is elsewhere"
	AskForAddress    Remedy = "ask for the invite by address (CODE@ADDRESS) if it is here"
	AllowProbing     Remedy = "both leave port probing on"
	TryAgain         Remedy = "try again"
	OpenFirewall     Remedy = "allow the game through any firewall on the two machines"
	HostUPnP         Remedy = "turn on UPnP in the host's router"
	GuestUPnP        Remedy = "turn on UPnP in the guest's router"
	InstallGame      Remedy = "both play in the installed game"
	UseOtherBrowser  Remedy = "try another browser"
	ForwardPort      Remedy = "forward the host's UDP port on their router"
)

// ruledOut reports whether the evidence shows that a remedy cannot work.
func (r Remedy) ruledOut(e Evidence) bool {
	host, guest := e.sides()
	switch r {
	case HostUPnP, ForwardPort:
		return host.SharedAddress || host.Mapped || host.Browser
	case GuestUPnP:
		// One router is enough to name, and the host's serves all its guests.
		return guest.SharedAddress || guest.Mapped || guest.Browser || !host.SharedAddress && !host.Browser
	case UseLongInvite, UseOtherMailbox, UseRelay:
		return e.Mine.NoUDP
	case CheckProxy:
		return !proxied(e)
	}
	return false
}

// fitted returns the form of a remedy that serves these players.
func (r Remedy) fitted(e Evidence) Remedy {
	if r == UseRelay && eitherInBrowser(e) {
		return UseWebRelay
	}
	return r
}

// cause is one row of the table.
type cause struct {
	at       []Step
	when     func(Evidence) bool
	reason   string
	words    string
	remedies []Remedy
}

var (
	online  = []Step{NamingRelay, Knocking, Waiting, Looking, Calling, Invited}
	serving = []Step{Waiting, Looking}
	meeting = []Step{Punching, Invited}
	direct  = []Step{Waiting, Punching, Invited}
)

const (
	notFromThisAddress = "{server} cannot be reached from the address that the game is bound to"
	doesNotResolve     = "the name {server} does not resolve"
)

// causes are tried in order, and the first that fits is told. So what explains more comes first.
var causes = []cause{
	{[]Step{SearchingPipe}, always, UnknownCode, "no game {code} at the other end of the pipe", []Remedy{CheckCode}},
	{[]Step{SearchingLAN}, watches, UnknownCode, "no game {code} on this network", []Remedy{AskForWatch, AskForAddress}},
	{[]Step{SearchingLAN}, always, UnknownCode, "no game {code} on this network", []Remedy{AskForFullInvite, AskForAddress}},

	// One server, as the doctor tries it.
	{[]Step{Knocking}, onlySTUN, RelayUnreachable, "UDP port {port} of {server} answers STUN, but is not a Backtrack relay", []Remedy{CheckAddress}},
	{[]Step{AskingSTUN}, outOfReach, STUNUnreachable, notFromThisAddress, []Remedy{Unbind}},
	{[]Step{AskingSTUN}, unresolved, NameUnresolved, doesNotResolve, []Remedy{CheckName, UseOtherSTUN}},
	{[]Step{AskingSTUN}, always, STUNUnreachable, "no answer from the STUN server at {server}, UDP port {port}", []Remedy{CheckAddress, UseOtherSTUN}},
	{[]Step{AskingService}, refused, NoRendezvous, "{server} says {refusal}", []Remedy{UseOtherMailbox}},
	{[]Step{AskingService}, unreached, NoRendezvous, "{server} cannot be reached{unreached}", []Remedy{CheckAddress}},
	{[]Step{AskingService}, always, NoRendezvous, "no answer from {server}", []Remedy{CheckAddress, ChangeMyNetwork}},

	// This side has no internet.
	{online, offline, ofStep, "you are offline", []Remedy{GoOnline}},
	{serving, intercepted, ofStep, "this network answers in the internet's place, as a Wi-Fi sign-in page does", []Remedy{OpenSignInPage, ChangeMyNetwork}},
	{online, noNameServer, ofStep, "no name server answers", []Remedy{OpenSignInPage, ChangeMyNetwork}},
	{serving, cutOff, ofStep, "nothing on the internet answers", []Remedy{OpenSignInPage, ChangeMyNetwork}},

	// The relay.
	{[]Step{NamingRelay}, outOfReach, RelayUnreachable, notFromThisAddress, []Remedy{Unbind}},
	{[]Step{NamingRelay}, always, NameUnresolved, doesNotResolve, []Remedy{CheckName}},
	{[]Step{Knocking}, inBrowser, RelayUnreachable, "nothing answers a browser at {server}", []Remedy{CheckCode, UseWebRelay}},
	{[]Step{Knocking}, intercepted, RelayUnreachable, "what answers for {server} cannot prove that name, as with a Wi-Fi sign-in page", []Remedy{OpenSignInPage, CheckCertificate}},
	{[]Step{Knocking}, myUDPBlocked, RelayUnreachable, "your network blocks UDP, and {server} does not answer on HTTPS{unreached}", []Remedy{UseWebRelay, ChangeMyNetwork, CheckProxy}},
	{[]Step{Knocking}, hosts, RelayUnreachable, "no answer from the relay at {server}, UDP port {port}{unreached}", []Remedy{CheckRelay, GiveRelayHTTPS, CheckProxy}},
	{[]Step{Knocking}, always, RelayUnreachable, "no answer from the relay or host at {server}, UDP port {port}{unreached}", []Remedy{CheckRelay, GiveRelayHTTPS, CheckProxy}},

	// The internet code.
	{serving, noMailbox, NoRendezvous, "the mailbox server cannot be used, and a browser has no other way to an internet code", []Remedy{UseWebRelay, InstallGame}},
	{serving, refused, NoRendezvous, "the mailbox server says {refusal}, and nothing else carries internet codes from here", []Remedy{UseOtherMailbox, UseLongInvite}},
	{serving, unserved, NoRendezvous, "neither the DHT nor the mailbox server answers{unreached}, so internet codes do not work here", []Remedy{UseLongInvite, UseRelay, CheckProxy}},
	{[]Step{Looking}, always, UnknownCode, "no game has that code and a free seat", []Remedy{CheckCode}},
	{[]Step{Calling}, always, NoAnswer, "a game had that code, but it has ended or already has its players", []Remedy{AskForNewCode}},

	// The way between the two. A spectator tells the host nothing, and so cannot be let in from inside.
	{[]Step{Invited}, watches, NoPath, "the game has ended, or the host's router lets no spectator in", []Remedy{HostUPnP, ForwardPort, UseRelay}},
	{direct, myWebRTCIsOff, UDPBlocked, "this browser has WebRTC turned off", []Remedy{UseOtherBrowser, UseWebRelay}},
	{meeting, theirWebRTCIsOff, UDPBlocked, "your friend's browser has WebRTC turned off", []Remedy{UseWebRelay}},
	{meeting, bothUDPBlocked, UDPBlocked, "your network and your friend's both block UDP, which the game is played over", []Remedy{UseWebRelay, ChangeBoth}},
	{direct, myUDPBlocked, UDPBlocked, "your network blocks UDP, which the game is played over", []Remedy{UseWebRelay, ChangeMyNetwork}},
	{meeting, theirUDPBlocked, UDPBlocked, "your friend's network blocks UDP, which the game is played over", []Remedy{UseWebRelay, ChangeTheirs}},
	{direct, myAddressUnknown, NoPublicAddress, "no STUN server can be reached to tell you your public address", []Remedy{UseOtherSTUN, UseRelay}},
	{meeting, theirAddressUnknown, NoPublicAddress, "your friend's game cannot learn its public address", []Remedy{UseRelay, ChangeTheirs}},
	{meeting, onlyIHaveIPv4, NoPath, "your network has only IPv4, and your friend's only IPv6", []Remedy{UseDualRelay, ChangeTheirs}},
	{meeting, onlyTheyHaveIPv4, NoPath, "your network has only IPv6, and your friend's only IPv4", []Remedy{UseDualRelay, ChangeMyNetwork}},
	{meeting, Evidence.BothStrict, NoPath, "your router and your friend's both pick a new port for every destination, so they cannot meet", []Remedy{HostUPnP, GuestUPnP, ForwardPort, UseRelay}},
	{[]Step{Invited}, oneStrict, NoPath, "one of the two routers is strict, which a reply code may not get past", []Remedy{UseInternetCode, HostUPnP, ForwardPort, UseRelay}},
	{[]Step{Invited}, always, NoPath, "the game has ended, or the two routers cannot meet", []Remedy{HostUPnP, ForwardPort, UseRelay}},
	{[]Step{Punching}, browserCannotProbe, NoPath, "one of the two routers is strict, and a browser cannot search for its port", []Remedy{HostUPnP, GuestUPnP, ForwardPort, UseRelay, InstallGame}},
	{[]Step{Punching}, probingIsOff, NoPath, "one of the two routers is strict, and without port probing they cannot meet", []Remedy{AllowProbing, HostUPnP, GuestUPnP, ForwardPort, UseRelay}},
	{[]Step{Punching}, oneStrict, NoPath, "one of the two routers is strict, and the search for its port missed", []Remedy{TryAgain, HostUPnP, GuestUPnP, ForwardPort, UseRelay}},
	{[]Step{Punching}, always, NoPath, "the two games found each other, but nothing gets through", []Remedy{OpenFirewall, UseRelay}},
}
