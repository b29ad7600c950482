package check

import (
	"fmt"

	"github.com/backtrack-game/backtrack/p2p/record"
	"github.com/backtrack-game/backtrack/sim/classic"
	"github.com/backtrack-game/backtrack/sim/duel"
	"github.com/backtrack-game/backtrack/sim/modes"
)

// game is what a recording is checked with. It names fields and inputs as the match's own rules do.
type game struct{ modes.Game }

// DiffStates names fields for [record.Compare].
func (game) DiffStates(a, b *modes.State) (differing []record.Field) {
	if *a == *b {
		return nil
	}
	if a.IsDuel != b.IsDuel {
		return []record.Field{{Name: "duel", A: fmt.Sprint(a.IsDuel), B: fmt.Sprint(b.IsDuel)}}
	}
	others := b.Fields()
	for i, field := range a.Fields() {
		if field != others[i] {
			differing = append(differing, record.Field{Name: field.Name, A: field.Value, B: others[i].Value})
		}
	}
	return differing
}

// NameInput names inputs for [record.Compare].
func (game) NameInput(s *modes.State, input modes.Input) string {
	if s.IsDuel {
		return duel.Input(input).String()
	}
	return classic.Input(input).String()
}
