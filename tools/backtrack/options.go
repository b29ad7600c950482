package main

import (
	"cmp"
	"os"

	"github.com/urfave/cli/v2"

	"github.com/backtrack-game/backtrack/p2p"
)

// options reads flags as typed values. It keeps the first error, so that a
// command reads all that it needs and then checks once.
type options struct {
	*cli.Context
	err error
	// saved is what the player first chose, if they are coming back to a seat.
	saved *p2p.Choices
}

func (o *options) fail(err error) { o.err = cmp.Or(o.err, err) }

// parsed reads a flag with parse, or returns fallback if it is not given.
func parsed[T any](o *options, name string, fallback T, parse func(string) (T, error)) T {
	text := o.String(name)
	if text == "" {
		return fallback
	}
	value, err := parse(text)
	if err != nil {
		source := variable(name)[0]
		if o.typed(name) {
			source = "--" + name
		}
		o.fail(badUsage("%s: %w", source, err))
		return fallback
	}
	return value
}

// given reports whether a flag or its variable is there, even as the empty text.
// An empty variable does not turn a switch off.
func (o *options) given(flag string) bool {
	value, inEnvironment := os.LookupEnv(variable(flag)[0])
	if _, isSwitch := findFlag(o.App, flag).(*cli.BoolFlag); isSwitch {
		return o.Count(flag) > 0 || value != ""
	}
	return o.IsSet(flag) || inEnvironment
}

// on reads a switch, or returns fallback if it is not given.
func (o *options) on(name string, fallback bool) bool {
	if o.given(name) {
		return o.Bool(name)
	}
	return fallback
}

// typed reports whether a flag has its value from the command line, and not from
// its variable, which may be set with some other command in mind.
func (o *options) typed(name string) bool {
	return o.IsSet(name) && o.String(name) != os.Getenv(variable(name)[0])
}

// onlyFor refuses flags that would have no effect, and says what they are for.
func (o *options) onlyFor(use string, names ...string) {
	for _, name := range names {
		if o.typed(name) {
			o.fail(badUsage("--%s is only for %s", name, use))
		}
	}
}

// whole reads a whole number from low to high.
func (o *options) whole(name string, fallback, low, high int) int {
	return parsed(o, name, fallback, wholeFrom(low, high))
}

// noArguments refuses any word after the command.
func (o *options) noArguments() {
	if o.Args().Present() {
		o.fail(badUsage("%s takes no argument, but was given %q", o.Command.Name, o.Args().First()))
	}
}
