package main

import (
	"cmp"
	"errors"
	"io/fs"
	"math"
	"os"
	"strings"
	"syscall"

	"github.com/urfave/cli/v2"

	"github.com/backtrack-game/backtrack/client/check"
	"github.com/backtrack-game/backtrack/client/console"
	"github.com/backtrack-game/backtrack/client/match"
)

func (p *program) checkCommand() *cli.Command {
	return &cli.Command{
		Name:      "check",
		Usage:     "verify a replay, compare two and name the tick and field that differ, or with none test this build",
		ArgsUsage: "[FILE [FILE]]",
		Flags: []cli.Flag{
			switchFlag("trace", "print every entity at every tick of one replay, for diff"),
			valueFlag("from", "start the trace at `TICK`"),
			valueFlag("to", "end the trace at `TICK`"),
			valueFlag("ticks", "with no file, test `N` ticks (default: 3600)"),
			valueFlag("seed", "with no file, play the match that `N` gives (default: 1)"),
			// It has no variable: BACKTRACK_MODE is set for playing, and must not change the self-test's hash.
			&cli.StringFlag{Name: "mode", Usage: "with no file, test the `MODE`: duel, classic or ricochet (default: duel)"},
			jsonFlag(),
		},
		Action: p.check,
	}
}

func (p *program) check(c *cli.Context) error {
	o, files := &options{Context: c}, c.Args().Slice()
	if !c.Bool("trace") {
		o.onlyFor("--trace", "from", "to")
	}
	if len(files) > 0 {
		o.onlyFor("the self-test, with no file", "ticks", "seed", "mode")
	}
	switch {
	case o.err != nil:
		return o.err
	case len(files) > 2:
		return badUsage("check takes one or two replays, but was given %d", len(files))
	case c.Bool("trace"):
		return trace(o)
	case len(files) == 0:
		return selfTest(o)
	default:
		progress := console.NewProgress(os.Stderr, "Checking")
		result := check.Files(files, progress.Show)
		progress.Clear()
		return reportCheck(c, result.Verdict, result)
	}
}

func selfTest(o *options) error {
	ticks, seed := o.whole("ticks", 3600, 1, check.MaxSelfTestTicks), cmp.Or(o.seed(), new(uint64(1)))
	mode := parsed(o, "mode", match.Duel, func(name string) (match.Mode, error) { return match.ParseMode(strings.ToLower(name)) })
	if o.err != nil {
		return o.err
	}
	progress := console.NewProgress(os.Stderr, "Testing")
	result, err := check.SelfTest(mode, int32(ticks), *seed, progress.Show)
	progress.Clear()
	if err != nil {
		return badUsage("%v", err)
	}
	return reportCheck(o.Context, result.Verdict, result)
}

// reportCheck prints a verdict, and returns its exit status.
func reportCheck(c *cli.Context, verdict check.Verdict, result report) error {
	err := printReport(c, result, verdict == check.Unreadable)
	switch {
	case verdict == check.Unreadable:
		return &exit{status: exitBadInput}
	case verdict == check.Diverged:
		return &exit{status: exitFailed}
	case err != nil:
		return &exit{exitFailed, "output", err}
	}
	return nil
}

func trace(o *options) error {
	first := o.whole("from", 0, 0, math.MaxInt32)
	last := o.whole("to", math.MaxInt32, first, math.MaxInt32)
	if o.NArg() != 1 || o.Bool("json") {
		o.fail(badUsage("--trace prints one replay as text; run it on each file, and diff the two"))
	}
	if o.err != nil {
		return o.err
	}
	file, err := os.Open(o.Args().First())
	if err == nil {
		err = check.Trace(o.App.Writer, check.Source{Name: file.Name(), Data: file}, int32(first), int32(last))
		err = errors.Join(err, file.Close())
	}
	switch failed, ok := errors.AsType[*fs.PathError](err); {
	case err == nil, errors.Is(err, syscall.EPIPE): // head has seen enough
		return nil
	case ok && failed.Op == "write":
		return &exit{exitFailed, "output", err}
	}
	return badInput("bad_replay", err)
}
