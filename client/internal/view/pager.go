package view

import (
	"fmt"

	"github.com/backtrack-game/backtrack/client/internal/gfx/ui"
)

// A Pager divides a list into pages. The page that shows is the one with the chosen item.
type Pager struct{ PerPage, Count int }

func (p Pager) pages() int { return max(1, (p.Count+p.PerPage-1)/p.PerPage) }

// Span returns the first item of a page, and the one after its last.
func (p Pager) Span(chosen int) (first, end int) {
	first = chosen - chosen%p.PerPage
	return first, min(p.Count, first+p.PerPage)
}

// Turn returns the item that is chosen once the input has had its say.
func (p Pager) Turn(u *ui.UI, chosen int) int {
	switch {
	case u.Moved(ui.Previous):
		return p.Step(chosen, -1)
	case u.Moved(ui.Next):
		return p.Step(chosen, 1)
	}
	return chosen
}

// Step returns the first item of a page nearby.
func (p Pager) Step(chosen, by int) int {
	return ui.Cycle(chosen/p.PerPage, by, p.pages()) * p.PerPage
}

// Hints says how to turn the page, if there is more than one.
func (p Pager) Hints(a *App, chosen int) []ui.Hint {
	if p.pages() == 1 {
		return nil
	}
	return []ui.Hint{a.PreviousNext(fmt.Sprintf("page %d of %d", chosen/p.PerPage+1, p.pages()))}
}
