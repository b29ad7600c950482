package main

import (
	"fmt"
	"os"

	"golang.org/x/term"

	"github.com/backtrack-game/backtrack/docs/examples/sand/internal/sand"
)

// scale is how many cells a side of a dot covers. A character is two dots, so the pit takes 80 by 25.
const scale = 4

// terminal is the keys and the screen. Without a real one, a bot plays and only the words are printed.
type terminal struct {
	saved  *term.State // nil if there is no real one
	keys   chan byte
	player int
	status string

	stick   int8
	buttons sand.Input
}

func openTerminal() (ui *terminal, err error) {
	ui = &terminal{keys: make(chan byte, 16), buttons: sand.Pour}
	if !term.IsTerminal(int(os.Stdin.Fd())) {
		return ui, nil
	}
	if ui.saved, err = term.MakeRaw(int(os.Stdin.Fd())); err != nil {
		return nil, err
	}
	go func() {
		for key := make([]byte, 1); ; ui.keys <- key[0] {
			if _, err := os.Stdin.Read(key); err != nil {
				return
			}
		}
	}()
	fmt.Print("\x1b[2J")
	return ui, nil
}

func (ui *terminal) close() error {
	if ui.saved == nil {
		return nil
	}
	fmt.Print("\r\n")
	return term.Restore(int(os.Stdin.Fd()), ui.saved)
}

func (ui *terminal) readKeys() (taunt, quit bool) {
	const stickStep, ctrlC = 8, 3
	for range len(ui.keys) {
		switch <-ui.keys {
		case 'w':
			ui.stick = min(ui.stick, 127-stickStep) + stickStep
		case 's':
			ui.stick = max(ui.stick, stickStep-127) - stickStep
		case ' ':
			ui.buttons |= sand.Burst
		case 't':
			taunt = true
		case 'q', ctrlC:
			quit = true
		}
	}
	return taunt, quit
}

// input keeps a struck key until a tick has taken it, since the odd frame plays none.
func (ui *terminal) input(s *sand.State) sand.Input {
	if ui.saved == nil {
		return sand.Bot(s, ui.player)
	}
	input := sand.Aim(ui.stick) | ui.buttons
	ui.buttons &^= sand.Burst
	return input
}

func (ui *terminal) say(text string) {
	if ui.status = text; ui.saved == nil {
		fmt.Println(text)
	}
}

func (ui *terminal) draw(s *sand.State) {
	if ui.saved == nil {
		return
	}
	screen := []byte("\x1b[H")
	if s != nil {
		screen = fmt.Appendf(appendPit(screen, s), "%v  %d s  w/s aim, space bursts, t taunts, q quits\x1b[K\r\n", s.Score(), s.TicksLeft/sand.Rate)
	}
	fmt.Printf("%s%s\x1b[K", screen, ui.status)
}

func appendPit(screen []byte, s *sand.State) []byte {
	var dots [sand.Height / scale][sand.Width / scale]sand.Cell
	for at, owner := range s.Cells {
		if owner != 0 {
			dots[at/sand.Width/scale][at%sand.Width/scale] = owner
		}
	}
	for _, g := range s.Grains {
		if x, y := g.Pos.X.Floor(), g.Pos.Y.Floor(); min(x, y) >= 0 && x < sand.Width && y < sand.Height {
			dots[y/scale][x/scale] = g.Owner
		}
	}
	// The colours are in the terminal's own order, after black.
	known := uint8(len(sand.Colours))
	ink := [3]uint8{0, 1 + s.Colours[0]%known, 1 + s.Colours[1]%known}
	for y := 0; y < len(dots); y += 2 {
		for x := range dots[y] {
			screen = fmt.Appendf(screen, "\x1b[3%d;4%dm▀", ink[dots[y][x]], ink[dots[y+1][x]])
		}
		screen = append(screen, "\x1b[m\r\n"...)
	}
	return screen
}
