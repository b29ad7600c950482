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

// noted is decode for a table of a seat's methods.
func noted[T, M any, P pointerTo[M]](hear func(T, M)) func(T, []byte) *Failure {
	return func(seat T, message []byte) *Failure {
		decode[M, P](message, func(decoded M) { hear(seat, decoded) })
		return nil
	}
}

// judged is noted for a message that may end the seat.
func judged[T, M any, P pointerTo[M]](hear func(T, M) *Failure) func(T, []byte) *Failure {
	return func(seat T, message []byte) (failure *Failure) {
		decode[M, P](message, func(decoded M) { failure = hear(seat, decoded) })
		return failure
	}
}

// needed is judged for a message that the seat cannot go on without, so that a malformed one ends it too.
func needed[T, M any, P pointerTo[M]](hear func(T, M) *Failure) func(T, []byte) *Failure {
	return func(seat T, message []byte) *Failure {
		failure := senseless()
		decode[M, P](message, func(decoded M) { failure = hear(seat, decoded) })
		return failure
	}
}

func senseless() *Failure {
	return failf(ProtocolViolated, "the other player sent a set-up or a record of the match that makes no sense")
}
