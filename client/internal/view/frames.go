package view

import (
	"context"
	"slices"
	"time"

	"github.com/backtrack-game/backtrack/client/internal/device"
	"github.com/backtrack-game/backtrack/client/internal/gfx/pacing"
	"github.com/backtrack-game/backtrack/client/internal/gfx/ui"
	"github.com/backtrack-game/backtrack/sim"
)

// How often a screen that wants no motion is drawn.
const (
	menuPeriod    = time.Second / 30
	blurredPeriod = time.Second / 10
	// hiddenPeriod draws nothing. It only notices what the match has done.
	hiddenPeriod = time.Second / 4
)

// pollPeriod is how often the devices are read while they steer, so that a tick
// takes input of about this age. No keyboard reports more often.
const pollPeriod = time.Millisecond

// Run shows the game until the player quits or ctx ends, and then leaves any
// match politely.
func (a *App) Run(ctx context.Context) {
	defer a.Wait()
	defer a.Quit()
	var due time.Time
	for len(a.screens) > 0 && ctx.Err() == nil {
		for _, event := range a.Display.Events(a.waitFor(due)) {
			a.Handle(event)
		}
		frame := pacing.Frame{Due: due, Began: pacing.Now()}
		if frame.Began.Before(due) || a.awaitsDisplay() {
			continue
		}
		a.noteLateness(frame)
		a.passAt(a.momentOf(frame), ui.Input{})
		a.present()
		frame.Painted, frame.Returned = a.UI.List().Painted, pacing.Now()
		due = a.nextFrame(frame)
	}
}

// noteLateness keeps a mean, over about a second of a menu, of how late frames begin.
func (a *App) noteLateness(frame pacing.Frame) {
	const frames, longest = 30, 100 * time.Millisecond
	a.lateness += (min(frame.Began.Sub(frame.Due), longest) - a.lateness) / frames
}

// Busy reports whether this computer is keeping the game waiting, by half a tick or more.
func (a *App) Busy() bool { return a.lateness > time.Second/sim.TicksPerSecond/2 }

// paced reports whether the display says when to draw, and so needs no pacer.
func (a *App) paced() bool {
	_, paced := a.Display.(device.Paced)
	return paced
}

// awaitsDisplay reports whether such a display is still busy with the last frame. Input is read all the while.
func (a *App) awaitsDisplay() bool {
	display, paced := a.Display.(device.Paced)
	return paced && !a.Hidden && !display.Ready()
}

// hurried reports whether the way from a key to the screen is being kept short.
func (a *App) hurried() bool {
	return a.Settings.LowLatency && a.Wants.Motion && !a.Hidden && !a.paced()
}

// waitFor returns how long the devices may go unread, given when the next frame is due.
func (a *App) waitFor(due time.Time) time.Duration {
	if a.awaitsDisplay() {
		return hiddenPeriod
	}
	if a.hurried() && a.Wants.Steering && !a.blurred {
		return min(due.Sub(pacing.Now()), pollPeriod)
	}
	return due.Sub(pacing.Now())
}

// momentOf returns the time that a frame is to show. A sleep ends up to a couple
// of milliseconds late, which must not make the motion between two flips uneven.
func (a *App) momentOf(frame pacing.Frame) time.Time {
	lead, leading := a.Lead()
	onTime := frame.Began.Sub(frame.Due) < lead
	if leading && onTime && frame.Due.After(a.UI.Now) {
		return frame.Due
	}
	return frame.Began
}

// Lead returns how long before its flip a frame is begun, where that is known.
func (a *App) Lead() (lead time.Duration, leading bool) {
	lead, leading = a.pacer.Lead()
	return lead, leading && a.Settings.LowLatency
}

// present shows the latest pass, unless the window is hidden or shows it already. A frame that fails is dropped.
func (a *App) present() {
	frame := a.UI.List()
	unchanged := !a.Wants.Motion && !a.undrawn && slices.Equal(frame.Ops, a.presented)
	if a.Hidden || unchanged {
		return
	}
	a.presented = append(a.presented[:0], frame.Ops...)
	frame.Painted = pacing.Now()
	err := a.Display.Present(frame)
	if err != nil && !a.undrawn {
		a.Warn(err.Error())
	}
	a.undrawn = err != nil
}

// nextFrame returns when the frame after this one is due.
func (a *App) nextFrame(frame pacing.Frame) time.Time {
	switch {
	case a.hurried():
		return a.pacer.Next(frame, a.Display.FramePeriod(), a.Wants.Lull)
	case a.Hidden:
		return frame.Beat(hiddenPeriod)
	case a.Wants.Motion && a.paced():
		return frame.Began
	case a.Wants.Motion:
		return frame.Beat(pacing.Brisk(a.Display.FramePeriod()))
	case a.blurred:
		return frame.Beat(blurredPeriod)
	}
	return frame.Beat(menuPeriod)
}

// KeyToScreen estimates the mean time from a key to the flip that shows it, with
// an input delay in ticks. Where the flips are not being led, it is the least that
// it could be: the driver's queue, which cannot be seen, comes on top.
func (a *App) KeyToScreen(delay int) (estimate time.Duration, complete bool) {
	const tick = time.Second / sim.TicksPerSecond
	refresh := a.Display.FramePeriod()
	toTick, toFrame := tick/2+time.Duration(delay)*tick, refresh/2
	if lead, leading := a.Lead(); leading {
		return pollPeriod/2 + toTick + toFrame + lead, true
	}
	return toTick + toFrame, false
}
