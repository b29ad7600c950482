package duel_test

import (
	"testing"

	"github.com/backtrack-game/backtrack/sim/duel"
	"github.com/backtrack-game/backtrack/sim/fixed"
)

func TestADashWindsUpAndCoversTwoAndAHalfCellsInTenTicksEveryFifty(t *testing.T) {
	m := fight(t)
	from := m.me.Pos
	m.hold(int(m.Rules.DashWindupTicks), duel.Dash, 0)
	want(t, "during the wind-up", m.me.Pos, from)
	m.hold(10, duel.Dash, 0)
	want(t, "the dash", m.me.Pos.Sub(from), fixed.Vec{X: 5 * fixed.One / 2})
	first := m.me.Last.Dash
	m.hold(50, duel.Dash, 0)
	want(t, "ticks to the next", m.me.Last.Dash-first, 50)
}

func TestADashDelaysTheNextShot(t *testing.T) {
	m := fight(t)
	m.shoot(12)
	first := m.me.Last.Shot
	m.hold(55, duel.Dash|duel.Fire, 0)
	want(t, "ticks between shots", m.me.Last.Shot-first, int32(m.Rules.CooldownTicks+m.Rules.HolsterTicks))
}

func TestOnlyTheStartOfADashCatchesAndNeverABreaker(t *testing.T) {
	for name, c := range map[string]struct {
		gap    fixed.Num // between bullet and player, at the press
		power  duel.Power
		caught bool
	}{
		"too late":  {fixed.One * 3 / 4, duel.NoPower, false},
		"late":      {fixed.One * 3 / 2, duel.NoPower, true},
		"early":     {fixed.One * 7 / 2, duel.NoPower, true},
		"too early": {fixed.One * 9 / 2, duel.NoPower, false},
		"a breaker": {fixed.One * 5 / 2, duel.Breaker, false},
	} {
		m := fight(t)
		b := m.shoot(east)
		b.Power, b.Pos.X = c.power, m.enemy.Pos.X-c.gap
		m.hold(1, 0, duel.Left|duel.Dash)
		m.land(b)
		want(t, name, [2]bool{m.enemy.Last.Catch == m.Tick, m.enemy.HP == 3}, [2]bool{c.caught, c.caught})
		if c.caught {
			want(t, name+": ammo and cooldown", [2]uint8{m.enemy.Ammo, m.enemy.Cooldown}, [2]uint8{4, 0})
		}
	}
}

func TestABacktrackLandsOnTheGhostOfASecondAgoOnceARound(t *testing.T) {
	m := fight(t)
	past := map[int32]fixed.Vec{}
	var ghost fixed.Vec
	for m.me.Last.Backtrack == 0 {
		if past[m.Tick] = m.me.Pos; m.Clock == 81 { // as the key goes down
			ghost = m.Ghost(0)
		}
		if m.Clock > 81 {
			want(t, "the ghost, during the wind-up", m.Ghost(0), ghost)
		}
		in := duel.Right
		if m.Clock > 80 {
			in |= duel.Backtrack
		}
		m.hold(1, in, 0)
	}
	first := m.Tick
	want(t, "where it lands", [2]fixed.Vec{m.me.Pos, ghost}, [2]fixed.Vec{past[first-60], past[first-60]})
	want(t, "where it left", m.me.Left, past[first-1])
	m.hold(100, duel.Backtrack, 0)
	want(t, "the last backtrack", m.me.Last.Backtrack, first)
}

func TestABacktrackTakesBackAHitOfTheLastSecond(t *testing.T) {
	for ticks, hp := range map[int]uint8{0: 3, 59: 3, 60: 2} {
		m := fight(t)
		m.land(m.shoot(east))
		m.wait(ticks)
		m.hold(20, 0, duel.Backtrack)
		want(t, "hp", m.enemy.HP, hp)
		want(t, "it is shown", m.enemy.Last.Undo > 0, hp == 3)
	}
}

func TestAnAmbushOnTheGhostKnocksOut(t *testing.T) {
	for extras, hp := range map[duel.Extra]uint8{duel.Exposure: 0, 0: 2} {
		m := fight(t, func(r *duel.Rules) { r.Extras = extras })
		b := m.shoot(east)
		m.hold(32, 0, duel.Up)
		m.hold(1, 0, duel.Backtrack)
		m.land(b)
		want(t, "hp", m.enemy.HP, hp)
	}
	m := fight(t)
	m.hold(1, 0, duel.Backtrack)
	m.wait(duel.ExposedTicks)
	m.land(m.shoot(east))
	want(t, "hp, after a later hit", m.enemy.HP, 2)
}

func TestAHandicapIsMoreHPThatABacktrackCanGiveBack(t *testing.T) {
	m := fight(t, func(r *duel.Rules) { r.Handicap = -2 })
	m.land(m.shoot(east))
	want(t, "hp", [2]uint8{m.me.HP, m.enemy.HP}, [2]uint8{3, 4})
	m.hold(30, 0, duel.Backtrack)
	want(t, "hp, after a backtrack", m.enemy.HP, 5)
}

func TestAPlayerSlidesIntoACorridorOneCellWide(t *testing.T) {
	m := fight(t)
	m.me.Pos = m.me.Pos.Add(fixed.Vec{X: -fixed.One, Y: fixed.One * 27 / 10})
	start := m.me.Pos.X
	m.hold(30, duel.Right, 0)
	want(t, "it is past the wall", m.me.Pos.X > start+2*fixed.One, true)
}

func TestNoPlayerDashesThroughTheOther(t *testing.T) {
	for offset := range fixed.Num(64) {
		m := fight(t, fastestAndSmallest)
		m.enemy.Pos.X -= offset * fixed.One / 64
		m.hold(40, duel.Right|duel.Dash, duel.Left|duel.Dash)
		want(t, "the gap between them", m.enemy.Pos.X-m.me.Pos.X >= 2*m.Rules.HalfWidth, true)
	}
}
