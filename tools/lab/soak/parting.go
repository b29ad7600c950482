package main

import (
	"github.com/backtrack-game/backtrack/p2p/rollback"
)

// parting is a fault of a match's last moments, which a storm would hardly ever hit. One
// player's state goes wrong, and the other is lost just before their hash could show it.
// If their last inputs got through, the first has a wrong result that nobody will confirm.
type parting struct {
	lost rollback.Player
	tick rollback.Tick
}

// planParting sometimes lays that fault in the way of a match that has outlasted its storm.
func (r *run[S, I]) planParting() {
	const lastTicks = 4
	p := parting{lost: pick(r, rollback.Host, rollback.Guest), tick: r.ticks - rollback.Tick(r.random.IntN(lastTicks))}
	stillAhead := p.tick > max(r.Players[0].Tick(), r.Players[1].Tick())
	if stillAhead && r.fatal == "" && r.chance(0.5) {
		r.faults++
		r.corrupt(p.lost.Other(), p.tick)
		r.parting = &p
	}
}

// partIfDue loses the player for good, once they have confirmed the tick. Until then
// no timeout is excused. It is called for each datagram, as a step is too coarse.
func (r *run[S, I]) partIfDue() {
	p := r.parting
	if p == nil || r.dead[0] || r.dead[1] || r.Players[p.lost].Confirmed() < p.tick {
		return
	}
	r.say("for good, player %d cannot send", p.lost+1)
	r.cuts = append(r.cuts, &cut{from: r.Players[p.lost].Node})
	r.parting, r.fatal = nil, endTimeout
}
