package view

import (
	"context"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/backtrack-game/backtrack/client/internal/archive"
)

// recountEvery is how stale a record that is showing can be.
const recountEvery = 2 * time.Second

// records are the player's against each opponent, as the replays last told them.
type records struct {
	scorer   archive.Scorer // belongs to whichever goroutine is counting
	counting atomic.Bool
	began    time.Time
	stop     context.CancelFunc
	latest   atomic.Pointer[map[string]archive.Record]
}

// RecordAgainst says how the player's matches against someone have gone. It returns "" if
// there have been none, and until the replays have been read, which it does in the background.
func (a *App) RecordAgainst(name string) string {
	r := &a.records
	if a.UI.Now.Sub(r.began) >= recountEvery && r.counting.CompareAndSwap(false, true) {
		ctx, stop := context.WithCancel(context.Background())
		r.began, r.stop = a.UI.Now, stop
		a.Go(func() {
			defer r.counting.Store(false)
			defer stop()
			r.latest.Store(new(r.scorer.Records(ctx, a.Options.Replays.Dir)))
		})
	}
	latest := r.latest.Load()
	if latest == nil || (*latest)[name] == (archive.Record{}) {
		return ""
	}
	record := (*latest)[name]
	words := fmt.Sprintf("Against %s you have won %d and lost %d", name, record.Won, record.Lost)
	if record.Drawn > 0 {
		words += fmt.Sprintf(", with %d drawn", record.Drawn)
	}
	return words + "."
}

// stopCounting spares a player who quits the wait.
func (r *records) stopCounting() {
	if r.stop != nil {
		r.stop()
	}
}
