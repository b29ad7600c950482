package invite

import (
	"errors"
	"fmt"
	"net/netip"
	"slices"

	"github.com/backtrack-game/backtrack/p2p/internal/wire"
)

// Reply is what a guest who cannot get in sends back to the host, so that the
// host can open its NAT toward the guest.
type Reply struct {
	Room  [16]byte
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

// ParseReply finds a reply to an invite for room in whatever a person pasted, as [Parse] does an invite.
func ParseReply(text string, room [16]byte) (Reply, error) {
	text, err := foldPasted(text)
	if err != nil {
		return Reply{}, err
	}
	all, rest := unpack[replyText](text, replyMark)
	if len(all) == 0 {
		return Reply{}, noReplyIn(rest)
	}
	ours := slices.DeleteFunc(all, func(r replyText) bool { return r.room != [3]byte(room[:]) })
	if len(ours) == 0 {
		return Reply{}, typo("this reply code answers another game; send your friend the current invite")
	}
	if slices.ContainsFunc(ours, func(r replyText) bool { return !slices.Equal(r.addrs, ours[0].addrs) }) {
		return Reply{}, errors.New("there are two different reply codes here; give only the newer")
	}
	return Reply{Room: room, Addrs: ours[0].addrs, Strict: ours[0].strict}, nil
}

func noReplyIn(text string) error {
	if opensPacked(text, inviteMark) && !opensPacked(text, replyMark) {
		return fmt.Errorf("this is an invite; your friend's reply code starts with %s", replyMark)
	}
	return typo("this is not a whole reply code, which starts with %s; if there is more of it, paste the rest", replyMark)
}
