package duelbot

import (
	"github.com/backtrack-game/backtrack/sim"
	"github.com/backtrack-game/backtrack/sim/duel"
	"github.com/backtrack-game/backtrack/sim/fixed"
)

// eyes show a bot the enemy as they were a moment ago.
type eyes struct {
	lateTicks int32
	seen      [64]sighting // by Clock
	looks     int32        // in this round
}

// A sighting is the enemy at one tick.
type sighting struct {
	duel.Player
	way      sim.Direction // that they last ran
	runTicks int32         // since they turned by more than 45°
	ghost    fixed.Vec
}

func (e *eyes) forget() { e.looks = 0 }

// look must be called on each tick of a fight. It returns the enemy as last seen.
func (e *eyes) look(s *duel.State, seat int) *sighting {
	const size = int32(len(e.seen))
	latest := sighting{Player: s.Players[1-seat], ghost: s.Ghost(1 - seat)}
	if e.looks > 0 {
		before := &e.seen[(e.looks-1)%size]
		latest.way, latest.runTicks = before.way, before.runTicks+1
	}
	if distance(latest.Vel, fixed.Vec{}) < fixed.One/2 {
		latest.runTicks = 0
	} else if way := bearing(latest.Vel); way != latest.way {
		if way.X*latest.way.X+way.Y*latest.way.Y <= 0 {
			latest.runTicks = 0
		}
		latest.way = way
	}
	e.seen[e.looks%size] = latest
	e.looks++
	return e.back(0)
}

// back returns what was seen some ticks before the latest that it is aware of.
func (e *eyes) back(ticks int32) *sighting {
	return &e.seen[max(e.looks-1-e.lateTicks-ticks, 0)%int32(len(e.seen))]
}

// noticed reports whether there has been time to see a bullet. Its wind-up gave it away.
func (e *eyes) noticed(s *duel.State, seat int, b *duel.Bullet) bool {
	return int(b.Owner) == seat || s.Tick-b.Born+int32(s.Rules.ShotWindupTicks) >= e.lateTicks
}

// coast returns where a player would be after so many ticks at one velocity.
func coast(s *duel.State, pos, vel fixed.Vec, ticks int32) fixed.Vec {
	const strideTicks = 2 // even a dash cannot cross a wall in it
	for ; ticks > 0; ticks -= strideTicks {
		if next := pos.Add(fixed.Vec{X: vel.X * strideTicks / sim.TicksPerSecond}); !s.InWall(next, s.Rules.HalfWidth) {
			pos = next
		}
		if next := pos.Add(fixed.Vec{Y: vel.Y * strideTicks / sim.TicksPerSecond}); !s.InWall(next, s.Rules.HalfWidth) {
			pos = next
		}
	}
	return pos
}

// sight is what lies between two points.
type sight uint8

const (
	open sight = iota
	behindBreakable
	behindWall
)

// sightLine says what a bullet would meet on the line between two points.
func sightLine(s *duel.State, from, to fixed.Vec) sight {
	gap := to.Sub(from)
	samples := fixed.Num(3*max(gap.X.Abs(), gap.Y.Abs()).Floor() + 3)
	stride, found := fixed.Vec{X: gap.X / samples, Y: gap.Y / samples}, open
	for range samples {
		if from = from.Add(stride); !s.InWall(from, s.Rules.BulletRadius) {
			continue
		}
		cell := s.CellAt(from)
		if s.Maze.Breaks(int(cell.X), int(cell.Y)) {
			found = behindBreakable
		} else if found == open || s.Maze.Wall(int(cell.X), int(cell.Y)) {
			return behindWall
		}
	}
	return found
}

// distance is within 4% of the true one, and much cheaper.
func distance(a, b fixed.Vec) fixed.Num {
	x, y := (a.X - b.X).Abs(), (a.Y - b.Y).Abs()
	return max(x, y)/25*24 + min(x, y)/5*2
}

// compass lists the eight directions in order, anticlockwise from the right.
var compass = [...]sim.Direction{
	{X: 1}, {X: 1, Y: 1}, {Y: 1}, {X: -1, Y: 1}, {X: -1}, {X: -1, Y: -1}, {Y: -1}, {X: 1, Y: -1},
}

// nearestPoint returns the index in compass that is nearest to an aim.
func nearestPoint(aim duel.Aim) int {
	const perPoint = duel.Directions / len(compass)
	return int(aim.Turned(perPoint/2)) / perPoint
}

// bearing returns the compass point nearest to v.
func bearing(v fixed.Vec) (d sim.Direction) {
	// 5/12 is close to tan 22.5°, where one compass point gives way to the next.
	if 12*v.X.Abs() >= 5*v.Y.Abs() {
		d.X = v.X.Sign()
	}
	if 12*v.Y.Abs() >= 5*v.X.Abs() {
		d.Y = v.Y.Sign()
	}
	return d
}
