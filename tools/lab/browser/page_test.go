//go:build browser

package browser

import (
	"bytes"
	"image"
	"image/png"
	"io/fs"
	"os"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/backtrack-game/backtrack/tools/lab/internal/chromium"
)

// This file tests how the page loads and draws.

// siteWith returns the page's files with one changed, or with nil removed.
func siteWith(t *testing.T, pattern string, content []byte) fs.FS {
	files := fstest.MapFS{}
	err := fs.WalkDir(os.DirFS(site), ".", func(name string, entry fs.DirEntry, err error) error {
		switch changed := strings.HasSuffix(name, pattern); {
		case err != nil || entry.IsDir():
		case !changed:
			files[name] = &fstest.MapFile{Data: must(fs.ReadFile(os.DirFS(site), name))}
		case content != nil:
			files[name] = &fstest.MapFile{Data: content}
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

func TestAPageThatCannotRunSaysWhy(t *testing.T) {
	f := newFriend(t, noGPU)
	for want, c := range map[string]struct {
		files  fs.FS
		script string
	}{
		"lacks WebAssembly":       {os.DirFS(site), "delete window.WebAssembly"},
		"out of date. Reload":     {siteWith(t, "build.txt", []byte("1\n")), ""},
		"the server answered 404": {siteWith(t, ".wasm", nil), ""},
	} {
		tab := f.NewTab(chromium.Small, c.script)
		tab.Open(staticHost(t, c.files))
		tab.Await(want, func() bool { return strings.Contains(tab.Cover(), want) })
		shoot(t, tab, strings.Fields(want)[0])
		tab.Close()
	}
}

func TestTheGamePlaysWhereStorageIsRefused(t *testing.T) {
	const refuse = `for (const name of ["indexedDB", "localStorage"])
		Object.defineProperty(window, name, {get() { throw new DOMException("refused", "SecurityError") }})`
	tab := newFriend(t, noGPU).open(staticHost(t, os.DirFS(site)), chromium.Small, refuse, noteEvents)
	skipLesson(tab)
	awaitNote(tab, "refuses to store")
	setName(tab, "Bo")
	if got := name(tab); got != "Bo" {
		t.Errorf("the name is %q", got)
	}
}

func TestAGPUDrawsWhatTheGamePaintsAtAnyPixelRatioAndAfterAReset(t *testing.T) {
	url := staticHost(t, os.DirFS(site))
	painted, drawn := newFriend(t, noGPU).open(url, chromium.Small), newFriend(t, softwareGPU).open(url, chromium.Small)
	tabs := []*chromium.Tab{painted, drawn}
	for _, tab := range tabs {
		skipLesson(tab)
		tab.Press("ArrowUp", "Enter", "ArrowUp", "Enter")
		tab.AwaitTitle("Keys") // which stands still, and has pictures, shapes and text
	}
	if painted.Evaluate("backtrack.screen.hasGPU") != "false" || drawn.Evaluate("backtrack.screen.hasGPU") != "true" {
		t.Fatal("the two tabs do not draw in the two ways")
	}
	alike := func() bool { return difference(painted, drawn) <= 3 } // they round differently
	for screen, pixels := range map[chromium.Screen]string{{Width: 500, Height: 280, PixelRatio: 1.25}: "625,350", {Width: 400, Height: 240, PixelRatio: 3}: "1200,720"} {
		for _, tab := range tabs {
			tab.Resize(screen)
			tab.Await(pixels+" pixels", func() bool { return tab.Evaluate("String([canvas.width, canvas.height])") == pixels })
		}
		drawn.Await("the same picture", alike)
	}
	drawn.Evaluate(`new Promise(done => {
		const gpu = canvas.getContext("webgl2").getExtension("WEBGL_lose_context");
		canvas.addEventListener("webglcontextlost", () => setTimeout(() => gpu.restoreContext(), 50));
		canvas.addEventListener("webglcontextrestored", () => done(true));
		gpu.loseContext();
	})`)
	drawn.Await("the same picture again", alike)
}

// difference returns the most that a colour differs between two tabs.
func difference(a, b *chromium.Tab) (most int) {
	var pictures [2]image.Image
	for i, tab := range [...]*chromium.Tab{a, b} {
		pictures[i] = must(png.Decode(bytes.NewReader(tab.Screenshot())))
	}
	size := pictures[0].Bounds().Size()
	for y := range size.Y {
		for x := range size.X {
			r0, g0, b0, _ := pictures[0].At(x, y).RGBA()
			r1, g1, b1, _ := pictures[1].At(x, y).RGBA()
			for _, pair := range [...][2]uint32{{r0, r1}, {g0, g1}, {b0, b1}} {
				most = max(most, int(max(pair[0], pair[1])-min(pair[0], pair[1]))>>8)
			}
		}
	}
	return most
}
