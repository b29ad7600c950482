package room

import (
	"time"

	"github.com/backtrack-game/backtrack/p2p/internal/pace"
	"github.com/backtrack-game/backtrack/p2p/internal/protocol"
)

const (
	// entryPatience covers a host who starts just after the guest, and a
	// crashed player's seat falling free, and still explains a failure within 5 s.
	entryPatience = 4 * time.Second
	// versionPatience lets a genuine answer overtake a forged one that claims another version.
	versionPatience = time.Second
)

// Obstacle is what keeps a client out of its room.
type Obstacle uint8

const (
	// NoneYet means that the client is in, or that it is too early to say.
	NoneYet Obstacle = iota
	// OtherVersion means that the relay speaks the protocol in Version.
	OtherVersion
	// Refused means that the relay said no, for the reason in Refusal.
	Refused
	// Unanswered means that no relay has said anything.
	Unanswered
)

// Obstacle says why the room cannot be entered, once that is clear.
func (r *Room) Obstacle(turn *pace.Turn) Obstacle {
	otherVersion := r.Answered && r.Version != protocol.Version
	refused := r.Refusal != 0
	mayPass := r.Refusal == protocol.UnknownRoom || r.Refusal == protocol.SeatTaken
	switch {
	case !r.entered.IsZero():
		return NoneYet
	case otherVersion && turn.Waited(r.opened, versionPatience):
		return OtherVersion
	case refused && !mayPass:
		return Refused
	case !turn.Waited(pace.Later(r.opened, r.newWay), entryPatience):
		return NoneYet
	case refused:
		return Refused
	}
	return Unanswered
}

// NoteNewWay gives entry its time afresh, since a name has only now resolved or a connection opened.
func (r *Room) NoteNewWay(now time.Time) { r.newWay = now }
