package btr

import (
	"bytes"
	"errors"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/backtrack-game/backtrack/sim/classic"
)

// records splits a sound file, less its preamble.
func records(file []byte) (all [][]byte) {
	for file = file[16:]; len(file) > 0; {
		size := 5 + int(le.Uint16(file[1:])) + 4
		all, file = append(all, file[:size]), file[size:]
	}
	return all
}

// sample is short and has a record of every kind.
func sample(tb testing.TB) []byte {
	s := newStudio(tb, 560)
	s.play(45)
	s.resyncTo(603, 1)
	s.play(3)
	return s.end()
}

func TestEveryKindOfRecordIsRead(t *testing.T) {
	s := newStudio(t, 500)
	s.play(110)
	evidence := append([]classic.State(nil), s.states[611-maxEvidence:]...)
	s.resyncTo(605, maxEvidence)
	s.play(2)
	file := s.end()

	r, err := NewReader(bytes.NewReader(file))
	must(t, err)
	if r.Header != header || r.Start != s.states[500] {
		t.Errorf("header %+v, start at tick %d", r.Header, r.Start.Tick)
	}
	events, err := readAll(file)
	must(t, err)
	tick := func(i int, tick int32) Event {
		return Event{Kind: KindTick, Tick: tick, Inputs: events[i].Inputs, Hash: uint32(s.states[tick].Hash())}
	}
	want := []Event{
		tick(0, 501),
		{Kind: KindKeyframe, Tick: 600, Keyframe: &s.states[600]},
		{Kind: KindDesync, Tick: 610, Desync: &Desync{Tick: 604, States: evidence}},
		{Kind: KindResync, Tick: 605, Resync: &Resync{
			State: s.states[605], SnapshotTick: 605, FromHost: true, Wrong: 4,
		}},
		tick(113, 606), tick(114, 607),
		{Kind: KindEnd, Tick: 607, Reason: "finished"},
	}
	if diff := cmp.Diff(want, append([]Event{events[0], events[100]}, events[111:]...)); diff != "" {
		t.Error(diff)
	}
}

func TestAPeersNameComesBackAsPlainText(t *testing.T) {
	odd := header
	odd.Names[0] = "\x1b[2Ja\nb\u202e\xff"
	r, err := NewReader(bytes.NewReader(opening(odd, *newStudio(t, 0).now())))
	if must(t, err); r.Header.Names[0] != "\ufffd[2Ja\ufffdb\ufffd\ufffd" {
		t.Errorf("names are %q", r.Header.Names)
	}
}

func TestEachKindOfBadFileHasItsOwnError(t *testing.T) {
	parts := records(sample(t))
	start := slices.Concat(preamble(1, 1), parts[0])
	badState := classic.Game{}.Encode(make([]byte, 6), &classic.State{})
	for name, c := range map[string]struct {
		file []byte
		want error
	}{
		"empty":             {nil, errEmpty},
		"text":              {[]byte("hi\n"), errForeign},
		"picture":           {[]byte("\x89PNG\r\n\x1a\n and so on and so on"), errForeign},
		"newer format":      {preamble(2, 1), errNewerFormat},
		"newer rules":       {preamble(1, classic.RulesVersion+1), errNewerRules},
		"no header":         {slices.Concat(preamble(1, 1), parts[1]), errDamaged},
		"missing ticks":     {slices.Concat(start, parts[2]), errDamaged},
		"unknown record":    {slices.Concat(start, record(0x40, nil)), errDamaged},
		"unplayable resync": {slices.Concat(start, record(5, badState)), errDamaged},
		"hole of zeros":     {slices.Concat(start, make([]byte, 512), parts[1]), errDamaged},
		"tail of zeros":     {slices.Concat(start, make([]byte, 512)), ErrTruncated},
		"optional record":   {slices.Concat(start, record(0x80, []byte("x")), record(6, []byte{0})), nil},
	} {
		if _, err := readAll(c.file); !errors.Is(err, c.want) {
			t.Errorf("%s: got %v, want %v", name, err, c.want)
		}
	}
}

func TestAFileCutAnywhereIsTruncatedAndNeverDamaged(t *testing.T) {
	file, most := sample(t), 0
	for size := 1; size < len(file); size++ {
		events, err := readAll(file[:size])
		if !errors.Is(err, ErrTruncated) || len(events) < most {
			t.Fatalf("%d bytes give %d events and %v", size, len(events), err)
		}
		most = len(events)
	}
}

func TestABitFlippedAnywhereIsDamageAndNeverTruncation(t *testing.T) {
	file := sample(t)
	for i := len(specifiedMagic); i < len(file); i++ {
		file[i] ^= 1 << (i % 8)
		if _, err := readAll(file); !errors.Is(err, errDamaged) {
			t.Fatalf("a flip in byte %d gives %v", i, err)
		}
		file[i] ^= 1 << (i % 8)
	}
}

func playThrough(t *testing.T, file []byte) {
	p, err := Load(bytes.NewReader(file))
	if err != nil {
		return
	}
	for step(p) {
	}
	last := p.State()
	p.Seek(p.First())
	if p.Seek(p.Last()); p.State() != last {
		t.Fatal("seeking and stepping disagree")
	}
}

func FuzzFile(f *testing.F) {
	f.Add(sample(f))
	f.Fuzz(playThrough)
}

// FuzzRecord gets past the checksums, by sealing a changed record afresh.
func FuzzRecord(f *testing.F) {
	parts := records(sample(f))
	for i, part := range parts {
		f.Add(uint8(i), part[0], part[5:len(part)-4])
	}
	f.Fuzz(func(t *testing.T, index, kind uint8, payload []byte) {
		changed := slices.Clone(parts)
		changed[int(index)%len(parts)] = record(kind, payload)
		playThrough(t, append(preamble(1, 1), slices.Concat(changed...)...))
	})
}
