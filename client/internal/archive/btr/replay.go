package btr

import (
	"errors"
	"time"

	"github.com/backtrack-game/backtrack/sim/classic"
)

// formatVersion names the layout of the file.
const formatVersion = 1

// Extension ends the name of a recording.
const Extension = ".btr"

// maxEvidence is how many states a [Desync] keeps.
const maxEvidence = 64

// Why a file cannot be read, or read to its end.
var (
	errEmpty       = errors.New("the file is empty")
	errForeign     = errors.New("this is not a Backtrack replay")
	errNewerFormat = errors.New("the replay's format is newer than this program")
	errNewerRules  = errors.New("the replay's rules are newer than this program")
	errDamaged     = errors.New("the replay is damaged")
	ErrTruncated   = errors.New("the replay was cut short")
)

// Header says whose recording this is, and of which match.
type Header struct {
	MatchID uint64    // the same in both sides' recordings
	Started time.Time // kept to the millisecond
	Seat    int       // the recording side's index in classic.State.Players
	Names   [2]string // by seat
	Program string    // the version of the program that recorded
}

// Desync is a mismatch of hashes that was noticed in play.
type Desync struct {
	Tick int32 // whose hashes differed

	// States are this side's own, oldest first. They are evidence of a fault, so
	// a Reader does not validate them: compare them, but never step them.
	States []classic.State
}

// Resync is the repair of a desync.
type Resync struct {
	// State replaces this side's, and the recording goes on from its tick. That
	// is the tick last recorded or an earlier one.
	State        classic.State
	SnapshotTick int32 // of the referee's snapshot that State was derived from
	FromHost     bool  // the host refereed, and not a relay
	Wrong        uint8 // a bit for each who was: 0 the relay, 1 and 2 the players
	Unvouched    bool  // State was taken on the other player's word alone
}
