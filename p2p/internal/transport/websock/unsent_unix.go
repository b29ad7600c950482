//go:build linux || darwin

package websock

import (
	"net"

	"golang.org/x/sys/unix"

	"github.com/backtrack-game/backtrack/p2p/datagram"
)

// limitUnsent makes a write wait while a datagram's worth has yet to be sent for the first time.
func limitUnsent(conn *net.TCPConn) {
	if raw, err := conn.SyscallConn(); err == nil {
		_ = raw.Control(func(fd uintptr) { // see KeepShallow
			_ = unix.SetsockoptInt(int(fd), unix.IPPROTO_TCP, unix.TCP_NOTSENT_LOWAT, datagram.MaxSize)
		})
	}
}
