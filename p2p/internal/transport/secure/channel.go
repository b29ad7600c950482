package secure

import (
	"crypto/cipher"
	"encoding/binary"

	"github.com/flynn/noise"
	"golang.org/x/crypto/chacha20poly1305"

	"github.com/backtrack-game/backtrack/p2p/internal/wire"
)

// A sealed datagram. The header is authenticated, and the nonce is the whole
// 64-bit counter, laid out as Noise does.
//
//	| kind (1) | counter, low bits (2) | ciphertext | tag (16) |
const (
	headerSize = 3
	// Overhead is how many bytes sealing adds.
	Overhead = headerSize + chacha20poly1305.Overhead
)

// Channel seals and opens datagrams with the keys of one handshake, one for
// each direction. It allocates nothing once its callers' buffers have grown.
type Channel struct {
	send, receive cipher.AEAD
	binding       []byte
	sent          uint64
	seen          replayWindow
	// These are fields because locals would escape to the heap through the AEAD.
	nonce  [chacha20poly1305.NonceSize]byte
	header [headerSize]byte
}

func newChannel(send, receive *noise.CipherState, binding []byte) *Channel {
	sendKey, receiveKey := send.UnsafeKey(), receive.UnsafeKey()
	return &Channel{
		send:    must(chacha20poly1305.New(sendKey[:])),
		receive: must(chacha20poly1305.New(receiveKey[:])),
		binding: binding,
	}
}

// Binding is the handshake's hash. Signing it proves who is at one end of this
// very channel, as in section 11.2 of the Noise specification.
func (c *Channel) Binding() []byte { return c.binding }

// Seal appends the sealed form of plain to dst, which must not overlap it.
func (c *Channel) Seal(dst []byte, kind wire.Kind, plain []byte) []byte {
	c.header[0] = byte(kind)
	binary.BigEndian.PutUint16(c.header[1:], uint16(c.sent))
	binary.LittleEndian.PutUint64(c.nonce[4:], c.sent)
	c.sent++
	return c.send.Seal(append(dst, c.header[:]...), c.nonce[:], plain, c.header[:])
}

// Open appends the content of sealed to dst. It reports false, and changes
// nothing, for a datagram that is forged, altered, replayed or too late.
func (c *Channel) Open(dst, sealed []byte) ([]byte, bool) {
	if len(sealed) < Overhead {
		return nil, false
	}
	counter := c.seen.expand(binary.BigEndian.Uint16(sealed[1:]))
	if !c.seen.fresh(counter) {
		return nil, false
	}
	binary.LittleEndian.PutUint64(c.nonce[4:], counter)
	plain, err := c.receive.Open(dst, c.nonce[:], sealed[headerSize:], sealed[:headerSize])
	if err != nil {
		return nil, false
	}
	c.seen.record(counter)
	return plain, true
}
