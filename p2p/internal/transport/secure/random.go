package secure

import (
	"crypto/ed25519"
	"encoding/binary"
	"io"
)

// Fill fills b from random, whose failure leaves nothing safe to do.
func Fill(random io.Reader, b []byte) {
	if _, err := io.ReadFull(random, b); err != nil {
		panic("secure: the source of randomness failed: " + err.Error())
	}
}

// Uint64 draws a number from random.
func Uint64(random io.Reader) uint64 {
	var raw [8]byte
	Fill(random, raw[:])
	return binary.LittleEndian.Uint64(raw[:])
}

// NewKey draws a signing key from random.
func NewKey(random io.Reader) ed25519.PrivateKey {
	var seed [ed25519.SeedSize]byte
	Fill(random, seed[:])
	return ed25519.NewKeyFromSeed(seed[:])
}
