package reach

import (
	"net/netip"
	"reflect"
	"time"

	"github.com/backtrack-game/backtrack/p2p/datagram"
	"github.com/backtrack-game/backtrack/p2p/internal/diagnosis"
	"github.com/backtrack-game/backtrack/p2p/internal/pace"
	"github.com/backtrack-game/backtrack/p2p/internal/roomkey"
	"github.com/backtrack-game/backtrack/p2p/internal/transport/secure"
	"github.com/backtrack-game/backtrack/p2p/internal/traverse/rendezvous"
	"github.com/backtrack-game/backtrack/p2p/invite"
	"github.com/backtrack-game/backtrack/p2p/rollback"
)

// With an internet code, the players call each other whenever they are out of touch:
//
//	host:  publishes a call
//	guest: reads it, primes its own NAT with knocks that go no further, and publishes an answer
//	host:  reads the answer, sends openers, and publishes that it has
//	guest: knocks in earnest, once an opener or that record has come
//
// The order is for routers with no firewall, on which a datagram that comes too early takes the port.

const (
	// recheckEvery is how often a seat asks STUN while it has lost touch with a player it has met.
	// Its own address may be the cause.
	recheckEvery = 2 * time.Second
	// primingPatience is how long a guest waits for the host's word before it knocks in earnest anyway.
	primingPatience = 6 * time.Second
)

// Stage is how far a call has got.
type Stage string

// The stages, which package p2p exports.
const (
	publishing Stage = "publishing"
	published  Stage = "ready"
	looking    Stage = "looking"
	punching   Stage = "punching"
)

// Hosts are where a guest should knock. The knocks at Primed must go no further than its own router.
type Hosts struct{ Open, Primed []netip.AddrPort }

// call is one spell of being out of touch.
type call struct {
	began   time.Time // zero between spells; it and the times below do not count a wait for the name server
	mine    rendezvous.Record
	stage   Stage
	recheck pace.Every
	// stored is when a service last had this side's record, and lapsed says that this was too long ago.
	stored time.Time
	lapsed bool

	// engaged is when the other player's present call was first acted on.
	engaged time.Time
	priming bool
	// heard says that the other player has answered in this engagement, if only a call from an earlier address.
	heard bool
	// warned says that this engagement's trouble has been told, or this spell's if there is none.
	warned bool
}

// SetKey opens the way to the services. A guest who came by a long invite is given the key by the host.
func (r *Reach) SetKey(key roomkey.Rendezvous) {
	if r.exchange == nil && len(r.cfg.Services) > 0 {
		r.exchange = rendezvous.NewExchange(rendezvous.NewKeys(key), r.cfg.Player, r.cfg.Services, r.cfg.Rand)
	}
}

func (r *Reach) advanceCall(turn *pace.Turn, at Situation) {
	c := &r.call
	if at.InTouch {
		r.hangUp()
		return
	}
	if c.began.IsZero() {
		c.began, c.stored = turn.Now, turn.Now
		r.exchange.Open()
	}
	if at.Met && turn.Every(&c.recheck, recheckEvery) {
		r.Refresh()
	}
	newer := r.exchange.Check(turn)
	r.hearServices(turn.Now)
	if newer {
		r.seekSTUN(turn, at)
	}
	r.engage(turn, newer)
	r.publish(turn.Now)
	r.watchStorage(turn)
	r.judgeCall(turn, at)
	if stage := r.stage(at); stage != c.stage && r.ready.Failure.Reason == "" {
		c.stage, r.ready.Stage = stage, stage
	}
}

// hearServices takes what the services have to say of the network.
func (r *Reach) hearServices(now time.Time) {
	c, status := &r.call, r.exchange.Status()
	if status.Resolving && !c.lapsed {
		c.began, c.stored = now, now
	}
	if status.Seen.IsValid() && status.Seen != r.seenByDHT {
		r.seenByDHT, r.stale = status.Seen, true
	}
	if status.Refusal != r.refusal {
		r.refusal = status.Refusal
		r.warn(diagnosis.Finding{Reason: diagnosis.ServiceRefused, Message: diagnosis.Refusal(r.refusal)})
	}
}

// watchStorage notes when the code has come to work, and when it has ceased to.
func (r *Reach) watchStorage(turn *pace.Turn) {
	c := &r.call
	if !r.exchange.Status().Stored {
		c.lapsed = turn.Waited(c.stored, servicePatience)
		return
	}
	c.stored, c.lapsed = turn.Now, false
	if !r.published {
		r.published, r.invited = true, false
	}
}

func (r *Reach) hangUp() {
	if !r.call.began.IsZero() {
		r.call, r.posted = call{}, rendezvous.Record{}
		r.exchange.Close()
	}
}

// answered reports whether the other player has acted on this side's present call.
func (r *Reach) answered() bool {
	return r.call.mine.Call != 0 && r.exchange.Theirs().Answers == r.call.mine.Call
}

// engage acts on the other player's record.
func (r *Reach) engage(turn *pace.Turn, newer bool) {
	c, theirs := &r.call, r.exchange.Theirs()
	if theirs.Call == 0 {
		return
	}
	if theirs.Call != c.mine.Answers {
		c.mine.Answers, c.engaged, c.heard, c.warned = theirs.Call, turn.Now, false, false
		newer = true
	}
	c.heard = c.heard || r.answered()
	if newer {
		r.cfg.WebRTC.Meet(theirs.ICE, theirs.Addrs)
	}
	if r.cfg.AwaitSTUN {
		c.engaged = turn.Now // this side has yet to answer
	}
	if r.hosts() {
		if newer {
			r.opening = opening{toward: theirs.Addrs, patience: punchPatience}
		}
		return
	}
	// A strict NAT's knocks come from a port that the host will never send to, so they can spoil nothing.
	priming := !r.answered() && !r.found.strict && !turn.Waited(c.engaged, primingPatience)
	if newer || priming != c.priming {
		c.priming, r.ready.Hosts = priming, knockAt(theirs, priming)
	}
}

func knockAt(host rendezvous.Record, priming bool) *Hosts {
	var hosts Hosts
	for i, addr := range host.Addrs {
		mapped := host.Mapped && i == 0
		behindNAT := addr.Addr().Is4() && datagram.IsPublic(addr.Addr()) && !mapped
		if priming && behindNAT {
			hosts.Primed = append(hosts.Primed, addr)
		} else {
			hosts.Open = append(hosts.Open, addr)
		}
	}
	return &hosts
}

// publish gives the services this side's record, whenever it has changed.
func (r *Reach) publish(now time.Time) {
	c, found := &r.call, r.found
	nothingToAnswer := r.cfg.Player == rollback.Guest && c.mine.Answers == 0
	if r.stale || nothingToAnswer {
		return
	}
	if c.mine.Call == 0 || c.mine.Public != found.seen {
		c.mine.Call = rendezvous.Call(secure.Uint64(r.cfg.Rand) | 1)
		if r.hosts() {
			c.mine.Answers, c.engaged = 0, time.Time{}
			c.stored, c.lapsed = now, false // on a new network, the services get their time again
		}
	}
	c.mine.Addrs, c.mine.STUN = first(found.list, invite.MaxAddrs), first(found.servers, invite.MaxSTUN)
	c.mine.Public, c.mine.Side, c.mine.ICE = found.seen, r.side(), found.description
	if !reflect.DeepEqual(&c.mine, &r.posted) {
		r.posted = c.mine
		r.exchange.Publish(c.mine)
	}
}

func first(addrs []netip.AddrPort, n int) []netip.AddrPort { return addrs[:min(len(addrs), n)] }

func (r *Reach) stage(at Situation) Stage {
	c := &r.call
	switch {
	case !c.engaged.IsZero() && !c.warned:
		return punching
	case !r.hosts() || at.Playing || at.Resuming:
		return looking
	case r.published && !c.lapsed && !c.mine.NoUDP:
		return published
	}
	return publishing
}
