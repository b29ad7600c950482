package archive

import (
	"context"
	"os"
	"time"

	"github.com/backtrack-game/backtrack/p2p/plain"
	"github.com/backtrack-game/backtrack/sim"
)

// maxCounted bounds the replays that records are worked out from, which are the first in the [List].
const maxCounted = 2000

// A Record is how the matches against one opponent have gone.
type Record struct{ Won, Lost, Drawn int }

// A Scorer works records out from a folder of replays, and reads each only once. Its zero value is ready to use.
type Scorer struct{ known map[fileID]result }

// A fileID changes if its replay is still being written.
type fileID struct {
	path string
	size int64
}

// A result is one match's, for whoever recorded it. It is zero for one that has none.
type result struct {
	match, lastHash uint64 // which tell it from any other
	opponent        string
	Record
}

// Records returns the record against each opponent, by name. It reads files, so keep it off a frame's path.
// A match counts once, however many files have its end.
func (s *Scorer) Records(ctx context.Context, dir string) map[string]Record {
	paths, _ := List(dir) // what cannot be listed counts for nothing
	records, known, counted := map[string]Record{}, map[fileID]result{}, map[result]bool{}
	for _, path := range paths[:min(len(paths), maxCounted)] {
		info, err := os.Stat(path)
		if err != nil || ctx.Err() != nil {
			continue
		}
		id := fileID{path, info.Size()}
		r, ok := s.known[id]
		if !ok {
			r = resultOf(path)
			time.Sleep(time.Millisecond) // a browser draws only while Go sleeps
		}
		if sum := records[r.opponent]; !counted[r] {
			records[r.opponent] = Record{sum.Won + r.Won, sum.Lost + r.Lost, sum.Drawn + r.Drawn}
		}
		known[id], counted[r] = r, true
	}
	s.known = known
	return records
}

func resultOf(path string) (r result) {
	replay, err := Open(path)
	if err != nil {
		return r
	}
	last := replay.At(replay.Last())
	me, outcome := replay.Header.Player, last.Winner
	r.match, r.lastHash = replay.Header.MatchID, last.Hash()
	r.opponent = plain.Name(replay.Header.Names[me.Other()], "")
	switch winner, decided := outcome.Seat(); {
	case outcome == sim.Draw:
		r.Drawn = 1
	case decided && winner == int(me):
		r.Won = 1
	case decided:
		r.Lost = 1
	}
	return r
}
