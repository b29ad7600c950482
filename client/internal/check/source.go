package check

import (
	"fmt"
	"io"

	"github.com/backtrack-game/backtrack/client/internal/archive"
	"github.com/backtrack-game/backtrack/client/internal/model"
	"github.com/backtrack-game/backtrack/p2p/record"
)

// vetted is a recording, in either format, whose states are checked before they are stepped.
type vetted struct {
	archive.Entries
	rules model.Rules // once its start has been read
}

func open(in io.Reader) (*vetted, error) {
	entries, err := archive.Read(in)
	return &vetted{Entries: entries}, err
}

func (s *vetted) Next() (entry archive.Entry, err error) {
	entry, err = s.Entries.Next()
	if willBeStepped := entry.Kind == record.KindStart || entry.Kind == record.KindResync; err == nil && willBeStepped {
		err = s.vet(&entry)
	}
	return entry, err
}

// vet refuses a state that the rules could not survive, and notes which rules those are.
func (s *vetted) vet(entry *archive.Entry) error {
	var g game
	if err := g.Decode(entry.State, g.Encode(nil, entry.State)); err != nil {
		return fmt.Errorf("%w: the game refuses its state of tick %d: %w", record.ErrDamaged, entry.Tick, err)
	}
	s.rules = model.Of(entry.State).Rules
	return nil
}
