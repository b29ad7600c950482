package sim

import "github.com/backtrack-game/backtrack/sim/internal/flat"

// Phase is the part of a round that a match is in.
type Phase uint16

// The phases, in order. Inputs count only during the Fight.
const (
	Countdown Phase = iota
	Fight
	RoundOver
	Over
)

func (p Phase) String() string { return flat.Name(p, "countdown", "fight", "round_over", "over") }

// Outcome is how a round or a match ended.
type Outcome uint16

// The outcomes. As people do, their names count players from 1.
const (
	Undecided Outcome = iota
	Player1Won
	Player2Won
	Draw
)

func (o Outcome) String() string { return flat.Name(o, "undecided", "player1", "player2", "draw") }

// Seat returns the winner's index among a state's players, if there is a winner.
func (o Outcome) Seat() (seat int, ok bool) {
	if o != Player1Won && o != Player2Won {
		return 0, false
	}
	return int(o - Player1Won), true
}
