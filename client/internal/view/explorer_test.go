package view_test

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/backtrack-game/backtrack/client/internal/device"
	"github.com/backtrack-game/backtrack/client/internal/gfx/ui"
	"github.com/backtrack-game/backtrack/client/internal/view"
	"github.com/backtrack-game/backtrack/client/internal/view/menu"
	"github.com/backtrack-game/backtrack/client/internal/view/viewtest"
)

// A player can also be made to meet a friend.
type player struct{ *viewtest.Player }

const menuScreen = "menu.mainScreen"

// nameOf returns a screen's type, with its package.
func nameOf(s view.Screen) string { return strings.TrimPrefix(fmt.Sprintf("%T", s), "*") }

// A place is a screen in one of its states, as far as a player can tell them apart.
type place struct {
	screens         string // their types, from the menu up
	title           string // less its codes, names and numbers
	controls, links int
}

var particulars = regexp.MustCompile(`:.*|\S*[A-Z\d]{5}\S*|\d`)

func (p *player) place() place {
	if len(p.Screens()) == 0 { // it has quit, and is started again
		p.Push(menu.New())
	}
	p.Look()
	p.Look() // the first may have changed the screen
	var screens []string
	for _, s := range p.Screens() {
		screens = append(screens, nameOf(s))
	}
	controls, links := p.UI.Targets()
	return place{strings.Join(screens, " "), particulars.ReplaceAllString(p.Wants.Title, ""), len(controls), len(links)}
}

// A hand has one device, and lists all that it can do at a place. The likeliest ways
// back come last, so that a place which is visited only once is seen before it is left.
type hand func(p *player, at place) []func()

var hands = map[string]hand{"keyboard": keyboardMoves, "pad": padMoves, "mouse": mouseMoves, "finger": fingerMoves}

func keyboardMoves(p *player, at place) []func() {
	tap := func(key device.Key) func() { return func() { p.Tap(key) } }
	presses := p.pressEach(at, tap(device.KeyDown), tap(device.KeyLeft), tap(device.KeyEnter))
	return append(presses, tap(device.KeyEnter), tap(device.KeyEscape))
}

func padMoves(p *player, at place) []func() {
	press := func(button device.Button) func() { return func() { p.Press(button) } }
	presses := p.pressEach(at, press(device.PadDown), press(device.PadLeft), press(device.PadSouth))
	return append(presses, press(device.PadSouth), press(device.PadNorth), press(device.PadWest), press(device.PadEast), press(device.PadStart))
}

func mouseMoves(p *player, _ place) (moves []func()) {
	if p.Wants.Steering { // a mouse that takes the aim changes the hints, which moves them
		p.Handle(device.PointerEvent{})
		p.Handle(device.PointerEvent{At: p.Window.Pixels.Div(2)})
		p.Look()
	}
	controls, links := p.UI.Targets()
	for _, target := range slices.Concat(controls, links) {
		moves = append(moves, func() {
			p.Handle(device.PointerEvent{At: p.UI.Pixel(target.Center())})
			p.PassAt(p.UI.Now.Add(ui.Dwell), ui.Input{})
			p.Click(target)
		})
	}
	return moves
}

func fingerMoves(p *player, _ place) (moves []func()) {
	controls, links := p.UI.Targets()
	for _, target := range slices.Concat(controls, links) {
		moves = append(moves, func() { p.Touch(target) })
	}
	return moves
}

// pressEach returns a move for each control, which steps the focus onto it and accepts.
func (p *player) pressEach(at place, down, left, accept func()) (moves []func()) {
	for control := range ui.Focus(at.controls) {
		moves = append(moves, func() {
			for _, step := range slices.Concat(slices.Repeat([]func(){down}, at.controls), slices.Repeat([]func(){left}, at.controls)) {
				if p.place() != at { // a match has moved on by itself
					return
				}
				if p.UI.Focused() == control {
					accept()
					return
				}
				step()
			}
			p.T.Errorf("control %d of %v cannot be given the focus", control, at)
		})
	}
	return moves
}

// A way is what came of one move at one place.
type way struct {
	to     place
	byHand bool
}

// An explorer tries every move at every place that it comes to, and maps where each leads.
type explorer struct {
	*player
	hand hand
	// events are what can happen at a place with no help from the hand, such as a friend arriving.
	events func(p *player, at place) []func()

	ways  map[place][]way // in the order of the moves, as far as those have been tried
	moves map[place]int
}

func (e *explorer) explore() {
	e.ways, e.moves = map[place][]way{}, map[place]int{}
	usual := e.Settings
	const maxSteps = 3000 // several times what it takes
	for range maxSteps {
		if len(e.Screens()) == 1 {
			e.Settings, e.Window.Copied = usual, ""
		}
		here := e.place()
		byHand := e.hand(e.player, here)
		moves := slices.Concat(byHand, e.events(e.player, here))
		e.moves[here] = max(e.moves[here], len(moves))
		next, ok := e.nextMove(here)
		if !ok {
			return
		}
		if next == len(e.ways[here]) {
			e.ways[here] = append(e.ways[here], way{})
		}
		e.LowerGuard() // as it would be after a moment
		if next < len(moves) {
			moves[next]()
		}
		e.ways[here][next] = way{e.place(), next < len(byHand)}
	}
	e.T.Errorf("the explorer goes round in circles, at %v", e.place())
}

// nextMove returns the first move toward the nearest place that has one untried.
func (e *explorer) nextMove(here place) (move int, ok bool) {
	firstMove := map[place]int{here: len(e.ways[here])}
	for queue := []place{here}; len(queue) > 0; queue = queue[1:] {
		from := queue[0]
		if moves, known := e.moves[from]; !known || len(e.ways[from]) < moves {
			return firstMove[from], true
		}
		for move, w := range e.ways[from] {
			// A way online is not taken twice, since each time it stretches a code.
			goesOnline := isOnline(w.to) && !isOnline(from)
			if _, queued := firstMove[w.to]; queued || goesOnline {
				continue
			}
			if firstMove[w.to] = firstMove[from]; from == here {
				firstMove[w.to] = move
			}
			queue = append(queue, w.to)
		}
	}
	return 0, false
}

func isOnline(at place) bool { return strings.Contains(at.screens, "online.gameScreen") }

// deadEnds returns the places from which the hand has tried everything, and found no way to the menu.
func (e *explorer) deadEnds() (dead []place) {
	for start := range e.moves {
		if !e.mayReachMenu(start) {
			dead = append(dead, start)
		}
	}
	return dead
}

func (e *explorer) mayReachMenu(start place) bool {
	reached := []place{start}
	for i := 0; i < len(reached); i++ {
		from := reached[i]
		if untried := len(e.ways[from]) < e.moves[from]; untried || from.screens == menuScreen {
			return true
		}
		for _, w := range e.ways[from] {
			if w.byHand && !slices.Contains(reached, w.to) {
				reached = append(reached, w.to)
			}
		}
	}
	return false
}
