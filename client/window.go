package client

import (
	"context"
	"fmt"
	"os"
	"runtime"
	"runtime/debug"

	"github.com/backtrack-game/backtrack/client/internal/device"
	"github.com/backtrack-game/backtrack/client/internal/settings"
	"github.com/backtrack-game/backtrack/client/internal/view"
	"github.com/backtrack-game/backtrack/client/internal/view/menu"
	"github.com/backtrack-game/backtrack/client/internal/window"
	"github.com/backtrack-game/backtrack/p2p/invite"
)

// inWindow opens the game's window, lets first choose what it opens on, and runs the game until it is quit.
func (g *Game) inWindow(ctx context.Context, first func(*view.App) error) error {
	display, err := window.Open()
	if err != nil {
		return noWindow(err)
	}
	return g.runWindow(ctx, display, first)
}

// inOptionalWindow is inWindow for a command that can do without one.
func (g *Game) inOptionalWindow(ctx context.Context, first func(*view.App) error) error {
	display, err := window.Open()
	if err != nil {
		return noWindow(fmt.Errorf("%w, or use --headless", err))
	}
	return g.runWindow(ctx, display, first)
}

func (g *Game) runWindow(ctx context.Context, display *window.Window, first func(*view.App) error) error {
	ctx, release := g.client.program.CatchSignals(ctx)
	defer release()
	defer display.Close()
	if err := display.SoundError(); err != nil {
		g.client.Warn(err.Error())
	}
	app := g.newApp(display, g.viewOptions())
	if err := first(app); err != nil {
		return err
	}
	app.Run(ctx)
	return nil
}

// newApp returns the game at its menu, on any display.
func (g *Game) newApp(display device.Display, options view.Options) *view.App {
	useSystemFonts()
	collectOften()
	app := view.New(display, options, menu.New())
	for _, warning := range g.warnings {
		app.Notify(warning)
	}
	return app
}

func (g *Game) viewOptions() view.Options {
	chosen := g.settings
	chosen.Name, chosen.Relay, chosen.Delay = g.Name, g.Network.Relay, settings.DelayOf(g.Netcode.Delay)
	chosen.Page = g.Network.Page
	return view.Options{
		Settings: chosen, Save: g.saveSettings, Online: g.onlineConfig(g.Network),
		Replays: g.replays(), MazeDir: g.folders.mazes, ClipDir: g.folders.clips, PageFiles: g.client.program.PageFiles,
	}
}

// collectOften keeps a window's memory close to what it uses. Most of its heap is pictures
// and fonts, which cost a collection nothing, and Go would let as much again pile up.
func collectOften() {
	const garbagePercent = 25
	invite.BeforeStretch(runtime.GC)
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(garbagePercent)
	}
}
