package p2p

import "github.com/backtrack-game/backtrack/p2p/internal/wire"

// pointerTo is the pointer through which a message of type M is read.
type pointerTo[M any] interface {
	*M
	wire.Message
}

// decode gives a message to hear, unless it is malformed.
func decode[M any, P pointerTo[M]](message []byte, hear func(M)) {
	var decoded M
	if wire.Unmarshal(message, P(&decoded)) {
		hear(decoded)
	}
}

// decodeAndJudge is decode for a message that may end the seat.
func decodeAndJudge[M any, P pointerTo[M]](message []byte, hear func(M) *Failure) (failure *Failure) {
	decode[M, P](message, func(decoded M) { failure = hear(decoded) })
	return failure
}
