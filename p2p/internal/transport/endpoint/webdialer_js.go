package endpoint

import (
	"github.com/backtrack-game/backtrack/p2p/internal/transport/websock"
	"github.com/backtrack-game/backtrack/p2p/udp"
)

func webDialer(*udp.Socket) websock.Dialer { return websock.Dial }

// A browser does not say whether it has a proxy, or why a dial failed.
func proxied() bool { return false }

func explainDial(error) (intercepted bool, unreached string) { return false, "" }
