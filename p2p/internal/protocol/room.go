package protocol

import (
	"crypto/ed25519"
	"slices"

	"github.com/backtrack-game/backtrack/p2p/internal/roomkey"
	"github.com/backtrack-game/backtrack/p2p/internal/transport/secure"
	"github.com/backtrack-game/backtrack/p2p/internal/wire"
	"github.com/backtrack-game/backtrack/p2p/rollback"
)

// Role is what a relay's client is in its room: one of the players, or Watcher.
type Role uint8

// The roles. The players' have the values of [rollback.Player].
const (
	Host    = Role(rollback.Host)
	Guest   = Role(rollback.Guest)
	Watcher = Guest + 1
)

// The purposes of signatures.
const (
	// SignRoom is the room key's, over a relay channel's binding.
	SignRoom = "room"
	// SignSeat is a seat key's, over the binding of any channel.
	SignSeat   = "seat"
	signWatch  = "watch"
	signRoster = "roster"
)

// Roster is all that a relay needs to open a room. The host signs it, and
// either player can present it to a relay that has restarted.
type Roster struct {
	// Watch is the watch key's signature over the room id.
	Watch  secure.Proof
	Ticket roomkey.Ticket
	// Guest is the guest's seat key, or zero while the seat is open.
	Guest secure.PublicKey
	Host  secure.Proof
}

func (m *Roster) fields(c *wire.Codec) {
	proofFields(c, &m.Watch)
	c.Array(m.Ticket[:])
	c.Array(m.Guest[:])
	proofFields(c, &m.Host)
}

// NewRoster returns the roster of a room whose guest's seat is open.
func NewRoster(room roomkey.RoomID, host, watch ed25519.PrivateKey, ticket roomkey.Ticket) Roster {
	open := Roster{Watch: secure.Sign(watch, signWatch, room[:]), Ticket: ticket}
	return open.Seat(room, host, secure.PublicKey{})
}

// Seat returns the roster with guest in it, signed anew.
func (m *Roster) Seat(room roomkey.RoomID, host ed25519.PrivateKey, guest secure.PublicKey) Roster {
	seated := *m
	seated.Guest = guest
	seated.Host = secure.Sign(host, signRoster, seated.subject(room))
	return seated
}

func (m *Roster) subject(room roomkey.RoomID) []byte {
	return slices.Concat(room[:], m.Watch.Key[:], m.Guest[:])
}

// Verify reports whether both signatures hold for room.
func (m *Roster) Verify(room roomkey.RoomID) bool {
	return m.Host.Verify(signRoster, m.subject(room)) && m.Watch.Verify(signWatch, room[:])
}

// Full reports whether the guest's seat is taken for good.
func (m *Roster) Full() bool { return m.Guest != secure.PublicKey{} }

// Keys returns the two seat keys, by player.
func (m *Roster) Keys() [2]secure.PublicKey { return [2]secure.PublicKey{m.Host.Key, m.Guest} }

// Enter asks for a place in a room. It is repeated until Admitted.
type Enter struct {
	Role Role
	// Room and Seat sign the channel's binding. A watcher has no seat.
	Room, Seat secure.Proof
	// Process is random for each run of a program. It tells a player who dials
	// again from a second program with the same seat key.
	Process   uint64
	Game      string
	Rules     uint16
	HasRoster bool
	Roster    Roster
	// Forward, if not empty, is passed on as a Forward is, once the place is given. That saves a round trip.
	Forward []byte
}

// MaxEnterForward bounds that. It holds a sealed Greeting, and keeps an Enter within the narrowest tunnels.
const MaxEnterForward = 320

// Kind implements [wire.Message].
func (*Enter) Kind() wire.Kind { return KindEnter }

// Fields implements [wire.Message].
func (m *Enter) Fields(c *wire.Codec) {
	wire.Uint(c, &m.Role)
	c.Require(m.Role <= Watcher)
	proofFields(c, &m.Room)
	proofFields(c, &m.Seat)
	wire.Fixed(c, &m.Process, 8)
	c.Text(&m.Game, MaxName)
	wire.Uint(c, &m.Rules)
	if c.Bool(&m.HasRoster); m.HasRoster {
		m.Roster.fields(c)
	}
	c.Bytes(&m.Forward, MaxEnterForward)
}

// Admitted grants an Enter.
type Admitted struct {
	// Embedded says that the relay runs inside the host.
	Embedded bool
	// Referees says that the relay has the room's game and rules.
	Referees bool
	Seating  Seating
	// Allowance is the bytes a second that the client may send.
	Allowance uint32
	// WebPort is where the relay's name takes WebSockets, or zero. ServesPage says that the game's page is there too.
	WebPort    uint16
	ServesPage bool
}

// BytesPerSecond returns the client's allowance.
func (m Admitted) BytesPerSecond() int { return int(min(m.Allowance, maxAllowance)) }

// maxAllowance is beyond what any transfer reaches.
const maxAllowance = 64 << 20

// Seating is what a relay knew of the guest's seat as it gave a place. It tells
// a player who comes back after a crash whether there is anyone to wait for.
type Seating uint8

// The seatings. Their numbers are on the wire.
const (
	// SeatOpen means that no guest has played in the room, as far as the relay remembers.
	SeatOpen Seating = iota
	// SeatHeld means that one has, and has not left.
	SeatHeld
	// SeatGivenUp means that one has, and has left.
	SeatGivenUp
)

// Kind implements [wire.Message].
func (*Admitted) Kind() wire.Kind { return KindAdmitted }

// Fields implements [wire.Message].
func (m *Admitted) Fields(c *wire.Codec) {
	c.Bool(&m.Embedded)
	c.Bool(&m.Referees)
	wire.Uint(c, &m.Seating)
	wire.Uint(c, &m.Allowance)
	wire.Uint(c, &m.WebPort)
	c.Bool(&m.ServesPage)
}

// Refusal is why a relay said no.
type Refusal uint8

// The refusals. Their numbers are on the wire.
const (
	UnknownRoom Refusal = iota + 1
	SeatTaken
	NeedsKey
	Draining
	TooManyRooms
	TooManyRoomsHere
	TooManyGuesses
	TooManyWatchers
	NoReferee
	RoomTooOld
	RoomIdle
	TooManyBytes
	TooManyTicks
)

// Refused answers an Enter, or tells a member that it has met a limit.
type Refused struct {
	Why Refusal
}

// Kind implements [wire.Message].
func (*Refused) Kind() wire.Kind { return KindRefused }

// Fields implements [wire.Message].
func (m *Refused) Fields(c *wire.Codec) {
	wire.Uint(c, &m.Why)
}

// TurnedAway tells a host that someone has knocked at its room with another version of the protocol.
type TurnedAway struct {
	Version uint16
}

// Kind implements [wire.Message].
func (*TurnedAway) Kind() wire.Kind { return KindTurnedAway }

// Fields implements [wire.Message].
func (m *TurnedAway) Fields(c *wire.Codec) { wire.Uint(c, &m.Version) }
