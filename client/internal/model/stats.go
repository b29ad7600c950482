package model

import (
	"math"

	"github.com/backtrack-game/backtrack/sim"
	"github.com/backtrack-game/backtrack/sim/fixed"
)

// Stats are what one player has done in a match.
type Stats struct {
	Shots int // a fan of three is one
	// Hits are the shots that took the other player's HP or shield.
	Hits    int
	Catches int
	// Longest is how many cells the longest of those hits flew, from centre to centre and by way of any bounce.
	Longest float64
}

// Accuracy returns the share of shots that hit, or 0 if there were none.
func (s Stats) Accuracy() float64 { return share(int32(s.Hits), int32(s.Shots)) }

// count adds what happened between two consecutive worlds.
func count(stats *[2]Stats, from, to *World) {
	if from.Round != to.Round {
		return
	}
	var hit [2]*Harm // by each seat; a knock-out repeats its hit
	for _, event := range appendOwnEvents(nil, from, to) {
		switch event.Kind {
		case Fired:
			stats[event.Seat].Shots++
		case Caught:
			stats[event.Seat].Catches++
		case Hit, Blocked, KnockedOut:
			if event.Cause != OwnShot && event.Cause != Arena {
				hit[1-event.Seat] = &event.Harm
			}
		}
	}
	for seat, harm := range hit {
		if own := &stats[seat]; harm != nil {
			own.Hits, own.Longest = own.Hits+1, max(own.Longest, flight(harm, from, to))
		}
	}
}

// flight returns how many cells a shot flew to do its harm.
func flight(harm *Harm, from, to *World) float64 {
	if !harm.Seen {
		return length(to.Bodies[0].Pos.Sub(to.Bodies[1].Pos))
	}
	// A shot starts and ends at a body's edge, and moves in the tick of its birth.
	shot := &from.Shots[harm.Slot]
	return 2*to.Rules.reach() + length(shot.Vel)/sim.TicksPerSecond*float64(to.Tick-shot.Born+1)
}

// reach is how near a shot comes to a player's centre before it touches, in cells.
func (r *Rules) reach() float64 { return cells(r.HalfWidth + r.ShotRadius) }

func cells(n fixed.Num) float64 { return float64(n) / float64(fixed.One) }

func length(v fixed.Vec) float64 { return math.Hypot(cells(v.X), cells(v.Y)) }

// span is the distance between two places as square bodies feel it: that along the longer axis.
func span(a, b fixed.Vec) float64 { return cells(max((a.X - b.X).Abs(), (a.Y - b.Y).Abs())) }
