//go:build !js

package endpoint

import (
	"errors"

	"github.com/backtrack-game/backtrack/p2p/internal/transport/webdial"
	"github.com/backtrack-game/backtrack/p2p/internal/transport/websock"
	"github.com/backtrack-game/backtrack/p2p/udp"
)

func webDialer(socket *udp.Socket) websock.Dialer {
	return websock.NewDialer(webdial.Dialer{Socket: socket}.DialContext, nil)
}

func proxied() bool { return webdial.Proxied() }

func explainDial(err error) (intercepted bool, unreached string) {
	if obstacle := webdial.Obstacle(err); obstacle != nil {
		return false, obstacle.Error()
	}
	return webdial.Impostor(err) || errors.Is(err, websock.ErrRedirected), ""
}
