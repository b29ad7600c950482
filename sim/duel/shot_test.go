package duel_test

import (
	"strings"
	"testing"

	"github.com/backtrack-game/backtrack/sim/duel"
	"github.com/backtrack-game/backtrack/sim/maze"
)

func TestOneTapIsOneShotWheneverACatchFollows(t *testing.T) {
	catches := 0
	for lead := range 12 {
		m := fight(t)
		m.approach(4)
		m.hold(1, 0, duel.Fire.Aiming(west))
		m.wait(lead + 4)
		m.hold(1, duel.Fire.Aiming(north), 0)
		m.hold(1, duel.Dash.Aiming(east), 0)
		shots := 0
		for range 40 {
			if m.wait(1); m.me.Last.Shot == m.Tick {
				shots++
			}
		}
		if m.me.Last.Catch > 0 {
			catches++
		}
		if shots > 1 {
			t.Errorf("with a lead of %d ticks, one tap fired %d shots", lead, shots)
		}
	}
	if catches == 0 {
		t.Error("no dash caught the bullet")
	}
}

func TestASolidCornerSheltersTheBreakableWallBehindIt(t *testing.T) {
	const northEast = 8
	layout, err := maze.ReadLayout(strings.NewReader("#########\n#.......#\n#..#+...#\n#..1#...#\n#.......#\n#......2#\n#########\n"))
	must(t, err)
	m := fight(t)
	m.State, err = duel.Game{}.Open(duel.Wish{Rules: duel.DefaultRules(), Maze: &layout}, 0)
	must(t, err)
	m.wait(180)
	before := m.Maze
	m.hold(1, duel.Fire.Aiming(northEast), 0)
	if m.wait(20); m.Maze != before || m.me.Last.Shot == 0 {
		t.Errorf("after a shot at tick %d, the maze is\n%s", m.me.Last.Shot, m.Maze.String())
	}
}
