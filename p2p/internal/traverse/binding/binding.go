// Package binding speaks both halves of a STUN binding (RFC 8489), with
// pion/stun as the codec only. It owns no socket, because STUN must share the
// one that the game uses, and it drops whatever it cannot parse in silence.
package binding

// transaction ties an answer to its request.
type transaction [12]byte

// Is reports whether data starts as STUN does. No other datagram of ours does.
func Is(data []byte) bool { return len(data) > 0 && data[0]&0xC0 == 0 }

// IsRequest reports whether data starts as a binding request does.
func IsRequest(data []byte) bool { return len(data) > 1 && data[0] == 0 && data[1] == 1 }
