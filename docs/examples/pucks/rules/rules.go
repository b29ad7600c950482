// Package rules is the game of pucks: four players, two at each machine, shove a ball to the other side's wall.
package rules

import (
	"errors"

	"github.com/backtrack-game/backtrack/p2p/rollback"
	"github.com/backtrack-game/backtrack/sim/fixed"
)

// The rink, in pixels.
const (
	Width  = 640
	Height = 400
	Radius = 18
	// Ball is its place among the pucks, after the four players.
	Ball = 4
)

// Pad is one player's controls. A stick's axis is from -127 to 127.
type Pad struct {
	X, Y int8
	Dash bool
}

// Input is the two players at one machine, who are a team.
type Input = [2]Pad

// Puck is a player or the ball.
type Puck struct{ At, Speed fixed.Vec }

// State is everything that can affect the future.
type State struct {
	TicksLeft int
	Pucks     [5]Puck
	Goals     [2]int
}

// The effects.
type (
	// Clack is two pucks meeting.
	Clack struct{ A, B int }
	// Goal is the ball meeting a wall that counts.
	Goal struct{ Team int }
)

// Game has its hash, codec and copy from Auto.
type Game struct{ rollback.Auto[State] }

// ID names the game and the version of its rules.
func (Game) ID() (string, uint16) { return "pucks", 1 }

// Over reports whether time is up.
func (Game) Over(s *State) bool { return s.TicksLeft <= 0 }

// Start takes the length of the match in seconds, as one byte.
func (Game) Start(setup []byte) (s State, err error) {
	if len(setup) != 1 {
		return s, errors.New("a set-up is one byte: the seconds to play")
	}
	s.TicksLeft = int(setup[0]) * rollback.TickRate
	s.faceOff()
	return s, nil
}

func (s *State) faceOff() {
	for i, at := range [...][2]int{{160, 130}, {160, 270}, {480, 130}, {480, 270}, Ball: {Width / 2, Height / 2}} {
		s.Pucks[i] = Puck{At: fixed.Vec{X: fixed.FromInt(at[0]), Y: fixed.FromInt(at[1])}}
	}
}

// Step is StepWithEffects for those who have no use for them, such as a relay.
func (g Game) Step(s *State, inputs [2]Input) { g.StepWithEffects(s, inputs, func(any) {}) }

// StepWithEffects plays one tick, and says what happened in it.
func (Game) StepWithEffects(s *State, inputs [2]Input, emit func(effect any)) {
	s.TicksLeft--
	for player := range Ball {
		s.Pucks[player].steer(inputs[player/2][player%2])
	}
	for a := range s.Pucks {
		for b := range a {
			if s.Pucks[a].collide(&s.Pucks[b]) {
				emit(Clack{a, b})
			}
		}
	}
	for i := range s.Pucks {
		if team, hitEnd := s.Pucks[i].slide(); hitEnd && i == Ball {
			s.Goals[team]++
			s.faceOff()
			emit(Goal{team})
		}
	}
}

func (p *Puck) steer(pad Pad) {
	push := fixed.One / 400
	if pad.Dash {
		push *= 2
	}
	p.Speed.X += push * fixed.Num(pad.X)
	p.Speed.Y += push * fixed.Num(pad.Y)
}

// collide swaps the speeds of two pucks along the line between them, if they touch and are closing.
func (p *Puck) collide(other *Puck) bool {
	// In diameters, so that nothing overflows.
	x, y := (other.At.X-p.At.X)/(2*Radius), (other.At.Y-p.At.Y)/(2*Radius)
	closing := (p.Speed.X - other.Speed.X).Mul(x) + (p.Speed.Y - other.Speed.Y).Mul(y)
	if x.Mul(x)+y.Mul(y) > fixed.One || closing <= 0 {
		return false
	}
	push := fixed.Vec{X: closing.Mul(x), Y: closing.Mul(y)}
	p.Speed, other.Speed = p.Speed.Sub(push), other.Speed.Add(push)
	return closing > fixed.One/2 // a lean makes no sound
}

// slide moves a puck. If it bounced off an end, team is the one that aims for that end.
func (p *Puck) slide() (team int, hitEnd bool) {
	p.Speed.X, p.Speed.Y = p.Speed.X-p.Speed.X/32, p.Speed.Y-p.Speed.Y/32
	p.At = p.At.Add(p.Speed)
	bounce(&p.At.Y, &p.Speed.Y, Height)
	if p.At.X < fixed.FromInt(Width/2) {
		team = 1
	}
	return team, bounce(&p.At.X, &p.Speed.X, Width)
}

func bounce(at, speed *fixed.Num, size int) bool {
	inside := min(max(*at, fixed.FromInt(Radius)), fixed.FromInt(size-Radius))
	if inside == *at {
		return false
	}
	*at, *speed = inside, -*speed
	return true
}

// Bot steers a player to behind the ball, and so into it.
func Bot(s *State, player int) Pad {
	toBall := s.Pucks[Ball].At.Sub(s.Pucks[player].At)
	behind := fixed.FromInt((player/2*2 - 1) * Radius)
	tilt := func(distance fixed.Num) int8 { return int8(min(max(distance/fixed.One*4, -127), 127)) }
	return Pad{X: tilt(toBall.X + behind), Y: tilt(toBall.Y), Dash: (s.TicksLeft/40+player)%3 == 0}
}
