package invite

import (
	"net/netip"

	"github.com/backtrack-game/backtrack/p2p/internal/wire"
)

// Reply is what a guest who cannot get in sends back to the host, so that the
// host can open its NAT toward the guest.
type Reply struct {
	Room  RoomID
	Addrs []netip.AddrPort
	// Strict says that the guest's NAT picks a new port for each destination.
	Strict bool
}

// replyText is a reply as written: of the room it has only enough to tell a
// reply that was meant for another game.
type replyText struct {
	room   [3]byte
	strict bool
	addrs  []netip.AddrPort
}

func (r *replyText) Fields(c *wire.Codec) {
	c.Array(r.room[:])
	c.Bool(&r.strict)
	c.Addrs(&r.addrs, MaxAddrs)
}

// String returns the text that ParseReply reads.
func (r Reply) String() string {
	return pack(replyMark, &replyText{room: [3]byte(r.Room[:]), strict: r.Strict, addrs: r.Addrs[:min(len(r.Addrs), MaxAddrs)]})
}

// ParseReply reads a reply to an invite for room. It may have other text around it.
func ParseReply(text string, room RoomID) (Reply, error) {
	var r replyText
	if len(text) > maxText || !unpack(text, replyMark, &r) {
		return Reply{}, typo("this is not a whole reply code, which starts with %s", replyMark)
	}
	if r.room != [3]byte(room[:]) {
		return Reply{}, typo("this reply code answers another game; send your friend the current invite")
	}
	return Reply{Room: room, Addrs: r.addrs, Strict: r.strict}, nil
}
