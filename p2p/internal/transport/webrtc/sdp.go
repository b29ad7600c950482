package webrtc

import (
	"encoding/hex"
	"fmt"
	"hash/crc32"
	"net/netip"
	"slices"
	"strconv"
	"strings"

	"github.com/backtrack-game/backtrack/p2p/internal/traverse/ice"
)

// A browser's own offer is used as it is, and only read. The answer is written here, as the other side would have.

// far is what an answer says of the other side.
type far struct {
	user, password string
	fingerprint    [32]byte
	// lite says that it is a program, which only answers checks, and dials that it opens the DTLS handshake.
	lite, dials bool
}

func (f far) answer(offer string) string {
	setup, lite := "passive", ""
	if f.dials {
		setup = "active"
	}
	if f.lite {
		lite = "a=ice-lite\n"
	}
	const layout = `v=0
o=- 0 0 IN IP4 0.0.0.0
s=-
t=0 0
a=group:BUNDLE %[1]s
%sm=application 9 UDP/DTLS/SCTP webrtc-datachannel
c=IN IP4 0.0.0.0
a=mid:%[1]s
a=ice-ufrag:%[3]s
a=ice-pwd:%s
a=ice-options:trickle
a=fingerprint:sha-256 %s
a=setup:%s
a=sctp-port:5000
`
	fingerprint := strings.ReplaceAll(fmt.Sprintf("% X", f.fingerprint), " ", ":")
	return strings.ReplaceAll(fmt.Sprintf(layout, attribute(offer, "mid:"), lite, f.user, f.password, fingerprint, setup), "\n", "\r\n")
}

func attribute(sdp, name string) string {
	_, rest, _ := strings.Cut(sdp, "\na="+name)
	value, _, _ := strings.Cut(rest, "\r")
	return value
}

// describe reads a browser's own offer.
func describe(offer string) (d ice.Description, ok bool) {
	d.User, d.Password = attribute(offer, "ice-ufrag:"), attribute(offer, "ice-pwd:")
	fingerprint, _ := hex.DecodeString(strings.ReplaceAll(attribute(offer, "fingerprint:sha-256 "), ":", ""))
	return d, copy(d.Fingerprint[:], fingerprint) == len(d.Fingerprint) && d.Valid()
}

// maxOwn bounds each list of a browser's addresses.
const maxOwn = 4

// note adds one of a browser's own candidates to what it knows of itself.
func note(own *ice.Own, candidate string) {
	// It is "candidate:FOUNDATION COMPONENT PROTOCOL PRIORITY ADDRESS PORT typ KIND", and perhaps more.
	fields := strings.Fields(candidate)
	if len(fields) < 8 || !strings.EqualFold(fields[2], "udp") {
		return
	}
	port, _ := strconv.ParseUint(fields[5], 10, 16) // none is zero, which is of no use
	ip, notAnAddress := netip.ParseAddr(fields[4])
	add := func(list *[]netip.AddrPort) {
		if addr := netip.AddrPortFrom(ip, uint16(port)); len(*list) < maxOwn && !slices.Contains(*list, addr) {
			*list = append(slices.Clip(*list), addr)
		}
	}
	switch uuid, _ := hex.DecodeString(strings.ReplaceAll(strings.TrimSuffix(fields[4], ".local"), "-", "")); {
	case notAnAddress == nil && fields[7] == "srflx":
		add(&own.Seen)
	case notAnAddress == nil:
		add(&own.Local)
	case len(uuid) == len(ice.Nearby{}.UUID):
		if free := slices.Index(own.Nearby[:], ice.Nearby{}); free >= 0 {
			own.Nearby[free] = ice.Nearby{UUID: [16]byte(uuid), Port: uint16(port)}
		}
	}
}

// candidatesOf returns the lines that name the other side's addresses.
func candidatesOf(nearby []ice.Nearby, addrs []netip.AddrPort) (candidates []string) {
	add := func(host string, port uint16) {
		const hostPriority = 2113937151
		foundation := crc32.ChecksumIEEE(fmt.Append(nil, host, port))
		candidates = append(candidates, fmt.Sprintf("candidate:%d 1 udp %d %s %d typ host", foundation, hostPriority, host, port))
	}
	for _, n := range nearby {
		if u := n.UUID; n.Port != 0 {
			add(fmt.Sprintf("%x-%x-%x-%x-%x.local", u[:4], u[4:6], u[6:8], u[8:10], u[10:]), n.Port)
		}
	}
	for _, addr := range addrs {
		if addr != ice.Channel {
			add(addr.Addr().WithZone("").String(), addr.Port())
		}
	}
	return candidates
}
