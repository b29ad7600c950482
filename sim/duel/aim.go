package duel

import (
	"github.com/backtrack-game/backtrack/sim"
	"github.com/backtrack-game/backtrack/sim/fixed"
)

// Directions is how many ways a player can aim.
const Directions = 64

const (
	halfTurn   = Directions / 2
	eighthTurn = Directions / 8
)

// Aim is a direction, in 64ths of a turn anticlockwise from the right.
type Aim uint8

// units holds a vector of length one for each aim. Opposite aims are exactly opposite.
var units = func() (units [Directions]fixed.Vec) {
	for aim := range fixed.Num(halfTurn) {
		angle := fixed.Pi * aim / halfTurn
		units[aim] = fixed.Vec{X: angle.Cos(), Y: angle.Sin()}
		units[aim+halfTurn] = fixed.Vec{}.Sub(units[aim])
	}
	return units
}()

// Toward returns the aim that is nearest to the direction of v.
func Toward(v fixed.Vec) Aim {
	if inLowerHalf(v) {
		return Toward(fixed.Vec{}.Sub(v)).Turned(halfTurn)
	}
	return Aim((fixed.Atan2(v.Y, v.X)*halfTurn + fixed.Pi/2) / fixed.Pi)
}

// inLowerHalf holds for exactly one of any two opposite vectors.
func inLowerHalf(v fixed.Vec) bool {
	if v.Y == 0 {
		return v.X < 0
	}
	return v.Y < 0
}

// Times returns the vector of the given length that points along the aim.
func (a Aim) Times(length fixed.Num) fixed.Vec {
	unit := units[a%Directions]
	return fixed.Vec{X: unit.X.Mul(length), Y: unit.Y.Mul(length)}
}

// Turned returns the aim so many 64ths further anticlockwise.
func (a Aim) Turned(steps int) Aim { return Aim((int(a) + steps) & (Directions - 1)) }

// stepsTo returns the shorter turn to b, which is negative if it is clockwise.
func (a Aim) stepsTo(b Aim) int { return int(b.Turned(halfTurn-int(a))) - halfTurn }

// compassAim returns the aim along a direction that is not none.
func compassAim(d sim.Direction) Aim {
	eighths := [3][3]Aim{{5, 6, 7}, {4, 0, 0}, {3, 2, 1}}
	return eighths[d.Y+1][d.X+1] * eighthTurn
}

// turn points the player as the input asks.
func (p *Player) turn(rules *Rules, in Input) {
	waited := p.Grace
	p.Grace = 0
	if aim, ok := in.Aim(); ok {
		p.Aim, p.FreeAim = aim, true
		return
	}
	move := in.Move()
	if in.isLocked() || move == (sim.Direction{}) {
		return
	}
	// Nobody lets go of two keys in the same tick, so a diagonal waits a moment for the second.
	wanted := compassAim(move)
	onDiagonal := !p.FreeAim && p.Aim%(2*eighthTurn) == eighthTurn
	oneKeyLeft := wanted == p.Aim.Turned(eighthTurn) || wanted == p.Aim.Turned(-eighthTurn)
	if onDiagonal && oneKeyLeft && waited < rules.GraceTicks {
		p.Grace = waited + 1
		return
	}
	p.Aim, p.FreeAim = wanted, false
}

// shotAim returns the way that a shot by a player would fly. A keyboard has
// only eight aims, so its shots go straight at an enemy who is close to one.
func (s *State) shotAim(seat int) Aim {
	p := &s.Players[seat]
	gap := s.Players[1-seat].Pos.Sub(p.Pos)
	if p.FreeAim || gap == (fixed.Vec{}) {
		return p.Aim
	}
	atEnemy := Toward(gap)
	if steps := p.Aim.stepsTo(atEnemy); max(steps, -steps) <= int(s.Rules.Assist) {
		return atEnemy
	}
	return p.Aim
}
