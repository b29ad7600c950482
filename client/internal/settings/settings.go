// Package settings keeps a player's preferences in a TOML file that they may
// also edit. It must never overwrite a file that it could not read, and never
// leave half a file behind.
package settings

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/backtrack-game/backtrack/client/internal/device"
	"github.com/backtrack-game/backtrack/p2p/invite"
	"github.com/backtrack-game/backtrack/p2p/rollback"
)

// Settings are a player's preferences. Start from [Default].
type Settings struct {
	Name       string `toml:"name" comment:"What the other player sees."`
	Volume     Volume `toml:"volume" comment:"0 to 100."`
	Shake      bool   `toml:"shake" comment:"Whether hits shake the screen."`
	Fullscreen bool   `toml:"fullscreen"`
	Delay      Delay  `toml:"delay" comment:"Input delay online: 'auto', or a number of ticks."`
	Relay      string `toml:"relay" comment:"HOST or HOST:PORT of a relay to host on and to look for short codes on."`
	HostOn     Reach  `toml:"host_on" comment:"What Host a game offers first: 'network', 'internet', or 'relay' if one is set."`
	Page       string `toml:"page" comment:"The address of a copy of the game's web page, for links to an internet game."`
	LowLatency bool   `toml:"low_latency" comment:"Whether each frame is drawn just before the monitor shows it."`
	Player1    Keys   `toml:"player1" comment:"Keys are places, named as on a US keyboard. When you play alone, both sets steer you."`
	Player2    Keys   `toml:"player2"`
}

// Keys are the keys that steer one player.
type Keys struct {
	Up    device.Key `toml:"up"`
	Down  device.Key `toml:"down"`
	Left  device.Key `toml:"left"`
	Right device.Key `toml:"right"`
	Fire  device.Key `toml:"fire"`
	Lock  device.Key `toml:"lock"`

	Dash      device.Key `toml:"dash"`
	Backtrack device.Key `toml:"backtrack"`
}

// Default returns the settings of someone who has changed nothing.
func Default() Settings {
	return Settings{
		Volume: 70,
		Shake:  true,
		Delay:  AutoDelay,
		HostOn: ByRelay,

		LowLatency: true,

		Player1: Keys{
			Up: device.KeyW, Down: device.KeyS, Left: device.KeyA, Right: device.KeyD,
			Fire: device.KeySpace, Lock: device.KeyLeftShift, Dash: device.KeyE, Backtrack: device.KeyQ,
		},
		Player2: Keys{
			Up: device.KeyUp, Down: device.KeyDown, Left: device.KeyLeft, Right: device.KeyRight,
			Fire: device.KeyEnter, Lock: device.KeyRightShift, Dash: device.KeySlash, Backtrack: device.KeyPeriod,
		},
	}
}

// CheckRelay says what is wrong with a relay's address. An empty one means no relay.
func CheckRelay(text string) error {
	if text == "" {
		return nil
	}
	_, _, err := invite.SplitServer(text, invite.DefaultPort)
	return err
}

// CheckPage says what is wrong with a page's address. An empty one means no page.
func CheckPage(text string) error {
	if text == "" {
		return nil
	}
	return invite.CheckPage(text)
}

// address is a setting that is trimmed, and then checked.
type address struct {
	value *string
	check func(string) error
}

func (a address) UnmarshalText(text []byte) error {
	*a.value = strings.TrimSpace(string(text))
	return a.check(*a.value)
}

// Reach is how far away a host's guest may be.
type Reach string

// The reaches. With no relay set, ByRelay stands for ThisNetwork.
const (
	ThisNetwork Reach = "network"
	Internet    Reach = "internet"
	ByRelay     Reach = "relay"
)

// UnmarshalText reads one of the reaches.
func (r *Reach) UnmarshalText(text []byte) error {
	if !slices.Contains([]Reach{ThisNetwork, Internet, ByRelay}, Reach(text)) {
		return fmt.Errorf("host_on must be %q, %q or %q, not %q", ThisNetwork, Internet, ByRelay, text)
	}
	*r = Reach(text)
	return nil
}

// Volume is loudness from 0 to MaxVolume.
type Volume int

// MaxVolume is full loudness.
const MaxVolume Volume = 100

// UnmarshalText reads a volume and checks its range.
func (v *Volume) UnmarshalText(text []byte) error {
	n, err := strconv.Atoi(string(text))
	if err != nil || n < 0 || n > int(MaxVolume) {
		return fmt.Errorf("volume must be a whole number from 0 to %d, not %q", MaxVolume, text)
	}
	*v = Volume(n)
	return nil
}

// Delay is an input delay in ticks, from 0 to MaxDelay, or AutoDelay.
type Delay int

const (
	// AutoDelay lets the netcode choose the delay, and change it in play.
	AutoDelay Delay = -1
	// MaxDelay is the longest that the netcode allows.
	MaxDelay Delay = rollback.MaxDelay
)

// String returns "auto" or the number of ticks.
func (d Delay) String() string { return d.Rollback().String() }

// Rollback returns the delay as the netcode takes it.
func (d Delay) Rollback() rollback.Delay {
	if d == AutoDelay {
		return rollback.Delay{}
	}
	return rollback.FixedDelay(int(d))
}

// DelayOf undoes [Delay.Rollback].
func DelayOf(delay rollback.Delay) Delay {
	if ticks, fixed := delay.Fixed(); fixed {
		return Delay(ticks)
	}
	return AutoDelay
}

// MarshalText returns what String does.
func (d Delay) MarshalText() ([]byte, error) { return []byte(d.String()), nil }

// UnmarshalText reads "auto" or a number of ticks.
func (d *Delay) UnmarshalText(text []byte) error {
	var parsed rollback.Delay
	if err := parsed.UnmarshalText(bytes.ToLower(text)); err != nil {
		return fmt.Errorf(`delay must be "auto" or 0 to %d ticks, not %q`, MaxDelay, text)
	}
	*d = DelayOf(parsed)
	return nil
}
