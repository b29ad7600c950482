package main

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/urfave/cli/v2"

	"github.com/backtrack-game/backtrack/client/match"
	"github.com/backtrack-game/backtrack/client/view"
	"github.com/backtrack-game/backtrack/p2p"
	"github.com/backtrack-game/backtrack/p2p/invite"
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
	s := p.setup(o)
	if o.err == nil && isFile(what) {
		return p.watchReplay(o, s, what)
	}
	if _, err := invite.Parse(what); err != nil {
		o.fail(badInput(string(p2p.BadInvite), fmt.Errorf("no file has that name, and it is no code: %w", err)))
	}
	return p.online(o, s, s.seatConfig(o), func(config match.OnlineConfig) *match.Online { return match.Watch(what, config) })
}

// isFile tells a path from a code. One that is neither is taken for whichever it
// looks like, so that the error is about the right thing.
func isFile(text string) bool {
	if _, err := os.Stat(text); err == nil || match.NamesAReplay(text) {
		return true
	}
	_, err := invite.Parse(text)
	return err != nil && filepath.Base(text) != text
}

func (p *program) watchReplay(o *options, s *setup, path string) error {
	recording, err := match.OpenReplay(path)
	if err != nil {
		return badInput("bad_replay", err)
	}
	if !o.Bool("headless") {
		return p.inWindow(o.Context.Context, s, func(app *view.App) error {
			app.ShowReplay(recording)
			return nil
		})
	}
	if recording.Incomplete != nil {
		p.console.Warn(path + ": " + recording.Incomplete.Error())
	}
	summary := recording.Summary()
	summary.Replay = path
	p.console.Summary(summary)
	return nil
}
