package main

import (
	"cmp"
	"math"
	"net/netip"
	"path/filepath"

	"github.com/backtrack-game/backtrack/client/match"
	"github.com/backtrack-game/backtrack/client/settings"
	"github.com/backtrack-game/backtrack/client/view"
	"github.com/backtrack-game/backtrack/p2p"
	"github.com/backtrack-game/backtrack/p2p/rollback"
)

// A setup is the settings file with the flags laid over it.
type setup struct {
	view.Options
	warnings    []string // of what is broken but does not stop the game
	lessonMark  string   // the file that says that the lesson has been offered
	hasHeadless bool     // the command can do without a window
}

func (p *program) setup(o *options) *setup {
	s := &setup{hasHeadless: o.Value("headless") != nil}
	s.loadSettings()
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
	s.Online = match.OnlineConfig{
		Network: p2p.Network{
			Bind:          parsed(o, "bind", netip.Addr{}, parseIP),
			Port:          uint16(o.whole("port", 0, 0, math.MaxUint16)),
			RelayKey:      o.String("relay-key"),
			RelayOnly:     o.Bool("relay-only"),
			STUN:          o.StringSlice("stun"),
			SeatDir:       seats,
			Services:      o.services(),
			NoPortProbing: o.Bool("no-port-probing"),
		},
		Options:  rollback.Options{MaxRollback: o.whole("max-rollback", 0, 1, rollback.MaxRollbackLimit)},
		Observer: p.console,
	}
	if o.Bool("verbose") {
		s.Online.Logger = p.console.Logger()
	}
	for _, warning := range s.warnings {
		p.console.Warn(warning)
	}
	return s
}

func (s *setup) loadSettings() {
	s.Settings = settings.Default()
	path, err := settings.DefaultPath()
	if err == nil {
		s.Settings, s.warnings, err = settings.LoadWithNotes(path)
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
