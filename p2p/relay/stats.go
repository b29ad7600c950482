package relay

import (
	"maps"

	"github.com/backtrack-game/backtrack/p2p/internal/protocol"
)

// Reason is a stable word for why a datagram was dropped, a client refused or
// a room closed.
type Reason string

const (
	dropMalformed     Reason = "malformed"
	dropOtherRoom     Reason = "other_room"
	dropBadCookie     Reason = "bad_cookie"
	dropBadHandshake  Reason = "bad_handshake"
	dropHandshakeRate Reason = "handshake_rate"
	dropSTUNRate      Reason = "stun_rate"
	dropUnauthentic   Reason = "unauthentic"
	dropBadProof      Reason = "bad_proof"
	dropNoPeer        Reason = "no_peer"
	dropNotAllowed    Reason = "not_allowed"
	dropBrokenStream  Reason = "broken_stream"
	closedEmpty       Reason = "empty"
)

var refusalReasons = map[protocol.Refusal]Reason{
	protocol.UnknownRoom:      "unknown_room",
	protocol.SeatTaken:        "seat_taken",
	protocol.NeedsKey:         "needs_key",
	protocol.Draining:         "draining",
	protocol.TooManyRooms:     "rooms",
	protocol.TooManyRoomsHere: "rooms_per_source",
	protocol.TooManyGuesses:   "guesses",
	protocol.TooManyWatchers:  "spectators",
	protocol.NoReferee:        "no_referee",
	protocol.RoomTooOld:       "room_age",
	protocol.RoomIdle:         "room_idle",
	protocol.TooManyBytes:     "bytes",
	protocol.TooManyTicks:     "ticks",
}

// Stats is a relay's present state and its totals since it started.
type Stats struct {
	// Rooms is how many are open. Of those with two players, Forwarded send
	// their inputs through the relay and Direct do not.
	Rooms, Direct, Forwarded int
	// Players and Spectators are in rooms; Handshakes are not yet.
	Players, Spectators, Handshakes int
	// ByWebSocket is how many of the players and spectators came that way.
	ByWebSocket int

	// BytesIn and BytesOut count datagrams, without headers, and ForwardedBytes the part of
	// BytesIn that went on to the other player.
	BytesIn, BytesOut, ForwardedBytes uint64
	// Ticks counts what referees simulated, Resyncs their rulings, and Strays
	// the times that one differed from what a player held to be good.
	Ticks, Resyncs, Strays uint64
	// Drops counts dropped datagrams and refused requests.
	Drops map[Reason]uint64
}

// Stats returns a copy of the figures. Its cost grows with the number of rooms.
func (s *Server) Stats() Stats {
	stats := s.totals
	stats.Drops = maps.Clone(stats.Drops)
	stats.Rooms, stats.Handshakes = len(s.roomList), len(s.gate.pending)
	for origin := range s.members {
		if origin.WebSocket != 0 {
			stats.ByWebSocket++
		}
	}
	for _, r := range s.roomList {
		players := len(r.members()) - len(r.watchers)
		stats.Players += players
		stats.Spectators += len(r.watchers)
		switch {
		case players == 2 && r.forwarding:
			stats.Forwarded++
		case players == 2:
			stats.Direct++
		}
	}
	return stats
}

// EventKind is a stable word for what happened.
type EventKind string

// The kinds of Event.
const (
	RoomOpened EventKind = "room opened"
	RoomClosed EventKind = "room closed"
	Entered    EventKind = "entered"
	Refused    EventKind = "refused"
	Ruled      EventKind = "resync"
	Strayed    EventKind = "referee strayed"
)

// Event is something worth a line in a log. It never holds a code, a key, an
// address or any text from the network.
type Event struct {
	Kind EventKind
	// Room counts the rooms opened since the relay started; 0 is none.
	Room uint64
	// Reason is set when a room closes or a client is refused.
	Reason Reason
}

func (s *Server) drop(reason Reason) { s.totals.Drops[reason]++ }

func (s *Server) observe(kind EventKind, r *room, reason Reason) {
	if s.cfg.Observe == nil {
		return
	}
	event := Event{Kind: kind, Reason: reason}
	if r != nil {
		event.Room = r.serial
	}
	s.cfg.Observe(event)
}
