package p2p

import (
	"context"
	"reflect"

	"github.com/backtrack-game/backtrack/p2p/rollback"
)

// keepFiles brings the seat's key and memo up to date. It writes on another
// goroutine, one job at a time, so that a slow disk costs an engine no frame.
func keepFiles[S any, I rollback.Input](b *berth, seat *Seat[S, I]) {
	if b.saving.busy() {
		return
	}
	finishSaving(b, seat)

	key, gotIn := b.key, seat.State() != nil && !b.key.played
	var due *memo
	if outdated := !reflect.DeepEqual(b.memo, &seat.memo); outdated {
		due = new(seat.memo)
		b.memo = due
	}
	if gotIn || due != nil {
		b.saving = startJob(func(context.Context) error { return key.update(gotIn, due) })
	}
}

// update marks the key if its player has just got into a match, and saves any memo.
func (k *seatKey) update(gotIn bool, m *memo) error {
	if gotIn {
		k.play()
	}
	if m == nil {
		return nil
	}
	return k.saveMemo(*m)
}

// finishSaving waits for any write, and tells the player if it failed.
func finishSaving[S any, I rollback.Input](b *berth, seat *Seat[S, I]) {
	if err := b.saving.await(); err != nil {
		seat.tell(Notice{SeatNotSaved, "you could not rejoin after a crash: " + err.Error()})
	}
}
