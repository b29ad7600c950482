package main

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/urfave/cli/v2"
)

// The exit statuses.
const (
	exitOK       = 0
	exitFailed   = 1 // the match failed, or check found a divergence
	exitBadInput = 2 // bad usage, or input that cannot be read
)

// An exit is an error with its status, and the reason word of its JSON event.
type exit struct {
	status int
	reason string
	err    error // nil if the command has said all there is to say
}

func (e *exit) Error() string { return fmt.Sprintf("%s: %v", e.reason, e.err) }

func badInput(reason string, err error) error { return &exit{exitBadInput, reason, err} }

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
	e, ok := errors.AsType[*exit](err)
	if !ok { // only the parser returns anything else
		e = &exit{exitBadInput, "usage", err}
	}
	if e.err != nil {
		p.console.Error(e.reason, e.err.Error())
	}
	return e.status
}
