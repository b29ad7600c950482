// Package rendezvous lets two players who share an internet code tell each
// other their addresses, through public services that neither of them runs.
//
// Each leaves a sealed record where the other looks. A record is a hint: the
// handshake still decides who gets in, so a false or stale one costs only time.
// The package is a state machine. What reaches the services is a [Service].
package rendezvous

import (
	"crypto/ed25519"
	"crypto/hkdf"
	"crypto/sha256"
	"encoding/hex"
	"io"
	"net/netip"

	"github.com/backtrack-game/backtrack/p2p/internal/diagnosis"
	"github.com/backtrack-game/backtrack/p2p/internal/roomkey"
	"github.com/backtrack-game/backtrack/p2p/internal/transport/secure"
	"github.com/backtrack-game/backtrack/p2p/internal/traverse/ice"
	"github.com/backtrack-game/backtrack/p2p/internal/wire"
	"github.com/backtrack-game/backtrack/p2p/invite"
	"github.com/backtrack-game/backtrack/p2p/rollback"
)

// Keys is all that comes from a game's [roomkey.Rendezvous].
type Keys struct {
	// Signing has each player's key on the DHT.
	Signing [2]ed25519.PrivateKey
	// Mailbox names the game's mailbox.
	Mailbox string
	sealing secure.BoxKey
}

// NewKeys derives the keys.
func NewKeys(secret roomkey.Rendezvous) *Keys {
	const mailboxBytes = 16
	derive := func(purpose string, size int) []byte {
		key, err := hkdf.Expand(sha256.New, secret[:], "backtrack rendezvous "+purpose, size)
		if err != nil {
			panic("rendezvous: " + err.Error()) // only for a size of thousands
		}
		return key
	}
	return &Keys{
		Signing: [2]ed25519.PrivateKey{
			rollback.Host:  ed25519.NewKeyFromSeed(derive("host", ed25519.SeedSize)),
			rollback.Guest: ed25519.NewKeyFromSeed(derive("guest", ed25519.SeedSize)),
		},
		Mailbox: hex.EncodeToString(derive("mailbox", mailboxBytes)),
		sealing: secure.BoxKey(derive("seal", len(secure.BoxKey{}))),
	}
}

// Number orders one player's records: the highest is the newest. It is a count and no time, since two
// guests' clocks need not agree. A program starts at 1, and jumps past what the other player has Heard.
type Number int64

// maxNumber is far beyond any count, and bounds the bytes that one takes.
const maxNumber = 1 << 48

// Call is one attempt of a player to be reached, from one public address. It is random, and never zero.
type Call uint64

// Record is what one player has to tell the other.
type Record struct {
	From   rollback.Player
	Number Number
	// Heard is the number that another call of the other player's must pass, to replace the one that the sender holds.
	Heard Number
	// Call is the sender's, and Answers the other player's that it has read and acted on.
	Call, Answers Call

	// Addrs and STUN are as in [invite.Invite].
	Addrs, STUN []netip.AddrPort
	// Public is the address that STUN saw, if it saw one over IPv4.
	Public netip.AddrPort
	// Side is what the sender knows of its network. If it is Mapped, the router lets anyone in at the first of Addrs.
	diagnosis.Side
	ICE ice.Description
}

// Kind implements [wire.Message]. It is the version of the layout.
func (*Record) Kind() wire.Kind { return 1 }

// Fields implements [wire.Message]. The padding is zeros, so a field that is added reads as zero in an older record.
func (r *Record) Fields(c *wire.Codec) {
	wire.Uint(c, &r.From)
	c.Require(r.From <= rollback.Guest)
	wire.Uint(c, &r.Number)
	wire.Fixed(c, &r.Call, 8)
	wire.Fixed(c, &r.Answers, 8)
	c.Addrs(&r.Addrs, invite.MaxAddrs)
	c.Addrs(&r.STUN, invite.MaxSTUN)
	var public []netip.AddrPort
	if r.Public.IsValid() {
		public = append(public, r.Public)
	}
	if c.Addrs(&public, 1); len(public) > 0 {
		r.Public = public[0]
	}
	for _, fact := range []*bool{&r.Strict, &r.Mapped, &r.Probes, &r.NoUDP, &r.IPv4, &r.IPv6, &r.SharedAddress, &r.Browser, &r.NoWebRTC} {
		c.Bool(fact)
	}
	wire.Uint(c, &r.Heard)
	r.ICE.Fields(c)
	c.Require(r.Number <= maxNumber && r.Heard <= maxNumber)
}

// paddedSize holds the longest record, so that its length tells nothing.
const paddedSize = 218 + ice.MaxSize

// Box is a record, padded and sealed.
type Box [paddedSize + secure.BoxOverhead]byte

// Seal puts r in a box.
func (k *Keys) Seal(r Record, random io.Reader) Box {
	padded := make([]byte, paddedSize)
	copy(padded, wire.Marshal(nil, &r))
	return Box(k.sealing.Seal(padded, random))
}

// Open reports false for a box that was not sealed with these keys.
func (k *Keys) Open(box Box) (r Record, ok bool) {
	padded, genuine := k.sealing.Open(box[:])
	ok = genuine && wire.Unmarshal(padded, &r)
	return r, ok
}
