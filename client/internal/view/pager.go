package view

import (
	"fmt"

	"github.com/backtrack-game/backtrack/client/internal/gfx/ui"
)

// A pager divides a list into pages. The page that shows is the one with the chosen item.
type pager struct{ perPage, count int }

func (p pager) pages() int { return max(1, (p.count+p.perPage-1)/p.perPage) }

// span returns the first item of a page, and the one after its last.
func (p pager) span(chosen int) (first, end int) {
	first = chosen - chosen%p.perPage
	return first, min(p.count, first+p.perPage)
}

// turn returns the item that is chosen once the input has had its say.
func (p pager) turn(u *ui.UI, chosen int) int {
	switch {
	case u.Moved(ui.Previous):
		return p.step(chosen, -1)
	case u.Moved(ui.Next):
		return p.step(chosen, 1)
	}
	return chosen
}

// step returns the first item of a page nearby.
func (p pager) step(chosen, by int) int { return ui.Cycle(chosen/p.perPage, by, p.pages()) * p.perPage }

// hints says how to turn the page, if there is more than one.
func (p pager) hints(a *App, chosen int) []ui.Hint {
	if p.pages() == 1 {
		return nil
	}
	return []ui.Hint{a.previousNext(fmt.Sprintf("page %d of %d", chosen/p.perPage+1, p.pages()))}
}
