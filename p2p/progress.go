package p2p

import (
	"time"

	"github.com/backtrack-game/backtrack/p2p/rollback"
)

// interruptAfter is three times the default prediction limit: a stall that
// no jitter explains, yet told before a player wonders what happened.
const interruptAfter = 750 * time.Millisecond

// progress notices when a tick counter stands still, and when it moves again.
type progress struct {
	tick        rollback.Tick
	at          time.Time // when it last moved
	interrupted bool
}

// track tells of an interruption, if play is under way, and of its end.
func (p *progress) track(l *lifecycle, tick rollback.Tick, underWay bool) {
	if tick != p.tick || p.at.IsZero() {
		p.tick, p.at = tick, l.turn.Now
		p.resume(l)
	}
	if underWay && !p.interrupted && l.turn.Waited(p.at, interruptAfter) {
		p.interrupted = true
		l.tell(Interrupted{Tick: tick})
	}
}

func (p *progress) resume(l *lifecycle) {
	if p.interrupted {
		p.interrupted = false
		l.tell(Resumed{Tick: p.tick})
	}
}
