package trail

import (
	"slices"
	"sync"

	"github.com/backtrack-game/backtrack/p2p/internal/wire"
	"github.com/backtrack-game/backtrack/p2p/rollback"
)

// maxMarks lets a handover that ends a little early still reach one.
const maxMarks = 3

// Mark is what outlives a crash of a snapshot: enough to know it again.
type Mark struct {
	Tick rollback.Tick
	// Digest is worked out when it is first asked for. That is on the goroutine
	// that saves it, so that hashing a large state costs no frame.
	Digest func() rollback.Digest
}

// AddMark returns the last few marks, with that of snapshot in place of any that is as late.
func AddMark(marks []Mark, snapshot rollback.Snapshot) []Mark {
	earlier := slices.DeleteFunc(slices.Clone(marks), func(m Mark) bool { return m.Tick >= snapshot.Tick })
	return append(earlier[max(len(earlier)+1-maxMarks, 0):], Mark{Tick: snapshot.Tick, Digest: sync.OnceValue(snapshot.Digest)})
}

// MarkFields reads or writes a list of marks. Writing leaves it untouched.
func MarkFields(c *wire.Codec, marks *[]Mark) {
	n := len(*marks)
	c.Count(&n, maxMarks)
	for i := range n {
		var tick rollback.Tick
		var digest rollback.Digest
		writing := i < len(*marks)
		if writing {
			tick, digest = (*marks)[i].Tick, (*marks)[i].Digest()
		}
		wire.Uint(c, &tick)
		c.Array(digest[:])
		if !writing {
			*marks = append(*marks, Mark{Tick: tick, Digest: func() rollback.Digest { return digest }})
		}
	}
}
