package view

import (
	"fmt"
	"image"
	"math/rand/v2"
	"testing"
	"testing/synctest"
	"time"

	"github.com/backtrack-game/backtrack/client/internal/device"
)

func TestAnyInputInAnyWindowLeavesTheOfflineScreensStanding(t *testing.T) {
	keys := []device.Key{
		device.KeyUp, device.KeyDown, device.KeyDown, device.KeyLeft, device.KeyRight, device.KeyEnter, device.KeyEnter, device.KeyEscape,
		device.KeySpace, device.KeyR, device.KeyF3, device.KeyF11, device.KeyComma, device.KeyPeriod, device.KeyHome, device.KeyEnd, device.KeyBackspace,
	}
	sizes := []image.Point{{640, 360}, {0, 0}, {1, 1}, {300, 900}, {2000, 90}}
	for seed := range uint64(5) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				random := rand.New(rand.NewPCG(seed, 0))
				p := newPlayer(t, func(o *Options) { o.Recording.Dir = t.TempDir() })
				for range 600 {
					if len(p.screens) == 0 {
						p.push(&menuScreen{})
					}
					switch p.screens[len(p.screens)-1].(type) {
					case *hostScreen, *joinScreen: // these would open a socket
						p.pop()
					}
					switch random.IntN(16) {
					case 0:
						p.window.size = sizes[random.IntN(len(sizes))]
					case 1, 2:
						p.handle(device.PointerEvent{At: image.Pt(random.IntN(640), random.IntN(360)), Click: true})
					case 3:
						p.handle(device.ButtonEvent{Button: device.Button(random.IntN(int(device.ButtonCount))), Down: true})
					case 4:
						p.handle(device.TextEvent{Text: "\x00é\u202e你"})
					case 5:
						time.Sleep(time.Second)
					default:
						p.tap(keys[random.IntN(len(keys))])
					}
				}
			})
		})
	}
}
