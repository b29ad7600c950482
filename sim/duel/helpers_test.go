package duel_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/backtrack-game/backtrack/sim/duel"
	"github.com/backtrack-game/backtrack/sim/fixed"
	"github.com/backtrack-game/backtrack/sim/maze"
)

// yard has a clear lane between its spawns, which are 14 cells apart, a
// breakable wall above the first and a solid one below it.
const yard = `
#####################
#...................#
#..+................#
#...................#
#..1.............2..#
#...................#
#..#................#
#...................#
#####################
`

// The aims along the axes.
const east, north, west, south duel.Aim = 0, 16, 32, 48

// match is a duel that a test plays by hand.
type match struct {
	duel.State
	t         testing.TB
	me, enemy *duel.Player
}

// fight returns a match in the yard, with no pick-ups, whose countdown has just ended.
func fight(t testing.TB, changes ...func(*duel.Rules)) *match {
	t.Helper()
	layout, err := maze.ReadLayout(strings.NewReader(yard))
	must(t, err)
	wish := duel.Wish{Rules: duel.DefaultRules(), Maze: &layout}
	wish.Rules.PickupTicks = 0
	for _, change := range changes {
		change(&wish.Rules)
	}
	m := &match{t: t}
	m.State, err = duel.Game{}.Open(wish, 0)
	must(t, err)
	m.me, m.enemy = &m.Players[0], &m.Players[1]
	m.wait(int(m.Rules.CountdownTicks))
	return m
}

func (m *match) hold(ticks int, mine, theirs duel.Input) {
	for range ticks {
		duel.Step(&m.State, [2]duel.Input{mine, theirs})
	}
}

func (m *match) wait(ticks int) { m.hold(ticks, 0, 0) }

// until waits, and returns for how many ticks.
func (m *match) until(what string, done func() bool) (ticks int) {
	m.t.Helper()
	for ; !done(); ticks++ {
		if ticks > 3000 {
			m.t.Fatal("waited in vain for", what)
		}
		m.wait(1)
	}
	return ticks
}

// shoot has the first player fire once, and returns the bullet as it leaves.
func (m *match) shoot(aim duel.Aim) *duel.Bullet {
	m.t.Helper()
	m.until("the gun", func() bool { return m.me.Cooldown == 0 })
	m.hold(1, duel.Fire.Aiming(aim), 0)
	m.until("the shot", func() bool { return m.me.Last.Shot == m.Tick })
	for i := range m.Bullets {
		if m.Bullets[i].Born == m.Tick {
			return &m.Bullets[i]
		}
	}
	m.t.Fatal("the bullet has gone already")
	return nil
}

// land waits until a bullet no longer flies.
func (m *match) land(b *duel.Bullet) { m.until("it to land", func() bool { return !b.InFlight() }) }

// approach puts the enemy so many cells to the right of the first player.
func (m *match) approach(cells int) { m.enemy.Pos = m.me.Pos.Add(fixed.Vec{X: fixed.FromInt(cells)}) }

func (m *match) count(status duel.Status) (n int) {
	for _, b := range m.Bullets {
		if b.Status == status {
			n++
		}
	}
	return n
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func want[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}
