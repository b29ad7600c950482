package classic_test

import (
	"testing"

	"github.com/backtrack-game/backtrack/sim"
	"github.com/backtrack-game/backtrack/sim/classic"
	"github.com/backtrack-game/backtrack/sim/fixed"
)

func TestSpeedEasesUpAndThenStopsDead(t *testing.T) {
	s := fight(t, classic.Classic)
	p := &s.Players[0]
	hold(s, 1, inputs{classic.Down})
	if want := -s.Rules.Speed.Mul(s.Rules.Friction) / sim.TicksPerSecond; p.Vel.Y != want {
		t.Errorf("after a tick the speed is %v, want %v", p.Vel.Y, want)
	}
	hold(s, 40, inputs{classic.Down})
	if (p.Vel.Y+s.Rules.Speed).Abs() > fixed.One/50 || p.Action != classic.Moving {
		t.Errorf("at full speed the player is %+v", *p)
	}
	hold(s, 40, inputs{})
	if p.Vel != (fixed.Vec{}) || p.Action != classic.Idle {
		t.Errorf("at rest the player is %+v", *p)
	}
}

func TestDiagonalsAreNoFaster(t *testing.T) {
	s := fight(t, classic.Classic)
	hold(s, 30, inputs{classic.Down | classic.Right, classic.Up})
	square := func(v fixed.Vec) fixed.Num { return v.X.Mul(v.X) + v.Y.Mul(v.Y) }
	if gain := square(s.Players[0].Vel) - square(s.Players[1].Vel); gain > 0 || gain < -fixed.One/100 {
		t.Errorf("diagonal %v, straight %v", s.Players[0].Vel, s.Players[1].Vel)
	}
}

func TestOppositeAndUnknownBitsDoNothing(t *testing.T) {
	idle, busy := fight(t, classic.Classic), fight(t, classic.Classic)
	hold(idle, 5, inputs{})
	hold(busy, 5, inputs{classic.Left | classic.Right | classic.Up | classic.Down, 0xc0})
	if *idle != *busy {
		t.Errorf("players are %+v", busy.Players)
	}
}

func TestAWallStopsOneAxisAndLeavesTheOther(t *testing.T) {
	s := fight(t, classic.Classic)
	hold(s, 60, inputs{classic.Left | classic.Up})
	if p := s.Players[0]; p.Pos.X != -fixed.One*11/2+s.Rules.HalfWidth || p.Vel.X != 0 || p.Vel.Y <= 0 {
		t.Errorf("the player is %+v, want flush with the wall and sliding up it", p)
	}
}

func TestAClippedCornerIsForgivenButAWallIsNot(t *testing.T) {
	for y, wantPast := range map[fixed.Num]bool{fixed.One * 14 / 10: true, 2 * fixed.One: false, fixed.One * 26 / 10: true} {
		s := fight(t, classic.Classic)
		s.Players[0].Pos.Y = y
		hold(s, 70, inputs{classic.Right})
		if pos := s.Players[0].Pos; (pos.X > 0) != wantPast {
			t.Errorf("walking at the pillar from y=%v ends at %v", y, pos)
		}
	}
}

func TestAimIsRememberedAndCanBeLocked(t *testing.T) {
	s := fight(t, classic.Classic)
	hold(s, 1, inputs{classic.Up})
	hold(s, 10, inputs{classic.Left | classic.Lock})
	hold(s, 10, inputs{})
	hold(s, 1, inputs{classic.Fire})
	if got, want := s.Bullets[0].Vel, (fixed.Vec{Y: s.Rules.BulletSpeed}); got != want {
		t.Errorf("the shot flies at %v, want %v", got, want)
	}
}

func TestPlayersCannotOverlapEvenAgainstAWall(t *testing.T) {
	s := fight(t, classic.Classic)
	for range 400 {
		classic.Step(s, inputs{classic.Right})
		if gap := s.Players[1].Pos.X - s.Players[0].Pos.X; gap < 2*s.Rules.HalfWidth {
			t.Fatalf("tick %d: the players are %v apart", s.Tick, gap)
		}
	}
	if x := s.Players[1].Pos.X; x != fixed.One*11/2-s.Rules.HalfWidth {
		t.Errorf("the idle player was pushed to %v, want the wall", x)
	}
}
