// Package record keeps and checks replays of any game.
//
// A [Recorder] is a [p2p.Journal] that writes each match to a file without
// ever making play wait. A [Replay] plays such a file, from any tick. [Compare]
// takes both players' files, and says at which tick, in which field and on
// whose machine a match went wrong.
//
// A recording is one side's account: both players' confirmed inputs, that
// side's hash of every tick, and its evidence of any desync. docs/record-format.md
// specifies it. No bytes may make the package panic or allocate without bound,
// and it must never call a file that it cannot read a desync.
package record

import (
	"errors"
	"time"

	"github.com/backtrack-game/backtrack/p2p"
	"github.com/backtrack-game/backtrack/p2p/rollback"
)

// Extension ends the name of a recording.
const Extension = ".btrec"

// Why a file cannot be read, or read to its end. Test for them with [errors.Is].
var (
	ErrForeign     = errors.New("this is not a recording")
	ErrNewerFormat = errors.New("the recording's format is newer than this program")
	ErrOtherGame   = errors.New("the recording is of another game, or of other rules")
	ErrDamaged     = errors.New("the recording is damaged")
	ErrTruncated   = errors.New("the recording was cut short")
)

// Header says whose recording this is, and of which match. Its text is printable.
type Header struct {
	// Game and Rules are what Game.ID returned.
	Game           string
	Rules          uint16
	TicksPerSecond int

	MatchID uint64          // the same in both sides' recordings
	Player  rollback.Player // who recorded
	Names   [2]string       // by player
	Started time.Time       // kept to the millisecond
	Program string          // the version of the program that recorded
	// Unvouched is a mark that stored files may have, and that is no longer written:
	// the opening state was taken on the other player's word alone.
	Unvouched bool
}

// Kind is what an [Entry] tells.
type Kind uint8

// The kinds. Each comment names the fields that are set, beside Tick.
const (
	// KindStart comes first and only then, with the State that the recording opens at.
	KindStart Kind = iota
	// KindTick is the next tick: the Inputs that led to it, and its Hash.
	KindTick
	// KindState is this side's State at a tick already told, however wrong it was.
	KindState
	// KindDesync says that the players' hashes of the tick differed in play.
	KindDesync
	// KindResync is a repair: the Resync, and the State that the recording goes
	// on from. Its tick is the last that was told, or an earlier one.
	KindResync
	// KindEnd comes last, with the Reason.
	KindEnd
)

// Entry is one thing that a recording tells.
type Entry[S any, I rollback.Input] struct {
	Kind   Kind
	Tick   rollback.Tick
	Inputs [2]I
	// Hash is the low half of what Game.Hash gave.
	Hash uint32
	// State, from a [Reader], is the receiver's to keep. [Compare] keeps none, so another Source may reuse it.
	State  *S
	Resync p2p.Resync
	// Unvouched is [Header.Unvouched], for the state of a repair.
	Unvouched bool
	Reason    string
}

// Source is a recording that is read from start to end. A [Reader] is one. A
// program with a format of its own can be another, and so use [Compare].
type Source[S any, I rollback.Input] interface {
	Header() Header
	// Next returns the next entry. After the last the error is [io.EOF], or
	// [ErrTruncated] if the recording stops before its match did.
	Next() (Entry[S, I], error)
}
