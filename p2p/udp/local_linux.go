package udp

import (
	"net"
	"net/netip"
	"unsafe"

	"golang.org/x/sys/unix"
)

// A socket bound to every address must answer from the one it was asked at, or
// the asker's NAT drops the answer. Linux tells and takes that address in
// control messages. x/net has codecs for them, but they allocate per datagram.

// oobSize fits both families' messages, which a dual-stack socket gets together.
const oobSize = 128

func trackLocal(c *net.UDPConn, only4 bool) bool {
	raw, err := c.SyscallConn()
	if err != nil {
		return false
	}
	var refused error
	err = raw.Control(func(fd uintptr) {
		refused = unix.SetsockoptInt(int(fd), unix.IPPROTO_IP, unix.IP_PKTINFO, 1)
		if refused == nil && !only4 {
			refused = unix.SetsockoptInt(int(fd), unix.IPPROTO_IPV6, unix.IPV6_RECVPKTINFO, 1)
		}
	})
	return err == nil && refused == nil
}

// parseLocal returns the address to answer from, or the zero address. For a
// broadcast that is the interface's own.
func parseLocal(oob []byte) (local netip.Addr) {
	for len(oob) >= unix.SizeofCmsghdr {
		header, size := (*unix.Cmsghdr)(unsafe.Pointer(&oob[0])), 0
		if size = int(header.Len) - unix.CmsgLen(0); size < 0 || int(header.Len) > len(oob) {
			break
		}
		data := oob[unix.CmsgLen(0):header.Len]
		switch {
		case header.Level == unix.IPPROTO_IP && header.Type == unix.IP_PKTINFO && size >= unix.SizeofInet4Pktinfo:
			return netip.AddrFrom4((*unix.Inet4Pktinfo)(unsafe.Pointer(&data[0])).Spec_dst)
		case header.Level == unix.IPPROTO_IPV6 && header.Type == unix.IPV6_PKTINFO && size >= unix.SizeofInet6Pktinfo:
			local = netip.AddrFrom16([16]byte(data)).Unmap()
		}
		oob = oob[min(unix.CmsgSpace(size), len(oob)):]
	}
	return local
}

func formatLocal(oob []byte, local netip.Addr) []byte {
	clear(oob)
	header, data := (*unix.Cmsghdr)(unsafe.Pointer(&oob[0])), unsafe.Pointer(&oob[unix.CmsgLen(0)])
	size := unix.SizeofInet6Pktinfo
	if local.Is4() {
		header.Level, header.Type, size = unix.IPPROTO_IP, unix.IP_PKTINFO, unix.SizeofInet4Pktinfo
		(*unix.Inet4Pktinfo)(data).Spec_dst = local.As4()
	} else {
		header.Level, header.Type = unix.IPPROTO_IPV6, unix.IPV6_PKTINFO
		(*unix.Inet6Pktinfo)(data).Addr = local.As16()
	}
	header.SetLen(unix.CmsgLen(size))
	return oob[:unix.CmsgSpace(size)]
}
