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

	lobby      *lobby.Lobby
	wishedPlan modes.Plan // the lobby's plan that the seat was last given
	moving     bool       // the host is closing its room, to open another

	seat       int
	matchID    uint64
	decided    bool // the seat has told that match's result
	conceding  bool // this player has given it up
	stats      p2p.Stats
	playing    bool // a match has begun, and has not had its summary
	recorder   *archive.Recorder
	background sync.WaitGroup
	tidied     bool // since this room's codes were stretched

	unannounced *p2p.Started // a spectator's start, while it waits for the players' names
}

func newPublisher(config OnlineConfig, player rollback.Player) *publisher {
	if config.Observer == nil {
		config.Observer = nobody{}
	}
	f := &publisher{config: config, notices: make(chan string, maxNotices)}
	if name := seatName(config.Player.Name, int(player)); player == rollback.Host {
		f.wishedPlan = config.Wish.Plan()
		f.lobby = lobby.Host(name, f.wishedPlan)
	} else {
		f.lobby, f.config.Stay = lobby.Guest(name), false
	}
	f.status = OnlineStatus{Steering: config.Player.Person, Stays: f.config.Stay, Lobby: f.lobby.View}
	return f
}

type nobody struct{}

func (nobody) Event(p2p.Event, *OnlineStatus) {}
func (nobody) Notice(p2p.Notice)              {}
func (nobody) Warn(string)                    {}
func (nobody) Summary(Summary)                {}

func (f *publisher) seatConfig() seatConfig {
	options := f.config.Options
	options.CountIn = options.CountIn || f.config.Player.Person // a bot never looks away
	return seatConfig{
		Options: options, Game: modes.Game{}, Name: f.config.Player.Name,
		Wish:    f.config.Wish.Encode(),
		Input:   f.input,
		Journal: journal{f}, Tamper: f.config.tamper,
		Lobby: f.config.Lobby, Stay: f.config.Stay,
	}
}

func (f *publisher) input(s *modes.State) modes.Input {
	if f.conceding {
		return modes.Concede
	}
	return f.config.Player.Pilot.Input(s, f.seat)
}

// follow takes in what the seat has just done, and returns the status to publish.
func (f *publisher) follow(s *seat, now time.Time) *OnlineStatus {
	status, events := &f.status, s.Events()
	f.decided = f.decided || slices.ContainsFunc(events, isFinished)
	if s.State() == nil {
		status.Net.Stats = s.Stats()
	} else if status.Started() && !status.Stopped {
		f.copyHistory(s, now)
	}
	status.Replay, status.Deadline = cmp.Or(f.recorder.File(), status.Replay), time.Time{}
	if left := s.OutageLeft(); left > 0 {
		status.Deadline = now.Add(left)
	}
	status.ResumesIn = s.ResumesIn()
	f.hear(now, events, s.Leave)
	f.keepLobby(s)
	return new(*status)
}

func isFinished(event p2p.Event) bool {
	_, finished := event.(p2p.Finished)
	return finished
}

func (f *publisher) copyHistory(s *seat, now time.Time) {
	status, newest := &f.status, int32(s.Tick())
	played := int(newest - status.Worlds.Newest().Tick)
	worlds := status.Worlds.Revised(newest, func(tick int32) *modes.State { return s.StateAt(rollback.Tick(tick)) })
	confirmed := worlds.At(int32(s.Confirmed()))
	if confirmed == nil {
		confirmed = model.Of(s.StateAt(s.Confirmed()))
	}
	// The tick that ends a match may be this side's own mistake, so it has no result until the seat says so.
	if confirmed.Phase == sim.Over && !f.decided {
		confirmed = status.ConfirmedWorld
	}
	status.Worlds, status.ConfirmedWorld = worlds, confirmed
	// In a stall the seat's beat goes on, but the picture must hold still.
	if played != 0 {
		f.keepTime(now, s.Fraction())
	}
	f.stats = s.Stats()
	status.Net.update(f.stats, played)
}

// keepTime notes when the newest tick began, given how much of it has passed.
func (f *publisher) keepTime(now time.Time, fraction float64) {
	period := float64(tickPeriod) / cmp.Or(f.config.ClockRate, 1)
	f.status.Due, f.status.Period = now.Add(-time.Duration(fraction*period)), time.Duration(period)
}

// stop ends whatever is being played, and returns the status to publish.
func (f *publisher) stop(failure *p2p.Failure) *OnlineStatus {
	f.status.Stopped, f.status.Failure = true, cmp.Or(f.status.Failure, f.advise(failure))
	if failure != nil {
		f.summarise(string(failure.Reason))
		f.awardForfeit(failure.Reason)
	}
	f.summarise(archive.Left)
	return new(f.status)
}

// awardForfeit gives a player the match, if the other has walked out of it.
func (f *publisher) awardForfeit(why p2p.Reason) {
	if status := &f.status; why == p2p.PeerQuit && status.InMatch() && !status.Watching {
		status.ConfirmedWorld = status.ConfirmedWorld.ForfeitedBy(1 - f.seat)
	}
}

// advise adds to a failure what only this program knows.
func (f *publisher) advise(failure *p2p.Failure) *p2p.Failure {
	var advice string
	switch {
	case failure == nil:
	case failure.Reason == p2p.VersionMismatch:
		advice = f.config.HowToUpdate
	case failure.Reason == p2p.BuildsDiffer:
		mine := plain.ShellWord(cmp.Or(f.recorder.File(), f.status.Replay, "YOUR-REPLAY"))
		advice = "to see where they part, run: backtrack check " + mine + " THEIR-REPLAY"
	}
	if advice == "" {
		return failure
	}
	return &p2p.Failure{Reason: failure.Reason, Message: failure.Message + "; " + advice}
}

// summarise ends the match that is being played, if one is. Its summary follows
// once the disk has its recording, which another goroutine waits for.
func (f *publisher) summarise(reason string) {
	if !f.playing {
		return
	}
	f.announce()
	summary, recorder := Summary{FinalWorld: f.status.ConfirmedWorld, Names: f.status.Names, Stats: f.stats}, f.recorder
	summary.BuildsDiffer = f.status.Failure != nil && f.status.Failure.Reason == p2p.BuildsDiffer
	f.playing, f.recorder = false, nil
	recorder.End(reason)
	f.background.Go(func() {
		recorder.Wait()
		summary.Replay = recorder.File()
		f.config.Observer.Summary(summary)
	})
}

// close waits for the last summary, and tells of any failure.
func (f *publisher) close() {
	f.background.Wait()
	if f.status.Failure != nil {
		f.config.Observer.Event(f.status.Failure, new(f.status))
	}
}

// notice, warn and notify may be called from any goroutine.
func (f *publisher) notice(notice p2p.Notice) {
	f.config.Observer.Notice(notice)
	f.notify(notice.Message)
}

func (f *publisher) warn(message string) {
	f.config.Observer.Warn(message)
	f.notify(message)
}

func (f *publisher) notify(message string) {
	select {
	case f.notices <- message:
	default:
	}
}

// begin clears all that was left of the last match.
func (f *publisher) begin(names [2]string) {
	status := &f.status
	f.tidyMemory()
	status.Frame = Frame{Serial: status.Serial + 1, Names: [2]string{seatName(names[0], 0), seatName(names[1], 1)}}
	status.Net, status.Reply, status.Replay, status.Vacant = Net{}, "", "", false
	f.lobby.Begin()
	f.showVotes() // an observer hears of the start before keepRoom runs
	f.playing, f.conceding = true, false
}

// tidyMemory hands back the 20 MB of garbage that stretching the codes left, which the
// runtime would hold for minutes. A room that has just opened, or a countdown, is a quiet time for it.
func (f *publisher) tidyMemory() {
	if !f.tidied {
		f.tidied = true
		f.background.Go(debug.FreeOSMemory)
	}
}
