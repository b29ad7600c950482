package duel_test

import (
	"math"
	"testing"

	"github.com/backtrack-game/backtrack/sim/duel"
	"github.com/backtrack-game/backtrack/sim/fixed"
)

func TestEachAimPointsItsOwnWay(t *testing.T) {
	for aim := range duel.Aim(duel.Directions) {
		v, angle := aim.Times(fixed.One), float64(aim)*2*math.Pi/duel.Directions
		if off := math.Hypot(float64(v.X)-65536*math.Cos(angle), float64(v.Y)-65536*math.Sin(angle)); off > 3 {
			t.Errorf("aim %d is %v", aim, v)
		}
		want(t, "the aim toward it", duel.Toward(v), aim)
	}
}

func TestAnInputKeepsItsButtonsAndFitsTwoBytes(t *testing.T) {
	all := duel.Left | duel.Up | duel.Fire | duel.Dash | duel.Backtrack
	for aim := range duel.Aim(duel.Directions) {
		in := all.Locked().Aiming(aim)
		if got, ok := in.Aim(); !ok || got != aim || in&all != all || in >= 1<<14 || in.Locked() != all.Locked() {
			t.Errorf("aim %d gave %v", aim, in)
		}
	}
	want(t, "the buttons fit one byte", all < 1<<7, true)
	want(t, "names", []string{duel.Input(0).String(), duel.Fire.Aiming(5).String(), duel.Left.Locked().String()},
		[]string{"none", "fire+aim5", "left+lock"})
}

func TestAimFollowsMovementUnlessLockedOrFree(t *testing.T) {
	m := fight(t)
	m.hold(1, duel.Up, 0)
	want(t, "walking", m.me.Aim, north)
	m.hold(1, duel.Left.Locked(), 0)
	want(t, "locked", m.me.Aim, north)
	m.hold(1, duel.Left.Aiming(5), 0)
	m.wait(10)
	want(t, "free", m.me.Aim, 5)
}

func TestADiagonalOutlastsItsFirstKeyForAMoment(t *testing.T) {
	for ticks, aim := range map[int]duel.Aim{4: 8, 5: east} {
		m := fight(t)
		m.hold(3, duel.Up|duel.Right, 0)
		m.hold(ticks, duel.Right, 0)
		m.wait(10)
		want(t, "the aim", m.me.Aim, aim)
	}
}

func TestOnlyAKeyboardsShotBendsTowardTheEnemy(t *testing.T) {
	m := fight(t)
	m.enemy.Pos = m.me.Pos.Add(duel.Aim(3).Times(5 * fixed.One))
	want(t, "within the assist", m.ShotAim(0), 3)
	m.hold(1, duel.Input(0).Aiming(east), 0)
	want(t, "with a mouse", m.ShotAim(0), east)
	m.hold(1, duel.Right, 0)
	m.enemy.Pos = m.me.Pos.Add(duel.Aim(4).Times(5 * fixed.One))
	want(t, "beyond the assist", m.ShotAim(0), east)
}
