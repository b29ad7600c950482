package native

import (
	"fmt"
	"net"

	"github.com/backtrack-game/backtrack/p2p/datagram"
	"github.com/backtrack-game/backtrack/p2p/internal/page"
	"github.com/backtrack-game/backtrack/p2p/internal/roomkey"
	"github.com/backtrack-game/backtrack/p2p/internal/transport/endpoint"
	"github.com/backtrack-game/backtrack/p2p/internal/transport/webport"
	"github.com/backtrack-game/backtrack/p2p/internal/transport/webrtc"
	"github.com/backtrack-game/backtrack/p2p/relay"
)

// lanLimits are for a roomful of browsers, each of which fetches the page over six connections at once.
var lanLimits = webport.Limits{
	Connections: 128, ConnectionsPerSource: 24, OpensPerSecond: 400,
	BytesPerSecond: 2 * relay.DefaultLimits().BytesPerSecond, // as at a relay
}

// admitBrowsers lets the other player be one, and a spectator too if the room is inside this host.
func (e *program) admitBrowsers() error {
	r := &e.route
	codes, hasRoom := []roomkey.Keys{r.Keys}, e.cfg.Hosts && r.RelayName == ""
	if hasRoom {
		codes = append(codes, r.WatchKeys)
	}
	if watches := r.Keys.Code.WatchOnly(); !r.RelayOnly && !watches {
		gateway := webrtc.NewGateway(e.Socket, codes...)
		e.Share(gateway, gateway.Receive)
		r.WebRTC = gateway
	}
	if !e.cfg.Hosts || e.cfg.PageFiles == nil {
		return nil
	}
	return e.servePage(hasRoom)
}

// servePage listens at the TCP port that has the socket's number. It speaks plain HTTP, in
// which anyone on the path could alter the page and read the code, so it serves only the LAN.
func (e *program) servePage(hasRoom bool) error {
	listener, err := net.ListenTCP("tcp", net.TCPAddrFromAddrPort(e.Addr()))
	if err != nil {
		return endpoint.ListenError{Err: fmt.Errorf("cannot serve the page: %w", err)}
	}
	cfg := webport.Config{Page: page.Handler(e.cfg.PageFiles), Limits: lanLimits, Refuses: datagram.IsPublic}
	if hasRoom {
		cfg.Deliver = e.Deliver
	}
	e.Attach(webport.Serve(listener, cfg))
	e.route.ServesPage = true
	return nil
}
