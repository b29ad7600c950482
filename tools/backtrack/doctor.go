package main

import (
	"errors"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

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
	s := p.setup(o)
	if o.err != nil {
		return o.err
	}
	ctx, release := politely(c.Context)
	defer release()
	report, err := doctor.Run(ctx, doctor.Config{
		Bind: s.Online.Bind, Port: s.Online.Port, Relay: s.Settings.Relay, STUN: s.Online.STUN,
		Services: s.Online.Services, NoPortProbing: s.Online.NoPortProbing,
	})
	if failure, ok := errors.AsType[*p2p.Failure](err); ok {
		return &exit{statusOf(failure), string(failure.Reason), failure}
	}
	if err != nil { // Ctrl-C
		return &exit{status: exitFailed}
	}
	if !o.Bool("show-addresses") {
		report = report.WithoutAddresses()
	}
	switch err := printReport(c, report, false); {
	case err != nil:
		return &exit{exitFailed, "output", err}
	case len(report.Problems) > 0:
		return &exit{status: exitFailed}
	}
	return nil
}
