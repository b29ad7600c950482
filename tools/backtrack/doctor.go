package main

import (
	"errors"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/backtrack-game/backtrack/client"
	"github.com/backtrack-game/backtrack/p2p"
	"github.com/backtrack-game/backtrack/p2p/doctor"
)

func (p *program) doctorCommand() *cli.Command {
	return &cli.Command{
		Name:  "doctor",
		Usage: "test this network and a relay, and say what kind of connection to expect",
		Description: "By default this contacts " + strings.Join(p2p.DefaultSTUN(), " and ") + ",\n" +
			"looks for a game on BitTorrent's DHT and at " + p2p.DefaultMailbox + ",\n" +
			"and asks your router for a port, which it gives back.",
		Flags:  slices.Concat(socketFlags(), internetFlags(), []cli.Flag{showAddressesFlag("show your public address in the report"), jsonFlag()}),
		Action: p.doctor,
	}
}

func (p *program) doctor(c *cli.Context) error {
	o := &options{Context: c}
	o.noArguments()
	network := p.game(o).Network
	if o.err != nil {
		return o.err
	}
	ctx, release := politely(c.Context)
	defer release()
	report, err := doctor.Run(ctx, doctor.Config{
		Bind: network.Bind, Port: network.Port, Relay: network.Relay, STUN: network.STUN,
		Services: network.Services, NoPortProbing: network.NoPortProbing,
	})
	if failure, ok := errors.AsType[*p2p.Failure](err); ok {
		return client.ErrorOf(failure)
	}
	if err != nil { // Ctrl-C
		return errFailed
	}
	if !o.Bool("show-addresses") {
		report = report.WithoutAddresses()
	}
	switch err := printReport(c, report, false); {
	case err != nil:
		return badOutput(err)
	case len(report.Problems) > 0:
		return errFailed
	}
	return nil
}
