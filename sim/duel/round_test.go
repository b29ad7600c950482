package duel_test

import (
	"testing"

	"github.com/backtrack-game/backtrack/sim"
	"github.com/backtrack-game/backtrack/sim/duel"
	"github.com/backtrack-game/backtrack/sim/fixed"
	"github.com/backtrack-game/backtrack/sim/maze"
)

func TestARingWarnsAndCrumblesBeforeItBurns(t *testing.T) {
	m := fight(t)
	corner := maze.Cell{X: 1, Y: 1}
	m.me.Pos = m.Centre(corner)
	m.until("the warning", func() bool { return m.Crumbled > 0 })
	want(t, "ticks left", m.TicksToDeadly(corner), int32(m.Rules.WarnTicks))
	want(t, "the next ring's wall stands", m.Maze.Wall(3, 2), false)
	m.until("the burn", func() bool { return m.me.Last.Burn > 0 })
	want(t, "the clock", m.Clock, 15*sim.TicksPerSecond)
	m.until("the end", func() bool { return m.Phase != sim.Fight })
	want(t, "the winner", m.RoundWinner, sim.Player2Won)
}

func TestNobodyWinsOnTheClock(t *testing.T) {
	m := fight(t)
	m.me.Pos, m.enemy.Pos = fixed.Vec{X: -fixed.One}, fixed.Vec{X: fixed.One}
	m.me.Shield, m.enemy.HP = true, 1
	m.until("the end", func() bool { return m.Phase != sim.Fight })
	want(t, "the clock", m.Clock, 35*sim.TicksPerSecond)
	want(t, "the winner", m.RoundWinner, sim.Draw)
}

func withPickups(r *duel.Rules) { r.PickupTicks = 30 }

func TestPickupsAreAnnouncedHalfwayAndComeInTurn(t *testing.T) {
	m := fight(t, withPickups)
	home := m.me.Pos
	for _, power := range []duel.Power{duel.Shield, duel.Triple, duel.Breaker} {
		m.until("the announcement", func() bool { return m.Pickup.Power != duel.NoPower })
		want(t, "the power", m.Pickup.Power, power)
		want(t, "its place", m.Pickup.Pos, fixed.Vec{})
		m.me.Pos = m.Pickup.Pos
		ticks := m.until("it to be taken", func() bool { return m.me.Last.Power == m.Tick })
		want(t, "ticks until then", ticks, int(m.Rules.AnnounceTicks)+1)
		want(t, "it is held", m.me.Weapon == power || power == duel.Shield, true)
		m.me.Pos = home
	}
	want(t, "the shield", m.me.Shield, true)
}

func TestNobodyTakesAPickupInADeadHeat(t *testing.T) {
	m := fight(t, withPickups)
	m.until("the pick-up", func() bool { return m.Pickup.Ready })
	m.me.Pos, m.enemy.Pos = fixed.Vec{X: -fixed.One / 2}, fixed.Vec{X: fixed.One / 2}
	m.wait(5)
	want(t, "it is still there", m.Pickup.Ready, true)
}

func TestAShieldTakesOneHit(t *testing.T) {
	m := fight(t)
	m.enemy.Shield = true
	for _, hp := range []uint8{3, 2} {
		m.approach(3)
		m.land(m.shoot(east))
		want(t, "hp", m.enemy.HP, hp)
	}
}

func TestFirstToFiveOnANewMazeEachRound(t *testing.T) {
	s, err := duel.Game{}.Open(duel.Wish{Rules: duel.DefaultRules()}, 1)
	must(t, err)
	mazes := map[maze.Layout]bool{}
	for s.Phase != sim.Over {
		if s.Phase == sim.Fight {
			mazes[s.Maze] = true
			loser := &s.Players[s.Round%2]
			loser.HP, loser.Action = 0, duel.KnockedOut
		}
		duel.Step(&s, [2]duel.Input{})
	}
	want(t, "the score", s.Score, [2]uint32{5, 4})
	want(t, "mazes", len(mazes), 9)
	want(t, "the winner", s.Winner(), sim.Player1Won)
}

func TestAMatchOfDrawsOrWithATickLimitEnds(t *testing.T) {
	m := fight(t, func(r *duel.Rules) { r.WarnTicks, r.CloseTicks, r.RoundTicks = 0, 1, 1 })
	m.until("the end", func() bool { return m.Phase == sim.Over })
	want(t, "rounds", m.Round, uint32(m.Rules.MaxRounds))
	want(t, "the winner", m.Winner(), sim.Draw)

	m = fight(t, func(r *duel.Rules) { r.TickLimit = 500 })
	m.wait(1000)
	want(t, "the last tick", m.Tick, 500)
}
