package classic

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/backtrack-game/backtrack/sim"
	"github.com/backtrack-game/backtrack/sim/fixed"
	"github.com/backtrack-game/backtrack/sim/internal/flat"
)

// validate checks what Step relies on. Step keeps all of it true, so every
// state that a match can reach passes.
func (s *State) validate() error {
	if err := s.validateSetup(); err != nil {
		return err
	}
	if err := s.validateClock(); err != nil {
		return err
	}
	for i := range s.Players {
		if err := s.validatePlayer(&s.Players[i]); err != nil {
			return fmt.Errorf("players[%d]: %w", i, err)
		}
	}
	for i := range s.Bullets {
		if err := s.validateBullet(&s.Bullets[i], uint8(i/BulletsPerPlayer)); err != nil {
			return fmt.Errorf("bullets[%d]: %w", i, err)
		}
	}
	return nil
}

func (s *State) validateSetup() error {
	if err := s.Rules.Validate(); err != nil {
		return fmt.Errorf("rules: %w", err)
	}
	if err := s.Grid.Validate(); err != nil {
		return fmt.Errorf("maze: %w", err)
	}
	return nil
}

func (s *State) validateClock() error {
	lastTick, leastTimer := s.Rules.lastTick(), int32(0)
	if s.Phase != sim.Over {
		lastTick, leastTimer = lastTick-1, 1
	}
	return cmp.Or(
		flat.Within("phase", s.Phase, sim.Countdown, sim.Over),
		flat.Within("tick", s.Tick, 0, lastTick),
		flat.Within("timer", s.Timer, leastTimer, maxTimer),
		flat.Within("round_winner", s.RoundWinner, sim.Undecided, sim.Draw),
	)
}

func (s *State) validatePlayer(p *Player) error {
	if p.Aim == (sim.Direction{}) {
		return errors.New("it aims nowhere")
	}
	return cmp.Or(
		s.validateBody(p.Pos, p.Vel, s.Rules.HalfWidth, maxPlayerSpeed),
		flat.Within("hp", p.HP, -2*maxHP, s.Rules.HP),
		flat.Within("action", p.Action, Idle, KnockedOut),
		flat.Within("aim.x", p.Aim.X, -1, 1),
		flat.Within("aim.y", p.Aim.Y, -1, 1),
	)
}

func (s *State) validateBullet(b *Bullet, owner uint8) error {
	switch {
	case *b == Bullet{}:
		return nil
	case !b.Live():
		return errors.New("a free slot is not empty")
	case b.Owner != owner:
		return fmt.Errorf("owner is %d, in a slot of player %d", b.Owner, owner)
	}
	return s.validateBody(b.Pos, b.Vel, s.Rules.BulletRadius, maxBulletSpeed)
}

func (s *State) validateBody(pos, vel fixed.Vec, half, topSpeed fixed.Num) error {
	corner := s.extent()
	err := cmp.Or(
		flat.Within("pos.x", pos.X, half-corner.X, corner.X-half),
		flat.Within("pos.y", pos.Y, half-corner.Y, corner.Y-half),
		flat.Within("vel.x", vel.X, -topSpeed, topSpeed),
		flat.Within("vel.y", vel.Y, -topSpeed, topSpeed),
	)
	if err == nil && s.InWall(pos, half) {
		return errors.New("it is inside a wall")
	}
	return err
}
