package main

import (
	"errors"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/backtrack-game/backtrack/client"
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
			switchFlag("browser", "serve the game's page on this network, and print a link that a browser plays by"),
			valueFlag("page", "make links to an internet game with the copy of that page at `URL`"),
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
	game := p.game(o)
	seat := o.seat(game)
	hosting := client.Hosting{Plan: o.plan(), Replan: o.replan(), Stay: o.on("stay", o.usuallyStays()), ShowAddresses: o.Bool("show-addresses")}
	hosting.ServePage = o.Bool("browser")
	if o.err != nil {
		return o.err
	}
	network := &seat.Network
	network.Resume, network.Internet = resume, o.on("internet", network.Internet)
	// A default relay gives way to --internet. One on the command line is a conflict.
	if network.Internet && !o.typed("relay") {
		network.Relay = ""
		delete(network.ProgramChoices, "relay")
	}
	return game.Host(c.Context, seat, hosting)
}

// usuallyStays says whether a host stays who is not told.
func (o *options) usuallyStays() bool {
	if o.saved != nil {
		return o.saved.Stay
	}
	// A script that asks for JSON or a number of ticks expects one guest, and then an exit.
	return !o.Bool("headless") && !o.Bool("json") && o.String("ticks") == ""
}

func (p *program) joinCommand() *cli.Command {
	return &cli.Command{
		Name:      "join",
		Usage:     "join a friend's game, by its code, an internet code, CODE@RELAY, a long invite or a link",
		ArgsUsage: "INVITE",
		Flags:     seatFlags(),
		Action:    p.join,
	}
}

func (p *program) join(c *cli.Context) error {
	o := &options{Context: c}
	invitation := o.argument("the code that the host was shown")
	if to, err := invite.Parse(invitation); err == nil && to.Code.WatchOnly() && to.URL() != "" {
		return p.watch(c) // as a browser would
	}
	o.checkInvite(invitation)
	p.comeBack(o, invitation, rollback.Guest)
	game := p.game(o)
	seat := o.seat(game)
	if o.err != nil {
		return o.err
	}
	return game.Join(c.Context, seat, invitation)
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

// seat returns how the command line asks to take part in a game.
func (o *options) seat(game *client.Game) client.Seat {
	seat := client.Seat{Network: game.Network, Headless: o.Bool("headless"), Bot: o.bot()}
	seat.InjectDesync = parsed(o, "inject-desync", nil, parseTicks)
	seat.Network.ClockRate = parsed(o, "clock-rate", 0, numberFrom(0.25, 4))
	seat.Network.ProgramChoices = o.flagsToKeep()
	return seat
}
