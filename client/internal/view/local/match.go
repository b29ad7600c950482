package local

import (
	"slices"

	"github.com/backtrack-game/backtrack/client/internal/gfx/draw"
	"github.com/backtrack-game/backtrack/client/internal/gfx/ui"
	"github.com/backtrack-game/backtrack/client/internal/match"
	"github.com/backtrack-game/backtrack/client/internal/view"
	"github.com/backtrack-game/backtrack/client/internal/view/arena"
	"github.com/backtrack-game/backtrack/sim"
	"github.com/backtrack-game/backtrack/sim/modes"
)

// matchScreen is a match against a bot, or between two people at this machine.
type matchScreen struct {
	match  *match.Offline
	arena  arena.Arena
	pause  arena.PauseCard
	result arena.ResultCard
	// stronger, unless it is nil, starts the same match against the next bot.
	stronger *view.Answer
}

// PlayBot starts a match against a bot.
func PlayBot(a *view.App, wish modes.Wish, strength sim.Strength) error {
	s, err := start(a, wish, a.AgainstBot(strength))
	if err == nil && strength < sim.Hard {
		s.stronger = &view.Answer{Text: "Take on the " + view.BotName(strength+1), Do: func() {
			a.Pop()
			a.Report(PlayBot(a, wish, strength+1))
		}}
	}
	return err
}

// PlayTwo starts a match between two people at this machine.
func PlayTwo(a *view.App, wish modes.Wish) error {
	_, err := start(a, wish, [2]match.Player{
		{Name: a.Settings.Name, Pilot: a.Controls.Set(0), Person: true},
		{Pilot: a.Controls.Set(1), Person: true},
	})
	return err
}

func start(a *view.App, wish modes.Wish, players [2]match.Player) (*matchScreen, error) {
	m, err := match.StartOffline(match.OfflineConfig{Wish: wish, Players: players, Replays: a.Options.Replays, Warn: a.Warn})
	if err != nil {
		return nil, err
	}
	s := &matchScreen{match: m}
	a.Push(s)
	return s, nil
}

// Show shows a match at this machine, and closes it when the player leaves.
func Show(a *view.App, m *match.Offline) { a.Push(&matchScreen{match: m}) }

func (s *matchScreen) Run(a *view.App) {
	frame := s.match.Status()
	s.arena.Draw(a, s.result.Behind(a, frame), view.FooterHeight)
	if a.ShowHUD {
		arena.DrawHUD(a, frame, nil)
	}
	var leave bool
	if frame.Over() {
		s.pause = arena.PauseCard{} // it may have opened on the last tick
		var rematch bool
		offer := arena.RematchOffer{Possible: true}
		if frame.ConfirmedWorld.Winner == sim.Player1Won {
			offer.Instead = s.stronger
		}
		if rematch, leave = s.result.Run(a, frame, offer); rematch {
			s.match.Rematch()
		}
	} else {
		leave = s.play(a, frame)
	}
	if leave {
		a.Pop()
	}
	arena.ObeyClipKey(a)
}

func (s *matchScreen) play(a *view.App, frame *match.Frame) (leave bool) {
	wasOpen := s.pause.Open
	// Nobody is watching a minimised window, and the bot would not wait.
	if s.pause.Toggle(&a.UI); a.Hidden {
		s.pause.Open = true
	}
	if s.pause.Open {
		a.Wants.Motion = false
		leave = s.pause.Run(a, "Paused", "Take your time.", 1, func(column *draw.Rect) {
			if a.UI.Button(ui.Row(column), "Start again", "") {
				s.match.Rematch()
				s.pause.Open = false
			}
		})
	} else {
		a.Wants.Steering = true
		s.drawHints(a, frame)
	}
	if s.pause.Open != wasOpen {
		s.match.Pause(s.pause.Open)
	}
	return leave
}

func (s *matchScreen) drawHints(a *view.App, frame *match.Frame) {
	pause := a.Either("pause", "Esc", "Start")
	if !frame.Local[1] {
		a.Footer(append(a.SteeringHints(view.HasMoves(frame)), pause)...)
		return
	}
	var hints [2][]ui.Hint
	for seat, keys := range a.KeySets() {
		if hints[seat] = inColorOf(seat, a.KeyHints(keys, view.HasMoves(frame))); view.HasMoves(frame) {
			hints[seat] = view.WithoutAim(hints[seat])
		}
	}
	a.Footer(slices.Concat(hints[0], []ui.Hint{pause}, hints[1])...)
}

func (s *matchScreen) Close(a *view.App) {
	a.Release(s.match)
	a.SaveSettings()
}
