// Package stretch hashes short secrets slowly, so that they cannot be guessed. Each
// use has a purpose of its own, so no result says anything about another.
package stretch

import (
	"sync/atomic"

	"golang.org/x/crypto/argon2"
)

// Argon2id's cost: OWASP's smallest recommended setting. It takes a player a
// few hundredths of a second, and puts 2^45 codes out of a guesser's reach.
const (
	passes    = 2
	memoryKiB = 19 * 1024
	lanes     = 1
)

// Before may hold a function to call before each hash takes its memory.
var Before atomic.Pointer[func()]

func hash(secret, purpose string, size uint32) []byte {
	if before := Before.Load(); before != nil {
		(*before)()
	}
	return argon2.IDKey([]byte(secret), []byte("backtrack "+purpose), passes, memoryKiB, lanes, size)
}

// Code stretches a join or watch code into a key for handshakes, the seed of a
// signing key, and the bits of a watch code.
func Code(code string) (shared, seed [32]byte, watch [8]byte) {
	raw := hash(code, "code", 32+32+8)
	return [32]byte(raw[:32]), [32]byte(raw[32:64]), [8]byte(raw[64:])
}

// InternetCode stretches the code into the key of its public records.
func InternetCode(code string) [32]byte { return [32]byte(hash(code, "rendezvous", 32)) }

// Password stretches a relay's password.
func Password(password string) [32]byte { return [32]byte(hash(password, "relay key", 32)) }
