package classic_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/backtrack-game/backtrack/sim"
	"github.com/backtrack-game/backtrack/sim/classic"
	"github.com/backtrack-game/backtrack/sim/fixed"
)

func TestRestoreThenReplayEqualsTheStraightRun(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		straight := drawMatch(t)
		script := drawInputs(t, straight)
		saveAt := rapid.IntRange(0, len(script)-1).Draw(t, "save at")
		var saved []byte
		for i, in := range script {
			if i == saveAt {
				saved = classic.Game{}.Encode(nil, &straight)
			}
			classic.Step(&straight, in)
		}
		var restored classic.State
		if err := (classic.Game{}).Decode(&restored, saved); err != nil {
			t.Fatal(err)
		}
		for _, in := range script[saveAt:] {
			classic.Step(&restored, in)
		}
		if restored != straight || restored.Hash() != straight.Hash() {
			t.Fatal(cmp.Diff(straight, restored))
		}
	})
}

// mirrored turns a match on a symmetric maze half a turn and swaps the seats.
func mirrored(s classic.State) classic.State {
	turn := func(v fixed.Vec) fixed.Vec { return fixed.Vec{}.Sub(v) }
	m := s
	for seat, p := range s.Players {
		p.Pos, p.Vel, p.Aim = turn(p.Pos), turn(p.Vel), sim.Direction{X: -p.Aim.X, Y: -p.Aim.Y}
		m.Players[1-seat], m.Score[1-seat] = p, s.Score[seat]
	}
	for slot, b := range s.Bullets {
		if b.Live() {
			b.Pos, b.Vel, b.Owner = turn(b.Pos), turn(b.Vel), 1-b.Owner
		}
		m.Bullets[(slot+classic.BulletsPerPlayer)%len(m.Bullets)] = b
	}
	if seat, ok := s.RoundWinner.Seat(); ok {
		m.RoundWinner = sim.Player2Won - sim.Outcome(seat)
	}
	return m
}

func mirroredInputs(in inputs) (turned inputs) {
	for seat, held := range in {
		move := held.Move()
		turned[1-seat] = classic.Walk(sim.Direction{X: -move.X, Y: -move.Y}) | held&(classic.Fire|classic.Lock)
	}
	return turned
}

func TestAMirroredMatchGivesTheMirroredResult(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := drawMatch(t)
		// Fighters keep their distance, so some matches start in a clinch.
		if rapid.Bool().Draw(t, "clinch") {
			s.Players[1].Pos = s.Players[0].Pos
		}
		m := mirrored(s)
		for _, in := range drawInputs(t, s) {
			classic.Step(&s, in)
			classic.Step(&m, mirroredInputs(in))
			if want := mirrored(s); m != want {
				t.Fatalf("tick %d: %s", s.Tick, cmp.Diff(want, m))
			}
		}
	})
}

// overlapsWall looks at each cell nearby, as a check on State.InWall.
func overlapsWall(s *classic.State, pos fixed.Vec, half fixed.Num) bool {
	for _, dx := range [...]int8{-1, 0, 1} {
		for _, dy := range [...]int8{-1, 0, 1} {
			cell := s.CellAt(pos)
			cell.X, cell.Y = cell.X+dx, cell.Y+dy
			gap := s.Centre(cell).Sub(pos)
			if s.Grid.Wall(int(cell.X), int(cell.Y)) && max(gap.X.Abs(), gap.Y.Abs()) < fixed.One/2+half {
				return true
			}
		}
	}
	return false
}

func TestNothingIsEverInsideAWall(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := drawMatch(t)
		for _, in := range drawInputs(t, s) {
			classic.Step(&s, in)
			for seat, p := range s.Players {
				if overlapsWall(&s, p.Pos, s.Rules.HalfWidth) {
					t.Fatalf("tick %d: player %d is in a wall at %v", s.Tick, seat, p.Pos)
				}
			}
			for slot, b := range s.Bullets {
				if b.Live() && overlapsWall(&s, b.Pos, s.Rules.BulletRadius) {
					t.Fatalf("tick %d: bullet %d is in a wall at %v", s.Tick, slot, b.Pos)
				}
			}
		}
	})
}

func TestEveryReachableStateDecodes(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := drawMatch(t)
		for i, in := range drawInputs(t, s) {
			before := s.Phase
			if classic.Step(&s, in); s.Phase != before || i%16 == 0 {
				wantDecodes(t, &s)
			}
		}
	})
}

func TestCorruptionIsValidAndNeverHeals(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		healthy := drawMatch(t)
		script := drawInputs(t, healthy)
		at := rapid.IntRange(0, len(script)-1).Draw(t, "at")
		for _, in := range script[:at] {
			classic.Step(&healthy, in)
		}
		sick := healthy
		classic.Corrupt(&sick)
		wantDecodes(t, &sick)
		for _, in := range script[at:] {
			if sick.Hash() == healthy.Hash() {
				t.Fatalf("healed at tick %d", sick.Tick)
			}
			classic.Step(&healthy, in)
			classic.Step(&sick, in)
		}
		wantDecodes(t, &sick)
	})
}

func wantDecodes(t failer, s *classic.State) {
	t.Helper()
	var game classic.Game
	var decoded classic.State
	if err := game.Decode(&decoded, game.Encode(nil, s)); err != nil || decoded != *s {
		t.Fatal("tick", s.Tick, err, cmp.Diff(*s, decoded))
	}
}
