package p2ptest

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/backtrack-game/backtrack/p2p"
	"github.com/backtrack-game/backtrack/p2p/internal/traits"
	"github.com/backtrack-game/backtrack/p2p/rollback"
)

// record is what one program confirmed of one match.
type record[S any, I rollback.Input] struct {
	match p2p.Started
	start *S
	ticks []confirmedTick[I] // ticks[i] is tick match.Tick+1+i
	given given[I]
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
func (r *record[S, I]) cut(tick rollback.Tick) {
	r.ticks = r.ticks[:min(max(int(tick-r.match.Tick), 0), len(r.ticks))]
}

// checkInputs requires that the player's inputs were played exactly as they were given.
func (r *record[S, I]) checkInputs() error {
	if rejoined := r.match.Source != ""; rejoined && r.given.inputs == nil {
		return nil
	}
	for tick := r.given.first; tick < r.last(); tick++ {
		n, played := int(tick-r.given.first), r.ticks[tick-r.match.Tick].inputs[r.match.Player]
		if n >= len(r.given.inputs) || played != r.given.inputs[n] {
			return fmt.Errorf("tick %d: played the input %v, which is not the next that Input returned", tick, played)
		}
	}
	return nil
}

func (r *record[S, I]) last() rollback.Tick { return r.match.Tick + rollback.Tick(len(r.ticks)) }

// journal records a player's matches, and passes them on to the player's own journal.
type journal[S any, I rollback.Input] struct {
	game     rollback.Game[S, I]
	next     p2p.Journal[S, I]
	records  []*record[S, I]
	open     *record[S, I]
	tampered []rollback.Tick
}

// attach has cfg report to j. due returns the tick that the next input is for.
func (j *journal[S, I]) attach(cfg p2p.Config[S, I], due func() rollback.Tick) p2p.Config[S, I] {
	j.game, j.next, cfg.Journal = cfg.Game, cfg.Journal, j
	if input := cfg.Input; input != nil {
		cfg.Input = func(state *S) I {
			given := &j.open.given
			if rejoined := j.open.match.Source != ""; rejoined && given.inputs == nil {
				given.first = due()
			}
			given.inputs = append(given.inputs, input(state))
			return given.inputs[len(given.inputs)-1]
		}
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

// abandon forgets what a killed program alone had confirmed. Its last inputs
// may never have reached the survivor, whose record then stands.
func (j *journal[S, I]) abandon(survivor *journal[S, I]) {
	if r := j.open; r != nil && survivor.open != nil && survivor.open.match.ID == r.match.ID {
		r.cut(survivor.open.last())
	}
	j.open = nil
}

func (j *journal[S, I]) Begin(match p2p.Started, state *S) {
	j.open = &record[S, I]{match: match, start: traits.CopyOf[S](j.game).Clone(state)}
	j.records = append(j.records, j.open)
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

// Audit plays every match so far again, offline, from the inputs that the
// players confirmed. It returns an error unless both confirmed the same inputs
// and the same states as that run. A state may differ only from a tick that
// the player's Tamper changed until the next resync. Each player's inputs must
// also be exactly those that their Input returned, in order.
func (t *Table[S, I]) Audit() error {
	game := t.setup.Players[rollback.Host].Game
	all := slices.Concat(t.Players[0].journal.records, t.Players[1].journal.records)
	slices.SortStableFunc(all, func(a, b *record[S, I]) int { return cmp.Compare(a.match.Tick, b.match.Tick) })
	runs := map[uint64]*offlineRun[S, I]{}
	for _, r := range all {
		if runs[r.match.ID] == nil {
			runs[r.match.ID] = &offlineRun[S, I]{game: game}
			runs[r.match.ID].restart(r)
		}
		tampered := t.Players[r.match.Player].journal.tampered
		if err := errors.Join(r.checkInputs(), runs[r.match.ID].check(r, tampered)); err != nil {
			return fmt.Errorf("match %d, player %d: %w", r.match.Match, r.match.Player+1, err)
		}
	}
	return nil
}

// offlineRun is one match with no network, played as far as any record goes.
type offlineRun[S any, I rollback.Input] struct {
	game  rollback.Game[S, I]
	first rollback.Tick
	state *S
	ticks []confirmedTick[I]
}

func (o *offlineRun[S, I]) restart(r *record[S, I]) {
	o.first, o.state, o.ticks = r.match.Tick, traits.CopyOf[S](o.game).Clone(r.start), nil
}

func (o *offlineRun[S, I]) check(r *record[S, I], tampered []rollback.Tick) error {
	changed := func(after, upTo rollback.Tick) bool {
		return slices.ContainsFunc(tampered, func(t rollback.Tick) bool { return after < t && t <= upTo })
	}
	// A player who rejoins plays the last few seconds again, tampering included.
	excused := changed(r.match.Tick-rollback.MaxHandoverInputs, r.match.Tick)
	// Rejoining fills in the ticks that the survivor was predicting. If the
	// survivor never got to confirm those, no record has their inputs, and the
	// offline run starts again from this record, provided that it starts clean.
	if int(r.match.Tick-o.first) > len(o.ticks) {
		if excused {
			return nil
		}
		o.restart(r)
	}
	for i, got := range r.ticks {
		tick := r.match.Tick + rollback.Tick(1+i)
		n := int(tick - o.first - 1)
		if n == len(o.ticks) {
			if !o.game.Over(o.state) {
				o.game.Step(o.state, got.inputs)
			}
			o.ticks = append(o.ticks, confirmedTick[I]{inputs: got.inputs, hash: o.game.Hash(o.state)})
		}
		excused = excused || changed(tick-1, tick)
		switch want := o.ticks[n]; {
		case got.inputs != want.inputs:
			return fmt.Errorf("tick %d: confirmed inputs %v, but another record has %v", tick, got.inputs, want.inputs)
		case got.hash != want.hash && !excused:
			return fmt.Errorf("tick %d: confirmed hash %016x, but an offline run gives %016x", tick, got.hash, want.hash)
		case got.repair != nil:
			if excused = changed(got.repair.snapshot, tick); got.repair.hash != want.hash && !excused {
				return fmt.Errorf("tick %d: repaired to hash %016x, but an offline run gives %016x", tick, got.repair.hash, want.hash)
			}
		}
	}
	return nil
}
