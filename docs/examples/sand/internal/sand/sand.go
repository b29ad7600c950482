// Package sand is the rules of a small game. Two cannons spray a pit with sand,
// which piles up and slides. Whoever's colour tops more of it at the end wins.
package sand

import (
	"slices"

	"github.com/backtrack-game/backtrack/sim/fixed"
)

// The pit's size in cells, and the game's rate.
const (
	Width  = 320
	Height = 200
	Rate   = 30
)

const (
	// maxGrains bounds the grains in the air, and so the size of the state.
	maxGrains = 4000
	// A cannon fires so many grains each tick that it pours, and in one burst.
	pourGrains, burstGrains = 6, 200
	burstReload             = 3 * Rate
	gravity                 = fixed.One / 8
	muzzleSpeed             = 5
)

// Input is a stick in the low byte, and buttons above it.
type Input uint16

// The buttons. Pour is held, and Burst is struck.
const (
	Pour Input = 1 << (8 + iota)
	Burst
)

// Aim returns the input of a stick, from -127 for straight down to 127 for straight up.
func Aim(stick int8) Input { return Input(uint8(stick)) }

func (in Input) angle() fixed.Num { return fixed.Pi / 2 * fixed.Num(int8(in)) / 127 }

// Cell is empty if it is 0, and otherwise holds the sand of player 1 or 2.
type Cell = uint8

// Grain is sand in the air.
type Grain struct {
	Pos, Vel fixed.Vec
	Owner    Cell
}

// Counters are the small part of the state.
type Counters struct {
	TicksLeft uint16
	Random    uint32
	Colours   [2]uint8
	Reload    [2]uint8
}

// State is the whole of a match.
type State struct {
	Counters
	Grains []Grain
	Cells  []Cell // row by row, from the top
}

// Score returns how many columns each player's sand is on top of.
func (s *State) Score() (columns [2]int) {
	for x := range Width {
		for y := range Height {
			if owner := s.Cells[y*Width+x]; owner != 0 {
				columns[owner-1]++
				break
			}
		}
	}
	return columns
}

func (s *State) step(inputs [2]Input) {
	s.TicksLeft--
	for player, input := range inputs {
		s.fire(player, input)
	}
	for i := range s.Grains {
		s.fly(&s.Grains[i])
	}
	s.Grains = slices.DeleteFunc(s.Grains, func(g Grain) bool { return g.Owner == 0 })
	s.slide()
}

// random returns a number from 0 to just under 1. The generator is in the state, so a rollback rewinds it.
func (s *State) random() fixed.Num {
	s.Random = s.Random*1664525 + 1013904223
	return fixed.Num(s.Random >> 16)
}

func (s *State) fire(player int, input Input) {
	count := 0
	if input&Pour != 0 {
		count = pourGrains
	}
	if s.Reload[player] > 0 {
		s.Reload[player]--
	} else if input&Burst != 0 {
		count, s.Reload[player] = burstGrains, burstReload
	}
	muzzle := fixed.Vec{X: fixed.FromInt(player * (Width - 1)), Y: fixed.FromInt(Height / 4)}
	facing := fixed.Num(1 - 2*player)
	for range min(count, maxGrains-len(s.Grains)) {
		angle := input.angle() + (s.random()-fixed.One/2)/4
		velocity := fixed.Vec{X: angle.Cos() * muzzleSpeed * facing, Y: -angle.Sin() * muzzleSpeed}
		s.Grains = append(s.Grains, Grain{Pos: muzzle, Vel: velocity, Owner: Cell(1 + player)})
	}
}

// fly moves a grain. One that lands goes on top of its column, and loses its owner.
func (s *State) fly(g *Grain) {
	g.Vel.Y += gravity
	g.Pos = g.Pos.Add(g.Vel)
	x, y := min(max(g.Pos.X.Floor(), 0), Width-1), min(g.Pos.Y.Floor(), Height)
	inPit := y >= 0 && y < Height
	inGap := inPit && s.Cells[y*Width+x] == 0
	if y < 0 || inGap {
		return
	}
	for y--; y >= 0; y-- {
		if cell := &s.Cells[y*Width+x]; *cell == 0 {
			*cell = g.Owner
			break
		}
	}
	g.Owner = 0
}

// slide lets each grain in the pit drop a row, straight or to this tick's side.
func (s *State) slide() {
	side := 1 - 2*int(s.TicksLeft%2)
	for at := len(s.Cells) - Width - 1; at >= 0; at-- {
		if s.Cells[at] == 0 {
			continue
		}
		to := at + Width
		if x := at%Width + side; s.Cells[to] != 0 && x >= 0 && x < Width {
			to += side
		}
		if s.Cells[to] == 0 {
			s.Cells[to], s.Cells[at] = s.Cells[at], 0
		}
	}
}

// Bot sweeps its cannon up and down, at a pace of its own.
func Bot(s *State, player int) Input {
	sweep := (fixed.FromInt(int(s.TicksLeft)/2) / fixed.Num(9+4*player)).Sin()
	return Aim(int8((sweep * 80).Floor())) | Pour | Burst
}
