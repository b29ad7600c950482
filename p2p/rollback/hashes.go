package rollback

import (
	"encoding/binary"

	"github.com/zeebo/xxh3"

	"github.com/backtrack-game/backtrack/p2p/internal/input"
	"github.com/backtrack-game/backtrack/p2p/internal/ring"
)

// Running is a hash of every state and input of a match up to some tick. Two
// histories that differed once never agree again, so a divergence that heals
// by itself is still seen.
type Running uint64

// Next returns the running hash one tick on, given those of a state and of the inputs that led to it.
func (r Running) Next(hash, inputs uint64) Running {
	var b [24]byte
	binary.LittleEndian.PutUint64(b[0:], uint64(r))
	binary.LittleEndian.PutUint64(b[8:], hash)
	binary.LittleEndian.PutUint64(b[16:], inputs)
	return Running(xxh3.Hash(b[:]))
}

// Epoch counts the snapshots restored in a match. Hashes of another epoch are ignored.
type Epoch uint32

// Mismatch is one player's account of a desync.
type Mismatch struct {
	Epoch Epoch
	// Tick is where the running hashes differed, and Running is this player's.
	Tick    Tick
	Running Running
	// Inputs digests both players' inputs from Since up to Tick, to tell a
	// desync from a quarrel about what was pressed.
	Since  Tick
	Inputs Running
}

// hashLog compares this side's history with the peer's.
type hashLog struct {
	epoch   Epoch
	running ring.Ring[Tick, Running]

	theirs    uint32
	theirTick Tick // a hash that came before its tick was confirmed here, or noTick

	mismatch   Mismatch
	mismatched bool
}

// takeHash keeps the peer's running hash of tick, until that tick is confirmed here too.
func (s *Session[S, I]) takeHash(tick Tick, running uint32) {
	if h := &s.hashes; tick >= s.base.tick && tick < h.theirTick && tick <= s.tick+maxUnacked {
		h.theirTick, h.theirs = tick, running
		s.checkHashes()
	}
}

// checkHashes compares the hash that waits, if it can, and keeps the base from growing old.
func (s *Session[S, I]) checkHashes() {
	h := &s.hashes
	if h.mismatched {
		return
	}
	if tick := h.theirTick; tick <= s.confirmed {
		h.theirTick = noTick
		if tick >= s.base.tick {
			s.compareHash(tick)
		}
	}
	if !h.mismatched {
		s.refreshBase()
	}
}

func (s *Session[S, I]) compareHash(tick Tick) {
	if mine := *s.hashes.running.At(tick); uint32(mine) == s.hashes.theirs {
		s.agree(tick, mine)
	} else {
		s.noteMismatch(tick)
	}
}

func (s *Session[S, I]) noteMismatch(tick Tick) {
	h := &s.hashes
	since := min(s.base.tick, tick)
	inputs, _ := s.digestInputs(since, tick)
	h.mismatch = Mismatch{Epoch: h.epoch, Tick: tick, Running: *h.running.At(tick), Since: since, Inputs: inputs}
	h.mismatched = true
	s.stats.Desyncs++
}

func (s *Session[S, I]) digestInputs(since, until Tick) (digest Running, ok bool) {
	for tick := since; tick < until; tick++ {
		inputs, ok := s.InputsAt(tick)
		if !ok {
			return 0, false
		}
		digest = digest.Next(0, input.Hash(inputs))
	}
	return digest, true
}

// Mismatch returns the desync that awaits [Recovery.Restore], if there is one.
// Play goes on meanwhile, for up to RepairTime. Send it to the peer,
// who may not have seen it.
func (s *Session[S, I]) Mismatch() (Mismatch, bool) { return s.hashes.mismatch, s.hashes.mismatched }
