package main

import (
	"cmp"
	"errors"
	"math"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/backtrack-game/backtrack/client"
	"github.com/backtrack-game/backtrack/sim/modes"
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
		report, verdict := client.Check(files)
		return reportCheck(c, report, verdict)
	}
}

func selfTest(o *options) error {
	ticks, seed := o.whole("ticks", 3600, 1, client.MaxSelfTestTicks), cmp.Or(o.seed(), new(uint64(1)))
	mode := parsed(o, "mode", modes.Duel, func(name string) (modes.Mode, error) { return modes.ParseMode(strings.ToLower(name)) })
	if o.err != nil {
		return o.err
	}
	report, verdict := client.SelfTest(mode, int32(ticks), *seed)
	if report == nil {
		return verdict
	}
	return reportCheck(o.Context, report, verdict)
}

// reportCheck prints a report. A bad verdict outranks a failure to print it.
func reportCheck(c *cli.Context, report client.Report, verdict error) error {
	failed, ok := errors.AsType[*client.Error](verdict)
	unreadable := ok && failed.BadInput
	if err := printReport(c, report, unreadable); err != nil && verdict == nil {
		return badOutput(err)
	}
	return verdict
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
	return client.Trace(o.App.Writer, o.Args().First(), int32(first), int32(last))
}
