package dht

import (
	"encoding/hex"
	"net/netip"
	"testing"

	"github.com/backtrack-game/backtrack/p2p/internal/traverse/bencode"
)

func unhex(t *testing.T, text string) []byte {
	data, err := hex.DecodeString(text)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

// The figures are those of BEP 44's first test vector.
func TestAMutableItemIsSignedAndPlacedAsBEP44Says(t *testing.T) {
	fields := Item{
		Key: unhex(t, "77ff84905a91936367c01360803104f92432fcd904a43511876df5cdf3e7e548"), Seq: 1, Value: []byte("Hello World!"),
		Signature: unhex(t, "305ac8aeb6c9c151fa120f120ea2cfb923564e11552d06a5d856091e5e853cff"+
			"1260d3f39e4999684aa92eb73ffd136e6f4f3ecbfda0ce53a1608ecd7ae21f01"),
	}.Fields()
	item, signed := ReadItem(fields)
	if !signed || string(item.signed()) != "3:seqi1e1:v12:Hello World!" || Target(item.Key) != ID(unhex(t, "4a533d47ec9c7d95b1ad75f576cffc641853b750")) {
		t.Errorf("%q is signed %v, and kept at %x", item.signed(), signed, Target(item.Key))
	}
	fields["seq"] = bencode.Int(2)
	if _, signed := ReadItem(fields); signed {
		t.Error("the signature holds for another seq")
	}
}

// The figures are those of BEP 42's test vectors. Nothing is sent to them.
func TestAnIDIsEarnedAsBEP42Says(t *testing.T) {
	for ip, id := range map[string]string{
		"124.31.75.21": "5fbfbff10c5d6a4ec8a88e4c6ab4c28b95eee401",
		"21.75.31.124": "5a3ce9c14e7a08645677bbd1cfe7d8f956d53256",
		"65.23.51.170": "a5d43220bc8f112a3d426c84764f8c2a1150e616",
		"84.124.73.14": "1b0321dd1bb1fe518101ceef99462b947a01ff41",
		"43.213.53.83": "e56f6cbf5b7c4be0237986d5243b87aa6d51305a",
	} {
		node := Node{ID(unhex(t, id)), netip.AddrPortFrom(netip.MustParseAddr(ip), 1)}
		moved := node
		moved.ID[2] ^= 0x08
		if !node.earnedID() || moved.earnedID() {
			t.Errorf("%s: earned %v, and with bit 21 changed %v", ip, node.earnedID(), moved.earnedID())
		}
	}
}

func TestNodesThatChoseTheirIDsCannotKeepAnItemToThemselves(t *testing.T) {
	honest := Node{ID(unhex(t, "5fbfbff10c5d6a4ec8a88e4c6ab4c28b95eee401")), netip.MustParseAddrPort("124.31.75.21:1")}
	l := lookup{}
	l.add(honest)
	for i := range byte(200) {
		l.add(Node{ID{19: i}, netip.AddrPortFrom(netip.AddrFrom4([4]byte{203, 0, 113, i}), 1)})
	}
	front := l.closest(copies, func(*contact) bool { return true })
	if len(l.contacts) > maxContacts || front[len(front)-1].Node != honest {
		t.Errorf("of %d contacts, the last to be used is %v", len(l.contacts), front[len(front)-1].Node)
	}
}
