package online

import (
	"fmt"
	"time"

	"github.com/backtrack-game/backtrack/client/internal/match"
	"github.com/backtrack-game/backtrack/p2p"
)

const (
	// noticedSilence is longer than the gaps in a quiet lobby's traffic.
	noticedSilence = 3 * time.Second
	// measuringTime outlasts the work that both games do as they meet, which delays their answers.
	measuringTime = 2 * time.Second
	// steadyTime is how long a connection must differ from its rating to get another.
	steadyTime = 8 * time.Second
)

// grades put a connection into words. The first that it is within applies.
var grades = [...]struct {
	lag  time.Duration // the round trip, with a margin for its jitter
	loss float64
	word string
}{
	{50 * time.Millisecond, 0.02, "excellent"},
	{110 * time.Millisecond, 0.05, "good"},
	{190 * time.Millisecond, 0.12, "fair"},
}

const (
	good = 1
	poor = len(grades)
)

func gradeOf(lag time.Duration, loss float64) int {
	for grade, limits := range grades {
		if lag <= limits.lag && loss <= limits.loss {
			return grade
		}
	}
	return poor
}

// A reading is a connection at one moment.
type reading struct {
	roundTrip, jitter time.Duration
	loss              float64
	busy              bool // this computer is
}

func (r reading) grade() int { return gradeOf(r.roundTrip+2*r.jitter, r.loss) }

// like reports whether two readings are near enough to share their words.
func (r reading) like(other reading) bool {
	return r.grade() == other.grade() && (r.roundTrip-other.roundTrip).Abs() <= 5*time.Millisecond+r.roundTrip/4
}

// words give the grade and, below good, what earns it.
func (r reading) words() string {
	grade, word := r.grade(), "poor"
	if grade < poor {
		word = grades[grade].word
	}
	switch {
	case grade <= good:
		return "The connection is " + word
	case gradeOf(0, r.loss) == grade:
		return fmt.Sprintf("The connection is %s: it loses %.0f%% of what is sent", word, 100*r.loss)
	case r.roundTrip > 2*r.jitter:
		return "The connection is " + word + ": the round trip is long"
	case r.busy:
		return "Play may be jumpy: this computer is busy"
	}
	return "Play may be jumpy: answers come unevenly, as from a busy computer or busy Wi-Fi"
}

// A rating says how the connection is, and holds still while that only wavers.
type rating struct {
	shown           reading
	began, lastTrue time.Time
}

// follow starts from the quickest answer, since a slow one may be nobody's fault.
func (r *rating) follow(latest reading, now time.Time) {
	switch {
	case r.began.IsZero():
		*r = rating{shown: reading{roundTrip: latest.roundTrip}, began: now, lastTrue: now}
	case now.Sub(r.began) < measuringTime:
		r.shown.roundTrip, r.shown.loss = min(r.shown.roundTrip, latest.roundTrip), latest.loss
	case r.shown.like(latest):
		r.lastTrue = now
	case now.Sub(r.lastTrue) >= steadyTime:
		r.shown, r.lastTrue = latest, now
	}
}

// words rates the connection as it is now, unless the other player has gone quiet.
func (r *rating) words(status *match.OnlineStatus, now time.Time, busy bool) string {
	net, lobby := &status.Net, &status.Lobby
	if status.Silence > noticedSilence {
		left := max(0, p2p.OutageLimit-status.Silence)
		return fmt.Sprintf("%s is not answering. Their seat is kept for %.0f more seconds.", lobby.Names[lobby.Other()], left.Seconds())
	}
	if net.RTT > 0 {
		r.follow(reading{net.RTT, net.Jitter, net.RecentLoss, busy}, now)
	}
	if r.began.IsZero() || now.Sub(r.began) < measuringTime {
		return "Measuring the connection."
	}
	way := "direct"
	if net.WebSocket {
		way = "through the relay's web port"
	} else if net.Path != p2p.Direct {
		way = "through the relay"
	}
	const step = 5 * time.Millisecond
	return fmt.Sprintf("%s (about %d ms, %s).", r.shown.words(), max(step, r.shown.roundTrip.Round(step)).Milliseconds(), way)
}
