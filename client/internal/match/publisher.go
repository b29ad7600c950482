package match

import (
	"cmp"
	"runtime/debug"
	"slices"
	"sync"
	"time"

	"github.com/backtrack-game/backtrack/client/internal/archive"
	"github.com/backtrack-game/backtrack/client/internal/lobby"
	"github.com/backtrack-game/backtrack/client/internal/model"
	"github.com/backtrack-game/backtrack/p2p"
	"github.com/backtrack-game/backtrack/p2p/plain"
	"github.com/backtrack-game/backtrack/p2p/rollback"
	"github.com/backtrack-game/backtrack/sim"
	"github.com/backtrack-game/backtrack/sim/modes"
)

// maxNotices is more than a window shows at once.
const maxNotices = 8

// A publisher turns what a seat or a spectator does into statuses, recordings and
// summaries. It runs on the seat's goroutine, whichever network that is on.
type publisher struct {
	config  OnlineConfig
	status  OnlineStatus
	notices chan string

	lobby        *lobby.Lobby
	wishedPlan   modes.Plan // the lobby's plan that the seat was last given
	offerTold    bool       // the observer knows that the other player wants a rematch
	changingCode bool       // the host is closing its room, to open another

	seat        int
	matchID     uint64
	decided     bool // the seat has told that match's result
	conceding   bool // this player has given it up
	interrupted bool // it is standing still
	stats       p2p.Stats
	playing     bool // a match has begun, and has not had its summary
	recorder    *archive.Recorder
	background  sync.WaitGroup
	tidied      bool // since this room's codes were stretched

	unannounced *p2p.Started // a spectator's start, while it waits for the players' names
}

func newPublisher(config OnlineConfig, player rollback.Player) *publisher {
	if config.Observer == nil {
		config.Observer = nobody{}
	}
	p := &publisher{config: config, notices: make(chan string, maxNotices)}
	if name := seatName(config.Player.Name, int(player)); player == rollback.Host {
		p.wishedPlan = config.Wish.Plan()
		p.lobby = lobby.Host(name, p.wishedPlan)
	} else {
		p.lobby, p.config.Stay = lobby.Guest(name), false
	}
	p.lobby.Recall(config.Memory)
	p.status = OnlineStatus{Stays: p.config.Stay, Lobby: p.lobby.View}
	return p
}

type nobody struct{}

func (nobody) Event(p2p.Event, *OnlineStatus) {}
func (nobody) Notice(p2p.Notice)              {}
func (nobody) Warn(string)                    {}
func (nobody) Summary(Summary)                {}

func (p *publisher) seatConfig() seatConfig {
	options := p.config.Options
	options.CountIn = options.CountIn || p.config.Player.Person // a bot never looks away
	return seatConfig{
		Options: options, Game: modes.Game{}, Name: p.config.Player.Name,
		Wish:    p.config.Wish.Encode(),
		Input:   p.input,
		Journal: journal{p}, Tamper: p.config.tamper,
		Lobby: p.config.Lobby, Stay: p.config.Stay,
	}
}

func (p *publisher) input(s *modes.State) modes.Input {
	if p.conceding {
		return modes.Concede
	}
	return p.config.Player.Pilot.Input(s, p.seat)
}

// follow takes in what the seat has just done, and returns the status to publish.
func (p *publisher) follow(s *seat, now time.Time) *OnlineStatus {
	status, events := &p.status, s.Events()
	p.decided = p.decided || slices.ContainsFunc(events, is[p2p.Finished])
	if s.State() == nil {
		status.Net.Stats = s.Stats()
	} else if status.Started() && !status.Stopped {
		p.copyHistory(s, now)
	}
	status.Deadline = time.Time{}
	if left := s.OutageLeft(); left > 0 {
		status.Deadline = now.Add(left)
	}
	status.ResumesIn = s.ResumesIn()
	p.hear(now, events, s.Leave)
	p.keepLobby(s)
	return new(*status)
}

func (p *publisher) copyHistory(s *seat, now time.Time) {
	status, newest := &p.status, int32(s.Tick())
	played := int(newest - status.Worlds.Newest().Tick)
	worlds := status.Worlds.Revised(newest, func(tick int32) *modes.State { return s.StateAt(rollback.Tick(tick)) })
	confirmed := worlds.At(int32(s.Confirmed()))
	if confirmed == nil {
		confirmed = model.Of(s.StateAt(s.Confirmed()))
	}
	// The tick that ends a match may be this side's own mistake, so it has no result until the seat says so.
	if confirmed.Phase == sim.Over && !p.decided {
		confirmed = status.ConfirmedWorld
	}
	status.Worlds, status.ConfirmedWorld = worlds, confirmed
	// In a stall the seat's beat goes on, but the picture must hold still.
	if played != 0 {
		p.keepTime(now, s.Fraction())
	}
	p.stats = s.Stats()
	status.Net.update(p.stats, played)
}

// keepTime notes when the newest tick began, given how much of it has passed.
func (p *publisher) keepTime(now time.Time, fraction float64) {
	period := float64(tickPeriod) / cmp.Or(p.config.ClockRate, 1)
	p.status.Due, p.status.Period = now.Add(-time.Duration(fraction*period)), time.Duration(period)
}

// stop ends whatever is being played, and returns the status to publish.
func (p *publisher) stop(failure *p2p.Failure) *OnlineStatus {
	p.status.Stopped, p.status.Failure = true, cmp.Or(p.status.Failure, p.advise(failure))
	why := leftByChoice
	if failure != nil {
		why = failure.Reason
	}
	p.cutShort(why)
	return new(p.status)
}

// leftByChoice is why a match ends when this player leaves it.
const leftByChoice p2p.Reason = archive.Left

// cutShort ends any match that is being played, before its result. If a player has walked out of it, they forfeit.
func (p *publisher) cutShort(why p2p.Reason) {
	reason := string(why)
	if quitter, forfeits := p.quitter(why); forfeits {
		p.status.ConfirmedWorld = p.status.ConfirmedWorld.ForfeitedBy(quitter)
		if reason = archive.OtherForfeited; quitter == p.seat {
			reason = archive.Forfeited
		}
	}
	p.summarise(reason)
}

// quitter returns who has walked out of the match, if anyone has. To stop waiting for a connection is not to walk out.
func (p *publisher) quitter(why p2p.Reason) (seat int, ok bool) {
	if !p.playing || p.interrupted || p.status.Watching || p.status.ResultKnown {
		return 0, false
	}
	switch why {
	case leftByChoice:
		return p.seat, true
	case p2p.PeerQuit:
		return 1 - p.seat, true
	case p2p.SentAway:
		return int(rollback.Host), true
	}
	return 0, false
}

// advise adds to a failure what only this program knows.
func (p *publisher) advise(failure *p2p.Failure) *p2p.Failure {
	var advice string
	switch {
	case failure == nil:
	case failure.Reason == p2p.VersionMismatch:
		advice = p.config.HowToUpdate
	case failure.Reason == p2p.BuildsDiffer:
		mine := plain.ShellWord(cmp.Or(p.recorder.File(), "YOUR-REPLAY"))
		advice = "to see where they part, run: backtrack check " + mine + " THEIR-REPLAY"
	}
	if advice == "" {
		return failure
	}
	return &p2p.Failure{Reason: failure.Reason, Message: failure.Message + "; " + advice}
}

// summarise ends the match that is being played, if one is. Its summary follows
// once the disk has its recording, which another goroutine waits for.
func (p *publisher) summarise(reason string) {
	if !p.playing {
		return
	}
	p.announce()
	summary, recorder := Summary{FinalWorld: p.status.ConfirmedWorld, Names: p.status.Names, Stats: p.stats}, p.recorder
	summary.BuildsDiffer = p.status.Failure != nil && p.status.Failure.Reason == p2p.BuildsDiffer
	p.playing, p.recorder = false, nil
	recorder.End(reason)
	p.background.Go(func() {
		recorder.Wait()
		summary.Replay = recorder.File()
		p.config.Observer.Summary(summary)
	})
}

// close waits for the last summary, and tells of any failure.
func (p *publisher) close() {
	p.background.Wait()
	if p.status.Failure != nil {
		p.config.Observer.Event(p.status.Failure, new(p.status))
	}
}

// notice, warn and notify may be called from any goroutine.
func (p *publisher) notice(notice p2p.Notice) {
	p.config.Observer.Notice(notice)
	p.notify(notice.Message)
}

func (p *publisher) warn(message string) {
	p.config.Observer.Warn(message)
	p.notify(message)
}

func (p *publisher) notify(message string) {
	select {
	case p.notices <- message:
	default:
	}
}

// begin clears all that was left of the last match.
func (p *publisher) begin(names [2]string) {
	status := &p.status
	p.tidyMemory()
	status.Frame = Frame{Serial: status.Serial + 1, Names: [2]string{seatName(names[0], 0), seatName(names[1], 1)}}
	status.Net, status.Reply, status.Vacant = Net{}, "", false
	p.lobby.Begin()
	p.playing, p.conceding, p.interrupted = true, false, false
}

// tidyMemory hands back the 20 MB of garbage that stretching the codes left, which the
// runtime would hold for minutes. A room that has just opened, or a countdown, is a quiet time for it.
func (p *publisher) tidyMemory() {
	if !p.tidied {
		p.tidied = true
		p.background.Go(debug.FreeOSMemory)
	}
}
