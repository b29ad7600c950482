package client

import (
	"fmt"

	"github.com/backtrack-game/backtrack/p2p"
)

// An Error is why a command failed.
type Error struct {
	Reason string // the stable word of its JSON event
	Err    error  // nil if all that there is to say has been printed
	// BadInput blames what the command was given, and not the match or the machine.
	BadInput bool
}

func (e *Error) Error() string { return fmt.Sprintf("%s: %v", e.Reason, e.Err) }

// ErrorOf returns the error for a failure of the netcode.
func ErrorOf(failure *p2p.Failure) *Error {
	return &Error{Reason: string(failure.Reason), Err: failure, BadInput: isBadInput(failure)}
}

func isBadInput(failure *p2p.Failure) bool {
	return failure != nil && (failure.Reason == p2p.BadInvite || failure.Reason == p2p.BadConfig)
}

func badUsage(err error) error  { return &Error{Reason: "usage", Err: err, BadInput: true} }
func badReplay(err error) error { return &Error{Reason: "bad_replay", Err: err, BadInput: true} }
func noWindow(err error) error  { return &Error{Reason: "no_window", Err: err} }
func noOutput(err error) error  { return &Error{Reason: "output", Err: err} }
