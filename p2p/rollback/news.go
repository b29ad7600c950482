package rollback

import "time"

// An input that has not changed is no news: the peer has predicted it. So a
// change is sent at once, a few times over, and between changes payloads are
// rare. That uses up some of the peer's prediction limit, and so it is done
// only while the peer says that it is at ease.
const (
	// newsRepeats is how many payloads in a row carry a change. All are lost once in 8,000 times at 5% loss.
	newsRepeats = 3
	// quietGap is the time between payloads with no news.
	quietGap = 3 * TickPeriod
	// A side is at ease if it could lose three of those in a row without a stall, and is unlikely to.
	easeSlack   = 4 * quietGap
	easeMaxLoss = 0.12
	// easeAfter is how much of a match it takes to know that.
	easeAfter = 2 * time.Second
)

// newsDesk decides which beats send a payload.
type newsDesk struct {
	peerAtEase bool
	seen       Tick // the local inputs before this have been looked at
	repeats    int  // how many more payloads must go at once
	lastBeat   int  // the one that last sent a payload
}

// atEase reports whether this side can do with rare payloads.
func (s *Session[S, I]) atEase(now time.Time) bool {
	limit := time.Duration(s.cfg.MaxRollback) * s.beats.period
	hasSlack := s.thaw.level+s.meter.jitter+easeSlack <= limit
	// A game's own prediction may be wrong about an input that has not changed.
	predictsNoChange := s.remote.predictor == nil
	measured := s.sync.heard && s.tick >= Tick(s.rate.Ticks(easeAfter))
	freezes := s.thaw.shaken(now) || s.thaw.fading(now)
	steady := measured && !freezes && s.meter.recentLoss() <= easeMaxLoss
	return hasSlack && predictsNoChange && steady && s.cfg.MaxRollback != Lockstep
}

// payloadIfDue returns this beat's payload, or nil if it can be spared.
func (s *Session[S, I]) payloadIfDue(now time.Time) []byte {
	n := &s.news
	if s.inputChanged() {
		n.repeats = newsRepeats
	}
	bothAtEase := n.peerAtEase && s.atEase(now)
	urgent := n.repeats > 0 || s.over
	quietLongEnough := s.beats.count-n.lastBeat >= s.rate.Ticks(quietGap)
	if bothAtEase && !urgent && !quietLongEnough {
		return nil
	}
	payload := s.compose(now, bothAtEase && quietLongEnough)
	n.repeats, n.lastBeat = max(n.repeats-1, 0), s.beats.count
	return payload
}

// inputChanged reports whether a local input since the last call differs from the one before it.
func (s *Session[S, I]) inputChanged() (changed bool) {
	for tick := max(s.news.seen, s.acked); tick < s.local.next; tick++ {
		changed = changed || !s.local.has(tick-1) || s.local.at(tick) != s.local.at(tick-1)
	}
	s.news.seen = s.local.next
	return changed
}
