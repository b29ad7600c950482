//go:build !linux && !darwin && !js

package websock

import "net"

// limitUnsent has no option to set here, so only the size of the socket's buffer counts.
func limitUnsent(*net.TCPConn) {}
