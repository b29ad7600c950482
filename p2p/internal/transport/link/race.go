package link

import (
	"math"
	"time"

	"github.com/backtrack-game/backtrack/p2p/internal/pace"
)

// A race compares the direct path with the relay. Probes go by both at the same
// moments, so that a bad moment on a player's own line counts against both. The
// path that is not in use must win every heat, and the first that it loses ends the race.
//
// A race costs nearly as many bytes as the match, so one is run only if it
// could be won, going by the match's own figures and one probe by the other path.
const (
	heats         = 3
	probesPerHeat = 20
	racePace      = 100 * time.Millisecond
	// answerPatience is how long a probe may take before it counts as lost.
	answerPatience = time.Second
	// A race that changes nothing earns a rest, which doubles from firstRest to longestRest.
	firstRest   = 5 * time.Second
	longestRest = 80 * time.Second

	// lossCost is how much longer a round trip counts for if it is lost. So 5% of
	// loss each way, which makes a tenth of all inputs late, weighs as much as 20 ms.
	lossCost = 200 * time.Millisecond
	// The relay must save leastGain, which is over half a tick each way, and a
	// share of the direct path's cost, since a long path also jitters more.
	leastGain        = 20 * time.Millisecond
	leastGainPercent = 20
	// The direct path costs the relay's owner nothing, and so returns once it is within levelWithin.
	levelWithin = 5 * time.Millisecond

	// A scout is one probe through the relay. It is tried scoutTries times at most in each scoutEvery.
	scoutEvery = time.Minute
	scoutTries = 3
	// scoutToken marks it. A race's probes count up from there. None vouches for an address, so none is secret.
	scoutToken = 0

	// unusable is the cost of a path that has not answered.
	unusable = time.Duration(math.MaxInt64 / 2)
)

// cost weighs a path by its round trip, and the share of round trips that it loses.
func cost(rtt time.Duration, lost float64) time.Duration {
	return rtt + time.Duration(lost*float64(lossCost))
}

// beats reports whether the path that is not in use should take over from the one that is.
func (d *detour) beats(spare, inUse time.Duration) bool {
	switch {
	case spare >= unusable:
		return false
	case d.taken():
		return spare <= inUse+levelWithin
	}
	return spare+max(leastGain, inUse/100*leastGainPercent) <= inUse
}

// tally is what came back by one path in one heat.
type tally struct {
	answers int
	total   time.Duration
}

func (t tally) cost() time.Duration {
	if t.answers == 0 {
		return unusable
	}
	return cost(t.total/time.Duration(t.answers), 1-float64(t.answers)/probesPerHeat)
}

type race struct {
	running         bool
	began           time.Time
	firstToken      uint64
	sent, won       int // probes by each path, and heats
	direct, relayed [heats]tally

	rest  time.Duration
	ended time.Time
}

// scout keeps an idea of the round trip through the relay while that is not in use.
type scout struct {
	every     pace.Every
	triesLeft int
	rtt       time.Duration
}

// Consider starts a race if the other path might be better. Call it about once a
// second, with the match's round trip and its loss one way, from 0 to 1.
func (l *Link) Consider(now time.Time, rtt time.Duration, loss float64) {
	p := &l.paths
	held := now.Sub(p.detour.switchedAt) < p.detour.hold()
	resting := now.Sub(p.race.ended) < p.race.rest
	if !p.detour.allowed || !p.healthy(now) || p.race.running || held || resting {
		return
	}
	inUse := cost(rtt, 1-(1-loss)*(1-loss))
	// On a LAN, not even a relay that took no time would be worth it.
	if p.detour.beats(0, inUse) && p.detour.beats(l.spareRTT(now), inUse) {
		firstToken := max(p.race.firstToken+heats*probesPerHeat, scoutToken+1)
		p.race = race{running: true, began: now, firstToken: firstToken, rest: p.race.rest}
	}
}

// spareRTT returns the last round trip by the path that is not in use, and sends a scout if one is due.
func (l *Link) spareRTT(now time.Time) time.Duration {
	p := &l.paths
	if p.detour.taken() {
		if !p.bestWorks(now) {
			return unusable
		}
		return p.bestRTT
	}
	if p.scout.every.Due(now, scoutEvery) {
		p.scout.rtt, p.scout.triesLeft = unusable, scoutTries
	}
	if p.scout.triesLeft > 0 {
		p.scout.triesLeft--
		l.forward(l.seal(now, l.probe(now, scoutToken)))
	}
	return p.scout.rtt
}

func (l *Link) advanceRace(turn *pace.Turn) {
	p, r, now := &l.paths, &l.paths.race, turn.Now
	if !r.running {
		return
	}
	if !p.detour.allowed || !l.HasDirect() {
		r.giveUp(now)
		return
	}
	for r.sent < heats*probesPerHeat && turn.Waited(r.began, time.Duration(r.sent)*racePace) {
		token := r.firstToken + uint64(r.sent)
		r.sent++
		// After a pause of this process, the probes that were missed count as lost by both paths.
		if overdue := now.Sub(r.began) >= time.Duration(r.sent)*racePace; !overdue {
			l.sendDirect(now, p.best, l.probe(now, token))
			l.forward(l.seal(now, l.probe(now, token)))
		}
	}
	if turn.Waited(r.began, time.Duration(r.won+1)*probesPerHeat*racePace+answerPatience) {
		l.judgeHeat(now)
	}
}

func (l *Link) judgeHeat(now time.Time) {
	p, r := &l.paths, &l.paths.race
	spare, inUse := r.relayed[r.won], r.direct[r.won]
	if p.detour.taken() {
		spare, inUse = inUse, spare
	}
	if !p.detour.beats(spare.cost(), inUse.cost()) {
		r.giveUp(now)
		return
	}
	if r.won++; r.won == heats {
		l.switchPaths(now)
	}
}

func (r *race) giveUp(now time.Time) {
	r.running, r.ended = false, now
	r.rest = min(max(2*r.rest, firstRest), longestRest)
}

// hearTiming takes the answer to a scout, or to a probe of the present race.
func (p *paths) hearTiming(token uint64, direct bool, rtt time.Duration) {
	r := &p.race
	if token == scoutToken {
		p.scout.rtt, p.scout.triesLeft = rtt, 0
		return
	}
	ofThisRace := token >= r.firstToken && token < r.firstToken+uint64(r.sent)
	if !ofThisRace || rtt > answerPatience {
		return
	}
	tallies := &r.relayed
	if direct {
		tallies = &r.direct
	}
	heat := &tallies[(token-r.firstToken)/probesPerHeat]
	heat.answers++
	heat.total += rtt
}
