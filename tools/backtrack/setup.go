package main

import (
	"cmp"
	"math"
	"path/filepath"

	"github.com/backtrack-game/backtrack/client/match"
	"github.com/backtrack-game/backtrack/client/settings"
	"github.com/backtrack-game/backtrack/client/view"
	"github.com/backtrack-game/backtrack/p2p"
	"github.com/backtrack-game/backtrack/p2p/rollback"
)

// A setup is the settings file with the flags laid over it. For a player who comes
// back to a seat, the choices that they made for it lie between the two.
type setup struct {
	view.Options
	warnings    []string // of what is broken but does not stop the game
	lessonMark  string   // the file that says that the lesson has been offered
	hasHeadless bool     // the command can do without a window
}

func (p *program) setup(o *options) *setup {
	s := &setup{hasHeadless: o.Value("headless") != nil}
	s.loadSettings()
	if saved := o.saved; saved != nil {
		s.Online.Network, s.Online.Options = saved.Network, saved.Options
		s.Settings.Name, s.Settings.Relay, s.Settings.Delay = saved.Name, saved.Network.Relay, settings.DelayOf(saved.Options.Delay)
	}
	s.Settings.Name = cmp.Or(o.String("name"), s.Settings.Name)
	s.Settings.Delay = parsed(o, "delay", s.Settings.Delay, parseDelay)
	if o.IsSet("relay") { // an empty one turns the default off
		s.Settings.Relay = parsed(o, "relay", "", parseRelay)
	}

	replays, seats, err := match.DefaultDirs()
	if err != nil {
		s.warnings = append(s.warnings, "There is "+err.Error())
	} else {
		data := filepath.Dir(replays)
		s.lessonMark = filepath.Join(data, "lesson-offered")
		s.MazeDir, s.ClipDir = filepath.Join(data, "mazes"), filepath.Join(data, "clips")
	}
	s.Recording = match.Recording{File: o.String("record"), Dir: replays, Program: release}
	s.Online.Network, s.Online.SeatDir = o.network(s.Online.Network), seats
	s.Online.MaxRollback = o.whole("max-rollback", s.Online.MaxRollback, 1, rollback.MaxRollbackLimit)
	s.Online.Observer = p.console
	if o.Bool("verbose") {
		s.Online.Logger = p.console.Logger()
	}
	for _, warning := range s.warnings {
		p.console.Warn(warning)
	}
	return s
}

// network returns n with the flags laid over it.
func (o *options) network(n p2p.Network) p2p.Network {
	n.Bind = parsed(o, "bind", n.Bind, parseIP)
	n.Port = uint16(o.whole("port", int(n.Port), 0, math.MaxUint16))
	n.RelayKey = cmp.Or(o.String("relay-key"), n.RelayKey)
	n.RelayOnly = o.on("relay-only", n.RelayOnly)
	n.NoPortProbing = o.on("no-port-probing", n.NoPortProbing)
	n.Services = o.services(n.Services)
	if o.IsSet("stun") {
		n.STUN = o.StringSlice("stun")
	}
	n.ProgramChoices, n.ClockRate = nil, 0 // they are one command's, and the menu may follow it
	return n
}

func (s *setup) loadSettings() {
	s.Settings = settings.Default()
	path, err := settings.DefaultPath()
	if err == nil {
		s.Settings, s.warnings, err = settings.Load(path)
	}
	if err != nil {
		s.warnings = append(s.warnings, "Using the default settings: "+err.Error())
		return
	}
	s.Save = func(before, after settings.Settings) error { return settings.Save(path, before, after) }
}

func parseDelay(text string) (delay settings.Delay, err error) {
	err = delay.UnmarshalText([]byte(text))
	return delay, err
}
