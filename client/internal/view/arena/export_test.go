package arena

import (
	"github.com/backtrack-game/backtrack/client/internal/match"
	"github.com/backtrack-game/backtrack/client/internal/view"
)

// KeyToScreen returns what the HUD shows for that.
func KeyToScreen(a *view.App, net *match.Net) string { return windowFigures(a, net)[1].value }
