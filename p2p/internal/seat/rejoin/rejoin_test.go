package rejoin

import (
	"bytes"
	"errors"
	"slices"
	"testing"

	"github.com/backtrack-game/backtrack/p2p/internal/input"
	"github.com/backtrack-game/backtrack/p2p/internal/playhead"
	"github.com/backtrack-game/backtrack/p2p/internal/toy"
	"github.com/backtrack-game/backtrack/p2p/internal/trail"
	"github.com/backtrack-game/backtrack/p2p/internal/wire"
	"github.com/backtrack-game/backtrack/p2p/rollback"
)

type record = rollback.Handover[toy.Input]

// truth is a match in which both hold input 1, from tick 100 to the survivor's and the guest's last inputs.
func truth(survivors, guests rollback.Tick) record {
	return record{
		Base:   stateAt(100),
		Inputs: [2][]toy.Input{slices.Repeat([]toy.Input{1}, int(survivors-100)), slices.Repeat([]toy.Input{1}, int(guests-100))},
	}
}

func stateAt(tick rollback.Tick) rollback.Snapshot {
	opening := rollback.Snapshot{State: toy.Game{}.Encode(nil, &toy.State{})}
	state, _ := playhead.Simulate(toy.Game{}, opening, tick, func(rollback.Tick) ([2]toy.Input, bool) { return [2]toy.Input{1, 1}, true })
	return state
}

// guestsSave is from when the guest had confirmed tick 300, as it is read back from the disk.
func guestsSave(t testing.TB, finished bool) *Saved {
	saved := Saved{Since: 170, Played: 305, Finished: finished}
	for _, tick := range []rollback.Tick{110, 170, 230, 290} {
		saved.Marks = trail.AddMark(saved.Marks, stateAt(tick))
	}
	saved.Inputs = [2][]input.Packed{slices.Repeat([]input.Packed{{1}}, 130), slices.Repeat([]input.Packed{{1}}, 130)}
	var read Saved
	if !wire.Unmarshal(wire.Marshal(nil, &saved), &read) {
		t.Fatal("it cannot be read back")
	}
	return &read
}

func TestTheSavedDigestsAndInputsDecide(t *testing.T) {
	altered := func(alter func(*record)) record {
		r := truth(320, 310)
		alter(&r)
		return r
	}
	for name, c := range map[string]struct {
		record   record
		finished bool
		from     rollback.Tick
		err      error
	}{
		"the truth":                        {record: truth(320, 310), from: 290},
		"the guest's last inputs are lost": {record: truth(300, 235), from: 230},
		"a relay that was behind":          {record: truth(240, 240), from: 230},
		"as far as can have been played":   {record: truth(425, 425), from: 290},
		"further":                          {record: truth(426, 426), err: errInvented},
		"an earlier moment":                {record: truth(239, 239), err: errCutShort},
		"the guest's past left out":        {record: truth(320, 223), err: errCutShort},
		"a result that is taken back":      {record: truth(300, 299), finished: true, err: errCutShort},
		"another state":                    {record: altered(func(r *record) { r.Base.State[9]++ }), err: errOtherState},
		"another way to it":                {record: altered(func(r *record) { r.Inputs[0][5]++ }), err: errOtherState},
		"a state after every digest":       {record: record{Base: stateAt(291)}, err: errOtherState},
		"other inputs since":               {record: altered(func(r *record) { r.Inputs[1][195]++ }), err: errOtherInputs},
	} {
		start, err := Verify(toy.Game{}, guestsSave(t, c.finished), rollback.Guest, c.record)
		if !errors.Is(err, c.err) || err == nil && start.Digest() != stateAt(c.from).Digest() {
			t.Errorf("%s: from tick %d, %v; want tick %d, %v", name, start.Tick, err, c.from, c.err)
		}
	}
}

func FuzzADamagedMemoAdmitsNoStateThatItDoesNotName(f *testing.F) {
	f.Add((&Memo{Saved: guestsSave(f, false), Match: 3, Before: 1, Wish: []byte("wish")}).Encode())
	handover := truth(320, 310)
	f.Fuzz(func(t *testing.T, data []byte) {
		var memo, again Memo
		memo.Restore(data, rollback.Host)
		if again.Restore(memo.Encode(), rollback.Host); !bytes.Equal(again.Encode(), memo.Encode()) {
			t.Errorf("%+v was saved again as %+v", memo, again)
		}
		if memo.Saved == nil {
			return
		}
		state, err := Verify(toy.Game{}, memo.Saved, rollback.Guest, handover)
		if digest := state.Digest(); err == nil && !bytes.Contains(data, digest[:]) {
			t.Errorf("it admitted the state of tick %d", state.Tick)
		}
	})
}
