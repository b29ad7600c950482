package client

import (
	"cmp"

	"github.com/backtrack-game/backtrack/client/internal/archive"
	"github.com/backtrack-game/backtrack/client/internal/match"
	"github.com/backtrack-game/backtrack/client/internal/settings"
	"github.com/backtrack-game/backtrack/p2p"
	"github.com/backtrack-game/backtrack/p2p/rollback"
)

// A Game is one player's game, as their settings have it. A program changes its fields
// before it calls a method. They then hold for the menu's matches too, and are not saved.
type Game struct {
	Name    string
	Network p2p.Network
	Netcode rollback.Options
	Record  string // the file for the replay, in place of a new one in the data folder
	Verbose bool   // log phases, paths and repairs on stderr

	client       *Client
	folders      folders
	settings     settings.Settings
	saveSettings func(before, after settings.Settings) error // nil if the file cannot be used
	warnings     []string                                    // of what is broken but does not stop the game
	saved        *p2p.Choices
}

// SavedChoices returns what a player chose when they took a seat in a game, or nil if they have none to come back to.
func SavedChoices(invitation string, player rollback.Player) (*p2p.Choices, error) {
	folders, _ := findFolders() // with no folder there is no seat, and Load says so
	return p2p.SavedChoices(folders.seats, invitation, player)
}

// Load reads the player's settings, and warns of whatever cannot be used. For a player
// who comes back to a seat, their [SavedChoices] are laid over those. Otherwise saved is nil.
func (c *Client) Load(saved *p2p.Choices) *Game {
	g := &Game{client: c, saved: saved}
	g.loadSettings()
	g.Name, g.Network.Relay, g.Netcode.Delay = g.settings.Name, g.settings.Relay, g.settings.Delay.Rollback()
	g.Network.Page = cmp.Or(g.settings.Page, c.program.Page)
	if saved != nil {
		g.Name, g.Network, g.Netcode = saved.Name, saved.Network, saved.Options
		g.Network.ProgramChoices, g.Network.ClockRate = nil, 0 // they are one seat's, and the menu may follow it
	}

	var err error
	if g.folders, err = findFolders(); err != nil {
		g.warnings = append(g.warnings, "There is "+err.Error())
	}
	g.Network.SeatDir = g.folders.seats
	for _, warning := range g.warnings {
		c.Warn(warning)
	}
	return g
}

func (g *Game) loadSettings() {
	g.settings = settings.Default()
	path, err := settings.DefaultPath()
	if err == nil {
		g.settings, g.warnings, err = settings.Load(path)
	}
	if err != nil {
		g.warnings = append(g.warnings, "Using the default settings: "+err.Error())
		return
	}
	g.saveSettings = func(before, after settings.Settings) error { return settings.Save(path, before, after) }
}

func (g *Game) replays() archive.Place {
	return archive.Place{File: g.Record, Dir: g.folders.replays, Program: g.client.program.Release}
}

// onlineConfig returns what every online match of this game starts from.
func (g *Game) onlineConfig(network p2p.Network) match.OnlineConfig {
	config := match.OnlineConfig{Network: network, Options: g.Netcode, Replays: g.replays(), Observer: g.client.console}
	if g.Verbose {
		config.Logger = g.client.console.Logger()
	}
	return config
}

// ParseDelay reads an input delay as the settings file has it: "auto", or a number of ticks.
func ParseDelay(text string) (rollback.Delay, error) {
	var delay settings.Delay
	err := delay.UnmarshalText([]byte(text))
	return delay.Rollback(), err
}

// ParseRelay reads a relay's address as the settings file has it. An empty one means no relay.
func ParseRelay(text string) (string, error) { return text, settings.CheckRelay(text) }

// ParsePage is ParseRelay for a page's address.
func ParsePage(text string) (string, error) { return text, settings.CheckPage(text) }
