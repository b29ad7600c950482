// Package meeting is a seat's dealings with the other player, whatever the
// game: the link, the greetings, the roster that names the two of them, and
// the goodbyes. It must never count a peer as greeted whose greeting clashes
// with ours, nor adopt a roster that does not name both players.
package meeting

import (
	"crypto/ed25519"
	"time"

	"github.com/backtrack-game/backtrack/p2p/internal/protocol"
	"github.com/backtrack-game/backtrack/p2p/internal/roomkey"
	"github.com/backtrack-game/backtrack/p2p/internal/transport/link"
	"github.com/backtrack-game/backtrack/p2p/internal/transport/secure"
)

// Peer is what is known of the other player since the last handshake.
type Peer struct {
	// Key is their seat key.
	Key secure.PublicKey
	// Greeting is theirs, and Greeted when it was accepted, or the zero time.
	Greeting protocol.Greeting
	Greeted  time.Time
	// Bye is their last word, and Left when it came, or the zero time.
	Bye  protocol.Bye
	Left time.Time
}

// Meeting is one player's end of the link, and who is at the other.
type Meeting struct {
	*link.Link
	cfg      link.Config
	roster   protocol.Roster
	reopened bool

	peer        Peer
	handshakes  int
	peerRejoins bool
	saidBye     bool // on the present channel
	pings       pings
}

// New returns a meeting with nobody at the other end.
func New(cfg link.Config) *Meeting { return &Meeting{Link: link.New(cfg), cfg: cfg} }

// Peer returns what is known of the other player.
func (m *Meeting) Peer() Peer { return m.peer }

// Greeted reports whether the other player's greeting has been accepted.
func (m *Meeting) Greeted() bool { return !m.peer.Greeted.IsZero() }

// PeerOptions returns the other player's, which are all off until they have been greeted.
func (m *Meeting) PeerOptions() protocol.Options { return m.peer.Greeting.Options }

// PeerLeft reports whether the other player has said goodbye.
func (m *Meeting) PeerLeft() bool { return !m.peer.Left.IsZero() }

// PeerRejoins reports whether the peer came to a match that this side was already in.
func (m *Meeting) PeerRejoins() bool { return m.peerRejoins }

// Greet starts afresh with a peer who has just made a handshake: a newcomer, or one who has lost everything.
// It tells them whether this side is in a match.
func (m *Meeting) Greet(playing bool) {
	m.peer, m.saidBye, m.pings = Peer{Key: m.PeerKey()}, false, pings{}
	m.peerRejoins = playing
	m.handshakes++
	m.Link.Greet(playing)
}

// Handshakes counts the peers that have been greeted, the same one again included.
func (m *Meeting) Handshakes() int { return m.handshakes }

// Dismiss forgets a peer who will not play, so that another may come.
func (m *Meeting) Dismiss() { m.peer = Peer{Bye: m.peer.Bye, Left: m.peer.Left} }

// Reopen is for a host whose guest has gone for good. Anyone may then make a handshake.
func (m *Meeting) Reopen() {
	m.cfg.Dial, m.reopened = false, true
	m.Link, m.peer = link.New(m.cfg), Peer{}
	m.roster = m.roster.Seat(m.cfg.Keys.Room, m.cfg.SeatKey, secure.PublicKey{})
}

// Reopened reports whether the guest's seat has been opened again.
func (m *Meeting) Reopened() bool { return m.reopened }

// SayBye sends bye, unless the present channel has had it.
func (m *Meeting) SayBye(bye protocol.Bye) {
	if !m.saidBye {
		m.saidBye = true
		m.SendReliably(&bye)
	}
}

// HearBye notes that the other player has gone.
func (m *Meeting) HearBye(now time.Time, bye protocol.Bye) { m.peer.Bye, m.peer.Left = bye, now }

// ByeArrived reports whether the other player has this side's goodbye, or has no need of it.
func (m *Meeting) ByeArrived() bool { return m.Idle() || m.PeerLeft() }

// Roster returns the room's roster, as far as this side knows it.
func (m *Meeting) Roster() protocol.Roster { return m.roster }

// OpenRoster is for a host, whose roster starts with the guest's seat free.
func (m *Meeting) OpenRoster(watch ed25519.PrivateKey, ticket roomkey.Ticket) {
	m.roster = protocol.NewRoster(m.cfg.Keys.Room, m.cfg.SeatKey, watch, ticket)
}

// SeatGuest is for a host, and gives the peer the seat. It reports whether the seat was free.
func (m *Meeting) SeatGuest() bool {
	return !m.roster.Full() && m.AdoptRoster(m.roster.Seat(m.cfg.Keys.Room, m.cfg.SeatKey, m.PeerKey()))
}

// AdoptRoster pins the peer, if roster is signed and names the two of them.
func (m *Meeting) AdoptRoster(roster protocol.Roster) bool {
	keys := roster.Keys()
	namesBoth := keys[m.cfg.Player] == secure.Public(m.cfg.SeatKey) && keys[m.cfg.Player.Other()] == m.PeerKey()
	if !namesBoth || !roster.Verify(m.cfg.Keys.Room) {
		return false
	}
	m.roster = roster
	m.Pin(m.PeerKey())
	return true
}
