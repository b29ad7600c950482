package main

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/backtrack-game/backtrack/p2p"
	"github.com/backtrack-game/backtrack/p2p/netsim"
	"github.com/backtrack-game/backtrack/p2p/p2ptest"
	"github.com/backtrack-game/backtrack/p2p/rollback"
)

// Some bugs leave a match correct and only make it feel worse, which a storm
// would hide. So a drilled match opens on a network with no jitter or loss, where
// the right figures are known, before the storm begins.
const (
	// drillTicks is added to such a match, and covers the whole drill.
	drillTicks = 45 * rollback.TickRate
	// drillSpan is long enough for the clocks to settle, and for dozens of changes of input.
	drillSpan = 6 * time.Second
	// detourPatience covers a scout and a race, twice.
	detourPatience = 20 * time.Second
	// slowness is what a slow direct path adds to the round trip through the relay.
	slowness = 100 * time.Millisecond
)

// drillProfile takes a whole number of ticks and a half one way, so that no input arrives just as a tick is due.
func (r *run[S, I]) drillProfile() netsim.Profile {
	return netsim.Profile{Name: "drill", RTT: pick[time.Duration](r, 1, 3, 5) * rollback.TickPeriod}
}

// directPath is the way between the two homes, if it is slow.
func (r *run[S, I]) directPath() *netsim.Profile {
	slow := r.base
	slow.RTT = 2*slow.RTT + slowness
	return &slow
}

func (r *run[S, I]) drill() error {
	if err := errors.Join(r.checkJoin(), r.checkDetour()); err != nil {
		return err
	}
	r.Net.Run(drillSpan)
	if err := r.checkNews(); err != nil {
		return err
	}
	if err := r.checkRepeats(); err != nil {
		return err
	}
	if err := r.checkLevelling(); err != nil {
		return err
	}
	return r.checkExtraDelay()
}

// checkJoin requires that the two started together, and that a guest on the host's LAN took under four round trips and two ticks.
func (r *run[S, I]) checkJoin() error {
	if r.stays {
		return nil // earlier guests have played
	}
	first := func(player rollback.Player, is func(p2p.Event) bool) time.Time {
		log := r.Players[player].Log
		return log[slices.IndexFunc(log, func(l p2ptest.Logged) bool { return is(l.Event) })].At
	}
	started := func(e p2p.Event) bool { _, ok := e.(p2p.Started); return ok }
	host, guest := first(rollback.Host, started), first(rollback.Guest, started)
	// Through a relay, the two ways may differ as the direct path is found.
	if gap := host.Sub(guest).Abs(); !r.separate && gap > rollback.TickPeriod {
		return fmt.Errorf("the first ticks were %v apart", gap)
	}
	if took := guest.Sub(r.began); !r.separate && !r.byCode && took > 4*r.base.RTT+2*rollback.TickPeriod {
		return fmt.Errorf("the join took %v, at a round trip of %v", took, r.base.RTT)
	}
	return nil
}

// checkRepeats requires that inputs come again in time, though all their first payloads are lost.
func (r *run[S, I]) checkRepeats() error {
	host := r.Players[rollback.Host]
	before := host.Stats()
	r.cut(rollback.Guest, 4*rollback.TickPeriod)
	r.Net.Run(time.Second)
	if stalls := host.Stats().StalledTicks - before.StalledTicks; stalls > 0 {
		return fmt.Errorf("four payloads were lost, and %d ticks stalled", stalls)
	}
	return nil
}

// checkDetour requires that the players leave a slow direct path, if they have found it.
func (r *run[S, I]) checkDetour() error {
	if !r.slowDirect {
		return nil
	}
	r.Net.Run(detourPatience)
	for i, p := range r.Players {
		changes := p2ptest.Events[p2p.PathChanged](p)
		// They start on the relay, find the direct path, and go back.
		const mostChanges = 3
		if p.Stats().Path != p2p.Relayed || len(changes) > mostChanges {
			return fmt.Errorf("the direct path is slow, and player %d took the paths %v", i+1, changes)
		}
	}
	return nil
}

// checkNews requires that rare payloads make no change of input late: a rollback is as deep as the journey is long.
func (r *run[S, I]) checkNews() error {
	host := r.Players[rollback.Host]
	before := host.Stats()
	r.Net.Run(drillSpan)
	after := host.Stats()
	if after.Path != before.Path {
		return nil // port probing has just found a way
	}
	journey := float64(after.RTT/2) / float64(rollback.TickPeriod)
	depth := float64(after.Resimulated-before.Resimulated) / float64(max(after.Rollbacks-before.Rollbacks, 1))
	// An input waits up to a tick for the next one to come due.
	const allowance = 1.1
	if stalls := after.StalledTicks - before.StalledTicks; depth > journey+allowance || stalls > 0 {
		return fmt.Errorf("inputs take %.1f ticks to come, and yet rollbacks are %.1f deep and %d ticks stalled", journey, depth, stalls)
	}
	return nil
}

// checkLevelling requires that the clocks are level again soon after one player has gone unheard for a second.
func (r *run[S, I]) checkLevelling() error {
	const (
		levelWithin = 3 // ticks
		patience    = time.Second
	)
	r.freeze()
	r.Net.Run(patience)
	if gap := r.Players[0].Tick() - r.Players[1].Tick(); gap < -levelWithin || gap > levelWithin {
		return fmt.Errorf("%v after a freeze, the host is %d ticks ahead", patience, gap)
	}
	return nil
}

// checkExtraDelay requires that an automatic delay grows after two freezes in quick succession.
func (r *run[S, I]) checkExtraDelay() error {
	const (
		// changeTime is the longest that a change of delay may take.
		changeTime = 2 * time.Second
		// A side that can still hear freezes half a second after the cut, which must be within a second of the last freeze.
		respite = time.Second / 4
	)
	host := r.Players[rollback.Host]
	if err := host.SetDelay(rollback.Delay{}); err != nil {
		return err
	}
	r.Net.Run(changeTime)
	before := host.Stats()
	r.freeze()
	r.Net.Run(respite)
	r.freeze()
	r.Net.Run(changeTime)
	after := host.Stats()
	if after.Path == before.Path && after.InputDelay <= before.InputDelay {
		return fmt.Errorf("the link is unstable, and the delay went from %d to %d", before.InputDelay, after.InputDelay)
	}
	return nil
}

func (r *run[S, I]) freeze() { r.cut(pick(r, rollback.Host, rollback.Guest), time.Second) }

func (r *run[S, I]) cut(unheard rollback.Player, length time.Duration) {
	r.say("player %d goes unheard for %v", unheard+1, length)
	r.cuts = []*cut{{from: r.Players[unheard].Node}}
	r.Net.Run(length)
	r.cuts = nil
}
