package match

import (
	"testing"
	"time"

	"github.com/backtrack-game/backtrack/client/internal/archive"
	"github.com/backtrack-game/backtrack/client/internal/model"
	"github.com/backtrack-game/backtrack/p2p/p2ptest"
	"github.com/backtrack-game/backtrack/p2p/rollback"
	"github.com/backtrack-game/backtrack/sim"
	"github.com/backtrack-game/backtrack/sim/duel"
	"github.com/backtrack-game/backtrack/sim/modes"
)

func TestARejoinIsRecordedOnlyUntilThePlayerKnowsTheResult(t *testing.T) {
	t.Parallel()
	host, guest := person("Ann", Fighter(sim.Hard, 1)), person("Bo", idle{})
	host.Lobby, host.Wish, guest.Replays.Dir = false, modes.Plan{Variant: duel.OneHit, FirstTo: 2}.Wish(), t.TempDir()
	ann, bo := newPublisher(host, rollback.Host), newPublisher(guest, rollback.Guest)
	table, err := p2ptest.New(p2ptest.Setup[modes.State, modes.Input]{Seed: 1, Players: [2]seatConfig{ann.seatConfig(), bo.seatConfig()}})
	if err == nil {
		err = table.Meet()
	}
	if err != nil {
		t.Fatal(err)
	}
	rejoinOnce := func(what string, happened func(*model.World) bool) {
		if !table.Net.RunUntil(3*time.Minute, func() bool { return happened(model.Of(table.Players[1].State())) }) {
			t.Fatalf("waited in vain for %s", what)
		}
		table.Net.Run(time.Second)
		if bo.status.ResultKnown {
			t.Errorf("the result is said to have been known before %s", what)
		}
		bo.summarise(archive.Finished)
		table.Kill(rollback.Guest)
		if err := table.Start(rollback.Guest); err != nil {
			t.Fatal(err)
		}
		table.Net.Run(2 * time.Second)
	}
	rejoinOnce("the first round", (*model.World).AtStake)
	rejoinOnce("the end", func(w *model.World) bool { return w.Phase == sim.Over })
	for _, p := range []*publisher{ann, bo} {
		p.stop(nil)
		p.close()
	}
	record := new(archive.Scorer).Records(t.Context(), guest.Replays.Dir)["Ann"]
	if replays := replaysIn(t, guest.Replays.Dir); !bo.status.ResultKnown || len(replays) != 2 || record != (archive.Record{Lost: 1}) {
		t.Errorf("Bo has the replays %q, and the record %+v", replays, record)
	}
}
