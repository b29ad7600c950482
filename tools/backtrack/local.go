package main

import (
	"fmt"
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/backtrack-game/backtrack/client"
)

func (p *program) menu(c *cli.Context) error {
	if c.Args().Present() {
		return badUsage("there is no command %q; see `backtrack --help`", c.Args().First())
	}
	o := &options{Context: c}
	game := p.game(o)
	if o.err != nil {
		return o.err
	}
	return game.Menu(c.Context)
}

func (p *program) playCommand() *cli.Command {
	return &cli.Command{
		Name:  "play",
		Usage: "play offline: against a bot, or two at one machine",
		Flags: slices.Concat(
			[]cli.Flag{switchFlag("local", "two people play, at this machine"), strengthFlag()},
			planFlags(), []cli.Flag{nameFlag(), recordFlag()},
		),
		Action: func(c *cli.Context) error {
			o := &options{Context: c}
			o.noArguments()
			game, plan, strength := p.game(o), o.plan(), o.strength()
			if o.err != nil {
				return o.err
			}
			if c.Bool("local") {
				return game.PlayTwo(c.Context, plan)
			}
			return game.PlayBot(c.Context, plan, strength)
		},
	}
}

func (p *program) demoCommand() *cli.Command {
	usual := client.DefaultDemoNetwork()
	return &cli.Command{
		Name:  "demo",
		Usage: "see rollback at work: two peers side by side on a simulated network",
		Flags: append(planFlags(),
			valueFlag("rtt", fmt.Sprintf("the round trip `TIME` (default: %v)", usual.RTT)),
			valueFlag("jitter", fmt.Sprintf("the most `TIME` by which a datagram is early or late (default: %v)", usual.Jitter)),
			valueFlag("loss", fmt.Sprintf("the `SHARE` of datagrams lost (default: %g%%)", 100*usual.Loss)),
			valueFlag("line", fmt.Sprintf("put the right machine on an uneven `LINE`: %s, or a trace file", lineNames())),
		),
		Action: func(c *cli.Context) error {
			o := &options{Context: c}
			o.noArguments()
			game, plan, network := p.game(o), o.plan(), client.DemoNetwork{
				RTT:    parsed(o, "rtt", usual.RTT, durationUpTo(client.MaxDemoRTT)),
				Jitter: parsed(o, "jitter", usual.Jitter, durationUpTo(client.MaxDemoRTT/2)),
				Loss:   parsed(o, "loss", usual.Loss, shareUpTo(client.MaxDemoLoss)),
				Line:   parsed(o, "line", nil, parseLine),
			}
			if o.err != nil {
				return o.err
			}
			return game.Demo(c.Context, plan, network)
		},
	}
}
