package view

import (
	"os"
	"path/filepath"
	"testing"
	"testing/synctest"

	"github.com/backtrack-game/backtrack/client/internal/archive"
	"github.com/backtrack-game/backtrack/client/internal/device"
	"github.com/backtrack-game/backtrack/client/internal/draw"
)

// replayFolder holds one recorded match.
func replayFolder(t *testing.T) string {
	dir := t.TempDir()
	content, err := os.ReadFile("../../sim/replay/testdata/v1-classic.btr")
	if err == nil {
		err = os.WriteFile(filepath.Join(dir, "final.btr"), content, 0o600)
	}
	if err != nil {
		t.Fatal(err)
	}
	return dir
}

func TestEachDeviceStarsAReplayAndJumpsToItsFirstKill(t *testing.T) {
	for name, c := range map[string]struct{ star, jump func(*player, draw.Rect) }{
		"keyboard": {
			func(p *player, _ draw.Rect) { p.tap(device.KeyF) },
			func(p *player, _ draw.Rect) { p.tap(device.KeyRightBracket, device.KeyPageDown) },
		},
		"pad": {
			func(p *player, _ draw.Rect) { p.press(device.PadNorth) },
			func(p *player, _ draw.Rect) { p.press(device.PadRightShoulder, device.PadRightShoulder) },
		},
		"mouse": {(*player).click, (*player).click},
	} {
		synctest.Test(t, func(t *testing.T) {
			dir := replayFolder(t)
			p := newPlayer(t, func(o *Options) { o.Recording.Dir = dir })
			p.choose(rowReplays)
			rows, _ := p.ui.Targets()
			c.star(p, rows[0].CutLeft(rows[0].H))
			if paths, _ := archive.List(dir); len(paths) != 1 || !archive.Starred(paths[0]) {
				t.Errorf("%s: the folder has %q", name, paths)
			}

			p.choose(0)
			p.wantScreen("Replay, Round 1")
			s := p.screens[2].(*playbackScreen)
			kill := s.playback.Status().Marks[1]
			c.jump(p, s.timeline.markAt(kill).Add(3, 0).Around(1, 1))
			if synctest.Wait(); s.playback.Status().ConfirmedWorld.Tick != kill.Cue() {
				t.Errorf("%s: at tick %d, for a kill at %d", name, s.playback.Status().ConfirmedWorld.Tick, kill.Tick)
			}
		})
	}
}
