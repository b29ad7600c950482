// Package scene shows the arena: it turns a match's frames into moving players,
// bullets, effects and sounds, and hides the seams that rollback leaves.
//
// Two separate mechanisms do that. Interpolation (pose.go) picks a moment between
// two ticks of one history, which serves a display of any rate. Smoothing
// (smoothing.go) keeps the jump from one history to the next as a visual error,
// and lets it fade. The package must never write to a state.
package scene

import (
	"time"

	"github.com/backtrack-game/backtrack/client/internal/sound"
	"github.com/backtrack-game/backtrack/client/match"
)

// A Scene follows one match. Its zero value is ready to use.
type Scene struct {
	NoShake     bool
	NoSmoothing bool
	ShowTrue    bool // outline where the simulation has each player

	timeline
	backdrop backdrop
}

// timeline is all that a scene remembers of earlier frames.
type timeline struct {
	frame   *match.Frame
	at      time.Time
	pose    pose
	errors  visualErrors
	effects effects
}

// Update moves the scene to a time, and returns the sounds to start or withdraw.
// They are valid until the next call. The frame's match must have started.
func (s *Scene) Update(frame *match.Frame, now time.Time) []sound.Cue {
	if s.frame == nil || s.frame.Serial != frame.Serial {
		s.timeline = timeline{frame: frame, at: now}
		s.pose, _ = poseAt(frame.History, frame.Moment(now))
		s.effects.skip(frame.History)
		return nil
	}
	// The last frame's moment, as the new history tells it, differs from what
	// was drawn by exactly the correction, whatever has moved since.
	retold, known := poseAt(frame.History, s.pose.moment)
	next, _ := poseAt(frame.History, frame.Moment(now))
	if known && !s.NoSmoothing {
		s.errors.carry(&s.pose, &retold, &next, now.Sub(s.at).Seconds())
	} else {
		s.errors = visualErrors{}
	}
	s.frame, s.at, s.pose = frame, now, next
	return s.effects.update(frame.History, next.moment)
}

// player returns where a player is drawn.
func (s *Scene) player(seat int) vec {
	return s.pose.players[seat].add(s.errors.players[seat].offset)
}

// bullet returns where a live bullet is drawn.
func (s *Scene) bullet(slot int) vec {
	return s.pose.bullets[slot].add(s.errors.bullets[slot].offset)
}
