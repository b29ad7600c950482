package udp

import (
	"net/netip"
	"testing"
	"unsafe"

	"golang.org/x/sys/unix"
)

func TestALinkLocalSenderIsNamedWithItsInterface(t *testing.T) {
	const loopbackIndex = 1
	want := netip.MustParseAddrPort("[fe80::1%lo]:257")
	from := unix.RawSockaddrInet6{Family: unix.AF_INET6, Port: 257, Addr: want.Addr().As16(), Scope_id: loopbackIndex}
	if got := newReader(listen(t, loopback).raw).sender(unsafe.Slice((*byte)(unsafe.Pointer(&from)), unix.SizeofSockaddrInet6)); got != want {
		t.Errorf("got %v, want %v", got, want)
	}
}
