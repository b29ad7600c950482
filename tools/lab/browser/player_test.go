//go:build browser

package browser

import (
	"strings"
	"time"

	"github.com/backtrack-game/backtrack/tools/lab/internal/chromium"
)

// This file is what a player does in more than one test.

// Flags for a browser. With no GPU the game paints its own frames, which is much quicker than a GPU in software.
var (
	noGPU       = []string{"disable-gpu", "disable-3d-apis"}
	softwareGPU = []string{"use-angle=swiftshader", "enable-unsafe-swiftshader"}
)

// noteEvents is a script that keeps all that the page sends the program, in notes.
const noteEvents = `window.notes = [];
		Object.defineProperty(window, "backtrack", {configurable: true, set(value) {
			const listen = value.listen;
			value.listen = hear => listen((...event) => { notes.push(event.slice(0, 2).join(" ")); hear(...event) });
			Object.defineProperty(window, "backtrack", {value});
		}})`

func awaitNote(tab *chromium.Tab, text string) {
	tab.Await(text, func() bool { return strings.Contains(tab.Evaluate("notes.join()"), text) })
}

// The rows of the menu.
const (
	rowBot = iota
	rowTwo
	rowHost
	rowJoin
	rowReplays
	rowDemo
	rowLesson
	rowSettings
)

func menuRow(row int) chromium.Point { return chromium.Point{X: 200, Y: 165 + 60*float64(row)} }
func pageRow(row int) chromium.Point { return chromium.Point{X: 240, Y: 181 + 60*float64(row)} }

// skipLesson takes a newcomer to the menu.
func skipLesson(tab *chromium.Tab) {
	tab.AwaitTitle("Lesson")
	tab.Press("Escape")
	tab.AwaitTitle("Menu")
}

// choose opens a row of the menu.
func choose(tab *chromium.Tab, row int, title string) {
	tab.AwaitTitle("Menu")
	tab.Click(menuRow(row))
	tab.AwaitTitle(title)
}

func typed(tab *chromium.Tab) string { return tab.Evaluate("field.value") }

func setName(tab *chromium.Tab, name string) {
	choose(tab, rowSettings, "Settings")
	tab.Type(name)
	tab.Press("Escape")
	tab.AwaitTitle("Menu")
}

// name returns the player's name, as the settings show it.
func name(tab *chromium.Tab) string {
	choose(tab, rowSettings, "Settings")
	defer tab.Press("Escape")
	return typed(tab)
}

// fight walks and fires for a moment. Each call goes another way, and changes the input about six times a second.
func fight(tab *chromium.Tab, turn int) {
	key := [...]string{"KeyD", "KeyW", "KeyA", "KeyS"}[turn%4]
	tab.SetKey(key, true)
	time.Sleep(200 * time.Millisecond)
	tab.Press("Space")
	time.Sleep(300 * time.Millisecond)
	tab.SetKey(key, false)
}
