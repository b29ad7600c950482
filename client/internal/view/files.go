package view

import (
	"os"
	"path/filepath"

	"github.com/backtrack-game/backtrack/client/internal/device"
	"github.com/backtrack-game/backtrack/client/internal/gfx/ui"
	"github.com/backtrack-game/backtrack/client/internal/newfile"
	"github.com/backtrack-game/backtrack/p2p/plain"
)

// This file is how a player gets at the game's files. On a desktop they open its folders.
// In a browser they cannot, so the display carries files in and out.

const (
	openKey = device.KeyO
	saveKey = device.KeyF
)

// Where names one of the game's folders as the player knows it.
func (a *App) Where(dir string) string {
	if a.Files != nil {
		return "this browser"
	}
	return plain.Line(dir)
}

// Named names a file in one of those as the player knows it.
func (a *App) Named(path string) string {
	if a.Files != nil {
		_, path = filepath.Split(path)
	}
	return path
}

// Give saves a new file for the player to keep, and returns its name. Any goroutine may call it.
func (a *App) Give(wanted string, content []byte) (name string, err error) {
	if a.Files == nil {
		return newfile.Save(wanted, content)
	}
	a.Files.SaveFile(a.Named(wanted), content)
	return a.Named(wanted), nil
}

// OpenFile asks for a file if the input says to, and returns any that has come.
func (a *App) OpenFile(extensions ...string) *device.File {
	if a.Files != nil && a.UI.TookKey(openKey) {
		a.Files.PickFile(extensions...)
	}
	return a.UI.Input.File
}

// SaveFile hands the player a copy of one of the game's files, if the input says to.
func (a *App) SaveFile(path string) {
	if a.Files == nil || !a.UI.TookKey(saveKey) {
		return
	}
	content, err := os.ReadFile(path)
	if a.Report(err); err == nil {
		a.Files.SaveFile(a.Named(path), content)
	}
}

// OpenFileHint is the hint for [App.OpenFile], if that can be done.
func (a *App) OpenFileHint() []ui.Hint { return a.fileHint("open a file", openKey) }

// SaveFileHint is the hint for [App.SaveFile], if that can be done.
func (a *App) SaveFileHint() []ui.Hint { return a.fileHint("save as a file", saveKey) }

func (a *App) fileHint(does string, key device.Key) []ui.Hint {
	if a.Files == nil {
		return nil
	}
	return []ui.Hint{{Does: does, Keys: []string{a.KeyLabel(key)}, Clicks: []ui.Input{{Key: key}}}}
}
