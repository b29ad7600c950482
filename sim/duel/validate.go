package duel

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/backtrack-game/backtrack/sim"
	"github.com/backtrack-game/backtrack/sim/fixed"
	"github.com/backtrack-game/backtrack/sim/internal/flat"
)

// validate checks what Step and a screen rely on. Step keeps all of it true, so
// every state that a match can reach passes.
func (s *State) validate() error {
	if err := s.validateSetup(); err != nil {
		return err
	}
	if err := cmp.Or(s.validateClock(), inField("maze", s.validateMaze())); err != nil {
		return err
	}
	err := inField("pickup", s.validatePickup())
	for seat := range s.Players {
		err = cmp.Or(err, inElement("players", seat, s.validatePlayer(seat)))
		for _, pos := range s.Trails[seat] {
			err = cmp.Or(err, inElement("trails", seat, s.validatePlace(pos, s.Rules.HalfWidth)))
		}
	}
	for slot := range s.Bullets {
		err = cmp.Or(err, inElement("bullets", slot, s.validateBullet(slot)))
	}
	return err
}

// inField says where a fault is, if there is one.
func inField(name string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %w", name, err)
}

func inElement(name string, index int, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s[%d]: %w", name, index, err)
}

func (s *State) validateSetup() error {
	err := inField("rules", s.Rules.Validate())
	for i := range s.Mazes {
		err = cmp.Or(err, inElement("mazes", i, s.Mazes[i].Validate()))
	}
	return err
}

func (s *State) validateClock() error {
	lastTick, leastTimer := s.Rules.lastTick()-1, int32(1)
	leastClock, mostClock := int32(0), int32(s.Rules.RoundTicks)
	switch s.Phase {
	case sim.Countdown:
		mostClock = 0
	case sim.Fight:
		mostClock -= s.Timer
		leastClock = max(mostClock, 0)
	case sim.Over:
		lastTick, leastTimer = lastTick+1, 0
	}
	return cmp.Or(
		flat.Within("phase", s.Phase, sim.Countdown, sim.Over),
		flat.Within("tick", s.Tick, 0, lastTick),
		flat.Within("timer", s.Timer, leastTimer, maxTimer),
		flat.Within("clock", s.Clock, leastClock, mostClock),
		flat.Within("round_winner", s.RoundWinner, sim.Undecided, sim.Draw),
	)
}

// validateMaze checks that the maze is this round's, less some inner walls.
func (s *State) validateMaze() error {
	worn := State{Maze: s.Mazes[s.mazeIndex()]}
	for y, walls := range s.Maze.Rows {
		worn.demolish(y, worn.within(1, y)&^walls)
	}
	if worn.Maze != s.Maze {
		return errors.New("it is not what is left of the one that was dealt for this round")
	}
	return nil
}

func (s *State) validatePlayer(seat int) error {
	p, rules := &s.Players[seat], &s.Rules
	if fallen := p.HP == 0; fallen != (p.Action == KnockedOut) {
		return fmt.Errorf("action is %v with %d hp", p.Action, p.HP)
	}
	if armed := p.Weapon == Triple || p.Weapon == Breaker; armed != (p.Charges > 0) || p.Weapon == Shield {
		return fmt.Errorf("weapon is %v with %d charges", p.Weapon, p.Charges)
	}
	longest := rules.longest(p.Action)
	return cmp.Or(
		s.validatePlace(p.Pos, rules.HalfWidth),
		validateSpeed(p.Vel, maxPlayerSpeed),
		inField("left", s.validateBounds(p.Left, 0)),
		flat.Within("hp", p.HP, 0, rules.FullHP(seat)),
		flat.Within("ammo", p.Ammo, 0, rules.MaxAmmo),
		flat.Within("action", p.Action, Idle, KnockedOut),
		flat.Within("timer", p.Timer, min(longest, 1), longest),
		flat.Within("aim", p.Aim, 0, Directions-1),
		flat.Within("heading", p.Heading, 0, Directions-1),
		flat.Within("blow", p.Blow, 0, Directions-1),
		flat.Within("windup", p.Windup, 0, rules.ShotWindupTicks),
		flat.Within("cooldown", p.Cooldown, 0, rules.CooldownTicks+rules.HolsterTicks),
		flat.Within("dash_cooldown", p.DashCooldown, 0, rules.DashCooldownTicks),
		flat.Within("weapon", p.Weapon, NoPower, Breaker),
		flat.Within("charges", p.Charges, 0, rules.Charges),
		flat.Within("regain", p.Regain, 0, rules.RegainTicks-1),
	)
}

// longest returns the ticks that an action takes, or zero if it is not timed.
func (r *Rules) longest(action Action) uint8 {
	switch action {
	case DashWindup:
		return r.DashWindupTicks
	case Dashing:
		return r.DashTicks
	case BacktrackWindup:
		return r.BacktrackWindupTicks
	}
	return 0
}

func (s *State) validateBullet(slot int) error {
	b, owner := &s.Bullets[slot], uint8(slot/slotsPerSeat)
	if *b == (Bullet{}) {
		return nil
	}
	if b.InFlight() && b.Life == 0 {
		return errors.New("it flies with no life left")
	}
	return cmp.Or(
		flat.Within("status", b.Status, Flying, Dropped),
		flat.Within("owner", b.Owner, owner, owner),
		flat.Within("power", b.Power, NoPower, Breaker),
		s.validatePlace(b.Pos, s.Rules.BulletRadius),
		validateSpeed(b.Vel, maxBulletSpeed),
	)
}

func (s *State) validatePickup() error {
	p := &s.Pickup
	if p.Tilt != 1 && p.Tilt != -1 {
		return fmt.Errorf("tilt is %d; it must be 1 or -1", p.Tilt)
	}
	if p.Ready && p.Power == NoPower {
		return errors.New("it is ready with no power")
	}
	return cmp.Or(flat.Within("power", p.Power, NoPower, Breaker), s.validateBounds(p.Pos, 0))
}

func (s *State) validatePlace(pos fixed.Vec, half fixed.Num) error {
	err := s.validateBounds(pos, half)
	if err == nil && s.InWall(pos, half) {
		return errors.New("it is inside a wall")
	}
	return err
}

func (s *State) validateBounds(pos fixed.Vec, half fixed.Num) error {
	most := s.extent().Sub(fixed.Vec{X: half, Y: half})
	return cmp.Or(flat.Within("pos.x", pos.X, -most.X, most.X), flat.Within("pos.y", pos.Y, -most.Y, most.Y))
}

func validateSpeed(vel fixed.Vec, most fixed.Num) error {
	return cmp.Or(flat.Within("vel.x", vel.X, -most, most), flat.Within("vel.y", vel.Y, -most, most))
}
