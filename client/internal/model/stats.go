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
	var fired, hurt [2]bool
	for _, event := range appendOwnEvents(nil, from, to) {
		switch event.Kind {
		case Fired:
			fired[event.Seat] = true
			stats[event.Seat].Shots++
		case Caught:
			stats[event.Seat].Catches++
		case Hit, Blocked, KnockedOut:
			hurt[event.Seat] = true
		}
	}
	for seat := range stats {
		if !hurt[1-seat] {
			continue
		}
		// The arena hurts too, and so does a player's own ricochet.
		flew, hit := flightInto(from, to, seat)
		if !hit && fired[seat] {
			flew, hit = pointBlank(to)
		}
		if own := &stats[seat]; hit {
			own.Hits, own.Longest = own.Hits+1, max(own.Longest, flew)
		}
	}
}

// flightInto finds a shot of one seat that has just ended at the other, and returns how far it flew.
func flightInto(from, to *World, seat int) (flew float64, found bool) {
	for slot := range from.Shots {
		before, now := &from.Shots[slot], &to.Shots[slot]
		fliesOn := now.Is(before) && now.Status == Flying
		if before.Status != Flying || before.Owner != seat || fliesOn {
			continue
		}
		step := length(before.Vel) / sim.TicksPerSecond
		if span(before.Pos, to.Bodies[1-seat].Pos) <= to.Rules.reach()+step {
			// A shot starts and ends at a body's edge, and moves in the tick of its birth.
			flew, found = max(flew, 2*to.Rules.reach()+step*float64(to.Tick-before.Born+1)), true
		}
	}
	return flew, found
}

// pointBlank is for a shot that began and ended within one tick, so that no world shows it in flight.
func pointBlank(w *World) (flew float64, found bool) {
	const longestStep = 0.4 // cells, at the highest speed that any rules allow
	a, b := w.Bodies[0].Pos, w.Bodies[1].Pos
	return length(a.Sub(b)), span(a, b) <= 2*w.Rules.reach()+longestStep
}

// reach is how near a shot comes to a player's centre before it touches, in cells.
func (r *Rules) reach() float64 { return cells(r.HalfWidth + r.ShotRadius) }

func cells(n fixed.Num) float64 { return float64(n) / float64(fixed.One) }

func length(v fixed.Vec) float64 { return math.Hypot(cells(v.X), cells(v.Y)) }

// span is the distance between two places as square bodies feel it: that along the longer axis.
func span(a, b fixed.Vec) float64 { return cells(max((a.X - b.X).Abs(), (a.Y - b.Y).Abs())) }
