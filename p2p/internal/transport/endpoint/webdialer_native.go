//go:build !js

package endpoint

import (
	"github.com/backtrack-game/backtrack/p2p/internal/transport/webdial"
	"github.com/backtrack-game/backtrack/p2p/internal/transport/websock"
	"github.com/backtrack-game/backtrack/p2p/udp"
)

func webDialer(socket *udp.Socket) websock.Dialer {
	return websock.NewDialer(webdial.Dialer{Socket: socket}.DialContext, nil)
}
