package model

import (
	"math"

	"github.com/backtrack-game/backtrack/sim/classic"
)

const (
	classicShots = len(classic.State{}.Bullets)
	// recoilTicks is how long a gun takes to slide forward again.
	recoilTicks = 7
)

func (w *World) showClassic(s *classic.State) {
	rules := &s.Rules
	w.Tick, w.Round, w.Seed, w.Phase, w.Timer = s.Tick, s.Round, s.Seed, s.Phase, s.Timer
	w.Score, w.RoundWinner, w.Winner = s.Score, s.RoundWinner, s.Winner()
	w.Rules = Rules{
		Mode: rules.Mode.String(), HP: [2]int{int(rules.HP), int(rules.HP)}, Damage: int(rules.Damage),
		HalfWidth: rules.HalfWidth, ShotRadius: rules.BulletRadius, Speed: rules.Speed,
		RoundTicks: int32(rules.RoundTicks), PauseTicks: int32(rules.PauseTicks),
		TickLimit: rules.TickLimit, RoundsToWin: roundsToWin(rules.RoundsToWin, rules.Endless, rules.TickLimit),
	}
	w.Dealt, w.Maze.Grid = s.Grid, s.Grid
	for seat := range s.Players {
		w.Spawns[seat], w.Bodies[seat] = s.Centre(s.Grid.Spawns[seat]), classicBody(&s.Players[seat], rules)
	}
	for slot, b := range s.Bullets {
		if b.Live() {
			w.Shots[slot] = Shot{Status: Flying, Pos: b.Pos, Vel: b.Vel, Born: b.Born, Owner: int(b.Owner), Bounces: int(b.Bounces)}
		}
	}
}

func classicBody(p *classic.Player, rules *classic.Rules) Body {
	body := Body{
		Pos: p.Pos, Vel: p.Vel, Aim: math.Atan2(float64(p.Aim.Y), float64(p.Aim.X)), HP: int(p.HP),
		Action: p.Action.String(), Timer: int(p.Timer), Cooldown: int(p.Cooldown), Immunity: int(p.Immunity),
	}
	if p.Cooldown > 0 {
		body.Recoil = 1 - share(int32(rules.CooldownTicks)-int32(p.Cooldown), recoilTicks)
	}
	if p.Timer > 0 {
		body.Flash = flash(share(p.Timer, rules.HitstunTicks))
	}
	return body
}

// flash returns how white a body is, given the share of a hit's flash that is left.
func flash(left float64) float64 { return 0.25 + 0.55*left }

// appendClassicEvents compares two ticks, since rules 1 note no events.
func appendClassicEvents(events []Event, from, to *World) []Event {
	for seat := range to.Bodies {
		before, now := &from.Bodies[seat], &to.Bodies[seat]
		// The cooldown shows a shot even if its bullet ended within the tick.
		if now.Cooldown > before.Cooldown {
			events = append(events, Event{Kind: Fired, Seat: seat, Tick: to.Tick, At: now.Pos, Angle: now.Aim})
		}
		if now.HP < before.HP {
			kind := Hit
			if now.HP <= 0 {
				kind = KnockedOut
			}
			events = append(events, Event{Kind: kind, Seat: seat, Tick: to.Tick, At: now.Pos, Angle: angleOf(now.Vel)})
		}
	}
	return events
}

// classicInput returns the intent as rules 1 take it.
func (i Intent) classicInput() classic.Input {
	held := i.Buttons
	// The duel waits for a diagonal's second key by itself. These rules must be told to.
	if i.Unsettled {
		held |= Lock
	}
	return held.walk() | pressed(held, Fire, classic.Fire) | pressed(held, Lock, classic.Lock)
}
