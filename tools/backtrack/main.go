// Backtrack is a two-player maze duel, played peer to peer with rollback netcode.
// With no arguments it opens the menu; docs/commands.md lists the rest.
//
// This package is flags and wiring only: package client does the work.
package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/signal"
	"regexp"
	"strconv"
	"syscall"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/backtrack-game/backtrack/client"
	"github.com/backtrack-game/backtrack/p2p"
	"github.com/backtrack-game/backtrack/p2p/record"
	"github.com/backtrack-game/backtrack/p2p/stop"
	"github.com/backtrack-game/backtrack/sim/duel"
	"github.com/backtrack-game/backtrack/tools/internal/webpage"
)

// release is set by the build: -ldflags "-X main.release=1.2.3".
var release = "0.3.0"

// page is the default of --page. A build sets it so too: -ldflags "-X main.page=https://example.org/duel/".
var page string

func main() { os.Exit(run(os.Args)) }

func run(args []string) (status int) {
	// A reader that goes away, such as head, must not take the match with it.
	signal.Ignore(syscall.SIGPIPE)

	p := &program{}
	app := p.app()
	args = commandFirst(app, args)
	p.client = client.New(client.Program{Release: release, PageFiles: webpage.Files, Page: page, JSON: wantsJSON(args), CatchSignals: politely})
	defer p.client.Close()
	// The parser adds a help command, which would print a wrong flag raw.
	app.Setup()
	app.Command("help").OnUsageError = usageError
	return p.exitStatus(app.Run(args))
}

// goodbyePatience is well over the 8 s that a match, its replay and the console may take to end.
const goodbyePatience = 15 * time.Second

// politely catches the first signal, for a command that has a peer or a router to tell.
func politely(ctx context.Context) (_ context.Context, release func()) {
	return stop.Politely(ctx, goodbyePatience, syscall.SIGHUP)
}

// A program is what the commands share.
type program struct{ client *client.Client }

func (p *program) app() *cli.App {
	app := &cli.App{
		Name:      "backtrack",
		Usage:     "a two-player maze duel with rollback netcode",
		UsageText: "backtrack [flags]           open the menu\nbacktrack COMMAND [flags]",
		Version: fmt.Sprintf("%s (protocol %d, rules %d, replay %d)",
			release, p2p.ProtocolVersion, duel.RulesVersion, record.FormatVersion),
		Flags:  menuFlags(),
		Action: p.menu,
		Commands: []*cli.Command{
			p.playCommand(), p.hostCommand(), p.joinCommand(), p.watchCommand(),
			p.demoCommand(), p.checkCommand(), p.clipCommand(), p.mazeCommand(), p.doctorCommand(),
		},
		// Errors are reported once, as one line, by exitStatus.
		OnUsageError:   usageError,
		ExitErrHandler: func(*cli.Context, error) {},
	}
	for _, command := range app.Commands {
		command.OnUsageError, command.HideHelpCommand = usageError, true
		command.CustomHelpTemplate = groupedHelp(cli.CommandHelpTemplate, command.Flags)
	}
	app.CustomAppHelpTemplate = groupedHelp(cli.AppHelpTemplate, append(menuFlags(), cli.HelpFlag, cli.VersionFlag))
	return app
}

// wantsJSON looks for --json ahead of the parser, so that even an error in the
// flags can be reported as JSON.
func wantsJSON(args []string) bool {
	value := os.Getenv(variable("json")[0])
	for _, arg := range args {
		if flag := jsonArg.FindStringSubmatch(arg); flag != nil {
			value = cmp.Or(flag[1], "true")
		}
	}
	on, err := strconv.ParseBool(value)
	return on && err == nil
}

var jsonArg = regexp.MustCompile(`^--?json(?:=(.*))?$`)
