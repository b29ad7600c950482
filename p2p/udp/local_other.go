//go:build !linux

package udp

import (
	"net"
	"net/netip"
)

// Outside Linux the system picks the source of each answer. A relay with
// several addresses in one family should listen on one of them.

const oobSize = 0

func trackLocal(*net.UDPConn, bool) bool    { return false }
func formatLocal([]byte, netip.Addr) []byte { return nil }
