// Package webrtc carries datagrams between a browser and a program, or two browsers, over an
// unreliable data channel. In a program it is a [Gateway] on the game's one socket; in a page, a Browser.
//
// WebRTC is only the way: Noise still decides who plays. What its own handshakes need of a program is
// derived from the code, so a browser can reach any address that a program could, and is told nothing more.
package webrtc

import (
	"crypto/ecdh"
	"crypto/hkdf"
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"

	"github.com/backtrack-game/backtrack/p2p/internal/roomkey"
)

// lifetimeMillis is how long SCTP may try to send a message. With no retransmission
// at all, pion and Chromium trade FORWARD-TSN and SACK without end.
const lifetimeMillis = 20

// maxUnsent is the most bytes left with SCTP. More are dropped, as a full link would drop them.
const maxUnsent = 32 << 10

// identity is what a program shows to a browser that holds the same code.
type identity struct {
	// mark opens the ICE user name, and tells a spectator's from a player's.
	mark     string
	password string
	key      *ecdh.PrivateKey
	// certificate is in DER.
	certificate []byte
}

func identityOf(keys roomkey.Keys) identity {
	id := identity{mark: "p", password: base64.RawStdEncoding.EncodeToString(derive(keys, "password", 18))}
	if keys.Code.WatchOnly() {
		id.mark = "w"
	}
	// One number in four thousand million is too large to be a key.
	for purpose := "key"; id.key == nil; purpose += "+" {
		id.key, _ = ecdh.P256().NewPrivateKey(derive(keys, purpose, 32))
	}
	id.certificate = certificateOf(id.key.PublicKey())
	return id
}

func derive(keys roomkey.Keys, purpose string, size int) []byte {
	return must(hkdf.Expand(sha256.New, keys.Shared[:], "backtrack webrtc "+purpose, size))
}

// user returns the program's ICE user name for a browser's certificate. The password vouches for
// the name, so whoever repeats a browser's check cannot finish a DTLS handshake of their own.
func (id identity) user(browser [32]byte) string {
	return id.mark + base64.RawStdEncoding.EncodeToString(browser[:])
}

// certificateOf returns the same bytes in every build, which package x509 does not promise. WebRTC knows a
// certificate by its hash alone (RFC 8827), so the signature is only a filler, and a page needs no code to sign.
func certificateOf(key *ecdh.PublicKey) []byte {
	const (
		ecdsaWithSHA256 = "300a06082a8648ce3d040302"
		commonNameP2P   = "300e310c300a06035504030c03703270"
		from2000To2049  = "301e170d3030303130313030303030305a170d3439313233313233353935395a"
		onCurveP256     = "301306072a8648ce3d020106082a8648ce3d030107"
		// These open the certificate and its signed part, which has version 3 and serial 1, and then the key. Each holds a length.
		head, keyHead = "3081c9" + "3081af" + "a003020102" + "020101", "3059" + onCurveP256 + "034200"
		filler        = "0309003006020101020101"
	)
	names := commonNameP2P + from2000To2049 + commonNameP2P
	return must(hex.DecodeString(head + ecdsaWithSHA256 + names + keyHead + hex.EncodeToString(key.Bytes()) + ecdsaWithSHA256 + filler))
}

// must is for calls whose arguments are this file's own constants.
func must[T any](value T, err error) T {
	if err != nil {
		panic("webrtc: " + err.Error())
	}
	return value
}
