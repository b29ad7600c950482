package view

import (
	"image/gif"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/backtrack-game/backtrack/client/internal/device"
	"github.com/backtrack-game/backtrack/sim/modes"
)

func TestOneKeySavesAClipInPlayAndNeverOverAnother(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		dir := filepath.Join(t.TempDir(), "clips")
		p := newPlayer(t, func(o *Options) { o.ClipDir = dir })
		p.tap(clipKey) // the menu has no match to show
		s := p.startOneRound(modes.Duel)
		time.Sleep(time.Second / 5)
		p.press(device.PadWest) // in a fight, that holds the aim
		if synctest.Wait(); len(p.notices.showing) > 0 {
			t.Fatal(p.said())
		}

		saved := map[string]bool{}
		for _, ask := range []func(){
			func() { p.tap(clipKey) },
			func() { p.press(device.PadStart, device.PadWest) },
		} {
			ask()
			path, _ := strings.CutPrefix(p.said(), "Clip saved as ")
			file, err := os.Open(path)
			if err != nil {
				t.Fatal(err)
			}
			decoded, err := gif.DecodeAll(file)
			if _ = file.Close(); err != nil || len(decoded.Image) != 5 {
				t.Fatalf("%s is not a fifth of a second: %v", path, err)
			}
			saved[path] = true
		}
		if len(saved) != 2 || !s.pause.open {
			t.Errorf("two clips in one second are %v", saved)
		}
	})
}

func TestAClipThatCannotBeSavedSaysWhy(t *testing.T) {
	for dir, want := range map[string]string{"": "no data folder", filepath.Join(os.DevNull, "clips"): "The clip was not saved: "} {
		synctest.Test(t, func(t *testing.T) {
			p := newPlayer(t, func(o *Options) { o.ClipDir = dir })
			p.startOneRound(modes.Classic)
			time.Sleep(time.Second / 20)
			if p.tap(clipKey); !strings.Contains(p.said(), want) {
				t.Errorf("said %q", p.said())
			}
		})
	}
}
