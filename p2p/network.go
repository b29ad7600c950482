package p2p

import (
	"cmp"
	"io"
	"io/fs"
	"log/slog"
	"net/netip"

	"github.com/backtrack-game/backtrack/p2p/internal/transport/endpoint"
	"github.com/backtrack-game/backtrack/p2p/internal/traverse/services"
	"github.com/backtrack-game/backtrack/p2p/invite"
)

// Network is how to use the real network. The zero value plays on this machine and its LAN. In a
// browser, which cannot, it plays through the relay that has served the page, or else by an internet code.
type Network struct {
	// Bind is the address to listen on; the zero value means all. With a
	// loopback address nothing leaves the machine.
	Bind netip.Addr
	// Port is the port to listen on. Zero means invite.DefaultPort or the next
	// free one for a host with no relay, and any port otherwise.
	Port uint16

	// Relay is the HOST or HOST:PORT of the relay to host on. A guest or
	// spectator uses it for a bare code, and looks on the LAN too. With a relay
	// on another machine, a player also asks the router to forward their port.
	Relay string
	// RelayKey is the password of a relay that gates hosting.
	RelayKey string
	// RelayOnly keeps this player's addresses from the other. It needs a relay.
	RelayOnly bool

	// Pipe, if set, carries every datagram to the other player: one for each Write, one for each Read,
	// of up to 1,200 bytes. It may lose or reorder them. No socket is opened, and the invite is still the secret.
	//
	// One goroutine reads it and another writes it, so both may block. It is closed with the seat, which
	// must end any Read; if Open or Dial returns an error, there is no seat and it stays open.
	// A player who rejoins gives a new one, which leads to the one that the other still has.
	Pipe io.ReadWriteCloser `json:"-"`

	// Internet hosts beyond the LAN with no relay: it asks STUN servers and the
	// router for a public address, and makes an internet code.
	Internet bool
	// Services are where that code is published, and where a guest looks one up.
	Services Services
	// NoPortProbing gives up on a direct path between a symmetric NAT and a
	// port-restricted one. Probing sends up to 2,000 datagrams over 17 seconds.
	NoPortProbing bool
	// STUN lists up to four servers as HOST or HOST:PORT. A host defaults to
	// DefaultSTUN, and a guest to those that the host names.
	STUN []string

	// Page is the address of a static copy of the game's web page. With it, a host who
	// has a relay or an internet code also has a [Hosting] Link. In a browser it defaults to the page itself, less any query.
	Page string
	// PageFiles, if set, is that page, for a host to serve on its LAN, as a relay serves daemon.Program.Page.
	// It takes the TCP port that has the number of its UDP port.
	PageFiles fs.FS `json:"-"`

	// SeatDir is where seat keys are kept during a match, so that a player can
	// rejoin after a crash, with the same [Choices]. If it is empty they cannot.
	SeatDir string `json:"-"`
	// Resume is the code or invite of a game whose host's seat to retake, after a
	// crash. The wish that it was hosted with then replaces Config.Wish.
	Resume string `json:"-"`
	// ReplaceChoices has a player who comes back use this Network and Config just as
	// they are, so that a choice can be turned off. Start from [SavedChoices].
	ReplaceChoices bool `json:"-"`
	// ProgramChoices are the program's own, such as its flags. They are only saved with the rest.
	ProgramChoices map[string][]string

	// ClockRate runs this side's clock so many times as fast, from 0.25 to 4,
	// to try time sync. Zero means 1.
	ClockRate float64

	// Logger, if set, is told of phase changes, paths and repairs, on the seat's
	// goroutine, so it must not block. It gets no code, key, address or message text.
	Logger *slog.Logger `json:"-"`
}

// Services are the public services through which an internet code leads to its
// game. Both are tried at once, and either is enough. The zero value uses the usual ones.
type Services struct {
	// DHT lists up to eight bootstrap nodes as HOST or HOST:PORT, in place of those of BitTorrent's Mainline DHT.
	DHT []string
	// Mailbox is the URL of a magic-wormhole mailbox server, in place of DefaultMailbox.
	Mailbox string
	// MoreMailboxes are up to three further servers. All are used at once.
	MoreMailboxes []string
	// NoDHT and NoMailbox turn them off. With both, a host makes only a long invite.
	NoDHT, NoMailbox bool
	// CacheDir is where good DHT nodes are kept for the next time. If it is empty they are not.
	CacheDir string
}

func (s Services) off() bool { return s.NoDHT && s.NoMailbox }

// DefaultMailbox is magic-wormhole's public server.
const DefaultMailbox = services.DefaultMailbox

// DefaultSTUN returns the public servers that Network.Internet asks when it is given none.
func DefaultSTUN() []string { return endpoint.DefaultSTUN() }

const (
	// Time sync can make up 12% between two clocks. The rest of this range is
	// for seeing what happens beyond that.
	minClockRate, maxClockRate = 0.25, 4
)

func (n Network) validate() error {
	switch {
	case n.ClockRate != 0 && !(n.ClockRate >= minClockRate && n.ClockRate <= maxClockRate):
		return failf(BadConfig, "the clock rate is %v; it must be from %v to %v", n.ClockRate, minClockRate, maxClockRate)
	case n.Pipe != nil && (n.Relay != "" || n.RelayOnly || n.Internet):
		return failf(BadConfig, "a pipe leads only to the other player, so it cannot go with a relay or internet hosting")
	}
	err := cmp.Or(endpoint.CheckSTUN(n.STUN), services.Config(n.Services).Check())
	if err == nil && n.Page != "" {
		err = invite.CheckPage(n.Page)
	}
	if err != nil {
		return asFailure(err)
	}
	return nil
}

// following returns n with the services that a link names, since that is where its host is. Any that n turns off stay off.
func (n Network) following(link invite.Link) Network {
	if len(link.Mailboxes) > 0 {
		n.Services.Mailbox, n.Services.MoreMailboxes = link.Mailboxes[0], link.Mailboxes[1:]
	}
	if len(link.DHT) > 0 {
		n.Services.DHT = link.DHT
	}
	n.Services.NoDHT = n.Services.NoDHT || link.NoDHT
	if len(n.STUN) == 0 {
		n.STUN = link.STUN
	}
	return n
}
