package invite

import (
	"fmt"
	"net"
	"net/netip"
	"strconv"
	"strings"
	"unicode"

	"github.com/backtrack-game/backtrack/p2p/internal/wire"
)

const (
	// DefaultPort is where a host or a relay listens unless told otherwise.
	DefaultPort = 7847
	// MaxAddrs is the most addresses in a long invite or a reply.
	MaxAddrs = 6
	// MaxSTUN is the most STUN servers in a long invite. Two are enough to
	// tell whether a NAT keeps one public port for all destinations.
	MaxSTUN = 2
	// maxText bounds what is parsed: the longest invite, a chat message around it, and room to spare.
	maxText = 2048
)

// Invite is a code and how to reach its room. With neither Relay nor Addrs it
// is a bare code, to be looked for on the LAN.
type Invite struct {
	Code Code
	// Relay is the HOST or HOST:PORT after the @.
	Relay string

	// Addrs are where the host may be reached. They make this a long invite.
	Addrs []netip.AddrPort
	// STUN lists the servers that told the host its address, for the guest to ask too.
	STUN []netip.AddrPort
	// Strict says that the host's NAT picks a new port for each destination.
	Strict bool
}

// Parse reads any form of invite: CODE, CODE@RELAY, or a long invite, which
// may have other text around it.
func Parse(text string) (Invite, error) {
	if len(text) > maxText {
		return Invite{}, typo("an invite is never longer than %d characters", maxText)
	}
	var long longInvite
	if unpack(text, inviteMark, &long) {
		return Invite(long), nil
	}
	codeText, relay, named := strings.Cut(text, "@")
	if symbols := normalize(codeText); len(symbols) > 2*codeSymbols {
		switch {
		case strings.Contains(symbols, inviteMark):
			return Invite{}, typo("this invite is cut short or altered; ask your friend to send it again")
		case strings.Contains(symbols, replyMark):
			return Invite{}, typo("this is a reply code, which the host enters; to join, use the host's invite")
		}
	}
	code, err := ParseCode(codeText)
	if err != nil || !named {
		return Invite{Code: code}, err
	}
	relay = strings.TrimFunc(relay, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("[]:", r)
	})
	if _, _, err := SplitServer(relay, DefaultPort); err != nil {
		return Invite{}, typo("%v", err)
	}
	return Invite{Code: code, Relay: relay}, nil
}

// String returns the text that Parse reads.
func (v Invite) String() string {
	switch {
	case len(v.Addrs) > 0:
		v.Addrs, v.STUN = v.Addrs[:min(len(v.Addrs), MaxAddrs)], v.STUN[:min(len(v.STUN), MaxSTUN)]
		return pack(inviteMark, (*longInvite)(&v))
	case v.Relay != "":
		return v.Code.String() + "@" + v.Relay
	}
	return v.Code.String()
}

type longInvite Invite

func (v *longInvite) Fields(c *wire.Codec) {
	wire.Fixed(c, &v.Code.bits, 6)
	c.Bool(&v.Code.watch)
	c.Bool(&v.Strict)
	c.Addrs(&v.Addrs, MaxAddrs)
	c.Addrs(&v.STUN, MaxSTUN)
	c.Require(v.Code.bits < 1<<codeBits && len(v.Addrs) > 0)
}

// SplitServer reads HOST or HOST:PORT, where HOST is a name, an IPv4 address
// or an IPv6 address, in brackets if a port follows.
func SplitServer(text string, defaultPort uint16) (host string, port uint16, err error) {
	host, portText, err := net.SplitHostPort(text)
	if err != nil {
		host, portText = strings.TrimSuffix(strings.TrimPrefix(text, "["), "]"), strconv.Itoa(int(defaultPort))
	}
	n, err := strconv.ParseUint(portText, 10, 16)
	if err != nil || n == 0 {
		return "", 0, fmt.Errorf("the port of %q is not a number from 1 to 65535", text)
	}
	if ip, err := netip.ParseAddr(host); (err != nil || ip.Zone() != "") && !validName(host) {
		return "", 0, fmt.Errorf("%q is not HOST or HOST:PORT", text)
	}
	return host, uint16(n), nil
}

func validName(host string) bool {
	const maxName = 253
	return host != "" && len(host) <= maxName && !strings.ContainsFunc(host, func(r rune) bool {
		return r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune(".-_", r)
	})
}
