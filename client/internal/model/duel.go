package model

import (
	"math"
	"math/bits"

	"github.com/backtrack-game/backtrack/sim"
	"github.com/backtrack-game/backtrack/sim/duel"
	"github.com/backtrack-game/backtrack/sim/fixed"
	"github.com/backtrack-game/backtrack/sim/maze"
)

const (
	duelShots = len(duel.State{}.Bullets)
	// flashTicks is how long a body is white after a hit.
	flashTicks = 8
)

var duelPowers = [...]Power{duel.Shield: Shield, duel.Triple: Triple, duel.Breaker: Breaker}

func (w *World) showDuel(s *duel.State) {
	rules := &s.Rules
	w.Tick, w.Round, w.Seed, w.Phase, w.Timer = s.Tick, s.Round, s.Seed, s.Phase, s.Timer
	w.Score, w.RoundWinner, w.Winner = s.Score, s.RoundWinner, s.Winner()
	w.Rules = Rules{
		Mode: "duel", Variant: duel.VariantOf(rules), Moves: true, Sudden: true,
		HP: [2]int{int(rules.FullHP(0)), int(rules.FullHP(1))}, Damage: 1,
		HalfWidth: rules.HalfWidth, ShotRadius: rules.BulletRadius, Speed: rules.Speed,
		RoundTicks: int32(rules.RoundTicks), PauseTicks: int32(rules.PauseTicks), CloseTicks: int32(rules.CloseTicks),
		TickLimit: rules.TickLimit, RoundsToWin: roundsToWin(rules.RoundsToWin, rules.Endless, rules.TickLimit),
	}
	w.Dealt, w.Maze, w.Rings = dealtLayout(s).Grid, s.Maze, duelRings(s)
	for seat := range s.Players {
		w.Spawns[seat], w.Bodies[seat] = s.Centre(s.Maze.Spawns[seat]), duelBody(s, seat)
	}
	for slot := range s.Bullets {
		w.Shots[slot] = duelShot(&s.Bullets[slot])
	}
	w.Pickup = Pickup{Power: duelPowers[s.Pickup.Power], Pos: s.Pickup.Pos, Ready: s.Pickup.Ready, Wait: share(s.Pickup.Timer, rules.AnnounceTicks)}
}

func dealtLayout(s *duel.State) maze.Layout { return s.Mazes[(s.Round-1)%uint32(len(s.Mazes))] }

func duelRings(s *duel.State) (rings Rings) {
	for ring := 1; 2*ring < int(min(s.Maze.Width, s.Maze.Height)); ring++ {
		safeFor := s.TicksToDeadly(maze.Cell{X: int8(ring), Y: int8(ring)})
		if safeFor <= int32(s.Rules.WarnTicks) {
			rings.Warned = ring
		}
		if safeFor <= 0 {
			rings.Deadly = ring
		}
	}
	return rings
}

func duelBody(s *duel.State, seat int) Body {
	p, rules := &s.Players[seat], &s.Rules
	body := Body{
		Pos: p.Pos, Vel: p.Vel, Aim: radians(p.Aim), HP: int(p.HP), Drawing: p.Windup > 0,
		Action: p.Action.String(), Timer: int(p.Timer), Cooldown: int(p.Cooldown), Immunity: int(p.Immunity),
		Ammo: int(p.Ammo), Regain: share(p.Regain, rules.RegainTicks),
		Shield: p.Shield, Weapon: duelPowers[p.Weapon], Charges: int(p.Charges),
		Catching: s.Catching(seat), Ghost: s.Ghost(seat),
		CanUndo: p.CanBacktrack && s.CanUndo(seat, int32(rules.BacktrackWindupTicks)+1),
	}
	shieldBurned := p.Last.Block == s.Tick && s.TicksToDeadly(s.CellAt(p.Pos)) <= 0
	body.burned = p.Last.Burn == s.Tick || shieldBurned
	if s.Exposed(p) {
		body.Exposed = 1 - share(s.Tick-p.Last.Backtrack, duel.ExposedTicks)
	}
	if p.Last.Shot > 0 {
		body.Recoil = 1 - share(s.Tick-p.Last.Shot, recoilTicks)
	}
	if hurt := max(p.Last.Hit, p.Last.Burn); hurt > 0 && s.Tick-hurt < flashTicks {
		body.Flash = flash(1 - share(s.Tick-hurt, flashTicks))
	}
	if p.DashCooldown == 0 {
		body.Dash = Ready
	}
	if p.CanBacktrack {
		body.Backtrack = Ready
	}
	switch p.Action {
	case duel.DashWindup:
		body.Dash = WindingUp
	case duel.Dashing:
		body.Dash = UnderWay
	case duel.BacktrackWindup:
		body.Backtrack = WindingUp
	}
	return body
}

func duelShot(b *duel.Bullet) Shot {
	shot := Shot{Status: Flying, Pos: b.Pos, Vel: b.Vel, Born: b.Born, Owner: int(b.Owner), Power: duelPowers[b.Power]}
	switch b.Status {
	case duel.Unused:
		return Shot{}
	case duel.Bounced:
		shot.Bounces = 1 + int(b.Since-b.Born)
	case duel.Dropped:
		shot.Status = Dropped
	}
	return shot
}

func radians(aim duel.Aim) float64 { return float64(aim) * 2 * math.Pi / duel.Directions }

func appendDuelEvents(events []Event, from, to *World) []Event {
	for seat := range to.Bodies {
		events = appendMoments(events, &to.source.Duel, seat)
	}
	return appendFallenWalls(appendArenaEvents(events, from, to), from, to)
}

// appendMoments appends what the state says has just happened to a player.
func appendMoments(events []Event, s *duel.State, seat int) []Event {
	p := &s.Players[seat]
	note := func(tick int32, kind EventKind, at fixed.Vec, aim duel.Aim) {
		if tick == s.Tick {
			events = append(events, Event{Kind: kind, Seat: seat, Tick: tick, At: at, Angle: radians(aim), Final: kind == KnockedOut})
		}
	}
	backward := p.Heading.Turned(duel.Directions / 2)
	note(p.Last.Shot, Fired, p.Pos, p.Aim)
	note(p.Last.DryFire, DryFired, p.Pos, p.Aim)
	note(p.Last.Dash, Dashed, p.Pos, backward)
	note(p.Last.Catch, Caught, p.Pos, p.Heading)
	note(p.Last.Backtrack, Vanished, p.Left, 0)
	note(p.Last.Backtrack, Returned, p.Pos, 0)
	note(p.Last.Undo, Healed, p.Pos, duel.Directions/4)
	note(p.Last.Hit, Hit, p.Pos, p.Blow)
	note(p.Last.Burn, Burned, p.Pos, duel.Directions/4)
	note(p.Last.Block, Blocked, p.Pos, p.Blow)
	note(max(p.Last.Collect, p.Last.Regain), Reloaded, p.Pos, 0)
	note(p.Last.Power, Empowered, p.Pos, 0)
	if p.HP == 0 {
		note(max(p.Last.Hit, p.Last.Burn), KnockedOut, p.Pos, p.Blow)
	}
	return events
}

func appendArenaEvents(events []Event, from, to *World) []Event {
	note := func(happened bool, kind EventKind, at fixed.Vec) {
		if happened {
			events = append(events, Event{Kind: kind, Tick: to.Tick, At: at})
		}
	}
	note(from.Pickup.Power == NoPower && to.Pickup.Power != NoPower, Announced, to.Pickup.Pos)
	note(!from.Pickup.Ready && to.Pickup.Ready, Appeared, to.Pickup.Pos)
	note(to.Rings.Warned > from.Rings.Warned, Warned, fixed.Vec{})
	note(to.Rings.Deadly > from.Rings.Deadly, Closed, fixed.Vec{})
	return events
}

func appendFallenWalls(events []Event, from, to *World) []Event {
	s, first := &to.source.Duel, len(events)
	for y, stood := range from.Maze.Rows {
		for fallen := stood &^ to.Maze.Rows[y]; fallen != 0; fallen &= fallen - 1 {
			at := s.Centre(maze.Cell{X: int8(bits.TrailingZeros32(fallen)), Y: int8(y)})
			events = append(events, Event{Kind: Fell, Tick: to.Tick, At: at, Final: true})
		}
	}
	if byShots := s.Crumbled != s.Tick; byShots && len(events) > first {
		events = append(events, Event{Kind: Smashed, Tick: to.Tick, At: events[first].At})
	}
	return events
}

// duelInput returns the intent as the duel takes it from a seat.
func (i Intent) duelInput(s *duel.State, seat int) duel.Input {
	held := i.Buttons
	input := duel.Walk(held.walk().Move())
	input |= pressed(held, Fire, duel.Fire) | pressed(held, Dash, duel.Dash) | pressed(held, Backtrack, duel.Backtrack)
	way := i.Target
	if i.Aiming == AtPlace {
		way = way.Sub(s.Players[seat].Pos)
	}
	switch {
	case i.Aiming != ByMoving && way != fixed.Vec{}:
		return input.Aiming(duel.Toward(way))
	case i.Aiming != ByMoving, held&Lock != 0:
		return input.Locked()
	}
	return input
}

// Aim returns the angle to which an intent will turn a seat's player, if it aims
// freely and the player can be turned.
func (i Intent) Aim(w *World, seat int) (angle float64, ok bool) {
	inPlay := w.Phase == sim.Countdown || w.Phase == sim.Fight
	if !w.source.IsDuel || !inPlay || w.Bodies[seat].HP <= 0 {
		return 0, false
	}
	aim, ok := i.duelInput(&w.source.Duel, seat).Aim()
	return radians(aim), ok
}
