package record_test

import (
	"bytes"
	"testing"

	"github.com/backtrack-game/backtrack/p2p"
	"github.com/backtrack-game/backtrack/p2p/internal/toy/party"
	"github.com/backtrack-game/backtrack/p2p/record"
	"github.com/backtrack-game/backtrack/p2p/rollback"
)

func TestTheCheckerNamesTheFieldOfAnInputThatDiffers(t *testing.T) {
	game := party.Game{Ticks: 100}
	recorded := func(trigger int32) *record.Reader[party.State, party.Pads] {
		file, state := new(memoryFile), new(party.State)
		recorder, host, guest := must(record.NewRecorder(game, into(file))), party.Restless(1), party.Restless(2)
		recorder.Begin(p2p.Started{}, state)
		for tick := rollback.Tick(1); !game.Over(state); tick++ {
			inputs := [2]party.Pads{host(state), guest(state)}
			if tick == 40 {
				inputs[1][1].Trigger = trigger
			}
			game.Step(state, inputs)
			recorder.Confirm(tick, inputs, state, game.Hash(state))
		}
		wantEqual(t, recorder.Close(), nil)
		return must(record.NewReader(game, bytes.NewReader(file.Bytes())))
	}
	wantEqual(t, must(record.Compare(game, recorded(7), recorded(7))).Divergences, nil)
	first, _ := must(record.Compare(game, recorded(7), recorded(-8))).First()
	if first.Tick != 40 || first.Cause != record.InputsDiffer || first.Fields[0] != (record.Field{Name: "inputs[1][1].Trigger", A: "7", B: "-8"}) {
		t.Errorf("%+v", first)
	}
}
