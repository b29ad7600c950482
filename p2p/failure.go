package p2p

import (
	"errors"
	"fmt"

	"github.com/backtrack-game/backtrack/p2p/internal/diagnosis"
	"github.com/backtrack-game/backtrack/p2p/internal/protocol"
	"github.com/backtrack-game/backtrack/p2p/internal/transport/endpoint"
	"github.com/backtrack-game/backtrack/p2p/invite"
)

// Reason is a stable word for a Failure or a Notice.
type Reason string

// The reasons for a Failure. The first two are the caller's mistakes, and are
// found before anything is sent.
const (
	BadInvite Reason = "bad_invite"
	BadConfig Reason = "bad_config"

	CannotListen     Reason = "cannot_listen"
	NameUnresolved   Reason = diagnosis.NameUnresolved
	RelayUnreachable Reason = diagnosis.RelayUnreachable
	RelayRefused     Reason = "relay_refused"
	UnknownCode      Reason = diagnosis.UnknownCode
	RoomFull         Reason = "room_full"
	RoomExpired      Reason = "room_expired"
	NoRendezvous     Reason = diagnosis.NoRendezvous
	NoPath           Reason = diagnosis.NoPath
	UDPBlocked       Reason = diagnosis.UDPBlocked
	NoPublicAddress  Reason = diagnosis.NoPublicAddress
	NoAnswer         Reason = diagnosis.NoAnswer
	VersionMismatch  Reason = "version_mismatch"

	PeerQuit         Reason = "peer_left"
	Timeout          Reason = "timeout"
	InputsDiffer     Reason = "inputs_differ"
	DesyncPersists   Reason = "desync_persists"
	BuildsDiffer     Reason = "builds_differ"
	ProtocolViolated Reason = "protocol_violated"
	Unvouched        Reason = "unvouched_state"
	SentAway         Reason = "sent_away"
	MatchOver        Reason = "match_over"
	StateTooLarge    Reason = "state_too_large"
)

// The reasons for a Notice. Those for a failure to connect can be too, and StateTooLarge.
const (
	NoReferee      Reason = "no_referee"
	Overruled      Reason = "overruled"
	RelayBack      Reason = "relay_back"
	NoInternet     Reason = diagnosis.Offline
	ServiceRefused Reason = diagnosis.ServiceRefused
	SeatNotSaved   Reason = "seat_not_saved"
	MatchLost      Reason = "match_lost"
	LANDenied      Reason = "lan_denied"
	WishIgnored    Reason = "wish_ignored"
)

// Failure is why a seat or spectator ended badly. It is the last Event, and the error of Host, Join and Watch.
type Failure struct {
	Reason Reason
	// Message is one line that names the cause and the next step.
	Message string
}

func (f *Failure) Error() string { return f.Message }

func failf(reason Reason, format string, args ...any) *Failure {
	return &Failure{Reason: reason, Message: fmt.Sprintf(format, args...)}
}

// asFailure names the reason for an error on the way to a seat. Most are mistakes in the caller's configuration.
func asFailure(err error) *Failure {
	if failure, ok := errors.AsType[*Failure](err); ok {
		return failure
	}
	if errors.As(err, new(endpoint.ListenError)) {
		return failf(CannotListen, "%v", err)
	}
	return failf(BadConfig, "%v", err)
}

// failureOf is nil for a finding of nothing wrong.
func failureOf(finding diagnosis.Finding) *Failure {
	if finding.Reason == "" {
		return nil
	}
	return &Failure{Reason(finding.Reason), finding.Message}
}

func noticeOf(finding diagnosis.Finding) Notice {
	return Notice{Reason(finding.Reason), finding.Message}
}

// shared are the failures that end a match for both players alike, by the word in a Bye.
var shared = map[Reason]string{
	Timeout:        fmt.Sprintf("the connection was lost for %.0f seconds", OutageLimit.Seconds()),
	InputsDiffer:   "the two games disagree about what was pressed, which no snapshot can repair",
	StateTooLarge:  "the game's state has outgrown its limit, and cannot be sent",
	BuildsDiffer:   "the two games get different results from the same moves, so the match stops with no winner; both players need the same build",
	DesyncPersists: "the two games keep falling out of step; compare both players' recordings to see why",
}

func sharedFailure(reason Reason) *Failure { return &Failure{Reason: reason, Message: shared[reason]} }

// refusals finish the sentence "the relay ...".
var refusals = map[protocol.Refusal]string{
	protocol.UnknownRoom:      "no longer has this game",
	protocol.SeatTaken:        "has given this game's seat to someone else",
	protocol.NeedsKey:         "needs a key to host; ask whoever runs it",
	protocol.Draining:         "is shutting down and takes no new games; try again shortly",
	protocol.TooManyRooms:     "has no room for another game; try again later, or use another relay",
	protocol.TooManyRoomsHere: "already has as many games from your address as it allows",
	protocol.TooManyGuesses:   "has seen too many wrong codes from your address; wait a minute",
	protocol.TooManyWatchers:  "has no room for another spectator of this game",
	protocol.NoReferee:        "cannot show this game: it, the players and you must all simulate the same rules",
	protocol.RoomTooOld:       "closed this game, which has been open longer than it allows",
	protocol.RoomIdle:         "closed this game, after hearing nothing from its players",
	protocol.TooManyBytes:     "is dropping datagrams, because this game sends more than it allows",
	protocol.TooManyTicks:     "has paused its referee, because this game runs faster than it allows",
}

func refusalText(why protocol.Refusal) string {
	if text, ok := refusals[why]; ok {
		return "the relay " + text
	}
	return fmt.Sprintf("the relay refused, for a reason (%d) that this version does not know", why)
}

func senseless() *Failure {
	return failf(ProtocolViolated, "the other player sent a set-up or a record of the match that makes no sense")
}

// departure is the failure of a seat whose peer has said Bye too soon.
func departure(bye protocol.Bye) *Failure {
	if Reason(bye.Reason) == StateTooLarge {
		return sharedFailure(StateTooLarge)
	}
	if bye.Reason != "" {
		return failf(PeerQuit, "the other player's game gave up (%s)", bye.Reason)
	}
	if !bye.Playing {
		return failf(PeerQuit, "the other player left")
	}
	return failf(PeerQuit, "the other player left the match")
}

func refusalFailure(why protocol.Refusal, code invite.Code) *Failure {
	switch why {
	case protocol.SeatTaken:
		return failf(RoomFull, "game %s already has its players; ask for its watch code to look on", code)
	case protocol.UnknownRoom:
		return failf(UnknownCode, "the relay has no game %s; check the code, and that your friend is still hosting", code)
	}
	return failf(RelayRefused, "%s", refusalText(why))
}
