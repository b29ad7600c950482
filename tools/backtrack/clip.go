package main

import (
	"cmp"
	"fmt"
	"math"
	"path/filepath"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/backtrack-game/backtrack/client"
	"github.com/backtrack-game/backtrack/p2p/plain"
)

func (p *program) clipCommand() *cli.Command {
	return &cli.Command{
		Name:      "clip",
		Usage:     "save part of a replay as an animated GIF",
		ArgsUsage: "FILE",
		Flags: []cli.Flag{
			valueFlag("from", "start at `TICK` (default: six seconds before the end)"),
			valueFlag("to", fmt.Sprintf("end at `TICK`, at most %d later (default: six seconds after --from, or the replay's end)", client.MaxClipTicks)),
			valueFlag("out", "write the new file `FILE.gif` (default: the replay's name, in this folder)"),
		},
		Action: p.clip,
	}
}

func (p *program) clip(c *cli.Context) error {
	o := &options{Context: c}
	source := o.argument("a replay file")
	from, to := o.whole("from", client.AnyTick, 0, math.MaxInt32), o.whole("to", client.AnyTick, 0, math.MaxInt32)
	if o.err != nil {
		return o.err
	}
	out := cmp.Or(c.String("out"), strings.TrimSuffix(filepath.Base(source), filepath.Ext(source))+".gif")
	saved, err := p.client.Clip(source, int32(from), int32(to), out)
	if err != nil {
		return err
	}
	if err := plain.WriteLines(c.App.Writer, saved); err != nil {
		return badOutput(err)
	}
	return nil
}
