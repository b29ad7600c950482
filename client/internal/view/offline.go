package view

import (
	"math/rand/v2"
	"slices"

	"github.com/backtrack-game/backtrack/client/internal/gfx/draw"
	"github.com/backtrack-game/backtrack/client/internal/gfx/ui"
	"github.com/backtrack-game/backtrack/client/internal/match"
	"github.com/backtrack-game/backtrack/sim"
	"github.com/backtrack-game/backtrack/sim/modes"
)

// offlineScreen is a match against a bot, or between two people at this machine.
type offlineScreen struct {
	match  *match.Offline
	arena  arena
	pause  pauseCard
	result resultCard
}

// PlayBot starts a match against a bot.
func (a *App) PlayBot(wish modes.Wish, strength sim.Strength) error {
	return a.showOffline(wish, a.againstBot(strength))
}

// PlayTwo starts a match between two people at this machine.
func (a *App) PlayTwo(wish modes.Wish) error {
	return a.showOffline(wish, [2]match.Player{
		{Name: a.settings.Name, Pilot: a.controls.set(0), Person: true},
		{Pilot: a.controls.set(1), Person: true},
	})
}

func (a *App) againstBot(strength sim.Strength) [2]match.Player {
	return [2]match.Player{
		a.person(),
		{Name: sentence(strength.String()) + " bot", Pilot: match.Fighter(strength, rand.Uint64())},
	}
}

// person returns the player of someone who is alone at this machine.
func (a *App) person() match.Player {
	return match.Player{Name: a.settings.Name, Pilot: a.Pilot(), Person: true}
}

func (a *App) showOffline(wish modes.Wish, players [2]match.Player) error {
	m, err := match.StartOffline(match.OfflineConfig{Wish: wish, Players: players, Replays: a.options.Replays, Warn: a.warn})
	if err != nil {
		return err
	}
	a.push(&offlineScreen{match: m})
	return nil
}

func (s *offlineScreen) run(a *App) {
	frame := s.match.Status()
	s.arena.draw(a, s.result.behind(a, frame), footerHeight)
	if a.showHUD {
		a.drawHUD(frame, nil)
	}
	var leave bool
	if frame.Over() {
		s.pause = pauseCard{} // it may have opened on the last tick
		var rematch bool
		if rematch, leave = s.result.run(a, frame, rematchOffer{possible: true}); rematch {
			s.match.Rematch()
		}
	} else {
		leave = s.play(a, frame)
	}
	if leave {
		a.pop()
	}
}

func (s *offlineScreen) play(a *App, frame *match.Frame) (leave bool) {
	wasOpen := s.pause.open
	// Nobody is watching a minimised window, and the bot would not wait.
	if s.pause.toggle(&a.ui); a.hidden {
		s.pause.open = true
	}
	if s.pause.open {
		a.wants.motion = false
		leave = s.pause.run(a, "Paused", "Take your time.", 1, func(column *draw.Rect) {
			if a.ui.Button(ui.Row(column), "Start again", "") {
				s.match.Rematch()
				s.pause.open = false
			}
		})
	} else {
		a.wants.steering = true
		s.drawHints(a, frame)
	}
	if s.pause.open != wasOpen {
		s.match.Pause(s.pause.open)
	}
	return leave
}

func (s *offlineScreen) drawHints(a *App, frame *match.Frame) {
	pause := a.either("pause", "Esc", "Start")
	if !frame.Local[1] {
		a.footer(append(a.steeringHints(hasMoves(frame)), pause)...)
		return
	}
	var hints [2][]ui.Hint
	for seat, keys := range a.keySets() {
		if hints[seat] = tint(a.keyHints(keys, hasMoves(frame)), true, seat); hasMoves(frame) {
			hints[seat] = withoutAim(hints[seat])
		}
	}
	a.footer(slices.Concat(hints[0], []ui.Hint{pause}, hints[1])...)
}

func (s *offlineScreen) close(a *App) {
	a.release(s.match)
	a.saveSettings()
}
