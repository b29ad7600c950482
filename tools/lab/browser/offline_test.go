//go:build browser

package browser

import (
	"bytes"
	"image/gif"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/backtrack-game/backtrack/tools/lab/internal/chromium"
)

// This file tests what needs no other player.

func TestAFieldIsTheBrowsersOwnAndASettingOutlastsAReload(t *testing.T) {
	tab := newFriend(t, noGPU).open(staticHost(t, os.DirFS(site)), chromium.Small)
	skipLesson(tab)
	choose(tab, rowSettings, "Settings")
	tab.Press("KeyS", "KeyO", "Ctrl+KeyA", "Ctrl+KeyC", "End", "Space", "Ctrl+KeyV", "Home")
	tab.Call("Input.imeSetComposition", chromium.Params{"text": "やま", "selectionStart": 2, "selectionEnd": 2})
	tab.Press("Escape") // which is the input method's, and leaves no screen
	tab.Type("山")
	tab.Press("End")
	tab.Type(" and far too much")
	const want = "山so so and far t"
	if got := typed(tab); !strings.HasPrefix(got, want) || len([]rune(got)) != 16 {
		t.Errorf("the field has %q", got)
	}
	tab.Press("Escape")
	tab.AwaitTitle("Menu")
	tab.Reload()
	if got := name(tab); !strings.HasPrefix(got, want) {
		t.Errorf("after a reload the name is %q", got)
	}
}

// keepPicker has the page's file picker open nothing, and keeps it for the test to fill.
const keepPicker = `HTMLInputElement.prototype.click = function () { window.picker = this }`

func TestAReplayComesInAndGoesOutUnchangedAndGivesAClip(t *testing.T) {
	stored := must(filepath.Abs("../../../client/internal/check/testdata/v2-duel.btrec"))
	f := newFriend(t, noGPU)
	tab := f.open(staticHost(t, os.DirFS(site)), chromium.Small, keepPicker)
	skipLesson(tab)
	choose(tab, rowReplays, "Replays")
	tab.Press("KeyO")
	picker := tab.Call("Runtime.evaluate", chromium.Params{"expression": "picker"})["result"].(chromium.Params)["objectId"]
	tab.Call("DOM.setFileInputFiles", chromium.Params{"files": []string{stored}, "objectId": picker})
	tab.AwaitTitle("Replay, Round 1")

	tab.Reload()
	choose(tab, rowReplays, "Replays")
	tab.Press("Enter")
	tab.AwaitTitle("Replay, Round 1")
	tab.Press("KeyF")
	if saved := f.downloaded(tab, ".btrec"); filepath.Base(saved) != filepath.Base(stored) || !bytes.Equal(must(os.ReadFile(saved)), must(os.ReadFile(stored))) {
		t.Errorf("%s is not the file that was opened", saved)
	}

	tab.Press("Space", "Home", "ArrowRight")
	tab.Evaluate("new Promise(done => requestAnimationFrame(() => setTimeout(done, 100)))") // for the seek to show
	tab.Press("F9")
	if clip := must(gif.DecodeAll(bytes.NewReader(must(os.ReadFile(f.downloaded(tab, ".gif")))))); len(clip.Image) < 100 {
		t.Errorf("the clip has %d frames", len(clip.Image))
	}
}

const (
	// virtualPad stands in for a gamepad, which a browser has no way to emulate.
	virtualPad = `window.pad = {id: "Pad", index: 2, mapping: "standard", connected: true, timestamp: 0,
			axes: [0, 0, 0, 0], buttons: Array.from({length: 17}, () => ({value: 0}))};
		navigator.getGamepads = () => [null, null, pad]`
	countSounds = `window.sounds = 0; {
		const start = AudioBufferSourceNode.prototype.start;
		AudioBufferSourceNode.prototype.start = function () {
			if (this.buffer.getChannelData(0).some(sample => Math.abs(sample) > 0.05)) sounds++;
			start.call(this);
		};
	}`
)

func TestAGamepadPlaysAndIsHeard(t *testing.T) {
	tab := newFriend(t, noGPU).open(staticHost(t, os.DirFS(site)), chromium.Small, virtualPad, countSounds)
	tab.AwaitTitle("Lesson: Move")
	tab.Press("KeyX") // with no key or click, a browser allows no sound
	tab.Evaluate("pad.axes[0] = 1; pad.timestamp++")
	tab.Await("the sound of a step that is done", func() bool { return tab.Evaluate("sounds > 0") == "true" })
	tab.Evaluate("pad.buttons[9].value = 1; pad.timestamp++")
	tab.AwaitTitle("Menu")
}

func TestAMouseThatAimsIsLockedUntilAMenuOpens(t *testing.T) {
	tab := newFriend(t, noGPU).open(staticHost(t, os.DirFS(site)), chromium.Small)
	tab.AwaitTitle("Lesson")
	locked := func() bool { return tab.Evaluate("document.pointerLockElement !== null") == "true" }
	tab.Await("the lock", func() bool {
		tab.Click(chromium.Point{X: 900, Y: 400})
		return locked()
	})
	tab.Evaluate("document.exitPointerLock()") // as the browser does for Escape, which it keeps
	tab.AwaitTitle("Menu")
}
