package rollback

import "github.com/backtrack-game/backtrack/p2p/internal/ring"

const (
	// stateHistory covers the longest prediction, and behind it the evidence
	// for a desync that is noticed late.
	stateHistory = 256
	// hashJourney is how many ticks past the prediction limit a costly state is
	// kept, for the peer's hash of it to arrive.
	hashJourney = 8
)

// history holds the states of an unbroken run of recent ticks. The memory of
// one that is dropped serves the next, so that steady play allocates nothing.
type history[S any] struct {
	states ring.Ring[Tick, *S]
	// The run is from oldest up to, but not including, next.
	oldest, next Tick
	spare        []*S

	depth  Tick // the most states that are kept
	costly bool // even those are kept only while they are needed
}

// newHistory returns an empty history. Cheap states get all their memory at once.
// Costly ones get it as they need it, for little more than maxRollback of them.
func newHistory[S any](costly bool, maxRollback int) history[S] {
	h := history[S]{states: ring.New[Tick, *S](stateHistory), spare: make([]*S, 0, stateHistory), costly: costly}
	if costly {
		h.depth = Tick(maxRollback + hashJourney)
		return h
	}
	h.depth = stateHistory
	block := make([]S, stateHistory)
	for i := range block {
		h.spare = append(h.spare, &block[i])
	}
	return h
}

// at returns the state of tick, or nil if it is not held.
func (h *history[S]) at(tick Tick) *S {
	if tick < h.oldest || tick >= h.next {
		return nil
	}
	return *h.states.At(tick)
}

// claim returns the state of tick for the caller to overwrite. If tick is
// neither held nor the next, the run starts again there.
func (h *history[S]) claim(tick Tick) *S {
	if state := h.at(tick); state != nil {
		return state
	}
	if tick != h.next {
		h.dropBefore(h.next)
		h.oldest = tick
	}
	if len(h.spare) == 0 {
		h.spare = append(h.spare, new(S))
	}
	// The one dropped last is the likeliest to be in the CPU's cache.
	state := h.spare[len(h.spare)-1]
	h.spare = h.spare[:len(h.spare)-1]
	*h.states.Claim(tick), h.next = state, tick+1
	return state
}

// dropBefore gives up the states of all ticks before tick.
func (h *history[S]) dropBefore(tick Tick) {
	for ; h.oldest < min(tick, h.next); h.oldest++ {
		h.spare = append(h.spare, *h.states.At(h.oldest))
	}
}

// makeRoom drops the states that will not be needed once there is one more.
func (s *Session[S, I]) makeRoom() {
	oldest := s.tick + 2 - s.states.depth
	if s.states.costly {
		// A repair starts from the base, and drawing needs the tick before the confirmed one.
		oldest = max(oldest, min(s.base.tick, s.confirmed-1))
	}
	if s.base.tick < oldest {
		s.ownBase()
	}
	s.states.dropBefore(oldest)
}
