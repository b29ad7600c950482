package client

import (
	"context"
	"io"
	"os"

	"github.com/backtrack-game/backtrack/client/internal/console"
	"github.com/backtrack-game/backtrack/client/internal/match"
	"github.com/backtrack-game/backtrack/client/internal/view/local"
	"github.com/backtrack-game/backtrack/client/internal/view/online"
	"github.com/backtrack-game/backtrack/client/internal/web"
	"github.com/backtrack-game/backtrack/p2p"
)

// InBrowser runs the game in the page that has loaded it, for as long as that is open. It goes
// straight into the game that the page's link names, and otherwise starts as [Game.Menu] does.
func (g *Game) InBrowser(ctx context.Context) {
	options := g.viewOptions()
	options.InBrowser, options.KeepSeat = true, web.KeepSeat
	options.Online.Observer = browserLog{console.New(os.Stdout, io.Discard, true)}
	options.Online.HowToUpdate = "reload this page, which may be out of date"
	app := g.newApp(web.Open(), options)
	if seat := web.Seat(); seat.Invite != "" {
		online.Enter(app, seat)
	} else {
		app.Report(local.Welcome(app, g.folders.lessonMark))
	}
	app.Run(ctx)
}

// browserLog writes the events of --json to the browser's console, but for any part that could hold a code.
type browserLog struct{ *console.Console }

func (l browserLog) Event(event p2p.Event, status *match.OnlineStatus) {
	switch e := event.(type) {
	case p2p.Started, p2p.PathChanged, p2p.Interrupted, p2p.Resumed, p2p.Desync, p2p.Resync:
		l.Console.Event(event, status)
	case *p2p.Failure:
		l.Error(string(e.Reason), "")
	}
}

func (l browserLog) Notice(notice p2p.Notice) { l.Console.Notice(p2p.Notice{Reason: notice.Reason}) }
