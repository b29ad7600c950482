// Package secure makes encrypted datagram channels: a Noise handshake, then
// sealed, replay-protected datagrams. It only arranges the primitives of
// flynn/noise and x/crypto, and must never add one of its own.
package secure

import (
	"bytes"
	"crypto/ed25519"
	"io"

	"github.com/flynn/noise"
)

// MessageSize is the length of both handshake messages: an ephemeral key and a tag.
const MessageSize = 32 + 16

// Message is one of the two steps of a handshake.
type Message [MessageSize]byte

// Secret is what both ends must share for a handshake to succeed.
type Secret struct {
	Key [32]byte
	// Context is the Noise prologue. It keeps a handshake made for one
	// purpose or room from being used for another.
	Context []byte
}

// newHandshake starts Noise_NNpsk0_25519_ChaChaPoly_BLAKE2s.
func newHandshake(secret Secret, ephemeral [32]byte, initiator bool) *noise.HandshakeState {
	return must(noise.NewHandshakeState(noise.Config{
		CipherSuite:  noise.NewCipherSuite(noise.DH25519, noise.CipherChaChaPoly, noise.HashBLAKE2s),
		Pattern:      noise.HandshakeNN,
		Random:       bytes.NewReader(ephemeral[:]),
		Initiator:    initiator,
		Prologue:     secret.Context,
		PresharedKey: secret.Key[:],
	}))
}

// must is for calls that fail only on a key of the wrong length.
func must[T any](v T, err error) T {
	if err != nil {
		panic("secure: " + err.Error())
	}
	return v
}

// Dialer is the side that opens a handshake.
type Dialer struct {
	secret    Secret
	ephemeral [32]byte
	state     *noise.HandshakeState
	// Hello is the first message, to be repeated until Finish succeeds.
	Hello Message
}

// Dial opens a handshake.
func Dial(secret Secret, random io.Reader) *Dialer {
	d := &Dialer{secret: secret}
	Fill(random, d.ephemeral[:])
	d.rewind()
	return d
}

// rewind returns to the moment after Hello. The library does not undo every
// failed read, and one forged answer must not spoil the real one.
func (d *Dialer) rewind() {
	d.state = newHandshake(d.secret, d.ephemeral, true)
	hello, _, _, err := d.state.WriteMessage(nil, nil)
	d.Hello = Message(must(hello, err))
}

// Finish returns the channel, or nil if answer is not genuine; the dialer can
// then try another.
func (d *Dialer) Finish(answer Message) *Channel {
	_, send, receive, err := d.state.ReadMessage(nil, answer[:])
	if err != nil {
		d.rewind()
		return nil
	}
	return newChannel(send, receive, d.state.ChannelBinding())
}

// Accept answers hello. The channel is nil if hello was made without the
// secret. A hello can be replayed, so the far end is known to be live only
// once the channel opens a datagram from it.
func Accept(secret Secret, hello Message, random io.Reader) (Message, *Channel) {
	var ephemeral [32]byte
	Fill(random, ephemeral[:])
	state := newHandshake(secret, ephemeral, false)
	if _, _, _, err := state.ReadMessage(nil, hello[:]); err != nil {
		return Message{}, nil
	}
	answer, receive, send, err := state.WriteMessage(nil, nil)
	if err != nil {
		return Message{}, nil
	}
	return Message(answer), newChannel(send, receive, state.ChannelBinding())
}

// PublicKey is the public half of an Ed25519 key.
type PublicKey [ed25519.PublicKeySize]byte

// Public returns key's public half.
func Public(key ed25519.PrivateKey) PublicKey { return PublicKey(key[ed25519.SeedSize:]) }

// Proof is a signature together with the key that made it.
type Proof struct {
	Key       PublicKey
	Signature [ed25519.SignatureSize]byte
}

// Sign signs subject for one purpose, which keeps the signature from counting
// for any other.
func Sign(key ed25519.PrivateKey, purpose string, subject []byte) Proof {
	p := Proof{Key: Public(key)}
	copy(p.Signature[:], ed25519.Sign(key, signed(purpose, subject)))
	return p
}

// Verify reports whether p is what Sign made for purpose and subject.
// The zero key proves nothing: it stands for nobody, and anyone can sign for it.
func (p *Proof) Verify(purpose string, subject []byte) bool {
	return p.Key != PublicKey{} && ed25519.Verify(p.Key[:], signed(purpose, subject), p.Signature[:])
}

func signed(purpose string, subject []byte) []byte {
	return append([]byte("backtrack "+purpose+"\x00"), subject...)
}
