package replay_test

import (
	"bytes"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"slices"
	"testing"

	"github.com/backtrack-game/backtrack/sim"
	"github.com/backtrack-game/backtrack/sim/replay"
)

// These write the framing from docs/replay-format.md, and not with the
// package's own code.

const magic = "\x89BTR\r\n\x1a\n"

var le = binary.LittleEndian

func sealed(data []byte) []byte { return le.AppendUint32(data, crc32.ChecksumIEEE(data)) }

func preamble(format, rules uint16) []byte {
	return sealed(le.AppendUint16(le.AppendUint16([]byte(magic), format), rules))
}

func record(kind byte, payload []byte) []byte {
	head := le.AppendUint16([]byte{kind}, uint16(len(payload)))
	return sealed(append(le.AppendUint16(head, uint16(crc32.ChecksumIEEE(head))), payload...))
}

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

func TestEachKindOfBadFileHasItsOwnError(t *testing.T) {
	parts := records(sample(t))
	start := slices.Concat(preamble(1, 1), parts[0])
	badState := sim.Game{}.Encode(make([]byte, 6), &sim.State{})
	for name, c := range map[string]struct {
		file []byte
		want error
	}{
		"empty":             {nil, replay.ErrEmpty},
		"text":              {[]byte("hi\n"), replay.ErrForeign},
		"picture":           {[]byte("\x89PNG\r\n\x1a\n and so on and so on"), replay.ErrForeign},
		"newer format":      {preamble(2, 1), replay.ErrNewerFormat},
		"newer rules":       {preamble(1, sim.RulesVersion+1), replay.ErrNewerRules},
		"no header":         {slices.Concat(preamble(1, 1), parts[1]), replay.ErrDamaged},
		"missing ticks":     {slices.Concat(start, parts[2]), replay.ErrDamaged},
		"unknown record":    {slices.Concat(start, record(0x40, nil)), replay.ErrDamaged},
		"unplayable resync": {slices.Concat(start, record(5, badState)), replay.ErrDamaged},
		"hole of zeros":     {slices.Concat(start, make([]byte, 512), parts[1]), replay.ErrDamaged},
		"tail of zeros":     {slices.Concat(start, make([]byte, 512)), replay.ErrTruncated},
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
		if !errors.Is(err, replay.ErrTruncated) || len(events) < most {
			t.Fatalf("%d bytes give %d events and %v", size, len(events), err)
		}
		most = len(events)
	}
}

func TestABitFlippedAnywhereIsDamageAndNeverTruncation(t *testing.T) {
	file := sample(t)
	for i := len(magic); i < len(file); i++ {
		file[i] ^= 1 << (i % 8)
		if _, err := readAll(file); !errors.Is(err, replay.ErrDamaged) {
			t.Fatalf("a flip in byte %d gives %v", i, err)
		}
		file[i] ^= 1 << (i % 8)
	}
}

func playThrough(t *testing.T, file []byte) {
	p, err := replay.Load(bytes.NewReader(file))
	if err != nil {
		return
	}
	for p.Step() {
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
