package p2p

import (
	"strings"

	"github.com/backtrack-game/backtrack/p2p/rollback"
)

// Event is something that a seat or spectator has to tell. It is one of the
// types in this file, or a [*Failure]. Later versions may add more, so a type
// switch should ignore those it does not know.
type Event interface{ event() }

// Hosting says that the room is open. It comes again if the invite changes.
type Hosting struct {
	// Code is the short code, Invite what the friend gives Join, and Watch what a
	// spectator gives Watch. None holds this machine's address, unless nothing else
	// can lead the friend here, as with both Services off: Invite is then ByAddress.
	Code, Invite, Watch string
	Reach               Reach
	// InternetCode is the fifteen characters that a friend anywhere gives Join. It
	// is empty without Network.Internet, and until a service has taken the record.
	InternetCode string
	// ByAddress and WatchByAddress hold this machine's addresses, so show them only on
	// request. They are for a friend whom Invite fails, and a spectator whom Watch does,
	// as from another network. They are empty with a relay, and on loopback.
	ByAddress, WatchByAddress string
	// Link and WatchLink open the game in a browser, and serve as invites too. They are empty unless there is a
	// page: the relay's, [Network.Page] or [Network.PageFiles]. Links to the last hold this machine's address on the LAN.
	Link, WatchLink string
	LinkReach       Reach
	// Problem, unless it is zero, keeps a friend on another network out for now, as being offline
	// does. It was told as a Notice too. The seat goes on trying, and Hosting comes again when it has passed.
	Problem Notice
}

// ShownCode returns the code to read out: the internet code, ready or not, if there is one.
func (h Hosting) ShownCode() string {
	if strings.HasPrefix(h.Invite, h.Code+"-") {
		return h.Invite
	}
	return h.Code
}

// Rendezvous says how the search for the other player by an internet code is going.
type Rendezvous struct{ Stage Stage }

// Stage is a step of that search.
type Stage string

// The stages. A host goes through the first two, a guest the third, and both the last.
// In a match that has lost its path, both look.
const (
	Publishing Stage = "publishing"
	Published  Stage = "ready"
	Looking    Stage = "looking"
	Punching   Stage = "punching"
)

// Reach is how far an invite works.
type Reach string

// The reaches.
const (
	ReachMachine  Reach = "machine"
	ReachLAN      Reach = "lan"
	ReachInternet Reach = "internet"
	// ReachPipe is the other end of [Network.Pipe]. Nobody can watch.
	ReachPipe Reach = "pipe"
)

// Reply says that a guest cannot get in by a long invite alone. The host must
// be given Code, for [Seat.AcceptReply]; the guest keeps trying meanwhile. Code holds the guest's address.
type Reply struct{ Code string }

// Met says that the other player has been greeted. It comes again if they rejoin.
type Met struct {
	// PeerName is printable text, and may be empty.
	PeerName string
	// Lobby says that the match waits for the host's [Seat.Start].
	Lobby bool
}

// Vacated tells a host that the guest whom it had met has gone for good, and why.
// The seat is open again. State is nil until the next match.
type Vacated struct {
	Reason Reason
	// Message is one line of plain words.
	Message string
}

// Players tells a spectator who is in the room. It comes again at each change.
type Players struct {
	// Names are printable text, and may be empty.
	Names [2]string
	// SeatOpen says that a host who stays is waiting for a guest.
	SeatOpen bool
}

// Audience tells a host who is watching, at each change. It lists the first eight
// spectators who have called [Spectator.Introduce], and no others.
type Audience struct{ Spectators []Introduction }

// Introduction is what a spectator says of themselves.
type Introduction struct {
	// Name is printable text, and may be empty.
	Name string
	// Waiting says that they would take the guest's seat.
	Waiting bool
}

// Started says that play has begun.
type Started struct {
	Player rollback.Player
	// Match counts the matches in this room from 1. ID is random, and the same for both players.
	Match int
	ID    uint64
	// PeerName is printable text, and may be empty.
	PeerName string
	// Tick is 0 unless the match was already running. Source then says how it was taken up; otherwise it is empty.
	Tick   rollback.Tick
	Source Source
	// ResultKnown says that this player has rejoined a match whose [Finished] they had been told before. It is told again.
	ResultKnown bool
}

// Path is how inputs reach the other player.
type Path string

// The paths. A relay inside the host counts as direct.
const (
	Direct  Path = "direct"
	Relayed Path = "relayed"
)

// PathChanged comes with the first Started, and at each change.
type PathChanged struct {
	Path Path
	// WebSocket says that the path is Relayed, and that this side reaches the relay by WebSocket and not by UDP.
	WebSocket bool
}

// Interrupted says that the match has stood still for three quarters of a
// second. [Seat.OutageLeft] counts down until Resumed or a Failure.
type Interrupted struct{ Tick rollback.Tick }

// Resumed ends an interruption.
type Resumed struct{ Tick rollback.Tick }

// Desync says that the players' hashes for Tick differ. Play goes on while it is repaired.
type Desync struct{ Tick, Noticed rollback.Tick }

// Resync says that a desync has been repaired with a snapshot of Tick.
type Resync struct {
	Tick   rollback.Tick
	Source Source
	// Wrong lists who was wrong, in order.
	Wrong []Party
	// Confirmed is this side's confirmed tick after the repair. It is what it
	// was before, unless the repair shows that the match had already ended.
	Confirmed rollback.Tick
}

// Source is where a snapshot came from.
type Source string

const (
	// FromRelay is the relay's referee.
	FromRelay Source = "relay"
	// FromSelf is this player's own simulation: a fresh one after a desync, or the one
	// from before a crash, whose state the other player has given back.
	FromSelf Source = "self"
)

// Party is one of the three who simulate a match.
type Party int

// The parties, numbered as people count players.
const (
	RelayParty Party = iota
	HostParty
	GuestParty
)

// Finished says that the match is over, and that no late input can change how.
// Both players' hashes have agreed on it or, if the other left or was lost first, it has been computed afresh.
// The seat stays open for [Seat.Rematch] until [Seat.Leave].
type Finished struct {
	Tick rollback.Tick
	Hash uint64
}

// RematchOffered says that the other player wants another match.
type RematchOffered struct{}

// PeerLeft says that the other player has gone after a finished match. The seat then leaves too.
type PeerLeft struct{}

// Notice is something that the player should be told, though play goes on.
type Notice struct {
	Reason Reason
	// Message is one line of plain words.
	Message string
}

func (Hosting) event()        {}
func (Rendezvous) event()     {}
func (Reply) event()          {}
func (Met) event()            {}
func (Vacated) event()        {}
func (Players) event()        {}
func (Audience) event()       {}
func (Started) event()        {}
func (PathChanged) event()    {}
func (Interrupted) event()    {}
func (Resumed) event()        {}
func (Desync) event()         {}
func (Resync) event()         {}
func (Finished) event()       {}
func (RematchOffered) event() {}
func (PeerLeft) event()       {}
func (Message) event()        {}
func (Notice) event()         {}
func (*Failure) event()       {}

// Message is what the other player gave to [Seat.Send].
type Message struct {
	// Data may be kept. It is a stranger's bytes, so make it printable before showing it.
	Data []byte
	// ID is the same each time that one message comes, and differs between messages.
	ID uint64
	// Resent says that the message was first sent before this player rejoined. If
	// the program that crashed had just read it, this is a repeat.
	Resent bool
}
