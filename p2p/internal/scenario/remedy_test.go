package scenario

import (
	"errors"
	"net/netip"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/backtrack-game/backtrack/p2p"
	"github.com/backtrack-game/backtrack/p2p/datagram"
	"github.com/backtrack-game/backtrack/p2p/internal/diagnosis"
	"github.com/backtrack-game/backtrack/p2p/internal/protocol"
	"github.com/backtrack-game/backtrack/p2p/internal/route"
	"github.com/backtrack-game/backtrack/p2p/internal/traverse/mailbox/mailboxsim"
	"github.com/backtrack-game/backtrack/p2p/internal/wire"
	"github.com/backtrack-game/backtrack/p2p/netsim"
	"github.com/backtrack-game/backtrack/p2p/p2ptest"
	"github.com/backtrack-game/backtrack/p2p/rollback"
)

// Each test here puts two friends in a plight, reads what one is told, and then does each thing that it says.

// way is how the friends try to meet.
type way uint8

const (
	anInternetCode way = iota
	aLongInvite
	theLAN
	aRelay
	aWebRelay
)

// home is one friend's network. The zero value is an ordinary one.
type home struct {
	strict, blocksUDP, offline, signInPage, blocksSTUNNames, firewall bool
	// A port is opened by UPnP or by hand, which does nothing behind a provider's NAT.
	upnp, forwards, sharedAddress bool
}

type plight struct {
	way                                  way
	host, guest                          home
	noProbing, noService, mailboxRefuses bool
	relayDown, noGame, gameEnded         bool
	// unlucky loses every port probe.
	unlucky bool
}

func (p *plight) home(who rollback.Player) *home { return [...]*home{&p.host, &p.guest}[who] }

func (h home) cutOff() bool { return h.blocksUDP || h.offline || h.signInPage }

func (h home) nat() netsim.NAT {
	if h.strict {
		return netsim.Symmetric
	}
	return netsim.PortRestricted
}

func (p plight) setUp(s *setup) {
	s.NATs, s.ProbePorts = []netsim.NAT{p.host.nat(), p.guest.nat()}, !p.noProbing
	switch p.way {
	case anInternetCode:
		s.Internet = &p2ptest.Internet{Mailbox: true}
	case aRelay, aWebRelay:
		viaRelay(s)
		s.WebSockets = p.way == aWebRelay
	}
	s.Route = func(who rollback.Player, r *route.Route) {
		h := p.home(who)
		r.Uplink.NoRoute = h.offline
		if h.blocksSTUNNames || p.way == theLAN {
			r.STUN = nil
		}
		if p.way == theLAN {
			r.Internet, r.Hosts = false, nil
		}
		for _, service := range r.Services {
			box := service.(*mailboxsim.Service)
			if box.SignInPage = h.signInPage; h.offline || p.noService {
				box.Server = &mailboxsim.Server{Down: true}
			} else if p.mailboxRefuses {
				box.Server.Welcome.Error = "closed for repairs"
			}
		}
	}
}

// try has the friends do all that they are asked to, until they play or the guest gives up.
func (p plight) try(t *testing.T) *table {
	m := newTable(t, p.setUp, lasting(60))
	if p.relayDown {
		m.RelayNode.Replace(nil)
	}
	m.cut(func(from *netsim.Node, d datagram.Datagram) bool {
		dropped := p.host.firewall || (p.unlucky && wire.KindOf(d.Data) == protocol.KindOpener)
		return dropped && from == m.guest.Node && d.Remote.Addr() == homeAddr(rollback.Host)
	})
	if !p.noGame {
		p.start(m, rollback.Host)
		m.Net.Run(12 * time.Second)
	}
	if p.gameEnded {
		m.Kill(rollback.Host)
	}
	p.start(m, rollback.Guest)
	decided := func() bool { return m.guest.Tick() > 0 || m.guest.Err() != nil }
	if !m.Net.RunUntil(5*time.Second, decided) && count[p2p.Reply](m.guest) > 0 {
		m.must(m.host.AcceptReply(last[p2p.Reply](m.guest).Code))
	}
	m.within(4*time.Minute, "play or a failure", decided)
	return m
}

func homeAddr(who rollback.Player) netip.Addr {
	return netip.AddrFrom4([4]byte{203, 0, 113, 1 + byte(who)})
}

func (p plight) start(m *table, who rollback.Player) {
	h, friend := p.home(who), m.Players[who]
	m.must(m.Start(who))
	friend.Router.Scatters = true
	if friend.Node.BlockUDP(h.cutOff()); h.offline || h.signInPage {
		friend.Node.SetWebRelay(nil)
	}
	own := friend.Node.Addr()
	switch {
	case h.sharedAddress:
		friend.SetMapping(netip.MustParseAddrPort("100.64.0.9:7847"))
	case h.upnp:
		friend.Router.Forward(own.Port(), own)
		friend.SetMapping(netip.AddrPortFrom(homeAddr(who), own.Port()))
	case h.forwards:
		friend.Router.Forward(own.Port(), own)
	}
}

// mended returns the plight after the player who was told has done as a remedy says.
func (p plight) mended(t *testing.T, told rollback.Player, remedy diagnosis.Remedy) plight {
	switch mine := p.home(told); remedy {
	case diagnosis.GoOnline:
		mine.offline = false
	case diagnosis.OpenSignInPage:
		mine.signInPage = false
	case diagnosis.ChangeMyNetwork:
		*mine = home{}
	case diagnosis.ChangeTheirs:
		*p.home(told.Other()) = home{}
	case diagnosis.ChangeBoth:
		p.host, p.guest = home{}, home{}
	case diagnosis.UseRelay:
		p.way = aRelay
	case diagnosis.UseWebRelay, diagnosis.GiveRelayHTTPS:
		p.way = aWebRelay
	case diagnosis.CheckRelay:
		p.relayDown = false
	case diagnosis.UseLongInvite:
		p.way = aLongInvite
	case diagnosis.UseInternetCode, diagnosis.AskForFullInvite:
		p.way = anInternetCode
	case diagnosis.UseOtherMailbox:
		p.mailboxRefuses = false
	case diagnosis.UseOtherSTUN:
		mine.blocksSTUNNames = false
	case diagnosis.CheckCode, diagnosis.AskForNewCode:
		p.noGame, p.gameEnded = false, false
	case diagnosis.AllowProbing:
		p.noProbing = false
	case diagnosis.TryAgain:
		p.unlucky = false
	case diagnosis.OpenFirewall:
		p.host.firewall = false
	case diagnosis.HostUPnP:
		p.host.upnp = true
	case diagnosis.GuestUPnP:
		p.guest.upnp = true
	case diagnosis.ForwardPort:
		p.host.forwards = true
	default:
		t.Fatalf("this lab cannot %s", remedy)
	}
	return p
}

// message returns the last thing that a player was told is wrong.
func message(p *player) p2p.Notice {
	if failure, failed := errors.AsType[*p2p.Failure](p.Err()); failed {
		return p2p.Notice(*failure)
	}
	return last[p2p.Notice](p)
}

func TestEachCauseIsNamedAndEachRemedyThatIsOfferedWorks(t *testing.T) {
	const host, guest = rollback.Host, rollback.Guest
	var (
		strict, noUDP, noSTUN = home{strict: true}, home{blocksUDP: true}, home{blocksSTUNNames: true}
		carriers              = home{strict: true, sharedAddress: true}
	)
	for name, c := range map[string]struct {
		plight
		told   rollback.Player
		reason p2p.Reason
		words  string
	}{
		"an offline host":           {plight{host: home{offline: true}}, host, p2p.NoInternet, "you are offline"},
		"an offline guest":          {plight{guest: home{offline: true}}, guest, p2p.NoRendezvous, "you are offline"},
		"offline, with a relay":     {plight{way: aRelay, guest: home{offline: true}}, guest, p2p.RelayUnreachable, "you are offline"},
		"offline, by a long invite": {plight{way: aLongInvite, guest: home{offline: true}}, guest, p2p.NoPath, "you are offline"},
		"a host's sign-in page":     {plight{host: home{signInPage: true}}, host, p2p.NoInternet, "sign-in page"},
		"a guest's sign-in page":    {plight{guest: home{signInPage: true}}, guest, p2p.NoRendezvous, "sign-in page"},
		"no service":                {plight{noService: true}, guest, p2p.NoRendezvous, "neither the DHT nor"},
		"a mailbox that refuses":    {plight{mailboxRefuses: true}, guest, p2p.NoRendezvous, `"closed for repairs"`},
		"no game":                   {plight{noGame: true}, guest, p2p.UnknownCode, "no game has that code"},
		"a game that has ended":     {plight{gameEnded: true}, guest, p2p.NoAnswer, "has ended"},
		"no UDP at the guest's":     {plight{guest: noUDP}, guest, p2p.UDPBlocked, "your network blocks UDP"},
		"the same, to the host":     {plight{guest: noUDP}, host, p2p.UDPBlocked, "your friend's network blocks UDP"},
		"no UDP at the host's":      {plight{host: noUDP}, host, p2p.UDPBlocked, "your network blocks UDP"},
		"the same, to the guest":    {plight{host: noUDP}, guest, p2p.UDPBlocked, "your friend's network blocks UDP"},
		"no UDP, by a long invite":  {plight{way: aLongInvite, guest: noUDP}, guest, p2p.UDPBlocked, "your network blocks UDP"},
		"no STUN for either":        {plight{host: noSTUN, guest: noSTUN}, host, p2p.NoPublicAddress, "no STUN server"},
		"two strict routers":        {plight{host: strict, guest: strict}, guest, p2p.NoPath, "both pick a new port"},
		"two, by a long invite":     {plight{way: aLongInvite, host: strict, guest: strict}, guest, p2p.NoPath, "both pick a new port"},
		"two, one a provider's":     {plight{host: carriers, guest: strict}, guest, p2p.NoPath, "guest's router"},
		"two providers'":            {plight{host: carriers, guest: carriers}, guest, p2p.NoPath, "meet; use a relay"},
		"one, and no probing":       {plight{host: strict, noProbing: true}, guest, p2p.NoPath, "without port probing"},
		"one, by a long invite":     {plight{way: aLongInvite, guest: strict}, host, p2p.NoPath, "a reply code may not"},
		"a firewall on the host":    {plight{host: home{firewall: true}}, guest, p2p.NoPath, "nothing gets through"},
		"one, and a search in vain": {plight{host: strict, unlucky: true}, guest, p2p.NoPath, "search for its port missed"},
	} {
		t.Run(name, func(t *testing.T) {
			m := c.try(t)
			m.Net.Run(5 * time.Second)
			told := message(m.Players[c.told])
			remedies := diagnosis.Offered(told.Message)
			if m.guest.Err() == nil || told.Reason != c.reason || !strings.Contains(told.Message, c.words) || len(remedies) == 0 {
				t.Fatalf("the player is told %+v, and the guest ends with %v", told, m.guest.Err())
			}
			for _, remedy := range remedies {
				if err := c.mended(t, c.told, remedy).try(t).guest.Err(); err != nil {
					t.Errorf("after %q: %v", remedy, err)
				}
			}
		})
	}
}

// A remedy that has an "if", or asks for a check, is for one of several causes that look alike.
func TestWhereCausesLookAlikeEachHasItsRemedy(t *testing.T) {
	for remedy, p := range map[diagnosis.Remedy]plight{
		diagnosis.CheckRelay:       {way: aRelay, relayDown: true},
		diagnosis.GiveRelayHTTPS:   {way: aRelay, guest: home{blocksUDP: true}},
		diagnosis.AskForFullInvite: {way: theLAN},
	} {
		told := message(p.try(t).guest)
		if !slices.Contains(diagnosis.Offered(told.Message), remedy) {
			t.Errorf("%q does not say %q", told.Message, remedy)
		}
		if err := p.mended(t, rollback.Guest, remedy).try(t).guest.Err(); err != nil {
			t.Errorf("after %q: %v", remedy, err)
		}
	}
}
