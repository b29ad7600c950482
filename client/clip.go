package client

import (
	"errors"
	"fmt"
	"io/fs"

	"github.com/backtrack-game/backtrack/client/internal/match"
	"github.com/backtrack-game/backtrack/client/internal/model"
	"github.com/backtrack-game/backtrack/client/internal/newfile"
	"github.com/backtrack-game/backtrack/client/internal/view/arena"
)

const (
	// MaxClipTicks is the longest that [Client.Clip] makes.
	MaxClipTicks = arena.MaxClipTicks
	// AnyTick leaves an end of a clip to [Client.Clip].
	AnyTick = -1
)

// Clip saves the part of a replay between two ticks as an animated GIF, in a new file at out,
// and returns a line that says so. With an end left open it takes six seconds; with both, the last six.
func (c *Client) Clip(path string, from, to int32, out string) (saved string, err error) {
	recording, err := match.OpenReplay(path)
	if err != nil {
		return "", badReplay(err)
	}
	from, to = clipRange(recording, from, to)
	useSystemFonts()
	content, err := arena.Clip(recording, from, to)
	if err != nil {
		return "", badUsage(err)
	}
	if to > recording.Last() {
		to = recording.Last()
		c.Warn(fmt.Sprintf("the replay ends at tick %d, and so does the clip", to))
	}
	if err := writeNew(out, content); err != nil {
		return "", err
	}
	return fmt.Sprintf("%s: ticks %d to %d, %d KB", out, from, to, len(content)/1000), nil
}

// clipRange fills in whichever ends were left open.
func clipRange(recording *match.Replay, from, to int32) (first, last int32) {
	switch {
	case from == AnyTick && to == AnyTick:
		return clipRange(recording, AnyTick, recording.Last())
	case from == AnyTick:
		return max(recording.First(), min(to, recording.Last())-model.ClipTicks), to
	case to == AnyTick:
		return from, from + min(model.ClipTicks, recording.Last()-from)
	}
	return from, to
}

func writeNew(path string, content []byte) error {
	file, err := newfile.Create(path)
	if errors.Is(err, fs.ErrExist) {
		return badUsage(fmt.Errorf("%s exists already, and is never overwritten; give --out another name", path))
	}
	if err == nil {
		err = newfile.Fill(file, content)
	}
	if err != nil {
		return noOutput(err)
	}
	return nil
}
