package main

import (
	"slices"
	"strings"

	"github.com/urfave/cli/v2"
)

// A flagGroup is a heading in --help. The parser's own groups come in the order of the alphabet.
type flagGroup struct {
	title string
	flags []string
}

// flagGroups are in the order in which people need them. A flag that is in none comes first.
var flagGroups = []flagGroup{
	{"THE MATCH", []string{"mode", "variant", "one-hit", "handicap", "maze", "seed"}},
	{"PLAYERS", []string{"name", "local", "bot", "strength"}},
	{"MEETING", []string{"internet", "relay", "relay-key", "relay-only", "stay", "resume", "show-addresses"}},
	{"NETWORK", []string{"bind", "port", "stun", "dht", "mailbox", "no-port-probing"}},
	{"NETCODE", []string{"delay", "max-rollback"}},
	{"SCRIPTS AND OUTPUT", []string{"headless", "ticks", "record", "json", "verbose"}},
	{"EXPERIMENTS", []string{"rtt", "jitter", "loss", "line", "inject-desync", "clock-rate"}},
}

// fewFlags is how many read better as one list.
const fewFlags = 7

// groupedHelp returns one of the parser's templates, with flags under headings in place of its own list.
// The shells' completions read the lines of commands and flags.
func groupedHelp(template string, flags []cli.Flag) string {
	if len(flags) <= fewFlags {
		return template
	}
	var text strings.Builder
	head, _, _ := strings.Cut(template, "{{if .VisibleFlagCategories}}")
	text.WriteString(head)
	section := func(title string, flags []cli.Flag) {
		if len(flags) > 0 {
			text.WriteString("\n\n" + title + ":")
		}
		for _, flag := range flags {
			text.WriteString("\n   " + flag.String())
		}
	}
	section("OPTIONS", slices.DeleteFunc(slices.Clone(flags), isGrouped))
	for _, group := range flagGroups {
		section(group.title, group.among(flags))
	}
	return text.String() + "\n"
}

func isGrouped(flag cli.Flag) bool {
	return slices.ContainsFunc(flagGroups, func(group flagGroup) bool { return slices.Contains(group.flags, flag.Names()[0]) })
}

// among returns those of flags that are in the group, in its order.
func (g flagGroup) among(flags []cli.Flag) (members []cli.Flag) {
	for _, name := range g.flags {
		if i := slices.IndexFunc(flags, func(flag cli.Flag) bool { return flag.Names()[0] == name }); i >= 0 {
			members = append(members, flags[i])
		}
	}
	return members
}
