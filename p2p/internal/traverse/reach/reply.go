package reach

import (
	"cmp"
	"fmt"
	"net/netip"
	"time"

	"github.com/backtrack-game/backtrack/p2p/datagram"
	"github.com/backtrack-game/backtrack/p2p/internal/diagnosis"
	"github.com/backtrack-game/backtrack/p2p/internal/pace"
	"github.com/backtrack-game/backtrack/p2p/internal/protocol"
	"github.com/backtrack-game/backtrack/p2p/internal/wire"
	"github.com/backtrack-game/backtrack/p2p/invite"
)

const (
	// replyAfter is how long a long invite is tried before a person is asked to help.
	replyAfter = 3 * time.Second
	// ReplyPatience is how long both sides go on trying: time for two people
	// to pass a reply code through a chat.
	ReplyPatience = 3 * time.Minute
	// openerEvery paces what a host sends toward its guest.
	openerEvery = 250 * time.Millisecond
	// openerPatience is how long after a reply code the host says that it did not work.
	openerPatience = 10 * time.Second
)

// opening is a host's attempt to open its NAT toward the guest, whose knocks can then come in.
type opening struct {
	toward   []netip.AddrPort
	began    time.Time
	pace     pace.Every
	patience time.Duration
	// replied is the guest's reply code, until the host has been told that it does not work.
	replied *invite.Reply
}

// reply gives a guest who has not got in one reply code.
func (r *Reach) reply(turn *pace.Turn) {
	if r.replied || !turn.Waited(r.opened, replyAfter) {
		return
	}
	r.replied = true
	evidence := r.Invited()
	if evidence.BothStrict() || evidence.Mine.NoUDP {
		r.ready.Failure = diagnosis.Of(evidence)
		return
	}
	// A host that needs a reply is beyond this router, where a private address is of no use.
	addrs := r.found.list
	if r.found.public {
		addrs = publicAmong(addrs)
	}
	r.ready.Reply = invite.Reply{Room: r.cfg.Keys.Room, Addrs: addrs, Strict: r.found.strict}.String()
	if r.found.strict || r.cfg.HostStrict {
		r.warn(diagnosis.Of(evidence))
	}
}

// AcceptReply gives a host the text of its guest's reply code.
func (r *Reach) AcceptReply(text string) error {
	reply, err := invite.ParseReply(text, r.cfg.Keys.Room)
	if err != nil {
		return fmt.Errorf("reading the reply code: %w", err)
	}
	r.opening = opening{toward: reply.Addrs, patience: ReplyPatience, replied: &reply}
	return nil
}

func (r *Reach) sendOpeners(turn *pace.Turn) {
	o := &r.opening
	if len(o.toward) == 0 || !turn.Every(&o.pace, openerEvery) {
		return
	}
	o.began = cmp.Or(o.began, turn.Now)
	for _, addr := range o.toward {
		r.out.Add(datagram.Datagram{Remote: addr, Data: wire.Marshal(nil, &protocol.Opener{Room: r.cfg.Keys.Room})})
	}
	switch {
	case turn.Waited(o.began, o.patience):
		*o = opening{}
	case o.replied != nil && turn.Waited(o.began, openerPatience):
		r.warn(diagnosis.Of(r.evidence(diagnosis.Invited, sideAt(o.replied.Addrs, o.replied.Strict))))
		o.replied = nil
	}
}
