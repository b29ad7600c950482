package p2ptest

import (
	"math/rand/v2"
	"reflect"
	"slices"

	"github.com/backtrack-game/backtrack/p2p/internal/input"
	"github.com/backtrack-game/backtrack/p2p/internal/protocol"
	"github.com/backtrack-game/backtrack/p2p/internal/seat/rejoin"
	"github.com/backtrack-game/backtrack/p2p/internal/traits"
	"github.com/backtrack-game/backtrack/p2p/internal/wire"
	"github.com/backtrack-game/backtrack/p2p/rollback"
)

// Liar has one player lie to the other, and to the relay, in the messages that bear on
// a match's state. To have it play by other rules too, give its Config another Game.
type Liar[S any] struct {
	Player rollback.Player
	// Forge changes a state into another that the game accepts.
	Forge func(*S)
	// Setup, if set, is what a lying host tells its guest in place of the set-up that it plays.
	Setup []byte
	// Garble is the chance that any such message has a field changed, is left out, or is sent twice.
	Garble float64
	// Plots has it answer each desync with a forged state, and try to start the referee from that.
	Plots bool
	// Rewrites has it alter the handover that it gives a player who rejoins.
	Rewrites bool
	// Erases has it make only one such change: it leaves out the last few seconds of that player's own inputs.
	Erases bool
}

// Saved returns the match that p's latest program would rejoin, and how far it had confirmed
// that when it last saved. A liar can erase only a little of it. Both are zero if nothing is saved.
func (p *Player[S, I]) Saved(player rollback.Player) (matchID uint64, confirmed rollback.Tick) {
	var memo rejoin.Memo
	if memo.Restore(p.Memo(), player); memo.Saved == nil {
		return 0, 0
	}
	return memo.Saved.MatchID, memo.Saved.Since + rollback.Tick(len(memo.Saved.Inputs[player]))
}

// liar carries out a Liar for one program.
type liar[S any, I rollback.Input] struct {
	Liar[S]
	game   rollback.Game[S, I]
	player *Player[S, I]
	random *rand.Rand
	// forged is the state that it claims for the present dispute.
	forged  *rollback.Snapshot
	planted bool // the relay has been given it
}

// say returns what to send in place of message.
func (l *liar[S, I]) say(message wire.Message) []wire.Message {
	switch m := message.(type) {
	case *protocol.Setup:
		if m = duplicate(m); l.Setup != nil {
			m.Setup = l.Setup
		}
		return l.garble(m)
	case *protocol.Handover[I]:
		return l.garble(l.rewrite(duplicate(m)))
	case *protocol.Mismatch:
		return l.garble(duplicate(m))
	case *protocol.Fresh:
		return l.garble(l.plotFresh(duplicate(m)))
	case *protocol.Checkpoint:
		return l.garble(l.plotCheckpoint(duplicate(m)))
	case *protocol.Report:
		return l.garble(l.plotReport(duplicate(m)))
	case *protocol.Vouch:
		return l.garble(duplicate(m))
	case *protocol.Greeting:
		return l.garble(duplicate(m))
	}
	return []wire.Message{message}
}

// duplicate returns a copy that shares no memory with what the seat keeps.
func duplicate[M any, P interface {
	*M
	wire.Message
}](message P) P {
	copied := P(new(M))
	wire.Unmarshal(wire.Marshal(nil, message), copied)
	return copied
}

func (l *liar[S, I]) forge(snapshot rollback.Snapshot) rollback.Snapshot {
	var state S
	if l.game.Decode(&state, slices.Clone(snapshot.State)) == nil {
		l.Forge(&state)
		snapshot.State = l.game.Encode(nil, &state)
	}
	return snapshot
}

func (l *liar[S, I]) plotFresh(m *protocol.Fresh) *protocol.Fresh {
	if l.Plots {
		forged := l.forge(rollback.Snapshot{Tick: m.Tick, State: l.game.Encode(nil, l.player.State())})
		l.forged, l.planted, m.Digest = &forged, false, forged.Digest()
	}
	return m
}

// plotReport first disowns the referee, so that the relay asks for a checkpoint, and then stands by the forged one.
func (l *liar[S, I]) plotReport(m *protocol.Report) *protocol.Report {
	switch {
	case !m.Disputed:
		l.forged = nil
	case l.planted:
		m.Base.Tick, m.Base.Running = l.forged.Tick, l.forged.Running
	case l.Plots:
		m.Disputed = false
		m.Base.Running++
	}
	l.planted = l.planted && l.forged != nil
	return m
}

func (l *liar[S, I]) plotCheckpoint(m *protocol.Checkpoint) *protocol.Checkpoint {
	if l.forged != nil {
		m.Snapshot, l.planted = *l.forged, true
	}
	return m
}

func (l *liar[S, I]) rewrite(m *protocol.Handover[I]) *protocol.Handover[I] {
	victim, rate := l.Player.Other(), int(traits.RateOf(l.game))
	if l.Erases {
		return keepOnly(m, victim, max(len(m.Inputs[victim])-rate-l.random.IntN(2*rate), 0))
	}
	if !l.Rewrites {
		return m
	}
	switch l.random.IntN(6) {
	case 0:
		m.Base = l.forge(m.Base)
	case 1:
		m.Base = l.forge(m.Base)
		m.Setup.ID++
	case 2: // some of the victim's past
		if inputs := m.Inputs[victim]; len(inputs) > 0 {
			altered := &inputs[l.random.IntN(len(inputs))]
			packed := input.Pack(*altered)
			packed[0] ^= 1
			*altered, _ = input.Unpack[I](packed)
		}
	case 3: // a future in which the victim stands still
		more := make([]I, l.random.IntN(8*rate))
		m.Inputs = [2][]I{append(m.Inputs[0], more...), append(m.Inputs[1], more...)}
		m.Tick += rollback.Tick(len(more))
	case 4: // an earlier moment, for the victim alone
		return keepOnly(m, victim, l.random.IntN(len(m.Inputs[victim])+1))
	default: // an earlier moment
		keep := l.random.IntN(min(len(m.Inputs[0]), len(m.Inputs[1])) + 1)
		m.Inputs, m.Tick = [2][]I{m.Inputs[0][:keep], m.Inputs[1][:keep]}, m.Base.Tick+rollback.Tick(keep)
	}
	return m
}

// keepOnly cuts a handover back to the victim's first few inputs.
func keepOnly[I rollback.Input](m *protocol.Handover[I], victim rollback.Player, keep int) *protocol.Handover[I] {
	m.Inputs[victim], m.Tick = m.Inputs[victim][:keep], m.Base.Tick+rollback.Tick(keep)
	return m
}

func (l *liar[S, I]) garble(message wire.Message) []wire.Message {
	if l.random.Float64() >= l.Garble {
		return []wire.Message{message}
	}
	switch l.random.IntN(8) {
	case 0:
		return nil
	case 1:
		return []wire.Message{message, message}
	}
	l.change(reflect.ValueOf(message).Elem())
	return []wire.Message{message}
}

// change alters one thing under v.
func (l *liar[S, I]) change(v reflect.Value) {
	by := []int64{-300, -40, -3, -1, 1, 3, 40, 300}[l.random.IntN(8)]
	switch {
	case v.Kind() == reflect.Struct:
		l.change(v.Field(l.random.IntN(v.NumField())))
	case v.Kind() == reflect.Bool:
		v.SetBool(!v.Bool())
	case v.CanInt():
		v.SetInt(max(v.Int()+by, 0))
	case v.CanUint():
		v.SetUint(v.Uint() + uint64(by))
	case v.Kind() != reflect.String && v.Len() > 0:
		l.change(v.Index(l.random.IntN(v.Len())))
	}
}
