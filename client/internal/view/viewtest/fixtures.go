package viewtest

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/backtrack-game/backtrack/client/internal/match"
	"github.com/backtrack-game/backtrack/client/internal/model"
	"github.com/backtrack-game/backtrack/sim"
	"github.com/backtrack-game/backtrack/sim/duel"
	"github.com/backtrack-game/backtrack/sim/modes"
)

// OneRound starts a short match that a bot wins by a knock-out, over a player who stands still.
func OneRound(t *testing.T, mode modes.Mode) *match.Offline {
	t.Helper()
	wish := modes.Plan{Mode: mode, Variant: duel.OneHit, Seed: new(uint64(3))}.Wish()
	if mode == modes.Duel {
		wish.Duel.Rules.RoundsToWin = 1
	} else {
		wish.Classic.Rules.RoundsToWin, wish.Classic.Rules.HP = 1, wish.Classic.Rules.Damage
	}
	players := [2]match.Player{{Name: "Ann", Pilot: model.Bots{}, Person: true}, {Name: "Bo", Pilot: match.Fighter(sim.Hard, 1)}}
	m, err := match.StartOffline(match.OfflineConfig{Wish: wish, Players: players})
	if err != nil {
		t.Fatal(err)
	}
	return m
}

// ReplayFolder returns a folder that holds a copy of a stored .btr, as final.btr.
func ReplayFolder(t *testing.T, replay string) string {
	dir := t.TempDir()
	content, err := os.ReadFile(replay)
	if err == nil {
		err = os.WriteFile(filepath.Join(dir, "final.btr"), content, 0o600)
	}
	if err != nil {
		t.Fatal(err)
	}
	return dir
}
