package check

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"time"

	"github.com/backtrack-game/backtrack/client/internal/archive"
	"github.com/backtrack-game/backtrack/client/internal/model"
	"github.com/backtrack-game/backtrack/p2p/record"
)

// Source is a recording to check, in either format.
type Source struct {
	Name string // for messages
	Data io.Reader
}

// An openSource is a source that is being read. It notes what a report cannot tell.
type openSource struct {
	archive.Entries
	name  string
	rules model.Rules // once its start has been vetted
	err   error       // that made it unreadable, with its name
}

func (s Source) open() (*openSource, error) {
	entries, err := archive.Read(s.Data)
	if err != nil {
		return nil, named(s.Name, err)
	}
	return &openSource{Entries: entries, name: s.Name}, nil
}

func (s *openSource) Next() (entry archive.Entry, err error) {
	entry, err = s.Entries.Next()
	if willBeStepped := entry.Kind == record.KindStart || entry.Kind == record.KindResync; err == nil && willBeStepped {
		err = s.vet(&entry)
	}
	if err != nil && !errors.Is(err, io.EOF) && !errors.Is(err, record.ErrTruncated) {
		s.err = named(s.name, err)
	}
	return entry, err
}

// vet refuses a state that the rules could not survive, and notes which rules those are.
func (s *openSource) vet(entry *archive.Entry) error {
	var g game
	if err := g.Decode(entry.State, g.Encode(nil, entry.State)); err != nil {
		return fmt.Errorf("%w: the game refuses its state of tick %d: %w", record.ErrDamaged, entry.Tick, err)
	}
	s.rules = model.Of(entry.State).Rules
	return nil
}

func (s *openSource) describeMatch() string {
	return fmt.Sprintf("%s (match %016x, %s UTC)", s.name, s.Header().MatchID, s.Header().Started.UTC().Format(time.DateTime))
}

// named puts a file's name before an error, once.
func named(name string, err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return fmt.Errorf("%s: %w", name, err)
}
