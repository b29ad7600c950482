package view

import (
	"fmt"

	"github.com/backtrack-game/backtrack/client/internal/gfx/draw"
	"github.com/backtrack-game/backtrack/client/internal/gfx/theme"
	"github.com/backtrack-game/backtrack/client/internal/gfx/ui"
	"github.com/backtrack-game/backtrack/sim"
)

// The layout that the menus share, in units.
const (
	FooterHeight = 44
	PageMargin   = 80
	ColumnWidth  = 440
	ColumnGap    = 50
)

// Stage returns the middle of the canvas, which has one size in any window.
func (a *App) Stage() draw.Rect {
	return a.UI.Bounds().Center().Around(draw.MinWidth, draw.MinHeight)
}

// Page draws a menu's title, and returns the space beneath it.
func (a *App) Page(title, subtitle string) draw.Rect {
	u, area := &a.UI, a.Stage().Inset(PageMargin, 0)
	a.Wants.Title = title
	head := area.CutTop(156)
	area.CutBottom(FooterHeight + 24)
	drawBackLink(u, draw.Box(head.X-12, head.Y+4, 100, 38))
	u.Text(title, draw.Pt(head.X, head.Y+70), theme.Title)
	u.Text(u.Fit(subtitle, head.W, theme.Body), draw.Pt(head.X, head.Y+114), theme.Body)
	return area
}

// drawBackLink is the way off a page for a mouse.
func drawBackLink(u *ui.UI, area draw.Rect) {
	style, y := theme.Heading.Sized(16).In(theme.Muted), area.Center().Y
	if u.Link(area, ui.Input{Action: ui.Back}) {
		style.Color = theme.Accent
	}
	u.Icon(draw.Chevron, draw.Pt(area.X+18, y), 7, draw.West, style.Color)
	u.Text("Back", draw.Pt(area.X+32, y), style)
}

// Columns splits a page into controls on the left and a picture on the right.
func Columns(page draw.Rect) (left, right draw.Rect) {
	left = page.CutLeft(ColumnWidth)
	page.CutLeft(ColumnGap)
	return left, page
}

// Dialog returns the inside of a card in the middle of the screen. It dims what
// shows of the maze, and no more: without a GPU, dimming all would double the time of a frame.
func (a *App) Dialog(width, height float64) draw.Rect {
	u := &a.UI
	card := u.Bounds().Center().Around(width, height)
	if maze := a.Maze; maze.W > 0 {
		// The margins allow for shake, and for the card's round corners.
		maze, hidden := maze.Inset(-12, -4), card.Inset(16, 16)
		for _, strip := range [...]draw.Rect{
			maze.CutTop(max(0, hidden.Y-maze.Y)), maze.CutBottom(max(0, maze.Bottom()-hidden.Bottom())),
			maze.CutLeft(max(0, hidden.X-maze.X)), maze.CutRight(max(0, maze.Right()-hidden.Right())),
		} {
			u.Fill(strip, theme.Night.Fade(0.62))
		}
	}
	u.Card(card)
	return card.Inset(32, 28)
}

// Clock writes a number of ticks as minutes and seconds.
func Clock(ticks int32) string {
	seconds := ticks / sim.TicksPerSecond
	return fmt.Sprintf("%d:%02d", seconds/60, seconds%60)
}

// OnOff writes a switch.
func OnOff(on bool) string {
	if on {
		return "On"
	}
	return "Off"
}
