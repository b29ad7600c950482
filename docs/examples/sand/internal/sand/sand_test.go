package sand

import (
	"testing"

	"github.com/backtrack-game/backtrack/p2p/rollback"
)

func TestTheGameSurvivesRollback(t *testing.T) {
	var score [2]int
	_, err := rollback.SyncTest(Game{}, []byte{0, 1, 5}, 1000, 3, func(s *State) [2]Input {
		score = s.Score()
		return [2]Input{Bot(s, 0), Bot(s, 1)}
	})
	if err != nil || min(score[0], score[1]) == 0 {
		t.Errorf("the score is %v: %v", score, err)
	}
}

func FuzzDecode(f *testing.F) {
	f.Add([]byte("a clock and 1 grain in air\x01"), uint16(0xFFFF))
	f.Fuzz(func(t *testing.T, small []byte, input uint16) {
		var s State
		if (Game{}).Decode(&s, append(make([]byte, Width*Height), small...)) != nil {
			return
		}
		Game{}.Step(&s, [2]Input{Input(input), Input(input)})
		if err := (Game{}).Decode(&s, Game{}.Encode(nil, &s)); err != nil {
			t.Error(err)
		}
	})
}
