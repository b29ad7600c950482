// Package protocol lists every message that crosses the network, other than
// rollback's payloads and STUN. It holds layouts and bounds only, never state.
// docs/protocol.md describes the same messages in order of use.
package protocol

import (
	"time"

	"github.com/backtrack-game/backtrack/p2p/internal/input"
	"github.com/backtrack-game/backtrack/p2p/internal/roomkey"
	"github.com/backtrack-game/backtrack/p2p/internal/traits"
	"github.com/backtrack-game/backtrack/p2p/internal/transport/bulk"
	"github.com/backtrack-game/backtrack/p2p/internal/transport/secure"
	"github.com/backtrack-game/backtrack/p2p/internal/transport/stream"
	"github.com/backtrack-game/backtrack/p2p/internal/wire"
	"github.com/backtrack-game/backtrack/p2p/rollback"
)

// Version rises with any change to a message. Nothing is negotiated: builds whose versions
// differ do not play. Knock and Cookie never change, so that each side can say who must update.
const Version uint16 = 2

// The first byte of a datagram. STUN's is below 0x40.
const (
	KindKnock wire.Kind = 0x40 + iota
	KindCookie
	KindHello
	KindWelcome
	KindToRelay
	KindFromRelay
	KindOpener
	KindPeerHello
	KindPeerAnswer
	KindPeer
)

// The first byte inside a channel between a relay and its client.
const (
	KindSegment wire.Kind = stream.SegmentKind + iota
	KindForward
	KindEnter
	KindAdmitted
	KindRefused
	KindPing
	KindLeave
	KindReport
	KindStatus
	KindFollow
	KindFeed
	KindTurnedAway
	// The rest travel in the channel's stream.
	KindWish
	KindDealt
	KindCheckpoint
	KindVouch
	KindFetch
	KindRuling
	KindReseat
	KindPlayerList
	KindAudience
)

// The first byte inside a channel between players, after KindSegment. The top
// bit is package link's.
const (
	KindPayload wire.Kind = 0x20 + iota
	KindProbe
	KindProbeAnswer
	KindHeartbeat
	// The rest travel in the channel's stream.
	KindOffer
	KindPrimed
	KindGreeting
	KindSetup
	KindHandover
	KindMismatch
	KindFresh
	KindRematch
	KindBye
	KindUserMessage
	KindUserAck
	KindGuestWish
	KindRendezvousKey
	KindSwitch
)

// The frames of a transfer, which are between players and outside the stream.
const (
	KindPiece   = bulk.PieceKind
	KindReceipt = bulk.ReceiptKind
)

const (
	// MaxState is the most bytes in a wish, a set-up, or an encoded state within a message.
	MaxState = traits.SmallState
	// MessageRoom bounds all of a message in a relay's stream but its state and inputs.
	MessageRoom = 512
	// MaxCheckpointTicks is the most ticks of input after a Checkpoint: a trail's worth at the fastest rate.
	MaxCheckpointTicks = 512
	// CheckpointRoom bounds those in bytes.
	CheckpointRoom = 2 * MaxCheckpointTicks * input.MaxRun
	// MaxRelayMessage bounds the whole of a message in a relay's stream.
	MaxRelayMessage = MaxState + MessageRoom + CheckpointRoom
	// MaxPeerMessage bounds one between players. A handover is the largest: a
	// set-up, a state and half a minute of inputs.
	MaxPeerMessage = 2*MaxState + 1024 + 2*rollback.MaxHandoverInputs*input.MaxRun
	// MaxPeerBacklog bounds what a player keeps until the other acknowledges it:
	// a handover, all the user messages that may be unread, and as much again.
	MaxPeerBacklog = 2*MaxPeerMessage + MaxUnread*MaxUserMessage
	// MaxTicks is the most ticks of input that are reported, or fed to a spectator, at once.
	MaxTicks = 63
	// pairsRoom is the most bytes of input in a Report or a Feed, which then fits the 928 bytes that
	// the narrowest known tunnels carry. It holds MaxTicks of any 32-bit inputs, and 10 of the largest.
	pairsRoom = 2 * MaxTicks * 6
	// MaxName is the most bytes in the name of a game or a player.
	MaxName = 64
	// maxText is the most bytes in an explanation.
	maxText = 256
)

// RelayPatience is how long a relay may be silent, or take over an answer,
// before the players do without it.
const RelayPatience = 2 * time.Second

// Match numbers the matches in one room, from 1.
type Match uint32

// Signal is a message with no fields.
type Signal wire.Kind

// Kind implements [wire.Message].
func (s Signal) Kind() wire.Kind { return wire.Kind(s) }

// Fields implements [wire.Message].
func (Signal) Fields(*wire.Codec) {}

func proofFields(c *wire.Codec, p *secure.Proof) {
	c.Array(p.Key[:])
	c.Array(p.Signature[:])
}

func snapshotFields(c *wire.Codec, s *rollback.Snapshot) {
	wire.Uint(c, &s.Tick)
	wire.Fixed(c, &s.Running, 8)
	c.Bytes(&s.State, MaxState)
}

// pairsField is both players' inputs for some ticks. All of the host's come
// first, so that runs stay long. It must be a message's last field.
func pairsField(c *wire.Codec, pairs *[][2]input.Packed) {
	n := len(*pairs)
	flat := make([]input.Packed, 2*n)
	for i, pair := range *pairs {
		flat[i], flat[n+i] = pair[0], pair[1]
	}
	input.Runs(c, &flat, 2*MaxTicks)
	c.Require(len(flat)%2 == 0)
	n = len(flat) / 2
	*pairs = make([][2]input.Packed, n)
	for i := range n {
		(*pairs)[i] = [2]input.Packed{flat[i], flat[n+i]}
	}
}

// Split parts inputs into as few lots as fit a Report or a Feed each. There is always one, which may be empty.
func Split(pairs [][2]input.Packed) (lots [][][2]input.Packed) {
	const firstPair = 2 * input.MaxRun
	start, size := 0, firstPair
	for i := 1; i < len(pairs); i++ {
		if size += input.Cost(pairs[i-1][0], pairs[i][0]) + input.Cost(pairs[i-1][1], pairs[i][1]); size > pairsRoom {
			lots, start, size = append(lots, pairs[start:i]), i, firstPair
		}
	}
	return append(lots, pairs[start:])
}

// RelayContext is that of a handshake with a relay. One inside the host keys it by the code, and any other by all zeros.
func RelayContext(room roomkey.RoomID) secure.Context {
	return append([]byte("backtrack relay "), room[:]...)
}

// PeerContext is that of a handshake between players, which is keyed by the code.
func PeerContext(room roomkey.RoomID) secure.Context {
	return append([]byte("backtrack peer "), room[:]...)
}
