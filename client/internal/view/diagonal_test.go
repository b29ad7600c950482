package view

import (
	"math"
	"testing"
	"testing/synctest"
	"time"

	"github.com/backtrack-game/backtrack/client/internal/device"
	"github.com/backtrack-game/backtrack/sim/modes"
)

func TestTwoDiagonalKeysLetGoAMomentApartLeaveTheAimDiagonal(t *testing.T) {
	const ms = time.Millisecond
	for _, mode := range []modes.Mode{modes.Duel, modes.Classic, modes.Ricochet} {
		for apart, want := range map[time.Duration]float64{0: 45, 30 * ms: 45, 60 * ms: 45, 120 * ms: 0} {
			synctest.Test(t, func(t *testing.T) {
				p := newPlayer(t)
				if err := p.PlayTwo(modes.Plan{Mode: mode, Practice: true}.Wish()); err != nil {
					t.Fatal(err)
				}
				p.look()
				// Each try falls at another phase of the tick.
				for range 8 {
					time.Sleep(time.Second + 2*ms)
					p.handle(device.KeyEvent{Key: device.KeyW, Down: true})
					p.handle(device.KeyEvent{Key: device.KeyD, Down: true})
					time.Sleep(100 * ms)
					p.handle(device.KeyEvent{Key: device.KeyW})
					time.Sleep(apart)
					p.handle(device.KeyEvent{Key: device.KeyD})
					time.Sleep(100 * ms)
					aim := p.screens[1].(*offlineScreen).match.Status().Worlds.Newest().Bodies[0].Aim
					if got := math.Round(aim * 180 / math.Pi); got != want {
						t.Fatalf("%v, %v apart: the aim is %v°, want %v°", mode, apart, got, want)
					}
				}
			})
		}
	}
}
