package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/backtrack-game/backtrack/client/match"
	"github.com/backtrack-game/backtrack/client/view"
	"github.com/backtrack-game/backtrack/client/window"
	"github.com/backtrack-game/backtrack/p2p/invite"
)

// inWindow opens the game's window, lets first choose what it opens on, and runs
// the game until it is quit or ctx ends.
func (p *program) inWindow(ctx context.Context, s *setup, first func(*view.App) error) error {
	display, err := window.Open()
	if err != nil {
		if s.hasHeadless {
			err = fmt.Errorf("%w, or use --headless", err)
		}
		return &exit{exitFailed, "no_window", err}
	}
	ctx, release := politely(ctx)
	defer release()
	if err := display.SoundError(); err != nil {
		p.console.Warn(err.Error())
	}
	useSystemFonts()
	collectOften()
	app := view.New(display, s.Options)
	for _, warning := range s.warnings {
		app.Notify(warning)
	}
	if err := first(app); err != nil {
		return errors.Join(err, display.Close())
	}
	if err := errors.Join(app.Run(ctx), display.Close()); err != nil {
		return &exit{exitFailed, "no_window", err}
	}
	return nil
}

// collectOften keeps a window's memory close to what it uses. Most of its heap is pictures
// and fonts, which cost a collection nothing, and Go would let as much again pile up.
func collectOften() {
	const garbagePercent = 25
	invite.BeforeStretch(runtime.GC)
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(garbagePercent)
	}
}

// useSystemFonts needs the data folder, for their index. Without it, what our own fonts lack is boxes.
func useSystemFonts() {
	if replays, _, err := match.DefaultDirs(); err == nil {
		view.UseSystemFonts(filepath.Join(filepath.Dir(replays), "fonts"))
	}
}

func (p *program) menu(c *cli.Context) error {
	if c.Args().Present() {
		return badUsage("there is no command %q; see `backtrack --help`", c.Args().First())
	}
	o := &options{Context: c}
	s := p.setup(o)
	if o.err != nil {
		return o.err
	}
	return p.inWindow(c.Context, s, func(app *view.App) error { return app.Welcome(s.lessonMark) })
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
			s, terms, strength := p.setup(o), o.plan().Terms(), o.strength()
			if o.err != nil {
				return o.err
			}
			return p.inWindow(c.Context, s, func(app *view.App) error {
				if c.Bool("local") {
					return app.PlayTwo(terms)
				}
				return app.PlayBot(terms, strength)
			})
		},
	}
}

func (p *program) demoCommand() *cli.Command {
	usual := match.DefaultDemoNetwork()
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
			s, plan, network := p.setup(o), o.plan(), match.DemoNetwork{
				RTT:    parsed(o, "rtt", usual.RTT, durationUpTo(match.MaxDemoRTT)),
				Jitter: parsed(o, "jitter", usual.Jitter, durationUpTo(match.MaxDemoRTT/2)),
				Loss:   parsed(o, "loss", usual.Loss, shareUpTo(match.MaxDemoLoss)),
				Line:   parsed(o, "line", nil, parseLine),
			}
			if o.err != nil {
				return o.err
			}
			return p.inWindow(c.Context, s, func(app *view.App) error { return app.ShowDemo(plan, network) })
		},
	}
}
