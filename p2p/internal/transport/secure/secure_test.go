package secure

import (
	"bytes"
	"crypto/ed25519"
	"math/rand/v2"
	"slices"
	"testing"
)

var room, key = Context("room"), [32]byte{1}

func handshake(t testing.TB) (a, b *Channel) {
	t.Helper()
	random := rand.NewChaCha8([32]byte{})
	dialer := Dial(room, random)
	answer, b := Accept(room, key, dialer.Hello, random)
	if a = dialer.Finish(answer, key); a == nil || b == nil {
		t.Fatal("the handshake failed")
	}
	return a, b
}

func opens(c *Channel, sealed []byte) bool { _, ok := c.Open(nil, sealed); return ok }

func TestAHandshakeNeedsTheKeyAndTheContext(t *testing.T) {
	random := rand.NewChaCha8([32]byte{})
	if _, channel := Accept(room, key, Dial(Context("other"), random).Hello, random); channel != nil {
		t.Error("another context was accepted")
	}
	dialer := Dial(room, random)
	answer, _ := Accept(room, key, dialer.Hello, random)
	if dialer.Finish(answer, [32]byte{}) != nil || dialer.Finish(answer, key) == nil {
		t.Error("another key finished it, or spoilt it for the right one")
	}
}

func TestForgedAnswersDoNotSpoilTheRealOne(t *testing.T) {
	random := rand.NewChaCha8([32]byte{})
	dialer := Dial(room, random)
	answer, responder := Accept(room, key, dialer.Hello, random)
	altered := answer
	altered[40]++
	// All zeros is a key of low order, which fails at another step than a bad tag does.
	if dialer.Finish(Message{}, key) != nil || dialer.Finish(altered, key) != nil {
		t.Fatal("a forged answer was accepted")
	}
	if initiator := dialer.Finish(answer, key); initiator == nil || !bytes.Equal(initiator.Binding(), responder.Binding()) {
		t.Error("the real answer was refused")
	}
}

func TestEachDatagramOpensOnceUnalteredAndOneWay(t *testing.T) {
	a, b := handshake(t)
	sealed := a.Seal(nil, 0x49, []byte("fire"))
	for bit := range 8 * len(sealed) {
		altered := slices.Clone(sealed)
		if altered[bit/8] ^= 1 << (bit % 8); opens(b, altered) {
			t.Errorf("opened with bit %d flipped", bit)
		}
	}
	if opens(a, sealed) || opens(b, sealed[:Overhead-1]) {
		t.Error("opened by its sender, or when cut")
	}
	if plain, ok := b.Open(nil, sealed); !ok || string(plain) != "fire" || len(sealed) != 4+Overhead || opens(b, sealed) {
		t.Errorf("%q, %v", plain, ok)
	}
}

func TestTheWindowAllowsReorderingAndLongGapsAcrossWraps(t *testing.T) {
	a, b := handshake(t)
	for range 3 {
		a.sent += 60000
		var batch [][]byte
		for range windowSize + 1 {
			batch = append(batch, a.Seal(nil, 0x49, nil))
		}
		for i, sealed := range slices.Backward(batch) {
			if opens(b, sealed) != (i > 0) || opens(b, sealed) {
				t.Fatalf("datagram %d of a batch that ends at %d", i, a.sent)
			}
		}
	}
}

func TestAProofHoldsForOnePurposeAndSubject(t *testing.T) {
	proof := Sign(ed25519.NewKeyFromSeed(make([]byte, 32)), "seat", []byte("a"))
	if !proof.Verify("seat", []byte("a")) || proof.Verify("room", []byte("a")) || proof.Verify("seat", []byte("b")) || proof.Verify("sea", []byte("ta")) {
		t.Error("wrong verdict")
	}
}

func FuzzOpen(f *testing.F) {
	_, b := handshake(f)
	f.Add(make([]byte, messageSize))
	f.Fuzz(func(t *testing.T, data []byte) {
		var hello Message
		copy(hello[:], data)
		if _, channel := Accept(room, key, hello, rand.NewChaCha8([32]byte{})); channel != nil || opens(b, data) || b.seen != (replayWindow{}) {
			t.Error("a forgery had an effect")
		}
	})
}
