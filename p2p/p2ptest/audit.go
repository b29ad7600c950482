package p2ptest

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/backtrack-game/backtrack/p2p"
	"github.com/backtrack-game/backtrack/p2p/internal/input"
	"github.com/backtrack-game/backtrack/p2p/internal/traits"
	"github.com/backtrack-game/backtrack/p2p/rollback"
)

// mostInvented is how much of a crashed player's play may rest on the survivor's word.
const mostInvented = 2 * time.Second

// history is what one program confirmed of one match.
type history[S any, I rollback.Input] struct {
	match p2p.Started
	start *S
	ticks []confirmedTick[I] // ticks[i] is tick match.Tick+1+i
	given given[I]
	// finished says that the player was told the result.
	finished bool
	// before is the same player's history of this match from before a crash, or nil.
	before *history[S, I]
}

type confirmedTick[I rollback.Input] struct {
	inputs [2]I
	hash   uint64
	repair *repair // nil unless a resync then replaced the state
}

// given is what a program's Input returned, for each tick from first on.
type given[I rollback.Input] struct {
	first  rollback.Tick
	inputs []I
}

type repair struct {
	snapshot rollback.Tick
	hash     uint64
}

// cut drops the ticks after tick.
func (r *history[S, I]) cut(tick rollback.Tick) {
	r.ticks = r.ticks[:min(max(int(tick-r.match.Tick), 0), len(r.ticks))]
}

// checkInputs requires that the player's inputs were played exactly as they were given.
func (r *history[S, I]) checkInputs() error {
	if rejoined := r.match.Source != ""; rejoined && r.given.inputs == nil {
		return nil
	}
	for tick := r.given.first; tick < r.last(); tick++ {
		n, played := int(tick-r.given.first), r.ticks[tick-r.match.Tick].inputs[r.match.Player]
		if n >= len(r.given.inputs) || !input.Same(played, r.given.inputs[n]) {
			return fmt.Errorf("tick %d: played the input %v, which is not the next that Input returned", tick, played)
		}
	}
	return nil
}

// checkRejoin requires that few of the player's inputs were made up for them while they were away.
func (r *history[S, I]) checkRejoin(rate traits.Rate) error {
	if r.before == nil || r.given.inputs == nil || r.before.given.inputs == nil {
		return nil
	}
	reached := r.before.given.first + rollback.Tick(len(r.before.given.inputs))
	if invented := int(r.given.first - reached); invented > rate.Ticks(mostInvented) {
		return fmt.Errorf("rejoined with %d inputs that were never given", invented)
	}
	return nil
}

func (r *history[S, I]) last() rollback.Tick { return r.match.Tick + rollback.Tick(len(r.ticks)) }

// journal keeps a player's matches, and passes them on to the player's own journal.
type journal[S any, I rollback.Input] struct {
	game      rollback.Game[S, I]
	next      p2p.Journal[S, I]
	histories []*history[S, I]
	open      *history[S, I]
	tampered  []rollback.Tick
}

// attach has cfg report to j. due returns the tick that the next input is for.
func (j *journal[S, I]) attach(cfg p2p.Config[S, I], due func() rollback.Tick) p2p.Config[S, I] {
	j.game, j.next, cfg.Journal = cfg.Game, cfg.Journal, j
	if input := cfg.Input; input != nil {
		cfg.Input = func(state *S) I { return j.give(input(state), due) }
	}
	if tamper := cfg.Tamper; tamper != nil {
		cfg.Tamper = func(tick rollback.Tick, state *S) {
			before := j.game.Hash(state)
			if tamper(tick, state); j.game.Hash(state) != before && !slices.Contains(j.tampered, tick) {
				j.tampered = append(j.tampered, tick)
			}
		}
	}
	return cfg
}

func (j *journal[S, I]) give(input I, due func() rollback.Tick) I {
	given := &j.open.given
	if rejoined := j.open.match.Source != ""; rejoined && given.inputs == nil {
		given.first = due()
	}
	given.inputs = append(given.inputs, input)
	return input
}

func (j *journal[S, I]) Begin(match p2p.Started, state *S) {
	last := j.open
	j.open = &history[S, I]{match: match, start: traits.CopyOf[S](j.game).Clone(state)}
	if rejoined := last != nil && last.match.ID == match.ID; rejoined {
		// The last inputs before a crash may never have reached the survivor, whose handover then stands.
		last.cut(match.Tick)
		j.open.before, last.finished = last, false
	}
	j.histories = append(j.histories, j.open)
	if j.next != nil {
		j.next.Begin(match, state)
	}
}

func (j *journal[S, I]) Confirm(tick rollback.Tick, inputs [2]I, state *S, hash uint64) {
	j.open.ticks = append(j.open.ticks, confirmedTick[I]{inputs: inputs, hash: hash})
	if j.next != nil {
		j.next.Confirm(tick, inputs, state, hash)
	}
}

func (j *journal[S, I]) Desync(desync p2p.Desync, states []S) {
	if j.next != nil {
		j.next.Desync(desync, states)
	}
}

func (j *journal[S, I]) Resync(resync p2p.Resync, state *S) {
	if j.open.cut(resync.Confirmed); len(j.open.ticks) > 0 {
		j.open.ticks[len(j.open.ticks)-1].repair = &repair{snapshot: resync.Tick, hash: j.game.Hash(state)}
	}
	if j.next != nil {
		j.next.Resync(resync, state)
	}
}

// Audit plays every match so far again, offline, from the inputs that the players
// confirmed. It returns an error unless both confirmed the same inputs and the same
// states as that run. A state may differ only from a tick that the player's Tamper
// changed until the next resync, and never in a result. Each player's inputs must
// also be exactly those that their Input returned, in order.
func (t *Table[S, I]) Audit() error { return t.AuditOf(rollback.Host, rollback.Guest) }

// AuditOf is Audit for only some players, by the first one's game.
func (t *Table[S, I]) AuditOf(first rollback.Player, others ...rollback.Player) error {
	game, all := t.setup.Players[first].Game, slices.Clone(t.Players[first].journal.histories)
	for _, player := range others {
		all = append(all, t.Players[player].journal.histories...)
	}
	slices.SortStableFunc(all, func(a, b *history[S, I]) int { return cmp.Compare(a.match.Tick, b.match.Tick) })
	runs := map[uint64]*offlineRun[S, I]{}
	for _, r := range all {
		if runs[r.match.ID] == nil {
			runs[r.match.ID] = &offlineRun[S, I]{game: game, state: traits.CopyOf[S](game).Clone(r.start), hashes: []uint64{game.Hash(r.start)}}
		}
		tampered := t.Players[r.match.Player].journal.tampered
		if err := errors.Join(r.checkInputs(), r.checkRejoin(traits.RateOf(game)), runs[r.match.ID].check(r, tampered)); err != nil {
			return fmt.Errorf("match %d, player %d: %w", r.match.Match, r.match.Player+1, err)
		}
	}
	return nil
}

// offlineRun is one match with no network, played from tick 0 as far as any history goes.
type offlineRun[S any, I rollback.Input] struct {
	game   rollback.Game[S, I]
	state  *S
	inputs [][2]I   // by tick
	hashes []uint64 // likewise
}

func (o *offlineRun[S, I]) check(r *history[S, I], tampered []rollback.Tick) error {
	if first := r.match.Tick; int(first) >= len(o.hashes) || o.hashes[first] != o.game.Hash(r.start) {
		return fmt.Errorf("tick %d: began from a state that an offline run does not give", first)
	}
	changed := func(after, upTo rollback.Tick) bool {
		return slices.ContainsFunc(tampered, func(t rollback.Tick) bool { return after < t && t <= upTo })
	}
	excused := false
	for i, got := range r.ticks {
		tick := r.match.Tick + rollback.Tick(1+i)
		if int(tick) == len(o.hashes) {
			o.step(got.inputs)
		}
		want := o.hashes[tick]
		excused = excused || changed(tick-1, tick)
		switch {
		case input.PackPair(got.inputs) != input.PackPair(o.inputs[tick-1]):
			return fmt.Errorf("tick %d: confirmed inputs %v, but another history has %v", tick, got.inputs, o.inputs[tick-1])
		case got.hash != want && !excused:
			return fmt.Errorf("tick %d: confirmed hash %016x, but an offline run gives %016x", tick, got.hash, want)
		case got.repair != nil:
			got.hash = got.repair.hash
			if excused = changed(got.repair.snapshot, tick); got.hash != want && !excused {
				return fmt.Errorf("tick %d: repaired to hash %016x, but an offline run gives %016x", tick, got.hash, want)
			}
		}
		if r.finished && tick == r.last() && got.hash != want {
			return fmt.Errorf("tick %d: finished on hash %016x, but an offline run gives %016x", tick, got.hash, want)
		}
	}
	return nil
}

func (o *offlineRun[S, I]) step(inputs [2]I) {
	if !o.game.Over(o.state) {
		o.game.Step(o.state, inputs)
	}
	o.inputs, o.hashes = append(o.inputs, inputs), append(o.hashes, o.game.Hash(o.state))
}
