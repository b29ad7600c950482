package main

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/urfave/cli/v2"
)

// commandFirst puts a command line in the one order that the parser reads:
// command, flags, arguments. People write flags on any side of the other two.
func commandFirst(app *cli.App, args []string) []string {
	var flags, operands []string
	for rest := args[1:]; len(rest) > 0; rest = rest[1:] {
		switch arg := withHyphens(app, rest[0]); {
		case arg == "--":
			operands, rest = append(operands, rest[1:]...), rest[len(rest)-1:]
		case !flagShape.MatchString(arg):
			operands = append(operands, arg)
		case !takesValue(app, arg):
			flags = append(flags, arg)
		case len(rest) == 1:
			// Nothing may follow, so that the parser says that its value is missing.
			return slices.Concat(args[:1], operands[:min(1, len(operands))], flags, []string{arg})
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

// flagShape tells a flag from the dashes of a pasted message, such as -> or the half of a code in -X9P2T.
var flagShape = regexp.MustCompile(`^--\pL|^-[a-z][a-z-]*(=|$)`)

// withHyphens mends a flag whose hyphens a phone or a web page has made a dash of.
func withHyphens(app *cli.App, arg string) string {
	bare := strings.TrimLeftFunc(arg, func(r rune) bool { return unicode.Is(unicode.Dash, r) })
	name, _, _ := strings.Cut(bare, "=")
	if otherDash := bare != strings.TrimLeft(arg, "-"); otherDash && findFlag(app, name) != nil {
		return "--" + bare
	}
	return arg
}

// takesValue reports whether the word after arg belongs to it.
func takesValue(app *cli.App, arg string) bool {
	flag := findFlag(app, strings.TrimLeft(arg, "-"))
	_, isSwitch := flag.(*cli.BoolFlag)
	return flag != nil && !isSwitch
}

// findFlag returns a flag of any command, or nil.
func findFlag(app *cli.App, name string) cli.Flag {
	for _, command := range app.Commands {
		for _, flag := range command.Flags {
			if slices.Contains(flag.Names(), name) {
				return flag
			}
		}
	}
	return nil
}
