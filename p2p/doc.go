// Package p2p plays any deterministic two-player game over the network, from a
// join code to a result: it finds the other player, encrypts, punches through
// NATs, rolls back, and repairs desyncs with a referee's snapshot.
//
// Implement [rollback.Game], then call [Open] on one machine and [Dial] on the
// other, and [Conn.Update] once a frame. A program with no loop of its own calls
// [Host] and [Join]. Either way a [Seat] runs on a socket until the player
// leaves. Package p2ptest runs two of them and a relay on a simulated network.
// docs/library.md is the tutorial.
//
// The package knows nothing of any game, and contacts nothing beyond the LAN
// unless it is given a relay or asked for the internet.
package p2p
