package view

import (
	"time"

	"github.com/backtrack-game/backtrack/client/internal/gfx/ui"
)

const LongestGuard = longestGuard

func (a *App) PassAt(now time.Time, input ui.Input) { a.passAt(now, input) }
