// Package roomkey derives, from what players pass to each other, the keys of a room.
// Whatever takes a code is slow on purpose, so call it once.
package roomkey

import (
	"crypto/ed25519"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"

	"github.com/backtrack-game/backtrack/p2p/internal/stretch"
	"github.com/backtrack-game/backtrack/p2p/invite"
)

// RoomID names a room to the relay and the LAN. It is the hash of a public
// key, so knowing it admits nobody.
type RoomID [16]byte

// RoomOf returns the id of the room whose signing key has this public half.
func RoomOf(public ed25519.PublicKey) RoomID {
	sum := sha256.Sum256(public)
	return RoomID(sum[:len(RoomID{})])
}

// String returns the id in hexadecimal.
func (id RoomID) String() string { return hex.EncodeToString(id[:]) }

// Keys is everything derived from one code.
type Keys struct {
	Code invite.Code
	Room RoomID
	// Shared keys the handshakes between those who hold the code.
	Shared [32]byte
	// Signing proves to a relay that its holder knows the code.
	Signing ed25519.PrivateKey
	// Watch is the watch code that belongs to a join code. It cannot be turned back.
	Watch invite.Code
}

// Of returns the keys of code.
func Of(code invite.Code) Keys {
	shared, seed, watch := stretch.Code(code.String())
	signing := ed25519.NewKeyFromSeed(seed[:])
	keys := Keys{
		Code:    code,
		Room:    RoomOf(ed25519.PublicKey(signing[ed25519.SeedSize:])),
		Shared:  shared,
		Signing: signing,
		Watch:   invite.WatchCode(watch),
	}
	if code.WatchOnly() {
		keys.Watch = code
	}
	return keys
}

// Rendezvous is the secret from which a game's public records are found,
// signed and sealed. Neither the short code nor the watch code gives it.
type Rendezvous [32]byte

// RendezvousOf returns the key of the internet code that code and extra make.
func RendezvousOf(code invite.Code, extra invite.Extra) Rendezvous {
	return stretch.InternetCode(invite.Invite{Code: code, Extra: extra}.String())
}

// Ticket lets one room be opened on a gated relay, and no other room.
type Ticket [sha256.Size]byte

// TicketFor returns the ticket that the relay with this key wants for room.
func TicketFor(key invite.RelayKey, room RoomID) Ticket {
	mac := hmac.New(sha256.New, key[:])
	mac.Write(room[:])
	return Ticket(mac.Sum(nil))
}
