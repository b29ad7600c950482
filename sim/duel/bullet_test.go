package duel_test

import (
	"testing"

	"github.com/backtrack-game/backtrack/sim"
	"github.com/backtrack-game/backtrack/sim/duel"
	"github.com/backtrack-game/backtrack/sim/fixed"
	"github.com/backtrack-game/backtrack/sim/maze"
)

func TestThreeHitsKillOrOneIfTheRulesSaySo(t *testing.T) {
	for _, hp := range []uint8{3, 1} {
		m := fight(t, func(r *duel.Rules) { r.HP = hp })
		for range hp {
			want(t, "the phase", m.Phase, sim.Fight)
			m.approach(3)
			m.land(m.shoot(east))
		}
		want(t, "the winner", m.RoundWinner, sim.Player1Won)
		want(t, "the blow", m.enemy.Blow, east)
	}
}

func TestABulletBouncesOnceAndThenDropsForAnyone(t *testing.T) {
	m := fight(t)
	b := m.shoot(10)
	m.until("the bounce", func() bool { return b.Status == duel.Bounced })
	want(t, "its way", duel.Toward(b.Vel), 54)
	m.land(b)
	want(t, "its status", b.Status, duel.Dropped)
	m.enemy.Pos = b.Pos
	m.wait(1)
	want(t, "bullets in hand and on the floor", []int{int(m.me.Ammo), int(m.enemy.Ammo), m.count(duel.Dropped)}, []int{2, 4, 0})
}

func TestABouncedBulletHitsItsOwnerButNeverAtPointBlankRange(t *testing.T) {
	for _, c := range []struct {
		cellsFromWall int
		extras        duel.Extra
		hp            uint8
	}{{0, duel.SafeRebound, 3}, {3, duel.SafeRebound, 3}, {4, duel.SafeRebound, 2}, {1, 0, 2}} {
		m := fight(t, func(r *duel.Rules) { r.Extras = c.extras })
		m.me.Pos = m.Centre(maze.Cell{X: int8(1 + c.cellsFromWall), Y: 4})
		m.hold(1, duel.Fire.Aiming(west), 0)
		m.wait(60)
		if m.me.HP != c.hp || m.me.Last.Shot == 0 || c.hp == 3 && m.me.Ammo != m.Rules.Ammo {
			t.Errorf("%+v: %d HP and %d bullets", c, m.me.HP, m.me.Ammo)
		}
	}
}

func TestABankShotTakesTwoHP(t *testing.T) {
	for extras, hp := range map[duel.Extra]uint8{duel.BankBonus: 1, 0: 2} {
		m := fight(t, func(r *duel.Rules) { r.Extras = extras })
		m.me.Pos, m.enemy.Pos = m.Centre(maze.Cell{X: 8, Y: 2}), m.Centre(maze.Cell{X: 11, Y: 2})
		m.land(m.shoot(8))
		want(t, "hp", m.enemy.HP, hp)
	}
}

func TestAPinballBouncesForAsLongAsItFlies(t *testing.T) {
	m := fight(t, duel.Pinball.Apply)
	m.enemy.Pos = m.Centre(maze.Cell{X: 19, Y: 1})
	b, bounces := m.shoot(10), 0
	m.until("it to land", func() bool {
		if b.Status == duel.Bounced && b.Since == m.Tick {
			bounces++
		}
		return !b.InFlight()
	})
	want(t, "it bounced more than four times", bounces > 4, true)
}

func TestAFullHandLeavesABulletLying(t *testing.T) {
	m := fight(t)
	m.enemy.Ammo = m.Rules.MaxAmmo
	m.approach(3)
	m.land(m.shoot(east))
	m.wait(1)
	want(t, "on the floor", m.count(duel.Dropped), 1)
}

func TestAPressWaitsAFewTicksForTheGun(t *testing.T) {
	for early, ammo := range map[uint8]uint8{6: 1, 7: 2} {
		m := fight(t)
		m.shoot(12)
		m.until("the moment", func() bool { return m.me.Cooldown == early })
		m.hold(1, duel.Fire, 0)
		m.wait(15)
		want(t, "bullets left", m.me.Ammo, ammo)
	}
}

func TestOnlyAnEmptyPlayerRegainsABulletAndOnlyOne(t *testing.T) {
	m := fight(t)
	m.me.Ammo, m.enemy.Ammo = 0, 1
	m.hold(1, duel.Fire, 0)
	want(t, "the dry fire", m.me.Last.DryFire, m.Tick)
	want(t, "the wait", 1+m.until("a bullet", func() bool { return m.me.Ammo > 0 }), int(m.Rules.RegainTicks))
	m.wait(2 * int(m.Rules.RegainTicks))
	want(t, "in hand", [2]uint8{m.me.Ammo, m.enemy.Ammo}, [2]uint8{1, 1})
}

func TestANinthBulletTakesThePlaceOfTheOldestOnTheFloor(t *testing.T) {
	m := fight(t)
	first := m.shoot(12)
	for range 8 {
		m.me.Ammo = 1
		m.land(m.shoot(12))
	}
	want(t, "on the floor", m.count(duel.Dropped), 8)
	want(t, "the first slot's birth", first.Born, m.me.Last.Shot)
}

func TestWhatEachBulletDoesToEachWall(t *testing.T) {
	for name, c := range map[string]struct {
		weapon          duel.Power
		aim             duel.Aim
		row             int
		broken, fliesOn bool
	}{
		"plain, breakable":   {duel.NoPower, north, 2, true, false},
		"plain, solid":       {duel.NoPower, south, 6, false, false},
		"breaker, breakable": {duel.Breaker, north, 2, true, true},
		"breaker, solid":     {duel.Breaker, south, 6, true, true},
	} {
		m := fight(t)
		if m.me.Weapon = c.weapon; c.weapon != duel.NoPower {
			m.me.Charges = 1
		}
		b, passed := m.shoot(c.aim), false
		for ; b.InFlight(); m.wait(1) {
			passed = passed || b.Pos.Y.Abs() > 5*fixed.One/2
		}
		want(t, name, [2]bool{!m.Maze.Wall(3, c.row), passed}, [2]bool{c.broken, c.fliesOn})
		want(t, name+": the outer wall stands", m.Maze.Wall(3, 0) && m.Maze.Wall(3, 8), true)
		want(t, name+": the weapon is spent", m.me.Weapon, duel.NoPower)
	}
}

func TestATripleCostsOneBulletLeavesOneAndHitsOnce(t *testing.T) {
	m := fight(t)
	m.me.Weapon, m.me.Charges, m.enemy.Ammo = duel.Triple, 2, m.Rules.MaxAmmo
	m.approach(2)
	m.shoot(east)
	want(t, "in flight", m.count(duel.Flying), 3)
	m.wait(100)
	want(t, "hand, floor and hp", []int{int(m.me.Ammo), m.count(duel.Dropped), int(m.enemy.HP)}, []int{2, 1, 2})
}

func fastestAndSmallest(r *duel.Rules) {
	r.BulletSpeed, r.DashSpeed, r.HalfWidth, r.BulletRadius = 24*fixed.One, 18*fixed.One, fixed.One*5/16, fixed.One/8
	r.DashTicks, r.CatchTicks = 40, 0
}

func TestNoBulletPassesThroughAPlayer(t *testing.T) {
	for offset := range fixed.Num(64) {
		m := fight(t, fastestAndSmallest)
		m.enemy.Pos.X -= offset * fixed.One / 64
		m.shoot(east)
		m.hold(30, 0, duel.Left|duel.Dash)
		want(t, "hp", m.enemy.HP, 2)
	}
}
