package scene

import (
	"math"

	"github.com/backtrack-game/backtrack/client/match"
	"github.com/backtrack-game/backtrack/sim"
)

type eventKind uint8

const (
	shot     eventKind = iota
	bounce             // a bullet turned at a wall
	impact             // a bullet ended
	hit                // a player lost HP
	knockout           // and it was their last
)

// An event is something worth an effect. The simulation reports none: they are
// read off a history, so a rollback revises them along with the states.
type event struct {
	kind  eventKind
	seat  int // who fired, or who was hurt
	tick  int32
	at    vec
	angle float64 // the way that sparks fly
}

// appendEvents appends all that happens in a history, oldest first.
func appendEvents(events []event, history match.History) []event {
	for i := 1; i < len(history); i++ {
		if from, to := history[i-1], history[i]; from.Round == to.Round {
			events = appendBulletEvents(appendPlayerEvents(events, from, to), from, to)
		}
	}
	return events
}

func appendPlayerEvents(events []event, from, to *sim.State) []event {
	for seat := range to.Players {
		before, p := &from.Players[seat], &to.Players[seat]
		// The cooldown shows a shot even if its bullet ended within the tick.
		if p.Cooldown > before.Cooldown {
			aim := angleOf(p.Aim)
			events = append(events, event{shot, seat, to.Tick, vecOf(p.Pos).add(polar(aim, muzzleCells)), aim})
		}
		if p.HP < before.HP {
			kind := hit
			if p.HP <= 0 {
				kind = knockout
			}
			events = append(events, event{kind, seat, to.Tick, vecOf(p.Pos), vecOf(p.Vel).angle()})
		}
	}
	return events
}

func appendBulletEvents(events []event, from, to *sim.State) []event {
	for slot := range to.Bullets {
		before, b := &from.Bullets[slot], &to.Bullets[slot]
		switch same := sameBullet(before, b); {
		case same && b.Bounces > before.Bounces:
			events = append(events, event{bounce, int(b.Owner), to.Tick, vecOf(b.Pos), vecOf(b.Vel).angle()})
		case !same && before.Live():
			events = append(events, event{impact, int(before.Owner), to.Tick, vecOf(before.Pos), vecOf(before.Vel).angle() + math.Pi})
		}
	}
	return events
}
