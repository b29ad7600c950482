package main

import (
	"slices"
	"strings"

	"github.com/urfave/cli/v2"
)

// commandFirst puts a command line in the one order that the parser reads:
// command, flags, arguments. People write flags on any side of the other two.
func commandFirst(app *cli.App, args []string) []string {
	var flags, operands []string
	for rest := args[1:]; len(rest) > 0; rest = rest[1:] {
		switch arg := rest[0]; {
		case arg == "--":
			operands, rest = append(operands, rest[1:]...), rest[len(rest)-1:]
		case arg == "-" || !strings.HasPrefix(arg, "-"):
			operands = append(operands, arg)
		case !takesValue(app, arg):
			flags = append(flags, arg)
		case len(rest) == 1:
			// Nothing may follow, so that the parser says that its value is missing.
			return slices.Concat(args[:1], operands[:min(1, len(operands))], flags, rest)
		default:
			flags, rest = append(flags, arg, rest[1]), rest[1:]
		}
	}
	// The parser would take an argument beside --help for a topic that it lacks.
	if slices.ContainsFunc(flags, func(flag string) bool { return slices.Contains(cli.HelpFlag.Names(), strings.TrimLeft(flag, "-")) }) {
		operands = operands[:min(1, len(operands))]
	}
	if len(operands) < 2 {
		return slices.Concat(args[:1], operands, flags)
	}
	return slices.Concat(args[:1], operands[:1], flags, []string{"--"}, operands[1:])
}

// takesValue reports whether the word after arg belongs to it, in any command.
func takesValue(app *cli.App, arg string) bool {
	return slices.ContainsFunc(app.Commands, func(command *cli.Command) bool {
		return slices.ContainsFunc(command.Flags, func(flag cli.Flag) bool {
			_, isBool := flag.(*cli.BoolFlag)
			return !isBool && slices.Contains(flag.Names(), strings.TrimLeft(arg, "-"))
		})
	})
}
