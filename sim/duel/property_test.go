package duel_test

import (
	"math/bits"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/backtrack-game/backtrack/sim"
	"github.com/backtrack-game/backtrack/sim/duel"
	"github.com/backtrack-game/backtrack/sim/duel/duelbot"
	"github.com/backtrack-game/backtrack/sim/fixed"
	"github.com/backtrack-game/backtrack/sim/maze"
)

// drawRules draws any valid rules in which much happens soon.
func drawRules(t *rapid.T) duel.Rules {
	num := func(label string, least, most fixed.Num) fixed.Num {
		return fixed.Num(rapid.Int32Range(int32(least), int32(most)).Draw(t, label))
	}
	long := func(label string, least, most uint16) uint16 { return rapid.Uint16Range(least, most).Draw(t, label) }
	short := func(label string, least, most uint8) uint8 { return rapid.Uint8Range(least, most).Draw(t, label) }
	r := duel.DefaultRules()
	r.CountdownTicks, r.ReadyTicks, r.PauseTicks = long("countdown", 1, 5), long("ready", 1, 5), long("pause", 1, 20)
	r.RoundTicks = 900 - long("round", 0, 899)
	r.CloseTicks = r.RoundTicks - long("close", 0, r.RoundTicks-1)
	r.WarnTicks = long("warn", 0, r.CloseTicks-1)
	r.PickupTicks, r.AnnounceTicks, r.RegainTicks = long("pickup", 1, 60), long("announce", 1, 30), long("regain", 1, 60)
	r.Endless = rapid.Bool().Draw(t, "endless")
	if !rapid.Bool().Draw(t, "retuned") {
		return r
	}
	r.Speed, r.DashSpeed = num("speed", fixed.One, 18*fixed.One), num("dash", fixed.One, 18*fixed.One)
	r.Friction, r.BulletSpeed = num("friction", fixed.One, 60*fixed.One), num("bullet speed", fixed.One, 24*fixed.One)
	r.HalfWidth, r.BulletRadius = num("half", fixed.One*5/16, fixed.One*45/100), num("radius", fixed.One/8, fixed.One/4)
	r.Knockback, r.CornerSlack = num("knockback", 0, 18*fixed.One), uint16(num("slack", 0, fixed.One/2))
	r.Extras = duel.Extra(short("extras", 0, uint8(2*duel.BankBonus-1)))
	r.Handicap = rapid.Int8Range(-duel.MaxHandicap, duel.MaxHandicap).Draw(t, "handicap")
	r.HP, r.ImmunityTicks, r.MaxAmmo = short("hp", 1, 9), short("immunity", 0, 30), short("max ammo", 3, 9)
	r.CooldownTicks, r.DashCooldownTicks = short("cooldown", r.ShotWindupTicks, 30), short("dash cooldown", 0, 50)
	r.HolsterTicks = short("holster", 0, r.CooldownTicks)
	r.TickLimit = int32(long("limit", 0, 3000))
	return r
}

// drawMatch draws a match on the dealt mazes, or on a small one with breakable walls.
func drawMatch(t *rapid.T) duel.State {
	wish, seed := duel.Wish{Rules: drawRules(t)}, rapid.Uint64().Draw(t, "seed")
	if rapid.IntRange(0, 3).Draw(t, "small") > 0 {
		side := rapid.IntRange(maze.MinSide, 14)
		grid, err := maze.Generate(seed, side.Draw(t, "width"), side.Draw(t, "height"))
		if err != nil {
			t.Fatal(err)
		}
		wish.Maze = &maze.Layout{Grid: grid}
		for _, y := range [...]int16{3, grid.Height - 4} {
			wish.Maze.Breakable[y] = grid.Rows[y] &^ (1 | 1<<(grid.Width-1))
		}
	}
	s, err := duel.Game{}.Open(wish, seed)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

// drawInputs draws play from s on that mixes fighting with blind barging.
func drawInputs(t *rapid.T, s duel.State) [][2]duel.Input {
	var bots [2]duelbot.Bot
	for seat := range bots {
		seed := rapid.Uint64().Draw(t, "bot seed")
		if bots[seat] = duelbot.NewRandom(seed); rapid.Bool().Draw(t, "fighter") {
			bots[seat] = duelbot.NewFighter(sim.Easy, seed)
		}
	}
	script := make([][2]duel.Input, 900)
	for i := range script {
		script[i] = [2]duel.Input{bots[0].Input(&s, 0), bots[1].Input(&s, 1)}
		duel.Step(&s, script[i])
	}
	return script
}

func TestRestoreThenReplayEqualsTheStraightRun(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		straight := drawMatch(t)
		script := drawInputs(t, straight)
		saveAt := rapid.IntRange(0, len(script)-1).Draw(t, "save at")
		run(&straight, script[:saveAt])
		restored := roundTrip(t, &straight)
		run(&straight, script[saveAt:])
		run(&restored, script[saveAt:])
		if restored != straight || restored.Hash() != straight.Hash() {
			t.Fatal(cmp.Diff(straight, restored))
		}
	})
}

func run(s *duel.State, script [][2]duel.Input) {
	for _, in := range script {
		duel.Step(s, in)
	}
}

func roundTrip(t *rapid.T, s *duel.State) (decoded duel.State) {
	t.Helper()
	var game duel.Game
	if err := game.Decode(&decoded, game.Encode(nil, s)); err != nil || decoded != *s {
		t.Fatal("tick", s.Tick, err)
	}
	return decoded
}

func turned(v fixed.Vec) fixed.Vec { return fixed.Vec{}.Sub(v) }

// mirrored turns a match on symmetric mazes half a turn and swaps the seats.
func mirrored(s *duel.State) duel.State {
	m := *s
	m.Rules.Handicap = -s.Rules.Handicap
	for seat, p := range s.Players {
		p.Pos, p.Vel, p.Left = turned(p.Pos), turned(p.Vel), turned(p.Left)
		p.Aim, p.Heading, p.Blow = p.Aim.Turned(32), p.Heading.Turned(32), p.Blow.Turned(32)
		m.Players[1-seat], m.Score[1-seat] = p, s.Score[seat]
		for i, pos := range s.Trails[seat] {
			m.Trails[1-seat][i] = turned(pos)
		}
	}
	for slot, b := range s.Bullets {
		if b.Status != duel.Unused {
			b.Pos, b.Vel, b.Owner = turned(b.Pos), turned(b.Vel), 1-b.Owner
		}
		m.Bullets[(slot+len(m.Bullets)/2)%len(m.Bullets)] = b
	}
	m.Pickup.Pos, m.Pickup.Tilt = turned(s.Pickup.Pos), -s.Pickup.Tilt
	for y := range s.Maze.Height {
		flip := func(row uint32) uint32 { return bits.Reverse32(row) >> (32 - s.Maze.Width) }
		m.Maze.Rows[s.Maze.Height-1-y], m.Maze.Breakable[s.Maze.Height-1-y] = flip(s.Maze.Rows[y]), flip(s.Maze.Breakable[y])
	}
	if seat, ok := s.RoundWinner.Seat(); ok {
		m.RoundWinner = sim.Player2Won - sim.Outcome(seat)
	}
	return m
}

func mirroredInputs(inputs [2]duel.Input) (m [2]duel.Input) {
	for seat, in := range inputs {
		move := in.Move()
		in = in&^(duel.Left|duel.Right|duel.Down|duel.Up) | duel.Walk(sim.Direction{X: -move.X, Y: -move.Y})
		if aim, ok := in.Aim(); ok {
			in = in.Aiming(aim.Turned(32))
		}
		m[1-seat] = in
	}
	return m
}

func TestAMirroredMatchGivesTheMirroredResult(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := drawMatch(t)
		// Fighters keep their distance, so some matches start in a clinch.
		if rapid.Bool().Draw(t, "clinch") {
			s.Players[1].Pos = s.Players[0].Pos
		}
		m := mirrored(&s)
		for _, in := range drawInputs(t, s) {
			duel.Step(&s, in)
			duel.Step(&m, mirroredInputs(in))
			if want := mirrored(&s); m != want {
				t.Fatalf("tick %d: %s", s.Tick, cmp.Diff(want, m))
			}
		}
	})
}

// overlapsWall looks at each cell nearby, as a check on State.InWall.
func overlapsWall(s *duel.State, pos fixed.Vec, half fixed.Num) bool {
	middle := s.CellAt(pos)
	for i := range int8(9) {
		cell := maze.Cell{X: middle.X + i%3 - 1, Y: middle.Y + i/3 - 1}
		if s.Maze.Wall(int(cell.X), int(cell.Y)) && span(s.Centre(cell).Sub(pos)) < fixed.One/2+half {
			return true
		}
	}
	return false
}

func span(v fixed.Vec) fixed.Num { return max(v.X.Abs(), v.Y.Abs()) }

// A wall is a cell thick, so what is never in one, and never moves a cell at once, never crosses one.
func TestNothingEntersOrJumpsAWall(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := drawMatch(t)
		for _, in := range drawInputs(t, s) {
			players, bullets, round := s.Players, s.Bullets, s.Round
			duel.Step(&s, in)
			for seat, p := range s.Players {
				onFoot := s.Round == round && p.Last.Backtrack != s.Tick
				jumped := onFoot && span(p.Pos.Sub(players[seat].Pos)) >= fixed.One+2*s.Rules.HalfWidth
				if jumped || overlapsWall(&s, p.Pos, s.Rules.HalfWidth) || overlapsWall(&s, s.Ghost(seat), s.Rules.HalfWidth) {
					t.Fatalf("tick %d: player %d went from %v to %v", s.Tick, seat, players[seat].Pos, p.Pos)
				}
			}
			for slot, b := range s.Bullets {
				if b.Status == duel.Unused {
					continue
				}
				jumped := b.Born == bullets[slot].Born && span(b.Pos.Sub(bullets[slot].Pos)) >= fixed.One/2
				if jumped || overlapsWall(&s, b.Pos, s.Rules.BulletRadius) {
					t.Fatalf("tick %d: bullet %d went from %v to %v", s.Tick, slot, bullets[slot].Pos, b.Pos)
				}
			}
		}
	})
}

func TestEveryReachableStateDecodesAndNoFightOverruns(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := drawMatch(t)
		for i, in := range drawInputs(t, s) {
			before := s.Phase
			if duel.Step(&s, in); s.Phase != before || i%64 == 0 {
				roundTrip(t, &s)
			}
			if s.Phase == sim.Fight && s.Clock >= int32(s.Rules.RoundTicks) {
				t.Fatalf("the fight goes on after %d ticks", s.Clock)
			}
		}
	})
}

func TestCorruptionIsValidAndNeverHeals(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		healthy := drawMatch(t)
		script := drawInputs(t, healthy)
		sick := healthy
		duel.Corrupt(&sick)
		run(&healthy, script)
		run(&sick, script)
		if roundTrip(t, &sick); sick.Hash() == healthy.Hash() {
			t.Fatal("it healed")
		}
	})
}
