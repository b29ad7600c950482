package client

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/backtrack-game/backtrack/client/internal/archive"
	"github.com/backtrack-game/backtrack/client/internal/match"
	"github.com/backtrack-game/backtrack/client/internal/view"
	"github.com/backtrack-game/backtrack/client/internal/view/replays"
	"github.com/backtrack-game/backtrack/p2p"
	"github.com/backtrack-game/backtrack/p2p/invite"
)

// Watch shows a live match by its watch code, or a replay by its path. With a
// headless seat it prints only the summary.
func (g *Game) Watch(ctx context.Context, seat Seat, codeOrFile string) error {
	if isFile(codeOrFile) {
		return g.watchReplay(ctx, seat, codeOrFile)
	}
	if _, err := invite.Parse(codeOrFile); err != nil {
		return &Error{Reason: string(p2p.BadInvite), Err: fmt.Errorf("no file has that name, and it is no code: %w", err), BadInput: true}
	}
	watch := func(config match.OnlineConfig) *match.Online { return match.Watch(codeOrFile, config) }
	return g.playOnline(ctx, seat, g.seatConfig(seat), watch)
}

// isFile tells a path from a code. One that is neither is taken for whichever it
// looks like, so that the error is about the right thing.
func isFile(text string) bool {
	if _, err := os.Stat(text); err == nil || archive.NamesAReplay(text) {
		return true
	}
	_, err := invite.Parse(text)
	return err != nil && filepath.Base(text) != text
}

func (g *Game) watchReplay(ctx context.Context, seat Seat, path string) error {
	recording, err := match.OpenReplay(path)
	if err != nil {
		return badReplay(err)
	}
	if !seat.Headless {
		return g.inOptionalWindow(ctx, func(app *view.App) error {
			replays.Show(app, recording, path)
			return nil
		})
	}
	if recording.Incomplete != nil {
		g.client.Warn(path + ": " + recording.Incomplete.Error())
	}
	summary := recording.Summary()
	summary.Replay = path
	g.client.console.Summary(summary)
	return nil
}
