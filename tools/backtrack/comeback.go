package main

import (
	"errors"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/backtrack-game/backtrack/client"
	"github.com/backtrack-game/backtrack/p2p"
	"github.com/backtrack-game/backtrack/p2p/rollback"
)

// A player who comes back to a seat after a crash keeps the choices that they took it with.
// Package p2p saves its own, whether flags, settings or the menu made them. Every flag is
// saved beside those, so a new one is kept unless it is listed here.

// keptFlags returns the names of the command's flags that outlive a crash.
func keptFlags(command *cli.Command) (names []string) {
	// The room keeps the match that was planned, which may have changed there.
	ofThePlan := append(flagNames(planFlags()), "ticks")
	// Whoever reads this run's output may not be who read the last one's.
	ofThisRun := []string{"help", "resume", "json", "show-addresses"}
	return slices.DeleteFunc(flagNames(command.Flags), func(name string) bool {
		return slices.Contains(ofThePlan, name) || slices.Contains(ofThisRun, name)
	})
}

func flagNames(flags []cli.Flag) (names []string) {
	for _, flag := range flags {
		names = append(names, flag.Names()[0])
	}
	return names
}

// flagsToKeep returns the values of those kept flags that are given.
func (o *options) flagsToKeep() map[string][]string {
	kept := map[string][]string{}
	for _, name := range keptFlags(o.Command) {
		switch _, isList := findFlag(o.App, name).(*cli.StringSliceFlag); {
		case !o.given(name):
		case isList:
			kept[name] = o.StringSlice(name)
		default:
			kept[name] = []string{o.String(name)}
		}
	}
	if file := o.String("record"); file != "" {
		if whole, err := filepath.Abs(file); err == nil { // the next run may start in another folder
			kept["record"] = []string{whole}
		}
	}
	return kept
}

// comeBack looks for a seat that this player had in a game. If there is one, the
// command goes on as if it had been given each flag of the first run that it lacks.
func (p *program) comeBack(o *options, invitation string, player rollback.Player) {
	saved, err := client.SavedChoices(invitation, player)
	if failure, ok := errors.AsType[*p2p.Failure](err); ok {
		o.fail(badInput(string(failure.Reason), failure))
	}
	if o.saved = saved; saved == nil {
		return
	}
	words := []string{"Going back to your seat, with the choices that you made for it."}
	if restored := o.restoreFlags(saved.Network.ProgramChoices); len(restored) > 0 {
		words = append(words, "Kept: --"+strings.Join(restored, " --"))
	}
	p.client.Warn(strings.Join(words, " "))
}

func (o *options) restoreFlags(saved map[string][]string) (restored []string) {
	for _, name := range slices.Sorted(maps.Keys(saved)) {
		if o.given(name) {
			continue
		}
		for _, value := range saved[name] {
			if err := o.Set(name, value); err != nil {
				o.fail(badInput(string(p2p.BadConfig), errors.New("this seat was taken with --"+name+", which cannot be kept: "+err.Error())))
			}
		}
		restored = append(restored, name)
	}
	return restored
}
