package protocol

import (
	"net/netip"

	"github.com/backtrack-game/backtrack/p2p/internal/input"
	"github.com/backtrack-game/backtrack/p2p/internal/roomkey"
	"github.com/backtrack-game/backtrack/p2p/internal/traits"
	"github.com/backtrack-game/backtrack/p2p/internal/transport/secure"
	"github.com/backtrack-game/backtrack/p2p/internal/traverse/ice"
	"github.com/backtrack-game/backtrack/p2p/internal/wire"
	"github.com/backtrack-game/backtrack/p2p/rollback"
)

// MaxOffer is the most addresses that a player may ask the other to probe.
const MaxOffer = 16

// Probe tests one address (KindProbe), and comes back unchanged (KindProbeAnswer).
type Probe struct {
	Step wire.Kind
	// Token is secret and goes to that address only, so nobody can vouch for
	// an address at which they cannot receive.
	Token uint64
	// Sent is the sender's clock in microseconds, low bits.
	Sent uint32
}

// Kind implements [wire.Message].
func (m *Probe) Kind() wire.Kind { return m.Step }

// Fields implements [wire.Message].
func (m *Probe) Fields(c *wire.Codec) {
	wire.Fixed(c, &m.Token, 8)
	wire.Fixed(c, &m.Sent, 4)
}

// Offer lists where a player may be reached, in place of any earlier list.
// KindPrimed answers each, once the receiver's NAT is open toward those addresses.
type Offer struct {
	Addrs []netip.AddrPort
	ICE   ice.Description
}

// Kind implements [wire.Message].
func (*Offer) Kind() wire.Kind { return KindOffer }

// Fields implements [wire.Message].
func (m *Offer) Fields(c *wire.Codec) {
	c.Addrs(&m.Addrs, MaxOffer)
	m.ICE.Fields(c)
}

// Switch moves both players from the direct path to the relay, or back.
type Switch struct {
	// Count is how many switches this channel has had, so an odd one is to the
	// relay. Two players who switch at once send the same number.
	Count uint32
}

// Kind implements [wire.Message].
func (*Switch) Kind() wire.Kind { return KindSwitch }

// Fields implements [wire.Message].
func (m *Switch) Fields(c *wire.Codec) {
	wire.Uint(c, &m.Count)
}

// Greeting is each player's first word after a handshake.
type Greeting struct {
	// Seat is the seat key's signature over the channel's binding.
	Seat  secure.Proof
	Game  string
	Rules uint16
	Rate  traits.Rate
	Name  string
	Options
	// Playing says that the sender is in a match, and will hand it over.
	Playing bool
}

// Options are what a player's game, program and route have chosen.
type Options struct {
	// Negotiates says that the game has a use for GuestWish.
	Negotiates bool
	// Lobby says that the first match may wait for the host. It does if both say so.
	Lobby bool
	// Stays says that a host opens its room again when the relay closes it for its age.
	Stays bool
	// ProbesPorts says that the player takes part in port probing.
	ProbesPorts bool
	// WantsRendezvousKey says that a guest could use the channels of an internet code, and lacks their key.
	WantsRendezvousKey bool
}

// Kind implements [wire.Message].
func (*Greeting) Kind() wire.Kind { return KindGreeting }

// Fields implements [wire.Message].
func (m *Greeting) Fields(c *wire.Codec) {
	proofFields(c, &m.Seat)
	c.Text(&m.Game, MaxName)
	wire.Uint(c, &m.Rules)
	wire.Uint(c, &m.Rate)
	c.Text(&m.Name, MaxName)
	c.Bool(&m.Negotiates)
	c.Bool(&m.Lobby)
	c.Bool(&m.Stays)
	c.Bool(&m.ProbesPorts)
	c.Bool(&m.WantsRendezvousKey)
	c.Bool(&m.Playing)
}

// Setup starts a match. Only the host sends it.
type Setup struct {
	Match Match
	// ID is random, and marks both players' recordings as one match.
	ID     uint64
	Roster Roster
	Setup  []byte
}

// Kind implements [wire.Message].
func (*Setup) Kind() wire.Kind { return KindSetup }

// Fields implements [wire.Message].
func (m *Setup) Fields(c *wire.Codec) {
	wire.Uint(c, &m.Match)
	wire.Fixed(c, &m.ID, 8)
	m.Roster.fields(c)
	c.Bytes(&m.Setup, MaxState)
}

// Handover brings a player who has rejoined into the running match.
type Handover[I rollback.Input] struct {
	Setup Setup
	rollback.Handover[I]
	// StateFollows says that the base's state is too large for a message, and comes by bulk transfer.
	StateFollows bool
}

// Kind implements [wire.Message].
func (*Handover[I]) Kind() wire.Kind { return KindHandover }

// Fields implements [wire.Message].
func (m *Handover[I]) Fields(c *wire.Codec) {
	m.Setup.Fields(c)
	wire.Uint(c, &m.Epoch)
	snapshotFields(c, &m.Base)
	wire.Uint(c, &m.Tick)
	c.Bool(&m.StateFollows)
	input.RunsOfBoth(c, &m.Inputs, rollback.MaxHandoverInputs)
}

// Mismatch tells the other player of a desync. Each player sends its own.
type Mismatch struct {
	Match Match
	rollback.Mismatch
}

// Kind implements [wire.Message].
func (*Mismatch) Kind() wire.Kind { return KindMismatch }

// Fields implements [wire.Message].
func (m *Mismatch) Fields(c *wire.Codec) {
	wire.Uint(c, &m.Match)
	wire.Uint(c, &m.Epoch)
	wire.Uint(c, &m.Tick)
	wire.Fixed(c, &m.Running, 8)
	wire.Uint(c, &m.Since)
	wire.Fixed(c, &m.Inputs, 8)
}

// Fresh is what a player got by simulating afresh to the later of the two Mismatches' ticks.
type Fresh struct {
	Match  Match
	Epoch  rollback.Epoch
	Tick   rollback.Tick
	Digest rollback.Digest
}

// Kind implements [wire.Message].
func (*Fresh) Kind() wire.Kind { return KindFresh }

// Fields implements [wire.Message].
func (m *Fresh) Fields(c *wire.Codec) {
	wire.Uint(c, &m.Match)
	wire.Uint(c, &m.Epoch)
	wire.Uint(c, &m.Tick)
	c.Array(m.Digest[:])
}

// Rematch asks for the match after this one.
type Rematch struct {
	Match Match
}

// Kind implements [wire.Message].
func (*Rematch) Kind() wire.Kind { return KindRematch }

// Fields implements [wire.Message].
func (m *Rematch) Fields(c *wire.Codec) {
	wire.Uint(c, &m.Match)
}

// Bye is a player's last word.
type Bye struct {
	// Reason is the stable word of the failure, or empty for a player who just leaves.
	Reason string
	// Playing is false from one who gives up before getting into the match, and may try again.
	Playing bool
}

// Kind implements [wire.Message].
func (*Bye) Kind() wire.Kind { return KindBye }

// Fields implements [wire.Message].
func (m *Bye) Fields(c *wire.Codec) {
	c.Text(&m.Reason, MaxName)
	c.Bool(&m.Playing)
}

// RendezvousKey gives a guest who came by a long invite what an internet code would have.
type RendezvousKey struct {
	Key roomkey.Rendezvous
}

// Kind implements [wire.Message].
func (*RendezvousKey) Kind() wire.Kind { return KindRendezvousKey }

// Fields implements [wire.Message].
func (m *RendezvousKey) Fields(c *wire.Codec) { c.Array(m.Key[:]) }
