package classic_test

import (
	"testing"

	"github.com/backtrack-game/backtrack/sim/classic"
	"github.com/backtrack-game/backtrack/sim/fixed"
)

// shoot presses the inputs for a tick and waits until the bullets are spent.
func shoot(s *classic.State, in inputs) {
	for classic.Step(s, in); liveBullets(s) > 0; {
		classic.Step(s, inputs{})
	}
}

func TestAHitHurtsStunsAndKnocksBack(t *testing.T) {
	s := fight(t, classic.Classic)
	shoot(s, inputs{classic.Fire})
	p := &s.Players[1]
	if p.HP != s.Rules.HP-s.Rules.Damage || p.Action != classic.Stunned || p.Vel.X != s.Rules.Knockback {
		t.Fatalf("the victim is %+v", *p)
	}
	hold(s, int(s.Rules.HitstunTicks), inputs{0, classic.Up | classic.Fire})
	if p.Vel.Y != 0 || liveBullets(s) > 0 {
		t.Errorf("the victim acted while stunned: %+v", *p)
	}
	hold(s, 1, inputs{0, classic.Up | classic.Fire})
	if p.Vel.Y == 0 || liveBullets(s) != 1 {
		t.Errorf("the victim is still stunned: %+v", *p)
	}
}

func TestImmunityAbsorbsAQuickSecondHit(t *testing.T) {
	s := fight(t, classic.Classic)
	hold(s, int(s.Rules.CooldownTicks), inputs{classic.Fire})
	shoot(s, inputs{classic.Fire})
	if hp := s.Players[1].HP; hp != s.Rules.HP-s.Rules.Damage {
		t.Errorf("HP is %d after two shots in a row", hp)
	}
}

func TestHeldFireKeepsTheCooldownAndEachBulletItsSlot(t *testing.T) {
	s := fight(t, classic.Classic)
	first := s.Tick + 1
	hold(s, int(s.Rules.CooldownTicks)+1, inputs{0, classic.Fire})
	for i, born := range []int32{first, first + int32(s.Rules.CooldownTicks)} {
		if b := s.Bullets[classic.BulletsPerPlayer+i]; b.Born != born || b.Owner != 1 {
			t.Errorf("bullet %d is %+v, want it born at %d", i, b, born)
		}
	}
}

func TestAPlayerWithNoFreeSlotHoldsFire(t *testing.T) {
	s := fight(t, classic.Classic)
	s.Rules.CooldownTicks = 1
	hold(s, 20, inputs{classic.Fire})
	if got := liveBullets(s); got != classic.BulletsPerPlayer {
		t.Errorf("%d bullets are in flight", got)
	}
}

func TestOnlyARicochetComesBackToItsOwner(t *testing.T) {
	for mode, hits := range map[classic.Mode]int16{classic.Classic: 0, classic.Ricochet: 1} {
		s := fight(t, mode)
		shoot(s, inputs{classic.Left | classic.Fire})
		if got, want := s.Players[0].HP, s.Rules.HP-hits*s.Rules.Damage; got != want {
			t.Errorf("%v: HP is %d after shooting at the wall, want %d", mode, got, want)
		}
	}
}

func TestTheFastestBulletTunnelsThroughNeitherWallNorPlayer(t *testing.T) {
	for start := -3 * fixed.One; start <= -fixed.One*3/4; start += fixed.One / 64 {
		for y, hits := range map[fixed.Num]int16{0: 1, 2 * fixed.One: 0} {
			s := fight(t, classic.Classic)
			r := &s.Rules
			r.BulletSpeed, r.BulletRadius, r.HalfWidth = 24*fixed.One, fixed.One/8, fixed.One/4
			s.Players[0].Pos, s.Players[1].Pos = fixed.Vec{X: start, Y: y}, fixed.Vec{X: fixed.One * 3 / 4, Y: y}
			shoot(s, inputs{classic.Fire})
			if got := s.Players[1].HP; got != r.HP-hits*r.Damage {
				t.Fatalf("a shot from (%v, %v) left %d HP, want %d hits", start, y, got, hits)
			}
		}
	}
}

func TestABulletEndsWithItsLife(t *testing.T) {
	s := fight(t, classic.Classic)
	s.Rules.BulletTicks = 5
	before := s.Tick
	if shoot(s, inputs{classic.Fire}); s.Tick-before != 5 || s.Players[1].HP != s.Rules.HP {
		t.Errorf("it flew for %d ticks and left %d HP", s.Tick-before, s.Players[1].HP)
	}
}
