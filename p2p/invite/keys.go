package invite

import (
	"crypto/ed25519"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"sync/atomic"

	"golang.org/x/crypto/argon2"
)

// Argon2id's cost: OWASP's smallest recommended setting. It takes a player a
// few hundredths of a second, and puts 2^45 codes out of a guesser's reach.
const (
	stretchPasses = 2
	stretchKiB    = 19 * 1024
	stretchLanes  = 1
)

var beforeStretch atomic.Pointer[func()]

// BeforeStretch has f called each time a code is about to be hashed, which takes 19 MiB.
// That happens two or three times in a row, too fast for the collector, so a program
// that wants a low peak of memory passes [runtime.GC].
func BeforeStretch(f func()) { beforeStretch.Store(&f) }

func stretch(secret, purpose string, size uint32) []byte {
	if f := beforeStretch.Load(); f != nil {
		(*f)()
	}
	return argon2.IDKey([]byte(secret), []byte("backtrack "+purpose), stretchPasses, stretchKiB, stretchLanes, size)
}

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
	Code Code
	Room RoomID
	// Shared keys the handshakes between those who hold the code.
	Shared [32]byte
	// Signing proves to a relay that its holder knows the code.
	Signing ed25519.PrivateKey
	// Watch is the watch code that belongs to a join code. It cannot be turned back.
	Watch Code
}

// Keys stretches the code. It is slow on purpose, so call it once.
func (c Code) Keys() Keys {
	raw := stretch(c.String(), "code", 32+ed25519.SeedSize+8)
	signing := ed25519.NewKeyFromSeed(raw[32:64])
	keys := Keys{
		Code:    c,
		Room:    RoomOf(ed25519.PublicKey(signing[ed25519.SeedSize:])),
		Shared:  [32]byte(raw[:32]),
		Signing: signing,
		Watch:   codeFrom(raw[64:], true),
	}
	if c.watch {
		keys.Watch = c
	}
	return keys
}

// RelayKey is the stretched password of a relay that gates hosting. The zero
// value stands for no password.
type RelayKey [32]byte

// NewRelayKey stretches password, as slowly as a code.
func NewRelayKey(password string) RelayKey {
	if password == "" {
		return RelayKey{}
	}
	return RelayKey(stretch(password, "relay key", uint32(len(RelayKey{}))))
}

// Ticket lets one room be opened on a gated relay, and no other room.
type Ticket [sha256.Size]byte

// Ticket returns the ticket for room.
func (k RelayKey) Ticket(room RoomID) Ticket {
	mac := hmac.New(sha256.New, k[:])
	mac.Write(room[:])
	return Ticket(mac.Sum(nil))
}
