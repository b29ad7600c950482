package main

import (
	"cmp"
	"math"

	"github.com/backtrack-game/backtrack/client"
	"github.com/backtrack-game/backtrack/p2p"
	"github.com/backtrack-game/backtrack/p2p/rollback"
)

// game returns the player's game with the flags laid over it.
func (p *program) game(o *options) *client.Game {
	game := p.client.Load(o.saved)
	game.Name = cmp.Or(o.String("name"), game.Name)
	game.Netcode.Delay = parsed(o, "delay", game.Netcode.Delay, client.ParseDelay)
	game.Network = o.network(game.Network)
	game.Netcode.MaxRollback = o.whole("max-rollback", game.Netcode.MaxRollback, 1, rollback.MaxRollbackLimit)
	game.Record, game.Verbose = o.String("record"), o.Bool("verbose")
	return game
}

// network returns n with the flags laid over it.
func (o *options) network(n p2p.Network) p2p.Network {
	if o.IsSet("relay") { // an empty one turns the default off
		n.Relay = parsed(o, "relay", "", client.ParseRelay)
	}
	if o.IsSet("page") {
		n.Page = parsed(o, "page", "", client.ParsePage)
	}
	n.Bind = parsed(o, "bind", n.Bind, parseIP)
	n.Port = uint16(o.whole("port", int(n.Port), 0, math.MaxUint16))
	n.RelayKey = cmp.Or(o.String("relay-key"), n.RelayKey)
	n.RelayOnly = o.on("relay-only", n.RelayOnly)
	n.NoPortProbing = o.on("no-port-probing", n.NoPortProbing)
	n.Services = o.services(n.Services)
	if o.IsSet("stun") {
		n.STUN = o.StringSlice("stun")
	}
	return n
}
