package endpoint

import (
	"github.com/backtrack-game/backtrack/p2p/internal/transport/websock"
	"github.com/backtrack-game/backtrack/p2p/udp"
)

func webDialer(*udp.Socket) websock.Dialer { return websock.Dial }
