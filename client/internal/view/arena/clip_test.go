package arena_test

import (
	"image/gif"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/backtrack-game/backtrack/client/internal/device"
	"github.com/backtrack-game/backtrack/client/internal/view"
	"github.com/backtrack-game/backtrack/client/internal/view/viewtest"
	"github.com/backtrack-game/backtrack/sim/modes"
)

func TestOneKeySavesAClipInPlayAndNeverOverAnother(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		dir := filepath.Join(t.TempDir(), "clips")
		p := viewtest.New(t, func(o *view.Options) { o.ClipDir = dir })
		p.Tap(device.KeyF9) // the menu has no match to show
		startOneRound(p, modes.Duel)
		time.Sleep(time.Second / 5)
		p.Press(device.PadWest) // in a fight, that holds the aim
		if synctest.Wait(); len(p.Notices()) > 0 {
			t.Fatal(p.Said())
		}

		saved := map[string]bool{}
		for _, ask := range []func(){
			func() { p.Tap(device.KeyF9) },
			func() { p.Press(device.PadStart, device.PadWest) },
		} {
			ask()
			said := p.Said()
			p.Tap(device.KeyF8)
			clips, _ := filepath.Glob(filepath.Join(p.Window.Opened, "backtrack_*_Ann_vs_Bo*.gif"))
			clips = slices.DeleteFunc(clips, func(path string) bool { return saved[path] })
			if said != "Clip saved. F8 opens its folder." || len(clips) != 1 {
				t.Fatalf("it said %q, and the folder that opened has the new clips %q", said, clips)
			}
			path := clips[0]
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
		if len(saved) != 2 || p.Wants.Steering {
			t.Errorf("two clips in one second are %v", saved)
		}
	})
}

func TestAClipThatCannotBeSavedSaysWhy(t *testing.T) {
	for dir, want := range map[string]string{"": "no data folder", filepath.Join(os.DevNull, "clips"): "The clip was not saved: "} {
		synctest.Test(t, func(t *testing.T) {
			p := viewtest.New(t, func(o *view.Options) { o.ClipDir = dir })
			startOneRound(p, modes.Classic)
			time.Sleep(time.Second / 20)
			if p.Tap(device.KeyF9); !strings.Contains(p.Said(), want) {
				t.Errorf("said %q", p.Said())
			}
		})
	}
}
