//go:build unix

package udp

import (
	"errors"
	"math"
	"net"
	"runtime"
	"syscall"
)

func openFileLimit() int {
	var limit syscall.Rlimit
	if syscall.Getrlimit(syscall.RLIMIT_NOFILE, &limit) != nil {
		return math.MaxInt32
	}
	return int(min(limit.Cur, math.MaxInt32))
}

// allowBroadcast has nothing to do: Go has allowed it.
func allowBroadcast(*net.UDPConn) {}

// deniesLAN reports whether err is how this system says that the user has not let the program use the local network.
func deniesLAN(err error) bool {
	return runtime.GOOS == "darwin" && errors.Is(err, syscall.EHOSTUNREACH)
}
