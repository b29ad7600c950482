package relay

import (
	"cmp"
	"io"
	"time"

	"github.com/backtrack-game/backtrack/p2p/internal/roomkey"
	"github.com/backtrack-game/backtrack/p2p/invite"
	"github.com/backtrack-game/backtrack/p2p/referee"
)

// Config describes a relay. The zero value introduces and forwards for any
// game, and referees none.
type Config struct {
	// Games are the ones to deal and, unless their state may exceed 16 KiB, to referee.
	Games []referee.Game
	// MaxState is the most bytes in a state, wish or set-up of those games, up
	// to and by default 16 KiB. A player can make the relay hold a few times as much.
	MaxState int
	// Key, if not zero, is needed to open a room. Guests need only their code.
	Key    invite.RelayKey
	Limits Limits
	// Rand is the source of keys and seeds. Nil means crypto/rand.
	Rand io.Reader
	// Observe, if set, is told of each Event. It must not block.
	Observe func(Event)
	// WebPort, unless zero, is where the relay's name takes WebSockets, and ServesPage says that the game's
	// page is there too. Hosts make their links from these. Package daemon sets both.
	WebPort    uint16
	ServesPage bool
	// Only, if set, makes this the relay inside a host. It serves these codes
	// and no others, and proves to their holders that it knows them.
	Only []roomkey.Keys
}

// Limits bounds everything that a stranger can make a relay keep or do. A zero
// field takes its value from DefaultLimits. A source is an IPv4 address or an
// IPv6 /64.
type Limits struct {
	// Rooms is the most rooms in all, and RoomsPerSource the most opened from
	// one source, which may be a whole LAN party.
	Rooms, RoomsPerSource int
	// GuessesPerMinute is how many unknown codes one source may try.
	GuessesPerMinute int
	// Spectators is the most that watch one room.
	Spectators int
	// BytesPerSecond is what one client may send, forwarded bytes included. A
	// forwarded match uses about a tenth of the default.
	BytesPerSecond int
	// TicksPerSecond is how fast one room can make the referee simulate.
	// A game that runs at over 60 ticks a second gets more in proportion.
	TicksPerSecond int
	// HandshakesPerSecond bounds key agreement in all. One source gets a twentieth.
	HandshakesPerSecond int
	// STUNPerSecond bounds STUN answers in all. One source gets a twentieth.
	STUNPerSecond int
	// RoomAge is a room's longest life, and RoomIdle its longest with no word
	// from a player.
	RoomAge, RoomIdle time.Duration
}

// DefaultLimits suit a server with one core and 512 MiB.
func DefaultLimits() Limits {
	return Limits{
		Rooms:               4096,
		RoomsPerSource:      64,
		GuessesPerMinute:    30,
		Spectators:          16,
		BytesPerSecond:      48 << 10,
		TicksPerSecond:      120,
		HandshakesPerSecond: 1000,
		STUNPerSecond:       2000,
		RoomAge:             24 * time.Hour,
		RoomIdle:            time.Minute,
	}
}

// orDefault fills in what is zero, and reports whether nothing is negative.
func (l Limits) orDefault() (Limits, bool) {
	d := DefaultLimits()
	l = Limits{
		Rooms:               cmp.Or(l.Rooms, d.Rooms),
		RoomsPerSource:      cmp.Or(l.RoomsPerSource, d.RoomsPerSource),
		GuessesPerMinute:    cmp.Or(l.GuessesPerMinute, d.GuessesPerMinute),
		Spectators:          cmp.Or(l.Spectators, d.Spectators),
		BytesPerSecond:      cmp.Or(l.BytesPerSecond, d.BytesPerSecond),
		TicksPerSecond:      cmp.Or(l.TicksPerSecond, d.TicksPerSecond),
		HandshakesPerSecond: cmp.Or(l.HandshakesPerSecond, d.HandshakesPerSecond),
		STUNPerSecond:       cmp.Or(l.STUNPerSecond, d.STUNPerSecond),
		RoomAge:             cmp.Or(l.RoomAge, d.RoomAge),
		RoomIdle:            cmp.Or(l.RoomIdle, d.RoomIdle),
	}
	return l, min(l.RoomAge, l.RoomIdle) > 0 && min(l.Rooms, l.RoomsPerSource, l.GuessesPerMinute, l.Spectators,
		l.BytesPerSecond, l.TicksPerSecond, l.HandshakesPerSecond, l.STUNPerSecond) > 0
}
