package check

import (
	"bufio"
	"bytes"
	"errors"
	"io"

	"github.com/backtrack-game/backtrack/client/internal/model"
	"github.com/backtrack-game/backtrack/internal/modes"
	"github.com/backtrack-game/backtrack/p2p/record"
	"github.com/backtrack-game/backtrack/p2p/rollback"
	"github.com/backtrack-game/backtrack/sim"
	"github.com/backtrack-game/backtrack/sim/duel"
)

// format is one set of rules and the kind of file that it is recorded in, with their types hidden.
type format interface {
	check(sources []Source) Result
	trace(w io.Writer, source Source, first, last int32) error
}

// rules is a format. It is also the game that package record checks a file
// with, which then names fields as the rules do.
type rules[S comparable, I rollback.Input] struct {
	rollback.Game[S, I]
	fields func(*S) []sim.Field
	read   func(io.Reader) (record.Source[S, I], error)
	world  func(*S) *model.World
}

var (
	classicRules = rules[sim.State, sim.Input]{sim.Game{}, (*sim.State).Fields, readReplay, model.OfClassic}
	duelRules    = rules[duel.State, duel.Input]{duel.Game{}, (*duel.State).Fields, readDuel, duelWorld}
)

func duelWorld(s *duel.State) *model.World { return model.Of(&modes.State{IsDuel: true, Duel: *s}) }

func readDuel(in io.Reader) (record.Source[duel.State, duel.Input], error) {
	return record.NewReader(duel.Game{}, in)
}

// magicBytes is enough of a file to tell the two formats apart.
const magicBytes = 8

// sniff returns a file's format by its first bytes, whatever its name. One that
// is of neither is left to the reader of rules 1, which says what is wrong with it.
func sniff(source *Source) format {
	buffered := bufio.NewReader(source.Data)
	source.Data = buffered
	magic, err := buffered.Peek(magicBytes)
	if err != nil {
		source.Data = io.MultiReader(bytes.NewReader(magic), failing{err})
		return &classicRules
	}
	if _, err := readDuel(bytes.NewReader(magic)); errors.Is(err, record.ErrForeign) {
		return &classicRules
	}
	return &duelRules
}

// failing gives an error again that a reader has given once.
type failing struct{ err error }

func (f failing) Read([]byte) (int, error) { return 0, f.err }

// DiffStates implements [record.Differ].
func (r *rules[S, I]) DiffStates(a, b *S) (differing []record.Field) {
	if *a == *b {
		return nil
	}
	others := r.fields(b)
	for i, field := range r.fields(a) {
		if field != others[i] {
			differing = append(differing, record.Field{Name: field.Name, A: field.Value, B: others[i].Value})
		}
	}
	return differing
}

// namedSource keeps the error that made a file unreadable, with the file's name.
type namedSource[S any, I rollback.Input] struct {
	record.Source[S, I]
	name  string
	start *S
	err   error
}

func (r *rules[S, I]) open(source Source) (*namedSource[S, I], error) {
	entries, err := r.read(source.Data)
	if err != nil {
		return nil, named(source.Name, err)
	}
	return &namedSource[S, I]{Source: entries, name: source.Name}, nil
}

func (s *namedSource[S, I]) Next() (record.Entry[S, I], error) {
	entry, err := s.Source.Next()
	if err == nil && entry.Kind == record.KindStart {
		s.start = entry.State
	}
	if err != nil && !errors.Is(err, io.EOF) && !errors.Is(err, record.ErrTruncated) {
		s.err = named(s.name, err)
	}
	return entry, err
}
