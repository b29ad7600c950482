package client

import (
	"context"
	"errors"
	"math/rand/v2"
	"os"
	"strings"

	"golang.org/x/term"

	"github.com/backtrack-game/backtrack/client/internal/console"
	"github.com/backtrack-game/backtrack/client/internal/match"
	"github.com/backtrack-game/backtrack/client/internal/model"
	"github.com/backtrack-game/backtrack/client/internal/view"
	"github.com/backtrack-game/backtrack/client/internal/view/online"
	"github.com/backtrack-game/backtrack/p2p"
	"github.com/backtrack-game/backtrack/sim"
	"github.com/backtrack-game/backtrack/sim/modes"
)

// A Seat is how one command takes part in a game online. None of it passes to the menu's matches.
type Seat struct {
	// Network is the [Game]'s, with whatever is for this command alone.
	Network p2p.Network
	// Headless opens no window, and leaves after one match. It needs a Bot.
	Headless bool
	// Bot is nil if a person is to play.
	Bot *Bot
	// InjectDesync lists ticks at which this side's state is corrupted.
	InjectDesync []int32
}

// A Bot is a computer player, of any mode.
type Bot struct{ pilot model.Pilot }

// FighterBot returns a bot that plays to win.
func FighterBot(strength sim.Strength) *Bot { return &Bot{match.Fighter(strength, rand.Uint64())} }

// RandomBot returns a bot that presses buttons blindly.
func RandomBot() *Bot { return &Bot{match.Random(rand.Uint64())} }

// Hosting is what only a host chooses.
type Hosting struct {
	Plan modes.Plan
	// Replan, if set, changes the plan that a resumed game had, for the matches that are yet to start.
	Replan func(modes.Plan) modes.Plan
	// Stay keeps the code open for guest after guest.
	Stay bool
	// ShowAddresses also prints the invites that hold this machine's address.
	ShowAddresses bool
	// ServePage serves the program's page on the LAN, and prints links to it.
	ServePage bool
}

// Host opens a game, or takes up the one that the seat's Network.Resume names, and prints its invites.
func (g *Game) Host(ctx context.Context, seat Seat, hosting Hosting) error {
	config := g.seatConfig(seat)
	config.Wish, config.Replan, config.Stay = hosting.Plan.Wish(), hosting.Replan, hosting.Stay
	config.Once = seat.Headless && !hosting.Stay
	if hosting.ServePage {
		if config.PageFiles = g.client.program.PageFiles; config.PageFiles == nil {
			return &Error{Reason: string(p2p.BadConfig), Err: errors.New(match.NoPage), BadInput: true}
		}
	}
	if hosting.ShowAddresses {
		g.client.console.ShowAddresses()
	}
	return g.playOnline(ctx, seat, config, g.client.startHosting)
}

// startHosting also takes what the host types. It leaves a script's input alone, unless reply codes may come by it.
func (c *Client) startHosting(config match.OnlineConfig) *match.Online {
	if !config.Internet && !term.IsTerminal(int(os.Stdin.Fd())) {
		c.console.OfferAddresses("host with --show-addresses")
		return match.Host(config)
	}
	c.console.OfferAddresses(`type "addresses" and press Enter`)
	m := match.Host(config)
	go console.ReadLines(os.Stdin, func(line string) {
		if strings.EqualFold(strings.Trim(line, `"`), "addresses") {
			c.console.ShowAddresses()
		} else if config.Internet {
			m.AcceptReply(line)
		}
	})
	return m
}

// Join takes the guest's seat in a game, by any form of invite.
func (g *Game) Join(ctx context.Context, seat Seat, invitation string) error {
	join := func(config match.OnlineConfig) *match.Online { return match.Join(invitation, config) }
	return g.playOnline(ctx, seat, g.seatConfig(seat), join)
}

// seatConfig returns the match that a command asks for. Its player has no pilot if a person is to play.
func (g *Game) seatConfig(seat Seat) match.OnlineConfig {
	config := g.onlineConfig(seat.Network)
	config.Player.Name, config.Once, config.InjectDesync = g.Name, seat.Headless, seat.InjectDesync
	if seat.Bot != nil {
		config.Player.Pilot = seat.Bot.pilot
	}
	if g.saved != nil {
		// The game has the saved choices already, and the program may have turned some off.
		config.ReplaceChoices = true
		config.Lobby = g.saved.Lobby && !seat.Headless // where a bot would never say that it is ready
	}
	return config
}

// playOnline plays the match that start starts, with a window or without.
func (g *Game) playOnline(ctx context.Context, seat Seat, config match.OnlineConfig, start func(match.OnlineConfig) *match.Online) error {
	if seat.Headless {
		ctx, release := g.client.program.CatchSignals(ctx)
		defer release()
		m := start(config)
		context.AfterFunc(ctx, m.Leave)
		return outcome(m)
	}
	ctx, quit := context.WithCancel(ctx)
	defer quit()
	var m *match.Online
	err := g.inOptionalWindow(ctx, func(app *view.App) error {
		if config.Player.Pilot == nil {
			config.Player.Pilot, config.Player.Person = app.Pilot(), true
		}
		m = start(config)
		online.Show(app, m)
		go func() {
			if <-m.Done(); closesTheWindow(m.Status()) {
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

// closesTheWindow reports whether a match that has stopped should end the program
// too: if it was of a set number of ticks, or the command was wrong.
func closesTheWindow(status *match.OnlineStatus) bool {
	timed := status.Started() && status.ConfirmedWorld.Rules.TickLimit > 0
	return timed || isBadInput(status.Failure)
}

// outcome waits for a match, which prints its own failure.
func outcome(m *match.Online) error {
	<-m.Done()
	if failure := m.Status().Failure; failure != nil {
		return &Error{Reason: string(failure.Reason), BadInput: isBadInput(failure)}
	}
	return nil
}
