package link

import (
	"time"

	"github.com/backtrack-game/backtrack/p2p/internal/pace"
	"github.com/backtrack-game/backtrack/p2p/internal/protocol"
	"github.com/backtrack-game/backtrack/p2p/internal/wire"
)

// A detour is the use of the relay by choice, while there is a direct path too.
// Either end may start or end one, after a race (race.go), and the other follows.
// The two paths then swap roles: the direct one is kept open, and takes over if
// the relay is in doubt.
const (
	// leastDetour is how long a detour lasts, unless the relay fails.
	leastDetour = 30 * time.Second
	// firstHold is how long after the first detour the second must wait, and
	// laterHold each one after that. Paths that take turns to be better are thus left alone.
	firstHold = 2 * time.Minute
	laterHold = 10 * time.Minute
	// switchGrace lets the peer hear of a detour, and be heard by it, before it is judged.
	switchGrace = 2 * time.Second
	// spareLife is how long the direct path counts as working, during a detour, after it answers a probe.
	spareLife = 3 * slowRound
)

// detour is whether the relay is in use by choice, and since when.
type detour struct {
	allowed    bool
	switches   uint32 // to the relay and back, so the number is odd during a detour
	switchedAt time.Time
	// blamelessAt is when the relay was last heard, or was no more silent than the direct path.
	blamelessAt time.Time
}

func (d *detour) taken() bool { return d.switches%2 == 1 }

// hold returns how long the last switch stands before a race may undo it.
func (d *detour) hold() time.Duration {
	switch {
	case d.switches == 0:
		return 0
	case d.taken():
		return leastDetour
	case d.switches == 2:
		return firstHold
	}
	return laterHold
}

// AllowDetour says whether the present peer knows of detours, and the relay could carry one.
func (l *Link) AllowDetour(allowed bool) { l.paths.detour.allowed = allowed }

// advanceDetour ends a detour that the relay cannot carry.
func (l *Link) advanceDetour(turn *pace.Turn) {
	p, now := &l.paths, turn.Now
	if !p.detour.taken() {
		return
	}
	// An outage of both paths says nothing against either.
	if !p.deaf(now) || now.Sub(p.heard) >= doubtAfter {
		p.detour.blamelessAt = pace.Later(p.detour.blamelessAt, now)
	}
	if !p.detour.allowed || turn.Waited(p.detour.blamelessAt, abandonAfter) {
		l.switchPaths(now)
	}
}

// switchPaths starts or ends a detour. Until the peer follows, both paths are in doubt, and so both are used.
func (l *Link) switchPaths(now time.Time) {
	l.paths.switched(now)
	l.SendReliably(&protocol.Switch{Count: l.paths.detour.switches})
}

func (l *Link) hearSwitch(now time.Time, message []byte) {
	var theirs protocol.Switch
	if wire.Unmarshal(message, &theirs) && theirs.Count == l.paths.detour.switches+1 {
		l.paths.switched(now)
	}
}

func (p *paths) switched(now time.Time) {
	p.detour.switches++
	p.detour.switchedAt, p.detour.blamelessAt = now, now.Add(switchGrace)
	p.healthyAt, p.answeredAt = now, now
	p.race.running, p.race.rest = false, 0
}
