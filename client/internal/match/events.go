package match

import (
	"time"

	"github.com/backtrack-game/backtrack/client/internal/archive"
	"github.com/backtrack-game/backtrack/p2p"
)

// hear acts on a seat's or a spectator's events, and passes them on to the observer.
func (p *publisher) hear(now time.Time, events []p2p.Event, leave func()) {
	for _, event := range events {
		switch e := event.(type) {
		case p2p.Message: // chat is for the players' screens alone
			p.lobby.Hear(now, e.Data)
		case p2p.RematchOffered: // keepLobby tells of it, however the other player asked
			p.lobby.HearVote()
		case *p2p.Failure: // close tells of it, after the summary
			p.stop(e)
		default:
			p.show(event, leave)
			p.announce()
			p.config.Observer.Event(event, new(p.status))
		}
	}
}

// show makes the status tell of an event.
func (p *publisher) show(event p2p.Event, leave func()) {
	status := &p.status
	switch e := event.(type) {
	case p2p.Hosting:
		status.Room = &e
		p.tidyMemory()
	case p2p.Rendezvous:
		status.Stage, status.Progress = e.Stage, stageProgress[e.Stage]
	case p2p.Reply:
		status.Reply = e.Code
	case p2p.Met:
		p.meet(e)
	case p2p.Vacated:
		p.vacate(e.Reason)
		p.notify(e.Message)
	case p2p.Players:
		p.showPlayers(e)
	case p2p.Audience:
		p.lobby.SetAudience(e.Spectators)
	case p2p.Notice:
		p.showNotice(e)
	case p2p.Resync:
		p.notify("The two games disagreed, and have been put right.")
	case p2p.Interrupted:
		p.interrupted = true
		p.recorder.Flush()
	case p2p.Resumed:
		p.interrupted = false
	case p2p.PeerLeft:
		status.Stopped = !p.changingCode
	case p2p.Finished:
		p.summarise(archive.Finished)
		p.lobby.Finish(p.matchID, status.ConfirmedWorld.Winner)
		if p.playsOnce() {
			leave()
		}
	}
}

func (p *publisher) playsOnce() bool {
	if p.config.Stay {
		return false
	}
	return p.config.Once || p.status.ConfirmedWorld.Rules.TickLimit > 0
}

// showNotice puts what keeps a seat out of its room where it stays in view. The room shows its own problem.
func (p *publisher) showNotice(notice p2p.Notice) {
	status := &p.status
	keptOut := notice.Reason == p2p.RelayUnreachable || notice.Reason == p2p.NameUnresolved
	if keptOut && status.Room == nil && !status.Started() && !status.Lobby.Together {
		status.Progress = "Still trying: " + notice.Message + "."
	} else if notice.Reason != p2p.NoInternet {
		p.notify(notice.Message)
	}
}
