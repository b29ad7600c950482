// Package ice is what a browser must tell the other player, beside its addresses, for the two
// to meet by WebRTC. It holds only layouts. A program tells nothing: all follows from the code.
package ice

import (
	"hash/crc32"
	"net/netip"
	"strings"

	"github.com/backtrack-game/backtrack/p2p/internal/wire"
)

// Channel stands for the far end of a browser's data channel, whose address a page is not
// told. It also ends each browser's list of addresses, which may have no other. The prefix is reserved for discarding.
var Channel = netip.MustParseAddrPort("[100::3]:1")

const (
	// Chromium's are 4 and 24 characters, and Firefox's 8 and 32.
	maxUser, maxPassword = 16, 32
	// MaxSize is the most bytes that Fields takes.
	MaxSize = 1 + (1 + maxUser) + (1 + maxPassword) + 32 + 4 + len(Description{}.Nearby)*(16+2)
)

// Description is what matters of one RTCPeerConnection's SDP. The zero value stands for a program.
type Description struct {
	User, Password string
	// Fingerprint is the SHA-256 of its certificate.
	Fingerprint [32]byte
	// For is the Tag of the host's description, once a guest's is bound to that. A connection can be
	// bound only once, so without this two browsers would keep answering each other's last.
	For Tag
	// Nearby are its addresses on the LAN, which a browser hides behind names. Unused ones have no port.
	Nearby [2]Nearby
}

// Nearby is a UUID.local of multicast DNS, and a port.
type Nearby struct {
	UUID [16]byte
	Port uint16
}

// Tag tells one RTCPeerConnection from another.
type Tag uint32

// Tag is zero for a program.
func (d Description) Tag() Tag {
	if !d.Browser() {
		return 0
	}
	return Tag(crc32.ChecksumIEEE([]byte(d.User+d.Password)) | 1)
}

// Browser reports whether d describes one.
func (d Description) Browser() bool { return d.User != "" }

// Fields reads or writes d.
func (d *Description) Fields(c *wire.Codec) {
	browser := d.Browser()
	if c.Bool(&browser); !browser {
		return
	}
	c.String(&d.User, maxUser)
	c.String(&d.Password, maxPassword)
	c.Require(d.Valid())
	c.Array(d.Fingerprint[:])
	wire.Fixed(c, &d.For, 4)
	for i := range d.Nearby {
		c.Array(d.Nearby[i].UUID[:])
		wire.Fixed(c, &d.Nearby[i].Port, 2)
	}
}

// Valid reports whether a browser's description can be sent. It also keeps the other player from writing lines of their own into an SDP.
func (d Description) Valid() bool {
	return isCredential(d.User, maxUser) && isCredential(d.Password, maxPassword)
}

func isCredential(text string, limit int) bool {
	const allowed = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"
	return text != "" && len(text) <= limit && strings.Trim(text, allowed) == ""
}

// Agent is this side's WebRTC.
type Agent interface {
	// Meet says who the other player is, and where. It comes before any datagram for them, and does not block.
	Meet(theirs Description, addrs []netip.AddrPort)
}

// Own is what a browser has found out about itself.
type Own struct {
	Description
	// Local are its addresses, as far as it shows them, and Seen those that STUN servers saw.
	Local, Seen []netip.AddrPort
}

// None is the Agent of a side that has no WebRTC.
type None struct{}

// Meet does nothing.
func (None) Meet(Description, []netip.AddrPort) {}
