// Package p2p plays any deterministic two-player game over the network, from a
// join code to a result: it finds the other player, encrypts, punches through
// NATs, rolls back, and repairs desyncs with a referee's snapshot.
//
// Implement [rollback.Game], then call [Host] on one machine and [Join] on the
// other. Both run a [Seat] on a socket until the player leaves. A Seat itself
// is a state machine that owns no socket, clock or goroutine, so tests can run
// two of them and a relay on package netsim.
//
// The package knows nothing of any game, and contacts nothing beyond the LAN
// unless it is given a relay or asked for the internet.
package p2p
