package secure

import (
	"io"

	"golang.org/x/crypto/chacha20poly1305"
)

// BoxOverhead is what sealing adds to a message.
const BoxOverhead = chacha20poly1305.NonceSizeX + chacha20poly1305.Overhead

// BoxKey seals messages that are left with a third party, where there is no
// channel to count them. Each has a random nonce instead.
//
//	box:  | nonce (24) | ciphertext | tag (16) |
type BoxKey [chacha20poly1305.KeySize]byte

// Seal returns message in a box.
func (k BoxKey) Seal(message []byte, random io.Reader) []byte {
	aead := must(chacha20poly1305.NewX(k[:]))
	nonce := make([]byte, aead.NonceSize(), len(message)+BoxOverhead)
	Fill(random, nonce)
	return aead.Seal(nonce, nonce, message, nil)
}

// Open reports false for a box that was not sealed with this key.
func (k BoxKey) Open(box []byte) (message []byte, ok bool) {
	if len(box) < BoxOverhead {
		return nil, false
	}
	aead := must(chacha20poly1305.NewX(k[:]))
	message, err := aead.Open(nil, box[:aead.NonceSize()], box[aead.NonceSize():], nil)
	return message, err == nil
}
