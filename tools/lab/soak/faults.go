package main

import (
	"errors"
	"fmt"
	"net/netip"
	"slices"
	"time"

	"github.com/backtrack-game/backtrack/p2p"
	"github.com/backtrack-game/backtrack/p2p/datagram"
	"github.com/backtrack-game/backtrack/p2p/netsim"
	"github.com/backtrack-game/backtrack/p2p/p2ptest"
	"github.com/backtrack-game/backtrack/p2p/rollback"
)

// faultState is what is wrong at the moment.
type faultState struct {
	active []activeFault
	cuts   []*cut
	// dead is set from a player's crash until they are back in the match.
	dead [2]bool
	// crashed is set from their first crash on.
	crashed [2]bool
	// corruptAt lists the ticks at which each player's state is corrupted. From
	// rotFrom on, if that is not zero, the guest's is on every tick.
	corruptAt [2][]rollback.Tick
	rotFrom   rollback.Tick
	// crashedAt keeps a corruption that died with its process from happening again in the next.
	crashedAt [2]rollback.Tick
	// saved is what each player had on disk at their last crash.
	saved [2]savedMatch
	// parting is nil unless one is yet to come.
	parting *parting
	// fatal is the ending that a fault has made certain, unless the match finishes first.
	fatal ending
	// stormyAt is when a fault that can stop play was last active, and calmAt
	// when none had last been for recoveryTime.
	stormyAt, calmAt time.Time
	longestStorm     time.Duration
}

type savedMatch struct {
	id        uint64
	confirmed rollback.Tick
}

type activeFault struct {
	name  string
	until time.Time
	undo  func() error
}

// cut drops what one node sends to one address. A zero field matches all.
type cut struct {
	from *netsim.Node
	to   netip.Addr
}

func (r *run[S, I]) filter(from *netsim.Node, d datagram.Datagram) bool {
	r.partIfDue()
	for _, c := range r.cuts {
		senderMatches := c.from == nil || c.from == from
		addressMatches := !c.to.IsValid() || c.to == d.Remote.Addr()
		if senderMatches && addressMatches {
			return false
		}
	}
	return true
}

func (r *run[S, I]) corrupts(player rollback.Player, tick rollback.Tick) bool {
	once := tick > r.crashedAt[player] && slices.Contains(r.corruptAt[player], tick)
	rotten := player == rollback.Guest && r.rotFrom != 0 && tick >= r.rotFrom
	return once || rotten
}

// tamper corrupts the two players differently, so that they never agree on a wrong state.
func (r *run[S, I]) tamper(player rollback.Player, tick rollback.Tick, seed *uint64) {
	if r.corrupts(player, tick) {
		*seed += 1 + uint64(player)<<32
	}
}

// storm starts a fault every few seconds, for a while.
func (r *run[S, I]) storm() error {
	r.calmAt = r.Net.Now()
	for end := r.Net.Now().Add(r.between(10*time.Second, 2*time.Minute)); r.Net.Now().Before(end) && !r.settled(); {
		if r.fatal == "" && r.chance(step.Seconds()/5) {
			if err := r.startFault(); err != nil {
				return err
			}
		}
		if err := r.weather(); err != nil {
			return err
		}
	}
	return nil
}

// weather ends the faults that are due, revives the dead, and lets a step pass.
func (r *run[S, I]) weather() error {
	err := r.endFaults()
	for who := range r.Players {
		err = errors.Join(err, r.revive(rollback.Player(who)))
	}
	now := r.Net.Now()
	if now.Sub(r.stormyAt) >= recoveryTime {
		r.calmAt = now
	}
	r.longestStorm = max(r.longestStorm, now.Sub(r.calmAt))
	return errors.Join(err, r.advance())
}

// endFaults undoes those that are due.
func (r *run[S, I]) endFaults() (err error) {
	now := r.Net.Now()
	r.active = slices.DeleteFunc(r.active, func(f activeFault) bool {
		if now.Before(f.until) {
			return false
		}
		r.say("ends: %s", f.name)
		r.stormyAt = now
		err = errors.Join(err, f.undo())
		return true
	})
	if len(r.active) > 0 {
		r.stormyAt = now
	}
	return err
}

// revive notes that a crashed player is back in the match, or has them try again.
func (r *run[S, I]) revive(who rollback.Player) error {
	p := r.Players[who]
	if restarted := r.dead[who] && !r.suffers(crashName(who)); !restarted {
		return nil
	}
	if p.State() != nil {
		r.dead[who] = false
		return nil
	}
	if p.Done() && r.failure(int(who.Other())) == nil {
		r.say("player %d tries again", who+1)
		return r.Start(who)
	}
	return nil
}

func (r *run[S, I]) say(format string, args ...any) {
	r.tell(fmt.Sprintf("%8.3f  ", r.Net.Now().Sub(r.began).Seconds()) + fmt.Sprintf(format, args...))
}

func (r *run[S, I]) suffers(name string) bool {
	return slices.ContainsFunc(r.active, func(f activeFault) bool { return f.name == name })
}

// lasting starts a fault of a random length, unless one of its name is active.
func (r *run[S, I]) lasting(name string, longest time.Duration, do func() (undo func() error)) {
	if !r.suffers(name) {
		length := r.between(0, pick(r, longest/10, longest/3, longest))
		r.say("for %v: %s", length.Round(time.Millisecond), name)
		r.active = append(r.active, activeFault{name: name, until: r.Net.Now().Add(length), undo: do()})
	}
}

func (r *run[S, I]) cutting(name string, longest time.Duration, c *cut) {
	r.lasting(name, longest, func() func() error {
		r.cuts = append(r.cuts, c)
		return func() error {
			r.cuts = slices.DeleteFunc(r.cuts, func(other *cut) bool { return other == c })
			return nil
		}
	})
}

func crashName(who rollback.Player) string { return fmt.Sprintf("player %d has crashed", who+1) }

func suspensionName(who rollback.Player) string { return fmt.Sprintf("player %d is suspended", who+1) }

func (r *run[S, I]) startFault() error {
	r.faults++
	who := pick(r, rollback.Host, rollback.Guest)
	switch roll := r.random.IntN(100); {
	case roll < 45:
		r.startNetworkFault(who)
	case roll < 98:
		return r.startMachineFault(who)
	case !r.dead[0] && !r.dead[1]:
		r.startFatalFault(who)
	}
	return nil
}

func (r *run[S, I]) startNetworkFault(who rollback.Player) {
	p, other := r.Players[who], r.Players[who.Other()]
	switch r.random.IntN(9) {
	case 8:
		r.blockUDP(who)
	case 0, 1:
		r.lasting("bad weather", 20*time.Second, func() func() error {
			r.Net.Profile = netsim.Profile{
				RTT: r.between(0, 600*time.Millisecond), Jitter: r.between(0, 150*time.Millisecond),
				Loss: pick(r, 0, 0.1, 0.4, 0.9), Duplicate: pick(r, 0, 0.5), Corrupt: pick(r, 0, 0.2),
			}
			return func() error { r.Net.Profile = r.base; return nil }
		})
	case 2:
		r.cutting("blackout", 30*time.Second, &cut{})
	case 3:
		r.cutting(fmt.Sprintf("player %d cannot send", who+1), 10*time.Second, &cut{from: p.Node})
	case 4:
		// A table's routers are at 203.0.113.1 and .2, as are players who have none.
		to := netip.AddrFrom4([4]byte{203, 0, 113, byte(1 + who.Other())})
		if p.Router == other.Router {
			to = other.Node.Addr().Addr()
		}
		r.cutting(fmt.Sprintf("player %d cannot send directly", who+1), 20*time.Second, &cut{from: p.Node, to: to})
	case 5:
		if r.separate {
			r.cutting(fmt.Sprintf("player %d cannot send to the relay", who+1), 30*time.Second, &cut{from: p.Node, to: r.RelayNode.Addr().Addr()})
		} else if r.byCode {
			r.lasting("the services are down", 20*time.Second, func() func() error {
				r.SetServices(false, false)
				return func() error { r.SetServices(true, true); return nil }
			})
		}
	case 6:
		line := pick(r, netsim.Lines(r.random.Uint64())...)
		r.lasting(fmt.Sprintf("player %d has an uneven line", who+1), 20*time.Second, func() func() error {
			p.Node.SetLine(line)
			return func() error { p.Node.SetLine(netsim.Line{}); return nil }
		})
	default:
		r.lasting(fmt.Sprintf("player %d has a new address", who+1), time.Second, func() func() error {
			if addr := p.Node.Addr(); p.Router != nil {
				p.Router.Reboot()
			} else if r.separate || who == rollback.Guest {
				p.Node.Move(netip.AddrPortFrom(addr.Addr(), addr.Port()+1))
			}
			return func() error { return nil }
		})
	}
}

func (r *run[S, I]) blockUDP(who rollback.Player) {
	node := r.Players[who].Node
	r.lasting(fmt.Sprintf("player %d has no UDP", who+1), 30*time.Second, func() func() error {
		node.BlockUDP(true)
		return func() error { node.BlockUDP(r.noUDP[who]); return nil }
	})
}

func (r *run[S, I]) startMachineFault(who rollback.Player) error {
	p := r.Players[who]
	switch kind := r.random.IntN(7); {
	case kind < 3:
		// Beyond what any rollback, restore or rejoin has simulated yet, so the tick is wrong from the first time.
		r.corrupt(who, max(r.Players[0].Tick(), r.Players[1].Tick())+1+rollback.Tick(r.random.IntN(100)))
	case kind == 3 && r.separate:
		r.restartRelay()
	case r.dead[who] || r.failure(int(who)) != nil:
		return nil
	case kind == 4:
		r.lasting(suspensionName(who), 20*time.Second, func() func() error {
			p.Node.Suspend()
			return func() error { p.Node.Resume(); return nil }
		})
	case kind == 5 && !r.dead[who.Other()]:
		r.crash(who)
	default:
		delay := pick(r, rollback.Delay{}, rollback.FixedDelay(r.random.IntN(rollback.MaxDelay+1)))
		r.say("player %d sets delay %v", who+1, delay)
		return p.SetDelay(delay)
	}
	return nil
}

func (r *run[S, I]) corrupt(who rollback.Player, tick rollback.Tick) {
	r.say("player %d will be corrupted at tick %d", who+1, tick)
	r.corruptAt[who] = append(r.corruptAt[who], tick)
}

func (r *run[S, I]) restartRelay() {
	r.lasting("the relay is down", 20*time.Second, func() func() error {
		r.RelayNode.Replace(nil)
		return r.StartRelay
	})
}

// crash kills a player's program, unless it is suspended, and starts it again after a while.
func (r *run[S, I]) crash(who rollback.Player) {
	if r.suffers(suspensionName(who)) {
		return
	}
	r.lasting(crashName(who), 20*time.Second, func() func() error {
		r.dead[who], r.crashed[who], r.crashedAt[who] = true, true, r.Players[who].Tick()
		r.saved[who].id, r.saved[who].confirmed = r.Players[who].Saved(who)
		r.Kill(who)
		return func() error { return r.Start(who) }
	})
}

func (r *run[S, I]) startFatalFault(who rollback.Player) {
	switch r.fatal = pick(r, endQuit, endTimeout, endRot); r.fatal {
	case endQuit:
		r.Players[who].Leave()
	case endTimeout:
		r.cuts = append(r.cuts, &cut{})
	default:
		r.rotFrom = max(r.Players[0].Tick(), r.Players[1].Tick()) + 1
	}
	r.say("for good, player %d: %s", who+1, r.fatal)
}

// result returns how p's latest program finished the match, if it has.
func (r *run[S, I]) result(who int) (p2p.Finished, bool) {
	results := p2ptest.Events[p2p.Finished](r.Players[who])
	if len(results) == 0 || r.dead[who] || r.Players[who].Confirmed() != r.ticks && !r.leftAtTheEnd(who) {
		return p2p.Finished{}, false
	}
	return results[len(results)-1], true
}

// settled reports whether both players have a result or have given up.
func (r *run[S, I]) settled() bool {
	for i, p := range r.Players {
		_, finished := r.result(i)
		awaited := r.dead[i] && !r.Players[1-i].Done()
		playing := !r.dead[i] && !finished && !p.Done()
		if awaited || playing {
			return false
		}
	}
	return true
}
