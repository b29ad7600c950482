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
// rest; use this one directly to bring your own transport.
package rollback
