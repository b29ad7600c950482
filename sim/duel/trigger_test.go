package duel_test

import (
	"testing"

	"github.com/backtrack-game/backtrack/sim/duel"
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
