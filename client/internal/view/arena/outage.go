package arena

import (
	"fmt"
	"math"
	"strconv"

	"github.com/backtrack-game/backtrack/client/internal/gfx/draw"
	"github.com/backtrack-game/backtrack/client/internal/gfx/theme"
	"github.com/backtrack-game/backtrack/client/internal/gfx/ui"
	"github.com/backtrack-game/backtrack/client/internal/match"
	"github.com/backtrack-game/backtrack/client/internal/sound"
	"github.com/backtrack-game/backtrack/client/internal/view"
	"github.com/backtrack-game/backtrack/p2p/rollback"
)

// DrawOutage says that an online match is standing still, and how long it will wait.
// It takes the scoreboard's place and leaves the maze as it is, since play may
// resume at any moment and the player must see what is coming.
func DrawOutage(a *view.App, status *match.OnlineStatus) {
	u := &a.UI
	a.Wants.Title = "Reconnecting"
	band := draw.Box(0, max(0, a.Maze.Y-scoreboardHeight), u.Bounds().W, scoreboardHeight)
	u.Fill(band, theme.Panel)

	left := math.Ceil(max(0, status.Deadline.Sub(u.Now).Seconds()))
	headline := fmt.Sprintf("Reconnecting: waiting %.0f s more", left)
	u.Text(headline, band.Center().Add(0, -13), theme.Heading.In(theme.Gold).Aligned(draw.Center))
	advice := "The connection has gone quiet. If it comes back, play resumes where it stopped."
	if status.Room != nil {
		advice += " If your friend's game crashed, they can join again as they did before."
	}
	u.Text(advice, band.Center().Add(0, 16), theme.Small.In(theme.Ink).Aligned(draw.Center))
}

// CountIn shows and sounds the count before play resumes.
func (r *Arena) CountIn(a *view.App, status *match.OnlineStatus) {
	a.Wants.Title = "Resuming"
	if number := DrawCountIn(&a.UI, status, a.Maze.Center()); number != r.counted {
		r.counted = number
		a.Play(sound.Count)
	}
}

// DrawCountIn draws 3, 2 or 1, and returns it. It has no card, which would hide the players.
func DrawCountIn(u *ui.UI, status *match.OnlineStatus, at draw.Point) (number int) {
	const numbers = 3
	number = int(math.Ceil(numbers * float64(status.ResumesIn) / float64(rollback.ResumeCount)))
	count := banner{text: strconv.Itoa(number), color: theme.Gold.Fade(0.8), opacity: 1, bare: true}
	count.draw(u, at)
	return number
}

// WhyStopped says why an online game will play no more.
func WhyStopped(status *match.OnlineStatus) string {
	switch {
	case status.Failure != nil:
		return view.Sentence(status.Failure.Message)
	case status.Lobby.Together && !status.Watching:
		return "The other player has gone."
	}
	return "The connection was closed."
}
