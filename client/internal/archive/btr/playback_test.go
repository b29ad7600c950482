package btr

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/backtrack-game/backtrack/sim"
	"github.com/backtrack-game/backtrack/sim/classic"
)

func TestSeekingAnywhereGivesTheStateThatWasPlayed(t *testing.T) {
	s := newStudio(t, 100)
	s.play(1110)
	s.resyncTo(1190, 5) // back past a keyframe
	s.play(810)
	p, err := Load(bytes.NewReader(s.end()))
	must(t, err)
	if p.First() != 100 || p.Last() != 2000 || p.Incomplete != nil || !slices.Equal(p.Desyncs, []int32{1189}) {
		t.Fatalf("ticks %d to %d, desyncs %v, %v", p.First(), p.Last(), p.Desyncs, p.Incomplete)
	}
	for step(p) {
		if p.State() != s.states[p.Tick()] {
			t.Fatalf("stepping goes wrong at tick %d", p.Tick())
		}
	}
	rapid.Check(t, func(t *rapid.T) {
		tick := rapid.Int32Range(-10, 2100).Draw(t, "tick")
		if p.Seek(tick); p.State() != s.states[min(max(tick, 100), 2000)] {
			t.Fatalf("it is at tick %d, or in the wrong state", p.Tick())
		}
	})
}

func TestThePartBeforeDamagePlays(t *testing.T) {
	s := newStudio(t, 0)
	s.play(300)
	file := s.end()
	file[len(file)-100]++
	p, err := Load(bytes.NewReader(file))
	must(t, err)
	if p.Seek(300); p.State() != s.states[270] || !errors.Is(p.Incomplete, errDamaged) {
		t.Errorf("it plays to tick %d: %v", p.Tick(), p.Incomplete)
	}
}

func TestAKeyframeThatCannotBeSteppedIsPassedOver(t *testing.T) {
	s := newStudio(t, 590)
	s.play(9)
	inputs := s.step()
	broken := *s.now()
	broken.Bullets[0] = classic.Bullet{Life: 9, Owner: 200}
	s.tick(inputs, broken)
	s.play(10)
	p, err := Load(bytes.NewReader(s.end()))
	must(t, err)
	if p.Seek(610); p.State() != *s.now() {
		t.Error("the broken keyframe was used")
	}
}

// The files in testdata are as people have stored them, and must never be rewritten.
// If this fails, Step or State has changed: see docs/rules.md.
func TestStoredReplaysStillPlayHashForHash(t *testing.T) {
	for _, mode := range []classic.Mode{classic.Classic, classic.Ricochet} {
		file, err := os.ReadFile(fmt.Sprintf("testdata/v1-%v.btr", mode))
		must(t, err)
		r, err := NewReader(bytes.NewReader(file))
		must(t, err)
		events, err := readAll(file)
		must(t, err)
		state := r.Start
		for _, event := range events {
			if event.Kind != KindTick {
				continue
			}
			if classic.Step(&state, event.Inputs); uint32(state.Hash()) != event.Hash {
				t.Fatalf("%v: tick %d has another hash", mode, event.Tick)
			}
		}
		if state.Phase != sim.Over || state.Rules.Mode != mode {
			t.Errorf("%v: it ends in phase %v of a %v match", mode, state.Phase, state.Rules.Mode)
		}
	}
}

func ExampleLoad() {
	file, err := os.ReadFile("testdata/v1-classic.btr")
	if err != nil {
		fmt.Println(err)
		return
	}
	playback, err := Load(bytes.NewReader(file))
	if err != nil {
		fmt.Println(err)
		return
	}
	playback.Seek(playback.Last())
	state := playback.State()
	fmt.Println(playback.Header.Names, state.Score, "after", state.Tick, "ticks")
	// Output: [normal bot hard bot] [0 3] after 4450 ticks
}

func TestAStateThatWasTakenOnTrustIsMarkedAndStillPlays(t *testing.T) {
	s := newStudio(t, 0)
	s.play(10)
	s.resyncTo(9, 1)
	s.write(128, nil)
	s.resyncTo(8, 1)
	p, err := Load(bytes.NewReader(s.end()))
	if must(t, err); p.Unvouched != 1 || p.Resyncs != 2 || p.Incomplete != nil {
		t.Errorf("%d of %d resyncs are marked: %v", p.Unvouched, p.Resyncs, p.Incomplete)
	}
}

// step moves on one tick, and reports whether there was one.
func step(p *Playback) bool {
	before := p.Tick()
	p.Seek(before + 1)
	return p.Tick() > before
}
