// Package checker is the desync checker as a program shows it: it takes files, and gives
// a report, JSON and an exit status. docs/desync.md explains them. The checking itself, and its words, are
// package record's. It must never call a file that it cannot read a desync.
package checker

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"time"

	"github.com/backtrack-game/backtrack/p2p/plain"
	"github.com/backtrack-game/backtrack/p2p/record"
	"github.com/backtrack-game/backtrack/p2p/rollback"
)

// Main is the whole of a checker for game's recordings, with the output and exit statuses of
// `backtrack check`. Its arguments are one file or two, and perhaps --json. It does not return.
//
//	func main() { checker.Main(Game{}) }
func Main[S any, I rollback.Input](game rollback.Game[S, I]) {
	os.Exit(run(game, os.Args[1:], os.Stdout, os.Stderr))
}

func run[S any, I rollback.Input](game rollback.Game[S, I], args []string, stdout, stderr io.Writer) (status int) {
	paths := slices.DeleteFunc(slices.Clone(args), func(arg string) bool { return arg == "--json" || arg == "-json" })
	asJSON := len(paths) < len(args)
	result := Files(paths, func(files []File) Result {
		return Check(game, files, func(in io.Reader) (record.Source[S, I], error) { return record.NewReader(game, in) })
	})
	words := stdout
	if asJSON || result.Verdict == Unreadable {
		words = stderr
	}
	err := result.WriteText(words)
	if asJSON {
		err = errors.Join(err, json.NewEncoder(plain.JSON(stdout)).Encode(result))
	}
	if err != nil && result.Verdict == Same {
		return 1
	}
	return result.Verdict.exitStatus()
}

// File is a recording to check.
type File struct {
	Name string // for messages
	Data io.Reader
	Size int64 // if it is known
}

// Files opens one recording or two, and has check read them.
func Files(paths []string, check func([]File) Result) Result {
	if err := checkCount(len(paths)); err != nil {
		return unreadable(err)
	}
	files := make([]File, len(paths))
	for i, path := range paths {
		file, err := os.Open(path)
		if err != nil {
			return unreadable(Named(path, err))
		}
		defer func() { _ = file.Close() }() // it is only read
		files[i] = File{Name: path, Data: file}
		if info, err := file.Stat(); err == nil {
			files[i].Size = info.Size()
		}
	}
	return check(files)
}

// Check verifies one recording, or both sides' recordings of a match and compares them. read opens each.
func Check[S any, I rollback.Input](game rollback.Game[S, I], files []File, read func(io.Reader) (record.Source[S, I], error)) Result {
	if err := checkCount(len(files)); err != nil {
		return unreadable(err)
	}
	var sources []*source[S, I]
	result := Result{Verdict: Same}
	for _, file := range files {
		opened, err := read(file.Data)
		if err != nil {
			return unreadable(Named(file.Name, err))
		}
		sources = append(sources, &source[S, I]{Source: opened, name: file.Name})
	}
	a, b := sources[0], sources[len(sources)-1]
	var err error
	if a == b {
		result.Report, err = record.Verify(game, a)
	} else {
		result.Report, err = record.Compare(game, a, b)
	}
	if errors.Is(err, record.ErrDifferentMatches) {
		err = fmt.Errorf("%w: %s and %s", record.ErrDifferentMatches, a.describeMatch(), b.describeMatch())
	}
	if err != nil {
		return unreadable(cmp.Or(a.err, b.err, err))
	}
	if _, diverged := result.First(); diverged {
		result.Verdict = Diverged
	}
	for i, file := range files {
		result.Recordings[i].Name = file.Name
	}
	return result
}

func checkCount(files int) error {
	if files != 1 && files != 2 {
		return fmt.Errorf("give one replay or two, not %d", files)
	}
	return nil
}

func unreadable(err error) Result { return Result{Verdict: Unreadable, Err: err} }

// source is a recording that is being read. It notes which file an error came from.
type source[S any, I rollback.Input] struct {
	record.Source[S, I]
	name string
	err  error
}

func (s *source[S, I]) Next() (record.Entry[S, I], error) {
	entry, err := s.Source.Next()
	if err != nil && !errors.Is(err, io.EOF) && !errors.Is(err, record.ErrTruncated) {
		s.err = Named(s.name, err)
	}
	return entry, err
}

func (s *source[S, I]) describeMatch() string {
	return fmt.Sprintf("%s (match %016x, %s UTC)", s.name, s.Header().MatchID, s.Header().Started.UTC().Format(time.DateTime))
}

// Named puts a file's name before an error, once.
func Named(name string, err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return fmt.Errorf("%s: %w", name, err)
}
