package main

import (
	"context"
	"errors"
	"os"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"
	"golang.org/x/term"

	"github.com/backtrack-game/backtrack/client/console"
	"github.com/backtrack-game/backtrack/client/match"
	"github.com/backtrack-game/backtrack/client/view"
	"github.com/backtrack-game/backtrack/p2p"
	"github.com/backtrack-game/backtrack/p2p/invite"
	"github.com/backtrack-game/backtrack/p2p/rollback"
)

func (p *program) hostCommand() *cli.Command {
	return &cli.Command{
		Name:  "host",
		Usage: "open a game, and print the code that a friend joins with",
		Flags: slices.Concat(planFlags(), []cli.Flag{
			valueFlag("ticks", "play one match of exactly `N` ticks, then exit"),
			switchFlag("stay", "keep the code open for guest after guest, until you quit"),
			valueFlag("resume", "go on hosting the game `CODE` after a crash, with the choices that it had"),
			switchFlag("internet", "host beyond the LAN with no relay, by an internet code"),
			showAddressesFlag("also print invites that hold your address, for those whom a code does not bring here"),
			relayKeyFlag(),
		}, seatFlags()),
		Action: p.host,
	}
}

func (p *program) host(c *cli.Context) error {
	o := &options{Context: c}
	o.noArguments()
	resume := o.String("resume")
	if resume != "" {
		o.checkInvite(resume)
		p.comeBack(o, resume, rollback.Host)
	}
	s := p.setup(o)
	config := s.seatConfig(o)
	config.Resume, config.Terms, config.Replan = resume, o.plan().Terms(), o.replan()
	config.Internet, config.Stay = o.on("internet", config.Internet), o.on("stay", o.usuallyStays())
	config.Once = config.Once && !config.Stay
	// A default relay gives way to --internet. One on the command line is a conflict.
	if config.Internet && !o.typed("relay") {
		config.Relay = ""
		delete(config.ProgramChoices, "relay")
	}
	if o.Bool("show-addresses") {
		p.console.ShowAddresses()
	}
	return p.online(o, s, config, p.startHosting)
}

// usuallyStays says whether a host stays who is not told.
func (o *options) usuallyStays() bool {
	if o.saved != nil {
		return o.saved.Stay
	}
	// A script that asks for JSON or a number of ticks expects one guest, and then an exit.
	return !o.Bool("headless") && !o.Bool("json") && o.String("ticks") == ""
}

// startHosting also takes what the host types. It leaves a script's input alone, unless reply codes may come by it.
func (p *program) startHosting(config match.OnlineConfig) *match.Online {
	if !config.Internet && !term.IsTerminal(int(os.Stdin.Fd())) {
		p.console.OfferAddresses("host with --show-addresses")
		return match.Host(config)
	}
	p.console.OfferAddresses(`type "addresses" and press Enter`)
	m := match.Host(config)
	go console.ReadLines(os.Stdin, func(line string) {
		if strings.EqualFold(strings.Trim(line, `"`), "addresses") {
			p.console.ShowAddresses()
		} else if config.Internet {
			m.AcceptReply(line)
		}
	})
	return m
}

func (p *program) joinCommand() *cli.Command {
	return &cli.Command{
		Name:      "join",
		Usage:     "join a friend's game, by its code, an internet code, CODE@RELAY or a long invite",
		ArgsUsage: "INVITE",
		Flags:     seatFlags(),
		Action: func(c *cli.Context) error {
			o := &options{Context: c}
			invitation := o.argument("the code that the host was shown")
			o.checkInvite(invitation)
			p.comeBack(o, invitation, rollback.Guest)
			s := p.setup(o)
			return p.online(o, s, s.seatConfig(o), func(config match.OnlineConfig) *match.Online {
				return match.Join(invitation, config)
			})
		},
	}
}

// argument returns all the words after the command as one, since a code may have
// been typed with spaces, or pasted with the message around it.
func (o *options) argument(what string) string {
	if !o.Args().Present() {
		o.fail(badUsage("%s needs %s", o.Command.Name, what))
	}
	return strings.Join(o.Args().Slice(), " ")
}

// checkInvite finds a typo in what should give a seat, before a window is opened.
func (o *options) checkInvite(text string) {
	to, err := invite.Parse(text)
	if err == nil && to.Code.WatchOnly() {
		err = errors.New("that is a watch code: give it to `backtrack watch`, or ask for the join code")
	}
	if err != nil {
		o.fail(badInput(string(p2p.BadInvite), err))
	}
}

// seatConfig returns the match that the command line asks for. Its player has no
// pilot if a person is to play.
func (s *setup) seatConfig(o *options) match.OnlineConfig {
	config := s.Online
	config.Relay, config.Delay, config.Recording = s.Settings.Relay, s.Settings.Delay.Rollback(), s.Recording
	config.Player = match.Player{Name: s.Settings.Name, Pilot: o.bot()}
	config.Once = o.Bool("headless")
	config.InjectDesync = parsed(o, "inject-desync", nil, parseTicks)
	config.ClockRate = parsed(o, "clock-rate", 0, numberFrom(0.25, 4))
	// The setup has any saved choices already, and the flags may have turned some off.
	config.ProgramChoices, config.ReplaceChoices = o.flagsToKeep(), o.saved != nil
	config.Lobby = o.saved != nil && o.saved.Lobby && !o.Bool("headless") // where a bot would never say that it is ready
	return config
}

// online plays the match that start starts, with a window or without.
func (p *program) online(o *options, s *setup, config match.OnlineConfig, start func(match.OnlineConfig) *match.Online) error {
	if o.err != nil {
		return o.err
	}
	if o.Bool("headless") {
		ctx, release := politely(o.Context.Context)
		defer release()
		m := start(config)
		context.AfterFunc(ctx, m.Leave)
		return outcome(m)
	}
	ctx, quit := context.WithCancel(o.Context.Context)
	defer quit()
	var m *match.Online
	err := p.inWindow(ctx, s, func(app *view.App) error {
		if config.Player.Pilot == nil {
			config.Player.Pilot, config.Player.Person = app.Pilot(), true
		}
		m = start(config)
		app.ShowOnline(m)
		go func() {
			if <-m.Done(); endsTheProgram(m.Status()) {
				quit()
			}
		}()
		return nil
	})
	if err != nil {
		return err
	}
	return outcome(m)
}

// endsTheProgram reports whether a match that has stopped should close the window
// too: if it was one of --ticks, or the command line was wrong.
func endsTheProgram(status *match.OnlineStatus) bool {
	timed := status.Started() && status.ConfirmedWorld.Rules.TickLimit > 0
	return timed || statusOf(status.Failure) == exitBadInput
}

// outcome waits for a match, which reports its own failure, and returns the exit status.
func outcome(m *match.Online) error {
	<-m.Done()
	return &exit{status: statusOf(m.Status().Failure)}
}

func statusOf(failure *p2p.Failure) int {
	switch {
	case failure == nil:
		return exitOK
	case failure.Reason == p2p.BadInvite, failure.Reason == p2p.BadConfig:
		return exitBadInput
	}
	return exitFailed
}
