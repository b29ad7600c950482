// Package backdoor lets package p2ptest run seats and spectators with no socket, on a
// simulated network, though package p2p exports no way to. Nothing else may use it.
package backdoor

import (
	"net/netip"

	"github.com/backtrack-game/backtrack/p2p/datagram"
	"github.com/backtrack-game/backtrack/p2p/internal/route"
	"github.com/backtrack-game/backtrack/p2p/internal/wire"
	"github.com/backtrack-game/backtrack/p2p/rollback"
)

// Package p2p sets these. A variable cannot be generic, so the types are any.
var (
	// OpenSeat opens a *p2p.Seat that is still its zero value, with its p2p.Config.
	OpenSeat func(seat, config any, player rollback.Player, r route.Route) (Seat, error)
	// OpenSpectator does the same for a *p2p.Spectator, with its rollback.Game.
	OpenSpectator func(spectator, game any, r route.Route) (Spectator, error)
)

// Spectator is the state machine within a spectator.
type Spectator interface {
	datagram.Machine
	// HearRelay gives it a message as if from inside its channel, as a hostile relay could.
	HearRelay(message []byte)
}

// Seat is the state machine within a seat.
type Seat interface {
	Spectator
	// HearPeer is HearRelay for the other player.
	HearPeer(message []byte)
	// TellRelay has it say what an honest seat would not.
	TellRelay(message wire.Message)
	// SetMapping tells it of a port that the router has mapped.
	SetMapping(public netip.AddrPort)
	// HearNews and Silent are what a driver tells it of the network, and asks it.
	HearNews(news route.News)
	Silent() route.Silence
	// ByFrames returns it as a Conn runs it.
	ByFrames() datagram.Machine
	// Memo returns what it would have saved beside its key.
	Memo() []byte
	Phase() string
}
