package p2ptest

import (
	"net/netip"

	"github.com/backtrack-game/backtrack/p2p"
	"github.com/backtrack-game/backtrack/p2p/internal/backdoor"
	"github.com/backtrack-game/backtrack/p2p/internal/route"
	"github.com/backtrack-game/backtrack/p2p/netsim"
	"github.com/backtrack-game/backtrack/p2p/rollback"
)

type (
	seatMachine      = backdoor.Seat
	spectatorMachine = backdoor.Spectator
)

// Seat is a seat with no socket. It is a datagram.Machine, for a netsim.Network to run.
type Seat[S any, I rollback.Input] struct {
	*p2p.Seat[S, I]
	seatMachine
}

// Spectator is the same for a spectator.
type Spectator[S any, I rollback.Input] struct {
	*p2p.Spectator[S, I]
	spectatorMachine
}

// NewSeat returns a seat that takes a route, such as [Table.Route] gives.
func NewSeat[S any, I rollback.Input](cfg p2p.Config[S, I], player rollback.Player, r route.Route) (*Seat[S, I], error) {
	seat := new(p2p.Seat[S, I])
	machine, err := backdoor.OpenSeat(seat, cfg, player, r)
	if err != nil {
		return nil, err
	}
	return &Seat[S, I]{seat, machine}, nil
}

// NewSpectator returns a spectator that takes a route.
func NewSpectator[S any, I rollback.Input](game rollback.Game[S, I], r route.Route) (*Spectator[S, I], error) {
	spectator := new(p2p.Spectator[S, I])
	machine, err := backdoor.OpenSpectator(spectator, game, r)
	if err != nil {
		return nil, err
	}
	return &Spectator[S, I]{spectator, machine}, nil
}

// SeatAt returns a seat for you to add to network at own, with no separate relay. It is
// the host if own is the host's address, and otherwise a guest who looks there.
func SeatAt[S any, I rollback.Input](network *netsim.Network, cfg p2p.Config[S, I], own, host netip.AddrPort) (*Seat[S, I], error) {
	r := route.Route{Local: []netip.AddrPort{own}, Rand: network.Rand()}
	r.Keys, r.WatchKeys = tableKeys()
	if own == host {
		return NewSeat(cfg, rollback.Host, r)
	}
	r.Hosts = []netip.AddrPort{host}
	return NewSeat(cfg, rollback.Guest, r)
}
