package main

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"path/filepath"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/backtrack-game/backtrack/client/match"
	"github.com/backtrack-game/backtrack/client/newfile"
	"github.com/backtrack-game/backtrack/client/view"
	"github.com/backtrack-game/backtrack/p2p/plain"
)

func (p *program) clipCommand() *cli.Command {
	return &cli.Command{
		Name:      "clip",
		Usage:     "save part of a replay as an animated GIF",
		ArgsUsage: "FILE",
		Flags: []cli.Flag{
			valueFlag("from", "start at `TICK` (default: six seconds before the end)"),
			valueFlag("to", fmt.Sprintf("end at `TICK`, at most %d later (default: six seconds after --from, or the replay's end)", view.MaxClipTicks)),
			valueFlag("out", "write the new file `FILE.gif` (default: the replay's name, in this folder)"),
		},
		Action: p.clip,
	}
}

// notGiven stands for a tick that no flag names.
const notGiven = -1

func (p *program) clip(c *cli.Context) error {
	o := &options{Context: c}
	source := o.argument("a replay file")
	from, to := int32(o.whole("from", notGiven, 0, math.MaxInt32)), int32(o.whole("to", notGiven, 0, math.MaxInt32))
	if o.err != nil {
		return o.err
	}
	recording, err := match.OpenReplay(source)
	if err != nil {
		return badInput("bad_replay", err)
	}
	from, to = clipRange(recording, from, to)
	useSystemFonts()
	content, err := view.Clip(recording, from, to)
	if err != nil {
		return badUsage("%w", err)
	}
	if to > recording.Last() {
		to = recording.Last()
		p.console.Warn(fmt.Sprintf("the replay ends at tick %d, and so does the clip", to))
	}

	out := cmp.Or(c.String("out"), strings.TrimSuffix(filepath.Base(source), filepath.Ext(source))+".gif")
	if err := writeNew(out, content); err != nil {
		return err
	}
	if err := plain.WriteLines(c.App.Writer, fmt.Sprintf("%s: ticks %d to %d, %d KB", out, from, to, len(content)/1000)); err != nil {
		return &exit{exitFailed, "output", err}
	}
	return nil
}

// clipRange fills in whichever ends were not given.
func clipRange(recording *match.Replay, from, to int32) (first, last int32) {
	switch {
	case from == notGiven && to == notGiven:
		return clipRange(recording, notGiven, recording.Last())
	case from == notGiven:
		return max(recording.First(), min(to, recording.Last())-view.ClipTicks), to
	case to == notGiven:
		return from, from + min(view.ClipTicks, recording.Last()-from)
	}
	return from, to
}

func writeNew(path string, content []byte) error {
	file, err := newfile.Create(path)
	if errors.Is(err, fs.ErrExist) {
		return badUsage("%s exists already, and is never overwritten; give --out another name", path)
	}
	if err == nil {
		err = newfile.Fill(file, content)
	}
	if err != nil {
		return &exit{exitFailed, "output", err}
	}
	return nil
}
