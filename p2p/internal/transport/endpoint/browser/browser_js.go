// Package browser is a page's endpoint: a WebSocket to the relay, WebRTC to the other player, and the
// mailbox. A page has no socket, so it cannot search the LAN, ask a router for a port or use the DHT.
package browser

import (
	"errors"
	"net"
	"net/netip"
	"strconv"
	"sync"
	"time"

	"github.com/backtrack-game/backtrack/p2p/datagram"
	"github.com/backtrack-game/backtrack/p2p/internal/diagnosis"
	"github.com/backtrack-game/backtrack/p2p/internal/pace"
	"github.com/backtrack-game/backtrack/p2p/internal/route"
	"github.com/backtrack-game/backtrack/p2p/internal/transport/endpoint"
	"github.com/backtrack-game/backtrack/p2p/internal/transport/inbox"
	"github.com/backtrack-game/backtrack/p2p/internal/transport/webrtc"
	"github.com/backtrack-game/backtrack/p2p/internal/transport/websock"
	"github.com/backtrack-game/backtrack/p2p/internal/traverse/ice"
	"github.com/backtrack-game/backtrack/p2p/internal/traverse/mailbox"
	"github.com/backtrack-game/backtrack/p2p/internal/traverse/services"
	"github.com/backtrack-game/backtrack/p2p/invite"
)

// onlineEvery is how often the browser is asked whether it is online. Each call into JavaScript makes garbage.
const onlineEvery = time.Second

type tab struct {
	cfg   endpoint.Config
	route route.Route

	in        inbox.Inbox
	webSocket *websock.Client // nil with no relay
	peer      *webrtc.Browser // nil if all goes through the relay
	told      *ice.Own
	services  services.Set
	askOnline pace.Every

	closing chan struct{}
	close   sync.Once
}

// Open starts to gather this side's addresses. It does not wait.
func Open(cfg endpoint.Config) (endpoint.Endpoint, error) {
	e := &tab{cfg: cfg, route: cfg.NewRoute(), in: inbox.New(), closing: make(chan struct{})}
	r := &e.route
	if r.RelayName == "" && !r.Internet {
		return nil, errors.New("a browser cannot look for a game on this network; ask your friend for a link")
	}
	stun, err := e.stunServers()
	if err != nil {
		return nil, err
	}
	r.InBrowser, r.STUN = true, nil
	if r.RelayName != "" {
		e.openRelay()
	}
	onlyWatchesAtRelay := r.Keys.Code.WatchOnly() && len(r.Hosts)+len(r.Relay) == 0
	if !r.RelayOnly && !onlyWatchesAtRelay {
		e.openPeer(stun)
	}
	return e, nil
}

// stunServers returns those that a program would ask, less any that may be the other player.
func (e *tab) stunServers() (servers []string, _ error) {
	r, names, defaultPort := &e.route, e.cfg.STUN, uint16(endpoint.STUNPort)
	switch {
	case mayBeProgram(r.RelayName).IsValid():
		return nil, nil
	case r.RelayName != "":
		names, defaultPort = []string{r.RelayName}, invite.DefaultPort
	case len(names) == 0 && len(r.STUN) == 0:
		names = endpoint.DefaultSTUN()
	}
	for _, name := range names {
		host, port, err := invite.SplitServer(name, defaultPort)
		if err != nil {
			return nil, err
		}
		servers = append(servers, net.JoinHostPort(host, strconv.Itoa(int(port))))
	}
	for _, addr := range r.STUN {
		servers = append(servers, addr.String())
	}
	return servers, nil
}

// openRelay gives the route its ways to what follows the invite's @. A host's own relay is
// reached by WebRTC, which then takes the place of UDP.
func (e *tab) openRelay() {
	r := &e.route
	e.webSocket, r.WebSocket = websock.NewClient(webSocketOf(r.RelayName), websock.Dial, e.in.Deliver), true
	if addr := mayBeProgram(r.RelayName); addr.IsValid() && !e.cfg.Hosts && !r.RelayOnly {
		r.Relay = []netip.AddrPort{addr}
	}
}

func (e *tab) openPeer(stun []string) {
	r, from := &e.route, ice.Channel
	if len(r.Relay) > 0 {
		from = r.Relay[0]
	}
	e.peer = webrtc.OpenBrowser(webrtc.BrowserConfig{
		Keys: r.Keys, Hosts: e.cfg.Hosts, STUN: stun,
		Deliver: func(data []byte) { e.in.Deliver(datagram.Datagram{Remote: from, Data: data}) },
	})
	r.WebRTC, r.AwaitSTUN = e.peer, true
}

func (e *tab) Route() *route.Route { return &e.route }

func (e *tab) PrepareToPunch() {
	if r := &e.route; r.Internet {
		e.services = services.OpenMailboxes(e.cfg.Services, mailbox.InBrowser)
		r.Services = e.services.List()
	}
	e.cfg.SetInternetCode(&e.route)
}

func (e *tab) News(now time.Time, _ route.Silence) (news route.News) {
	r := &e.route
	if e.peer != nil && e.peer.Own() != e.told {
		e.told = e.peer.Own()
		news.Own = e.told
	}
	if e.webSocket != nil {
		if web := e.webSocket.Status(); web != r.RelayState.Web {
			news.RelayState = &diagnosis.Relay{Web: web}
		}
	}
	if e.askOnline.Due(now, onlineEvery) {
		if uplink := (diagnosis.Uplink{NoRoute: !online()}); uplink != r.Uplink {
			news.Link = &route.Link{Uplink: uplink}
		}
	}
	r.Take(news)
	return news
}

func (e *tab) Run(m datagram.Machine, step func() bool) error {
	return e.in.Run(m, e.Send, step, e.closing)
}

func (e *tab) Send(datagrams []datagram.Datagram) {
	for _, d := range datagrams {
		if byRelay := e.webSocket != nil && e.webSocket.Send(d); !byRelay && e.peer != nil {
			e.peer.Send(d)
		}
	}
}

func (e *tab) Close() error {
	e.close.Do(func() {
		close(e.closing)
		if e.webSocket != nil {
			e.webSocket.Close()
		}
		if e.peer != nil {
			e.peer.Close()
		}
	})
	return nil
}

func (e *tab) Release() {
	e.services.Close()
	_ = e.Close() // it cannot fail
}
