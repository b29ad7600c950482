package match

import (
	"github.com/backtrack-game/backtrack/client/internal/archive"
	"github.com/backtrack-game/backtrack/client/internal/model"
)

// A Replay is a recorded match of any rules, in memory.
type Replay struct{ *archive.Replay }

// OpenReplay reads a recording in either format, whatever its name. Its errors name the file.
func OpenReplay(path string) (*Replay, error) {
	recording, err := archive.Open(path)
	if err != nil {
		return nil, err
	}
	return &Replay{recording}, nil
}

// Names returns who played, safe to draw and print.
func (r *Replay) Names() [2]string {
	return [2]string{seatName(r.Header.Names[0], 0), seatName(r.Header.Names[1], 1)}
}

// Excerpt returns the frame at one tick, with recent worlds that reach back to show another.
// Both are kept within the recording. They take about 7 KB a tick.
func (r *Replay) Excerpt(from, to int32) *Frame {
	to = max(r.First(), min(r.Last(), to))
	var recent model.History
	for back := to - max(r.First(), min(from, to)-model.HistoryTicks+1); back >= 0; back-- {
		recent = append(recent, r.At(to-back))
	}
	frame := FrameOf(recent[max(0, len(recent)-model.HistoryTicks):], recent.Newest())
	frame.Names, frame.Highlights = r.Names(), model.Highlights{Recent: recent, Partial: true}
	return frame
}

// Summary returns how the recorded match went, as far as a recording tells.
func (r *Replay) Summary() Summary {
	summary := Summary{FinalWorld: r.At(r.Last()), Names: r.Names()}
	summary.Stats.Desyncs, summary.Stats.Resyncs, summary.Unvouched = len(r.Desyncs), r.Resyncs, r.Unvouched
	return summary
}
