package match

import (
	"time"

	"github.com/backtrack-game/backtrack/client/internal/lobby"
	"github.com/backtrack-game/backtrack/client/internal/model"
	"github.com/backtrack-game/backtrack/p2p"
)

// An Observer hears what an online match has to tell. Its methods are called from
// more than one goroutine, and must not wait.
type Observer interface {
	// Event comes with the status that already shows it. A [*p2p.Failure] is last.
	Event(event p2p.Event, status *OnlineStatus)
	// Notice tells of something that has become of the recording.
	Notice(notice p2p.Notice)
	// Warn tells of trouble that does not stop the match.
	Warn(message string)
	// Summary comes once for each match that started, however it ended.
	Summary(summary Summary)
}

// OnlineStatus is an online match as it stands.
type OnlineStatus struct {
	Frame
	Net      Net
	Watching bool // as a spectator

	Progress     string       // what is being done until there is a room or a match
	Stage        p2p.Stage    // of the search by internet code, if there has been one
	Room         *p2p.Hosting // a host's, once it is open
	TakesReplies bool         // this host may need its guest's reply code
	Reply        string       // what this guest must send to the host, if anything

	// Deadline is when an interrupted match gives up. It is zero otherwise.
	Deadline time.Time
	// ResumesIn is what is left of the count that follows a long interruption.
	ResumesIn time.Duration

	// Lobby is what the players have agreed and said between matches. A spectator knows only who is there.
	Lobby lobby.View
	// Silence is how long the other player has not been heard.
	Silence time.Duration
	// Stays says that this is a host who outlasts its guests.
	Stays bool
	// Vacant says that the guest of the last match, or of the room, has gone for good.
	Vacant bool
	// SeatOpen tells a spectator that anyone with the join code can take the guest's seat.
	SeatOpen bool

	// Stopped says that no more will be played. Failure, unless it is nil, says why.
	Stopped bool
	Failure *p2p.Failure
}

// RematchAsked reports whether this player wants another match after this one.
func (s *OnlineStatus) RematchAsked() bool { return s.Over() && s.Lobby.Ready[s.Lobby.Me] }

// RematchOffered reports whether the other does.
func (s *OnlineStatus) RematchOffered() bool { return s.Over() && s.Lobby.Ready[s.Lobby.Other()] }

// WatchesOnlyNearby reports whether a room's watch code reaches less far than its invite to play.
func WatchesOnlyNearby(room *p2p.Hosting) bool {
	return room.Reach == p2p.ReachInternet && room.WatchByAddress != ""
}

// A Summary is how one match went.
type Summary struct {
	Names  [2]string
	Stats  p2p.Stats
	Replay string // the file, or "" if there is none
	// Unvouched counts the marks of that name in a stored replay.
	Unvouched int
	// BuildsDiffer says that the failure which follows tells how to compare the replays.
	BuildsDiffer bool

	FinalWorld *model.World // the last that was confirmed
}
