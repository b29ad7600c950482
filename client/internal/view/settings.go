package view

import (
	"fmt"

	"github.com/backtrack-game/backtrack/client/internal/gfx/draw"
	"github.com/backtrack-game/backtrack/client/internal/gfx/ui"
	"github.com/backtrack-game/backtrack/client/internal/settings"
)

// This file is the settings that more than one screen can change.

// SetFullscreen changes the window and the setting, or says why it cannot.
func (a *App) SetFullscreen(on bool) {
	if err := a.Display.SetFullscreen(on); err != nil {
		a.Notify("Cannot change the window: " + err.Error())
		return
	}
	a.Settings.Fullscreen = on
}

// SaveSettings keeps any that have changed, or says why it cannot.
func (a *App) SaveSettings() {
	if a.Options.Save == nil || a.Settings == a.saved {
		return
	}
	if err := a.Options.Save(a.saved, a.Settings); err != nil {
		a.Report(err)
		return
	}
	a.saved = a.Settings
}

// VolumeChoice draws the control for the volume.
func (a *App) VolumeChoice(row draw.Rect) {
	const notch = 10
	volume := &a.Settings.Volume
	step := a.UI.Choice(row, "Volume", fmt.Sprintf("%d%%", *volume))
	*volume = max(0, min(settings.MaxVolume, *volume+settings.Volume(step*notch)))
}

// DelayChoice draws the control for the input delay, and reports whether it was changed.
func (a *App) DelayChoice(row draw.Rect) bool {
	delay := &a.Settings.Delay
	step := a.UI.Choice(row, "Input delay", delayName(*delay))
	*delay = settings.AutoDelay + ui.Cycle(*delay-settings.AutoDelay, step, int(settings.MaxDelay-settings.AutoDelay)+1)
	return step != 0
}

func delayName(d settings.Delay) string {
	switch d {
	case settings.AutoDelay:
		return "Auto"
	case 1:
		return "1 tick"
	}
	return d.String() + " ticks"
}

// KeySets returns both players' keys.
func (a *App) KeySets() [2]*settings.Keys {
	return [2]*settings.Keys{&a.Settings.Player1, &a.Settings.Player2}
}
