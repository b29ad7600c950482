package main

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/backtrack-game/backtrack/client"
)

// The exit statuses.
const (
	exitOK       = 0
	exitFailed   = 1 // the match failed, or check found a divergence
	exitBadInput = 2 // bad usage, or input that cannot be read
)

// errFailed ends a command that has said all there is to say.
var errFailed = &client.Error{}

func badInput(reason string, err error) error {
	return &client.Error{Reason: reason, Err: err, BadInput: true}
}

func badOutput(err error) error { return &client.Error{Reason: "output", Err: err} }

func badUsage(format string, args ...any) error {
	return badInput("usage", fmt.Errorf(format, args...))
}

// What the flag parser says of a switch that is given a value such as "yes".
var (
	badSwitch         = regexp.MustCompile(`^invalid boolean value (".*") for -([\w-]+).*`)
	badSwitchVariable = regexp.MustCompile(`^could not parse (".*") as bool value from environment variable "(\w+)".*`)
)

// usageError words what the flag parser refused.
func usageError(c *cli.Context, err error, _ bool) error {
	message := badSwitch.ReplaceAllString(err.Error(), "--$2 must be true or false, not $1")
	message = badSwitchVariable.ReplaceAllString(message, "$2 must be true or false, not $1")
	message = strings.NewReplacer(
		"flag provided but not defined: -", "there is no flag --",
		"flag needs an argument: -", "a value is missing after --",
	).Replace(message)
	return badUsage("%s; see `%s --help`", message, c.Command.HelpName)
}

// exitStatus reports how a command ended.
func (p *program) exitStatus(err error) int {
	if err == nil {
		return exitOK
	}
	e, ok := errors.AsType[*client.Error](err)
	if !ok { // only the parser returns anything else
		e = &client.Error{Reason: "usage", Err: err, BadInput: true}
	}
	p.client.PrintError(e)
	if e.BadInput {
		return exitBadInput
	}
	return exitFailed
}
