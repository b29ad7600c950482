package replay_test

import (
	"bytes"
	"errors"
	"io"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/backtrack-game/backtrack/sim"
	"github.com/backtrack-game/backtrack/sim/replay"
)

func TestEverythingWrittenIsReadBack(t *testing.T) {
	s := newStudio(t, 500)
	s.play(110)
	evidence := append([]sim.State(nil), s.states[611-replay.MaxEvidence:]...)
	s.resyncTo(605, 100)
	s.play(2)
	file := s.end()

	r, err := replay.NewReader(bytes.NewReader(file))
	must(t, err)
	if r.Header != header || r.Start != s.states[500] {
		t.Errorf("header %+v, start at tick %d", r.Header, r.Start.Tick)
	}
	events, err := readAll(file)
	must(t, err)
	tick := func(i int, tick int32) replay.Event {
		return replay.Event{Kind: replay.KindTick, Tick: tick, Inputs: events[i].Inputs, Hash: replay.ShortHash(&s.states[tick])}
	}
	want := []replay.Event{
		tick(0, 501),
		{Kind: replay.KindKeyframe, Tick: 600, Keyframe: &s.states[600]},
		{Kind: replay.KindDesync, Tick: 610, Desync: &replay.Desync{Tick: 604, States: evidence}},
		{Kind: replay.KindResync, Tick: 605, Resync: &replay.Resync{
			State: s.states[605], SnapshotTick: 605, Source: replay.FromHost, Wrong: replay.Player2,
		}},
		tick(113, 606), tick(114, 607),
		{Kind: replay.KindEnd, Tick: 607, Reason: "finished"},
	}
	if diff := cmp.Diff(want, append([]replay.Event{events[0], events[100]}, events[111:]...)); diff != "" {
		t.Error(diff)
	}
}

func TestACrashCostsUnderHalfASecond(t *testing.T) {
	s := newStudio(t, 7)
	for range 100 {
		s.play(1)
		p, err := replay.Load(bytes.NewReader(s.file.Bytes()))
		must(t, err)
		if lost := s.now().Tick - p.Last(); lost >= sim.TicksPerSecond/2 || !errors.Is(p.Incomplete, replay.ErrTruncated) {
			t.Fatalf("at tick %d, %d ticks are lost: %v", s.now().Tick, lost, p.Incomplete)
		}
	}
}

func TestAMinuteTakesAtMost30KB(t *testing.T) {
	s := newStudio(t, 0)
	s.play(60 * sim.TicksPerSecond)
	size := len(s.end())
	if t.Logf("%d bytes", size); size > 30_000 {
		t.Fail()
	}
}

func TestRecordingATickDoesNotAllocate(t *testing.T) {
	state := *newStudio(t, 0).now()
	w, err := replay.Begin(io.Discard, header, &state)
	must(t, err)
	allocs := testing.AllocsPerRun(1, func() {
		for range 1200 {
			sim.Step(&state, [2]sim.Input{})
			must(t, w.Tick([2]sim.Input{}, &state))
		}
	})
	if allocs != 0 {
		t.Errorf("%v allocations", allocs)
	}
}

var errFull = errors.New("disk full")

// fullDisk takes one write.
type fullDisk struct{ writes int }

func (d *fullDisk) Write(data []byte) (int, error) {
	if d.writes++; d.writes > 1 {
		return 0, errFull
	}
	return len(data), nil
}

func TestAFailedWriteIsTheLast(t *testing.T) {
	state, disk := *newStudio(t, 0).now(), &fullDisk{}
	w, err := replay.Begin(disk, header, &state)
	must(t, err)
	for range 100 {
		sim.Step(&state, [2]sim.Input{})
		err = w.Tick([2]sim.Input{}, &state)
	}
	if !errors.Is(err, errFull) || !errors.Is(w.End(""), errFull) || disk.writes != 2 {
		t.Errorf("%d writes, error %v", disk.writes, err)
	}
}

func TestAGapIsRefusedAndWhatCameBeforeIsKept(t *testing.T) {
	for name, skip := range map[string]func(*studio) error{
		"tick":   func(s *studio) error { return s.Tick([2]sim.Input{}, s.now()) },
		"resync": func(s *studio) error { return s.Resync(replay.Resync{State: *s.now()}) },
	} {
		s := newStudio(t, 0)
		s.play(5)
		s.step()
		s.step()
		err := skip(s)
		if events, _ := readAll(s.file.Bytes()); err == nil || len(events) != 5 {
			t.Errorf("%s: error %v, %d events", name, err, len(events))
		}
	}
}

func TestAPeersNameComesBackAsPlainBoundedText(t *testing.T) {
	odd := header
	odd.Names = [2]string{"\x1b[2Ja\nb\u202e\xff", strings.Repeat("é", 200)}
	var file bytes.Buffer
	_, err := replay.Begin(&file, odd, newStudio(t, 0).now())
	must(t, err)
	r, err := replay.NewReader(&file)
	must(t, err)
	if want := [2]string{"\ufffd[2Ja\ufffdb\ufffd", strings.Repeat("é", 127)}; r.Header.Names != want {
		t.Errorf("names are %q", r.Header.Names)
	}
}
