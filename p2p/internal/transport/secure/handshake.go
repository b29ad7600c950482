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

// messageSize is the length of both handshake messages: an ephemeral key and a tag.
const messageSize = 32 + 16

// Message is one of the two steps of a handshake.
type Message [messageSize]byte

// Context is the Noise prologue. It keeps a handshake made for one purpose or room from being used for another.
type Context []byte

// newHandshake starts Noise_NNpsk2_25519_ChaChaPoly_BLAKE2s. The key comes in only with
// the second message, so one who dials need not know beforehand which the other end will use.
func newHandshake(context Context, key, ephemeral [32]byte, initiator bool) *noise.HandshakeState {
	return must(noise.NewHandshakeState(noise.Config{
		CipherSuite:  noise.NewCipherSuite(noise.DH25519, noise.CipherChaChaPoly, noise.HashBLAKE2s),
		Pattern:      noise.HandshakeNN,
		Random:       bytes.NewReader(ephemeral[:]),
		Initiator:    initiator,
		Prologue:     context,
		PresharedKey: key[:],

		PresharedKeyPlacement: 2,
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
	context   Context
	ephemeral [32]byte
	// Hello is the first message, to be repeated until Finish succeeds.
	Hello Message
}

// Dial opens a handshake.
func Dial(context Context, random io.Reader) *Dialer {
	d := &Dialer{context: context}
	Fill(random, d.ephemeral[:])
	_, d.Hello = d.begin([32]byte{})
	return d
}

func (d *Dialer) begin(key [32]byte) (*noise.HandshakeState, Message) {
	state := newHandshake(d.context, key, d.ephemeral, true)
	hello, _, _, err := state.WriteMessage(nil, nil)
	return state, Message(must(hello, err))
}

// Finish returns the channel, or nil if answer was not made with key. Each try
// begins afresh, so a forged answer cannot spoil the real one.
func (d *Dialer) Finish(answer Message, key [32]byte) *Channel {
	state, _ := d.begin(key)
	_, send, receive, err := state.ReadMessage(nil, answer[:])
	if err != nil {
		return nil
	}
	return newChannel(send, receive, state.ChannelBinding())
}

// Accept answers hello. The channel is nil if hello is for another context. The far end is
// known to have the key, and to be live, only once the channel opens a datagram from it.
func Accept(context Context, key [32]byte, hello Message, random io.Reader) (Message, *Channel) {
	var ephemeral [32]byte
	Fill(random, ephemeral[:])
	state := newHandshake(context, key, ephemeral, false)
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
