package settings

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/backtrack-game/backtrack/client/internal/device"
)

func allKeys(s *Settings) (keys []device.Key) {
	for _, k := range [...]Keys{s.Player1, s.Player2} {
		keys = append(keys, k.Up, k.Down, k.Left, k.Right, k.Fire, k.Lock, k.Dash, k.Backtrack)
	}
	return keys
}

func TestNewKeysNeverCollideWithOrMoveThoseOfAFileThatLacksThem(t *testing.T) {
	// The files bind the very keys that the new ones would like.
	wanted := strings.Fields(spareKeys[0])[:7]
	wanted = append(wanted, strings.Fields(spareKeys[1])[:7]...)
	random := rand.New(rand.NewPCG(1, 2))
	for range 100 {
		random.Shuffle(len(wanted), func(i, j int) { wanted[i], wanted[j] = wanted[j], wanted[i] })
		var text strings.Builder
		for i, name := range wanted[:12] {
			fmt.Fprintf(&text, "player%d.%s = '%s'\n", i/6+1, strings.Fields("up down left right fire lock")[i%6], name)
		}
		s, _, err := decode(text.String())
		keys := allKeys(&s)
		if old := slices.Concat(keys[:6], keys[8:14]); err != nil || fmt.Sprint(old) != fmt.Sprint(wanted[:12]) {
			t.Fatalf("%v became %v, %v", wanted[:12], old, err)
		}
		if slices.Sort(keys); keys[0] == unbound || len(slices.Compact(keys)) != 16 {
			t.Fatalf("a key has two jobs, or a job none: %+v", s)
		}
	}
}

func TestAKeyThatMadeWayStaysWhereThePlayerLearntIt(t *testing.T) {
	path := fileWith(t, "[player1]\nup = 'E'\n")
	before, _, err := Load(path)
	if err != nil || before.Player1.Dash.String() != "F" || before.Player1.Backtrack != device.KeyQ {
		t.Fatalf("loaded %+v, %v", before.Player1, err)
	}
	after := before
	after.Player1.Up = device.KeyW
	if err := Save(path, before, after); err != nil {
		t.Fatal(err)
	}
	if got, _, err := Load(path); err != nil || got != after {
		t.Errorf("loaded %+v, %v", got.Player1, err)
	}
}

func TestAFirstSaveShowsEverySetting(t *testing.T) {
	path := filepath.Join(t.TempDir(), "settings.toml")
	if err := Save(path, Default(), stored()); err != nil {
		t.Fatal(err)
	}
	doc, err := outline(contentOf(t, path))
	if written := slices.Sorted(maps.Keys(doc.values)); err != nil || !slices.Equal(written, slices.Sorted(slices.Values(settingNames))) {
		t.Errorf("it sets %q, %v", written, err)
	}
}

func TestLowLatencyIsOnUntilItIsSavedOff(t *testing.T) {
	path := fileWith(t, "name = 'Ann'\n[player1]\nup = 'I'\n")
	before, _, err := Load(path)
	if err != nil || !before.LowLatency {
		t.Fatalf("loaded %+v, %v", before, err)
	}
	after := before
	after.LowLatency = false
	if err := Save(path, before, after); err != nil {
		t.Fatal(err)
	}
	if got, _, err := Load(path); err != nil || got != after {
		t.Errorf("loaded %+v, %v", got, err)
	}
}
