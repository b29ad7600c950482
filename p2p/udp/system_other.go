//go:build !unix && !windows

package udp

import "net"

func openFileLimit() int          { return 0 }
func allowBroadcast(*net.UDPConn) {}
func deniesLAN(error) bool        { return false }
