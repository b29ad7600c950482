package p2ptest

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/netip"
	"time"

	"github.com/backtrack-game/backtrack/p2p/datagram"
	"github.com/backtrack-game/backtrack/p2p/internal/input"
	"github.com/backtrack-game/backtrack/p2p/internal/pace"
	"github.com/backtrack-game/backtrack/p2p/internal/protocol"
	"github.com/backtrack-game/backtrack/p2p/internal/referee"
	"github.com/backtrack-game/backtrack/p2p/internal/roomkey"
	"github.com/backtrack-game/backtrack/p2p/internal/traits"
	"github.com/backtrack-game/backtrack/p2p/internal/transport/relayclient"
	"github.com/backtrack-game/backtrack/p2p/internal/transport/secure"
	"github.com/backtrack-game/backtrack/p2p/internal/wire"
	"github.com/backtrack-game/backtrack/p2p/rollback"
)

// puppetReportEvery is a real seat's pace.
const puppetReportEvery = 250 * time.Millisecond

// The first byte of what one puppet forwards to the other.
const (
	noteSetup byte = iota
	noteReady
	noteData
)

// PuppetConfig describes one side of a puppet match.
type PuppetConfig[S any, I rollback.Input] struct {
	Game  rollback.Game[S, I]
	Relay netip.AddrPort
	// Room is any number. The two puppets that share it play each other.
	Room   uint64
	Player rollback.Player
	// Wish is the host's. What the relay deals for it must fit one datagram.
	Wish []byte
	// Inputs gives both players' inputs for each tick in turn, and must give
	// the same on both sides.
	Inputs func(state *S) [2]I
	// Forwarded, if set, is given what the other puppet passed to Forward.
	Forwarded func(now time.Time, data []byte)
}

// Puppet is a player as a relay sees one, at a fraction of a seat's cost, so
// that one machine can load a relay with thousands. It makes real handshakes
// and reports a real match, but has no link to the other player and never
// rolls back. It is a [datagram.Machine].
type Puppet[S any, I rollback.Input] struct {
	cfg    PuppetConfig[S, I]
	client *relayclient.Client
	out    datagram.Outbox
	note   []byte

	setup    []byte
	offer    pace.Every
	ready    bool // the other side has the set-up too
	state    S
	nextTick time.Time
	report   pace.Every
	from     rollback.Tick
	unacked  [][2]input.Packed
	running  rollback.Running
	refereed bool
	err      error
}

// NewPuppet returns a puppet that starts knocking at its first Advance.
func NewPuppet[S any, I rollback.Input](cfg PuppetConfig[S, I]) (*Puppet[S, I], error) {
	if cfg.Game == nil || cfg.Inputs == nil || cfg.Player > rollback.Guest {
		return nil, errors.New("a puppet needs a Game, Inputs, and to be the host or the guest")
	}
	var seed [32]byte
	binary.LittleEndian.PutUint64(seed[:], cfg.Room)
	shared := rand.NewChaCha8(seed)
	keys, watch := roomkey.Keys{Signing: secure.NewKey(shared)}, secure.NewKey(shared)
	public := secure.Public(keys.Signing)
	keys.Room = roomkey.RoomOf(public[:])
	seed[len(seed)-1] = 1 + byte(cfg.Player)
	own := rand.NewChaCha8(seed)

	p := &Puppet[S, I]{cfg: cfg}
	client := relayclient.Config{
		Keys: keys, Role: protocol.Role(cfg.Player), SeatKey: secure.NewKey(own), Relay: []netip.AddrPort{cfg.Relay},
		Rand: own, Out: &p.out, Deliver: p.hear,
	}
	client.Game, client.Rules = cfg.Game.ID()
	p.client = relayclient.New(client)
	if cfg.Player == rollback.Host {
		p.client.SetRoster(protocol.NewRoster(keys.Room, client.SeatKey, watch, roomkey.Ticket{}))
	}
	return p, nil
}

// Receive implements [datagram.Machine].
func (p *Puppet[S, I]) Receive(now time.Time, d datagram.Datagram) { p.client.Receive(now, d) }

// Advance implements [datagram.Machine].
func (p *Puppet[S, I]) Advance(now time.Time) ([]datagram.Datagram, time.Time) {
	if p.setup != nil && !p.ready && p.offer.Due(now, pace.FirstRetry) {
		p.client.Forward(now, append([]byte{noteSetup}, p.setup...))
	}
	if p.ready && p.report.Due(now, puppetReportEvery) {
		p.play(now)
	}
	p.client.Advance(&pace.Turn{Now: now})
	return p.out.Take(), now.Add(puppetReportEvery / 3)
}

// play simulates the ticks that are due, and reports all that are not acknowledged.
func (p *Puppet[S, I]) play(now time.Time) {
	game := p.cfg.Game
	for ; !now.Before(p.nextTick); p.nextTick = p.nextTick.Add(traits.RateOf(game).Period()) {
		if p.refereed && len(p.unacked) < protocol.MaxTicks && !game.Over(&p.state) {
			inputs := p.cfg.Inputs(&p.state)
			game.Step(&p.state, inputs)
			p.unacked, p.running = append(p.unacked, input.PackPair(inputs)), p.running.Next(game.Hash(&p.state), input.Hash(inputs))
		}
	}
	hash := referee.TickHash{Tick: p.from + rollback.Tick(len(p.unacked)), Running: p.running}
	p.client.Send(now, &protocol.Report{Match: 1, Report: referee.Report{From: p.from, Inputs: p.unacked, Base: hash}})
}

func (p *Puppet[S, I]) hear(now time.Time, message []byte) {
	var dealt protocol.Dealt
	var status protocol.Status
	switch kind := wire.KindOf(message); {
	case kind == protocol.KindForward && len(message) >= 2:
		p.hearNote(now, message[1], message[2:])
	case kind == protocol.KindAdmitted && p.setup == nil && p.cfg.Player == rollback.Host:
		p.client.SendReliably(&protocol.Wish{Match: 1, Wish: p.cfg.Wish})
	case wire.Unmarshal(message, &dealt):
		p.start(dealt.Setup)
	case wire.Unmarshal(message, &status):
		p.hearStatus(status)
	}
}

func (p *Puppet[S, I]) hearStatus(status protocol.Status) {
	switch {
	case status.Refereeing == protocol.Following:
		taken := min(max(int(status.Next-p.from), 0), len(p.unacked))
		p.refereed, p.from, p.unacked = true, p.from+rollback.Tick(taken), p.unacked[taken:]
	case status.Refereeing != protocol.NeedsCheckpoint && status.Refereeing != protocol.NeedsVouch:
		p.err = fmt.Errorf("the referee disagrees with room %d by tick %d", p.cfg.Room, p.from)
	case !p.refereed && p.client.Idle(): // a guest who came after the host's checkpoint has made the relay forget it
		p.sendCheckpoint()
	}
}

func (p *Puppet[S, I]) hearNote(now time.Time, note byte, data []byte) {
	switch {
	case note == noteData && p.cfg.Forwarded != nil:
		p.cfg.Forwarded(now, data)
	case note == noteSetup:
		if started := p.setup != nil || p.start(data); started {
			p.client.Forward(now, []byte{noteReady})
		}
	}
	if !p.ready && p.setup != nil {
		p.ready, p.nextTick = true, now
	}
}

func (p *Puppet[S, I]) start(setup []byte) bool {
	if p.setup != nil {
		return false
	}
	if p.state, p.err = p.cfg.Game.Start(setup); p.err != nil {
		return false
	}
	p.setup, p.running = append([]byte{}, setup...), rollback.Running(0).Next(p.cfg.Game.Hash(&p.state), 0)
	p.sendCheckpoint()
	return true
}

func (p *Puppet[S, I]) sendCheckpoint() {
	p.client.SendReliably(&protocol.Checkpoint{Match: 1, Snapshot: rollback.Snapshot{Running: p.running, State: p.cfg.Game.Encode(nil, &p.state)}})
}

// Forward queues data for the relay to pass to the other puppet, with one byte more.
func (p *Puppet[S, I]) Forward(now time.Time, data []byte) {
	p.note = append(append(p.note[:0], noteData), data...)
	p.client.Forward(now, p.note)
}

// Refereed returns how many ticks the relay has taken. It checks each report's
// hash against its own simulation, and Err tells of any that differed.
func (p *Puppet[S, I]) Refereed() rollback.Tick { return p.from }

// Err returns what has gone wrong, or nil.
func (p *Puppet[S, I]) Err() error { return p.err }
