// Package rollback runs one player's side of a deterministic two-player game
// over an unreliable channel.
//
// Each tick a [Session] takes local input for a tick slightly in the future,
// predicts the peer's, which is by default their last, and steps the game. When
// the peer's real input turns out to differ, it restores the state from before
// and simulates again. It also keeps the two clocks together, chooses the
// input delay, and compares hashes of confirmed ticks.
//
// The package is a state machine. It is handed the time and payloads, and
// hands back payloads; it must never own a socket, a clock or a goroutine. It
// does not encrypt. Most programs want package p2p, which adds that and the
// rest, and need only [Game], [Auto], [Effect], [Options] and [SyncTest] from here.
//
// # Reading the source
//
// docs/tour.md is a guided reading. The core is six files:
//
//	game.go      what a game must offer
//	rollback.go  the algorithm: predict, step, roll back, confirm
//	inputs.go    each player's inputs, and the prediction
//	history.go   the saved states
//	exchange.go  sending and receiving inputs
//	hashes.go    noticing a desync
//
// When a tick is due, how long input is delayed and when to send are decided
// below it, in internal/tuning, which clock.go consults. A healthy match never
// reaches [Recovery], in recovery.go and handover.go. auto.go and effects.go are
// conveniences for a game, which the core can be read without.
package rollback
