package udp

import (
	"math"
	"net"
	"syscall"
)

func openFileLimit() int { return math.MaxInt32 }

// allowBroadcast does for a dual-stack socket what Go does only for an IPv4 one.
func allowBroadcast(c *net.UDPConn) {
	if raw, err := c.SyscallConn(); err == nil {
		// If it fails, only the broadcasts do.
		_ = raw.Control(func(fd uintptr) {
			_ = syscall.SetsockoptInt(syscall.Handle(fd), syscall.SOL_SOCKET, syscall.SO_BROADCAST, 1)
		})
	}
}

func deniesLAN(error) bool { return false }
