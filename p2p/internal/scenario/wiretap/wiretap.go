// Package wiretap writes down a simulated match's datagrams in words, for
// tests. It opens the sealed ones as no eavesdropper could: it is shown every
// random number that the machines draw, and finds their handshakes' keys among
// those. So the netcode needs no hook for it, and it must never be linked into
// a program.
package wiretap

import (
	"bytes"
	"cmp"
	"fmt"
	"hash/crc32"
	"io"
	"slices"

	"github.com/backtrack-game/backtrack/p2p/internal/protocol"
	"github.com/backtrack-game/backtrack/p2p/internal/roomkey"
	"github.com/backtrack-game/backtrack/p2p/internal/transport/secure"
	"github.com/backtrack-game/backtrack/p2p/internal/transport/stream"
	"github.com/backtrack-game/backtrack/p2p/internal/traverse/binding"
	"github.com/backtrack-game/backtrack/p2p/internal/wire"
)

const (
	// ephemeralSize is the length of the draw that becomes a handshake's key.
	ephemeralSize = 32
	// deafBit is the top bit of a frame between players.
	deafBit = 0x80
)

// Tap reads the datagrams of one room. They must be shown to it in the order of sending.
type Tap struct {
	secrets    []secret
	ephemerals [][]byte
	answers    []secure.Message
	directions []*direction
}

type secret struct {
	context secure.Context
	key     [32]byte
}

// direction is one way of one channel. That may have a stream to a relay, and another between the players.
type direction struct {
	channel *secure.Channel
	streams map[wire.Kind]*stream.Stream
}

// New returns a tap for the room that has these keys.
func New(join, watch roomkey.Keys) *Tap {
	t := &Tap{secrets: []secret{{protocol.PeerContext(join.Room), join.Shared}}}
	for _, keys := range []roomkey.Keys{join, watch} {
		t.secrets = append(t.secrets, secret{protocol.RelayContext(keys.Room), keys.Shared}, secret{context: protocol.RelayContext(keys.Room)})
	}
	return t
}

// Overhear returns random with the tap listening in.
func (t *Tap) Overhear(random io.Reader) io.Reader { return overheard{t, random} }

type overheard struct {
	tap    *Tap
	random io.Reader
}

func (o overheard) Read(drawn []byte) (int, error) {
	n, err := o.random.Read(drawn)
	if n == ephemeralSize {
		o.tap.ephemerals = append(o.tap.ephemerals, slices.Clone(drawn))
	}
	return n, err
}

// Describe returns one line about a datagram. It starts with a checksum, so
// that the line changes with any byte, shown or not.
func (t *Tap) Describe(data []byte) string {
	return fmt.Sprintf("%08x %s", crc32.ChecksumIEEE(data), t.datagram(data))
}

func (t *Tap) datagram(data []byte) string {
	if binding.Is(data) {
		return "STUN"
	}
	switch wire.KindOf(data) {
	case protocol.KindToRelay, protocol.KindFromRelay, protocol.KindPeer:
		return t.sealed(data)
	case protocol.KindWelcome, protocol.KindPeerAnswer:
		t.follow(noiseOf(data))
	}
	return describe(data)
}

func noiseOf(data []byte) secure.Message {
	step := protocol.Handshake{Step: wire.KindOf(data)}
	wire.Unmarshal(data, &step)
	return step.Noise
}

// follow works out the channel that answer completes.
func (t *Tap) follow(answer secure.Message) {
	if slices.Contains(t.answers, answer) {
		return
	}
	t.answers = append(t.answers, answer)
	for _, secret := range t.secrets {
		for _, ephemeral := range t.ephemerals {
			dialer := secure.Dial(secret.context, bytes.NewReader(ephemeral))
			if channel := dialer.Finish(answer, secret.key); channel != nil {
				t.add(channel)
				t.followAnswerer(secret, dialer.Hello, answer)
				return
			}
		}
	}
}

func (t *Tap) followAnswerer(secret secret, hello, answer secure.Message) {
	for _, ephemeral := range t.ephemerals {
		if again, channel := secure.Accept(secret.context, secret.key, hello, bytes.NewReader(ephemeral)); again == answer {
			t.add(channel)
			return
		}
	}
}

func (t *Tap) add(channel *secure.Channel) {
	t.directions = append(t.directions, &direction{channel, map[wire.Kind]*stream.Stream{}})
}

func (t *Tap) sealed(data []byte) string {
	for _, d := range t.directions {
		if frame, ok := d.channel.Open(nil, data); ok {
			kind := wire.KindOf(data)
			d.streams[kind] = cmp.Or(d.streams[kind], stream.New(protocol.MaxPeerMessage, protocol.MaxPeerMessage))
			return t.frame(d.streams[kind], frame)
		}
	}
	// A channel opens each datagram once, and a relay forwards what the tap has seen already.
	return "sealed"
}

func (t *Tap) frame(messages *stream.Stream, frame []byte) string {
	if frame[0]&deafBit != 0 {
		frame[0] &^= deafBit
		return "deaf " + t.frame(messages, frame)
	}
	switch wire.KindOf(frame) {
	case protocol.KindForward:
		return "Forward " + t.datagram(frame[1:])
	case protocol.KindPayload:
		return describePayload(frame[1:])
	case protocol.KindSegment:
		return segment(messages, frame)
	}
	if enter := new(protocol.Enter); wire.Unmarshal(frame, enter) && len(enter.Forward) > 0 {
		forward := enter.Forward
		enter.Forward = nil
		return Show(enter) + " Forward " + t.datagram(forward)
	}
	return describe(frame)
}

// segment lists the messages that frame completes.
func segment(messages *stream.Stream, frame []byte) string {
	text := "Segment"
	messages.Receive(frame)
	for message, ok := messages.Next(); ok; message, ok = messages.Next() {
		text += " • " + describe(message)
	}
	return text
}
