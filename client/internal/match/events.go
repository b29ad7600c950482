package match

import (
	"time"

	"github.com/backtrack-game/backtrack/client/internal/archive"
	"github.com/backtrack-game/backtrack/p2p"
)

// hear acts on a seat's or a spectator's events, and passes them on to the observer.
func (f *publisher) hear(now time.Time, events []p2p.Event, leave func()) {
	for _, event := range events {
		switch e := event.(type) {
		case p2p.Message: // chat is for the players' screens alone
			f.lobby.Hear(now, e.Data)
		case p2p.RematchOffered: // keepRoom tells of it, however the other player asked
			f.lobby.HearVote()
		case *p2p.Failure: // close tells of it, after the summary
			f.stop(e)
		default:
			f.show(event, leave)
			f.announce()
			f.config.Observer.Event(event, new(f.status))
		}
	}
}

// show makes the status tell of an event.
func (f *publisher) show(event p2p.Event, leave func()) {
	status := &f.status
	switch e := event.(type) {
	case p2p.Hosting:
		status.Room = &e
		f.tidyMemory()
	case p2p.Rendezvous:
		status.Stage, status.Progress = e.Stage, stageProgress[e.Stage]
	case p2p.Reply:
		status.Reply = e.Code
	case p2p.Met:
		f.meet(e)
	case p2p.Vacated:
		f.vacate(e.Reason)
		f.notify(e.Message)
	case p2p.Players:
		f.showPlayers(e)
	case p2p.Audience:
		f.lobby.SetAudience(e.Spectators)
	case p2p.Notice:
		f.showNotice(e)
	case p2p.Resync:
		f.notify("The two games disagreed, and have been put right.")
	case p2p.Interrupted:
		f.recorder.Flush()
	case p2p.PeerLeft:
		status.Stopped = !f.moving
	case p2p.Finished:
		f.summarise(archive.Finished)
		f.lobby.Finish(f.matchID, status.ConfirmedWorld.Winner)
		if f.playsOnce() {
			leave()
		}
	}
}

func (f *publisher) playsOnce() bool {
	if f.config.Stay {
		return false
	}
	return f.config.Once || f.status.ConfirmedWorld.Rules.TickLimit > 0
}

// showNotice puts what keeps a seat out of its room where it stays in view. The room shows its own problem.
func (f *publisher) showNotice(notice p2p.Notice) {
	status := &f.status
	keptOut := notice.Reason == p2p.RelayUnreachable || notice.Reason == p2p.NameUnresolved
	if keptOut && status.Room == nil && !status.Started() && !status.Lobby.Together {
		status.Progress = "Still trying: " + notice.Message + "."
	} else if notice.Reason != p2p.NoInternet {
		f.notify(notice.Message)
	}
}
