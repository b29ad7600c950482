// Package scene shows the arena: it turns a match's frames into moving players,
// bullets, effects and sounds, and hides the seams that rollback leaves.
//
// Two separate mechanisms do that. Interpolation (pose.go) picks a moment between
// two ticks of one history, which serves a display of any rate. Smoothing
// (smoothing.go) keeps the jump from one history to the next as a visual error,
// and lets it fade. What could not be taken back unnoticed, a death or a fallen
// wall, waits until it is confirmed. The package must never write to a world.
package scene

import (
	"image"
	"time"

	"github.com/backtrack-game/backtrack/client/internal/match"
	"github.com/backtrack-game/backtrack/client/internal/model"
	"github.com/backtrack-game/backtrack/client/internal/sound"
	"github.com/backtrack-game/backtrack/sim/fixed"
)

// A Scene follows one match. Its zero value is ready to use.
type Scene struct {
	NoShake     bool
	NoSmoothing bool
	ShowTrue    bool // outline where the simulation has each player
	// Intents are what the people at this machine want now. Their aim is drawn at once.
	Intents [2]model.Intent

	timeline
	backdrop backdrop
	camera   camera // of the last Draw, unshaken
}

// timeline is all that a scene remembers of earlier frames.
type timeline struct {
	frame   *match.Frame
	at      time.Time
	pose    pose
	errors  visualErrors
	effects effects
	cracks  cracks
}

// Update moves the scene to a time, and returns the sounds to start or withdraw.
// They are valid until the next call. The frame's match must have started.
func (s *Scene) Update(frame *match.Frame, now time.Time) []sound.Cue {
	if s.frame == nil || s.frame.Serial != frame.Serial {
		s.timeline = timeline{frame: frame, at: now}
		s.pose, _ = poseAt(frame.Worlds, frame.Moment(now))
		s.effects.skip(frame.Worlds)
		return nil
	}
	// The last frame's moment, as the new history tells it, differs from what
	// was drawn by exactly the correction, whatever has moved since.
	retold, known := poseAt(frame.Worlds, s.pose.moment)
	next, _ := poseAt(frame.Worlds, frame.Moment(now))
	seconds := now.Sub(s.at).Seconds()
	if known && !s.NoSmoothing {
		s.errors.carry(&s.pose, &retold, &next, seconds)
	} else {
		s.errors = visualErrors{}
	}
	s.frame, s.at, s.pose = frame, now, next
	s.cracks.update(s.sure(), next.world, seconds)
	return s.effects.update(frame.Worlds, frame.ConfirmedWorld.Tick, next.moment)
}

// Place returns where in the world a pixel of the last Draw is.
func (s *Scene) Place(pixel image.Point) fixed.Vec { return s.camera.place(pixel).fixed() }

// sure returns the newest world of the round being shown that is neither a guess nor still to be shown.
func (s *Scene) sure() *model.World {
	shown, confirmed := s.pose.world, s.frame.ConfirmedWorld
	if confirmed.Round == shown.Round && confirmed.Tick < shown.Tick {
		return confirmed
	}
	return shown
}

// fallen reports whether a player is drawn as a wreck.
func (s *Scene) fallen(seat int) bool {
	world := s.pose.world
	if world.Rules.Sudden {
		world = s.sure()
	}
	return world.Bodies[seat].HP <= 0
}

// player returns where a player is drawn.
func (s *Scene) player(seat int) vec {
	return s.pose.players[seat].add(s.errors.players[seat].offset)
}

// shot returns where a shot is drawn.
func (s *Scene) shot(slot int) vec {
	return s.pose.shots[slot].add(s.errors.shots[slot].offset)
}
