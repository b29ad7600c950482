package rollback

// Tick counts simulation steps. The state at tick 0 is the opening state, and
// the inputs of tick T lead from the state at T to the state at T+1.
type Tick int32

// Player names one of the two seats. As an index into a pair of inputs it is
// 0 or 1; people count from 1.
type Player uint8

// The two seats.
const (
	Host Player = iota
	Guest
)

// Other returns the opposite seat.
func (p Player) Other() Player { return 1 - p }

// Input is what one machine's players intend for one tick: any value of up to 32 bytes
// that is made of numbers, bools, arrays and structs. Its zero value must mean "doing nothing".
// On the wire it takes about as many bytes as reach its last that is not zero.
type Input interface{ comparable }

// Game is all that the netcode knows about a game. Players and referee run the
// same one.
//
// S is the whole state of a match. Saving it is assignment, so it must hold no
// pointers, slices or maps unless the game is a [Copier]. Every method must give
// the same result on every machine. [SyncTest] finds most breaches of both rules.
//
// Embed [Auto] for Hash, Encode, Decode and CopyState. A game may also be a [Sizer],
// a [Pacer], a [Predictor] and an [Emitter].
type Game[S any, I Input] interface {
	// ID names the game, in 1 to 64 printable bytes, and the version of its
	// rules. Two players can meet only if both agree.
	ID() (name string, version uint16)

	// Start returns the state at tick 0. The set-up comes from the network,
	// so Start must refuse what Step could not survive.
	Start(setup []byte) (S, error)

	// Step advances state by one tick. It is never called once the match is over.
	Step(state *S, inputs [2]I)

	// Over reports whether the match has ended.
	Over(state *S) bool

	// Hash digests everything in state that can affect the future.
	Hash(state *S) uint64

	// Encode appends the whole of state to dst.
	Encode(dst []byte, state *S) []byte

	// Decode overwrites state with what Encode wrote. The data comes from the
	// network, so Decode must refuse what Step could not survive.
	Decode(state *S, data []byte) error
}

// Copier is a [Game] whose state may hold slices, maps and pointers. A session
// then keeps only the few copies that it needs, and reuses them.
type Copier[S any] interface {
	// CopyState makes dst equal to src. dst is the zero value or some earlier
	// copy, whose memory should be reused. The two must share no memory
	// afterwards, except under a field tagged `rollback:"shared"`, which
	// nothing may ever change.
	CopyState(dst, src *S)
}

// Sizer is a [Game] whose encoded state has another limit than 16 KiB. Above that, a relay holds no copy
// of the match, so there is no referee and nobody can watch. A rejoin then sends the whole state, compressed,
// at a rate that backs off when the round trip rises. One that outgrows its limit in play gives a notice.
type Sizer interface {
	// MaxEncodedState returns the most bytes that Encode ever appends, up to 8 MiB.
	MaxEncodedState() int
}

// Pacer is a [Game] that runs at another rate than [TickRate].
type Pacer interface {
	// TicksPerSecond returns the rate, from 20 to 144. Both players' must agree.
	TicksPerSecond() int
}

// Predictor is a [Game] that can guess better than that a player repeats their
// last input: for one, that a button which only counts when struck is let go.
type Predictor[I Input] interface {
	// PredictInput returns the likeliest input for the tick after one with
	// last, which may itself be a guess. It must depend on nothing else.
	PredictInput(last I) I
}
