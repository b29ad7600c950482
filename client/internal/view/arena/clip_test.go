package arena_test

import (
	"image/gif"
	"os"
	"path/filepath"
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
			path, _ := strings.CutPrefix(p.Said(), "Clip saved as ")
			path, told := strings.CutSuffix(path, ". F8 opens its folder.")
			if p.Tap(device.KeyF8); !told || p.Window.Opened != dir || !strings.Contains(path, "_Ann_vs_Bo") {
				t.Errorf("the clip is %s, and the folder that opened %q", path, p.Window.Opened)
			}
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
