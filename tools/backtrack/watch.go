package main

import (
	"github.com/urfave/cli/v2"
)

func (p *program) watchCommand() *cli.Command {
	return &cli.Command{
		Name:      "watch",
		Usage:     "watch a live match by its watch code, or a replay",
		ArgsUsage: "CODE|FILE",
		Flags:     append(socketFlags(), switchFlag("headless", "open no window: print the summary when the match ends"), jsonFlag(), verboseFlag()),
		Action:    p.watch,
	}
}

func (p *program) watch(c *cli.Context) error {
	o := &options{Context: c}
	what := o.argument("a watch code or a replay file")
	game := p.game(o)
	seat := o.seat(game)
	if o.err != nil {
		return o.err
	}
	return game.Watch(c.Context, seat, what)
}
